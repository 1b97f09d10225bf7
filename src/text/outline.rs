//! Every story, table, row, cell and paragraph that a view shows, in document order, with its path.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

use super::inline::{self, Kind};
use super::joined::Joined;
use super::matcher::Haystack;
use crate::document::blocks::{Block, Paragraph, items};
use crate::document::control::Control;
use crate::document::view::{Pending, View};
use crate::document::{Document, PartKind};
use crate::xml::{Node, NodeId};

pub struct Outline {
    pub entries: Vec<Entry>,
    pub joined: Joined,
}

pub struct Entry {
    pub item: Item,
    pub parent: Option<usize>,
    /// Among its parent's items of the same kind.
    pub index: usize,
    /// Entries before this position, and after the entry itself, are inside it.
    pub end: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    Story(Story, NodeId),
    Paragraph(Paragraph),
    Table(NodeId),
    Row(NodeId),
    Cell(NodeId),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Story {
    Body,
    Header,
    Footer,
    Footnote,
    Endnote,
    TextBox,
}

impl Story {
    pub fn name(self) -> &'static str {
        match self {
            Story::Body => "body",
            Story::Header => "header",
            Story::Footer => "footer",
            Story::Footnote => "footnote",
            Story::Endnote => "endnote",
            Story::TextBox => "textbox",
        }
    }
}

impl Item {
    /// For a paragraph, the `w:p` that ends it.
    pub fn node(&self) -> NodeId {
        match self {
            Item::Paragraph(paragraph) => paragraph.mark,
            Item::Story(_, node) | Item::Table(node) | Item::Row(node) | Item::Cell(node) => *node,
        }
    }

    /// What a path calls it.
    pub fn step(&self) -> &'static str {
        match self {
            Item::Story(story, _) => story.name(),
            Item::Paragraph(_) => "p",
            Item::Table(_) => "tbl",
            Item::Row(_) => "tr",
            Item::Cell(_) => "tc",
        }
    }
}

/// What one `w:p` shows in a view.
#[derive(Default)]
pub struct Summary {
    pub haystack: Haystack,
    pub drawings: Vec<NodeId>,
    /// Content controls.
    pub controls: Vec<NodeId>,
    pub text_boxes: Vec<NodeId>,
    pub note_references: Vec<NodeId>,
    /// Some field shows what the paragraph does not store, which other paragraphs may decide.
    pub is_computed: bool,
}

impl Summary {
    /// A hash of each word, in order.
    pub fn word_hashes(&self) -> impl Iterator<Item = u64> {
        self.haystack.text.unicode_words().map(super::diff::hash)
    }

    pub fn anchors_stories(&self) -> bool {
        !self.text_boxes.is_empty() || !self.note_references.is_empty()
    }

    fn read(document: &Document, paragraph: Node, view: View) -> Self {
        let (mut summary, mut text) = (Summary::default(), String::new());
        inline::walk(document, paragraph, view, &mut |inline| {
            inline.push_text(&mut text);
            match inline.kind {
                Kind::Drawing => {
                    summary.drawings.push(inline.node.id());
                    summary
                        .text_boxes
                        .extend(inline.node.text_boxes().map(Node::id));
                }
                Kind::FieldEnd(Some(_)) => summary.is_computed = true,
                Kind::NoteReference => summary.note_references.push(inline.node.id()),
                _ => {}
            }
        });
        let enters = |node: Node| {
            !matches!(node.name(), "w:r" | "w:pPr" | "mc:Fallback")
                && view.shows(Pending::default().and(node))
        };
        let controls = paragraph
            .descendants_where(enters)
            .filter_map(Node::control)
            .filter(|control| control.stands_in(view))
            .map(Control::id)
            .collect();
        Summary {
            haystack: text.into(),
            controls,
            ..summary
        }
    }

    /// Edits and searches ask for the final view again and again, so that one is kept.
    pub fn of(document: &Document, paragraph: NodeId, view: View) -> Rc<Self> {
        let paragraph = document.node(paragraph);
        match view {
            View::Final => match document
                .cache
                .get(paragraph, || Summary::read(document, paragraph, view))
            {
                kept if kept.is_computed => Rc::new(Summary::read(document, paragraph, view)),
                kept => kept,
            },
            _ => Rc::new(Summary::read(document, paragraph, view)),
        }
    }
}

