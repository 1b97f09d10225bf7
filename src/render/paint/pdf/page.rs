//! Paints one page of a PDF.

use krilla::annotation::{Annotation, LinkAnnotation};
use krilla::color::{Color as PdfColor, luma, rgb};
use krilla::geom::{self, PathBuilder, Point, Size};
use krilla::num::NormalizedF32;
use krilla::paint::{
    Fill, FillRule, LineCap, LineJoin, LinearGradient, RadialGradient, SpreadMethod, Stop, Stroke,
    StrokeDash,
};
use krilla::surface::Surface;
use krilla::tagging::BBox;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use tiny_skia::{Path, PathSegment, Rect};

use super::marking::Marker;
use super::standards::is_void;
use super::{Press, fonts, navigation};
use crate::content::Destination;
use crate::document::color::Color;
use crate::error::excerpt;
use crate::fonts::LIBERATION_SANS;
use crate::layout::display::{self, Image, Ink, Shape, Tag, Text, Transform};
use crate::layout::structure::{ElementId, Role};
use crate::render::paint::glyphs::{BOLD_STROKE, distortion};
use crate::render::paint::walk::Painter;

/// Each line of a link repeats its name.
const LONGEST_LINK_NAME: usize = 200;

pub struct Sheet<'a, 'p, 'd> {
    surface: Surface<'a>,
    /// From 0.
    page: usize,
    press: &'a mut Press<'p, 'd>,
    marker: Marker,
    /// Each with its element.
    links: Vec<(Option<ElementId>, Annotation)>,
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

