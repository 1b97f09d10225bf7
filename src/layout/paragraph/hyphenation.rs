//! Automatic hyphenation: an optional hyphen between the syllables of each word.

use hypher::Lang;

use super::{Kind, Paragraph, Unit};
use crate::document::numerals::Language;
use crate::fonts::Features;
use crate::layout::setter::Setter;

/// In letters. Nothing longer is a word.
const LONGEST_WORD: usize = 60;

fn patterns(language: Language) -> Option<Lang> {
    Some(match language {
        Language::English => Lang::English,
        Language::German | Language::SwissGerman => Lang::German,
        Language::Dutch => Lang::Dutch,
        Language::French | Language::BelgianFrench | Language::SwissFrench => Lang::French,
        Language::Spanish => Lang::Spanish,
        Language::Italian => Lang::Italian,
        Language::Portuguese | Language::BrazilianPortuguese => Lang::Portuguese,
        Language::Other => return None,
    })
}

impl Paragraph {
    /// Whether a unit is a hyphen that the text does not have. It belongs to the letter before it.
    pub(super) fn is_automatic_hyphen(&self, index: usize) -> bool {
        index > 0
            && self.units[index].kind == Kind::SoftHyphen
            && self.units[index].cluster == self.units[index - 1].cluster
    }

    /// The units that start a syllable, other than a word's first.
    fn syllables(&self, spares_capitals: bool) -> Vec<usize> {
        let is_word = |unit: &Unit| {
            matches!(unit.kind, Kind::Glyph | Kind::SoftHyphen)
                && (self.character(unit).is_alphabetic() || unit.kind == Kind::SoftHyphen)
        };
        let (mut starts, mut first) = (Vec::new(), self.label.map_or(0, |(count, _)| count));
        for word in self.units[first..].chunk_by(|one, next| is_word(one) && is_word(next)) {
            let (position, last) = (first, &word[word.len() - 1]);
            first += word.len();
            let Some(language) = patterns(self.run(&word[0]).language)
                .filter(|_| (2..=LONGEST_WORD).contains(&word.len()))
            else {
                continue;
            };
            let mut offset = word[0].cluster as usize;
            let text = &self.text[offset..last.cluster as usize + self.character(last).len_utf8()];
            // An author's own hyphens overrule the dictionary.
            if text.contains('\u{AD}') || spares_capitals && !text.contains(char::is_lowercase) {
                continue;
            }
            for syllable in hypher::hyphenate(text, language) {
                offset += syllable.len();
                starts.extend(
                    word.iter()
                        .position(|unit| unit.cluster as usize == offset)
                        .map(|index| position + index),
                );
            }
        }
        starts
    }

    pub(super) fn hyphenate(&mut self, setter: &mut Setter) {
        let starts = self.syllables(!setter.rules.hyphenates_capitals);
        let (mut units, mut shaped) = (
            Vec::with_capacity(self.units.len() + starts.len()),
            Vec::new(),
        );
        for (index, unit) in self.units.iter().enumerate() {
            let Some(&letter) = units
                .last()
                .filter(|_| starts.binary_search(&index).is_ok())
            else {
                units.push(*unit);
                continue;
            };
            let (run, typefaces) = (self.run(&letter), &mut setter.typefaces);
            shaped.clear();
            typefaces.library.shape(
                &run.font,
                "-",
                Features::default(),
                &mut shaped,
                &mut typefaces.report,
            );
            let advance = shaped[0].advance * run.size * run.stretch;
            units.push(Unit {
                kind: Kind::SoftHyphen,
                breaks: false,
                face: shaped[0].face,
                glyph: shaped[0].id,
                advance,
                ..letter
            });
            units.push(Unit {
                breaks: true,
                ..*unit
            });
        }
        for (_, first) in &mut self.sources {
            *first += starts.partition_point(|start| *start <= *first);
        }
        self.units = units;
    }
}
