//! A line as items: aligned, put in visual order, and gathered into stretches of glyphs.

use unicode_bidi::{BidiInfo, Level};

use super::breaking::{Ending, Line, Measure};
use super::{Kind, Object, Paragraph, Unit};
use crate::document::alignment::Alignment;
use crate::layout::display::{Artifact, Glyph, Item, Mark, Point, Tag, Text, extend_tagged};
use crate::layout::host::Inset;
use crate::layout::scripts::{is_east_asian, is_hangul};
use crate::layout::section::Span;
use crate::layout::setter::Setter;
use crate::layout::structure::Role;

/// Keeps the offsets within one item in 16 bits.
const MOST_GLYPHS: usize = 2000;

/// Justifying widens it, as it does a space.
fn is_spread(character: char) -> bool {
    is_east_asian(character) && !is_hangul(character)
}

/// A unit where it is drawn.
#[derive(Clone, Copy)]
pub struct Placed {
    pub index: usize,
    pub x: f32,
    pub width: f32,
}

impl Paragraph {
    /// The units of a line from left to right.
    pub(super) fn arrange(&self, line: &Line, column: Span, measure: Measure) -> Vec<Placed> {
        let mut placed: Vec<Placed> = line
            .units
            .clone()
            .map(|index| Placed {
                index,
                x: 0.0,
                width: self.units[index].width(),
            })
            .collect();
        for tab in &line.tabs {
            placed[tab.unit - line.units.start].width = tab.width;
        }
        if let Some(last) = placed.last_mut().filter(|_| line.ending == Ending::Wrapped) {
            last.width = last.width.max(self.units[last.index].advance);
        }
        let shown = placed
            .iter()
            .rposition(|unit| self.units[unit.index].is_visible())
            .map_or(0, |last| last + 1);
        let spare = line.room.right.min(
            line.end
                .max(column.width() - self.format.indent_right.min(0.0)),
        ) - line.end;
        let is_full = match line.ending {
            Ending::Wrapped | Ending::Cut => true,
            Ending::Line => measure.rules.justifies_broken_lines,
            _ => self.format.setting.is_distributed,
        };
        let mut start = line.room.left;
        match self.format.alignment {
            Alignment::Center if spare >= 0.0 => start += spare / 2.0,
            Alignment::Right if spare >= 0.0 => start += spare,
            alignment if alignment == Alignment::Justify && is_full || spare < 0.0 => {
                let after_tabs = line
                    .tabs
                    .last()
                    .map_or(0, |tab| tab.unit + 1 - line.units.start);
                self.justify(&mut placed[after_tabs.min(shown)..shown], spare, measure);
            }
            _ => {}
        }
        let mut x = match self.format.right_to_left {
            true => column.right - start - placed.iter().map(|unit| unit.width).sum::<f32>(),
            false => column.left + start,
        };
        if self.is_bidirectional {
            let base = u8::from(self.format.right_to_left);
            let level = |(place, unit): (usize, &Placed)| {
                Level::from(if place < shown {
                    self.units[unit.index].level
                } else {
                    base
                })
            };
            let levels: Vec<Level> = placed.iter().enumerate().map(level).collect();
            placed = BidiInfo::reorder_visual(&levels)
                .into_iter()
                .map(|place| placed[place])
                .collect();
        }
        for unit in &mut placed {
            unit.x = x;
            x += unit.width;
        }
        placed
    }

    /// Shares `spare` among the spaces and the East Asian characters, or takes it from what can give.
    fn justify(&self, placed: &mut [Placed], spare: f32, measure: Measure) {
        let shrinks = measure.rules.is_modern && self.format.alignment == Alignment::Justify;
        let first = placed
            .iter()
            .position(|unit| self.units[unit.index].is_visible())
            .unwrap_or(0);
        let last = placed.last().map(|unit| unit.index);
        let weight = |placed: &Placed| {
            let unit = &self.units[placed.index];

            match unit.kind {
                Kind::Space if spare >= 0.0 => 1.0,
                Kind::Space if shrinks => placed.width,
                Kind::Glyph if spare < 0.0 && measure.rules.compresses_punctuation => {
                    4.0 * self.blank(unit)
                }
                _ if spare < 0.0 => 0.0,
                Kind::Glyph if Some(placed.index) != last && placed.width > 0.0 => f32::from(
                    self.format.setting.is_distributed
                        || !self.text.as_bytes()[unit.cluster as usize].is_ascii()
                            && is_spread(self.character(unit)),
                ),
                _ => 0.0,
            }
        };
        let total: f32 = placed[first..].iter().map(weight).sum();
        if total > 0.0 {
            for unit in &mut placed[first..] {
                unit.width = (unit.width + spare * weight(unit) / total).max(unit.width / 2.0);
            }
        }
    }

