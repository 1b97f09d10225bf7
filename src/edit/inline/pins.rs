//! Finding, in a paragraph's new text, the place of each live thing of its old text.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::live::{Live, LiveKind};
use super::splice::{holds, overlaps};
use crate::text::diff::{self, Hunk, Pin, Typography};
use crate::text::matcher::{Haystack, Matcher, fold};
use crate::text::{OBJECT, PAGE_BREAK};

/// A live thing, with its bytes of the old text that is being rewritten.
pub struct Subject<'l> {
    pub live: &'l Live,
    pub old: Range<usize>,
    pub is_firm: bool,
}

/// The two texts of a rewrite, and what has been placed so far.
pub struct Placing<'t> {
    old: &'t str,
    pub new: String,
    pub pins: Vec<Pin>,
    /// Where marks were added to the new text, as offsets in the text that was given, each with its bytes.
    pub added: Vec<(usize, usize)>,
    /// Some live thing was found by words that differ from its own in case.
    pub is_case_left: bool,
}

/// The word that ends at `offset` or before it, as matching sees it.
fn word_before(text: &str, offset: usize) -> Option<String> {
    let near = &text[text.ceil_char_boundary(offset.saturating_sub(200))..offset];
    Some(fold(near.unicode_words().next_back()?).to_lowercase())
}

fn word_after(text: &str, offset: usize) -> Option<String> {
    Some(fold(text[offset..].unicode_words().next()?).to_lowercase())
}

/// The last hunk that starts before an offset of the old text.
fn hunk_before(hunks: &[Hunk], offset: usize) -> Option<&Hunk> {
    hunks[..hunks.partition_point(|hunk| hunk.old.start < offset)].last()
}

impl<'t> Placing<'t> {
    pub fn new(old: &'t str, new: &str) -> Self {
        Placing {
            old,
            new: new.to_owned(),
            pins: Vec::new(),
            added: Vec::new(),
            is_case_left: false,
        }
    }

    pub fn hunks(&self, typography: Typography) -> Vec<Hunk> {
        diff::hunks_around(self.old, &self.new, typography, &self.pins)
    }

    pub fn pin(&mut self, subject: &Subject, new: Range<usize>) {
        self.pins.push(Pin {
            old: subject.old.clone(),
            new,
            is_firm: subject.is_firm,
        });
    }

    /// Where an offset of the old text is in the new one: after whatever replaces the words before it.
    fn offset(&self, hunks: &[Hunk], old: usize) -> usize {
        let (old_end, new_end) =
            hunk_before(hunks, old).map_or((0, 0), |hunk| (hunk.old.end, hunk.new.end));
        let kept = self.old.get(old_end..old).unwrap_or("");
        new_end + crate::text::matcher::same_extent(kept, &self.new[new_end..])
    }

