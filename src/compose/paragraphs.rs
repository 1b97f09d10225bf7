//! A new paragraph as a caller describes it.

use serde::Deserialize;

use super::look::Look;
use super::peers::heading_look;
use super::room::available_width;
use super::words::Words;
use crate::document::styles::StyleKind;
use crate::edit::Editor;
use crate::edit::format::{Format, Level};
use crate::error::Result;
use crate::resolve::styles::Styles;
use crate::select::selector::Selector;
use crate::xml::{Element, NodeId};

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NewParagraph {
    #[serde(flatten)]
    pub words: Words,
    style_id: Option<String>,
    /// The paragraph to look like, where that is not the neighbour.
    like: Option<Selector>,
    heading_level: Option<Level<1, 9>>,
    format: Option<Box<Format>>,
}

impl NewParagraph {
    pub fn of(text: &str) -> Self {
        NewParagraph {
            words: Words::plain(text),
            ..NewParagraph::default()
        }
    }

    /// Its words, if they are all that was given, and plain.
    pub fn plain_text(&self) -> Option<&str> {
        self.words.text().filter(|_| self.is_only_words())
    }

    pub fn heading_level(&self) -> Option<u8> {
        self.heading_level.map(|own| own.0)
    }

    pub fn is_only_words(&self) -> bool {
        self.style_id.is_none()
            && self.like.is_none()
            && self.heading_level.is_none()
            && self.format.is_none()
    }

    /// For the place of `near`.
    pub fn elements(&self, editor: &mut Editor, look: &Look, near: NodeId) -> Result<Vec<Element>> {
        let style = self.style_id.clone().or(self
            .heading_level
            .map(|Level(level)| format!("heading {level}")));
        let mut look = match &self.like {
            Some(model) => Look::of(
                editor,
                &model
                    .resolve(&editor.document)?
                    .paragraph(&editor.document)?,
            ),
            None if self.style_id.is_some() => Look::default(),
            None => match self.heading_level {
                Some(Level(level)) => heading_look(editor, level, near),
                None => match look.text.as_deref() {
                    Some(text) if self.words.is_sentence(text.is_title_stopped) => {
                        text.look.clone()
                    }
                    _ => look.clone(),
                },
            },
        };
        if let Some(style) = style {
            look.paragraph.put(Element::valued(
                "w:pStyle",
                editor.style_id(&style, StyleKind::Paragraph)?,
            ));
        }
        if let Some(Level(level)) = self.heading_level.filter(|_| self.style_id.is_some()) {
            look.paragraph
                .put(Element::valued("w:outlineLvl", level - 1));
        }
        let spans = self.words.spans(editor, near)?;
        look.direct(
            editor,
            &String::from_iter(spans.iter().map(|span| &*span.text)),
        );
        let Some(format) = &self.format else {
            return look.clause(editor, &spans);
        };
        format
            .paragraph
            .apply_over(&mut look.paragraph, &Styles::new(&editor.document), || {
                available_width(editor, near)
            });
        look.format_words(&format.run);
        look.is_directed = format.paragraph.sets_direction();
        look.clause(editor, &spans)
    }
}
