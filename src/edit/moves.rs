//! Moving blocks. A tracked move is a copy and a deletion, and the copy takes over the paragraph's
//! id, bookmarks and comments; rejecting the move hands them back.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pieces::Pieces;
use super::{Changes, Editor, Gap, Point, refusal};
use crate::document::blocks::{Block, Paragraph, Side};
use crate::document::ids::ParaId;
use crate::document::view::{Pending, View, is_deletion, is_insertion};
use crate::document::wml::range_key;
use crate::error::{Code, Result};
use crate::text::diff;
use crate::text::outline::Summary;
use crate::xml::{Element, Node, NodeId};

impl Editor {
    /// `blocks` are neighbours, in order. Returns the blocks in their new place.
    pub fn move_blocks(&mut self, blocks: &[Block], gap: &Gap) -> Result<Vec<NodeId>> {
        let is_moved =
            |block: &Option<Block>| block.as_ref().is_some_and(|block| blocks.contains(block));
        let is_inside = blocks
            .iter()
            .any(|block| self.node(gap.container).is_within(self.node(block.last())));
        if is_inside || gap.target().is_some_and(|target| blocks.contains(target)) {
            return Err(Code::InvalidTarget.error(
                "the destination is part of what is being moved",
                "Give a destination outside the target.",
            ));
        }
        if is_moved(&gap.before) || is_moved(&gap.after) {
            self.warnings.add(
                "ALREADY_IN_PLACE",
                "The content was at its destination already.",
            );
            return Ok(blocks.iter().map(Block::last).collect());
        }
        let members: Vec<NodeId> = blocks
            .iter()
            .flat_map(|block| self.own_members(block))
            .collect();
        let content: Vec<NodeId> = members
            .iter()
            .filter(|member| self.node(**member).is("w:p"))
            .flat_map(|member| self.content_of(*member, View::Final))
            .collect();
        if !self.stray_field_parts(&content).is_empty() {
            return Err(refusal(
                "the paragraph holds one end of a field, such as a table of contents, that goes on beyond it",
                "Move the paragraphs around it instead.",
            ));
        }
        if content
            .iter()
            .any(|node| matches!(self.node(*node).name(), "w:footnoteRef" | "w:endnoteRef"))
        {
            return Err(refusal(
                "the paragraph holds its note's number, and has to stay first in the note",
                "Move the other paragraphs instead.",
            ));
        }
        self.enter_gap(gap)?;
        members
            .iter()
            .for_each(|member| self.take_in_markers(*member, false));
        if self.tracks() || blocks[0].last().tree != gap.container.tree {
            self.move_by_copy(blocks, &members, gap)
        } else {
            self.relocate(blocks, gap)
        }
    }

    /// A block's elements, without the wholly deleted paragraphs that merely precede it.
    pub(super) fn own_members(&self, block: &Block) -> Vec<NodeId> {
        match block {
            Block::Paragraph(paragraph) => {
                let first = View::Final.namesake(&self.document, paragraph);
                paragraph
                    .members()
                    .skip_while(|member| *member != first)
                    .collect()
            }
            Block::Table(table) => vec![*table],
        }
    }

    /// Moves the elements themselves, pending changes and all. Each paragraph leaves an empty stand-in,
    /// so that deleting that takes care of marks that have to stay.
    fn relocate(&mut self, blocks: &[Block], gap: &Gap) -> Result<Vec<NodeId>> {
        let members: Vec<NodeId> = blocks
            .iter()
            .flat_map(|block| self.own_members(block))
            .collect();
        if members.iter().any(|member| {
            self.node(*member)
                .content()
                .any(|node| matches!(node.name(), "w:footnoteReference" | "w:endnoteReference"))
        }) {
            self.check_can_cite(gap.container)?;
        }
        let whole = self.whole_anchors(&members);
        let mut stand_ins = Vec::new();
        for block in blocks {
            let (last, own) = (block.last(), self.own_members(block));
            let stand_in = match block {
                Block::Paragraph(paragraph) => {
                    let (properties, mark) = self.look_of(paragraph);
                    Element::new("w:p").with_child(
                        properties.with_children((!mark.children.is_empty()).then_some(mark)),
                    )
                }
                Block::Table(_) => Element::new("w:tbl").with_child(
                    Element::new("w:tr")
                        .with_child(Element::new("w:tc").with_child(Element::new("w:p"))),
                ),
            };
            let stand_in = self.build(last, &stand_in);
            self.put_beside(stand_in, last, Side::After);
            let (section, deletion) = (
                self.node(last).find(&["w:pPr", "w:sectPr"]).map(Node::id),
                Pending::of(self.node(last)).deleted.map(Node::id),
            );
            section.into_iter().for_each(|section| {
                let properties = self.document.ensure(stand_in, "w:pPr");
                self.document.place(section, properties);
            });
            deletion
                .into_iter()
                .for_each(|deletion| self.remove_record(deletion));
            let host = self
                .node(stand_in)
                .descendant("w:p")
                .map_or(stand_in, Node::id);
            for anchor in own
                .into_iter()
                .flat_map(|member| {
                    self.select(member, |node| {
                        anchor_key(node).is_some() && !whole.contains(&node.id())
                    })
                })
                .collect::<Vec<_>>()
            {
                let run = self.isolate(&[anchor])[0];
                self.append(run, host);
            }
            stand_ins.push(stand_in);
        }
        members.iter().for_each(|member| self.detach(*member));
        self.place_blocks(gap, self.point_of(gap), &members, false);
        let stand_ins: Vec<Block> = stand_ins
            .into_iter()
            .filter_map(|stand_in| View::Final.block(self.node(stand_in)))
            .collect();
        self.remove_blocks(&stand_ins, false)?;
        Ok(blocks.iter().map(Block::last).collect())
    }

