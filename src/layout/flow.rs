//! Pouring blocks into an area until it is full. A column, a cell, a note and a text box are all filled this way.

use super::blocks::{Block, Blocks};
use super::display::Item;
use super::floats::{Float, Obstacle};
use super::notes::PageNotes;
use super::section::Span;
use super::setter::Setter;
use crate::warning::Warn;
use crate::xml::NodeId;

/// Word places lines on a grid of 600 to the inch, as its PDFs show, so it overlooks an excess of less than one step.
pub const FIT: f32 = 72.0 / 600.0;

/// Where to go on from.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Position {
    pub block: usize,
    /// In a paragraph.
    pub unit: usize,
    /// In a table.
    pub row: usize,
    /// The cells that have been begun, with what is left of each.
    pub cells: Vec<(NodeId, Option<Position>)>,
}

impl Position {
    pub fn of(block: usize) -> Self {
        Position {
            block,
            ..Position::default()
        }
    }
}

#[derive(Clone, Copy)]
pub struct Area {
    pub column: Span,
    pub top: f32,
    pub bottom: f32,
    pub kind: AreaKind,
    pub top_kind: Top,
    /// Moving on would gain nothing, so something is placed here whether or not it fits.
    pub is_fresh: bool,
    /// The space after the paragraph that comes before the area.
    pub owed: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AreaKind {
    /// With whether nothing is on the page yet.
    Body(bool),
    Cell,
    /// A header, a note or a box. Footnotes take no room from it, or from a cell within it.
    Other,
    OtherCell,
}

/// How text came to the top of an area, which decides whether the space before a paragraph stays.
#[derive(Clone, Copy, PartialEq)]
pub enum Top {
    Start,
    /// By a section break, after a paragraph with this much space below it.
    Section(f32),
    /// By a page or column break.
    Broken,
    Flowed,
}

impl Area {
    pub fn unbounded(column: Span, top: f32) -> Self {
        Area {
            column,
            top,
            bottom: f32::INFINITY,
            kind: AreaKind::Other,
            top_kind: Top::Start,
            is_fresh: true,
            owed: 0.0,
        }
    }

    pub fn bottom_above(&self, footnotes: &PageNotes) -> f32 {
        match self.kind {
            AreaKind::Other | AreaKind::OtherCell => self.bottom,
            _ => self.bottom.min(footnotes.top()),
        }
    }

    pub fn is_cell(&self) -> bool {
        matches!(self.kind, AreaKind::Cell | AreaKind::OtherCell)
    }

    pub fn is_body(&self) -> bool {
        matches!(self.kind, AreaKind::Body(_))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stop {
    Full,
    Column,
    Page,
}

/// What came of placing one block.
pub enum Outcome {
    Whole,
    Nothing,
    Broken(Stop, Position),
}

pub struct Filled {
    pub items: Vec<Item>,
    pub floats: Vec<Float>,
    /// Those that it was given, then its own.
    pub obstacles: Vec<Obstacle>,
    /// Of the last line, without the space that is `owed` after it.
    pub bottom: f32,
    pub owed: f32,
    pub is_empty: bool,
    pub rest: Option<(Stop, Position)>,
}

impl Filled {
    pub fn bottom_with_floats(&self) -> f32 {
        let own = self.floats.iter().filter(|float| float.wraps());
        own.map(|float| float.frame.bottom())
            .fold(self.bottom + self.owed, f32::max)
    }

    pub fn into_items(self) -> Vec<Item> {
        super::floats::layered(self.items, self.floats)
    }
}

pub struct Flow<'s, 'a> {
    pub setter: &'s mut Setter<'a>,
    pub blocks: &'s Blocks,
    pub area: Area,
    pub items: Vec<Item>,
    pub floats: Vec<Float>,
    pub obstacles: Vec<Obstacle>,
    pub y: f32,
    pub owed: f32,
    pub is_empty: bool,
}

pub struct Checkpoint {
    items: usize,
    pub floats: usize,
    pub obstacles: usize,
    footnotes: usize,
    y: f32,
    owed: f32,
    is_empty: bool,
}

impl Setter<'_> {
    pub fn fill(
        &mut self,
        blocks: &Blocks,
        from: Position,
        area: Area,
        obstacles: Vec<Obstacle>,
    ) -> Filled {
        let mut flow = Flow {
            setter: self,
            blocks,
            area,
            items: Vec::new(),
            floats: Vec::new(),
            obstacles,
            y: area.top,
            owed: area.owed,
            is_empty: true,
        };
        let rest = flow.run(from);
        Filled {
            items: flow.items,
            floats: flow.floats,
            obstacles: flow.obstacles,
            bottom: flow.y,
            owed: flow.owed,
            is_empty: flow.is_empty,
            rest,
        }
    }

    pub fn fill_all(&mut self, blocks: &Blocks, area: Area) -> Filled {
        self.fill(blocks, Position::default(), area, Vec::new())
    }
}

impl Flow<'_, '_> {
    fn run(&mut self, mut at: Position) -> Option<(Stop, Position)> {
        // The blocks just placed that are to stay with what follows, and how things stood before each.
        let mut chain: Vec<(Block, Position, Checkpoint)> = Vec::new();
        while let Some(block) = self.blocks.get(at.block, self.setter) {
            if self.blocks.deferred.get() == Some(at.block) && !self.must_place() {
                return Some((Stop::Full, at));
            }
            let saved = self.checkpoint();
            match self.place(&block, &at, false) {
                Outcome::Whole => {}
                Outcome::Broken(stop, rest) => return Some((stop, rest)),
                Outcome::Nothing => {
                    return Some((Stop::Full, self.keep_together(chain).unwrap_or(at)));
                }
            }
            let next = Position::of(at.block + 1);
            let keeps = match &block {
                Block::Paragraph(paragraph) => paragraph.format.keep_next,
                Block::Table(table) => table.keeps_next(),
                Block::Frame(_) | Block::Separator => true,
            };
            if keeps && (self.area.is_body() || !matches!(block, Block::Paragraph(_))) {
                chain.push((block, at, saved));
            } else {
                chain.clear();
            }
            at = next;
        }
        None
    }

