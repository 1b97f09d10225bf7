//! Changed definitions of styles, and with them the numbering that a style gives.

use rustc_hash::FxHashSet;

use super::Comparison;
use crate::document::Document;
use crate::document::styles::Style;
use crate::edit::properties::{equivalent, plain};
use crate::error::{Result, excerpt};
use crate::warning::Warn;
use crate::xml::{Node, NodeId};

/// The styles that some text has, directly or through those that are based on them.
fn styles_in_use(document: &Document) -> FxHashSet<NodeId> {
    let sheet = document.style_sheet();
    let nodes = document.story_parts().flat_map(Node::descendants);
    let named: FxHashSet<&str> = nodes
        .filter(|node| node.name().ends_with("Style"))
        .filter_map(Node::val)
        .collect();
    let used = sheet
        .all()
        .filter(|style| style.is_default() || named.contains(style.id()));
    used.flat_map(|style| sheet.chain(style.kind(), Some(style.id())))
        .map(|style| style.0.id())
        .collect()
}

/// What Word has no revision for: the style that this one is based on, and the look of a table.
fn differs_beyond_revisions(
    document: &Document,
    own: Node,
    revised: &Document,
    theirs: Node,
) -> bool {
    let base = |document: &Document, style: Node| {
        let chain = document
            .style_sheet()
            .chain(Style(style).kind(), Some(Style(style).id()));
        chain
            .iter()
            .map(|own| own.name().to_lowercase())
            .collect::<Vec<_>>()
    };
    let look = |style: Node| {
        plain(style.child("w:tblPr"), "w:tblPr")
            .with_children(style.children_named("w:tblStylePr").map(Node::to_element))
    };
    base(document, own) != base(revised, theirs) || !equivalent(&look(own), &look(theirs))
}

impl Comparison<'_> {
    pub(super) fn definitions(&mut self) -> Result<()> {
        let revised = self.import.source;
        let (used, mut untrackable) = (
            std::cell::LazyCell::new(|| styles_in_use(revised)),
            Vec::new(),
        );
        for (own, theirs) in self.import.twin_definitions(&self.recorder.editor.document) {
            let is_style = theirs.is("w:style");
            if self.is_same_markup(own, theirs) || is_style && !used.contains(&theirs.id()) {
                continue;
            }
            let document = &self.recorder.editor.document;
            if is_style && differs_beyond_revisions(document, document.node(own), revised, theirs) {
                untrackable.push(Style(theirs).name());
            }
            for name in ["w:pPr", "w:rPr"] {
                let old = self.recorder.editor.node(own).child(name).map(Node::id);
                if let Some(wanted) = self.changed(old, theirs.child(name), name, own)? {
                    match is_style {
                        true => self
                            .recorder
                            .editor
                            .update_child(own, name, |own| *own = wanted),
                        false => self.recorder.editor.set_defaults(own, name, wanted)?,
                    }
                }
            }
        }
        if !untrackable.is_empty() {
            self.recorder.editor.warnings.add(Warn::StylesDiffer, format!("The revised document bases these styles on others, or gives their tables another look, which Word cannot track: {}.", excerpt(&untrackable.join(", "), 300)));
        }
        Ok(())
    }
}
