//! Operations on whole tables, their rows and their columns.

use crate::compose::captions::Sequence;
use crate::edit::format::TablePatch;
use crate::text::outline::Item;
use crate::warning::Warn;
use serde::Deserialize;

use super::blocks::{self, MoveBlock};
use super::operation::{Operation, Outcome};
use crate::compose::blocks::{Captioned, MOST_COLUMNS, NewTable};
use crate::compose::look::Look;
use crate::compose::room::available_width;
use crate::document::blocks::{Block, Side};
use crate::document::grid::{Cell, Grid};
use crate::document::view::View;
use crate::edit::properties::plain;
use crate::edit::tables::columns::NewCell;
use crate::edit::{Editor, Span};
use crate::error::{Code, Error, Result};
use crate::resolve::styles::Styles;
use crate::select::selector::Selector;
use crate::select::target::{Position, Target, gap};
use crate::xml::{Element, NodeId};

pub fn geometry(message: impl Into<String>, hint: impl Into<String>) -> Error {
    Code::InvalidTableGeometry.error(message, hint)
}

/// A target that is in a table, or is one.
pub struct InTable {
    pub grid: std::rc::Rc<Grid>,
    target: Target,
}

impl InTable {
    pub fn resolve(editor: &Editor, selector: &Selector) -> Result<Self> {
        let target = selector.resolve(&editor.document)?;
        let table = target.enclosing(&editor.document, "w:tbl").ok_or_else(|| {
            target.wrong_kind(
                "in a table",
                r#"Send {"tableIndex":0}, or the id of anything in the table."#,
            )
        })?;
        Ok(InTable {
            grid: editor.document.grid(table.id()),
            target,
        })
    }

    pub fn row(&self, editor: &Editor) -> Result<usize> {
        let row = self
            .target
            .enclosing(&editor.document, "w:tr")
            .and_then(|row| self.grid.position(row.id()));
        row.ok_or_else(|| {
            self.target.wrong_kind(
                "a row",
                r#"Send {"tableIndex":0,"row":1}, or the id of anything in the row."#,
            )
        })
    }

    /// For part of a merged cell, its top part.
    pub fn cell(&self, editor: &Editor) -> Result<&Cell> {
        let found = self
            .target
            .enclosing(&editor.document, "w:tc")
            .and_then(|cell| self.grid.locate(cell.id()));
        let cell = found.and_then(|(row, cell)| self.grid.cell_at(row, cell.columns.start));
        cell.ok_or_else(|| {
            self.target.wrong_kind(
                "a cell",
                r#"Send {"tableIndex":0,"row":1,"column":2}, or the id of anything in the cell."#,
            )
        })
    }

    /// One grid column, or all those that a cell spans.
    fn columns(&self, editor: &Editor) -> Result<std::ops::Range<usize>> {
        match self.target {
            Target::Column { column, .. } | Target::Position { column, .. } => {
                Ok(column..column + 1)
            }
            _ => self
                .cell(editor)
                .map(|cell| cell.columns.clone())
                .map_err(|_| {
                    self.target.wrong_kind(
                        "a column",
                        r#"Send {"tableIndex":0,"column":1}, or the id of anything in the column."#,
                    )
                }),
        }
    }

    /// The width that the table may take.
    pub fn room(&self, editor: &Editor) -> f32 {
        available_width(editor, self.grid.table)
    }
}

/// That of a cell's first paragraph.
fn look_in(editor: &Editor, cell: &Cell) -> Look {
    let blocks = View::Final.blocks(editor.node(cell.node));
    let has_words = |own: &&Block| matches!(own, Block::Paragraph(own) if View::Final.has_content(editor.node(own.mark)));
    match blocks.iter().find(has_words).or(blocks.first()) {
        Some(Block::Paragraph(paragraph)) => {
            let mut look = Look::of(editor, paragraph);
            // A blank is highlighted only until it is filled.
            if paragraph
                .summary(&editor.document)
                .haystack
                .text
                .contains(['[', '{'])
            {
                [&mut look.run, &mut look.mark]
                    .into_iter()
                    .for_each(|own| own.remove(&["w:highlight"]));
            }
            look
        }
        _ => Look::default(),
    }
}

