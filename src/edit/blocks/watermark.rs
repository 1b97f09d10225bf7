//! Setting and removing the watermark, which Word keeps in every header.

use crate::document::PartKind;
use crate::document::blocks::Block;
use crate::document::drawing::Drawing;
use crate::document::drawing::watermark::watermark;
use crate::document::section::{Page, Pages, Slot};
use crate::document::view::View;
use crate::edit::{Editor, Span, refusal};
use crate::error::{Code, Result};
use crate::xml::{Element, Node, NodeId};

/// Word's dialog takes no more.
const LONGEST_WATERMARK: usize = 255;

impl Editor {
    /// Returns the paragraphs that lost or got one.
    pub fn set_watermark(&mut self, text: &str) -> Result<Vec<NodeId>> {
        if text.chars().count() > LONGEST_WATERMARK || text.contains(char::is_control) {
            return Err(Code::InvalidArguments.error(
                format!("a watermark is one line of at most {LONGEST_WATERMARK} characters"),
                "Send a few words, such as DRAFT.",
            ));
        }
        if !text.is_empty() && self.document.is_strict() {
            return Err(refusal(
                "a Strict file cannot hold the shape that Word's watermarks are",
                "Put the words in the header with setHeader.",
            ));
        }
        // This refuses characters that no document can hold.
        self.runs(&[Span::plain(text)], &Element::new("w:rPr"))?;
        let headers = self
            .document
            .parts()
            .filter(|(kind, _)| *kind == PartKind::Header);
        let drawings =
            headers.flat_map(|(_, root)| root.descendants_where(|node| node.drawing().is_none()));
        let is_shown = |own: &Drawing| own.is_watermark() && View::Final.reaches(own.0);
        let old: Vec<NodeId> = drawings
            .filter_map(Node::drawing)
            .filter(is_shown)
            .map(|own| own.0.id())
            .collect();
        let mut hosts: Vec<NodeId> = old
            .iter()
            .filter_map(|own| Some(self.node(*own).host()?.id()))
            .collect();
        let mut marked = Vec::new();
        for pages in [Pages::Default, Pages::First, Pages::Even]
            .into_iter()
            .filter(|_| !text.is_empty())
        {
            let (slot, sections) = (
                Slot {
                    kind: PartKind::Header,
                    pages,
                },
                self.sections(),
            );
            let is_used = |index: &usize| match pages {
                Pages::Default => true,
                Pages::First => self.node(sections[*index]).flag("w:titlePg") == Some(true),
                Pages::Even => self.document.setting("w:evenAndOddHeaders"),
            };
            let mut shown: Vec<_> = self
                .document
                .stories(View::Final, slot)
                .map(|(_, story)| story)
                .collect();
            let used: Vec<usize> = (0..sections.len()).filter(is_used).collect();
            if let Some(&first) = used.iter().find(|index| shown[**index].is_none()) {
                let story = Some(self.add_story(slot, None)?);
                shown[first..]
                    .iter_mut()
                    .for_each(|own| *own = own.or(story));
                self.show_stories(&sections, slot, &shown)?;
            }
            for (index, story) in used
                .into_iter()
                .filter_map(|index| Some((index, shown[index]?)))
            {
                if !marked.contains(&story) {
                    marked.push(story);
                    hosts.extend(self.add_watermark(
                        story,
                        text,
                        Page::of(Some(self.node(sections[index]))),
                    )?);
                }
            }
        }
        old.into_iter()
            .try_for_each(|own| self.delete_drawing(own))?;
        hosts.sort_unstable();
        hosts.dedup();
        hosts.retain(|host| self.node(*host).is_attached());
        Ok(hosts)
    }

    fn add_watermark(&mut self, story: NodeId, text: &str, page: Page) -> Result<Option<NodeId>> {
        let blocks = View::Final.blocks(self.node(story));
        let own = |block: Block| {
            if let Block::Paragraph(own) = block {
                Some(own)
            } else {
                None
            }
        };
        let Some(paragraph) = blocks.into_iter().rev().find_map(own) else {
            return Ok(None);
        };
        let run = Element::new("w:r").with_child(watermark(text, page, self.annotation_id()));
        let end = paragraph.text(&self.document, View::Final).len();
        self.insert_inlines(&paragraph, end, &[run])?;
        Ok(Some(paragraph.mark))
    }
}