    fn move_by_copy(
        &mut self,
        blocks: &[Block],
        members: &[NodeId],
        gap: &Gap,
    ) -> Result<Vec<NodeId>> {
        if self.tracks() && self.can_show_as_move(blocks, members, gap) {
            let copies = self.succeed(blocks, gap.container, Changes::Pending)?;
            self.place_blocks(gap, self.point_of(gap), &copies, false);
            self.mark_move(members, &copies);
            return Ok(copies);
        }
        let copies = self.succeed(blocks, gap.container, Changes::Accepted)?;
        self.place_blocks(gap, self.point_of(gap), &copies, true);
        self.remove_blocks(blocks, false)?;
        Ok(copies)
    }

    /// Word's own move takes whole paragraphs, marks included, at both ends. Anything else is a deletion and an insertion.
    fn can_show_as_move(&self, blocks: &[Block], members: &[NodeId], gap: &Gap) -> bool {
        let is_whole = |member: Node| {
            member.is("w:p")
                && Pending::of(member).latest().is_none()
                && !member
                    .descendants()
                    .any(|node| matches!(node.name(), "w:sectPr" | "w:moveFrom" | "w:moveTo"))
        };
        let is_table = |block: &Option<Block>| matches!(block, Some(Block::Table(_)));
        let (before, after) = (
            self.block_beside(&blocks[0], Side::Before),
            self.block_beside(&blocks[blocks.len() - 1], Side::After),
        );
        let lends = gap.side == Side::After
            && gap
                .before
                .as_ref()
                .is_some_and(|before| self.lends_mark(before));
        let is_free = |member: &NodeId| {
            self.check_unlocked(*member).is_ok() && member.tree == gap.container.tree
        };
        members
            .iter()
            .all(|member| is_whole(self.node(*member)) && is_free(member))
            && after.is_some()
            && !(is_table(&before) && is_table(&after))
            && gap.target().is_some()
            && !lends
    }

    /// Moves the markers that stand between a table's rows, cells or paragraphs into the nearest paragraph, where a copy can take them over.
    pub(super) fn sink_markers(&mut self, root: NodeId) {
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
    pub(super) fn succeed(
        &mut self,
        blocks: &[Block],
        home: NodeId,
        changes: Changes,
    ) -> Result<Vec<NodeId>> {
        blocks
            .iter()
            .for_each(|block| self.sink_markers(block.last()));
        let (copies, mut pairs) = (self.copy_blocks(blocks, home, changes)?, Vec::new());
        for (block, &copy) in blocks.iter().zip(&copies) {
            match block {
                Block::Paragraph(paragraph) => pairs.push((paragraph.clone(), copy)),
                Block::Table(table) => {
                    self.counterparts(self.node(*table), self.node(copy), &mut pairs)
                }
            }
        }
        self.hand_over(&pairs);
        Ok(copies)
    }

    /// Gives each copy the id, the bookmarks and the comments of the paragraph that it succeeds.
    pub(super) fn hand_over(&mut self, pairs: &[(Paragraph, NodeId)]) {
        let mut pairs = pairs.to_vec();
        // The paragraphs of their notes and text boxes are succeeded too.
        let mut next = 0;
        while let Some((old, new)) = pairs.get(next).cloned() {
            let stories = |paragraph: &Paragraph| {
                let summaries: Vec<_> = paragraph
                    .members()
                    .map(|member| Summary::of(&self.document, member, View::Final))
                    .collect();
                let notes = summaries
                    .iter()
                    .flat_map(|summary| &summary.note_references)
                    .filter(|reference| reference.tree == self.document.body().id().tree)
                    .filter_map(|reference| self.document.note(self.node(*reference)));
                summaries
                    .iter()
                    .flat_map(|summary| &summary.text_boxes)
                    .map(|story| self.node(*story))
                    .chain(notes)
                    .collect::<Vec<_>>()
            };
            stories(&old)
                .into_iter()
                .zip(stories(&Paragraph::single(new)))
                .for_each(|(story, copy)| self.counterparts(story, copy, &mut pairs));
            next += 1;
        }
        let whole = self.whole_anchors(
            &pairs
                .iter()
                .flat_map(|(old, _)| old.members())
                .collect::<Vec<_>>(),
        );
        // The copies are not in the document yet, so the ids that they take do not count as taken there.
        let handed: FxHashSet<ParaId> = pairs
            .iter()
            .map(|(old, _)| self.document.paragraph_id(old, View::Final))
            .collect();
        for (old, new) in &pairs {
            let namesake = View::Final.namesake(&self.document, old);
            let id = ParaId::of(self.node(namesake));
            self.rename_paragraph(
                namesake,
                Some(id.shadow()).filter(|shadow| {
                    !handed.contains(shadow) && self.document.paragraph(*shadow).is_none()
                }),
            );
            self.rename_paragraph(*new, Some(id));
            if namesake.tree == new.tree {
                self.carry_anchors(old, *new, &whole);
            } else if self
                .node(namesake)
                .content()
                .any(|node| anchor_key(node).is_some())
            {
                self.warnings.add("ANCHORS_LEFT", "Bookmarks and comments do not follow a paragraph into a header, footer or note, or out of one.");
            }
        }
    }

    /// The markers and references of the bookmarks and comments that lie wholly in `roots`.
    fn whole_anchors(&self, roots: &[NodeId]) -> FxHashSet<NodeId> {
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
            let (offset, earlier) = (
                anchor.range.start,
                hunks
                    .iter()
                    .rfind(|hunk| hunk.old.start < anchor.range.start),
            );
            let point = self.point_at(
                &to_paragraph,
                earlier.map_or(offset, |hunk| {
                    hunk.new.end + offset.saturating_sub(hunk.old.end)
                }),
            );
            let run = self.isolate(&[anchor.node])[0];
            self.put(run, point);
        }
    }

