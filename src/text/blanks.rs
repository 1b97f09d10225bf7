//! The places in a text that are yet to be filled in.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Blank {
    /// `{{name}}`, `{name}`, `{% if %}`, `«Name»`.
    Tag,
    /// `[Customer name]`, `[●]`, `TBD`.
    Prompt,
    /// Underscores, or a row of dots.
    Line,
}

static BLANK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(\{\{[^{}]{1,200}\}\}|\{%[^{}]{1,200}%\}|\{[#/^$]?[A-Za-z_][A-Za-z0-9_.-]*(?: [^{}]{1,100})?\}|«[A-Za-z][A-Za-z0-9_]*»|<<[A-Za-z][^<>]{0,80}>>)|(\[[^\[\]]*\]|(?-u:\b)(?:TBD|TBC|XXX+)(?-u:\b))|(_{3,}|\.{6,}|…{3,})";
    Regex::new(pattern).expect("it is a valid pattern")
});

/// What finished contracts and quotations have in brackets.
const FINISHED: [&str; 12] = [
    "sic",
    "reserved",
    "not used",
    "omitted",
    "deleted",
    "redacted",
    "intentionally",
    "signature page",
    "signatures ",
    "remainder of",
    "emphasis",
    "end of",
];

fn is_prompt(text: &str, range: &Range<usize>) -> bool {
    let Some(inner) = text[range.clone()]
        .strip_prefix('[')
        .and_then(|own| own.strip_suffix(']'))
    else {
        return true;
    };
    let (inner, before) = (inner.trim().to_lowercase(), &text[..range.start]);
    let is_in_word = before.ends_with(char::is_alphanumeric)
        || text[range.end..].starts_with(char::is_alphanumeric);
    let is_box = matches!(&*inner, "" | "x" | "✓") && before.trim().is_empty() || inner == "x";
    let is_citation = !inner.is_empty()
        && inner
            .chars()
            .all(|sign| sign.is_ascii_digit() || ",-– ".contains(sign));
    let is_omission = matches!(&*inner, "…" | "..." | "***");
    let is_finished = FINISHED
        .iter()
        .any(|own| inner == *own || own.len() > 3 && inner.starts_with(own));
    !(is_in_word && inner.len() <= 3 || is_box || is_citation || is_omission || is_finished)
}

pub fn blanks(text: &str) -> impl Iterator<Item = (Blank, Range<usize>)> {
    BLANK.captures_iter(text).filter_map(|found| {
        let kinds = [Blank::Tag, Blank::Prompt, Blank::Line]
            .into_iter()
            .zip(found.iter().skip(1));
        let (kind, range) = kinds
            .into_iter()
            .find_map(|(kind, own)| Some((kind, own?.range())))?;
        // Dots that lead to a page number are no blank.
        let is_leader = !text[range.clone()].starts_with('_')
            && text[range.end..].trim().parse::<u16>().is_ok();
        match kind {
            Blank::Prompt if !is_prompt(text, &range) => None,
            Blank::Line if is_leader => None,
            _ => Some((kind, range)),
        }
    })
}
