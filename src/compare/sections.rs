//! Page setup, headers and footers, once the body has shown which section is which.

use rustc_hash::FxHashMap;

use super::{Aspect, Comparison};
use crate::document::Document;
use crate::document::section::{Slot, is_blank, section_break};
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::import::Import;
use crate::error::Result;
use crate::xml::{Node, NodeId};

type Stories = FxHashMap<NodeId, Option<NodeId>>;

/// For each header and footer, the story that each section showed before any edit.
pub struct Shown(Vec<(Slot, Stories)>);

impl Shown {
    pub fn of(document: &Document) -> Self {
        Shown(
            Slot::all()
                .map(|slot| (slot, document.stories(View::Markup, slot).collect()))
                .collect(),
        )
    }
}

/// Each section of the imported document, after its counterpart here.
pub fn paired_sections<'r>(editor: &mut Editor, import: &Import<'r>) -> Vec<(NodeId, Node<'r>)> {
    let pair = |new: Node<'r>| {
        let old = match new.host() {
            Some(ending) => {
                section_break(editor.node(*import.counterparts.get(&ending.id())?))?.id()
            }
            None => editor.sections().pop()?,
        };
        Some((old, new))
    };
    import
        .source
        .sections(View::Markup)
        .into_iter()
        .filter_map(pair)
        .collect()
}

/// Each header and footer here, with the other document's version of it.
pub fn paired_stories<'r>(
    editor: &mut Editor,
    revised: &'r Document,
    shown: &Shown,
    sections: &[(NodeId, Node<'r>)],
) -> Result<Vec<(NodeId, Option<Node<'r>>)>> {
    let mut pairs = Vec::new();
    for (slot, former) in &shown.0 {
        let versions = versions(editor, revised, sections, *slot, former)?;
        pairs.extend(
            versions
                .into_iter()
                .map(|([_, goal], story)| (story, goal.map(|goal| revised.node(goal)))),
        );
    }
    Ok(pairs)
}

/// What a story was and what it is to become, and the story that will show both.
type Version = ([Option<NodeId>; 2], NodeId);

/// Each story has one other version. A section that now needs a second one gets a copy of it.
fn versions(
    editor: &mut Editor,
    revised: &Document,
    sections: &[(NodeId, Node)],
    slot: Slot,
    former: &Stories,
) -> Result<Vec<Version>> {
    let wanted: Stories = revised.stories(View::Markup, slot).collect();
    let mut versions: Vec<Version> = Vec::new();
    let mut shown = vec![None; sections.len()];
    // New sections come second, so that they can share what the others show.
    let (old, new): (Vec<usize>, Vec<usize>) =
        (0..sections.len()).partition(|index| former.contains_key(&sections[*index].0));
    for index in old.into_iter().chain(new) {
        let (base, goal) = (
            former.get(&sections[index].0).copied(),
            wanted[&sections[index].1.id()],
        );
        let known = versions
            .iter()
            .find(|([from, to], _)| *to == goal && base.is_none_or(|base| *from == base));
        // A new section is split from the next old one, and showed what that does.
        let base = base
            .or_else(|| {
                sections[index..]
                    .iter()
                    .find_map(|(own, _)| former.get(own).copied())
            })
            .flatten();
        let story = match (known, base) {
            (Some((_, story)), _) => {
                shown[index] = Some(*story);
                continue;
            }
            (None, None) if goal.is_none_or(|goal| is_blank(revised.node(goal))) => continue,
            (None, Some(base)) if versions.iter().all(|(_, story)| *story != base) => base,
            _ => editor.add_story(slot, base)?,
        };
        versions.push(([base, goal], story));
        shown[index] = Some(story);
    }
    editor.show_stories(
        &sections.iter().map(|(own, _)| *own).collect::<Vec<_>>(),
        slot,
        &shown,
    )?;
    Ok(versions)
}

impl Comparison<'_> {
    pub(super) fn sections(&mut self, shown: &Shown) -> Result<()> {
        let sections = paired_sections(self.recorder.editor, &self.import);
        for &(old, new) in &sections {
            if let Some(wanted) = self.changed(Some(old), Some(new), "w:sectPr", old)? {
                self.recorder
                    .editor
                    .update_section(old, |own| *own = wanted);
            }
        }
        if self.ignores(Aspect::Headers) {
            return Ok(());
        }
        for (story, goal) in
            paired_stories(self.recorder.editor, self.import.source, shown, &sections)?
        {
            match goal {
                _ if !self.compared.insert(story) => {}
                Some(goal) => self.items(story, goal)?,
                None => self.recorder.record_emptying(story),
            }
        }
        Ok(())
    }
}
