//! The numbers of imported paragraphs that are in a list through their style.

use rustc_hash::FxHashMap;

use super::Import;
use crate::document::Document;
use crate::document::numbering::list_place;
use crate::document::styles::StyleKind;
use crate::document::view::View;
use crate::edit::Editor;
use crate::error::Result;
use crate::resolve::styles::Styles;
use crate::units::Unit;
use crate::xml::{Element, Node, NodeId};

impl<'s> Import<'s> {
    /// Each imported paragraph that names no list itself, with its copy.
    fn unlisted(&self) -> Vec<(Node<'s>, NodeId)> {
        let all = self.source.body().content();
        let all =
            all.filter(|own| own.is("w:p") && own.find(&["w:pPr", "w:numPr", "w:numId"]).is_none());
        all.filter_map(|own| Some((own, *self.counterparts.get(&own.id())?)))
            .collect()
    }

    /// The list that a paragraph's style gives it in `target`: `None` if that is still the source's, and 0 for none.
    fn list_in(&self, target: &Document, paragraph: Node) -> Option<i64> {
        let list = |style: Node| style.find(&["w:pPr", "w:numPr"])?.number_of("w:numId");
        let chain = self
            .source
            .style_sheet()
            .chain(StyleKind::Paragraph, View::Final.style_id(paragraph));
        for style in chain.into_iter().rev() {
            if let Some(twin) = self.definitions.twin_of(style.id()) {
                let own = target.style_sheet().chain(StyleKind::Paragraph, Some(twin));
                return Some(
                    own.into_iter()
                        .rev()
                        .find_map(|style| list(style.0))
                        .unwrap_or(0),
                );
            }
            if list(style.0).is_some() {
                break;
            }
        }
        None
    }
}

impl Editor {
    /// A list may pass whole into one of this document's. One that its styles here would tear apart, or leave without
    /// numbers, stays its own.
    pub fn keep_lists_whole(&mut self, import: &mut Import) -> Result<()> {
        let (styles, mut fates) = (
            Styles::new(import.source),
            FxHashMap::<i64, Vec<Option<i64>>>::default(),
        );
        for (paragraph, _) in import.unlisted() {
            if let Some(list) = styles.list_membership(paragraph, View::Final) {
                fates
                    .entry(list.num_id)
                    .or_default()
                    .push(import.list_in(&self.document, paragraph));
            }
        }
        fates.retain(|_, all| all.iter().any(|fate| *fate != all[0] || *fate == Some(0)));
        self.directly(|editor| editor.number_afresh(import, |list| fates.contains_key(&list)))
    }

    /// Makes each paragraph of the `wanted` lists of the source name a copy of its list.
    pub(super) fn number_afresh(
        &mut self,
        import: &mut Import,
        wanted: impl Fn(i64) -> bool,
    ) -> Result<()> {
        let styles = Styles::new(import.source);
        for (paragraph, copy) in import.unlisted() {
            let Some(list) = styles
                .list_membership(paragraph, View::Final)
                .filter(|own| wanted(own.num_id))
            else {
                continue;
            };
            let place = list_place(self.import_list(import, list.num_id)?, list.level);
            // A list that a paragraph names outranks its style's indent.
            let format = styles.paragraph(paragraph, View::Final);
            let first = if format.indent_first_line < 0.0 {
                "w:hanging"
            } else {
                "w:firstLine"
            };
            let indent = Element::new("w:ind")
                .with("w:left", Unit::Twip.count(format.indent_left))
                .with("w:right", Unit::Twip.count(format.indent_right))
                .with(first, Unit::Twip.count(format.indent_first_line.abs()));
            self.update_properties(copy, |own| {
                [place, indent].into_iter().for_each(|set| own.put(set))
            });
        }
        Ok(())
    }
}
