//! The frame around a picture or a chart: a new one, and another size, wrapping, description or picture for an old one.

use serde::Deserialize;

use super::{Drawing, Figure, FigureKind, styled};
use crate::document::Document;
use crate::document::alignment::Alignment;
use crate::units::Unit;
use crate::xml::{self, Element, Node, NodeId};

/// Word's name for the extension that holds an SVG beside its PNG.
const SVG_EXTENSION: &str = "{96DAC541-7B7A-43D3-8B79-37D633B846F1}";
/// In points, between a floating picture and the text.
const CLEARANCE: f32 = 9.0;
/// Where Word starts to count the layers of floating drawings.
const FIRST_LAYER: u32 = 251_658_240;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Wrap {
    Inline,
    Square,
    TopBottom,
    Behind,
}

/// The ids of the relationships to a picture's files.
pub struct PictureFiles {
    pub bitmap: String,
    pub svg: Option<String>,
}

impl PictureFiles {
    fn blip(&self) -> Element {
        let extensions = self.svg.as_ref().map(|id| {
            let svg = Element::new("asvg:svgBlip").with("r:embed", id);
            let extension = Element::new("a:ext").with("uri", SVG_EXTENSION);
            Element::new("a:extLst").with_child(extension.with_child(svg))
        });
        let blip = Element::new("a:blip").with("r:embed", &self.bitmap);
        blip.with_children(extensions)
    }
}

/// What a new frame holds.
pub enum Graphic {
    Picture(PictureFiles),
    /// With the id of its relationship.
    Chart(String),
}

fn sized(name: &'static str, [width, height]: [f32; 2]) -> Element {
    let [cx, cy] = [width, height].map(|side| Unit::Emu.count(side).max(1));
    Element::new(name).with("cx", cx).with("cy", cy)
}

fn legal(text: &str) -> String {
    text.chars().filter(|sign| xml::is_legal(*sign)).collect()
}

impl Graphic {
    /// A run that shows it in the line. `id` is its number among the drawings, and `size` is in points.
    pub fn run(&self, id: i64, size: [f32; 2], description: &str, is_strict: bool) -> Element {
        let noun = if let Graphic::Chart(_) = self {
            "Chart"
        } else {
            "Picture"
        };
        let named = |name| {
            Element::new(name)
                .with("id", id)
                .with("name", format!("{noun} {id}"))
        };
        let (vocabulary, content) = match self {
            Graphic::Chart(chart) => ("c", Element::new("c:chart").with("r:id", chart)),
            Graphic::Picture(files) => {
                let about = [named("pic:cNvPr"), Element::new("pic:cNvPicPr")];
                let stretch = Element::new("a:stretch").with_child(Element::new("a:fillRect"));
                let place = [
                    Element::new("a:off").with("x", 0).with("y", 0),
                    sized("a:ext", size),
                ];
                let picture = Element::new("pic:pic").with_children([
                    Element::new("pic:nvPicPr").with_children(about),
                    Element::new("pic:blipFill").with_children([files.blip(), stretch]),
                    Element::new("pic:spPr").with_children([
                        Element::new("a:xfrm").with_children(place),
                        Element::new("a:prstGeom").with("prst", "rect"),
                    ]),
                ]);
                ("pic", picture)
            }
        };
        let data = Element::new("a:graphicData").with("uri", xml::namespace(vocabulary, is_strict));
        let inline = Element::new("wp:inline").with_children([
            sized("wp:extent", size),
            named("wp:docPr").with("descr", legal(description)),
            Element::new("a:graphic").with_child(data.with_child(content)),
        ]);
        Element::new("w:r").with_child(Element::new("w:drawing").with_child(inline))
    }
}

impl<'a> Drawing<'a> {
    /// Its `wp:inline` or `wp:anchor`. VML has neither.
    fn frame(self) -> Option<Node<'a>> {
        self.elements()
            .find(|node| matches!(node.name(), "wp:inline" | "wp:anchor"))
    }

    /// Whether it is VML, whose wrapping cannot be set.
    pub fn is_legacy(self) -> bool {
        self.frame().is_none()
    }

    pub fn floats(self) -> bool {
        match self.frame() {
            Some(frame) => frame.is("wp:anchor"),
            None => (self.elements()).any(|node| styled(node, "position") == Some("absolute")),
        }
    }

    /// The picture that another could stand in for: its only one, unless that is the preview of an embedded object.
    pub fn only_picture(self) -> Option<Figure<'a>> {
        let mut figures = self.figures();
        let first = figures
            .next()
            .filter(|own| own.kind == FigureKind::Picture)?;
        let is_preview = self.elements().any(|node| node.is("w:object"));
        (figures.next().is_none() && !is_preview).then_some(first)
    }

    /// Whether it is an ActiveX control, which macros know by a name that no copy may share.
    pub fn is_form_control(self) -> bool {
        self.elements().any(|node| node.is("w:control"))
    }

    /// Whether its size is that of several shapes together.
    pub fn is_group(self) -> bool {
        let mut names = self.elements().map(Node::local_name);
        names.any(|name| matches!(name, "wgp" | "wpc" | "group" | "lockedCanvas"))
    }
}

