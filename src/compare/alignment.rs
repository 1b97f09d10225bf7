//! Which paragraph, table, row or cell of the original each of the revision's is a version of.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::profile::{ALIKE, Profile, take_words};
use crate::text::diff::{common, gaps};

/// Two columns that are more alike than this are one, wherever they stand.
const SAME_COLUMN: f32 = 0.75;

/// Pairs that are weighed in one stretch of changed items. Past that, only those near its diagonal are.
const MOST_WEIGHINGS: usize = 2_000_000;

/// Fewer words than this are the same by chance, and have not moved.
const SHORTEST_MOVE: usize = 4;

/// A paragraph that was moved and edited is known by at least so many words, of which it keeps this share.
const SHORTEST_EDITED_MOVE: usize = 8;
const MOVED: f32 = 0.7;

/// The share of its words that a paragraph needs from another, to be a part of it.
const PART: f32 = 0.7;

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Pair(usize, usize),
    /// One paragraph became several.
    Split(usize, Range<usize>),
    Merge(Range<usize>, usize),
    Delete(usize),
    Insert(usize),
}

#[derive(Clone)]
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
        let mut anchors = common(keys(old).into_iter(), keys(new).into_iter());
        take_earliest(old, new, &mut anchors);
        let first = Alignment::around(old, new, &anchors, moves(old, new, &anchors));
        match edited_moves(old, new, &first.steps, &first.moves) {
            none if none.is_empty() => first,
            edited => Alignment::around(
                old,
                new,
                &anchors,
                first.moves.into_iter().chain(edited).collect(),
            ),
        }
    }

    fn around(
        old: &[Profile],
        new: &[Profile],
        anchors: &[(usize, usize)],
        moves: FxHashMap<usize, usize>,
    ) -> Self {
        let (moved, mut pairs) = (
            FxHashSet::from_iter(moves.values().copied()),
            pairs(old, new, anchors, &moves),
        );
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
        let (mut steps, mut from) = (Vec::new(), (0, 0));
        for (position, &(one, other)) in pairs.iter().enumerate() {
            let until = pairs
                .get(position + 1)
                .copied()
                .unwrap_or((old.len(), new.len()));
            let news = parts(&old[one], new, other, from.1..until.1, |index| {
                moves.contains_key(&index)
            });
            let olds = if news.len() > 1 {
                one..one + 1
            } else {
                parts(&new[other], old, one, from.0..until.0, |index| {
                    moved.contains(&index)
                })
            };
            steps.extend(
                (from.0..olds.start)
                    .map(Step::Delete)
                    .chain((from.1..news.start).map(Step::Insert)),
            );
            from = (olds.end, news.end);
            steps.push(match (olds.len(), news.len()) {
                (1, 1) => Step::Pair(one, other),
                (1, _) => Step::Split(one, news),
                _ => Step::Merge(olds, other),
            });
        }
        steps.extend(
            (from.0..old.len())
                .map(Step::Delete)
                .chain((from.1..new.len()).map(Step::Insert)),
        );
        Alignment { steps, moves }
    }

    /// Like `of_cells`, unless more columns stay as they were if some came and others went.
    pub fn of_columns(old: &[Profile], new: &[Profile]) -> Self {
        let kept = |alignment: &Alignment| {
            let is_kept = |step: &&Step| matches!(**step, Step::Pair(one, other) if old[one].likeness(&new[other]).is_some_and(|own| own > SAME_COLUMN));
            alignment.steps.iter().filter(is_kept).count()
        };
        let (in_place, shifted) = (Alignment::of_cells(old, new), Alignment::of(old, new));
        if kept(&shifted) > kept(&in_place) && shifted.moves.is_empty() {
            shifted
        } else {
            in_place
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

/// Where a heading and what follows it come or go among others that end alike, the one that stays keeps its own ending.
fn take_earliest(old: &[Profile], new: &[Profile], anchors: &mut [(usize, usize)]) {
    for position in 1..anchors.len() {
        let (before, (one, other)) = (anchors[position - 1], anchors[position]);
        let earliest = (before.0 + 1, before.1 + 1);
        if (one == earliest.0) != (other == earliest.1)
            && one + 1 < old.len()
            && other + 1 < new.len()
            && old[earliest.0].key() == new[earliest.1].key()
        {
            anchors[position] = earliest;
        }
    }
}

/// The items that are versions of each other, in order: the anchors, and the best pairs between them.
fn pairs(
    old: &[Profile],
    new: &[Profile],
    anchors: &[(usize, usize)],
    moves: &FxHashMap<usize, usize>,
) -> Vec<(usize, usize)> {
    let (moved, mut pairs) = (FxHashSet::from_iter(moves.values().copied()), Vec::new());
    let [old_controls, new_controls] =
        [old, new].map(|side| FxHashSet::from_iter(side.iter().filter_map(|own| own.control)));
    // Pairing an item in a control that both versions have with one outside it would lose or double the control.
    let crosses = |one: &Profile, other: &Profile| match (one.control, other.control) {
        (Some(control), None) => new_controls.contains(&control),
        (None, Some(control)) => old_controls.contains(&control),
        _ => false,
    };
    for (olds, news, anchor) in gaps(anchors, (old.len(), new.len())) {
        let olds: Vec<usize> = olds.filter(|index| !moved.contains(index)).collect();
        let news: Vec<usize> = news.filter(|index| !moves.contains_key(index)).collect();
        let best = best_pairs(olds.len(), news.len(), |one, other| {
            let (one, other) = (&old[olds[one]], &new[news[other]]);
            one.likeness(other).filter(|_| !crosses(one, other))
        });
        pairs.extend(
            best.into_iter()
                .map(|(one, other)| (olds[one], news[other]))
                .chain(anchor),
        );
    }
    pairs
}

/// Among the paragraphs that have no likely partner in their place, each that has one elsewhere.
fn edited_moves(
    old: &[Profile],
    new: &[Profile],
    steps: &[Step],
    moves: &FxHashMap<usize, usize>,
) -> Vec<(usize, usize)> {
    let (moved, mut loose) = (
        FxHashSet::from_iter(moves.values()),
        [Vec::new(), Vec::new()],
    );
    for step in steps {
        let is_faint = |one: usize, other: usize| {
            old[one].key() != new[other].key() && old[one].likeness(&new[other]) < Some(ALIKE)
        };
        match *step {
            Step::Delete(one) if !moved.contains(&one) => loose[0].push(one),
            Step::Insert(other) if !moves.contains_key(&other) => loose[1].push(other),
            Step::Pair(one, other) if is_faint(one, other) => {
                loose[0].push(one);
                loose[1].push(other);
            }
            _ => {}
        }
    }
    for (indexes, side) in loose.iter_mut().zip([old, new]) {
        indexes.retain(|index| {
            index + 1 < side.len()
                && side[*index].can_move
                && side[*index].words().len() >= SHORTEST_EDITED_MOVE
        });
    }
    let [olds, news] = loose;
    if olds.len() * news.len() > MOST_WEIGHINGS {
        return Vec::new();
    }
    let all = news
        .iter()
        .flat_map(|to| olds.iter().map(move |from| (*to, *from)));
    let mut likely: Vec<(f32, usize, usize)> = all
        .filter_map(|(to, from)| {
            Some((
                old[from]
                    .likeness(&new[to])
                    .filter(|share| *share >= MOVED)?,
                to,
                from,
            ))
        })
        .collect();
    likely.sort_by(|one, other| other.0.total_cmp(&one.0));
    let mut taken = [FxHashSet::default(), FxHashSet::default()];
    likely.retain(|(_, to, from)| {
        !taken[0].contains(to) && taken[1].insert(*from) && taken[0].insert(*to)
    });
    likely.into_iter().map(|(_, to, from)| (to, from)).collect()
}

/// `side[paired]` with those of its `free` neighbours that have the rest of the words of `whole`.
fn parts(
    whole: &Profile,
    side: &[Profile],
    paired: usize,
    free: Range<usize>,
    is_moved: impl Fn(usize) -> bool,
) -> Range<usize> {
    if free.len() == 1 || !whole.can_move || !side[paired].can_move {
        return paired..paired + 1;
    }
    let mut rest = whole.words().to_vec();
    let is_part = |part: &Profile, rest: &mut Vec<u64>| {
        take_words(rest, part.words()) as f32 >= (PART * part.words().len() as f32).max(1.0)
    };
    if !is_part(&side[paired], &mut rest) {
        return paired..paired + 1;
    }
    let mut belongs = |index: &usize| {
        !is_moved(*index)
            && side[*index].can_move
            && side[*index].parent == side[paired].parent
            && is_part(&side[*index], &mut rest)
    };
    let after = (paired + 1..free.end).take_while(&mut belongs).count();
    paired - (free.start..paired).rev().take_while(belongs).count()..paired + 1 + after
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
        crate::progress::check();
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
