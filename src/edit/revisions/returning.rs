//! Edits in a moved paragraph, which go back with it when only the move is rejected.
//!
//! Word leaves their words where the copy was, to run into the next paragraph.

use rustc_hash::FxHashMap;

use super::recorder::{Recorder, Signed};
use super::replay::{Chosen, Replay};
use crate::document::blocks::{Side, beside};
use crate::document::revision::{format_change, is_cover, is_insertion, is_on_mark, is_revision};
use crate::document::view::{Pending, View};
use crate::edit::properties::{Difference, former, plain};
use crate::edit::{Editor, Verdict};
use crate::xml::{Node, NodeId};

/// A paragraph that a move has made, and the one that it stands for.
struct Pair {
    copy: NodeId,
    origin: NodeId,
}

impl Editor {
    /// The pairs of Word's own moves, which are known by their names, and of those that we wrote, which their ids tell.
    fn rejected_pairs(&self, revisions: &[NodeId]) -> Vec<Pair> {
        let (mut names, mut moves) = ([None; 2], FxHashMap::<_, [Vec<NodeId>; 2]>::default());
        for revision in revisions.iter().map(|own| self.node(*own)) {
            let side = usize::from(revision.name().starts_with("w:moveFrom"));
            match revision.name() {
                "w:moveToRangeStart" | "w:moveFromRangeStart" => {
                    names[side] = revision.attribute("w:name")
                }
                "w:moveTo" | "w:moveFrom" if is_on_mark(revision) => {
                    // A paragraph's mark is written before the range that starts in it.
                    let host = revision.host();
                    let start = host.and_then(|own| {
                        own.child(["w:moveToRangeStart", "w:moveFromRangeStart"][side])
                    });
                    let name = start.and_then(|own| own.attribute("w:name"));
                    moves.entry(name.or(names[side])).or_default()[side].extend(host.map(Node::id));
                }
                _ => {}
            }
        }
        let named = moves
            .into_iter()
            .filter(|(name, [copies, origins])| name.is_some() && copies.len() == origins.len())
            .flat_map(|(_, [copies, origins])| copies.into_iter().zip(origins));
        let ours = self.moved_paragraphs(revisions).into_iter();
        let mut origins: FxHashMap<NodeId, NodeId> = named
            .chain(ours.map(|(copy, origin)| (copy.mark, origin)))
            .collect();
        let hosts = revisions.iter().filter_map(|own| self.node(*own).host());
        hosts
            .filter(|own| own.ancestor("w:p").is_none())
            .filter_map(|own| origins.remove_entry(&own.id()))
            .filter(|(copy, origin)| copy.tree == origin.tree)
            .map(|(copy, origin)| Pair { copy, origin })
            .collect()
    }

    /// The new paragraphs right before a copy that belong to what was moved: its own start, or those after another copy.
    fn added_before(&self, copy: NodeId, copies: &Chosen, chosen: &Chosen) -> Vec<NodeId> {
        let is_added = |own: &Node| {
            let mark = Pending::of(*own).inserted.filter(|_| own.is("w:p"));
            mark.is_some_and(|mark| !chosen.contains(&mark.id()))
        };
        let previous = |own: &Node<'_>| beside(self.node(own.id()), Side::Before);
        let mut added = Vec::from_iter(
            std::iter::successors(previous(&self.node(copy)), previous).take_while(is_added),
        );
        let before = added.last().and_then(previous);
        if !before.is_some_and(|own| copies.contains(&own.id())) {
            let holds_moved = |own: &Node| own.descendants().any(|own| chosen.contains(&own.id()));
            added.truncate(added.iter().rposition(holds_moved).map_or(0, |own| own + 1));
        }
        added.into_iter().rev().map(Node::id).collect()
    }

