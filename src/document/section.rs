//! Sections: the page that a stretch of the body is set on.

use serde::Deserialize;

use super::blocks::{Side, beside, container, items};
use super::view::{Pending, View};
use super::{Document, PartKind};
use crate::units::Unit;
use crate::xml::{Node, NodeId};
use rustc_hash::FxHashSet;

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

/// The pages of a section that a header or a footer is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pages {
    #[default]
    Default,
    First,
    Even,
}

impl Pages {
    pub fn name(self) -> &'static str {
        ["default", "first", "even"][self as usize]
    }
}

/// One of a section's three headers and three footers.
#[derive(Clone, Copy, PartialEq)]
pub struct Slot {
    pub kind: PartKind,
    pub pages: Pages,
}

impl Slot {
    pub fn all() -> impl Iterator<Item = Slot> {
        [PartKind::Header, PartKind::Footer]
            .into_iter()
            .flat_map(|kind| {
                [Pages::Default, Pages::First, Pages::Even].map(|pages| Slot { kind, pages })
            })
    }

    pub fn reference_name(self) -> &'static str {
        if self.kind == PartKind::Header {
            "w:headerReference"
        } else {
            "w:footerReference"
        }
    }

    pub fn reference_in(self, section: Node) -> Option<Node> {
        section
            .children_named(self.reference_name())
            .find(|reference| {
                reference.attribute("w:type").unwrap_or("default") == self.pages.name()
            })
    }
}

impl Document {
    /// The root of the story that a section names, rather than inherits.
    pub fn own_story(&self, section: Node, slot: Slot) -> Option<Node<'_>> {
        let name = self
            .package
            .relationship(
                section.id().tree,
                slot.reference_in(section)?.attribute("r:id")?,
            )?
            .part()?;
        self.story_parts().find(|root| {
            self.package
                .name(root.id().tree)
                .eq_ignore_ascii_case(&name)
        })
    }

    /// The headers and footers that only sections which a view lacks have.
    pub fn stories_absent_from(&self, view: View) -> Vec<NodeId> {
        let (all, shown) = (self.sections(View::Markup), self.sections(view));
        if all.len() == shown.len() {
            return Vec::new();
        }
        let named = |sections: Vec<Node>| -> FxHashSet<NodeId> {
            let own = |section| {
                Slot::all().filter_map(move |slot| Some(self.own_story(section, slot)?.id()))
            };
            sections.into_iter().flat_map(own).collect()
        };
        named(all).difference(&named(shown)).copied().collect()
    }

    /// Each section, with the story that it shows.
    pub fn stories(
        &self,
        view: View,
        slot: Slot,
    ) -> impl Iterator<Item = (NodeId, Option<NodeId>)> {
        self.sections(view)
            .into_iter()
            .scan(None, move |shown, section| {
                *shown = self.own_story(section, slot).map(Node::id).or(*shown);
                Some((section.id(), *shown))
            })
    }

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

    /// The references to headers and footers that no section shows on any page, whatever becomes of pending changes.
    pub fn idle_story_references(&self) -> Vec<NodeId> {
        let mut idle = Vec::new();
        for slot in Slot::all() {
            let is_on = |section: Node| match slot.pages {
                Pages::Default => true,
                Pages::First => [View::Final, View::Original].iter().any(|view| {
                    view.resolve(section).and_then(|own| own.flag("w:titlePg")) == Some(true)
                }),
                Pages::Even => self.setting("w:evenAndOddHeaders"),
            };
            let stories = [View::Final, View::Original]
                .into_iter()
                .flat_map(|view| self.stories(view, slot));
            let shown: rustc_hash::FxHashSet<NodeId> = stories
                .filter(|(section, _)| is_on(self.node(*section)))
                .filter_map(|(_, story)| story)
                .collect();
            let sections = self.sections(View::Markup).into_iter();
            let unshown = sections.filter(|section| {
                self.own_story(*section, slot)
                    .is_some_and(|story| !shown.contains(&story.id()))
            });
            idle.extend(
                unshown
                    .filter_map(|section| slot.reference_in(section))
                    .map(Node::id),
            );
        }
        idle
    }

    /// The width of a column of a section's text, in points.
    pub fn column_width(&self, section: Option<Node>) -> f32 {
        let length =
            |child: &str, attribute: &str| section?.child(child)?.length(attribute, Unit::Twip);
        let count = section
            .and_then(|own| own.child("w:cols")?.number("w:num"))
            .unwrap_or(1)
            .clamp(1, 45) as f32;
        (self.story_width(section) - length("w:cols", "w:space").unwrap_or(36.0) * (count - 1.0))
            / count
    }

    /// The width between a section's margins, which its headers and footers have.
    pub fn story_width(&self, section: Option<Node>) -> f32 {
        let gutter = section.and_then(|own| own.child("w:pgMar")?.length("w:gutter", Unit::Twip));
        Page::of(section).text_width()
            - gutter
                .filter(|_| !self.setting("w:gutterAtTop"))
                .unwrap_or(0.0)
    }

    /// The section with the most text.
    pub fn main_section(&self) -> Option<Node<'_>> {
        let (mut lengths, mut length) = (Vec::new(), 0);
        let sections = self.sections(View::Final);
        for node in self.body().content() {
            length += if node.is("w:t") { node.text().len() } else { 0 };
            if node.is("w:sectPr") && sections.get(lengths.len()) == Some(&node) {
                lengths.push(std::mem::take(&mut length));
            }
        }
        sections
            .into_iter()
            .zip(lengths)
            .max_by_key(|(_, length)| *length)
            .map(|(own, _)| own)
    }
}

/// Whether a header or a footer shows nothing.
pub fn is_blank(story: Node) -> bool {
    items(story).all(|item| item.is("w:p") && !View::Final.has_content(item))
}
