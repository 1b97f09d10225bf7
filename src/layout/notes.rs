//! Footnotes: the room that they take at the foot of a page, and what runs on to the next.

use std::rc::Rc;

use super::blocks::Blocks;
use super::display::{Item, Rect};
use super::flow::{Area, FIT, Flow, Outcome, Position, Top};
use super::host::Inset;
use super::section::Span;
use super::setter::Setter;
use super::structure::Role;
use crate::document::PartKind;
use crate::document::color::Color;

const RULE_LENGTH: f32 = 144.0;

/// Where the rule is in its line.
const RULE_HEIGHT: f32 = 0.55;

/// A note, from some place in it on.
pub type Remainder = (Rc<Blocks>, Position);

#[derive(Default)]
pub struct PageNotes {
    placed: Vec<Note>,
    /// Of the text area.
    bottom: Option<f32>,
    /// Room that is kept for notes which later columns will cite.
    reserved: f32,
    /// The height of the paragraph that holds the rule.
    separator: Option<f32>,
    begins_continued: bool,
}

struct Note {
    items: Vec<Item>,
    /// Of the separator and of all the notes down to this one.
    height: f32,
    rest: Option<Remainder>,
}

impl PageNotes {
    pub fn count(&self) -> usize {
        self.placed.len()
    }

    pub fn truncate(&mut self, count: usize) {
        self.placed.truncate(count);
    }

    pub fn height(&self) -> f32 {
        self.placed.last().map_or(0.0, |note| note.height)
    }

    /// Where the text must end.
    pub fn top(&self) -> f32 {
        self.bottom.map_or(f32::INFINITY, |bottom| {
            bottom - self.height().max(self.reserved)
        })
    }
}

impl Setter<'_> {
    /// `carried` are the notes that the last page had no room for. They leave some of this one to the text.
    pub fn begin_notes(&mut self, [top, bottom]: [f32; 2], reserved: f32, carried: &[Remainder]) {
        self.footnotes = PageNotes {
            placed: Vec::new(),
            bottom: Some(bottom),
            reserved,
            begins_continued: !carried.is_empty(),
            ..self.footnotes
        };
        for (note, from) in carried {
            self.place_note(note, from.clone(), top + (bottom - top) / 8.0, true);
        }
    }

    /// Makes room for a note that a line ending at `text_bottom` cites. Unless `is_forced`, fails if the note cannot start here.
    pub fn cite(&mut self, note: &Rc<Blocks>, text_bottom: f32, is_forced: bool) -> bool {
        self.place_note(note, Position::default(), text_bottom, is_forced)
    }

    fn place_note(
        &mut self,
        note: &Rc<Blocks>,
        from: Position,
        text_bottom: f32,
        is_forced: bool,
    ) -> bool {
        let (separator, page) = (self.separator_height(), self.sheet.page);
        let (used, bottom) = (
            self.footnotes.height(),
            self.footnotes.bottom.unwrap_or(page.height),
        );
        if self
            .footnotes
            .placed
            .last()
            .is_some_and(|last| last.rest.is_some())
        {
            self.footnotes.placed.extend(is_forced.then(|| Note {
                items: Vec::new(),
                height: used,
                rest: Some((note.clone(), from)),
            }));
            return is_forced;
        }
        let top = used.max(separator);
        let top_kind = if from == Position::default() {
            Top::Start
        } else {
            Top::Flowed
        };
        let area = Area {
            bottom: bottom - text_bottom,
            is_fresh: is_forced,
            top_kind,
            ..Area::unbounded(
                Span {
                    left: page.left,
                    right: page.width - page.right,
                },
                top,
            )
        };
        let mut filled = self.fill(note, from, area, Vec::new());
        if filled.is_empty && filled.rest.is_some() {
            return false;
        }
        let rest = filled.rest.take().map(|(_, rest)| (note.clone(), rest));
        let height = (filled.bottom + filled.owed).min(area.bottom.max(filled.bottom));
        self.footnotes.placed.push(Note {
            items: filled.into_items(),
            height,
            rest,
        });
        true
    }

    fn separator_height(&mut self) -> f32 {
        if let Some(known) = self.footnotes.separator {
            return known;
        }
        let parts =
            [PartKind::Footnotes, PartKind::Endnotes].map(|kind| self.reader.document.part(kind));
        let own = parts
            .into_iter()
            .flatten()
            .flat_map(|notes| notes.children())
            .find(|note| note.attribute("w:type") == Some("separator"));
        let height = own.map_or(12.0, |separator| {
            let blocks = self.read_story(separator, Role::Group);
            let Inset { descent, .. } = self.set_in_box(&blocks, RULE_LENGTH);
            descent
        });
        *self.footnotes.separator.insert(height)
    }

    /// The page's notes as items, starting at `top` if that is given, and those that run on.
    pub fn end_notes(&mut self, top: Option<f32>) -> (Option<Item>, Vec<Remainder>) {
        let (notes, page) = (&mut self.footnotes, self.sheet.page);
        let top = top.unwrap_or(notes.bottom.unwrap_or(page.height) - notes.height());
        let length = if notes.begins_continued {
            page.text_width()
        } else {
            RULE_LENGTH.min(page.text_width())
        };
        let (mut items, mut carried) = (
            vec![rule(page.left, length, 0.0, notes.separator.unwrap_or(0.0))],
            Vec::new(),
        );
        let has_notes = !notes.placed.is_empty();
        for note in notes.placed.drain(..) {
            items.extend(note.items);
            carried.extend(note.rest);
        }
        notes.bottom = None;
        (has_notes.then(|| Item::shifted(0.0, top, items)), carried)
    }
}

fn rule(left: f32, length: f32, top: f32, height: f32) -> Item {
    Item::Fill(
        Rect::new(left, top + RULE_HEIGHT * height, length, 0.6),
        Color::BLACK,
    )
}

impl Flow<'_, '_> {
    pub(super) fn separator(&mut self) -> Outcome {
        let (top, height, column) = (
            self.y + self.owed,
            self.setter.separator_height(),
            self.area.column,
        );
        if top + height > self.bottom() + FIT && !self.must_place() {
            return Outcome::Nothing;
        }
        self.items.push(rule(
            column.left,
            RULE_LENGTH.min(column.width()),
            top,
            height,
        ));
        (self.y, self.owed, self.is_empty) = (top + height, 0.0, false);
        Outcome::Whole
    }
}
