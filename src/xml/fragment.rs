//! What roxmltree makes of one text, as a tree's slots. Unlike a tree, it can pass between threads.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::names::{Name, XMLNS};
use super::parse::{check_attribute_counts, malformed};
use super::{Attribute, NONE, Slot, Span, Text};
use crate::error::Result;
use crate::limits::{Limit, Limits};

/// Its indexes are its own, and its offsets are in the text that it was read from.
#[derive(Default)]
pub struct Fragment {
    pub names: Vec<Name>,
    pub slots: Vec<Slot>,
    pub attributes: Vec<Attribute>,
    pub strings: Vec<String>,
    pub local_namespaces: bool,
}

impl Fragment {
    pub fn read(source: &str, limits: &Limits) -> Result<Self> {
        check_attribute_counts(source, limits)?;
        let document = roxmltree::Document::parse(source).map_err(malformed)?;
        let mut builder = Builder {
            fragment: Fragment::default(),
            source,
            root: document.root_element(),
            interned: FxHashMap::default(),
            next_declaration: 0,
            limits,
        };
        builder.element(builder.root, Slot::new(0), 1)?;
        Ok(builder.fragment)
    }
}

/// Returns the item's index.
fn push<T>(all: &mut Vec<T>, item: T) -> u32 {
    all.push(item);
    all.len() as u32 - 1
}

type Parsed<'a> = roxmltree::Node<'a, 'a>;

struct Builder<'a> {
    fragment: Fragment,
    source: &'a str,
    root: Parsed<'a>,
    /// By spelling and by the address of the namespace, which roxmltree stores once.
    interned: FxHashMap<(&'a str, usize), u32>,
    /// Where the text `xmlns` next occurs. Elements that end before it declare nothing.
    next_declaration: usize,
    limits: &'a Limits,
}

impl<'a> Builder<'a> {
    /// `slot` arrives with its links to what precedes it.
    fn element(&mut self, node: Parsed<'a>, mut slot: Slot, depth: u64) -> Result<u32> {
        self.limits.check(Limit::XmlDepth, depth)?;
        let range = node.range();
        let written = self.name_at(range.start + 1);
        slot.name = self.name(written, node.tag_name().namespace());
        slot.span = Span {
            start: range.start as u32,
            end: range.end as u32,
            ..slot.span
        };
        (slot.verbatim, slot.verbatim_start_tag) = (true, true);
        slot.first_attribute = self.fragment.attributes.len() as u32;
        self.declarations(node)?;
        for attribute in node.attributes() {
            let name = self.name(self.name_at(attribute.range().start), attribute.namespace());
            let value = self.text(attribute.value());
            self.fragment.attributes.push(Attribute { name, value });
        }
        slot.attribute_count = self.fragment.attributes.len() as u32 - slot.first_attribute;

        let mut position = node.first_child().map_or(0, |first| {
            // An element starts where its parent's tag ends, unless an empty CDATA section lies between.
            match first.is_element() && !self.source[..first.range().start].ends_with("]]>") {
                true => first.range().start,
                false => range.start + super::write::start_tag(&self.source[range.start..]).len(),
            }
        }) as u32;
        let mut children = node.children().filter(Parsed::is_element).peekable();
        if children.peek().is_none() {
            let mut pieces = node
                .children()
                .filter(Parsed::is_text)
                .filter_map(|piece| piece.text());
            let first = Cow::Borrowed(pieces.next().unwrap_or(""));
            slot.text = self.text(&pieces.fold(first, |text, piece| text + piece));
            slot.span.tail = position;
            return Ok(push(&mut self.fragment.slots, slot));
        }
        let (index, mut previous) = (push(&mut self.fragment.slots, slot), NONE);
        for child in children {
            if previous != NONE {
                self.fragment.slots[previous as usize].next = self.fragment.slots.len() as u32;
            }
            let links = Slot {
                parent: index,
                previous,
                span: Span {
                    lead: position,
                    ..Span::default()
                },
                ..Slot::new(0)
            };
            previous = self.element(child, links, depth + 1)?;
            position = child.range().end as u32;
        }
        let slot = &mut self.fragment.slots[index as usize];
        (slot.first, slot.last, slot.span.tail) = (index + 1, previous, position);
        Ok(index)
    }

    /// roxmltree keeps declarations out of the attributes, but a rewritten start tag needs them.
    fn declarations(&mut self, node: Parsed<'a>) -> Result<()> {
        let range = node.range();
        if self.next_declaration <= range.start {
            let found = memchr::memmem::find(&self.source.as_bytes()[range.start..], b"xmlns");
            self.next_declaration = found.map_or(usize::MAX, |offset| range.start + offset);
        }
        if self.next_declaration
            >= node
                .first_child()
                .map_or(range.end, |child| child.range().start)
        {
            return Ok(());
        }
        self.limits
            .check(Limit::XmlAttributes, node.namespaces().len() as u64)?;
        for namespace in node.namespaces() {
            if node.parent_element().is_some_and(|parent| {
                parent.lookup_namespace_uri(namespace.name()) == Some(namespace.uri())
            }) {
                continue;
            }
            let written = namespace
                .name()
                .map_or("xmlns".into(), |prefix| format!("xmlns:{prefix}"));
            let name = match self
                .fragment
                .names
                .iter()
                .position(|name| *name.written == written)
            {
                Some(known) => known as u32,
                None => push(
                    &mut self.fragment.names,
                    Name::new(&written, namespace.name().map_or("", |_| XMLNS), true),
                ),
            };
            let value = self.text(namespace.uri());
            self.fragment.attributes.push(Attribute { name, value });
            self.fragment.local_namespaces |= node != self.root;
        }
        Ok(())
    }

    fn name_at(&self, start: usize) -> &'a str {
        let rest = &self.source[start..];
        &rest[..rest
            .bytes()
            .position(|byte| byte <= b' ' || matches!(byte, b'>' | b'/' | b'='))
            .unwrap_or(rest.len())]
    }

    fn name(&mut self, written: &'a str, namespace: Option<&str>) -> u32 {
        let key = (written, namespace.map_or(0, |uri| uri.as_ptr() as usize));
        if let Some(known) = self.interned.get(&key) {
            return *known;
        }
        let prefix = written.split_once(':').map(|(prefix, _)| prefix);
        let global = namespace.is_none()
            || prefix == Some("xml")
            || self.root.lookup_namespace_uri(prefix) == namespace;
        let name = push(
            &mut self.fragment.names,
            Name::new(written, namespace.unwrap_or(""), global),
        );
        self.interned.insert(key, name);
        name
    }

    /// Text that needed no unescaping is still a slice of the source.
    fn text(&mut self, text: &str) -> Text {
        let start = (text.as_ptr() as usize).wrapping_sub(self.source.as_ptr() as usize);
        if text.is_empty() {
            Text::default()
        } else if start < self.source.len() {
            Text {
                start: start as u32,
                end: (start + text.len()) as u32,
            }
        } else {
            Text {
                start: NONE,
                end: push(&mut self.fragment.strings, text.into()),
            }
        }
    }
}
