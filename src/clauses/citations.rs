//! Finding the words that cite a clause: "Sections 4.1 (Fees) to 4.3 of Schedule 2".

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::numbers::{NUMBER, Noun, levels};

/// One number in a citation.
#[derive(Debug, Clone)]
pub struct Cited {
    pub bytes: Range<usize>,
    /// The words in brackets after it.
    pub title: Option<String>,
    /// It ends a range that the number before it starts.
    pub ends_range: bool,
    /// It may as well be the next item of the sentence's own list, or no part of the citation.
    pub is_doubtful: bool,
}

/// The text whose clauses a citation means.
#[derive(Debug, Clone, PartialEq)]
pub enum Home {
    Unsaid,
    /// "above", "below", "this Section 4": close by.
    Near,
    /// "of this Agreement", "hereof".
    Main,
    Attachment(Noun, String),
    /// "of Section 5.2".
    Within(String),
    /// "of the Standard Terms", which may be another text or this one.
    Named(String),
    /// "18 U.S.C. § 1833", "thereof".
    Foreign,
}

#[derive(Debug, Clone)]
pub struct Citation {
    pub noun: Noun,
    /// From its noun to its last number.
    pub bytes: Range<usize>,
    pub numbers: Vec<Cited>,
    pub home: Home,
}

fn pattern(source: &str) -> Regex {
    let source = source
        .replace('_', r"[ \xA0\x{202F}]")
        .replace("NUMBER", NUMBER);
    Regex::new(&source).expect("it is a valid pattern")
}

static NOUN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u:section|clause|article|paragraph|schedule|exhibit|annex|appendi[xc]|attachment)(?i-u:e?s)?|§§?",
    )
});
static FIRST: LazyLock<Regex> = LazyLock::new(|| pattern("^_*(NUMBER)"));
static HYPHENATED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:[-\x{2011}][0-9][0-9A-Za-z]*(?:\.[0-9]+)*)+(?:\([0-9A-Za-z]{1,5}\))*")
});
static TITLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^_\(["“]?([A-Z][^()]{2,100}?)["”]?\)"#));
static NEXT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(_(?:to|through|thru)_|_?[-–—\x{2011}]_?)|,?_(?:and/or|and|or|nor|&)_|,_)(NUMBER)",
    )
});
/// Words that interrupt a list, as in "Sections 1.2 (for two years), 3 and 4".
static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^,?_(?:(?<bracketed>\([a-z]+_[^()]{1,100}\))|[a-z][^.,;:()]{1,100}?)(?<rest>,_|,?_(?:and|or)_)(?:and_|or_)?[0-9]",
    )
});
static QUANTITY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:[%:/]|,[0-9]|[-_](?i-u:per|business|working|calendar|consecutive|full|days?|weeks?|months?|years?|hours?|times|percent|million|copies)(?-u:\b))".replace("[-_]", "(?:-|_)").as_str())
});
static AFTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?:_\(inclusive\)|,?_inclusive,?|_et_seq\.?)?,?_(?:(?<near>above|below)|(?<main>here(?:of|in|to|under)|(?:of|to|in)_(?:this|these)_(?<own>[A-Za-z]+))|(?<foreign>there(?:of|to|under))",
        r"|(?:of|to|in)_(?<noun>[A-Za-z]{5,10})_(?<number>NUMBER)(?-u:\b)?|(?<word>of|to|under|in)_(?<name>(?:(?:the|that|such|said|its|their|each|any|an?)_(?:[a-z]+_)?)?[A-Z0-9][^\s,;()]*(?:_[A-Z][^\s,;()]*){0,7})|(?<other>of_(?:that|such|said|those)_)|(?<short>[A-Z]{3,6}|[A-Z][a-z]?[A-Z][A-Za-z]{1,4})(?:[\s.,;)]|$))"
    ))
});

static SELF_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u:\b)[Tt]h(?:is|ese)_([A-Z][A-Za-z]*(?:_[A-Z][A-Za-z]*){1,6})"));

static BY_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?-u:\b)[Tt]he_["“]?([A-Z][^.;:()"“”]{1,100}?)["”]?_(?:[Ss]ection|[Cc]lause)(?-u:\b)"#,
    )
});

/// The titles by which a text cites clauses, as in "the Governing Law section".
pub fn cited_titles(text: &str) -> impl Iterator<Item = &str> {
    let all = BY_TITLE.captures_iter(text);
    // The match may start at an earlier "the".
    all.filter_map(|found| found.get(1)?.as_str().rsplit(" the ").next())
}

/// The names of several words by which a text speaks of itself.
pub fn self_names(text: &str) -> impl Iterator<Item = &str> {
    let all = SELF_NAME.captures_iter(text);
    all.filter_map(|found| Some(found.get(1)?.as_str()))
}