    /// Rejects some revisions, and makes the others' edits of each copy again in its origin.
    pub(super) fn reject_returning_edits(&mut self, revisions: &[NodeId]) {
        let pairs = self.rejected_pairs(revisions);
        if pairs.is_empty() {
            return self.settle(revisions, Verdict::Reject);
        }
        let mut chosen = Chosen::from_iter(revisions.iter().copied());
        let copies = Chosen::from_iter(pairs.iter().map(|own| own.copy));
        // Where another has moved a copy on, the mover's revision is in the cover there, which goes with it.
        let is_moved_on = revisions.iter().any(|own| {
            let own = self.node(*own);
            let mut holders = [own].into_iter().chain(own.parent());
            is_insertion(own.name()) && holders.any(|own| own.is("w:moveTo") && is_cover(own))
        });
        let mut replays = Vec::new();
        for Pair { copy, origin } in pairs {
            let mut parts = self.added_before(copy, &copies, &chosen);
            parts.push(copy);
            let is_edit = |own: Node| is_revision(own.name()) && !chosen.contains(&own.id());
            let mark = self.arrived_mark(copy, &chosen);
            let mut nodes = parts.iter().chain(&mark).map(|own| self.node(*own));
            if !nodes.any(|own| own.descendants().any(is_edit))
                || parts
                    .iter()
                    .any(|own| View::Original.has_content(self.node(*own)))
                || self.arrived_mark(origin, &chosen) == Some(origin)
                || is_moved_on && !View::Final.has_content(self.node(copy))
            {
                continue;
            }
            let is_whole = |own: &NodeId| {
                !self
                    .node(*own)
                    .descendants()
                    .any(|own| chosen.contains(&own.id()))
            };
            let whole = parts.iter().take_while(|own| is_whole(own)).count();
            for added in parts.drain(..whole) {
                self.put_beside(added, origin, Side::Before);
            }
            self.return_format(copy, origin, &chosen);
            self.return_mark_deletion(mark, origin, &chosen);
            replays.push((Replay::lift(self, &parts, &chosen), origin));
            // The origin gets the marks that divided the copy.
            let dividers = parts[..parts.len() - 1].iter();
            chosen.extend(
                dividers.filter_map(|own| Some(Pending::of(self.node(*own)).inserted?.id())),
            );
        }
        let mut all = match chosen.len() == revisions.len() {
            true => revisions.to_vec(),
            false => self.all_revisions(),
        };
        all.retain(|own| chosen.contains(own));
        self.settle(&all, Verdict::Reject);
        for (replay, origin) in replays {
            replay.apply(self, origin);
        }
    }

    /// The paragraph whose mark came with a copy. The last one of a container comes with the mark before it.
    fn arrived_mark(&self, copy: NodeId, chosen: &Chosen) -> Option<NodeId> {
        let copy = self.node(copy);
        let has_arrived = |own: &Node| {
            Pending::of(*own)
                .inserted
                .is_some_and(|own| chosen.contains(&own.id()))
        };
        [copy]
            .into_iter()
            .chain(beside(copy, Side::Before))
            .find(has_arrived)
            .map(Node::id)
    }

    fn return_format(&mut self, copy: NodeId, origin: NodeId, chosen: &Chosen) {
        let Some(properties) = self.node(copy).properties() else {
            return;
        };
        if let Some(record) = format_change(properties).filter(|own| !chosen.contains(&own.id())) {
            let (signed, difference) = (
                Signed::of(record),
                Difference::between(
                    &former(properties, "w:pPr"),
                    &plain(Some(properties), "w:pPr"),
                ),
            );
            Recorder { editor: self }.signing(&signed, |editor| {
                editor.update_properties(origin, |own| difference.apply(own))
            });
        }
    }

    fn return_mark_deletion(&mut self, mark: Option<NodeId>, origin: NodeId, chosen: &Chosen) {
        let is_chosen = |own: Node| chosen.contains(&own.id());
        let deletion = mark.and_then(|own| Pending::of(self.node(own)).deleted);
        let properties = Pending::of(self.node(origin))
            .deleted
            .and_then(Node::parent);
        if let Some((deletion, properties)) = deletion.zip(properties)
            && !is_chosen(deletion)
            && properties.children_named("w:del").all(is_chosen)
        {
            self.document.place(deletion.id(), properties.id());
        }
    }
}
