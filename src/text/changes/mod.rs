//! Tracked changes as a reviewer counts them.
//!
//! One change is often many revision elements: adjoining runs and paragraph marks by one author, a
//! row with all its content, a note reference with its note.

mod reader;

pub use reader::changes;

use crate::document::blocks::{Side, beside};
use crate::document::revision::{Moment, Revision, is_on_mark};
use crate::document::revision::{is_property_change, is_revision};
use crate::xml::Node;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Insertion,
    Deletion,
    MoveFrom,
    MoveTo,
    RunFormat,
    ParagraphFormat,
    Numbering,
    /// Cells, columns, and the properties of a table, its rows and its cells.
    Table,
    Section,
}

pub struct Change<'a> {
    pub kind: Kind,
    /// Never empty.
    pub revisions: Vec<Node<'a>>,
    /// The halves of a replacement, or of a move, have the same group.
    pub group: usize,
}

impl<'a> Change<'a> {
    /// The revision whose id, author and date stand for the change.
    fn head(&self) -> Node<'a> {
        self.revisions[0]
    }

    /// Google Docs records a table's grid as changed, by nobody, to what it was.
    pub fn is_void(&self) -> bool {
        let widths = |grid: Node<'a>| {
            grid.children_named("w:gridCol")
                .map(|own| own.attribute("w:w"))
        };
        self.revisions.iter().all(|own| {
            let grids = own
                .parent()
                .zip(own.child("w:tblGrid"))
                .filter(|_| own.is("w:tblGridChange"));
            grids.is_some_and(|(now, before)| widths(now).eq(widths(before)))
        })
    }

    pub fn id(&self) -> &'a str {
        Revision(self.head()).id().unwrap_or("")
    }

    pub fn author(&self) -> &'a str {
        Revision(self.head()).author().unwrap_or("")
    }

    pub fn is_by(&self, author: &str) -> bool {
        self.author().to_lowercase() == author.trim().to_lowercase()
    }

    /// What a revision belongs to. Paragraphs at the end of a container come or go with the marks
    /// before them, so there each mark belongs to the paragraph that follows it.
    pub fn home_of(&self, revision: Node<'a>) -> Node<'a> {
        let is_own_mark = |found: &Node| is_on_mark(*found) && !is_property_change(found.name());
        let last = || {
            self.revisions.iter().rfind(|found| {
                !is_property_change(found.name()) && found.id().tree == revision.id().tree
            })
        };
        let borrows = is_own_mark(&revision)
            && is_own_mark(&self.head())
            && matches!(self.kind, Kind::Insertion | Kind::Deletion)
            && !last().is_some_and(is_own_mark);
        revision
            .host()
            .filter(|_| borrows)
            .and_then(|paragraph| beside(paragraph, Side::After))
            .unwrap_or(revision)
    }

    /// Whether `share`, some of the revisions, can be settled without the rest: a row, a column or a move cannot be divided.
    pub fn can_part_with(&self, share: &[Node]) -> bool {
        let splits_row = |revision: &Node| {
            revision.parent().is_some_and(|parent| parent.is("w:trPr"))
                && !share.contains(revision)
                && revision
                    .ancestor("w:tr")
                    .is_some_and(|row| share.iter().any(|own| own.is_within(row)))
        };
        match self.kind {
            Kind::Insertion | Kind::Deletion => {
                share[0].id().tree == self.head().id().tree
                    && !self.revisions.iter().any(splits_row)
            }
            Kind::MoveFrom | Kind::MoveTo => false,
            _ => self
                .revisions
                .iter()
                .all(|revision| is_property_change(revision.name()) && !is_reshaping(*revision)),
        }
    }

    pub fn moment(&self) -> Option<Moment> {
        // The start of a move has no time in UTC.
        let mut all = self
            .revisions
            .iter()
            .take(2)
            .filter_map(|own| Revision(*own).moment());
        let first = all.next()?;
        Some(
            all.find(|own| first.utc.is_none() && own.local == first.local)
                .unwrap_or(first),
        )
    }

    /// Whether both are of one kind, author and minute. Word drops the seconds of a date when it saves.
    pub fn is_of_sitting(&self, other: &Change) -> bool {
        let minute = |own: &Change| {
            let date = Revision(own.head()).local_date();
            date.map(|date| String::from_iter(date.chars().take(16)))
        };
        self.kind == other.kind && self.author() == other.author() && minute(self) == minute(other)
    }
}

/// How many changes there are, and whose.
pub fn census(changes: &[Change]) -> String {
    let authors: std::collections::BTreeSet<&str> = changes
        .iter()
        .map(Change::author)
        .filter(|author| !author.is_empty())
        .collect();
    match changes.len() {
        0 => "The document has no tracked changes.".into(),
        count => format!(
            "The document has {count} changes, by: {}.",
            crate::error::excerpt(&Vec::from_iter(authors).join(", "), 500)
        ),
    }
}

/// Whether a change to the properties of a table, row or cell is only in its widths, spans or merges.
fn is_reshaping(revision: Node) -> bool {
    let looks = |properties: Option<Node>| {
        let is_shape = |name: &str| {
            matches!(
                name,
                "w:tblW"
                    | "w:gridCol"
                    | "w:gridBefore"
                    | "w:gridAfter"
                    | "w:wBefore"
                    | "w:wAfter"
                    | "w:tcW"
                    | "w:gridSpan"
                    | "w:hMerge"
                    | "w:vMerge"
            )
        };
        properties
            .into_iter()
            .flat_map(Node::children)
            .filter(|child| !is_shape(child.name()) && !is_revision(child.name()))
            .map(Node::to_element)
            .collect::<Vec<_>>()
    };
    matches!(
        revision.name(),
        "w:tblGridChange" | "w:tblPrChange" | "w:trPrChange" | "w:tcPrChange"
    ) && looks(revision.parent()) == looks(revision.first_child())
}

/// The changes that a reviewer would see.
pub fn real_changes(document: &crate::document::Document) -> Vec<Change<'_>> {
    let mut all = changes(document);
    all.retain(|own| !own.is_void());
    all
}
