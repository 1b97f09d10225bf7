//! A document's stories as blocks of lines, each already in its place across the page.

use std::collections::VecDeque;
use std::ops::Range;

use super::lines::{Line, Measure, Stretch, break_lines};
use super::pages::COMMENT_COLOR;
use super::typeface::{Pen, Typeface};
use super::{Block, Cell, Row};
use crate::content::{ContentReader, byline, tree};
use crate::document::PartKind;
use crate::document::alignment::Alignment;
use crate::document::color::Color;
use crate::document::notes::NoteKind;
use crate::document::revision::is_revision;
use crate::document::section::Page;
use crate::xml::Node;

pub type Blocks = VecDeque<Block>;

const BODY_SIZE: u8 = 10;
const SMALL_SIZE: u8 = 9;
pub const PARAGRAPH_SPACE: f32 = 5.0;
const RULE_COLOR: Color = Color::hex(0x999999);

/// Beside the content of a box.
const INSET: f32 = 4.0;

/// A narrower cell would hold a letter or two on each line.
const NARROWEST_CELL: f32 = 24.0;

/// Where text is being set, and how.
#[derive(Clone)]
pub struct Frame {
    pub span: Range<f32>,
    pub size: u8,
    /// Only the body's own paragraphs can start a page.
    pub is_body: bool,
}

impl Frame {
    pub fn width(&self) -> f32 {
        self.span.end - self.span.start
    }

    fn inside(span: &Range<f32>) -> Frame {
        let inset = if span.end - span.start >= NARROWEST_CELL {
            INSET
        } else {
            0.0
        };
        Frame {
            span: span.start + inset..span.end - inset,
            size: SMALL_SIZE,
            is_body: false,
        }
    }
}

pub struct Composer<'a> {
    pub reader: ContentReader<'a>,
    pub typeface: Typeface,
    /// Leave out what has no change and no comment. It is off inside whatever is shown.
    pub changed_only: bool,
    /// Something has been left out since the last thing shown: the latest heading or numbered paragraph of it, if any.
    pub skipped: Option<Blocks>,
}

/// Spaces that meet become the larger of them, and a container starts with none.
pub fn add_space(blocks: &mut Blocks, height: f32) {
    match blocks.back_mut() {
        Some(Block::Space(last)) => *last = last.max(height),
        Some(_) => blocks.push_back(Block::Space(height)),
        None => {}
    }
}

fn boxed(span: Range<f32>, mut blocks: Blocks, borders: [bool; 4], color: Color) -> Cell {
    if let Some(Block::Space(_)) = blocks.back() {
        blocks.pop_back();
    }
    Cell {
        span,
        blocks,
        borders,
        color,
    }
}

impl<'a> Composer<'a> {
    pub fn document(&mut self, page: Page) -> Blocks {
        let body = Frame {
            span: page.left..page.width - page.right,
            size: BODY_SIZE,
            is_body: true,
        };
        let aside = Frame {
            size: SMALL_SIZE,
            is_body: false,
            ..body.clone()
        };
        let mut blocks = Blocks::new();
        self.page_stories(PartKind::Header, "Header", &aside, &mut blocks);
        let mut tree = tree::Blocks::of(&self.reader, self.reader.document.body());
        while let Some(block) = tree.next(&mut self.reader) {
            self.container(&[block], &body, &mut blocks);
        }
        let mut kind = "";
        self.skipped = None;
        while let Some(note) = self.reader.next_note() {
            if self.changed_only && !self.is_under_review(note) {
                continue;
            }
            if std::mem::replace(&mut kind, note.name()) != note.name() {
                self.caption(
                    if NoteKind::of(note.name()) == Some(NoteKind::Footnote) {
                        "Footnotes"
                    } else {
                        "Endnotes"
                    },
                    &aside,
                    &mut blocks,
                );
            }
            self.story(note, &aside, &mut blocks);
        }
        self.page_stories(PartKind::Footer, "Footer", &aside, &mut blocks);
        if std::mem::take(&mut self.changed_only) {
            blocks.retain(|block| !matches!(block, Block::PageBreak));
            if blocks.is_empty() {
                self.caption("Nothing is changed or commented on.", &aside, &mut blocks);
            }
        }
        for thread in self.reader.remaining_threads() {
            self.thread(thread, &aside, &mut blocks);
        }
        self.legend(&aside, &mut blocks);
        blocks
    }

    /// Whether anything in `node`, or in a note that it cites, is changed or commented on.
    fn is_under_review(&self, node: Node) -> bool {
        let is_mark = |inner: Node| is_revision(inner.name()) || inner.anchors_comment();
        let cited = |inner: Node| {
            inner
                .is_note_reference()
                .then(|| self.reader.document.note(inner))
                .flatten()
        };
        node.content().any(|inner| {
            is_mark(inner) || cited(inner).is_some_and(|note| note.content().any(is_mark))
        })
    }

