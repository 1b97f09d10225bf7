//! Telling one move of some words from another, and tying its halves together again once both are in place.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Overlay;
use crate::document::Document;
use crate::document::blocks::{Paragraph, Side, beside};
use crate::document::revision::is_revision_range;
use crate::document::view::View;
use crate::edit::revisions::recorder::Signed;
use crate::text::changes::{Kind, changes};
use crate::text::diff::hash;
use crate::xml::{Node, NodeId};

/// For each revision that moves words away, a hash of where they go and of how they read there.
pub fn destinations(document: &Document) -> FxHashMap<NodeId, u64> {
    let (all, mut arrivals) = (changes(document), FxHashMap::default());
    for change in all.iter().filter(|own| own.kind == Kind::MoveTo) {
        let mut hosts = Vec::from_iter(change.revisions.iter().filter_map(|own| own.host()));
        hosts.dedup();
        let text = |own: Node, view| Paragraph::single(own.id()).text(document, view);
        let earlier =
            std::iter::successors(hosts.first().copied(), |own| beside(*own, Side::Before));
        let place = earlier
            .filter_map(Node::first_paragraph)
            .map(|own| text(own, View::Original))
            .find(|own| !own.is_empty());
        let words = Vec::from_iter(hosts.iter().map(|own| text(*own, View::Final)));
        let known: &mut u64 = arrivals.entry(change.group).or_default();
        *known = hash((*known, place, words));
    }
    let departures = all.iter().filter(|own| own.kind == Kind::MoveFrom);
    let each = departures.flat_map(|change| {
        let destination = arrivals.get(&change.group).copied().unwrap_or_default();
        change
            .revisions
            .iter()
            .map(move |own| (own.id(), destination))
    });
    each.collect()
}

impl Overlay<'_> {
    pub(super) fn join_moves(&mut self) {
        let source = self.import.source;
        if !source.may_contain("w:moveToRangeStart") {
            return;
        }
        let mut moves: FxHashMap<usize, (Signed, [Vec<NodeId>; 2])> = FxHashMap::default();
        // The mover's own edits cut a half into several changes, and only the first has the range.
        let all = changes(source);
        let ranged = all
            .iter()
            .filter(|own| own.revisions.iter().any(|own| is_revision_range(*own)));
        let ranged = FxHashSet::from_iter(ranged.map(|own| own.group));
        for change in &all {
            let head = change.revisions[0];
            if !matches!(change.kind, Kind::MoveFrom | Kind::MoveTo)
                || !ranged.contains(&change.group)
            {
                continue;
            }
            let own = change
                .revisions
                .iter()
                .filter(|own| own.id().tree == head.id().tree);
            let recorded = own.filter_map(|own| self.recorded.get(&own.id())).flatten();
            let (_, halves) = moves
                .entry(change.group)
                .or_insert_with(|| (Signed::of(head), Default::default()));
            halves[usize::from(change.kind == Kind::MoveTo)].extend(recorded);
        }
        let mut moves = Vec::from_iter(moves);
        moves.sort_by_key(|(group, _)| *group);
        for (_, (signed, halves)) in moves {
            if halves.iter().all(|half| !half.is_empty()) {
                self.recorder.join_move(&signed, &halves);
            }
        }
    }
}
