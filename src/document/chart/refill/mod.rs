//! New data for a chart. Its look stays, its caches and its workbook agree, and nothing of the old data is left.

mod axes;
mod series;
mod titles;

use super::number_format::is_date;
use super::palette::Palette;
use super::workbook::{self, Values};
use super::{Chart, ChartData, PlotKind, in_order, new, setting};
use crate::document::Document;
use crate::error::{Code, Result};
use crate::xml::{Element, Node, NodeId, Tree};

/// A chart's tree while it is rewritten. Its nodes keep their ids, so what was read from the old chart still names them.
struct Draft {
    tree: Tree,
    palette: Palette,
}

impl Draft {
    fn child(&self, parent: NodeId, name: &str) -> Option<NodeId> {
        self.tree.node(parent).child(name).map(Node::id)
    }

    fn select(&self, root: NodeId, wanted: impl Fn(Node) -> bool) -> Vec<NodeId> {
        let all = self.tree.node(root).descendants();
        all.filter(|node| wanted(*node)).map(Node::id).collect()
    }

    fn remove_where(&mut self, root: NodeId, is_unwanted: impl Fn(Node) -> bool) {
        for node in self.select(root, is_unwanted) {
            self.tree.detach(node);
        }
    }

    fn remove(&mut self, parent: NodeId, names: &[&str]) {
        let children = self.tree.node(parent).children();
        let children = children.filter(|child| names.contains(&child.name()));
        for child in Vec::from_iter(children.map(Node::id)) {
            self.tree.detach(child);
        }
    }

    /// Puts `element` in the place of any child of its name, after those that the schema has `earlier`.
    fn put(&mut self, parent: NodeId, element: &Element, earlier: &[&str]) -> NodeId {
        self.remove(parent, &[&element.name]);
        let next =
            (self.tree.node(parent).children()).find(|child| !earlier.contains(&child.name()));
        let (next, new) = (next.map(Node::id), self.tree.build(element));
        self.tree.insert(new, parent, next);
        new
    }

    /// A copy of `model` that follows `previous`. Extensions hold ids that no two elements may share.
    fn duplicate(&mut self, model: NodeId, previous: NodeId) -> NodeId {
        let copy = self.tree.copy(model);
        let previous = self.tree.node(previous);
        if let Some(parent) = previous.parent().map(Node::id) {
            let next = previous.next().map(Node::id);
            self.tree.insert(copy, parent, next);
        }
        self.remove_where(copy, |node| node.is("c:extLst"));
        copy
    }

    fn chart(&self, part: &str) -> Chart {
        Chart {
            part: part.to_owned(),
            tree: self.tree.clone(),
            is_from_2007: false,
        }
    }
}

/// Whatever else names a cell would name the wrong one, and caches old data: hidden series, labels and error bars
/// that come from a range, and a pivot table.
fn is_bound_to_old_cells(node: Node) -> bool {
    let is_data = |inner: Node| matches!(inner.local_name(), "f" | "sqref" | "v");
    match node.name() {
        "c:ext" | "c:errBars" | "c:dLbl" => node.descendants().any(is_data),
        name => matches!(name, "c:pivotSource" | "c:pivotFmts"),
    }
}

/// The first column of the workbook. Dates and numbers stay what they were, so that their axis does.
fn first_column(old: &Chart, data: &ChartData) -> Values {
    let plots = old.plots();
    let first = in_order(&plots)[0];
    let old_dates = first.category_format.filter(|code| is_date(code));
    match (&data.xs, data.days()) {
        (Some(_), Some(days)) => Values::Numbers(days, old_dates.unwrap_or("yyyy-mm-dd").into()),
        (Some(xs), None) => {
            let code = first.category_format.unwrap_or("General");
            Values::Numbers(xs.values.clone(), xs.format_after(code, &[]))
        }
        (None, Some(days)) if old_dates.is_some() => {
            Values::Numbers(days, old_dates.unwrap_or_default().into())
        }
        (None, _) => Values::Texts(data.categories.clone()),
    }
}