/// Capitalised words, up to the end of their sentence. A short word with a full stop is an abbreviation.
fn within_sentence(name: &str) -> &str {
    let ends_sentence = |end: &usize| {
        let word = name[..*end]
            .rsplit(char::is_whitespace)
            .next()
            .unwrap_or("");
        name[*end + 1..].starts_with(char::is_whitespace)
            && (word.len() > 4 && !word.contains('.') || name[*end..].starts_with(':'))
    };
    let mut stops = name.match_indices(['.', ':']).map(|own| own.0);
    stops.find(ends_sentence).map_or(name, |end| &name[..end])
}

/// Words that make the citation after them one of a law, as in "Code Section 409A".
const LAWS: [&str; 8] = [
    "Code",
    "Act",
    "Regulation",
    "Regulations",
    "Reg.",
    "Rule",
    "Stat.",
    "Ann.",
];

fn ends_word(text: &str, end: usize) -> bool {
    !text[end..].starts_with(char::is_alphanumeric) || text[..end].ends_with(')')
}

fn home_before(before: &str, noun: &str) -> Home {
    let mut words = before.split_whitespace().rev().peekable();
    // A standard or a law can have a number, as "ISO/IEC 5230:2020" has.
    let has_number = words
        .next_if(|own| own.starts_with(char::is_numeric) && own.ends_with(char::is_numeric))
        .is_some();
    let word = words
        .next()
        .unwrap_or("")
        .trim_start_matches(['(', '“', '"']);
    let capitals = word.chars().filter(char::is_ascii_uppercase).count();
    let is_shouted = noun.len() > 2 && !noun.contains(char::is_lowercase) && !noun.starts_with('§');
    let is_initialism = capitals >= 2
        && !is_shouted
        && match word.contains('.') {
            true => word.matches('.').count() >= 2 && word.len() <= 3 * capitals,
            false => capitals + word.matches('/').count() == word.len(),
        };
    match word {
        _ if word.eq_ignore_ascii_case("this") && !has_number => Home::Near,
        _ if is_initialism || LAWS.contains(&word) => Home::Foreign,
        _ => Home::Unsaid,
    }
}

fn home_after(after: &str, noun: Noun, is_shouted: bool) -> Option<Home> {
    let lowered = is_shouted.then(|| {
        after
            .chars()
            .take(24)
            .collect::<String>()
            .replace(" OF THIS ", " of this ")
            .replace(" OF THE ", " of the ")
            .replace(" ABOVE", " above")
            .replace(" BELOW", " below")
    });
    let found = AFTER.captures(lowered.as_deref().unwrap_or(after))?;
    let part = |name: &str| found.name(name).map(|own| own.as_str());
    if let Some((word, number)) = part("noun").zip(part("number")) {
        return Some(match Noun::of(word) {
            Some((noun, _)) if noun.is_attachment() => Home::Attachment(noun, number.to_owned()),
            Some(_) => Home::Within(number.to_owned()),
            None if word.starts_with(char::is_uppercase) => Home::Foreign,
            None => return None,
        });
    }
    if let Some(name) = part("name").map(within_sentence) {
        // "Section 5 to the Customer" says who gets something, and "Schedule 2 to the Lease" whose schedule it is.
        let names_text = part("word") == Some("of")
            || noun.is_attachment() && part("word") == Some("to")
            || LAWS.iter().any(|law| name.ends_with(law));
        return names_text.then(|| {
            Home::Named(
                name.trim_start_matches("the ")
                    .trim_end_matches(['.', ':'])
                    .to_owned(),
            )
        });
    }
    match part("own") {
        Some(word) if Noun::of(word).is_some() => Some(Home::Near),
        _ if part("near").is_some() => Some(Home::Near),
        _ if part("main").is_some() => Some(Home::Main),
        _ if part("short").is_some() && is_shouted => None,
        _ => Some(Home::Foreign),
    }
}

/// Whether a number can follow another in one list, and whether it surely does.
fn continues(text: &str, earlier: &str, next: &Range<usize>, is_plural: bool) -> Option<bool> {
    let (number, rest) = (&text[next.clone()], &text[next.end..]);
    let ((own, brackets), (stem, earlier_brackets)) = (levels(number), levels(earlier));
    let is_digits = |stem: &str| stem.starts_with(|sign: char| sign.is_ascii_digit());
    let fits = match own {
        "" => earlier_brackets
            .last()
            .zip(brackets.first())
            .is_some_and(|(one, other)| {
                let class = |item: &str| {
                    (
                        item.contains(char::is_uppercase),
                        item.contains(char::is_numeric),
                    )
                };
                class(one) == class(other)
            }),
        _ => !stem.is_empty() && is_digits(own) == is_digits(stem),
    };
    if !fits || !ends_word(text, next.end) || QUANTITY.is_match(rest) {
        return None;
    }
    let goes_on = rest.is_empty()
        || rest.starts_with([',', '.', ';', ':', ')'])
        || TITLE.is_match(rest)
        || NEXT.is_match(rest)
        || AFTER.is_match(rest);
    match own {
        "" => Some(goes_on || is_plural),
        _ if is_plural || own.contains('.') && stem.contains('.') || !brackets.is_empty() => {
            Some(true)
        }
        _ => goes_on.then_some(true).filter(|_| is_digits(own)),
    }
}

