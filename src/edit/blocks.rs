//! Inserting and deleting paragraphs, tables and rows.
//!
//! Some marks cannot come or go: the last of a container, and one that ends a section. An edit there
//! takes the mark before instead, and hands the properties across.

use super::{Editor, Point, refusal};
use crate::document::blocks::{Block, Paragraph, Side, beside, container, items};
use crate::document::section::section_break;
use crate::document::view::{Pending, View, is_deletion, is_insertion};
use crate::error::Result;
use crate::xml::{Element, Node, NodeId};

/// A place between blocks, in the final view.
#[derive(Debug, Clone)]
pub struct Gap {
    pub container: NodeId,
    pub before: Option<Block>,
    pub after: Option<Block>,
    /// The side of its target that it is on.
    pub side: Side,
}

impl Gap {
    /// The block that the place was given by.
    pub fn target(&self) -> Option<&Block> {
        if self.side == Side::After {
            self.before.as_ref()
        } else {
            self.after.as_ref()
        }
    }

    pub fn opposite(&self) -> Option<&Block> {
        if self.side == Side::After {
            self.after.as_ref()
        } else {
            self.before.as_ref()
        }
    }
}

impl Editor {
    /// The next block of the final view.
    pub fn block_beside(&self, block: &Block, side: Side) -> Option<Block> {
        let edge = self.node(if side == Side::After {
            block.last()
        } else {
            block.first()
        });
        std::iter::successors(beside(edge, side), |node| beside(*node, side))
            .find_map(|node| View::Final.block(node))
    }

    pub fn gap_beside(&self, block: &Block, side: Side) -> Gap {
        let (own, other) = (Some(block.clone()), self.block_beside(block, side));
        let (before, after) = if side == Side::After {
            (own, other)
        } else {
            (other, own)
        };
        Gap {
            container: container(self.node(block.last())).map_or(block.last(), Node::id),
            before,
            after,
            side,
        }
    }

    /// Before the first block of a container, or after its last.
    pub fn gap_in(&self, container: NodeId, side: Side) -> Gap {
        let node = self.node(container);
        let edge = if side == Side::After {
            std::iter::successors(items(node).last(), |found| beside(*found, Side::Before))
                .find_map(|found| View::Final.block(found))
        } else {
            items(node).find_map(|found| View::Final.block(found))
        };
        edge.map_or(
            Gap {
                container,
                before: None,
                after: None,
                side,
            },
            |block| self.gap_beside(&block, side),
        )
    }

    pub(super) fn ends_container(&self, block: Node) -> bool {
        beside(block, Side::After).is_none()
    }

    /// Puts new paragraphs and tables in a gap.
    pub fn insert_blocks(&mut self, gap: &Gap, blocks: &[NodeId]) -> Result<()> {
        self.enter_gap(gap)?;
        self.place_blocks(gap, self.point_of(gap), blocks, true);
        Ok(())
    }

    /// Beside the target, and outside any content control that it is the first or last block of.
    pub(super) fn point_of(&self, gap: &Gap) -> Point {
        let Some(target) = gap.target() else {
            return Point {
                parent: gap.container,
                next: self.node(gap.container).child("w:sectPr").map(Node::id),
            };
        };
        let edge = self.node(if gap.side == Side::After {
            target.last()
        } else {
            target.first()
        });
        let neighbour = gap.opposite().map(|block| self.node(block.last()));
        let wrappers = edge.ancestors().take_while(|outer| {
            outer.id() != gap.container
                && !neighbour.is_some_and(|neighbour| neighbour.is_within(*outer))
        });
        self.point(
            wrappers
                .filter(|outer| !outer.is("w:sdtContent"))
                .last()
                .unwrap_or(edge)
                .id(),
            gap.side,
        )
    }

    /// With `are_new`, the blocks count as an insertion; moved ones do not.
    pub(super) fn place_blocks(
        &mut self,
        gap: &Gap,
        point: Point,
        blocks: &[NodeId],
        are_new: bool,
    ) {
        let is_table = |block: &Option<Block>| matches!(block, Some(Block::Table(_)));
        let lender = gap
            .before
            .as_ref()
            .filter(|before| gap.side == Side::After && self.lends_mark(before))
            .map(Block::last);
        // Word fuses tables that touch, and no container may end in one.
        let (mut placed, mut after_table) = (Vec::new(), is_table(&gap.before));
        for &block in blocks {
            let table = self.node(block).is("w:tbl");
            placed.extend((table && after_table).then(|| self.build(block, &Element::new("w:p"))));
            placed.push(block);
            after_table = table;
        }
        // Nor can a control or a section break take the last mark.
        let is_plain =
            |last: &NodeId| self.node(*last).is("w:p") && section_break(self.node(*last)).is_none();
        let must_end = lender.is_some() || gap.after.is_none();
        if must_end && !placed.last().is_none_or(is_plain) || after_table && is_table(&gap.after) {
            placed.push(self.build(point.parent, &Element::new("w:p")));
        }
        for &block in &placed {
            self.put(block, point);
            self.touched.blocks.push(block);
            if are_new {
                self.mark_inserted(block);
            }
        }
        if let Some((lender, &last)) = lender.zip(placed.last()) {
            self.lend_mark(lender, last);
        }
    }

