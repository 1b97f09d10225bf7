//! Adding and removing a table's columns. The grid, the spans and the widths change together.

use crate::document::blocks::{Block, Paragraph, Side};
use crate::document::grid::{Cell, Grid, Row};
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::properties::plain;
use crate::edit::tables::CELL_MARGINS;
use crate::edit::tables::rows::set_count;
use crate::error::Result;
use crate::resolve::styles::Styles;
use crate::units::Unit;
use crate::xml::{Element, NodeId};

/// Gives a width element (`w:tcW` and the like) the length `points`, in the kind of measure that it has.
pub fn set_width(properties: &mut Element, name: &'static str, points: f32, table: f32) {
    let Some(mut width) = properties.child(name).cloned() else {
        return;
    };
    let fiftieths = (5000.0 * points / table.max(1.0)).round();
    match (
        width.attribute("w:type").unwrap_or("dxa"),
        width
            .attribute("w:w")
            .is_some_and(|value| value.ends_with('%')),
    ) {
        ("pct", true) => width.set("w:w", format!("{}%", (fiftieths / 50.0).round())),
        ("pct", false) => width.set("w:w", fiftieths),
        ("dxa", _) => width.set("w:w", Unit::Twip.count(points)),
        _ => {}
    }
    properties.put(width);
}

/// The width of a wide letter or a digit, as a share of the font's size.
const LETTER: f32 = 0.6;

/// In points.
const USUAL_SIZE: f32 = 12.0;

/// In points: how far a table can reach into the margin without looking too wide.
const OVERHANG: f32 = 14.0;

const ROWS_MEASURED: usize = 100;

/// Narrows the columns in proportion, but none below its `least` while the others can spare the room.
fn shrink(widths: &mut [f32], least: &[f32], room: f32) {
    let floors = Vec::from_iter(widths.iter().zip(least).map(|(own, least)| own.min(*least)));
    let total = |scale: f32| -> f32 {
        let all = widths.iter().zip(&floors);
        all.map(|(own, floor)| floor.max(own * scale)).sum()
    };
    let even = (room / widths.iter().sum::<f32>()).min(1.0);
    // No column gives up more than half of its even share.
    let mut scales = (0..=50).map(|step| even * (1.0 - step as f32 / 100.0));
    let scale = scales.find(|own| total(*own) <= room + 0.01);
    for (own, floor) in widths.iter_mut().zip(floors) {
        let narrowed = scale.map_or(*own * even, |scale| floor.max(*own * scale));
        *own = (narrowed * 20.0).floor() / 20.0;
    }
}

/// A column's new cell in one row.
pub struct NewCell {
    pub paragraph: Element,
    /// One that has any cannot be left out where the row does not reach the column.
    pub letters: usize,
}

impl Editor {
    /// A width for every column: the grid's, else that of a cell there, else an equal share of `available`.
    pub fn column_widths(&self, grid: &Grid, available: f32) -> Vec<f32> {
        let of_cell = |cell: &Cell| {
            let width = self
                .node(cell.node)
                .properties()?
                .child("w:tcW")
                .filter(|width| width.attribute("w:type").is_none_or(|kind| kind == "dxa"))?;
            Some(width.length("w:w", Unit::Twip)? / cell.columns.len() as f32)
        };
        let width = |column: usize| {
            let of_cells = grid
                .rows
                .iter()
                .filter_map(move |row| of_cell(row.cell_at(column)?));
            grid.widths
                .get(column)
                .copied()
                .into_iter()
                .chain(of_cells)
                .find(|width| *width > 0.0)
                .unwrap_or(available / grid.columns as f32)
        };
        (0..grid.columns).map(width).collect()
    }

