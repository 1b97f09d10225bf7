//! Paragraphs, tables, rows and cells as a view sees them.
//!
//! Content controls and other wrappers are transparent. A paragraph whose mark a view does not show
//! joins the next one and takes its format; the last mark of a container always stays.

use super::Document;
use super::view::{Pending, View};
use crate::xml::{Node, NodeId};

#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    Paragraph(Paragraph),
    Table(NodeId),
}

/// One paragraph as a reader sees it.
#[derive(Debug, Clone, PartialEq)]
pub struct Paragraph {
    /// The `w:p` elements before `mark` that run on into it. Nearly always empty.
    pub joined: Vec<NodeId>,
    /// The `w:p` whose mark ends the paragraph, and whose properties it has.
    pub mark: NodeId,
}

impl Paragraph {
    pub fn single(mark: NodeId) -> Self {
        Paragraph {
            joined: Vec::new(),
            mark,
        }
    }

    pub fn members(&self) -> impl DoubleEndedIterator<Item = NodeId> {
        self.joined.iter().copied().chain([self.mark])
    }

    pub fn first(&self) -> NodeId {
        self.joined.first().copied().unwrap_or(self.mark)
    }
}

impl Block {
    pub fn first(&self) -> NodeId {
        match self {
            Block::Paragraph(paragraph) => paragraph.first(),
            Block::Table(table) => *table,
        }
    }

    pub fn last(&self) -> NodeId {
        match self {
            Block::Paragraph(paragraph) => paragraph.mark,
            Block::Table(table) => *table,
        }
    }
}

/// Whether an element of this name holds a sequence of blocks of its own.
pub fn is_container(name: &str) -> bool {
    matches!(
        name,
        "w:body"
            | "w:tc"
            | "w:txbxContent"
            | "w:hdr"
            | "w:ftr"
            | "w:footnote"
            | "w:endnote"
            | "w:comment"
    )
}

/// A table or a row without any cell, which some programs write and Word does not show.
pub fn is_hollow(node: Node) -> bool {
    matches!(node.name(), "w:tbl" | "w:tr") && node.descendant("w:tc").is_none()
}

/// Whether this is a paragraph, a table, a row or a cell.
pub fn is_item(node: Node) -> bool {
    matches!(node.name(), "w:p" | "w:tbl" | "w:tr" | "w:tc")
}

fn is_wrapper(node: Node) -> bool {
    !is_item(node)
        && !matches!(
            node.name(),
            "mc:Fallback" | "w:sdtPr" | "w:sectPr" | "w:tcPr" | "w:trPr" | "w:tblPr" | "w:tblGrid"
        )
}

/// The paragraphs and tables of a container, the rows of a table or the cells of a row, in every view.
pub fn items(parent: Node) -> impl Iterator<Item = Node> {
    let wanted = move |node: &Node| match parent.name() {
        "w:tbl" => node.is("w:tr"),
        "w:tr" => node.is("w:tc"),
        _ => node.is("w:p") || node.is("w:tbl"),
    };
    parent.descendants_where(is_wrapper).skip(1).filter(wanted)
}

/// The last `w:p` or `w:tbl` of a container, in every view.
pub fn last_block(container: Node) -> Option<Node> {
    let children = std::iter::successors(container.last_child(), |child| child.previous());
    children.into_iter().find_map(|child| match child.name() {
        "w:p" | "w:tbl" => Some(child),
        _ => is_wrapper(child).then(|| last_block(child)).flatten(),
    })
}