    /// Takes back as little of `chain` as lets its end go on with the block that did not fit.
    fn keep_together(&mut self, mut chain: Vec<(Block, Position, Checkpoint)>) -> Option<Position> {
        let fills_area = chain.first()?.2.is_empty && self.area.is_fresh;
        let mut undone = Vec::new();
        while let Some((block, at, saved)) = chain.pop() {
            self.restore(&saved);
            if let Outcome::Broken(_, rest) = self.place(&block, &at, true) {
                return Some(rest);
            }
            undone.push((block, at));
        }
        if !fills_area {
            return undone.pop().map(|(_, at)| at);
        }
        // A chain that is longer than the page breaks where it must.
        for (block, at) in undone.into_iter().rev() {
            self.place(&block, &at, false);
        }
        None
    }

    fn place(&mut self, block: &Block, at: &Position, holds_last: bool) -> Outcome {
        match block {
            Block::Paragraph(paragraph) => self.paragraph(paragraph, at, holds_last),
            Block::Table(table) => self.table(table, at, holds_last),
            _ if holds_last => Outcome::Nothing,
            Block::Frame(frame) => self.frame(frame),
            Block::Separator => self.separator(),
        }
    }

    pub fn neighbours(&mut self, block: usize) -> [Option<Block>; 2] {
        [block.checked_sub(1), Some(block + 1)].map(|index| self.blocks.get(index?, self.setter))
    }

    /// Above the page's footnotes.
    pub fn bottom(&self) -> f32 {
        self.area.bottom_above(&self.setter.footnotes)
    }

    pub fn must_place(&self) -> bool {
        self.is_empty && self.area.is_fresh
    }

    pub fn is_at_page_top(&self) -> bool {
        self.is_empty && self.area.kind == AreaKind::Body(true)
    }

    pub fn warn_of_overflow(&mut self, bottom: f32) {
        if bottom > self.setter.sheet.page.height {
            self.setter.reader.warnings.add(Warn::ContentClipped, "A line, a picture or a table row is taller than its page, and is cut off at the page's edge.");
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            items: self.items.len(),
            floats: self.floats.len(),
            obstacles: self.obstacles.len(),
            footnotes: self.setter.footnotes.count(),
            y: self.y,
            owed: self.owed,
            is_empty: self.is_empty,
        }
    }

    pub fn restore(&mut self, saved: &Checkpoint) {
        self.items.truncate(saved.items);
        self.floats.truncate(saved.floats);
        self.obstacles.truncate(saved.obstacles);
        self.setter.footnotes.truncate(saved.footnotes);
        (self.y, self.owed, self.is_empty) = (saved.y, saved.owed, saved.is_empty);
    }
}
