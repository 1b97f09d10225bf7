//! Giving new words the form of a clause whose title runs into its text.

use std::ops::Range;

use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::view::View;
use crate::edit::{Editor, Span};
use crate::xml::Element;

/// The most words in a title. A longer first sentence is text.
const LONGEST_TITLE: usize = 12;

/// Where the stop or the colon is that could end a title.
fn stop(whole: &str) -> Option<usize> {
    whole
        .match_indices(['.', ':'])
        .map(|(offset, _)| offset)
        .find(|offset| whole[offset + 1..].starts_with(char::is_whitespace))
        .filter(|offset| whole[..*offset].split_whitespace().count() <= LONGEST_TITLE)
}

/// Whether words have the capitals of a title, and not those of a short sentence.
pub fn is_title(words: &str) -> bool {
    const SMALL: [&str; 16] = [
        "a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to",
        "upon", "with",
    ];
    words.contains(char::is_uppercase)
        && words
            .split_whitespace()
            .all(|word| !word.starts_with(char::is_lowercase) || SMALL.contains(&word))
}

/// The bytes of the term in quotation marks that a definition starts with.
pub fn defined_term(whole: &str) -> Option<Range<usize>> {
    let start = whole.len() - whole.strip_prefix(['“', '"'])?.len();
    let length = whole[start..].find(['”', '"'])?;
    let words = whole[start..start + length].split_whitespace().count();
    (1..=LONGEST_TITLE)
        .contains(&words)
        .then_some(start..start + length)
}

/// How a clause divides between its title and its text.
#[derive(Clone)]
pub struct RunIn {
    title: String,
    /// The full stop or colon after the title starts the text, as when the title is underlined and the stop is not.
    text_has_stop: bool,
}

impl RunIn {
    /// `None` for a clause of one paragraph.
    pub fn of(document: &Document, clause: &[Paragraph]) -> Option<Self> {
        let [title, .., text] = clause else {
            return None;
        };
        Some(RunIn {
            title: title.text(document, View::Final),
            text_has_stop: text
                .text(document, View::Final)
                .trim_start()
                .starts_with(['.', ':']),
        })
    }

    /// Where a title is set off by its look alone: how the paragraph divides, and the looks of its title and its text.
    pub fn within(editor: &Editor, paragraph: &Paragraph) -> Option<(Self, [Element; 2])> {
        let whole = paragraph.text(&editor.document, View::Final);
        let stop = stop(&whole).filter(|stop| is_title(&whole[..*stop]))?;
        let [title, sign, text] = [0..stop, stop..stop + 1, stop + 1..whole.len()]
            .map(|bytes| editor.prevailing_format_in(paragraph, bytes));
        let emphasis = |format: &Element| {
            ["w:b", "w:i", "w:u", "w:caps", "w:smallCaps", "w:rStyle"]
                .map(|name| format.child(name).cloned())
        };
        let form = RunIn {
            title: String::new(),
            text_has_stop: emphasis(&sign) != emphasis(&title),
        };
        (emphasis(&title) != emphasis(&text)).then_some((form, [title, text]))
    }

    /// The bytes of `whole` that are a title, if it has one.
    pub fn title_length(&self, whole: &str) -> usize {
        let keeps_title = whole
            .strip_prefix(&self.title)
            .is_some_and(|rest| !self.text_has_stop || rest.trim_start().starts_with(['.', ':']));
        match stop(whole) {
            _ if keeps_title && !self.title.is_empty() => self.title.len(),
            Some(offset) => offset + usize::from(!self.text_has_stop),
            None => 0,
        }
    }

    /// The title, which is empty if the words have none, and the text.
    pub fn divide(&self, spans: &[Span]) -> [Vec<Span>; 2] {
        let whole = String::from_iter(spans.iter().map(|span| &*span.text));
        divide_at(spans, self.title_length(&whole))
    }
}

/// The spans with the first bytes of the words, and the rest.
pub fn divide_at(spans: &[Span], mut left: usize) -> [Vec<Span>; 2] {
    let mut parts = [Vec::new(), Vec::new()];
    for span in spans {
        if span.text.is_empty() {
            parts[usize::from(left == 0)].push(span.clone());
        }
        let (title, text) = span.text.split_at(left.min(span.text.len()));
        left -= title.len();
        for (part, words) in parts
            .iter_mut()
            .zip([title, text])
            .filter(|(_, words)| !words.is_empty())
        {
            part.push(Span {
                text: words.to_owned(),
                ..span.clone()
            });
        }
    }
    parts
}