    /// For each column, about what its longest word needs.
    fn least_widths(&self, grid: &Grid) -> Vec<f32> {
        let (styles, mut least) = (Styles::new(&self.document), vec![0.0_f32; grid.columns]);
        let cells = grid
            .rows
            .iter()
            .take(ROWS_MEASURED)
            .flat_map(|row| &row.cells);
        for cell in cells.filter(|own| own.columns.len() == 1) {
            for paragraph in self.node(cell.node).children_named("w:p") {
                let summary = Paragraph::single(paragraph.id()).summary(&self.document);
                let words = summary.haystack.text.split_whitespace();
                let letters = words.map(|own| own.chars().count()).max().unwrap_or(0);
                let list = styles.list_membership(paragraph, View::Final);
                let letters = letters.max(list.map_or(0, |own| 2 * usize::from(own.level) + 3));
                let format = match paragraph.descendant("w:r") {
                    Some(run) => styles.run(run, paragraph, View::Final),
                    None => styles.mark(paragraph, View::Final),
                };
                let needed = CELL_MARGINS + LETTER * format.font_size * letters as f32;
                if let Some(own) = least.get_mut(cell.columns.start) {
                    *own = own.max(needed + styles.paragraph(paragraph, View::Final).indent_left);
                }
            }
        }
        least
    }

    /// A cell, unless it alone in its row has its colour, as one that flags its value does: then the nearest other.
    pub fn unflagged<'g>(&self, row: &'g Row, cell: &'g Cell) -> &'g Cell {
        let fill = |own: &Cell| {
            self.node(own.node)
                .find(&["w:tcPr", "w:shd"])?
                .attribute("w:fill")
                .filter(|own| *own != "auto")
        };
        let others = || row.cells.iter().filter(|own| own.columns != cell.columns);
        let nearest = others().min_by_key(|own| own.columns.start.abs_diff(cell.columns.start));
        let is_odd = |other: &&Cell| {
            fill(other) != fill(cell)
                && others().count() > 1
                && others().all(|own| fill(own) == fill(other))
        };
        nearest.filter(is_odd).unwrap_or(cell)
    }

    /// Adds a column before grid column `boundary`, with `cells` for the rows. It is as wide as the
    /// column on `side` of it, and all shrink if the table would outgrow `available`. Returns the new cells.
    pub fn insert_column(
        &mut self,
        grid: &Grid,
        boundary: usize,
        side: Side,
        cells: Vec<NewCell>,
        available: f32,
    ) -> Result<Vec<NodeId>> {
        self.enter_controls(grid.table)?;
        let mut widths = self.column_widths(grid, available);
        let indent = self
            .node(grid.table)
            .properties()
            .and_then(|found| found.child("w:tblInd")?.length("w:w", Unit::Twip))
            .unwrap_or(0.0);
        let room = (available - indent.max(0.0)).max(widths.iter().sum());
        widths.insert(
            boundary,
            widths[if side == Side::After {
                boundary - 1
            } else {
                boundary
            }],
        );
        if widths.iter().sum::<f32>() > room {
            // A column of short words needs less than a wide neighbour has.
            if let Some(letters) = cells
                .iter()
                .map(|own| own.letters)
                .max()
                .filter(|own| *own > 0)
            {
                let needed = CELL_MARGINS + LETTER * USUAL_SIZE * letters as f32;
                let enough = needed.max(room / widths.len() as f32);
                if widths[boundary] > 1.4 * enough {
                    widths[boundary] = enough;
                }
            }
            let mut least = self.least_widths(grid);
            least.insert(boundary, 0.0);
            shrink(&mut widths, &least, room);
        }

        let mut added = Vec::new();
        for (row, new) in grid.rows.iter().zip(cells) {
            let (first, last) = (&row.cells[0], &row.cells[row.cells.len() - 1]);
            if let Some(cut) = row
                .cell_at(boundary)
                .filter(|cell| cell.columns.start < boundary)
            {
                self.set_span(cut, cut.columns.len() + 1);
                continue;
            }
            let (before, after) = (
                first.columns.start.saturating_sub(boundary),
                boundary.saturating_sub(last.columns.end),
            );
            let margin = if before > 0 {
                "w:gridBefore"
            } else {
                "w:gridAfter"
            };
            if before + after > 0 && new.letters == 0 {
                self.shift_margin(row, margin, 1);
                continue;
            }
            let (left, right) = (
                row.cells.iter().rfind(|cell| cell.columns.end <= boundary),
                row.cells.iter().find(|cell| cell.columns.start >= boundary),
            );
            let (model, side) = match (left, right) {
                (Some(left), _) if side == Side::After || right.is_none() => (left, Side::After),
                _ => (right.unwrap_or(first), Side::Before),
            };
            // A blank cell fills the stretch between a short row and the new column.
            let filler = (before + after > 0).then(|| (before + after, Element::new("w:p")));
            self.shift_margin(row, margin, -((before + after) as i64));
            let mut beside = if side == Side::After {
                model.absorbed.last().copied().unwrap_or(model.node)
            } else {
                model.node
            };
            for (span, paragraph) in filler.into_iter().chain([(1, new.paragraph)]) {
                let cell = self.build(
                    beside,
                    &Element::new("w:tc").with_children([
                        self.cell_properties(self.unflagged(row, model), span),
                        paragraph,
                    ]),
                );
                self.put(cell, self.point_by_item(beside, side));
                if self.tracks() {
                    self.revise(cell, "w:cellIns");
                }
                self.mark_inserted(cell);
                beside = cell;
            }
            added.push(beside);
        }
        self.fit_widths(grid.table, &widths);
        self.touched.blocks.extend(added.first());
        Ok(added)
    }

