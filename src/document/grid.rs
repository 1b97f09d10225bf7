//! A table as a grid: where each cell lies, and what merges make of them.

use std::ops::Range;

use std::rc::Rc;

use super::Document;
use super::view::{Pending, View};
use super::wml::range_key;
use crate::units::Unit;
use crate::xml::{Node, NodeId};

/// Word allows 63 columns. This only keeps an absurd span from costing anything.
const WIDEST_SPAN: i64 = 1000;

#[derive(Debug, Clone)]
pub struct Grid {
    pub table: NodeId,
    pub rows: Vec<Row>,
    pub columns: usize,
    /// In points, from `w:tblGrid`. A damaged table can have fewer than `columns`.
    pub widths: Vec<f32>,
}

#[derive(Debug, Clone)]
pub struct Row {
    pub node: NodeId,
    pub cells: Vec<Cell>,
    /// It is repeated at the top of each page.
    pub is_header: bool,
    /// In points, where it is given.
    pub height: Option<f32>,
}

#[derive(Debug, Clone)]
pub struct Cell {
    pub node: NodeId,
    /// Cells that the old `w:hMerge` joins on to this one.
    pub absorbed: Vec<NodeId>,
    pub columns: Range<usize>,
    /// The rows of the merged cell that this is part of, or just its own.
    pub rows: Range<usize>,
    /// It continues the cell above, whose content is the one that shows.
    pub continues: bool,
}

impl Row {
    fn of(row: Node, index: usize, above: Option<&Row>, view: View) -> Self {
        let properties = view.properties(row);
        Row {
            node: row.id(),
            cells: cells(row, index, above, view),
            is_header: properties.and_then(|own| own.flag("w:tblHeader")) == Some(true),
            height: properties.and_then(|own| own.child("w:trHeight")?.length("w:val", Unit::Twip)),
        }
    }

    fn end(&self) -> usize {
        self.cells.last().map_or(0, |cell| cell.columns.end)
    }

    pub fn cell_at(&self, column: usize) -> Option<&Cell> {
        self.cells
            .iter()
            .find(|cell| cell.columns.contains(&column))
    }
}

impl Grid {
    pub fn of(table: Node, view: View) -> Self {
        let declared = table.child("w:tblGrid").and_then(|grid| view.resolve(grid));
        let widths = declared
            .into_iter()
            .flat_map(|grid| grid.children_named("w:gridCol"));
        let widths: Vec<f32> = widths
            .map(|column| column.length("w:w", Unit::Twip).unwrap_or(0.0))
            .collect();
        let mut rows: Vec<Row> = Vec::new();
        for row in view.rows(table) {
            rows.push(Row::of(row, rows.len(), rows.last(), view));
        }
        // Each cell of a vertical merge learns where it ends from the one below.
        for index in (1..rows.len()).rev() {
            let (above, below) = rows.split_at_mut(index);
            for cell in below[0].cells.iter().filter(|cell| cell.continues) {
                if let Some(upper) = above[index - 1]
                    .cells
                    .iter_mut()
                    .find(|upper| upper.columns.start == cell.columns.start)
                {
                    upper.rows.end = cell.rows.end;
                }
            }
        }
        let used = rows.iter().map(Row::end).max().unwrap_or(0);
        Grid {
            table: table.id(),
            rows,
            columns: used.max(widths.len()),
            widths,
        }
    }

