//! VML, the older language of drawings. Word still writes watermarks, rules and the previews of objects in it.

mod paint;
mod path;
mod placement;
mod shape;
mod word_art;

use super::figure::Figure;
use super::fill::Fill;
use super::frame::{Frame, Space};
use super::geometry::{Geometry, Pen};
use super::picture::Picture;
use super::text_box::{TextBox, USUAL_INSETS};
use super::{Drawing, DrawingReader, presets};
use crate::document::color::Color;
use crate::layout::display::{Ink, Rect, Transform};
use crate::units::fraction;
use crate::xml::Node;
use shape::{PICTURE_FRAME, Shape, is_true, points, property};

pub fn is_shape(node: Node) -> bool {
    matches!(
        node.name(),
        "v:shape"
            | "v:rect"
            | "v:roundrect"
            | "v:oval"
            | "v:line"
            | "v:polyline"
            | "v:curve"
            | "v:arc"
            | "v:image"
            | "v:group"
    )
}

fn text_box<'a>(shape: &Shape<'a>) -> Option<(Node<'a>, TextBox)> {
    let text = shape.node.child("v:textbox")?;
    let mut stated = text.attribute("inset").unwrap_or("").split(',');
    let [left, top, right, bottom] =
        [3, 0, 1, 2].map(|side| stated.next().and_then(points).unwrap_or(USUAL_INSETS[side]));
    let text_box = TextBox {
        insets: [top, right, bottom, left],
        lowered: match shape.style("v-text-anchor") {
            Some(anchor) if anchor.starts_with("middle") => 0.5,
            Some(anchor) if anchor.starts_with("bottom") => 1.0,
            _ => 0.0,
        },
        wraps: shape.style("mso-wrap-style") != Some("none"),
        fits: property(text, "mso-fit-shape-to-text").is_some_and(is_true),
        turn: match (
            property(text, "layout-flow"),
            property(text, "mso-layout-flow-alt"),
        ) {
            (_, Some("bottom-to-top")) => 270.0,
            (Some(flow), _) if flow.starts_with("vertical") => 90.0,
            _ => 0.0,
        },
        clips: true,
        upright: !property(text, "mso-rotate-with-shape").is_some_and(is_true),
        color: None,
    };
    Some((text.descendant("w:txbxContent")?, text_box))
}

fn geometry(shape: &Shape, width: f32, height: f32) -> Option<Geometry> {
    let preset = |name| presets::preset(name, width, height, &|_| None);
    match shape.node.name() {
        "v:rect" | "v:image" => preset("rect"),
        "v:oval" => preset("ellipse"),
        "v:roundrect" => {
            let radius = shape.attribute("arcsize").and_then(fraction).unwrap_or(0.2);
            presets::preset("roundRect", width, height, &|_| Some(radius))
        }
        "v:arc" => {
            // VML counts from the top, and a preset's handle in 60,000ths of a degree.
            let angle = |name, usual| {
                (shape.attribute(name).and_then(fraction).unwrap_or(usual) - 90.0) * 0.6
            };
            let angles = [angle("startangle", 0.0), angle("endangle", 90.0)];
            presets::preset("arc", width, height, &|handle| {
                angles.get(usize::from(handle) - 1).copied()
            })
        }
        "v:line" | "v:polyline" | "v:curve" => {
            let corners = shape.corners(&|text| points(text));
            let (mut pen, bounds) = (Pen::default(), shape::bounds(&corners));
            match corners[..] {
                [from, a, b, to] if shape.node.is("v:curve") => {
                    pen.move_to(from).curve_to(a, b, to)
                }
                _ => pen.through(&corners),
            };
            let scale = |side: f32, own: f32| if own > 0.0 { side / own } else { 1.0 };
            let fitted =
                Transform::from_scale(scale(width, bounds.width), scale(height, bounds.height));
            Some(Geometry {
                contours: Vec::from_iter(pen.lift(
                    fitted.pre_translate(-bounds.x, -bounds.y),
                    !shape.node.is("v:line"),
                    true,
                )),
                text: Rect::new(0.0, 0.0, width, height),
            })
        }
        // The path of a picture's frame only allows for the width of its border.
        _ if shape.kind == Some(PICTURE_FRAME) => preset("rect"),
        _ => path::geometry(shape, width, height).or_else(|| preset(shape.preset()?)),
    }
}

