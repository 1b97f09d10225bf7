//! The terms to remove, and what takes their place in words, in an address and in a name.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

use crate::error::{Code, Result, excerpt};
use crate::limits::Limits;
use crate::text::matcher::{Haystack, Matcher, Options, fold};

/// What a string is to its reader.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// A term counts only as whole words, except in an address among them.
    Words,
    Address,
    /// Of a bookmark, a style, a font, a sheet or a part. It can hold only letters and digits.
    Name,
}

struct Term {
    given: String,
    words: Matcher,
    /// Its letters and digits, however an address joins them.
    anywhere: Option<Regex>,
}

pub struct Terms {
    all: Vec<Term>,
    replacement: String,
}

/// A term's position, and its bytes in some text.
pub type Hit = (usize, Range<usize>);

fn in_addresses(term: &str) -> Option<Regex> {
    let letter = |sign: char| {
        let escaped: String = sign
            .to_string()
            .bytes()
            .map(|byte| format!("%{byte:02X}"))
            .collect();
        if sign.is_ascii() {
            sign.to_string()
        } else {
            format!("(?:{sign}|{escaped})")
        }
    };
    let words = term
        .split(|sign: char| !sign.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let words: Vec<String> = words
        .map(|word| word.chars().map(letter).collect())
        .collect();
    let pattern = words.join(r"(?:%[0-9A-F]{2}|[\W_]){0,3}");
    RegexBuilder::new(&pattern)
        .case_insensitive(true)
        .build()
        .ok()
        .filter(|_| !words.is_empty())
}

/// The stretches of a text that are web or mail addresses, or paths.
fn addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_one = |word: &&str| {
        word.contains(['@', '\\'])
            || word.contains("://")
            || word.contains("www.")
            || word.contains(".com")
    };
    text.split_whitespace().filter(is_one).map(|word| {
        let start = word.as_ptr() as usize - text.as_ptr() as usize;
        start..start + word.len()
    })
}

impl Terms {
    pub fn new(given: &[String], replacement: &str) -> Result<Self> {
        let refuse = |cause: String, hint: &str| Err(Code::InvalidArguments.error(cause, hint));
        if given.is_empty() {
            return refuse(
                "`terms` is empty".into(),
                "Send the names or words to remove.",
            );
        }
        if replacement.contains(|sign: char| sign.is_control() || !crate::xml::is_legal(sign)) {
            return refuse(
                "`replaceWith` has a control character".into(),
                "Send plain words on one line.",
            );
        }
        let mut all = Vec::new();
        for (index, term) in given.iter().enumerate() {
            let folded = fold(term);
            let words: Vec<String> = folded.split_whitespace().map(regex::escape).collect();
            if words.is_empty() {
                return refuse(format!("`terms[{index}]` is empty"), "Leave it out.");
            }
            let options = Options {
                ignore_case: true,
                whole_word: true,
                regex: true,
                spares_words: false,
            };
            all.push(Term {
                given: term.trim().to_owned(),
                words: Matcher::new(&words.join(r"\s+"), options, &Limits::default())?,
                anywhere: in_addresses(&folded),
            });
        }
        let terms = Terms {
            all,
            replacement: replacement.to_owned(),
        };
        match terms.find(replacement, Role::Words).first() {
            Some((term, _)) => refuse(
                format!("`replaceWith` holds the term `{}`", terms.quoted(*term)),
                "Send other words as `replaceWith`.",
            ),
            None => Ok(terms),
        }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn quoted(&self, term: usize) -> String {
        excerpt(&self.all[term].given, 80)
    }

    pub fn replacement(&self, role: Role) -> String {
        let name: String = self
            .replacement
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .collect();
        match role {
            Role::Words => self.replacement.clone(),
            _ if name.starts_with(char::is_alphabetic) => name,
            _ => format!("X{name}"),
        }
    }

    /// In order. Terms that overlap make one hit.
    pub fn find(&self, text: &str, role: Role) -> Vec<Hit> {
        if text.is_empty() {
            return Vec::new();
        }
        let (haystack, mut hits) = (Haystack::from(text.to_owned()), Vec::new());
        let stretches: Vec<Range<usize>> = if role == Role::Words {
            addresses(text).collect()
        } else {
            Vec::from_iter(Some(0..text.len()))
        };
        // An underscore or a figure parts words too, as in the name of a file.
        let is_joint = |sign: char| sign == '_' || sign.is_ascii_digit();
        let joints = [text.replace('_', " "), text.replace(is_joint, "`")];
        let parted = Vec::from_iter(
            joints
                .into_iter()
                .filter(|own| own != text)
                .map(Haystack::from),
        );
        // What an earlier round wrote is no hit, whatever letters it has.
        let own = self.replacement(Role::Name);
        for (index, term) in self.all.iter().enumerate() {
            hits.extend(
                term.words
                    .find(&haystack)
                    .into_iter()
                    .chain(parted.iter().flat_map(|own| term.words.find(own)))
                    .map(|range| (index, range)),
            );
            for (stretch, pattern) in stretches
                .iter()
                .filter_map(|stretch| Some((stretch, term.anywhere.as_ref()?)))
            {
                let found = pattern
                    .find_iter(&text[stretch.clone()])
                    .map(|own| stretch.start + own.start()..stretch.start + own.end());
                let is_own = |range: &Range<usize>| {
                    text.match_indices(&own)
                        .any(|(start, _)| start < range.end && range.start < start + own.len())
                };
                hits.extend(
                    found
                        .filter(|range| !is_own(range))
                        .map(|range| (index, range)),
                );
            }
        }
        hits.sort_by_key(|(_, range)| (range.start, std::cmp::Reverse(range.end)));
        hits.dedup_by(|(_, next), (_, last)| {
            let overlaps = next.start < last.end;
            last.end = if overlaps {
                last.end.max(next.end)
            } else {
                last.end
            };
            overlaps
        });
        hits
    }

    pub fn replaced(&self, text: &str, hits: &[Hit], role: Role) -> String {
        let mut text = text.to_owned();
        hits.iter()
            .rev()
            .for_each(|(_, range)| text.replace_range(range.clone(), &self.replacement(role)));
        text
    }
}
