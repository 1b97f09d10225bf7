//! Copying what a copy inserts, and finding its place among the insertions of others.

use super::Overlay;
use super::atoms::Presence;
use super::atoms::{Atom, Form};
use super::overlaps::Meeting;
use super::pairing::Gap;
use crate::compare::items::{place_between, wrappers};
use crate::compare::tokens::whole;
use crate::document::blocks::{Side, beside};
use crate::document::revision::{is_deletion, is_insertion, is_revision};
use crate::document::view::View;
use crate::edit::revisions::recorder::{Piece, Place, Slice, Transfer, extend};
use crate::error::Result;
use crate::warning::Warn;
use crate::xml::{Element, Node, NodeId};

fn run_of(node: Node) -> Option<Node> {
    node.parent().filter(|parent| parent.is("w:r"))
}

impl<'r> Overlay<'r> {
    /// The paragraph or the block that an atom of the target is in.
    fn item_of(&self, atom: &Atom) -> NodeId {
        let host = self.recorder.editor.node(atom.node).host();
        host.filter(|_| !atom.ends_block())
            .map_or(atom.node, Node::id)
    }

    fn place_before(&self, atom: &Atom) -> Option<Place> {
        let node = self.recorder.editor.node(atom.node);
        match atom.form {
            Form::Block => None,
            Form::Mark => Some(Place::Within(atom.node)),
            Form::Close => Some(Place::Within(
                node.child("w:sdtContent").unwrap_or(node).id(),
            )),
            _ => Some(Place::Beside(atom.slice(), Side::Before)),
        }
    }

    /// Words stay in the line that they were added to, and whole paragraphs stay whole, whoever else adds there.
    pub(super) fn insertion(
        &mut self,
        meeting: &Meeting,
        gap: &Gap,
        [parent, their_parent]: [NodeId; 2],
        transfer: &mut Transfer,
    ) -> Result<()> {
        let (own, theirs) = (meeting.own, &meeting.theirs[gap.theirs.clone()]);
        let mut pieces = self.pieces(theirs, parent)?;
        // A link or a simple field that they deleted is a complex field there, so its start pairs with nothing here.
        let is_shared = |atom: &&Atom| atom.presence == Presence::Shared;
        let precedes_field = theirs
            .last()
            .is_some_and(|last| is_shared(&last) && last.is_inline_content());
        let holder = own[gap.own.clone()]
            .iter()
            .filter(is_shared)
            .find(|atom| atom.form == Form::Open && precedes_field);
        let place = holder
            .or(gap.next.map(|(next, _)| &own[next]))
            .and_then(|next| self.place_before(next));
        let starts_block = own[..gap.own.start].last().is_none_or(Atom::ends_block);
        let is_inline = |piece: &Piece| matches!(piece, Piece::Inline(_));
        let others_mark = own[gap.own.clone()]
            .iter()
            .find(|atom| atom.form == Form::Mark);
        if !starts_block {
            let head = pieces.iter().take_while(|piece| is_inline(piece)).count();
            let Some(place) = place.or(others_mark.map(|mark| Place::Within(mark.node))) else {
                return Ok(());
            };
            if let Some(mark) = others_mark {
                transfer
                    .inserted
                    .push((Place::Within(mark.node), pieces.drain(..head).collect()));
                if let (Some(Piece::Mark(new)), Place::Within(last)) = (pieces.first(), &place) {
                    self.recorder.pass_look(*last, *new, mark.inserted);
                }
            }
            transfer.inserted.push((place, pieces));
            return Ok(());
        }
        let whole = pieces
            .iter()
            .rposition(|piece| !is_inline(piece))
            .map_or(0, |last| last + 1);
        let tail = pieces.split_off(whole);
        let next = gap.next.map(|(next, _)| self.item_of(&own[next]));
        let mut previous = match next {
            Some(next)
                if self.recorder.editor.node(parent).is("w:tbl")
                    || self.recorder.editor.node(parent).is("w:tr") =>
            {
                crate::document::blocks::items(self.recorder.editor.node(parent))
                    .map(Node::id)
                    .take_while(|item| *item != next)
                    .last()
            }
            Some(next) => beside(self.recorder.editor.node(next), Side::Before).map(Node::id),
            None => crate::document::blocks::items(self.recorder.editor.node(parent))
                .last()
                .map(Node::id),
        };
        let originals = theirs
            .iter()
            .filter(|atom| atom.ends_block() && atom.inserted.is_some());
        for (block, original) in self.recorder.assemble(pieces).into_iter().zip(originals) {
            let original = self.import.source.node(original.node);
            let depth = wrappers(original, their_parent).count();
            let beside = place_between(self.recorder.editor, [previous, next], parent, depth);
            self.recorder.put_item(block, beside, parent);
            self.transfer_new_controls(block, original);
            previous = Some(block);
        }
        let place = place.or(own
            .last()
            .filter(|last| last.form == Form::Mark)
            .map(|last| Place::Within(last.node)));
        transfer.inserted.extend(place.map(|place| (place, tail)));
        Ok(())
    }