#[derive(Deserialize)]
pub struct AddTable {
    target: Option<Selector>,
    #[serde(default)]
    position: Position,
    #[serde(flatten)]
    table: Captioned<NewTable>,
}

impl Operation for AddTable {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let gap = gap(&editor.document, self.target.as_ref(), self.position)?;
        let table = self.table.block.element(
            editor,
            &Look::at(editor, &gap),
            crate::compose::room::beside(&gap),
        )?;
        let elements = self.table.around(editor, Sequence::Table, table)?;
        blocks::insert(editor, &gap, &elements)
    }
}

#[derive(Deserialize)]
pub struct DeleteTable {
    target: Selector,
}

impl Operation for DeleteTable {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        blocks::delete(
            editor,
            &[Block::Table(
                InTable::resolve(editor, &self.target)?.grid.table,
            )],
        )
    }
}

#[derive(Deserialize)]
pub struct MoveTable(MoveBlock);

impl Operation for MoveTable {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let table = Block::Table(InTable::resolve(editor, &self.0.target)?.grid.table);
        blocks::relocate(
            editor,
            &[table],
            &gap(&editor.document, Some(&self.0.destination), self.0.position)?,
        )
    }
}

/// A new row or column: at the end of its table or, with `BESIDE`, beside the target.
#[derive(Deserialize)]
pub struct NewLine<const BESIDE: bool> {
    target: Selector,
    position: Option<Position>,
    #[serde(default)]
    cells: Vec<String>,
}

impl<const BESIDE: bool> NewLine<BESIDE> {
    fn position(&self) -> Position {
        if BESIDE {
            self.position.unwrap_or_default()
        } else {
            Position::End
        }
    }
}

/// `addRow` and `insertRow`.
#[derive(Deserialize)]
pub struct NewRows<const BESIDE: bool> {
    #[serde(flatten)]
    first: NewLine<BESIDE>,
    #[serde(default)]
    rows: Vec<Vec<String>>,
}

impl<const BESIDE: bool> Operation for NewRows<BESIDE> {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let NewLine { target, cells, .. } = &self.first;
        let first = Some(cells).filter(|cells| !cells.is_empty() || self.rows.is_empty());
        let (mut outcome, mut place) =
            (Outcome::default(), (target.clone(), self.first.position()));
        for cells in first.into_iter().chain(&self.rows) {
            let line = NewLine {
                target: place.0,
                position: Some(place.1),
                cells: cells.clone(),
            };
            let added = NewRow(line).add(editor)?;
            place = (Selector::Id(added.ids.concat()), Position::After);
            outcome.extend(added);
        }
        Ok(outcome)
    }
}

struct NewRow(NewLine<true>);

/// How far a row to copy is looked for, on each side.
const NEAR_ROWS: usize = 10;

/// Whether a row or a cell has words, and all of them are bold, as those of a total or of a heading within a table are.
fn is_all_bold(editor: &Editor, row: NodeId) -> bool {
    let styles = Styles::new(&editor.document);
    let texts = editor.node(row).descendants().filter(|own| own.is("w:t"));
    let mut runs = texts
        .filter(|own| own.text().contains(char::is_alphanumeric))
        .filter_map(|own| own.parent().zip(own.host()))
        .peekable();
    runs.peek().is_some() && runs.all(|(run, host)| styles.run(run, host, View::Final).bold)
}

impl NewRow {
    /// The row to copy for a new one above row `below`: the nearest that is not a header or a total, and has room for the cells.
    fn model(
        &self,
        grid: &Grid,
        is_header: impl Fn(usize) -> bool,
        stands_out: impl Fn(usize) -> bool,
        target: usize,
        below: usize,
    ) -> usize {
        // Only the row below says how wide the merged cells are that the new row passes through.
        if grid
            .rows
            .get(below)
            .is_some_and(|row| row.cells.iter().any(|cell| cell.continues))
        {
            return below;
        }
        let wanted = match self.0.cells.len() {
            0 => grid.rows[target].cells.len(),
            given => given,
        };
        let fits_target = wanted > 1
            && self.0.cells.len() == grid.rows[target].cells.len()
            && self.0.position() != Position::End;
        let rank = |index: &usize| {
            (
                is_header(*index) || *index == 0,
                grid.rows[*index].cells.len() < wanted,
                fits_target && grid.rows[*index].cells.len() != wanted,
                index.abs_diff(target) > NEAR_ROWS || stands_out(*index),
                index.abs_diff(target),
            )
        };
        match rank(&target) {
            (false, false, false, false, _) => target,
            _ => (0..grid.rows.len()).min_by_key(rank).unwrap_or(target),
        }
    }

