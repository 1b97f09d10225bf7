//! Paragraphs and tables that are taken out of the flow, and that text goes around.

use std::collections::VecDeque;
use std::rc::Rc;

use super::anchor::{Anchor, Offset, Reference, Shift, Wrap};
use super::blocks::{Block, Blocks};
use super::display::Point;
use super::floats::{Base, Floating};
use super::flow::{Flow, Outcome};
use super::setter::Setter;
use crate::document::blocks::Block as Source;
use crate::units::{LARGEST_PAGE, Unit};
use crate::xml::Node;

pub struct Frame {
    blocks: Blocks,
    anchor: Anchor,
    width: Option<f32>,
    least_height: f32,
    is_exact: bool,
}

fn length(node: Node, name: &str) -> Option<f32> {
    node.length(name, Unit::Twip)
        .map(|points| points.clamp(-LARGEST_PAGE, LARGEST_PAGE))
}

/// `names` are the attributes for the reference, the alignment and the distance.
fn offset(node: Node, [from, aligned, distance]: [&str; 3], usual: Reference) -> Offset {
    Offset {
        from: match node.attribute(from) {
            Some("page") => Reference::Page,
            Some("margin") => Reference::Margin,
            Some("text") => Reference::Text,
            _ => usual,
        },
        by: match node.attribute(aligned) {
            Some("left" | "top") => Shift::Start,
            Some("center") => Shift::Center,
            Some("right" | "bottom") => Shift::End,
            Some("inside") => Shift::Inside,
            Some("outside") => Shift::Outside,
            _ => Shift::Points(length(node, distance).unwrap_or(0.0)),
        },
    }
}

fn anchor(across: Offset, mut down: Offset, wrap: Wrap, clearance: [f32; 4]) -> Anchor {
    if down.from == Reference::Text && !matches!(down.by, Shift::Points(_)) {
        down.by = Shift::Start;
    }
    Anchor {
        across,
        down,
        wrap,
        clearance,
        behind_text: false,
        order: 0,
        in_cell: true,
    }
}

/// From a `w:tblpPr`.
pub fn table_anchor(position: Node) -> Anchor {
    let usual =
        if position.attribute("w:tblpY").is_some() || position.attribute("w:tblpYSpec").is_some() {
            Reference::Margin
        } else {
            Reference::Text
        };
    anchor(
        offset(
            position,
            ["w:horzAnchor", "w:tblpXSpec", "w:tblpX"],
            Reference::Text,
        ),
        offset(position, ["w:vertAnchor", "w:tblpYSpec", "w:tblpY"], usual),
        Wrap::BothSides,
        [
            "w:topFromText",
            "w:rightFromText",
            "w:bottomFromText",
            "w:leftFromText",
        ]
        .map(|name| length(position, name).unwrap_or(0.0)),
    )
}

impl Setter<'_> {
    /// If `first` asks for a frame, the frame, with the paragraphs after it that ask for the same.
    pub(super) fn frame_around(&mut self, first: Block, unread: &mut VecDeque<Source>) -> Block {
        let (document, view) = (self.reader.document, self.reader.view);
        let properties = match &first {
            Block::Paragraph(paragraph) => {
                paragraph.format.setting.frame.map(|id| document.node(id))
            }
            _ => None,
        };
        let is_placed = |frame: &Node| {
            frame.attributes().any(|(name, value)| {
                !matches!(
                    (name, value),
                    ("w:wrap" | "w:hRule", "auto") | (_, "0" | "none" | "inline")
                )
            })
        };

        let Some(properties) =
            properties.filter(|frame| is_placed(frame) && !self.surround.in_cell)
        else {
            return first;
        };
        let mut blocks = vec![first];
        while let Some(Source::Paragraph(next)) = unread.front() {
            let frame = self
                .reader
                .styles
                .paragraph(document.node(next.mark), view)
                .setting
                .frame;
            if !frame.is_some_and(|frame| {
                document
                    .node(frame)
                    .attributes()
                    .eq(properties.attributes())
            }) {
                break;
            }
            blocks.extend(self.read_block(unread));
        }
        let [across, down] =
            ["w:hSpace", "w:vSpace"].map(|name| length(properties, name).unwrap_or(0.0));
        let is_moved = length(properties, "w:y").is_some_and(|y| y != 0.0)
            || properties
                .attribute("w:yAlign")
                .is_some_and(|how| how != "inline");
        let mut vertical = offset(
            properties,
            ["w:vAnchor", "w:yAlign", "w:y"],
            Reference::Margin,
        );
        vertical.from = if is_moved {
            vertical.from
        } else {
            Reference::Text
        };
        let wrap = match properties.attribute("w:wrap") {
            Some("notBeside") => Wrap::TopAndBottom,
            Some("none") => Wrap::None,
            _ => Wrap::BothSides,
        };
        Block::Frame(Rc::new(Frame {
            blocks: Blocks::of(blocks),
            anchor: anchor(
                offset(
                    properties,
                    ["w:hAnchor", "w:xAlign", "w:x"],
                    Reference::Text,
                ),
                vertical,
                wrap,
                [down, across, down, across],
            ),
            width: length(properties, "w:w").filter(|width| *width > 0.0),
            least_height: length(properties, "w:h")
                .filter(|_| properties.attribute("w:hRule") != Some("auto"))
                .unwrap_or(0.0),
            is_exact: properties.attribute("w:hRule") == Some("exact"),
        }))
    }
}

impl Flow<'_, '_> {
    pub(super) fn frame(&mut self, frame: &Frame) -> Outcome {
        let saved = self.checkpoint();
        let width = frame
            .width
            .unwrap_or_else(|| (frame.blocks.widths().most + 0.1).min(self.area.column.width()));
        let inset = self.setter.set_in_box(&frame.blocks, width);
        let height = if frame.is_exact && frame.least_height > 0.0 {
            frame.least_height
        } else {
            inset.descent.max(frame.least_height)
        };
        self.warn_of_overflow(height);
        self.float_here(&Floating {
            anchor: frame.anchor,
            width,
            height,
            overhang: [0.0; 4],
            items: inset.items.into(),
        });
        if self.floats_fit(&saved) || self.must_place() {
            self.is_empty = false;
            return Outcome::Whole;
        }
        self.restore(&saved);
        Outcome::Nothing
    }

    /// Anchors it where the next paragraph will start.
    pub(super) fn float_here(&mut self, floating: &Floating) {
        let y = self.y + self.owed;
        self.float(
            floating,
            Base {
                paragraph: y,
                character: Point {
                    x: self.area.column.left,
                    y,
                },
            },
            0,
        );
    }
}
