//! Setting rows one under another, with cells that split across pages and cells that span rows.

use super::{Cell, Row, Table};
use crate::layout::borders::{self, thickness};
use crate::layout::display::{Item, Rect, Tag, Transform};
use crate::layout::flow::{Area, AreaKind, FIT, Position, Top};
use crate::layout::section::Span;
use crate::layout::setter::Setter;
use crate::resolve::tables::CellAlignment;
use crate::xml::NodeId;

type Resumed = Vec<(NodeId, Option<Position>)>;

/// The part of a table that is on one page.
pub struct Rows<'s, 'a> {
    pub setter: &'s mut Setter<'a>,
    pub table: &'s Table,
    lines: Vec<f32>,
    pub area: Area,
    pub y: f32,
    /// What is left of the cells that an earlier page began.
    pub resumed: Resumed,
    /// Merged cells that have begun and not ended.
    open: Vec<Open>,
    /// Shading, content and borders.
    layers: [Vec<Item>; 3],
    /// The bottom borders of the last row, which are drawn only if no row follows, and their thickness.
    closing: (Vec<Item>, f32),
}

#[derive(Clone, Copy)]
struct Open {
    origin: (usize, usize),
    /// The row that it starts in on this page, and that row's top.
    row: usize,
    top: f32,
}

pub struct Checkpoint {
    y: f32,
    resumed: Resumed,
    open: Vec<Open>,
    layers: [usize; 3],
    closing: (Vec<Item>, f32),
    pub footnotes: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fit {
    Whole,
    Split,
    Nothing,
}

/// A cell's content, before the row's height is known.
struct Set {
    open: Open,
    items: Vec<Item>,
    bottom: f32,
    is_empty: bool,
    rest: Option<Position>,
}

impl<'s, 'a> Rows<'s, 'a> {
    pub fn new(setter: &'s mut Setter<'a>, table: &'s Table, lines: Vec<f32>, area: Area) -> Self {
        Rows {
            setter,
            table,
            lines,
            area,
            y: area.top,
            resumed: Vec::new(),
            open: Vec::new(),
            layers: Default::default(),
            closing: Default::default(),
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            y: self.y,
            resumed: self.resumed.clone(),
            open: self.open.clone(),
            layers: self.layers.each_ref().map(Vec::len),
            closing: self.closing.clone(),
            footnotes: self.setter.footnotes.count(),
        }
    }

    pub fn restore(&mut self, saved: &Checkpoint) {
        (self.y, self.resumed, self.open, self.closing) = (
            saved.y,
            saved.resumed.clone(),
            saved.open.clone(),
            saved.closing.clone(),
        );
        self.layers
            .iter_mut()
            .zip(saved.layers)
            .for_each(|(layer, length)| layer.truncate(length));
        self.setter.footnotes.truncate(saved.footnotes);
    }

    /// Its bottom, what is left of the cells that go on, and its items.
    pub fn finish(mut self) -> (f32, Resumed, Vec<Item>) {
        self.close_merged();
        let items = self.layers.into_iter().flatten().chain(self.closing.0);
        (self.y + self.closing.1, self.resumed, items.collect())
    }

    /// Adds a tag among the cells' content.
    pub fn tag(&mut self, tag: Tag) {
        self.layers[1].push(Item::Tag(tag));
    }

    fn bottom(&self) -> f32 {
        self.area.bottom_above(&self.setter.footnotes)
    }

