//! Paints one page of a PDF.

use krilla::annotation::{Annotation, LinkAnnotation};
use krilla::color::{Color as PdfColor, luma, rgb};
use krilla::geom::{self, PathBuilder, Point, Size};
use krilla::num::NormalizedF32;
use krilla::paint::{Fill, FillRule, LineJoin, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use tiny_skia::{Path, PathSegment, Rect};

use super::fonts::Fonts;
use super::images::Images;
use super::navigation;
use crate::content::Destination;
use crate::document::color::Color;
use crate::fonts::LIBERATION_SANS;
use crate::layout::Layout;
use crate::layout::display::{self, Image, Ink, Shape, Text, Transform};
use crate::render::paint::glyphs::{BOLD_STROKE, distortion};
use crate::render::paint::walk::Painter;

pub struct Sheet<'a, 'd> {
    surface: Surface<'a>,
    layout: &'a Layout,
    fonts: &'a mut Fonts,
    images: &'a mut Images<'d>,
    links: Vec<Annotation>,
    /// The bounds of each clip that is in force.
    clips: Vec<Rect>,
    /// Reused for every text.
    glyphs: Vec<KrillaGlyph>,
}

fn color(ink: Ink) -> PdfColor {
    match ink.color.0 {
        [red, green, blue] if red == green && green == blue => luma::Color::new(red).into(),
        [red, green, blue] => rgb::Color::new(red, green, blue).into(),
    }
}

fn opacity(ink: Ink) -> NormalizedF32 {
    NormalizedF32::new(ink.opacity).unwrap_or(NormalizedF32::ONE)
}

fn opaque(color: Color) -> Ink {
    Ink {
        color,
        opacity: 1.0,
    }
}

fn fill(ink: Ink, rule: FillRule) -> Fill {
    Fill {
        paint: color(ink).into(),
        opacity: opacity(ink),
        rule,
    }
}

fn stroke(stroke: display::Stroke) -> Stroke {
    let dash = stroke.dash.filter(|[dash, gap]| dash + gap > 0.0);
    Stroke {
        paint: color(stroke.ink).into(),
        opacity: opacity(stroke.ink),
        width: stroke.width,
        dash: dash.map(|dash| StrokeDash {
            array: dash.into(),
            offset: 0.0,
        }),
        ..Default::default()
    }
}

fn bold_stroke(text: &Text, em: f32) -> Option<Stroke> {
    text.face.embolden.then(|| Stroke {
        paint: color(opaque(text.color)).into(),
        width: BOLD_STROKE * em,
        line_join: LineJoin::Round,
        ..Default::default()
    })
}

pub fn path(path: &Path) -> Option<geom::Path> {
    let mut builder = PathBuilder::new();
    for segment in path.segments() {
        match segment {
            PathSegment::MoveTo(to) => builder.move_to(to.x, to.y),
            PathSegment::LineTo(to) => builder.line_to(to.x, to.y),
            PathSegment::QuadTo(a, to) => builder.quad_to(a.x, a.y, to.x, to.y),
            PathSegment::CubicTo(a, b, to) => builder.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
            PathSegment::Close => builder.close(),
        }
    }
    builder.finish()
}

pub fn matrix(by: Transform) -> geom::Transform {
    geom::Transform::from_row(by.sx, by.ky, by.kx, by.sy, by.tx, by.ty)
}

pub fn transformed(surface: &mut Surface, by: Transform, paint: impl FnOnce(&mut Surface)) {
    surface.push_transform(&matrix(by));
    paint(surface);
    surface.pop();
}

fn draw(surface: &mut Surface, outline: &Path, transform: Transform) {
    if let Some(outline) = path(outline) {
        transformed(surface, transform, |surface| surface.draw_path(&outline));
    }
}

/// krilla gives a glyph the first text that it is drawn with, and writes any other as `ActualText`.
/// It never writes the first for glyph 0, so that one is spent in a stream that is thrown away.
fn spend_missing_glyph(surface: &mut Surface, font: Font) {
    let glyph = KrillaGlyph::new(GlyphId::new(0), 0.0, 0.0, 0.0, 0.0, 0..1, None);
    let origin = Point::from_xy(0.0, 0.0);
    surface
        .stream_builder()
        .surface()
        .draw_glyphs(origin, &[glyph], font, "\0", 1.0, false);
}

impl<'a, 'd> Sheet<'a, 'd> {
    pub fn new(
        surface: Surface<'a>,
        layout: &'a Layout,
        fonts: &'a mut Fonts,
        images: &'a mut Images<'d>,
    ) -> Self {
        Sheet {
            surface,
            layout,
            fonts,
            images,
            links: Vec::new(),
            clips: Vec::new(),
            glyphs: Vec::new(),
        }
    }

    pub fn finish(self) -> Vec<Annotation> {
        self.links
    }

    fn show(&mut self, text: &Text, font: Font, id: impl Fn(u16) -> u16, transform: Transform) {
        if text.glyphs.iter().any(|glyph| id(glyph.id) == 0) {
            spend_missing_glyph(&mut self.surface, font.clone());
        }
        let shape = distortion(text);
        let across = 1.0 / (text.size * shape.sx);
        self.glyphs.clear();
        self.glyphs.extend(text.glyphs.iter().map(|glyph| {
            let [start, end] = glyph.cluster.map(usize::from);
            KrillaGlyph {
                glyph_id: GlyphId::new(id(glyph.id).into()),
                text_range: text.text.get(start..end).map_or(0..0, |_| start..end),
                x_advance: glyph.advance * across,
                x_offset: (glyph.offset.x - glyph.offset.y * shape.kx) * across,
                y_offset: -glyph.offset.y / text.size,
                y_advance: 0.0,
                location: None,
            }
        }));
        let placed = transform
            .pre_translate(text.origin.x, text.origin.y)
            .pre_concat(shape);
        let draw = |surface: &mut Surface, x: f32, y: f32| {
            surface.draw_glyphs(
                Point::from_xy(x, y),
                &self.glyphs,
                font,
                &text.text,
                text.size,
                false,
            );
        };
        match placed.has_scale() || placed.has_skew() {
            true => transformed(&mut self.surface, placed, |surface| draw(surface, 0.0, 0.0)),
            false => draw(&mut self.surface, placed.tx, placed.ty),
        }
    }

    /// As shapes, under invisible text that can still be searched.
    fn trace(&mut self, text: &Text, transform: Transform) {
        self.surface.set_stroke(bold_stroke(text, 1.0));
        self.fonts.outlines.each(text, |outline, placed| {
            draw(&mut self.surface, outline, transform.pre_concat(placed));
        });
        let invisible = Ink {
            opacity: 0.0,
            ..opaque(text.color)
        };
        self.surface.set_stroke(None);
        self.surface
            .set_fill(Some(fill(invisible, FillRule::NonZero)));
        if let Some(font) = Font::new(LIBERATION_SANS[0].bytes().into(), 0) {
            self.show(text, font, |_| 0, transform);
        }
    }
}

impl Painter for Sheet<'_, '_> {
    fn text(&mut self, text: &Text, transform: Transform) {
        self.surface
            .set_fill(Some(fill(opaque(text.color), FillRule::NonZero)));
        match self.fonts.embedded(&text.face) {
            Some(font) => {
                self.surface.set_stroke(bold_stroke(text, text.size));
                self.show(text, font, |id| id, transform);
            }
            None => self.trace(text, transform),
        }
    }

    fn fill(&mut self, rect: Rect, color: Color, transform: Transform) {
        self.surface
            .set_fill(Some(fill(opaque(color), FillRule::NonZero)));
        self.surface.set_stroke(None);
        let outline = tiny_skia::PathBuilder::from_rect(rect);
        draw(&mut self.surface, &outline, transform);
    }

    fn shape(&mut self, shape: &Shape, transform: Transform) {
        // With neither, krilla would fill it black.
        if shape.fill.is_some() || shape.stroke.is_some() {
            self.surface
                .set_fill(shape.fill.map(|ink| fill(ink, FillRule::EvenOdd)));
            self.surface.set_stroke(shape.stroke.map(stroke));
            draw(&mut self.surface, &shape.path, transform);
        }
    }

    fn image(&mut self, rect: Rect, image: &Image, transform: Transform) -> bool {
        if let Some(tree) = self.images.vector(image) {
            super::vectors::draw(&mut self.surface, &tree, rect, transform);
            return true;
        }
        let (width, height) = (rect.width(), rect.height());
        let image = self.images.get(image, [width, height]);
        let Some((image, size)) = image.zip(Size::from_wh(width, height)) else {
            return false;
        };
        let placed = transform.pre_translate(rect.x(), rect.y());
        transformed(&mut self.surface, placed, |surface| {
            surface.draw_image(image, size);
        });
        true
    }

    fn link(&mut self, on_page: Rect, link: &Destination) {
        let mut clips = self.clips.iter();
        let area = clips
            .try_fold(on_page, |area, clip| area.intersect(clip))
            .and_then(|area| {
                geom::Rect::from_ltrb(area.left(), area.top(), area.right(), area.bottom())
            });
        if let Some((area, target)) = area.zip(navigation::target(self.layout, link)) {
            self.links.push(LinkAnnotation::new(area, target).into());
        }
    }

    fn clipped(&mut self, on_page: &Path, paint: impl FnOnce(&mut Self)) {
        if let Some(clip) = path(on_page) {
            self.surface.push_clip_path(&clip, &FillRule::NonZero);
            self.clips.push(on_page.bounds());
            paint(self);
            self.clips.pop();
            self.surface.pop();
        }
    }
}
