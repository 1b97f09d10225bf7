//! Accepting and rejecting changes.

use crate::clauses::map::ClauseMap;
use crate::document::ids::ParaId;
use crate::document::revision::is_revision;
use crate::document::view::View;
use crate::edit::refusal;
use crate::text::changes::Kind;
use crate::warning::Warn;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use std::collections::BTreeMap;

use super::docket::{AnnotationId, Docket};
use super::operation::{Operation, Outcome};
use crate::document::Document;
use crate::document::blocks::Block;
use crate::edit::{Editor, Verdict};
use crate::error::{Code, Result, excerpt};
use crate::select::selector::{self, Selector};
use crate::select::target::Target;
use crate::text::changes::{Change, census, changes};
use crate::xml::{Node, NodeId};

#[derive(Deserialize)]
pub struct Settle<const ACCEPT: bool> {
    ids: Option<Vec<AnnotationId>>,
    author: Option<String>,
    target: Option<Selector>,
    /// Only rejecting has it.
    #[serde(default)]
    visible: bool,
}

/// The paragraphs of the one clause with changes that has this label in read_changes. That may be a deleted one.
fn changed_clause(document: &Document, label: &str) -> Result<Option<FxHashSet<NodeId>>> {
    let map = ClauseMap::of(document, View::Markup);
    let mut clauses: BTreeMap<usize, FxHashSet<NodeId>> = BTreeMap::new();
    for paragraph in document.body().content().filter(|own| own.is("w:p")) {
        if map.label_at(paragraph.id()).as_deref() == Some(label.trim().trim_end_matches('.'))
            && let Some(clause) = map.governing(paragraph.id())
        {
            clauses.entry(clause).or_default().insert(paragraph.id());
        }
    }
    let is_changed = |own: &NodeId| {
        document
            .node(*own)
            .descendants()
            .any(|own| is_revision(own.name()))
    };
    clauses.retain(|_, paragraphs| paragraphs.iter().any(is_changed));
    if clauses.len() > 1 {
        let ids = clauses
            .keys()
            .map(|own| ParaId::of(document.node(map.clauses[*own].paragraph.mark)).to_string());
        return Err(Code::AmbiguousMatch.error(
            format!("several clauses with changes are numbered `{}`, such as a deleted one and its successor", excerpt(label, 80)),
            format!("Send `ids` from read_changes, or one of {} as `target`.", Vec::from_iter(ids).join(", ")),
        ));
    }
    Ok(clauses.into_values().next())
}

/// The elements that a target covers. An id may name what a pending change has deleted.
fn extent(document: &Document, target: &Selector) -> Result<FxHashSet<NodeId>> {
    let target = match target {
        Selector::Id(id) => {
            return Ok([selector::element(document, id)?.id()]
                .into_iter()
                .collect());
        }
        Selector::Label(label) => match changed_clause(document.before(), label)? {
            Some(paragraphs) => return Ok(paragraphs),
            None => target.resolve(document)?,
        },
        other => other.resolve(document)?,
    };
    Ok(match (&target, target.own_blocks(document).as_deref()) {
        (_, Ok([Block::Paragraph(paragraph)])) => {
            let first = View::Final.id_holder(document, paragraph);
            paragraph
                .members()
                .skip_while(|member| *member != first)
                .collect()
        }
        (Target::Column { .. }, _) => target
            .passages(document)
            .iter()
            .filter_map(|passage| document.node(passage.paragraph.mark).ancestor("w:tc"))
            .map(Node::id)
            .collect(),
        _ => [target.container(document).unwrap_or(target.node())]
            .into_iter()
            .collect(),
    })
}

impl<const ACCEPT: bool> Settle<ACCEPT> {
    /// The revisions to settle, and the ids of their changes.
    fn choose(
        &self,
        document: &Document,
        all: &[Change],
    ) -> Result<(FxHashSet<NodeId>, Vec<String>)> {
        let wanted: Option<FxHashSet<String>> = self
            .ids
            .as_ref()
            .map(|ids| ids.iter().map(AnnotationId::to_string).collect());
        let known: FxHashSet<&str> = all
            .iter()
            .flat_map(|change| &change.revisions)
            .filter_map(|revision| revision.attribute("w:id"))
            .collect();
        if let Some(unknown) = wanted
            .iter()
            .flatten()
            .find(|id| !known.contains(id.as_str()))
        {
            let listed: Vec<&str> = all.iter().take(30).map(Change::id).collect();
            return Err(Code::NoMatch.error(
                format!("there is no pending change {unknown}"),
                format!(
                    "The {} pending changes start with: {}.",
                    all.len(),
                    listed.join(", ")
                ),
            ));
        }
        let extent = self
            .target
            .as_ref()
            .map(|target| extent(document, target))
            .transpose()?;
        let is_inside = |change: &Change, revision: Node| {
            extent.as_ref().is_none_or(|extent| {
                let home = change.home_of(revision);
                [home]
                    .into_iter()
                    .chain(home.ancestors())
                    .any(|outer| extent.contains(&outer.id()))
            })
        };
        let mut sizes: FxHashMap<usize, usize> = FxHashMap::default();
        all.iter()
            .for_each(|change| *sizes.entry(change.group).or_default() += 1);
        let is_named = |change: &Change| {
            wanted.as_ref().is_none_or(|ids| {
                change.revisions.iter().any(|revision| {
                    revision
                        .attribute("w:id")
                        .is_some_and(|id| ids.contains(id))
                })
            })
        };
        let is_by_author = |change: &Change| {
            self.author
                .as_ref()
                .is_none_or(|author| change.is_by(author))
        };

        let (mut chosen, mut groups, mut ids) =
            (FxHashSet::default(), FxHashSet::default(), Vec::new());
        for change in all
            .iter()
            .filter(|change| is_named(change) && is_by_author(change))
        {
            let own: Vec<Node> = change
                .revisions
                .iter()
                .copied()
                .filter(|revision| is_inside(change, *revision))
                .collect();
            if own.is_empty() {
                continue;
            }
            if own.len() == change.revisions.len()
                || sizes[&change.group] > 1
                || !change.can_part_with(&own)
            {
                groups.insert(change.group);
                continue;
            }
            // A target takes just its own share of the change, and that of the notes that it cites.
            let references = own
                .iter()
                .flat_map(|revision| revision.content())
                .filter(|node| node.is_note_reference());
            let notes: Vec<Node> = references.filter_map(|node| document.note(node)).collect();
            chosen.extend(
                own.iter()
                    .chain(
                        change
                            .revisions
                            .iter()
                            .filter(|revision| notes.iter().any(|note| revision.is_within(*note))),
                    )
                    .map(|revision| revision.id()),
            );
            ids.push(change.id().to_owned());
        }
        for change in all.iter().filter(|change| groups.contains(&change.group)) {
            chosen.extend(change.revisions.iter().map(|revision| revision.id()));
            ids.extend((!change.is_void()).then(|| change.id().to_owned()));
        }
        Ok((chosen, ids))
    }
}