    /// With `is_forced`, some of the row is placed whether or not it fits.
    pub fn place(&mut self, index: usize, is_forced: bool) -> Fit {
        let (table, row, top) = (self.table, &self.table.rows[index], self.y);
        let (known, footnotes) = (self.open.len(), self.setter.footnotes.count());
        for cell in &row.cells {
            let origin = table.origin(index, cell.columns.start).filter(|origin| {
                origin.0 == index || self.open.iter().all(|open| open.origin != *origin)
            });
            self.open.extend(origin.map(|origin| Open {
                origin,
                row: index,
                top,
            }));
        }
        let ending: Vec<Open> = self
            .open
            .iter()
            .copied()
            .filter(|open| table.cell(open.origin).rows.end <= index + 1)
            .collect();
        let is_resumed = ending
            .iter()
            .any(|open| open.origin.0 == index && self.progress(table.cell(open.origin)).is_some());
        let below = row.margins[1] + row.borders[1];
        let limit = if row.is_exact {
            f32::INFINITY
        } else {
            self.bottom() - below
        };
        let cells: Vec<Set> = ending
            .into_iter()
            .map(|open| self.set(open, limit, is_forced))
            .collect();
        let is_split = cells.iter().any(|cell| cell.rest.is_some());
        let content = cells
            .iter()
            .map(|cell| {
                if cell.rest.is_some() {
                    cell.bottom
                } else {
                    cell.bottom.min(limit.max(top))
                }
            })
            .fold(top + row.borders[0] + row.margins[0], f32::max)
            + row.margins[1];
        let least = match row.is_exact {
            true => top + row.least_height,
            false if is_resumed => top,
            false => top + row.borders[0] + row.margins[0] + row.least_height + row.margins[1],
        };
        let mut bottom = if row.is_exact {
            least
        } else {
            content.max(least)
        };
        let is_stranded = cells
            .iter()
            .any(|cell| cell.is_empty && cell.rest.is_some());
        if !is_forced
            && (bottom + row.borders[1] > self.bottom() + FIT
                || is_split && (row.cannot_split || is_stranded))
        {
            self.open.truncate(known);
            self.setter.footnotes.truncate(footnotes);
            return Fit::Nothing;
        }
        if !row.is_exact {
            bottom = bottom.min(self.bottom()).max(
                cells
                    .iter()
                    .filter(|_| is_forced)
                    .map(|cell| cell.bottom)
                    .fold(content, f32::max),
            );
        }
        self.open
            .retain(|open| table.cell(open.origin).rows.end > index + 1);
        self.closing = (Vec::new(), row.borders[1]);
        self.y = bottom;
        for cell in cells {
            self.draw(cell, row, is_split);
        }
        if is_split { Fit::Split } else { Fit::Whole }
    }

    /// Ends the page's part of each merged cell that goes on.
    pub fn close_merged(&mut self) {
        for open in std::mem::take(&mut self.open) {
            let row = &self.table.rows[open.row];
            let cell = self.set(open, self.y - row.margins[1], false);
            self.draw(cell, row, true);
        }
    }

    fn progress(&self, cell: &Cell) -> Option<&Option<Position>> {
        self.resumed
            .iter()
            .find(|(node, _)| *node == cell.node)
            .map(|(_, rest)| rest)
    }

    /// A cell's left and right sides on the page, and the indexes of those sides in its format.
    fn sides(&self, cell: &Cell) -> (Span, [usize; 2]) {
        let (ends, spacing) = (
            [self.lines[cell.columns.start], self.lines[cell.columns.end]],
            self.table.format.cell_spacing,
        );
        let span = Span {
            left: ends[0].min(ends[1]) + spacing,
            right: ends[0].max(ends[1]) - spacing,
        };
        (
            span,
            if self.table.format.right_to_left {
                [1, 3]
            } else {
                [3, 1]
            },
        )
    }

    fn text_span(&self, cell: &Cell) -> Span {
        let (span, sides) = self.sides(cell);
        let [left, right] = sides
            .map(|side| cell.format.margins[side].max(thickness(cell.format.borders[side]) / 2.0));
        Span::new(span.left + left, (span.width() - left - right).max(1.0))
    }

    fn text_top(&self, open: Open) -> f32 {
        let row = &self.table.rows[open.row];
        open.top + row.borders[0] + row.margins[0]
    }

