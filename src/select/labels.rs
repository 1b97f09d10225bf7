//! Finding a clause by its number.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::passages;
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::view::View;
use crate::error::{Code, Error, Result, excerpt, nearest};
use crate::resolve::labels::{Label, Labels};
use crate::text::matcher::fold;
use crate::text::outline::Outline;

/// Words that number what is no clause, so that "Schedule 2" never means clause 2.
const ATTACHMENTS: [&str; 8] = [
    "annex",
    "appendix",
    "attachment",
    "exhibit",
    "figure",
    "part",
    "schedule",
    "table",
];
const CLAUSES: [&str; 6] = ["§", "article", "chapter", "clause", "paragraph", "section"];

/// The word before a label's number, in lower case, and the number. `9.1.` and `9.1` are one, but `(a)` and `(A)` are two.
fn word_and_number(label: &str) -> (String, String) {
    let label = fold(label);
    let (word, number) = label
        .trim()
        .split_once(' ')
        .filter(|(word, _)| word.chars().all(char::is_alphabetic) || *word == "§")
        .unwrap_or(("", &label));
    let number = number.replace(char::is_whitespace, "").replace(".(", "(");
    (
        word.to_lowercase(),
        number.trim_end_matches(['.', ':']).to_owned(),
    )
}

fn bare_label(label: &str, without_word: bool) -> String {
    match word_and_number(label) {
        (_, number) if without_word => number,
        (word, number) => word + &number,
    }
}

/// What a reading looks for.
fn sought(wanted: &str, without_word: bool) -> String {
    let (word, _) = word_and_number(wanted);
    bare_label(wanted, without_word && !ATTACHMENTS.contains(&&*word))
}

/// How a wanted label is compared with a paragraph's.
#[derive(Clone, Copy)]
pub struct Reading {
    in_full: bool,
    without_word: bool,
    /// A contract cites the item `a.` of 4.2 as 4.2(a).
    without_brackets: bool,
}

/// The strictest first.
const READINGS: [Reading; 5] = [
    Reading {
        in_full: true,
        without_word: false,
        without_brackets: false,
    },
    Reading {
        in_full: false,
        without_word: false,
        without_brackets: false,
    },
    Reading {
        in_full: true,
        without_word: true,
        without_brackets: false,
    },
    Reading {
        in_full: false,
        without_word: true,
        without_brackets: false,
    },
    Reading {
        in_full: true,
        without_word: true,
        without_brackets: true,
    },
];

impl Reading {
    fn loosened(self, number: String) -> String {
        static LETTERS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"[.(]?([A-Za-z]+)\)?").expect("it is a valid pattern"));
        match self.without_brackets {
            true => LETTERS.replace_all(&number, "$1").into_owned(),
            false => number,
        }
    }

    fn sought(self, wanted: &str) -> String {
        self.loosened(sought(wanted, self.without_word))
    }

    fn of(self, label: &Label) -> String {
        self.loosened(bare_label(
            if self.in_full {
                &label.full
            } else {
                &label.text
            },
            self.without_word,
        ))
    }

    pub fn matches(self, label: &Label, wanted: &str) -> bool {
        !label.is_bullet && self.of(label) == self.sought(wanted)
    }
}

type ByLabel = FxHashMap<String, Vec<Paragraph>>;

/// For each reading, the list items by their labels. It is filled when it is first needed.
#[derive(Default)]
struct Numbered([std::cell::OnceCell<ByLabel>; READINGS.len()]);

/// The paragraphs that are in no list, by the number that their text starts with.
struct Typed(ByLabel);

/// Many contracts have their numbers typed in. A sentence that starts with "30 days", "A party" or "Section 4 applies" has none.
fn typed_label(document: &Document, paragraph: &Paragraph) -> Option<String> {
    let summary = paragraph.summary(document);
    let mut words = summary.haystack.text.split_whitespace();
    let first = words.next()?;
    let word = first.to_lowercase();
    let has_word = CLAUSES.contains(&&*word) || ATTACHMENTS.contains(&&*word);
    let number = if has_word { words.next()? } else { first };
    let next = words.next();
    let is_marked = number.ends_with(['.', ')', ':']);
    let has_digit = number.contains(char::is_numeric);
    let runs_on = next.is_some_and(|next| next.starts_with(char::is_lowercase));
    let has_tab = || {
        let text = paragraph.text(document, View::Final);
        let rest = text.split_once(number).map_or("", |(_, rest)| rest);
        rest.trim_start_matches(' ').starts_with('\t')
    };
    let is_label = match has_word {
        true => is_marked || !runs_on,
        false if has_digit => is_marked || !runs_on || number.contains(['.', '(']),
        false => is_marked || next.is_none(),
    };
    (is_label || has_tab()).then(|| match has_word {
        true => bare_label(&format!("{first} {number}"), false),
        false => bare_label(number, false),
    })
}

