//! One DrawingML shape or picture.

use super::style::{Style, ThemePart};
use super::{child, custom, flag, share};
use crate::document::color::Color;
use crate::error::excerpt;
use crate::layout::display::Transform;
use crate::layout::drawing::figure::Figure;
use crate::layout::drawing::frame::Frame;
use crate::layout::drawing::picture::Picture;
use crate::layout::drawing::text_box::{TextBox, USUAL_INSETS};
use crate::layout::drawing::{DrawingReader, presets};
use crate::units::Unit;
use crate::xml::Node;

pub fn text_box(body: Option<Node>, color: Option<Color>) -> TextBox {
    let attribute = |name| body.and_then(|body| body.attribute(name));
    let insets = ["tIns", "rIns", "bIns", "lIns"].map(|name| Unit::Emu.points(attribute(name)?));
    TextBox {
        insets: std::array::from_fn(|side| insets[side].unwrap_or(USUAL_INSETS[side])),
        lowered: match attribute("anchor") {
            Some("ctr") => 0.5,
            Some("b") => 1.0,
            _ => 0.0,
        },
        wraps: attribute("wrap") != Some("none"),
        fits: body.is_some_and(|body| body.child("a:spAutoFit").is_some()),
        turn: match attribute("vert") {
            None | Some("horz") => 0.0,
            Some("vert270") => 270.0,
            Some(_) => 90.0,
        },
        clips: true,
        upright: body.is_some_and(|body| flag(body, "upright")),
        color,
    }
}

impl<'a> DrawingReader<'a, '_> {
    pub(super) fn picture_of(&mut self, shape: Node<'a>) -> Option<Picture> {
        let own = shape.descendants_where(|node| {
            matches!(node.local_name(), "spPr" | "AlternateContent" | "Fallback")
        });
        let fill = own
            .into_iter()
            .find(|node| node.local_name() == "blipFill")?;
        let image = fill.child("a:blip");
        let effect = |name, attribute| share(image?.child(name)?.attribute(attribute)?);
        let washed = effect("a:lum", "bright").unwrap_or(0.0).max(0.0);
        let svg = image.and_then(|image| image.svg_part(self.host.document()));
        let bitmap = image.and_then(|image| self.host.part(image, "r:embed"));
        Some(Picture {
            part: bitmap.or(svg.clone()),
            svg,
            crop: image.map(Node::crop).unwrap_or_default(),
            fade: 1.0 - (1.0 - washed) * effect("a:alphaModFix", "amt").unwrap_or(1.0),
        })
    }

    pub(super) fn shape(
        &mut self,
        shape: Node,
        picture: Option<Picture>,
        content: Option<Node<'a>>,
        frame: &mut Frame,
        outer: Transform,
    ) {
        let (properties, references) = (child(shape, "spPr"), child(shape, "style"));
        let preset = properties.and_then(|own| own.child("a:prstGeom"));
        let custom = properties.and_then(|own| own.child("a:custGeom"));
        let name = preset
            .and_then(|preset| preset.attribute("prst"))
            .unwrap_or("rect");
        let handles = |number: u8| custom::handle(preset?, number);
        if presets::preset(name, 1.0, 1.0, &handles).is_none() {
            self.approximated(&format!(
                "The shape {:?} is drawn as a rectangle.",
                excerpt(name, 40)
            ));
        }
        if child(shape, "linkedTxbx").is_some() {
            self.approximated(
                "Text does not flow on into a linked text box: what overflows the first is hidden.",
            );
        }
        let geometry = |width, height| match custom {
            Some(custom) => custom::geometry(custom, width, height),
            None => presets::preset(name, width, height, &handles)
                .unwrap_or_else(|| presets::rectangle(width, height)),
        };
        let theme = references.map(|_| ThemePart::of(self.host.document()));
        let formats = theme.as_ref().and_then(|theme| theme.scheme("a:fmtScheme"));
        let style = Style::new(self.host.theme(), formats, references);
        let text_color = style.text_color();
        let figure = Figure {
            geometry: &geometry,
            fill: style.fill(properties),
            picture,
            line: style.line(properties),
            text: content.map(|content| (content, text_box(child(shape, "bodyPr"), text_color))),
        };
        self.figure(figure, frame, outer);
        self.label(
            shape,
            || geometry(frame.rect.width, frame.rect.height).text,
            text_color,
            frame,
            outer,
        );
    }
}
