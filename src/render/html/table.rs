//! Tables, with Word's grid as columns and its merges as spans.

use super::Writer;
use super::css::{Number, Rule};
use crate::content::tree::{Block, Table};
use crate::document::alignment::Alignment;
use crate::document::grid::{Cell, Grid, Row};

fn span(count: usize) -> String {
    if count > 1 {
        count.to_string()
    } else {
        String::new()
    }
}

impl<'a> Writer<'a> {
    pub(super) fn table(&mut self, Table { node, grid, cells }: &Table<'a>) {
        let format = self.reader.styles.table(*node, self.reader.view);
        let widths = format.column_widths(grid, self.width);
        let total: f32 = widths.iter().sum();
        let mut rule = Rule::default();
        rule.set(
            "width",
            format_args!("{}%", Number(100.0 * total / self.width)),
        );
        match format.alignment {
            Alignment::Center => rule.set(
                "margin-inline",
                format_args!("{}%", Number(50.0 - 50.0 * total / self.width)),
            ),
            Alignment::Right => rule.set("margin-inline-start", "auto"),
            _ => rule.length("margin-inline-start", format.indent),
        }
        self.out.open_styled(
            "table",
            "",
            rule,
            &[("dir", if format.right_to_left { "rtl" } else { "" })],
        );
        self.out.raw("<colgroup>");
        for width in &widths {
            let mut rule = Rule::default();
            rule.set("width", format_args!("{}%", Number(100.0 * width / total)));
            self.out.open_styled("col", "", rule, &[]);
        }
        self.out.raw("</colgroup>\n");
        for (row, cells) in grid.rows.iter().zip(cells) {
            self.row(grid, row, cells, &widths);
        }
        self.out.raw("</table>\n");
    }

    fn row(&mut self, grid: &Grid, row: &Row, cells: &[Vec<Block<'a>>], widths: &[f32]) {
        let (is_header, height) = (row.is_header, row.height);
        let mut rule = Rule::default();
        rule.length("height", height.unwrap_or(0.0));
        self.out.open_styled("tr", "", rule, &[]);
        if let Some(first) = row.cells.first().filter(|first| first.columns.start > 0) {
            self.out
                .open("td", &[("colspan", &span(first.columns.start))]);
            self.out.close("td");
        }
        for (cell, blocks) in row
            .cells
            .iter()
            .zip(cells)
            .filter(|(cell, _)| !cell.continues)
        {
            self.cell(
                grid,
                cell,
                blocks,
                if is_header { "th" } else { "td" },
                widths[cell.columns.clone()].iter().sum(),
            );
        }
        self.out.raw("</tr>\n");
    }

    fn cell(
        &mut self,
        grid: &Grid,
        cell: &Cell,
        blocks: &[Block<'a>],
        tag: &'static str,
        width: f32,
    ) {
        let format = self.reader.styles.cell(grid, cell, self.reader.view);
        let spans = [
            ("colspan", &*span(cell.columns.len())),
            ("rowspan", &*span(cell.rows.len())),
        ];
        self.out.open_styled(tag, "", Rule::cell(&format), &spans);
        let inner = (width - format.margins[1] - format.margins[3]).max(1.0);
        let outer = std::mem::replace(&mut self.width, inner);
        self.blocks(blocks);
        self.width = outer;
        self.out.close(tag);
    }
}