    pub(super) fn draw_line(
        &self,
        setter: &mut Setter,
        line: &Line,
        placed: &[Placed],
        baseline: f32,
        items: &mut Vec<Item>,
    ) {
        let key = |placed: &Placed| {
            let unit = &self.units[placed.index];
            let is_text = matches!(unit.kind, Kind::Glyph | Kind::Space)
                || unit.kind == Kind::SoftHyphen && placed.width > 0.0;
            let run = self.run(unit);
            is_text.then_some((
                unit.face,
                unit.level,
                run.color,
                run.element,
                [run.size, run.stretch, run.raise],
            ))
        };
        let over = self.decorate(line, placed, baseline, setter.rules, items);
        let is_alike = |one: &Placed, next: &Placed| {
            let (own, other) = (&self.units[one.index], &self.units[next.index]);
            let is_plain = |unit: &Unit| matches!(unit.kind, Kind::Glyph | Kind::Space);
            let is_same_run =
                (own.run, own.face, own.level) == (other.run, other.face, other.level);
            one.index.abs_diff(next.index) == 1
                && (is_same_run && is_plain(own) && is_plain(other)
                    || key(one).is_some() && key(one) == key(next))
        };
        for stretch in placed.chunk_by(is_alike) {
            let (first, unit) = (stretch[0], &self.units[stretch[0].index]);
            let run = self.run(unit);
            match (unit.kind, run.object.as_deref()) {
                _ if key(&first).is_some() => extend_tagged(
                    items,
                    run.element,
                    stretch
                        .chunks(MOST_GLYPHS)
                        .map(|stretch| self.text_item(setter, stretch, baseline)),
                ),
                (Kind::Tab, _) => {
                    let leader = line
                        .tabs
                        .iter()
                        .find(|tab| tab.unit == first.index)
                        .and_then(|tab| tab.leader);
                    self.add_word_break(setter, first, baseline, items);
                    let leader = leader.and_then(|own| self.leader(setter, own, first, baseline));
                    if leader.is_some() {
                        items.extend(Tag::Artifact(Artifact::Leader).around(leader));
                    }
                }
                (Kind::LineBreak | Kind::ColumnBreak | Kind::PageBreak, _) => {
                    self.add_word_break(setter, first, baseline, items)
                }
                (_, Some(Object::Inset(inset))) => {
                    let inset = Item::shifted(first.x, baseline - run.raise, inset.items.clone());
                    extend_tagged(items, run.element, [inset]);
                }
                (_, Some(Object::Mark(mark))) => {
                    let y = if matches!(mark, Mark::Thread(_)) {
                        baseline + run.descent
                    } else {
                        baseline - run.ascent
                    };
                    items.push(Item::Mark(Point { x: first.x, y }, mark.clone()));
                }
                _ => {}
            }
        }
        items.extend(over);
    }

    /// Where the cluster of a unit ends in the text.
    fn cluster_end(&self, index: usize) -> usize {
        let own = self.units[index].cluster;
        self.units[index + 1..]
            .iter()
            .map(|unit| unit.cluster)
            .find(|cluster| *cluster > own)
            .map_or(self.text.len(), |next| next as usize)
    }

