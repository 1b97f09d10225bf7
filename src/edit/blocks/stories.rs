//! Sections: their page setup, and which header or footer each one shows.

use crate::document::PartKind;
use crate::document::section::{Slot, is_blank};
use crate::document::styles::StyleKind;
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::Verdict;
use crate::edit::format::PageSetup;
use crate::edit::properties::plain;
use crate::error::Result;
use crate::xml::{Element, Node, NodeId};

impl Editor {
    /// Every `w:sectPr` of the final view. A body without a last one gets it.
    pub fn sections(&mut self) -> Vec<NodeId> {
        self.document.ensure(self.document.body().id(), "w:sectPr");
        self.document
            .sections(View::Final)
            .into_iter()
            .map(Node::id)
            .collect()
    }

    pub fn update_section(&mut self, section: NodeId, change: impl FnOnce(&mut Element)) {
        if let Some(owner) = self.node(section).parent().map(Node::id) {
            self.update_child(owner, "w:sectPr", change);
        }
    }

    /// A header or a footer that no section shows yet: a copy of `model`, or one empty paragraph.
    pub fn add_story(&mut self, slot: Slot, model: Option<NodeId>) -> Result<NodeId> {
        let root = self.document.add_part(slot.kind)?;
        let mut blocks = self.copy_blocks(
            &model
                .map(|model| View::Final.blocks(self.node(model)))
                .unwrap_or_default(),
            root,
        )?;
        if blocks.is_empty() {
            let style = self.style_id(
                if slot.kind == PartKind::Header {
                    "header"
                } else {
                    "footer"
                },
                StyleKind::Paragraph,
            )?;
            let properties = Element::new("w:pPr").with_child(Element::valued("w:pStyle", style));
            blocks.push(self.build(root, &Element::new("w:p").with_child(properties)));
        }
        blocks
            .into_iter()
            .for_each(|block| self.append(block, root));
        self.untracked_effect("A section got a header or footer of its own");
        Ok(root)
    }

    /// Makes each of `sections` show the story that `wanted` has for it, or an empty one where it would inherit another.
    pub fn show_stories(
        &mut self,
        sections: &[NodeId],
        slot: Slot,
        wanted: &[Option<NodeId>],
    ) -> Result<()> {
        let mut inherited = None;
        for (&section, &wanted) in sections.iter().zip(wanted) {
            let own = self
                .document
                .own_story(self.node(section), slot)
                .map(Node::id);
            let story = match (own.or(inherited), wanted) {
                (shown, wanted) if shown == wanted => {
                    inherited = shown;
                    continue;
                }
                (_, Some(wanted)) => wanted,
                (_, None) => self.add_story(slot, None)?,
            };
            if let Some(reference) = slot.reference_in(self.node(section)).map(Node::id) {
                self.detach(reference);
            }
            let reference = self.story_reference(slot, story);
            self.document.add(section, &reference);
            inherited = wanted;
        }
        Ok(())
    }

    /// Leaves one empty paragraph, which it returns, with the setup, headers and footers of the longest section.
    /// Nothing that belonged to the old body stays in the package.
    pub fn empty_body(&mut self) -> Result<NodeId> {
        self.settle_all(Verdict::Accept);
        self.remove_all_comments()?;
        let body = self.document.body().id();
        let (sections, main) = (self.sections(), self.document.main_section().map(Node::id));
        let main = sections
            .iter()
            .position(|own| Some(*own) == main)
            .unwrap_or(0);
        let last = sections[sections.len() - 1];
        let shown: Vec<_> = Slot::all()
            .map(|slot| {
                (
                    slot,
                    self.document
                        .stories(View::Final, slot)
                        .nth(main)
                        .and_then(|(_, story)| story),
                )
            })
            .collect();
        let setup = plain(Some(self.node(sections[main])), "w:sectPr");
        self.update_section(last, |own| *own = setup);
        // Twice: markers outlive the blocks that held them.
        for _ in 0..2 {
            self.children(body)
                .into_iter()
                .filter(|child| *child != last)
                .for_each(|child| self.discard(child));
        }
        let paragraph = self.build(body, &Element::new("w:p"));
        self.document.place(paragraph, body);
        shown
            .into_iter()
            .try_for_each(|(slot, story)| self.show_stories(&[last], slot, &[story]))?;
        self.remove_orphans();
        self.warnings = Default::default();
        Ok(paragraph)
    }

