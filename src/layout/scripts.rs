//! What layout needs to know about a character: which of a run's fonts it takes, and where a line may break.

use unicode_linebreak::{BreakClass, break_property};

use crate::resolve::format::RunFormat;

/// The four fonts of a run (§17.3.2.26).
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Slot {
    Ascii,
    Other,
    EastAsian,
    Complex,
}

impl Slot {
    pub fn of(character: char, format: &RunFormat) -> Self {
        let typography = &format.typography;
        match character as u32 {
            0..=0x7F if !typography.is_complex && !typography.right_to_left => Slot::Ascii,
            _ if is_east_asian(character) => Slot::EastAsian,
            _ if typography.is_complex || typography.right_to_left => Slot::Complex,
            0x590..=0x109F | 0x1780..=0x17FF | 0xFB1D..=0xFDFF | 0xFE70..=0xFEFC => Slot::Complex,
            0xA1
            | 0xA4
            | 0xA7
            | 0xA8
            | 0xAA
            | 0xAF..=0xB4
            | 0xB6..=0xBA
            | 0xBC..=0xBF
            | 0xD7
            | 0xF7
            | 0x2B0..=0x4FF
            | 0x2000..=0x2BFF
            | 0xE000..=0xF8FF
                if typography.prefers_east_asian =>
            {
                Slot::EastAsian
            }
            _ => Slot::Other,
        }
    }
}

pub fn is_east_asian(character: char) -> bool {
    matches!(character as u32, 0x1100..=0x11FF | 0x2E80..=0xA4CF | 0xA960..=0xA97F | 0xAC00..=0xD7FF | 0xF900..=0xFAFF | 0xFE30..=0xFE6F | 0xFF00..=0xFFEF | 0x20000..=0x3FFFF)
}

pub fn is_hangul(character: char) -> bool {
    matches!(character as u32, 0x1100..=0x11FF | 0x3130..=0x318F | 0xA960..=0xA97F | 0xAC00..=0xD7FF)
}

pub fn is_kana(character: char) -> bool {
    matches!(character as u32, 0x3040..=0x30FF | 0xFF66..=0xFF9F)
}

pub fn is_right_to_left(character: char) -> bool {
    matches!(character as u32, 0x590..=0x8FF | 0x200F | 0x202B | 0x202E | 0x2067 | 0xFB1D..=0xFDFF | 0xFE70..=0xFEFC)
}

/// It belongs with the character before it, whatever its own script.
pub fn is_combining(character: char) -> bool {
    character >= '\u{300}'
        && matches!(
            break_property(character as u32),
            BreakClass::CombiningMark | BreakClass::ZeroWidthJoiner
        )
}

/// Full-width punctuation, half of whose width is blank.
pub fn is_compressible(character: char) -> bool {
    "、。，．・：；「」『』（）【】〔〕［］｛｝〈〉《》".contains(character)
}

/// Western punctuation hangs only in text that has an East Asian language, and none in text that has another.
pub fn may_hang(character: char, has_east_asian_language: Option<bool>) -> bool {
    match has_east_asian_language {
        Some(false) => false,
        known => {
            "、。，．｡､".contains(character) || known.is_some() && matches!(character, ',' | '.')
        }
    }
}

/// Word breaks Western text only after spaces and dashes, and East Asian text wherever punctuation allows.
pub fn may_break(before: char, after: char, breaks_words: bool) -> bool {
    use BreakClass::*;
    if before.is_ascii_alphanumeric() && after.is_ascii() && after != '\t' {
        return false;
    }
    let classes = [before, after].map(|character| break_property(character as u32));
    let stands_alone = |character: char| {
        is_east_asian(character) && (breaks_words || !is_hangul(character))
            || character == crate::text::OBJECT
    };
    match (before, after, classes) {
        (_, ' ' | '\u{3000}', _) => false,
        (' ' | '\t' | '\u{3000}', ..) | (_, '\t', _) => true,
        (
            ..,
            [
                _,
                CombiningMark | ZeroWidthJoiner | NonBreakingGlue | WordJoiner,
            ]
            | [NonBreakingGlue | WordJoiner | ZeroWidthJoiner, _],
        ) => false,
        (
            '-'
            | '\u{AD}'
            | '\u{2010}'
            | '\u{2012}'..='\u{2014}'
            | '\u{2002}'..='\u{2006}'
            | '\u{2008}'..='\u{200B}',
            ..,
        ) => after != '-',
        (
            ..,
            [OpenPunctuation | Prefix, _]
            | [
                _,
                ClosePunctuation | CloseParenthesis | Exclamation | InfixSeparator | NonStarter
                | Postfix,
            ],
        ) => false,
        ('“' | '‘', ..) | (_, '”' | '’', _) => false,
        // Thai and its neighbours have no spaces, and we have no dictionary: a leading vowel starts a syllable.
        (_, '\u{E40}'..='\u{E44}' | '\u{EC0}'..='\u{EC4}', _) => true,
        _ => stands_alone(before) || stands_alone(after),
    }
}

#[cfg(test)]
mod tests {
    use super::may_break;

    fn broken(text: &str) -> String {
        let pairs = text.chars().zip(text.chars().skip(1).chain([' ']));
        pairs
            .flat_map(|(before, after)| {
                [Some(before), may_break(before, after, false).then_some('|')]
            })
            .flatten()
            .collect()
    }

    #[test]
    fn lines_break_where_word_breaks_them() {
        assert_eq!(
            broken("and/or well-known  a\u{A0}b"),
            "and/or |well-|known  |a\u{A0}b"
        );
        assert_eq!(broken("「契約」は、PDF版。"), "「契|約」|は、|PDF|版。");
        assert_eq!(broken("계약 당사자"), "계약 |당사자");
    }
}