    fn text_item(&self, setter: &Setter, stretch: &[Placed], baseline: f32) -> Item {
        let ends = [stretch[0].index, stretch[stretch.len() - 1].index];
        let (first, last) = (&self.units[ends[0].min(ends[1])], ends[0].max(ends[1]));
        let (run, start) = (self.run(first), first.cluster as usize);
        let text = &self.text[start..self.cluster_end(last)];
        let text = &text[..text.floor_char_boundary(u16::MAX.into())];
        let glyph = |placed: &Placed| {
            let unit: &Unit = &self.units[placed.index];
            let cluster = [unit.cluster as usize, self.cluster_end(placed.index)]
                .map(|offset| (offset - start).min(text.len()) as u16);
            Glyph {
                id: unit.glyph,
                cluster,
                advance: placed.width,
                offset: unit.offset,
            }
        };
        Item::Text(Text {
            origin: Point {
                x: stretch[0].x,
                y: baseline - run.raise,
            },
            face: setter.typefaces.library.face(first.face),
            size: run.size,
            stretch: run.stretch,
            color: run.color,
            glyphs: stretch.iter().map(glyph).collect(),
            text: text.into(),
        })
    }

    /// A tab or a break after a word becomes a space, since a reader of tags cannot see the gap.
    fn add_word_break(&self, setter: &Setter, gap: Placed, baseline: f32, items: &mut Vec<Item>) {
        let element = self.run(&self.units[gap.index]).element;
        let mut before = self.units[..gap.index].iter().rev();
        let word = before.find(|unit| unit.kind != Kind::Anchor);
        let is_label =
            element.is_some_and(|own| matches!(setter.tagger.structure[own].role, Role::Label));
        let Some(word) = word.filter(|word| word.kind == Kind::Glyph && !is_label) else {
            return;
        };
        let (run, library) = (self.run(word), setter.typefaces.library);
        let mut shaped = Vec::new();
        library.shape(
            &run.font,
            " ",
            Default::default(),
            &mut shaped,
            &mut Default::default(),
        );
        let space = shaped.first().filter(|space| space.id != 0).map(|space| {
            Item::Text(Text {
                origin: Point {
                    x: gap.x,
                    y: baseline,
                },
                face: library.face(space.face),
                size: run.size,
                stretch: 1.0,
                color: run.color,
                glyphs: Box::new([Glyph {
                    id: space.id,
                    cluster: [0, 1],
                    advance: 0.0,
                    offset: Point::default(),
                }]),
                text: " ".into(),
            })
        });
        extend_tagged(items, element, space);
    }

    /// Leaders on different lines line up, since each starts at a multiple of its width.
    fn leader(
        &self,
        setter: &mut Setter,
        leader: char,
        tab: Placed,
        baseline: f32,
    ) -> Option<Item> {
        let (run, typefaces, mut shaped) = (
            self.run(&self.units[tab.index]),
            &mut setter.typefaces,
            Vec::new(),
        );
        typefaces.library.shape(
            &run.font,
            &leader.to_string(),
            Default::default(),
            &mut shaped,
            &mut typefaces.report,
        );
        let glyph = shaped.first().filter(|glyph| glyph.advance > 0.0)?;
        let advance = glyph.advance * run.size;
        let x = (tab.x / advance).ceil() * advance;
        let count = (((tab.x + tab.width - x) / advance) as usize).min(MOST_GLYPHS) as u16;
        (count > 0).then(|| {
            Item::Text(Text {
                origin: Point { x, y: baseline },
                face: typefaces.library.face(glyph.face),
                size: run.size,
                stretch: 1.0,
                color: run.color,
                glyphs: (0..count)
                    .map(|index| Glyph {
                        id: glyph.id,
                        cluster: [index, index + 1],
                        advance,
                        offset: Point::default(),
                    })
                    .collect(),
                text: leader.to_string().repeat(count.into()).into(),
            })
        })
    }

    /// All of it on one line.
    pub(super) fn as_inset(&self, setter: &mut Setter) -> Inset {
        let width = self.units.iter().map(Unit::width).sum();
        let room = Span::new(0.0, width);
        let line = Line {
            units: 0..self.units.len(),
            room,
            end: width,
            tabs: Vec::new(),
            ending: Ending::Paragraph,
        };
        let placed = self.arrange(
            &line,
            room,
            Measure {
                rules: setter.rules,
                column: width,
                is_body: false,
            },
        );
        let mut inset = Inset {
            width,
            ..Inset::default()
        };
        for run in &self.runs {
            (inset.ascent, inset.descent) =
                (inset.ascent.max(run.ascent), inset.descent.max(run.descent));
        }
        self.draw_line(setter, &line, &placed, 0.0, &mut inset.items);
        inset
    }
}
