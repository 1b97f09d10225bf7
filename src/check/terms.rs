//! Defined terms: those never used, those defined twice, and phrases that look like one and are not.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checker, Fault, Severity};
use crate::clauses::numbers::Noun;

/// In words.
const LONGEST_TERM: usize = 8;

/// In bytes.
const LONGEST_TITLE: usize = 80;

/// What comes before a term where it is used as one.
const DETERMINERS: [&str; 10] = [
    "the", "a", "an", "any", "each", "such", "all", "its", "no", "every",
];

/// The last words of names that need no definition.
const PROPER: [&str; 28] = [
    "Convention",
    "Treaty",
    "Chamber",
    "Administration",
    "Act",
    "Code",
    "Court",
    "State",
    "Union",
    "Kingdom",
    "Commission",
    "Department",
    "Regulation",
    "Directive",
    "Rule",
    "Law",
    "Internet",
    "Inc",
    "LLC",
    "Ltd",
    "Limited",
    "Corporation",
    "District",
    "County",
    "Area",
    "Parliament",
    "Council",
    "Association",
];

static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"[“"‘]([A-Z][^“”"‘’]{0,60}(?:’s[^“”"‘’]{0,30})?)[”"’]"#)
        .expect("it is a valid pattern")
});
static MEANS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^(?:,? ?(?:or|and) [“"][^“”"]{1,60}[”"])*[,:]?\s+(?:(?:shall |will )?(?:(means?|refers? to|is defined as)|(has|have) the (?:same )?meaning|(includes?)))(?-u:\b)"#).expect("it is a valid pattern")
});
static UNQUOTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:[0-9(][^\s]{0,10}\s+)?([A-Z][A-Za-z0-9-]*(?: (?:of |and )?[A-Z][A-Za-z0-9-]*){0,5}):?\s+(?:shall )?means?(?-u:\b)").expect("it is a valid pattern")
});

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// `"Fees" means …`
    Stated,
    /// `(the "Fees")`
    InPassing,
    /// `"Fees" has the meaning given in …`, which points to a definition or widens it.
    Pointer,
}

struct Definition {
    line: usize,
    bytes: Range<usize>,
    manner: Manner,
}

/// The words of a text, with their places. A possessive `s` is a word of its own.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let pieces = text
        .split(|sign: char| !sign.is_alphanumeric())
        .filter(|word| !word.is_empty());
    pieces.map(move |word| (word.as_ptr() as usize - text.as_ptr() as usize, word))
}

/// The same for a word's singular and its plural, and in capitals.
fn stem(word: &str) -> String {
    let word = word.to_lowercase();
    let word = word
        .strip_suffix("ies")
        .map_or(word.clone(), |own| format!("{own}y"));
    word.trim_end_matches(['s', 'e']).to_owned()
}

fn key(term: &str) -> Vec<String> {
    words(term.trim_end_matches("(s)"))
        .map(|(_, word)| stem(word))
        .collect()
}

fn definitions(line: usize, text: &str) -> Vec<Definition> {
    let quoted = QUOTED.captures_iter(text).filter_map(|found| {
        let (whole, term) = (found.get(0)?, found.get(1)?);
        let (before, after) = (&text[..whole.start()], &text[whole.end()..]);
        let bracket = before
            .rfind('(')
            .filter(|start| !before[*start..].contains(')'));
        let is_example = |start: usize| {
            [
                "e.g",
                "such as",
                "example",
                "marked",
                "entitled",
                "titled",
                "including",
            ]
            .iter()
            .any(|own| before[start..].contains(own))
        };
        let is_naming = after.starts_with(')')
            || ["(", "the ", "a ", "an ", ", "]
                .iter()
                .any(|own| before.ends_with(own));
        let manner = match MEANS.captures(after) {
            Some(verb) if verb.get(1).is_some() => Manner::Stated,
            Some(_) => Manner::Pointer,
            None if is_naming && bracket.is_some_and(|start| !is_example(start)) => {
                Manner::InPassing
            }
            None if [" as the ", " as a ", " as an ", "referred to as "]
                .iter()
                .any(|own| before.ends_with(own)) =>
            {
                Manner::InPassing
            }
            None => return None,
        };
        let bytes =
            term.start()..term.start() + term.as_str().trim_end_matches([',', '.', ' ']).len();
        (words(term.as_str()).count() <= LONGEST_TERM).then_some(Definition {
            line,
            bytes,
            manner,
        })
    });
    let unquoted = text
        .contains(" mean")
        .then(|| UNQUOTED.captures(text)?.get(1))
        .flatten()
        .filter(|term| !matches!(term.as_str(), "This" | "That" | "It" | "Which"));
    let unquoted = unquoted.map(|term| Definition {
        line,
        bytes: term.range(),
        manner: Manner::Stated,
    });
    unquoted.into_iter().chain(quoted).collect()
}

