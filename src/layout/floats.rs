//! Placing what floats, and the room that it leaves for text.

use std::rc::Rc;

use super::anchor::{Anchor, Reference, Shift, Wrap};
use super::display::{Item, Point, Rect};
use super::flow::{Checkpoint, FIT, Flow};
use super::section::Span;
use crate::document::section::Page;
use crate::resolve::format::Sides;

/// Word sets no text in a narrower gap.
const NARROWEST_GAP: f32 = 18.0;

/// The page that is being filled.
#[derive(Clone, Copy)]
pub struct Sheet {
    pub page: Page,
    pub is_odd: bool,
    /// The top margin, or the header's end where that pushes the text down. Word's PDFs place floats by it.
    pub body_top: f32,
}

impl Sheet {
    pub fn new(page: Page, is_odd: bool) -> Self {
        Sheet {
            page,
            is_odd,
            body_top: page.top,
        }
    }
}

/// Something that is yet to be placed.
pub struct Floating {
    pub anchor: Anchor,
    pub width: f32,
    pub height: f32,
    pub overhang: Sides<f32>,
    pub items: Rc<[Item]>,
}

pub struct Float {
    pub frame: Rect,
    anchor: Anchor,
    items: Rc<[Item]>,
    /// The unit of its paragraph that anchors it.
    unit: usize,
    /// Text was already set down to here.
    text_bottom: f32,
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Obstacle {
    pub bounds: Rect,
    wrap: Wrap,
}

/// Where the anchor is.
#[derive(Clone, Copy)]
pub struct Base {
    pub paragraph: f32,
    /// At the top of its line.
    pub character: Point,
}

impl Float {
    pub fn wraps(&self) -> bool {
        self.obstacle.is_some()
    }

    /// Whether it may be in the way of text that came before its anchor.
    pub fn reaches_back(&self, column: Span) -> bool {
        self.obstacle.is_some_and(|Obstacle { bounds, .. }| {
            !self.follows_text()
                && (bounds.y < self.text_bottom || bounds.x < column.left - NARROWEST_GAP)
        })
    }

