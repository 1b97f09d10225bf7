//! Charts: what one shows, new ones, and new data for an old one.
//!
//! A chart's part caches every value that it draws. Its workbook matters only when someone edits the data
//! in Word, so we read the caches, and write both.

mod axis;
mod data;
mod feature;
mod new;
mod number_format;
mod palette;
mod plot;
mod refill;
mod workbook;

pub use axis::{Axis, Crossing, LabelPlace};
pub use data::{Cell, ChartData};
pub use feature::{Feature, Labels, Legend, Side};
pub use new::ChartType;
pub use number_format::formatted;
pub use palette::usual_color;
pub use plot::{Plot, PlotKind, Series, Stacking};

use super::Document;
use super::drawing::{Drawing, Figure, FigureKind};
use super::wml::is_on;
use crate::xml::{Element, Node, Tree};

/// Word's limit.
const MOST_SERIES: usize = 255;
/// Series times points. A few bytes can claim any number of either.
const MOST_VALUES: usize = 200_000;

pub struct Chart {
    pub part: String,
    tree: Tree,
    /// Word 2007 left out a switch that was off, where later versions take it to be on.
    is_from_2007: bool,
}

impl Figure<'_> {
    /// `None` for a chart that is damaged, or of a kind that Word 2016 added, such as a waterfall.
    pub fn chart(self, document: &Document) -> Option<Chart> {
        let part = self
            .part(document)
            .filter(|_| self.kind == FigureKind::Chart)?;
        let tree = document.package.parse(&part).ok()??;
        let chart = Chart {
            part,
            tree,
            is_from_2007: document.is_from_word_2007(),
        };
        chart.is_readable().then_some(chart)
    }
}

impl Drawing<'_> {
    pub fn chart(self, document: &Document) -> Option<Chart> {
        self.figures().find_map(|figure| figure.chart(document))
    }
}

/// A child that occurs once. The schema has those before and after any that repeat, which can be thousands.
fn property<'a>(parent: Node<'a>, name: &str) -> Option<Node<'a>> {
    const AT_EACH_END: usize = 20;
    let backwards = std::iter::successors(parent.last_child(), |own| own.previous());
    let mut near = (parent.children().take(AT_EACH_END)).chain(backwards.take(AT_EACH_END));
    near.find(|child| child.is(name))
}

fn value<'a>(parent: Node<'a>, name: &str) -> Option<&'a str> {
    property(parent, name)?.attribute("val")
}

/// Strict files write a percent sign after some.
fn number(parent: Node, name: &str) -> Option<f64> {
    parsed(value(parent, name)?.trim_end_matches('%'))
}

fn parsed(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|own: &f64| own.is_finite())
}

fn flag(parent: Node, name: &str) -> Option<bool> {
    Some(property(parent, name)?.attribute("val").is_none_or(is_on))
}

fn setting(name: &'static str, value: impl ToString) -> Element {
    Element::new(name).with("val", value)
}

impl Chart {
    fn is_readable(&self) -> bool {
        let Some(area) = self.plot_area() else {
            return false;
        };
        let series = area
            .0
            .children()
            .flat_map(|plot| plot.children_named("c:ser"));
        let lengths: Vec<usize> = series.map(plot::length).collect();
        let longest = lengths.iter().copied().max().unwrap_or(0);
        (1..=MOST_SERIES).contains(&lengths.len())
            && longest.saturating_mul(lengths.len()) <= MOST_VALUES
    }

