//! A pass over the text before CommonMark's. What that would misread is taken out, and a stand-in keeps its place.

use std::sync::LazyLock;

use regex::Regex;

use super::{Atom, Holder, math};

/// A stand-in is a number between these. They are punctuation, as the syntax that they replace is, and all but unused.
pub const STAND_IN: [char; 2] = ['\u{10AF0}', '\u{10AF1}'];

pub struct Taken {
    pub atom: Atom,
    /// For where it turns out to be in code, in an address or in HTML.
    pub source: String,
}

#[derive(Default)]
pub struct Scanned {
    pub text: String,
    pub taken: Vec<Taken>,
}

pub fn is_east_asian(character: char) -> bool {
    matches!(character, '\u{1100}'..='\u{11FF}' | '\u{2E80}'..='\u{D7AF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF00}'..='\u{FFEF}' | '\u{20000}'..='\u{3FFFF}')
}

fn run_of(text: &str, sign: char) -> usize {
    text.len() - text.trim_start_matches(sign).len()
}

/// The bytes of the code span or the fenced block that `text` starts with, or else of its opening signs.
fn code_length(text: &str, starts_line: bool) -> (usize, bool) {
    let sign = if text.starts_with('`') { '`' } else { '~' };
    let (count, line) = (
        run_of(text, sign),
        text.split_inclusive('\n').next().unwrap_or(""),
    );
    if starts_line && count >= 3 && !line[count..].contains('`') {
        let mut end = line.len();
        for line in text[end..].split_inclusive('\n') {
            end += line.len();
            let bare = line.trim_start_matches([' ', '\t', '>']).trim_end();
            if bare.len() >= count && run_of(bare, sign) == bare.len() {
                break;
            }
        }
        return (end, false);
    }
    let mut from = count;
    while let Some(found) = line[from..].find('`').filter(|_| sign == '`') {
        let length = run_of(&line[from + found..], '`');
        from += found + length;
        if length == count {
            return (from, true);
        }
    }
    (count, false)
}

impl Scanned {
    /// With `is_words`, the text is that of one paragraph, as it was read: each space, line end and change counts.
    pub fn of(text: &str, is_words: bool) -> Self {
        let mut scanned = Scanned::default();
        let is_special = |own: char| {
            "\\`~$*<[".contains(own)
                || STAND_IN.contains(&own)
                || is_words && "{\n\r+-".contains(own)
        };
        let (mut offset, mut closer) = (0, None);
        if is_words {
            // These keep the parser from trimming the words, or seeing a heading or a list in them.
            scanned.take(Atom::Text(String::new()), "");
        }
        while let Some(found) = text[offset..].find(is_special) {
            crate::progress::tick();
            scanned.text += &text[offset..offset + found];
            offset += found;
            let changed = is_words
                .then(|| scanned.change(&text[offset..], &mut closer))
                .flatten();
            offset += changed.unwrap_or_else(|| scanned.special(text, offset, is_words));
        }
        scanned.text += &text[offset..];
        if is_words {
            scanned.take(Atom::Text(String::new()), "");
        }
        scanned
    }

    fn take(&mut self, atom: Atom, source: &str) -> usize {
        self.text += &format!("{}{}{}", STAND_IN[0], self.taken.len(), STAND_IN[1]);
        self.taken.push(Taken {
            atom,
            source: source.to_owned(),
        });
        source.len()
    }

    fn copy(&mut self, text: &str) -> usize {
        self.text += text;
        text.len()
    }

    /// Accepts the marks of a pending change. `closer` is the end that an insertion is waiting for.
    fn change(&mut self, rest: &str, closer: &mut Option<&str>) -> Option<usize> {
        let length = match rest.get(..3)? {
            "{++" if rest.starts_with("{++¶++}") => "{++¶++}".len(),
            "{++" => closer.insert(rest.contains("++}").then_some("++}")?).len(),
            "{--" => rest[3..].find("--}")? + 6,
            end => closer.take_if(|own| *own == end)?.len(),
        };
        Some(self.take(Atom::Text(String::new()), &rest[..length]))
    }

