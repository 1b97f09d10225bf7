//! A paragraph's part of the structure: its own element, and the links, phrases and figures in it.

use std::rc::Rc;

use crate::content::{ChangeKind, Content, Destination, Look, Piece};
use crate::document::drawing::{Drawing, FigureKind};
use crate::document::numerals::Numeral;
use crate::error::excerpt;
use crate::layout::scripts::Slot;
use crate::layout::setter::Setter;
use crate::layout::structure::{ElementId, Figure, Phrase, Role, is_language};
use crate::layout::tagging::Tagger;
use crate::xml::{Node, NodeId};

const LONGEST_TITLE: usize = 200;

/// Gives each run of a paragraph its element.
#[derive(Default)]
pub struct Phrases {
    /// Text on its own, such as a chart's label, has none.
    pub paragraph: Option<ElementId>,
    /// That of a list item.
    pub label: Option<ElementId>,
    /// While this is set, it takes every run.
    pub fixed: Option<ElementId>,
    is_blank: bool,
    link: Option<(Rc<Destination>, ElementId)>,
    phrase: Option<ElementId>,
}

impl Phrases {
    pub fn of(paragraph: ElementId) -> Self {
        Phrases {
            paragraph: Some(paragraph),
            ..Phrases::default()
        }
    }

    /// The link that a run is in, or else the paragraph.
    fn parent(&mut self, tagger: &mut Tagger, look: &Look) -> Option<ElementId> {
        if self.link.as_ref().map(|(target, _)| target) != look.link.as_ref() {
            self.phrase = None;
            self.link = look.link.clone().map(|target| {
                let link = tagger.add(self.paragraph, Role::Link(String::new()));
                (target, link)
            });
        }
        self.link.as_ref().map(|(_, link)| *link).or(self.paragraph)
    }

    /// Adds an element between two phrases.
    pub fn insert(&mut self, tagger: &mut Tagger, look: &Look, role: Role) -> ElementId {
        let parent = self.parent(tagger, look);
        self.phrase = None;
        tagger.add(parent, role)
    }

    /// The element of the next run, whose characters take the font of `slot`.
    pub fn next(
        &mut self,
        tagger: &mut Tagger,
        look: &Look,
        slot: Slot,
        text: &str,
    ) -> Option<ElementId> {
        if self.fixed.is_some() || self.is_blank || self.paragraph.is_none() {
            return self.fixed.or(self.paragraph);
        }
        let parent = self.parent(tagger, look)?;
        if let Role::Link(words) = &mut tagger.structure[parent].role {
            *words += text;
        }
        let language = text
            .contains(char::is_alphabetic)
            .then(|| language(look, slot).unwrap_or_else(|| tagger.structure.language.clone()));
        let change = look.change.map(|change| change.kind);
        let change = change.filter(|kind| *kind != ChangeKind::Format);
        if let Some(Role::Phrase(open)) = self.phrase.map(|id| &mut tagger.structure[id].role)
            && open.change == change
            && (language.is_none() || open.language.is_none() || open.language == language)
        {
            open.language = open.language.take().or(language);
            open.length += text.len();
            return self.phrase;
        }
        let phrase = Phrase {
            language,
            change,
            length: text.len(),
        };
        self.phrase = Some(tagger.add(Some(parent), Role::Phrase(phrase)));
        self.phrase
    }
}

fn language(look: &Look, slot: Slot) -> Option<Rc<str>> {
    let typography = &look.format.typography;
    let own = match slot {
        Slot::EastAsian => typography.east_asian_language.as_ref(),
        Slot::Complex => typography.complex_language.as_ref(),
        Slot::Ascii | Slot::Other => None,
    };
    let mut named = own.into_iter().chain(&typography.language_tag);
    named.find(|tag| is_language(tag)).cloned()
}

/// The words of a heading, on one line.
pub fn title(content: &Content, keeps: impl Fn(&Look) -> bool) -> String {
    let spans = content.spans.iter().filter(|span| keeps(&span.look));
    let words = spans.map(|span| match span.piece {
        Piece::Tab | Piece::LineBreak => " ",
        Piece::NoteReference(..) => "",
        ref piece => piece.text(),
    });
    excerpt(words.collect::<String>().trim(), LONGEST_TITLE)
}

impl<'a> Setter<'a> {
    /// Adds a paragraph to the structure. Also returns the parent of its notes and floats, which are read after it.
    pub(super) fn tag_paragraph(
        &mut self,
        mark: NodeId,
        content: &Content,
    ) -> (Phrases, Option<ElementId>) {
        let (styles, view) = (&self.reader.styles, self.reader.view);
        let node = self.reader.document.node(mark);
        let is_title = || styles.is_named(node, view, &["title"]);
        let tagger = &mut self.tagger;
        let mut phrases = Phrases {
            is_blank: content.is_blank(),
            ..Phrases::default()
        };
        let mut holder = tagger.parent();
        let paragraph = match (content.heading.or(is_title().then_some(1)), content.list) {
            // An empty paragraph is only space, and does not end a list.
            _ if phrases.is_blank => tagger.aside(Role::Paragraph),
            (Some(level), _) => {
                let stays = |look: &Look| {
                    look.change
                        .is_none_or(|change| change.kind != ChangeKind::Deletion)
                };
                let words = Some(title(content, stays)).filter(|words| !words.is_empty());
                let role = words.map_or(Role::Paragraph, |words| Role::Heading(level, words));
                tagger.block(role)
            }
            (None, Some(kind)) => {
                let numeral = || {
                    let level = styles.list_level(node, view);
                    let format = level.and_then(|level| level.child("w:numFmt"));
                    format.map_or(Numeral::DECIMAL, Numeral::read)
                };
                let [label, body] = tagger.item(mark, kind, numeral);
                phrases.label = Some(label);
                holder = Some(body);
                tagger.add(holder, Role::Group)
            }
            (None, None) => tagger.block(Role::Paragraph),
        };
        tagger.structure[paragraph].paragraph = Some(mark);
        phrases.paragraph = Some(paragraph);
        (phrases, holder)
    }

    /// `None` for decoration: what its author has marked so, and lines and shapes that nobody has described.
    pub(super) fn figure_role(&self, node: Node<'a>) -> Option<Role> {
        let (drawing, document) = (Drawing(node), self.reader.document);
        if drawing.is_decorative() || drawing.is_watermark() {
            return None;
        }
        let shown = || drawing.figures().filter(|own| !drawing.hides(own.node));
        let kind = shown().map(|own| own.kind).next();
        let lettering = || {
            let words: Vec<String> = shown().flat_map(|own| own.words(document)).collect();
            Some(words.join(" ")).filter(|text| !text.is_empty())
        };
        let description = match drawing.description() {
            Some(own) => Some(own.to_owned()),
            None if kind.is_none() => return None,
            // Only Word can give it a description.
            None if drawing.is_form_control() => Some("form control".into()),
            None if shown().all(|own| own.kind == FigureKind::WordArt) => lettering(),
            None => None,
        };
        Some(Role::Figure(Box::new(Figure {
            drawing: node.id(),
            description,
            kind: kind.map_or("shape", FigureKind::name),
            floats: drawing.floats(),
        })))
    }
}
