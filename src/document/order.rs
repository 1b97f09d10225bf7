//! The order that the schema gives children, as data for the one routine that places them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Document;
use crate::xml::{Element, Node, NodeId};

/// Each line has a parent, then its children in order. A name without a prefix is WordprocessingML's, and `*` stands for
/// every child that is not named.
const ORDER: &str = include_str!("order.txt");

/// An element with more children than this is a list of like things.
const MOST_PROPERTIES: usize = 100;

fn rank(parent: &str, child: &str) -> usize {
    static RANKS: LazyLock<FxHashMap<(&str, &str), usize>> = LazyLock::new(|| {
        let lines = ORDER.lines().filter_map(|line| line.split_once(' '));
        lines
            .flat_map(|(parent, children)| {
                children
                    .split(' ')
                    .map(move |child| (parent, child))
                    .zip(0..)
            })
            .collect()
    });
    let rank = |child: &str| RANKS.get(&(parent, child)).copied();
    rank(child.strip_prefix("w:").unwrap_or(child))
        .or_else(|| rank("*"))
        .unwrap_or(0)
}

impl Element {
    /// Adds a child in its place, instead of any that has its name.
    pub fn put(&mut self, child: Element) {
        self.remove(&[&child.name]);
        let own = rank(&self.name, &child.name);
        let index = self
            .children
            .iter()
            .position(|other| rank(&self.name, &other.name) > own);
        self.children
            .insert(index.unwrap_or(self.children.len()), child);
    }

    /// Puts in those of `model`'s children that have these names.
    pub fn take_from(&mut self, model: &Element, names: &[&str]) {
        let children = names.iter().filter_map(|name| model.child(name));
        children.for_each(|own| self.put(own.clone()));
    }
}

impl Document {
    /// Moves `child` into `parent`, where the schema wants it.
    pub fn place(&mut self, child: NodeId, parent: NodeId) {
        let outer = self.node(parent);
        let own = rank(outer.name(), self.node(child).name());
        let is_later = |other: &Node| rank(outer.name(), other.name()) > own;
        let next = match outer.children().nth(MOST_PROPERTIES) {
            None => outer.children().find(is_later),
            // In a long list the place is nearly always at the end.
            Some(_) => std::iter::successors(outer.last_child(), |other| other.previous())
                .take_while(is_later)
                .last(),
        };
        let next = next.map(Node::id);
        self.tree_of(parent).insert(child, parent, next);
    }

    /// Builds `element` in `parent`, where the schema wants it.
    pub fn add(&mut self, parent: NodeId, element: &Element) -> NodeId {
        let child = self.build(parent, element);
        self.place(child, parent);
        child
    }

    /// The child of this name, which is added if there is none.
    pub fn ensure(&mut self, parent: NodeId, name: &'static str) -> NodeId {
        match self.node(parent).child(name) {
            Some(child) => child.id(),
            None => self.add(parent, &Element::new(name)),
        }
    }
}
