//! `updateFields`: the fields that the document's own content decides, then tables of contents, then page
//! numbers. Each gets what Word would give it, or keeps its result.

pub mod audit;
mod calculations;
mod clauses;
mod contents;
mod memo;
mod pages;
mod references;
mod referents;
mod sequences;
mod styled;
mod values;
mod words;

use std::collections::BTreeMap;

use serde::Deserialize;

use super::operation::{Operation, Outcome};
use crate::compose;
use crate::document::view::View;
use crate::edit::Editor;
use crate::error::{Result, excerpt};
use crate::layout::Layout;
use crate::select::ids::element_id;
use crate::text::fields::{Field, fields};
use crate::warning::Warn;
use crate::xml::{Node, NodeId};
use rustc_hash::FxHashSet;

pub use contents::confine_contents;
pub use pages::{count_own_pages, has_stale_pages};
use referents::Referents;
use values::{Left, Value, Values};

/// A new page number can be wider than the old, and move a line.
const MOST_LAYOUTS: usize = 4;

#[derive(Deserialize)]
pub struct UpdateFields {}

impl Operation for UpdateFields {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let mut update = Update::new(editor, &|_, field| !field.is_locked);
        update.set_each(|referents, all| Values::new(referents, all).all())?;
        update.contents()?;
        update.page_numbers()?;
        Ok(update.outcome())
    }
}

/// Does what was left until every heading and caption is there.
pub fn complete(editor: &mut Editor) -> Result<()> {
    compose::markdown::remove_departed(editor)?;
    compose::markdown::complete_links(editor);
    compose::references::complete(editor)?;
    let has_stale_contents = std::mem::take(&mut editor.deferred.has_stale_contents);
    if !std::mem::take(&mut editor.deferred.has_new_fields) && !has_stale_contents {
        return Ok(());
    }
    let renumbered = renumbered(editor);
    let is_chosen = |editor: &Editor, field: &Field| {
        editor.is_new(field.start)
            || renumbered.contains(&field.start)
            || has_stale_contents
                && matches!(&*field.code.name, "TOC" | "PAGEREF")
                && !field.is_locked
    };
    let mut update = Update::new(editor, &is_chosen);
    // A new date or formula came with a copy, and shows what it showed there.
    let is_numbering = |field: &Field| matches!(&*field.code.name, "SEQ" | "REF");
    update.set_each(|referents, all| {
        let values = all.iter().zip(Values::new(referents, all).all());
        values
            .map(|(field, value)| {
                if is_numbering(field) {
                    value
                } else {
                    Err(Left::Foreign)
                }
            })
            .collect()
    })?;
    update.contents()?;
    update.page_numbers()
}

/// The old fields that new captions bear on: the others of their sequences, what cites those, and the lists of them.
fn renumbered(editor: &Editor) -> FxHashSet<NodeId> {
    let (all, referents) = (fields(&editor.document), Referents::of(&editor.document));
    let captions = || all.iter().filter(|field| field.code.name == "SEQ");
    let names: FxHashSet<&str> = captions()
        .filter(|field| editor.is_new(field.start))
        .map(|field| field.code.subject())
        .collect();
    let hosts: FxHashSet<NodeId> = captions()
        .filter(|field| names.contains(field.code.subject()))
        .filter_map(|field| Some(editor.host_of(field)?.id()))
        .collect();
    let is_affected = |field: &&Field| match &*field.code.name {
        _ if field.is_locked => false,
        "SEQ" => names.contains(field.code.subject()),
        "REF" => referents
            .bookmark(field.code.subject())
            .is_some_and(|[(start, _), _]| hosts.contains(&start)),
        "TOC" => field
            .code
            .switch('c')
            .is_some_and(|name| names.contains(name)),
        _ => false,
    };
    all.iter()
        .filter(is_affected)
        .map(|field| field.start)
        .collect()
}

struct Update<'e> {
    editor: &'e mut Editor,
    is_chosen: &'e dyn Fn(&Editor, &Field) -> bool,
    /// The paragraph of each field that changed.
    changed: Vec<NodeId>,
    /// By its start, each field that should have been refreshed: why it was not, and its code and paragraph.
    left: BTreeMap<NodeId, (Left, String)>,
}

