//! Drawings, whether DrawingML or VML: what kind each is, its pictures, and the parts that it owns.

mod frame;
mod topics;
pub mod watermark;
mod words;

pub use frame::{Graphic, PictureFiles, Wrap};
pub use topics::{Arrangement, Topic};

use super::Document;
use super::wml::is_on;
use crate::units::{Unit, fraction, share};
use crate::xml::Node;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FigureKind {
    Picture,
    Chart,
    /// Word calls it SmartArt.
    Diagram,
    /// Text that is stretched to fill a shape. A watermark is one of these.
    WordArt,
}

impl FigureKind {
    pub fn name(self) -> &'static str {
        ["picture", "chart", "diagram", "WordArt"][self as usize]
    }
}

/// A `w:drawing`, `w:pict`, `w:object` or `w:contentPart`, or the `mc:AlternateContent` around one.
#[derive(Clone, Copy)]
pub struct Drawing<'a>(pub Node<'a>);

/// One thing that a drawing shows. A group or a canvas has several.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub kind: FigureKind,
    /// The element that names its part, or that holds WordArt's text.
    pub node: Node<'a>,
    drawing: Drawing<'a>,
}

impl<'a> Node<'a> {
    pub fn drawing(self) -> Option<Drawing<'a>> {
        let is_frame = |node: Node| matches!(node.name(), "w:drawing" | "w:pict" | "w:object");
        let is_one = match self.name() {
            "w:contentPart" => true,
            "mc:AlternateContent" => self.descendants().any(is_frame),
            _ => is_frame(self),
        };
        is_one.then_some(Drawing(self))
    }

    /// The figure that this element names the part of.
    pub fn figure(self) -> Option<Figure<'a>> {
        let drawing = self.ancestors().find_map(Node::drawing)?;
        drawing.figures().find(|figure| figure.node == self)
    }

    /// For an element that names a picture, the SVG which that is or stands in for.
    pub fn svg_part(self, document: &Document) -> Option<String> {
        let (blip, package) = (
            self.descendant("asvg:svgBlip").unwrap_or(self),
            &document.package,
        );
        let part = package
            .relationship(blip.id().tree, blip.attribute("r:embed")?)?
            .part()?;
        (package.content_type(&part) == Some("image/svg+xml")).then_some(part)
    }

    /// For an element that names a picture, the share cut from its top, right, bottom and left. A negative one adds a margin.
    pub fn crop(self) -> [f32; 4] {
        let fill = [self]
            .into_iter()
            .chain(self.ancestors())
            .find(|node| node.is("a:blip"))
            .and_then(Node::parent);
        match fill {
            Some(fill) => {
                ["t", "r", "b", "l"].map(|side| share(fill.child("a:srcRect")?.attribute(side)?))
            }
            None => ["croptop", "cropright", "cropbottom", "cropleft"]
                .map(|side| fraction(self.attribute(side)?)),
        }
        .map(|cut| cut.unwrap_or(0.0))
    }

    /// Whether this is a frame, a group or a shape that Word's selection pane has switched off.
    pub fn is_hidden_shape(self) -> bool {
        let is_about = |node: &Node| matches!(node.local_name(), "docPr" | "cNvPr");
        let own = self.children().flat_map(|child| {
            [child].into_iter().chain(
                child
                    .first_child()
                    .filter(|_| child.local_name().starts_with("nv")),
            )
        });
        match self.name() {
            name if name.starts_with("v:") => styled(self, "visibility") == Some("hidden"),
            _ if self.local_name().starts_with("nv") => false,
            _ => own
                .into_iter()
                .find(is_about)
                .and_then(|about| about.attribute("hidden"))
                .is_some_and(is_on),
        }
    }

    /// Whether this element's `id` is a drawing's number, which no other drawing may have.
    pub fn numbers_drawing(self) -> bool {
        self.is("wp:docPr")
    }
}

