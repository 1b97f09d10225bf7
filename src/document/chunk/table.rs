//! An HTML table on a Word grid.

use super::dom::Node;
use super::flow::Flow;
use super::look::{Block, Frame, Look, borders, properties, shading};
use crate::document::wml::EDGES;
use crate::error::Result;
use crate::units::Unit;
use crate::xml::Element;

/// HTML's own bound on `colspan`.
const WIDEST_SPAN: i64 = 1000;
/// In points.
const NARROWEST_COLUMN: f32 = 12.0;

struct Row<'a> {
    look: Look,
    is_header: bool,
    slots: Vec<Slot<'a>>,
}

/// The columns that one `w:tc` covers.
#[derive(Clone, Copy)]
struct Slot<'a> {
    start: usize,
    end: usize,
    content: Content<'a>,
    /// How many more rows it reaches into.
    rows_below: usize,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Cell(&'a Node),
    /// The rest of a cell above, and whether that cell has a border.
    Continued(bool),
    /// Fills the gap between a short row and a cell that reaches down into it.
    Filler,
}

/// The columns at which a cell starts, and their widths. A span such as `colspan=100` adds no others.
struct Grid {
    starts: Vec<usize>,
    widths: Vec<f32>,
}

impl Grid {
    fn columns(&self, slot: &Slot) -> std::ops::Range<usize> {
        let column = |edge: usize| self.starts.partition_point(|start| *start < edge);
        column(slot.start)..column(slot.end)
    }
}

impl<'a> Flow<'a> {
    pub fn table(&mut self, table: &Node, look: &Look, frame: &Frame) -> Result<()> {
        let dom = self.dom;
        let mut inner = look.clone();
        inner.block = Block {
            align: None,
            indent: 0.0,
            style: None,
            outline_level: None,
            ..look.block.clone()
        };
        inner.room = look
            .measure(frame.width)
            .unwrap_or(look.room)
            .min(look.room);
        let mut groups = Vec::new();
        for child in dom.children(table) {
            match &*child.name {
                "thead" | "tbody" | "tfoot" => groups.push(child),
                _ => self.node(child, &inner)?,
            }
        }
        self.end_paragraph()?;
        groups.sort_by_key(|group| (&*group.name != "thead", &*group.name == "tfoot"));
        let mut rows = Vec::new();
        for group in groups {
            self.place_group(group, &inner, &mut rows)?;
        }
        if rows.is_empty() {
            return Ok(());
        }
        let grid = self.grid(&rows, inner.room);
        let mut element = empty_table(&grid, look, frame);
        for row in &rows {
            element.children.push(self.row(row, &grid)?);
        }
        self.add_table(element);
        Ok(())
    }

