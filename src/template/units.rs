//! Making a story's paragraphs, rows and cells be those that its plan has.

use super::Filler;
use super::plan::{Instance, Piece};
use super::story::{CELL, Leaf, ROW, STEPS, units};
use super::values::Filling;
use crate::document::blocks::{Block, Paragraph, Side, items};
use crate::document::section::section_break;
use crate::document::view::View;
use crate::error::Result;
use crate::xml::NodeId;

impl Filler<'_> {
    fn block(&self, unit: NodeId) -> Block {
        View::Final
            .block(self.editor.node(unit))
            .unwrap_or(Block::Paragraph(Paragraph::single(unit)))
    }

    /// A paragraph that a section's tags have left with nothing goes, as its author would expect.
    fn is_spent(&self, instance: &Instance, leaves: &[Leaf]) -> bool {
        let Some(leaf) = instance.leaf.map(|own| &leaves[own]) else {
            return false;
        };
        let is_empty = |piece: &Piece| match piece {
            Piece::Kept(range, _) => leaf.text()[range.clone()]
                .trim_matches([' ', '\t', '\u{A0}'])
                .is_empty(),
            Piece::Filled(_, filling) => matches!(filling, Filling::Text(text) if text.is_empty()),
            Piece::Repeat(_) => true,
        };
        leaf.tags.iter().any(|tag| tag.kind.is_structure())
            && instance.pieces.iter().all(is_empty)
            && section_break(self.editor.node(leaf.paragraph.mark)).is_none()
    }

    /// Returns the unit that each copy is. They go after `after`.
    fn copy(
        &mut self,
        originals: &[NodeId],
        mut after: NodeId,
        depth: usize,
    ) -> Result<Vec<NodeId>> {
        if !depth.is_multiple_of(STEPS) {
            let mut repeat = |unit: &NodeId| {
                after = if depth % STEPS == ROW {
                    self.editor.repeat_row(*unit, after)?
                } else {
                    self.editor.repeat_cell(*unit, after)?
                };
                Ok(after)
            };
            return originals.iter().map(&mut repeat).collect();
        }
        let gap = self
            .editor
            .document
            .gap_beside(&self.block(after), Side::After);
        let (mut copies, mut ends) = (Vec::new(), Vec::new());
        for &unit in originals {
            // A control around just this block comes too, so that it can be filled.
            let around = self
                .editor
                .node(unit)
                .parent()
                .and_then(|own| own.parent()?.control())
                .filter(|own| items(own.0).count() == 1)
                .map(|own| own.id());
            match around {
                Some(control) => copies.push(self.editor.copy_item(control, gap.container)?),
                None => copies.extend(
                    self.editor
                        .copy_blocks(&[self.block(unit)], gap.container)?,
                ),
            }
            let last = self.editor.node(copies[copies.len() - 1]);
            ends.push(
                last.control()
                    .and_then(|own| items(own.0).last())
                    .unwrap_or(last)
                    .id(),
            );
        }
        self.editor.insert_blocks(&gap, &copies)?;
        Ok(ends)
    }

    pub(super) fn remove(&mut self, doomed: &[NodeId], depth: usize) -> Result<()> {
        if depth.is_multiple_of(STEPS) {
            let blocks: Vec<Block> = doomed.iter().map(|unit| self.block(*unit)).collect();
            let groups = blocks.chunk_by(|one, next| {
                self.editor.document.block_beside(one, Side::After).as_ref() == Some(next)
            });
            return Vec::from_iter(groups)
                .into_iter()
                .try_for_each(|group| self.editor.delete_blocks(group));
        }
        for &unit in doomed {
            let Some(grid) = self
                .editor
                .node(unit)
                .ancestor("w:tbl")
                .map(|table| self.editor.document.grid(table.id()))
            else {
                continue;
            };
            match grid.position(unit) {
                Some(index) => self.editor.delete_row_at(&grid, index)?,
                None => self.editor.delete_cell(unit),
            }
        }
        Ok(())
    }

    /// `parent` is a container, a table or a row that is still as the template has it. Returns whether cells came or went.
    pub(super) fn realise(
        &mut self,
        parent: NodeId,
        depth: usize,
        mut instances: Vec<Instance>,
        leaves: &[Leaf],
    ) -> Result<bool> {
        let originals = units(&self.editor.document, parent, depth);
        // A container needs a paragraph.
        let mut is_needed = instances.iter().all(|own| self.is_spent(own, leaves));
        instances.retain(|own| std::mem::take(&mut is_needed) || !self.is_spent(own, leaves));
        instances.retain(|own| own.position < originals.len());
        // Each unit stays for its first instance. The others are copies, made while it is untouched.
        let (mut nodes, mut is_kept, mut next) = (Vec::new(), vec![false; originals.len()], 0);
        while let Some(instance) = instances.get(nodes.len()) {
            let copies = instances[nodes.len()..]
                .iter()
                .take_while(|own| own.position < next);
            let copies: Vec<NodeId> = copies.map(|own| originals[own.position]).collect();
            match nodes.last().filter(|_| !copies.is_empty()) {
                Some(&last) => nodes.extend(self.copy(&copies, last, depth)?),
                None => {
                    (is_kept[instance.position], next) = (true, instance.position + 1);
                    nodes.push(originals[instance.position]);
                }
            }
        }
        let doomed: Vec<NodeId> = originals
            .iter()
            .zip(is_kept)
            .filter(|(_, is_kept)| !is_kept)
            .map(|(own, _)| *own)
            .collect();
        let mut has_other_cells =
            depth % STEPS == CELL && (nodes.len() != originals.len() || !doomed.is_empty());
        for (node, instance) in nodes.into_iter().zip(instances) {
            match instance.leaf.map(|leaf| (leaf, self.block(node))) {
                Some((leaf, Block::Paragraph(paragraph))) => {
                    self.paragraph(&paragraph, &leaves[leaf], instance.pieces)?
                }
                _ => has_other_cells |= self.realise(node, depth + 1, instance.inner, leaves)?,
            }
        }
        self.remove(&doomed, depth)?;
        if has_other_cells && depth % STEPS == ROW {
            self.editor.fit_grid_to_cells(parent);
        }
        Ok(has_other_cells && depth % STEPS == CELL)
    }
}
