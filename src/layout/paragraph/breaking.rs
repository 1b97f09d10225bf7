//! Filling one line: tab stops, and the last place where it may break.
//!
//! Positions are measured from the column's leading edge, which is its right one in a right-to-left paragraph.

use std::ops::Range;

use super::shaping::SCRIPT_GAP;
use super::{Kind, Object, Paragraph};
use crate::document::alignment::Alignment;
use crate::layout::rules::Rules;
use crate::layout::scripts::{is_compressible, may_hang};
use crate::layout::section::Span;
use crate::resolve::format::TabStop;
use crate::units::LARGEST_PAGE;

/// Rounding must not wrap a line that fits exactly.
const SLACK: f32 = 0.02;

/// Since Word 2013, the spaces of a justified line give up this much of their width to fit another word.
const SPACE_SHRINK: f32 = 0.25;

/// How much less a justified line minds wider spaces than narrower ones.
const STRETCH_TOLERANCE: f32 = 1.7;

/// How much narrower a line could be set.
#[derive(Default)]
struct Give {
    /// The whole width of the spaces that may shrink.
    spaces: f32,
    /// The blank parts of East Asian text.
    blanks: f32,
}

impl Give {
    /// Whether to squeeze `excess` out of the line, where the alternative is to break it `shortfall` early.
    fn absorbs(&self, excess: f32, shortfall: f32) -> bool {
        let shrinks = || {
            let (shrunk, stretched) = (excess / self.spaces, shortfall / self.spaces);
            shrunk <= SPACE_SHRINK && stretched / STRETCH_TOLERANCE >= shrunk / (1.0 - shrunk)
        };
        excess <= SLACK || excess <= self.blanks.min(shortfall) || shrinks()
    }
}

pub struct Line {
    pub units: Range<usize>,
    /// Where it may go. A tab stop can take it past the indent.
    pub room: Span,
    /// Where what shows of it ends, before it is aligned.
    pub end: f32,
    pub tabs: Vec<Tab>,
    pub ending: Ending,
}

pub struct Tab {
    pub unit: usize,
    pub width: f32,
    pub leader: Option<char>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ending {
    Wrapped,
    /// Inside a word that is longer than the line.
    Cut,
    Line,
    Column,
    Page,
    Paragraph,
}

/// What a line is broken within.
#[derive(Clone, Copy)]
pub struct Measure {
    pub rules: Rules,
    pub column: f32,
    /// Elsewhere than in the body, page and column breaks do nothing.
    pub is_body: bool,
}

impl Paragraph {
    /// Between the indents.
    pub(super) fn room(&self, from: usize, column: f32) -> Span {
        let format = &self.format;
        let mut left = format.indent_left;
        if from == 0 {
            left += format.indent_first_line;
            left -= match self.label {
                Some((count, Alignment::Right)) => self.width_of(0..count),
                Some((count, Alignment::Center)) => self.width_of(0..count) / 2.0,
                _ => 0.0,
            };
        }
        Span {
            left,
            right: column - format.indent_right,
        }
    }

    /// The part of a unit that compression may take.
    pub(super) fn blank(&self, unit: &super::Unit) -> f32 {
        match unit.kind {
            Kind::Glyph if unit.has_gap => SCRIPT_GAP / 2.0 * self.run(unit).size,
            Kind::Glyph if is_compressible(self.character(unit)) => unit.advance / 2.0,
            _ => 0.0,
        }
    }

    fn width_of(&self, units: Range<usize>) -> f32 {
        self.units[units].iter().map(|unit| unit.width()).sum()
    }

    pub(super) fn break_line(&self, from: usize, room: Span, measure: Measure) -> Line {
        let mut line = Line {
            units: from..self.units.len(),
            room,
            end: room.left,
            tabs: Vec::new(),
            ending: Ending::Paragraph,
        };
        let is_justified = self.format.alignment == Alignment::Justify;
        let shrinks = is_justified && measure.rules.is_modern;
        let (mut x, mut give, mut has_content) = (room.left, Give::default(), false);
        let mut chance: Option<(usize, f32)> = None;
        let (zone, mut last_word_end) = (measure.rules.hyphenation_zone.unwrap_or(0.0), room.left);
        for (index, unit) in self.units.iter().enumerate().skip(from) {
            if unit.breaks && has_content {
                let hyphen = Some(&self.units[index - 1])
                    .filter(|before| before.kind == Kind::SoftHyphen)
                    .map_or(0.0, |before| before.advance);
                let is_automatic = self.is_automatic_hyphen(index - 1);
                let is_needless = is_automatic && line.room.right - last_word_end <= zone;
                if chance.is_none() && !is_automatic
                    || hyphen == 0.0
                    || line.end + hyphen <= line.room.right + SLACK && !is_needless
                {
                    chance = Some((index, line.end + hyphen));
                    last_word_end = if is_automatic {
                        last_word_end
                    } else {
                        line.end
                    };
                }
            }
            let overflows = match unit.kind {
                Kind::Anchor | Kind::SoftHyphen => continue,
                Kind::ColumnBreak | Kind::PageBreak if !measure.is_body => continue,
                Kind::LineBreak | Kind::ColumnBreak | Kind::PageBreak => {
                    return self.end_at_break(line, index, measure.rules);
                }
                Kind::Space => {
                    x += unit.advance;
                    if shrinks && has_content {
                        give.spaces += unit.advance;
                    }
                    false
                }
                Kind::Tab => {
                    let tab = self.tab(index, x, &mut line.room, measure);
                    (x, give) = (x + tab.width, Give::default());
                    line.tabs.push(tab);
                    x > line.room.right + SLACK
                }
                Kind::Glyph | Kind::Inset => {
                    x += unit.advance;
                    if measure.rules.compresses_punctuation {
                        give.blanks += self.blank(unit);
                    }
                    let shortfall = line.room.right - chance.map_or(room.left, |(_, end)| end);
                    let hangs = || {
                        !self.format.setting.contains_punctuation
                            && may_hang(
                                self.character(unit),
                                self.run(unit).has_east_asian_language,
                            )
                            && give.absorbs(x - unit.advance - line.room.right, shortfall)
                    };
                    !give.absorbs(x - line.room.right, shortfall) && unit.advance > 0.0 && !hangs()
                }
            };
            let splits_cluster = || {
                self.units[index - 1].cluster == unit.cluster
                    && self.units[index - 1].kind == Kind::Glyph
            };
            let is_in_label = self.label.is_some_and(|(length, _)| index < length);
            if overflows && has_content && !is_in_label && (chance.is_some() || !splits_cluster()) {
                (line.units.end, line.end) = chance.unwrap_or((index, line.end));
                line.ending = if chance.is_some() {
                    Ending::Wrapped
                } else {
                    Ending::Cut
                };
                line.tabs.retain(|tab| tab.unit < line.units.end);
                return line;
            }
            has_content = true;
            if unit.kind != Kind::Space {
                line.end = x;
            }
        }
        line
    }