/// An inline frame, or the start of a floating one and its wrapping. `old` is the frame that it replaces.
fn framed(old: Node, wrap: Wrap) -> (Element, Vec<Element>, Option<Element>) {
    let (wrapping, across, down) = match wrap {
        Wrap::Inline => return (Element::new("wp:inline"), Vec::new(), None),
        Wrap::Square => (
            Element::new("wp:wrapSquare").with("wrapText", "bothSides"),
            CLEARANCE,
            0.0,
        ),
        Wrap::TopBottom => (Element::new("wp:wrapTopAndBottom"), 0.0, CLEARANCE / 2.0),
        Wrap::Behind => (Element::new("wp:wrapNone"), 0.0, 0.0),
    };
    let mut anchor = Element::new("wp:anchor");
    for (name, points) in [
        ("distT", down),
        ("distB", down),
        ("distL", across),
        ("distR", across),
    ] {
        anchor.set(name, Unit::Emu.count(points));
    }
    let anchor = anchor.with("behindDoc", u8::from(wrap == Wrap::Behind));
    if old.is("wp:anchor") {
        return (anchor, Vec::new(), Some(wrapping));
    }
    let anchor = anchor
        .with("simplePos", 0)
        .with("relativeHeight", FIRST_LAYER)
        .with("locked", 0)
        .with("layoutInCell", 1)
        .with("allowOverlap", u8::from(wrap == Wrap::Behind));
    let top = Element::new("wp:positionV").with("relativeFrom", "paragraph");
    let start = vec![
        Element::new("wp:simplePos").with("x", 0).with("y", 0),
        aligned(Alignment::Left),
        top.with_child(Element::new("wp:posOffset").with_text("0")),
    ];
    (anchor, start, Some(wrapping))
}

fn aligned(alignment: Alignment) -> Element {
    let position = Element::new("wp:positionH").with("relativeFrom", "column");
    position.with_child(Element::new("wp:align").with_text(alignment.name()))
}

impl Document {
    fn nodes_of(&self, drawing: NodeId, wanted: impl Fn(Node) -> bool) -> Vec<NodeId> {
        let all = self
            .node(drawing)
            .descendants_where(|it| !it.is("w:txbxContent"));
        all.filter(|node| wanted(*node)).map(Node::id).collect()
    }

    fn drop_from(&mut self, drawing: NodeId, is_unwanted: impl Fn(Node) -> bool) {
        for node in self.nodes_of(drawing, is_unwanted) {
            self.tree_of(node).detach(node);
        }
    }

    fn put_before(&mut self, element: &Element, next: NodeId) {
        if let Some(parent) = self.node(next).parent().map(Node::id) {
            let new = self.build(next, element);
            self.tree_of(next).insert(new, parent, Some(next));
        }
    }

    fn frames_of(&self, drawing: NodeId) -> Vec<NodeId> {
        self.nodes_of(drawing, |node| {
            matches!(node.name(), "wp:inline" | "wp:anchor")
        })
    }

    pub fn describe_drawing(&mut self, drawing: NodeId, description: &str) {
        let description = legal(description);
        let is_about = |node: Node| match node.name() {
            "wp:docPr" => true,
            "pic:cNvPr" => node.attribute("descr").is_some(),
            name => name.starts_with("v:") && node.child("v:imagedata").is_some(),
        };
        for node in self.nodes_of(drawing, is_about) {
            let name = if self.node(node).name().starts_with("v:") {
                "alt"
            } else {
                "descr"
            };
            self.tree_of(node).set_attribute(node, name, &description);
        }
        if !description.is_empty() {
            let is_mark = |node: Node| node.local_name() == "decorative";
            self.drop_from(drawing, |it| {
                it.is("a:ext") && it.first_child().is_some_and(is_mark)
            });
        }
    }

