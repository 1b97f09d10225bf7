//! Giving new words the form of a clause whose title runs into its text.

use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::view::View;
use crate::edit::Span;

/// The most words in a title. A longer first sentence is text.
const LONGEST_TITLE: usize = 12;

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

    /// The bytes of `whole` that are a title, if it has one.
    pub fn title_length(&self, whole: &str) -> usize {
        let ends_title = |offset: &usize| whole[offset + 1..].starts_with(char::is_whitespace);
        let stop = whole
            .match_indices(['.', ':'])
            .map(|(offset, _)| offset)
            .find(ends_title);
        let stop =
            stop.filter(|offset| whole[..*offset].split_whitespace().count() <= LONGEST_TITLE);
        let keeps_title = whole
            .strip_prefix(&self.title)
            .is_some_and(|rest| !self.text_has_stop || rest.trim_start().starts_with(['.', ':']));
        match stop {
            _ if keeps_title && !self.title.is_empty() => self.title.len(),
            Some(offset) => offset + usize::from(!self.text_has_stop),
            None => 0,
        }
    }

    /// The title, which is empty if the words have none, and the text.
    pub fn divide(&self, spans: &[Span]) -> [Vec<Span>; 2] {
        let mut left = self.title_length(&String::from_iter(spans.iter().map(|span| &*span.text)));
        let mut parts = [Vec::new(), Vec::new()];
        for span in spans {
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
}