fn filling(paint: &display::Paint, rule: FillRule) -> Fill {
    let gradient = match paint {
        display::Paint::Flat(ink) => return fill(*ink, rule),
        display::Paint::Gradient(gradient) => gradient,
    };
    // All stops must be in one colour space, so a grey is not written as one.
    let stops = gradient.stops.iter().map(|&(at, ink)| {
        let [red, green, blue] = ink.color.0;
        Stop {
            offset: NormalizedF32::new(at).unwrap_or(NormalizedF32::ONE),
            color: rgb::Color::new(red, green, blue).into(),
            opacity: opacity(ink),
        }
    });
    let (stops, transform) = (stops.collect(), matrix(gradient.transform));
    let (spread_method, anti_alias) = (SpreadMethod::Pad, false);
    let paint = match gradient.is_radial {
        true => RadialGradient {
            fx: 0.0,
            fy: 0.0,
            fr: 0.0,
            cx: 0.0,
            cy: 0.0,
            cr: 1.0,
            transform,
            spread_method,
            stops,
            anti_alias,
        }
        .into(),
        false => LinearGradient {
            x1: 0.0,
            y1: 0.0,
            x2: 1.0,
            y2: 0.0,
            transform,
            spread_method,
            stops,
            anti_alias,
        }
        .into(),
    };
    Fill {
        paint,
        opacity: NormalizedF32::ONE,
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

fn area(rect: Rect) -> Option<geom::Rect> {
    geom::Rect::from_ltrb(rect.left(), rect.top(), rect.right(), rect.bottom())
}

impl<'a, 'p, 'd> Sheet<'a, 'p, 'd> {
    pub fn new(surface: Surface<'a>, page: usize, press: &'a mut Press<'p, 'd>) -> Self {
        Sheet {
            surface,
            page,
            press,
            marker: Marker::default(),
            links: Vec::new(),
            clips: Vec::new(),
            glyphs: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Vec<(Option<ElementId>, Annotation)> {
        self.marker.close(&mut self.surface);
        self.links
    }

    fn mark(&mut self, is_text: bool) {
        self.marker
            .mark(&mut self.surface, &mut self.press.tags, is_text);
    }

    fn show(&mut self, text: &Text, font: Font, id: impl Fn(u16) -> u16, transform: Transform) {
        let is_strict = self.press.audit.is_some();
        if !is_strict && text.glyphs.iter().any(|glyph| id(glyph.id) == 0) {
            spend_missing_glyph(&mut self.surface, font.clone());
        }
        let shape = distortion(text);
        let across = 1.0 / (text.size * shape.sx);
        self.glyphs.clear();
        let mut skipped = 0.0;
        self.glyphs.extend(text.glyphs.iter().filter_map(|glyph| {
            if is_strict && is_void(text, glyph) {
                skipped += glyph.advance;
                return None;
            }
            let [start, end] = glyph.cluster.map(usize::from);
            Some(KrillaGlyph {
                glyph_id: GlyphId::new(id(glyph.id).into()),
                text_range: text.text.get(start..end).map_or(0..0, |_| start..end),
                x_advance: glyph.advance * across,
                x_offset: (skipped + glyph.offset.x - glyph.offset.y * shape.kx) * across,
                y_offset: -glyph.offset.y / text.size,
                y_advance: 0.0,
                location: None,
            })
        }));
        if self.glyphs.is_empty() {
            return;
        }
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
        self.press.fonts.outlines.each(text, |outline, placed| {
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

impl Painter for Sheet<'_, '_, '_> {
    fn text(&mut self, text: &Text, transform: Transform) {
        self.mark(true);
        let font = self.press.fonts.embedded(&text.face);
        if let Some(audit) = &mut self.press.audit {
            let element = self.marker.scope().element;
            let paragraph = element.and_then(|own| self.press.layout.structure[own].paragraph);
            if let Some(element) = element {
                self.press.tags.note_text(element, &text.text);
            }
            audit.check_text(text, paragraph);
            if font.is_none() {
                audit.note_unembedded(fonts::name(&text.face), paragraph);
            }
        }
        self.surface
            .set_fill(Some(fill(opaque(text.color), FillRule::NonZero)));
        match font {
            Some(font) => {
                self.surface.set_stroke(bold_stroke(text, text.size));
                self.show(text, font, |id| id, transform);
            }
            None => self.trace(text, transform),
        }
    }

    fn fill(&mut self, rect: Rect, color: Color, transform: Transform) {
        self.mark(false);
        self.surface
            .set_fill(Some(fill(opaque(color), FillRule::NonZero)));
        self.surface.set_stroke(None);
        let outline = tiny_skia::PathBuilder::from_rect(rect);
        draw(&mut self.surface, &outline, transform);
    }

    fn shape(&mut self, shape: &Shape, transform: Transform) {
        // With neither, krilla would fill it black.
        if shape.fill.is_some() || shape.stroke.is_some() {
            self.mark(false);
            let rule = match shape.manner.fills_overlaps {
                true => FillRule::NonZero,
                false => FillRule::EvenOdd,
            };
            let mut line = shape.stroke.map(stroke);
            if let Some(line) = line.as_mut().filter(|_| shape.manner.is_round) {
                (line.line_cap, line.line_join) = (LineCap::Round, LineJoin::Round);
            }
            self.surface
                .set_fill(shape.fill.as_ref().map(|own| filling(own, rule)));
            self.surface.set_stroke(line);
            draw(&mut self.surface, &shape.path, transform);
        }
    }

    fn image(&mut self, rect: Rect, image: &Image, transform: Transform) -> bool {
        self.mark(false);
        if let Some(tree) = self.press.images.vector(image) {
            super::vectors::draw(&mut self.surface, &tree, rect, transform);
            return true;
        }
        let (width, height) = (rect.width(), rect.height());
        let image = self.press.images.get(image, [width, height]);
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
        let shown = clips.try_fold(on_page, |area, clip| area.intersect(clip));
        let (layout, scope) = (self.press.layout, self.marker.scope());
        let Some((area, target)) = shown.and_then(area).zip(navigation::target(layout, link))
        else {
            return;
        };
        let mut around = scope
            .element
            .into_iter()
            .flat_map(|own| layout.structure.outward(own));
        let element = around.find_map(|own| match &layout.structure[own].role {
            Role::Link(words) => Some((own, words.trim())),
            _ => None,
        });
        let (Destination::Address(place) | Destination::Bookmark(place)) = link;
        let mut names = element
            .map(|(_, words)| words)
            .into_iter()
            .chain([place.as_str()]);
        let name = names.find(|name| !name.is_empty()).unwrap_or("link");
        let annotation = Annotation::new_link(
            LinkAnnotation::new(area, target),
            Some(excerpt(name, LONGEST_LINK_NAME)),
        );
        let element = element.filter(|_| scope.artifact.is_none());
        self.links.push((element.map(|(own, _)| own), annotation));
    }

    fn tag(&mut self, tag: Tag) {
        self.marker.follow(tag);
    }

    fn extent(&mut self, on_page: Rect) {
        let element = self.marker.scope().element;
        let figure = element.filter(|own| self.press.layout.structure[*own].role.is_illustration());
        if let Some((figure, area)) = figure.zip(area(on_page)) {
            self.press
                .tags
                .set_bounds(figure, BBox::new(self.page, area));
        }
    }

    fn clipped(&mut self, on_page: &Path, paint: impl FnOnce(&mut Self)) {
        if let Some(clip) = path(on_page) {
            self.marker.close(&mut self.surface);
            self.surface.push_clip_path(&clip, &FillRule::NonZero);
            self.clips.push(on_page.bounds());
            paint(self);
            self.clips.pop();
            self.marker.close(&mut self.surface);
            self.surface.pop();
        }
    }
}
