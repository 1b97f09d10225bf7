//! The one drawing that a selector means.

use super::ids::{self, element_id};
use super::selector::Selector;
use crate::document::Document;
use crate::document::drawing::{Drawing, FigureKind};
use crate::document::view::View;
use crate::error::{Code, Result, excerpt};
use crate::xml::NodeId;

/// The most candidates that a hint lists.
const LISTED: usize = 12;

impl Selector {
    /// The drawing whose id this is, even if it has its paragraph to itself.
    pub fn named_drawing(&self, document: &Document) -> Option<NodeId> {
        let Selector::Id(id) = self else {
            return None;
        };
        Some(ids::find(document, id)?.drawing()?.0.id())
    }

    /// The drawing whose id this is, or else the only one of a kind in a paragraph, a table or a story.
    pub fn drawing(&self, document: &Document, kind: FigureKind) -> Result<NodeId> {
        let target = self.resolve(document)?;
        if let Some(named) = self.named_drawing(document) {
            return Ok(named);
        }
        let passages = target.passages(document);
        let all = passages
            .iter()
            .flat_map(|passage| passage.paragraph.drawings(document, View::Final));
        let is_inline_control = passages.iter().any(|passage| passage.range.is_some());
        let found: Vec<Drawing> = all
            .map(|drawing| Drawing(document.node(drawing)))
            .filter(|own| !is_inline_control || own.0.is_within(document.node(target.node())))
            .filter(|own| own.kind() == Some(kind))
            .collect();
        let name = kind.name();
        match found[..] {
            [only] => Ok(only.0.id()),
            [] => {
                let listed = if kind == FigureKind::Picture {
                    "image"
                } else {
                    name
                };
                Err(Code::InvalidTarget.error(
                    format!("the target holds no {name}"),
                    format!(r#"Send a {name}'s id. document_inspect lists them with "filter": {{"kinds": ["{listed}"]}}."#),
                ))
            }
            _ => {
                let candidates = found.iter().take(LISTED).map(|own| {
                    let description = own.figures().next().map_or("", |it| it.description());
                    format!(
                        "{} {:?}",
                        element_id(document, own.0.id()),
                        excerpt(description, 40)
                    )
                });
                Err(Code::AmbiguousMatch.error(
                    format!("the target holds {} {name}s", found.len()),
                    format!("Send one's id: {}.", Vec::from_iter(candidates).join(", ")),
                ))
            }
        }
    }
}
