//! What a selector found, and reading it as the kind of thing that an operation wants.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::selector::Selector;
use crate::document::Document;
use crate::document::blocks::{Block, Paragraph, Side, items};
use crate::document::grid::Grid;
use crate::document::view::View;

use crate::document::gap::Gap;
use crate::error::{Code, Error, Result};
use crate::text::outline::{Item, Outline, Story};
use crate::xml::{Node, NodeId};

#[derive(Debug, Clone)]
pub enum Target {
    Item(Item),
    Column {
        table: NodeId,
        column: usize,
    },
    /// A place in a table's grid. `cell` is the `w:tc` there, which may continue a merged cell.
    Position {
        cell: NodeId,
        column: usize,
    },
    Control(NodeId),
    /// One that shares its paragraph with something else.
    Drawing(NodeId),
    /// A title, and the text that it runs into.
    Clause(Vec<Paragraph>),
}

/// A paragraph, or the part of its text that a content control holds.
pub struct Passage {
    pub paragraph: Paragraph,
    pub range: Option<Range<usize>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Position {
    Before,
    #[default]
    After,
    Start,
    End,
}

impl Position {
    pub fn side(self) -> Side {
        if matches!(self, Position::Before | Position::Start) {
            Side::Before
        } else {
            Side::After
        }
    }
}

impl Target {
    pub fn node(&self) -> NodeId {
        match self {
            Target::Item(item) => item.node(),
            Target::Column { table: node, .. }
            | Target::Position { cell: node, .. }
            | Target::Control(node)
            | Target::Drawing(node) => *node,
            Target::Clause(parts) => parts[0].mark,
        }
    }

    pub fn wrong_kind(&self, wanted: &str, hint: &str) -> Error {
        let kind = match self {
            Target::Item(Item::Paragraph(_)) | Target::Clause(_) => "a paragraph",
            Target::Drawing(_) => "a drawing among other content",
            Target::Item(Item::Table(_)) => "a table",
            Target::Item(Item::Row(_)) => "a row",
            Target::Item(Item::Cell(_)) | Target::Position { .. } => "a cell",
            Target::Item(Item::Story(..)) => "a whole story",
            Target::Column { .. } => "a column",
            Target::Control(_) => "a content control",
        };
        Code::InvalidTarget.error(format!("the target is {kind}, not {wanted}"), hint)
    }

