//! Text that is stretched to fill a shape, as a watermark is.

use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, GlyphId, MetadataProvider};

use super::paint;
use super::shape::{Shape, property};
use crate::document::color::Color;
use crate::layout::display::{Item, Transform};
use crate::layout::drawing::DrawingReader;
use crate::layout::drawing::frame::Frame;
use crate::resolve::format::RunFormat;

/// The kind whose text is not bent.
const PLAIN: u32 = 136;
const SIZE: f32 = 72.0;

/// The top and the bottom of the glyphs themselves.
fn inked(items: &[Item]) -> Option<(f32, f32)> {
    let of_item = |item: &Item| match item {
        Item::Group(group) => inked(&group.items)
            .map(|(top, bottom)| (top + group.transform.ty, bottom + group.transform.ty)),
        Item::Text(text) => {
            let font = FontRef::from_index((*text.face.data).as_ref(), text.face.index).ok()?;
            let metrics = font.glyph_metrics(Size::new(text.size), LocationRef::default());
            let boxes = text
                .glyphs
                .iter()
                .filter_map(|glyph| metrics.bounds(GlyphId::from(glyph.id)));
            boxes
                .map(|glyph| (text.origin.y - glyph.y_max, text.origin.y - glyph.y_min))
                .reduce(spanning)
        }
        _ => None,
    };
    items.iter().filter_map(of_item).reduce(spanning)
}

fn spanning(a: (f32, f32), b: (f32, f32)) -> (f32, f32) {
    (a.0.min(b.0), a.1.max(b.1))
}

impl DrawingReader<'_, '_> {
    /// `None` if the shape is of another kind.
    pub(super) fn word_art(
        &mut self,
        shape: &Shape,
        frame: &Frame,
        outer: Transform,
    ) -> Option<()> {
        let words = shape.node.child("v:textpath")?;
        let string = words.attribute("string")?;
        if shape.kind.is_some_and(|kind| kind != PLAIN) {
            self.approximated("WordArt that follows a curve is drawn straight.");
        }
        let fill = paint::fill(shape)
            .map(|fill| fill.ink)
            .filter(|ink| ink.color != Color::WHITE);
        let ink = fill.or(paint::line(shape).map(|line| line.ink));
        let family = property(words, "font-family").unwrap_or("Arial");
        let format = RunFormat {
            bold: property(words, "font-weight") == Some("bold"),
            italic: property(words, "font-style") == Some("italic"),
            // Text is opaque, so it takes the colour that it would have over white paper.
            color: Some(ink.map_or(Color::WHITE, |ink| {
                Color::WHITE.mixed(ink.color, ink.opacity)
            })),
            font_family: family.trim_matches(['"', '\'']).into(),
            font_size: SIZE,
            ..RunFormat::default()
        };
        let lines: Vec<_> = string
            .lines()
            .map(|line| self.host.text(line, &format))
            .collect();
        let width = lines.iter().map(|line| line.width).fold(1.0, f32::max);
        let items: Vec<_> = (0..)
            .zip(lines)
            .map(|(index, line)| {
                Item::shifted(
                    (width - line.width) / 2.0,
                    index as f32 * SIZE * 1.2,
                    line.items,
                )
            })
            .collect();
        if let Some((top, bottom)) = inked(&items) {
            let stretched = outer
                .pre_concat(frame.transform())
                .pre_scale(
                    frame.rect.width / width,
                    frame.rect.height / (bottom - top).max(1.0),
                )
                .pre_translate(0.0, -top);
            self.items.push(Item::group(stretched, None, items));
        }
        Some(())
    }
}