    /// A cell that spans the column narrows. A row that has no other cell goes too.
    pub fn delete_column(&mut self, grid: &Grid, column: usize, available: f32) -> Result<()> {
        let is_only_cell =
            |row: &Row| matches!(&row.cells[..], [cell] if cell.columns == (column..column + 1));
        if grid.rows.iter().all(is_only_cell) {
            return self.delete_blocks(&[Block::Table(grid.table)]);
        }
        self.enter_controls(grid.table)?;
        let mut widths = self.column_widths(grid, available);
        widths.remove(column);
        for row in &grid.rows {
            match row.cell_at(column) {
                _ if is_only_cell(row) => self.delete_row(row.node),
                Some(cell) if cell.columns.len() > 1 => self.set_span(cell, cell.columns.len() - 1),
                Some(cell) => {
                    self.check_removable(cell.node)?;
                    self.delete_cell(cell.node);
                }
                None => self.shift_margin(
                    row,
                    if column < row.cells[0].columns.start {
                        "w:gridBefore"
                    } else {
                        "w:gridAfter"
                    },
                    -1,
                ),
            }
        }
        self.fit_widths(grid.table, &widths);
        Ok(())
    }

    /// Changes how many grid columns a row leaves out at one end. A short row need not say so, and then stays silent.
    fn shift_margin(&mut self, row: &Row, name: &'static str, by: i64) {
        if let Some(count) = self
            .node(row.node)
            .properties()
            .and_then(|properties| properties.number_of(name))
            .filter(|_| by != 0)
        {
            self.update_properties(row.node, |properties| {
                set_count(
                    properties,
                    name,
                    count.saturating_add(by).max(0) as usize,
                    0,
                )
            });
        }
    }

    /// The old `w:hMerge` gives way to a span.
    pub(in crate::edit) fn set_span(&mut self, cell: &Cell, span: usize) {
        cell.absorbed
            .iter()
            .for_each(|absorbed| self.delete_cell(*absorbed));
        self.update_properties(cell.node, |properties| {
            properties.remove(&["w:hMerge"]);
            set_count(properties, "w:gridSpan", span, 1);
        });
    }

    /// Puts an empty cell beside another, with a pending `record` of its insertion or deletion.
    pub fn add_filler(&mut self, beside: NodeId, side: Side, record: &'static str) {
        let mut properties = plain(self.node(beside).properties(), "w:tcPr");
        properties.remove(&["w:gridSpan", "w:hMerge", "w:vMerge"]);
        let cell = self.build(
            beside,
            &Element::new("w:tc").with_children([properties, Element::new("w:p")]),
        );
        self.put(cell, self.point_by_item(beside, side));
        self.revise(cell, record);
    }

    pub fn delete_cell(&mut self, cell: NodeId) {
        if self.goes_without_trace(cell) {
            return self.remove_cell(cell);
        }
        self.revise(cell, "w:cellDel");
        self.delete_contents(cell);
    }

