//! Where a replacement would cut into a word or a number.

use std::ops::Range;

/// In characters.
const LONGEST_ADDRESS: usize = 300;

/// Whether this is a letter of a script that parts its words with spaces.
fn is_spaced_letter(character: char) -> bool {
    let is_unspaced = matches!(character,
        // Thai, Lao, Tibetan, Myanmar and Khmer.
        '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}'
        // Han, kana and Bopomofo, in all their blocks.
        | '\u{2E80}'..='\u{312F}' | '\u{31A0}'..='\u{A4CF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF66}'..='\u{FF9F}' | '\u{20000}'..
    );
    character.is_alphabetic() && !is_unspaced
}

/// A raised digit or a fraction, as in m² or 2½, is not part of the number before it.
fn is_digit(character: char) -> bool {
    character.is_numeric()
        && !character.is_alphabetic()
        && !matches!(character, '\u{B2}'..='\u{BE}' | '\u{2070}'..='\u{33FF}')
}

fn digits(characters: impl Iterator<Item = char>) -> usize {
    characters
        .take(4)
        .take_while(|character| is_digit(*character))
        .count()
}

/// Whether `separator`, between these two texts, is part of one number, as in 30.5, 1,030, 9.1.2 or 30 000.
fn joins(before: &str, separator: char, after: &str) -> bool {
    let (left, right) = (digits(before.chars().rev()), digits(after.chars()));
    match separator {
        '.' | ',' | '\u{66B}' | '\u{66C}' | '．' => left > 0 && right > 0,
        ' ' | '\'' => (1..=3).contains(&left) && right == 3,
        _ => false,
    }
}

fn is_inside_number(text: &str, offset: usize) -> bool {
    let (before, after) = text.split_at(offset);
    let (mut earlier, mut later) = (before.chars(), after.chars());
    match (earlier.next_back(), later.next()) {
        (Some(last), Some(next)) => {
            // As in .5 or $.50.
            let starts_fraction = last == '.'
                && (earlier.clone().next_back())
                    .is_none_or(|lead| lead.is_whitespace() || "($€£-−".contains(lead));
            (is_digit(last) || starts_fraction) && is_digit(next)
                || joins(earlier.as_str(), last, after)
                || joins(before, next, later.as_str())
        }
        _ => false,
    }
}

/// A match may end inside a word, so that a plural or a possessive follows its noun. `text` is folded.
pub fn cuts_in(text: &str, found: &Range<usize>) -> bool {
    let mut earlier = text[..found.start].chars().rev();
    let letters = [
        earlier.find(|character| !unicode_normalization::char::is_combining_mark(*character)),
        text[found.start..].chars().next(),
    ];
    letters
        .into_iter()
        .all(|letter| letter.is_some_and(is_spaced_letter))
        || is_inside_number(text, found.start)
        || is_inside_number(text, found.end)
}

/// The rest of the word that a match ends inside.
pub fn word_ending(text: &str, end: usize) -> &str {
    let (before, after) = text.split_at(end);
    let length = after
        .find(|own| !is_spaced_letter(own))
        .unwrap_or(after.len());
    if before.ends_with(is_spaced_letter) {
        &after[..length]
    } else {
        ""
    }
}

/// Whether a match is a mere word in the path of a web address, where another word would lead nowhere.
pub fn is_in_path(text: &str, found: &Range<usize>) -> bool {
    let before = text[..found.start].chars().rev().take(LONGEST_ADDRESS);
    let length: usize = before
        .take_while(|own| own.is_alphanumeric() || "-._~:/?#@!$&*+=%(),;'".contains(*own))
        .map(char::len_utf8)
        .sum();
    let start = &text[found.start - length..found.start];
    let site = start.split_once("://").or(start.split_once("www."));
    // A bracket that closes after an address was opened before it.
    site.is_some_and(|(_, rest)| {
        rest.contains('/') && rest.matches(')').count() <= rest.matches('(').count()
    }) && !text[found.clone()].contains(['/', '.', '='])
}