    /// Ties the marks of the new text to the pictures, notes and page breaks of the old. Returns those that have none.
    pub fn match_marks<'s, 'l>(&mut self, subjects: &'s [Subject<'l>]) -> Vec<&'s Subject<'l>> {
        let mut missing = Vec::new();
        for sign in [OBJECT, PAGE_BREAK] {
            let is_its = |subject: &&Subject| {
                subject.live.is_marked() && self.old[subject.old.clone()].starts_with(sign)
            };
            let mut olds: Vec<&Subject> = subjects.iter().filter(is_its).collect();
            let mut news: Vec<usize> = self
                .new
                .match_indices(sign)
                .map(|(offset, _)| offset)
                .filter(|offset| self.pins.iter().all(|pin| !pin.new.contains(offset)))
                .collect();
            // A mark follows its word, where that word tells it from the others.
            let [old_words, new_words] = [
                Vec::from_iter(olds.iter().map(|own| word_before(self.old, own.old.start))),
                Vec::from_iter(news.iter().map(|offset| word_before(&self.new, *offset))),
            ]
            .map(|words| diff::unique_positions(words.into_iter()));
            let mut pairs: Vec<(&Subject, usize)> = old_words
                .iter()
                .filter_map(|(word, own)| {
                    Some((
                        olds[*own],
                        news[*new_words.get(word).filter(|_| word.is_some())?],
                    ))
                })
                .collect();
            olds.retain(|own| pairs.iter().all(|(taken, _)| taken.old != own.old));
            news.retain(|offset| pairs.iter().all(|(_, taken)| taken != offset));
            // The rest are paired in order, and the one that goes without is the one that lies furthest from a mark.
            let distance = |own: &Subject, offset: usize| {
                (own.old.start * self.new.len()).abs_diff(offset * self.old.len())
            };
            let (mut old, mut new) = (0, 0);
            while old < olds.len() && new < news.len() {
                let here = distance(olds[old], news[new]);
                if olds.len() - old > news.len() - new && distance(olds[old + 1], news[new]) < here
                {
                    missing.push(olds[old]);
                    old += 1;
                } else if news.len() - new > olds.len() - old
                    && distance(olds[old], news[new + 1]) < here
                {
                    new += 1;
                } else {
                    pairs.push((olds[old], news[new]));
                    (old, new) = (old + 1, new + 1);
                }
            }
            // Page breaks can be typed, so a text that has some speaks for them all.
            missing.extend(&olds[old..]);
            if sign == PAGE_BREAK && self.new.contains(sign) {
                missing.retain(|own| !self.old[own.old.clone()].starts_with(sign));
            }
            for (own, offset) in pairs {
                self.pin(own, offset..offset + sign.len_utf8());
            }
        }
        missing.sort_by_key(|own| own.old.start);
        missing
    }

    /// Gives each of `missing` a mark in the new text. A note's follows its word, wherever that went.
    pub fn add_marks(&mut self, missing: &[&Subject]) {
        if missing.is_empty() {
            return;
        }
        // A mark inside a word would hide that the word is the same.
        let mut bare = Placing::new("", &self.new);
        let (mut old, mut removed) = (String::new(), Vec::new());
        for own in missing {
            old += &self.old[old.len() + removed.last().unwrap_or(&0)..own.old.start];
            removed.push(own.old.end - old.len());
        }
        old += &self.old[old.len() + removed.last().unwrap_or(&0)..];
        let without = |offset: usize| {
            let count = missing.partition_point(|own| own.old.start < offset);
            offset - count.checked_sub(1).map_or(0, |last| removed[last])
        };
        bare.old = &old;
        bare.pins.extend(self.pins.iter().map(|pin| Pin {
            old: without(pin.old.start)..without(pin.old.start) + pin.old.len(),
            ..pin.clone()
        }));
        let hunks = bare.hunks(Typography::Keep);
        let place = |own: &&Subject| {
            let start = without(own.old.start);
            let usual = bare.offset(&hunks, start);
            if own.live.kind != LiveKind::Note {
                return usual;
            }
            let word = old[..start].unicode_word_indices().next_back();
            let is_lost = |(offset, _): &(usize, &str)| {
                hunk_before(&hunks, offset + 1).is_some_and(|hunk| hunk.old.end > *offset)
            };
            let elsewhere = word
                .filter(is_lost)
                .and_then(|(_, word)| bare.only_new_word(&hunks, word));
            match elsewhere.unwrap_or(usual) {
                0 if start > 0 => self.new.trim_end().len(),
                offset => offset,
            }
        };
        let places: Vec<(usize, &Subject)> = missing
            .iter()
            .map(place)
            .zip(missing.iter().copied())
            .collect();

        // Among marks at one offset, the old order holds.
        let given = std::mem::take(&mut self.pins)
            .into_iter()
            .map(|pin| (pin, false));
        let added = places.into_iter().map(|(offset, own)| {
            (
                Pin {
                    old: own.old.clone(),
                    new: offset..offset,
                    is_firm: true,
                },
                true,
            )
        });
        let mut all: Vec<(Pin, bool)> = given.chain(added).collect();
        all.sort_by_key(|(pin, is_added)| (pin.new.start, !is_added, pin.old.start));
        let mut shift = 0;
        for (pin, is_added) in all {
            let start = pin.new.start + shift;
            if is_added {
                self.new.insert_str(start, &self.old[pin.old.clone()]);
                self.added.push((pin.new.start, pin.old.len()));
                shift += pin.old.len();
            }
            self.pins.push(Pin {
                new: start..start + pin.old.len(),
                ..pin
            });
        }
    }

    /// Where `word` ends, if just one of the inserted words is that one.
    fn only_new_word(&self, hunks: &[Hunk], word: &str) -> Option<usize> {
        let wanted = fold(word).to_lowercase();
        let inserted = hunks.iter().flat_map(|hunk| {
            let words = self.new[hunk.new.clone()].unicode_word_indices();
            words.map(|(offset, word)| (hunk.new.start + offset + word.len(), word))
        });
        let mut ends = inserted
            .filter(|(_, own)| fold(own).to_lowercase() == wanted)
            .map(|(end, _)| end);
        ends.next().filter(|_| ends.next().is_none())
    }

    /// Pins each field, link, control and equation that the diff would cut into or delete to its words in the new text.
    pub fn follow_words(&mut self, subjects: &[Subject], ignores_case: bool) {
        let hunks = self.hunks(Typography::Keep);
        let hit = |own: &Subject| {
            let first = hunks.partition_point(|hunk| hunk.old.end <= own.old.start);
            hunks.get(first).filter(|hunk| hunk.old.start < own.old.end)
        };
        let worded = || subjects.iter().filter(|own| !own.live.is_marked());
        let (lost, intact): (Vec<&Subject>, Vec<&Subject>) =
            worded().partition(|own| hit(own).is_some());
        let haystack = Haystack::from(self.new.clone());
        let [old_edges, new_edges] = [self.old, &self.new].map(|text| match lost.is_empty() {
            true => Vec::new(),
            false => Vec::from_iter(
                text.split_word_bound_indices()
                    .map(|(offset, _)| offset)
                    .chain([text.len()]),
            ),
        });
        let place = |own: &Subject| {
            let end = self.offset(&hunks, own.old.end);
            let found = Matcher::literal(&self.old[own.old.clone()]).find(&haystack);
            found.into_iter().find(|found| found.end == end)
        };
        let intact = intact.into_iter().filter(|_| !lost.is_empty());
        let intact: Vec<(&Subject, Range<usize>)> =
            intact.filter_map(|own| Some((own, place(own)?))).collect();
        let mut taken: Vec<Range<usize>> = intact.iter().map(|(_, found)| found.clone()).collect();
        let mut settled: Vec<Range<usize>> = Vec::new();
        for own in lost {
            let words = &self.old[own.old.clone()];
            if words.trim().is_empty() || settled.iter().any(|outer| holds(outer, &own.old)) {
                continue;
            }
            let is_edited_in_place = hit(own).is_some_and(|hunk| {
                holds(&own.old, &hunk.old) && !hunk.new.is_empty() || hunk.old.is_empty()
            });
            // A bare number that was there already is some other number.
            let is_telling = words.contains(char::is_alphabetic) && !is_edited_in_place;
            let fits = |found: &Range<usize>| {
                let is_edge = |edges: &[usize], offset: usize| edges.binary_search(&offset).is_ok();
                let keeps_edges = [(own.old.start, found.start), (own.old.end, found.end)]
                    .into_iter()
                    .all(|(old, new)| is_edge(&new_edges, new) || !is_edge(&old_edges, old));
                keeps_edges
                    && taken.iter().all(|other| !overlaps(other, found))
                    && (is_telling || hunks.iter().any(|hunk| overlaps(&hunk.new, found)))
            };
            let context = |found: &Range<usize>| {
                let is_new = hunks.iter().any(|hunk| overlaps(&hunk.new, found));
                let before =
                    word_before(self.old, own.old.start) == word_before(&self.new, found.start);
                let after = word_after(self.old, own.old.end) == word_after(&self.new, found.end);
                std::cmp::Reverse((before, is_new, after))
            };
            let best = |matcher: Matcher| {
                matcher
                    .find(&haystack)
                    .into_iter()
                    .filter(fits)
                    .min_by_key(context)
            };
            let can_change_case =
                ignores_case && !is_edited_in_place && own.live.kind != LiveKind::Equation;
            let in_any_case = || best(Matcher::in_any_case(words).filter(|_| can_change_case)?);
            let Some(found) = best(Matcher::literal(words)).or_else(in_any_case) else {
                continue;
            };
            self.is_case_left |= fold(words) != fold(&self.new[found.clone()]);
            // The marks among its words move with it.
            self.pins
                .retain(|pin| !holds(&own.old, &pin.old) && !holds(&found, &pin.new));
            taken.push(found.clone());
            settled.push(own.old.clone());
            self.pin(own, found);
        }
        // With others pinned, the diff might give up one that it kept before.
        for (own, found) in intact.into_iter().filter(|_| !settled.is_empty()) {
            if self
                .pins
                .iter()
                .all(|pin| !overlaps(&pin.old, &own.old) && !overlaps(&pin.new, &found))
            {
                self.pin(own, found);
            }
        }
    }
}
