//! A table's part of the structure. Every row comes out as wide as the table, as a screen reader needs.

use rustc_hash::FxHashMap;

use crate::document::grid::{Cell, Grid};
use crate::layout::structure::{ElementId, Role};
use crate::layout::tagging::Tagger;

/// Whether a merged cell keeps its width all the way down. One that does not counts as a cell in each row.
fn is_straight(grid: &Grid, cell: &Cell) -> bool {
    grid.rows[cell.rows.clone()].iter().skip(1).all(|row| {
        row.cell_at(cell.columns.start)
            .is_some_and(|part| part.columns == cell.columns)
    })
}

/// By row, the element of each cell.
pub fn tag_table(tagger: &mut Tagger, grid: &Grid) -> Vec<Vec<ElementId>> {
    let table = tagger.block(Role::Table);
    let ends = grid.rows.iter().filter_map(|row| row.cells.last());
    let width = ends.map(|cell| cell.columns.end).max().unwrap_or(0);
    let key = |cell: &Cell| (cell.rows.start, cell.columns.start);
    let mut merged: FxHashMap<_, ElementId> = FxHashMap::default();
    let mut tagged = Vec::with_capacity(grid.rows.len());
    for row in &grid.rows {
        // A row that only continues the cells above is no row to a reader.
        let mut own = None;
        let mut add = |tagger: &mut Tagger, is_header, columns| {
            let parent = *own.get_or_insert_with(|| tagger.add(Some(table), Role::Row));
            let cell = Role::Cell {
                is_header,
                columns,
                rows: 1,
            };
            tagger.add(Some(parent), cell)
        };
        if let Some(first) = row.cells.first().filter(|first| first.columns.start > 0) {
            add(tagger, false, first.columns.start);
        }
        let mut cells = Vec::with_capacity(row.cells.len());
        let mut continued = Vec::new();
        for cell in &row.cells {
            let above = merged.get(&key(cell)).copied();
            continued.extend(above);
            let element = above.unwrap_or_else(|| add(tagger, row.is_header, cell.columns.len()));
            if !cell.continues && cell.rows.len() > 1 && is_straight(grid, cell) {
                merged.insert(key(cell), element);
            }
            cells.push(element);
        }
        if let Some(last) = row.cells.last().filter(|last| last.columns.end < width) {
            add(tagger, false, width - last.columns.end);
        }
        for element in continued.into_iter().filter(|_| own.is_some()) {
            if let Role::Cell { rows, .. } = &mut tagger.structure[element].role {
                *rows += 1;
            }
        }
        tagged.push(cells);
    }
    tagged
}
