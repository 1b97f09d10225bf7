//! Borders and rules as items.

use super::display::{Ink, Item, Rect, Shape, Stroke};
use crate::resolve::format::{Border, Line, Sides};

pub fn thickness(border: Option<Border>) -> f32 {
    border.map_or(0.0, |border| border.thickness())
}

/// With the space between it and the text.
pub fn extent(border: Option<Border>) -> f32 {
    border.map_or(0.0, |border| {
        border.thickness() + border.space.clamp(0.0, 31.0)
    })
}

pub fn horizontal(border: Border, left: f32, right: f32, top: f32, items: &mut Vec<Item>) {
    draw(border, items, |inset, width| {
        Rect::new(left, top + inset, right - left, width)
    });
}

pub fn vertical(border: Border, left: f32, top: f32, bottom: f32, items: &mut Vec<Item>) {
    draw(border, items, |inset, width| {
        Rect::new(left + inset, top, width, bottom - top)
    });
}

/// Just inside `outer`.
pub fn frame(
    outer: Rect,
    [top, right, bottom, left]: Sides<Option<Border>>,
    items: &mut Vec<Item>,
) {
    for (border, y) in [(top, outer.y), (bottom, outer.bottom() - thickness(bottom))] {
        border
            .into_iter()
            .for_each(|border| horizontal(border, outer.x, outer.right(), y, items));
    }
    for (border, x) in [(left, outer.x), (right, outer.right() - thickness(right))] {
        border
            .into_iter()
            .for_each(|border| vertical(border, x, outer.y, outer.bottom(), items));
    }
}

/// `strip` gives the rectangle of a line that starts so far into the border and is so wide.
fn draw(border: Border, items: &mut Vec<Item>, strip: impl Fn(f32, f32) -> Rect) {
    let Border { width, color, .. } = border;
    let dash = match border.line {
        Line::Solid => return items.push(Item::Fill(strip(0.0, width), color)),
        Line::Double => {
            return items
                .extend([0.0, 2.0 * width].map(|inset| Item::Fill(strip(inset, width), color)));
        }
        Line::Dotted => [width.max(0.5); 2],
        Line::Dashed => [4.0, 2.0].map(|length| length * width.max(0.75)),
    };
    let (middle, mut path) = (strip(width / 2.0, 0.0), tiny_skia::PathBuilder::new());
    path.move_to(middle.x, middle.y);
    path.line_to(middle.right(), middle.bottom());
    let stroke = Some(Stroke {
        ink: Ink {
            color,
            opacity: 1.0,
        },
        width,
        dash: Some(dash),
    });
    items.extend(path.finish().map(|path| {
        Item::Shape(Box::new(Shape {
            path,
            fill: None,
            stroke,
            manner: Default::default(),
        }))
    }));
}
