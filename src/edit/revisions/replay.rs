//! Lifting the pending edits off the copy that a move has made, and making them again in the original.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::recorder::{Piece, Place, Recorder, Signed, Slice, Transfer};
use crate::document::blocks::{Paragraph, Side};
use crate::document::revision::{Revision, format_change, is_deletion, is_insertion};
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::inline::pieces::{Pieces, Role, holders};
use crate::edit::properties::{Difference, former, plain};
use crate::text::diff::{Hunk, Typography, hunks, shifted};
use crate::xml::{Element, Node, NodeId};

/// The revisions that are being rejected.
pub(super) type Chosen = FxHashSet<NodeId>;

/// Some of what was moved.
#[derive(Clone, PartialEq)]
enum Spot {
    Text(Range<usize>),
    /// By its position among the delimiters and instructions of fields.
    FieldPart(usize),
}

/// What stands after a spot, or at the start, in so many links and controls.
struct Addition {
    after: Option<Spot>,
    depth: usize,
    pieces: Vec<Piece>,
}

#[derive(Default)]
pub(super) struct Replay {
    /// What was moved, with the words that others have deleted since.
    text: String,
    field_parts: usize,
    deletions: Vec<(Spot, NodeId)>,
    formats: Vec<(Spot, Difference, Signed)>,
    additions: Vec<Addition>,
}

/// The elements around a node in its paragraph, from the node itself outwards.
fn outwards(node: Node) -> impl Iterator<Item = Node> {
    let all = [node].into_iter().chain(node.ancestors());
    all.take_while(|own| !own.is("w:p"))
}

impl Replay {
    fn add(&mut self, after: &Option<Spot>, depth: usize, piece: Piece) {
        match self.additions.last_mut() {
            Some(last) if (&last.after, last.depth) == (after, depth) => last.pieces.push(piece),
            _ => self.additions.push(Addition {
                after: after.clone(),
                depth,
                pieces: vec![piece],
            }),
        }
    }

    /// Notes what others have done to a piece that was moved.
    fn note(&mut self, spot: &Spot, piece: Node, chosen: &Chosen) {
        let is_others = |own: &Node| !chosen.contains(&own.id());
        let deletion = outwards(piece)
            .filter(is_others)
            .find(|own| is_deletion(own.name()));
        self.deletions
            .extend(deletion.map(|own| (spot.clone(), own.id())));
        let properties = piece.parent().and_then(Node::properties);
        if let Some((own, record)) =
            properties.zip(properties.and_then(format_change).filter(is_others))
        {
            let difference = Difference::between(&former(own, "w:rPr"), &plain(Some(own), "w:rPr"));
            self.formats
                .push((spot.clone(), difference, Signed::of(record)));
        }
    }

    /// Takes the new content, the bookmarks and the comments out of the paragraphs that a copy now is.
    pub fn lift(editor: &mut Editor, parts: &[NodeId], chosen: &Chosen) -> Self {
        let (mut replay, mut after, mut lifted) = (Replay::default(), None, Vec::new());
        let anchors = editor.whole_anchors(parts);
        let references = anchors
            .iter()
            .filter(|own| editor.node(**own).is("w:commentReference"));
        editor.isolate(&Vec::from_iter(references.copied()));
        let is_arrival = |own: Node| is_insertion(own.name()) && chosen.contains(&own.id());
        for (index, part) in parts.iter().enumerate() {
            let pieces = Pieces::in_view(&editor.document, &Paragraph::single(*part), View::Markup);
            for piece in &pieces.all {
                let node = editor.node(piece.node);
                let has_arrived = outwards(node).any(is_arrival);
                let unit = match piece.role {
                    _ if lifted
                        .last()
                        .is_some_and(|own| node.is_within(editor.node(*own))) =>
                    {
                        None
                    }
                    Role::Anchor if anchors.contains(&piece.node) => {
                        node.parent().filter(|own| own.is("w:r")).or(Some(node))
                    }
                    Role::Anchor => None,
                    _ if has_arrived => {
                        let start = replay.text.len();
                        replay.text += &pieces.text[piece.range.clone()];
                        let spot = match piece.role {
                            Role::FieldPart => Spot::FieldPart(replay.field_parts),
                            _ if piece.range.is_empty() => continue,
                            _ => Spot::Text(start..replay.text.len()),
                        };
                        replay.field_parts += usize::from(piece.role == Role::FieldPart);
                        replay.note(&spot, node, chosen);
                        after = Some(spot);
                        None
                    }
                    // The tags of a new control have markers of their own, which would stay behind.
                    _ if node.controls_around().any(|own| {
                        !own.0.descendants().any(is_arrival)
                            && outwards(node).any(|outer| outer == own.0)
                    }) =>
                    {
                        None
                    }
                    _ => outwards(node).filter(|own| is_insertion(own.name())).last(),
                };
                if let Some(unit) = unit {
                    lifted.push(unit.id());
                    replay.add(&after, holders(unit).count(), Piece::Inline(unit.id()));
                }
            }
            if index + 1 < parts.len() {
                let properties = editor.node(*part).properties().map(Node::to_element);
                let mark = Recorder { editor }
                    .build_revised(*part, &Element::new("w:p").with_children(properties));
                replay.add(&after, 0, Piece::Mark(mark));
            }
        }
        // Ids are counted once, and those of what is lifted have to count.
        editor.annotation_id();
        lifted.into_iter().for_each(|own| editor.detach(own));
        replay
    }