    /// The innermost table, row or cell that is or holds the target.
    pub fn enclosing<'a>(&self, document: &'a Document, name: &str) -> Option<Node<'a>> {
        let node = document.node(self.node());
        // A nested table is not part of a row or cell of the outer one for this purpose.
        [node]
            .into_iter()
            .chain(node.ancestors())
            .find(|outer| outer.is(name) || outer.is("w:tbl"))
            .filter(|found| found.is(name))
    }

    /// The cell or story that the target is. For part of a merged cell, the cell whose content shows.
    pub fn container(&self, document: &Document) -> Option<NodeId> {
        match self {
            Target::Item(Item::Story(_, story)) => Some(*story),
            Target::Item(Item::Cell(cell)) | Target::Position { cell, .. } => {
                let grid = document.grid(self.enclosing(document, "w:tbl")?.id());
                grid.locate(*cell)
                    .and_then(|(row, found)| grid.cell_at(row, found.columns.start))
                    .map(|shown| shown.node)
            }
            _ => None,
        }
    }

    /// The blocks that the target is or directly holds.
    pub fn blocks(&self, document: &Document) -> Option<Vec<Block>> {
        match self {
            Target::Item(Item::Paragraph(paragraph)) => {
                Some(vec![Block::Paragraph(paragraph.clone())])
            }
            Target::Clause(parts) => Some(parts.iter().cloned().map(Block::Paragraph).collect()),
            Target::Item(Item::Table(table)) => Some(vec![Block::Table(*table)]),
            Target::Control(control) => {
                let mut blocks: Vec<Block> = items(document.node(*control))
                    .filter_map(|item| View::Final.block(item))
                    .collect();
                blocks.dedup();
                Some(blocks).filter(|blocks| {
                    !blocks.is_empty()
                        && document
                            .node(*control)
                            .descendants_where(|inner| !inner.is("w:r"))
                            .any(|inner| inner.is("w:p"))
                })
            }
            _ => Some(View::Final.blocks(document.node(self.container(document)?))),
        }
    }

    /// The blocks that the target is: a paragraph, a table, or those of a content control.
    pub fn own_blocks(&self, document: &Document) -> Result<Vec<Block>> {
        let blocks = self
            .blocks(document)
            .filter(|_| self.container(document).is_none());
        blocks.ok_or_else(|| {
            let hint = match self {
                Target::Item(Item::Row(_)) => {
                    "Rows have operations of their own, such as deleteRow and insertRow."
                }
                Target::Column { .. } => {
                    "Columns have operations of their own, such as deleteColumn and insertColumn."
                }
                _ => "Send the id of a paragraph or a table.",
            };
            self.wrong_kind("a paragraph or a table", hint)
        })
    }

    /// For a title or a text that a style separator joins to another, the whole clause.
    pub fn whole(self, document: &Document) -> Self {
        match &self {
            Target::Item(Item::Paragraph(own)) => Some(document.clause(own))
                .filter(|parts| parts.len() > 1)
                .map_or(self, Target::Clause),
            _ => self,
        }
    }

    /// Of a clause, the title, which has its number and its paragraph format.
    pub fn paragraph(&self, document: &Document) -> Result<Paragraph> {
        if let Target::Clause(parts) = self {
            return Ok(parts[0].clone());
        }
        match self.blocks(document).as_deref() {
            Some([Block::Paragraph(paragraph)]) => Ok(paragraph.clone()),
            _ => Err(self.wrong_kind(
                "one paragraph",
                "Send a paragraph's id; document_inspect lists them with `elements: true`.",
            )),
        }
    }

    /// All the text in the target, that of its text boxes included.
    pub fn passages(&self, document: &Document) -> Vec<Passage> {
        let node = document.node(self.node());
        let items: Vec<Item> = match (self, self.blocks(document)) {
            (_, Some(blocks)) => blocks.into_iter().map(Item::from).collect(),
            (Target::Column { column, .. }, _) => Grid::of(node, View::Final)
                .rows
                .iter()
                .filter_map(|row| row.cell_at(*column))
                .map(|cell| Item::Cell(cell.node))
                .collect(),
            (Target::Item(item), _) => vec![item.clone()],
            _ => match node.host().and_then(|host| View::Final.paragraph(host)) {
                Some(paragraph) => {
                    return vec![Passage {
                        range: Some(range_of(document, &paragraph, node)),
                        paragraph,
                    }];
                }
                None => node
                    .descendants_where(|inner| !inner.is("w:tc"))
                    .filter(|inner| inner.is("w:tc") && View::Final.reaches(*inner))
                    .map(|cell| Item::Cell(cell.id()))
                    .collect(),
            },
        };
        items
            .into_iter()
            .flat_map(|item| passages(&Outline::within(document, item, View::Final)))
            .collect()
    }
}

pub fn passages(outline: &Outline) -> Vec<Passage> {
    outline
        .paragraphs()
        .map(|(_, paragraph)| Passage {
            paragraph: paragraph.clone(),
            range: None,
        })
        .collect()
}

/// The part of a paragraph's text that is inside `holder`.
fn range_of(document: &Document, paragraph: &Paragraph, holder: Node) -> Range<usize> {
    let (mut text, mut range) = (String::new(), None);
    paragraph.walk(document, View::Final, |inline| {
        let start = text.len();
        inline.push_text(&mut text);
        if inline.node.is_within(holder) {
            range.get_or_insert(start..start).end = text.len();
        }
    });
    range.unwrap_or(text.len()..text.len())
}

