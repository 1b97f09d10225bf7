//! The tags and blanks in one paragraph's text, in each syntax that is run.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::blanks::{Blank, blanks};

/// In bytes. More in brackets is optional wording, which only its id names.
const LONGEST_NAME: usize = 600;

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// A name or an expression.
    Value(String),
    /// A prompt or a line, with the words that name it, if any.
    Blank(Option<String>),
    /// Bracketed words that are a place only if a value has their name.
    Bracketed(String),
    Open(Head),
    /// With the condition of an `elif`.
    Else(Option<String>),
    /// With what it says that it closes: a name, `if`, `for` or nothing.
    Close(String),
    Set(String, String),
    Comment,
    /// Why it cannot be run.
    Faulty(&'static str),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Head {
    /// It repeats for a list, and is a condition for anything else.
    Section(String),
    Unless(String),
    If(String),
    For {
        names: Vec<String>,
        source: String,
        condition: Option<String>,
    },
}

/// What docxtpl's prefix says that a tag stands for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unit {
    Paragraph,
    Row,
    Cell,
}

#[derive(Debug, Clone)]
pub struct Tag {
    pub range: Range<usize>,
    pub kind: Kind,
    pub unit: Option<Unit>,
}

impl Head {
    pub fn source(&self) -> &str {
        match self {
            Head::Section(source)
            | Head::Unless(source)
            | Head::If(source)
            | Head::For { source, .. } => source,
        }
    }

    pub fn is_closed_by(&self, name: &str) -> bool {
        match (self, name) {
            (_, "")
            | (Head::If(_), "if")
            | (Head::For { .. }, "for")
            | (Head::Unless(_), "unless")
            | (Head::Section(_), "each" | "with") => true,
            (Head::Section(own) | Head::Unless(own), _) => own == name,
            _ => false,
        }
    }
}

impl Kind {
    pub fn is_structure(&self) -> bool {
        matches!(
            self,
            Kind::Open(_) | Kind::Else(_) | Kind::Close(_) | Kind::Set(..) | Kind::Comment
        )
    }
}

/// Word curls quotes and makes dashes of hyphens as they are typed.
fn straightened(source: &str) -> String {
    let plain = |own: char| match own {
        '“' | '”' | '„' => '"',
        '‘' | '’' | '‚' => '\'',
        '\u{A0}' | '\u{202F}' => ' ',
        _ => own,
    };
    source
        .chars()
        .filter(|own| !matches!(own, '\u{AD}' | '\u{200B}'))
        .map(plain)
        .collect::<String>()
        .replace(" – ", " - ")
        .trim()
        .to_owned()
}

fn statement(source: &str) -> Kind {
    static FOR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\(?([\w, ]+?)\)?\s+(?:in|IN)\s+(.+?)(?:\s+if\s+(.+))?$")
            .expect("it is a valid pattern")
    });
    let (word, rest) = source
        .split_once(char::is_whitespace)
        .map_or((source, ""), |(word, rest)| (word, rest.trim()));
    match (&*word.to_lowercase(), rest) {
        ("if", condition) if !condition.is_empty() => Kind::Open(Head::If(condition.into())),
        ("elif", condition) if !condition.is_empty() => Kind::Else(Some(condition.into())),
        ("else", "") => Kind::Else(None),
        ("endif" | "end-if", _) => Kind::Close("if".into()),
        ("endfor" | "end-for", _) => Kind::Close("for".into()),
        ("for", _) => {
            FOR.captures(rest)
                .map_or(Kind::Faulty("is not like `for item in list`"), |found| {
                    let names = found[1]
                        .split(',')
                        .map(|own| own.trim().to_owned())
                        .collect();
                    Kind::Open(Head::For {
                        names,
                        source: found[2].into(),
                        condition: found.get(3).map(|own| own.as_str().into()),
                    })
                })
        }
        ("set", _) => rest.split_once('=').map_or(
            Kind::Faulty("is not like `set name = value`"),
            |(name, value)| Kind::Set(name.trim().into(), value.trim().into()),
        ),
        _ => Kind::Faulty("is none of if, elif, else, endif, for, endfor and set"),
    }
}

/// What is between single or double braces.
fn braced(source: &str) -> Kind {
    let rest = source.get(1..).unwrap_or("").trim();
    match (source.chars().next(), rest.split_once(' ')) {
        (Some('#'), Some(("if", condition))) => Kind::Open(Head::If(condition.into())),
        (Some('#'), Some(("unless", condition))) => Kind::Open(Head::Unless(condition.into())),
        (Some('#'), Some(("each" | "with", name))) => Kind::Open(Head::Section(name.into())),
        (Some('#'), _) => Kind::Open(Head::Section(rest.into())),
        (Some('^'), _) => Kind::Open(Head::Unless(rest.into())),
        (Some('/'), _) => Kind::Close(rest.into()),
        (Some('!'), _) => Kind::Comment,
        (Some('%'), _) => Kind::Value(format!("{rest}|image")),
        (Some('$'), _) => Kind::Value(rest.into()),
        _ if source == "else" => Kind::Else(None),
        _ => Kind::Value(source.into()),
    }
}

