//! Tying each typed citation to the clause that it means.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::citations::{Citation, Cited, Home, citations, self_names};
use super::map::{ClauseMap, typed_heading};
use super::numbers::{Noun, key, levels};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::field::Nesting;
use crate::document::link::Link;
use crate::document::view::View;
use crate::text::fields::generated;
use crate::text::outline::Outline;

/// A number this far beyond the last clause is another text's, as "Section 409A" is.
const FARTHEST_MISS: u32 = 20;

#[derive(Debug, Clone, PartialEq)]
pub enum Meaning {
    Clause {
        position: usize,
        /// The levels after the clause's own number, which count items within its text.
        inner: String,
    },
    Nothing,
}

/// One number of a citation of this document.
#[derive(Debug, Clone)]
pub struct Tie {
    pub paragraph: Paragraph,
    pub noun: Noun,
    /// All of the citation, and this number in it.
    pub phrase: Range<usize>,
    pub cited: Cited,
    pub written: String,
    pub meaning: Meaning,
    pub is_sure: bool,
    /// The citation gives the title of that clause.
    pub is_confirmed: bool,
    /// The citation goes on to name the clause that it is an item of.
    pub is_within_named: bool,
    /// The clause that has the title which the citation gives, where that is another one.
    pub titled: Option<usize>,
}

struct Found {
    paragraph: Paragraph,
    citation: Citation,
}

struct Resolver<'d> {
    document: &'d Document,
    map: &'d ClauseMap,
    outline: &'d Outline,
    /// The part with the most clauses that is not an attachment.
    main: usize,
    titles: OnceCell<FxHashMap<String, Vec<usize>>>,
    /// The short lines that could be the names of this document's parts, in lower case.
    names: OnceCell<FxHashSet<String>>,
    /// What it calls itself, in lower case.
    own_names: OnceCell<FxHashSet<String>>,
    /// The bracketed items that each clause's text has.
    items: OnceCell<FxHashMap<usize, FxHashSet<String>>>,
}

