//! Blocks, read and shaped, and ready to be placed at any width.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::frames::Frame;
use super::paragraph::Paragraph;
use super::setter::Setter;
use super::structure::Role;
use super::table::Table;
use crate::content::Content;
use crate::document::blocks::Block as Source;
use crate::xml::NodeId;

#[derive(Clone)]
pub enum Block {
    Paragraph(Rc<Paragraph>),
    Table(Rc<Table>),
    Frame(Rc<Frame>),
    /// The rule above endnotes.
    Separator,
}

/// The narrowest that some content can be, and its width if no line wraps.
#[derive(Debug, Clone, Copy, Default)]
pub struct Widths {
    pub least: f32,
    pub most: f32,
}

impl Widths {
    pub fn max(self, other: Widths) -> Self {
        Widths {
            least: self.least.max(other.least),
            most: self.most.max(other.most),
        }
    }

    pub fn plus(self, extra: f32) -> Self {
        Widths {
            least: self.least + extra,
            most: self.most + extra,
        }
    }
}

/// A body's blocks are read as pages reach them and let go afterwards, so a long document holds few at a time.
#[derive(Default)]
pub struct Blocks {
    unread: RefCell<VecDeque<Source>>,
    read: RefCell<VecDeque<Block>>,
    released: std::cell::Cell<usize>,
    /// The block that has to start the next page.
    pub deferred: std::cell::Cell<Option<usize>>,
    /// In a cell, those of the paragraphs before and after it.
    pub outer_styles: std::cell::Cell<Option<[Option<NodeId>; 2]>>,
    /// The endnotes that have been cited follow.
    pub ends_with_notes: bool,
}

impl Blocks {
    pub fn new(sources: Vec<Source>) -> Self {
        Blocks {
            unread: RefCell::new(sources.into()),
            ..Blocks::default()
        }
    }

    pub fn of(blocks: Vec<Block>) -> Self {
        Blocks {
            read: RefCell::new(blocks.into()),
            ..Blocks::default()
        }
    }

    pub fn get(&self, index: usize, setter: &mut Setter) -> Option<Block> {
        let index = index.checked_sub(self.released.get())?;
        while self.read.borrow().len() <= index && self.read_more(setter) {}
        self.read.borrow().get(index).cloned()
    }

    pub fn read_all(&self, setter: &mut Setter) {
        while self.read_more(setter) {}
        self.unread.take();
        self.read.borrow_mut().shrink_to_fit();
    }

    pub fn release_before(&self, index: usize) {
        let count = index
            .saturating_sub(self.released.get())
            .min(self.read.borrow().len());
        self.read.borrow_mut().drain(..count);
        self.released.set(self.released.get() + count);
    }

    pub fn into_read(self) -> VecDeque<Block> {
        self.read.into_inner()
    }

    pub fn first(&self) -> Option<Block> {
        self.read.borrow().front().cloned()
    }

    pub fn last(&self) -> Option<Block> {
        self.read.borrow().back().cloned()
    }

    /// Of the blocks that have been read.
    pub fn widths(&self) -> Widths {
        let of = |block: &Block| match block {
            Block::Paragraph(paragraph) => paragraph.widths(),
            Block::Table(table) => table.widths,
            Block::Frame(_) | Block::Separator => Widths::default(),
        };
        self.read
            .borrow()
            .iter()
            .map(of)
            .fold(Widths::default(), Widths::max)
    }

    fn read_more(&self, setter: &mut Setter) -> bool {
        let (mut unread, mut read) = (self.unread.borrow_mut(), self.read.borrow_mut());
        if unread.is_empty() && self.ends_with_notes && !setter.endnotes.is_empty() {
            read.push_back(Block::Separator);
            for note in std::mem::take(&mut setter.endnotes) {
                read.extend(setter.read_story(note, Role::Note).into_read());
            }
            return true;
        }
        let Some(block) = setter.read_block(&mut unread) else {
            return false;
        };
        read.push_back(setter.frame_around(block, &mut unread));
        true
    }
}

impl<'a> Setter<'a> {
    /// The next block that shows.
    pub(super) fn read_block(&mut self, unread: &mut VecDeque<Source>) -> Option<Block> {
        // A paragraph whose mark is hidden runs on into the next.
        let mut joined: Vec<(NodeId, Content<'a>)> = Vec::new();
        while let Some(source) = unread.pop_front() {
            let paragraph = match source {
                Source::Table(table) => {
                    return Some(Block::Table(Rc::new(
                        self.read_table(self.reader.document.node(table)),
                    )));
                }
                Source::Paragraph(paragraph) => paragraph,
            };
            joined.extend(
                self.reader
                    .paragraph(&paragraph)
                    .map(|content| (paragraph.mark, content)),
            );
            let runs_on = matches!(unread.front(), Some(Source::Paragraph(_)));
            if joined
                .last()
                .is_some_and(|(_, last)| !(last.mark.hidden && runs_on))
            {
                return Some(Block::Paragraph(Rc::new(self.read_paragraph(&joined))));
            }
        }
        None
    }
}