/// The typed labels that `wanted` can mean, the likeliest first.
fn typed_forms(wanted: &str) -> Vec<Vec<String>> {
    let (word, number) = word_and_number(wanted);
    let worded = CLAUSES.map(|clause| format!("{clause}{number}"));
    match word.is_empty() {
        true => vec![vec![number], worded.into()],
        false => vec![vec![sought(wanted, false)], vec![sought(wanted, true)]],
    }
}

pub fn is_typed_as(document: &Document, paragraph: &Paragraph, wanted: &str) -> bool {
    typed_label(document, paragraph).is_some_and(|own| typed_forms(wanted).concat().contains(&own))
}

fn grouped(
    document: &Document,
    key: impl Fn(&Paragraph, Option<&Label>) -> Option<String>,
) -> ByLabel {
    let (outline, labels, mut groups) = (
        Outline::of(document, View::Final),
        Labels::of(document, View::Final),
        ByLabel::default(),
    );
    for (_, paragraph) in outline.paragraphs() {
        if let Some(key) = key(paragraph, labels.get(paragraph.mark)) {
            groups.entry(key).or_default().push(paragraph.clone());
        }
    }
    groups
}

/// The paragraphs that have a label, by the strictest reading that finds any. That is `None` for a typed number.
pub fn bearers(document: &Document, wanted: &str) -> (Vec<Paragraph>, Option<Reading>) {
    let body = document.body().id();
    let numbered = document
        .indexes
        .get_at(body, document.shape_version(), Numbered::default);
    let listed = |kinds: Range<usize>| {
        let readings = READINGS.into_iter().zip(&numbered.0);
        readings
            .take(kinds.end)
            .skip(kinds.start)
            .find_map(|(reading, known)| {
                let key = |_: &Paragraph, label: Option<&Label>| {
                    label
                        .filter(|label| !label.is_bullet)
                        .map(|label| reading.of(label))
                };
                let found = known
                    .get_or_init(|| grouped(document, key))
                    .get(&reading.sought(wanted))?;
                Some((found.clone(), Some(reading)))
            })
    };
    let typed = |forms: &Vec<String>| {
        let key = |paragraph: &Paragraph, label: Option<&Label>| {
            label.map_or_else(|| typed_label(document, paragraph), |_| None)
        };
        let typed = document
            .indexes
            .get_at(body, document.version(), || Typed(grouped(document, key)));
        let found = forms.iter().filter_map(|form| typed.0.get(form));
        let found: Vec<Paragraph> = found.flatten().cloned().collect();
        (!found.is_empty()).then_some((found, None))
    };
    let (forms, has_word) = (typed_forms(wanted), !word_and_number(wanted).0.is_empty());
    // A typed "Article 2" is closer to that label than the list item "2." is.
    listed(0..2)
        .or_else(|| typed(forms.first().filter(|_| has_word)?))
        .or_else(|| listed(2..4))
        .or_else(|| forms.iter().find_map(typed))
        .or_else(|| listed(4..5))
        .unwrap_or_default()
}

/// The one paragraph that has a label in the document as it is.
pub fn by_label(document: &Document, wanted: &str) -> Result<Paragraph> {
    match &bearers(document, wanted).0[..] {
        [] => Err(unknown(document, wanted)),
        [paragraph] => Ok(paragraph.clone()),
        several => Err(ambiguous(
            document,
            wanted,
            several,
            "Send one id, or the label in full, such as 9.1(a).",
        )),
    }
}

pub fn ambiguous(
    document: &Document,
    wanted: &str,
    candidates: &[Paragraph],
    advice: &str,
) -> Error {
    let candidates: Vec<_> = candidates
        .iter()
        .map(|paragraph| (paragraph.clone(), 0..0))
        .collect();
    passages::ambiguous(
        document,
        &format!("the label `{}`", excerpt(wanted, 80)),
        &candidates,
        advice,
    )
}

fn unknown(document: &Document, wanted: &str) -> Error {
    let (outline, labels) = (
        Outline::of(document, View::Final),
        Labels::of(document, View::Final),
    );
    let numbered = outline
        .paragraphs()
        .filter_map(|(_, paragraph)| labels.get(paragraph.mark))
        .filter(|label| !label.is_bullet);
    let hint = match nearest(wanted, numbered.map(|label| label.full.as_str()), 6).join(", ") {
        none if none.is_empty() => {
            r#"The document has no numbered paragraphs. Send an id or {"text":"unique words"}."#
                .into()
        }
        near => format!("The nearest labels are {near}"),
    };
    Code::InvalidTarget.error(
        format!("no paragraph is numbered `{}`", excerpt(wanted, 80)),
        hint,
    )
}
