//! A paragraph: read into units, broken into lines, and placed.

mod breaking;
mod decorations;
mod drawing;
mod hyphenation;
mod phrases;
mod placing;
mod reading;
mod runs;
mod shaping;
mod stacking;

use std::ops::Range;
use std::rc::Rc;

use super::blocks::{Blocks, Widths};
use super::display::{Mark, Point};
use super::floats::Floating;
use super::host::Inset;
use super::structure::ElementId;
use crate::content::Destination;
use crate::document::alignment::Alignment;
use crate::document::color::Color;
use crate::document::numerals::Language;
use crate::fonts::{FaceId, Font};
use crate::resolve::format::{Border, ParagraphFormat, TabStop};
use crate::xml::NodeId;

pub struct Paragraph {
    /// With every indent and space in points.
    pub format: ParagraphFormat,
    pub style: Option<NodeId>,
    /// What the units stand for. A tab, a break or an inset has a character too.
    text: String,
    /// In reading order.
    units: Vec<Unit>,
    /// The first is the paragraph's mark.
    runs: Vec<Run>,
    /// The `w:p` of each paragraph in it, with its first unit. Hidden marks make several into one.
    sources: Vec<(NodeId, usize)>,
    /// How many units the list label has, and how it lines up with the indent.
    label: Option<(usize, Alignment)>,
    line_pitch: Option<f32>,
    is_changed: bool,
    /// It holds nothing but the end of a section.
    is_bare_break: bool,
    has_objects: bool,
    is_bidirectional: bool,
}

/// A glyph, or something else that takes a place in the line.
#[derive(Clone, Copy)]
struct Unit {
    kind: Kind,
    /// A line may start here.
    breaks: bool,
    /// Its advance ends in the gap between East Asian and Western text.
    has_gap: bool,
    /// The embedding level: odd is right to left.
    level: u8,
    face: FaceId,
    glyph: u16,
    run: u32,
    /// Its offset in the text.
    cluster: u32,
    advance: f32,
    offset: Point,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Glyph,
    Space,
    /// Its advance counts only at the end of a line.
    SoftHyphen,
    Tab,
    LineBreak,
    ColumnBreak,
    PageBreak,
    Inset,
    /// Its run's object takes no room.
    Anchor,
}

#[derive(Clone)]
struct Run {
    font: Rc<Font>,
    /// What it asks of its line, the font's leading included.
    ascent: f32,
    descent: f32,
    /// As drawn.
    size: f32,
    stretch: f32,
    raise: f32,
    color: Color,
    language: Language,
    /// `None` where the document does not say.
    has_east_asian_language: Option<bool>,
    decoration: Option<Rc<Decoration>>,
    /// Where it starts in the paragraph's `text`, and in the text of its source.
    start: usize,
    source_offset: usize,
    object: Option<Rc<Object>>,
    element: Option<ElementId>,
}

#[derive(Default, PartialEq)]
struct Decoration {
    /// Word's name for its kind.
    underline: Option<(Rc<str>, Color)>,
    strikes: u8,
    background: Option<Color>,
    border: Option<Border>,
    link: Option<Rc<Destination>>,
    is_changed: bool,
}

enum Object {
    Inset(Inset),
    Float(Floating),
    Footnote(Rc<Blocks>),
    Mark(Mark),
    /// A tab that goes to the middle or the end of the line, wherever the stops are.
    Tab(TabStop),
}

impl Unit {
    fn is_visible(&self) -> bool {
        matches!(self.kind, Kind::Glyph | Kind::Inset)
    }

    fn width(&self) -> f32 {
        if self.kind == Kind::SoftHyphen {
            0.0
        } else {
            self.advance
        }
    }
}

impl Paragraph {
    fn run(&self, unit: &Unit) -> &Run {
        &self.runs[unit.run as usize]
    }

    fn character(&self, unit: &Unit) -> char {
        self.text[unit.cluster as usize..]
            .chars()
            .next()
            .unwrap_or(' ')
    }

    /// Each object with the index of its unit.
    fn objects(&self, units: Range<usize>) -> impl Iterator<Item = (usize, &Object)> {
        let units = if self.has_objects { units } else { 0..0 };
        units
            .filter(|index| self.units[*index].kind == Kind::Anchor)
            .filter_map(|index| Some((index, self.run(&self.units[index]).object.as_deref()?)))
    }

    pub fn widths(&self) -> Widths {
        let format = &self.format;
        let (mut widths, mut word, mut line) = (
            Widths::default(),
            format.indent_first_line,
            format.indent_first_line,
        );
        let label = self.label.map_or(0, |(count, _)| count);
        for (index, unit) in self.units.iter().enumerate() {
            match unit.kind {
                Kind::LineBreak | Kind::ColumnBreak | Kind::PageBreak => (word, line) = (0.0, 0.0),
                Kind::Tab => {
                    (word, line) = (
                        0.0,
                        if line < 0.0 {
                            0.0
                        } else {
                            line + 36.0 - line % 36.0
                        },
                    )
                }
                _ => {
                    word = if unit.breaks && !self.is_automatic_hyphen(index.saturating_sub(1)) {
                        0.0
                    } else {
                        word
                    } + unit.width();
                    line += unit.width();
                }
            }
            if unit.is_visible() {
                widths = widths.max(Widths {
                    least: word,
                    most: line,
                });
            }
        }
        let indents = (format.indent_left + format.indent_right).max(0.0);
        match self.units[label..].iter().any(|unit| unit.is_visible()) || label == 0 {
            true => widths.plus(indents),
            // A label with no text after it needs no room out to the indent, as Word's stored grids show.
            false => Widths {
                least: 0.0,
                ..widths.plus(indents)
            },
        }
    }
}
