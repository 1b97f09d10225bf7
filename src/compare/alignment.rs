//! Which paragraph, table, row or cell of the original each of the revision's is a version of.

use std::cell::OnceCell;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp};
use unicode_segmentation::UnicodeSegmentation;

use crate::document::blocks::items;
use crate::document::section::section_break;
use crate::text::OBJECT;
use crate::xml::Node;

/// The share of their words that two items need in common to be versions of each other wherever they stand.
const ALIKE: f32 = 0.4;

/// Items that merely have the same shape are paired only where that displaces nothing better.
const FAINT: f32 = 0.001;

/// Pairs that are weighed in one stretch of changed items. Past that, only those near its diagonal are.
const MOST_WEIGHINGS: usize = 2_000_000;

/// Fewer words than this are the same by chance, and have not moved.
const SHORTEST_MOVE: usize = 4;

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

/// The stretches before, between and after `pairs`, each with the pair that ends it.
pub fn gaps(
    pairs: &[(usize, usize)],
    ends: (usize, usize),
) -> impl Iterator<Item = (Range<usize>, Range<usize>, Option<(usize, usize)>)> {
    let starts = [(0, 0)]
        .into_iter()
        .chain(pairs.iter().map(|(old, new)| (old + 1, new + 1)));
    starts
        .zip(pairs.iter().copied().map(Some).chain([None]))
        .map(move |(start, pair)| {
            let end = pair.unwrap_or(ends);
            (start.0..end.0, start.1..end.1, pair)
        })
}

pub struct Profile {
    /// Only items of one kin can be paired: Word has no sound revision for a section break or a vertical merge.
    kin: u64,
    /// A paragraph's style, or the number of cells across.
    shape: u64,
    text: String,
    words: OnceCell<Vec<u64>>,
    pub is_paragraph: bool,
    can_move: bool,
}

impl Profile {
    pub fn of(item: Node) -> Self {
        let (mut text, mut open_fields) = (String::new(), 0);
        for node in
            item.descendants_where(|node| !matches!(node.name(), "w:pPr" | "w:rPr" | "mc:Fallback"))
        {
            match node.name() {
                "w:t" | "m:t" => text += node.text(),
                "w:p" | "w:tab" | "w:br" => text.push(' '),
                "w:drawing" | "w:pict" | "w:object" => text.push(OBJECT),
                "w:fldChar" => {
                    open_fields += i32::from(node.attribute("w:fldCharType") == Some("begin"))
                        - i32::from(node.attribute("w:fldCharType") == Some("end"))
                }
                _ => {}
            }
        }
        let merge =
            |cell: Node| Some(cell.properties()?.child("w:vMerge")?.val() == Some("restart"));
        let ends_section = item.is("w:p") && section_break(item).is_some();
        let (kin, shape) = match item.name() {
            "w:p" => (
                hash(ends_section),
                hash(item.properties().and_then(|own| own.value_of("w:pStyle"))),
            ),
            "w:tbl" => (0, hash(items(item).next().map(|row| items(row).count()))),
            "w:tr" => (
                hash(items(item).filter_map(merge).collect::<Vec<_>>()),
                hash(items(item).count()),
            ),
            _ => (hash(merge(item)), 0),
        };
        Profile {
            kin: hash((item.name(), kin)),
            shape,
            text,
            words: OnceCell::new(),
            is_paragraph: item.is("w:p"),
            can_move: item.is("w:p") && !ends_section && open_fields == 0,
        }
    }

    fn key(&self) -> u64 {
        hash((self.kin, &self.text))
    }

    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Sorted.
    fn words(&self) -> &[u64] {
        self.words.get_or_init(|| {
            let mut words: Vec<u64> = self.text.unicode_words().map(hash).collect();
            words.sort_unstable();
            words
        })
    }

