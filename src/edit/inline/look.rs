//! The look of new words: that of the words around them, but never hidden, never in a symbol font, and in their script's direction.

use std::ops::Range;

use unicode_bidi::{BidiClass, bidi_class};

use super::pieces::{Pieces, Role, format_of};
use super::splice::{Splice, holds};
use crate::document::blocks::Paragraph;
use crate::document::styles::StyleKind;
use crate::document::symbols::{SymbolFonts, is_symbolic};
use crate::document::view::View;
use crate::document::wml::is_on;
use crate::edit::Editor;
use crate::edit::properties::plain;
use crate::error::Result;
use crate::resolve::styles::Styles;
use crate::xml::{Element, Node};

/// Whether a letter runs from right to left. Digits, spaces and punctuation have no direction of their own.
fn direction(character: char) -> Option<bool> {
    match bidi_class(character) {
        BidiClass::R | BidiClass::AL => Some(true),
        BidiClass::L => Some(false),
        _ => None,
    }
}

/// Whether most of a text's letters run from right to left, if it has any.
pub fn is_right_to_left(text: &str) -> Option<bool> {
    let (count, backwards) = text
        .chars()
        .filter_map(direction)
        .fold((0, 0), |(count, backwards), own| {
            (count + 1, backwards + usize::from(own))
        });
    (count > 0).then_some(2 * backwards >= count)
}

fn is_set(format: &Element, name: &str) -> bool {
    format
        .child(name)
        .is_some_and(|own| own.attribute("w:val").is_none_or(is_on))
}

/// The stretches of a text that have one direction, each with `format` as that direction needs it.
/// A text without letters takes the direction of the words that it is among.
pub fn by_direction<'t>(
    text: &'t str,
    format: &Element,
    is_among_backwards: bool,
) -> Vec<(&'t str, Element)> {
    if is_among_backwards && is_right_to_left(text).is_none() {
        return vec![(text, directed(format, true))];
    }
    let has_backwards = !text.is_ascii() && text.chars().any(|own| direction(own) == Some(true));
    if !has_backwards {
        let mut format = format.clone();
        if is_set(&format, "w:rtl") && is_right_to_left(text).is_some() {
            format.remove(&["w:rtl", "w:cs"]);
        }
        return vec![(text, format)];
    }
    // What lies between letters of two directions, or at an edge, goes with the text as a whole.
    let whole = is_set(format, "w:rtl") || is_right_to_left(text) == Some(true);
    let (mut edges, mut latest) = (vec![(0, whole)], (0, whole));
    for (offset, character) in text.char_indices().chain([(text.len(), ' ')]) {
        let Some(own) = direction(character).or((offset == text.len()).then_some(whole)) else {
            continue;
        };
        if own != latest.1 {
            edges.push((if own == whole { latest.0 } else { offset }, own));
        }
        // A letter keeps its vowel marks.
        let marks = text[offset..]
            .chars()
            .skip(1)
            .take_while(|next| bidi_class(*next) == BidiClass::NSM);
        latest = (
            (offset + character.len_utf8() + marks.map(char::len_utf8).sum::<usize>())
                .min(text.len()),
            own,
        );
    }
    let ends = edges
        .iter()
        .skip(1)
        .map(|(offset, _)| *offset)
        .chain([text.len()]);
    let stretches = edges
        .iter()
        .zip(ends)
        .filter(|((start, _), end)| start < end);
    stretches
        .map(|((start, own), end)| (&text[*start..end], directed(format, *own)))
        .collect()
}

/// Word sets right-to-left text by the complex-script twins of weight, slant and size.
fn directed(format: &Element, is_backwards: bool) -> Element {
    let mut format = format.clone();
    if !is_backwards {
        format.remove(&["w:rtl", "w:cs"]);
    } else if !is_set(&format, "w:rtl") {
        format.put(Element::new("w:rtl"));
        for (usual, twin) in [("w:b", "w:bCs"), ("w:i", "w:iCs"), ("w:sz", "w:szCs")] {
            if let Some(own) = format.child(usual).filter(|_| format.child(twin).is_none()) {
                format.put(Element {
                    name: twin.into(),
                    ..own.clone()
                });
            }
        }
    }
    format
}

