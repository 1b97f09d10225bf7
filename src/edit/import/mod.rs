//! Bringing content over from another document, with what it needs and with ids of its own.

mod anchors;
mod binding;
mod comments;
mod definitions;
mod numbering;
mod own_look;

use rustc_hash::FxHashMap;

use super::Editor;
use super::Span;
use crate::document::Document;
use crate::document::blocks::{is_hollow, items};
use crate::document::notes::NoteKind;
use crate::document::view::Pending;
use crate::document::view::View;
use crate::document::wml::{is_incidental, is_relationship};
use crate::error::Result;
use crate::text::PAGE_BREAK;
use crate::warning::Warn;
use crate::xml::{self, Element, Node, NodeId, TreeId};

pub use binding::Binding;
pub use comments::Comments;
pub use own_look::restyled;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// Another version of this document, whose lists, bookmarks and comments may be here already.
    Revision,
    /// One of several marked copies of this document, which others have added to as well.
    Copy,
    Stranger,
}

/// What has come over so far.
pub struct Import<'s> {
    pub source: &'s Document,
    origin: Origin,
    /// Only some of the source is wanted, so nobody misses the comments on the rest.
    pub is_partial: bool,
    definitions: definitions::Definitions<'s>,
    parts: FxHashMap<String, String>,
    /// The source's bookmarks that this document lacks, each with the name that it gets here.
    bookmarks: FxHashMap<&'s str, String>,
    /// For each of the source's paragraphs, the one here that has its text.
    pub counterparts: FxHashMap<NodeId, NodeId>,
    /// For some of the source's markers, an empty element here that keeps their place until they come over.
    pub places: FxHashMap<NodeId, NodeId>,
}

/// What a transaction has taken from another file.
#[derive(Clone)]
pub struct Loan {
    file: String,
    pub source: Document,
    pub is_partial: bool,
    /// For each of the source's paragraphs that came, its copy.
    pub copies: FxHashMap<NodeId, NodeId>,
}

impl Editor {
    /// Different parts of one file make one loan, since they can cite each other.
    pub fn note_loan(&mut self, file: &str, import: &Import) {
        let (loans, copies) = (&mut self.deferred.borrowed, &import.counterparts);
        let latest = loans.iter_mut().rfind(|own| own.file == file);
        match latest.filter(|own| copies.keys().all(|key| !own.copies.contains_key(key))) {
            Some(loan) => loan.copies.extend(copies),
            None => loans.push(Loan {
                file: file.to_owned(),
                source: import.source.clone(),
                is_partial: import.is_partial,
                copies: copies.clone(),
            }),
        }
    }
}

/// Whether a name is in a namespace that we do not know, and that the part with this root lets a reader pass over.
fn is_ignorable(root: Node, name: &str) -> bool {
    let Some((namespace, _)) = name
        .strip_prefix('{')
        .and_then(|rest| rest.rsplit_once('}'))
    else {
        return false;
    };
    let mut ignorable = root
        .attribute("mc:Ignorable")
        .unwrap_or("")
        .split_whitespace();
    ignorable.any(|prefix| root.attribute(&format!("xmlns:{prefix}")) == Some(namespace))
}

fn has_cell(element: &Element) -> bool {
    element.name == "w:tc" || element.children.iter().any(has_cell)
}

impl<'s> Import<'s> {
    /// `others` have not placed their bookmarks yet.
    pub fn new(source: &'s Document, target: &Document, origin: Origin, others: &[Import]) -> Self {
        Import {
            source,
            origin,
            is_partial: false,
            definitions: definitions::Definitions::new(source, target, origin),
            parts: FxHashMap::default(),
            bookmarks: anchors::new_bookmarks(source, target, origin, others),
            counterparts: FxHashMap::default(),
            places: FxHashMap::default(),
        }
    }