/// Where a list goes on after some words that follow `end`, and whether it surely does.
fn past_aside(text: &str, end: usize, earlier: &str) -> Option<(usize, bool)> {
    let found = ASIDE.captures(&text[end..])?;
    let resumed = end + found.name("rest")?.start();
    if NOUN.is_match(&text[end..resumed]) || AFTER.is_match(&text[end..]) {
        return None;
    }
    let number = NEXT.captures(&text[resumed..])?.get(2)?;
    let is_bracketed = found.name("bracketed").is_some();
    let is_alike = TITLE.is_match(&text[resumed + number.end()..])
        || earlier.contains('.') && number.as_str().contains('.');
    (is_bracketed || is_alike).then_some((resumed, is_bracketed))
}

fn read(text: &str, word: Range<usize>) -> Option<Citation> {
    let (noun, is_plural) = Noun::of(&text[word.clone()])?;
    let before = &text[..word.start];
    let prefix = ["sub-", "Sub-", "sub", "Sub", "SUB"]
        .into_iter()
        .find(|own| before.ends_with(own))
        .unwrap_or("");
    let start = word.start - prefix.len();
    let first = FIRST.captures(&text[word.end..])?.get(1)?;
    let mut bytes = word.end + first.start()..word.end + first.end();
    let is_joined = bytes.start == word.end && noun != Noun::Sign;
    let is_shouted = !text[word.clone()].contains(char::is_lowercase) && noun != Noun::Sign;
    // In "THE SCHEDULE A PARTY SENDS", and "the Section I mean", the letter is a word.
    let is_word = first.len() == 1
        && (is_shouted && first.as_str() == "A"
            || !noun.is_attachment() && first.as_str() == "I" && noun != Noun::Article)
        && text[bytes.end..]
            .trim_start()
            .starts_with(char::is_alphabetic)
        && !AFTER.is_match(&text[bytes.end..]);
    if text[..start].ends_with(char::is_alphanumeric)
        || is_joined
        || is_word
        || !ends_word(text, bytes.end)
        || QUANTITY.is_match(&text[bytes.end..]) && !text[bytes.end..].starts_with(':')
    {
        return None;
    }
    // "Exhibit A-1" and "§ 240.10b-5" are each one number.
    if let Some(rest) = HYPHENATED
        .find(&text[bytes.end..])
        .filter(|rest| !is_plural || rest.as_str().matches('-').count() > 1)
    {
        bytes.end += rest.len();
    }
    let (mut numbers, mut ends_range, mut is_doubtful) = (Vec::new(), false, false);
    // After other words, only a number's title shows for sure that it is still in the list.
    let mut is_interrupted = false;
    let end = loop {
        let title = TITLE.captures(&text[bytes.end..]);
        let end = bytes.end + title.as_ref().map_or(0, |own| own[0].len());
        numbers.push(Cited {
            bytes: bytes.clone(),
            title: title.map(|own| own[1].to_owned()),
            ends_range,
            is_doubtful,
        });
        let resumed = match NEXT.is_match(&text[end..]) {
            true => Some((end, true)),
            false if is_plural => past_aside(text, end, &text[bytes.clone()]),
            false => None,
        };
        let Some((from, is_joined)) = resumed else {
            break end;
        };
        let next = NEXT.captures(&text[from..])?;
        let following = from + next.get(2)?.start()..from + next.get(2)?.end();
        let Some(is_sure) = continues(text, &text[bytes], &following, is_plural) else {
            break end;
        };
        is_interrupted |= !is_joined;
        (bytes, ends_range, is_doubtful) =
            (following, next.get(1).is_some(), !is_sure || is_interrupted);
    };
    let home = match (
        home_before(&text[..start], &text[word]),
        home_after(&text[end..], noun, is_shouted),
    ) {
        (Home::Near, _) => Home::Near,
        (before, after) => after.unwrap_or(before),
    };
    Some(Citation {
        noun,
        bytes: start..end,
        numbers,
        home,
    })
}

pub fn citations(text: &str) -> Vec<Citation> {
    let mut all: Vec<Citation> = NOUN
        .find_iter(text)
        .filter_map(|word| read(text, word.range()))
        .collect();
    // In "Annex I, Annex II and Annex III of the Regulation", and in "Section 2 of Article 6 of the Act", the last one speaks for all.
    for index in (1..all.len()).rev() {
        let (earlier, later) = (&all[index - 1], &all[index]);
        let between = text
            .get(earlier.bytes.end..later.bytes.start)
            .unwrap_or("-")
            .trim_matches([',', ' ', '\u{A0}']);
        let is_elsewhere = matches!(later.home, Home::Foreign | Home::Named(_));
        let inherits = match earlier.home {
            Home::Unsaid => {
                earlier.noun == later.noun
                    && matches!(between, "" | "and" | "or" | "and/or" | "to" | "through")
                    && later.home != Home::Near
            }
            Home::Within(_) | Home::Attachment(..) => {
                is_elsewhere && matches!(between, "of" | "to" | "in")
            }
            _ => false,
        };
        if inherits {
            all[index - 1].home = all[index].home.clone();
        }
    }
    all
}
