//! The commands, settings and links in the README and in docs/ work.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use regex::Regex;
use serde_json::Value;

use crate::support::{Server, binary};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<(PathBuf, String)> {
    let docs = Path::new(ROOT)
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs
        .filter(|file| file.extension().is_some_and(|extension| extension == "md"))
        .chain([Path::new(ROOT).join("README.md")]);
    pages
        .map(|file| (file.clone(), std::fs::read_to_string(file).unwrap()))
        .collect()
}

fn blocks(language: &str) -> Vec<String> {
    let fenced = Regex::new(&format!("(?s)```{language}\n(.*?)```")).unwrap();
    pages()
        .iter()
        .flat_map(|(_, text)| fenced.captures_iter(text).map(|found| found[1].to_owned()))
        .collect()
}

/// Runs a line beside a copy of examples/, with a request waiting, and asserts that every reply is a success.
fn run(line: &str) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("examples")).unwrap();
    for file in Path::new(ROOT)
        .join("examples")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|file| file.is_file())
    {
        std::fs::copy(
            &file,
            folder
                .path()
                .join("examples")
                .join(file.file_name().unwrap()),
        )
        .unwrap();
    }
    std::os::unix::fs::symlink(binary(), folder.path().join("draftagent-mcp")).unwrap();
    let script = line
        .replace("/path/to/contracts", "examples")
        .replace("${workspaceFolder}", "examples")
        .replace("/path/to/", "");
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &script])
        .current_dir(&folder)
        .env_clear()
        .env("HOME", folder.path())
        .env("PATH", format!(".:{}", std::env::var("PATH").unwrap()));
    let mut process = shell
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    // A command with input of its own may have ended already.
    let _ = process
        .stdin
        .take()
        .unwrap()
        .write_all(br#"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#);
    let output = process.wait_with_output().unwrap();
    let replies = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success()
            && !replies.is_empty()
            && !replies.contains("isError")
            && !replies.contains(r#""error":{"#),
        "{line}\n{replies}"
    );
}

#[test]
fn commands_run() {
    let has_python = Command::new("python3").arg("--version").output().is_ok();
    for line in blocks("sh").concat().lines() {
        let line = line.replace("cargo run --", "draftagent-mcp");
        match line.split(' ').next().unwrap() {
            // These build, which examples/release/check tries. Here, the files that they name must exist.
            program
                if ["cargo", "docker"].contains(&program) || program.starts_with("examples/") =>
            {
                assert!(
                    line.split(' ')
                        .filter(|word| word.starts_with("examples/"))
                        .all(|file| Path::new(ROOT).join(file).exists()),
                    "{line}"
                );
            }
            "claude" | "codex" => run(line.split_once(" -- ").unwrap().1),
            _ if line.contains("--custom-tools") && !has_python => {}
            _ => run(&line),
        }
    }
}

#[test]
fn settings_start_a_server_and_calls_succeed() {
    // tests/it/catalog.rs runs each operation's example.
    for shown in blocks("json")
        .iter()
        .map(|block| serde_json::from_str::<Value>(block).unwrap())
        .filter(|shown| shown["op"].is_null())
    {
        let Some(servers) = shown.get("mcpServers").or(shown.get("servers")) else {
            let mut server = Server::start(&[]);
            server.put(
                "contract.docx",
                include_bytes!("../../examples/contract.docx"),
            );
            server.call("document_transform", shown);
            continue;
        };
        for server in servers.as_object().unwrap().values() {
            let words = [&server["command"]]
                .into_iter()
                .chain(server["args"].as_array().unwrap());
            run(&words
                .map(|word| word.as_str().unwrap())
                .collect::<Vec<_>>()
                .join(" "));
        }
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let link = Regex::new(r"\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap();
    for (page, text) in pages() {
        for found in link.captures_iter(&text) {
            let file = if found[1].is_empty() {
                page.clone()
            } else {
                page.with_file_name("").join(&found[1])
            };
            let target = String::from_utf8_lossy(
                &std::fs::read(&file).unwrap_or_else(|_| panic!("{page:?}: {}", &found[0])),
            )
            .to_lowercase()
            .replace(['\'', '/'], "");
            let has_heading = |anchor: regex::Match| {
                target
                    .lines()
                    .filter_map(|line| line.split_once("# "))
                    .any(|(_, title)| title.replace(' ', "-") == anchor.as_str())
            };
            assert!(
                found.get(2).is_none_or(has_heading),
                "{page:?}: {}",
                &found[0]
            );
        }
    }
}
