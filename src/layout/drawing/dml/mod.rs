//! DrawingML: pictures, shapes, groups, canvases, and the shapes that Word stores for a diagram.

mod chart;
mod colors;
mod custom;
mod labels;
mod placement;
mod plain_diagram;
mod shape;
mod style;

use super::figure::Figure;
use super::frame::{Frame, Space};
use super::{Drawing, DrawingReader, chosen, presets};
use crate::document::wml::is_on;
use crate::layout::display::{Rect, Transform};
use crate::units::Unit;
use crate::units::share;
use crate::xml::Node;
pub use chart::chart;
use style::Style;

fn child<'n>(node: Node<'n>, name: &str) -> Option<Node<'n>> {
    node.children().find(|child| child.local_name() == name)
}

fn flag(node: Node, attribute: &str) -> bool {
    node.attribute(attribute).is_some_and(is_on)
}

fn pair(node: Option<Node>, [first, second]: [&str; 2]) -> Option<(f32, f32)> {
    Some((
        node?.length(first, Unit::Emu)?,
        node?.length(second, Unit::Emu)?,
    ))
}

fn rect(transform: Node, offset: &str, extent: &str) -> Option<Rect> {
    let (x, y) = pair(transform.child(offset), ["x", "y"]).unwrap_or_default();
    let (width, height) = pair(transform.child(extent), ["cx", "cy"])?;
    Some(Rect::new(x, y, width, height))
}

/// The `a:xfrm` of a shape, a picture or a group.
fn transform_of(node: Node) -> Option<Node> {
    let properties = child(node, "spPr").or(child(node, "grpSpPr"));
    child(properties.unwrap_or(node), "xfrm")
}

fn frame_of(transform: Node) -> Frame {
    Frame {
        rect: rect(transform, "a:off", "a:ext").unwrap_or_default(),
        rotation: (transform.number("rot").unwrap_or(0) % 21_600_000) as f32 / 60_000.0,
        flip_across: flag(transform, "flipH"),
        flip_down: flag(transform, "flipV"),
    }
}

/// Of the content of an `a:graphicData`.
pub fn is_drawable(content: Node) -> bool {
    matches!(
        content.local_name(),
        "pic" | "wsp" | "wgp" | "wpc" | "lockedCanvas" | "relIds"
    ) || content.is("c:chart")
}

impl<'a> DrawingReader<'a, '_> {
    /// Of a `wp:inline` or a `wp:anchor`.
    pub(super) fn dml_drawing(&mut self, holder: Node<'a>) -> Option<Drawing> {
        let anchor = holder.is("wp:anchor").then(|| placement::anchor(holder));
        if holder.is_hidden_shape() {
            return None;
        }
        let content = holder
            .find(&["a:graphic", "a:graphicData"])
            .and_then(Node::first_child);
        let own = content
            .and_then(transform_of)
            .map(frame_of)
            .unwrap_or_default();
        let (width, height) = placement::size(holder, self.page, own.rect);
        let mut frame = Frame {
            rect: self.outer_frame(width, height).rect,
            ..own
        };
        match content {
            Some(content) => self.graphic(content, &mut frame, Transform::identity()),
            None => self.placeholder("drawing", &frame, frame.transform()),
        }
        Some(self.finish(frame, placement::effects(holder), anchor))
    }

    fn graphic(&mut self, node: Node<'a>, frame: &mut Frame, outer: Transform) {
        let placed = outer.pre_concat(frame.transform());
        match node.local_name() {
            "pic" | "wsp" | "sp" | "cxnSp" => {
                let content = child(node, "txbx").and_then(|text| child(text, "txbxContent"));
                let picture = self.picture_of(node);
                self.shape(node, picture, content, frame, outer);
            }
            "wgp" | "grpSp" | "wpc" | "lockedCanvas" => {
                self.nested(|reader| reader.group(node, frame, outer))
            }
            "graphicFrame" => match node.descendant("a:graphicData").and_then(Node::first_child) {
                Some(content) => self.nested(|reader| reader.graphic(content, frame, outer)),
                None => self.placeholder("drawing", frame, placed),
            },
            "relIds" => {
                let stored = self.diagram(node, frame, outer);
                if stored
                    .or_else(|| self.plain_diagram(node, frame, outer))
                    .is_none()
                {
                    self.described_placeholder("diagram", node, frame, placed);
                }
            }
            "chart" => self.chart(node, frame, placed),
            "contentPart" => self.placeholder("handwriting", frame, placed),
            _ => self.placeholder("drawing", frame, placed),
        }
    }

    fn group(&mut self, group: Node<'a>, frame: &Frame, outer: Transform) {
        if group.local_name() == "wpc" {
            self.canvas(group, *frame, outer);
        }
        let children = transform_of(group).and_then(|own| rect(own, "a:chOff", "a:chExt"));
        let space = Space::new(frame, outer, children.unwrap_or(frame.area()));
        let members = group.children().flat_map(|member| match member.name() {
            "mc:AlternateContent" => chosen(member).and_then(Node::first_child),
            _ => Some(member),
        });
        for member in members {
            let is_member = matches!(
                member.local_name(),
                "pic" | "wsp" | "sp" | "cxnSp" | "wgp" | "grpSp" | "graphicFrame" | "contentPart"
            );
            if is_member && !member.is_hidden_shape() {
                let mut frame = space.place(transform_of(member).map(frame_of).unwrap_or_default());
                self.graphic(member, &mut frame, space.outer);
            }
        }
    }

    fn canvas(&mut self, canvas: Node, mut frame: Frame, outer: Transform) {
        let style = Style::new(self.host.theme(), None, None);
        let figure = Figure {
            geometry: &presets::rectangle,
            fill: style.fill(child(canvas, "bg")),
            picture: None,
            line: style.line(child(canvas, "whole")),
            text: None,
        };
        self.figure(figure, &mut frame, outer);
    }

    /// Word stores the shapes that it laid a diagram out as, in a part that the diagram's data names.
    fn diagram(&mut self, parts: Node<'a>, frame: &Frame, outer: Transform) -> Option<()> {
        let document = self.host.document();
        let drawing = document
            .package
            .parse(&parts.figure()?.layout_part(document)?)
            .ok()??;
        let shapes = drawing
            .root()
            .descendants()
            .filter(|node| node.local_name() == "sp");
        let space = Space::new(frame, outer, frame.area());
        let before = self.items.len();
        for shape in shapes {
            let mut frame = space.place(transform_of(shape).map(frame_of).unwrap_or_default());
            if child(shape, "spPr").is_some_and(|own| own.child("a:blipFill").is_some()) {
                self.omitted("The pictures in a diagram are not drawn.");
            }
            self.shape(shape, None, None, &mut frame, space.outer);
        }
        (self.items.len() > before).then_some(())
    }
}