/// The body, cell, note or other container that a node is in.
pub fn container(node: Node) -> Option<Node> {
    node.ancestors()
        .find(|ancestor| is_container(ancestor.name()))
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Side {
    Before,
    After,
}

/// The `w:p` or `w:tbl` beside `node` in its container, whichever views show it.
pub fn beside(node: Node, side: Side) -> Option<Node> {
    let mut node = node;
    loop {
        match if side == Side::After {
            node.next()
        } else {
            node.previous()
        } {
            None => {
                node = node
                    .parent()
                    .filter(|parent| !is_container(parent.name()))?
            }
            Some(sibling) => {
                node = sibling;
                while let Some(inner) = if side == Side::After {
                    node.first_child()
                } else {
                    node.last_child()
                }
                .filter(|_| is_wrapper(node))
                {
                    node = inner;
                }
                if node.is("w:p") || node.is("w:tbl") {
                    return Some(node);
                }
            }
        }
    }
}

impl View {
    pub fn cells(self, row: Node) -> impl Iterator<Item = Node> {
        items(row).filter(move |cell| self.shows(Pending::of(*cell)))
    }

    pub fn rows(self, table: Node) -> impl Iterator<Item = Node> {
        items(table)
            .filter(move |row| self.shows(Pending::of(*row)) && self.cells(*row).next().is_some())
    }

    /// Like `beside`, but passes over tables of which this view shows no row.
    pub fn beside(self, node: Node, side: Side) -> Option<Node> {
        std::iter::successors(beside(node, side), |found| beside(*found, side))
            .find(|found| found.is("w:p") || self.rows(*found).next().is_some())
    }

    pub fn blocks(self, container: Node) -> Vec<Block> {
        let (mut blocks, mut open) = (Vec::new(), Vec::<Node>::new());
        let close = |open: &mut Vec<Node>, blocks: &mut Vec<Block>| {
            blocks.extend(open.pop().map(|mark| {
                Block::Paragraph(Paragraph {
                    mark: mark.id(),
                    joined: open.drain(..).map(Node::id).collect(),
                })
            }));
        };
        for item in items(container) {
            if item.is("w:p") {
                open.push(item);
                if self.shows(Pending::of(item)) {
                    close(&mut open, &mut blocks);
                }
            } else if self.rows(item).next().is_some() {
                if !open.iter().any(|member| self.has_content(*member)) {
                    open.clear();
                }
                close(&mut open, &mut blocks);
                blocks.push(Block::Table(item.id()));
            }
        }
        // Only a body may end in a table.
        if !(container.is("w:body") && matches!(blocks.last(), Some(Block::Table(_))))
            || open.iter().any(|member| self.has_content(*member))
        {
            close(&mut open, &mut blocks);
        }
        blocks
    }

    /// The paragraph that a `w:p` is part of, unless this view does not show it at all.
    pub fn paragraph(self, member: Node) -> Option<Paragraph> {
        let runs_on = |node: &Node| node.is("w:p") && !self.shows(Pending::of(*node));
        let earlier = std::iter::successors(self.beside(member, Side::Before), |node| {
            self.beside(*node, Side::Before)
        });
        let mut joined: Vec<Node> = earlier.take_while(runs_on).collect();
        joined.reverse();
        let mut mark = member;
        while runs_on(&mark) {
            match self.beside(mark, Side::After) {
                Some(next) if next.is("w:p") => joined.push(std::mem::replace(&mut mark, next)),
                next => {
                    let before = self.beside(*joined.first().unwrap_or(&mark), Side::Before);
                    let after_last_table = before.is_some_and(|found| found.is("w:tbl"))
                        && container(mark).is_some_and(|outer| outer.is("w:body"));
                    if next.is_some() || after_last_table {
                        joined
                            .iter()
                            .chain([&mark])
                            .find(|member| self.has_content(**member))?;
                    }
                    break;
                }
            }
        }
        self.reaches(member).then(|| Paragraph {
            joined: joined.into_iter().map(Node::id).collect(),
            mark: mark.id(),
        })
    }

    /// The block that a `w:p` or `w:tbl` is, or is part of.
    pub fn block(self, node: Node) -> Option<Block> {
        match node.name() {
            "w:p" => self.paragraph(node).map(Block::Paragraph),
            _ => (self.reaches(node) && self.rows(node).next().is_some())
                .then(|| Block::Table(node.id())),
        }
    }

    /// Whether every row, cell and run that is or holds `node` is shown.
    pub fn reaches(self, node: Node) -> bool {
        [node]
            .into_iter()
            .chain(node.ancestors())
            .all(|outer| match outer.name() {
                "w:tr" | "w:tc" => self.shows(Pending::of(outer)),
                _ => self.shows(Pending::default().and(outer)),
            })
    }

    /// Whether a `w:p` holds anything that this view shows, besides markers.
    pub fn has_content(self, paragraph: Node) -> bool {
        let shown = |node: Node| {
            self.shows(Pending::default().and(node))
                && !matches!(node.name(), "w:pPr" | "w:rPr" | "w:sdtPr")
        };
        paragraph
            .descendants_where(shown)
            .any(|node| match node.name() {
                "w:t" | "w:delText" | "w:instrText" | "w:delInstrText" | "m:t" => {
                    !node.text().is_empty()
                }
                _ => fills_run(node) && node.parent().is_some_and(|parent| parent.is("w:r")),
            })
    }

    /// Of the `w:p` elements that make one paragraph, the one whose id it goes by: the first with
    /// content, or else the last that never had any.
    pub fn id_holder(self, document: &Document, paragraph: &Paragraph) -> NodeId {
        if paragraph.joined.is_empty() {
            return paragraph.mark;
        }
        // Many deleted paragraphs can run on into one, and each edit there asks again.
        struct HasFinalContent(bool);
        let has_content = |member: Node| match self {
            View::Final => {
                document
                    .cache
                    .get(member, || HasFinalContent(self.has_content(member)))
                    .0
            }
            _ => self.has_content(member),
        };
        let with_content = paragraph
            .members()
            .find(|member| has_content(document.node(*member)));
        let always_empty = || {
            paragraph
                .members()
                .rfind(|member| !View::Markup.has_content(document.node(*member)))
        };
        with_content.or_else(always_empty).unwrap_or(paragraph.mark)
    }
}

impl Document {
    /// The paragraph that a `w:p` is part of in the final view, unless a pending change deletes that `w:p` whole.
    pub fn standing_paragraph(&self, member: Node) -> Option<Paragraph> {
        let paragraph = View::Final.paragraph(member)?;
        let never_had_any =
            !View::Markup.has_content(member) && Pending::of(member).deleted.is_none();
        let stands = View::Final.has_content(member)
            || never_had_any
            || View::Final.id_holder(self, &paragraph) == member.id();
        stands.then_some(paragraph)
    }
}

fn fills_run(piece: Node) -> bool {
    !matches!(
        piece.name(),
        "w:rPr" | "w:lastRenderedPageBreak" | "w:commentReference"
    )
}

/// Word leaves empty runs in links, as in a table of contents. Those do not keep a link alive.
pub fn is_filled_run(node: Node) -> bool {
    node.is("w:r") && node.children().any(fills_run)
}
