//! Adding and removing a table's rows.

use crate::document::blocks::{Block, Side};
use crate::document::grid::{Cell, Grid};
use crate::document::revision::Revision;
use crate::document::view::View;
use crate::edit::properties::plain;
use crate::edit::{Editor, Point};
use crate::error::Result;
use crate::xml::{Element, Node, NodeId};

/// Sets a count of grid columns, which is left out where it is `usual`.
pub fn set_count(properties: &mut Element, name: &'static str, count: usize, usual: usize) {
    if count == usual {
        properties.remove(&[name])
    } else {
        properties.put(Element::valued(name, count))
    }
}

impl Editor {
    /// The properties for a new cell that looks like `model`, spans `span` columns and merges with nothing.
    pub fn cell_properties(&self, model: &Cell, span: usize) -> Element {
        let mut properties = plain(self.node(model.node).properties(), "w:tcPr");
        properties.remove(&["w:vMerge", "w:hMerge", "w:cnfStyle", "w:headers"]);
        set_count(&mut properties, "w:gridSpan", span, 1);
        properties
    }

    /// Gives a new row its share of each column that is pending, so that its cells line up however that is settled.
    pub fn join_pending_columns(&mut self, grid: &Grid, model: usize, row: NodeId) {
        let records = |row: NodeId| {
            let cells = View::Markup.cells(self.node(row));
            let is_record = |own: &Node| matches!(own.name(), "w:cellIns" | "w:cellDel");
            Vec::from_iter(cells.map(|cell| cell.properties()?.children().find(is_record)))
        };
        let (own, mut cells) = (records(grid.rows[model].node), self.children(row));
        // A merge leaves such records too, but it keeps the grid, and does not run from the table's top to its foot.
        let former = self
            .node(grid.table)
            .child("w:tblGrid")
            .and_then(|own| View::Original.resolve(own));
        let is_regridded =
            former.is_some_and(|own| own.children_named("w:gridCol").count() != grid.widths.len());
        let ends = [0, grid.rows.len() - 1].map(|index| records(grid.rows[index].node));
        let is_of_column = |record: &Node| {
            let is_alike = |other: &Node| {
                other.name() == record.name()
                    && Revision(*other).author() == Revision(*record).author()
            };
            is_regridded || ends.iter().all(|all| all.iter().flatten().any(is_alike))
        };
        if !own.iter().flatten().all(is_of_column) {
            return;
        }
        let own = Vec::from_iter(own.iter().map(|record| {
            Some((
                record.as_ref()?.to_element(),
                plain(record.as_ref()?.parent(), "w:tcPr"),
            ))
        }));
        cells.retain(|own| self.node(*own).is("w:tc"));
        let mut cells = cells.into_iter().peekable();
        for pending in own {
            let record = match pending {
                Some((record, mut properties)) if record.name == "w:cellDel" => {
                    properties.remove(&["w:vMerge"]);
                    let cell = self.build(
                        row,
                        &Element::new("w:tc").with_children([properties, Element::new("w:p")]),
                    );
                    self.put(
                        cell,
                        Point {
                            parent: row,
                            next: cells.peek().copied(),
                        },
                    );
                    self.mark_inserted(cell);
                    Some((cell, record))
                }
                other => cells.next().zip(other.map(|own| own.0)),
            };
            if let Some((cell, record)) = record {
                let properties = self.document.ensure(cell, "w:tcPr");
                let record = self.document.add(properties, &record);
                self.renumber_revisions(record);
            }
        }
    }

    /// Beside a row or a cell, and outside any content control that holds nothing further that way.
    pub(in crate::edit) fn point_by_item(&self, item: NodeId, side: Side) -> Point {
        let node = self.node(item);
        let Some(parent) = node
            .ancestors()
            .find(|outer| outer.is("w:tbl") || outer.is("w:tr"))
        else {
            return self.point(item, side);
        };
        let mut outermost = node;
        if node.parent() != Some(parent) {
            let siblings: Vec<Node> = if node.is("w:tr") {
                View::Final.rows(parent).collect()
            } else {
                View::Final.cells(parent).collect()
            };
            let index = siblings.iter().position(|sibling| *sibling == node);
            let neighbour = index.and_then(|index| {
                siblings.get(if side == Side::After {
                    index + 1
                } else {
                    index.checked_sub(1)?
                })
            });
            let wrappers = node.ancestors().take_while(|outer| {
                *outer != parent && !neighbour.is_some_and(|found| found.is_within(*outer))
            });
            outermost = wrappers
                .filter(|outer| !outer.is("w:sdtContent"))
                .last()
                .unwrap_or(node);
        }
        self.point(outermost.id(), side)
    }

    pub fn insert_row(&mut self, beside: NodeId, side: Side, row: &Element) -> Result<NodeId> {
        let row = self.build(beside, row);
        self.place_row(row, beside, side)
    }

    /// Puts a copy of a row after another.
    pub fn repeat_row(&mut self, row: NodeId, after: NodeId) -> Result<NodeId> {
        let copy = self.copy_item(row, row)?;
        self.place_row(copy, after, Side::After)
    }

    fn place_row(&mut self, row: NodeId, beside: NodeId, side: Side) -> Result<NodeId> {
        let point = self.point_by_item(beside, side);
        self.enter_controls(point.parent)?;
        self.put(row, point);
        self.mark_inserted(row);
        self.touched.blocks.push(row);
        Ok(row)
    }

    /// A merged cell that starts in the row starts in the next one instead, and keeps its content.
    pub fn delete_row_at(&mut self, grid: &Grid, index: usize) -> Result<()> {
        if grid.rows.len() == 1 {
            return self.delete_blocks(&[Block::Table(grid.table)]);
        }
        self.check_removable(grid.rows[index].node)?;
        self.enter_controls(grid.rows[index].node)?;
        for cell in grid.rows[index]
            .cells
            .iter()
            .filter(|cell| !cell.continues && cell.rows.len() > 1)
        {
            let Some(heir) = grid.rows[index + 1]
                .cell_at(cell.columns.start)
                .map(|below| below.node)
            else {
                continue;
            };
            let mut properties = self.cell_properties(cell, cell.columns.len());
            properties.put(Element::valued("w:vMerge", "restart"));
            self.update_properties(heir, |own| *own = properties);
            if !self.is_blank(cell.node) {
                let (content, former) = (
                    View::Final.blocks(self.node(cell.node)),
                    View::Final.blocks(self.node(heir)),
                );
                let copies = self.copy_as_successors(&content, heir)?;
                self.replace_blocks(&former, &copies)?;
            }
        }
        self.delete_row(grid.rows[index].node);
        Ok(())
    }

    /// Whether the final view shows nothing in a cell.
    pub(in crate::edit) fn is_blank(&self, cell: NodeId) -> bool {
        let is_empty = |block: &Block| matches!(block, Block::Paragraph(paragraph) if paragraph.members().all(|member| !View::Final.has_content(self.node(member))));
        View::Final.blocks(self.node(cell)).iter().all(is_empty)
    }
}
