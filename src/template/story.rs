//! A story as a template: its paragraphs in order, each with its tags and its place among tables.

use std::rc::Rc;

use super::tags::{Kind, Tag, tags};
use crate::document::Document;
use crate::document::blocks::{Block, Paragraph};
use crate::document::field::Code;
use crate::document::view::View;
use crate::edit::inline::live::LiveKind;
use crate::edit::inline::pieces::Pieces;
use crate::error::{self, Error, excerpt};
use crate::text::outline::Summary;
use crate::xml::NodeId;

/// A path goes through a block, a row and a cell in turn, so its depth tells which of them a step is.
pub const STEPS: usize = 3;
pub const ROW: usize = 1;
pub const CELL: usize = 2;

pub struct Leaf {
    pub paragraph: Paragraph,
    pub id: String,
    /// The position of each unit that it is in, and last its own.
    pub path: Vec<usize>,
    pub summary: Rc<Summary>,
    pub tags: Vec<Tag>,
}

/// Those of a paragraph, apart from what only looks like one: in an equation, a merge field, or a control's prompt.
pub fn tags_of(document: &Document, paragraph: &Paragraph, text: &str) -> Vec<Tag> {
    let mut found = tags(text);
    if found.is_empty() {
        return found;
    }
    let is_prompt = |node: NodeId| {
        document
            .node(node)
            .control()
            .is_some_and(|own| own.shows_placeholder())
    };
    let is_in_prompt = document
        .node(paragraph.mark)
        .controls_around()
        .next()
        .is_some_and(|own| own.shows_placeholder());
    let mut others = Pieces::of(document, paragraph).live(document);
    others.retain(|live| match &live.kind {
        LiveKind::Field(code) => matches!(
            &*Code::parse(code).name,
            "MERGEFIELD" | "IF" | "GREETINGLINE" | "ADDRESSBLOCK"
        ),
        LiveKind::Equation | LiveKind::Computed(_) => true,
        _ => is_prompt(live.node),
    });
    // A tag in a prompt is how some templates name a control.
    let is_other = |tag: &Tag| {
        is_in_prompt
            || others
                .iter()
                .any(|own| own.text.start < tag.range.end && tag.range.start < own.text.end)
    };
    let is_in_equation = |tag: &Tag| {
        others.iter().any(|own| {
            own.kind != LiveKind::Control
                && own.text.start < tag.range.end
                && tag.range.start < own.text.end
        })
    };
    found.retain(|tag| {
        if matches!(tag.kind, Kind::Blank(_) | Kind::Bracketed(_)) {
            !is_other(tag)
        } else {
            !is_in_equation(tag)
        }
    });
    found
}

/// The id of the blank at a position among a paragraph's tags. It lasts as long as the paragraph's text does.
pub fn blank_id(paragraph: &str, text: &str, position: usize) -> String {
    format!(
        "blank-{paragraph}-{:03x}{position}",
        crate::text::diff::hash(text) >> 52
    )
}

impl Leaf {
    pub fn text(&self) -> &str {
        &self.summary.haystack.text
    }

    pub fn fault(&self, tag: &Tag, cause: &str, hint: &str) -> Error {
        fault(&self.text()[tag.range.clone()], &self.id, cause, hint)
    }

    /// Whether it holds nothing but tags that give no text.
    pub fn is_only_structure(&self) -> bool {
        let mut from = 0;
        let mut is_bare = |tag: &Tag| {
            self.text()[std::mem::replace(&mut from, tag.range.end)..tag.range.start]
                .trim()
                .is_empty()
                && tag.kind.is_structure()
        };
        self.tags.iter().all(&mut is_bare) && self.text()[from..].trim().is_empty()
    }
}

pub fn fault(tag: &str, paragraph: &str, cause: &str, hint: &str) -> Error {
    error::Code::InvalidArguments.error(
        format!("`{}` in paragraph {paragraph} {cause}", excerpt(tag, 120)),
        hint,
    )
}

/// The blocks of a container, the rows of a table or the cells of a row. A block is known by its last element.
pub fn units(document: &Document, parent: NodeId, depth: usize) -> Vec<NodeId> {
    let parent = document.node(parent);
    match depth % STEPS {
        ROW => View::Final.rows(parent).map(|own| own.id()).collect(),
        CELL => View::Final.cells(parent).map(|own| own.id()).collect(),
        _ => View::Final.blocks(parent).iter().map(Block::last).collect(),
    }
}

pub fn leaves(document: &Document, story: NodeId) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    gather(document, story, &mut Vec::new(), &mut leaves);
    leaves
}

fn gather(document: &Document, parent: NodeId, path: &mut Vec<usize>, leaves: &mut Vec<Leaf>) {
    for (position, unit) in units(document, parent, path.len()).into_iter().enumerate() {
        path.push(position);
        match Some(document.node(unit))
            .filter(|own| own.is_paragraph())
            .and_then(|own| View::Final.paragraph(own))
        {
            Some(paragraph) => {
                let summary = paragraph.summary(document);
                let tags = tags_of(document, &paragraph, &summary.haystack.text);
                let id = if tags.is_empty() {
                    String::new()
                } else {
                    document.paragraph_id(&paragraph, View::Final).to_string()
                };
                leaves.push(Leaf {
                    paragraph,
                    id,
                    path: path.clone(),
                    summary,
                    tags,
                });
            }
            None => gather(document, unit, path, leaves),
        }
        path.pop();
    }
}

/// The positions of the first and the last leaf in the unit at `depth` around one.
pub fn unit_around(leaves: &[Leaf], leaf: usize, depth: usize) -> [usize; 2] {
    let unit = &leaves[leaf].path[..=depth];
    let first = leaves[..leaf].partition_point(|own| own.path[..] < *unit);
    [
        first,
        leaf + leaves[leaf..].partition_point(|own| own.path.starts_with(unit)) - 1,
    ]
}
