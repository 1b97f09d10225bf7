//! Formatting a table, or some of its rows, columns or cells.

use std::ops::Range;

use crate::document::blocks::Block;
use crate::document::grid::{Cell, Grid};
use crate::document::styles::StyleKind;
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::format::{ColumnWidth, Format, TablePatch};
use crate::error::{Code, Error, Result};
use crate::resolve::styles::Styles;
use crate::units::Unit;
use crate::xml::{Element, NodeId};

/// Tables that Word makes reach into the margins by their cells' own, so this many points more than the text still fit.
const OVERHANG: f32 = 12.0;

/// Some rows, and some grid columns.
pub type Area = [Range<usize>; 2];

/// `w:tblW` or `w:tcW`, as a share from 0 to 1.
pub fn relative_width(name: &'static str, share: f32, is_strict: bool) -> Element {
    let value = match is_strict {
        true => format!("{}%", (share * 100.0).round()),
        false => (share * 5000.0).round().to_string(),
    };
    Element::new(name).with("w:w", value).with("w:type", "pct")
}

fn misfit(message: String, hint: String) -> Error {
    Code::InvalidTableGeometry.error(message, hint)
}

/// The grid columns that a list of `count` values is for: all of them, or just those of the area.
fn columns_for(grid: &Grid, area: &Area, count: usize, name: &str) -> Result<Range<usize>> {
    let fitting = [area[1].clone(), 0..grid.columns]
        .into_iter()
        .find(|own| own.len() == count);
    fitting.ok_or_else(|| {
        misfit(
            format!(
                "`{name}` has {count} values, and the table has {} columns",
                grid.columns
            ),
            format!(
                "Send {} values, or one with a column as the target.",
                grid.columns
            ),
        )
    })
}

impl Editor {
    /// Without an area, the whole table. `room` is the width of the text around it.
    pub fn format_table(
        &mut self,
        grid: &Grid,
        area: Option<Area>,
        patch: &TablePatch,
        room: f32,
    ) -> Result<()> {
        self.enter_controls(grid.table)?;
        let is_whole = area.is_none();
        let area = area.unwrap_or([0..grid.rows.len(), 0..grid.columns]);
        if let Some(name) = &patch.style_id {
            let style = Element::valued("w:tblStyle", self.style_id(name, StyleKind::Table)?);
            self.update_properties(grid.table, |own| own.put(style));
        }
        if is_whole && patch.text.paragraph.sets_direction() {
            let mut effect = Element::new("w:pPr");
            let styles = Styles::new(&self.document);
            patch
                .text
                .paragraph
                .apply_over(&mut effect, &styles, || room);
            let order = Element::flag("w:bidiVisual", styles.runs_backwards(&effect));
            drop(styles);
            self.update_properties(grid.table, |own| own.put(order));
        }
        let is_backwards = Styles::new(&self.document)
            .table(self.node(grid.table), View::Final)
            .right_to_left;
        if is_whole {
            self.update_properties(grid.table, |own| patch.apply_to_table(own, is_backwards));
        }
        if let Some(widths) = &patch.widths {
            self.set_widths(
                grid,
                columns_for(grid, &area, widths.len(), "widths")?,
                widths,
                room,
            )?;
        }
        if let Some(count) = patch.header_rows {
            self.set_header_rows(grid, count)?;
        }
        let aligned = patch
            .alignments
            .as_ref()
            .map(|own| columns_for(grid, &area, own.len(), "alignments"));
        let aligned = aligned.transpose()?.zip(patch.alignments.as_ref());
        let (widths, mut text) = (
            self.column_widths(&Grid::of(self.node(grid.table), View::Final), room),
            patch.text.clone(),
        );
        let overlaps = |one: &Range<usize>, other: &Range<usize>| {
            one.start < other.end && other.start < one.end
        };
        for (index, row) in grid
            .rows
            .iter()
            .enumerate()
            .take(area[0].end + 1)
            .skip(area[0].start.saturating_sub(1))
        {
            if area[0].contains(&index) {
                self.update_properties(row.node, |own| patch.apply_to_row(own));
            }
            for cell in &row.cells {
                let side = match (area[0].contains(&index), overlaps(&cell.columns, &area[1])) {
                    (true, true) => None,
                    (false, true) => Some(if index < area[0].start { 2 } else { 0 }),
                    (true, false) if cell.columns.end == area[1].start => Some(3),
                    (true, false) if cell.columns.start == area[1].end => Some(1),
                    _ => continue,
                };
                if let Some(side) = side {
                    self.update_properties(cell.node, |own| {
                        patch.apply_to_neighbour(own, side, is_backwards)
                    });
                    continue;
                }
                self.update_properties(cell.node, |own| {
                    patch.apply_to_cell(own, cell, &area, is_whole, is_backwards)
                });
                let listed = aligned.as_ref().and_then(|(columns, all)| {
                    all.get(cell.columns.start.checked_sub(columns.start)?)
                });
                text.paragraph.alignment =
                    listed.copied().or(patch.alignment.filter(|_| !is_whole));
                self.format_cell_text(cell, &text, widths[cell.columns.clone()].iter().sum())?;
            }
        }
        Ok(())
    }

