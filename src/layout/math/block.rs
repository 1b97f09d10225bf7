//! A finished part of an equation, and how parts are put together.

use tiny_skia::Path;

use super::Style;
use crate::layout::display::{Ink, Item, Rect, Shape, Stroke, Transform};

/// Its items are placed from the left end of its baseline.
#[derive(Default)]
pub struct Block {
    pub width: f32,
    /// Of its ink, not of its font.
    pub ascent: f32,
    pub descent: f32,
    /// The part of the width that a leaning letter needs only at its top.
    pub overhang: f32,
    /// Plain characters, whose scripts keep the usual height whatever the ink.
    pub is_text: bool,
    pub items: Vec<Item>,
}

impl Block {
    pub fn space(width: f32) -> Self {
        Block {
            width,
            ..Block::default()
        }
    }

    pub fn row(blocks: impl IntoIterator<Item = Block>) -> Self {
        let mut row = Block::default();
        for (index, block) in blocks.into_iter().enumerate() {
            let is_text = block.is_text && (index == 0 || row.is_text);
            let overhang = block.overhang;
            row.place(block, row.width, 0.0);
            (row.is_text, row.overhang) = (is_text, overhang);
        }
        row
    }

    pub fn height(&self) -> f32 {
        self.ascent + self.descent
    }

    /// Adds a block with its baseline `y` below this one's, and grows to hold it.
    pub fn place(&mut self, block: Block, x: f32, y: f32) {
        self.width = self.width.max(x + block.width);
        if block.height() > 0.0 {
            self.ascent = self.ascent.max(block.ascent - y);
            self.descent = self.descent.max(block.descent + y);
        }
        (self.is_text, self.overhang) = (false, 0.0);
        let moved = block.items.into_iter().map(|item| shifted(item, x, y));
        self.items.extend(moved);
    }

    /// Centres blocks over each other, each with its baseline so far below the result's.
    pub fn stack<const COUNT: usize>(layers: [(Block, f32); COUNT]) -> Self {
        let widths = layers.iter().map(|(block, _)| block.width);
        let mut stack = Block::space(widths.fold(0.0, f32::max));
        for (block, y) in layers {
            let x = (stack.width - block.width) / 2.0;
            stack.place(block, x, y);
        }
        stack
    }

    /// Moves it up or down until its middle is `height` above the baseline.
    pub fn centred_on(self, height: f32) -> Self {
        let y = (self.ascent - self.descent) / 2.0 - height;
        Block::stack([(self, y)])
    }

    pub fn scaled(self, across: f32, down: f32) -> Self {
        let scale = Transform::from_scale(across, down);
        Block {
            width: self.width * across,
            ascent: self.ascent * down,
            descent: self.descent * down,
            items: vec![Item::group(scale, None, self.items)],
            ..Block::default()
        }
    }

    /// A horizontal line that stands on the baseline.
    pub(super) fn rule(width: f32, style: Style) -> Self {
        let ascent = style.length(super::RULE);
        let line = Rect::new(0.0, -ascent, width, ascent);
        Block {
            ascent,
            items: vec![Item::Fill(line, style.color)],
            ..Block::space(width)
        }
    }

    /// Draws a line over it, without making it larger.
    pub(super) fn stroke(&mut self, path: Option<Path>, width: f32, style: Style) {
        let ink = Ink {
            color: style.color,
            opacity: 1.0,
        };
        let stroke = Some(Stroke {
            ink,
            width,
            dash: None,
        });
        let shape = path.map(|path| Shape {
            path,
            fill: None,
            stroke,
            manner: Default::default(),
        });
        self.items.extend(shape.map(Box::new).map(Item::Shape));
    }
}

fn shifted(mut item: Item, x: f32, y: f32) -> Item {
    match &mut item {
        Item::Text(text) => {
            text.origin.x += x;
            text.origin.y += y;
        }
        Item::Fill(rect, _) => {
            rect.x += x;
            rect.y += y;
        }
        Item::Group(group) => group.transform = group.transform.post_translate(x, y),
        _ => return Item::shifted(x, y, [item]),
    }
    item
}

/// The left, top, right and bottom of the glyphs among the items.
pub fn ink(items: &[Item]) -> Option<[f32; 4]> {
    let mut boxes = Vec::new();
    for item in items {
        match item {
            Item::Text(text) => {
                let mut pen = text.origin.x;
                for glyph in &text.glyphs {
                    let (x, y) = (pen + glyph.offset.x, text.origin.y + glyph.offset.y);
                    let across = |edge: f32| x + edge * text.size * text.stretch;
                    let down = |edge: f32| y + edge * text.size;
                    let place = |[l, t, r, b]: [f32; 4]| [across(l), down(t), across(r), down(b)];
                    boxes.extend(text.face.ink(glyph.id).map(place));
                    pen += glyph.advance;
                }
            }
            Item::Group(group) => {
                let (x, y) = (group.transform.tx, group.transform.ty);
                boxes.extend(ink(&group.items).map(|[l, t, r, b]| [l + x, t + y, r + x, b + y]));
            }
            _ => {}
        }
    }
    let union = |a: [f32; 4], b: [f32; 4]| {
        [
            a[0].min(b[0]),
            a[1].min(b[1]),
            a[2].max(b[2]),
            a[3].max(b[3]),
        ]
    };
    boxes.into_iter().reduce(union)
}

/// A path through the points.
pub fn polyline(points: &[(f32, f32)]) -> Option<Path> {
    let mut path = tiny_skia::PathBuilder::new();
    let (first, rest) = points.split_first()?;
    path.move_to(first.0, first.1);
    rest.iter().for_each(|(x, y)| path.line_to(*x, *y));
    path.finish()
}
