//! The structure tree of a tagged PDF: the layout's elements, with what was painted for each.

use std::num::{NonZeroU16, NonZeroU32};

use krilla::tagging::{
    BBox, Identifier, ListNumbering, Node, Placement, TableHeaderScope, Tag, TagGroup, TagKind,
    TagTree, TextDecorationType,
};
use rustc_hash::FxHashMap;

use super::Standard;
use crate::content::ChangeKind;
use crate::document::numerals::Numeral;
use crate::error::excerpt;
use crate::layout::structure::{Element, ElementId, Phrase, Role, Structure};

/// In characters. PDF/A allows a string 32,767 bytes, and a character takes up to four.
pub const LONGEST_STRING: usize = 8000;

/// PDF 1.7 has no deeper heading.
const DEEPEST_HEADING: usize = 6;

pub struct Tags<'a> {
    pub structure: &'a Structure,
    /// By element.
    content: Vec<Vec<Identifier>>,
    bounds: FxHashMap<usize, BBox>,
    /// The words that are painted in each figure. `None` unless one without alternative text needs some.
    lettering: Option<FxHashMap<usize, String>>,
    /// Links in headers and other artifacts. Their words are not read, but they can still be followed.
    stray_links: Vec<Identifier>,
}

/// The tree, and what it says of the whole document.
pub struct Tagged<'a> {
    pub tree: TagTree,
    /// That of most of the words.
    pub language: &'a str,
    pub first_heading: Option<&'a str>,
}

impl<'a> Tags<'a> {
    pub fn new(structure: &'a Structure, standard: Option<Standard>) -> Self {
        Tags {
            structure,
            content: vec![Vec::new(); structure.elements().len()],
            bounds: FxHashMap::default(),
            lettering: standard.map(|_| FxHashMap::default()),
            stray_links: Vec::new(),
        }
    }

    pub fn add(&mut self, element: ElementId, content: Identifier) {
        self.content[element.index()].push(content);
    }

    pub fn add_link(&mut self, link: Option<ElementId>, annotation: Identifier) {
        match link {
            Some(link) => self.add(link, annotation),
            None => self.stray_links.push(annotation),
        }
    }

    pub fn set_bounds(&mut self, figure: ElementId, bounds: BBox) {
        self.bounds.entry(figure.index()).or_insert(bounds);
    }

    pub fn note_text(&mut self, element: ElementId, text: &str) {
        if let (Some(lettering), Role::Figure(_)) =
            (&mut self.lettering, &self.structure[element].role)
        {
            lettering
                .entry(element.index())
                .or_default()
                .extend([" ", text.trim()]);
        }
    }

    /// The elements that have content of their own.
    pub fn painted(&self) -> impl Iterator<Item = &'a Element> {
        let all = self.structure.elements().iter().zip(&self.content);
        all.filter_map(|(element, content)| (!content.is_empty()).then_some(element))
    }

    fn language(&self) -> &'a str {
        let mut lengths: FxHashMap<&str, usize> = FxHashMap::default();
        for element in self.painted() {
            if let Role::Phrase(Phrase {
                language: Some(language),
                length,
                ..
            }) = &element.role
            {
                *lengths.entry(language).or_default() += length;
            }
        }
        let most = lengths
            .into_iter()
            .max_by_key(|&(tag, length)| (length, tag));
        most.map_or(&self.structure.language, |(tag, _)| tag)
    }

    /// By element, whether it goes in the tree. An empty cell does, to keep its neighbours in their columns.
    fn kept(&self) -> Vec<bool> {
        let elements = self.structure.elements();
        let mut kept: Vec<bool> = self.content.iter().map(|own| !own.is_empty()).collect();
        for (index, element) in elements.iter().enumerate().rev() {
            if let Some(parent) = element.parent {
                kept[parent.index()] |= kept[index];
            }
        }
        for (index, element) in elements.iter().enumerate() {
            if let (Role::Row | Role::Cell { .. } | Role::ItemBody, Some(parent)) =
                (&element.role, element.parent)
            {
                kept[index] = kept[parent.index()];
            }
        }
        kept
    }

    pub fn finish(self) -> Tagged<'a> {
        let (elements, kept, language) = (self.structure.elements(), self.kept(), self.language());
        let mut first_heading = None;
        // The levels of the headings that the next one may be under.
        let mut above: Vec<u8> = Vec::new();
        let mut children: Vec<Vec<usize>> = vec![Vec::new(); elements.len() + 1];
        let mut depths = FxHashMap::default();
        for (index, element) in elements
            .iter()
            .enumerate()
            .filter(|(index, _)| kept[*index])
        {
            children[element.parent.map_or(elements.len(), ElementId::index)].push(index);
            if let Role::Heading(level, words) = &element.role {
                first_heading.get_or_insert(words.as_str());
                above.retain(|outer| outer < level);
                above.push(*level);
                depths.insert(index, above.len().min(DEEPEST_HEADING) as u16);
            }
        }
        let writer = TreeWriter {
            tags: &self,
            children,
            depths,
            language,
        };
        let mut top = Vec::new();
        writer.write_children(elements.len(), &mut top);
        if !self.stray_links.is_empty() {
            let links = self.stray_links.iter();
            let links = links.map(|link| TagGroup::with_children(Tag::Link, vec![(*link).into()]));
            top.push(TagGroup::with_children(Tag::P, links.map(Node::from).collect()).into());
        }
        Tagged {
            tree: top.into(),
            language,
            first_heading,
        }
    }
}