    /// In a group, this is the size of its one picture, and the group's own stays.
    pub fn resize_drawing(&mut self, drawing: NodeId, size: [f32; 2]) {
        let is_group = Drawing(self.node(drawing)).is_group();
        let is_extent = |node: Node| match node.name() {
            "wp:extent" => !is_group,
            "a:ext" if node.attribute("cx").is_some() => {
                !is_group || node.ancestor("pic:pic").is_some()
            }
            _ => false,
        };
        for node in self.nodes_of(drawing, is_extent) {
            for (name, value) in sized("a:ext", size).attributes {
                self.tree_of(node).set_attribute(node, &name, &value);
            }
        }
        if !is_group {
            self.drop_from(drawing, |it| {
                matches!(it.name(), "wp14:sizeRelH" | "wp14:sizeRelV")
            });
        }
        let is_shape =
            |node: Node| node.name().starts_with("v:") && styled(node, "width").is_some();
        for shape in self.nodes_of(drawing, |node| !is_group && is_shape(node)) {
            let others = self.node(shape).attribute("style").unwrap_or("").split(';');
            let is_size = |own: &str| {
                matches!(
                    own.split(':').next().map(str::trim),
                    Some("width" | "height")
                )
            };
            let others = others.filter(|own| !own.trim().is_empty() && !is_size(own));
            let own = [
                format!("width:{:.2}pt", size[0]),
                format!("height:{:.2}pt", size[1]),
            ];
            let style = Vec::from_iter(others.map(str::to_owned).chain(own)).join(";");
            self.tree_of(shape).set_attribute(shape, "style", &style);
        }
    }

    /// Gives its one picture other files, and drops what told of the old ones: their crop, names and copies.
    pub fn swap_picture(&mut self, drawing: NodeId, files: &PictureFiles) {
        self.drop_from(drawing, |node| {
            node.is("a:srcRect")
                || node.is("mc:Fallback") && node.descendant("v:imagedata").is_some()
        });
        for old in self.nodes_of(drawing, |node| node.is("a:blip")) {
            // A watermark stays washed out, but a colour that was made clear was the old picture's.
            let effects = self.node(old).children();
            let effects = effects.filter(|it| !matches!(it.name(), "a:extLst" | "a:clrChange"));
            let mut blip = files.blip();
            blip.children.splice(..0, effects.map(Node::to_element));
            self.put_before(&blip, old);
            self.tree_of(old).detach(old);
        }
        for node in self.nodes_of(drawing, |_| true) {
            let (name, tree) = (self.node(node).name().to_owned(), self.tree_of(node));
            tree.remove_attribute(node, "o:gfxdata");
            match &*name {
                "pic:cNvPr" => tree.set_attribute(node, "name", "Picture"),
                "v:imagedata" => {
                    let crops = ["croptop", "cropright", "cropbottom", "cropleft"];
                    let names = [
                        "src",
                        "o:title",
                        "o:href",
                        "o:althref",
                        "o:relid",
                        "r:href",
                        "r:pict",
                    ];
                    for name in crops.into_iter().chain(names) {
                        tree.remove_attribute(node, name);
                    }
                    tree.set_attribute(node, "r:id", &files.bitmap);
                }
                _ => {}
            }
        }
    }

    /// A drawing that floats already stays where it is.
    pub fn wrap_drawing(&mut self, drawing: NodeId, wrap: Wrap) {
        for frame in self.frames_of(drawing) {
            let (new, start, wrapping) = framed(self.node(frame), wrap);
            let unwanted = self.node(frame).children().filter(|child| {
                let is_kept = matches!(
                    child.name(),
                    "wp:extent"
                        | "wp:effectExtent"
                        | "wp:docPr"
                        | "wp:cNvGraphicFramePr"
                        | "a:graphic"
                );
                let is_wrapping = !is_kept
                    && child
                        .descendants()
                        .any(|it| it.name().starts_with("wp:wrap"));
                is_wrapping || !is_kept && wrap == Wrap::Inline
            });
            let unwanted: Vec<NodeId> = unwanted.map(Node::id).collect();
            for (element, next) in (start.iter().map(|it| (it, "wp:extent")))
                .chain(wrapping.iter().map(|it| (it, "wp:docPr")))
            {
                if let Some(next) = self.node(frame).child(next).map(Node::id) {
                    self.put_before(element, next);
                }
            }
            let tree = self.tree_of(frame);
            for node in unwanted {
                tree.detach(node);
            }
            if !tree.node(frame).is(&new.name) {
                tree.rename(frame, &new.name);
            }
            let floating = [
                "simplePos",
                "relativeHeight",
                "behindDoc",
                "locked",
                "layoutInCell",
                "hidden",
                "allowOverlap",
            ];
            for name in floating.into_iter().filter(|_| wrap == Wrap::Inline) {
                tree.remove_attribute(frame, name);
            }
            for (name, value) in new.attributes {
                tree.set_attribute(frame, &name, &value);
            }
        }
    }

    /// Of one that floats, between the margins of its column.
    pub fn align_drawing(&mut self, drawing: NodeId, alignment: Alignment) {
        for frame in self.frames_of(drawing) {
            let old = (self.node(frame).children())
                .find(|child| child.descendant("wp:positionH").is_some());
            if let Some(old) = old.map(Node::id) {
                self.put_before(&aligned(alignment), old);
                self.tree_of(old).detach(old);
                self.tree_of(frame).set_attribute(frame, "simplePos", "0");
            }
        }
    }
}
