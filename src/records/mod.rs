//! The records of a mail merge, from a CSV file, a JSON file or a workbook.

mod delimited;
mod workbook;

use std::io::Read;

use rustc_hash::FxHashSet;

use crate::error::{Code, Error, Result};
use crate::limits::{Limit, Limits};
use crate::package::Snapshot;
use crate::template::{Values, loosely, number};
use crate::warning::{Warn, Warnings};

/// A header is looked for among this many rows.
const MOST_TITLE_ROWS: usize = 30;

/// Each is its values, or why it is no record.
pub type Records = Vec<std::result::Result<Values, String>>;

/// A row that is not empty, with its number in the file. A cell is its text, or why it has none.
struct Row {
    number: u64,
    is_hidden: bool,
    cells: Vec<std::result::Result<String, String>>,
    /// By their column: the numbers that cells store, and may show rounded.
    stored: Vec<(usize, f64)>,
}

impl Row {
    fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells
            .iter()
            .flatten()
            .map(|text| text.trim())
            .filter(|text| !text.is_empty())
    }

    fn is_empty(&self) -> bool {
        self.cells
            .iter()
            .all(|cell| cell.as_ref().is_ok_and(|text| text.trim().is_empty()))
    }
}

fn unreadable(cause: impl Into<String>, hint: &str) -> Error {
    Code::InvalidArguments.error(cause, hint)
}

pub fn of_json(items: Vec<serde_json::Value>) -> Records {
    let record = |item| match item {
        serde_json::Value::Object(members) => Values::try_from(members),
        _ => Err("it is not an object".into()),
    };
    items.into_iter().map(record).collect()
}

/// An array of objects, an object that holds just that, or one object on each line.
fn json(text: &str) -> Result<Records> {
    let all = serde_json::Deserializer::from_str(text)
        .into_iter()
        .collect::<std::result::Result<Vec<serde_json::Value>, _>>();
    let mut all =
        all.map_err(|cause| unreadable(format!("it is not JSON: {cause}"), "Mend it there."))?;
    Ok(of_json(match &mut all[..] {
        [serde_json::Value::Array(items)] => std::mem::take(items),
        [serde_json::Value::Object(members)]
            if members.len() == 1 && members.values().all(|own| own.is_array()) =>
        {
            members
                .values_mut()
                .filter_map(|own| own.as_array_mut())
                .flat_map(std::mem::take)
                .collect()
        }
        _ => all,
    }))
}

/// How many of a row's cells name something that the template wants.
fn score(row: &Row, wanted: &FxHashSet<String>) -> usize {
    row.texts()
        .filter(|text| wanted.contains(&loosely(text)))
        .count()
}

/// The row with the most of the template's names or, failing that, the first that is as full as any.
fn header(rows: &[Row], wanted: &FxHashSet<String>) -> Option<usize> {
    let rank = |index: &usize| {
        (
            score(&rows[*index], wanted),
            if score(&rows[*index], wanted) > 0 {
                0
            } else {
                rows[*index].texts().count()
            },
        )
    };
    (0..rows.len().min(MOST_TITLE_ROWS)).rev().max_by_key(rank)
}

/// Whether a row has only units, such as `$` or `(kg)`, above the numbers of the next.
fn has_units(row: &Row, next: &Row) -> bool {
    let pairs = || {
        row.cells
            .iter()
            .flatten()
            .map(|own| own.trim())
            .zip(next.cells.iter().flatten())
    };
    let is_unit =
        |own: &str| own.chars().count() <= 12 && !own.contains(|sign: char| sign.is_ascii_digit());
    pairs().any(|(own, below)| own.is_empty() && !below.trim().is_empty())
        && pairs().all(|(own, below)| own.is_empty() || is_unit(own) && number(below).is_some())
}

/// Whether a row has only a word for a total, and numbers.
fn is_total(row: &Row) -> bool {
    const WORDS: [&str; 10] = [
        "total",
        "totals",
        "grandtotal",
        "sum",
        "summe",
        "gesamt",
        "totale",
        "totaal",
        "somme",
        "合計",
    ];
    let (numbers, words): (Vec<&str>, Vec<&str>) =
        row.texts().partition(|own| number(own).is_some());
    !numbers.is_empty()
        && matches!(words[..], [only] if WORDS.contains(&loosely(only).trim_end_matches(':')))
}