    /// Takes in a change to one child of the table, unless that may reach into other rows.
    fn follow(&mut self, table: Node, child: Node) -> bool {
        let is_there = child.parent() == Some(table);
        let is_shown = is_there
            && View::Final.shows(Pending::of(child))
            && View::Final.cells(child).next().is_some();
        if !child.is("w:tr") {
            return range_key(child).is_some();
        }
        let position = |row: NodeId| self.position(row);
        let known = position(child.id());
        let earlier = std::iter::successors(child.previous(), |row| row.previous())
            .find(|row| row.descendant("w:tc").is_some() && View::Final.shows(Pending::of(*row)));
        let index = match (is_shown, known, earlier) {
            (false, None, _) => return true,
            (false, Some(index), _) => index,
            (true, _, None) => 0,
            (true, _, Some(earlier)) => match self
                .rows
                .get(known.unwrap_or(self.rows.len()).wrapping_sub(1))
                .filter(|row| row.node == earlier.id())
            {
                Some(_) => known.unwrap_or(self.rows.len()),
                None if known.is_some() => return false,
                None => match position(earlier.id()) {
                    Some(above) => above + 1,
                    None => return false,
                },
            },
        };
        let new = is_shown.then(|| {
            Row::of(
                child,
                index,
                index.checked_sub(1).map(|above| &self.rows[above]),
                View::Final,
            )
        });
        let is_merged = |row: &Row| {
            row.cells
                .iter()
                .any(|cell| cell.continues || cell.rows.len() > 1)
        };
        let old = index..index + usize::from(known.is_some());
        let next = table.relative(self.rows.get(old.end).map_or(child.id(), |row| row.node));
        let may_merge = next
            .descendants_where(|node| !node.is("w:p"))
            .any(|node| node.is("w:vMerge"));
        let is_as_wide = |row: &Row| row.end() <= self.widths.len();
        if known.is_some_and(|known| known != index)
            || may_merge
            || !self.rows[old.clone()]
                .iter()
                .chain(&new)
                .all(|row| !is_merged(row) && is_as_wide(row))
        {
            return false;
        }
        let shift = isize::from(new.is_some()) - old.len() as isize;
        let later = index + usize::from(new.is_some());
        self.rows.splice(old, new);
        for cell in self.rows[later..]
            .iter_mut()
            .take_while(|_| shift != 0)
            .flat_map(|row| &mut row.cells)
        {
            cell.rows = cell.rows.start.wrapping_add_signed(shift)
                ..cell.rows.end.wrapping_add_signed(shift);
        }
        true
    }

    pub fn position(&self, row: NodeId) -> Option<usize> {
        self.rows.iter().position(|known| known.node == row)
    }

    /// The cell that shows at a position: the top one of a vertical merge.
    pub fn cell_at(&self, row: usize, column: usize) -> Option<&Cell> {
        self.rows[self.rows.get(row)?.cell_at(column)?.rows.start].cell_at(column)
    }

    /// A `w:tc`'s row, and its place in the grid.
    pub fn locate(&self, cell: NodeId) -> Option<(usize, &Cell)> {
        let is_it = |found: &&Cell| found.node == cell || found.absorbed.contains(&cell);
        self.rows
            .iter()
            .enumerate()
            .find_map(|(index, row)| Some((index, row.cells.iter().find(is_it)?)))
    }
}

fn cells(row: Node, index: usize, above: Option<&Row>, view: View) -> Vec<Cell> {
    let count = |properties: Option<Node>, name: &str, least: i64| {
        properties
            .and_then(|found| found.number_of(name))
            .unwrap_or(least)
            .clamp(least, WIDEST_SPAN) as usize
    };
    let mut column = count(view.properties(row), "w:gridBefore", 0);
    let mut cells: Vec<Cell> = Vec::new();
    for cell in view.cells(row) {
        let properties = view.properties(cell);
        let continued = |merge: &str| {
            properties
                .and_then(|found| found.child(merge))
                .is_some_and(|found| found.val() != Some("restart"))
        };
        let columns = column..column + count(properties, "w:gridSpan", 1);
        column = columns.end;
        if let Some(left) = cells.last_mut().filter(|_| continued("w:hMerge")) {
            left.absorbed.push(cell.id());
            left.columns.end = columns.end;
            continue;
        }
        let upper = above
            .filter(|_| continued("w:vMerge"))
            .and_then(|above| above.cell_at(columns.start))
            .filter(|upper| upper.columns.start == columns.start);
        let rows = upper.map_or(index, |upper| upper.rows.start)..index + 1;
        cells.push(Cell {
            node: cell.id(),
            absorbed: Vec::new(),
            columns,
            rows,
            continues: upper.is_some(),
        });
    }
    cells
}

impl Document {
    /// A table's grid in the final view. After an edit, only the rows that it changed are read again.
    pub fn grid(&self, table: NodeId) -> Rc<Grid> {
        let table = self.node(table);
        let update = |grid: &mut Grid, changed: &[Node]| {
            changed.iter().all(|child| grid.follow(table, *child))
        };
        self.indexes
            .follow(table, update, || Grid::of(table, View::Final))
    }
}

/// Each table's grid, read once.
pub struct Grids {
    view: View,
    known: rustc_hash::FxHashMap<NodeId, Grid>,
}

impl Grids {
    pub fn new(view: View) -> Self {
        Grids {
            view,
            known: Default::default(),
        }
    }

    pub fn of(&mut self, table: Node) -> &Grid {
        self.known
            .entry(table.id())
            .or_insert_with(|| Grid::of(table, self.view))
    }
}

/// The innermost one.
pub fn row_around(node: Node) -> Option<Node> {
    node.ancestor("w:tr")
}
