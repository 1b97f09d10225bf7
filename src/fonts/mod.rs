//! Fonts: finds the one that a document names, or a stand-in, and turns text into glyphs.
//!
//! Where a font is absent but its measures are known, text takes the room that it would take in
//! that font, whichever face paints it.

mod bundled;
mod catalog;
mod characters;
mod faces;
mod glyphs;
mod known;
mod library;
mod look;
mod program;
mod report;
mod shape;
#[cfg(test)]
mod tests;

pub use crate::document::font_table::Hint;
pub use bundled::{Bundled, LIBERATION_SANS};
pub use faces::{Face, FaceId};
pub use library::{Font, Library};
pub use program::Metrics;
pub use report::Report;
pub use shape::{Features, Shaped};

pub struct Request<'a> {
    pub family: &'a str,
    pub bold: bool,
    pub italic: bool,
    pub hint: Hint<'a>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Style {
    bold: bool,
    italic: bool,
}

impl Style {
    /// Within regular, bold, italic and bold italic.
    fn index(self) -> usize {
        usize::from(self.bold) + 2 * usize::from(self.italic)
    }
}

/// A family's name as it is compared: without case, spaces, punctuation or full-width forms.
fn name_key(name: &str) -> String {
    let narrow = |character: char| match character {
        '！'..='～' => char::from_u32(character as u32 - 0xFEE0).unwrap_or(character),
        _ => character,
    };
    if name.is_ascii() {
        let mut key = name.to_ascii_lowercase();
        key.retain(|character| character.is_ascii_alphanumeric());
        return key;
    }
    name.chars()
        .map(narrow)
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// What a program with fonts of its own, such as a browser, needs to imitate a font.
pub struct Likeness {
    /// As a multiple of the size.
    pub line_height: f32,
    /// Fonts to use in its place, as CSS lists them.
    pub stand_ins: &'static str,
}

impl Likeness {
    pub fn of(family: &str) -> Self {
        let key = name_key(family);
        let known = known::Family::named(&key);
        let look = known.map_or_else(
            || look::Look::guess(&key, Hint::default()),
            |known| known.look,
        );
        Likeness {
            line_height: known.map_or(1.15, |known| {
                known.metrics.ascent + known.metrics.descent + known.metrics.gap
            }),
            stand_ins: match Bundled::named(&key).unwrap_or(look.family) {
                Bundled::Sans => "Arial,sans-serif",
                Bundled::Serif | Bundled::Math => "\"Times New Roman\",serif",
                Bundled::Mono => "\"Courier New\",monospace",
                Bundled::Carlito => "Calibri,Carlito,sans-serif",
                Bundled::Caladea => "Cambria,Caladea,serif",
                Bundled::DejaVu => "Verdana,\"DejaVu Sans\",sans-serif",
            },
        }
    }
}

/// Whether a family's name is that of a font that everybody has, and so tells nothing of its user.
pub fn is_well_known(family: &str) -> bool {
    let key = name_key(family);
    known::Family::named(&key).is_some() || Bundled::named(&key).is_some()
}
