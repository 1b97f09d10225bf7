//! The rows that a caller sends for a chart, read as series of numbers.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize, Serializer};

use super::number_format::{Dates, is_percentage};
use super::{MOST_SERIES, MOST_VALUES, PlotKind, parsed};
use crate::document::field::{Amount, exact};
use crate::error::{Code, Error, Result, excerpt};

const EXAMPLE: &str = r#"Send `rows` like [["Quarter","Sales"],["Q1",120],["Q2",135.5]]."#;
/// The most that a cell of a workbook holds.
const LONGEST_TEXT: usize = 32_767;
/// More than these are not worth showing.
const MOST_DECIMALS: usize = 4;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum Cell {
    Number(f64),
    Text(String),
    Blank,
    /// Kept until it is read, so that the error can name its place.
    Other(serde::de::IgnoredAny),
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Cell::Number(number) => number.fmt(f),
            Cell::Text(text) => f.write_str(text),
            Cell::Blank | Cell::Other(_) => Ok(()),
        }
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Cell::Number(own) if *own == *own as i64 as f64 => {
                serializer.serialize_i64(*own as i64)
            }
            Cell::Number(own) => serializer.serialize_f64(*own),
            Cell::Text(text) => serializer.serialize_str(text),
            Cell::Blank | Cell::Other(_) => serializer.serialize_none(),
        }
    }
}

/// How the numbers of a column are written.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Notation {
    /// What stands before the digits and after them, as a format code has it.
    unit: [String; 2],
    decimals: usize,
}

impl Notation {
    /// `None` for a code that says more than a unit and a count of decimals.
    pub fn of_code(code: &str) -> Option<Self> {
        static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"^("[^"]*"|)#,##0(?:\.(0+))?("[^"]*"|%|)$"#)
                .expect("it is a valid pattern")
        });
        let found = PLAIN.captures(code)?;
        Some(Notation {
            unit: [1, 3].map(|group| found[group].to_owned()),
            decimals: found.get(2).map_or(0, |zeros| zeros.len()),
        })
    }

    fn is_percentage(&self) -> bool {
        self.unit[1] == "%"
    }

    fn has_unit(&self) -> bool {
        self.unit.iter().any(|side| !side.is_empty())
    }

    /// The decimals that it takes to show all of `values`.
    fn needs(&self, values: &[Option<f64>]) -> usize {
        let scale = if self.is_percentage() { 100.0 } else { 1.0 };
        let counts = values.iter().flatten().map(|own| {
            let text = exact(own * scale).to_string();
            text.split_once('.').map_or(0, |(_, rest)| rest.len())
        });
        counts.max().unwrap_or(0)
    }

    fn showing(&self, values: &[Option<f64>]) -> Self {
        let largest = values.iter().flatten().fold(0.0, |a, b| b.abs().max(a));
        // Small numbers keep three digits that matter, however many zeros lead them.
        let most = MOST_DECIMALS.max((2.0 - largest.log10().floor()).min(15.0) as usize);
        Notation {
            decimals: self.needs(values).min(most).max(self.decimals),
            ..self.clone()
        }
    }

    fn code(&self) -> String {
        let [before, after] = &self.unit;
        let point = if self.decimals > 0 { "." } else { "" };
        format!("{before}#,##0{point}{}{after}", "0".repeat(self.decimals))
    }

    /// For the round numbers along an axis whose values lie in `extent`.
    pub fn axis_code(&self, [least, most]: [f64; 2]) -> String {
        let scale = if self.is_percentage() { 100.0 } else { 1.0 };
        let spread = scale
            * if most > least {
                most - least
            } else {
                most.abs()
            };
        let decimals = match spread {
            10.0.. | 0.0 => 0,
            _ if !self.has_unit() => return "General".into(),
            _ => (1.0 - spread.log10().floor()).min(15.0) as usize,
        };
        let unit = self.unit.clone();
        Notation { unit, decimals }.code()
    }
}

pub(super) struct Column {
    pub name: String,
    pub values: Vec<Option<f64>>,
    notation: Notation,
}

