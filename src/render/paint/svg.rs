//! Shapes and text as an `svg` element, for a chart or a metafile in HTML. Its text stays text, at the widths that were laid out.

use std::fmt::Write;
use std::hash::BuildHasher;
use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::ImageFormat;
use rustc_hash::FxBuildHasher;
use skrifa::MetadataProvider;
use skrifa::string::StringId;
use tiny_skia::{Path, PathBuilder, PathSegment, Rect};

use super::glyphs::font;
use super::pictures::Pictures;
use super::walk::{Painter, walk};
use crate::document::Document;
use crate::document::color::Color;
use crate::fonts::Likeness;
use crate::layout::display::{Gradient, Image, Ink, Item, Paint, Shape, Text, Transform};
use crate::svg::PRINT_DPI;
use crate::warning::Warnings;
use crate::xml::open_tag;

/// The children of an `svg` element whose units are points.
pub fn svg_content(document: &Document, items: &[Item], warnings: &mut Warnings) -> String {
    let mut painter = Markup {
        text: String::new(),
        pictures: Pictures::new(document),
    };
    walk(&mut painter, items, Transform::identity());
    painter.pictures.report(warnings);
    painter.text
}

struct Markup<'a> {
    text: String,
    pictures: Pictures<'a>,
}

fn matrix(by: Transform) -> String {
    let scales = [by.sx, by.ky, by.kx, by.sy].map(|own| ((own * 1e4).round() / 1e4).to_string());
    format!(
        "matrix({} {} {})",
        scales.join(" "),
        short(by.tx),
        short(by.ty)
    )
}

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

/// Where each character starts, if they are not spaced as a font would space them, as in an equation.
fn places(text: &Text) -> Option<String> {
    let is_odd = |advance: f32| !(0.1..1.1).contains(&(advance / text.size));
    if text.glyphs.len() != text.text.encode_utf16().count()
        || !text.glyphs.is_sorted_by_key(|glyph| glyph.cluster[0])
        || !text.glyphs.iter().any(|glyph| is_odd(glyph.advance))
    {
        return None;
    }
    let starts = text.glyphs.iter().scan(0.0, |x, glyph| {
        Some(short(std::mem::replace(x, *x + glyph.advance)))
    });
    Some(starts.collect::<Vec<_>>().join(" "))
}

fn color(Ink { color, opacity }: Ink) -> String {
    match opacity >= 1.0 {
        true => format!("#{color}"),
        false => format!("#{color}{:02X}", (opacity * 255.0) as u8),
    }
}

impl Markup<'_> {
    /// Attributes with empty values are left out.
    fn open(&mut self, name: &str, attributes: &[(&str, String)]) {
        let given = attributes.iter().filter(|(_, value)| !value.is_empty());
        let given: Vec<_> = given.map(|(name, value)| (*name, value.as_str())).collect();
        self.text += &open_tag(name, &given);
    }

    /// Defines it, and returns the paint that refers to it. Like a clip, it is named by what it is.
    fn gradient(&mut self, gradient: &Gradient, transform: Transform) -> String {
        let placed = matrix(transform.pre_concat(gradient.transform));
        let stops = gradient.stops.iter();
        let stops: Vec<_> = stops.map(|(at, ink)| (short(*at), color(*ink))).collect();
        let (kind, geometry) = match gradient.is_radial {
            true => ("radialGradient", [("cx", "0"), ("cy", "0"), ("r", "1")]),
            false => ("linearGradient", [("x1", "0"), ("x2", "1"), ("y2", "0")]),
        };
        let name = format!("fill{:x}", FxBuildHasher.hash_one((kind, &placed, &stops)));
        let mut attributes = vec![
            ("id", name.clone()),
            ("gradientUnits", "userSpaceOnUse".into()),
            ("gradientTransform", placed),
        ];
        attributes.extend(geometry.map(|(name, value)| (name, value.into())));
        self.open(kind, &attributes);
        for (offset, color) in stops {
            self.open("stop", &[("offset", offset), ("stop-color", color)]);
            self.text += "</stop>";
        }
        let _ = write!(self.text, "</{kind}>");
        format!("url(#{name})")
    }
}

