//! Tying the two halves of each move together again, once both are in place.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Overlay;
use crate::document::revision::is_revision_range;
use crate::edit::revisions::recorder::Signed;
use crate::text::changes::{Kind, changes};
use crate::xml::NodeId;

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
