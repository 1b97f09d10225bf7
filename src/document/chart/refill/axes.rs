//! Keeping a chart's axes true to its new data.

use super::Draft;
use crate::document::chart::data::Notation;
use crate::document::chart::number_format::is_percentage;
use crate::document::chart::workbook::Values;
use crate::document::chart::{Axis, Chart, Plot, Stacking, new, value};
use crate::xml::Node;

/// A fixed distance between labels that would give more than these is one for other data.
const MOST_STEPS: f64 = 30.0;

/// The format of the series that an axis of values takes its own from.
fn series_format<'a>(axis: Node, plots: &[Plot<'a>]) -> Option<&'a str> {
    let is_along = |plot: &&Plot| plot.axes.is_some_and(|[_, own]| own.0.0.id() == axis.id());
    let plot = plots.iter().find(is_along)?;
    (plot.stacking != Stacking::Percent).then_some(plot.series[0].format)
}

/// What we would write along an axis.
fn usual_code<'a>(axis: Axis<'a>, plots: &[Plot<'a>]) -> Option<String> {
    let notation = Notation::of_code(series_format(axis.0.0, plots)?)?;
    let extent = axis.extent(plots);
    Some(extent.map_or(new::PLAIN.into(), |extent| notation.axis_code(extent)))
}

fn axes<'a>(plots: &[Plot<'a>]) -> Vec<Axis<'a>> {
    let mut axes = Vec::new();
    for axis in plots.iter().filter_map(|plot| plot.axes).flatten() {
        if !axes.contains(&axis) {
            axes.push(axis);
        }
    }
    axes
}

impl Draft {
    pub(super) fn fit_axes(&mut self, old: &Chart, first: &Values) {
        let now = self.chart(&old.part);
        let (before, plots) = (old.plots(), now.plots());
        let area = now.plot_area().into_iter().flat_map(|it| it.0.children());
        for axis in area.filter(|node| node.name().ends_with("Ax")) {
            let mut named = plots.iter().flat_map(|it| it.node.children_named("c:axId"));
            if !named.any(|id| id.attribute("val") == value(axis, "c:axId")) {
                self.tree.detach(axis.id());
            }
        }
        for axis in axes(&plots) {
            let node = axis.0.0;
            let extent = match first {
                Values::Numbers(days, _) if axis.has_dates() => {
                    let days = || days.iter().copied().flatten();
                    (days().reduce(f64::min).zip(days().reduce(f64::max))).map(Into::into)
                }
                _ => axis.extent(&plots),
            };
            if axis.has_dates() && matches!(first, Values::Texts(_)) {
                self.count_categories(node);
            } else if let Some(extent) = extent {
                self.widen(axis, extent, series_format(node, &plots).is_some());
            }
            let (Some(format), Some(source)) =
                (node.child("c:numFmt"), series_format(node, &plots))
            else {
                continue;
            };
            let was = axes(&before)
                .into_iter()
                .find(|own| own.0.0.id() == node.id());
            let was_usual = was.and_then(|own| usual_code(own, &before));
            let code = match axis.number_format() {
                None => Some(source.to_owned()),
                Some(own) if Some(own) == was_usual.as_deref() => usual_code(axis, &plots),
                Some(own) if is_percentage(source) && !is_percentage(own) => {
                    usual_code(axis, &plots)
                }
                Some(_) => None,
            };
            if let Some(code) = code {
                self.tree.set_attribute(format.id(), "formatCode", &code);
            }
        }
    }

    /// Frees what someone fixed for the old data, where it would cut off the new.
    fn widen(&mut self, axis: Axis, [least, most]: [f64; 2], has_values: bool) {
        let (node, [low, high]) = (axis.0.0, axis.bounds());
        let is_plain = has_values || axis.has_dates() || axis.crosses_on_categories().is_some();
        let Some(scaling) = node.child("c:scaling").filter(|_| is_plain) else {
            return;
        };
        if low.is_some_and(|low| least < low) {
            self.remove(scaling.id(), &["c:min"]);
        }
        if high.is_some_and(|high| most > high) {
            self.remove(scaling.id(), &["c:max"]);
        }
        let start = low.filter(|low| *low <= least).unwrap_or(least.min(0.0));
        let is_crowded = |step: f64| (most - start) / step > MOST_STEPS;
        if !axis.has_dates() && axis.log_base().is_none() && axis.step().is_some_and(is_crowded) {
            self.remove(node.id(), &["c:majorUnit", "c:minorUnit"]);
        }
    }

    /// Makes an axis of dates one of names, which it would otherwise show as days of 1900.
    fn count_categories(&mut self, axis: Node) {
        self.tree.rename(axis.id(), "c:catAx");
        self.remove_where(axis.id(), |node| {
            node.name().ends_with("Unit") || matches!(node.name(), "c:min" | "c:max" | "c:numFmt")
        });
    }
}
