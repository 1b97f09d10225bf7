//! Changing the properties of a run, paragraph, table, row or cell.
//!
//! A properties element holds one pending change. A second keeps the first one's old values, and takes the new author.

use super::format::Format;
use super::{Authorship, Editor};
use crate::document::blocks::Paragraph;
use crate::document::revision::{is_property_change, is_revision};
use crate::document::view::{Pending, View};
use crate::document::wml::properties_name;
use crate::error::Result;
use crate::resolve::styles::Styles;
use crate::xml::{Element, Node, NodeId};

/// Whether a child of a properties element is one of the values that a change records.
fn is_value(child: Node) -> bool {
    !is_revision(child.name())
        && !matches!(
            child.name(),
            "w:rPr" | "w:sectPr" | "w:headerReference" | "w:footerReference"
        )
}

fn value(node: Node) -> Element {
    let mut element = node.to_element();
    element.children.retain(|child| !is_revision(&child.name));
    element
}

/// The values in a properties element, which may be missing, as an element called `name`.
pub fn plain(properties: Option<Node>, name: &'static str) -> Element {
    Element::new(name).with_children(
        properties
            .into_iter()
            .flat_map(Node::children)
            .filter(|child| is_value(*child))
            .map(value),
    )
}

/// The values that a properties element had before its pending change.
pub fn former(properties: Node, name: &'static str) -> Element {
    let mut values = plain(View::Original.resolve(properties), name);
    if properties.find(&["w:numPr", "w:ins"]).is_some() {
        values.remove(&["w:numPr"]);
    }
    values
}

/// The values that one version of some properties sets otherwise than another, and those that it drops.
pub struct Difference {
    pub set: Vec<Element>,
    pub dropped: Vec<Element>,
}

impl Difference {
    pub fn between(old: &Element, new: &Element) -> Self {
        let alone = |value: &Element| Element::new("w:rPr").with_child(value.clone());
        let is_new = |value: &&Element| {
            !old.child(&value.name)
                .is_some_and(|own| equivalent(&alone(own), &alone(value)))
        };
        Difference {
            set: new.children.iter().filter(is_new).cloned().collect(),
            dropped: old
                .children
                .iter()
                .filter(|own| new.child(&own.name).is_none())
                .cloned()
                .collect(),
        }
    }

    pub fn apply(&self, properties: &mut Element) {
        self.dropped
            .iter()
            .for_each(|value| properties.remove(&[&value.name]));
        self.set
            .iter()
            .for_each(|value| properties.put(value.clone()));
    }

    pub fn changes(&self, properties: &Element) -> bool {
        let mut changed = properties.clone();
        self.apply(&mut changed);
        !equivalent(properties, &changed)
    }
}

/// Equal but for the order of attributes, and of children where that means nothing.
pub fn equivalent(a: &Element, b: &Element) -> bool {
    let sorted = |element: &Element| {
        let mut children = element.children.clone();
        children
            .iter_mut()
            .for_each(|child| child.attributes.sort());
        if element.name != "w:tblGrid" {
            children.sort();
        }
        children
    };
    sorted(a) == sorted(b)
}

fn record_name(properties: &str) -> &'static str {
    match properties {
        "w:rPr" => "w:rPrChange",
        "w:pPr" => "w:pPrChange",
        "w:tblPr" => "w:tblPrChange",
        "w:tblPrEx" => "w:tblPrExChange",
        "w:tblGrid" => "w:tblGridChange",
        "w:trPr" => "w:trPrChange",
        "w:tcPr" => "w:tcPrChange",
        _ => "w:sectPrChange",
    }
}

impl Editor {
    /// `owner` is a `w:r`, `w:p`, `w:tbl`, `w:tr` or `w:tc`; `change` sees its properties without their revisions.
    pub fn update_properties(&mut self, owner: NodeId, change: impl FnOnce(&mut Element)) {
        if let Some(name) = properties_name(self.node(owner).name()) {
            self.update_child(owner, name, change);
        }
    }

    /// The run properties of a paragraph's mark, which its list label also takes.
    pub fn update_mark(&mut self, paragraph: NodeId, change: impl FnOnce(&mut Element)) {
        let before = plain(
            self.node(paragraph).properties().and_then(Node::properties),
            "w:rPr",
        );
        let mut after = before.clone();
        change(&mut after);
        if !equivalent(&before, &after) {
            let properties = self.document.ensure(paragraph, "w:pPr");
            self.update_properties(properties, |format| *format = after);
            self.drop_if_empty(properties);
        }
    }

    /// A paragraph's properties, and those of its mark.
    pub fn look_of(&self, paragraph: &Paragraph) -> (Element, Element) {
        let properties = self.node(paragraph.mark).properties();
        (
            plain(properties, "w:pPr"),
            plain(properties.and_then(Node::properties), "w:rPr"),
        )
    }

    pub(super) fn set_look(&mut self, paragraph: NodeId, (properties, mark): (Element, Element)) {
        self.update_properties(paragraph, |format| *format = properties);
        self.update_mark(paragraph, |format| *format = mark);
    }

