//! A table: its cells read, its borders settled, its columns sized and its rows placed.

mod columns;
mod placing;
mod rows;
mod tagging;

use std::ops::Range;
use std::rc::Rc;

use super::anchor::Anchor;
use super::blocks::{Block, Blocks, Widths};
use super::borders::thickness;
use super::frames::table_anchor;
use super::paragraph::Paragraph;
use super::setter::{Setter, Surround};
use super::structure::ElementId;
use crate::document::alignment::Alignment;
use crate::document::grid::{self, Grid};
use crate::document::styles::StyleKind;
use crate::document::wml::is_on;
use crate::resolve::format::{Border, ParagraphFormat};
use crate::resolve::tables::{CellFormat, TableFormat};
use crate::units::{LARGEST_PAGE, Unit};
use crate::xml::{Node, NodeId};

pub struct Table {
    format: TableFormat,
    rows: Vec<Row>,
    columns: Vec<columns::Column>,
    /// How many rows repeat at the top of each page.
    header_rows: usize,
    anchor: Option<Anchor>,
    pub widths: Widths,
}

struct Row {
    cells: Vec<Cell>,
    least_height: f32,
    is_exact: bool,
    cannot_split: bool,
    /// The thickest borders along its top, and its bottom.
    borders: [f32; 2],
    /// The largest margins, likewise. All its cells take them.
    margins: [f32; 2],
}

struct Cell {
    node: NodeId,
    columns: Range<usize>,
    /// Of a merged cell, the first part has the content and the format.
    rows: Range<usize>,
    format: CellFormat,
    blocks: Blocks,
    /// The cell below is as wide, and draws the border between them.
    shares_bottom: bool,
}

impl Row {
    fn cell_at(&self, column: usize) -> Option<usize> {
        let index = self
            .cells
            .partition_point(|cell| cell.columns.end <= column);
        self.cells
            .get(index)
            .filter(|cell| cell.columns.contains(&column))
            .map(|_| index)
    }

    fn first_paragraph(&self) -> Option<Rc<Paragraph>> {
        match self.cells.iter().find_map(|cell| cell.blocks.first())? {
            Block::Paragraph(paragraph) => Some(paragraph),
            _ => None,
        }
    }

    fn first_paragraph_asks(&self, asks: impl Fn(&ParagraphFormat) -> bool) -> bool {
        self.first_paragraph()
            .is_some_and(|paragraph| asks(&paragraph.format))
    }

    fn keeps_next(&self) -> bool {
        self.first_paragraph_asks(|format| format.keep_next)
    }
}

impl Table {
    pub fn first_paragraph(&self) -> Option<Rc<Paragraph>> {
        self.rows.first()?.first_paragraph()
    }

    pub fn keeps_next(&self) -> bool {
        self.anchor.is_none() && self.rows.last().is_some_and(Row::keeps_next)
    }

    /// The row and the index of the first part of the cell that covers a place.
    fn origin(&self, row: usize, column: usize) -> Option<(usize, usize)> {
        let part = &self.rows.get(row)?.cells[self.rows.get(row)?.cell_at(column)?];
        Some((part.rows.start, self.rows[part.rows.start].cell_at(column)?))
    }

    fn cell(&self, (row, index): (usize, usize)) -> &Cell {
        &self.rows[row].cells[index]
    }

    /// Gives both cells along each edge the border that wins there, and each row the room for its own.
    fn settle_borders(&mut self) {
        for (row, index) in (0..self.rows.len())
            .flat_map(|row| (0..self.rows[row].cells.len()).map(move |index| (row, index)))
            .collect::<Vec<_>>()
        {
            let cell = self.cell((row, index));
            if cell.rows.start != row || self.format.cell_spacing > 0.0 {
                continue;
            }
            let beside = self
                .origin(row, cell.columns.end)
                .filter(|other| self.cell(*other).rows == cell.rows);
            let below = self
                .origin(cell.rows.end, cell.columns.start)
                .filter(|other| self.cell(*other).columns == cell.columns);
            for (other, own_side, other_side) in [(beside, 1, 3), (below, 2, 0)] {
                let Some(other) = other else { continue };
                let claim = |cell: &Cell, side: usize| {
                    (cell.format.own_borders[side], cell.format.borders[side])
                };
                let winner = stronger(
                    claim(self.cell((row, index)), own_side),
                    claim(self.cell(other), other_side),
                );
                self.rows[other.0].cells[other.1].format.borders[other_side] = winner;
                self.rows[row].cells[index].format.borders[own_side] = winner;
            }
            self.rows[row].cells[index].shares_bottom = below.is_some();
        }
        for row in 0..self.rows.len() {
            let own = self.rows[row]
                .cells
                .iter()
                .filter(|cell| cell.rows.start == row);
            let edges: Vec<_> = own
                .map(|cell| {
                    (
                        cell.rows.end - 1,
                        [0, 2].map(|side| thickness(cell.format.borders[side])),
                    )
                })
                .collect();
            let above = row
                .checked_sub(1)
                .map_or(0.0, |above| self.rows[above].borders[1]);
            self.rows[row].borders[0] =
                edges.iter().map(|(_, [top, _])| *top).fold(above, f32::max);
            for (last, [_, bottom]) in edges {
                self.rows[last].borders[1] = self.rows[last].borders[1].max(bottom);
            }
        }
    }
}

