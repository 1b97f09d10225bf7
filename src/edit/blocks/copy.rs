//! Copies of blocks and rows, as the final view shows them, with ids of their own.

use crate::document::blocks::Paragraph;
use crate::document::section::section_break;
use rustc_hash::FxHashSet;

use crate::document::blocks::{Block, Side};
use crate::document::view::{Pending, View};
use crate::document::wml::{is_relationship, range_key};
use crate::edit::{Editor, refusal};
use crate::error::Result;
use crate::xml::{Element, Node, NodeId};

/// `Requires` names prefixes, which have to mean in a new part what they mean under `root`.
pub fn declare_required(element: &mut Element, root: Node) {
    let declarations = element
        .attribute("Requires")
        .unwrap_or("")
        .split_whitespace()
        .map(|prefix| {
            let name = format!("xmlns:{prefix}");
            let uri = root
                .attribute(&name)
                .unwrap_or(crate::xml::namespace(prefix, false))
                .to_owned();
            (name.into(), uri)
        });
    let declarations: Vec<_> = declarations.filter(|(_, uri)| !uri.is_empty()).collect();
    element.attributes.extend(declarations);
}

impl Editor {
    /// Copies of `own_members` for the container `home`, pending changes and all. Bookmarks, comments, section
    /// breaks and a note's number stay with the originals.
    pub fn copy_blocks(&mut self, blocks: &[Block], home: NodeId) -> Result<Vec<NodeId>> {
        let mut copies = Vec::new();
        for (block, member) in blocks
            .iter()
            .flat_map(|block| {
                self.own_members(block)
                    .into_iter()
                    .map(move |member| (block, member))
            })
            .collect::<Vec<_>>()
        {
            let copy = self.document.tree_of(member).copy(member);
            // A paragraph's last mark stays in spite of its deletion, and must not join the copy to what follows it.
            let deletion = Pending::of(self.node(copy))
                .deleted
                .filter(|_| member == block.last());
            let section = section_break(self.node(copy));
            for record in [deletion, section]
                .map(|found| found.map(Node::id))
                .into_iter()
                .flatten()
            {
                self.remove_record(record);
            }
            copies.push(self.make_distinct(copy, home)?);
        }
        let paragraphs: Vec<NodeId> = copies
            .iter()
            .flat_map(|copy| self.select(*copy, |node| node.is("w:p")))
            .collect();
        let content: Vec<NodeId> = paragraphs
            .into_iter()
            .flat_map(|paragraph| self.content_of(paragraph, View::Final))
            .collect();
        let stray = self.stray_field_parts(&content);
        let unwanted: Vec<NodeId> = content
            .into_iter()
            .filter(|node| stray.contains(node) || self.node(*node).is_note_number())
            .collect();
        for run in self.isolate(&unwanted) {
            self.remove_inline(run);
        }
        Ok(copies)
    }

    /// A table, a row or a note.
    pub fn copy_item(&mut self, item: NodeId, home: NodeId) -> Result<NodeId> {
        let copy = self.document.tree_of(item).copy(item);
        self.make_distinct(copy, home)
    }

    /// Turns a raw copy into one that can stand in the document beside its original.
    pub(in crate::edit) fn make_distinct(&mut self, copy: NodeId, home: NodeId) -> Result<NodeId> {
        let is_anchor = |node: Node| {
            range_key(node).is_some() || matches!(node.name(), "w:commentReference" | "w:proofErr")
        };
        // A control whose tags are deleted holds only deleted content, and the copy needs no such shell.
        let shells = self.select(copy, |node| {
            node.control()
                .is_some_and(|control| control.is_marked_out_of(View::Final))
        });
        for anchor in self.select(copy, is_anchor) {
            let run = self.isolate(&[anchor])[0];
            self.detach(run);
        }
        shells.into_iter().for_each(|shell| self.unwrap(shell));
        self.plain_revisions(copy);
        let origin = copy.tree;
        let copy = self.transplant(copy, home)?;
        self.give_own_parts(copy, origin)?;
        self.name_paragraphs(copy);
        for control in self.select(copy, |node| node.control().is_some()) {
            self.copied_texts.insert(control, self.shown_text(control));
        }
        // A row's end mark has a paragraph id too.
        for row in self.select(copy, |node| node.is("w:tr")) {
            ["w14:paraId", "w14:textId"]
                .into_iter()
                .for_each(|name| self.document.tree_of(row).remove_attribute(row, name));
        }
        for node in self.select(copy, |node| {
            node.is("w:id") || node.numbers_drawing() || node.is_note_reference()
        }) {
            match self.node(node).name() {
                _ if self.node(node).numbers_drawing() => {
                    let id = self.drawing_id();
                    self.set_attribute(node, "id", id);
                }
                "w:id" => {
                    let id = self.annotation_id();
                    self.set_attribute(node, "w:val", id);
                }
                _ => self.copy_note(node, home)?,
            }
        }
        Ok(copy)
    }