    pub(in crate::edit) fn set_grid(&mut self, table: NodeId, widths: &[f32]) {
        self.update_child(table, "w:tblGrid", |columns| {
            columns.children = widths
                .iter()
                .map(|width| Element::new("w:gridCol").with("w:w", Unit::Twip.count(*width)))
                .collect()
        });
    }

    pub(super) fn fit_widths(&mut self, table: NodeId, widths: &[f32]) {
        let (grid, total) = (
            Grid::of(self.node(table), View::Final),
            widths.iter().sum::<f32>(),
        );
        let across = |start: usize, end: usize| widths.iter().take(end).skip(start).sum::<f32>();
        self.document.ensure(table, "w:tblPr");
        self.set_grid(table, widths);
        self.update_properties(table, |properties| {
            if properties
                .child("w:tblW")
                .is_some_and(|width| width.attribute("w:type") == Some("dxa"))
            {
                set_width(properties, "w:tblW", total, total);
            }
        });
        for row in &grid.rows {
            self.update_properties(row.node, |properties| {
                set_width(
                    properties,
                    "w:wBefore",
                    across(0, row.cells[0].columns.start),
                    total,
                );
                set_width(
                    properties,
                    "w:wAfter",
                    across(row.cells[row.cells.len() - 1].columns.end, widths.len()),
                    total,
                );
            });
            for cell in &row.cells {
                let share =
                    across(cell.columns.start, cell.columns.end) / (cell.absorbed.len() + 1) as f32;
                for node in cell.absorbed.iter().chain([&cell.node]) {
                    self.update_properties(*node, |properties| {
                        set_width(properties, "w:tcW", share, total)
                    });
                }
            }
        }
    }

    /// Narrows a table that the text's `old` width had room for, and its `new` one has not.
    pub fn narrow_table(&mut self, table: NodeId, [old, new]: [f32; 2]) {
        let grid = Grid::of(self.node(table), View::Final);
        let mut widths = grid.widths.clone();
        let total: f32 = widths.iter().sum();
        let is_relative = self
            .node(table)
            .find(&["w:tblPr", "w:tblW"])
            .is_some_and(|own| own.attribute("w:type") == Some("pct"));
        if is_relative
            || widths.len() != grid.columns
            || grid.rows.is_empty()
            || total <= new + OVERHANG
            || total > old + OVERHANG
        {
            return;
        }
        shrink(&mut widths, &self.least_widths(&grid), new);
        self.fit_widths(table, &widths);
    }

    /// Puts a copy of a cell after another. The grid has to be fitted afterwards.
    pub fn repeat_cell(&mut self, cell: NodeId, after: NodeId) -> Result<NodeId> {
        let copy = self.copy_item(cell, cell)?;
        self.put(copy, self.point_by_item(after, Side::After));
        if self.tracks() {
            self.revise(copy, "w:cellIns");
        }
        self.mark_inserted(copy);
        Ok(copy)
    }

    /// Gives a table as many columns as its longest row has, in the proportions of those cells and at its old width.
    pub fn fit_grid_to_cells(&mut self, table: NodeId) {
        let grid = Grid::of(self.node(table), View::Final);
        let Some(longest) = grid
            .rows
            .iter()
            .max_by_key(|row| row.cells.last().map(|cell| cell.columns.end))
        else {
            return;
        };
        let own = |cell: &Cell| {
            let width = self
                .node(cell.node)
                .find(&["w:tcPr", "w:tcW"])
                .and_then(|own| own.number("w:w"))
                .filter(|own| *own > 0);
            vec![width.unwrap_or(1000) as f32 / cell.columns.len() as f32; cell.columns.len()]
        };
        let shares: Vec<f32> = longest.cells.iter().flat_map(own).collect();
        let scale = grid.widths.iter().sum::<f32>().max(72.0) / shares.iter().sum::<f32>();
        self.fit_widths(
            table,
            &Vec::from_iter(shares.iter().map(|share| share * scale)),
        );
    }
}