    /// Whether what is inserted after this paragraph has to go before its mark.
    pub fn lends_mark(&self, block: &Block) -> bool {
        let Block::Paragraph(paragraph) = block else {
            return false;
        };
        let mark = self.node(paragraph.mark);
        let has_text = || {
            paragraph
                .members()
                .any(|member| View::Final.has_content(self.node(member)))
        };
        let is_last = View::Final.beside(mark, Side::After).is_none();
        (section_break(mark).is_some() && (is_last || has_text()))
            || Pending::of(mark).deleted.is_some()
            || (self.tracks() && self.ends_container(mark))
    }

    /// Gives `last` the mark of `lender`, which gets a new one. Each keeps its look.
    pub(super) fn lend_mark(&mut self, lender: NodeId, last: NodeId) {
        let look = self.look_of(&Paragraph::single(last));
        if let Some(own) = self.node(last).properties().map(Node::id) {
            self.detach(own);
        }
        if let Some(lent) = self.node(lender).properties().map(Node::id) {
            let copy = self.document.tree_of(lent).copy(lent);
            self.document.place(lent, last);
            self.document.place(copy, lender);
            self.renumber_revisions(copy);
            for left_with_mark in self.select(copy, |node| {
                node.is("w:sectPr") || is_insertion(node.name()) || is_deletion(node.name())
            }) {
                self.remove_record(left_with_mark);
            }
        }
        if self.tracks() {
            self.revise(lender, "w:ins");
        }
        self.set_look(last, look);
    }

    /// Records an insertion or deletion of a paragraph's mark, a row or a cell.
    pub(super) fn revise(&mut self, owner: NodeId, name: &'static str) {
        let path: &[_] = match self.node(owner).name() {
            "w:p" => &["w:pPr", "w:rPr"],
            "w:tr" => &["w:trPr"],
            _ => &["w:tcPr"],
        };
        let properties = path
            .iter()
            .fold(owner, |parent, child| self.document.ensure(parent, child));
        let revision = self.revision(name);
        self.document.add(properties, &revision);
    }

