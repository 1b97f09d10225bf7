//! The words that differ between two texts.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashSet};
use similar::{Algorithm, DiffOp};
use unicode_segmentation::UnicodeSegmentation;

use super::matcher::fold;

/// A stretch of the old text, and the stretch of the new text that takes its place.
#[derive(Debug, Clone, PartialEq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Typography {
    /// A straight quote or plain space in the new text leaves the document's own variant alone.
    Keep,
    Exact,
}

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// The positions at which two sequences have the same keys, in order.
pub fn common(
    old: impl Iterator<Item = (usize, u64)>,
    new: impl Iterator<Item = (usize, u64)>,
) -> Vec<(usize, usize)> {
    let (old, new): (Vec<_>, Vec<_>) = (old.collect(), new.collect());
    // What only one side has cannot match, and would only slow the search.
    let shared = |own: &[(usize, u64)], other: &[(usize, u64)]| -> (Vec<usize>, Vec<u64>) {
        let known: FxHashSet<u64> = other.iter().map(|(_, key)| *key).collect();
        own.iter()
            .copied()
            .filter(|(_, key)| known.contains(key))
            .unzip()
    };
    let ((old_places, old_keys), (new_places, new_keys)) = (shared(&old, &new), shared(&new, &old));
    let equal = similar::capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys)
        .into_iter()
        .flat_map(|op| match op {
            DiffOp::Equal {
                old_index,
                new_index,
                len,
            } => (old_index..old_index + len).zip(new_index..),
            _ => (0..0).zip(0..),
        });
    equal
        .map(|(old, new)| (old_places[old], new_places[new]))
        .collect()
}

/// The words and punctuation marks of a text, without the spaces between them.
pub fn words(text: &str) -> Vec<Range<usize>> {
    let tokens = text
        .split_word_bound_indices()
        .filter(|(_, token)| !fold(token).bytes().all(|byte| byte == b' '));
    tokens
        .map(|(start, token)| start..start + token.len())
        .collect()
}

/// Neighbouring changed words make one hunk, with the spaces between them.
pub fn hunks(old: &str, new: &str, typography: Typography) -> Vec<Hunk> {
    let same =
        |old: &str, new: &str| old == new || (typography == Typography::Keep && fold(old) == new);
    let (old_words, new_words) = (words(old), words(new));
    let keys = |text: &str, words: &[Range<usize>]| {
        Vec::from_iter(
            words
                .iter()
                .map(|word| hash(fold(&text[word.clone()])))
                .enumerate(),
        )
    };
    let equal_words = common(
        keys(old, &old_words).into_iter(),
        keys(new, &new_words).into_iter(),
    )
    .into_iter();
    let kept = equal_words
        .map(|(a, b)| (old_words[a].clone(), new_words[b].clone()))
        .filter(|(a, b)| same(&old[a.clone()], &new[b.clone()]));

    let (mut hunks, mut from) = (Vec::new(), (0, 0));
    for (old_word, new_word) in kept.chain([(old.len()..old.len(), new.len()..new.len())]) {
        let mut gap = Hunk {
            old: from.0..old_word.start,
            new: from.1..new_word.start,
        };
        from = (old_word.end, new_word.end);
        let same_space = |(a, b): &(char, char)| {
            a.is_whitespace() && same(a.encode_utf8(&mut [0; 4]), b.encode_utf8(&mut [0; 4]))
        };
        for (a, b) in old[gap.old.clone()]
            .chars()
            .zip(new[gap.new.clone()].chars())
            .take_while(same_space)
        {
            (gap.old.start, gap.new.start) =
                (gap.old.start + a.len_utf8(), gap.new.start + b.len_utf8());
        }
        for (a, b) in old[gap.old.clone()]
            .chars()
            .rev()
            .zip(new[gap.new.clone()].chars().rev())
            .take_while(same_space)
        {
            (gap.old.end, gap.new.end) = (gap.old.end - a.len_utf8(), gap.new.end - b.len_utf8());
        }
        if !gap.old.is_empty() || !gap.new.is_empty() {
            hunks.push(gap);
        }
    }
    hunks
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed<'a>(old: &'a str, new: &'a str, typography: Typography) -> Vec<(&'a str, &'a str)> {
        hunks(old, new, typography)
            .into_iter()
            .map(|hunk| (&old[hunk.old], &new[hunk.new]))
            .collect()
    }

    #[test]
    fn only_whole_differing_words_change() {
        assert_eq!(
            changed("within thirty days", "within sixty days", Typography::Keep),
            [("thirty", "sixty")]
        );
        assert_eq!(
            changed("USD 1,000,000.", "USD 1,500,000.", Typography::Keep),
            [("1,000,000", "1,500,000")]
        );
        assert_eq!(
            changed("a b c d", "a x y d e", Typography::Keep),
            [("b c", "x y"), ("", " e")]
        );
    }

    #[test]
    fn typed_quotes_leave_curly_ones_unless_that_is_the_change() {
        assert_eq!(
            changed("the “Fee”\u{A0}is", "the \"Charge\" is", Typography::Keep),
            [("Fee", "Charge")]
        );
        assert_eq!(
            changed("it’s", "it's", Typography::Exact),
            [("it’s", "it's")]
        );
    }
}