impl Editor {
    /// Makes paragraph properties run the way `text` does. A name or a unit in Latin letters does not turn them round.
    pub fn direct(&self, properties: &mut Element, text: &str) {
        let is_backwards = is_right_to_left(text);
        if is_backwards == Some(true)
            || is_backwards.is_some()
                && self.document.may_contain("w:bidi")
                && text.split_whitespace().nth(2).is_some()
        {
            let wanted = is_backwards == Some(true);
            if Styles::new(&self.document).runs_backwards(properties) != wanted {
                properties.put(Element::flag("w:bidi", wanted));
            }
        }
    }

    /// Turns a paragraph round whose `old` sentence was translated into a script of the other direction, with the
    /// punctuation that was kept.
    pub(super) fn turn_round(&mut self, paragraph: &Paragraph, old: &str, new: &str) -> Result<()> {
        let Some(is_backwards) = is_right_to_left(new) else {
            return Ok(());
        };
        if is_right_to_left(old) != Some(!is_backwards) || new.split_whitespace().nth(2).is_none() {
            return Ok(());
        }
        let pieces = Pieces::of(&self.document, paragraph);
        let letterless = pieces.all.iter().filter(|piece| {
            piece.role == Role::Text
                && !piece.range.is_empty()
                && is_right_to_left(&pieces.text[piece.range.clone()]).is_none()
        });
        let ranges: Vec<_> = letterless.map(|piece| piece.range.clone()).collect();
        self.format_runs(paragraph, &ranges, |format| {
            *format = directed(format, is_backwards)
        })?;
        let mut properties = plain(self.node(paragraph.mark).properties(), "w:pPr");
        self.direct(&mut properties, new);
        if let Some(direction) = properties.child("w:bidi") {
            self.update_properties(paragraph.mark, |own| own.put(direction.clone()));
        }
        Ok(())
    }

    /// The look of most of a paragraph's text, or of its mark if it has none.
    pub fn prevailing_format(&self, paragraph: &Paragraph) -> Element {
        self.prevailing_format_in(paragraph, 0..usize::MAX)
    }

    /// The same for some bytes of its text.
    pub fn prevailing_format_in(&self, paragraph: &Paragraph, bytes: Range<usize>) -> Element {
        let (pieces, mut totals) = (
            Pieces::of(&self.document, paragraph),
            Vec::<(Element, usize)>::new(),
        );
        for index in (0..pieces.all.len()).filter(|index| self.is_ordinary_text(&pieces, *index)) {
            let piece = &pieces.all[index];
            let length = (piece.range.start.max(bytes.start)..piece.range.end.min(bytes.end)).len();
            if length == 0 && !piece.range.is_empty() {
                continue;
            }
            let format = format_of(self.node(piece.node));
            match totals.iter_mut().find(|(known, _)| *known == format) {
                Some((_, total)) => *total += length,
                None => totals.push((format, length)),
            }
        }
        // Some programs leave the look of an empty paragraph in an empty run, and not in its mark.
        let mark = || {
            let node = self.node(paragraph.mark);
            let empty = || {
                node.children_named("w:r")
                    .find(|own| !View::Markup.has_content(*own))?
                    .properties()
            };
            plain(
                node.properties().and_then(Node::properties).or_else(empty),
                "w:rPr",
            )
        };
        let mut format = totals
            .into_iter()
            .max_by_key(|(_, total)| *total)
            .map_or_else(mark, |(format, _)| format);
        format.remove(&["w:vertAlign"]);
        self.drop_styles_named(&mut format, &["hyperlink", "placeholder text"]);
        self.fit_for_words(&mut format, paragraph, false);
        format
    }

