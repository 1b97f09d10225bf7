//! Operations on a table's cells.

use serde::Deserialize;

use super::blocks;
use super::operation::{Operation, Outcome};
use super::tables::{InTable, geometry};
use crate::compose::blocks::NewBlock;
use crate::compose::paragraphs::NewParagraph;
use crate::document::grid::Cell;
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::format::{Paint, keyword};
use crate::error::{Code, Result};
use crate::select::selector::Selector;
use crate::xml::{Element, NodeId};

fn cell_node(editor: &Editor, target: &Selector) -> Result<NodeId> {
    Ok(InTable::resolve(editor, target)?.cell(editor)?.node)
}

#[derive(Deserialize)]
pub struct SetCellText {
    target: Selector,
    text: String,
}

impl Operation for SetCellText {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let content = View::Final.blocks(editor.node(cell_node(editor, &self.target)?));
        let paragraph = crate::compose::rewording::set_text(editor, &content, &self.text)?;
        Ok(Outcome::of(editor, &[paragraph.mark]))
    }
}

#[derive(Deserialize)]
pub struct ReplaceCellContent {
    target: Selector,
    blocks: Vec<NewBlock>,
}

impl Operation for ReplaceCellContent {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let (content, blank) = (
            View::Final.blocks(editor.node(cell_node(editor, &self.target)?)),
            [NewBlock::Paragraph(NewParagraph::of(""))],
        );
        blocks::replace(
            editor,
            &content,
            if self.blocks.is_empty() {
                &blank
            } else {
                &self.blocks
            },
        )
    }
}

#[derive(Deserialize)]
pub struct MergeCells {
    target: Selector,
    through: Selector,
}

/// A corner of a range, which is a fault of geometry if it lies outside its table.
fn corner(editor: &Editor, selector: &Selector) -> Result<InTable> {
    InTable::resolve(editor, selector).map_err(|error| match selector {
        Selector::Table { index, .. }
            if (Selector::Table {
                index: *index,
                row: None,
                column: None,
            })
            .resolve(&editor.document)
            .is_ok() =>
        {
            geometry("the range is outside the grid", error.hint)
        }
        _ => error,
    })
}

impl Operation for MergeCells {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let (first, second) = (
            corner(editor, &self.target)?,
            corner(editor, &self.through)?,
        );
        let (grid, a, b) = (&first.grid, first.cell(editor)?, second.cell(editor)?);
        if grid.table != second.grid.table {
            return Err(geometry(
                "the two cells are in different tables",
                "Send opposite corners of a rectangle in one table.",
            ));
        }
        if a.node == b.node {
            return Err(geometry(
                "the range is one cell, so there is nothing to merge",
                "Send the opposite corner as `through`.",
            ));
        }
        let (rows, columns) = (
            a.rows.start.min(b.rows.start)..a.rows.end.max(b.rows.end),
            a.columns.start.min(b.columns.start)..a.columns.end.max(b.columns.end),
        );
        for (row, column) in rows
            .clone()
            .flat_map(|row| columns.clone().map(move |column| (row, column)))
        {
            let Some(cell) = grid.rows[row].cell_at(column) else {
                return Err(geometry(
                    format!("row {row} has no cell in column {column}"),
                    "Choose a rectangle in which every row has cells.",
                ));
            };
            if cell.rows.start < rows.start
                || cell.rows.end > rows.end
                || cell.columns.start < columns.start
                || cell.columns.end > columns.end
            {
                let extent = format!(
                    "rows {} to {} and columns {} to {}",
                    cell.rows.start,
                    cell.rows.end - 1,
                    cell.columns.start,
                    cell.columns.end - 1
                );
                return Err(geometry(
                    format!("the range cuts the merged cell in {extent}"),
                    "Widen the range to take in all of that cell, or splitCell first.",
                ));
            }
        }
        let merged = editor.merge_cells(
            grid,
            rows,
            columns,
            &editor.column_widths(grid, first.room(editor)),
        )?;
        Ok(Outcome::of(editor, &[merged]))
    }
}

#[derive(Deserialize)]
pub struct SplitCell {
    target: Selector,
}

impl Operation for SplitCell {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let found = InTable::resolve(editor, &self.target)?;
        let cell = found.cell(editor)?;
        if cell.rows.len() == 1 && cell.columns.len() == 1 {
            return Err(geometry(
                "the cell is not merged",
                "Send a cell that has a rowSpan or a columnSpan in document_inspect. To add cells, use insertColumn or insertRow.",
            ));
        }
        let first = editor.split_cell(
            &found.grid,
            cell,
            &editor.column_widths(&found.grid, found.room(editor)),
        )?;
        Ok(Outcome::of(editor, &[first]))
    }
}

/// `setCellShading` and, with `ROW`, `setRowShading`.
#[derive(Deserialize)]
pub struct SetShading<const ROW: bool> {
    target: Selector,
    fill: Option<String>,
    pattern: Option<String>,
}

const PATTERNS: &str = "clear solid horzStripe vertStripe reverseDiagStripe diagStripe horzCross diagCross thinHorzStripe thinVertStripe thinReverseDiagStripe thinDiagStripe thinHorzCross thinDiagCross pct5 pct10 pct12 pct15 pct20 pct25 pct30 pct35 pct37 pct40 pct45 pct50 pct55 pct60 pct62 pct65 pct70 pct75 pct80 pct85 pct87 pct90 pct95";

impl<const ROW: bool> Operation for SetShading<ROW> {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let invalid = |cause: String| {
            Code::InvalidArguments.error(
                cause,
                "Send `fill` as six hex digits, or none to remove the shading.",
            )
        };
        let fill = self
            .fill
            .clone()
            .filter(|fill| fill != "none")
            .map(Paint::try_from)
            .transpose()
            .map_err(invalid)?;
        let pattern =
            keyword(self.pattern.as_deref().unwrap_or("clear"), PATTERNS).map_err(invalid)?;
        // A solid pattern shows only its own colour, and would otherwise be black.
        let shading = fill.map(|fill| {
            Element::valued("w:shd", pattern)
                .with(
                    "w:color",
                    if pattern == "solid" {
                        fill
                    } else {
                        Paint(None)
                    },
                )
                .with("w:fill", fill)
        });
        let found = InTable::resolve(editor, &self.target)?;
        let cells: Vec<&Cell> = if ROW {
            found.grid.rows[found.row(editor)?].cells.iter().collect()
        } else {
            let cell = found.cell(editor)?;
            found.grid.rows[cell.rows.clone()]
                .iter()
                .filter_map(|row| row.cell_at(cell.columns.start))
                .collect()
        };
        let nodes: Vec<NodeId> = cells.iter().map(|cell| cell.node).collect();
        for &node in &nodes {
            editor.update_properties(node, |properties| match &shading {
                Some(shading) => properties.put(shading.clone()),
                None => properties.remove(&["w:shd"]),
            });
        }
        Ok(Outcome::of(editor, &nodes))
    }
}