    fn set(&mut self, open: Open, bottom: f32, is_forced: bool) -> Set {
        let (cell, top) = (self.table.cell(open.origin), self.text_top(open));
        let mut set = Set {
            open,
            items: Vec::new(),
            bottom: top,
            is_empty: false,
            rest: None,
        };
        let from = match self.progress(cell) {
            Some(None) => return set,
            // Turned text is set once its row's height is known.
            _ if cell.format.turn != 0.0 => {
                return Set {
                    bottom: top + cell.blocks.widths().least,
                    ..set
                };
            }
            Some(Some(rest)) => rest.clone(),
            None => Position::default(),
        };
        let top_kind = if from == Position::default() {
            Top::Start
        } else {
            Top::Flowed
        };
        let kind = if matches!(self.area.kind, AreaKind::Other | AreaKind::OtherCell)
            || bottom.is_infinite()
        {
            AreaKind::OtherCell
        } else {
            AreaKind::Cell
        };
        let area = Area {
            column: self.text_span(cell),
            top,
            bottom,
            kind,
            top_kind,
            is_fresh: is_forced,
            owed: 0.0,
        };
        let mut filled = self.setter.fill(&cell.blocks, from, area, Vec::new());
        set.rest = filled.rest.take().map(|(_, rest)| rest);
        set.bottom = if set.rest.is_some() {
            filled.bottom
        } else {
            filled.bottom_with_floats()
        };
        Set {
            is_empty: filled.is_empty,
            items: filled.into_items(),
            ..set
        }
    }

    /// Draws a cell that ends at the present height, in `last`. With `goes_on`, notes what is left of it.
    fn draw(&mut self, set: Set, last: &Row, goes_on: bool) {
        let (cell, spacing) = (
            self.table.cell(set.open.origin),
            self.table.format.cell_spacing,
        );
        let (format, (span, [left, right])) = (&cell.format, self.sides(cell));
        let (top, bottom) = (set.open.top + spacing, self.y - spacing);
        let outer = Rect::new(span.left, top, span.width(), bottom - top);
        let (text, text_top) = (self.text_span(cell), self.text_top(set.open));
        let inner = Rect::new(
            text.left,
            text_top,
            text.width(),
            (self.y - last.margins[1] - text_top).max(1.0),
        );
        let share = match format.alignment {
            _ if set.rest.is_some() => 0.0,
            CellAlignment::Top => 0.0,
            CellAlignment::Middle => 0.5,
            CellAlignment::Bottom => 1.0,
        };
        let drop = share * (inner.bottom() - set.bottom).max(0.0);
        let turned = (format.turn != 0.0 && self.progress(cell).is_none())
            .then(|| self.turned(cell, inner, share));
        let [shading, content, rules] = &mut self.layers;
        shading.extend(format.shading.map(|color| Item::Fill(outer, color)));
        shading.push(Item::extent(cell.node, outer));
        content.extend(turned);
        let is_clipped = last.is_exact && set.bottom > bottom + FIT;
        match drop > 0.0 || is_clipped {
            true => content.push(Item::group(
                Transform::from_translate(0.0, drop),
                is_clipped.then_some(outer),
                set.items,
            )),
            false => content.extend(set.items),
        }
        let [half_left, half_right] =
            [left, right].map(|side| thickness(format.borders[side]) / 2.0);
        for (side, x) in [
            (left, span.left - half_left),
            (right, span.right - half_right),
        ] {
            format.borders[side]
                .into_iter()
                .for_each(|border| borders::vertical(border, x, top, bottom, rules));
        }
        let across = |side: usize, y: f32, items: &mut Vec<Item>| {
            format.borders[side].into_iter().for_each(|border| {
                borders::horizontal(
                    border,
                    span.left - half_left,
                    span.right + half_right,
                    y,
                    items,
                )
            });
        };
        across(0, top, rules);
        across(
            2,
            bottom,
            if cell.shares_bottom {
                &mut self.closing.0
            } else {
                rules
            },
        );
        self.resumed.retain(|(node, _)| *node != cell.node);
        self.resumed
            .extend(goes_on.then_some((cell.node, set.rest)));
    }

    fn turned(&mut self, cell: &Cell, inner: Rect, share: f32) -> Item {
        let inset = self.setter.set_in_box(&cell.blocks, inner.height);
        let offset = share * (inner.width - inset.descent).max(0.0);
        let corner = if cell.format.turn > 0.0 {
            (inner.right() - offset, inner.y)
        } else {
            (inner.x + offset, inner.bottom())
        };
        Item::group(
            Transform::from_rotate(cell.format.turn).post_translate(corner.0, corner.1),
            None,
            inset.items,
        )
    }
}