    /// A control's tags have revisions of their own, which a copy of it lacks.
    fn transfer_new_controls(&mut self, copy: NodeId, original: Node<'r>) {
        if original.is("w:p") {
            return;
        }
        let controls = |root: Node| {
            Vec::from_iter(
                root.descendants()
                    .filter_map(Node::control)
                    .map(|own| own.id()),
            )
        };
        for (own, theirs) in controls(self.recorder.editor.node(copy))
            .into_iter()
            .zip(controls(original))
        {
            for view in [View::Original, View::Final] {
                self.recorder
                    .transfer_tags(own, self.import.source.node(theirs), view);
            }
        }
    }

    fn pieces(&mut self, atoms: &[Atom], home: NodeId) -> Result<Vec<Piece>> {
        let (source, mut pieces, mut rest) = (self.import.source, Vec::new(), atoms);
        while let Some(first) = rest.first() {
            let (node, mut count) = (source.node(first.node), 1);
            match first.form {
                Form::Anchor => {
                    let stand_in = self
                        .recorder
                        .editor
                        .build(home, &Element::new("w:proofErr"));
                    self.import.places.insert(first.node, stand_in);
                    pieces.push(Piece::Inline(stand_in));
                }
                Form::Mark if first.inserted.is_some() => {
                    pieces.push(Piece::Mark(self.mark(node, home)?))
                }
                Form::Block if first.inserted.is_some() => pieces.push(Piece::Block(
                    self.recorder.editor.import(&mut self.import, node, home)?,
                )),
                _ if !first.is_proposed() || first.ends_block() || first.form == Form::Close => {}
                Form::Open => {
                    let close = rest
                        .iter()
                        .position(|atom| atom.form == Form::Close && atom.node == first.node);
                    match close {
                        Some(close) => {
                            count = close + 1;
                            pieces.extend(self.holder(node, &rest[..count], home)?);
                        }
                        None => self.recorder.editor.warnings.add(Warn::ContentOmitted, "A content control that a copy put around existing words was left out. The words are there."),
                    }
                }
                _ => {
                    let is_alike = |atom: &&Atom| {
                        atom.is_inline_content()
                            && run_of(node).is_some()
                            && run_of(source.node(atom.node)) == run_of(node)
                    };
                    count = rest.iter().take_while(is_alike).count().max(1);
                    let mut slices = Vec::new();
                    rest[..count]
                        .iter()
                        .for_each(|atom| extend(&mut slices, &atom.slice()));
                    pieces.push(Piece::Inline(self.inline(&slices, home)?));
                }
            }
            rest = &rest[count..];
        }
        Ok(pieces)
    }

    /// A new link, simple field or control, between the anchors that start in it and those that end in it.
    fn holder(&mut self, node: Node<'r>, atoms: &[Atom], home: NodeId) -> Result<Vec<Piece>> {
        let (starts, ends): (Vec<Atom>, Vec<Atom>) = atoms
            .iter()
            .filter(|atom| atom.form == Form::Anchor)
            .cloned()
            .partition(|atom| self.import.source.node(atom.node).name().ends_with("Start"));
        let copy = self.inline(&[whole(node.id())], home)?;
        // The ranges of a control's tags need something to stand in, beside it.
        let shelf = self.recorder.editor.build(home, &Element::new("w:p"));
        self.recorder.put_item(copy, None, shelf);
        self.transfer_new_controls(copy, node);
        let mut pieces = self.pieces(&starts, home)?;
        pieces.extend(
            self.recorder
                .editor
                .children(shelf)
                .into_iter()
                .map(Piece::Inline),
        );
        pieces.extend(self.pieces(&ends, home)?);
        Ok(pieces)
    }

    /// An empty paragraph with a copy of a mark.
    fn mark(&mut self, paragraph: Node<'r>, home: NodeId) -> Result<NodeId> {
        let element =
            Element::new("w:p").with_children(paragraph.properties().map(Node::to_element));
        let element =
            self.recorder
                .editor
                .imported(&mut self.import, element, paragraph.id().tree, home)?;
        let copy = self.recorder.build_revised(home, &element);
        self.import.counterparts.insert(paragraph.id(), copy);
        let records = |root: Node| {
            Vec::from_iter(
                root.descendants()
                    .filter(|node| is_revision(node.name()))
                    .map(Node::id),
            )
        };
        let theirs = paragraph.properties().map(records).unwrap_or_default();
        for (theirs, own) in theirs
            .into_iter()
            .zip(records(self.recorder.editor.node(copy)))
        {
            self.recorded.entry(theirs).or_default().push(own);
        }
        Ok(copy)
    }

    /// A copy of some of one run, or of an equation or a holder, in copies of the revisions around it.
    fn inline(&mut self, slices: &[Slice], home: NodeId) -> Result<NodeId> {
        let first = self.import.source.node(slices[0].node);
        let copy = crate::compare::paragraphs::copy_of(
            self.recorder.editor,
            &mut self.import,
            slices,
            home,
        )?;
        let around = first.ancestors().take_while(|outer| !outer.is("w:p"));
        let revisions =
            around.filter(|outer| is_insertion(outer.name()) || is_deletion(outer.name()));
        Ok(revisions.fold(copy, |inner, revision| {
            let wrapper = self.recorder.wrap_like(inner, revision);
            self.recorded
                .entry(revision.id())
                .or_default()
                .push(wrapper);
            wrapper
        }))
    }
}
