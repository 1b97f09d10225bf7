//! What the ink on the pages means: headings, lists, tables and the rest, in reading order.
//!
//! The elements are made as the document is read, whatever pages they end up on, and tags in the display list
//! point to them. An element comes after its parent, and after the siblings that are read before it.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use crate::content::ChangeKind;
use crate::document::numerals::Numeral;
use crate::xml::NodeId;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ElementId(NonZeroU32);

impl ElementId {
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

pub struct Element {
    pub role: Role,
    /// `None` at the top of the document.
    pub parent: Option<ElementId>,
    /// The `w:p` that it is, or lies in.
    pub paragraph: Option<NodeId>,
}

pub enum Role {
    Paragraph,
    /// With Word's level, and its words without those that are deleted.
    Heading(u8, String),
    List(Numeral),
    Item,
    /// What follows an item's label: its words, their notes, and the lists under it.
    ItemBody,
    /// It only keeps its children together.
    Group,
    Table,
    Row,
    Cell {
        is_header: bool,
        columns: usize,
        rows: usize,
    },
    /// A footnote, an endnote or a comment.
    Note,
    TextBox,
    /// With its words.
    Link(String),
    Phrase(Phrase),
    /// A list item's, or a note's.
    Label,
    /// A note's number, where it is cited.
    Reference,
    Figure(Box<Figure>),
    /// With the equation as one line of text.
    Formula(String),
}

/// Words in one language, which one tracked change or none covers.
pub struct Phrase {
    /// Digits and punctuation have none.
    pub language: Option<Rc<str>>,
    pub change: Option<ChangeKind>,
    /// In bytes.
    pub length: usize,
}

pub struct Figure {
    pub drawing: NodeId,
    /// Its alternative text.
    pub description: Option<String>,
    pub kind: &'static str,
    pub floats: bool,
}

impl Role {
    /// Whether all that is painted in it is its content, and not just the text.
    pub fn is_illustration(&self) -> bool {
        matches!(self, Role::Figure(_) | Role::Formula(_))
    }

    /// What is painted straight into any other element is decoration.
    pub fn holds_text(&self) -> bool {
        self.is_illustration() || matches!(self, Role::Phrase(_) | Role::Label | Role::Reference)
    }
}

/// Word writes `x-none` for text that has no language, and other programs write anything.
pub(super) fn is_language(tag: &str) -> bool {
    tag.split('-')
        .enumerate()
        .all(|(index, subtag)| match index {
            0 => {
                (2..=3).contains(&subtag.len()) && subtag.bytes().all(|it| it.is_ascii_alphabetic())
            }
            _ => {
                (1..=8).contains(&subtag.len())
                    && subtag.bytes().all(|it| it.is_ascii_alphanumeric())
            }
        })
}

pub struct Structure {
    elements: Vec<Element>,
    /// That of words which name none.
    pub language: Rc<str>,
}

impl Structure {
    /// `language` is the one in the file's properties.
    pub fn new(language: Option<&str>) -> Self {
        let language = language.filter(|tag| is_language(tag));
        Structure {
            elements: Vec::new(),
            language: language.unwrap_or("en-US").into(),
        }
    }

    pub(super) fn push(&mut self, element: Element) -> ElementId {
        let id = ElementId(NonZeroU32::MIN.saturating_add(self.elements.len() as u32));
        self.elements.push(element);
        id
    }

    pub fn elements(&self) -> &[Element] {
        &self.elements
    }

    /// The element, and then those that it lies in.
    pub fn outward(&self, id: ElementId) -> impl Iterator<Item = ElementId> {
        std::iter::successors(Some(id), |own| self[*own].parent)
    }
}

impl Index<ElementId> for Structure {
    type Output = Element;

    fn index(&self, id: ElementId) -> &Element {
        &self.elements[id.index()]
    }
}

impl IndexMut<ElementId> for Structure {
    fn index_mut(&mut self, id: ElementId) -> &mut Element {
        &mut self.elements[id.index()]
    }
}
