//! How a read gives a paragraph's words.

use std::ops::Range;

use serde::Deserialize;

use crate::compose::markdown::Reader;
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::view::View;

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TextFormat {
    #[default]
    Text,
    Markdown,
}

pub struct Wording<'d> {
    document: &'d Document,
    view: View,
    markdown: Option<Reader<'d>>,
}

impl<'d> Wording<'d> {
    pub fn new(document: &'d Document, view: View, format: TextFormat) -> Self {
        Wording {
            document,
            view,
            markdown: (format == TextFormat::Markdown).then(|| Reader::new(document, view)),
        }
    }

    /// Some bytes of a paragraph's text.
    pub fn of(&self, paragraph: &Paragraph, range: Range<usize>) -> String {
        match &self.markdown {
            Some(reader) => reader.markdown(paragraph, &range),
            None if self.view == View::Final && range == (0..usize::MAX) => {
                paragraph.summary(self.document).haystack.text.clone()
            }
            None => paragraph.text_between(self.document, self.view, range),
        }
    }
}
