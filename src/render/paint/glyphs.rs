//! The shapes of glyphs, and how a face that stands in for another is stretched, leant and thickened.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use tiny_skia::{Path, PathBuilder};

use crate::fonts::Face;
use crate::layout::display::{Text, Transform};

/// The width, in ems, of the stroke that makes a face bold.
pub const BOLD_STROKE: f32 = 1.0 / 35.0;
const SLANT: f32 = 0.25;

/// The same for every `Face` over one font. It holds while those faces live.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FontKey(*const (), u32);

impl FontKey {
    pub fn of(face: &Face) -> Self {
        FontKey(Arc::as_ptr(&face.data).cast(), face.index)
    }
}

pub fn font(face: &Face) -> Option<FontRef<'_>> {
    FontRef::from_index((*face.data).as_ref(), face.index).ok()
}

/// What is done to each glyph of a text, about its own origin.
pub fn distortion(text: &Text) -> Transform {
    let lean = if text.face.slant { -SLANT } else { 0.0 };
    Transform::from_row(text.stretch * text.face.stretch, 0.0, lean, 1.0, 0.0, 0.0)
}

#[derive(Default)]
pub struct Outlines(FxHashMap<(FontKey, u16), Option<Path>>);

impl Outlines {
    /// Gives each glyph's outline, an em high, and the transform from that to the coordinates of `text.origin`.
    pub fn each(&mut self, text: &Text, mut paint: impl FnMut(&Path, Transform)) {
        let shape = distortion(text).pre_scale(text.size, text.size);
        let mut x = text.origin.x;
        for glyph in &text.glyphs {
            let known = self.0.entry((FontKey::of(&text.face), glyph.id));
            if let Some(path) = known.or_insert_with(|| outline(&text.face, glyph.id)) {
                let y = text.origin.y + glyph.offset.y;
                paint(path, shape.post_translate(x + glyph.offset.x, y));
            }
            x += glyph.advance;
        }
    }
}

fn outline(face: &Face, id: u16) -> Option<Path> {
    let font = font(face)?;
    let mut pen = Pen(PathBuilder::new());
    let settings = DrawSettings::unhinted(Size::unscaled(), LocationRef::default());
    let glyph = font.outline_glyphs().get(GlyphId::from(id))?;
    glyph.draw(settings, &mut pen).ok()?;
    let scale = 1.0 / f32::from(font.head().ok()?.units_per_em());
    pen.0
        .finish()?
        .transform(Transform::from_scale(scale, -scale))
}

struct Pen(PathBuilder);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