    pub fn set_up_section(&mut self, section: NodeId, setup: &PageSetup) -> Result<()> {
        let mut values = plain(Some(self.node(section)), "w:sectPr");
        setup.apply(&mut values, Some(self.node(section)));
        self.update_section(section, |own| *own = values);
        setup.check(self.node(section))
    }

    /// The stories that the sections at the positions `meant` show, and no other does. One that is shared is copied first.
    pub fn own_stories(
        &mut self,
        sections: &[NodeId],
        meant: &[usize],
        slot: Slot,
    ) -> Result<Vec<NodeId>> {
        let before: Vec<Option<NodeId>> = self
            .document
            .stories(View::Final, slot)
            .map(|(_, story)| story)
            .collect();
        let (mut shown, mut own) = (before.clone(), Vec::<(Option<NodeId>, NodeId)>::new());
        for &index in meant {
            let is_shared = || {
                (0..sections.len())
                    .any(|other| before[other] == before[index] && !meant.contains(&other))
            };
            let story = match own.iter().find(|(former, _)| *former == before[index]) {
                Some((_, story)) => *story,
                None => {
                    let story = before[index]
                        .filter(|_| !is_shared())
                        .map_or_else(|| self.add_story(slot, before[index]), Ok)?;
                    own.push((before[index], story));
                    story
                }
            };
            shown[index] = Some(story);
        }
        self.show_stories(sections, slot, &shown)?;
        Ok(own.into_iter().map(|(_, story)| story).collect())
    }

    /// Makes the section after one that is to go name the stories that it inherits from that.
    pub(in crate::edit) fn bequeath_stories(&mut self, section: NodeId) {
        let all = self.document.sections(View::Final);
        let Some(heir) = all.iter().skip_while(|own| own.id() != section).nth(1) else {
            return;
        };
        let inherited = Slot::all().filter(|slot| slot.reference_in(*heir).is_none());
        let references: Vec<Element> = inherited
            .filter_map(|slot| Some(slot.reference_in(self.node(section))?.to_element()))
            .collect();
        let heir = heir.id();
        for reference in references {
            self.document.add(heir, &reference);
        }
    }

    /// Makes the last section, which holds nothing any more, take no page of its own. Word has no revision for the
    /// headers that a section names, so it cannot take the place of the section before it.
    pub(in crate::edit) fn fold_last_section(&mut self) -> Result<()> {
        let sections = self.sections();
        let &[.., before, last] = &sections[..] else {
            return Ok(());
        };
        let mut values = plain(Some(self.node(before)), "w:sectPr");
        values.remove(&["w:titlePg", "w:pgNumType"]);
        values.put(Element::valued("w:type", "continuous"));
        self.update_section(last, |own| *own = values);
        for slot in Slot::all() {
            let mut shown: Vec<_> = self
                .document
                .stories(View::Final, slot)
                .map(|(_, story)| story)
                .collect();
            let own = shown
                .pop()
                .flatten()
                .filter(|story| !shown.contains(&Some(*story)) && !is_blank(self.node(*story)));
            if let Some(story) = own {
                let paragraph = self.build(story, &Element::new("w:p"));
                self.replace_blocks(&View::Final.blocks(self.node(story)), &[paragraph])?;
            }
        }
        Ok(())
    }

    /// What a section names a header or a footer by.
    pub(in crate::edit) fn story_reference(&self, slot: Slot, story: NodeId) -> Element {
        let package = &self.document.package;
        let is_its = |found: &crate::package::Relationship| {
            found
                .part()
                .is_some_and(|part| part.eq_ignore_ascii_case(package.name(story.tree)))
        };
        let known = package
            .relationships(self.document.main_name())
            .find(is_its);
        Element::new(slot.reference_name())
            .with("w:type", slot.pages.name())
            .with("r:id", known.map_or("", |found| found.id()))
    }
}