/// The paragraphs that some revisions are in.
fn hosts(editor: &Editor, revisions: &[NodeId]) -> Vec<NodeId> {
    let all = revisions.iter().filter_map(|own| editor.node(*own).host());
    all.map(Node::id).collect()
}

impl<const ACCEPT: bool> Settle<ACCEPT> {
    const VERDICT: Verdict = if ACCEPT {
        Verdict::Accept
    } else {
        Verdict::Reject
    };

    /// Settles changes that are named by their ids alone, without reading all the others again.
    fn settle_named(&self, editor: &mut Editor) -> Option<Vec<String>> {
        let ids = self.ids.as_ref().filter(|ids| {
            !self.visible && !ids.is_empty() && self.author.is_none() && self.target.is_none()
        })?;
        let (kept, body) = (
            editor.document.before().indexes.clone(),
            editor.document.body().id(),
        );
        let version = editor.document.version();
        if kept.renew::<Docket>(body, version, version).is_none() {
            editor.enclose_holders();
        }
        let version = editor.document.version();
        let (revisions, ids) = kept.get_at(body, version, || Docket::of(editor)).choose(
            &editor.document,
            ids,
            Self::VERDICT,
        )?;
        let hosts = hosts(editor, &revisions);
        editor.settle_some(&revisions, Self::VERDICT);
        editor.touch_surviving(hosts);
        kept.renew::<Docket>(body, version, editor.document.version());
        Some(ids)
    }
}

/// Word holds one change of formatting in a place, and one revision of a cell, so ours would replace theirs.
fn counter(editor: &mut Editor, mut revisions: Vec<NodeId>) -> Result<()> {
    let all = changes(&editor.document);
    let can_be_countered = |change: &&Change| {
        matches!(
            change.kind,
            Kind::Insertion | Kind::Deletion | Kind::MoveFrom | Kind::MoveTo
        )
    };
    let open: FxHashSet<NodeId> = all
        .iter()
        .filter(can_be_countered)
        .flat_map(|change| &change.revisions)
        .map(|own| own.id())
        .collect();
    let count = revisions.len();
    revisions.retain(|revision| open.contains(revision));
    let cause = "a change of formatting or of cells cannot be countered while it is pending";
    let advice = "Reject it without `visible`, and say why in a comment.";
    if revisions.is_empty() {
        return Err(refusal(cause, advice));
    }
    if revisions.len() < count {
        editor.warnings.add(
            Warn::ChangesNotCountered,
            format!("Some changes stay as they are, since {cause}. {advice}"),
        );
    }
    crate::compare::counter(editor, &revisions)
}

impl<const ACCEPT: bool> Operation for Settle<ACCEPT> {
    fn always_tracks(&self) -> bool {
        self.visible
    }

    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        editor.deferred.has_settled = true;
        if let Some(ids) = self.settle_named(editor) {
            return Ok(Outcome {
                count: ids.len(),
                ids,
                ..Outcome::default()
            });
        }
        editor.enclose_holders();
        let all = changes(&editor.document);
        let (chosen, ids) = self.choose(&editor.document, &all)?;
        if chosen.is_empty() {
            let advice = if all.is_empty() {
                " Leave this operation out."
            } else {
                ""
            };
            return Err(Code::NoMatch.error("no pending change matches", census(&all) + advice));
        }
        let everything = self.ids.is_none() && self.author.is_none() && self.target.is_none();
        let mut revisions = editor.all_revisions();
        revisions.retain(|revision| everything || chosen.contains(revision));
        let hosts = hosts(editor, &revisions);
        match everything {
            _ if self.visible => counter(editor, revisions)?,
            true => editor.settle(&revisions, Self::VERDICT),
            false => editor.settle_some(&revisions, Self::VERDICT),
        }
        editor.touch_surviving(hosts);
        Ok(Outcome {
            count: ids.len(),
            ids,
            ..Outcome::default()
        })
    }
}
