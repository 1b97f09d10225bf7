//! The numbers of imported paragraphs that are in a list through their style.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Import;
use crate::document::numbering::{Numbering, list_place};
use crate::document::styles::StyleKind;
use crate::document::view::View;
use crate::document::{Document, PartKind};
use crate::edit::Editor;
use crate::error::Result;
use crate::resolve::styles::Styles;
use crate::units::Unit;
use crate::xml::{Element, Node, NodeId};

impl<'s> Import<'s> {
    /// Each imported paragraph that names a list itself, or each that does not, with its copy.
    fn paragraphs(&self, names_list: bool) -> Vec<(Node<'s>, NodeId)> {
        let all = self.source.body().content();
        let all = all.filter(|own| {
            own.is("w:p") && own.find(&["w:pPr", "w:numPr", "w:numId"]).is_some() == names_list
        });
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
        for (paragraph, _) in import.paragraphs(false) {
            if let Some(list) = styles.list_membership(paragraph, View::Final) {
                fates
                    .entry(list.num_id)
                    .or_default()
                    .push(import.list_in(&self.document, paragraph));
            }
        }
        let is_torn =
            |all: &[Option<i64>]| all.iter().any(|fate| *fate != all[0] || *fate == Some(0));
        let torn =
            FxHashSet::from_iter(fates.iter().filter(|own| is_torn(own.1)).map(|own| *own.0));
        // Those that name the list themselves go where it goes, and keep their kind of number.
        let (theirs, ours, mut followers) =
            (styles.numbering(), Styles::new(&self.document), Vec::new());
        for (paragraph, copy) in import.paragraphs(true) {
            let Some(own) = styles.list_membership(paragraph, View::Final) else {
                continue;
            };
            let together = fates
                .iter()
                .filter(|fate| theirs.count_together(*fate.0, own.num_id));
            let Some((&list, &Some(host))) = together.min().map(|(list, all)| (list, &all[0]))
            else {
                continue;
            };
            let (form, known) = (
                theirs.level(own.num_id, own.level),
                ours.numbering().level(host, own.level),
            );
            let form = form.filter(|own| {
                own.value_of("w:numFmt") != known.and_then(|own| own.value_of("w:numFmt"))
            });
            if own.num_id == list || theirs.start_override(own.num_id, own.level).is_none() {
                followers.push((list, copy, host, own.level, form));
            }
        }
        drop(ours);
        followers.retain(|own| !torn.contains(&own.0));
        self.directly(|editor| {
            let mut variants = FxHashMap::default();
            for (_, copy, host, level, form) in followers {
                let list = match (form, variants.get(&(host, level))) {
                    (None, _) => host,
                    (_, Some(known)) => *known,
                    (Some(form), None) => editor.add_variant(import, host, level, form)?,
                };
                variants.extend(form.map(|_| ((host, level), list)));
                editor.update_properties(copy, |own| own.put(list_place(list, level)));
            }
            editor.number_afresh(import, |list| torn.contains(&list))
        })
    }

    /// A list that counts together with `host`, and has the source's `form` at one level.
    fn add_variant(
        &mut self,
        import: &mut Import,
        host: i64,
        level: u8,
        form: Node,
    ) -> Result<i64> {
        self.ensure_levels(host, level);
        let root = self.document.ensure_part(PartKind::Numbering)?;
        let mut own = form.to_element();
        own.remove(&["w:pStyle"]);
        let own = self.imported(import, own, form.id().tree, root)?;
        let definition = Numbering::new(&self.document)
            .instance(host)
            .and_then(|own| own.child("w:abstractNumId"));
        let list = Element::new("w:num").with_children(definition.map(Node::to_element));
        let variant = Element::new("w:lvlOverride")
            .with("w:ilvl", level)
            .with_child(own);
        Ok(self.add_instance(root, list.with_child(variant)).0)
    }

    /// Makes each paragraph of the `wanted` lists of the source name a copy of its list.
    pub(super) fn number_afresh(
        &mut self,
        import: &mut Import,
        wanted: impl Fn(i64) -> bool,
    ) -> Result<()> {
        let styles = Styles::new(import.source);
        for (paragraph, copy) in import.paragraphs(false) {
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
