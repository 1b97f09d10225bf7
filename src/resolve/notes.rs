//! The numbers that footnotes and endnotes show, which have nothing to do with their ids.

use rustc_hash::FxHashMap;

use super::styles::Styles;
use crate::document::numerals::{Language, Numeral};
use crate::document::section::section_break;
use crate::document::view::View;
use crate::document::{Document, PartKind};
use crate::text::inline::{self, Kind};
use crate::text::outline::Outline;
use crate::xml::{Node, NodeId};

#[derive(Default)]
pub struct NoteNumbers(FxHashMap<NodeId, String>);

impl NoteNumbers {
    /// In the markup view, live notes have their final numbers and deleted ones their original numbers.
    /// Numbers that restart on each page run on, as pages are not known here.
    pub fn of(document: &Document, view: View) -> Self {
        let mut numbers = NoteNumbers::default();
        let notes = [PartKind::Footnotes, PartKind::Endnotes]
            .into_iter()
            .filter_map(|kind| document.part(kind))
            .flat_map(Node::children)
            .filter(|note| matches!(note.attribute("w:type"), None | Some("normal")))
            .count();
        let views: &[View] = match view {
            View::Markup => &[View::Final, View::Original],
            _ => &[view],
        };
        for view in views {
            if numbers.0.len() < notes {
                numbers.count(document, *view);
            }
        }
        numbers
    }

    /// The number, or the custom mark, of a `w:footnote` or `w:endnote`.
    pub fn get(&self, note: NodeId) -> Option<&str> {
        self.0.get(&note).map(String::as_str)
    }

    fn count(&mut self, document: &Document, view: View) {
        let mut sections = document.sections(view).into_iter();
        let mut section = sections.next();
        let mut footnotes = Sequence::new("w:footnotePr", "decimal");
        let mut endnotes = Sequence::new("w:endnotePr", "lowerRoman");
        let styles = Styles::new(document);
        let outline = Outline::of(document, view);
        let in_body = |(position, _): &(usize, _)| *position < outline.entries[0].end;
        for (_, paragraph) in outline.paragraphs().take_while(in_body) {
            let references = paragraph
                .anchoring(document, view)
                .flat_map(|own| own.note_references.clone());
            for reference in references.map(|reference| document.node(reference)) {
                let Some(note) = document.note(reference) else {
                    continue;
                };
                let language = || {
                    let run = reference.parent().unwrap_or(reference);
                    styles
                        .run(run, document.node(paragraph.mark), view)
                        .typography
                        .language
                };
                let number = match reference.name() {
                    _ if reference.has_custom_mark() => custom_mark(document, reference, view),
                    "w:footnoteReference" => footnotes.next(section, view, language),
                    _ => endnotes.next(section, view, language),
                };
                self.0.entry(note.id()).or_insert(number);
            }
            if section.is_some() && section_break(document.node(paragraph.mark)) == section {
                section = sections.next();
            }
        }
    }
}

fn custom_mark(document: &Document, reference: Node, view: View) -> String {
    let (mut mark, mut passed) = (String::new(), false);
    if let Some(paragraph) = reference.host() {
        inline::walk(document, paragraph, view, &mut |inline| {
            if passed && mark.is_empty() && inline.kind != Kind::NoteReference {
                inline.push_text(&mut mark);
            }
            passed |= inline.node == reference;
        });
    }
    mark
}

struct Sequence {
    properties: &'static str,
    usual_format: &'static str,
    /// The section of the last note, and how many notes there have been since the last restart.
    section: Option<NodeId>,
    count: i64,
}

impl Sequence {
    fn new(properties: &'static str, usual_format: &'static str) -> Self {
        Sequence {
            properties,
            usual_format,
            section: None,
            count: 0,
        }
    }

    /// Word goes by the section's properties alone, and ignores the copy in the settings part.
    fn next(
        &mut self,
        section: Option<Node>,
        view: View,
        language: impl FnOnce() -> Language,
    ) -> String {
        let property = |name: &str| view.resolve(section?)?.find(&[self.properties, name]);
        let restarts = property("w:numRestart").and_then(Node::val) == Some("eachSect");
        if restarts && self.section != section.map(Node::id) {
            self.count = 0;
        }
        let start = property("w:numStart").and_then(|start| start.number("w:val"));
        let numeral = property("w:numFmt").map_or(Numeral::named(self.usual_format), Numeral::read);
        let mut text = String::new();
        numeral.write_with(
            language,
            start.unwrap_or(1).saturating_add(self.count),
            &mut text,
        );
        (self.section, self.count) = (section.map(Node::id), self.count + 1);
        text
    }
}