    pub fn update_child(
        &mut self,
        owner: NodeId,
        name: &'static str,
        change: impl FnOnce(&mut Element),
    ) {
        let before = plain(self.node(owner).child(name), name);
        let mut after = before.clone();
        change(&mut after);
        if equivalent(&before, &after) {
            return;
        }
        let list = if self.node(owner).is("w:r") {
            &mut self.touched.inlines
        } else {
            &mut self.touched.others
        };
        list.push(owner);
        let properties = self.document.ensure(owner, name);
        self.assign(properties, &after);
        let record = self
            .node(properties)
            .children()
            .find(|child| is_property_change(child.name()));
        match record {
            _ if !self.tracks() => {}
            Some(record)
                if (self.is_own(record) || name == "w:tblGrid")
                    && equivalent(&plain(record.first_child(), name), &after) =>
            {
                self.detach(record.id())
            }
            Some(_) if name == "w:tblGrid" => {}
            Some(record) => {
                let (is_own, record, Authorship { author, moment, .. }) =
                    (self.is_own(record), record.id(), self.authorship.clone());
                if !is_own {
                    self.leave_no_trace(
                        "to change formatting on which another author's change is pending",
                    );
                }
                self.set_attribute(record, "w:author", author);
                if !moment.local.is_empty() {
                    self.set_attribute(record, "w:date", &moment.local);
                    self.set_attribute(record, "w16du:dateUtc", moment.utc.unwrap_or(moment.local));
                }
            }
            None if self.is_own_new(owner) => {}
            None => {
                let mut record = self.revision(record_name(name)).with_child(before);
                if name == "w:tblGrid" {
                    record.unset(&["w:author", "w:date", "w16du:dateUtc"]);
                }
                self.document.add(properties, &record);
            }
        }
        self.drop_if_empty(properties);
    }

    /// Whether rejecting this author's changes takes the owner away, former properties and all.
    fn is_own_new(&self, owner: NodeId) -> bool {
        let node = self.node(owner);
        let is_new = |node: Node| {
            Pending::of(node)
                .inserted
                .is_some_and(|revision| !revision.is("w:moveTo") && self.is_own(revision))
        };
        match node.name() {
            "w:r" => self.is_in_own_insertion(owner),
            "w:tc" => is_new(node) || node.ancestor("w:tr").is_some_and(is_new),
            "w:tr" => is_new(node),
            // The last mark of a container stays whatever becomes of its revision.
            "w:p" | "w:pPr" => {
                let paragraph = if node.is("w:p") {
                    Some(node)
                } else {
                    node.parent()
                };
                paragraph.is_some_and(|found| {
                    is_new(found)
                        && !self.ends_container(found)
                        && !View::Original.has_content(found)
                })
            }
            _ => false,
        }
    }

    /// Gives a properties element the values of `wanted`, leaving alone those that it has already.
    pub(super) fn assign(&mut self, properties: NodeId, wanted: &Element) {
        let mut missing: Vec<&Element> = wanted.children.iter().collect();
        let in_sequence = self.node(properties).is("w:tblGrid");
        for child in self.children(properties) {
            if !is_value(self.node(child)) {
                continue;
            }
            let present = value(self.node(child));
            match missing
                .iter()
                .position(|element| !in_sequence && **element == present)
            {
                Some(index) => _ = missing.remove(index),
                None => self.detach(child),
            }
        }
        for element in missing {
            self.document.add(properties, element);
        }
    }

    /// Removes a properties element that holds nothing, and then its parent if that is one too.
    pub(super) fn drop_if_empty(&mut self, properties: NodeId) {
        let node = self.node(properties);
        let is_optional = matches!(
            node.name(),
            "w:rPr" | "w:pPr" | "w:trPr" | "w:tcPr" | "w:tblPrEx"
        ) || node.name().starts_with("m:") && node.name().ends_with("Pr");
        if is_optional && node.first_child().is_none() {
            let parent = node.parent().map(Node::id);
            self.detach(properties);
            parent
                .into_iter()
                .for_each(|parent| self.drop_if_empty(parent));
        }
    }

    /// Runs `change` on a paragraph's properties, and then gives it and all its words `format`. `room` is the text's width there.
    pub fn format_paragraph(
        &mut self,
        paragraph: &Paragraph,
        format: &Format,
        room: impl FnOnce(&Self) -> f32,
        change: impl FnOnce(&mut Element, &Styles),
    ) -> Result<()> {
        let (mut properties, _) = self.look_of(paragraph);
        let styles = Styles::new(&self.document);
        change(&mut properties, &styles);
        format
            .paragraph
            .apply_over(&mut properties, &styles, || room(self));
        drop(styles);
        self.update_properties(paragraph.mark, |own| *own = properties);
        if !format.run.is_empty() {
            self.format_words(paragraph, |own| format.run.apply(own))?;
        }
        Ok(())
    }

    /// Changes the run properties of all of a paragraph's words, and of its mark.
    pub fn format_words(
        &mut self,
        paragraph: &Paragraph,
        change: impl Fn(&mut Element),
    ) -> Result<()> {
        let whole = 0..paragraph.summary(&self.document).haystack.text.len();
        self.format_runs(paragraph, &[whole], &change)?;
        self.update_mark(paragraph.mark, change);
        Ok(())
    }
}
