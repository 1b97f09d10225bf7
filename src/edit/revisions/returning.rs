//! Edits in a moved paragraph, which go back with it when only the move is rejected.
//!
//! Word leaves their words where the copy was, to run into the next paragraph.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::blocks::{Paragraph, Side, beside};
use crate::document::ids::ParaId;
use crate::document::revision::{
    Revision, format_change, is_cover, is_insertion, is_on_mark, is_revision, is_revision_range,
};
use crate::document::view::{Pending, View};
use crate::edit::properties::{Difference, former, plain};
use crate::edit::revisions::recorder::{Recorder, Signed};
use crate::edit::{Editor, Verdict};
use crate::xml::{Node, NodeId};

/// A paragraph that a move has made, and the one that it stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pair {
    copy: NodeId,
    origin: NodeId,
}

type Chosen = FxHashSet<NodeId>;

/// Whether a revision is one by which the move brought content to `copy`, and no edit by the mover.
fn is_arrival(revision: Node, copy: Node, chosen: &Chosen) -> bool {
    let is_move = Pending::of(copy)
        .inserted
        .is_some_and(|own| own.is("w:moveTo"));
    chosen.contains(&revision.id())
        && is_insertion(revision.name())
        && !(is_move && revision.is("w:ins"))
}

fn has_arrived(piece: Node, copy: Node, chosen: &Chosen) -> bool {
    let mut around = piece.ancestors().take_while(|outer| !outer.is("w:p"));
    around.any(|outer| is_arrival(outer, copy, chosen))
}

/// All that is in a paragraph but its properties.
fn inlines(paragraph: Node) -> impl Iterator<Item = Node> {
    let content = paragraph.children().filter(|own| !own.is("w:pPr"));
    content.flat_map(Node::descendants)
}

