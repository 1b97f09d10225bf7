//! A paragraph in the flow: the space around it, how many of its lines fit, its borders and its floats.

use std::rc::Rc;

use super::breaking::{Ending, Measure};
use super::stacking::{Band, Site};
use super::{Object, Paragraph};
use crate::layout::blocks::Block;
use crate::layout::borders::{self, extent};
use crate::layout::display::{Item, Mark, Point, Rect};
use crate::layout::floats::Base;
use crate::layout::flow::{FIT, Flow, Outcome, Position, Stop, Top};
use crate::resolve::format::{Border, Sides};
use crate::xml::NodeId;

/// What a paragraph's neighbours leave of its spacing and borders.
struct Edges {
    before: f32,
    after: f32,
    borders: Sides<Option<Border>>,
    /// It shares a frame, or shading, with the paragraph before.
    joins: bool,
}

impl Paragraph {
    fn edges(
        &self,
        [previous, next]: &[Option<Block>; 2],
        is_first: bool,
        outer_styles: Option<[Option<NodeId>; 2]>,
    ) -> Edges {
        let format = &self.format;
        let [above, below] = [previous, next].map(|block| match block {
            Some(Block::Paragraph(other)) => Some(&**other),
            _ => None,
        });
        let outline = |of: &Paragraph| {
            (
                of.format.borders,
                of.format.indent_left + of.format.indent_first_line.min(0.0),
                of.format.indent_right,
            )
        };
        let is_alike =
            |other: Option<&Paragraph>| other.is_some_and(|other| outline(other) == outline(self));
        let in_table_below = match next {
            Some(Block::Table(table)) => table.first_paragraph(),
            _ => None,
        };
        let space = |side: usize, own: f32, other: Option<&Paragraph>, is_outermost: bool| {
            let met = other.or(in_table_below.as_deref().filter(|_| side == 1));
            let same_style = met
                .map(|other| other.style)
                .or(outer_styles.filter(|_| is_outermost).map(|own| own[side]))
                == Some(self.style);
            let same_list =
                self.label.is_some() && other.is_some_and(|other| other.label.is_some());
            let vanishes = format.contextual_spacing && same_style
                || format.setting.automatic_space[side] && (same_list || is_outermost);
            if vanishes { 0.0 } else { own }
        };
        let [top, right, bottom, left] = format.borders;
        Edges {
            before: space(0, format.space_before, above, is_first),
            after: space(1, format.space_after, below, next.is_none()),
            borders: [
                if is_alike(above) {
                    format.border_between
                } else {
                    top
                },
                right,
                bottom.filter(|_| !is_alike(below)),
                left,
            ],
            joins: is_alike(above)
                && above.is_some_and(|above| {
                    format.borders != [None; 4] || above.format.shading == format.shading
                }),
        }
    }

    /// The offset in its source's text at which a unit starts.
    fn source_offset(&self, index: usize) -> usize {
        self.units.get(index).map_or(usize::MAX, |unit| {
            let run = self.run(unit);
            run.source_offset + unit.cluster as usize - run.start
        })
    }
}

