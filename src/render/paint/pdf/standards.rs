//! PDF/A and PDF/UA: what keeps a document from conforming, and where.

use std::collections::{BTreeMap, BTreeSet};

use krilla::configure::{
    Accessibility, Archival, Configuration, ConfigurationBuilder, ValidationError,
};
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::tags::Tags;
use crate::document::Document;
use crate::error::{Code, Error, Result};
use crate::layout::display::{Glyph, Text};
use crate::layout::structure::Role;
use crate::select::ids::element_id;
use crate::warning::{Warn, Warnings};
use crate::xml::NodeId;

const MOST_NAMED: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub enum Standard {
    #[serde(rename = "pdfa")]
    Archival,
    #[serde(rename = "pdfua")]
    Accessible,
}

impl Standard {
    fn name(self) -> &'static str {
        match self {
            Standard::Archival => "PDF/A-2a",
            Standard::Accessible => "PDF/UA-1",
        }
    }

    pub(super) fn configuration(self) -> Configuration {
        let builder = ConfigurationBuilder::new();
        let builder = match self {
            Standard::Archival => builder.with_archival_validator(Archival::A2_A),
            Standard::Accessible => builder.with_accessibility_validator(Accessibility::UA1),
        };
        builder.finish().expect("each standard has a PDF version")
    }

    fn refusal(self, causes: &str, remedies: &str) -> Error {
        Code::TransformationFailed.error(
            format!("the document cannot be {}: {causes}", self.name()),
            format!("{remedies} Or leave `standard` out, for a tagged PDF that claims none."),
        )
    }

    /// For what only writing the file brings to light.
    pub(super) fn broken_by(self, error: &ValidationError) -> Error {
        let (cause, remedy) = match error {
            ValidationError::TooLongString => (
                "a link's address is longer than 32,767 bytes".into(),
                "Shorten or remove that link.",
            ),
            ValidationError::TooHighQNestingLevel => (
                "boxes and rows of fixed size are nested too deeply".into(),
                "Move the innermost out of the others.",
            ),
            ValidationError::TooManyIndirectObjects => (
                "it has more paragraphs and cells than one file may hold".into(),
                "Split the document.",
            ),
            other => (
                format!("{other:?}"),
                "Convert it in parts, to find the place.",
            ),
        };
        self.refusal(&cause, remedy)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Undescribed,
    MissingGlyph,
    PrivateCharacter,
    UnembeddedFont,
}

impl Fault {
    fn cause(self, what: &str) -> String {
        match self {
            Fault::Undescribed => format!("there is no alternative text for {what}"),
            Fault::MissingGlyph => format!("no font has {what}"),
            Fault::PrivateCharacter => format!("there is no agreed meaning for {what}"),
            Fault::UnembeddedFont => format!("{what} may not or cannot be embedded"),
        }
    }

    fn remedy(self) -> &'static str {
        match self {
            Fault::Undescribed => "Give each id an `alt`, with setImage.",
            Fault::MissingGlyph => {
                "Replace the characters that no font has, or put a font for them in the --fonts folder."
            }
            Fault::PrivateCharacter => "Replace private-use characters with standard ones.",
            Fault::UnembeddedFont => "Give that text another font.",
        }
    }
}

/// The characters, fonts or drawings that have one fault, and their paragraphs in the order of the pages.
#[derive(Default)]
struct Places {
    subjects: BTreeSet<String>,
    paragraphs: Vec<NodeId>,
    known: FxHashSet<NodeId>,
}

/// Gathers every fault while the pages are painted. krilla would name only the first place of each.
pub struct Audit {
    standard: Standard,
    faults: BTreeMap<Fault, Places>,
}

fn characters<'t>(text: &'t Text, glyph: &Glyph) -> &'t str {
    let [start, end] = glyph.cluster.map(usize::from);
    text.text.get(start..end).unwrap_or("")
}

/// Whether a glyph stands for a byte order mark or the like, which shows nothing and which no standard allows.
pub fn is_void(text: &Text, glyph: &Glyph) -> bool {
    let mut own = characters(text, glyph).chars();
    own.all(|character| matches!(character, '\0' | '\u{FEFF}' | '\u{FFFE}'))
}

fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let count = items.len();
    let named = items.take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    match count > MOST_NAMED {
        true => format!("{named} and {} more", count - MOST_NAMED),
        false => named,
    }
}

impl Audit {
    pub fn new(standard: Standard) -> Self {
        Audit {
            standard,
            faults: BTreeMap::new(),
        }
    }

    fn note(&mut self, fault: Fault, subject: String, paragraph: Option<NodeId>) {
        let places = self.faults.entry(fault).or_default();
        places.subjects.insert(subject);
        places
            .paragraphs
            .extend(paragraph.filter(|own| places.known.insert(*own)));
    }

    pub fn check_text(&mut self, text: &Text, paragraph: Option<NodeId>) {
        let spell = |character: char| format!("U+{:04X}", u32::from(character));
        let is_private =
            |character: &char| matches!(character, '\u{E000}'..='\u{F8FF}' | '\u{F0000}'..);
        for glyph in text.glyphs.iter().filter(|glyph| !is_void(text, glyph)) {
            let own = characters(text, glyph);
            if glyph.id == 0 {
                let spelt = own.chars().take(4).map(spell).collect::<Vec<_>>();
                self.note(Fault::MissingGlyph, spelt.join(" "), paragraph);
            } else if self.standard == Standard::Archival
                && let Some(private) = own.chars().find(is_private)
            {
                self.note(Fault::PrivateCharacter, spell(private), paragraph);
            }
        }
    }

    pub fn note_unembedded(&mut self, font: String, paragraph: Option<NodeId>) {
        self.note(Fault::UnembeddedFont, font, paragraph);
    }

    /// Refuses a document that has any fault.
    pub fn finish(
        mut self,
        document: &Document,
        tags: &Tags,
        warnings: &mut Warnings,
    ) -> Result<()> {
        let mut undescribed = Vec::new();
        for element in tags.painted() {
            if let Role::Figure(figure) = &element.role
                && figure.description.is_none()
            {
                undescribed.push(figure.drawing);
            }
        }
        let ids = |nodes: &[NodeId]| list(nodes.iter().map(|node| element_id(document, *node)));
        match self.standard {
            _ if undescribed.is_empty() => {}
            // PDF/A only recommends alternative text (ISO 19005-2, 6.7.5).
            Standard::Archival => warnings.add(
                Warn::AltTextMissing,
                format!(
                    "These have no alternative text, so the PDF gives only their kind and their words: {}. setImage takes an `alt`.",
                    ids(&undescribed)
                ),
            ),
            Standard::Accessible => {
                let subject = ids(&undescribed);
                for drawing in undescribed {
                    let paragraph = document.node(drawing).host().map(|host| host.id());
                    self.note(Fault::Undescribed, subject.clone(), paragraph);
                }
            }
        }
        if self.faults.is_empty() {
            return Ok(());
        }
        let remedies: Vec<_> = self.faults.keys().map(|fault| fault.remedy()).collect();
        let causes = self.faults.into_iter().map(|(fault, places)| {
            let cause = fault.cause(&list(places.subjects.into_iter()));
            match places.paragraphs.len() {
                0 => cause,
                1 => format!("{cause}, in paragraph {}", ids(&places.paragraphs)),
                _ => format!("{cause}, in paragraphs {}", ids(&places.paragraphs)),
            }
        });
        let causes = causes.collect::<Vec<_>>().join("; ");
        Err(self.standard.refusal(&causes, &remedies.join(" ")))
    }
}