impl Column {
    /// The format of a series that had `old` values in the format `code`, and gets these.
    pub fn format_after(&self, code: &str, old: &[Option<f64>]) -> String {
        let own = &self.notation;
        let is_in_unit = match own.is_percentage() {
            true => is_percentage(code),
            false => (own.unit.iter()).all(|side| code.contains(side.trim_matches(['"', ' ']))),
        };
        match Notation::of_code(code) {
            _ if !is_in_unit => own.showing(&self.values).code(),
            // A format that rounded nothing is not to start rounding.
            Some(known) if known.needs(old) <= known.decimals => Notation {
                decimals: known.decimals.max(own.decimals),
                ..known
            }
            .showing(&self.values)
            .code(),
            _ => code.to_owned(),
        }
    }
}

pub struct ChartData {
    /// What the categories are, such as "Quarter".
    pub(super) corner: String,
    pub(super) categories: Vec<String>,
    /// Of a scatter chart.
    pub(super) xs: Option<Column>,
    pub(super) series: Vec<Column>,
}

fn invalid(message: impl Into<String>, hint: &str) -> Error {
    Code::InvalidArguments.error(message, hint)
}

/// A cell as an error names it.
fn place(rows: &[Vec<Cell>], row: usize, column: usize) -> String {
    let shown = |row: usize, column: usize| {
        let cell = rows[row].get(column).map(Cell::to_string);
        excerpt(&cell.unwrap_or_default(), 40)
    };
    match (row, column) {
        (0, _) | (_, 0) => format!("`rows[{row}][{column}]`, {:?},", shown(row, column)),
        _ => format!(
            "`rows[{row}][{column}]`, {:?} under {:?} for {:?},",
            shown(row, column),
            shown(0, column),
            shown(row, 0)
        ),
    }
}

fn text(rows: &[Vec<Cell>], row: usize, column: usize) -> Result<String> {
    let cell = rows[row].get(column).unwrap_or(&Cell::Blank);
    let text = cell.to_string();
    let fault = match cell {
        Cell::Other(_) => "is neither text nor a number",
        _ if !text.chars().all(crate::xml::is_legal) => "has a control character",
        _ if text.len() > LONGEST_TEXT => "is longer than a cell can be",
        _ => return Ok(text),
    };
    let place = place(rows, row, column);
    Err(invalid(format!("{place} {fault}"), EXAMPLE))
}

/// A number as people write one, such as `$1,200.50`, `12%` or `(40)`.
fn amount(text: &str) -> Option<(f64, Notation)> {
    let quoted = |side: String| match side.is_empty() {
        true => side,
        false => format!("\"{side}\""),
    };
    // `0,125` has a decimal comma, not a thousands separator.
    let digits = text.trim_start_matches(|sign: char| !sign.is_ascii_digit());
    let amount =
        Amount::of(text, '.').filter(|it| it.grouping.is_none() || !digits.starts_with('0'));
    let Some(amount) = amount else {
        return Some((parsed(text)?, Notation::default()));
    };
    let notation = match text.contains('%') {
        true => Notation {
            unit: [String::new(), "%".into()],
            decimals: amount.decimals.saturating_sub(2).min(MOST_DECIMALS),
        },
        false => Notation {
            unit: amount.currency.map(quoted),
            decimals: amount.decimals.min(MOST_DECIMALS),
        },
    };
    Some((exact(amount.value), notation))
}