struct TreeWriter<'t, 'a> {
    tags: &'t Tags<'a>,
    /// By element, and then those of the document.
    children: Vec<Vec<usize>>,
    /// Of each heading among the others. Word's levels may skip, and PDF/UA's may not.
    depths: FxHashMap<usize, u16>,
    language: &'a str,
}

impl TreeWriter<'_, '_> {
    fn write_children(&self, parent: usize, nodes: &mut Vec<Node>) {
        for &index in &self.children[parent] {
            let write = |nodes: &mut Vec<Node>| {
                self.write_children(index, nodes);
                nodes.extend(self.tags.content[index].iter().copied().map(Node::from));
            };
            match self.tag(index) {
                None => write(nodes),
                Some(tag) => {
                    let mut group = TagGroup::new(tag);
                    write(&mut group.children);
                    nodes.push(group.into());
                }
            }
        }
    }

    /// `None` if its content can stand in its parent.
    fn tag(&self, index: usize) -> Option<TagKind> {
        let said = |text: &str| Some(excerpt(text, LONGEST_STRING));
        let block = Some(Placement::Block);
        Some(match &self.tags.structure.elements()[index].role {
            Role::Group => return None,
            Role::Paragraph => Tag::P.into(),
            Role::Heading(_, words) => {
                Tag::Hn(NonZeroU16::new(self.depths[&index])?, said(words)).into()
            }
            Role::List(numeral) => Tag::L(numbering(*numeral)).into(),
            Role::Item => Tag::LI.into(),
            Role::ItemBody => Tag::LBody.into(),
            Role::Table => Tag::Table.into(),
            Role::Row => Tag::TR.into(),
            Role::Cell {
                is_header,
                columns,
                rows,
            } => {
                let [columns, rows] = [*columns, *rows]
                    .map(|count| NonZeroU32::new(count as u32).filter(|_| count > 1));
                match is_header {
                    true => Tag::TH(TableHeaderScope::Column)
                        .with_col_span(columns)
                        .with_row_span(rows)
                        .into(),
                    false => Tag::TD.with_col_span(columns).with_row_span(rows).into(),
                }
            }
            Role::Note => Tag::Note.with_placement(block).into(),
            Role::TextBox => Tag::Div.into(),
            // A link to a bookmark that is not there is plain text.
            Role::Link(_) if self.tags.content[index].is_empty() => return None,
            Role::Link(_) => Tag::Link.into(),
            Role::Phrase(phrase) => {
                let language = phrase.language.as_deref();
                let language = language.filter(|own| *own != self.language);
                let line = phrase.change.map(|kind| match kind {
                    ChangeKind::Deletion => TextDecorationType::LineThrough,
                    _ => TextDecorationType::Underline,
                });
                if language.is_none() && line.is_none() {
                    return None;
                }
                Tag::Span
                    .with_lang(language.map(str::to_owned))
                    .with_text_decoration_type(line)
                    .into()
            }
            Role::Label => Tag::Lbl.into(),
            Role::Reference => Tag::Reference.into(),
            Role::Figure(figure) => {
                // It says only what shows: a chart's part has names and numbers that may not.
                let summary = || {
                    let words = self.tags.lettering.as_ref()?.get(&index);
                    said(&words.map_or(figure.kind.into(), |own| format!("{}:{own}", figure.kind)))
                };
                Tag::Figure(figure.description.as_deref().map_or_else(summary, said))
                    .with_bbox(self.tags.bounds.get(&index).copied())
                    .with_placement(block.filter(|_| figure.floats))
                    .into()
            }
            Role::Formula(text) if text.trim().is_empty() => Tag::Formula(said("equation")).into(),
            Role::Formula(text) => Tag::Formula(said(text)).into(),
        })
    }
}

fn numbering(numeral: Numeral) -> ListNumbering {
    match numeral {
        Numeral::Bullet => ListNumbering::Disc,
        Numeral::Roman { upper: true } => ListNumbering::UpperRoman,
        Numeral::Roman { upper: false } => ListNumbering::LowerRoman,
        Numeral::Alphabet(letters) if letters.starts_with('A') => ListNumbering::UpperAlpha,
        Numeral::Alphabet(letters) if letters.starts_with('a') => ListNumbering::LowerAlpha,
        _ => ListNumbering::Decimal,
    }
}