    fn format_cell_text(&mut self, cell: &Cell, format: &Format, width: f32) -> Result<()> {
        for block in View::Final.blocks(self.node(cell.node)) {
            if let Block::Paragraph(paragraph) = block {
                self.format_paragraph(
                    &paragraph,
                    format,
                    |_| width - crate::edit::tables::CELL_MARGINS,
                    |_, _| {},
                )?;
            }
        }
        Ok(())
    }

    /// Widths that are all shares keep following the text's width. Any in points fix them all.
    fn set_widths(
        &mut self,
        grid: &Grid,
        columns: Range<usize>,
        given: &[ColumnWidth],
        room: f32,
    ) -> Result<()> {
        let mut widths = self.column_widths(grid, room);
        let former = match Styles::new(&self.document)
            .table(self.node(grid.table), View::Final)
            .width
        {
            crate::resolve::tables::Width::Share(share) => share * room,
            _ => widths.iter().sum(),
        };
        let points = |own: &ColumnWidth| match *own {
            ColumnWidth::Points(points) => points,
            ColumnWidth::Share(share) => share * room,
        };
        let asked: f32 = given.iter().map(points).sum();
        // The other columns share what is left of the table's width.
        let others = widths.iter().sum::<f32>() - widths[columns.clone()].iter().sum::<f32>();
        let rest = (former - asked)
            .max((grid.columns - columns.len()) as f32 * crate::edit::tables::CELL_MARGINS * 2.0);
        widths
            .iter_mut()
            .for_each(|width| *width *= rest / others.max(1.0));
        widths.splice(columns, given.iter().map(points));
        let total: f32 = widths.iter().sum();
        if total > room.max(former) + OVERHANG {
            return Err(misfit(
                format!("the columns would be {total:.0} points wide, and the text is {room:.0}"),
                "Send percentages that add up to at most 100, or make the section landscape first."
                    .into(),
            ));
        }
        let (is_relative, is_strict) = (
            given.iter().all(|own| matches!(own, ColumnWidth::Share(_))),
            self.document.is_strict(),
        );
        let measure = |name: &'static str, points: f32, whole: f32| match is_relative {
            true => relative_width(name, points / whole, is_strict),
            false => Element::new(name)
                .with("w:w", Unit::Twip.count(points))
                .with("w:type", "dxa"),
        };
        self.update_properties(grid.table, |own| {
            own.put(measure("w:tblW", total, room));
            own.put(Element::new("w:tblLayout").with("w:type", "fixed"));
        });
        let cells = grid.rows.iter().flat_map(|row| &row.cells);
        let cells: Vec<NodeId> = cells
            .flat_map(|cell| cell.absorbed.iter().copied().chain([cell.node]))
            .collect();
        for cell in cells {
            self.update_properties(cell, |own| own.put(measure("w:tcW", 0.0, total)));
        }
        self.fit_widths(grid.table, &widths);
        Ok(())
    }

    fn set_header_rows(&mut self, grid: &Grid, count: usize) -> Result<()> {
        if count > grid.rows.len() {
            return Err(misfit(
                format!(
                    "`headerRows` is {count}, and the table has {} rows",
                    grid.rows.len()
                ),
                "Send how many rows at its top repeat on each page.".into(),
            ));
        }
        for (index, row) in grid
            .rows
            .iter()
            .enumerate()
            .filter(|(index, row)| row.is_header != (*index < count))
        {
            self.update_properties(row.node, |own| match index < count {
                true => own.put(Element::new("w:tblHeader")),
                false => own.remove(&["w:tblHeader"]),
            });
        }
        // This is what makes a style give the first row its look.
        self.update_properties(grid.table, |own| {
            if let Some(look) = own
                .children
                .iter_mut()
                .find(|child| child.name == "w:tblLook")
            {
                const FIRST_ROW: u16 = 0x20;
                if let Some(mask) = look
                    .attribute("w:val")
                    .and_then(|mask| u16::from_str_radix(mask, 16).ok())
                {
                    look.set(
                        "w:val",
                        format!(
                            "{:04X}",
                            if count > 0 {
                                mask | FIRST_ROW
                            } else {
                                mask & !FIRST_ROW
                            }
                        ),
                    );
                }
                if look.attribute("w:firstRow").is_some() {
                    look.set("w:firstRow", u8::from(count > 0));
                }
            }
        });
        Ok(())
    }
}
