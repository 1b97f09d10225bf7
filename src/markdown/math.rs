//! Telling LaTeX from prices, placeholders and escaped brackets.

use memchr::memmem;

/// In bytes. The search for a closing sign goes no further, so many signs that open nothing cost little.
const LONGEST: usize = 12_000;

pub struct Math<'t> {
    pub latex: &'t str,
    pub is_display: bool,
    /// With its delimiters.
    pub length: usize,
}

/// The equation that starts at an offset, which is that of a `$` or a backslash.
pub fn at(text: &str, start: usize) -> Option<Math<'_>> {
    let rest = &text[start..text.floor_char_boundary(start + LONGEST)];
    let delimiters = [("$$", "$$"), ("$", "$"), (r"\(", r"\)"), (r"\[", r"\]")];
    let (open, close) = delimiters
        .into_iter()
        .find(|(open, _)| rest.starts_with(open))?;
    let inside = &rest[open.len()..];
    let is_escaped = |end: &usize| {
        inside[..*end]
            .bytes()
            .rev()
            .take_while(|byte| *byte == b'\\')
            .count()
            % 2
            == 1
    };
    let latex =
        &inside[..memmem::find_iter(inside.as_bytes(), close).find(|end| !is_escaped(end))?];
    let length = open.len() + latex.len() + close.len();
    let ends_paragraph = latex
        .split_inclusive('\n')
        .skip(1)
        .any(|line| line.ends_with('\n') && line.trim().is_empty());
    let stands_alone = latex.starts_with(['\n', '\r']);
    let is_math = match open {
        // A blank to be filled in, or a line of signs.
        _ if latex.trim().is_empty() || latex.contains("__") || latex.contains('`') => false,
        _ if ends_paragraph && !stands_alone => false,
        "$" => is_between_dollars(
            latex,
            text[..start].chars().next_back(),
            text[start + length..].chars().next(),
        ),
        "$$" => {
            let is_money = latex.starts_with('$')
                || text[start + length..].starts_with('$') && latex.ends_with(' ');
            let has_terms = latex.contains(char::is_alphanumeric);
            stands_alone || has_terms && !is_money && !is_prose(latex)
        }
        r"\[" => {
            stands_alone || has_notation(latex) || latex.starts_with(' ') && latex.ends_with(' ')
        }
        _ => true,
    };
    is_math.then_some(Math {
        latex,
        is_display: matches!(open, "$$" | r"\["),
        length,
    })
}

fn has_command(latex: &str) -> bool {
    latex
        .as_bytes()
        .windows(2)
        .any(|pair| pair[0] == b'\\' && pair[1].is_ascii_alphabetic())
}

fn has_notation(latex: &str) -> bool {
    has_command(latex)
        || latex
            .replace(r"\_", "")
            .contains(['^', '_', '=', '<', '>', '+'])
}

/// Words with spaces between them, or in another script, and nothing that only mathematics has.
fn is_prose(latex: &str) -> bool {
    let is_word = |word: &&str| {
        word.len() > 2
            && word
                .trim_matches(['(', ')', ',', '.'])
                .chars()
                .all(char::is_alphabetic)
    };
    !has_notation(latex)
        && (latex.trim().contains(' ') && latex.split_whitespace().any(|word| is_word(&word))
            || latex.contains(super::scan::is_east_asian))
}

fn is_between_dollars(latex: &str, before: Option<char>, after: Option<char>) -> bool {
    let is_digit = |own: Option<char>| own.is_some_and(|own| own.is_ascii_digit());
    if is_digit(before) || is_digit(after) || latex.contains("**") || is_prose(latex) {
        return false;
    }
    match (
        latex.starts_with(char::is_whitespace),
        latex.ends_with(char::is_whitespace),
    ) {
        (true, true) => has_command(latex) || latex.contains('^'),
        (false, false) if has_command(latex) => true,
        (false, false) => {
            let is_variable = latex.starts_with('{')
                || latex.len() > 3 && after.is_some_and(|own| own.is_ascii_alphabetic());
            let crosses_cells = latex.ends_with('|')
                && !latex.starts_with('|')
                && latex.matches('|').count() % 2 == 1;
            !latex.ends_with(['(', '[', '/', '-', '–', ',', '"', '“'])
                && !crosses_cells
                && (!is_variable || latex.contains('^'))
        }
        _ => false,
    }
}
