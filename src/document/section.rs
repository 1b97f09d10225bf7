//! Sections: the page that a stretch of the body is set on.

use super::Document;
use super::blocks::{Side, beside, container, items};
use super::view::{Pending, View};
use crate::units::Unit;
use crate::xml::Node;

/// In points.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Page {
    pub width: f32,
    pub height: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
    pub left: f32,
}

impl Page {
    /// US Letter with margins of an inch, where `section` (a `w:sectPr`) does not say.
    pub fn of(section: Option<Node>) -> Self {
        let read =
            |child: &str, attribute: &str| section?.child(child)?.length(attribute, Unit::Twip);
        let size = |attribute: &str, usual: f32| {
            read("w:pgSz", attribute)
                .filter(|points| *points > 0.0)
                .unwrap_or(usual)
        };
        let margin = |side: &str| read("w:pgMar", side).map_or(72.0, f32::abs);
        Page {
            width: size("w:w", 612.0),
            height: size("w:h", 792.0),
            top: margin("w:top"),
            right: margin("w:right"),
            bottom: margin("w:bottom"),
            left: margin("w:left"),
        }
    }

    pub fn text_width(&self) -> f32 {
        (self.width - self.left - self.right).max(36.0)
    }
}

/// The `w:sectPr` of the section that a paragraph ends.
pub fn section_break(paragraph: Node) -> Option<Node> {
    paragraph.properties()?.child("w:sectPr")
}

impl Document {
    /// Each section's `w:sectPr`, in order. The last section may have none.
    pub fn sections(&self, view: View) -> Vec<Node<'_>> {
        let breaks = items(self.body())
            .filter_map(|block| section_break(block).filter(|_| view.shows(Pending::of(block))));
        breaks.chain(self.last_section()).collect()
    }

    pub fn last_section(&self) -> Option<Node<'_>> {
        std::iter::successors(self.body().last_child(), |node| node.previous())
            .take_while(|node| !node.is("w:p"))
            .find(|node| node.is("w:sectPr"))
    }

    /// The `w:sectPr` that governs a node in the final view. Outside the body, the last one.
    pub fn section_of<'a>(&'a self, node: Node<'a>) -> Option<Node<'a>> {
        let is_top = |block: &Node| {
            (block.is("w:p") || block.is("w:tbl")) && container(*block) == Some(self.body())
        };
        let top = [node].into_iter().chain(node.ancestors()).find(is_top);
        let mut following = std::iter::successors(top, |block| beside(*block, Side::After));
        following
            .find_map(|block| {
                section_break(block).filter(|_| View::Final.shows(Pending::of(block)))
            })
            .or_else(|| self.last_section())
    }
}