    fn add(&self, editor: &mut Editor) -> Result<Outcome> {
        let found = InTable::resolve(editor, &self.0.target)?;
        let (grid, position) = (&found.grid, self.0.position());
        let target = match position {
            Position::Start => 0,
            Position::End => grid.rows.len() - 1,
            _ => found.row(editor)?,
        };
        let below = target + usize::from(position.side() == Side::After);
        let is_header = |index: usize| grid.rows.get(index).is_some_and(|row| row.is_header);
        let is_bold = |index: usize| {
            is_all_bold(editor, grid.rows[index].node)
                || grid.rows[index]
                    .cells
                    .first()
                    .is_some_and(|own| is_all_bold(editor, own.node))
        };
        // Where most rows are bold, that is how the body looks.
        let is_rare = std::cell::LazyCell::new(|| {
            let near =
                target.saturating_sub(NEAR_ROWS).max(1)..grid.rows.len().min(target + NEAR_ROWS);
            2 * near.clone().filter(|own| is_bold(*own)).count() <= near.len()
        });
        let model = self.model(
            grid,
            is_header,
            |own| is_bold(own) && *is_rare,
            target,
            below,
        );
        let (is_plainer, repeats) = (is_header(model) && !is_header(below), is_header(below));

        let node = editor.node(grid.rows[model].node);
        let mut properties = plain(node.properties(), "w:trPr");
        properties.remove(&["w:tblHeader", "w:cnfStyle"]);
        // Word repeats header rows only while they come first.
        if repeats {
            properties.put(Element::new("w:tblHeader"));
        }
        let mut row = Element::new("w:tr").with_children(
            [plain(node.child("w:tblPrEx"), "w:tblPrEx"), properties]
                .into_iter()
                .filter(|found| !found.children.is_empty()),
        );
        let cells = &grid.rows[model].cells;
        let continues = |cell: &Cell| model == below && cell.continues;
        let (is_positional, mut texts) = (self.0.cells.len() == cells.len(), self.0.cells.iter());
        for cell in cells {
            let text = if continues(cell) && !is_positional {
                None
            } else {
                texts.next()
            }
            .map_or("", String::as_str);
            let (mut properties, mut look) = (
                editor.cell_properties(cell, cell.columns.len()),
                look_in(
                    editor,
                    grid.cell_at(model, cell.columns.start).unwrap_or(cell),
                ),
            );
            if is_plainer {
                properties.remove(&["w:shd"]);
                [&mut look.run, &mut look.mark]
                    .into_iter()
                    .for_each(|format| format.remove(&["w:b", "w:bCs", "w:color"]));
            }
            if continues(cell) {
                if !text.is_empty() {
                    return Err(geometry(
                        format!(
                            "column {} of the new row is part of a merged cell",
                            cell.columns.start
                        ),
                        "Send an empty string for it, or splitCell first.",
                    ));
                }
                properties.put(Element::new("w:vMerge"));
                look = Look::default();
            }
            // In a list, each line is an item.
            let most = if look.is_numbered(editor) {
                usize::MAX
            } else {
                1
            };
            let mut cell = Element::new("w:tc").with_child(properties);
            for line in text.splitn(most, '\n') {
                cell.children
                    .push(look.paragraph(editor, &[Span::plain(line)])?);
            }
            row.children.push(cell);
        }
        if texts.next().is_some() {
            return Err(geometry(
                format!(
                    "the row has {} cells, and `cells` gives {}",
                    cells.len(),
                    self.0.cells.len()
                ),
                "Send fewer, or addColumn first.",
            ));
        }
        let new = editor.insert_row(grid.rows[target].node, position.side(), &row)?;
        editor.join_pending_columns(grid, model, new);
        Ok(Outcome::of(editor, &[new]))
    }
}

#[derive(Deserialize)]
pub struct DeleteRow {
    target: Selector,
}

