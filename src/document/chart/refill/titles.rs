//! The words of a chart's title, and of the titles of its axes.

use super::Draft;
use crate::document::chart::{Cell, Chart, ChartData, Feature, new, setting};
use crate::xml::{Element, Node, NodeId};

impl Draft {
    /// The words take the look of the first that the title had.
    fn write(&mut self, title: NodeId, text: &str) {
        let node = self.tree.node(title);
        let body = node.find(&["c:tx", "c:rich"]).or(node.child("c:txPr"));
        let part = |path: &[&str]| body?.find(path).map(Node::to_element);
        let paragraphs = text.lines().map(|line| {
            let run = Element::new("a:r")
                .with_children(part(&["a:p", "a:r", "a:rPr"]))
                .with_child(Element::new("a:t").with_text(line));
            let paragraph = Element::new("a:p").with_children(part(&["a:p", "a:pPr"]));
            paragraph.with_child(run)
        });
        let rich = Element::new("c:rich")
            .with_child(part(&["a:bodyPr"]).unwrap_or(Element::new("a:bodyPr")))
            .with_child(Element::new("a:lstStyle"))
            .with_children(paragraphs);
        self.put(title, &Element::new("c:tx").with_child(rich), &[]);
    }

    /// A title that comes from a cell keeps its words, though the cell goes.
    pub(super) fn free_titles(&mut self) {
        let is_bound = |node: Node| node.find(&["c:tx", "c:strRef"]).is_some();
        let root = self.tree.root().id();
        for title in self.select(root, |node| !node.is("c:ser") && is_bound(node)) {
            let node = self.tree.node(title);
            match Feature(node).words().filter(|text| !text.is_empty()) {
                Some(text) if !node.is("c:dLbl") => self.write(title, &text),
                _ => self.remove(title, &["c:tx"]),
            }
        }
    }

    pub(super) fn set_title(&mut self, text: &str) {
        let Some(chart) = self.child(self.tree.root().id(), "c:chart") else {
            return;
        };
        let is_empty = text.trim().is_empty();
        if is_empty {
            self.remove(chart, &["c:title"]);
        } else {
            let known = self.child(chart, "c:title");
            let title = known.unwrap_or_else(|| self.put(chart, &new::heading(self.palette), &[]));
            self.write(title, text);
        }
        let deleted = setting("c:autoTitleDeleted", u8::from(is_empty));
        self.put(chart, &deleted, &["c:title"]);
    }

    /// An axis that was titled with the heading of its one column follows that heading.
    pub(super) fn rename_axes(&mut self, old: &Chart, heading: &[Cell], data: &ChartData) {
        let name = match &data.series[..] {
            [only] => &only.name,
            _ => "",
        };
        let renamed = [Some(&*data.corner), (heading.len() == 2).then_some(name)];
        for axes in old.plots().iter().filter_map(|plot| plot.axes) {
            for ((axis, was), is) in axes.into_iter().zip(heading).zip(renamed) {
                let title = axis.heading();
                let title = title.filter(|own| own.words() == Some(was.to_string()));
                match title.zip(is) {
                    Some((title, "")) => self.tree.detach(title.0.id()),
                    Some((title, is)) if is != was.to_string() => self.write(title.0.id(), is),
                    _ => {}
                }
            }
        }
    }
}