/// A phrase with capitals in the midst of a sentence.
struct Phrase {
    line: usize,
    bytes: Range<usize>,
    count: usize,
}

pub fn check(checker: &mut Checker) {
    let lines = checker.lines;
    let text_of = |line: usize| &*lines[line].1.haystack.text;
    let all: Vec<Definition> = (0..lines.len())
        .flat_map(|line| definitions(line, text_of(line)))
        .collect();
    let mut terms: FxHashMap<Vec<String>, Vec<&Definition>> = FxHashMap::default();
    all.iter().for_each(|own| {
        terms
            .entry(key(&text_of(own.line)[own.bytes.clone()]))
            .or_default()
            .push(own)
    });
    if terms.is_empty() {
        return;
    }
    let (used, phrases) = uses(checker, &terms);
    for (position, own) in all.iter().enumerate() {
        let term = &text_of(own.line)[own.bytes.clone()];
        let twins = &terms[&key(term)];
        let index = twins
            .iter()
            .position(|other| std::ptr::eq(*other, own))
            .unwrap_or(0);
        let paragraph = &lines[own.line].0;
        // `"European Economic Area" or "EEA"` are two names for one thing.
        let is_used_alias = |other: &Definition| {
            let gap = own.bytes.end.min(other.bytes.end)..own.bytes.start.max(other.bytes.start);
            let between = text_of(own.line)
                .get(gap)
                .filter(|_| other.line == own.line);
            between.is_some_and(|text| words(text).map(|word| word.1).eq(["or"]))
                && used.contains(&key(&text_of(other.line)[other.bytes.clone()]))
        };
        let beside = &all[position.saturating_sub(1)..all.len().min(position + 2)];
        if index == 0 && !used.contains(&key(term)) && !beside.iter().any(is_used_alias) {
            checker.report(
                Fault::UnusedTerm,
                Severity::Warning,
                paragraph,
                own.bytes.clone(),
                format!("\"{term}\" is defined, and never used."),
            );
        }
        // Terms that are attached to others may define a word for themselves.
        let part = |line: usize| {
            checker
                .map
                .governing(lines[line].0.mark)
                .map(|clause| checker.map.clauses[clause].part)
        };
        let is_twin = |other: &&&Definition| {
            other.manner != Manner::Pointer
                && other.line != own.line
                && text_of(other.line)[other.bytes.clone()] == *term
        };
        let earlier = twins[..index]
            .iter()
            .rfind(is_twin)
            .filter(|_| own.manner != Manner::Pointer);
        if let Some(earlier) = earlier {
            let is_apart = part(earlier.line)
                .zip(part(own.line))
                .is_some_and(|(one, other)| one != other);
            let severity = match (earlier.manner, own.manner) {
                _ if is_apart => Severity::Hint,
                (Manner::Stated, Manner::Stated) if part(earlier.line) == part(own.line) => {
                    Severity::Error
                }
                _ => Severity::Warning,
            };
            let place = checker
                .map
                .label_at(lines[earlier.line].0.mark)
                .unwrap_or_else(|| {
                    format!(
                        "paragraph {}",
                        checker.document.paragraph_id(
                            &lines[earlier.line].0,
                            crate::document::view::View::Final
                        )
                    )
                });
            checker.report(
                Fault::DuplicateTerm,
                severity,
                paragraph,
                own.bytes.clone(),
                format!("\"{term}\" is defined already, in {place}."),
            );
        }
    }
    // A cover page gives a term its value in a table, and a clause has a title, without any quotation marks.
    let short = lines
        .iter()
        .map(|(_, own)| &own.haystack.text)
        .filter_map(|text| text.split([':', '.']).next().filter(|own| own.len() <= 60));
    let named: FxHashSet<Vec<String>> = short.map(key).collect();
    let mut loose: Vec<Phrase> = phrases
        .into_iter()
        .filter(|(key, own)| !named.contains(key) && (key.len() > 1 || own.count > 1))
        .map(|(_, own)| own)
        .collect();
    loose.sort_by_key(|own| (own.line, own.bytes.start));
    for Phrase { line, bytes, .. } in loose {
        let message = format!(
            "\"{}\" is written like a defined term, and is not defined here.",
            &text_of(line)[bytes.clone()]
        );
        checker.report(
            Fault::UndefinedTerm,
            Severity::Hint,
            &lines[line].0,
            bytes,
            message,
        );
    }
}

