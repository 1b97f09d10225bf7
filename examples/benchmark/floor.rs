//! What the libraries alone take for a document's main part, on one core: the least that a job of theirs could.

use std::io::{Read, Write};
use std::time::Instant;

use anyhow::Result;

/// In milliseconds, with the last result.
fn best<T>(mut work: impl FnMut() -> Result<T>) -> Result<(f64, T)> {
    let mut run = || {
        let began = Instant::now();
        work().map(|result| (began.elapsed().as_secs_f64() * 1e3, result))
    };
    (1..crate::RUNS).try_fold(run()?, |(least, _), _| {
        run().map(|(time, result)| (least.min(time), result))
    })
}

pub fn run(file: &str) -> Result<()> {
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(std::fs::read(file)?))?;
    let (inflate, text) = best(|| {
        let mut text = String::new();
        archive
            .by_name("word/document.xml")?
            .read_to_string(&mut text)?;
        Ok(text)
    })?;
    let (parse, _) = best(|| Ok(roxmltree::Document::parse(&text)?))?;
    let (deflate, _) = best(|| {
        let mut packed =
            flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::new(2));
        packed.write_all(text.as_bytes())?;
        Ok(packed.finish()?)
    })?;
    println!("inflate {inflate:.1} ms, parse {parse:.1} ms, deflate {deflate:.1} ms");
    Ok(())
}
