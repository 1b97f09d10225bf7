//! The formatting of tables, rows and cells.

use std::ops::Range;

use serde::Deserialize;

use super::borders::{Borders, put_sides};
use super::{Bounded, Fill, Format, Length};
use crate::document::alignment::Alignment;
use crate::document::grid::Cell;
use crate::document::wml::EDGES;
use crate::units::Unit;
use crate::xml::Element;

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "GivenWidth")]
pub enum ColumnWidth {
    Points(f32),
    /// Of the text's width, from 0 to 1.
    Share(f32),
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a width is points, or a percentage such as \"30%\""
)]
enum GivenWidth {
    Number(f32),
    Text(String),
}

impl TryFrom<GivenWidth> for ColumnWidth {
    type Error = String;

    fn try_from(given: GivenWidth) -> Result<Self, String> {
        let text = match given {
            GivenWidth::Number(points) => points.to_string(),
            GivenWidth::Text(text) => text,
        };
        let number = |digits: &str, most: f32| {
            digits
                .trim()
                .parse::<f32>()
                .ok()
                .filter(|own| (1.0..=most).contains(own))
        };
        match text.strip_suffix('%') {
            Some(digits) => number(digits, 100.0).map(|own| ColumnWidth::Share(own / 100.0)),
            None => number(&text, crate::units::LARGEST_PAGE).map(ColumnWidth::Points),
        }
        .ok_or_else(|| format!("`{text}` is not a width: give points from 1 to 1584, or a percentage such as \"30%\""))
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(
    untagged,
    expecting = "`padding` is points from 0 to 1584: one number, or {top, right, bottom, left}"
)]
enum Padding {
    All(Length),
    Each {
        top: Option<Length>,
        right: Option<Length>,
        bottom: Option<Length>,
        left: Option<Length>,
    },
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum CellAlignment {
    Top,
    #[serde(alias = "middle")]
    Center,
    Bottom,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TablePatch {
    pub widths: Option<Vec<ColumnWidth>>,
    pub alignments: Option<Vec<Alignment>>,
    pub alignment: Option<Alignment>,
    borders: Option<Borders>,
    padding: Option<Padding>,
    fill: Option<Fill>,
    vertical_align: Option<CellAlignment>,
    height: Option<Length>,
    cant_split: Option<bool>,
    pub header_rows: Option<usize>,
    pub style_id: Option<String>,
    /// The keys of paragraphs and runs that a table has none of, for the text in the cells.
    #[serde(flatten)]
    pub text: Format,
}

impl TablePatch {
    fn pad(&self, properties: &mut Element, holder: &'static str, is_backwards: bool) {
        let sides = match self.padding {
            None => return,
            Some(Padding::All(all)) => [Some(all); 4],
            Some(Padding::Each {
                top,
                right,
                bottom,
                left,
            }) if is_backwards => [top, right, bottom, left],
            Some(Padding::Each {
                top,
                right,
                bottom,
                left,
            }) => [top, left, bottom, right],
        };
        let margin = |(own, name): (Option<Length>, &'static str)| {
            Some(
                Element::new(name)
                    .with("w:w", Unit::Twip.count(own?.0))
                    .with("w:type", "dxa"),
            )
        };
        put_sides(
            properties,
            holder,
            sides.into_iter().zip(EDGES).filter_map(margin),
        );
    }

    /// For a patch of the whole table.
    pub fn apply_to_table(&self, properties: &mut Element, is_backwards: bool) {
        if let Some(own) = self.alignment {
            let own = match own {
                Alignment::Justify => Alignment::Left,
                _ if is_backwards => own.mirrored(),
                _ => own,
            };
            properties.put(Element::valued("w:jc", own.name()));
        }
        if let Some(borders) = &self.borders {
            let edges = borders.edges(is_backwards).into_iter().zip(EDGES);
            put_sides(
                properties,
                "w:tblBorders",
                edges.filter_map(|(own, name)| Some(own?.element(name, 0))),
            );
        }
        self.pad(properties, "w:tblCellMar", is_backwards);
    }

    pub fn apply_to_row(&self, properties: &mut Element) {
        if let Some(Bounded(points)) = self.height {
            properties.put(Element::valued("w:trHeight", Unit::Twip.count(points)));
        }
        match self.cant_split {
            Some(true) => properties.put(Element::new("w:cantSplit")),
            Some(false) => properties.remove(&["w:cantSplit"]),
            None => {}
        }
    }

    /// For a cell in the rectangle of `area`, its rows and its columns.
    pub fn apply_to_cell(
        &self,
        properties: &mut Element,
        cell: &Cell,
        area: &[Range<usize>; 2],
        is_whole: bool,
        is_backwards: bool,
    ) {
        if let Some(fill) = self.fill {
            properties.put(fill.element());
        }
        if let Some(own) = self.vertical_align {
            properties.put(Element::valued(
                "w:vAlign",
                ["top", "center", "bottom"][own as usize],
            ));
        }
        if !is_whole || properties.child("w:tcMar").is_some() {
            self.pad(properties, "w:tcMar", is_backwards);
        }
        let Some(edges) = self.borders.as_ref().map(|own| own.edges(is_backwards)) else {
            return;
        };
        let [rows, columns] = area;
        let is_outer = [
            cell.rows.start <= rows.start,
            cell.columns.start <= columns.start,
            cell.rows.end >= rows.end,
            cell.columns.end >= columns.end,
        ];
        // Each cell says its own, since a cell's border wins over the table's, and a style may give it one.
        let border = |side: usize| {
            Some(edges[if is_outer[side] { side } else { 4 + side % 2 }]?.element(EDGES[side], 0))
        };
        put_sides(properties, "w:tcBorders", (0..4).filter_map(border));
    }

    /// For a cell that touches the formatted area, whose `side` is that area's opposite one. Of two borders that meet,
    /// Word draws the heavier, so they have to agree.
    pub fn apply_to_neighbour(&self, properties: &mut Element, side: usize, is_backwards: bool) {
        let border = self
            .borders
            .as_ref()
            .and_then(|own| own.edges(is_backwards)[(side + 2) % 4]);
        put_sides(
            properties,
            "w:tcBorders",
            border.map(|own| own.element(EDGES[side], 0)),
        );
    }
}
