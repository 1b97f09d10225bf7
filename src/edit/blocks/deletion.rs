//! Deleting blocks, and keeping what Word needs in their place.

use crate::document::blocks::{Block, Side, items};
use crate::document::field;
use crate::document::revision::is_revision;
use crate::document::section::section_break;
use crate::document::view::{Pending, View};
use crate::edit::{Editor, refusal};
use crate::error::Result;
use crate::warning::Warn;
use crate::xml::{Element, Node, NodeId};

impl Editor {
    /// `blocks` are neighbours, in order.
    pub fn delete_blocks(&mut self, blocks: &[Block]) -> Result<()> {
        self.check_deletable(blocks)?;
        let before = self.document.version();
        let ends_body = blocks
            .last()
            .is_some_and(|last| self.document.block_beside(last, Side::After).is_none());
        let empties_last_section = ends_body && self.section_starts(blocks).is_some();
        self.remove_blocks(blocks, matches!(blocks, [only] if self.is_bare_break(only)))?;
        if empties_last_section && self.document.sections(View::Final).len() > 1 {
            self.fold_last_section()?;
        }
        if self.document.version() == before {
            return Err(refusal(
                "this empty paragraph has to stay: Word needs one in every cell and story, and between two tables",
                "Delete the row or the table instead, or leave it.",
            ));
        }
        Ok(())
    }

    fn ends_section(&self, block: &Block) -> bool {
        matches!(block, Block::Paragraph(own) if section_break(self.node(own.mark)).is_some())
    }

    pub fn is_bare_break(&self, block: &Block) -> bool {
        self.ends_section(block)
            && self
                .own_members(block)
                .iter()
                .all(|member| !View::Final.has_content(self.node(*member)))
    }

    /// The position of the first of `blocks` that starts a section of the body.
    fn section_starts(&self, blocks: &[Block]) -> Option<usize> {
        let gap = self.document.gap_beside(blocks.first()?, Side::Before);
        if gap.container != self.document.body().id() {
            return None;
        }
        match gap.before.is_none_or(|before| self.ends_section(&before)) {
            true => Some(0),
            false => Some(blocks.iter().position(|own| self.ends_section(own))? + 1)
                .filter(|next| *next < blocks.len()),
        }
    }

    pub(in crate::edit) fn check_deletable(&self, blocks: &[Block]) -> Result<()> {
        blocks
            .iter()
            .flat_map(|block| self.own_members(block))
            .try_for_each(|member| self.check_removable(member))
    }