    pub fn follows_text(&self) -> bool {
        matches!(self.anchor.down.from, Reference::Text | Reference::Inline)
    }
}

/// The floats that go behind the text, the text, and the other floats.
pub fn layered(text: Vec<Item>, mut floats: Vec<Float>) -> Vec<Item> {
    if floats.is_empty() {
        return text;
    }
    floats.sort_by_key(|float| float.anchor.order);
    let layer = |behind: bool| {
        let chosen = floats
            .iter()
            .filter(move |float| float.anchor.behind_text == behind);
        chosen.map(|float| Item::shifted(float.frame.x, float.frame.y, float.items.clone()))
    };
    layer(true).chain(text).chain(layer(false)).collect()
}

/// What obstacles leave of `room` between two heights, and where the first of them ends. `None` if none is in the way.
pub fn free_spans(
    obstacles: &[Obstacle],
    room: Span,
    top: f32,
    bottom: f32,
) -> Option<(Vec<Span>, f32)> {
    let in_the_way = |Obstacle { bounds, .. }: &&Obstacle| {
        bounds.y < bottom - FIT
            && bounds.bottom() > top + FIT
            && bounds.x < room.right - FIT
            && bounds.right() > room.left + FIT
    };
    let clear = obstacles
        .iter()
        .filter(in_the_way)
        .map(|obstacle| obstacle.bounds.bottom())
        .reduce(f32::min)?;
    let mut spans = vec![room];
    for Obstacle { bounds, wrap } in obstacles.iter().filter(in_the_way) {
        let left_is_larger = bounds.x - room.left >= room.right - bounds.right();
        let sides = match wrap {
            Wrap::None | Wrap::BothSides => [true, true],
            Wrap::TopAndBottom => [false, false],
            Wrap::Left => [true, false],
            Wrap::Right => [false, true],
            Wrap::Largest => [left_is_larger, !left_is_larger],
        };
        let parts = |span: Span| {
            let parts = [
                Span {
                    right: span.right.min(bounds.x),
                    ..span
                },
                Span {
                    left: span.left.max(bounds.right()),
                    ..span
                },
            ];
            parts.into_iter().zip(sides).filter_map(|(part, is_used)| {
                (is_used && part.width() >= NARROWEST_GAP).then_some(part)
            })
        };
        spans = spans.into_iter().flat_map(parts).collect();
    }
    Some((spans, clear))
}

/// One axis of the page, for placing something along it.
struct Axis {
    size: f32,
    margins: [f32; 2],
    text: [f32; 2],
    inline: f32,
    inside_leads: bool,
}

impl Axis {
    fn place(&self, from: Reference, by: Shift, length: f32) -> f32 {
        let (leading, trailing) = (
            [0.0, self.margins[0]],
            [self.size - self.margins[1], self.size],
        );
        let [start, end] = match from {
            Reference::Page => [0.0, self.size],
            Reference::Margin => [leading[1], trailing[0]],
            Reference::LeadingMargin => leading,
            Reference::TrailingMargin => trailing,
            Reference::InsideMargin | Reference::OutsideMargin => {
                if (from == Reference::InsideMargin) == self.inside_leads {
                    leading
                } else {
                    trailing
                }
            }
            Reference::Text => self.text,
            Reference::Inline => [self.inline; 2],
        };
        match by {
            Shift::Points(points) => start + points,
            Shift::Share(share) => start + share * (end - start),
            Shift::Center => (start + end - length) / 2.0,
            Shift::Start => start,
            Shift::Inside | Shift::Outside if (by == Shift::Inside) == self.inside_leads => start,
            _ => end - length,
        }
    }
}

impl Flow<'_, '_> {
    pub fn float(&mut self, floating: &Floating, base: Base, unit: usize) {
        let Floating {
            anchor,
            width,
            height,
            ..
        } = *floating;
        let (
            Sheet {
                page,
                is_odd,
                body_top,
            },
            column,
        ) = (self.setter.sheet, self.area.column);
        let in_cell = self.area.is_cell() && (anchor.in_cell || self.setter.rules.is_modern);
        let across = Axis {
            size: page.width,
            margins: [page.left, page.right],
            text: [column.left, column.right],
            inline: base.character.x,
            inside_leads: is_odd,
        };
        let down = Axis {
            size: page.height,
            margins: [body_top, page.bottom],
            text: [base.paragraph; 2],
            inline: base.character.y,
            inside_leads: is_odd,
        };
        let (mut x, mut y) = (
            across.place(anchor.across.from, anchor.across.by, width),
            down.place(anchor.down.from, anchor.down.by, height),
        );
        if in_cell {
            if anchor.across.from != Reference::Inline {
                x = across.place(Reference::Text, anchor.across.by, width);
            }
            if !matches!(anchor.down.from, Reference::Text | Reference::Inline) {
                y = self.area.top
                    + if let Shift::Points(points) = anchor.down.by {
                        points
                    } else {
                        0.0
                    };
            }
        }
        // What text goes around stays on the page.
        if anchor.wrap != Wrap::None && self.area.is_body() {
            x = x.min(page.width - width).max(0.0);
            y = if self.must_place()
                || !matches!(anchor.down.from, Reference::Text | Reference::Inline)
            {
                y.min(page.height - height)
            } else {
                y
            }
            .max(0.0);
        }
        let [top, right, bottom, left] =
            std::array::from_fn(|side| anchor.clearance[side] + floating.overhang[side]);
        let bounds = Rect::new(
            x - left,
            y - top,
            left + width + right,
            top + height + bottom,
        );
        let obstacle = (anchor.wrap != Wrap::None).then_some(Obstacle {
            bounds,
            wrap: anchor.wrap,
        });
        self.obstacles.extend(obstacle);
        self.floats.push(Float {
            frame: Rect::new(x, y, width, height),
            anchor,
            items: floating.items.clone(),
            unit,
            text_bottom: self.y,
            obstacle,
        });
    }

    /// Whether the floats since `saved` that move with their text end on this page.
    pub fn floats_fit(&self, saved: &Checkpoint) -> bool {
        let limit = if self.setter.rules.is_modern {
            self.bottom()
        } else {
            self.bottom().max(self.setter.sheet.page.height)
        };
        let mut moving = self.floats[saved.floats..]
            .iter()
            .filter(|float| float.wraps() && float.follows_text());
        moving.all(|float| float.frame.bottom() <= limit + FIT)
    }

    /// Of the floats since `saved`, takes back those whose anchors are not on this page after all.
    pub fn drop_floats(&mut self, saved: &Checkpoint, is_elsewhere: impl Fn(usize) -> bool) {
        if self
            .floats
            .extract_if(saved.floats.., |float| is_elsewhere(float.unit))
            .count()
            > 0
        {
            self.obstacles.truncate(saved.obstacles);
            self.obstacles.extend(
                self.floats[saved.floats..]
                    .iter()
                    .filter_map(|float| float.obstacle),
            );
        }
    }
}
