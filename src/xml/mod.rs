//! A lossless XML tree.
//!
//! Every element remembers its span in the source, so whatever no edit reached is written back byte
//! for byte. Cloning a tree shares its storage until one side changes, which is all that a
//! transaction needs.
//!
//! Names are canonical: `w:p` means that element of WordprocessingML, Transitional or Strict,
//! whichever prefix the file gave it.

mod chunked;
mod element;
mod fragment;
mod joiner;
mod mutate;
mod names;
mod node;
mod parse;
mod pieces;
mod write;

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use chunked::Chunked;
pub use element::Element;
use names::Name;
pub use names::namespace;
pub use node::{Node, local_name};
pub use parse::check_attribute_counts;
pub use write::open_tag;

/// Which of a package's trees a node is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TreeId(pub u32);

/// An element's address. It survives every edit, and the cloning of its tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId {
    pub tree: TreeId,
    pub index: u32,
}

/// A moment in the process's sequence of edits. No two edits share one, even in different trees, so
/// a node and its version always mean the same content.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(u64);

impl Version {
    pub fn next() -> Self {
        static CLOCK: AtomicU64 = AtomicU64::new(1);
        Version(CLOCK.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone)]
pub struct Tree {
    id: TreeId,
    source: Rc<String>,
    names: Rc<Vec<Name>>,
    slots: Chunked<Slot>,
    attributes: Chunked<Attribute>,
    strings: Chunked<Rc<str>>,
    /// Some element below the root declares a namespace, so moving a node can take it out of scope.
    local_namespaces: bool,
    /// Every change since parsing, oldest first, so that an index can catch up without reading the rest.
    log: Chunked<Logged>,
}

#[derive(Clone, Copy)]
struct Logged {
    version: Version,
    node: u32,
    /// The child that it gained or lost, if that was the change.
    child: u32,
}

const NONE: u32 = u32::MAX;

/// The bytes that a short string takes, with its pointer and its counts.
const USUAL_STRING: usize = 64;

#[derive(Clone)]
struct Slot {
    name: u32,
    parent: u32,
    first: u32,
    last: u32,
    previous: u32,
    next: u32,
    span: Span,
    first_attribute: u32,
    attribute_count: u32,
    text: Text,
    key: u32,
    /// The last change to this element or anything in it.
    version: Version,
    /// The whole element is as its span has it.
    verbatim: bool,
    verbatim_start_tag: bool,
}

/// Offsets in the source. White space, comments and other text between elements travel with the
/// element that follows (`lead..start`), or with their parent's end tag (`tail..`). Empty for a new element.
#[derive(Clone, Copy, Default)]
struct Span {
    lead: u32,
    start: u32,
    tail: u32,
    end: u32,
}

#[derive(Clone, Copy)]
struct Attribute {
    name: u32,
    value: Text,
}

/// A range of the source or, with a `start` of `NONE`, an index into `strings`.
#[derive(Clone, Copy, Default)]
struct Text {
    start: u32,
    end: u32,
}

impl Tree {
    pub fn root(&self) -> Node<'_> {
        self.at(0)
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        debug_assert_eq!(id.tree, self.id);
        self.at(id.index)
    }

    /// The node at an index that came from outside, if there is one and it is still in the document.
    pub fn attached(&self, index: u32) -> Option<Node<'_>> {
        (index < self.slots.len())
            .then(|| self.at(index))
            .filter(|node| node.is_attached())
    }

    /// `false` is certain, and costs no walk.
    pub fn may_contain(&self, name: &str) -> bool {
        self.names.iter().any(|known| &*known.canonical == name)
    }

    pub fn is_changed(&self) -> bool {
        !self.slots[0].verbatim
    }

    /// Roughly the memory that this tree holds.
    pub fn footprint(&self) -> usize {
        self.source.len()
            + self.slots.len() as usize * size_of::<Slot>()
            + self.attributes.len() as usize * size_of::<Attribute>()
            + self.strings.len() as usize * USUAL_STRING
            + self.log.len() as usize * size_of::<Logged>()
    }

    fn text(&self, text: Text) -> &str {
        if text.start == NONE {
            &self.strings[text.end]
        } else {
            &self.source[text.start as usize..text.end as usize]
        }
    }

    fn store(&mut self, text: &str) -> Text {
        Text {
            start: NONE,
            end: self.strings.push(text.into()),
        }
    }
}

impl Slot {
    fn new(name: u32) -> Self {
        Slot {
            name,
            parent: NONE,
            first: NONE,
            last: NONE,
            previous: NONE,
            next: NONE,
            span: Span::default(),
            first_attribute: 0,
            attribute_count: 0,
            text: Text::default(),
            key: 0,
            version: Version::default(),
            verbatim: false,
            verbatim_start_tag: false,
        }
    }

    fn attributes(&self) -> std::ops::Range<u32> {
        self.first_attribute..self.first_attribute + self.attribute_count
    }
}

/// Whether XML 1.0 can hold this character.
pub fn is_legal(character: char) -> bool {
    !matches!(character, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests;