    /// Pending changes in the paragraphs stay at both ends, inside the move, so that each can be settled in either order.
    pub(super) fn mark_move(&mut self, sources: &[NodeId], copies: &[NodeId]) {
        let name = format!("move{}", self.annotation_id());
        for (paragraphs, [kind, start, end]) in [
            (
                sources,
                ["w:moveFrom", "w:moveFromRangeStart", "w:moveFromRangeEnd"],
            ),
            (
                copies,
                ["w:moveTo", "w:moveToRangeStart", "w:moveToRangeEnd"],
            ),
        ] {
            for &paragraph in paragraphs {
                let references = self.select(paragraph, |node| node.is("w:commentReference"));
                self.isolate(&references);
                let is_unit = |node: Node| {
                    matches!(
                        node.name(),
                        "w:r" | "w:ins" | "w:del" | "m:oMath" | "m:oMathPara"
                    )
                };
                let units = self
                    .node(paragraph)
                    .descendants_where(|node| !is_unit(node) && !node.is("w:pPr"))
                    .filter(|node| is_unit(*node) && node.child("w:commentReference").is_none());
                let units: Vec<NodeId> = units.map(Node::id).collect();
                let runs = self.select(paragraph, |node| {
                    node.is("w:r") && View::Final.reaches(node)
                });
                for note in runs
                    .into_iter()
                    .flat_map(|run| self.notes_cited(run))
                    .collect::<Vec<_>>()
                {
                    if kind == "w:moveTo" {
                        self.mark_inserted(note)
                    } else {
                        self.delete_contents(note)
                    }
                }
                let mut open = None;
                units
                    .into_iter()
                    .for_each(|unit| self.wrap(unit, kind, &mut open));
                self.revise(paragraph, kind);
                self.deleted
                    .extend((kind == "w:moveFrom").then_some(paragraph));
            }
            let (first, last) = (paragraphs[0], paragraphs[paragraphs.len() - 1]);
            let start = self.revision(start).with("w:name", &name);
            let end = self.build(
                last,
                &Element::new(end).with("w:id", start.attribute("w:id").unwrap_or("")),
            );
            let start = self.build(first, &start);
            self.put(start, self.start_of(first));
            self.put_beside(end, last, Side::After);
        }
    }

    /// Among the paragraphs that `revisions` touch, each copy that a tracked move made, with the original that it left behind.
    pub(super) fn moved_paragraphs(&self, revisions: &[NodeId]) -> Vec<(Paragraph, NodeId)> {
        let touched = |of_kind: fn(&str) -> bool| {
            revisions
                .iter()
                .map(|id| self.node(*id))
                .filter(move |node| of_kind(node.name()))
                .filter_map(|node| node.ancestor("w:p"))
        };
        let deleted: FxHashSet<NodeId> = touched(is_deletion).map(Node::id).collect();
        let mut copies: Vec<Node> = touched(is_insertion).collect();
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

    pub(super) fn return_to_origins(&mut self, pairs: &[(Paragraph, NodeId)]) {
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
fn anchor_key<'a>(node: Node<'a>) -> Option<(&'static str, &'a str)> {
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
