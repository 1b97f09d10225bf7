//! When the machine, or another server, gets in the way.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::docx::{unzipped, zipped};
use crate::support::{Docx, Server, binary, call_line, p};

fn append(text: &str) -> Value {
    json!({ "inputFile": "in.docx", "outputFile": "in.docx", "operations": [{ "op": "appendParagraph", "text": text }] })
}

fn files(server: &Server) -> Vec<String> {
    server
        .path("")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

/// The replies of a server that runs under a shell's `ulimit`.
fn limited(server: &Server, ulimit: &str, lines: &str) -> String {
    let script = format!(r#"trap '' XFSZ; ulimit {ulimit}; exec "$0" --documents "$1""#);
    let mut process = Command::new("sh")
        .args(["-c", &script])
        .arg(binary())
        .arg(server.path(""))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    process
        .stdin
        .take()
        .unwrap()
        .write_all(lines.as_bytes())
        .unwrap();
    let output = process.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn two_servers_on_one_file_lose_no_acknowledged_edit() {
    let mut server = Server::with_body(&p("Start"));
    let rivals = ["a", "b", "c"].map(|name| {
        (
            name,
            server.rival(
                (0..60)
                    .map(|number| {
                        call_line("document_transform", append(&format!("{name}{number}")))
                    })
                    .collect(),
            ),
        )
    });
    let replies = rivals.map(|(name, rival)| {
        (
            name,
            String::from_utf8(rival.wait_with_output().unwrap().stdout).unwrap(),
        )
    });
    let texts = server.texts("in.docx");
    for (name, replies) in replies {
        for (number, reply) in replies.lines().enumerate() {
            assert_eq!(
                texts.contains(&format!("{name}{number}")),
                !reply.contains("isError"),
                "{reply}"
            );
            assert!(
                !reply.contains("isError") || reply.contains("STALE_REVISION"),
                "{reply}"
            );
        }
    }
}

#[test]
fn a_write_that_finds_no_room_changes_nothing() {
    let server = Server::with_body(&p("Start"));
    let before = server.bytes("in.docx");
    let replies = limited(
        &server,
        "-f 1",
        &(call_line("document_transform", append("More"))
            + &call_line("read_document", json!({ "file": "in.docx" }))),
    );
    assert!(
        replies.contains("IO_ERROR") && replies.contains("Start") && !replies.contains("More"),
        "{replies}"
    );
    assert!(server.bytes("in.docx") == before && files(&server) == ["in.docx"]);
}

#[test]
fn a_closed_stdout_ends_the_server_quietly() {
    let server = Server::with_body(&p("Start"));
    let mut unheard = server.rival(call_line("capabilities", json!({})).repeat(100));
    drop(unheard.stdout.take());
    assert!(unheard.wait().unwrap().success());
}

/// `ulimit -v` does not work on macOS.
#[cfg(target_os = "linux")]
#[test]
fn each_limit_refuses_within_a_gigabyte_and_names_itself() {
    let server = Server::with_body(&p("a"));
    let sound = unzipped(&server.bytes("in.docx")).unwrap();
    let with_entries = |count: usize| {
        zipped(
            &sound
                .clone()
                .into_iter()
                .chain((0..count).map(|number| (format!("x{number}"), vec![0])))
                .collect(),
        )
    };
    // A bomb is known by the sizes in the zip's directory, before anything is inflated.
    let declaring = |size: u32| {
        let mut file = with_entries(5);
        for header in Vec::from_iter(memchr::memmem::find_iter(&file, b"PK\x01\x02")) {
            file[header + 24..header + 28].copy_from_slice(&size.to_le_bytes());
        }
        file
    };
    let with_body = |body: String| Docx::new(&body).bytes();
    let files = [
        ("zipEntries", with_entries(10_001)),
        ("zipEntryBytes", declaring(300 << 20)),
        ("zipTotalBytes", declaring(200 << 20)),
        (
            "xmlDepth",
            with_body("<w:sdt>".repeat(100_000) + &"</w:sdt>".repeat(100_000)),
        ),
        (
            "xmlAttributes",
            with_body(format!(
                "<w:p{}/>",
                (0..100_000)
                    .map(|number| format!(r#" a{number}="""#))
                    .collect::<String>()
            )),
        ),
        ("xmlNodes", with_body("<a/>".repeat(8_000_001))),
    ];
    let mut calls = Vec::new();
    for (limit, file) in files {
        server.put(&format!("{limit}.docx"), &file);
        calls.push((
            limit,
            call_line(
                "document_inspect",
                json!({ "inputFile": format!("{limit}.docx") }),
            ),
        ));
    }
    let edit = |operations: Value| {
        call_line(
            "document_transform",
            json!({ "inputFile": "in.docx", "dryRun": true, "operations": operations }),
        )
    };
    server.put(
        "pages.docx",
        &with_body(p(&r#"<w:r><w:br w:type="page"/></w:r>"#.repeat(20_001))),
    );
    server.put(
        "huge.gif",
        b"GIF89a\xFF\xFF\xFF\xFF\x80\0\0\0\0\0\xFF\xFF\xFF,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;",
    );
    calls.extend([
        ("lineBytes", " ".repeat(33 << 20) + "{}\n"),
        ("operations", edit(json!(vec![json!({ "op": "updateFields" }); 10_001]))),
        ("regexBytes", edit(json!([{ "op": "replaceText", "search": r"(\w{999}){999}", "replaceWith": "", "regex": true }]))),
        ("imagePixels", edit(json!([{ "op": "insertBlocks", "blocks": [{ "type": "image", "file": "huge.gif" }] }]))),
        ("pages", call_line("document_convert", json!({ "inputFile": "pages.docx", "outputFile": "a.pdf" }))),
    ]);
    for (limit, line) in calls {
        let began = std::time::Instant::now();
        let reply = limited(&server, "-v 1000000", &line);
        println!("{limit}: {:?}", began.elapsed());
        assert!(
            reply.contains(&format!("limit {limit} of")),
            "{limit}: {reply}"
        );
    }
}

#[test]
fn no_argument_of_any_tool_leads_out_of_the_workspace() {
    let (mut server, outside) = (Server::with_body(&p("a")), Server::with_body(&p("secret")));
    std::os::unix::fs::symlink(outside.path(""), server.path("link")).unwrap();
    let sibling = outside
        .path("")
        .file_name()
        .unwrap()
        .to_str()
        .unwrap()
        .to_owned();
    let tools = server.request("tools/list", json!({}))["result"]["tools"]
        .as_array()
        .unwrap()
        .clone();
    let is_path = |name: &str| {
        name.to_lowercase().ends_with("file")
            || ["directory", "files", "inputFiles"].contains(&name)
    };
    for path in [
        outside.path("in.docx").display().to_string(),
        format!("../{sibling}/in.docx"),
        format!(r"a\..\..\{sibling}\in.docx"),
        "link/in.docx".into(),
    ] {
        for tool in &tools {
            let fields = tool["inputSchema"]["properties"].as_object().unwrap();
            let required = |name: &str| {
                tool["inputSchema"]["required"]
                    .as_array()
                    .is_some_and(|names| names.contains(&json!(name)))
                    || ["inputFile", "outputFile", "markdown"].contains(&name)
            };
            let filler = |name: &str| match fields[name]["type"].as_str().unwrap() {
                "string" if name == "outputFile" => json!("out.docx"),
                "string" => json!("in.docx"),
                "array" if name == "files" => json!(["in.docx", "in.docx"]),
                "array" => json!([{ "op": "updateFields" }]),
                "object" => json!({ "bold": true }),
                _ => json!(1),
            };
            for argument in fields.keys().filter(|name| is_path(name)) {
                let mut arguments: Value = fields
                    .keys()
                    .filter(|name| required(name))
                    .map(|name| (name.clone(), filler(name)))
                    .collect();
                arguments[argument] = if fields[argument]["type"] == "array" {
                    json!(["in.docx", path])
                } else {
                    json!(path)
                };
                server.fail(tool["name"].as_str().unwrap(), arguments, "INVALID_PATH");
            }
        }
        let picture = format!("![](<{}>)", path.replace('\\', "%5C"));
        for block in [
            json!({ "type": "image", "file": path }),
            json!({ "type": "document", "file": path }),
            json!({ "type": "markdown", "text": picture }),
        ] {
            server.refuse(
                json!({ "op": "insertBlocks", "blocks": [block] }),
                "INVALID_PATH",
            );
        }
    }
    assert_eq!(files(&outside), ["in.docx"]);
}

#[test]
fn no_entity_or_linked_resource_is_fetched() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (mut server, address) = (
        Server::start(&[]),
        format!("http://{}/a", listener.local_addr().unwrap()),
    );
    let entity = format!(r#"<!DOCTYPE d [<!ENTITY e SYSTEM "{address}">]><d>&e;</d>"#);
    server.put(
        "entity.docx",
        &Docx::new("").raw("word/document.xml", entity).bytes(),
    );
    assert!(
        server
            .fail(
                "document_inspect",
                json!({ "inputFile": "entity.docx" }),
                "INVALID_DOCUMENT"
            )
            .contains("DTD")
    );
    let picture = r#"<w:r><w:pict><v:shape style="width:9pt;height:9pt"><v:imagedata r:id="far"/></v:shape></w:pict></w:r>"#;
    server.put(
        "in.docx",
        &Docx::new(&p(picture))
            .related("far", "image", &address)
            .bytes(),
    );
    for file in ["a.html", "a.pdf"] {
        server.call(
            "document_convert",
            json!({ "inputFile": "in.docx", "outputFile": file }),
        );
    }
    server.call(
        "document_create",
        json!({ "outputFile": "b.docx", "markdown": format!("![]({address})") }),
    );
    assert!(
        !String::from_utf8(server.bytes("a.html"))
            .unwrap()
            .contains(r#"src="http"#)
    );
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}
