//! Lines one under another: their heights, and their way around what floats.

use std::ops::Range;

use super::breaking::{Ending, Line, Measure};
use super::{Kind, Object, Paragraph};
use crate::layout::floats::{Obstacle, free_spans};
use crate::layout::section::Span;
use crate::resolve::format::LineSpacing;
use crate::units::LARGEST_PAGE;

/// Where the baseline is in a line of exact height.
const EXACT_ASCENT: f32 = 0.8;

/// Lines at one height: one, or one on each side of something that floats.
pub struct Band {
    pub lines: Vec<Line>,
    pub top: f32,
    pub height: Height,
}

#[derive(Clone, Copy)]
pub struct Height {
    pub whole: f32,
    /// From the top.
    pub baseline: f32,
    /// The part that must fit on the page. Spacing below the text need not.
    pub needed: f32,
}

impl Band {
    pub fn last(&self) -> &Line {
        &self.lines[self.lines.len() - 1]
    }

    pub fn units(&self) -> Range<usize> {
        self.lines[0].units.start..self.last().units.end
    }

    pub fn bottom(&self) -> f32 {
        self.top + self.height.whole
    }
}

/// Where a paragraph's lines go.
#[derive(Clone, Copy)]
pub struct Site<'o> {
    pub measure: Measure,
    pub column: Span,
    pub top: f32,
    /// The space above `top`, which goes past an obstacle with the first line.
    pub before: f32,
    pub bottom: f32,
    pub obstacles: &'o [Obstacle],
}

impl Paragraph {
    /// From a unit to the end, a page or column break, or two lines past the bottom.
    pub(super) fn bands(&self, mut from: usize, site: Site) -> Vec<Band> {
        let (mut bands, mut top, mut beyond) = (Vec::new(), site.top, 0);
        loop {
            let band = self.band(from, top, site);
            (from, top) = (band.units().end, band.bottom());
            beyond += usize::from(band.top + band.height.needed > site.bottom);
            let ends = matches!(
                band.last().ending,
                Ending::Paragraph | Ending::Page | Ending::Column
            );
            bands.push(band);
            if ends || beyond > 2 {
                return bands;
            }
        }
    }

    fn band(&self, from: usize, mut top: f32, site: Site) -> Band {
        let room = self.room(from, site.column.width());
        let whole = self.break_line(from, room, site.measure);
        let height = self.height(whole.units.clone(), whole.ending);
        // Turns a span on the page into one from the leading edge, and back.
        let mirrored = self.format.right_to_left;
        let on_page = match mirrored {
            true => Span {
                left: site.column.right - room.right,
                right: site.column.right - room.left,
            },
            false => Span {
                left: site.column.left + room.left,
                right: site.column.left + room.right,
            },
        };
        let before = if from == 0 { site.before } else { 0.0 };
        while let Some((mut spans, clear)) =
            free_spans(site.obstacles, on_page, top - before, top + height.whole)
        {
            if mirrored {
                spans.reverse();
            }
            let mut lines: Vec<Line> = Vec::new();
            for span in spans {
                let left = if mirrored {
                    site.column.right - span.right
                } else {
                    span.left - site.column.left
                };
                let mut free = Span::new(left, span.width());
                if from == 0 && lines.is_empty() && left > room.left {
                    free.left += self.format.indent_first_line.max(0.0);
                }
                let line = self.break_line(
                    lines.last().map_or(from, |last| last.units.end),
                    free,
                    site.measure,
                );
                let ending = line.ending;
                // A line that was squeezed, or whose last sign hangs, fits. One thing that is too wide does not.
                let has_several = self.units[line.units.clone()]
                    .iter()
                    .filter(|own| own.is_visible())
                    .nth(1)
                    .is_some();
                if ending != Ending::Cut && (has_several || line.end <= line.room.right + 1.0) {
                    lines.push(line);
                    if ending != Ending::Wrapped {
                        break;
                    }
                }
            }
            if let Some(last) = lines.last() {
                let height = self.height(from..last.units.end, last.ending);
                return Band { lines, top, height };
            }
            top = clear + before;
        }
        Band {
            lines: vec![whole],
            top,
            height,
        }
    }

    /// Spaces and tabs ask nothing of a line, nor does the paragraph's mark unless it is alone.
    /// A list label or a picture can make a line taller, but line spacing multiplies only the text's height.
    fn height(&self, units: Range<usize>, ending: Ending) -> Height {
        let label = self.label.map_or(0, |(count, _)| count);
        let (mut text, mut insets, mut has_text) = ([0.0f32; 2], [0.0f32; 2], false);
        let (mut latest, mut label_ascent) = (u32::MAX, 0.0f32);
        for (index, unit) in units.clone().zip(&self.units[units.clone()]) {
            if !unit.is_visible() || std::mem::replace(&mut latest, unit.run) == unit.run {
                continue;
            }
            let run = self.run(unit);
            match run.object.as_deref() {
                Some(Object::Inset(inset)) => {
                    insets = [
                        insets[0].max(inset.ascent + run.raise),
                        insets[1].max(inset.descent - run.raise),
                    ]
                }
                _ if index < label => label_ascent = label_ascent.max(run.ascent),
                _ => (text, has_text) = ([text[0].max(run.ascent), text[1].max(run.descent)], true),
            }
        }
        let mut font_height = text[0] + text[1];
        if !has_text {
            let closing = self.units[units]
                .iter()
                .rfind(|unit| unit.kind == Kind::LineBreak && ending == Ending::Line);
            let run = closing.map_or(&self.runs[0], |unit| self.run(unit));
            font_height = run.ascent + run.descent;
            text = [
                text[0].max(run.ascent),
                if insets[0] > run.ascent {
                    0.0
                } else {
                    run.descent
                },
            ];
        }
        let (ascent, descent) = (
            text[0].max(insets[0]).max(label_ascent),
            text[1].max(insets[1]),
        );
        let natural = ascent + descent;
        let (whole, baseline) = match (self.format.line_spacing, self.line_pitch) {
            (LineSpacing::Exact(height), _) => (height, EXACT_ASCENT * height),
            (spacing, Some(pitch)) => {
                let snapped = (natural / pitch - 0.001).ceil().max(1.0) * pitch;
                match spacing {
                    LineSpacing::Multiple(lines) => {
                        let whole = snapped.max(lines * pitch);
                        (whole, ascent + (whole - natural) / 2.0)
                    }
                    LineSpacing::AtLeast(least) | LineSpacing::Exact(least) => (
                        snapped.max(least),
                        ascent + (snapped - natural) / 2.0 + (least - snapped).max(0.0),
                    ),
                }
            }
            (LineSpacing::AtLeast(least), None) => {
                (natural.max(least), natural.max(least) - descent)
            }
            (LineSpacing::Multiple(lines), None) => {
                let extra = (lines - 1.0) * font_height;
                (natural + extra, ascent + extra.min(0.0))
            }
        };
        let whole = whole.clamp(0.05, 2.0 * LARGEST_PAGE);
        let needed = if matches!(self.format.line_spacing, LineSpacing::Exact(_)) {
            whole
        } else {
            whole.min(baseline + descent)
        };
        Height {
            whole,
            baseline,
            needed,
        }
    }
}
