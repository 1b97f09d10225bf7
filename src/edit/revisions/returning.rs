//! Edits in a moved paragraph, which go back with it when only the move is rejected.
//!
//! Word leaves their words where the copy was, to run into the next paragraph.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::blocks::{Paragraph, Side, beside};
use crate::document::revision::{Revision, is_on_mark, is_revision};
use crate::document::view::{Pending, View};
use crate::edit::{Editor, Verdict};
use crate::xml::{Node, NodeId};

/// A paragraph that a move has made, and the one that it stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pair {
    copy: NodeId,
    origin: NodeId,
}

type Chosen = FxHashSet<NodeId>;

fn is_within_chosen(node: Node, chosen: &Chosen) -> bool {
    node.ancestors()
        .take_while(|outer| !outer.is("w:p"))
        .any(|outer| chosen.contains(&outer.id()))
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
        let moved = |paragraph: &NodeId| {
            let mut text = String::new();
            Paragraph::single(*paragraph).walk(&self.document, View::Markup, |inline| {
                if *paragraph == origin || is_within_chosen(inline.node, chosen) {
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

    /// Puts the content of each edited copy in its origin. Returns those of `revisions` that are still to be rejected.
    pub(super) fn return_edits(&mut self, revisions: &[NodeId]) -> Vec<NodeId> {
        let pairs = self.rejected_pairs(revisions);
        if pairs.is_empty() {
            return revisions.to_vec();
        }
        let chosen = Chosen::from_iter(revisions.iter().copied());
        let copies = Chosen::from_iter(pairs.iter().map(|own| own.copy));
        let mut returned = Chosen::default();
        for Pair { copy, origin } in pairs {
            let mut all = self.added_before(copy, &copies, &chosen);
            all.push(copy);
            if !self.are_edited_copy(&all, origin, &chosen) {
                continue;
            }
            all.pop();
            for added in &all {
                self.put_beside(*added, origin, Side::Before);
            }
            for child in self.children(copy) {
                if !self.node(child).is("w:pPr") {
                    self.append(child, origin);
                }
            }
            self.return_mark_deletion(copy, origin, &chosen);
            let paragraphs = all.iter().chain([&origin]).map(|own| self.node(*own));
            let inlines = paragraphs
                .flat_map(Node::children)
                .filter(|own| !own.is("w:pPr"))
                .flat_map(Node::descendants);
            for inline in inlines {
                let note = Some(inline).filter(|own| own.is_note_reference());
                let note = note.and_then(|own| self.document.note(own));
                returned.extend(note.into_iter().flat_map(Node::descendants).map(Node::id));
                returned.insert(inline.id());
            }
        }
        // The origin now has both contents, and accepting leaves that of the copy.
        let (accepted, rest): (Vec<_>, Vec<_>) =
            revisions.iter().partition(|own| returned.contains(*own));
        if !accepted.is_empty() {
            self.settle(&accepted, Verdict::Accept);
        }
        rest
    }

    fn return_mark_deletion(&mut self, copy: NodeId, origin: NodeId, chosen: &Chosen) {
        let [deletion, known] = [copy, origin].map(|own| Pending::of(self.node(own)).deleted);
        let properties = known.and_then(Node::parent).map(Node::id);
        let deletion = deletion.map(Node::id).filter(|own| !chosen.contains(own));
        if let Some((deletion, properties)) = deletion.zip(properties)
            && self.node(properties).child("w:del").is_none()
        {
            self.document.place(deletion, properties);
        }
    }
}
