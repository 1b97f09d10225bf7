//! Handing ids, bookmarks and comments to the copy that takes a paragraph's place, and taking them back.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::blocks::{Block, Paragraph};
use crate::document::ids::ParaId;
use crate::document::revision::{is_deletion, is_insertion};
use crate::document::view::View;
use crate::document::wml::range_key;
use crate::edit::inline::pieces::Pieces;
use crate::edit::{Editor, Point};
use crate::error::Result;
use crate::text::diff;
use crate::warning::Warn;
use crate::xml::{Node, NodeId};

impl Editor {
    /// Moves the markers that stand between a table's rows, cells or paragraphs into the nearest paragraph, where a copy can take them over.
    pub(in crate::edit) fn sink_markers(&mut self, root: NodeId) {
        let nodes: Vec<Node> = self
            .node(root)
            .descendants_where(|node| !node.is("w:p"))
            .filter(|node| node.is("w:p") || anchor_key(*node).is_some())
            .collect();
        let mut moves = Vec::new();
        for (index, marker) in nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| !node.is("w:p") && !self.node(root).is("w:p"))
        {
            let (before, after) = (
                nodes[..index].iter().rfind(|node| node.is("w:p")),
                nodes[index..].iter().find(|node| node.is("w:p")),
            );
            let is_start = marker.name().ends_with("Start");
            moves.extend(
                if is_start {
                    after.or(before)
                } else {
                    before.or(after)
                }
                .map(|host| (marker.id(), host.id(), is_start)),
            );
        }
        for (marker, host, is_start) in moves {
            self.put(
                marker,
                if is_start {
                    self.start_of(host)
                } else {
                    Point {
                        parent: host,
                        next: None,
                    }
                },
            );
        }
    }

    /// Copies of `blocks` for the container `home`, which are to take their place.
    pub(in crate::edit) fn copy_as_successors(
        &mut self,
        blocks: &[Block],
        home: NodeId,
    ) -> Result<Vec<NodeId>> {
        let members: Vec<NodeId> = blocks
            .iter()
            .flat_map(|block| self.own_members(block))
            .collect();
        members.iter().for_each(|member| self.sink_markers(*member));
        let copies = self.copy_blocks(blocks, home)?;
        self.hand_over(&members, &copies);
        Ok(copies)
    }

    /// The paragraphs in `roots`, with those of their text boxes, and then those of their notes.
    fn paragraphs_under(&self, roots: &[NodeId]) -> Vec<NodeId> {
        let nodes = || roots.iter().flat_map(|root| self.node(*root).content());
        let references = nodes().filter(|node| {
            node.is_note_reference() && node.id().tree == self.document.body().id().tree
        });
        let notes = references.filter_map(|reference| self.document.note(reference));
        nodes()
            .chain(notes.flat_map(Node::content))
            .filter(|node| node.is("w:p"))
            .map(Node::id)
            .collect()
    }

    /// Gives each copy the id, the bookmarks and the comments of the paragraph that it succeeds.
    pub(in crate::edit) fn hand_over(&mut self, originals: &[NodeId], copies: &[NodeId]) {
        let (originals, copies) = (
            self.paragraphs_under(originals),
            self.paragraphs_under(copies),
        );
        let whole = self.whole_anchors(&originals);
        // The copies are not in the document yet, so the ids that they take do not count as taken there.
        let handed: FxHashSet<ParaId> = originals
            .iter()
            .map(|old| ParaId::of(self.node(*old)))
            .collect();
        for (old, new) in originals.into_iter().zip(copies) {
            let id = ParaId::of(self.node(old));
            let shadow = Some(id.shadow()).filter(|shadow| {
                !handed.contains(shadow) && self.document.paragraph(*shadow).is_none()
            });
            self.rename_paragraph(old, shadow);
            self.rename_paragraph(new, Some(id));
            if old.tree == new.tree {
                self.carry_anchors(&Paragraph::single(old), new, &whole);
            } else if self
                .node(old)
                .content()
                .any(|node| anchor_key(node).is_some())
            {
                self.warnings.add(Warn::AnchorsLeft, "Bookmarks and comments do not follow a paragraph into a header, footer or note, or out of one.");
            }
        }
    }

    /// The markers and references of the bookmarks and comments that lie wholly in `roots`.
    pub(in crate::edit) fn whole_anchors(&self, roots: &[NodeId]) -> FxHashSet<NodeId> {
        let mut ranges: FxHashMap<_, Vec<Node>> = FxHashMap::default();
        let mut seen = FxHashSet::default();
        for node in roots
            .iter()
            .flat_map(|root| self.node(*root).content())
            .filter(|node| anchor_key(*node).is_some() && seen.insert(node.id()))
        {
            anchor_key(node)
                .into_iter()
                .for_each(|key| ranges.entry(key).or_default().push(node));
        }
        let is_whole = |(kind, _): &(&str, &str), nodes: &[Node]| match *kind {
            "w:commentRangeStart" => {
                nodes.len() == 3 || (nodes.len() == 1 && nodes[0].is("w:commentReference"))
            }
            _ => nodes.len() == 2,
        };
        ranges
            .iter()
            .filter(|(key, nodes)| is_whole(key, nodes))
            .flat_map(|(_, nodes)| nodes)
            .map(|node| node.id())
            .collect()
    }

    /// Moves the `chosen` anchors of one paragraph to the same places in the text of another.
    fn carry_anchors(&mut self, from: &Paragraph, to: NodeId, chosen: &FxHashSet<NodeId>) {
        let (source, to_paragraph) = (Pieces::of(&self.document, from), Paragraph::single(to));
        let anchors: Vec<_> = source
            .all
            .iter()
            .filter(|piece| chosen.contains(&piece.node))
            .collect();
        if anchors.is_empty() {
            return;
        }
        // The texts can differ if the copy has been edited since.
        let hunks = diff::hunks(
            &source.text,
            &to_paragraph.text(&self.document, View::Final),
            diff::Typography::Exact,
        );
        for anchor in anchors {
            let point = self.point_at(&to_paragraph, diff::shifted(&hunks, anchor.range.start));
            let run = self.isolate(&[anchor.node])[0];
            self.put(run, point);
        }
    }

    /// Among the paragraphs that `revisions` touch, each copy that a tracked move made, with the original that it left behind.
    pub(in crate::edit) fn moved_paragraphs(
        &self,
        revisions: &[NodeId],
    ) -> Vec<(Paragraph, NodeId)> {
        let touched = |of_kind: fn(&str) -> bool| {
            let all = revisions.iter().map(|id| self.node(*id));
            all.filter(move |node| of_kind(node.name()))
        };
        let deleted =
            FxHashSet::from_iter(touched(is_deletion).filter_map(|own| Some(own.host()?.id())));
        // An edit from before the move is at both its ends, inside it, and can be rejected while the move stays.
        let chosen = FxHashSet::from_iter(touched(is_insertion).map(Node::id));
        let is_outermost = |own: &Node| {
            own.parent()
                .is_none_or(|outer| !is_insertion(outer.name()) || chosen.contains(&outer.id()))
        };
        let mut copies: Vec<Node> = touched(is_insertion)
            .filter(is_outermost)
            .filter_map(Node::host)
            .collect();
        copies.dedup();
        let origin = |copy: Node| {
            self.document
                .paragraph(ParaId::of(copy).shadow())
                .filter(|found| deleted.contains(&found.id()) && !View::Original.has_content(copy))
        };
        let moved = copies
            .into_iter()
            .filter(|copy| origin(*copy).is_some())
            .flat_map(|copy| copy.content().filter(|inner| inner.is("w:p")));
        moved
            .filter_map(|copy| {
                Some((
                    Paragraph::single(copy.id()),
                    self.document.paragraph(ParaId::of(copy).shadow())?.id(),
                ))
            })
            .collect()
    }

    pub(in crate::edit) fn return_to_origins(&mut self, pairs: &[(Paragraph, NodeId)]) {
        let whole =
            self.whole_anchors(&pairs.iter().map(|(copy, _)| copy.mark).collect::<Vec<_>>());
        for (copy, origin) in pairs {
            let id = ParaId::of(self.node(copy.mark));
            self.rename_paragraph(copy.mark, None);
            self.rename_paragraph(*origin, Some(id));
            if copy.mark.tree == origin.tree {
                self.carry_anchors(copy, *origin, &whole);
            }
        }
    }
}

/// What the markers and the reference of one bookmark or comment have in common.
pub fn anchor_key<'a>(node: Node<'a>) -> Option<(&'static str, &'a str)> {
    match node.name() {
        "w:commentReference" => Some(("w:commentRangeStart", node.attribute("w:id")?)),
        _ => range_key(node).filter(|(kind, _)| {
            matches!(
                *kind,
                "w:bookmarkStart" | "w:commentRangeStart" | "w:permStart"
            )
        }),
    }
}