impl Flow<'_, '_> {
    /// With `holds_last`, its last line is to go with what follows.
    pub(in crate::layout) fn paragraph(
        &mut self,
        paragraph: &Rc<Paragraph>,
        at: &Position,
        holds_last: bool,
    ) -> Outcome {
        let (format, from, rules) = (&paragraph.format, at.unit, self.setter.rules);
        if from == 0 && format.page_break_before && self.area.is_body() && !self.is_at_page_top() {
            return Outcome::Broken(Stop::Page, at.clone());
        }
        let neighbours = self.neighbours(at.block);
        let mut edges = paragraph.edges(&neighbours, at.block == 0, self.blocks.outer_styles.get());
        if from > 0 || paragraph.is_bare_break {
            (edges.before, edges.borders[0], edges.joins) = (0.0, None, false);
        }
        // The space after the last paragraph of the page before counts towards it.
        let beyond = |spent: f32| {
            if rules.adds_spacing {
                edges.before
            } else {
                (edges.before - spent).max(0.0)
            }
        };
        let before = match (self.area.top_kind, &neighbours[0]) {
            _ if !self.is_empty => edges.before,
            (Top::Start, _) => edges.before,
            (Top::Section(spent), _) => beyond(spent),
            // Since Word 2013, no page that a paragraph asks for starts with its space, as Word's PDFs show.
            _ if !format.page_break_before || rules.is_modern && self.area.is_body() => 0.0,
            (_, Some(Block::Paragraph(above))) => beyond(above.format.space_after),
            _ => edges.before,
        };
        let top = self.y
            + if rules.adds_spacing {
                self.owed + before
            } else {
                self.owed.max(before)
            };
        let (mut bands, saved) = (
            self.stack(paragraph, from, top + extent(edges.borders[0]), before),
            self.checkpoint(),
        );
        if self.anchor_floats(paragraph, &bands, top - before) {
            if !self.floats_fit(&saved) && !self.must_place() {
                self.restore(&saved);
                return Outcome::Nothing;
            }
            bands = self.stack(paragraph, from, top + extent(edges.borders[0]), before);
        }
        // Text that has nowhere else to go runs over what floats, and not off the page.
        if self.must_place()
            && bands[0].top
                > self.setter.sheet.page.height.max(top) - bands[0].height.whole.min(1.0)
            && self.area.is_body()
        {
            let obstacles = std::mem::take(&mut self.obstacles);
            bands = self.stack(paragraph, from, top, before);
            self.obstacles = obstacles;
        }
        // An empty paragraph that only ends a section takes no room after text.
        if paragraph.is_bare_break && !self.is_empty && self.area.is_body() {
            self.mark_sources(paragraph, 0..paragraph.units.len(), true, self.y);
            return Outcome::Whole;
        }
        // The space after a cell's last paragraph is part of its row, so it has to fit too.
        let ends_cell = self.area.is_cell() && neighbours[1].is_none();
        let count = self.count_fitting(
            paragraph,
            &bands,
            from,
            extent(edges.borders[2]) + if ends_cell { edges.after } else { 0.0 },
            holds_last,
        );
        let Some(last) = bands[..count].last() else {
            self.restore(&saved);
            return Outcome::Nothing;
        };
        let (end, ending, is_whole) = (
            last.units().end,
            last.last().ending,
            paragraph.ends_with(last.last(), rules),
        );
        self.drop_floats(&saved, |unit| unit >= end);
        edges.borders[2] = edges.borders[2].filter(|_| is_whole);
        let frame_top = if edges.joins && !self.is_empty {
            self.y
        } else {
            bands[0].top - extent(edges.borders[0])
        };
        self.draw(paragraph, &bands[..count], &edges, frame_top);
        self.mark_sources(paragraph, from..end, is_whole, bands[0].top);
        (self.y, self.owed, self.is_empty) = (
            last.bottom() + extent(edges.borders[2]),
            if is_whole { edges.after } else { 0.0 },
            false,
        );
        let rest = if is_whole {
            Position::of(at.block + 1)
        } else {
            Position {
                unit: end,
                ..Position::of(at.block)
            }
        };
        match ending {
            Ending::Page => Outcome::Broken(Stop::Page, rest),
            Ending::Column => Outcome::Broken(Stop::Column, rest),
            _ if is_whole => Outcome::Whole,
            _ => Outcome::Broken(Stop::Full, rest),
        }
    }

    fn measure(&self) -> Measure {
        Measure {
            rules: self.setter.rules,
            column: self.area.column.width(),
            is_body: self.area.is_body(),
        }
    }

    fn stack(&self, paragraph: &Paragraph, from: usize, top: f32, before: f32) -> Vec<Band> {
        paragraph.bands(
            from,
            Site {
                measure: self.measure(),
                column: self.area.column,
                top,
                before,
                bottom: self.area.bottom,
                obstacles: &self.obstacles,
            },
        )
    }

    /// Returns whether text must now go around something.
    fn anchor_floats(&mut self, paragraph: &Paragraph, bands: &[Band], top: f32) -> bool {
        let (known, column) = (self.obstacles.len(), self.area.column);
        for (band, line) in bands
            .iter()
            .flat_map(|band| band.lines.iter().map(move |line| (band, line)))
        {
            for (index, object) in paragraph.objects(line.units.clone()) {
                let Object::Float(floating) = object else {
                    continue;
                };
                let placed = paragraph.arrange(line, column, self.measure());
                let x = placed
                    .iter()
                    .find(|unit| unit.index == index)
                    .map_or(column.left, |unit| unit.x);
                self.float(
                    floating,
                    Base {
                        paragraph: top,
                        character: Point { x, y: band.top },
                    },
                    index,
                );
            }
        }
        self.obstacles.len() > known
    }

