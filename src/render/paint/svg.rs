//! Shapes and text as an `svg` element, for a chart in HTML. Its text stays text, at the widths that were laid out.

use std::fmt::Write;

use skrifa::MetadataProvider;
use skrifa::string::StringId;
use tiny_skia::{Path, PathBuilder, PathSegment, Rect};

use super::glyphs::font;
use super::walk::{Painter, walk};
use crate::document::color::Color;
use crate::fonts::Likeness;
use crate::layout::display::{Image, Ink, Item, Shape, Text, Transform};
use crate::xml::open_tag;

/// The children of an `svg` element whose units are points.
pub fn svg_content(items: &[Item]) -> String {
    let mut painter = Markup(String::new());
    walk(&mut painter, items, Transform::identity());
    painter.0
}

struct Markup(String);

fn short(number: f32) -> String {
    ((number * 100.0).round() / 100.0).to_string()
}

fn path_data(path: &Path) -> String {
    let mut data = String::new();
    for segment in path.segments() {
        let (command, points) = match segment {
            PathSegment::MoveTo(to) => ('M', vec![to]),
            PathSegment::LineTo(to) => ('L', vec![to]),
            PathSegment::QuadTo(by, to) => ('Q', vec![by, to]),
            PathSegment::CubicTo(a, b, to) => ('C', vec![a, b, to]),
            PathSegment::Close => ('Z', Vec::new()),
        };
        data.push(command);
        for point in points {
            let _ = write!(data, "{} {} ", short(point.x), short(point.y));
        }
    }
    data
}

fn paint(ink: Option<Ink>) -> String {
    match ink {
        None => "none".into(),
        Some(Ink { color, opacity }) if opacity >= 1.0 => format!("#{color}"),
        Some(Ink { color, opacity }) => format!("#{color}{:02X}", (opacity * 255.0) as u8),
    }
}

impl Markup {
    /// Attributes with empty values are left out.
    fn open(&mut self, name: &str, attributes: &[(&str, String)]) {
        let given = attributes.iter().filter(|(_, value)| !value.is_empty());
        let given: Vec<_> = given.map(|(name, value)| (*name, value.as_str())).collect();
        self.0 += &open_tag(name, &given);
    }
}

impl Painter for Markup {
    fn text(&mut self, text: &Text, transform: Transform) {
        let font = font(&text.face);
        let names = font
            .iter()
            .map(|it| it.localized_strings(StringId::FAMILY_NAME));
        let family = names.filter_map(|all| all.english_or_first()).next();
        let family = family.map(|name| name.to_string()).unwrap_or_default();
        let style = font.map(|font| font.attributes()).unwrap_or_default();
        let is_bold = text.face.embolden || style.weight.value() >= 600.0;
        let is_italic = text.face.slant || style.style != skrifa::attribute::Style::Normal;
        let by = transform.pre_translate(text.origin.x, text.origin.y);
        let matrix = [by.sx, by.ky, by.kx, by.sy, by.tx, by.ty].map(short);
        let width: f32 = text.glyphs.iter().map(|glyph| glyph.advance).sum();
        let attributes = [
            ("transform", format!("matrix({})", matrix.join(" "))),
            ("fill", format!("#{}", text.color)),
            ("font-family", Likeness::of(&family).stand_ins.into()),
            ("font-size", short(text.size)),
            (
                "font-weight",
                if is_bold { "bold" } else { "normal" }.into(),
            ),
            ("font-style", if is_italic { "italic" } else { "" }.into()),
            ("textLength", short(width)),
            ("lengthAdjust", "spacingAndGlyphs".into()),
        ];
        self.open("text", &attributes);
        self.0 += &text.text.replace('&', "&amp;").replace('<', "&lt;");
        self.0 += "</text>\n";
    }

    fn fill(&mut self, rect: Rect, color: Color, transform: Transform) {
        let shape = Shape {
            path: PathBuilder::from_rect(rect),
            fill: Some(Ink {
                color,
                opacity: 1.0,
            }),
            stroke: None,
        };
        self.shape(&shape, transform);
    }

    fn shape(&mut self, shape: &Shape, transform: Transform) {
        let Some(path) = shape.path.clone().transform(transform) else {
            return;
        };
        let stroke = shape.stroke;
        let dash = stroke.and_then(|own| own.dash);
        let attributes = [
            ("d", path_data(&path)),
            ("fill", paint(shape.fill)),
            (
                "stroke",
                stroke.map(|own| paint(Some(own.ink))).unwrap_or_default(),
            ),
            (
                "stroke-width",
                stroke.map(|own| short(own.width)).unwrap_or_default(),
            ),
            (
                "stroke-dasharray",
                dash.map(|own| own.map(short).join(" ")).unwrap_or_default(),
            ),
        ];
        self.open("path", &attributes);
        self.0 += "</path>";
    }

    fn image(&mut self, _: Rect, _: &Image, _: Transform) -> bool {
        false
    }

    /// An inner `svg` clips without an id, which every chart of the page would have to agree on.
    fn clipped(&mut self, on_page: &Path, paint: impl FnOnce(&mut Self)) {
        let bounds = on_page.bounds();
        let sides = [bounds.x(), bounds.y(), bounds.width(), bounds.height()].map(short);
        let mut attributes = vec![("viewBox", sides.join(" "))];
        attributes.extend(["x", "y", "width", "height"].into_iter().zip(sides));
        self.open("svg", &attributes);
        paint(self);
        self.0 += "</svg>";
    }
}
