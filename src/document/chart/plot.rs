//! The plots of a chart, each a kind of drawing with its series, and the values that those cache.

use rustc_hash::FxHashMap;

use super::number_format::{Dates, is_date, is_percentage};
use super::{Axis, Cell, Feature, Labels, flag, formatted, number, parsed, property, value};
use crate::document::field::exact;
use crate::xml::Node;

/// Word nests categories no deeper than anyone can read.
const MOST_LEVELS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum PlotKind {
    Column,
    Bar,
    Line,
    Area,
    Pie,
    Doughnut,
    Scatter,
    Bubble,
    Radar,
    Stock,
    Surface,
}

impl PlotKind {
    pub fn name(self) -> &'static str {
        const NAMES: [&str; 11] = [
            "column", "bar", "line", "area", "pie", "doughnut", "scatter", "bubble", "radar",
            "stock", "surface",
        ];
        NAMES[self as usize]
    }

    pub fn is_round(self) -> bool {
        matches!(self, PlotKind::Pie | PlotKind::Doughnut)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stacking {
    None,
    Stacked,
    /// Each stack fills the axis.
    Percent,
}

pub struct Plot<'a> {
    pub(super) node: Node<'a>,
    pub kind: PlotKind,
    pub stacking: Stacking,
    /// That of the categories, then that of the values.
    pub axes: Option<[Axis<'a>; 2]>,
    pub series: Vec<Series<'a>>,
}

impl<'a> Plot<'a> {
    pub(super) fn of(node: Node<'a>) -> Option<Self> {
        let name = node.name().strip_prefix("c:")?.strip_suffix("Chart")?;
        let kind = match name.trim_end_matches("3D") {
            "bar" if value(node, "c:barDir") == Some("bar") => PlotKind::Bar,
            "bar" => PlotKind::Column,
            "line" => PlotKind::Line,
            "area" => PlotKind::Area,
            "pie" | "ofPie" => PlotKind::Pie,
            "doughnut" => PlotKind::Doughnut,
            "scatter" => PlotKind::Scatter,
            "bubble" => PlotKind::Bubble,
            "radar" => PlotKind::Radar,
            "stock" => PlotKind::Stock,
            "surface" => PlotKind::Surface,
            _ => return None,
        };
        let mut series: Vec<_> = node.children_named("c:ser").map(Series::of).collect();
        series.sort_by_key(|own| own.order);
        series.first()?;
        let mut axes = node.children_named("c:axId").take(2).filter_map(|id| {
            let all = node.parent()?.children();
            let mut all = all.filter(|other| other.name().ends_with("Ax"));
            all.find(|axis| value(*axis, "c:axId") == id.attribute("val"))
        });
        let axes = axes.next().zip(axes.next());
        Some(Plot {
            node,
            kind,
            stacking: match value(node, "c:grouping") {
                Some("stacked") => Stacking::Stacked,
                Some("percentStacked") => Stacking::Percent,
                _ => Stacking::None,
            },
            axes: axes.map(|(first, second)| {
                // Some producers name the axis of the values first.
                let is_swapped = first.is("c:valAx") && !second.is("c:valAx");
                let pair = if is_swapped {
                    [second, first]
                } else {
                    [first, second]
                };
                pair.map(|axis| Axis(Feature(axis)))
            }),
            series,
        })
    }

    pub fn points(&self) -> usize {
        let lengths = self.series.iter().map(|own| own.values.len());
        lengths.max().unwrap_or(0)
    }

    /// Whether each point has a colour of its own, and an entry in the legend.
    pub fn varies_colors(&self) -> bool {
        let may = match self.kind {
            PlotKind::Pie | PlotKind::Doughnut => true,
            PlotKind::Column | PlotKind::Bar => {
                matches!(&self.series[..], [only] if only.look().shape().is_none())
            }
            _ => false,
        };
        may && flag(self.node, "c:varyColors") != Some(false)
    }

    fn share(&self, name: &str, usual: f64, [least, most]: [f64; 2]) -> f32 {
        number(self.node, name).unwrap_or(usual).clamp(least, most) as f32 / 100.0
    }

    /// Between the bars of two categories, in widths of a bar.
    pub fn gap(&self) -> f32 {
        self.share("c:gapWidth", 150.0, [0.0, 500.0])
    }

    /// Of the bars of one category, in widths of a bar.
    pub fn overlap(&self) -> f32 {
        let is_stacked = self.stacking != Stacking::None;
        self.share(
            "c:overlap",
            if is_stacked { 100.0 } else { 0.0 },
            [-100.0, 100.0],
        )
    }

    /// As a share of the radius.
    pub fn hole(&self) -> f32 {
        match self.kind {
            PlotKind::Doughnut => self.share("c:holeSize", 50.0, [0.0, 90.0]),
            _ => 0.0,
        }
    }

    /// Where the first slice starts, in degrees clockwise from the top.
    pub fn first_angle(&self) -> f32 {
        100.0 * self.share("c:firstSliceAng", 0.0, [0.0, 360.0])
    }

    /// For each point of each series, the values at which it starts and ends.
    pub fn spans(&self) -> Vec<Vec<Option<[f64; 2]>>> {
        let count = self.points();
        let whole = |point: usize| match self.stacking {
            Stacking::Percent => {
                let values = self.series.iter().filter_map(|own| *own.values.get(point)?);
                values.map(f64::abs).sum::<f64>().max(f64::MIN_POSITIVE)
            }
            _ => 1.0,
        };
        let wholes: Vec<f64> = (0..count).map(whole).collect();
        // Bars that are negative make a stack of their own.
        let has_bars = matches!(self.kind, PlotKind::Column | PlotKind::Bar);
        let mut reached = vec![[0.0; 2]; count];
        let mut span = |series: &Series, point: usize| {
            let own = series.values.get(point).copied().flatten();
            if self.stacking == Stacking::None {
                return own.map(|own| [0.0, own]);
            }
            let own = own.or((!has_bars).then_some(0.0))? / wholes[point];
            let top = &mut reached[point][usize::from(has_bars && own < 0.0)];
            *top += own;
            Some([*top - own, *top]).filter(|_| top.is_finite())
        };
        let all = self.series.iter();
        all.map(|series| (0..count).map(|point| span(series, point)).collect())
            .collect()
    }

    pub fn labels(&self, series: &Series<'a>, point: usize) -> Labels<'a> {
        let own = series.point_labels.get(&point).copied();
        let shared = property(series.node, "c:dLbls").or(property(self.node, "c:dLbls"));
        Labels {
            layers: own.into_iter().chain(shared).map(Feature).collect(),
        }
    }
}

pub struct Series<'a> {
    pub(super) node: Node<'a>,
    pub(super) order: i64,
    /// It decides the colour of a series that names none.
    pub index: usize,
    pub name: String,
    pub values: Vec<Option<f64>>,
    /// Of the values' cells.
    pub format: &'a str,
    /// Of a scatter chart. Without them, the points count from 1.
    pub(super) xs: Option<Vec<Option<f64>>>,
    categories: Vec<String>,
    /// Where the categories are numbers or dates.
    pub category_format: Option<&'a str>,
    point_looks: FxHashMap<usize, Node<'a>>,
    point_labels: FxHashMap<usize, Node<'a>>,
}

pub(super) fn values_of(series: Node<'_>) -> Option<Node<'_>> {
    series.child("c:val").or(series.child("c:yVal"))
}

fn categories_of(series: Node<'_>) -> Option<Node<'_>> {
    series.child("c:cat").or(series.child("c:xVal"))
}

/// The element that lists the points of some values or names.
fn cache(source: Node<'_>) -> Option<Node<'_>> {
    let inner = source.first_child()?;
    match inner.name().ends_with("Lit") {
        true => Some(inner),
        false => inner.children().find(|it| it.name().ends_with("Cache")),
    }
}

fn points(cache: Node<'_>) -> impl Iterator<Item = (usize, &str)> {
    cache.children_named("c:pt").filter_map(|point| {
        let index = usize::try_from(point.number("idx")?).ok()?;
        Some((index, point.child("c:v")?.text()))
    })
}

/// How many points a series has.
pub(super) fn length(series: Node) -> usize {
    let sources = values_of(series).into_iter().chain(categories_of(series));
    let lengths = sources.filter_map(cache).flat_map(|cache| {
        let counted = number(cache, "c:ptCount").map(|count| count as usize);
        points(cache).map(|(index, _)| index + 1).chain(counted)
    });
    lengths.max().unwrap_or(0)
}

fn texts(cache: Option<Node<'_>>, count: usize) -> Vec<&str> {
    let mut texts = vec![""; count];
    for (index, text) in cache.into_iter().flat_map(points) {
        if let Some(own) = texts.get_mut(index) {
            *own = text;
        }
    }
    texts
}

/// A category that is nested in others follows their names, which are stored only where they change.
fn category_names(cache: Option<Node>, count: usize) -> Vec<String> {
    let mut levels = cache.into_iter().flat_map(|it| it.children_named("c:lvl"));
    let own = texts(levels.next().or(cache), count);
    let mut names: Vec<String> = own.into_iter().map(str::to_owned).collect();
    for level in levels.take(MOST_LEVELS) {
        let mut outer = "";
        for (name, text) in names.iter_mut().zip(texts(Some(level), count)) {
            outer = if text.is_empty() { outer } else { text };
            *name = format!("{} {name}", crate::error::excerpt(outer, 255));
            *name = name.trim().to_owned();
        }
    }
    names
}

fn format_of(cache: Node<'_>) -> Option<&str> {
    let own = cache.child("c:formatCode").map(Node::text);
    (cache.name().starts_with("c:num"))
        .then(|| own.filter(|it| !it.is_empty()).unwrap_or("General"))
}

impl<'a> Series<'a> {
    fn of(node: Node<'a>) -> Self {
        let count = length(node);
        let values = values_of(node).and_then(cache);
        let categories = categories_of(node).and_then(cache);
        let category_format = categories.and_then(format_of);
        let numbers = |cache| texts(cache, count).into_iter().map(parsed).collect();
        let name = node.child("c:tx").into_iter().flat_map(Node::descendants);
        let name: Vec<_> = name.filter(|it| it.is("c:v")).map(Node::text).collect();
        let index = number(node, "c:idx").unwrap_or(0.0) as u32 as usize;
        let by_point = |holder: Option<Node<'a>>, name| {
            let own = holder.into_iter().flat_map(|it| it.children_named(name));
            own.filter_map(|own| Some((number(own, "c:idx")? as usize, own)))
                .collect()
        };
        Series {
            node,
            order: number(node, "c:order").unwrap_or(0.0) as i64,
            index,
            name: match node.child("c:tx") {
                Some(_) => name.join(" "),
                None => format!("Series{}", index + 1),
            },
            values: numbers(values),
            format: values.and_then(format_of).unwrap_or("General"),
            xs: (node.child("c:xVal").and(category_format)).map(|_| numbers(categories)),
            categories: match categories {
                Some(_) => category_names(categories, count),
                None => (1..=count).map(|place| place.to_string()).collect(),
            },
            category_format,
            point_looks: by_point(Some(node), "c:dPt"),
            point_labels: by_point(node.child("c:dLbls"), "c:dLbl"),
        }
    }

    pub fn look(&self) -> Feature<'a> {
        Feature(self.node)
    }

    /// Of a point that was formatted apart from the rest.
    pub fn point_look(&self, point: usize) -> Option<Feature<'a>> {
        self.point_looks.get(&point).copied().map(Feature)
    }

    pub fn marker(&self) -> Option<Feature<'a>> {
        self.look().child("c:marker")
    }

    pub fn x(&self, point: usize) -> Option<f64> {
        match &self.xs {
            Some(xs) => *xs.get(point)?,
            None => Some(point as f64 + 1.0),
        }
    }

    /// The number behind a category, such as a date's.
    pub fn category_number(&self, point: usize) -> Option<f64> {
        parsed(self.category_format.and(self.categories.get(point))?)
    }

    /// As it is shown, in `format` if that is given and the category is a number.
    pub fn category(&self, point: usize, format: Option<&str>) -> String {
        match self.category_number(point).zip(self.category_format) {
            Some((number, own)) => self.dates().formatted(number, format.unwrap_or(own)),
            None => self.categories.get(point).cloned().unwrap_or_default(),
        }
    }

    fn dates(&self) -> Dates {
        let space = self.node.ancestor("c:chartSpace");
        match space.and_then(|space| flag(space, "c:date1904")) {
            Some(true) => Dates::From1904,
            _ => Dates::From1900,
        }
    }

    pub(super) fn category_cell(&self, point: usize) -> Cell {
        match (self.category_number(point), self.category_format) {
            (Some(days), Some(format)) if is_date(format) && days.fract() == 0.0 => {
                Cell::Text(self.category(point, Some("yyyy-mm-dd")))
            }
            (Some(x), Some(format)) if self.xs.is_some() => cell(x, format),
            _ => Cell::Text(self.category(point, None)),
        }
    }

    pub(super) fn value_cell(&self, point: usize) -> Cell {
        self.values[point].map_or(Cell::Blank, |own| cell(own, self.format))
    }

    /// The cell that is over its categories and beside its name, as `Sheet1!A1`.
    pub(super) fn corner_address(&self) -> Option<String> {
        let first_cell = |source: Node<'a>| {
            let (sheet, range) = source.descendant("c:f")?.text().rsplit_once('!')?;
            let (column, row) = range
                .split(':')
                .next()?
                .strip_prefix('$')?
                .split_once('$')?;
            Some((sheet, column, row))
        };
        let (sheet, name_column, name_row) = first_cell(self.node.child("c:tx")?)?;
        let (_, column, row) = first_cell(categories_of(self.node)?)?;
        let (_, value_column, _) = first_cell(values_of(self.node)?)?;
        Some(match value_column == name_column {
            true => format!("{sheet}!{column}{name_row}"),
            false => format!("{sheet}!{name_column}{row}"),
        })
    }
}

/// A share that the chart shows as a percentage reads as one, so that its new value is sent as one.
fn cell(value: f64, format: &str) -> Cell {
    match is_percentage(format) {
        true => Cell::Text(formatted(exact(value * 100.0), "General") + "%"),
        false => Cell::Number(exact(value)),
    }
}
