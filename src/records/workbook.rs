//! A workbook's cells as Excel shows them, so that leading zeros and percentages stay. Only dates differ: they are ISO 8601.

use rustc_hash::FxHashMap;

use super::{Row, unreadable};
use crate::error::Result;
use crate::limits::Limits;
use crate::package::{Package, Snapshot};
use crate::xml::{Node, Tree};

/// Excel's own limit.
const MOST_COLUMNS: usize = 16_384;

/// The ids of the built-in formats that show a day, of which most are East Asian, and of those that show a time.
const DAYS: [std::ops::RangeInclusive<u32>; 4] = [14..=17, 22..=22, 27..=31, 50..=58];

fn named<'a>(parent: Node<'a>, name: &'static str) -> impl Iterator<Item = Node<'a>> {
    parent
        .children()
        .filter(move |child| child.local_name() == name)
}

/// The text of a string, without the readings that are stored beside Japanese words.
fn words(string: Node) -> String {
    let texts = string
        .descendants_where(|own| own.local_name() != "rPh")
        .filter(|own| own.local_name() == "t");
    texts
        .map(Node::text)
        .collect::<String>()
        .replace("_x000D_", "")
}

enum Format {
    General,
    Day,
    Other(ssfmt::NumberFormat),
}

impl Format {
    fn of(id: u32, code: Option<&str>) -> Self {
        let code = code
            .or(ssfmt::format_code_from_id(id))
            .filter(|own| !own.eq_ignore_ascii_case("general") && *own != "@");
        let Some(format) = code
            .and_then(|own| ssfmt::NumberFormat::parse(own).ok())
            .filter(|_| !DAYS.iter().any(|ids| ids.contains(&id)))
        else {
            return if DAYS.iter().any(|ids| ids.contains(&id)) {
                Format::Day
            } else {
                Format::General
            };
        };
        // What is in quotes or brackets is no part of a date.
        let bare: String = code
            .unwrap_or("")
            .split(['"', '[', ']'])
            .step_by(2)
            .collect();
        match format.is_date_format() && bare.contains(['d', 'y', 'D', 'Y']) {
            true => Format::Day,
            false => Format::Other(format),
        }
    }
}

struct Workbook {
    strings: Vec<String>,
    /// By the number of a cell's style.
    formats: Vec<Format>,
    /// The day that the number zero stands for.
    epoch: jiff::civil::DateTime,
}

impl Workbook {
    fn number(&self, number: f64, style: Option<&str>) -> Option<String> {
        Some(
            match style
                .and_then(|own| self.formats.get(own.parse::<usize>().ok()?))
                .unwrap_or(&Format::General)
            {
                // Excel keeps fifteen digits.
                Format::General => format!("{number:.14e}").parse::<f64>().ok()?.to_string(),
                Format::Other(format) => format.try_format(number, &Default::default()).ok()?,
                Format::Day => {
                    let moment = self
                        .epoch
                        .checked_add(jiff::SignedDuration::from_secs(
                            (number * 86_400.0).round() as i64
                        ))
                        .ok()?;
                    if moment.time() == jiff::civil::Time::midnight() {
                        moment.date().to_string()
                    } else {
                        moment.strftime("%Y-%m-%d %H:%M:%S").to_string()
                    }
                }
            },
        )
    }

    fn cell(&self, cell: Node) -> std::result::Result<String, String> {
        let value = named(cell, "v").next().map(Node::text);
        match (cell.attribute("t").unwrap_or("n"), value) {
            ("inlineStr", _) => Ok(named(cell, "is").map(words).collect()),
            ("n", None | Some("")) if named(cell, "f").next().is_some() => {
                Err("a formula that was never worked out (open and save the workbook)".into())
            }
            (_, None | Some("")) => Ok(String::new()),
            ("s", Some(index)) => index
                .parse()
                .ok()
                .and_then(|index: usize| self.strings.get(index).cloned())
                .ok_or("a damaged text".into()),
            ("b", Some(on)) => Ok(if on == "0" { "FALSE" } else { "TRUE" }.into()),
            ("e", Some(error)) => Err(format!("the error {error}")),
            ("d", Some(moment)) => Ok(moment
                .trim_end_matches('Z')
                .trim_end_matches("T00:00:00")
                .to_owned()),
            ("n", Some(digits)) => digits
                .parse()
                .ok()
                .and_then(|own| self.number(own, cell.attribute("s")))
                .ok_or("a number that cannot be shown".into()),
            (_, Some(text)) => Ok(text.to_owned()),
        }
    }

