//! Text to look for, in any case, and however its accents are stored. No character in it is special.

use regex::bytes::{Regex, RegexBuilder};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Code, Result};

pub struct Phrase(Regex);

/// Simple case folding knows neither that the capitals of ß are SS, nor the Turkish i with and without its dot.
fn pattern(text: &str) -> String {
    let plain: String = text
        .nfc()
        .map(|character| {
            if "İı".contains(character) {
                'i'
            } else {
                character
            }
        })
        .collect();
    let spellings = |character: char| match (character, String::from_iter(character.nfd())) {
        ('i', _) => "[iİı]".into(),
        ('ß', _) => "(?:ss|ß)".into(),
        (_, parts) if parts.chars().count() > 1 => {
            format!("(?:{character}|{})", regex::escape(&parts))
        }
        (_, whole) => regex::escape(&whole),
    };
    plain
        .to_lowercase()
        .replace('ß', "ss")
        .replace("ss", "ß")
        .chars()
        .map(spellings)
        .collect()
}

impl Phrase {
    fn of(pattern: &str) -> Result<Self> {
        let built = RegexBuilder::new(pattern).case_insensitive(true).build();
        built.map(Phrase).map_err(|_| {
            Code::LimitExceeded.error(
                "the query is too long to search for",
                "Send a few words of it.",
            )
        })
    }

    pub fn anywhere(text: &str) -> Result<Self> {
        Phrase::of(&pattern(text))
    }

    /// As the first line that has words, with or without heading marks. A title that was cut short needs only to start it.
    pub fn as_title(title: &str) -> Result<Self> {
        let title = title.trim_start_matches(['\u{FEFF}', '#']).trim();
        let (start, rest) = title
            .strip_suffix('…')
            .map_or((title, r"[ \t\r]*(?:\n|\z)"), |start| (start, ""));
        Phrase::of(&format!(r"\A[\s#\x{{FEFF}}]*{}{rest}", pattern(start)))
    }

    pub(super) fn is_in(&self, text: &[u8]) -> bool {
        self.0.is_match(text)
    }
}