/// Each is whether the cell itself asks for it, and a border. A cell's own outranks the table's, and then the heavier wins.
fn stronger(one: (bool, Option<Border>), other: (bool, Option<Border>)) -> Option<Border> {
    let rank = |(is_own, border): (bool, Option<Border>)| (is_own, thickness(border));
    if rank(other) > rank(one) {
        other.1
    } else {
        one.1
    }
}

impl<'a> Setter<'a> {
    pub(super) fn read_table(&mut self, table: Node<'a>) -> Table {
        let (document, view) = (self.reader.document, self.reader.view);
        let (grid, mut format) = (Grid::of(table, view), self.reader.styles.table(table, view));
        let properties = |row: &grid::Row| view.properties(document.node(row.node));
        let asks = |setter: &Self, row: &grid::Row, name: &str| {
            let property = setter.reader.styles.row_property(&grid, row, name, view);
            property.is_some_and(|own| own.val().is_none_or(is_on))
        };
        if let Some(alignment) = grid
            .rows
            .first()
            .and_then(|row| properties(row)?.value_of("w:jc"))
        {
            format.alignment = Alignment::parse(alignment);
        }
        format.indent = format.indent.clamp(-LARGEST_PAGE, LARGEST_PAGE);
        let mut rows = Vec::with_capacity(grid.rows.len());
        let elements = tagging::tag_table(&mut self.tagger, &grid);
        for (row, elements) in grid.rows.iter().zip(elements) {
            let cells: Vec<Cell> = row
                .cells
                .iter()
                .zip(elements)
                .map(|(cell, element)| self.read_cell(&grid, cell, element))
                .collect();
            self.introduce_neighbours(&cells, rows.is_empty().then_some(table));
            let height = properties(row).and_then(|own| own.child("w:trHeight"));
            let rule = height.and_then(|height| height.attribute("w:hRule"));
            let least_height = height
                .and_then(|height| height.length("w:val", Unit::Twip))
                .filter(|_| rule != Some("auto"))
                .unwrap_or(0.0)
                .clamp(0.0, LARGEST_PAGE);
            rows.push(Row {
                least_height,
                is_exact: rule == Some("exact") && least_height > 0.0,
                cannot_split: asks(self, row, "w:cantSplit"),
                borders: [0.0; 2],
                margins: [0, 2].map(|side| {
                    cells
                        .iter()
                        .map(|cell| cell.format.margins[side])
                        .fold(0.0, f32::max)
                        + format.cell_spacing
                }),
                cells,
            });
        }
        let mut table = Table {
            columns: columns::read(&grid, &rows, &format),
            header_rows: grid
                .rows
                .iter()
                .take_while(|row| asks(self, row, "w:tblHeader"))
                .count()
                % rows.len().max(1),
            anchor: view
                .properties(table)
                .and_then(|own| own.child("w:tblpPr"))
                .map(table_anchor),
            widths: Widths::default(),
            format,
            rows,
        };
        table.settle_borders();
        table.widths = table.content_widths();
        table
    }

    /// Contextual spacing reaches from cell to cell, and the mark at the end of each row counts as a paragraph in the
    /// default style. The source is Word's PDFs. `first_of` is the table, for its first row.
    fn introduce_neighbours(&self, cells: &[Cell], first_of: Option<Node>) {
        let usual = self
            .reader
            .document
            .style_sheet()
            .default(StyleKind::Paragraph)
            .map(|own| own.0.id());
        let style = |block: Option<Block>| match block {
            Some(Block::Paragraph(paragraph)) => paragraph.style,
            _ => usual,
        };
        let above = first_of
            .and_then(Node::previous)
            .filter(|own| own.is("w:p"));
        let start = above.map_or(usual, |own| {
            self.reader.styles.style_of(own, self.reader.view)
        });
        for (index, cell) in cells.iter().enumerate() {
            let before = index
                .checked_sub(1)
                .map_or(start, |own| style(cells[own].blocks.last()));
            let after = style(cells.get(index + 1).and_then(|own| own.blocks.first()));
            cell.blocks.outer_styles.set(Some([before, after]));
        }
    }

    fn read_cell(&mut self, grid: &Grid, cell: &grid::Cell, element: ElementId) -> Cell {
        let (styles, view) = (&self.reader.styles, self.reader.view);
        let mut format = styles.cell(grid, cell, view);
        format.margins = format
            .margins
            .map(|margin| margin.clamp(0.0, LARGEST_PAGE / 4.0));
        if let Some(last) = grid.rows[cell.rows.end - 1]
            .cell_at(cell.columns.start)
            .filter(|last| last.node != cell.node)
        {
            let lowest = styles.cell(grid, last, view);
            if lowest.own_borders[2] {
                (format.borders[2], format.own_borders[2]) = (lowest.borders[2], true);
            }
        }
        let blocks = match cell.continues {
            true => Blocks::default(),
            false => {
                let outer = self.surround;
                let surround = Surround {
                    background: format.shading.or(outer.background),
                    off_grid: outer.off_grid || !self.rules.grid_in_tables && !self.rules.is_modern,
                    in_cell: true,
                    ..outer
                };
                self.read_within(&self.reader.merged_parts(grid, cell), element, surround)
            }
        };
        Cell {
            node: cell.node,
            columns: cell.columns.clone(),
            rows: cell.rows.clone(),
            format,
            blocks,
            shares_bottom: false,
        }
    }
}
