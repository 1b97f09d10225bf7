//! Markdown against HTML. Each call has a new server, and the two take turns.

use anyhow::Result;
use serde_json::json;

use crate::server::Server;

const PAIRS: usize = 21;

pub fn run(binary: &str, file: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    std::fs::copy(file, folder.path().join("in.docx"))?;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..PAIRS {
        for (own, output) in times.iter_mut().zip(["out.html", "out.md"]) {
            let arguments =
                json!({ "inputFile": "in.docx", "outputFile": output, "overwrite": true });
            own.push(
                Server::start(binary, folder.path())?
                    .call("document_convert", &arguments)?
                    .1,
            );
        }
    }
    let [html, markdown] = times.map(|mut own| {
        own.sort_by(f64::total_cmp);
        own[PAIRS / 2]
    });
    println!(
        "HTML {html:.1} ms, Markdown {markdown:.1} ms: {:.2} times",
        markdown / html
    );
    Ok(())
}
