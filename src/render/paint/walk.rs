//! Flattens groups for a painter, and keeps from it every number that is too large to paint.

use tiny_skia::{Path, PathBuilder};

use crate::content::Destination;
use crate::document::color::Color;
use crate::layout::display::{
    Image, Ink, Item, Mark, Paint, Rect, Shape, Stroke, Tag, Text, Transform,
};

/// Far beyond any page, and small enough that products of such numbers stay finite.
const FARTHEST: f32 = 1e6;

/// Each transform leads to the page's coordinates.
pub trait Painter {
    fn text(&mut self, text: &Text, transform: Transform);

    fn fill(&mut self, rect: tiny_skia::Rect, color: Color, transform: Transform);

    fn shape(&mut self, shape: &Shape, transform: Transform);

    /// Whether it could be drawn.
    fn image(&mut self, rect: tiny_skia::Rect, image: &Image, transform: Transform) -> bool;

    fn link(&mut self, _on_page: tiny_skia::Rect, _link: &Destination) {}

    fn tag(&mut self, _tag: Tag) {}

    /// The room that a paragraph, a cell or a drawing takes.
    fn extent(&mut self, _on_page: tiny_skia::Rect) {}

    fn clipped(&mut self, on_page: &Path, paint: impl FnOnce(&mut Self));
}

pub fn is_paintable(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.abs() <= FARTHEST)
}

pub fn is_paintable_transform(by: Transform) -> bool {
    is_paintable(&[by.sx, by.kx, by.ky, by.sy, by.tx, by.ty])
}

fn paintable(rect: &Rect) -> Option<tiny_skia::Rect> {
    let [left, top, right, bottom] =
        [rect.x, rect.y, rect.right(), rect.bottom()].map(|edge| edge.clamp(-FARTHEST, FARTHEST));
    tiny_skia::Rect::from_ltrb(left, top, right, bottom).filter(|_| left < right && top < bottom)
}

fn is_paintable_text(text: &Text) -> bool {
    let stretch = text.stretch * text.face.stretch;
    is_paintable(&[text.origin.x, text.origin.y, text.size, stretch])
        && text.size.min(stretch) >= 0.001
        && text
            .glyphs
            .iter()
            .all(|glyph| is_paintable(&[glyph.advance, glyph.offset.x, glyph.offset.y]))
}

fn is_paintable_path(path: &Path) -> bool {
    let bounds = path.bounds();
    is_paintable(&[bounds.left(), bounds.top(), bounds.right(), bounds.bottom()])
}

fn is_paintable_shape(shape: &Shape) -> bool {
    is_paintable_path(&shape.path)
        && !matches!(&shape.fill, Some(Paint::Gradient(own)) if !is_paintable_transform(own.transform))
        && shape.stroke.is_none_or(|stroke| {
            let [dash, gap] = stroke.dash.unwrap_or_default();
            is_paintable(&[stroke.width, dash, gap]) && stroke.width.min(dash).min(gap) >= 0.0
        })
}

/// What keeps the space of a picture that cannot be drawn.
fn placeholder(rect: tiny_skia::Rect) -> Shape {
    let ink = |color| Ink {
        color: Color::hex(color),
        opacity: 1.0,
    };
    Shape {
        path: PathBuilder::from_rect(rect),
        fill: Some(Paint::Flat(ink(0xF2F2F2))),
        stroke: Some(Stroke {
            ink: ink(0xA6A6A6),
            width: 0.5,
            dash: None,
        }),
        manner: Default::default(),
    }
}

pub fn walk(painter: &mut impl Painter, items: &[Item], transform: Transform) {
    for item in items {
        paint(painter, item, transform);
    }
}

fn paint(painter: &mut impl Painter, item: &Item, transform: Transform) -> Option<()> {
    crate::progress::tick();
    match item {
        Item::Text(text) if is_paintable_text(text) => painter.text(text, transform),
        Item::Fill(rect, color) => painter.fill(paintable(rect)?, *color, transform),
        Item::Shape(shape) if is_paintable_shape(shape) => painter.shape(shape, transform),
        Item::Image(rect, image) => {
            let rect = paintable(rect)?;
            if !painter.image(rect, image, transform) {
                painter.shape(&placeholder(rect), transform);
            }
        }
        Item::Link(rect, link) => painter.link(paintable(rect)?.transform(transform)?, link),
        Item::Group(group) => {
            let inner = transform.pre_concat(group.transform);
            if !is_paintable_transform(inner) {
                return None;
            }
            let clip = match (&group.clip, &group.outline) {
                (Some(clip), _) => Some(PathBuilder::from_rect(paintable(clip)?)),
                (None, Some(outline)) if !is_paintable_path(outline) => return None,
                (None, outline) => outline.as_deref().cloned(),
            };
            match clip {
                None => walk(painter, &group.items, inner),
                Some(clip) => {
                    let clip = clip.transform(inner)?;
                    painter.clipped(&clip, |painter| walk(painter, &group.items, inner));
                }
            }
        }
        Item::Tag(tag) => painter.tag(*tag),
        Item::Mark(at, Mark::Extent(_, size)) => {
            let rect = Rect::new(at.x, at.y, size.x, size.y);
            painter.extent(paintable(&rect)?.transform(transform)?);
        }
        Item::Text(_) | Item::Shape(_) | Item::Mark(..) => {}
    }
    Some(())
}