impl Operation for DeleteRow {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let found = InTable::resolve(editor, &self.target)?;
        let index = found.row(editor)?;
        let outcome = Outcome::of(editor, &[found.grid.rows[index].node]);
        editor.delete_row_at(&found.grid, index).map(|()| outcome)
    }
}

/// `addColumn` and `insertColumn`.
#[derive(Deserialize)]
pub struct NewColumn<const BESIDE: bool>(NewLine<BESIDE>);

impl<const BESIDE: bool> Operation for NewColumn<BESIDE> {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let found = InTable::resolve(editor, &self.0.target)?;
        let (grid, position) = (&found.grid, self.0.position());
        let boundary = match position {
            Position::Start => 0,
            Position::End => grid.columns,
            Position::Before => found.columns(editor)?.start,
            Position::After => found.columns(editor)?.end,
        };
        if self.0.cells.len() > grid.rows.len() {
            return Err(geometry(
                format!(
                    "the table has {} rows, and `cells` gives {}",
                    grid.rows.len(),
                    self.0.cells.len()
                ),
                "Send one string for each row, from the top.",
            ));
        }
        if grid.columns >= MOST_COLUMNS {
            return Err(geometry(
                format!("Word allows {MOST_COLUMNS} columns"),
                "Delete a column first.",
            ));
        }
        let mut cells = Vec::new();
        for (index, row) in grid.rows.iter().enumerate() {
            let text = self.0.cells.get(index).map_or("", String::as_str);
            if !text.is_empty()
                && row
                    .cell_at(boundary)
                    .is_some_and(|cell| cell.columns.start < boundary)
            {
                return Err(geometry(
                    format!("in row {index} the new column is part of a merged cell"),
                    "Send an empty string for that row, or splitCell first.",
                ));
            }
            let neighbour = if position.side() == Side::After {
                boundary - 1
            } else {
                boundary
            };
            let beside = grid.cell_at(index, neighbour).unwrap_or(&row.cells[0]);
            let mut look = look_in(editor, editor.unflagged(row, beside));
            look.paragraph = look_in(editor, beside).paragraph;
            // Numbered rows keep their numbers.
            if look.paragraph.child("w:numPr").is_some() {
                look.paragraph.remove(&["w:numPr", "w:pStyle", "w:ind"]);
            }
            cells.push(NewCell {
                paragraph: look.paragraph(editor, &[Span::plain(text)])?,
                letters: text.chars().count(),
            });
        }
        let new =
            editor.insert_column(grid, boundary, position.side(), cells, found.room(editor))?;
        Ok(Outcome {
            count: 1,
            ..Outcome::of(editor, &new)
        })
    }
}

#[derive(Deserialize)]
pub struct DeleteColumn {
    target: Selector,
}

impl Operation for DeleteColumn {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let found = InTable::resolve(editor, &self.target)?;
        let (columns, room, table) = (found.columns(editor)?, found.room(editor), found.grid.table);
        let outcome = Outcome {
            count: columns.len(),
            ..Outcome::of(editor, &[table])
        };
        columns
            .rev()
            .try_for_each(|column| {
                editor.delete_column(&Grid::of(editor.node(table), View::Final), column, room)
            })
            .map(|()| outcome)
    }
}

#[derive(Deserialize)]
pub struct SetTableFormat {
    target: Selector,
    format: TablePatch,
}

impl Operation for SetTableFormat {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let found = InTable::resolve(editor, &self.target)?;
        let (grid, before) = (&found.grid, editor.document.version());
        let area = match found.target {
            Target::Item(Item::Table(_)) => None,
            Target::Column { column, .. } => Some([0..grid.rows.len(), column..column + 1]),
            Target::Item(Item::Row(_)) => found
                .row(editor)
                .map(|row| Some([row..row + 1, 0..grid.columns]))?,
            _ => found
                .cell(editor)
                .map(|cell| Some([cell.rows.clone(), cell.columns.clone()]))?,
        };
        editor.format_table(grid, area, &self.format, found.room(editor))?;
        if editor.document.version() == before {
            editor
                .warnings
                .add(Warn::NoChange, "The table had that format already.");
        }
        Ok(Outcome::of(editor, &[grid.table]))
    }
}
