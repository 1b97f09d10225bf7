//! New footnotes and endnotes, and their place among the others.

use crate::document::PartKind;
use crate::document::blocks::{Paragraph, Side};
use crate::document::notes::NoteKind;
use crate::document::styles::StyleKind;
use crate::document::view::View;
use crate::document::wml::run_of;
use crate::edit::{Editor, Span};
use crate::error::Result;
use crate::resolve::styles::Styles;
use crate::xml::{Element, Node, NodeId};

/// In points, as in Word's own style.
const NOTE_SIZE: f32 = 10.0;

const TEXTS_MEASURED: usize = 2_000;

impl Editor {
    /// A note that holds nothing yet, and its id.
    pub fn add_note(&mut self, kind: NoteKind) -> Result<(NodeId, i64)> {
        let root = self.document.ensure_part(kind.part())?;
        if self.node(root).first_child().is_none() {
            let settings = self.document.ensure_part(PartKind::Settings)?;
            let listed = self.document.ensure(settings, kind.properties());
            for (id, separator) in kind.separators() {
                let separator = self.build(root, &separator);
                self.append(separator, root);
                // Word loads only the separators that the settings list.
                if self
                    .node(listed)
                    .children()
                    .all(|known| known.number("w:id") != Some(id))
                {
                    self.document.add(listed, &kind.element(id));
                }
            }
        }
        let id = self.document.unused_note_id(root);
        let note = self.build(root, &kind.element(id));
        self.append(note, root);
        Ok((note, id))
    }

    /// Keeps notes stored in the order of their references, as Word does. LibreOffice pairs them off by that order.
    pub fn order_notes(&mut self) {
        for kind in [NoteKind::Footnote, NoteKind::Endnote] {
            let [stored, read] = self.document.note_orders(kind);
            let was_in_order = || {
                let [stored, read] = self.document.before().note_orders(kind);
                stored == read
            };
            if stored == read || !was_in_order() {
                continue;
            }
            let (mut waiting, mut placed) = (
                stored.into_iter().peekable(),
                rustc_hash::FxHashSet::default(),
            );
            for note in read {
                while waiting.next_if(|own| placed.contains(own)).is_some() {}
                if let Some(next) = waiting.peek().filter(|own| **own != note) {
                    self.put_beside(note, *next, Side::Before);
                }
                placed.insert(note);
            }
        }
    }

    /// The font that most of the body's text was given, if it was given one, and its size.
    fn usual_typeface(&self) -> Option<(Option<Element>, f32)> {
        let (styles, mut totals) = (Styles::new(&self.document), Vec::<(_, usize)>::new());
        let texts = self
            .document
            .body()
            .descendants()
            .filter(|own| own.is("w:t"));
        for text in texts.take(TEXTS_MEASURED) {
            let Some((run, paragraph)) = text.parent().zip(text.host()) else {
                continue;
            };
            let typeface = (
                run.find(&["w:rPr", "w:rFonts"]).map(Node::to_element),
                styles.run(run, paragraph, View::Final).font_size,
            );
            match totals.iter_mut().find(|own| own.0 == typeface) {
                Some(known) => known.1 += text.text().len(),
                None => totals.push((typeface, text.text().len())),
            }
        }
        totals.into_iter().max_by_key(|own| own.1).map(|own| own.0)
    }

    /// Gives a new style of notes the font of the text, and no greater size than that has.
    fn fit_note_style(&mut self, id: &str) {
        let Some((font, size)) = self.usual_typeface() else {
            return;
        };
        let sheet = self.document.style_sheet();
        if let Some(style) = sheet
            .get(id)
            .map(|own| own.0.id())
            .filter(|own| self.is_new(*own))
        {
            let fit = |format: &mut Element| {
                font.into_iter().for_each(|own| format.put(own));
                for name in ["w:sz", "w:szCs"] {
                    format.put(Element::valued(name, (2.0 * size.min(NOTE_SIZE)).round()));
                }
            };
            self.directly(|editor| editor.update_style(style, "w:rPr", fit));
        }
    }

    /// Writes a note whose paragraphs have these runs. Returns it, and the run that is to cite it from `home`.
    pub fn write_note(
        &mut self,
        kind: NoteKind,
        home: NodeId,
        write: impl FnOnce(&mut Self, NodeId) -> Result<Vec<Vec<Element>>>,
    ) -> Result<(NodeId, Element)> {
        self.check_can_cite(home)?;
        let (note, id) = self.add_note(kind)?;
        let ([text_style, reference_style], [number, reference]) = (kind.styles(), kind.marks());
        let is_first = self
            .document
            .style_sheet()
            .find(StyleKind::Paragraph, text_style)
            .is_none();
        let style = self.style_id(text_style, StyleKind::Paragraph)?;
        if is_first {
            self.fit_note_style(&style);
        }
        let style = Element::valued("w:pStyle", style);
        let raised = Element::new("w:rPr").with_child(Element::valued(
            "w:rStyle",
            self.style_id(reference_style, StyleKind::Character)?,
        ));
        let mut lead = vec![run_of(&raised, [Element::new(number)])];
        lead.extend(self.runs(&[Span::plain(" ")], &Element::new("w:rPr"))?);
        let mut paragraphs = write(self, note)?;
        paragraphs.resize(paragraphs.len().max(1), Vec::new());
        for runs in paragraphs {
            let mut properties = Element::new("w:pPr").with_child(style.clone());
            let texts = runs.iter().filter_map(|run| run.child("w:t"));
            self.direct(
                &mut properties,
                &String::from_iter(texts.map(|own| &*own.text)),
            );
            let paragraph = Element::new("w:p").with_child(properties);
            let paragraph = self.build(
                note,
                &paragraph
                    .with_children(std::mem::take(&mut lead))
                    .with_children(runs),
            );
            self.append(paragraph, note);
        }
        Ok((
            note,
            run_of(&raised, [Element::new(reference).with("w:id", id)]),
        ))
    }

    /// The space after a note's number, if the paragraph starts with those and its `new` text would drop the space.
    pub fn lost_note_gap(&self, paragraph: &Paragraph, new: &str) -> String {
        let has_number = self
            .content_of(paragraph.first(), View::Final)
            .first()
            .is_some_and(|first| self.node(*first).is_note_number());
        let old = paragraph.summary(&self.document);
        let gap = old
            .haystack
            .text
            .chars()
            .take_while(|own| own.is_whitespace());
        gap.filter(|_| has_number && new.starts_with(|own: char| !own.is_whitespace()))
            .collect()
    }
}