    /// Composes all of something, or nothing of it.
    fn clause(
        &mut self,
        nodes: &[Node],
        frame: &Frame,
        blocks: &mut Blocks,
        compose: impl FnOnce(&mut Self, &mut Blocks),
    ) {
        let changed_only = std::mem::take(&mut self.changed_only);
        let starts_clause = |this: &Self| {
            nodes.last().is_some_and(|last| {
                last.is_paragraph()
                    && (this
                        .reader
                        .styles
                        .heading_level(*last, this.reader.view)
                        .is_some()
                        || this
                            .reader
                            .styles
                            .list_membership(*last, this.reader.view)
                            .is_some())
            })
        };
        if changed_only && !nodes.iter().any(|node| self.is_under_review(*node)) {
            let mut unseen = Blocks::new();
            compose(self, &mut unseen);
            self.skipped = Some(if starts_clause(self) {
                unseen
            } else {
                self.skipped.take().unwrap_or_default()
            });
        } else {
            // A reader needs to see that text is missing, and which clause an unnumbered paragraph is in.
            if let Some(context) = self.skipped.take_if(|_| changed_only) {
                self.caption("[…]", frame, blocks);
                blocks.extend(
                    (!starts_clause(self))
                        .then_some(context)
                        .into_iter()
                        .flatten(),
                );
            }
            compose(self, blocks);
        }
        self.changed_only = changed_only;
    }

    fn page_stories(&mut self, kind: PartKind, name: &str, frame: &Frame, blocks: &mut Blocks) {
        for story in self.reader.page_stories(kind) {
            if self.changed_only && !self.is_under_review(story) {
                continue;
            }
            self.caption(name, frame, blocks);
            self.story(story, frame, blocks);
            add_space(blocks, 16.0);
        }
    }

    /// Says whose colour is whose, before everything else.
    fn legend(&mut self, frame: &Frame, blocks: &mut Blocks) {
        let mut pieces = Vec::new();
        for (author, color) in self.reader.authors() {
            pieces.push((
                if pieces.is_empty() {
                    "Changes and comments by "
                } else {
                    ", "
                }
                .to_owned(),
                Pen::ASIDE,
            ));
            pieces.push((
                byline(author, None),
                Pen {
                    color,
                    bold: true,
                    ..Pen::ASIDE
                },
            ));
        }
        blocks.push_front(Block::Space(12.0));
        for line in self.own_words(&pieces, frame).into_iter().rev() {
            blocks.push_front(Block::Line(line));
        }
    }

    fn own_words(&mut self, pieces: &[(String, Pen)], frame: &Frame) -> Vec<Line> {
        let stretch = |(text, pen): &(String, Pen)| Stretch {
            text: self.typeface.drawable(text, *pen),
            pen: *pen,
            changed: false,
        };
        let stretches: Vec<Stretch> = pieces.iter().map(stretch).collect();
        let measure = Measure {
            span: frame.span.clone(),
            first: frame.span.start,
            alignment: Alignment::Left,
            closing_tab: false,
        };
        let mut lines = break_lines(&stretches, &measure, &mut self.typeface);
        lines.iter_mut().for_each(|line| line.keep_with_next = true);
        lines
    }

    fn caption(&mut self, text: &str, frame: &Frame, blocks: &mut Blocks) {
        add_space(blocks, 16.0);
        blocks.extend(
            self.own_words(&[(text.into(), Pen::ASIDE)], frame)
                .into_iter()
                .map(Block::Line),
        );
    }

    fn story(&mut self, container: Node<'a>, frame: &Frame, blocks: &mut Blocks) {
        let content = self.reader.story(container);
        self.container(&content, frame, blocks);
    }

