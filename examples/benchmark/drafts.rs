//! Searching 100,000 drafts, beside the same scan in the `sqlite3` shell.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::RUNS;
use crate::server::Server;

/// Each has about a kilobyte, and every thousandth has the rare word.
const STORE: &str = "PRAGMA journal_mode = WAL;
    CREATE TABLE ZMANAGEDDRAFT (Z_PK INTEGER PRIMARY KEY, ZFLAGGED INTEGER, ZFOLDER INTEGER, ZHIDDEN INTEGER, ZCREATED_AT TIMESTAMP,
        ZMODIFIED_AT TIMESTAMP, ZCACHED_TAGS VARCHAR, ZCONTENT VARCHAR, ZTITLE VARCHAR, ZUUID VARCHAR);
    INSERT INTO ZMANAGEDDRAFT SELECT value, 0, 0, 0, value, value * 7919 % 100003, 'ZZZworkZZZ', 'Note ' || value || char(10)
        || replace(printf('%.12c', 'x'), 'x', 'The meeting agreed on the fees, the schedule and the next steps for the café. ')
        || iif(value % 1000 = 0, 'Indemnity', ''), '', printf('%032X', value) FROM generate_series(1, 100000);";

/// What it printed, and its milliseconds.
fn shell(store: &Path, sql: &str) -> Result<(String, f64)> {
    let began = Instant::now();
    let output = Command::new("sqlite3")
        .arg(store)
        .arg(sql)
        .output()
        .context("cannot run sqlite3")?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok((
        String::from_utf8(output.stdout)?,
        began.elapsed().as_secs_f64() * 1000.0,
    ))
}

pub fn run(binary: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let store = folder.path().join("DraftStore.sqlite");
    shell(&store, STORE)?;
    let mut server = Server::run(
        Command::new(binary)
            .arg("--documents")
            .arg(folder.path())
            .env("DRAFTAGENT_DRAFTS_DATABASE", &store),
    )?;
    for query in ["indemnity", "no such words", "schedule", "ΟΔΌΣ"] {
        let scan = format!(
            "SELECT ZUUID FROM ZMANAGEDDRAFT WHERE ZHIDDEN IS NOT 1 AND (ZCONTENT LIKE '%{query}%' OR ZTITLE LIKE '%{query}%') ORDER BY ZMODIFIED_AT DESC LIMIT 100"
        );
        let (mut ours, mut theirs) = (f64::MAX, f64::MAX);
        for _ in 0..RUNS {
            let (found, expected) = (
                server.call("search_drafts_db", &json!({ "query": query, "limit": 100 }))?,
                shell(&store, &scan)?,
            );
            ensure!(
                expected.0.lines().all(|uuid| found.0.contains(uuid)),
                "the results differ"
            );
            (ours, theirs) = (ours.min(found.1), theirs.min(expected.1));
        }
        println!(
            "{query}: {ours:.0} ms, sqlite3 {theirs:.0} ms: {:.2} times",
            ours / theirs
        );
    }
    println!(
        "the store has {} MB, and the server's peak is {:.0} MB",
        store.metadata()?.len() >> 20,
        server.peak_megabytes()?
    );
    Ok(())
}