impl Painter for Markup<'_> {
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
        let width: f32 = text.glyphs.iter().map(|glyph| glyph.advance).sum();
        let attributes = [
            ("transform", matrix(by)),
            ("fill", format!("#{}", text.color)),
            ("font-family", Likeness::of(&family).stand_ins.into()),
            ("font-size", short(text.size)),
            (
                "font-weight",
                if is_bold { "bold" } else { "normal" }.into(),
            ),
            ("font-style", if is_italic { "italic" } else { "" }.into()),
            (
                "style",
                if text.text.contains("  ") || text.text.starts_with(' ') {
                    "white-space:pre"
                } else {
                    ""
                }
                .into(),
            ),
        ];
        let mut attributes = Vec::from(attributes);
        match places(text) {
            Some(places) => attributes.push(("x", places)),
            None => attributes.extend([
                ("textLength", short(width)),
                ("lengthAdjust", "spacingAndGlyphs".into()),
            ]),
        }
        self.open("text", &attributes);
        self.text += &text.text.replace('&', "&amp;").replace('<', "&lt;");
        self.text += "</text>\n";
    }

    fn fill(&mut self, rect: Rect, color: Color, transform: Transform) {
        let shape = Shape {
            path: PathBuilder::from_rect(rect),
            fill: Some(Paint::Flat(Ink {
                color,
                opacity: 1.0,
            })),
            stroke: None,
            manner: Default::default(),
        };
        self.shape(&shape, transform);
    }

    fn shape(&mut self, shape: &Shape, transform: Transform) {
        let Some(path) = shape.path.clone().transform(transform) else {
            return;
        };
        let stroke = shape.stroke;
        let dash = stroke.and_then(|own| own.dash);
        let round = || if shape.manner.is_round { "round" } else { "" }.to_owned();
        let rule = if shape.manner.fills_overlaps {
            ""
        } else {
            "evenodd"
        };
        let fill = match &shape.fill {
            None => "none".into(),
            Some(Paint::Flat(ink)) => color(*ink),
            Some(Paint::Gradient(gradient)) => self.gradient(gradient, transform),
        };
        let attributes = [
            ("d", path_data(&path)),
            ("fill-rule", rule.into()),
            ("stroke-linecap", round()),
            ("stroke-linejoin", round()),
            ("fill", fill),
            (
                "stroke",
                stroke.map(|own| color(own.ink)).unwrap_or_default(),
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
        self.text += "</path>";
    }

    fn image(&mut self, rect: Rect, image: &Image, transform: Transform) -> bool {
        let size = [rect.width(), rect.height()].map(|points| points * PRINT_DPI / 72.0);
        let mut png = Cursor::new(Vec::new());
        let pixels = self.pictures.drawn_pixels(image, size);
        if pixels.is_none_or(|own| own.write_to(&mut png, ImageFormat::Png).is_err()) {
            return false;
        }
        let attributes = [
            (
                "transform",
                matrix(transform.pre_translate(rect.x(), rect.y())),
            ),
            ("width", short(rect.width())),
            ("height", short(rect.height())),
            ("preserveAspectRatio", "none".into()),
            (
                "href",
                format!("data:image/png;base64,{}", STANDARD.encode(png.get_ref())),
            ),
        ];
        self.open("image", &attributes);
        self.text += "</image>";
        true
    }

    /// A clip is named by its outline, since every drawing of the page shares the names.
    fn clipped(&mut self, on_page: &Path, paint: impl FnOnce(&mut Self)) {
        let data = path_data(on_page);
        let name = format!("clip{:x}", FxBuildHasher.hash_one(&data));
        self.open("g", &[("clip-path", format!("url(#{name})"))]);
        self.open("clipPath", &[("id", name)]);
        self.open("path", &[("d", data)]);
        self.text += "</path></clipPath>";
        paint(self);
        self.text += "</g>";
    }
}