impl Paragraph {
    /// The summaries of the members that may anchor a text box or a note. Few do, and looking costs less than reading.
    pub fn anchoring(&self, document: &Document, view: View) -> impl Iterator<Item = Rc<Summary>> {
        let may_anchor = |member: &NodeId| {
            let mut inner = document.node(*member).descendants();
            inner.any(|own| own.is_note_reference() || own.is("w:txbxContent"))
        };
        self.members()
            .filter(may_anchor)
            .map(move |member| Summary::of(document, member, view))
    }

    /// The final text, ready to be searched.
    pub fn summary(&self, document: &Document) -> Rc<Summary> {
        if self.joined.is_empty() {
            return Summary::of(document, self.mark, View::Final);
        }
        Rc::new(Summary {
            haystack: self.text(document, View::Final).into(),
            ..Summary::default()
        })
    }
}

impl Outline {
    /// The body, then headers, footers, footnotes and endnotes. A text box follows the paragraph that
    /// anchors it. A note is there only if the view shows its reference.
    pub fn of(document: &Document, view: View) -> Rc<Self> {
        let build = || {
            let mut builder = Builder {
                document,
                view,
                entries: Vec::new(),
                cited_notes: FxHashSet::default(),
            };
            builder.add(Item::Story(Story::Body, document.body().id()), None, 0);
            let absent = document.stories_absent_from(view);
            for (kind, story) in [
                (PartKind::Header, Story::Header),
                (PartKind::Footer, Story::Footer),
            ] {
                builder.add_all(
                    document
                        .parts()
                        .filter(|part| part.0 == kind && !absent.contains(&part.1.id()))
                        .map(|(_, root)| Item::Story(story, root.id())),
                    None,
                );
            }
            for (kind, story) in [
                (PartKind::Footnotes, Story::Footnote),
                (PartKind::Endnotes, Story::Endnote),
            ] {
                let notes = document
                    .part(kind)
                    .into_iter()
                    .flat_map(Node::children)
                    .map(Node::id);
                let cited: Vec<_> = notes
                    .filter(|note| builder.cited_notes.contains(note))
                    .collect();
                builder.add_all(cited.into_iter().map(|note| Item::Story(story, note)), None);
            }
            Outline {
                entries: builder.entries,
                joined: Joined::default(),
            }
        };
        match view {
            View::Final => document
                .indexes
                .get_at(document.body().id(), document.version(), build),
            _ => Rc::new(build()),
        }
    }

    /// Just one item and what is inside it. Its paths mean nothing.
    pub fn within(document: &Document, item: Item, view: View) -> Self {
        let mut builder = Builder {
            document,
            view,
            entries: Vec::new(),
            cited_notes: FxHashSet::default(),
        };
        builder.add(item, None, 0);
        Outline {
            entries: builder.entries,
            joined: Joined::default(),
        }
    }

    /// Each paragraph, with its position in `entries`.
    pub fn paragraphs(&self) -> impl Iterator<Item = (usize, &Paragraph)> + Clone {
        self.entries
            .iter()
            .enumerate()
            .filter_map(|(position, entry)| match &entry.item {
                Item::Paragraph(paragraph) => Some((position, paragraph)),
                _ => None,
            })
    }

    /// The positions of the entries directly inside one, or of the top-level stories.
    pub fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        let Range { start, end } = parent.map_or(0..self.entries.len(), |parent| {
            parent + 1..self.entries[parent].end
        });
        std::iter::successors(Some(start), |&position| {
            Some(self.entries.get(position)?.end)
        })
        .take_while(move |&position| position < end)
    }

    /// An entry, then those that hold it.
    pub fn lineage(&self, position: usize) -> impl Iterator<Item = &Entry> {
        std::iter::successors(Some(&self.entries[position]), |entry| {
            Some(&self.entries[entry.parent?])
        })
    }

    pub fn path(&self, position: usize) -> String {
        let entry = &self.entries[position];
        let parent = entry
            .parent
            .map(|parent| self.path(parent))
            .unwrap_or_default();
        match entry.item {
            Item::Story(Story::Body, _) => "/body".into(),
            _ => format!("{parent}/{}[{}]", entry.item.step(), entry.index),
        }
    }
}

