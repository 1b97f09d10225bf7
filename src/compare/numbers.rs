//! Clause numbers, which are no mere formatting: they are compared even where that is ignored.

use rustc_hash::FxHashMap;

use super::Comparison;
use crate::document::numbering::list_place;
use crate::document::view::View;
use crate::edit::definitions::numbering::ListType;
use crate::error::Result;
use crate::resolve::styles::{ListMembership, Styles};
use crate::xml::Node;

/// Where a paragraph is in a numbered list, with the way in which its level counts.
fn numbered<'d>(
    styles: &Styles<'d>,
    paragraph: Node<'d>,
) -> Option<(ListMembership, Option<&'d str>)> {
    let level = styles
        .list_level(paragraph, View::Final)
        .filter(|own| ListType::of(*own) == Some(ListType::Number))?;
    Some((
        styles.list_membership(paragraph, View::Final)?,
        level.value_of("w:numFmt"),
    ))
}

impl Comparison<'_> {
    /// Gives each paragraph the level of numbering that the revision has, where it has another or none.
    pub(super) fn numbers(&mut self) -> Result<()> {
        let (source, editor) = (self.import.source, &mut *self.recorder.editor);
        let (theirs, ours) = (Styles::new(source), Styles::new(&editor.document));
        // Paragraphs that agree show which list is which.
        let (mut lists, mut differing) = (FxHashMap::default(), Vec::new());
        for new in source.body().content().filter(|own| own.is("w:p")) {
            let Some(old) = self
                .import
                .counterparts
                .get(&new.id())
                .and_then(|own| editor.document.attached(*own))
            else {
                continue;
            };
            match (numbered(&ours, old), numbered(&theirs, new)) {
                (Some((own, form)), Some((other, wanted)))
                    if (own.level, form) == (other.level, wanted) =>
                {
                    _ = lists.entry(other.num_id).or_insert(own.num_id)
                }
                (None, None) => {}
                (_, _) => differing.push((old.id(), theirs.list_membership(new, View::Final))),
            }
        }
        drop(ours);
        for (paragraph, wanted) in differing {
            let place = match wanted {
                Some(own) => match lists.get(&own.num_id).filter(|known| {
                    Styles::new(&editor.document)
                        .numbering()
                        .level(**known, own.level)
                        .is_some()
                }) {
                    Some(known) => list_place(*known, own.level),
                    None => {
                        list_place(editor.import_list(&mut self.import, own.num_id)?, own.level)
                    }
                },
                None => list_place(0, 0),
            };
            editor.update_properties(paragraph, |own| own.put(place));
        }
        Ok(())
    }
}