/// The terms that are used outside their definitions, and the phrases that are no terms.
fn uses(
    checker: &Checker,
    terms: &FxHashMap<Vec<String>, Vec<&Definition>>,
) -> (FxHashSet<Vec<String>>, FxHashMap<Vec<String>, Phrase>) {
    let mut by_first: FxHashMap<&str, Vec<&Vec<String>>> = FxHashMap::default();
    terms
        .keys()
        .filter(|own| !own.is_empty())
        .for_each(|own| by_first.entry(&own[0]).or_default().push(own));
    by_first
        .values_mut()
        .for_each(|own| own.sort_by_key(|term| std::cmp::Reverse(term.len())));
    let (mut used, mut phrases) = (
        FxHashSet::default(),
        FxHashMap::<Vec<String>, Phrase>::default(),
    );
    let is_capitalised = |word: &str| word.starts_with(char::is_uppercase);
    for (line, (_, summary)) in checker.lines.iter().enumerate() {
        let text = &summary.haystack.text;
        let all: Vec<(usize, &str)> = words(text).collect();
        let mut covered = 0;
        for (index, (start, word)) in all
            .iter()
            .enumerate()
            .filter(|(_, own)| is_capitalised(own.1))
        {
            let matches = |term: &&&Vec<String>| {
                term.len() <= all.len() - index
                    && term[1..]
                        .iter()
                        .zip(&all[index + 1..])
                        .all(|(wanted, own)| *wanted == stem(own.1))
            };
            let found = by_first
                .get(&*stem(word))
                .and_then(|own| own.iter().find(matches));
            if let Some(term) = found.filter(|term| index + term.len() > covered) {
                covered = index + term.len();
                if !used.contains(*term)
                    && !terms[*term]
                        .iter()
                        .any(|own| own.line == line && own.bytes.start == *start)
                {
                    used.insert((*term).clone());
                }
            }
            let follows = |index: usize| {
                all.get(index + 1)
                    .is_some_and(|next| &text[all[index].0 + all[index].1.len()..next.0] == " ")
            };
            if index == 0
                || !DETERMINERS
                    .iter()
                    .any(|own| own.eq_ignore_ascii_case(all[index - 1].1))
                || !follows(index - 1)
            {
                continue;
            }
            let more = (index..all.len())
                .take_while(|own| follows(*own) && is_capitalised(all[own + 1].1))
                .count();
            let (last_start, last) = all[index + more];
            let is_name = PROPER.iter().any(|own| stem(own) == stem(last))
                || Noun::of(last).is_some()
                || !last.contains(char::is_lowercase)
                || text[last_start + last.len()..].starts_with(" of ")
                    && all
                        .get(index + more + 2)
                        .is_some_and(|own| is_capitalised(own.1));
            let key = key(&text[*start..last_start + last.len()]);
            let is_made_of_terms = (index + more < covered)
                || (1..key.len())
                    .any(|cut| terms.contains_key(&key[..cut]) && terms.contains_key(&key[cut..]));
            // "the Occupational Safety and Health Administration" is one name, and a title has capitals anyway.
            let rest = all[index + more + 1..].iter().take(LONGEST_TERM);
            let mut rest =
                rest.take_while(|own| is_capitalised(own.1) || matches!(own.1, "and" | "of"));
            let is_name = is_name
                || rest.any(|own| PROPER.contains(&own.1))
                || text.len() <= LONGEST_TITLE && !text.contains(['.', ';', ':']);
            if !is_name && !is_made_of_terms && more < LONGEST_TERM {
                phrases
                    .entry(key)
                    .or_insert(Phrase {
                        line,
                        bytes: *start..last_start + last.len(),
                        count: 0,
                    })
                    .count += 1;
            }
        }
    }
    (used, phrases)
}
