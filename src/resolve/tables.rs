//! Table styles, whose formatting depends on where a cell lies, and the effective format of tables and cells.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::format::{Border, Sides, side};
use super::styles::{Inherited, Styles};
use crate::document::alignment::Alignment;
use crate::document::blocks::container;
use crate::document::color::Color;
use crate::document::grid::{Cell, Grid, Row};
use crate::document::styles::StyleKind;
use crate::document::view::View;
use crate::document::wml::is_on;
use crate::units::{LARGEST_PAGE, Unit};
use crate::xml::{Node, NodeId};

/// The regions that a style can format, each overriding those before it. A cell's are a set of bits in this order.
const REGIONS: [&str; 13] = [
    "wholeTable",
    "band1Vert",
    "band2Vert",
    "band1Horz",
    "band2Horz",
    "firstCol",
    "lastCol",
    "firstRow",
    "lastRow",
    "nwCell",
    "neCell",
    "swCell",
    "seCell",
];

pub(super) struct TableStyling<'a> {
    pub style: Rc<Inherited<'a>>,
    regions: FxHashMap<NodeId, u16>,
}

impl<'a> TableStyling<'a> {
    /// The `w:style` and `w:tblStylePr` elements that reach a cell in these regions, the weakest first.
    pub fn layers(&self, regions: u16) -> impl Iterator<Item = Node<'a>> {
        let chain = self.style.chain.iter().copied();
        let names = (0..REGIONS.len())
            .filter(move |bit| regions & (1 << bit) != 0)
            .map(|bit| REGIONS[bit]);
        chain.clone().chain(names.flat_map(move |name| {
            chain.clone().filter_map(move |style| {
                style
                    .children_named("w:tblStylePr")
                    .find(|part| part.attribute("w:type") == Some(name))
            })
        }))
    }

    /// The `w:tblPr` of each style and then the table's own.
    fn properties(&self, table: Node<'a>, view: View) -> impl DoubleEndedIterator<Item = Node<'a>> {
        let styles = self.style.chain.iter();
        styles
            .filter_map(|style| style.child("w:tblPr"))
            .chain(view.properties(table))
    }

    fn locate_cells(&mut self, table: Node<'a>, view: View) {
        let nearest = |name: &str| {
            let mut layers = self.properties(table, view).rev();
            layers.find_map(|layer| layer.child(name))
        };
        let look = nearest("w:tblLook");
        let mask = look
            .and_then(|look| u16::from_str_radix(look.val()?, 16).ok())
            .unwrap_or(if look.is_some() { 0 } else { 0x04A0 });
        let asks = |attribute: &str, bit: u16| {
            look.and_then(|look| look.attribute(attribute))
                .map_or(mask & bit != 0, is_on)
        };
        let band = |name: &str| {
            let size = nearest(name).and_then(|size| size.number("w:val"));
            size.unwrap_or(1).max(1) as usize
        };
        let (rows, columns) = (band("w:tblStyleRowBandSize"), band("w:tblStyleColBandSize"));
        let (first_row, last_row) = (asks("w:firstRow", 0x20), asks("w:lastRow", 0x40));
        let (first_column, last_column) =
            (asks("w:firstColumn", 0x80), asks("w:lastColumn", 0x100));
        let (row_bands, column_bands) = (!asks("w:noHBand", 0x200), !asks("w:noVBand", 0x400));
        let grid = Grid::of(table, view);
        for (y, row) in grid.rows.iter().enumerate() {
            for (x, cell) in row.cells.iter().enumerate() {
                let (top, bottom) = (first_row && y == 0, last_row && y + 1 == grid.rows.len());
                let left = first_column && x == 0;
                let right = last_column && x + 1 == row.cells.len();
                let stripe = |banded: bool, index: usize, skipped: bool, size: usize| {
                    banded.then(|| (index - usize::from(skipped)) / size % 2)
                };
                let across = stripe(row_bands && !top && !bottom, y, first_row, rows);
                let down = stripe(column_bands && !left && !right, x, first_column, columns);
                let within = [
                    true,
                    down == Some(0),
                    down == Some(1),
                    across == Some(0),
                    across == Some(1),
                    left,
                    right,
                    top,
                    bottom,
                    top && left,
                    top && right,
                    bottom && left,
                    bottom && right,
                ];
                let bits = within.into_iter().rev();
                let regions = bits.fold(0, |bits, bit| bits << 1 | u16::from(bit));
                self.regions.insert(cell.node, regions);
            }
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct TableFormat {
    pub alignment: Alignment,
    pub indent: f32,
    pub width: Width,
    pub right_to_left: bool,
    /// Its columns take no notice of what is in them.
    pub is_fixed: bool,
    /// Around each cell.
    pub cell_spacing: f32,
}

/// The width that a table or a cell asks for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Width {
    #[default]
    Automatic,
    Points(f32),
    /// Of the text's width, or of the table's.
    Share(f32),
}

impl Width {
    fn read(width: Node) -> Self {
        let points = width.length("w:w", Unit::Twip).filter(|points| {
            *points > 0.0 && matches!(width.attribute("w:type"), None | Some("dxa"))
        });
        match (share(width), points) {
            (Some(share), _) => Width::Share(share.min(2.0)),
            (_, Some(points)) => Width::Points(points.min(LARGEST_PAGE)),
            _ => Width::Automatic,
        }
    }

    pub fn of(self, whole: f32) -> Option<f32> {
        match self {
            Width::Automatic => None,
            Width::Points(points) => Some(points),
            Width::Share(share) => Some(share * whole),
        }
    }
}

impl TableFormat {
    /// A positive width for every column. Those that the grid does not give share the space that is left.
    pub fn column_widths(&self, grid: &Grid, available: f32) -> Vec<f32> {
        let declared = |column: usize| {
            grid.widths
                .get(column)
                .copied()
                .filter(|width| *width > 0.0)
        };
        let known: Vec<f32> = (0..grid.columns).filter_map(declared).collect();
        let rest =
            (available - known.iter().sum::<f32>()) / (grid.columns - known.len()).max(1) as f32;
        let widths = (0..grid.columns)
            .map(|column| declared(column).unwrap_or(rest.max(18.0)).min(LARGEST_PAGE));
        let total: f32 = widths.clone().sum();
        let scale = match self.width {
            Width::Share(share) => share * available / total,
            _ => 1.0,
        };
        widths.map(|width| width * scale).collect()
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct CellFormat {
    pub borders: Sides<Option<Border>>,
    pub margins: Sides<f32>,
    pub shading: Option<Color>,
    pub alignment: CellAlignment,
    /// The sides about which the cell, or its region, says something. They outrank a neighbour's that come from the table.
    pub own_borders: Sides<bool>,
    pub width: Width,
    pub no_wrap: bool,
    /// By how many degrees its text is turned, clockwise.
    pub turn: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum CellAlignment {
    #[default]
    Top,
    Middle,
    Bottom,
}

const USUAL_CELL_MARGINS: Sides<f32> = [0.0, 5.4, 0.0, 5.4];

impl<'a> Styles<'a> {
    fn styling(&self, table: Node, view: View) -> Rc<TableStyling<'a>> {
        let table = self.document.node(table.id());
        let resolve = || {
            let id = view
                .properties(table)
                .and_then(|own| own.value_of("w:tblStyle"));
            let mut styling = TableStyling {
                style: self.style(StyleKind::Table, id, view),
                regions: FxHashMap::default(),
            };
            let is_conditional = |style: &Node| style.child("w:tblStylePr").is_some();
            if styling.style.chain.iter().any(is_conditional) {
                styling.locate_cells(table, view);
            }
            Rc::new(styling)
        };
        let mut tables = self.tables.borrow_mut();
        let styling = tables.entry((table.id(), view)).or_insert_with(resolve);
        styling.clone()
    }

    /// The table that a paragraph is directly in, and the regions of its cell.
    pub(super) fn table_context(
        &self,
        paragraph: Node,
        view: View,
    ) -> Option<(Rc<TableStyling<'a>>, u16)> {
        let cell = container(paragraph).filter(|container| container.is("w:tc"))?;
        let styling = self.styling(cell.ancestor("w:tbl")?, view);
        let regions = styling.regions.get(&cell.id()).copied().unwrap_or(0);
        Some((styling, regions))
    }

    pub fn table(&self, table: Node<'a>, view: View) -> TableFormat {
        let mut format = TableFormat::default();
        let styling = self.styling(table, view);
        for property in styling.properties(table, view).flat_map(Node::children) {
            match property.name() {
                "w:jc" => format.alignment = Alignment::parse(property.val().unwrap_or("")),
                "w:tblInd" => format.indent = property.length("w:w", Unit::Twip).unwrap_or(0.0),
                "w:bidiVisual" => format.right_to_left = property.val().is_none_or(is_on),
                "w:tblW" => format.width = Width::read(property),
                "w:tblLayout" => format.is_fixed = property.attribute("w:type") == Some("fixed"),
                "w:tblCellSpacing" => {
                    format.cell_spacing = Width::read(property).of(0.0).unwrap_or(0.0)
                }
                _ => {}
            }
        }
        format
    }

    /// A row's own property of this name, or else the one that its table's style gives it.
    pub fn row_property(&self, grid: &Grid, row: &Row, name: &str, view: View) -> Option<Node<'a>> {
        let styling = self.styling(self.document.node(grid.table), view);
        let regions = row
            .cells
            .first()
            .and_then(|cell| styling.regions.get(&cell.node));
        let styles = styling
            .layers(regions.copied().unwrap_or(0))
            .filter_map(|layer| layer.child("w:trPr"));
        styles
            .chain(view.properties(self.document.node(row.node)))
            .filter_map(|own| own.child(name))
            .last()
    }

    pub fn cell(&self, grid: &Grid, cell: &Cell, view: View) -> CellFormat {
        let (table, row) = (self.document.node(grid.table), &grid.rows[cell.rows.start]);
        let styling = self.styling(table, view);
        let on_edge = [
            cell.rows.start == 0,
            row.cells.last().is_some_and(|last| last.node == cell.node),
            cell.rows.end == grid.rows.len(),
            row.cells
                .first()
                .is_some_and(|first| first.node == cell.node),
        ];
        let mut format = CellFormat {
            margins: USUAL_CELL_MARGINS,
            ..CellFormat::default()
        };
        let mut apply = |properties: Option<Node>, outer: Sides<bool>| {
            for property in properties.into_iter().flat_map(Node::children) {
                self.apply_to_cell(&mut format, property, outer);
            }
        };
        let regions = styling.regions.get(&cell.node).copied().unwrap_or(0);
        let exceptions = self.document.node(row.node).child("w:tblPrEx");
        for properties in styling.properties(table, view) {
            apply(Some(properties), on_edge);
        }
        for layer in styling.layers(regions) {
            let [top, right, bottom, left] = on_edge;
            let outer = match layer.attribute("w:type").unwrap_or("") {
                "firstRow" | "lastRow" | "band1Horz" | "band2Horz" => [true, right, true, left],
                "firstCol" | "lastCol" | "band1Vert" | "band2Vert" => [top, true, bottom, true],
                corner if corner.ends_with("Cell") => [true; 4],
                _ => on_edge,
            };
            apply(layer.child("w:tcPr"), outer);
        }
        apply(exceptions.and_then(|found| view.resolve(found)), on_edge);
        apply(view.properties(self.document.node(cell.node)), [true; 4]);
        format
    }

    /// `outer` says which of the cell's sides lie on the edge of the region that `property` formats.
    fn apply_to_cell(&self, format: &mut CellFormat, property: Node, outer: Sides<bool>) {
        match property.name() {
            "w:tblBorders" | "w:tcBorders" => {
                for border in property.children() {
                    let reaches = |index: &usize| match border.name() {
                        "w:insideH" => !outer[*index] && matches!(index, 0 | 2),
                        "w:insideV" => !outer[*index] && matches!(index, 1 | 3),
                        name => outer[*index] && side(name) == Some(*index),
                    };
                    for index in (0..4).filter(reaches) {
                        format.borders[index] = Border::read(border, &self.theme);
                        format.own_borders[index] = property.is("w:tcBorders");
                    }
                }
            }
            "w:tblCellMar" | "w:tcMar" => {
                for margin in property.children() {
                    if let Some(side) = side(margin.name()) {
                        format.margins[side] = margin.length("w:w", Unit::Twip).unwrap_or(0.0);
                    }
                }
            }
            "w:shd" => format.shading = self.theme.shading(property),
            "w:tcW" => format.width = Width::read(property),
            "w:noWrap" => format.no_wrap = property.val().is_none_or(is_on),
            "w:textDirection" => {
                format.turn = match property.val() {
                    Some("btLr" | "lr") => -90.0,
                    Some("tbRl" | "tbRlV" | "tbLrV" | "rl" | "rlV" | "lrV") => 90.0,
                    _ => 0.0,
                }
            }
            "w:vAlign" => {
                format.alignment = match property.val() {
                    Some("center") => CellAlignment::Middle,
                    Some("bottom") => CellAlignment::Bottom,
                    _ => CellAlignment::Top,
                }
            }
            _ => {}
        }
    }
}

/// A width in fiftieths of a percent, or written as `50%`, as a share of 1.
fn share(width: Node) -> Option<f32> {
    let value = width.attribute("w:w")?.trim();
    let share = match value.strip_suffix('%') {
        Some(percent) => percent.parse::<f32>().ok()? / 100.0,
        None if width.attribute("w:type") == Some("pct") => value.parse::<f32>().ok()? / 5000.0,
        None => return None,
    };
    (share.is_finite() && share > 0.0).then_some(share)
}
