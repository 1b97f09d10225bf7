//! Bytes to a tree, through roxmltree.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::names::{self, Name, XMLNS};
use super::{Attribute, Chunked, NONE, Slot, Span, Text, Tree, TreeId};
use crate::error::{Code, Error, Result};
use crate::limits::{Limit, Limits};

pub const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\r\n";

impl Tree {
    pub fn parse(id: TreeId, bytes: &[u8], limits: &Limits) -> Result<Tree> {
        let (text, _, undecodable) = encoding_rs::UTF_8.decode(bytes);
        if undecodable {
            return Err(malformed("it is neither UTF-8 nor UTF-16"));
        }
        // roxmltree reserves memory for each of these signs.
        let signs =
            [b'<', b'='].map(|sign| memchr::memchr_iter(sign, text.as_bytes()).count() as u64);
        limits.check(Limit::XmlNodes, signs.iter().sum())?;
        if text.len() >= NONE as usize {
            return Err(malformed("it is over 4 GiB"));
        }
        check_attribute_counts(&text, limits)?;
        let source = Rc::new(text.into_owned());
        let document = roxmltree::Document::parse(&source).map_err(malformed)?;
        let mut builder = Builder {
            tree: Tree {
                id,
                source: source.clone(),
                names: Rc::default(),
                slots: Chunked::new(),
                attributes: Chunked::new(),
                strings: Chunked::new(),
                local_namespaces: false,
                log: Chunked::new(),
            },
            source: &source,
            root: document.root_element(),
            interned: FxHashMap::default(),
            next_declaration: 0,
            limits,
        };
        builder.element(builder.root, Slot::new(0), 1)?;
        Ok(builder.tree)
    }

    /// A new part that holds just the element `root`, a canonical name.
    pub fn empty(id: TreeId, root: &str, strict: bool) -> Result<Tree> {
        let (prefix, local) = root.split_once(':').unwrap_or(("", root));
        let mut writer = super::write::writer();
        // The packaging parts are read by programs that expect no prefix.
        let unprefixed = matches!(prefix, "rel" | "ct");
        writer.start_element(if unprefixed { local } else { root });
        writer.write_attribute(
            &if unprefixed {
                "xmlns".into()
            } else {
                format!("xmlns:{prefix}")
            },
            names::namespace(prefix, strict),
        );
        let mut tree = Tree::parse(
            id,
            (DECLARATION.to_owned() + &writer.end_document()).as_bytes(),
            &Limits::default(),
        )?;
        tree.touch(0);
        Ok(tree)
    }
}

fn malformed(cause: impl std::fmt::Display) -> Error {
    Code::InvalidDocument.error(
        format!("malformed XML: {cause}"),
        "The file is damaged. Open and save it in Word, or use another copy.",
    )
}

/// roxmltree takes quadratic time in one element's attributes, so they are counted before it runs.
pub fn check_attribute_counts(text: &str, limits: &Limits) -> Result<()> {
    // The shortest attribute, with its space, is five bytes.
    let shortest_offender = limits.get(Limit::XmlAttributes).saturating_mul(5);
    let mut start = 0;
    for end in memchr::memchr_iter(b'<', text.as_bytes()).chain([text.len()]) {
        let stretch = &text[start..end];
        if stretch.len() as u64 > shortest_offender && !stretch.starts_with("<!") {
            let equals_signs = unquoted(stretch)
                .take_while(|&(_, byte)| byte != b'>')
                .filter(|&(_, byte)| byte == b'=');
            limits.check(Limit::XmlAttributes, equals_signs.count() as u64)?;
        }
        start = end;
    }
    Ok(())
}

/// The bytes of a tag that are outside its attribute values, with their offsets.
pub fn unquoted(tag: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut quote = None;
    tag.bytes().enumerate().filter(move |&(_, byte)| {
        match quote {
            Some(open) if open == byte => quote = None,
            None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
            _ => return quote.is_none(),
        }
        false
    })
}

type Parsed<'a> = roxmltree::Node<'a, 'a>;

struct Builder<'a> {
    tree: Tree,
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
        slot.first_attribute = self.tree.attributes.len();
        self.declarations(node)?;
        for attribute in node.attributes() {
            let name = self.name(self.name_at(attribute.range().start), attribute.namespace());
            let value = self.text(attribute.value());
            self.tree.attributes.push(Attribute { name, value });
        }
        slot.attribute_count = self.tree.attributes.len() - slot.first_attribute;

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
            return Ok(self.tree.slots.push(slot));
        }
        let (index, mut previous) = (self.tree.slots.push(slot), NONE);
        for child in children {
            if previous != NONE {
                self.tree.slots[previous].next = self.tree.slots.len();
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
        let slot = &mut self.tree.slots[index];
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
                .tree
                .names
                .iter()
                .position(|name| *name.written == written)
            {
                Some(known) => known as u32,
                None => self.tree.add_name(Name::new(
                    &written,
                    namespace.name().map_or("", |_| XMLNS),
                    true,
                )),
            };
            let value = self.text(namespace.uri());
            self.tree.attributes.push(Attribute { name, value });
            self.tree.local_namespaces |= node != self.root;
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
        let name = self
            .tree
            .add_name(Name::new(written, namespace.unwrap_or(""), global));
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
            self.tree.store(text)
        }
    }
}