    fn rows(&self, sheet: Node) -> Vec<Row> {
        let (mut rows, mut number) = (Vec::new(), 0);
        for row in named(sheet, "sheetData").flat_map(|data| named(data, "row")) {
            crate::progress::tick();
            number = row
                .attribute("r")
                .and_then(|own| own.parse().ok())
                .unwrap_or(number + 1);
            let (mut cells, mut stored, mut column) = (Vec::new(), Vec::new(), 0);
            for cell in named(row, "c") {
                let letters = cell
                    .attribute("r")
                    .unwrap_or("")
                    .bytes()
                    .take_while(u8::is_ascii_uppercase)
                    .take(3);
                column = letters
                    .fold(0, |all, letter| all * 26 + usize::from(letter - b'A') + 1)
                    .max(column + 1);
                let text = self.cell(cell);
                if column <= MOST_COLUMNS && text.as_deref() != Ok("") {
                    cells.resize(column - 1, Ok(String::new()));
                    cells.push(text);
                    let digits = named(cell, "v")
                        .next()
                        .filter(|_| cell.attribute("t").is_none_or(|own| own == "n"));
                    stored.extend(
                        digits.and_then(|own| Some((column - 1, own.text().parse().ok()?))),
                    );
                }
            }
            rows.extend(
                Some(Row {
                    number,
                    cells,
                    stored,
                    is_hidden: matches!(row.attribute("hidden"), Some("1" | "true")),
                })
                .filter(|own| !own.is_empty()),
            );
        }
        // A workbook leaves out the empty cells at the end of a row.
        let width = rows
            .iter()
            .take(super::MOST_TITLE_ROWS)
            .map(|own| own.cells.len())
            .max()
            .unwrap_or(0);
        rows.iter_mut().for_each(|own| {
            own.cells
                .resize(width.max(own.cells.len()), Ok(String::new()))
        });
        rows
    }
}

/// The name and the rows of each sheet that is not hidden.
pub fn sheets(content: Snapshot, limits: Limits) -> Result<Vec<(String, Vec<Row>)>> {
    let not_one = |cause: &str| {
        unreadable(
            format!("it cannot be read as a workbook: {cause}"),
            "Save it as .xlsx without a password, or as CSV.",
        )
    };
    let mut package =
        Package::open(content, limits).map_err(|error| not_one(&error.diagnostic.message))?;
    let main = package
        .peek_related("", "officeDocument")
        .into_iter()
        .next()
        .ok_or_else(|| not_one("it has no sheets"))?;
    package.load_relationships(&main)?;
    let part = |kind: &str| -> Result<Option<Tree>> {
        package
            .related(&main, kind)
            .first()
            .map_or(Ok(None), |name| package.parse(name))
    };
    let (book, strings, styles) = (
        package
            .parse(&main)?
            .ok_or_else(|| not_one("it has no sheets"))?,
        part("sharedStrings")?,
        part("styles")?,
    );
    let listed = |list: &'static str| {
        styles
            .iter()
            .flat_map(move |own| named(own.root(), list))
            .flat_map(Node::children)
    };
    let id = |node: Node| {
        node.attribute("numFmtId")
            .and_then(|own| own.parse::<u32>().ok())
            .unwrap_or(0)
    };
    let codes: FxHashMap<u32, &str> = listed("numFmts")
        .filter_map(|own| Some((id(own), own.attribute("formatCode")?)))
        .collect();
    let is_1904 = named(book.root(), "workbookPr")
        .any(|own| matches!(own.attribute("date1904"), Some("1" | "true")));
    let workbook = Workbook {
        strings: strings
            .iter()
            .flat_map(|own| named(own.root(), "si"))
            .map(words)
            .collect(),
        formats: listed("cellXfs")
            .map(|own| Format::of(id(own), codes.get(&id(own)).copied()))
            .collect(),
        epoch: if is_1904 {
            jiff::civil::date(1904, 1, 1)
        } else {
            jiff::civil::date(1899, 12, 30)
        }
        .at(0, 0, 0, 0),
    };
    let mut sheets = Vec::new();
    for sheet in named(book.root(), "sheets")
        .flat_map(Node::children)
        .filter(|own| {
            own.attribute("state")
                .is_none_or(|state| state == "visible")
        })
    {
        let name = package
            .relationships(&main)
            .find(|own| Some(own.id()) == sheet.attribute("r:id"))
            .and_then(|own| own.part());
        if let Some(tree) = name.map(|own| package.parse(&own)).transpose()?.flatten() {
            sheets.push((
                sheet.attribute("name").unwrap_or("").to_owned(),
                workbook.rows(tree.root()),
            ));
        }
    }
    Ok(sheets)
}