    /// Gives each cell of a row group its columns. No cell reaches past the group's last row.
    fn place_group<'n>(
        &mut self,
        group: &'n Node,
        outer: &Look,
        rows: &mut Vec<Row<'n>>,
    ) -> Result<()>
    where
        'a: 'n,
    {
        let dom = self.dom;
        let (group_look, _) = self.look_of(group, outer);
        let mut above: Vec<Slot> = Vec::new();
        for row in dom.children(group).filter(|row| &*row.name == "tr") {
            let (look, _) = self.look_of(row, &group_look);
            let cells = dom
                .children(row)
                .filter(|cell| matches!(&*cell.name, "td" | "th"));
            let slots = place_row(cells, above);
            self.spend(16 * slots.len() as u64)?;
            above = Vec::new();
            for slot in slots.iter().filter(|slot| slot.rows_below > 0) {
                let content = match slot.content {
                    Content::Cell(cell) => {
                        Content::Continued(self.look_of(cell, &look).1.has_border)
                    }
                    other => other,
                };
                above.push(Slot {
                    content,
                    rows_below: slot.rows_below - 1,
                    ..*slot
                });
            }
            if !slots.is_empty() {
                rows.push(Row {
                    look,
                    is_header: &*group.name == "thead",
                    slots,
                });
            }
        }
        Ok(())
    }

    /// Columns that ask for no width share what the others leave.
    fn grid(&mut self, rows: &[Row], room: f32) -> Grid {
        let mut starts: Vec<_> = rows
            .iter()
            .flat_map(|row| &row.slots)
            .map(|slot| slot.start)
            .collect();
        starts.sort_unstable();
        starts.dedup();
        let mut grid = Grid {
            widths: vec![0.0; starts.len()],
            starts,
        };
        for row in rows {
            for slot in &row.slots {
                let columns = grid.columns(slot);
                if let (Content::Cell(cell), 1) = (slot.content, columns.len()) {
                    let (look, frame) = self.look_of(cell, &row.look);
                    let width = &mut grid.widths[columns.start];
                    *width = width.max(look.measure(frame.width).unwrap_or(0.0));
                }
            }
        }
        let open = grid
            .widths
            .iter()
            .filter(|width| **width == 0.0)
            .count()
            .max(1);
        let share = ((room - grid.widths.iter().sum::<f32>()) / open as f32).max(NARROWEST_COLUMN);
        for width in grid.widths.iter_mut().filter(|width| **width == 0.0) {
            *width = share;
        }
        let scale = (room / grid.widths.iter().sum::<f32>()).min(1.0);
        for width in &mut grid.widths {
            *width = (*width * scale).max(1.0);
        }
        grid
    }

    fn row(&mut self, row: &Row, grid: &Grid) -> Result<Element> {
        let mut cells = Vec::new();
        for slot in &row.slots {
            cells.push(self.cell(slot, &row.look, grid)?);
        }
        let unused = grid.widths.len() - row.slots.last().map_or(0, |last| grid.columns(last).end);
        let children = [
            (unused > 0).then(|| Element::valued("w:gridAfter", unused)),
            row.is_header.then(|| Element::new("w:tblHeader")),
            row.look.block.is_hidden.then(|| Element::new("w:hidden")),
        ];
        Ok(Element::new("w:tr")
            .with_children(properties("w:trPr", children))
            .with_children(cells))
    }

    fn cell(&mut self, slot: &Slot, row: &Look, grid: &Grid) -> Result<Element> {
        let columns = grid.columns(slot);
        let span = columns.len();
        self.spend(span as u64)?;
        let width = grid.widths[columns].iter().sum();
        let mut blocks = Vec::new();
        let mut background = None;
        let (merge, has_border) = match slot.content {
            Content::Cell(cell) => {
                let (mut look, frame) = self.look_of(cell, row);
                background = look.block.background.take();
                look.room = width;
                blocks = self.story_of(cell, &look)?;
                ((slot.rows_below > 0).then_some("restart"), frame.has_border)
            }
            Content::Continued(has_border) => (Some("continue"), has_border),
            Content::Filler => (None, false),
        };
        if blocks.last().is_none_or(|last| last.name != "w:p") {
            blocks.push(Element::new("w:p"));
        }
        let children = [
            Some(measure("w:tcW", width)),
            (span > 1).then(|| Element::valued("w:gridSpan", span)),
            merge.map(|merge| Element::valued("w:vMerge", merge)),
            has_border.then(|| borders("w:tcBorders", &EDGES[..4])),
            background.map(shading),
        ];
        Ok(Element::new("w:tc")
            .with_children(properties("w:tcPr", children))
            .with_children(blocks))
    }
}

/// Sets a row's cells among those that reach down from `above`, with no gap and no overlap.
fn place_row<'a>(cells: impl Iterator<Item = &'a Node>, above: Vec<Slot<'a>>) -> Vec<Slot<'a>> {
    let mut above = above.into_iter().peekable();
    let mut slots = Vec::new();
    let mut column = 0;
    for cell in cells {
        while let Some(slot) = above.next_if(|slot| slot.start == column) {
            column = slot.end;
            slots.push(slot);
        }
        let wanted = column + cell.number("colspan").unwrap_or(1).clamp(1, WIDEST_SPAN) as usize;
        let end = above.peek().map_or(wanted, |next| wanted.min(next.start));
        let rows_below = match cell.number("rowspan") {
            Some(0) => usize::MAX,
            rows => rows.unwrap_or(1).max(1) as usize - 1,
        };
        slots.push(Slot {
            start: column,
            end,
            content: Content::Cell(cell),
            rows_below,
        });
        column = end;
    }
    for slot in above {
        if slot.start > column {
            slots.push(Slot {
                start: column,
                end: slot.start,
                content: Content::Filler,
                rows_below: 0,
            });
        }
        column = slot.end;
        slots.push(slot);
    }
    slots
}

fn measure(name: &'static str, points: f32) -> Element {
    Element::new(name)
        .with("w:w", Unit::Twip.count(points))
        .with("w:type", "dxa")
}

fn empty_table(grid: &Grid, look: &Look, frame: &Frame) -> Element {
    let margins = ["w:left", "w:right"].map(|side| measure(side, 3.0));
    let children = [
        look.block
            .is_right_to_left
            .then(|| Element::new("w:bidiVisual")),
        Some(measure("w:tblW", grid.widths.iter().sum())),
        look.block
            .align
            .filter(|align| *align != "both")
            .map(|align| Element::valued("w:jc", align)),
        frame.has_border.then(|| borders("w:tblBorders", &EDGES)),
        Some(Element::new("w:tblCellMar").with_children(margins)),
    ];
    let column = |width: &f32| Element::new("w:gridCol").with("w:w", Unit::Twip.count(*width));
    let columns = Element::new("w:tblGrid").with_children(grid.widths.iter().map(column));
    Element::new("w:tbl")
        .with_children(properties("w:tblPr", children))
        .with_child(columns)
}