    fn container(&mut self, content: &[tree::Block<'a>], frame: &Frame, blocks: &mut Blocks) {
        for block in content {
            match block {
                tree::Block::Paragraph(passage) => self.passage(passage, frame, blocks),
                tree::Block::List(list) => self.list(list, frame, blocks),
                tree::Block::Table(table) => self.table(table, frame, blocks),
            }
        }
    }

    fn list(&mut self, list: &tree::List<'a>, frame: &Frame, blocks: &mut Blocks) {
        for item in &list.items {
            self.passage(&item.passage, frame, blocks);
            item.lists
                .iter()
                .for_each(|inner| self.list(inner, frame, blocks));
        }
    }

    fn passage(&mut self, passage: &tree::Passage<'a>, frame: &Frame, blocks: &mut Blocks) {
        let members: Vec<Node> = passage
            .paragraph
            .members()
            .map(|member| self.reader.document.node(member))
            .collect();
        self.clause(&members, frame, blocks, |this, blocks| {
            this.paragraph(&passage.content, frame, blocks);
            this.attachments(passage, frame, blocks);
            blocks.extend((passage.content.ends_page && frame.is_body).then_some(Block::PageBreak));
        });
    }

    fn attachments(&mut self, passage: &tree::Passage<'a>, frame: &Frame, blocks: &mut Blocks) {
        for text_box in &passage.boxes {
            let mut inner = Blocks::new();
            self.container(text_box, &Frame::inside(&frame.span), &mut inner);
            blocks.push_back(Block::Row(Row::new(vec![boxed(
                frame.span.clone(),
                inner,
                [true; 4],
                RULE_COLOR,
            )])));
            add_space(blocks, PARAGRAPH_SPACE);
        }
        for &(thread, _) in &passage.content.threads {
            self.thread(thread, frame, blocks);
        }
    }

    fn thread(&mut self, thread: usize, frame: &Frame, blocks: &mut Blocks) {
        let span = frame.span.start + frame.width() / 10.0..frame.span.end;
        let (inside, mut inner) = (Frame::inside(&span), Blocks::new());
        for (index, (comment, color)) in self.reader.thread(thread).into_iter().enumerate() {
            let state = match index {
                0 if comment.is_resolved() => " commented (resolved)",
                0 => " commented",
                _ => " replied",
            };
            let name = (
                byline(comment.author(), comment.date()),
                Pen {
                    color,
                    bold: true,
                    ..Pen::ASIDE
                },
            );
            inner.extend(
                self.own_words(&[name, (state.into(), Pen::ASIDE)], &inside)
                    .into_iter()
                    .map(Block::Line),
            );
            self.story(comment.node, &inside, &mut inner);
        }
        blocks.push_back(Block::Row(Row::new(vec![boxed(
            span,
            inner,
            [true; 4],
            COMMENT_COLOR,
        )])));
        add_space(blocks, PARAGRAPH_SPACE);
    }

    fn table(&mut self, content: &tree::Table<'a>, frame: &Frame, blocks: &mut Blocks) {
        let (table, grid) = (content.node, &content.grid);
        let widths = self
            .reader
            .styles
            .table(table, self.reader.view)
            .column_widths(grid, frame.width());
        let scale = frame.width() / widths.iter().sum::<f32>();
        let mut edges = vec![frame.span.start];
        for width in widths {
            edges.push(edges[edges.len() - 1] + width * scale);
        }
        for (index, row) in grid.rows.iter().enumerate() {
            let own = [
                Some(self.reader.document.node(row.node)),
                table.properties(),
            ];
            self.clause(
                &own.into_iter().flatten().collect::<Vec<_>>(),
                frame,
                blocks,
                |this, blocks| {
                    let span = |columns: &Range<usize>| edges[columns.start]..edges[columns.end];
                    // A row with too many cells for the page lists them one under another.
                    let is_stacked = row.cells.len() as f32 * NARROWEST_CELL > frame.width();
                    let spans = widened(
                        row.cells.iter().map(|cell| span(&cell.columns)).collect(),
                        &frame.span,
                    );
                    let mut cells = Vec::new();
                    for ((cell, span), own) in
                        row.cells.iter().zip(spans).zip(&content.cells[index])
                    {
                        let span = if is_stacked { frame.span.clone() } else { span };
                        let mut inner = Blocks::new();
                        this.container(own, &Frame::inside(&span), &mut inner);
                        let borders = [!cell.continues, true, cell.rows.end == index + 1, true];
                        cells.push(boxed(span, inner, borders, RULE_COLOR));
                    }
                    if is_stacked {
                        cells.retain(|cell| !cell.blocks.is_empty());
                        blocks.extend(
                            cells
                                .into_iter()
                                .map(|cell| Block::Row(Row::new(vec![cell]))),
                        );
                    } else {
                        blocks.push_back(Block::Row(Row::new(cells)));
                    }
                },
            );
        }
        add_space(blocks, 2.0 * PARAGRAPH_SPACE);
    }
}

/// Adjacent spans, with the narrow ones widened at the cost of the rest.
fn widened(spans: Vec<Range<f32>>, frame: &Range<f32>) -> Vec<Range<f32>> {
    if spans
        .iter()
        .all(|span| span.end - span.start >= NARROWEST_CELL)
    {
        return spans;
    }
    let excess = |span: &Range<f32>| (span.end - span.start - NARROWEST_CELL).max(0.01);
    let spare = (frame.end - frame.start - spans.len() as f32 * NARROWEST_CELL).max(0.0);
    let (scale, mut x) = (spare / spans.iter().map(excess).sum::<f32>(), frame.start);
    let place = |span: &Range<f32>| {
        let start = x;
        x += NARROWEST_CELL + excess(span) * scale;
        start..x
    };
    spans.iter().map(place).collect()
}