fn bare(title: &str) -> String {
    let title = title.to_lowercase().replace('&', "and");
    title
        .split(|sign: char| !sign.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The bytes that fields show, other than links. Those keep their own numbers up to date.
fn computed(document: &Document, paragraph: &Paragraph) -> Vec<Range<usize>> {
    let (mut nesting, mut offset, mut ranges) = (Nesting::default(), 0, Vec::new());
    paragraph.walk(document, View::Final, |inline| {
        nesting.follow(inline.node, || ());
        let end = offset + inline.text_length();
        let is_link =
            |code: &str| Link::of_code(&crate::document::field::Code::parse(code)).is_some();
        if end > offset && nesting.open().iter().any(|open| !is_link(&open.code)) {
            ranges.push(offset..end);
        }
        offset = end;
    });
    ranges
}

impl Resolver<'_> {
    fn with_title(&self, title: &str) -> &[usize] {
        let titles = self.titles.get_or_init(|| {
            let mut titles: FxHashMap<String, Vec<usize>> = FxHashMap::default();
            for (position, clause) in self.map.clauses.iter().enumerate() {
                if let Some(title) = clause.title(self.document) {
                    titles.entry(bare(&title)).or_default().push(position);
                }
            }
            titles
        });
        titles.get(&bare(title)).map_or(&[], Vec::as_slice)
    }

    /// "these DPA Standard Terms" shows whose "the Standard Terms" are, but "this Amended Lease Agreement" leaves "the
    /// Lease Agreement" open, which is `None`. One word shows nothing, since an amendment quotes "this Agreement".
    fn calls_itself(&self, name: &str) -> Option<bool> {
        let all = self.own_names.get_or_init(|| {
            let mut all = FxHashSet::default();
            for (_, paragraph) in self.outline.paragraphs() {
                let summary = paragraph.summary(self.document);
                all.extend(self_names(&summary.haystack.text).map(bare));
            }
            all
        });
        let name = bare(name);
        let ending = format!(" {name}");
        match all.iter().any(|own| own.ends_with(&ending)) {
            _ if !name.contains(' ') => Some(false),
            _ if all.contains(&name) => Some(true),
            true => name.ends_with(" terms").then_some(true),
            false => Some(false),
        }
    }

    /// Whether a name is that of this document, or of its terms. `None` where it could be either.
    fn is_own_name(&self, name: &str) -> Option<bool> {
        let names = self.names.get_or_init(|| {
            let lines = self
                .outline
                .paragraphs()
                .filter(|(_, own)| self.document.node(own.mark).ancestor("w:tc").is_none());
            let lines = lines
                .map(|(_, own)| own.summary(self.document))
                .filter(|own| own.haystack.text.len() <= 80 && !own.haystack.text.ends_with('.'));
            lines.map(|own| bare(&own.haystack.text)).collect()
        });
        if self.calls_itself(name)? {
            return Some(true);
        }
        let name = bare(name);
        let is_general = ["agreement", "contract", "terms", "conditions"]
            .iter()
            .any(|word| name == *word || name.ends_with(word) && name.contains("standard"));
        (!is_general && !names.contains(&name)).then_some(false)
    }

    fn has_items(&self, clause: usize, wanted: &[&str]) -> bool {
        if wanted.is_empty() {
            return true;
        }
        let items = self.items.get_or_init(|| {
            let mut items: FxHashMap<usize, FxHashSet<String>> = FxHashMap::default();
            for (_, paragraph) in self.outline.paragraphs() {
                let (summary, clause) = (
                    paragraph.summary(self.document),
                    self.map.governing(paragraph.mark),
                );
                let text = &summary.haystack.text;
                let cited: Vec<Citation> = if text.contains('(') {
                    citations(text)
                } else {
                    Vec::new()
                };
                let starts = text
                    .match_indices('(')
                    .filter(|(start, _)| !cited.iter().any(|own| own.bytes.contains(start)));
                let own = starts.filter_map(|(start, _)| {
                    Some(
                        &text[start
                            ..=start
                                + text[start..]
                                    .bytes()
                                    .take(7)
                                    .position(|sign| sign == b')')?],
                    )
                });
                clause.into_iter().for_each(|clause| {
                    items
                        .entry(clause)
                        .or_default()
                        .extend(own.clone().map(str::to_owned))
                });
            }
            items
        });
        wanted
            .iter()
            .all(|item| items.get(&clause).is_some_and(|own| own.contains(*item)))
    }

    /// The clauses with the longest start of a number, and the levels that are left over.
    fn candidates(&self, noun: Noun, number: &str, part: Option<usize>) -> (Vec<usize>, String) {
        let (stem, brackets) = levels(number);
        for count in (usize::from(stem.is_empty())..=brackets.len()).rev() {
            let fits = |position: &usize| {
                let clause = &self.map.clauses[*position];
                let is_named_so = if noun.is_attachment() {
                    clause.noun == Some(noun)
                } else {
                    !clause.is_attachment()
                };
                is_named_so
                    && part.is_none_or(|part| part == clause.part)
                    && (noun.is_attachment() || self.has_items(*position, &brackets[count..]))
            };
            let mut found: Vec<usize> = self
                .map
                .numbered(&(stem.to_owned() + &brackets[..count].concat()))
                .iter()
                .copied()
                .filter(fits)
                .collect();
            if found
                .iter()
                .any(|own| self.map.clauses[*own].noun == Some(noun))
            {
                found.retain(|own| self.map.clauses[*own].noun.is_none_or(|own| own == noun));
            }
            if !found.is_empty() {
                return (found, brackets[count..].concat());
            }
        }
        (Vec::new(), String::new())
    }

    /// "clause (b)" is an item of the clause that it stands in, or of one that that stands under.
    fn nearby(&self, number: &str, bases: impl Iterator<Item = usize>) -> Option<Meaning> {
        let items = levels(number).1;
        bases.into_iter().find_map(|base| {
            let clause = &self.map.clauses[base];
            let (found, inner) = self.candidates(
                Noun::Clause,
                &(clause.number.clone() + number),
                Some(clause.part),
            );
            let position = *found.first()?;
            (position != base || self.has_items(base, &items))
                .then_some(Meaning::Clause { position, inner })
        })
    }

    /// The meaning, and whether it is the only one.
    fn absolute(&self, found: &Found, cited: &Cited, number: &str) -> (Meaning, bool) {
        let (map, noun) = (self.map, found.citation.noun);
        let here = map
            .governing(found.paragraph.mark)
            .map(|own| map.clauses[own].part);
        let part = match &found.citation.home {
            Home::Attachment(kind, name) if !noun.is_attachment() => {
                match self.candidates(*kind, name, None).0.last() {
                    Some(attachment) => Some(map.clauses[*attachment].part),
                    None => return (Meaning::Nothing, false),
                }
            }
            _ => None,
        };
        let (all, inner) = self.candidates(noun, number, part);
        let titled = cited
            .title
            .as_deref()
            .map_or(&[][..], |title| self.with_title(title));
        let in_part = |part: Option<usize>| {
            all.iter()
                .copied()
                .find(|own| Some(map.clauses[*own].part) == part)
        };
        let is_attached = here.is_some_and(|part| map.parts[part].is_some());
        let (local, main) = (in_part(here), in_part(Some(self.main)));
        let choice = match (
            all.iter().copied().find(|own| titled.contains(own)),
            &found.citation.home,
        ) {
            (Some(own), _) => Some((own, true)),
            // An index of the attachments comes before the attachments themselves.
            _ if noun.is_attachment() => all.last().map(|own| (*own, true)),
            _ if part.is_some() => all.first().map(|own| (*own, true)),
            (_, Home::Main | Home::Named(_)) if is_attached || local.is_none() => {
                main.map(|own| (own, true))
            }
            (_, Home::Near) if local.is_some() => local.map(|own| (own, true)),
            _ if is_attached && noun == Noun::Paragraph && local.is_some() => {
                local.map(|own| (own, true))
            }
            _ if is_attached && local.is_some() && main.is_some() => main
                .filter(|_| noun == Noun::Clause)
                .map(|own| (own, true))
                .or(local.map(|own| (own, false))),
            _ => local
                .map(|own| (own, true))
                .or(main.map(|own| (own, here.is_none_or(|part| is_attached || part < self.main)))),
        };
        // Terms that are appended to others may cite any of them, but a clause does not cite into a schedule unasked.
        let elsewhere = || {
            all.iter()
                .find(|own| map.parts[map.clauses[**own].part].is_none())
                .map(|own| (*own, false))
        };
        match choice.or_else(elsewhere) {
            Some((position, is_sure)) => {
                let twins = all
                    .iter()
                    .filter(|own| map.clauses[**own].part == map.clauses[position].part)
                    .count();
                (
                    Meaning::Clause { position, inner },
                    is_sure && (twins == 1 || noun.is_attachment() || titled.contains(&position)),
                )
            }
            None => (Meaning::Nothing, true),
        }
    }

    /// Whether a number that means nothing here looks like one of this document's.
    fn could_be_own(&self, noun: Noun, number: &str) -> bool {
        let first = |number: &str| {
            key(levels(number).0)
                .split('.')
                .next()
                .and_then(|own| own.parse::<u32>().ok())
        };
        let last = self
            .map
            .clauses
            .iter()
            .filter(|own| !own.is_attachment())
            .filter_map(|own| first(&own.number))
            .max();
        noun.is_attachment()
            || !number.contains('-')
                && first(number)
                    .zip(last)
                    .is_some_and(|(own, last)| own <= last + FARTHEST_MISS)
    }

    fn ties(&self, found: &Found, ties: &mut Vec<Tie>) {
        let (summary, citation) = (found.paragraph.summary(self.document), &found.citation);
        let is_own = match &citation.home {
            Home::Foreign => Some(false),
            Home::Named(name) => self.is_own_name(name),
            _ => Some(true),
        };
        if is_own == Some(false) {
            return;
        }
        let mut earlier: Option<String> = None;
        for cited in &citation.numbers {
            let written = &summary.haystack.text[cited.bytes.clone()];
            let (stem, items) = levels(written);
            let number = match (&earlier, &citation.home) {
                (Some(earlier), _) if stem.is_empty() => {
                    let (stem, own) = levels(earlier);
                    format!(
                        "{stem}{}{written}",
                        own[..own.len().saturating_sub(items.len())].concat()
                    )
                }
                (_, Home::Within(outer)) if stem.is_empty() => format!("{outer}{written}"),
                _ => written.to_owned(),
            };
            let (meaning, is_only) = match levels(&number).0 {
                "" => {
                    let bases = self
                        .map
                        .governing(found.paragraph.mark)
                        .into_iter()
                        .flat_map(|own| self.map.lineage(own));
                    self.nearby(&number, bases)
                        .map_or((Meaning::Nothing, false), |meaning| (meaning, true))
                }
                _ => self.absolute(found, cited, &number),
            };
            let titled = cited
                .title
                .as_deref()
                .map_or(&[][..], |title| self.with_title(title));
            let (is_confirmed, is_plausible) = match &meaning {
                Meaning::Clause { position, .. } => (
                    self.map.lineage(*position).any(|own| titled.contains(&own)),
                    true,
                ),
                Meaning::Nothing => (
                    false,
                    levels(&number).0.is_empty()
                        || self.could_be_own(citation.noun, &number)
                            && !self.map.has_as_title(citation.noun, &number),
                ),
            };
            let titled = titled.first().copied().filter(|_| !is_confirmed);
            // "paragraph 2 of Section 5" counts paragraphs that have no numbers.
            let is_counted =
                matches!(citation.home, Home::Within(_)) && !stem.is_empty() && !stem.contains('.');
            let may_be_title =
                !citation.noun.is_attachment() && self.map.has_as_title(citation.noun, &number);
            earlier = Some(number);
            if is_plausible && !is_counted && (is_own.is_some() || meaning != Meaning::Nothing) {
                ties.push(Tie {
                    paragraph: found.paragraph.clone(),
                    noun: citation.noun,
                    phrase: citation.bytes.clone(),
                    cited: cited.clone(),
                    written: written.to_owned(),
                    is_within_named: matches!(citation.home, Home::Within(_)),
                    is_sure: is_confirmed
                        || is_only
                            && is_own.is_some()
                            && !cited.is_doubtful
                            && !may_be_title
                            && (titled.is_none() || meaning == Meaning::Nothing),
                    is_confirmed,
                    meaning,
                    titled,
                });
            }
        }
    }

    /// A contract calls its own clauses by one or two nouns. Another, which it uses of other texts, casts doubt.
    fn foreign_nouns(&self, all: &[Found]) -> FxHashSet<Noun> {
        let mut own: FxHashSet<Noun> = self
            .map
            .clauses
            .iter()
            .filter_map(|clause| clause.noun)
            .collect();
        let (mut counts, mut foreign) = (FxHashMap::<Noun, usize>::default(), FxHashSet::default());
        for Found { citation, .. } in all.iter().filter(|own| !own.citation.noun.is_attachment()) {
            let has_own_title = || {
                citation
                    .numbers
                    .iter()
                    .filter_map(|cited| cited.title.as_deref())
                    .any(|title| !self.with_title(title).is_empty())
            };
            match &citation.home {
                Home::Near | Home::Main => _ = own.insert(citation.noun),
                Home::Foreign => _ = foreign.insert(citation.noun),
                Home::Named(name) if self.is_own_name(name) == Some(false) => {
                    _ = foreign.insert(citation.noun)
                }
                _ if !own.contains(&citation.noun) && has_own_title() => {
                    _ = own.insert(citation.noun)
                }
                _ => *counts.entry(citation.noun).or_default() += 1,
            }
        }
        let (most, has_evidence) = (
            counts.values().copied().max().unwrap_or(0),
            own.iter().any(|noun| !noun.is_attachment()),
        );
        let is_foreign = |(noun, count): &(Noun, usize)| {
            let is_legal_noun = matches!(noun, Noun::Sign | Noun::Article | Noun::Clause);
            !own.contains(noun)
                && (*noun == Noun::Sign
                    || *count < most && foreign.contains(noun)
                    || has_evidence && is_legal_noun && self.map.parts.iter().all(Option::is_none)
                    || has_evidence && foreign.contains(noun))
        };
        counts
            .into_iter()
            .filter(is_foreign)
            .map(|(noun, _)| noun)
            .collect()
    }
}

/// Every typed number that cites this document, in order.
pub fn ties(document: &Document, map: &ClauseMap) -> Vec<Tie> {
    let (outline, mut all) = (Outline::of(document, View::Final), Vec::new());
    let generated = std::cell::LazyCell::new(|| generated(document));
    for (_, paragraph) in outline.paragraphs() {
        let mut own = citations(&paragraph.summary(document).haystack.text);
        let clause = map
            .governing(paragraph.mark)
            .map(|own| &map.clauses[own])
            .filter(|own| own.paragraph.mark == paragraph.mark);
        own.retain(|citation| {
            // The title of a numbered heading can start with a number of its own.
            let is_title = clause.is_some()
                && citation.bytes.start == 0
                && typed_heading(&paragraph.summary(document).haystack.text)
                    .is_some_and(|own| map.has_as_title(citation.noun, &own.number));
            !is_title
                && clause
                    .and_then(|own| own.typed)
                    .is_none_or(|end| citation.bytes.start >= end)
        });
        if own.is_empty() || generated.contains(&paragraph.mark) {
            continue;
        }
        let computed = computed(document, paragraph);
        for mut citation in own {
            let is_typed = |cited: &Cited| {
                !computed
                    .iter()
                    .any(|own| own.start < cited.bytes.end && cited.bytes.start < own.end)
            };
            // What follows a field goes on from a number that is not typed.
            let first_field = citation
                .numbers
                .iter()
                .position(|cited| !is_typed(cited))
                .unwrap_or(usize::MAX);
            let (summary, mut index) = (paragraph.summary(document), 0..);
            citation.numbers.retain(|cited| {
                index.next() < Some(first_field)
                    || is_typed(cited)
                        && !summary.haystack.text[cited.bytes.clone()].starts_with('(')
            });
            all.push(Found {
                paragraph: paragraph.clone(),
                citation,
            });
        }
    }
    let mut sizes = vec![0; map.parts.len()];
    map.clauses
        .iter()
        .filter(|own| map.parts[own.part].is_none())
        .for_each(|own| sizes[own.part] += 1);
    // A cover page can name an annex before the terms begin.
    if sizes.iter().all(|size| *size == 0) {
        map.clauses.iter().for_each(|own| sizes[own.part] += 1);
    }
    let resolver = Resolver {
        document,
        map,
        outline: &outline,
        main: (0..sizes.len())
            .rev()
            .max_by_key(|part| sizes[*part])
            .unwrap_or(0),
        titles: OnceCell::new(),
        names: OnceCell::new(),
        own_names: OnceCell::new(),
        items: OnceCell::new(),
    };
    let (foreign, mut ties) = (resolver.foreign_nouns(&all), Vec::new());
    for found in &all {
        let start = ties.len();
        resolver.ties(found, &mut ties);
        if found.citation.home == Home::Unsaid && foreign.contains(&found.citation.noun) {
            ties[start..]
                .iter_mut()
                .filter(|tie| !tie.written.starts_with('('))
                .for_each(|tie| tie.is_sure = false);
        }
    }
    ties
}
