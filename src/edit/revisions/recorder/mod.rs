//! Recording a difference that is already known: these slices went, these came, these look otherwise.
//!
//! The primitives for callers keep a document sound by adding and keeping paragraphs. Here both versions are
//! sound already, and exactly they must result, so nothing is added. Edits are tracked, and locks do not count.

mod fields;
mod transfer;

pub use transfer::{Piece, Signed, Transfer};

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::document::blocks::{Paragraph, Side};
use crate::document::view::View;
use crate::edit::{Editor, Point};
use crate::xml::{Element, Node, NodeId};

/// A child of a run, an equation or a holder of runs; or some bytes of a text element.
#[derive(Debug, Clone, PartialEq)]
pub struct Slice {
    pub node: NodeId,
    pub bytes: Option<Range<usize>>,
}

/// Adds a slice, as part of the last one if it goes on from there.
pub fn extend(slices: &mut Vec<Slice>, slice: &Slice) {
    let last = slices
        .last_mut()
        .filter(|last| last.node == slice.node)
        .and_then(|last| last.bytes.as_mut());
    match last.zip(slice.bytes.as_ref()) {
        Some((last, next)) if last.end == next.start => last.end = next.end,
        _ => slices.push(slice.clone()),
    }
}

#[derive(Clone)]
pub enum Place {
    Beside(Slice, Side),
    /// At the end of a paragraph, or of a holder of runs.
    Within(NodeId),
}

/// What is to change in one paragraph. Slices are in document order.
#[derive(Default)]
pub struct Script {
    pub deleted: Vec<Slice>,
    pub deleted_controls: Vec<NodeId>,
    /// With runs and holders that are built, and in no place yet.
    pub inserted: Vec<(Place, Vec<NodeId>)>,
    /// With their new run properties.
    pub reformatted: Vec<(Slice, Element)>,
}

/// The elements that each text element was cut into, each with the offset that it starts at.
struct Cuts(FxHashMap<NodeId, Vec<(usize, NodeId)>>);

impl Cuts {
    fn pieces(&self, slice: &Slice) -> Vec<NodeId> {
        match (self.0.get(&slice.node), &slice.bytes) {
            (Some(pieces), Some(bytes)) => {
                let [from, to] = [bytes.start, bytes.end]
                    .map(|end| pieces.partition_point(|(start, _)| *start < end));
                pieces[from..to].iter().map(|(_, piece)| *piece).collect()
            }
            _ => vec![slice.node],
        }
    }

    fn edge(&self, slice: &Slice, side: Side) -> NodeId {
        let Some((pieces, bytes)) = self.0.get(&slice.node).zip(slice.bytes.as_ref()) else {
            return slice.node;
        };
        let inside = if side == Side::After {
            bytes.end - 1
        } else {
            bytes.start
        };
        pieces[pieces.partition_point(|(start, _)| *start <= inside) - 1].1
    }
}

/// An editor with the unchecked primitives as well.
pub struct Recorder<'e> {
    pub editor: &'e mut Editor,
}