fn column(rows: &[Vec<Cell>], column: usize) -> Result<Column> {
    let (mut values, mut notation) = (Vec::new(), Notation::default());
    let (mut unitless, mut other_unit) = (None, None);
    for row in 1..rows.len() {
        let found = match rows[row].get(column) {
            None | Some(Cell::Blank) => None,
            Some(Cell::Text(text)) if text.trim().is_empty() => None,
            Some(Cell::Number(number)) => Some(Some((*number, Notation::default()))),
            Some(Cell::Text(text)) => Some(amount(text.trim()).or_else(|| {
                let day = Dates::From1900.serial(text).filter(|_| column == 0)?;
                Some((day, Notation::default()))
            })),
            Some(Cell::Other(_)) => Some(None),
        };
        let Some(found) = found else {
            values.push(None);
            continue;
        };
        let (value, own) = found.ok_or_else(|| {
            let hint = match column {
                0 => "A scatter chart's first column has its x values. For named categories, use a line chart.",
                _ => r#"Send a number such as 1250.5, "$1,250" or "12%", or null where there is none. Put units in the series' name."#,
            };
            invalid(format!("{} is not a number", place(rows, row, column)), hint)
        })?;
        values.push(Some(value));
        notation.decimals = notation.decimals.max(own.decimals);
        match (own.has_unit(), notation.has_unit()) {
            (true, false) => notation.unit = own.unit,
            (true, true) if own.unit != notation.unit => other_unit = other_unit.or(Some(row)),
            (false, _) if value.abs() > 1.0 => unitless = unitless.or(Some(row)),
            _ => {}
        }
    }
    if let Some(row) = other_unit.or(unitless.filter(|_| notation.is_percentage())) {
        return Err(invalid(
            format!(
                "{} is not in the unit of its column",
                place(rows, row, column)
            ),
            "Write every number of a column with the same % or currency sign, or all without one.",
        ));
    }
    let name = text(rows, 0, column)?;
    Ok(Column {
        name,
        values,
        notation,
    })
}

impl ChartData {
    pub fn of(rows: &[Vec<Cell>], kind: PlotKind) -> Result<Self> {
        let width = rows.first().map_or(0, Vec::len);
        if rows.len() < 2 || width < 2 {
            let message = "a chart needs a row that names its series, and a row with a category and its numbers";
            return Err(invalid(message, EXAMPLE));
        }
        if width - 1 > MOST_SERIES || (width - 1) * (rows.len() - 1) > MOST_VALUES {
            return Err(Code::LimitExceeded.error(
                format!("a chart has at most {MOST_SERIES} series and {MOST_VALUES} values"),
                "Sum the data up, or make several charts.",
            ));
        }
        if let Some(row) = rows.iter().position(|row| row.len() > width) {
            return Err(invalid(
                format!(
                    "`rows[{row}]` has {} cells, and the first row {width}",
                    rows[row].len()
                ),
                r#"Start the first row with a cell for the categories' column, which may be ""."#,
            ));
        }
        let series = (1..width).map(|index| column(rows, index));
        let categories = (1..rows.len()).map(|row| text(rows, row, 0));
        let data = ChartData {
            corner: text(rows, 0, 0)?,
            series: series.collect::<Result<_>>()?,
            categories: categories.collect::<Result<_>>()?,
            xs: (kind == PlotKind::Scatter)
                .then(|| column(rows, 0))
                .transpose()?,
        };
        if data.values().next().is_none() {
            return Err(invalid("`rows` has no number to draw", EXAMPLE));
        }
        if kind == PlotKind::Pie && width > 2 {
            return Err(invalid(
                format!("a pie shows one series, and `rows` has {}", width - 1),
                "Send two columns, with a row for each slice, or use a column chart.",
            ));
        }
        for (column, series) in (1..).zip(&data.series) {
            for (row, value) in (1..).zip(&series.values) {
                let has_no_x = (data.xs.as_ref()).is_some_and(|xs| xs.values[row - 1].is_none());
                let (fault, hint) = match value {
                    Some(..0.0) if kind.is_round() => {
                        ("is negative, and a slice cannot be", "Use a column chart.")
                    }
                    Some(_) if has_no_x => {
                        ("has no x value", "Send a number as its row's first cell.")
                    }
                    _ => continue,
                };
                return Err(invalid(
                    format!("{} {fault}", place(rows, row, column)),
                    hint,
                ));
            }
        }
        Ok(data)
    }

    pub(super) fn values(&self) -> impl Iterator<Item = f64> {
        let all = self.series.iter().flat_map(|series| &series.values);
        all.copied().flatten()
    }

    pub fn points(&self) -> usize {
        self.categories.len()
    }

    /// The categories as a workbook numbers days, if each is a date such as `2027-03-09`.
    pub(super) fn days(&self) -> Option<Vec<Option<f64>>> {
        let all = self.categories.iter();
        all.map(|text| Dates::From1900.serial(text).map(Some))
            .collect()
    }
}
