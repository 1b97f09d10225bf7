//! Charts, metafiles and SVG pictures.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Writer;
use super::css::{Number, Rule};
use crate::content::Picture;
use crate::layout::Easel;
use crate::package::crop::Crop;
use crate::render::paint::svg_content;
use crate::svg::{self, Svg};

impl<'a> Writer<'a> {
    /// Whether the picture is a chart or a metafile that could be drawn.
    pub(super) fn drawn_figure(&mut self, picture: &Picture<'a>) -> bool {
        let (document, view) = (self.reader.document, self.reader.view);
        let easel = self
            .easel
            .get_or_insert_with(|| Easel::new(document, view, self.fonts));
        let Some(drawn) = easel.draw(picture.figure) else {
            return false;
        };
        self.reader.warnings.extend(drawn.warnings);
        let mut rule = Rule::default();
        rule.length("width", drawn.width);
        let frame = format!("0 0 {} {}", Number(drawn.width), Number(drawn.height));
        let label = picture.placeholder();
        let attributes = [
            ("viewBox", &*frame),
            ("role", "img"),
            ("aria-label", label.trim_matches(['[', ']'])),
        ];
        self.out.open_styled("svg", "chart", rule, &attributes);
        let content = svg_content(document, &drawn.items, &mut self.reader.warnings);
        self.image_bytes += content.len();
        self.out.html += &content;
        self.out.close("svg");
        true
    }

    /// A browser runs no script of an SVG in an `img`. One that is cropped becomes a PNG of what shows.
    pub(super) fn svg_uri(&mut self, picture: &Picture) -> Option<String> {
        let document = self.reader.document;
        let svg = Svg::read(&document.package, &picture.figure.node.svg_part(document)?).ok()?;
        let size = picture.size.map_or(svg.size(), Into::into);
        let (media_type, bytes) = match picture.crop == Crop::default() {
            true => (svg::MEDIA_TYPE, svg.plain().into_bytes()),
            false => ("image/png", svg.png(size, picture.crop).ok()?),
        };
        self.image_bytes += bytes.len();
        Some(format!(
            "data:{media_type};base64,{}",
            STANDARD.encode(bytes)
        ))
    }
}