impl Recorder<'_> {
    pub fn run_script(&mut self, script: Script) {
        let whole = script
            .deleted
            .iter()
            .chain(script.reformatted.iter().map(|(slice, _)| slice));
        let cuts = self.cut(whole, script.inserted.iter().map(|(place, _)| place));
        for (slice, format) in script.reformatted {
            for run in self.editor.isolate(&cuts.pieces(&slice)) {
                self.editor
                    .update_properties(run, |own| own.clone_from(&format));
            }
        }
        for (place, nodes) in script.inserted {
            let point = self.point_of(&cuts, place);
            nodes.iter().for_each(|node| self.editor.put(*node, point));
            self.editor.mark_inlines_inserted(&nodes);
            self.editor.leave_placeholders(point.parent);
        }
        self.editor.delete_inlines(
            &script
                .deleted
                .iter()
                .flat_map(|slice| cuts.pieces(slice))
                .collect::<Vec<_>>(),
        );
        for control in script.deleted_controls {
            self.editor.mark_control(control, "w:del");
        }
    }

    fn point_of(&mut self, cuts: &Cuts, place: Place) -> Point {
        let point = match place {
            Place::Beside(slice, side) => self.editor.point_by(cuts.edge(&slice, side), side),
            Place::Within(parent) => Point { parent, next: None },
        };
        self.editor.outside_revisions(point)
    }

    /// Cuts text elements at both ends of the `whole` slices, and at `places`.
    fn cut<'s>(
        &mut self,
        whole: impl Iterator<Item = &'s Slice>,
        places: impl Iterator<Item = &'s Place>,
    ) -> Cuts {
        let mut offsets: FxHashMap<NodeId, BTreeSet<usize>> = FxHashMap::default();
        let edges = places.filter_map(|place| match place {
            Place::Beside(slice, side) => Some((slice, *side)),
            Place::Within(_) => None,
        });
        for (slice, side) in whole
            .flat_map(|slice| [(slice, Side::Before), (slice, Side::After)])
            .chain(edges)
        {
            let offset = slice.bytes.as_ref().map(|bytes| {
                if side == Side::After {
                    bytes.end
                } else {
                    bytes.start
                }
            });
            if let Some(offset) = offset
                .filter(|offset| (1..self.editor.node(slice.node).text().len()).contains(offset))
            {
                offsets.entry(slice.node).or_default().insert(offset);
            }
        }
        let cut = |(node, offsets): (NodeId, BTreeSet<usize>)| {
            let offsets = Vec::from_iter(offsets);
            self.editor.split_text(node, &offsets);
            let pieces = std::iter::successors(Some(self.editor.node(node)), |piece| piece.next())
                .map(Node::id);
            (node, [0].into_iter().chain(offsets).zip(pieces).collect())
        };
        Cuts(offsets.into_iter().map(cut).collect())
    }

    /// Puts a paragraph, table, row or cell, or a control around some, beside another or else at the end of `parent`.
    pub fn put_item(&mut self, item: NodeId, beside: Option<(NodeId, Side)>, parent: NodeId) {
        match beside {
            Some((sibling, side)) => self.editor.put_beside(item, sibling, side),
            None => self.editor.document.place(item, parent),
        }
    }

    pub fn record_insertion(&mut self, item: NodeId) {
        if self.editor.node(item).is("w:tc") {
            self.editor.revise(item, "w:cellIns");
        }
        self.editor.mark_inserted(item);
    }

    pub fn record_deletion(&mut self, item: NodeId) {
        match self.editor.node(item).name() {
            "w:tr" => self.editor.delete_row(item),
            "w:tc" => {
                self.editor.revise(item, "w:cellDel");
                self.editor.delete_contents(item);
            }
            _ => self.editor.delete_item(item),
        }
    }

    /// Ends a new paragraph just before `start`, or else after everything. Returns it; `paragraph` keeps the rest.
    pub fn record_split(&mut self, paragraph: NodeId, start: Option<Slice>) -> NodeId {
        let rest = start.and_then(|slice| {
            let place = Place::Beside(slice.clone(), Side::Before);
            let piece = self
                .cut([].into_iter(), [&place].into_iter())
                .edge(&slice, Side::Before);
            let run = self.editor.point_by(piece, Side::Before).next?;
            let outwards = [self.editor.node(run)]
                .into_iter()
                .chain(self.editor.node(run).ancestors());
            outwards
                .take_while(|outer| outer.id() != paragraph)
                .last()
                .map(Node::id)
        });
        let (properties, mark) = self.editor.look_of(&Paragraph::single(paragraph));
        let first = self.editor.build(
            paragraph,
            &Element::new("w:p").with_child(properties.with_child(mark)),
        );
        self.editor.put_beside(first, paragraph, Side::Before);
        self.hand_start_to(
            first,
            Point {
                parent: paragraph,
                next: rest,
            },
        );
        self.editor.revise(first, "w:ins");
        first
    }

    /// Moves into `first` the content of a paragraph before a point in it.
    fn hand_start_to(&mut self, first: NodeId, point: Point) {
        for child in self
            .editor
            .children(point.parent)
            .into_iter()
            .take_while(|child| Some(*child) != point.next)
        {
            if !self.editor.node(child).is("w:pPr") {
                self.editor.append(child, first);
            }
        }
    }

    /// A copy of a paragraph that is to be moved, and then edited in its new place.
    pub fn copy_for_move(
        &mut self,
        paragraph: NodeId,
        home: NodeId,
    ) -> crate::error::Result<NodeId> {
        self.editor.copy_item(paragraph, home)
    }

    /// The paragraph runs on into the next.
    pub fn record_join(&mut self, paragraph: NodeId) {
        self.editor.revise(paragraph, "w:del");
    }

    /// Everything in a story goes, but for its last mark.
    pub fn record_emptying(&mut self, story: NodeId) {
        let mut all: Vec<NodeId> = crate::document::blocks::items(self.editor.node(story))
            .map(Node::id)
            .collect();
        if let Some(last) = all.pop_if(|last| self.editor.node(*last).is("w:p")) {
            self.editor
                .delete_inlines(&self.editor.content_of(last, View::Final));
        }
        all.into_iter()
            .for_each(|item| self.editor.delete_item(item));
    }

    /// `sources` are neighbours, and so are the `copies` that take over their ids and anchors.
    pub fn record_move(&mut self, sources: &[NodeId], copies: &[NodeId]) {
        self.editor.hand_over(sources, copies);
        self.editor.mark_move(sources, copies);
    }

    /// The last paragraph of a container is new. Its mark cannot be, so it takes that of `kept`.
    pub fn record_new_ending(&mut self, kept: NodeId, last: NodeId) {
        self.editor.lend_mark(kept, last);
    }

    /// The last paragraph of a container goes. Its mark cannot, so `kept` gives up its own.
    pub fn record_lost_ending(&mut self, kept: NodeId, last: NodeId) {
        self.editor
            .delete_inlines(&self.editor.content_of(last, View::Final));
        self.editor
            .set_look(last, self.editor.look_of(&Paragraph::single(kept)));
        self.editor.revise(kept, "w:del");
    }
}