    /// A VML shape that is new, and has the id of another in its part, gets its own.
    pub(in crate::edit) fn rename_new_shapes(&mut self) {
        let mut renamed = Vec::new();
        for root in self.document.story_parts().filter(|root| {
            root.version() > self.began
                && ["w:pict", "w:object"]
                    .iter()
                    .any(|name| self.document.package.tree(root.id().tree).may_contain(name))
        }) {
            // A fallback's text boxes are written afresh from those that they mirror.
            let is_mirror =
                |node: Node| node.is("w:txbxContent") && node.ancestor("mc:Fallback").is_some();
            let shapes = root
                .descendants_where(|node| !is_mirror(node))
                .filter(|node| node.name().starts_with("v:"))
                .filter_map(|node| Some((node, node.attribute("id")?)));
            let (new, old): (Vec<_>, Vec<_>) =
                shapes.partition(|(shape, _)| self.is_new(shape.id()));
            let mut taken: FxHashSet<String> =
                old.into_iter().map(|(_, id)| id.to_owned()).collect();
            for (shape, id) in new {
                let candidates = [id.to_owned()]
                    .into_iter()
                    .chain((2..).map(|number| format!("{id}_{number}")));
                let Some(own) = candidates
                    .into_iter()
                    .find(|free| taken.insert(free.clone()))
                    .filter(|own| own != id)
                else {
                    continue;
                };
                for near in shape.parent().into_iter().flat_map(Node::descendants) {
                    let references =
                        [("type", "#"), ("ShapeID", "")]
                            .into_iter()
                            .filter(|(name, mark)| {
                                near.attribute(name) == Some(&format!("{mark}{id}"))
                            });
                    renamed.extend(
                        references.map(|(name, mark)| (near.id(), name, format!("{mark}{own}"))),
                    );
                }
                renamed.push((shape.id(), "id", own));
            }
        }
        renamed
            .into_iter()
            .for_each(|(node, name, value)| self.set_attribute(node, name, value));
    }

    /// Points a copied reference at a copy of its note.
    fn copy_note(&mut self, reference: NodeId, home: NodeId) -> Result<()> {
        self.check_can_cite(home)?;
        let Some(note) = self.document.note(self.node(reference)).map(Node::id) else {
            return Ok(());
        };
        let copy = self.copy_item(note, note)?;
        let notes = self.point(note, Side::After).parent;
        let id = self.document.unused_note_id(notes);
        self.append(copy, notes);
        [copy, reference]
            .into_iter()
            .for_each(|node| self.set_attribute(node, "w:id", id));
        Ok(())
    }

    pub(in crate::edit) fn check_can_cite(&self, home: NodeId) -> Result<()> {
        let home = self.node(home);
        if home.id().tree != self.document.body().id().tree
            || home.is("w:txbxContent")
            || home.ancestor("w:txbxContent").is_some()
        {
            return Err(refusal(
                "the content cites a note, and Word allows notes only in the body",
                "Choose a destination in the body.",
            ));
        }
        Ok(())
    }

    /// Rebuilds a copy in the part that holds `home`, with relationships of that part's own.
    fn transplant(&mut self, copy: NodeId, home: NodeId) -> Result<NodeId> {
        if copy.tree == home.tree {
            return Ok(copy);
        }
        let mut element = self.node(copy).to_element();
        self.adopt(&mut element, copy, home)?;
        Ok(self.document.build(home, &element))
    }

    fn adopt(&mut self, element: &mut Element, origin: NodeId, home: NodeId) -> Result<()> {
        let owner = self.document.package.name(home.tree).to_owned();
        for (_, id) in element
            .attributes
            .iter_mut()
            .filter(|(name, _)| is_relationship(name))
        {
            let Some(known) = self.document.package.relationship(origin.tree, id) else {
                continue;
            };
            let (kind, part) = (known.type_uri().to_owned(), known.part());
            let target = part.clone().unwrap_or_else(|| known.target().to_owned());
            *id = self
                .document
                .package
                .relate(&owner, &kind, &target, part.is_none())?;
        }
        declare_required(element, self.document.package.tree(origin.tree).root());
        element
            .children
            .iter_mut()
            .try_for_each(|child| self.adopt(child, origin, home))
    }

    /// Copies of the runs and holders that have some bytes of a paragraph's text, as they will be once changes are accepted.
    pub fn copy_words(
        &mut self,
        paragraph: &Paragraph,
        range: &std::ops::Range<usize>,
    ) -> Result<Vec<Element>> {
        let pieces = self.cut(paragraph, [range.start, range.end].into_iter())?;
        let (mut own, live) = (pieces.covering(range), pieces.live(&self.document));
        for thing in live
            .iter()
            .filter(|thing| range.start <= thing.text.start && thing.text.end <= range.end)
        {
            own = own.start.min(thing.pieces.start)..own.end.max(thing.pieces.end);
        }
        let holder = self.document.build(
            paragraph.mark,
            &Element::new("w:sdtContent").with_children(pieces.markup_of(&self.document, own)),
        );
        let copy = self.make_distinct(holder, paragraph.mark)?;
        Ok(self.node(copy).to_element().children)
    }
}