    /// Marks a new paragraph, table, row, cell or note, with all that is in it, if edits are tracked.
    pub(super) fn mark_inserted(&mut self, node: NodeId) {
        if !self.tracks() {
            return;
        }
        if matches!(self.node(node).name(), "w:p" | "w:tr") {
            self.revise(node, "w:ins");
        }
        if !self.node(node).is("w:p") {
            return items(self.node(node))
                .map(Node::id)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|item| self.mark_inserted(item));
        }
        let mut open = None;
        for run in self.isolate(&self.content_of(node, View::Final)) {
            self.wrap(run, "w:ins", &mut open);
            self.notes_cited(run)
                .into_iter()
                .for_each(|note| self.mark_inserted(note));
        }
    }

    /// `old` are neighbours, in order; neither list is empty.
    pub fn replace_blocks(&mut self, old: &[Block], new: &[NodeId]) -> Result<()> {
        let (first, last, first_new) = (&old[0], &old[old.len() - 1], new[0]);
        self.check_deletable(old)?;
        self.enter_controls(last.last())?;
        let mut gap = self.gap_beside(last, Side::After);
        // The old blocks do not count as neighbours. Deleting them keeps a paragraph between tables, where there is one.
        let keeps_apart = old.iter().all(|block| matches!(block, Block::Table(_)));
        if matches!(last, Block::Table(_)) {
            gap.before = self
                .block_beside(first, Side::Before)
                .filter(|before| keeps_apart && matches!(before, Block::Table(_)));
        }
        self.place_blocks(&gap, self.point(last.last(), Side::After), new, true);
        if self.tracks()
            && self.node(first_new).is("w:tbl")
            && self
                .node(first_new)
                .previous()
                .is_some_and(|previous| previous.is("w:tbl"))
        {
            self.keep_tables_apart(first_new);
        }
        self.remove_blocks(old, false)
    }

    /// Puts a paragraph before a table that goes whether the changes are accepted or rejected.
    pub fn keep_tables_apart(&mut self, table: NodeId) {
        let spacer = self.build(table, &Element::new("w:p"));
        self.put_beside(spacer, table, Side::Before);
        ["w:del", "w:ins"]
            .into_iter()
            .for_each(|name| self.revise(spacer, name));
    }

    /// `blocks` are neighbours, in order.
    pub fn delete_blocks(&mut self, blocks: &[Block]) -> Result<()> {
        self.check_deletable(blocks)?;
        let before = self.document.version();
        let is_bare_break = |paragraph: &Paragraph| {
            paragraph
                .members()
                .all(|member| !View::Final.has_content(self.node(member)))
                && section_break(self.node(paragraph.mark)).is_some()
        };
        self.remove_blocks(
            blocks,
            matches!(blocks, [Block::Paragraph(paragraph)] if is_bare_break(paragraph)),
        )?;
        if self.document.version() == before {
            return Err(refusal(
                "this empty paragraph has to stay: Word needs one in every cell and story, and between two tables",
                "Delete the row or the table instead, or leave it.",
            ));
        }
        Ok(())
    }

    fn check_deletable(&self, blocks: &[Block]) -> Result<()> {
        blocks
            .iter()
            .flat_map(|block| self.own_members(block))
            .try_for_each(|member| self.check_removable(member))
    }

    /// Refuses a gap in a locked control, or before the number that a note starts with.
    pub(super) fn enter_gap(&mut self, gap: &Gap) -> Result<()> {
        if gap.before.is_none()
            && matches!(self.node(gap.container).name(), "w:footnote" | "w:endnote")
        {
            return Err(refusal(
                "a note has to start with the paragraph that holds its number",
                "Insert after that paragraph, or change its text.",
            ));
        }
        self.enter_controls(self.point_of(gap).parent)
    }

    pub(super) fn remove_blocks(
        &mut self,
        blocks: &[Block],
        with_section_break: bool,
    ) -> Result<()> {
        let members: Vec<NodeId> = blocks
            .iter()
            .filter_map(|block| {
                if let Block::Paragraph(paragraph) = block {
                    Some(paragraph.members())
                } else {
                    None
                }
            })
            .flatten()
            .collect();
        for &member in &members {
            self.enter_controls(member)?;
        }
        let neighbours = [(blocks.first(), Side::Before), (blocks.last(), Side::After)]
            .map(|(edge, side)| self.block_beside(edge?, side));
        self.touched.others.extend(
            blocks
                .iter()
                .chain(neighbours.iter().rev().flatten())
                .map(Block::last),
        );
        self.empty_paragraphs(&members);
        for block in blocks {
            if let Block::Table(table) = block {
                let is_alone = self.block_beside(block, Side::Before).is_none()
                    && self.block_beside(block, Side::After).is_none();
                if is_alone {
                    self.insert_empty_paragraph_after(block);
                }
                let rows = if self.tracks() {
                    View::Final
                } else {
                    View::Markup
                }
                .rows(self.node(*table))
                .map(Node::id)
                .collect::<Vec<_>>();
                rows.into_iter().for_each(|row| self.delete_row(row));
            }
        }
        for (index, block) in blocks.iter().enumerate() {
            match (block, blocks.get(index + 1)) {
                (Block::Paragraph(paragraph), Some(Block::Paragraph(_)))
                    if section_break(self.node(paragraph.mark)).is_none() =>
                {
                    self.delete_mark(paragraph.mark)
                }
                (Block::Paragraph(paragraph), _) => {
                    self.delete_emptied(paragraph.mark, with_section_break)
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn insert_empty_paragraph_after(&mut self, block: &Block) {
        let paragraph = self.build(block.last(), &Element::new("w:p"));
        self.put_beside(paragraph, block.last(), Side::After);
        self.mark_inserted(paragraph);
    }

    /// Deletes the content of `w:p` elements, but not the parts of a field that reaches beyond them, nor a note's number.
    fn empty_paragraphs(&mut self, members: &[NodeId]) {
        // A direct deletion also takes the pending deletions among the words that it deletes.
        let view = |member: NodeId| {
            if !self.tracks() && (members.len() == 1 || View::Final.has_content(self.node(member)))
            {
                View::Markup
            } else {
                View::Final
            }
        };
        let content: Vec<NodeId> = members
            .iter()
            .flat_map(|&member| self.content_of(member, view(member)))
            .collect();
        let stray = self.stray_field_parts(&content);
        let doomed: Vec<NodeId> = content
            .into_iter()
            .filter(|node| {
                !stray.contains(node)
                    && !matches!(self.node(*node).name(), "w:footnoteRef" | "w:endnoteRef")
            })
            .collect();
        self.emptied.extend(members);
        self.deleted.extend(members);
        self.delete_inlines(&doomed);
    }

    /// Of `content`, the delimiters and instructions of fields that start or end outside it.
    pub(super) fn stray_field_parts(&self, content: &[NodeId]) -> Vec<NodeId> {
        let (mut stray, mut open) = (Vec::new(), Vec::<Vec<NodeId>>::new());
        for node in content
            .iter()
            .map(|&id| self.node(id))
            .filter(|node| matches!(node.name(), "w:fldChar" | "w:instrText" | "w:delInstrText"))
        {
            match node.attribute("w:fldCharType") {
                Some("begin") => open.push(vec![node.id()]),
                Some("end") if open.pop().is_some() => {}
                _ => open.last_mut().unwrap_or(&mut stray).push(node.id()),
            }
        }
        stray
            .into_iter()
            .chain(open.into_iter().flatten())
            .collect()
    }

    /// Takes away a paragraph whose content has been deleted, as far as its mark can go.
    pub(super) fn delete_emptied(&mut self, mark: NodeId, with_section_break: bool) {
        let Some(paragraph) = View::Final.paragraph(self.node(mark)) else {
            return;
        };
        let block = Block::Paragraph(paragraph.clone());
        let (before, after) = (
            self.block_beside(&block, Side::Before),
            self.block_beside(&block, Side::After),
        );
        let ends_section = section_break(self.node(mark)).is_some();
        let has_remains = paragraph
            .members()
            .any(|member| View::Final.has_content(self.node(member)));
        let can_go = match &after {
            None => false,
            Some(Block::Table(_)) if has_remains || matches!(before, Some(Block::Table(_))) => {
                false
            }
            Some(_) => with_section_break || !ends_section,
        };
        match before {
            _ if can_go => {
                if ends_section {
                    self.warnings.add("SECTION_BREAK_REMOVED", "The paragraph was a section break. What preceded it now has the next section's page setup and headers.");
                }
                self.delete_mark(mark);
            }
            Some(Block::Paragraph(before)) if section_break(self.node(before.mark)).is_none() => {
                self.set_look(mark, self.look_of(&before));
                self.delete_mark(before.mark);
            }
            _ => self.warnings.add("PARAGRAPH_KEPT", "A paragraph was emptied, not removed: Word needs one in every cell, story and section, and between two tables."),
        }
    }

    fn delete_mark(&mut self, paragraph: NodeId) {
        let pending = Pending::of(self.node(paragraph));
        let is_own = pending
            .inserted
            .is_some_and(|revision| revision.is("w:ins") && self.is_own(revision));
        // A paragraph that still holds deleted words keeps its element, and so its id, until they are settled.
        if !self.tracks()
            || (is_own
                && (View::Final.has_content(self.node(paragraph))
                    || !View::Markup.has_content(self.node(paragraph))))
        {
            self.join(paragraph);
        } else if pending.deleted.is_none() {
            self.revise(paragraph, "w:del");
        }
    }

    pub(super) fn delete_row(&mut self, row: NodeId) {
        let node = self.document.node(row);
        self.touched.others.extend(
            [Some(node), node.next(), node.ancestor("w:tbl")]
                .into_iter()
                .flatten()
                .map(Node::id),
        );
        if !self.tracks()
            || Pending::of(self.node(row))
                .inserted
                .is_some_and(|revision| self.is_own(revision))
        {
            return self.remove_row(row);
        }
        self.revise(row, "w:del");
        View::Final
            .cells(self.node(row))
            .map(Node::id)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|cell| self.delete_contents(cell));
    }

    /// Marks everything in a cell or a note as deleted, because the cell or the note is.
    pub(super) fn delete_contents(&mut self, container: NodeId) {
        let all: Vec<NodeId> = items(self.node(container)).map(Node::id).collect();
        all.into_iter().for_each(|item| self.delete_item(item));
    }

    /// Marks a `w:p` or a table as deleted, whatever is around it.
    pub(super) fn delete_item(&mut self, item: NodeId) {
        if self.node(item).is("w:tbl") {
            let rows: Vec<NodeId> = View::Final.rows(self.node(item)).map(Node::id).collect();
            return rows.into_iter().for_each(|row| self.delete_row(row));
        }
        self.delete_inlines(&self.content_of(item, View::Final));
        if Pending::of(self.node(item)).deleted.is_none() {
            self.revise(item, "w:del");
        }
    }
}
