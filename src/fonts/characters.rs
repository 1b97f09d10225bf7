//! What a character needs from shaping, whatever its font.

use harfrust::{Script, unicode};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// White space or a control: always a cluster of its own.
    Space,
    /// One glyph, whatever its neighbours are.
    Simple,
    /// As simple, but East Asian: a word by itself.
    Wide,
    /// Belongs to the character before it.
    Mark,
    /// Its form depends on its neighbours.
    Complex,
}

pub fn script(character: char) -> Script {
    unicode::script(character.into())
}

pub fn class(character: char) -> Class {
    if character.is_whitespace() || character.is_control() {
        return Class::Space;
    }
    match script(character) {
        Script::INHERITED => Class::Mark,
        _ if is_invisible(character) || unicode::combining_class(character.into()) != 0 => {
            Class::Mark
        }
        _ if east_asian_width(character).is_some() => Class::Wide,
        Script::LATIN | Script::GREEK | Script::CYRILLIC | Script::COMMON | Script::UNKNOWN
            if character != ARABIC_TATWEEL =>
        {
            Class::Simple
        }
        _ => Class::Complex,
    }
}

const ARABIC_TATWEEL: char = '\u{640}';

/// Soft hyphens, joiners, direction marks, variation selectors and tags.
pub fn is_invisible(character: char) -> bool {
    matches!(character as u32, 0xAD | 0x34F | 0x61C | 0x180B..=0x180E | 0x200B..=0x200F
        | 0x202A..=0x202E | 0x2060..=0x206F | 0xFE00..=0xFE0F | 0xFEFF | 0xE0000..=0xE0FFF)
}

pub fn is_private(character: char) -> bool {
    matches!(character as u32, 0xE000..=0xF8FF | 0xF0000..)
}

/// In ems, for the characters that East Asian fonts agree on.
pub fn east_asian_width(character: char) -> Option<f32> {
    match character as u32 {
        0x302A..=0x302F | 0x3099 | 0x309A => None,
        0x2E80..=0x4DBF | 0x4E00..=0x9FFF | 0xAC00..=0xD7A3 | 0xF900..=0xFAFF => Some(1.0),
        0xFE10..=0xFE19 | 0xFE30..=0xFE6F | 0xFF01..=0xFF60 | 0xFFE0..=0xFFE6 => Some(1.0),
        0x20000..=0x3FFFF => Some(1.0),
        0xFF61..=0xFFDC => Some(0.5),
        _ => None,
    }
}

/// In ems, for the spaces that are not as wide as the font's own.
pub fn space_width(character: char) -> Option<f32> {
    Some(match character {
        '\u{2001}' | '\u{2003}' | '\u{3000}' => 1.0,
        '\u{2000}' | '\u{2002}' | '\u{2007}' => 0.5,
        '\u{2004}' => 1.0 / 3.0,
        '\u{2005}' | '\u{2008}' => 0.25,
        '\u{2009}' | '\u{202F}' | '\u{205F}' => 0.2,
        '\u{2006}' => 1.0 / 6.0,
        '\u{200A}' => 0.1,
        _ if character.is_control() => 0.0,
        _ => return None,
    })
}

/// A commoner character that looks the same.
pub fn double(character: char) -> Option<char> {
    match character {
        '\u{2010}' | '\u{2011}' => Some('-'),
        '⎯' => Some('—'),
        '⬥' => Some('◆'),
        _ => None,
    }
}

/// The letter under an accent.
pub fn base(character: char) -> Option<char> {
    let (unicode::Decomposed::Singleton(first) | unicode::Decomposed::Pair(first, _)) =
        unicode::decompose(character.into())?;
    char::from_u32(first)
}

pub fn compose(letter: char, accent: char) -> Option<char> {
    char::from_u32(unicode::compose(letter.into(), accent.into())?)
}