    /// Notes that the paragraphs in `copies` stand for those in `originals`.
    pub fn pair_up<'c>(
        &mut self,
        originals: impl Iterator<Item = Node<'s>>,
        copies: impl Iterator<Item = Node<'c>>,
    ) {
        let paragraph = |node: Node| node.is("w:p").then(|| node.id());
        let originals = originals.flat_map(Node::content).filter_map(paragraph);
        self.counterparts
            .extend(originals.zip(copies.flat_map(Node::content).filter_map(paragraph)));
    }

    /// Markup that we do not know could not be declared ignorable here, and the source says that it can go.
    fn is_dispensable(&self, part: TreeId, name: &str) -> bool {
        is_ignorable(self.source.package.tree(part).root(), name)
    }

    /// Anchors follow by themselves, once the text is in place.
    fn leaves_out(&self, part: TreeId, element: &Element) -> bool {
        let is_mark = |child: &Element| {
            matches!(
                &*child.name,
                "w:rPr" | "w:commentReference" | "w:lastRenderedPageBreak"
            )
        };
        match &*element.name {
            "w:bookmarkStart" | "w:bookmarkEnd" | "w:commentReference" | "w:permStart"
            | "w:permEnd" => true,
            "w:proofErr"
            | "w:lastRenderedPageBreak"
            | "w:placeholder"
            | "w:divId"
            | "w:lvlPicBulletId"
            | "w:rsid" => true,
            "w:headerReference" | "w:footerReference" | "w:printerSettings" => true,
            "w:dataBinding" | "w15:dataBinding" | "w:sectPr" => self.origin == Origin::Stranger,
            "w:r" => element.children.iter().all(is_mark),
            "w:tbl" | "w:tr" => !has_cell(element),
            // Word allows notes only in the body.
            "w:footnoteReference" | "w:endnoteReference" => part != self.source.body().id().tree,
            name if name.ends_with("RangeStart") || name.ends_with("RangeEnd") => true,
            name => self.is_dispensable(part, name),
        }
    }

    /// A field's code, with each bookmark under its name here.
    fn renamed(&self, code: &str) -> String {
        let word = |word: &str| {
            let bare = word.trim_matches('"');
            self.bookmarks
                .get(bare)
                .map_or_else(|| word.to_owned(), |name| word.replace(bare, name))
        };
        code.split(' ').map(word).collect::<Vec<_>>().join(" ")
    }
}

