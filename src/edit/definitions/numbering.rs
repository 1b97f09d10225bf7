//! Numbering definitions: reusing the document's own, and adding what it lacks.
//!
//! Definitions are not tracked. Word has no revision for them, and an unused one shows nowhere.

use crate::document::blocks::Side;
use serde::Deserialize;

use crate::document::PartKind;
use crate::document::numbering::{LEVELS, Numbering};
use crate::edit::Editor;
use crate::error::Result;
use crate::xml::{Element, Node, NodeId};

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ListType {
    Bullet,
    Number,
}

impl ListType {
    /// Of a `w:lvl`, unless it shows no label.
    pub fn of(level: Node) -> Option<Self> {
        match level.value_of("w:numFmt") {
            _ if level.value_of("w:lvlText").is_none_or(str::is_empty) => None,
            Some("none") => None,
            Some("bullet") => Some(ListType::Bullet),
            _ => Some(ListType::Number),
        }
    }

    fn level(self, level: u8) -> Element {
        let turn = usize::from(level % 3);
        let (format, text) = match self {
            ListType::Bullet => ("bullet", ["•", "◦", "▪"][turn].to_owned()),
            ListType::Number => (
                ["decimal", "lowerLetter", "lowerRoman"][turn],
                format!("%{}.", level + 1),
            ),
        };
        let indent = Element::new("w:ind")
            .with("w:left", 720 * (u32::from(level) + 1))
            .with("w:hanging", 360);
        let values = [
            ("w:start", "1"),
            ("w:numFmt", format),
            ("w:lvlText", &text),
            ("w:lvlJc", "left"),
        ]
        .map(|(name, value)| Element::valued(name, value));
        Element::new("w:lvl")
            .with("w:ilvl", level)
            .with_children(values)
            .with_child(Element::new("w:pPr").with_child(indent))
    }
}

/// What a new list's definition is.
pub enum Definition {
    /// That of another list, and its counters with it.
    SharedWith(i64),
    /// A copy of another list's, which counts for itself.
    Like(i64),
    Standard(ListType),
    /// These first levels, and standard ones below them.
    Levels(Vec<Element>),
}

impl Editor {
    /// Adds a list whose first item at `level` has the first number. Returns its `numId`.
    pub fn add_list(&mut self, definition: Definition, level: u8) -> Result<i64> {
        let root = self.document.ensure_part(PartKind::Numbering)?;
        let numbering = Numbering::new(&self.document);
        let mut list = Element::new("w:num");
        let levels: Vec<Element> = match definition {
            Definition::Standard(kind) => {
                (0..LEVELS as u8).map(|level| kind.level(level)).collect()
            }
            Definition::Levels(mut levels) => {
                let kind = levels
                    .last()
                    .and_then(|own| own.child("w:numFmt")?.attribute("w:val"))
                    .filter(|own| *own == "bullet")
                    .map_or(ListType::Number, |_| ListType::Bullet);
                levels.extend((levels.len()..LEVELS).map(|level| kind.level(level as u8)));
                drop(numbering);
                let id = self.add_definition(root, levels);
                return Ok(self
                    .add_instance(
                        root,
                        list.with_child(Element::valued("w:abstractNumId", id)),
                    )
                    .0);
            }
            Definition::Like(model) => (0..LEVELS as u8)
                .filter_map(|level| numbering.level(model, level))
                .map(Node::to_element)
                .collect(),
            Definition::SharedWith(model) => {
                list = numbering.instance(model).map_or(list, Node::to_element);
                list.attributes.clear();
                list.children
                    .iter_mut()
                    .for_each(|child| child.remove(&["w:startOverride"]));
                let own = list
                    .children
                    .iter()
                    .position(|child| child.attribute("w:ilvl") == Some(&level.to_string()));
                let mut restart = own.map_or(
                    Element::new("w:lvlOverride").with("w:ilvl", level),
                    |index| list.children.remove(index),
                );
                restart
                    .children
                    .insert(0, Element::valued("w:startOverride", 1));
                list.children
                    .retain(|child| child.name != "w:lvlOverride" || !child.children.is_empty());
                list.children.push(restart);
                Vec::new()
            }
        };
        drop(numbering);
        if list.children.is_empty() {
            let restarted = levels.into_iter().map(|mut level| {
                level.remove(&["w:pStyle"]);
                level
                    .children
                    .iter_mut()
                    .filter(|child| child.name == "w:start")
                    .for_each(|start| start.set("w:val", 1));
                level
            });
            list.children.push(Element::valued(
                "w:abstractNumId",
                self.add_definition(root, restarted.collect()),
            ));
        }
        Ok(self.add_instance(root, list).0)
    }

    /// Returns its `abstractNumId`.
    pub(in crate::edit) fn add_definition(&mut self, root: NodeId, levels: Vec<Element>) -> i64 {
        let (id, nsid, last) = Numbering::new(&self.document).room_for_definition(self.node(root));
        let new = Element::new("w:abstractNum")
            .with("w:abstractNumId", id)
            .with_children([
                Element::valued("w:nsid", nsid),
                Element::valued("w:multiLevelType", "multilevel"),
            ]);
        let new = self.document.build(root, &new.with_children(levels));
        match last {
            Some(last) => self.put_beside(new, last, Side::After),
            None => self.document.place(new, root),
        }
        id
    }

    /// Adds a `w:num`. Returns its `numId` too.
    pub(in crate::edit) fn add_instance(&mut self, root: NodeId, list: Element) -> (i64, NodeId) {
        let id = Numbering::new(&self.document).unused_list_id();
        (id, self.document.add(root, &list.with("w:numId", id)))
    }

    /// For a list that is new.
    pub fn start_list_at(&mut self, num_id: i64, level: u8, first: u64) {
        let Some(list) = Numbering::new(&self.document)
            .instance(num_id)
            .map(Node::id)
        else {
            return;
        };
        let own = self
            .node(list)
            .children_named("w:lvlOverride")
            .find(|own| own.number("w:ilvl") == Some(level.into()))
            .map(Node::id);
        let own = own.unwrap_or_else(|| {
            self.document
                .add(list, &Element::new("w:lvlOverride").with("w:ilvl", level))
        });
        let start = self.document.ensure(own, "w:startOverride");
        self.set_attribute(start, "w:val", first.min(32_767));
    }

    /// Defines each level of a list, down to `deepest`, that is not defined yet.
    pub fn ensure_levels(&mut self, num_id: i64, deepest: u8) {
        let numbering = Numbering::new(&self.document);
        let Some(definition) = numbering.definition(num_id).map(Node::id) else {
            return;
        };
        let kind = numbering
            .level(num_id, 0)
            .and_then(ListType::of)
            .unwrap_or(ListType::Number);
        let missing: Vec<u8> = (0..=deepest)
            .filter(|level| numbering.level(num_id, *level).is_none())
            .collect();
        drop(numbering);
        for level in missing {
            let next = self
                .node(definition)
                .children()
                .find(|known| known.number("w:ilvl") > Some(level.into()))
                .map(Node::id);
            let new = self.build(definition, &kind.level(level));
            self.put(
                new,
                crate::edit::Point {
                    parent: definition,
                    next,
                },
            );
            if let Some(single) = self
                .node(definition)
                .child("w:multiLevelType")
                .filter(|found| found.val() == Some("singleLevel"))
            {
                self.set_attribute(single.id(), "w:val", "multilevel");
            }
        }
    }
}