    fn end_at_break(&self, mut line: Line, index: usize, rules: Rules) -> Line {
        line.ending = match self.units[index].kind {
            Kind::LineBreak => Ending::Line,
            Kind::ColumnBreak => Ending::Column,
            _ => Ending::Page,
        };
        let is_mere_mark =
            |unit: &super::Unit| matches!(self.run(unit).object.as_deref(), Some(Object::Mark(_)));
        let keeps_mark = line.ending == Ending::Page
            && !rules.splits_break_and_mark
            && self.units[index + 1..].iter().all(is_mere_mark);
        line.units.end = if keeps_mark {
            self.units.len()
        } else {
            index + 1
        };
        line
    }

    /// Whether the paragraph's mark is on this line.
    pub(super) fn ends_with(&self, line: &Line, rules: Rules) -> bool {
        match line.ending {
            Ending::Paragraph => true,
            Ending::Page => line.units.end == self.units.len() && !rules.splits_break_and_mark,
            _ => false,
        }
    }

    fn tab(&self, index: usize, x: f32, room: &mut Span, measure: Measure) -> Tab {
        let (format, rules) = (&self.format, measure.rules);
        let left = |position: f32| TabStop {
            position,
            alignment: Alignment::Left,
            is_decimal: false,
            leader: None,
        };
        let is_ahead = |stop: &TabStop| stop.position > x + SLACK;
        let own = match self.run(&self.units[index]).object.as_deref() {
            Some(Object::Tab(stop)) => Some(TabStop {
                position: match stop.alignment {
                    Alignment::Center => measure.column / 2.0,
                    Alignment::Right => measure.column,
                    _ => x,
                },
                ..*stop
            }),
            _ => {
                let stops = format
                    .tabs
                    .iter()
                    .copied()
                    .find(is_ahead)
                    .into_iter()
                    .chain(Some(left(format.indent_left)).filter(is_ahead));
                stops.min_by(|one, other| one.position.total_cmp(&other.position))
            }
        };
        let mut stop = own.unwrap_or_else(|| {
            left((((x + SLACK) / rules.tab_interval).floor() + 1.0) * rules.tab_interval)
        });
        // A stop of the paragraph's own can take the line past the indent and, before Word 2013, past the margin.
        if own.is_some()
            && stop.position > room.right
            && room.right >= measure.column - format.indent_right - SLACK
        {
            room.right = match stop.alignment {
                _ if !rules.is_modern && stop.position > measure.column => LARGEST_PAGE,
                Alignment::Right => {
                    stop.position = stop.position.min(measure.column.max(room.right));
                    stop.position
                }
                _ => measure.column.max(room.right),
            };
        }
        let following = self.units[index + 1..].iter().take_while(|unit| {
            !matches!(
                unit.kind,
                Kind::Tab | Kind::LineBreak | Kind::ColumnBreak | Kind::PageBreak
            )
        });
        let mut has_digit = false;
        let before_sign = |unit: &&super::Unit| {
            let character = self.character(unit);
            let ends_number =
                has_digit && !character.is_ascii_digit() && !matches!(character, ',' | '.');
            has_digit |= character.is_ascii_digit();
            !stop.is_decimal || character != rules.decimal_sign && !ends_number
        };
        let share = match stop.alignment {
            Alignment::Center => 0.5,
            Alignment::Right => 1.0,
            _ => 0.0,
        };
        let (mut width, mut shown) = (0.0, 0.0);
        for unit in following
            .take_while(|_| share > 0.0)
            .take_while(before_sign)
        {
            width += unit.width();
            shown = if unit.is_visible() { width } else { shown };
        }
        // Centred text gives way rather than pass the end of the line.
        let start = if share > 0.0 {
            (stop.position - share * shown).min(room.right - shown)
        } else {
            stop.position
        };
        Tab {
            unit: index,
            width: (start - x).max(0.0),
            leader: stop.leader,
        }
    }
}