/// The changes in a paragraph that are to stay pending, as its twin at the other end of the move would have them.
fn others(paragraph: Node, chosen: &Chosen) -> FxHashSet<(String, String)> {
    let own = paragraph
        .descendants()
        .filter(|own| is_revision(own.name()) && !chosen.contains(&own.id()));
    let words = |own: Node| String::from_iter(own.descendants().map(Node::text));
    own.map(|own| (Revision(own).author().unwrap_or("").to_owned(), words(own)))
        .collect()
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

    /// Whether these paragraphs are the origin with further tracked edits, and it has none of its own.
    fn are_edited_copy(&self, copies: &[NodeId], origin: NodeId, chosen: &Chosen) -> bool {
        let own = others(self.node(origin), chosen);
        let all = copies.iter().map(|own| self.node(*own));
        let theirs = FxHashSet::from_iter(all.clone().flat_map(|own| others(own, chosen)));
        if own == theirs || all.clone().any(|own| View::Original.has_content(own)) {
            return false;
        }
        let copy = self.node(copies[copies.len() - 1]);
        let moved = |paragraph: &NodeId| {
            let mut text = String::new();
            Paragraph::single(*paragraph).walk(&self.document, View::Markup, |inline| {
                if *paragraph == origin || has_arrived(inline.node, copy, chosen) {
                    inline.push_text(&mut text);
                }
            });
            text
        };
        // A later edit can cut an earlier change in two.
        let is_shared = |one: &(String, String)| {
            theirs
                .iter()
                .any(|other| other.0 == one.0 && one.1.contains(&other.1))
        };
        own.iter().all(is_shared) && String::from_iter(copies.iter().map(moved)) == moved(&origin)
    }

    /// The revisions that, once accepted, leave the content of the copies and take away that of the origin.
    fn exchanging(
        &self,
        copies: &[NodeId],
        Pair { copy, origin }: Pair,
        chosen: &Chosen,
    ) -> Vec<NodeId> {
        let (copy, mut all) = (self.node(copy), Vec::new());
        let note = |own: Node| {
            self.document
                .note(Some(own).filter(|own| own.is_note_reference())?)
        };
        for node in copies.iter().flat_map(|own| inlines(self.node(*own))) {
            if is_arrival(node, copy, chosen) || is_revision_range(node) {
                all.push(node);
            }
            let inner = note(node).filter(|_| has_arrived(node, copy, chosen));
            let inner = inner
                .into_iter()
                .chain(node.text_boxes())
                .flat_map(Node::descendants);
            all.extend(inner.filter(|own| is_insertion(own.name())));
        }
        for node in inlines(self.node(origin)) {
            all.push(node);
            all.extend(note(node).into_iter().flat_map(Node::descendants));
        }
        all.into_iter().map(Node::id).collect()
    }

    /// Puts the content of each edited copy in its origin. Returns those of `revisions` that are still to be rejected.
    pub(super) fn return_edits(&mut self, revisions: &[NodeId]) -> Vec<NodeId> {
        let mut pairs = self.rejected_pairs(revisions);
        if pairs.is_empty() {
            return revisions.to_vec();
        }
        // A note goes with the paragraph that cites it, if that goes back.
        pairs.sort_by_key(|own| own.copy.tree != self.document.body().id().tree);
        let chosen = Chosen::from_iter(revisions.iter().copied());
        let copies = Chosen::from_iter(pairs.iter().map(|own| own.copy));
        // Where another has moved a copy on, the mover's revision is in the cover there, which goes with it.
        let is_moved_on = revisions.iter().any(|own| {
            let own = self.node(*own);
            let mut holders = [own].into_iter().chain(own.parent());
            is_insertion(own.name()) && holders.any(|own| own.is("w:moveTo") && is_cover(own))
        });
        let mut accepted = Chosen::default();
        for pair @ Pair { copy, origin } in pairs {
            let mut all = self.added_before(copy, &copies, &chosen);
            all.push(copy);
            if is_moved_on && !View::Final.has_content(self.node(copy))
                || self
                    .node(origin)
                    .descendants()
                    .any(|own| accepted.contains(&own.id()))
                || !self.are_edited_copy(&all, origin, &chosen)
            {
                continue;
            }
            accepted.extend(self.exchanging(&all, pair, &chosen));
            all.pop();
            for added in all {
                self.put_beside(added, origin, Side::Before);
            }
            for child in self.children(copy) {
                if !self.node(child).is("w:pPr") {
                    self.append(child, origin);
                }
            }
            self.return_mark_deletion(copy, origin, &chosen);
            self.return_format(copy, origin, &chosen);
            if ParaId::of(self.node(copy)).shadow() == ParaId::of(self.node(origin)) {
                self.return_to_origins(&[(Paragraph::single(copy), origin)]);
            }
        }
        let (accepted, rest): (Vec<_>, Vec<_>) =
            revisions.iter().partition(|own| accepted.contains(*own));
        if !accepted.is_empty() {
            self.settle(&accepted, Verdict::Accept);
        }
        rest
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

    fn return_mark_deletion(&mut self, copy: NodeId, origin: NodeId, chosen: &Chosen) {
        // The last paragraph of a container comes and goes with the mark before it.
        let copy = self.node(copy);
        let is_chosen = |own: Node| chosen.contains(&own.id());
        let mark = [Some(copy), beside(copy, Side::Before)]
            .into_iter()
            .flatten()
            .map(Pending::of)
            .find(|own| own.inserted.is_some_and(is_chosen));
        let (deletion, known) = (
            mark.and_then(|own| own.deleted),
            Pending::of(self.node(origin)).deleted,
        );
        let properties = known.and_then(Node::parent).map(Node::id);
        let deletion = deletion.map(Node::id).filter(|own| !chosen.contains(own));
        if let Some((deletion, properties)) = deletion.zip(properties)
            && self.node(properties).children_named("w:del").all(is_chosen)
        {
            self.document.place(deletion, properties);
        }
    }
}
