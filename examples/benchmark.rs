//! Times a large batch against a single edit, and a search against opening the file.
//!
//! `cargo run --release --example benchmark -- target/release/draftagent-mcp LONG.docx`
//!
//! The file needs a few thousand numbered paragraphs and 25 tables of at least three rows and two columns.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

const RUNS: usize = 5;

struct Server(Child, BufReader<ChildStdout>);

impl Server {
    fn start(binary: &str, folder: &Path) -> Result<Self> {
        let mut process = Command::new(binary)
            .arg("--documents")
            .arg(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let replies = BufReader::new(process.stdout.take().context("no stdout")?);
        let mut server = Server(process, replies);
        server.call("list_files", &json!({}))?;
        Ok(server)
    }

    /// The result's text, and the milliseconds until its line had arrived.
    fn call(&mut self, tool: &str, arguments: &Value) -> Result<(String, f64)> {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": tool, "arguments": arguments } }).to_string() + "\n";
        let (began, mut line) = (Instant::now(), String::new());
        self.0
            .stdin
            .as_mut()
            .context("no stdin")?
            .write_all(request.as_bytes())?;
        self.1.read_line(&mut line)?;
        let (milliseconds, reply) = (
            began.elapsed().as_secs_f64() * 1000.0,
            serde_json::from_str::<Value>(&line)?,
        );
        let text = reply["result"]["content"][0]["text"]
            .as_str()
            .context("no result")?;
        ensure!(reply["result"]["isError"] != true, "{text}");
        Ok((text.to_owned(), milliseconds))
    }

    fn elements(&mut self, kind: &str) -> Result<Vec<Value>> {
        let (mut found, mut offset) = (Vec::new(), json!(0));
        while offset.is_number() {
            let arguments = json!({ "inputFile": "in.docx", "filter": { "kinds": [kind] }, "offset": offset, "limit": 2000 });
            let page: Value = serde_json::from_str(&self.call("document_inspect", &arguments)?.0)?;
            found.extend(page["elements"].as_array().into_iter().flatten().cloned());
            offset = page["page"]["nextOffset"].clone();
        }
        Ok(found)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Twenty kinds of operation in turn, each on a clause or a table of its own.
fn mixed(clauses: &[&Value], count: usize) -> Vec<Value> {
    let operation = |index: usize| {
        let (clause, next, table) = (
            clauses[2 * index],
            &clauses[2 * index + 1]["id"],
            index / 20,
        );
        let (id, word) = (
            &clause["id"],
            clause["text"]
                .as_str()
                .and_then(|text| text.split(' ').next()),
        );
        let cell = |row: usize| json!({ "tableIndex": table, "row": row, "column": 1 });
        match index % 20 {
            0 | 1 => {
                json!({ "op": "replaceText", "target": id, "search": word, "replaceWith": "Every" })
            }
            2 => {
                json!({ "op": "replaceElementText", "target": id, "text": "The Supplier shall keep records." })
            }
            3 => json!({ "op": "insertParagraph", "target": id, "text": "A new clause." }),
            4 => json!({ "op": "deleteBlock", "target": id }),
            5 => json!({ "op": "moveBlock", "target": id, "destination": next }),
            6 => json!({ "op": "cloneBlock", "target": id }),
            7 => {
                json!({ "op": "applyRunFormat", "target": id, "search": word, "format": { "bold": true } })
            }
            8 => json!({ "op": "setRunFormat", "target": id, "format": { "italic": true } }),
            9 => {
                json!({ "op": "applyParagraphFormat", "target": id, "format": { "spaceAfter": 9 } })
            }
            10 => json!({ "op": "setParagraphStyle", "target": id, "styleId": "Quote" }),
            11 => json!({ "op": "insertListItem", "target": id, "text": "A new item." }),
            12 => json!({ "op": "setListLevel", "target": id, "level": 0 }),
            13 => json!({ "op": "applyList", "target": id, "listType": "bullet" }),
            14 => {
                json!({ "op": "addTable", "target": id, "rows": [["a", "b"], ["c", "d"], ["e", "f"]] })
            }
            15 => json!({ "op": "addRow", "target": cell(1), "cells": ["x"] }),
            16 => json!({ "op": "setCellText", "target": cell(1), "text": "y" }),
            17 => json!({ "op": "setRowShading", "target": cell(2), "fill": "EEEEEE" }),
            18 => json!({ "op": "insertColumn", "target": cell(0) }),
            _ => json!({ "op": "mergeCells", "target": cell(1), "through": cell(2) }),
        }
    };
    (0..count).map(operation).collect()
}

fn main() -> Result<()> {
    let [_, binary, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: benchmark BINARY LONG.docx")
    };
    let folder = tempfile::tempdir()?;
    std::fs::copy(file, folder.path().join("in.docx"))?;
    let mut reader = Server::start(binary, folder.path())?;
    let (paragraphs, tables) = (
        reader.elements("paragraph")?,
        reader.elements("table")?.len(),
    );
    let clauses: Vec<&Value> = paragraphs
        .iter()
        .filter(|paragraph| paragraph["listLevel"] == 1)
        .collect();
    ensure!(
        clauses.len() >= 2000 && tables >= 25,
        "the file has {} clauses and {tables} tables",
        clauses.len()
    );

    let (mut one, mut thousand, mut open, mut search) = (f64::MAX, f64::MAX, f64::MAX, f64::MAX);
    for _ in 0..RUNS {
        for (count, best) in [(1, &mut one), (1000, &mut thousand)] {
            let batch = json!({ "inputFile": "in.docx", "outputFile": "out.docx", "track": true, "operations": mixed(&clauses, count) });
            *best = best.min(
                Server::start(binary, folder.path())?
                    .call("document_transform", &batch)?
                    .1,
            );
        }
        let mut server = Server::start(binary, folder.path())?;
        open = open.min(
            server
                .call(
                    "find_text",
                    &json!({ "file": "in.docx", "query": "no such words" }),
                )?
                .1,
        );
        search = search.min(
            server
                .call("find_text", &json!({ "query": "invoice 0150" }))?
                .1,
        );
    }
    println!(
        "one operation {one:.1} ms, 1,000 mixed {thousand:.1} ms: {:.1} times",
        thousand / one
    );
    println!(
        "first find_text {open:.1} ms, a later one {search:.2} ms: {:.1}%",
        100.0 * search / open
    );

    let (mut read, mut from) = (0, Some(0));
    while let Some(index) = from {
        let (page, _) = reader.call("read_document", &json!({ "fromIndex": index }))?;
        (read, from) = (
            read + page.chars().count(),
            page.rsplit_once("fromIndex: ")
                .and_then(|(_, rest)| rest.trim_end_matches(" ---").parse::<usize>().ok()),
        );
    }
    let own: usize = paragraphs
        .iter()
        .filter_map(|paragraph| paragraph["text"].as_str())
        .map(|text| text.chars().count())
        .sum();
    println!(
        "read_document gives {read} characters for {own}: {:.1}% more",
        100.0 * (read - own) as f64 / own as f64
    );
    Ok(())
}