impl<'a> DrawingReader<'a, '_> {
    pub(super) fn vml_drawing(&mut self, node: Node<'a>) -> Option<Drawing> {
        let shape = Shape::new(node)?;
        if shape.attribute("o:hr").is_some_and(is_true) {
            return Some(self.rule(&shape));
        }
        let own = shape.frame(&|text| points(text));
        let (width, height) = placement::size(&shape, self.page, own.rect);
        let mut frame = Frame {
            rect: self.outer_frame(width, height).rect,
            ..own
        };
        self.vml_shape(&shape, &mut frame, Transform::identity());
        Some(self.finish(frame, [0.0; 4], placement::anchor(&shape, own.rect)))
    }

    /// A horizontal rule fills its line, and is aligned within it.
    fn rule(&mut self, shape: &Shape<'a>) -> Drawing {
        let own = shape.frame(&|text| points(text)).rect;
        let width = match shape.attribute("o:hrpct").and_then(fraction) {
            Some(thousandths) if thousandths > 0.0 => self.column * thousandths / 1000.0,
            Some(_) if own.width > 0.0 => own.width,
            _ => self.column,
        };
        let line = self.outer_frame(self.column, own.height.max(0.75));
        let width = width.min(line.rect.width);
        let aligned = match shape.attribute("o:hralign") {
            Some("center") => 0.5,
            Some("right") => 1.0,
            _ => 0.0,
        };
        let mut frame = Frame::new(Rect::new(
            (line.rect.width - width) * aligned,
            0.0,
            width,
            line.rect.height,
        ));
        let figure = Figure {
            geometry: &presets::rectangle,
            fill: Some(Fill::from(Ink {
                color: shape
                    .attribute("fillcolor")
                    .and_then(paint::color)
                    .unwrap_or(Color::hex(0xA0A0A0)),
                opacity: 1.0,
            })),
            picture: self.vml_picture(shape),
            line: None,
            text: None,
        };
        self.figure(figure, &mut frame, Transform::identity());
        self.finish(line, [0.0; 4], None)
    }

    fn vml_shape(&mut self, shape: &Shape<'a>, frame: &mut Frame, outer: Transform) {
        if shape.node.is("v:group") {
            let space = Space::new(frame, outer, shape.coordinates());
            return self.nested(|reader| {
                for member in shape
                    .node
                    .children()
                    .filter(|node| is_shape(*node))
                    .filter_map(Shape::new)
                {
                    let mut frame = space
                        .place(member.frame(&|text| text.trim().parse().ok().or(points(text))));
                    reader.vml_shape(&member, &mut frame, space.outer);
                }
            });
        }
        if self.word_art(shape, frame, outer).is_some() {
            return;
        }
        if geometry(shape, 1.0, 1.0).is_none() {
            self.approximated("A shape whose outline is not stored is drawn as a rectangle.");
        }
        let picture = self.vml_picture(shape);
        let figure = Figure {
            geometry: &|width, height| {
                geometry(shape, width, height).unwrap_or_else(|| presets::rectangle(width, height))
            },
            fill: paint::fill(shape).filter(|_| picture.is_none()),
            picture,
            line: paint::line(shape),
            text: text_box(shape),
        };
        self.figure(figure, frame, outer);
    }

    fn vml_picture(&mut self, shape: &Shape<'a>) -> Option<Picture> {
        let names_one = |node: &Node| {
            ["r:id", "r:href", "src"]
                .iter()
                .any(|name| node.attribute(name).is_some_and(|id| !id.is_empty()))
        };
        let fill = shape
            .node
            .child("v:fill")
            .filter(|fill| fill.attribute("type") == Some("frame"));
        let image = [shape.node.child("v:imagedata"), fill, Some(shape.node)]
            .into_iter()
            .flatten()
            .find(names_one)?;
        let read = |name| image.attribute(name).and_then(fraction);
        Some(Picture {
            part: self.host.part(image, "r:id"),
            svg: None,
            crop: image.crop(),
            fade: read("blacklevel").unwrap_or(0.0) * 2.0,
        })
    }
}
