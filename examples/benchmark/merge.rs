//! A mail merge beside docxtpl's, and a search of a folder. Each call has a new server and a new folder.

use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::RUNS;
use crate::server::Server;

const PEER: &str = include_str!("letters.py");

const OPENING: &str =
    "{{company}}<br>{{street}}<br>{{town}}\n\n# Your account {{account}}\n\nDear {{contact}},\n\n";
const BODY: &str = "The terms of your plan stay as they are, and its price is fixed for another year. You can add seats at any time, and pay for them from the next month.\n\n";
const CLOSING: &str = "| Seats | Price |\n|--:|--:|\n| {{seats}} | EUR {{price}} |\n\n{%p if renews == 'yes' %}\n\nIt renews on 1 March.\n\n{%p else %}\n\nIt ends on 28 February.\n\n{%p endif %}\n\nYours faithfully";

fn prepared(binary: &str, letters: usize) -> Result<TempDir> {
    let (folder, markdown) = (
        tempfile::tempdir()?,
        [OPENING, &BODY.repeat(5), CLOSING].concat(),
    );
    Server::start(binary, folder.path())?.call(
        "document_create",
        &json!({ "outputFile": "letter.docx", "markdown": markdown }),
    )?;
    let row = |index: usize| {
        format!(
            "{index:05},Company {index} & Co,{index} High Street,Leeds,customer {index},{},18.50,{}\n",
            index % 90 + 1,
            ["yes", "no"][index % 2]
        )
    };
    let rows: String = (0..letters).map(row).collect();
    std::fs::write(
        folder.path().join("records.csv"),
        "account,company,street,town,contact,seats,price,renews\n".to_owned() + &rows,
    )?;
    Ok(folder)
}

/// Milliseconds and megabytes, on the cores that are listed.
fn merged(binary: &str, letters: usize, cores: &str) -> Result<(f64, f64)> {
    let folder = prepared(binary, letters)?;
    let mut server = Server::run(
        Command::new("taskset")
            .args(["-c", cores, binary, "--documents"])
            .arg(folder.path()),
    )?;
    let arguments = json!({ "inputFiles": "letter.docx", "dataFile": "records.csv", "outputFile": "out/{account}.docx" });
    let (reply, time) = server.call("document_batch", &arguments)?;
    ensure!(
        serde_json::from_str::<Value>(&reply)?["written"] == letters,
        "{reply}"
    );
    Ok((time, server.peak_megabytes()?))
}

fn by_peer(binary: &str, python: &str, letters: usize) -> Result<f64> {
    let folder = prepared(binary, letters)?;
    let output = Command::new(python)
        .args(["-c", PEER])
        .arg(folder.path())
        .output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

pub fn run(binary: &str, python: &str) -> Result<()> {
    let (mut one, mut two, mut peer) = (f64::MAX, f64::MAX, f64::MAX);
    for round in 0..RUNS {
        one = one.min(merged(binary, 1_000, "0")?.0);
        two = two.min(merged(binary, 1_000, "0,1")?.0);
        // The peer is slow enough to vary little.
        if round < 2 {
            peer = peer.min(by_peer(binary, python, 1_000)?);
        }
    }
    println!(
        "1,000 letters: {two:.0} ms, docxtpl {peer:.0} ms: {:.1} times as fast",
        peer / two
    );
    println!(
        "On one core: {one:.0} ms, so two are {:.2} times as fast",
        one / two
    );
    let (time, memory) = merged(binary, 10_000, "0,1")?;
    println!("10,000 letters: {time:.0} ms, {memory:.0} MB");
    Ok(())
}

pub fn search(binary: &str, file: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for index in 0..1_000 {
        std::fs::copy(file, folder.path().join(format!("{index}.docx")))?;
    }
    let mut server = Server::start(binary, folder.path())?;
    let (reply, time) = server.call(
        "find_text",
        &json!({ "files": "*.docx", "query": "shall", "context": "paragraph" }),
    )?;
    ensure!(reply.contains("\"total\""), "too little was found: {reply}");
    println!(
        "A search of 1,000 files: {time:.0} ms, {:.0} MB",
        server.peak_megabytes()?
    );
    Ok(())
}