impl Editor {
    /// A copy of one of the source's nodes for the part that holds `home`, not yet in any place.
    pub fn import<'s>(
        &mut self,
        import: &mut Import<'s>,
        node: Node<'s>,
        home: NodeId,
    ) -> Result<NodeId> {
        self.import_as(import, node.to_element(), [node].into_iter(), home)
    }

    /// Like `import`, for an element that was put together from `originals`, of which there is at least one.
    pub fn import_as<'s>(
        &mut self,
        import: &mut Import<'s>,
        element: Element,
        originals: impl Iterator<Item = Node<'s>> + Clone,
        home: NodeId,
    ) -> Result<NodeId> {
        let part = originals
            .clone()
            .next()
            .unwrap_or(import.source.body())
            .id()
            .tree;
        let element = self.imported(import, element, part, home)?;
        let copy = self.build(home, &element);
        self.plain_revisions(copy);
        self.copy_diagram_layouts(copy, import.source, part)?;
        import.pair_up(originals, [self.node(copy)].into_iter());
        Ok(copy)
    }

    /// Copies of the blocks that some children of a story of the source are or hold, each with its original. Section breaks stay behind.
    pub fn import_blocks<'s>(
        &mut self,
        import: &mut Import<'s>,
        children: &[Node<'s>],
        home: NodeId,
    ) -> Result<Vec<(Node<'s>, NodeId)>> {
        let mut blocks = Vec::new();
        for &child in children {
            let own: Vec<Node> = match child.name() {
                "w:p" | "w:tbl" => vec![child],
                "w:sdt" if items(child).next().is_some() => vec![child],
                _ if child.is_unread_chunk() => {
                    self.warnings.add(
                        Warn::ContentOmitted,
                        "A file that the other document embeds (altChunk) was left out.",
                    );
                    continue;
                }
                _ => items(child).collect(),
            };
            for block in own.into_iter().filter(|block| !is_hollow(*block)) {
                blocks.push((block, self.import(import, block, home)?));
            }
        }
        // The last mark stayed in spite of its deletion, and must not join the document to what follows it here.
        let ending = blocks
            .last()
            .and_then(|(_, last)| Pending::of(self.node(*last)).deleted)
            .map(Node::id);
        ending
            .into_iter()
            .for_each(|deletion| self.remove_record(deletion));
        Ok(blocks)
    }

    /// Like `import_blocks`, for where there can be no sections. A page break stands for each that starts a page.
    pub fn import_without_sections<'s>(
        &mut self,
        import: &mut Import<'s>,
        children: &[Node<'s>],
        home: NodeId,
    ) -> Result<Vec<NodeId>> {
        let (sections, blocks) = (
            import.source.sections(View::Final),
            self.import_blocks(import, children, home)?,
        );
        for pair in sections
            .windows(2)
            .filter(|pair| pair[1].value_of("w:type") != Some("continuous"))
        {
            if let Some(&paragraph) = pair[0]
                .host()
                .filter(|host| blocks.iter().any(|(own, _)| host.is_within(*own)))
                .and_then(|host| import.counterparts.get(&host.id()))
            {
                let run = self.runs(&[Span::plain(PAGE_BREAK)], &Element::new("w:rPr"))?;
                self.document.add(paragraph, &run[0]);
            }
        }
        Ok(blocks.into_iter().map(|(_, copy)| copy).collect())
    }

    /// Markup from the source's `part`, made fit for the part that holds `home`.
    pub fn imported(
        &mut self,
        import: &mut Import,
        mut element: Element,
        part: TreeId,
        home: NodeId,
    ) -> Result<Element> {
        let root = self.document.package.tree(home.tree).root();
        let can_stay = |name: &str| {
            !import.is_dispensable(part, name)
                || import.origin == Origin::Copy && is_ignorable(root, name)
        };
        element
            .attributes
            .retain(|(name, _)| !is_incidental(name) && can_stay(name));
        if let Some(look) = &import.definitions.own_look {
            look.spell_out(&mut element);
        }
        let value = element.attribute("w:val").unwrap_or("");
        match &*element.name {
            "w:pStyle" | "w:rStyle" | "w:tblStyle" | "w:basedOn" | "w:next" | "w:link" => {
                let id = self.import_style(import, value)?;
                element.set("w:val", id);
            }
            "w:numId" => {
                let id = self.import_list(import, value.parse().unwrap_or(0))?;
                element.set("w:val", id);
            }
            "w:footnoteReference" => {
                self.import_note(import, NoteKind::Footnote, &mut element, home)?
            }
            "w:endnoteReference" => {
                self.import_note(import, NoteKind::Endnote, &mut element, home)?
            }
            "wp:docPr" => element.set("id", self.drawing_id()),
            "w:id" => element.set("w:val", self.annotation_id()),
            "a:graphicData" if element.child("pic:pic").is_some() => {
                element.set("uri", xml::namespace("pic", self.document.is_strict()))
            }
            "w:instrText" => element.text = import.renamed(&element.text),
            _ => {}
        }
        for (name, value) in &mut element.attributes {
            match &**name {
                "w:anchor" | "w:instr" => *value = import.renamed(value),
                name if is_relationship(name) => {
                    *value = self.import_relationship(import, part, value, home)?
                }
                _ => {}
            }
        }
        crate::edit::blocks::copy::declare_required(
            &mut element,
            import.source.package.tree(part).root(),
        );
        for child in std::mem::take(&mut element.children) {
            if !import.leaves_out(part, &child) {
                let child = self.imported(import, child, part, home)?;
                element.children.push(child);
            }
        }
        Ok(element)
    }

    fn import_note(
        &mut self,
        import: &mut Import,
        kind: NoteKind,
        reference: &mut Element,
        home: NodeId,
    ) -> Result<()> {
        self.check_can_cite(home)?;
        let original = import
            .source
            .note_by_id(kind, reference.attribute("w:id").unwrap_or(""));
        let (note, id) = self.add_note(kind)?;
        for block in original.into_iter().flat_map(items) {
            let copy = self.import(import, block, note)?;
            self.append(copy, note);
        }
        if self.node(note).first_child().is_none() {
            let paragraph = self.build(note, &Element::new("w:p"));
            self.append(paragraph, note);
        }
        reference.set("w:id", id);
        Ok(())
    }

    /// Empty where the source's own leads nowhere.
    fn import_relationship(
        &mut self,
        import: &mut Import,
        part: TreeId,
        id: &str,
        home: NodeId,
    ) -> Result<String> {
        let source = &import.source.package;
        let Some(known) = source.relationship(part, id) else {
            return Ok(String::new());
        };
        let kind = match import.source.is_strict() == self.document.is_strict()
            || known.type_uri().contains("microsoft.com")
        {
            true => known.type_uri().to_owned(),
            false => self.document.relationship_type(known.kind()),
        };
        let (package, inner) = (&mut self.document.package, known.part());
        let target = match &inner {
            Some(name) if !source.has(name) => return Ok(String::new()),
            Some(name) => package.copy_part(source, name, &mut import.parts)?,
            None => known.target().to_owned(),
        };
        let owner = package.name(home.tree).to_owned();
        package.relate(&owner, &kind, &target, inner.is_none())
    }
}