    fn likeness(&self, other: &Profile) -> Option<f32> {
        if self.kin != other.kin {
            return None;
        }
        let (mut own, mut others, mut shared) = (self.words(), other.words(), 0);
        let total = own.len() + others.len();
        while let Some((one, another)) = own.first().zip(others.first()) {
            shared += usize::from(one == another);
            (own, others) = (
                &own[usize::from(one <= another)..],
                &others[usize::from(another <= one)..],
            );
        }
        let (share, same_shape) = (
            2.0 * shared as f32 / total.max(1) as f32,
            self.shape == other.shape,
        );
        match () {
            _ if share >= ALIKE => Some(share),
            _ if self.text == other.text => {
                Some(ALIKE / 4.0 + if same_shape { FAINT } else { 0.0 })
            }
            _ if self.is_paragraph && self.is_blank() != other.is_blank() => None,
            _ => same_shape.then_some(FAINT * (1.0 + share)),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Step {
    Pair(usize, usize),
    Delete(usize),
    Insert(usize),
}

pub struct Alignment {
    pub steps: Vec<Step>,
    /// For each inserted paragraph that is a deleted one in another place, that one.
    pub moves: FxHashMap<usize, usize>,
}

impl Alignment {
    pub fn of(old: &[Profile], new: &[Profile]) -> Self {
        let keys = |profiles: &[Profile]| -> Vec<(usize, u64)> {
            let telling = profiles
                .iter()
                .enumerate()
                .filter(|(_, profile)| !profile.is_blank());
            telling
                .map(|(index, profile)| (index, profile.key()))
                .collect()
        };
        let anchors = common(keys(old).into_iter(), keys(new).into_iter());
        let moves = moves(old, new, &anchors);
        let (moved, mut pairs) = (FxHashSet::from_iter(moves.values().copied()), Vec::new());
        for (olds, news, anchor) in gaps(&anchors, (old.len(), new.len())) {
            let olds: Vec<usize> = olds.filter(|index| !moved.contains(index)).collect();
            let news: Vec<usize> = news.filter(|index| !moves.contains_key(index)).collect();
            let best = best_pairs(olds.len(), news.len(), |one, other| {
                old[olds[one]].likeness(&new[news[other]])
            });
            pairs.extend(
                best.into_iter()
                    .map(|(one, other)| (olds[one], news[other]))
                    .chain(anchor),
            );
        }
        // The last mark of a container can neither come nor go.
        let is_unpaired = |profiles: &[Profile], paired: Option<usize>| {
            profiles.last().is_some_and(|last| last.is_paragraph)
                && paired != Some(profiles.len() - 1)
        };
        if is_unpaired(old, pairs.last().map(|pair| pair.0))
            && is_unpaired(new, pairs.last().map(|pair| pair.1))
        {
            pairs.push((old.len() - 1, new.len() - 1));
        }
        Alignment {
            steps: steps(&pairs, (old.len(), new.len())),
            moves,
        }
    }

    /// As many cells as before are the same cells, whatever they say.
    pub fn of_cells(old: &[Profile], new: &[Profile]) -> Self {
        if !old
            .iter()
            .map(|cell| cell.kin)
            .eq(new.iter().map(|cell| cell.kin))
        {
            return Alignment::of(old, new);
        }
        Alignment {
            steps: (0..old.len())
                .map(|index| Step::Pair(index, index))
                .collect(),
            moves: FxHashMap::default(),
        }
    }
}

fn steps(pairs: &[(usize, usize)], ends: (usize, usize)) -> Vec<Step> {
    let of_gap = |(olds, news, pair): (Range<usize>, Range<usize>, Option<(usize, usize)>)| {
        olds.map(Step::Delete)
            .chain(news.map(Step::Insert))
            .chain(pair.map(|(old, new)| Step::Pair(old, new)))
    };
    gaps(pairs, ends).flat_map(of_gap).collect()
}

fn moves(old: &[Profile], new: &[Profile], anchors: &[(usize, usize)]) -> FxHashMap<usize, usize> {
    let mut candidates: FxHashMap<u64, [Vec<usize>; 2]> = FxHashMap::default();
    for (olds, news, _) in gaps(anchors, (old.len(), new.len())) {
        for (side, profiles, range) in [(0, old, olds), (1, new, news)] {
            for index in
                range.filter(|index| index + 1 < profiles.len() && profiles[*index].can_move)
            {
                candidates.entry(profiles[index].key()).or_default()[side].push(index);
            }
        }
    }
    let unique = candidates
        .into_values()
        .filter_map(|[olds, news]| match (&olds[..], &news[..]) {
            (&[from], &[to]) => Some((to, from)),
            _ => None,
        });
    let all: FxHashMap<usize, usize> = unique.collect();
    let is_telling = |to: usize| new[to].words().len() >= SHORTEST_MOVE;
    // A short heading moves with its clause.
    let leads =
        |to: usize, from: usize| all.get(&(to + 1)) == Some(&(from + 1)) && is_telling(to + 1);
    all.iter()
        .map(|(to, from)| (*to, *from))
        .filter(|&(to, from)| is_telling(to) || leads(to, from))
        .collect()
}

/// The pairs, in order on both sides, whose weights have the largest sum.
fn best_pairs(
    rows: usize,
    columns: usize,
    weight: impl Fn(usize, usize) -> Option<f32>,
) -> Vec<(usize, usize)> {
    if rows == 0 || columns == 0 {
        return Vec::new();
    }
    let reach = (MOST_WEIGHINGS / rows).max(32);
    // The best chain so far that ends before each column, as its sum and its last link.
    let (mut best, mut links) = (vec![(0.0f32, None::<usize>); columns + 1], Vec::new());
    let mut settled = 0;
    for row in 0..rows {
        let middle = row * columns / rows;
        let band = middle.saturating_sub(reach)..(middle + reach).min(columns);
        let so_far = best[settled];
        best[settled..=band.end].fill(so_far);
        settled = band.end;
        let mut diagonal = best[band.start];
        for column in band {
            let above = best[column + 1];
            let skipping = if above.0 >= best[column].0 {
                above
            } else {
                best[column]
            };
            best[column + 1] = match weight(row, column).map(|weight| diagonal.0 + weight) {
                Some(sum) if sum > skipping.0 => {
                    links.push((row, column, diagonal.1));
                    (sum, Some(links.len() - 1))
                }
                _ => skipping,
            };
            diagonal = above;
        }
    }
    let chain = std::iter::successors(best[settled].1, |link| links[*link].2);
    let mut pairs: Vec<_> = chain.map(|link| (links[link].0, links[link].1)).collect();
    pairs.reverse();
    pairs
}