    /// How many of `bands` go here, with their footnotes.
    fn count_fitting(
        &mut self,
        paragraph: &Paragraph,
        bands: &[Band],
        from: usize,
        below: f32,
        holds_last: bool,
    ) -> usize {
        let (format, rules) = (&paragraph.format, self.setter.rules);
        let mut notes = vec![self.setter.footnotes.count()];
        for (index, band) in bands.iter().enumerate() {
            let bottom = if below > 0.0 && index + 1 == bands.len() {
                band.bottom() + below
            } else {
                band.top + band.height.needed
            };
            let is_forced = index == 0 && self.must_place();
            let mut cited =
                paragraph
                    .objects(band.units())
                    .filter_map(|(_, object)| match object {
                        Object::Footnote(note) => Some(note),
                        _ => None,
                    });
            if bottom > self.bottom() + FIT {
                if !is_forced {
                    break;
                }
                self.warn_of_overflow(bottom);
            }
            if !cited.all(|note| self.setter.cite(note, bottom, is_forced)) {
                break;
            }
            notes.push(self.setter.footnotes.count());
        }
        let (fitting, total) = (notes.len() - 1, bands.len());
        let is_complete = paragraph.ends_with(bands[total - 1].last(), rules);
        let mut count = if holds_last {
            fitting.min(total - 1)
        } else {
            fitting
        };
        if count < total {
            // Before Word 2013, a row splits between any two lines, as Word's PDFs show.
            if !format.setting.allows_widows && (rules.is_modern || !self.area.is_cell()) {
                count -= usize::from(is_complete && count + 1 == total && count > 0);
                count -= usize::from(from == 0 && count == 1);
            }
            if format.keep_lines && from == 0 {
                count = 0;
            }
        }
        if count == 0 && self.must_place() && !holds_last {
            count = fitting;
        }
        self.setter.footnotes.truncate(notes[count]);
        count
    }

    fn draw(&mut self, paragraph: &Paragraph, bands: &[Band], edges: &Edges, top: f32) {
        let (format, column, measure) = (&paragraph.format, self.area.column, self.measure());
        let (mut sides, mut indents) = (
            edges.borders,
            [
                format.indent_left + format.indent_first_line.min(0.0),
                format.indent_right,
            ],
        );
        if format.right_to_left {
            sides.swap(1, 3);
            indents.reverse();
        }
        let (left, right) = (
            column.left + indents[0] - extent(sides[3]),
            column.right - indents[1] + extent(sides[1]),
        );
        let bottom = bands[bands.len() - 1].bottom() + extent(sides[2]);
        let outer = Rect::new(left, top, right - left, bottom - top);
        self.items
            .extend(format.shading.map(|color| Item::Fill(outer, color)));
        borders::frame(outer, sides, &mut self.items);
        let sources = paragraph.sources.iter();
        self.items
            .extend(sources.map(|(source, _)| Item::extent(*source, outer)));
        for band in bands {
            let baseline = band.top + band.height.baseline;
            for line in &band.lines {
                let placed = paragraph.arrange(line, column, measure);
                paragraph.draw_line(self.setter, line, &placed, baseline, &mut self.items);
            }
            let is_changed = |unit: &super::Unit| {
                paragraph
                    .run(unit)
                    .decoration
                    .as_ref()
                    .is_some_and(|own| own.is_changed)
            };
            if paragraph.is_changed && band.last().ending == Ending::Paragraph
                || paragraph.units[band.units()].iter().any(is_changed)
            {
                self.items.push(Item::Mark(
                    Point {
                        x: column.left,
                        y: band.top,
                    },
                    Mark::Change(band.height.whole),
                ));
            }
            if self.area.is_body()
                && !format.setting.skips_line_numbers
                && self.setter.section.child("w:lnNumType").is_some()
            {
                self.items.push(Item::Mark(
                    Point {
                        x: column.left,
                        y: baseline,
                    },
                    Mark::Line,
                ));
            }
        }
    }

    /// Notes which part of each source's text these units are.
    fn mark_sources(
        &mut self,
        paragraph: &Paragraph,
        units: std::ops::Range<usize>,
        is_whole: bool,
        y: f32,
    ) {
        for (index, &(source, first)) in paragraph.sources.iter().enumerate() {
            let end = paragraph.sources.get(index + 1).map(|(_, next)| *next);
            if (first >= units.end && !is_whole)
                || end.is_some_and(|end| end <= units.start && units.start > 0)
            {
                continue;
            }
            let from = if units.start <= first {
                0
            } else {
                paragraph.source_offset(units.start)
            };
            let to = if is_whole || end.is_some_and(|end| end <= units.end) {
                usize::MAX
            } else {
                paragraph.source_offset(units.end)
            };
            self.items.push(Item::Mark(
                Point {
                    x: self.area.column.left,
                    y,
                },
                Mark::Paragraph(source, from..to),
            ));
        }
    }
}