impl<'a> Drawing<'a> {
    /// Its own elements, without those of its text boxes and of its fallback copy.
    fn elements(self) -> impl Iterator<Item = Node<'a>> {
        self.0
            .descendants_where(|node| !matches!(node.name(), "mc:Fallback" | "w:txbxContent"))
    }

    pub fn figures(self) -> impl Iterator<Item = Figure<'a>> {
        self.elements().filter_map(move |node| {
            let graphic = |of: &str| node.attribute("uri").is_some_and(|uri| uri.contains(of));
            let inner = node.first_child().unwrap_or(node);
            let (kind, node) = match node.name() {
                "a:blip" => (FigureKind::Picture, node),
                "v:imagedata" if node.attribute("r:id").is_some() => (FigureKind::Picture, node),
                "v:textpath" if node.attribute("string").is_some() => (FigureKind::WordArt, node),
                "a:graphicData" if graphic("chart") => (FigureKind::Chart, inner),
                "a:graphicData" if graphic("diagram") => (FigureKind::Diagram, inner),
                _ => return None,
            };
            Some(Figure {
                kind,
                node,
                drawing: self,
            })
        })
    }

    /// Whether all of it is switched off.
    pub fn is_hidden(self) -> bool {
        let mut shapes = self.elements().filter(|node| {
            matches!(node.name(), "wp:inline" | "wp:anchor")
                || node.name().starts_with("v:") && node.attribute("style").is_some()
        });
        shapes
            .next()
            .is_some_and(|first| first.is_hidden_shape() && shapes.all(|other| self.hides(other)))
    }

    /// Whether an element of it is in a part that is switched off.
    pub fn hides(self, node: Node) -> bool {
        [node]
            .into_iter()
            .chain(node.ancestors())
            .take_while(|outer| *outer != self.0)
            .any(Node::is_hidden_shape)
    }

    /// That of its first figure with words, or else a picture if it has one.
    pub fn kind(self) -> Option<FigureKind> {
        self.figures()
            .map(|figure| figure.kind)
            .min_by_key(|kind| *kind == FigureKind::Picture)
    }

    /// The number or the name that Word tells it from other drawings by.
    pub fn number(self) -> Option<&'a str> {
        self.elements()
            .filter(|node| node.numbers_drawing() || node.is("v:shape"))
            .find_map(|node| node.attribute("id"))
    }

    /// The alternative text of what shows of it. The path of a picture's file, which Word fills in, does not count.
    pub fn description(self) -> Option<&'a str> {
        let own = |node: Node<'a>| match node.name() {
            name if name.starts_with("v:") => node.attribute("alt"),
            "wp:docPr" => node.attribute("descr"),
            _ => None,
        };
        self.elements()
            .filter_map(|node| own(node).filter(|_| !self.hides(node)))
            .map(str::trim)
            .find(|text| !text.is_empty() && !super::paths::has_path(text))
    }

    /// Whether its author has said that it needs no description.
    pub fn is_decorative(self) -> bool {
        let mut marks = self
            .0
            .descendants()
            .filter(|node| node.local_name() == "decorative");
        marks.any(|mark| mark.attribute("val").is_some_and(super::wml::is_on))
    }

    /// Whether Word lists it under Watermark, which puts it behind every page that its header is on.
    pub fn is_watermark(self) -> bool {
        let names = self
            .0
            .descendants()
            .flat_map(|node| [node.attribute("id"), node.attribute("name")]);
        let is_in_gallery = || {
            let mut galleries = self.0.controls_around().filter_map(|control| {
                control
                    .0
                    .find(&["w:sdtPr", "w:docPartObj", "w:docPartGallery"])
            });
            galleries.any(|gallery| gallery.val() == Some("Watermarks"))
        };
        let is_word_art_in_header = || {
            self.0.ancestor("w:hdr").is_some()
                && self
                    .figures()
                    .any(|figure| figure.kind == FigureKind::WordArt && figure.is_behind_text())
        };
        names.flatten().any(|name| {
            name.starts_with("PowerPlusWaterMarkObject") || name.starts_with("WordPictureWatermark")
        }) || is_in_gallery()
            || is_word_art_in_header()
    }
}

/// The value of a property in a VML shape's `style`.
fn styled<'a>(shape: Node<'a>, name: &str) -> Option<&'a str> {
    let mut declarations = shape
        .attribute("style")?
        .split(';')
        .filter_map(|pair| pair.split_once(':'));
    declarations
        .find(|(property, _)| property.trim() == name)
        .map(|(_, value)| value.trim())
}

impl<'a> Figure<'a> {
    /// The elements around it, as far as its drawing.
    fn frames(self) -> impl Iterator<Item = Node<'a>> {
        self.node
            .ancestors()
            .take_while(move |outer| *outer != self.drawing.0)
    }

    /// The id of the relationship to its image, its chart or its diagram's data.
    pub fn relationship(self) -> Option<&'a str> {
        ["r:embed", "r:id", "r:dm"]
            .into_iter()
            .find_map(|name| self.node.attribute(name))
    }

    /// A linked picture has none.
    pub fn part(self, document: &Document) -> Option<String> {
        let package = &document.package;
        package
            .relationship(self.node.id().tree, self.relationship()?)?
            .part()
    }

    /// Its alternative text.
    pub fn description(self) -> &'a str {
        let own = |frame: Node<'a>| match frame.name() {
            "v:shape" => frame.attribute("alt"),
            _ => frame.child("wp:docPr")?.attribute("descr"),
        };
        self.frames().find_map(own).unwrap_or("")
    }

    /// Its width and height, in points.
    pub fn size(self) -> Option<(f32, f32)> {
        let extent = |extent: Node| {
            extent
                .length("cx", Unit::Emu)
                .zip(extent.length("cy", Unit::Emu))
        };
        self.frames().find_map(|frame| {
            // A bare number is in the coordinates of a group.
            let length = |name| {
                styled(frame, name)
                    .filter(|value| value.ends_with(char::is_alphabetic))
                    .and_then(|value| Unit::Point.points(value))
            };
            let size = match frame.name() {
                "wp:inline" | "wp:anchor" => extent(frame.child("wp:extent")?),
                "pic:pic" if !frame.parent()?.is("a:graphicData") => {
                    extent(frame.find(&["pic:spPr", "a:xfrm", "a:ext"])?)
                }
                "v:shape" | "v:rect" => length("width").zip(length("height")),
                _ => None,
            };
            size.filter(|(width, height)| *width > 0.0 && *height > 0.0)
        })
    }

    pub fn floats(self) -> bool {
        self.frames().any(|frame| frame.is("wp:anchor"))
    }

    fn is_behind_text(self) -> bool {
        self.frames()
            .any(|frame| styled(frame, "z-index").is_some_and(|depth| depth.starts_with('-')))
    }
}
