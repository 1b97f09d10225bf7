//! Footnotes and endnotes: their references, their numbers' places, and the separators that Word needs.

use super::view::View;
use super::wml::is_on;
use super::{Document, PartKind};
use crate::cache::Key;
use crate::xml::{Element, Node, NodeId};

#[derive(Debug, Clone, Copy, PartialEq, Default, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NoteKind {
    #[default]
    Footnote,
    Endnote,
}

impl NoteKind {
    /// The kind of a note, or of a reference to one.
    pub fn of(name: &str) -> Option<Self> {
        match name {
            "w:footnote" | "w:footnoteReference" => Some(NoteKind::Footnote),
            "w:endnote" | "w:endnoteReference" => Some(NoteKind::Endnote),
            _ => None,
        }
    }

    pub fn part(self) -> PartKind {
        [PartKind::Footnotes, PartKind::Endnotes][self as usize]
    }

    /// An empty note. In the settings, the same element names a separator.
    pub fn element(self, id: i64) -> Element {
        Element::new(["w:footnote", "w:endnote"][self as usize]).with("w:id", id)
    }

    /// The name of its properties in a section and in the settings.
    pub fn properties(self) -> &'static str {
        ["w:footnotePr", "w:endnotePr"][self as usize]
    }

    /// The notes that draw the line above a page's notes, each with its id.
    pub fn separators(self) -> [(i64, Element); 2] {
        [
            (-1, "separator", "w:separator"),
            (0, "continuationSeparator", "w:continuationSeparator"),
        ]
        .map(|(id, role, line)| {
            let spacing = Element::new("w:spacing")
                .with("w:after", 0)
                .with("w:line", 240)
                .with("w:lineRule", "auto");
            let paragraph = Element::new("w:p").with_children([
                Element::new("w:pPr").with_child(spacing),
                Element::new("w:r").with_child(Element::new(line)),
            ]);
            (
                id,
                self.element(id).with("w:type", role).with_child(paragraph),
            )
        })
    }

    /// The names of the styles of its text and of its number.
    pub fn styles(self) -> [&'static str; 2] {
        [
            ["footnote text", "footnote reference"],
            ["endnote text", "endnote reference"],
        ][self as usize]
    }

    /// The elements of its number in the note itself, and where it is cited.
    pub fn marks(self) -> [&'static str; 2] {
        [
            ["w:footnoteRef", "w:footnoteReference"],
            ["w:endnoteRef", "w:endnoteReference"],
        ][self as usize]
    }
}

impl Node<'_> {
    pub fn is_note(self) -> bool {
        matches!(self.name(), "w:footnote" | "w:endnote")
    }

    /// Whether this is a note that can be cited, and no separator.
    fn is_citable_note(self) -> bool {
        self.is_note() && self.attribute("w:type").is_none_or(|kind| kind == "normal")
    }

    pub fn is_note_reference(self) -> bool {
        matches!(self.name(), "w:footnoteReference" | "w:endnoteReference")
    }

    /// Whether this is the number that a note's own text starts with.
    pub fn is_note_number(self) -> bool {
        matches!(self.name(), "w:footnoteRef" | "w:endnoteRef")
    }

    /// Whether the text after this reference is its mark, in place of a number.
    pub fn has_custom_mark(self) -> bool {
        self.attribute("w:customMarkFollows").is_some_and(is_on)
    }
}

#[derive(Clone)]
struct NoteId;

impl Key for NoteId {
    fn of(note: Node) -> Option<String> {
        note.attribute("w:id").map(str::to_owned)
    }
}

impl Document {
    /// The note that a reference points to.
    pub fn note(&self, reference: Node) -> Option<Node<'_>> {
        self.note_by_id(
            NoteKind::of(reference.name())?,
            reference.attribute("w:id")?,
        )
    }

    /// The words of the note that a reference points to, in a view that has the reference.
    pub fn note_words(&self, reference: Node) -> Option<String> {
        let view = if View::Final.reaches(reference) {
            View::Final
        } else {
            View::Original
        };
        let is_shown = |own: &Node| view.reaches(*own) || !view.reaches(reference);
        let pieces = self
            .note(reference)?
            .content()
            .filter(is_shown)
            .map(|own| match own.name() {
                "w:t" | "w:delText" => own.text(),
                "w:p" | "w:br" | "w:cr" | "w:tab" => " ",
                "w:noBreakHyphen" => "-",
                _ => "",
            });
        Some(String::from_iter(pieces).trim().to_owned())
    }

    pub fn note_by_id(&self, kind: NoteKind, id: &str) -> Option<Node<'_>> {
        let note = self
            .indexes
            .index::<NoteId>(self.part(kind.part())?)
            .get(id)?;
        Some(self.node(note))
    }

    /// `notes` is the root of their part.
    pub fn unused_note_id(&self, notes: NodeId) -> i64 {
        self.indexes
            .index::<NoteId>(self.node(notes))
            .unused_number("")
    }

    /// The notes of a kind that the body cites: as they are stored, and as they are read.
    pub fn note_orders(&self, kind: NoteKind) -> [Vec<NodeId>; 2] {
        let notes = self.part(kind.part()).into_iter().flat_map(Node::children);
        let mut stored = Vec::from_iter(notes.filter(|own| own.is_citable_note()).map(Node::id));
        if stored.len() < 2 {
            return Default::default();
        }
        let mut uncited = rustc_hash::FxHashSet::from_iter(stored.iter().copied());
        let references = self.body().content().filter(|own| own.is(kind.marks()[1]));
        let cited = references.filter_map(|own| Some(self.note(own)?.id()));
        let read = Vec::from_iter(cited.filter(|own| uncited.remove(own)));
        stored.retain(|own| !uncited.contains(own));
        [stored, read]
    }

    /// The notes that nothing cites. Separators are not among them.
    pub fn uncited_notes(&self) -> Vec<NodeId> {
        let references = self
            .story_parts()
            .flat_map(Node::descendants)
            .filter(|node| node.is_note_reference());
        let cited: rustc_hash::FxHashSet<NodeId> = references
            .filter_map(|reference| self.note(reference))
            .map(Node::id)
            .collect();
        let notes = self
            .story_parts()
            .flat_map(Node::children)
            .filter(|node| node.is_citable_note());
        notes
            .map(Node::id)
            .filter(|note| !cited.contains(note))
            .collect()
    }
}