impl<'e> Update<'e> {
    fn new(editor: &'e mut Editor, is_chosen: &'e dyn Fn(&Editor, &Field) -> bool) -> Self {
        Update {
            editor,
            is_chosen,
            changed: Vec::new(),
            left: BTreeMap::new(),
        }
    }

    /// `values` gives one for each field. Returns whether any result changed.
    fn set_each(
        &mut self,
        values: impl for<'a> FnOnce(&'a Referents<'a>, &'a [Field]) -> Vec<Value>,
    ) -> Result<bool> {
        let (all, known) = (fields(&self.editor.document), self.changed.len());
        let values = values(&Referents::of(&self.editor.document), &all);
        for (field, value) in all.iter().zip(values) {
            // A field in the result of another goes when that result does.
            let Some(host) = self
                .editor
                .host_of(field)
                .filter(|host| {
                    host.is_attached() && View::Final.reaches(self.editor.node(field.start))
                })
                .map(Node::id)
            else {
                continue;
            };
            match value {
                _ if !(self.is_chosen)(self.editor, field) => {}
                Ok(text) => self
                    .changed
                    .extend(self.editor.set_result(field, &text)?.then_some(host)),
                Err(Left::Foreign) => {}
                Err(why) => self.leave(field, host, why),
            }
        }
        Ok(self.changed.len() > known)
    }

    fn leave(&mut self, field: &Field, host: NodeId, why: Left) {
        // A new reference gets its bookmark, and then its result, when the batch ends.
        let mut waiting = self.editor.deferred.references.iter();
        if waiting.any(|own| own.target.is_some() && own.bookmark() == field.code.subject()) {
            return;
        }
        let code = excerpt(field.source.trim(), 80);
        let paragraph = element_id(&self.editor.document, host);
        self.left
            .insert(field.start, (why, format!("{{{code}}} in {paragraph}")));
    }

    fn contents(&mut self) -> Result<()> {
        let is_table = |field: &Field| field.code.name == "TOC";
        let tables = fields(&self.editor.document)
            .into_iter()
            .filter(|field| is_table(field) && (self.is_chosen)(self.editor, field));
        for start in tables.map(|table| table.start).collect::<Vec<_>>() {
            let all = fields(&self.editor.document);
            if let Some(table) = all.iter().find(|field| field.start == start) {
                let host = self.editor.host_of(table).map(Node::id);
                if let Some(host) = host.filter(|_| table.code.unknown_switch.is_some()) {
                    self.leave(table, host, Left::Unknown);
                    continue;
                }
                self.changed.extend(
                    contents::rebuild(self.editor, table, &all)?
                        .then_some(host)
                        .flatten(),
                );
            }
        }
        Ok(())
    }

    fn page_numbers(&mut self) -> Result<()> {
        if !fields(&self.editor.document)
            .iter()
            .any(pages::needs_layout)
        {
            return Ok(());
        }
        for _ in 0..MOST_LAYOUTS {
            let layout = Layout::of(
                &self.editor.document,
                View::Final,
                self.editor.outside()?.fonts(),
            )?;
            if !self.set_each(|referents, all| pages::page_numbers(referents, all, &layout))? {
                break;
            }
        }
        Ok(())
    }

    fn outcome(mut self) -> Outcome {
        let kinds = [
            (
                Left::Gone,
                Warn::ReferenceBroken,
                "What these fields refer to is gone, so they keep their old results",
            ),
            (
                Left::Unknown,
                Warn::FieldNotUpdated,
                "These fields cannot be worked out here, so they keep their old results until Word updates them",
            ),
        ];
        for (why, warning, sentence) in kinds {
            let left = self.left.values().filter(|own| own.0 == why);
            let named: Vec<&str> = left.map(|own| own.1.as_str()).collect();
            let message = format!("{sentence}: {}.", excerpt(&named.join("; "), 600));
            for _ in named {
                self.editor.warnings.add(warning, &message);
            }
        }
        let count = self.changed.len();
        self.changed.dedup();
        self.changed
            .retain(|host| self.editor.node(*host).is_attached());
        Outcome {
            count,
            ..Outcome::of(self.editor, &self.changed)
        }
    }
}
