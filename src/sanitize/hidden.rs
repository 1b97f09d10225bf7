//! What no page shows: text that a run or its style hides, shapes that are switched off, and idle stories.

use super::Sanitizer;
use crate::document::blocks::{Side, beside};
use crate::document::section::Slot;
use crate::document::section::section_break;
use crate::document::view::View;
use crate::resolve::styles::Styles;
use crate::xml::{Node, NodeId};

impl Sanitizer<'_> {
    /// Returns how many runs went.
    pub(super) fn remove_hidden_text(&mut self) -> usize {
        let styles = Styles::new(&self.editor.document);
        let is_hidden = |run: Node| {
            let host = run.host().filter(|_| run.is("w:r") || run.is("m:r"));
            // An equation's run has its properties second.
            host.is_some_and(|host| {
                styles.run(run, host, View::Markup).hidden
                    || run.child("w:rPr").and_then(|own| own.flag("w:vanish")) == Some(true)
            })
        };
        let runs = self.everywhere(is_hidden);
        let paragraphs =
            self.everywhere(|node| node.is("w:p") && styles.mark(node, View::Markup).hidden);
        let rows = self.everywhere(|node| {
            node.is("w:tr")
                && node.properties().and_then(|own| own.flag("w:hidden")) == Some(true)
                && node
                    .descendants()
                    .all(|run| !run.is("w:r") || is_hidden(run))
        });
        drop(styles);

        // A field that partly shows needs its hidden parts too, and a note its number.
        let content: Vec<NodeId> = runs
            .iter()
            .flat_map(|run| self.editor.children(*run))
            .filter(|child| !matches!(self.editor.node(*child).name(), "w:rPr" | "m:rPr"))
            .collect();
        let needed: rustc_hash::FxHashSet<NodeId> = self
            .editor
            .stray_field_parts(&content)
            .into_iter()
            .collect();
        let is_needed = |node: &NodeId| {
            needed.contains(node)
                || matches!(
                    self.editor.node(*node).name(),
                    "w:footnoteRef"
                        | "w:endnoteRef"
                        | "w:commentReference"
                        | "w:annotationRef"
                        | "w:separator"
                        | "w:continuationSeparator"
                )
        };
        let doomed: Vec<NodeId> = content
            .into_iter()
            .filter(|node| !is_needed(node))
            .collect();
        let count = self
            .editor
            .isolate(&doomed)
            .into_iter()
            .map(|run| self.editor.remove_inline(run))
            .count();
        rows.into_iter().for_each(|row| self.editor.remove_row(row));
        for paragraph in paragraphs {
            let node = self.editor.node(paragraph);
            let parts_tables = [Side::Before, Side::After]
                .iter()
                .all(|side| beside(node, *side).is_none_or(|other| other.is("w:tbl")));
            if node.is_attached()
                && !View::Markup.has_content(node)
                && section_break(node).is_none()
                && !parts_tables
                && beside(node, Side::After).is_some()
            {
                self.editor.join(paragraph);
            }
        }
        count
    }

    /// Removes shapes that are switched off, and stories that no page shows. Returns how many went.
    pub(super) fn remove_hidden_objects(&mut self) -> usize {
        let mut count = self.remove_unshown_stories();
        // Other shapes can depend on a shape type that is defined beside a hidden one.
        let goes_whole = |node: Node| {
            node.drawing().is_some_and(|drawing| drawing.is_hidden())
                && node.parent().is_some_and(|run| run.is("w:r"))
                && (!node.is("w:pict") || node.child("v:shapetype").is_none())
        };
        let drawings = self.everywhere(goes_whole);
        for run in self.editor.isolate(&drawings) {
            self.editor.remove_inline(run);
        }
        let is_in_drawing = |node: Node| node.ancestors().any(|outer| outer.drawing().is_some());
        count += drawings.len()
            + self
                .detach_all(self.everywhere(|node| node.is_hidden_shape() && is_in_drawing(node)));
        // A template's building blocks are what it is for.
        let package = &self.editor.document.package;
        if package
            .content_type(self.editor.document.main_name())
            .is_some_and(|kind| !kind.contains("template"))
        {
            count += self.detach_all(self.editor.document.spare_building_blocks());
        }
        count
    }

    /// Returns how many had anything in them.
    pub(super) fn remove_unshown_stories(&mut self) -> usize {
        let document = &self.editor.document;
        let idle = document.idle_story_references();
        let is_blank = |reference: Node| {
            let section = reference.parent()?;
            let slot = Slot::all().find(|own| own.reference_in(section) == Some(reference))?;
            let mut runs = document
                .own_story(section, slot)?
                .descendants()
                .filter(|own| own.is("w:r"));
            Some(runs.all(|run| run.children().all(|own| own.is("w:rPr"))))
        };
        let blank = idle
            .iter()
            .filter(|own| is_blank(document.node(**own)) == Some(true))
            .count();
        self.detach_all([idle, document.uncited_notes()].concat()) - blank
    }
}
