//! Text whose cells are parted by commas, semicolons, tabs or bars.

use rustc_hash::FxHashSet;

use super::{MOST_TITLE_ROWS, Row, header, score, unreadable};
use crate::error::Result;

fn parted(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| Row {
        number: record.position().map_or(0, |own| own.line()),
        is_hidden: false,
        stored: Vec::new(),
        cells: record.iter().map(|cell| Ok(cell.to_owned())).collect(),
    };
    reader
        .into_records()
        .flatten()
        .map(row)
        .filter(|row| !row.is_empty())
}

pub fn rows(text: &str, wanted: &FxHashSet<String>) -> Result<Vec<Row>> {
    // The separator is the one that gives the best header, and then the most rows like it.
    let rank = |separator: &u8| {
        let rows: Vec<Row> = parted(text, *separator).take(2 * MOST_TITLE_ROWS).collect();
        let head = &rows[header(&rows, wanted)?];
        let alike = rows
            .iter()
            .filter(|row| row.cells.len() == head.cells.len())
            .count();
        Some((
            score(head, wanted),
            head.cells.len() > 1,
            alike,
            head.cells.len(),
        ))
    };
    let separator = b"|\t;,".iter().copied().max_by_key(rank).unwrap_or(b',');
    let rows: Vec<Row> = parted(text, separator).collect();
    // The reader takes all that follows a quote which is never closed for one cell.
    let is_open =
        |last: &&Row| {
            last.cells.iter().flatten().next_back().is_some_and(|cell| {
                cell.trim_end().contains('\n') && !text.trim_end().ends_with('"')
            })
        };
    match rows.last().filter(is_open) {
        Some(last) => Err(unreadable(
            format!("a quote in row {} is never closed", last.number),
            "Close it, or double it if it is part of the text.",
        )),
        None => Ok(rows),
    }
}
