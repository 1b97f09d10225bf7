//! Inserting and replacing paragraphs and tables.
//!
//! Some marks cannot come or go: the last of a container, and one that ends a section. An edit there
//! takes the mark before instead, and hands the properties across.

use crate::document::blocks::{Block, Paragraph, Side, is_item};
use crate::document::gap::Gap;
use crate::document::revision::{is_deletion, is_insertion};
use crate::document::section::section_break;
use crate::document::view::{Pending, View};
use crate::edit::{Editor, Point};
use crate::error::Result;
use crate::xml::{Element, Node, NodeId};

impl Editor {
    /// Puts new paragraphs and tables in a gap.
    pub fn insert_blocks(&mut self, gap: &Gap, blocks: &[NodeId]) -> Result<()> {
        self.enter_gap(gap)?;
        self.place_blocks(gap, self.point_of(gap), blocks, true);
        Ok(())
    }

    /// With `are_new`, the blocks count as an insertion; moved ones do not.
    pub(in crate::edit) fn place_blocks(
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
    pub(in crate::edit) fn lend_mark(&mut self, lender: NodeId, last: NodeId) {
        let look = self.look_of(&Paragraph::single(last));
        let proposed = Pending::of(self.node(last))
            .inserted
            .filter(|revision| revision.is("w:ins") && !self.is_own(*revision))
            .map(Node::id);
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
        if let Some(proposed) = proposed {
            // A paragraph that another author proposed stays theirs to be rejected.
            let properties = ["w:pPr", "w:rPr"]
                .iter()
                .fold(lender, |parent, child| self.document.ensure(parent, child));
            self.document.place(proposed, properties);
        } else if self.tracks() {
            self.revise(lender, "w:ins");
        }
        self.set_look(last, look);
    }

    /// Records an insertion or deletion of a paragraph's mark, a row or a cell.
    pub(in crate::edit) fn revise(&mut self, owner: NodeId, name: &'static str) -> NodeId {
        let path: &[_] = match self.node(owner).name() {
            "w:p" => &["w:pPr", "w:rPr"],
            "w:tr" => &["w:trPr"],
            _ => &["w:tcPr"],
        };
        let properties = path
            .iter()
            .fold(owner, |parent, child| self.document.ensure(parent, child));
        let revision = self.revision(name);
        self.document.add(properties, &revision)
    }

    /// Marks a new paragraph, table, row, cell or note, with all that is in it, if edits are tracked.
    pub(in crate::edit) fn mark_inserted(&mut self, node: NodeId) {
        if self.tracks() {
            self.mark_item_inserted(node);
            self.mark_controls(node, "w:ins");
        }
    }

    fn mark_item_inserted(&mut self, node: NodeId) {
        if matches!(self.node(node).name(), "w:p" | "w:tr")
            && Pending::of(self.node(node)).inserted.is_none()
        {
            self.revise(node, "w:ins");
        }
        if self.node(node).is("w:p") {
            let mut content = self.content_of(node, View::Final);
            content.retain(|inline| self.wrappers(*inline).next().is_none());
            self.cover_insertions(node);
            let runs = self.isolate(&content);
            self.mark_inlines_inserted(&runs);
            return self.cover_proposal(node);
        }
        let inner = self
            .node(node)
            .descendants_where(|inner| !is_item(inner))
            .skip(1)
            .filter(|inner| is_item(*inner));
        for item in inner.map(Node::id).collect::<Vec<_>>() {
            self.mark_item_inserted(item);
        }
        if self.node(node).is("w:tr") {
            self.cover_proposal(node);
        }
    }

    /// `old` are neighbours, in order; neither list is empty.
    pub fn replace_blocks(&mut self, old: &[Block], new: &[NodeId]) -> Result<()> {
        // The new blocks belong to the section of the old ones.
        let old = match old {
            [text @ .., last] if !text.is_empty() && self.is_bare_break(last) => text,
            _ => old,
        };
        let (first, last, first_new) = (&old[0], &old[old.len() - 1], new[0]);
        self.check_deletable(old)?;
        self.enter_controls(last.last())?;
        let mut gap = self.document.gap_beside(last, Side::After);
        // The old blocks do not count as neighbours. Deleting them keeps a paragraph between tables, where there is one.
        let keeps_apart = old.iter().all(|block| matches!(block, Block::Table(_)));
        if matches!(last, Block::Table(_)) {
            gap.before = self
                .document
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
        for name in ["w:del", "w:ins"] {
            self.revise(spacer, name);
        }
    }
}
