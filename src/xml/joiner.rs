//! Making a tree of fragments.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::fragment::Fragment;
use super::names::Name;
use super::{Attribute, Chunked, NONE, Slot, Span, Text, Tree, TreeId};

pub struct Joiner {
    pub tree: Tree,
    names: FxHashMap<Name, u32>,
}

/// Where a fragment's own numbers lead in the tree.
struct Placing {
    names: Vec<u32>,
    /// The slots that its first ones stand for, which the tree has already.
    shared: Vec<u32>,
    /// These are added to its indexes, and to its offsets. They wrap.
    slot: u32,
    attribute: u32,
    string: u32,
    offset: u32,
}

impl Placing {
    fn link(&self, index: u32) -> u32 {
        match self.shared.get(index as usize) {
            Some(shared) => *shared,
            None if index == NONE => NONE,
            None => index.wrapping_add(self.slot),
        }
    }

    /// 0 stands for no offset.
    fn offset(&self, offset: u32) -> u32 {
        match offset {
            0 => 0,
            _ => offset.wrapping_add(self.offset),
        }
    }

    fn text(&self, Text { start, end }: Text) -> Text {
        match start {
            NONE => Text {
                start,
                end: end + self.string,
            },
            _ => Text {
                start: self.offset(start),
                end: self.offset(end),
            },
        }
    }

    fn slot(&self, slot: &Slot) -> Slot {
        let Span {
            lead,
            start,
            tail,
            end,
        } = slot.span;
        let [lead, start, tail, end] = [lead, start, tail, end].map(|own| self.offset(own));
        Slot {
            name: self.names[slot.name as usize],
            parent: self.link(slot.parent),
            first: self.link(slot.first),
            last: self.link(slot.last),
            previous: self.link(slot.previous),
            next: self.link(slot.next),
            span: Span {
                lead,
                start,
                tail,
                end,
            },
            first_attribute: slot.first_attribute.wrapping_add(self.attribute),
            text: self.text(slot.text),
            ..*slot
        }
    }
}

impl Joiner {
    /// `first` was read from a text that starts as `source` does.
    pub fn new(id: TreeId, source: Rc<String>, first: Fragment) -> Self {
        let tree = Tree {
            id,
            source,
            names: Rc::default(),
            slots: Chunked::new(),
            attributes: Chunked::new(),
            strings: Chunked::new(),
            local_namespaces: false,
            log: Chunked::new(),
        };
        let mut joiner = Joiner {
            tree,
            names: FxHashMap::default(),
        };
        joiner.add(&first, Vec::new(), 0);
        joiner
    }

    /// `more` has the root and its last child again, and in that child the elements that come next.
    /// `offset` leads from its text to the source.
    pub fn continue_with(&mut self, more: &Fragment, offset: u32) {
        let holder = self.tree.slots[0].last;
        let before = self.tree.slots[holder].last;
        let placing = self.add(more, vec![0, holder], offset);
        let slots = &mut self.tree.slots;
        for (own, index) in more.slots.iter().zip([0, holder]) {
            let (own, slot) = (placing.slot(own), &mut slots[index]);
            (slot.last, slot.next) = (own.last, own.next);
            (slot.span.tail, slot.span.end) = (own.span.tail, own.span.end);
        }
        let first = placing.link(more.slots[1].first);
        slots[before].next = first;
        (slots[first].previous, slots[first].span.lead) = (before, slots[before].span.end);
    }

    fn add(&mut self, fragment: &Fragment, shared: Vec<u32>, offset: u32) -> Placing {
        let tree = &mut self.tree;
        let slots = &fragment.slots[shared.len()..];
        let first_attribute = slots[0].first_attribute;
        let known = |name: &Name| match self.names.get(name) {
            Some(index) => *index,
            None => *self
                .names
                .entry(name.clone())
                .or_insert(tree.add_name(name.clone())),
        };
        let placing = Placing {
            names: fragment.names.iter().map(known).collect(),
            slot: tree.slots.len().wrapping_sub(shared.len() as u32),
            attribute: tree.attributes.len().wrapping_sub(first_attribute),
            string: tree.strings.len(),
            shared,
            offset,
        };
        tree.slots
            .extend(slots.iter().map(|slot| placing.slot(slot)));
        let attributes = fragment.attributes[first_attribute as usize..].iter();
        tree.attributes.extend(attributes.map(|own| Attribute {
            name: placing.names[own.name as usize],
            value: placing.text(own.value),
        }));
        tree.strings
            .extend(fragment.strings.iter().map(|own| own.as_str().into()));
        tree.local_namespaces |= fragment.local_namespaces;
        placing
    }
}