    /// Whether a piece is text whose look new words could take.
    pub(super) fn is_ordinary_text(&self, pieces: &Pieces, index: usize) -> bool {
        let piece = &pieces.all[index];
        let is_symbols = || {
            let run = self.node(piece.node).parent();
            run.is_some_and(|run| {
                SymbolFonts::new(&self.document)
                    .of_run(run, View::Final)
                    .is_some()
            })
        };
        piece.role == Role::Text
            && !piece.range.is_empty()
            && !is_symbols()
            && !self.is_hidden(pieces, piece.range.clone())
    }

    /// Whether all of some text is hidden.
    pub(super) fn is_hidden(&self, pieces: &Pieces, range: Range<usize>) -> bool {
        if range.is_empty() || !self.document.may_contain("w:vanish") {
            return false;
        }
        let styles = Styles::new(&self.document);
        pieces.visible(&range).all(|index| {
            let piece = self.node(pieces.all[index].node);
            piece
                .parent()
                .zip(piece.host())
                .is_some_and(|(run, host)| styles.run(run, host, View::Final).hidden)
        })
    }

    /// Whether a splice rewords a hidden note that goes on being there. Showing just those words would leak them into the text.
    pub(super) fn stays_hidden(&self, pieces: &Pieces, splice: &Splice, all: &[Splice]) -> bool {
        let is_hidden = |index: &usize| self.is_hidden(pieces, pieces.all[*index].range.clone());
        if !self.is_hidden(pieces, splice.context.clone()) {
            return false;
        }
        let is_kept_word = |index: usize| {
            let own = &pieces.all[index].range;
            pieces.text[own.clone()].contains(char::is_alphanumeric)
                && !all.iter().any(|other| holds(&other.range, own))
        };
        let (earlier, later) = (0..splice.range.start, splice.range.end..pieces.text.len());
        pieces
            .visible(&earlier)
            .rev()
            .take_while(is_hidden)
            .any(is_kept_word)
            || pieces
                .visible(&later)
                .take_while(is_hidden)
                .any(is_kept_word)
    }

    /// Takes out of run properties what would hide new words in `paragraph`, or draw them as symbols.
    pub(super) fn fit_for_words(
        &self,
        format: &mut Element,
        paragraph: &Paragraph,
        stays_hidden: bool,
    ) {
        let sheet = self.document.style_sheet();
        let inherited = |kind, id: Option<&str>, name: &str| {
            let chain = sheet.chain(kind, id);
            chain
                .into_iter()
                .rev()
                .find_map(|style| style.0.find(&["w:rPr", name]))
        };
        let hides = |kind, id| {
            !stays_hidden
                && inherited(kind, id, "w:vanish").is_some_and(|own| own.val().is_none_or(is_on))
        };
        let draws_symbols = |kind, id| {
            inherited(kind, id, "w:rFonts")
                .and_then(|own| own.attribute("w:ascii"))
                .is_some_and(is_symbolic)
        };
        let id = format.style_id().map(str::to_owned);
        if hides(StyleKind::Character, id.as_deref())
            || draws_symbols(StyleKind::Character, id.as_deref())
        {
            format.remove(&["w:rStyle"]);
        }
        let names_symbols = |fonts: &Element| {
            ["w:ascii", "w:hAnsi"]
                .iter()
                .filter_map(|name| fonts.attribute(name))
                .any(is_symbolic)
        };
        format.children.retain(|child| match &*child.name {
            "w:rFonts" => !names_symbols(child),
            "w:vanish" | "w:specVanish" => stays_hidden,
            _ => true,
        });
        let own = View::Final.style_id(self.node(paragraph.mark));
        if hides(StyleKind::Paragraph, own) {
            format.put(Element::flag("w:vanish", false));
        }
        if draws_symbols(StyleKind::Paragraph, own) && format.child("w:rFonts").is_none() {
            let usual = Styles::new(&self.document).usual_run().font_family.clone();
            format.put(
                Element::new("w:rFonts")
                    .with("w:ascii", &usual)
                    .with("w:hAnsi", &usual),
            );
        }
    }
}
