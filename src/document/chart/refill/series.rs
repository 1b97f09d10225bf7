//! Giving each column of new data a series of the chart, with that one's look.

use super::Draft;
use crate::document::chart::workbook::{Values, name_address, values_address};
use crate::document::chart::{Chart, ChartData, Series, in_order, number, setting};
use crate::xml::{Element, Node, NodeId};

/// The children of a series that come before its values.
const BEFORE_VALUES: [&str; 14] = [
    "c:idx",
    "c:order",
    "c:tx",
    "c:spPr",
    "c:invertIfNegative",
    "c:pictureOptions",
    "c:marker",
    "c:explosion",
    "c:dPt",
    "c:dLbls",
    "c:trendline",
    "c:errBars",
    "c:cat",
    "c:xVal",
];

/// The element `name`, which names cells and caches what they hold.
fn source(name: &'static str, address: &str, values: &Values) -> Element {
    let (reference, cache, format, texts): (_, _, _, Vec<_>) = match values {
        Values::Texts(texts) => {
            let texts = texts.iter().map(|text| Some(text.clone()));
            ("c:strRef", "c:strCache", None, texts.collect())
        }
        Values::Numbers(numbers, format) => {
            let texts = numbers.iter().map(|own| own.map(|own| own.to_string()));
            ("c:numRef", "c:numCache", Some(format), texts.collect())
        }
    };
    let points = texts.iter().enumerate().filter_map(|(index, text)| {
        let text = Element::new("c:v").with_text(text.as_ref()?);
        Some(Element::new("c:pt").with("idx", index).with_child(text))
    });
    let cache = Element::new(cache)
        .with_children(format.map(|code| Element::new("c:formatCode").with_text(code)))
        .with_child(setting("c:ptCount", texts.len()))
        .with_children(points);
    let reference = Element::new(reference).with_child(Element::new("c:f").with_text(address));
    Element::new(name).with_child(reference.with_child(cache))
}

/// The old series for each new one: that of its name, or else the next that is left.
fn predecessors<'p, 'a>(
    mut old: Vec<&'p Series<'a>>,
    data: &ChartData,
) -> Vec<Option<&'p Series<'a>>> {
    let mut found = Vec::new();
    for new in &data.series {
        let place = old.iter().position(|own| own.name == new.name);
        found.push(place.map(|place| old.remove(place)));
    }
    let mut left = old.into_iter();
    let found = found.into_iter();
    found.map(|own| own.or_else(|| left.next())).collect()
}

impl Draft {
    /// Returns the columns of the workbook after the first.
    pub(super) fn set_series(
        &mut self,
        old: &Chart,
        data: &ChartData,
        first: &Values,
    ) -> Vec<Values> {
        let plots = old.plots();
        let all = in_order(&plots);
        let kept = predecessors(all.clone(), data);
        let mut indexes: Vec<usize> = kept.iter().flatten().map(|own| own.index).collect();
        for gone in &all {
            if !kept.iter().flatten().any(|own| own.node == gone.node) {
                self.tree.detach(gone.node.id());
            }
        }
        // In a combined chart, more series join the main plot, and not the line that is laid over it.
        let model = &plots[0].series[plots[0].series.len() - 1];
        let mut previous = model.node.id();
        let mut nodes = Vec::new();
        for own in &kept {
            nodes.push(own.map(|own| own.node.id()).unwrap_or_else(|| {
                let index = (0..).find(|it| !indexes.contains(it)).unwrap_or_default();
                indexes.push(index);
                previous = self.duplicate(model.node.id(), previous);
                self.put(previous, &setting("c:idx", index), &[]);
                self.remove_where(previous, |node| {
                    matches!(node.name(), "c:dLbl" | "c:trendline")
                });
                if !plots[0].kind.is_round() {
                    self.remove(previous, &["c:dPt"]);
                    self.recolor(previous, index);
                }
                previous
            }));
        }
        let mut columns = Vec::new();
        for (place, ((node, own), new)) in nodes.into_iter().zip(kept).zip(&data.series).enumerate()
        {
            let like = own.unwrap_or(model);
            let format = new.format_after(like.format, &like.values);
            let values = Values::Numbers(new.values.clone(), format);
            let [across, along] = match data.xs {
                Some(_) => ["c:xVal", "c:yVal"],
                None => ["c:cat", "c:val"],
            };
            self.put(node, &setting("c:order", place), &BEFORE_VALUES[..1]);
            let name = Values::Texts(vec![new.name.clone()]);
            let name = source("c:tx", &name_address(place + 1), &name);
            self.put(node, &name, &BEFORE_VALUES[..2]);
            for (name, column, values) in [(across, 0, first), (along, place + 1, &values)] {
                let address = values_address(column, data.points());
                self.put(node, &source(name, &address, values), &BEFORE_VALUES);
            }
            self.fit_points(node, like, &new.values, data);
            columns.push(values);
        }
        for plot in &plots {
            if self.child(plot.node.id(), "c:ser").is_none() {
                self.tree.detach(plot.node.id());
            }
        }
        columns
    }

    /// Drops the looks of points that are gone, and words that were typed for another value.
    fn fit_points(
        &mut self,
        series: NodeId,
        old: &Series,
        values: &[Option<f64>],
        data: &ChartData,
    ) {
        self.remove_where(series, |node| {
            let point = number(node, "c:idx").unwrap_or(0.0) as usize;
            let is_same = || {
                old.values.get(point) == values.get(point)
                    && old.category_cell(point).to_string() == data.categories[point]
            };
            match node.name() {
                "c:dPt" | "c:dLbl" if point >= values.len() => true,
                "c:dLbl" => node.child("c:tx").is_some() && !is_same(),
                _ => false,
            }
        });
        // Where every slice had a colour of its own, so do the new ones.
        let count = old.values.len();
        let is_round = (old.node.parent()).is_some_and(|plot| plot.child("c:axId").is_none());
        let looks = self.select(series, |node| node.is("c:dPt"));
        if let Some(&model) = looks.last().filter(|_| is_round && looks.len() == count) {
            let mut previous = model;
            for point in count..values.len() {
                previous = self.duplicate(model, previous);
                self.put(previous, &setting("c:idx", point), &[]);
                self.recolor(previous, point);
            }
        }
    }

    /// Gives the palette's colour at `index` to all that has the main colour of a series or a slice.
    fn recolor(&mut self, root: NodeId, index: usize) {
        let colors = self.select(root, |node| {
            node.name().ends_with("Clr") && node.ancestor("c:dLbls").is_none()
        });
        let Some(main) = colors.first().map(|first| self.tree.node(*first)) else {
            return;
        };
        let main = main.attribute("val").map(str::to_owned);
        for color in colors {
            let old = self.tree.node(color);
            let Some(parent) = old
                .parent()
                .filter(|_| old.attribute("val") == main.as_deref())
            else {
                continue;
            };
            let effects = old.children().filter(|it| !it.name().starts_with("a:lum"));
            let new = self.palette.color(index);
            let new = new.with_children(effects.map(Node::to_element));
            let (parent, new) = (parent.id(), self.tree.build(&new));
            self.tree.insert(new, parent, Some(color));
            self.tree.detach(color);
        }
    }
}
