//! The pending changes by their ids, and what goes along with each.

use crate::document::revision::Revision;
use crate::document::view::View;
use crate::text::changes::Kind;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

use crate::document::Document;
use crate::edit::{Editor, Verdict};
use crate::error::excerpt;
use crate::text::changes::{Change, changes};
use crate::xml::NodeId;
use serde::Deserialize;

/// The id of a change or a comment.
#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "an id, such as 12")]
pub enum AnnotationId {
    Number(i64),
    Text(String),
}

impl std::fmt::Display for AnnotationId {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            AnnotationId::Number(number) => number.fmt(f),
            AnnotationId::Text(text) => excerpt(text.trim_start_matches('#'), 40).fmt(f),
        }
    }
}

/// A revision, after its place in the document's order.
type Placed = (usize, NodeId);

/// The pending changes, as a run of operations that only name ids found them. So each id means what the caller read.
pub struct Docket {
    /// By the id of any of its revisions.
    groups: FxHashMap<String, Vec<usize>>,
    /// For each group, the ids of its changes, and its revisions with their places in the document's order.
    members: FxHashMap<usize, (Vec<String>, Vec<Placed>)>,
    /// For a counter-proposal, the replacement whose new words it replaces.
    countered: FxHashMap<usize, Vec<usize>>,
}

/// For the group of each replacement that takes the new words of another's: that one, and the rest of its words.
fn countered(all: &[Change]) -> FxHashMap<usize, Vec<usize>> {
    let groups = |kind: Kind| {
        FxHashSet::from_iter(
            all.iter()
                .filter(|own| own.kind == kind)
                .map(|own| own.group),
        )
    };
    let replacements = &groups(Kind::Insertion) & &groups(Kind::Deletion);
    let halves = |kind: Kind| {
        let own = all.iter().filter(move |own| own.kind == kind);
        own.filter(|own| replacements.contains(&own.group))
    };
    let deleters = halves(Kind::Deletion)
        .flat_map(|own| own.revisions.iter().map(|node| (node.id(), own.group)));
    let deleters = FxHashMap::from_iter(deleters);
    let counter = |insertion: &Change| {
        let inner = insertion.revisions.iter().flat_map(|own| own.children());
        let mut groups = inner
            .filter(|own| View::Markup.has_content(*own))
            .map(|own| deleters.get(&own.id()));
        let first = groups.next()??;
        groups
            .all(|own| own == Some(first))
            .then_some((*first, insertion.group))
    };
    let offers = halves(Kind::Insertion).filter_map(|own| Some((counter(own)?, own)));
    let mut offers = FxHashMap::from_iter(
        offers.map(|((later, earlier), offer)| (later, (vec![earlier], offer))),
    );
    for pair in all
        .windows(2)
        .filter(|pair| pair.iter().all(|own| own.kind == Kind::Insertion))
    {
        let mut before =
            std::iter::successors(pair[1].revisions[0].previous(), |own| own.previous());
        let adjoins = before
            .find(|own| View::Markup.has_content(*own))
            .is_some_and(|own| pair[0].revisions.contains(&own));
        if let Some((groups, _)) = offers
            .get_mut(&pair[0].group)
            .filter(|own| adjoins && own.1.is_of_sitting(&pair[1]))
        {
            groups.push(pair[1].group);
        }
    }
    offers
        .into_iter()
        .map(|(later, own)| (later, own.0))
        .collect()
}

impl Docket {
    pub fn of(editor: &Editor) -> Self {
        let order: FxHashMap<NodeId, usize> = editor.all_revisions().into_iter().zip(0..).collect();
        let all = changes(&editor.document);
        let mut docket = Docket {
            countered: countered(&all),
            groups: FxHashMap::default(),
            members: FxHashMap::default(),
        };
        for change in all {
            let (ids, revisions) = docket.members.entry(change.group).or_default();
            ids.push(change.id().to_owned());
            revisions.extend(
                change
                    .revisions
                    .iter()
                    .filter_map(|node| Some((*order.get(&node.id())?, node.id()))),
            );
            for id in change
                .revisions
                .iter()
                .filter_map(|node| Revision(*node).id())
            {
                docket
                    .groups
                    .entry(id.to_owned())
                    .or_default()
                    .push(change.group);
            }
        }
        docket
    }

    /// The revisions to settle, and the ids of their changes. `None` unless each id is still pending.
    pub fn choose(
        &self,
        document: &Document,
        ids: &[AnnotationId],
        verdict: Verdict,
    ) -> Option<(Vec<NodeId>, Vec<String>)> {
        let is_pending = |revision: &(usize, NodeId)| document.node(revision.1).is_attached();
        let mut groups = BTreeSet::new();
        for id in ids {
            let own = self.groups.get(&id.to_string())?;
            own.iter()
                .flat_map(|group| &self.members[group].1)
                .find(|revision| is_pending(revision))?;
            groups.extend(own);
        }
        // Rejecting what is left of the earlier offer would put its old words beside the agreed ones.
        let mut waiting = Vec::from_iter(
            groups
                .iter()
                .copied()
                .filter(|_| verdict == Verdict::Accept),
        );
        while let Some(group) = waiting.pop() {
            waiting.extend(
                self.countered
                    .get(&group)
                    .into_iter()
                    .flatten()
                    .filter(|own| groups.insert(**own)),
            );
        }
        let members = groups.iter().map(|group: &usize| &self.members[group]);
        let revisions: BTreeSet<_> = members
            .clone()
            .flat_map(|(_, revisions)| revisions)
            .filter(|revision| is_pending(revision))
            .collect();
        Some((
            revisions.into_iter().map(|(_, node)| *node).collect(),
            members.flat_map(|(ids, _)| ids).cloned().collect(),
        ))
    }
}