fn prefixed(source: &str) -> (Option<Unit>, &str) {
    let units = [
        ("p", Some(Unit::Paragraph)),
        ("tr", Some(Unit::Row)),
        ("tc", Some(Unit::Cell)),
        ("r", None),
    ];
    let found = units.into_iter().find_map(|(prefix, unit)| {
        Some((
            unit,
            source
                .strip_prefix(prefix)
                .filter(|rest| rest.starts_with([' ', '\u{A0}']) && !rest.trim().is_empty())?,
        ))
    });
    found.unwrap_or((None, source))
}

fn blank(kind: Blank, text: &str) -> Kind {
    let inner = text.trim_matches(['[', ']', '«', '»', '<', '>']).trim();
    Kind::Blank(
        (kind != Blank::Line
            && inner.len() < text.len()
            && inner.len() <= LONGEST_NAME
            && inner.contains(char::is_alphanumeric))
        .then(|| inner.to_owned()),
    )
}

/// The blanks and the bracketed words in a stretch that has no tag.
fn add_blanks(text: &str, stretch: Range<usize>, tags: &mut Vec<Tag>) {
    static BRACKETED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\[[^\[\]{}]{1,600}\]").expect("it is a valid pattern"));
    let own = &text[stretch.clone()];
    let mut found: Vec<(Range<usize>, Kind)> = blanks(own)
        .filter(|(_, range)| !own[range.clone()].starts_with('{'))
        .map(|(kind, range)| (range.clone(), blank(kind, &own[range])))
        .collect();
    let count = found.len();
    for words in BRACKETED.find_iter(own) {
        let next = found[..count].partition_point(|(range, _)| range.end <= words.start());
        if found[..count]
            .get(next)
            .is_none_or(|(range, _)| range.start >= words.end())
        {
            found.push((
                words.range(),
                Kind::Bracketed(words.as_str().trim_matches(['[', ']']).to_owned()),
            ));
        }
    }
    found.sort_by_key(|(range, _)| range.start);
    let is_doubled = |range: &Range<usize>| {
        own[..range.start].ends_with('[')
            && own[range.start..].starts_with('[')
            && own[range.end..].starts_with(']')
    };
    tags.extend(found.into_iter().map(|(range, kind)| Tag {
        range: range.start + stretch.start - usize::from(is_doubled(&range))
            ..range.end + stretch.start + usize::from(is_doubled(&range)),
        kind,
        unit: None,
    }));
}

/// In order, and without overlap.
pub fn tags(text: &str) -> Vec<Tag> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r#"\{\{\{?(?<double>(?:[^{}]|\{[^{}]*\})+?)\}\}"#,
            r"\{%(?<statement>[^%](?:[^%]|%[^}])*?)%\}",
            r"(?<comment>\{#[^{}]*#\})",
            r"\{(?<command>(?:IF|FOR) [^{}]+|ELSE|END-IF|END-FOR[^{}]*)\}",
            r"\{(?<single>[#^][\w$ (!][^{}]*|/[^{}]*|[%$]?[\w.]+|[A-Za-z_][\w.]*-[\w.-]+|\$?[A-Za-z_][\w.]*(?: [|/-] | ?[*+] ?)[\w\x22“][^{};]*)\}",
            r"(?<unclosed>\{[{%] ?[#/^]?[A-Za-z_][\w. ]{0,40}\}?)",
        ];
        Regex::new(&forms.join("|")).expect("it is a valid pattern")
    });
    let (mut tags, mut from) = (Vec::new(), 0);
    if !text.contains(['{', '[', '_', '«', '<', '…', 'X'])
        && !text.contains("TB")
        && !text.contains("......")
    {
        return tags;
    }
    for found in TAG.captures_iter(text) {
        let mut range = found.get_match().range();
        let own = |name: &str| Some(found.name(name)?.as_str());
        let (unit, kind) = if let Some(source) = own("double") {
            range.end +=
                usize::from(found[0].starts_with("{{{") && text[range.end..].starts_with('}'));
            (
                None,
                braced(
                    straightened(prefixed(source).1)
                        .trim_start_matches("- ")
                        .trim_end_matches(" -"),
                ),
            )
        } else if let Some(source) = own("statement") {
            let (unit, source) = prefixed(source.trim_matches(['-', '+']));
            (unit, statement(&straightened(source)))
        } else if let Some(source) = own("command") {
            (None, statement(&straightened(source).replace('$', "")))
        } else if let Some(source) = own("single") {
            (None, braced(&straightened(source)))
        } else {
            (
                None,
                own("comment").map_or(Kind::Faulty("is not closed within its paragraph"), |_| {
                    Kind::Comment
                }),
            )
        };
        add_blanks(text, from..range.start.max(from), &mut tags);
        from = range.end;
        tags.push(Tag { range, kind, unit });
    }
    add_blanks(text, from..text.len(), &mut tags);
    tags
}
