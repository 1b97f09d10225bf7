//! Pictures, shapes and text boxes, whether DrawingML or VML, as items of the display list.
//!
//! What cannot be drawn keeps its space and gives a warning. Each text box that shows is laid out once.

mod dml;
mod figure;
mod fill;
mod frame;
mod geometry;
mod line;
mod metafile;
mod named_colors;
mod picture;
mod presets;
mod reference;
mod text_box;
mod vml;

use super::anchor::{Anchor, Shift};
use super::display::{Item, Rect};
use super::host::Host;
use crate::document::section::Page;
use crate::resolve::format::Sides;
use crate::warning::Warn;
use crate::xml::Node;
pub use dml::chart;
use frame::Frame;
pub use metafile::{Metafiles, metafile};

/// Word's limit for any length, 22 inches.
const LONGEST: f32 = 1584.0;
const DEEPEST_GROUP: usize = 32;

pub struct Drawing {
    pub width: f32,
    pub height: f32,
    /// How far effects and rotation reach beyond the frame.
    pub overhang: Sides<f32>,
    /// `None` when it is inline.
    pub anchor: Option<Anchor>,
    /// From the frame's top left corner.
    pub items: Vec<Item>,
}

impl Drawing {
    /// Word treats a frame that is turned by nearly a right angle as one whose sides are swapped.
    fn new(
        frame: Frame,
        effects: Sides<f32>,
        mut anchor: Option<Anchor>,
        items: Vec<Item>,
    ) -> Self {
        let own = frame.upright();
        let (items, effects) = match frame.is_sideways() {
            true => (vec![Item::shifted(-own.x, -own.y, items)], [0.0; 4]),
            false => (items, effects),
        };
        if let Some(anchor) = &mut anchor {
            for (offset, moved) in [(&mut anchor.across, own.x), (&mut anchor.down, own.y)] {
                if let Shift::Points(points) = &mut offset.by {
                    *points += moved;
                }
            }
        }
        let reach = frame.bounds();
        let (across, down) = (own.x - reach.x, own.y - reach.y);
        let turned = [down, across, down, across];
        Drawing {
            width: own.width,
            height: own.height,
            overhang: std::array::from_fn(|side| {
                effects[side].max(turned[side]).clamp(0.0, LONGEST)
            }),
            anchor,
            items,
        }
    }
}

/// `node` is a `w:drawing`, `w:pict`, `w:object` or `w:contentPart`, or the `mc:AlternateContent` around one.
/// Relative sizes are shares of `page`, and a horizontal rule's is of `column`.
pub fn read<'a>(
    host: &mut impl Host<'a>,
    node: Node<'a>,
    page: &Page,
    column: f32,
) -> Vec<Drawing> {
    let mut reader = DrawingReader {
        host,
        page,
        column,
        items: Vec::new(),
        depth: 0,
    };
    reader.drawings(node)
}

struct DrawingReader<'a, 'r> {
    host: &'r mut dyn Host<'a>,
    page: &'r Page,
    column: f32,
    /// Of the drawing that is being read.
    items: Vec<Item>,
    depth: usize,
}

/// The first choice that holds nothing we cannot draw, else the fallback, else the first choice.
fn chosen(alternatives: Node) -> Option<Node> {
    let is_drawable = |choice: &Node| {
        let mut own = choice.descendants_where(|node| !node.is("w:txbxContent"));
        own.all(|node| match node.name() {
            "a:graphicData" => node.first_child().is_some_and(dml::is_drawable),
            name => !name.ends_with(":contentPart"),
        })
    };
    let mut choices = alternatives.children_named("mc:Choice");
    let fallback = alternatives.child("mc:Fallback");
    choices
        .find(is_drawable)
        .or(fallback.filter(|fallback| {
            let mut content = fallback.descendants();
            content.any(|node| matches!(node.name(), "pic:pic" | "v:shape" | "v:group" | "v:rect"))
        }))
        .or(alternatives.first_child())
}

impl<'a> DrawingReader<'a, '_> {
    fn drawings(&mut self, node: Node<'a>) -> Vec<Drawing> {
        let mut drawings = Vec::new();
        let mut waiting = vec![node];
        while let Some(node) = waiting.pop() {
            drawings.extend(match node.name() {
                "mc:AlternateContent" => {
                    waiting.extend(chosen(node));
                    None
                }
                "wp:inline" | "wp:anchor" => self.dml_drawing(node),
                "w:contentPart" | "w14:contentPart" => {
                    self.omitted("Handwriting is not drawn.");
                    None
                }
                "w:object" if !node.children().any(has_preview) => Some(self.bare_object(node)),
                "w:drawing" | "w:pict" | "w:object" | "w:r" | "mc:Choice" | "mc:Fallback" => {
                    waiting.extend(std::iter::successors(node.last_child(), |child| {
                        child.previous()
                    }));
                    None
                }
                _ if vml::is_shape(node) => self.vml_drawing(node),
                _ => None,
            });
        }
        drawings
    }

    fn bare_object(&mut self, object: Node) -> Drawing {
        let side = |name| {
            object
                .length(name, crate::units::Unit::Twip)
                .unwrap_or(36.0)
        };
        let frame = self.outer_frame(side("w:dxaOrig"), side("w:dyaOrig"));
        self.placeholder("object", &frame, frame.transform());
        self.finish(frame, [0.0; 4], None)
    }

    fn finish(&mut self, frame: Frame, effects: Sides<f32>, anchor: Option<Anchor>) -> Drawing {
        Drawing::new(frame, effects, anchor, std::mem::take(&mut self.items))
    }

    /// One that is too large shrinks, and keeps its proportions as far as it stays visible.
    fn outer_frame(&mut self, width: f32, height: f32) -> Frame {
        let [width, height] =
            [width, height].map(|side| if side > 0.0 { side.min(f32::MAX) } else { 0.0 });
        let scale = (LONGEST / width.max(height)).min(1.0);
        if scale < 1.0 {
            self.host.warnings().add(
                Warn::SizeAdjusted,
                format!("A drawing of {width:.0} by {height:.0} points is reduced to Word's limit of 22 inches."),
            );
        }
        let [width, height] =
            [width, height].map(|side| (side * scale).max(side.min(1.0)).min(LONGEST));
        Frame::new(Rect::new(0.0, 0.0, width, height))
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        if self.depth == DEEPEST_GROUP {
            return self.omitted(&format!(
                "Shapes in more than {DEEPEST_GROUP} nested groups are not drawn."
            ));
        }
        self.depth += 1;
        read(self);
        self.depth -= 1;
    }

    fn omitted(&mut self, message: &str) {
        self.host.warnings().add(Warn::PictureOmitted, message);
    }

    fn approximated(&mut self, message: &str) {
        self.host.warnings().add(Warn::ShapeApproximated, message);
    }
}

fn has_preview(child: Node) -> bool {
    vml::is_shape(child) || matches!(child.name(), "w:drawing" | "mc:AlternateContent")
}
