//! What surrounds the body: headers, footers, page borders and line numbers.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Draft, Pager};
use crate::content::RunningHeads;
use crate::document::PartKind;
use crate::layout::borders::{self, thickness};
use crate::layout::display::{Artifact, Item, Mark, Page, Rect, Tag, visit_marks};
use crate::layout::floats::Obstacle;
use crate::layout::flow::Area;
use crate::layout::section::Span;
use crate::layout::structure::Role;
use crate::resolve::format::{Border, side};
use crate::units::Unit;
use crate::warning::Warn;
use crate::xml::{Node, NodeId};

/// Headers and footers that have been set, by story, section and side of the page.
#[derive(Default)]
pub struct Furniture(FxHashMap<(NodeId, usize, bool), Rc<Story>>);

struct Story {
    items: Rc<[Item]>,
    obstacles: Vec<Obstacle>,
    /// The edge that faces the body.
    edge: f32,
    has_fields: bool,
}

impl<'a> Pager<'_, 'a> {
    /// The header and the footer of a page.
    fn stories_of(&self, draft: &Draft) -> [Option<Node<'a>>; 2] {
        let part = &self.parts[draft.part];
        let slot = match () {
            _ if draft.is_first && part.section.asks("w:titlePg") => 0,
            _ if self.setter.rules.has_even_headers && draft.number % 2 == 0 => 2,
            _ => 1,
        };
        part.stories
            .map(|stories| stories[slot].filter(|_| !draft.is_blank))
    }

    fn set_story(&mut self, root: Node<'a>, is_footer: bool) -> Story {
        let setter = &mut *self.setter;
        let blocks = setter.read_story(root, Role::Group);
        let (page, distance) = (
            setter.sheet.page,
            setter.section.distances[usize::from(is_footer)],
        );
        let column = Span {
            left: page.left,
            right: page.width - page.right,
        };
        let mut filled = setter.fill_all(&blocks, Area::unbounded(column, distance));
        let mut edge = filled.bottom + filled.owed;
        if is_footer {
            edge = page.height - edge;
            filled = setter.fill_all(&blocks, Area::unbounded(column, edge));
        }
        let has_fields = root
            .descendants()
            .any(|node| matches!(node.name(), "w:fldChar" | "w:fldSimple"));
        Story {
            obstacles: std::mem::take(&mut filled.obstacles),
            items: filled.into_items().into(),
            edge,
            has_fields,
        }
    }

    fn story(&mut self, draft: &Draft, root: Node<'a>, is_footer: bool) -> Rc<Story> {
        let key = (root.id(), draft.part, self.setter.sheet.is_odd);
        if !self.furniture.0.contains_key(&key) {
            let story = Rc::new(self.set_story(root, is_footer));
            self.furniture.0.insert(key, story);
        }
        let (story, sheet) = (self.furniture.0[&key].clone(), &mut self.setter.sheet);
        if !is_footer
            && self.setter.section.margins_yield[0]
            && story.edge < sheet.page.height / 2.0
        {
            sheet.body_top = sheet.page.top.max(story.edge);
        }
        story
    }

    /// The top and the bottom of a page's body, and what its header and footer put in the way.
    pub(super) fn room_for_body(&mut self, draft: &Draft) -> ([f32; 2], Vec<Obstacle>) {
        self.turn_to(draft);
        let (page, yields) = (self.setter.sheet.page, self.setter.section.margins_yield);
        let margins = [page.top, page.height - page.bottom];
        let (mut room, mut obstacles) = (margins, Vec::new());
        for (end, root) in self.stories_of(draft).into_iter().enumerate() {
            let Some(story) = root.map(|root| self.story(draft, root, end == 1)) else {
                continue;
            };
            obstacles.extend(&story.obstacles);
            if yields[end] {
                room[end] = if end == 0 {
                    room[0].max(story.edge)
                } else {
                    room[1].min(story.edge)
                };
            }
        }
        if room[1] - room[0] < (margins[1] - margins[0]) / 10.0 {
            self.setter.reader.warnings.add(
                Warn::SizeAdjusted,
                "A header or a footer leaves no room on its page, so the text runs over it.",
            );
            room = margins;
        }
        (room, obstacles)
    }

    /// It is `None` unless a header or a footer asks for them.
    fn running_heads(&self, drafts: &[Draft]) -> Option<RunningHeads> {
        let reader = &self.setter.reader;
        let (document, body) = (reader.document, reader.document.body());
        let asks = |root: Node| {
            let codes = root.descendants().filter_map(Node::code_text);
            String::from_iter(codes).to_uppercase().contains("STYLEREF")
        };
        document.parts().find(|(kind, root)| {
            matches!(kind, PartKind::Header | PartKind::Footer) && asks(*root)
        })?;
        let mut paragraphs = FxHashMap::<_, Vec<_>>::default();
        for (page, draft) in drafts.iter().enumerate() {
            visit_marks(&draft.items, &mut |_, mark| {
                if let Mark::Paragraph(own, words) = mark
                    && !words.is_empty()
                    && own.tree == body.id().tree
                    && let Some(style) = reader.styles.style_of(document.node(*own), reader.view)
                {
                    paragraphs.entry(style).or_default().push((page, *own));
                }
            });
        }
        Some(RunningHeads {
            paragraphs,
            page: 0,
        })
    }

    pub(super) fn furnish(mut self) -> Vec<(Page, Span)> {
        let drafts = std::mem::take(&mut self.drafts);
        let (total, mut section_pages) = (drafts.len(), vec![0; self.parts.len()]);
        drafts
            .iter()
            .for_each(|draft| section_pages[draft.part] += 1);
        let (mut pages, mut line) = (Vec::with_capacity(total), 0);
        // Each story has given its warnings once already.
        let warnings = self.setter.reader.warnings.clone();
        self.setter.reader.running_heads = self.running_heads(&drafts);
        for (index, draft) in drafts.into_iter().enumerate() {
            self.turn_to(&draft);
            self.setter
                .reader
                .running_heads
                .iter_mut()
                .for_each(|own| own.page = index);
            if let Some(numbers) = &mut self.setter.reader.page {
                (numbers.pages, numbers.section_pages) = (total, section_pages[draft.part]);
            }
            let (page, mut items) = (self.setter.sheet.page, Vec::new());
            for (end, root) in self.stories_of(&draft).into_iter().enumerate() {
                let Some(root) = root else { continue };
                let story = self.story(&draft, root, end == 1);
                let own = if story.has_fields {
                    // A header does not push its own floats down.
                    let sheet = self.setter.sheet;
                    self.setter.sheet.body_top = [page.top, sheet.body_top][end];
                    let items = self.set_story(root, end == 1).items;
                    self.setter.sheet = sheet;
                    items
                } else {
                    story.items.clone()
                };
                let artifact = Tag::Artifact([Artifact::Header, Artifact::Footer][end]);
                items.extend(artifact.around([Item::shifted(0.0, 0.0, own)]));
            }
            self.page_borders(&draft, &mut items);
            let numbers = self.line_numbers(&draft, &mut line);
            items.extend(draft.items.into_iter().chain(numbers));
            let mut number = String::new();
            self.parts[draft.part]
                .section
                .numeral
                .write(draft.number, &mut number);
            pages.push((
                Page {
                    number,
                    width: page.width,
                    height: page.height,
                    items,
                },
                Span {
                    left: page.left,
                    right: page.width - page.right,
                },
            ));
        }
        self.setter.reader.warnings = warnings;
        pages
    }

    fn page_borders(&self, draft: &Draft, items: &mut Vec<Item>) {
        let (page, theme) = (self.setter.sheet.page, &self.setter.reader.styles.theme);
        let shows = |all: &Node| match all.attribute("w:display") {
            Some("firstPage") => draft.is_first,
            Some("notFirstPage") => !draft.is_first,
            _ => !draft.is_blank,
        };
        let Some(all) = self.setter.section.child("w:pgBorders").filter(shows) else {
            return;
        };
        let mut sides = [None; 4];
        for (side, border) in all
            .children()
            .filter_map(|border| Some((side(border.name())?, border)))
        {
            sides[side] = Border::read(border, theme);
        }
        let margins = [page.top, page.right, page.bottom, page.left];
        let [top, right, bottom, left] = std::array::from_fn(|side| {
            let space = sides[side].map_or(0.0, |border| border.space);
            if all.attribute("w:offsetFrom") == Some("page") {
                space
            } else {
                margins[side] - space - thickness(sides[side])
            }
        });
        borders::frame(
            Rect::new(
                left,
                top,
                page.width - left - right,
                page.height - top - bottom,
            ),
            sides,
            items,
        );
    }

    /// `count` is of the lines since the last restart.
    fn line_numbers(&mut self, draft: &Draft, count: &mut i64) -> Vec<Item> {
        let mut items = Vec::new();
        let Some(numbering) = self.setter.section.child("w:lnNumType") else {
            return items;
        };
        match numbering.attribute("w:restart") {
            Some("continuous") => {}
            Some("newSection") if !draft.is_first => {}
            _ => *count = 0,
        }
        let (every, start) = (
            numbering.number("w:countBy").unwrap_or(0),
            numbering.number("w:start").unwrap_or(0).clamp(0, 32_767),
        );
        let distance = numbering
            .length("w:distance", Unit::Twip)
            .filter(|distance| *distance > 0.0)
            .unwrap_or(18.0);
        let format = self.setter.reader.styles.usual_run().clone();
        visit_marks(&draft.items, &mut |at, mark| {
            *count += i64::from(matches!(mark, Mark::Line));
            if matches!(mark, Mark::Line) && every > 0 && (start + *count) % every == 0 {
                let number = self.setter.unbroken(&(start + *count).to_string(), &format);
                items.push(Item::shifted(
                    at.x - distance - number.width,
                    at.y,
                    number.items,
                ));
            }
        });
        items
    }
}