/// The body's tables in the final view, in document order and nested ones included: what `tableIndex` counts.
pub fn body_tables(document: &Document) -> Vec<NodeId> {
    // Operations ask again after every edit, so this passes over all that it can without building the outline.
    fn collect(document: &Document, container: Node, has_boxes: bool, tables: &mut Vec<NodeId>) {
        for item in items(container) {
            if item.is("w:tbl") {
                let nested = || {
                    let mut found = Vec::new();
                    let cells = View::Final
                        .rows(item)
                        .flat_map(|row| View::Final.cells(row));
                    cells.for_each(|cell| collect(document, cell, has_boxes, &mut found));
                    Nested(found)
                };
                let stays_empty = |known: &mut Nested, rows: &[Node]| {
                    known.0.is_empty() && rows.iter().all(|row| row.descendant("w:tbl").is_none())
                };
                tables.extend(View::Final.rows(item).next().map(|_| item.id()));
                tables.extend(&document.indexes.follow(item, stays_empty, nested).0);
            } else if has_boxes {
                Summary::of(document, item.id(), View::Final)
                    .text_boxes
                    .iter()
                    .for_each(|story| collect(document, document.node(*story), true, tables));
            }
        }
    }
    #[derive(Clone)]
    struct Nested(Vec<NodeId>);
    let (body, mut tables) = (document.body(), Vec::new());
    collect(
        document,
        body,
        document
            .package
            .tree(body.id().tree)
            .may_contain("w:txbxContent"),
        &mut tables,
    );
    tables
}

struct Builder<'a> {
    document: &'a Document,
    view: View,
    entries: Vec<Entry>,
    cited_notes: FxHashSet<NodeId>,
}

impl Builder<'_> {
    fn add_all(&mut self, items: impl Iterator<Item = Item>, parent: Option<usize>) {
        let (mut tables, mut others) = (0.., 0..);
        for item in items {
            let index = if matches!(item, Item::Table(_)) {
                tables.next()
            } else {
                others.next()
            };
            self.add(item, parent, index.unwrap_or(0));
        }
    }

    fn add(&mut self, item: Item, parent: Option<usize>, index: usize) {
        let (position, view, node) = (
            self.entries.len(),
            self.view,
            self.document.node(item.node()),
        );
        self.entries.push(Entry {
            item: item.clone(),
            parent,
            index,
            end: 0,
        });
        match item {
            Item::Story(..) | Item::Cell(_) => self.add_all(
                view.blocks(node).into_iter().map(Item::from),
                Some(position),
            ),
            Item::Table(_) => self.add_all(
                view.rows(node).map(|row| Item::Row(row.id())),
                Some(position),
            ),
            Item::Row(_) => self.add_all(
                view.cells(node).map(|cell| Item::Cell(cell.id())),
                Some(position),
            ),
            Item::Paragraph(paragraph) => {
                let mut boxes = Vec::new();
                for summary in paragraph.anchoring(self.document, view) {
                    boxes.extend(
                        summary
                            .text_boxes
                            .iter()
                            .map(|content| Item::Story(Story::TextBox, *content)),
                    );
                    let notes = summary
                        .note_references
                        .iter()
                        .filter_map(|reference| self.document.note(self.document.node(*reference)));
                    self.cited_notes.extend(notes.map(Node::id));
                }
                self.add_all(boxes.into_iter(), Some(position));
            }
        }
        self.entries[position].end = self.entries.len();
    }
}

impl From<Block> for Item {
    fn from(block: Block) -> Self {
        match block {
            Block::Paragraph(paragraph) => Item::Paragraph(paragraph),
            Block::Table(table) => Item::Table(table),
        }
    }
}
