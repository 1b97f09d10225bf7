//! The people whose names are on changes and comments.

use std::collections::BTreeSet;

use super::{Document, PartKind};
use crate::xml::{Node, NodeId};

/// Whether Word can store a name as an author's.
pub fn is_plain_name(name: &str) -> bool {
    name.chars().count() <= 255
        && !name.contains(|sign: char| sign.is_control() || !crate::xml::is_legal(sign))
}

pub fn initials(author: &str) -> String {
    author
        .split_whitespace()
        .filter_map(|word| word.chars().next())
        .flat_map(char::to_uppercase)
        .take(4)
        .collect()
}

impl Document {
    pub fn authors(&self) -> Vec<&str> {
        let nodes = self.parts().flat_map(|(_, root)| root.descendants());
        Vec::from_iter(BTreeSet::from_iter(
            nodes.filter_map(|node| node.attribute("w:author")),
        ))
    }

    /// Takes out of the list of people those whose last change or comment went in the running transaction.
    pub fn forget_departed_people(&mut self) {
        let Some(people) = self.part(PartKind::People) else {
            return;
        };
        let (before, now) = (self.before().authors(), self.authors());
        let has_left = |person: &Node| {
            let name = person.attribute("w15:author").unwrap_or("");
            before.contains(&name) && !now.contains(&name)
        };
        for person in Vec::from_iter(people.children().filter(has_left).map(Node::id)) {
            self.tree_of(person).detach(person);
        }
    }

    /// Returns how many revisions and comments had the name, in any case.
    pub fn rename_author(&mut self, from: &str, to: &str) -> usize {
        let from = from.trim().to_lowercase();
        let has_name = |node: &Node, attribute: &str| {
            node.attribute(attribute)
                .is_some_and(|own| own.trim().to_lowercase() == from)
        };
        let nodes = self.parts().flat_map(|(_, root)| root.descendants());
        let signed: Vec<NodeId> = nodes
            .filter(|node| has_name(node, "w:author"))
            .map(Node::id)
            .collect();
        for &node in &signed {
            self.tree_of(node).set_attribute(node, "w:author", to);
            if self.node(node).attribute("w:initials").is_some() {
                self.tree_of(node)
                    .set_attribute(node, "w:initials", &initials(to));
            }
        }
        // The list of people has the old name's account, which says who that was.
        let people = self
            .part(PartKind::People)
            .into_iter()
            .flat_map(Node::children);
        for person in Vec::from_iter(
            people
                .filter(|own| has_name(own, "w15:author"))
                .map(Node::id),
        ) {
            self.tree_of(person).detach(person);
        }
        signed.len()
    }
}