    /// `origin` is no longer marked as moved.
    pub fn apply(self, editor: &mut Editor, origin: NodeId) {
        let pieces = Pieces::in_view(&editor.document, &Paragraph::single(origin), View::Markup);
        let mut parts = Vec::from_iter(
            pieces
                .all
                .iter()
                .filter(|own| own.role == Role::FieldPart)
                .map(|own| own.node),
        );
        // Half of a field must not be deleted.
        if parts.len() != self.field_parts {
            parts.clear();
        }
        let target = Target {
            editor,
            hunks: hunks(&self.text, &pieces.text, Typography::Exact),
            pieces,
            parts,
        };
        let mut transfer = Transfer::default();
        for (spot, deletion) in &self.deletions {
            let deletion = editor.node(*deletion);
            let is_known = |own: Node| {
                is_deletion(own.name()) && Revision(own).author() == Revision(deletion).author()
            };
            for slice in target.slices(spot) {
                if !outwards(editor.node(slice.node)).any(is_known) {
                    transfer.delete(&slice, [deletion].into_iter());
                }
            }
        }
        for (spot, difference, signed) in self.formats {
            transfer
                .reformatted
                .push((target.slices(&spot), difference, signed));
        }
        for addition in self.additions {
            let place = target.place(&addition).unwrap_or(Place::Within(origin));
            transfer.inserted.push((place, addition.pieces));
        }
        Recorder { editor }.transfer(transfer);
    }
}

/// The original paragraph, which lacks whatever the mover changed in the copy.
struct Target<'e> {
    editor: &'e Editor,
    pieces: Pieces,
    hunks: Vec<Hunk>,
    parts: Vec<NodeId>,
}

impl Target<'_> {
    fn of_bytes(&self, range: Range<usize>) -> Vec<Slice> {
        let slice = |index: usize| {
            let piece = &self.pieces.all[index];
            let Range { start, end } = piece.range;
            let is_stored = self.editor.node(piece.node).text() == &self.pieces.text[start..end];
            let bytes = range.start.max(start) - start..range.end.min(end) - start;
            Slice {
                node: piece.node,
                bytes: is_stored.then_some(bytes),
            }
        };
        self.pieces.visible(&range).map(slice).collect()
    }

    fn slices(&self, spot: &Spot) -> Vec<Slice> {
        match spot {
            Spot::FieldPart(index) => Vec::from_iter(self.parts.get(*index).map(|node| Slice {
                node: *node,
                bytes: None,
            })),
            Spot::Text(range)
                if self
                    .hunks
                    .iter()
                    .any(|own| own.old.start < range.end && range.start < own.old.end) =>
            {
                Vec::new()
            }
            Spot::Text(range) => {
                let end = shifted(&self.hunks, range.end);
                self.of_bytes(end.saturating_sub(range.len())..end)
            }
        }
    }

    fn place(&self, addition: &Addition) -> Option<Place> {
        let end = match &addition.after {
            Some(Spot::Text(range)) => shifted(&self.hunks, range.end),
            Some(part) => return Some(Place::Beside(self.slices(part).pop()?, Side::After)),
            None => 0,
        };
        let (mut slice, side) = match self.of_bytes(0..end).pop() {
            Some(last) => (last, Side::After),
            None => {
                let first = self
                    .pieces
                    .all
                    .iter()
                    .find(|own| own.role != Role::Anchor)?;
                (
                    Slice {
                        node: first.node,
                        bytes: None,
                    },
                    Side::Before,
                )
            }
        };
        let around = Vec::from_iter(holders(self.editor.node(slice.node)));
        if let Some(holder) = around.iter().rev().nth(addition.depth) {
            slice = Slice {
                node: holder.id(),
                bytes: None,
            };
        }
        Some(Place::Beside(slice, side))
    }
}