/// The place that a `target` and a `position` name. Without a target, the start or end of the body.
pub fn gap(document: &Document, target: Option<&Selector>, position: Position) -> Result<Gap> {
    let target = target
        .map_or(
            Ok(Target::Item(Item::Story(Story::Body, document.body().id()))),
            |target| target.resolve(document),
        )?
        .whole(document);
    let side = position.side();
    if let Some(container) = target.container(document) {
        return Ok(document.gap_in(container, side));
    }
    let node = document.node(target.node());
    let host = || {
        node.ancestors()
            .find(|outer| outer.is("w:p") || outer.is("w:tbl"))
            .and_then(|outer| View::Final.block(outer))
    };
    let edge = match (target.blocks(document), &target) {
        (Some(mut blocks), _) => {
            if side == Side::After {
                blocks.pop()
            } else {
                blocks.into_iter().next()
            }
        }
        (None, Target::Control(_) | Target::Drawing(_)) => host(),
        _ => None,
    };
    let edge = edge.ok_or_else(|| {
        target.wrong_kind(
            "a paragraph, a table or a cell",
            "Send the table's id to go beside it, or a cell to go inside that. insertRow makes a row like this one.",
        )
    })?;
    let gap = document.gap_beside(&edge, side);
    Ok(if matches!(position, Position::Start | Position::End) {
        document.gap_in(gap.container, side)
    } else {
        gap
    })
}

/// `target`, `targets` or both. A table, row, cell or story stands for the paragraphs in it.
#[derive(Default, Deserialize)]
pub struct Targets {
    pub target: Option<Selector>,
    #[serde(default)]
    pub targets: Vec<Selector>,
}

impl Targets {
    pub fn is_empty(&self) -> bool {
        self.target.is_none() && self.targets.is_empty()
    }

    /// There is at least one.
    pub fn selectors(&self) -> Result<impl Iterator<Item = &Selector>> {
        if self.is_empty() {
            return Err(Code::InvalidArguments.error(
                "`target` is missing",
                "Send one selector as `target`, or several as `targets`.",
            ));
        }
        Ok(self.target.iter().chain(&self.targets))
    }

    /// Each passage once, in the order given.
    pub fn passages(&self, document: &Document) -> Result<Vec<Passage>> {
        let (mut passages, mut seen) = (Vec::new(), FxHashSet::default());
        let targets: Vec<_> = self
            .selectors()?
            .map(|own| own.resolve_all(document))
            .collect::<Result<_>>()?;
        for target in targets.into_iter().flatten() {
            // A paragraph's text boxes are stories of their own, and are not meant here.
            let own = if let Target::Item(Item::Paragraph(paragraph)) = target {
                vec![Passage {
                    paragraph,
                    range: None,
                }]
            } else {
                target.passages(document)
            };
            passages
                .extend(own.into_iter().filter(|passage| {
                    seen.insert((passage.paragraph.mark, passage.range.clone()))
                }));
        }
        if passages.is_empty() {
            return Err(Code::InvalidTarget
                .error("the target holds no paragraph", "Choose another target."));
        }
        Ok(passages)
    }

    pub fn paragraphs(&self, document: &Document) -> Result<Vec<Paragraph>> {
        let mut paragraphs: Vec<Paragraph> = self
            .passages(document)?
            .into_iter()
            .map(|passage| passage.paragraph)
            .collect();
        // A clause has one number and one paragraph format, which are its title's.
        let texts = paragraphs
            .iter()
            .filter(|own| document.ends_in_separator(own))
            .flat_map(|title| document.clause(title).split_off(1));
        let texts: FxHashSet<NodeId> = texts.map(|text| text.mark).collect();
        paragraphs.retain(|own| !texts.contains(&own.mark));
        Ok(paragraphs)
    }
}
