//! A table in the flow: which rows go on this page, repeated headers, and tables that float.

use super::Table;
use super::rows::{Fit, Rows};
use crate::layout::anchor::{Anchor, Shift};
use crate::layout::display::{Artifact, Item, Tag};
use crate::layout::floats::{Floating, free_spans};
use crate::layout::flow::{Area, Flow, Outcome, Position, Stop};
use crate::layout::section::Span;

fn span_of(lines: &[f32]) -> Span {
    let ends = [lines[0], lines[lines.len() - 1]];
    Span {
        left: ends[0].min(ends[1]),
        right: ends[0].max(ends[1]),
    }
}

impl Flow<'_, '_> {
    /// With `holds_last`, its last row is to go with what follows.
    pub(in crate::layout) fn table(
        &mut self,
        table: &Table,
        at: &Position,
        holds_last: bool,
    ) -> Outcome {
        let is_start = at.row == 0 && at.cells.is_empty();
        let mut lines = table.grid_lines(self.area.column, self.setter.rules, self.area.is_cell());
        if let Some(anchor) = table.anchor {
            if is_start && self.float_table(table, anchor, &lines) {
                return Outcome::Whole;
            }
            // One that is too long to float runs on across pages like any other.
            let (own, column) = (span_of(&lines), self.area.column);
            let shift = match anchor.across.by {
                Shift::Center => (column.left + column.right - own.left - own.right) / 2.0,
                Shift::End => column.right - own.right,
                _ => 0.0,
            };
            lines.iter_mut().for_each(|line| *line += shift);
        }
        let top = self.clear_of_floats(&mut lines, self.y + self.owed);
        let saved = self.checkpoint();
        let (area, must_place) = (Area { top, ..self.area }, self.must_place());
        let starts_page = self.is_at_page_top();
        let mut rows = Rows::new(self.setter, table, lines, area);
        if at.row >= table.header_rows && !is_start {
            rows.repeat_header();
        }
        rows.resumed.clone_from(&at.cells);
        let rest = rows.fill(at.row, must_place, starts_page, holds_last);
        if rest
            .as_ref()
            .is_some_and(|(_, row, is_split)| *row == at.row && !is_split)
        {
            self.restore(&saved);
            return match rest {
                Some((Stop::Page, ..)) => Outcome::Broken(Stop::Page, at.clone()),
                _ => Outcome::Nothing,
            };
        }
        let (bottom, cells, items) = rows.finish();
        self.warn_of_overflow(bottom);
        self.items.extend(items);
        (self.y, self.owed, self.is_empty) = (bottom, 0.0, false);
        match rest {
            Some((stop, row, _)) => Outcome::Broken(
                stop,
                Position {
                    row,
                    cells,
                    ..Position::of(at.block)
                },
            ),
            None => Outcome::Whole,
        }
    }

    /// Moves a table aside of what floats at its top or, if there is no room, gives the height below that.
    fn clear_of_floats(&self, lines: &mut [f32], mut top: f32) -> f32 {
        let (own, column, start) = (span_of(lines), self.area.column, top);
        let room = Span {
            left: own.left.min(column.left),
            right: own.right.max(column.right),
        };
        while free_spans(&self.obstacles, own, top, top + 12.0).is_some() {
            let Some((spans, clear)) = free_spans(&self.obstacles, room, top, top + 12.0) else {
                break;
            };
            if let Some(free) = spans.iter().find(|span| span.width() >= own.width()) {
                let shift = own.left.min(free.right - own.width()).max(free.left) - own.left;
                lines.iter_mut().for_each(|line| *line += shift);
                break;
            }
            top = clear;
        }
        if top >= self.area.bottom && self.must_place() {
            start
        } else {
            top
        }
    }

    /// Fails if the table does not fit on what is left of the page.
    fn float_table(&mut self, table: &Table, mut anchor: Anchor, lines: &[f32]) -> bool {
        let (saved, own, column) = (self.checkpoint(), span_of(lines), self.area.column);
        let area = Area {
            bottom: self.setter.sheet.page.height,
            is_fresh: false,
            ..Area::unbounded(column, 0.0)
        };
        let mut rows = Rows::new(self.setter, table, lines.to_vec(), area);
        let is_whole = rows.fill(0, false, true, false).is_none();
        let (height, _, items) = rows.finish();
        let overhang = column.left - own.left;
        anchor.across.by = match anchor.across.by {
            _ if table.format.right_to_left => anchor.across.by,
            Shift::Points(points) => Shift::Points(points - overhang),
            Shift::Start => Shift::Points(-overhang),
            other => other,
        };
        self.float_here(&Floating {
            anchor,
            width: own.width(),
            height,
            overhang: [0.0; 4],
            items: [Item::shifted(-own.left, 0.0, items)].into(),
        });
        let fits = is_whole
            && self.floats.last().is_some_and(|float| {
                !float.follows_text() || float.frame.bottom() <= self.bottom()
            });
        match fits {
            true => self.is_empty = false,
            false => self.restore(&saved),
        }
        fits
    }
}

impl Rows<'_, '_> {
    fn repeat_header(&mut self) {
        let saved = self.checkpoint();
        self.tag(Tag::Artifact(Artifact::Repeat));
        let is_whole = (0..self.table.header_rows).all(|row| self.place(row, false) == Fit::Whole);
        self.close_merged();
        self.tag(Tag::End);
        // Its notes were given with its first showing.
        self.setter.footnotes.truncate(saved.footnotes);
        if !is_whole || self.y > (self.area.top + self.area.bottom) / 2.0 {
            self.restore(&saved);
        }
    }

    /// Places rows from `first` on. If some are left, returns why, the next row, and whether part of that is placed.
    fn fill(
        &mut self,
        first: usize,
        must_place: bool,
        starts_page: bool,
        holds_last: bool,
    ) -> Option<(Stop, usize, bool)> {
        let rows = &self.table.rows;
        // The latest row that a page may start with.
        let mut chance = (first, self.checkpoint());
        for (index, row) in rows.iter().enumerate().skip(first) {
            let breaks_page =
                self.area.is_body() && row.first_paragraph_asks(|format| format.page_break_before);
            if breaks_page && (index > first || !starts_page && self.resumed.is_empty()) {
                return Some((Stop::Page, index, false));
            }
            if index > first.max(self.table.header_rows) && !rows[index - 1].keeps_next() {
                chance = (index, self.checkpoint());
            }
            let is_stuck = must_place && chance.0 == first && !holds_last;
            let mut fit = if holds_last && index + 1 == rows.len() {
                Fit::Nothing
            } else {
                self.place(index, false)
            };
            // A header must not be left alone on a page, unless it fills the page.
            let follows_header = index == self.table.header_rows
                && self.y < (self.area.top + self.area.bottom) / 2.0;
            if fit == Fit::Nothing && is_stuck && (index == first || follows_header) {
                fit = self.place(index, true);
            }
            match fit {
                Fit::Whole => {}
                Fit::Split => return Some((Stop::Full, index, true)),
                Fit::Nothing if is_stuck => return Some((Stop::Full, index, false)),
                Fit::Nothing => {
                    self.restore(&chance.1);
                    return Some((Stop::Full, chance.0, false));
                }
            }
        }
        None
    }
}