    /// Returns how many bytes it has dealt with.
    fn special(&mut self, text: &str, offset: usize, is_words: bool) -> usize {
        static TAG: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"^(?:<(field|control) (?:id=)?"?([0-9a-z]{4})"?>|</(?:field|control)>|\[\^([^\]\s]{1,80})\])"#).expect("it is a valid pattern")
        });
        let (before, rest) = text.split_at(offset);
        let first = &rest[..rest.ceil_char_boundary(1)];
        if let Some(math) = matches!(first, "$" | "\\")
            .then(|| math::at(text, offset))
            .flatten()
        {
            let lines = math.latex.split('\n').enumerate();
            let is_quoted = before
                .rsplit('\n')
                .next()
                .is_some_and(|line| line.starts_with('>'));
            let bare: Vec<&str> = lines
                .map(|(index, line)| {
                    if is_quoted && index > 0 {
                        line.trim_start_matches(['>', ' '])
                    } else {
                        line
                    }
                })
                .collect();
            let latex = bare.join("\n").trim().to_owned();
            return self.take(
                Atom::Equation {
                    latex,
                    is_display: math.is_display,
                },
                &rest[..math.length],
            );
        }
        match first {
            "\\" if rest[1..].starts_with(|own: char| own.is_ascii_punctuation()) => {
                self.copy(&rest[..2])
            }
            "`" | "~" if !rest.starts_with("~~") || rest.starts_with("~~~") => {
                let margin = before.trim_end_matches([' ', '\t', '>', '-']);
                let (length, is_span) = code_length(
                    rest,
                    !is_words && (margin.is_empty() || margin.ends_with('\n')),
                );
                self.code(&rest[..length], is_span && !is_words)
            }
            "*" | "~" => self.delimiter(before, rest),
            "<" | "[" => {
                let Some(found) = TAG.captures(rest) else {
                    return self.copy(first);
                };
                let token = found.get(2).map_or("", |own| own.as_str()).to_owned();
                let atom = match (found.get(1).map(|own| own.as_str()), found.get(3)) {
                    // That is a note's definition.
                    (_, Some(_))
                        if !is_words
                            && rest[found[0].len()..].starts_with(':')
                            && before
                                .trim_end_matches(' ')
                                .chars()
                                .next_back()
                                .is_none_or(|own| own == '\n') =>
                    {
                        return self.copy(&found[0]);
                    }
                    (_, Some(label)) => Atom::Note(label.as_str().to_owned()),
                    (Some("field"), _) => Atom::Open(Holder::Field(token)),
                    (Some(_), _) => Atom::Open(Holder::Control(token)),
                    (None, _) => Atom::Close,
                };
                self.take(atom, &found[0])
            }
            "\r" | "\n" => self.take(
                Atom::Text("\n".into()),
                if rest.starts_with("\r\n") {
                    "\r\n"
                } else {
                    first
                },
            ),
            _ if first.starts_with(STAND_IN) => self.take(Atom::Text(first.into()), first),
            _ => self.copy(first),
        }
    }

    /// A bar in a span of code would end a table's cell.
    fn code(&mut self, code: &str, may_be_in_table: bool) -> usize {
        let mut copied = 0;
        for (offset, sign) in
            code.match_indices(|own| own == '|' && may_be_in_table || STAND_IN.contains(&own))
        {
            if sign != "|" || !code[..offset].ends_with('\\') {
                self.text += &code[copied..offset];
                copied = offset + self.take(Atom::Text(sign.into()), sign);
            }
        }
        self.text += &code[copied..];
        code.len()
    }

    /// CommonMark wants a space or punctuation outside a delimiter that has punctuation inside it. East Asian text has no spaces.
    fn delimiter(&mut self, before: &str, rest: &str) -> usize {
        let (run, after) =
            rest.split_at(run_of(rest, if rest.starts_with('*') { '*' } else { '~' }));
        let [previous, next] =
            [before.chars().next_back(), after.chars().next()].map(|own| own.unwrap_or(' '));
        let is_tight = |letter: char, sign: char| {
            letter.is_alphanumeric()
                && !sign.is_alphanumeric()
                && !sign.is_whitespace()
                && (is_east_asian(letter) || is_east_asian(sign))
        };
        if is_tight(previous, next) {
            self.take(Atom::Text(String::new()), "");
        }
        self.text += run;
        if is_tight(next, previous) {
            self.take(Atom::Text(String::new()), "");
        }
        run.len()
    }

    /// A text that has stand-ins, as its stretches, each with what was taken after it.
    pub fn split<'t>(
        &'t self,
        mut text: &'t str,
    ) -> impl Iterator<Item = (&'t str, Option<&'t Taken>)> {
        std::iter::from_fn(move || {
            let whole = Some(std::mem::take(&mut text)).filter(|own| !own.is_empty())?;
            let found = whole.split_once(STAND_IN[0]).and_then(|(stretch, rest)| {
                let (number, rest) = rest.split_once(STAND_IN[1])?;
                let taken = self.taken.get(number.parse::<usize>().ok()?)?;
                text = rest;
                Some((stretch, Some(taken)))
            });
            found.or(Some((whole, None)))
        })
    }

    pub fn restored(&self, text: &str) -> String {
        self.split(text)
            .flat_map(|(stretch, taken)| [stretch, taken.map_or("", |own| &own.source)])
            .collect()
    }
}
