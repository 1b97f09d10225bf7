//! Words as callers give them: plain, as formatted items, or as Markdown.

use serde::Deserialize;

use super::run_in::is_title;
use super::{markdown, references};
use crate::edit::format::RunPatch;
use crate::edit::{Editor, Shown, Span};
use crate::error::{Code, Result};
use crate::select::selector::Selector;
use crate::xml::NodeId;

/// In words.
const SHORTEST_SENTENCE: usize = 9;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Item {
    text: Option<String>,
    r#ref: Option<Selector>,
    show: Option<Shown>,
    format: Option<RunPatch>,
    style_id: Option<String>,
    url: Option<String>,
}

impl Item {
    fn span(&self, editor: &mut Editor) -> Result<Span> {
        let span = match (&self.text, &self.r#ref) {
            (Some(text), None) if self.show.is_none() => Span::plain(text),
            (None, Some(target)) => {
                references::cite(editor, target, self.show.unwrap_or_default())?
            }
            _ => {
                return Err(Code::InvalidArguments.error(
                    "an item of `content` has either `text`, or `ref` and perhaps `show`",
                    r#"Send items like {"text":"See "} and {"ref":{"label":"9.1"}}."#,
                ));
            }
        };
        Ok(Span {
            format: self.format.clone(),
            style_id: self.style_id.clone(),
            url: self.url.clone(),
            ..span
        })
    }
}

#[derive(Default, Deserialize)]
pub struct Words {
    text: Option<String>,
    content: Option<Vec<Item>>,
    markdown: Option<String>,
}

impl Words {
    pub fn plain(text: &str) -> Self {
        Words {
            text: Some(text.to_owned()),
            ..Words::default()
        }
    }

    /// Whether words were given, and there are none.
    pub fn is_empty(&self) -> bool {
        let is_blank = |item: &Item| item.text.as_deref() == Some("");
        self.text
            .as_ref()
            .or(self.markdown.as_ref())
            .is_some_and(String::is_empty)
            || self
                .content
                .as_ref()
                .is_some_and(|items| items.iter().all(is_blank))
    }

    /// Whether they end in a full stop and are no title, among titles that have such a stop or lack it.
    pub fn is_sentence(&self, is_title_stopped: bool) -> bool {
        let items = self
            .content
            .iter()
            .flatten()
            .filter_map(|own| own.text.as_ref());
        let all = String::from_iter(
            self.text
                .iter()
                .chain(&self.markdown)
                .chain(items)
                .map(String::as_str),
        );
        let is_long = all.split_whitespace().count() >= SHORTEST_SENTENCE;
        all.trim_end().ends_with('.') && (is_long || !is_title_stopped && !is_title(&all))
    }

    /// The plain text, if that is all that was given.
    pub fn text(&self) -> Option<&str> {
        self.text
            .as_deref()
            .filter(|_| self.markdown.is_none() && self.content.is_none())
    }

    /// The Markdown, if that is all that was given.
    pub fn markdown(&self) -> Option<&str> {
        self.markdown
            .as_deref()
            .filter(|_| self.text.is_none() && self.content.is_none())
    }

    /// For the place of `near`.
    pub fn spans(&self, editor: &mut Editor, near: NodeId) -> Result<Vec<Span>> {
        match (&self.text, &self.content, &self.markdown) {
            (Some(text), None, None) => Ok(vec![Span::plain(text)]),
            (None, Some(items), None) => items.iter().map(|item| item.span(editor)).collect(),
            (None, None, Some(text)) => markdown::spans(editor, text, near),
            _ => Err(Code::InvalidArguments.error(
                "a paragraph takes exactly one of `text`, `markdown` and `content`",
                "Send plain words as `text`, or formatted ones as `markdown` or `content`.",
            )),
        }
    }
}
