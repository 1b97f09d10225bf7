//! List definitions: from a `w:numId` to its levels, through overrides and numbering styles.

use crate::cache::{Index, Key};
use std::rc::Rc;

use crate::document::{Document, PartKind};
use crate::xml::{Element, Node, NodeId};

pub const LEVELS: usize = 9;

/// Real files link once. More than this is a loop.
const LONGEST_LINK: usize = 8;

#[derive(Clone)]
struct ListId;

#[derive(Clone)]
struct DefinitionId;

/// Word fuses definitions that have the same one.
#[derive(Clone)]
struct Identity;

impl Key for ListId {
    const LAST_WINS: bool = true;

    fn of(child: Node) -> Option<String> {
        Some(
            child
                .number("w:numId")
                .filter(|_| child.is("w:num"))?
                .to_string(),
        )
    }
}

impl Key for DefinitionId {
    const LAST_WINS: bool = true;

    fn of(child: Node) -> Option<String> {
        Some(
            child
                .number("w:abstractNumId")
                .filter(|_| child.is("w:abstractNum"))?
                .to_string(),
        )
    }
}

impl Key for Identity {
    fn of(child: Node) -> Option<String> {
        Some(format!(
            "{:08X}",
            u32::from_str_radix(child.value_of("w:nsid")?, 16).ok()?
        ))
    }
}

pub struct Numbering<'a> {
    document: &'a Document,
    lists: Option<Rc<Index<ListId>>>,
    definitions: Option<Rc<Index<DefinitionId>>>,
}

fn at_level<'a>(parent: Node<'a>, name: &str, level: u8) -> Option<Node<'a>> {
    parent
        .children_named(name)
        .find(|child| child.number("w:ilvl") == Some(level.into()))
}

impl<'a> Numbering<'a> {
    pub fn new(document: &'a Document) -> Self {
        let root = document.part(PartKind::Numbering);
        Numbering {
            document,
            lists: root.map(|root| document.indexes.index(root)),
            definitions: root.map(|root| document.indexes.index(root)),
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = i64> {
        let lists = self
            .document
            .part(PartKind::Numbering)
            .into_iter()
            .flat_map(|root| root.children_named("w:num"));
        lists.filter_map(|list| list.number("w:numId"))
    }

    /// The `w:num`.
    pub fn instance(&self, num_id: i64) -> Option<Node<'a>> {
        Some(
            self.document
                .node(self.lists.as_ref()?.get(&num_id.to_string())?),
        )
    }

    /// The `w:abstractNum` that has this id of its own.
    pub fn definition_by_id(&self, id: i64) -> Option<Node<'a>> {
        Some(
            self.document
                .node(self.definitions.as_ref()?.get(&id.to_string())?),
        )
    }

    fn own_definition(&self, num_id: i64) -> Option<Node<'a>> {
        self.definition_by_id(self.instance(num_id)?.number_of("w:abstractNumId")?)
    }

    pub fn unused_list_id(&self) -> i64 {
        self.lists
            .as_ref()
            .map_or(1, |lists| lists.unused_number(""))
    }

    /// An id and a `w:nsid` for a new definition, and the definition that it goes after.
    pub fn room_for_definition(&self, root: Node) -> (i64, String, Option<NodeId>) {
        let id = self
            .definitions
            .as_ref()
            .map_or(1, |known| known.unused_number(""));
        let taken = self.document.indexes.index::<Identity>(root);
        let mut identities =
            (id as u32..).map(|seed| format!("{:08X}", seed.wrapping_mul(0x9E37_79B1) >> 1));
        let highest = self
            .definitions
            .as_ref()
            .and_then(|known| known.highest())
            .map(|node| self.document.node(node));
        let last = std::iter::successors(highest, |own| {
            own.next().filter(|next| next.is("w:abstractNum"))
        })
        .last();
        (
            id,
            identities
                .find(|own| taken.get(own).is_none())
                .unwrap_or_default(),
            last.map(Node::id),
        )
    }

    /// The definition of the numbering style that `definition` defers to.
    fn linked(&self, definition: Node) -> Option<Node<'a>> {
        let link = definition.value_of("w:numStyleLink")?;
        let through_style = || {
            let style = self.document.style_sheet().get(link)?.0;
            self.own_definition(style.find(&["w:pPr", "w:numPr"])?.number_of("w:numId")?)
        };
        let declared = || {
            let mut siblings = definition.parent()?.children();
            let found = siblings.find(|other| other.value_of("w:styleLink") == Some(link))?;
            self.definition_by_id(found.number("w:abstractNumId")?)
        };
        through_style()
            .filter(|found| *found != definition)
            .or_else(declared)
    }

    /// The effective `w:abstractNum`. Lists that share one share their counters.
    pub fn definition(&self, num_id: i64) -> Option<Node<'a>> {
        std::iter::successors(self.own_definition(num_id), |found| self.linked(*found))
            .take(LONGEST_LINK)
            .last()
    }

    /// Whether the items of two lists share their counters.
    pub fn count_together(&self, one: i64, other: i64) -> bool {
        one == other || self.definition(one) == self.definition(other)
    }

    fn level_override(&self, num_id: i64, level: u8) -> Option<Node<'a>> {
        at_level(self.instance(num_id)?, "w:lvlOverride", level)
    }

    /// The effective `w:lvl`.
    pub fn level(&self, num_id: i64, level: u8) -> Option<Node<'a>> {
        self.level_override(num_id, level)
            .and_then(|found| found.child("w:lvl"))
            .filter(|replacement| replacement.first_child().is_some())
            .or_else(|| at_level(self.definition(num_id)?, "w:lvl", level))
    }

    pub fn start_override(&self, num_id: i64, level: u8) -> Option<i64> {
        self.level_override(num_id, level)?
            .number_of("w:startOverride")
    }

    /// The level that names a paragraph style as its own.
    pub fn level_of_style(&self, num_id: i64, style: &str) -> Option<u8> {
        (0..LEVELS as u8).find(|level| {
            self.level(num_id, *level)
                .is_some_and(|level| level.value_of("w:pStyle") == Some(style))
        })
    }
}

/// The `w:numPr` that puts a paragraph in a list.
pub fn list_place(num_id: i64, level: u8) -> Element {
    Element::new("w:numPr").with_children([
        Element::valued("w:ilvl", level),
        Element::valued("w:numId", num_id),
    ])
}