impl Chart {
    /// The kind by which new rows are read, or why this chart cannot take any.
    pub fn kind_for(&self, series: usize) -> Result<PlotKind> {
        let plots = self.plots();
        let has = |kind| plots.iter().any(|plot| plot.kind == kind);
        let is_mixed = plots.iter().any(|plot| plot.kind != plots[0].kind);
        let cause = match plots.first().map(|first| first.kind) {
            _ if has(PlotKind::Bubble) => "each bubble has a size too, which `rows` cannot give",
            _ if has(PlotKind::Scatter) && is_mixed => "it mixes x values with categories",
            _ if has(PlotKind::Stock) && series != in_order(&plots).len() => {
                "a stock chart keeps its number of series"
            }
            Some(PlotKind::Pie) if plots.len() > 1 => return Ok(PlotKind::Doughnut),
            Some(kind) => return Ok(kind),
            None => "it has no plot",
        };
        Err(Code::TransformationFailed.error(
            format!("the data of this chart cannot be set: {cause}"),
            "Use replaceBlock with a chart block.",
        ))
    }
}

impl Document {
    /// A `title` that is `None` stays, and an empty one goes. Returns whether the data was in a linked file until now.
    pub fn refill_chart(
        &mut self,
        part: &str,
        data: &ChartData,
        title: Option<&str>,
    ) -> Result<bool> {
        let Some(id) = self.package.load(part)? else {
            return Ok(false);
        };
        let has_theme = self.theme().is_some();
        let mut draft = Draft {
            tree: self.package.tree(id).clone(),
            palette: Palette { has_theme },
        };
        let (old, root) = (draft.chart(part), draft.tree.root().id());
        let heading = old.rows(self).swap_remove(0);
        draft.free_titles();
        draft.remove_where(root, is_bound_to_old_cells);
        let first = first_column(&old, data);
        let columns = draft.set_series(&old, data, &first);
        draft.fit_axes(&old, &first);
        draft.rename_axes(&old, &heading, data);
        if let Some(title) = title {
            draft.set_title(title);
        }
        draft.fit_legend(&old, data);
        if let Some(system) = draft.child(root, "c:date1904") {
            draft.tree.set_attribute(system, "val", "0");
        }

        let names = [&data.corner].into_iter();
        let names = names.chain(data.series.iter().map(|series| &series.name));
        let columns = names.zip([first].into_iter().chain(columns));
        let bytes = workbook::written(&Vec::from_iter(columns))?;
        self.package.load_relationships(part)?;
        let sources = self.package.relationships(part);
        let sources = sources.filter(|own| matches!(own.kind(), "package" | "oleObject"));
        let (sources, parts): (Vec<_>, Vec<_>) =
            sources.map(|it| (it.node.id(), it.part())).unzip();
        if !sources.is_empty() {
            self.package.release(&sources)?;
        }
        let name = format!("{}embeddings/Workbook.xlsx", self.folder());
        let name = self.package.add_bytes(&name, workbook::CONTENT_TYPE, bytes);
        let kind = self.relationship_type("package");
        let link = Element::new("c:externalData")
            .with("r:id", self.package.relate(part, &kind, &name, false)?)
            .with_child(setting("c:autoUpdate", 0));
        draft.remove(root, &["c:externalData"]);
        let later = ["c:printSettings", "c:userShapes", "c:extLst"];
        let next = later.iter().find_map(|name| draft.child(root, name));
        let link = draft.tree.build(&link);
        draft.tree.insert(link, root, next);
        *self.package.tree_mut(id) = draft.tree;
        Ok(parts.contains(&None))
    }
}

impl Draft {
    /// Several series cannot be told apart without a legend.
    fn fit_legend(&mut self, old: &Chart, data: &ChartData) {
        let plots = old.plots();
        let (was, is) = (in_order(&plots).len(), data.series.len());
        match (old.legend(), self.child(self.tree.root().id(), "c:chart")) {
            (Some(legend), _) if was != is => self.remove(legend.0.0.id(), &["c:legendEntry"]),
            (None, Some(chart)) if was == 1 && is > 1 => {
                let earlier = [
                    "c:title",
                    "c:autoTitleDeleted",
                    "c:view3D",
                    "c:floor",
                    "c:sideWall",
                    "c:backWall",
                    "c:plotArea",
                ];
                self.put(chart, &new::legend("b"), &earlier);
            }
            _ => {}
        }
    }
}