    fn child(&self, name: &str) -> Option<Node<'_>> {
        self.tree.root().find(&["c:chart", name])
    }

    /// The whole chart, whose look is its background and its border.
    pub fn space(&self) -> Feature<'_> {
        Feature(self.tree.root())
    }

    pub fn plot_area(&self) -> Option<Feature<'_>> {
        self.child("c:plotArea").map(Feature)
    }

    /// Those that have a series, in the order of the file.
    pub fn plots(&self) -> Vec<Plot<'_>> {
        let children = self.plot_area().into_iter().flat_map(|it| it.0.children());
        children.filter_map(Plot::of).collect()
    }

    pub fn legend(&self) -> Option<Legend<'_>> {
        self.child("c:legend").map(|node| Legend(Feature(node)))
    }

    pub fn heading(&self) -> Option<Feature<'_>> {
        self.child("c:title").map(Feature)
    }

    /// As Word shows it: a chart of one series is titled with its name, unless someone said otherwise.
    pub fn title(&self) -> Option<String> {
        let is_automatic = self.heading().is_some()
            || flag(self.tree.root().child("c:chart")?, "c:autoTitleDeleted") == Some(false);
        let automatic = || match in_order(&self.plots())[..] {
            [only] if is_automatic => Some(only.name.clone()),
            _ => None,
        };
        let title = self.heading().and_then(Feature::words).or_else(automatic);
        title.filter(|text| !text.trim().is_empty())
    }

    pub fn is_smooth(&self, series: &Series) -> bool {
        flag(series.node, "c:smooth").unwrap_or(!self.is_from_2007)
    }

    /// Whether a line goes on across a missing value, and whether that counts as zero.
    pub fn blanks(&self) -> (bool, bool) {
        let shown = self.child("c:dispBlanksAs");
        let shown = shown.map(|node| node.attribute("val").unwrap_or("zero"));
        (shown == Some("span"), shown == Some("zero"))
    }

    /// What it has beside its series, axes, titles and legend.
    pub fn extras(&self) -> impl Iterator<Item = &'static str> {
        let known = [
            ("c:view3D", "depth"),
            ("c:trendline", "trend lines"),
            ("c:errBars", "error bars"),
            ("c:dTable", "data table"),
            ("c:ofPieChart", "second pie"),
            ("c:upDownBars", "up and down bars"),
            ("c:userShapes", "added shapes"),
        ];
        let present = known.into_iter().filter(|it| self.tree.may_contain(it.0));
        present.map(|(_, name)| name)
    }

    /// `combined` where it has several kinds.
    pub fn chart_type(&self) -> &'static str {
        let mut names: Vec<_> = self.plots().iter().map(|it| it.kind.name()).collect();
        names.dedup();
        match names[..] {
            [only] => only,
            _ => "combined",
        }
    }

    /// The first row names the series, and the first column has the categories, or a scatter chart's x values.
    pub fn rows(&self, document: &Document) -> Vec<Vec<Cell>> {
        let plots = self.plots();
        let series = in_order(&plots);
        let corner = series
            .first()
            .and_then(|first| first.corner_address())
            .and_then(|address| workbook::text_at(&document.package, &self.part, &address));
        let names = series.iter().map(|own| own.name.clone());
        let heading = [corner.unwrap_or_default()].into_iter().chain(names);
        let mut rows = vec![Vec::from_iter(heading.map(Cell::Text))];
        // Series of a scatter chart can each have their own x values, and then get their own rows.
        let mut starts: Vec<(&Series, usize)> = Vec::new();
        for (column, own) in (1..).zip(&series) {
            let shared = starts.iter().find(|(other, _)| other.xs == own.xs);
            let start = shared.map_or(rows.len(), |(_, start)| *start);
            starts.push((own, start));
            for point in 0..own.values.len() {
                if rows.len() <= start + point {
                    rows.push(vec![Cell::Blank; series.len() + 1]);
                    rows[start + point][0] = own.category_cell(point);
                }
                rows[start + point][column] = own.value_cell(point);
            }
        }
        rows
    }
}

/// The series of all plots, as the legend and the workbook have them.
fn in_order<'p, 'a>(plots: &'p [Plot<'a>]) -> Vec<&'p Series<'a>> {
    let mut series: Vec<_> = plots.iter().flat_map(|plot| &plot.series).collect();
    series.sort_by_key(|own| own.order);
    series
}