fn records(rows: &[Row], wanted: &FxHashSet<String>, warnings: &mut Warnings) -> Result<Records> {
    let Some((head, mut body)) = header(rows, wanted).and_then(|index| rows[index..].split_first())
    else {
        return Ok(Vec::new());
    };
    let mut skip = |row: &Row, what: &str| {
        warnings.add(
            Warn::DataAssumed,
            format!("Row {} was taken for {what}, and is no record.", row.number),
        )
    };
    if let [units, next, ..] = body
        && has_units(units, next)
    {
        skip(units, "the columns' units");
        body = &body[1..];
    }
    if let [before @ .., total] = body
        && !before.is_empty()
        && is_total(total)
    {
        skip(total, "a total");
        body = before;
    }
    if let Some(first) = body.iter().find(|row| row.is_hidden) {
        let count = body.iter().filter(|row| row.is_hidden).count();
        warnings.add(Warn::DataAssumed, format!("{count} hidden or filtered rows, from row {}, were left out. Show them in the workbook to merge them.", first.number));
    }
    let mut names: Vec<String> = head
        .cells
        .iter()
        .map(|cell| {
            cell.as_deref()
                .unwrap_or("")
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
        })
        .collect();
    names.truncate(
        names
            .iter()
            .rposition(|name| !name.is_empty())
            .map_or(0, |last| last + 1),
    );
    let mut seen = FxHashSet::default();
    if let Some(twice) = names
        .iter()
        .find(|name| !name.is_empty() && !seen.insert(loosely(name)))
    {
        return Err(unreadable(
            format!(
                "its header, in row {}, has the column `{twice}` twice",
                head.number
            ),
            "Rename one of them.",
        ));
    }
    let record = |row: &Row| {
        let fault = |cause: &str| format!("row {} {cause}", row.number);
        if row
            .cells
            .iter()
            .skip(names.len())
            .flatten()
            .any(|text| !text.trim().is_empty())
        {
            return Err(fault(&format!(
                "has more cells than the header's {}, so one may have a separator without quotes around it",
                names.len()
            )));
        }
        if row.cells.len() < names.len() {
            return Err(fault(&format!(
                "has {} cells, and the header has {}",
                row.cells.len(),
                names.len()
            )));
        }
        let named = names
            .iter()
            .zip(&row.cells)
            .filter(|(name, _)| !name.is_empty());
        let cells = named.map(|(name, cell)| match cell {
            Ok(text) => Ok((name.clone(), text.trim().replace("\r\n", "\n"))),
            Err(cause) => Err(fault(&format!("has {cause} in the column `{name}`"))),
        });
        let stored = row
            .stored
            .iter()
            .filter_map(|(column, own)| Some((names.get(*column)?.clone(), *own)));
        cells
            .collect::<std::result::Result<Vec<_>, _>>()
            .map(|own| Values::of_row(own.into_iter(), stored))
    };
    // A list that was printed, or pasted together, repeats its header.
    Ok(body
        .iter()
        .filter(|row| !row.is_hidden && !row.texts().eq(head.texts()))
        .map(record)
        .collect())
}

/// `wanted` are the names in the template. They tell a header from a title above it, and one sheet from another.
pub fn read(
    content: Snapshot,
    extension: &str,
    wanted: &[String],
    limits: Limits,
    warnings: &mut Warnings,
) -> Result<Records> {
    let wanted: FxHashSet<String> = wanted
        .iter()
        .flat_map(|name| [loosely(name), loosely(name.split('.').next().unwrap_or(""))])
        .collect();
    if matches!(extension, "xlsx" | "xlsm") {
        let sheets = workbook::sheets(content, limits)?;
        let rank = |rows: &[Row]| {
            header(rows, &wanted)
                .map(|index| (score(&rows[index], &wanted), rows.len() > index + 1))
        };
        let Some((name, rows)) = sheets.iter().rev().max_by_key(|(_, rows)| rank(rows)) else {
            return Ok(Vec::new());
        };
        if sheets
            .iter()
            .filter(|(_, own)| rank(own) == rank(rows))
            .count()
            > 1
        {
            warnings.add(
                Warn::DataAssumed,
                format!(
                    "Several sheets could be meant. Only the first of them, `{name}`, was read."
                ),
            );
        }
        return records(rows, &wanted, warnings);
    }
    if !matches!(extension, "csv" | "tsv" | "txt" | "json" | "jsonl") {
        return Err(Code::InvalidPath.error(
            "it is not a CSV file, a JSON file or an .xlsx workbook",
            "Save it as one of those.",
        ));
    }
    limits.check(Limit::ZipEntryBytes, content.size())?;
    let mut bytes = Vec::new();
    content
        .reader()
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::io("read it", cause))?;
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    let (text, encoding, is_damaged) = detector
        .guess(None, chardetng::Utf8Detection::Allow)
        .decode(&bytes);
    if is_damaged || text.contains('\0') {
        return Err(unreadable(
            "it is not text in any one encoding",
            "Save it as CSV UTF-8, or as .xlsx.",
        ));
    }
    if !encoding.name().starts_with("UTF") {
        warnings.add(Warn::DataAssumed, format!("The data is not UTF-8, and was read as {}. If its accents come out wrong, save it as CSV UTF-8.", encoding.name()));
    }
    match extension.starts_with("json") {
        true => json(&text),
        false => records(&delimited::rows(&text, &wanted)?, &wanted, warnings),
    }
}