    pub(in crate::edit) fn remove_blocks(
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
            .map(|(edge, side)| self.document.block_beside(edge?, side));
        self.touched.others.extend(
            blocks
                .iter()
                .chain(neighbours.iter().rev().flatten())
                .map(Block::last),
        );
        let whole_sections = self.section_starts(blocks).unwrap_or(blocks.len());
        self.empty_paragraphs(&members);
        for block in blocks {
            if let Block::Table(table) = block {
                let is_alone = self.document.block_beside(block, Side::Before).is_none()
                    && self.document.block_beside(block, Side::After).is_none();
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
                // A section that goes whole takes its break along, or a blank page would be left.
                (Block::Paragraph(paragraph), _)
                    if index >= whole_sections
                        && self.ends_section(block)
                        && self.can_join(block) =>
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

    /// Whether deleting a row or a cell removes it: nothing is tracked, or it is this author's own insertion and
    /// holds no change of another's.
    pub(in crate::edit) fn goes_without_trace(&self, item: NodeId) -> bool {
        let node = self.node(item);
        !self.tracks() || Pending::of(node).inserted.is_some() && !self.holds_others_changes(node)
    }

    /// Whether another author's change is pending in `root`, or in a note that it cites.
    pub(in crate::edit) fn holds_others_changes(&self, root: Node) -> bool {
        let notes = root
            .descendants()
            .filter(|inner| inner.is_note_reference())
            .filter_map(|reference| self.document.note(reference));
        root.descendants()
            .chain(notes.flat_map(Node::descendants))
            .any(|inner| is_revision(inner.name()) && !self.is_own(inner))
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
            let node = self.node(member);
            let is_plainly_meant = || members.len() == 1 && !self.holds_others_changes(node);
            if !self.tracks() && (View::Final.has_content(node) || is_plainly_meant()) {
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
            .filter(|node| !stray.contains(node) && !self.node(*node).is_note_number())
            .collect();
        self.emptied.extend(members);
        self.deleted.extend(members);
        members
            .iter()
            .for_each(|member| self.doom_controls(*member));
        self.delete_inlines(&doomed);
    }

    /// Of `content`, the delimiters and codes of fields that start or end outside it.
    pub fn stray_field_parts(&self, content: &[NodeId]) -> Vec<NodeId> {
        field::stray_parts(content.iter().map(|id| self.node(*id)))
    }

    /// Takes away a paragraph whose content has been deleted, as far as its mark can go.
    pub(in crate::edit) fn delete_emptied(&mut self, mark: NodeId, with_section_break: bool) {
        let Some(paragraph) = View::Final.paragraph(self.node(mark)) else {
            return;
        };
        let block = Block::Paragraph(paragraph.clone());
        let (before, after) = (
            self.document.block_beside(&block, Side::Before),
            self.document.block_beside(&block, Side::After),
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
                    self.warnings.add(Warn::SectionBreakRemoved, "The paragraph was a section break. What preceded it now has the next section's page setup and headers.");
                }
                self.delete_mark(mark);
            }
            Some(Block::Paragraph(before)) if section_break(self.node(before.mark)).is_none() => {
                self.set_look(mark, self.look_of(&before));
                self.delete_mark(before.mark);
            }
            _ => self.warnings.add(Warn::ParagraphKept, "A paragraph was emptied, not removed: Word needs one in every cell, story and section, and between two tables."),
        }
    }

    /// Whether an emptied paragraph's mark can go, with nothing left to keep apart.
    fn can_join(&self, block: &Block) -> bool {
        let beside = |side| self.document.block_beside(block, side);
        match beside(Side::After) {
            Some(Block::Table(_)) => {
                self.is_bare_break(block) && !matches!(beside(Side::Before), Some(Block::Table(_)))
            }
            after => after.is_some(),
        }
    }

    fn delete_mark(&mut self, paragraph: NodeId) {
        if let Some(section) = section_break(self.node(paragraph)) {
            self.bequeath_stories(section.id());
        }
        let pending = Pending::of(self.node(paragraph));
        let is_own = pending.inserted.is_some_and(|revision| {
            let properties = self.node(paragraph).properties();
            revision.is("w:ins") && !properties.is_some_and(|own| self.holds_others_changes(own))
        });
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

    pub(in crate::edit) fn delete_row(&mut self, row: NodeId) {
        let node = self.document.node(row);
        self.touched.others.extend(
            [Some(node), node.next(), node.ancestor("w:tbl")]
                .into_iter()
                .flatten()
                .map(Node::id),
        );
        if self.goes_without_trace(row) {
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
    pub(in crate::edit) fn delete_contents(&mut self, container: NodeId) {
        let all: Vec<NodeId> = items(self.node(container)).map(Node::id).collect();
        all.into_iter().for_each(|item| self.delete_item(item));
    }

    /// Marks a `w:p` or a table as deleted, whatever is around it.
    pub(in crate::edit) fn delete_item(&mut self, item: NodeId) {
        if self.node(item).is("w:tbl") {
            let rows: Vec<NodeId> = View::Final.rows(self.node(item)).map(Node::id).collect();
            return rows.into_iter().for_each(|row| self.delete_row(row));
        }
        self.deleted.insert(item);
        self.doom_controls(item);
        self.delete_inlines(&self.content_of(item, View::Final));
        if Pending::of(self.node(item)).deleted.is_none() {
            self.revise(item, "w:del");
        }
    }
}
