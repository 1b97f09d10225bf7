//! A story's text and sections as a tree that can be run.

use std::cmp::Reverse;
use std::ops::Range;

use super::sections::{Cause, Section, Spot, tag};
use super::story::{Leaf, unit_around};
use super::tags::Kind;
use crate::error::{Code, Error, Result};

pub enum Step {
    /// Some bytes of a leaf. Each leaf starts and ends with such a step, even if that is empty.
    Text(usize, Range<usize>),
    Tag(Spot),
    /// With the steps of each branch.
    Section(usize, Vec<Vec<Step>>),
}

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Open,
    Else,
    Close,
}

/// Where an edge is in its leaf.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    /// The outer sections come first.
    Before(bool, Reverse<usize>, usize, usize),
    AtTag(usize),
    After(Reverse<usize>, Reverse<usize>, Reverse<usize>),
}

/// The leaves of the paragraphs, rows and cells that are there only to hold a section's tags.
fn carriers(leaves: &[Leaf], sections: &[Section]) -> Vec<bool> {
    let mut is_carrier = vec![false; leaves.len()];
    for section in sections {
        let (Cause::Tags(spots), Some(depth)) = (&section.cause, section.depth) else {
            continue;
        };
        let units: Vec<[usize; 2]> = spots
            .iter()
            .map(|spot| unit_around(leaves, spot.0, depth))
            .collect();
        for (spot, [first, last]) in spots
            .iter()
            .zip(&units)
            .filter(|_| units[0] != units[units.len() - 1])
        {
            if tag(leaves, *spot).unit.is_some()
                || section.is_whole && leaves[*first..=*last].iter().all(Leaf::is_only_structure)
            {
                is_carrier[*first..=*last].fill(true);
            }
        }
    }
    is_carrier
}

fn edges(
    leaves: &[Leaf],
    sections: &[Section],
    is_carrier: &[bool],
) -> Vec<(usize, Place, Edge, usize)> {
    let mut all = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        let ([first, last], depth) = (section.extent, section.depth.unwrap_or(0));
        // A list's own rows are repeated around any tags in them.
        let rank = if matches!(section.cause, Cause::Lists(_)) {
            index
        } else {
            index + sections.len()
        };
        let (before, after) = (
            Place::Before(true, Reverse(last), depth, rank),
            Place::After(Reverse(first), Reverse(depth), Reverse(rank)),
        );
        let Cause::Tags(spots) = &section.cause else {
            all.extend([
                (first, before, Edge::Open, index),
                (last, after, Edge::Close, index),
            ]);
            continue;
        };
        for (position, &(leaf, own)) in spots.iter().enumerate() {
            let edge = [(0, Edge::Open), (spots.len() - 1, Edge::Close)]
                .into_iter()
                .find(|(at, _)| *at == position)
                .map_or(Edge::Else, |own| own.1);
            let (leaf, place) = match edge {
                _ if !section.is_whole || is_carrier[leaf] => (leaf, Place::AtTag(own)),
                Edge::Open => (first, before),
                Edge::Else => (
                    unit_around(leaves, leaf, depth)[0],
                    Place::Before(false, Reverse(last), depth, rank),
                ),
                Edge::Close => (last, after),
            };
            all.push((leaf, place, edge, index));
        }
    }
    all.sort_by_key(|&(leaf, place, ..)| (leaf, place));
    all
}

fn overlap(leaves: &[Leaf], section: &Section) -> Error {
    let hint = "Give each section, and each `else` of a row, a row or a paragraph of its own.";
    match &section.cause {
        Cause::Tags(spots) => leaves[spots[0].0].fault(
            tag(leaves, spots[0]),
            "shares a row with a section that is neither inside it nor around it",
            hint,
        ),
        Cause::Lists(names) => Code::InvalidArguments.error(
            format!(
                "the rows that name the list `{}` overlap those of another list or a section",
                names[0]
            ),
            hint,
        ),
    }
}

struct Builder<'s> {
    leaves: &'s [Leaf],
    sections: &'s [Section],
    /// The steps of the branch that is being read.
    steps: Vec<Step>,
    /// For each open section: which it is, the steps before it, and its finished branches.
    open: Vec<(usize, Vec<Step>, Vec<Vec<Step>>)>,
}

impl Builder<'_> {
    fn edge(&mut self, edge: Edge, section: usize) -> Result<()> {
        let steps = std::mem::take(&mut self.steps);
        if edge == Edge::Open {
            self.open.push((section, steps, Vec::new()));
            return Ok(());
        }
        let (_, before, mut branches) = self
            .open
            .pop_if(|own| own.0 == section)
            .ok_or_else(|| overlap(self.leaves, &self.sections[section]))?;
        branches.push(steps);
        if edge == Edge::Else {
            self.open.push((section, before, branches));
        } else {
            self.steps = before;
            self.steps.push(Step::Section(section, branches));
        }
        Ok(())
    }
}

pub fn program(leaves: &[Leaf], sections: &[Section]) -> Result<Vec<Step>> {
    let is_carrier = carriers(leaves, sections);
    let mut edges = edges(leaves, sections, &is_carrier).into_iter().peekable();
    let mut builder = Builder {
        leaves,
        sections,
        steps: Vec::new(),
        open: Vec::new(),
    };
    for (index, leaf) in leaves.iter().enumerate() {
        let mut follow = |builder: &mut Builder, is_due: &dyn Fn(Place) -> bool| {
            std::iter::from_fn(|| edges.next_if(|own| own.0 == index && is_due(own.1)))
                .try_for_each(|(.., edge, section)| builder.edge(edge, section))
        };
        follow(&mut builder, &|place| matches!(place, Place::Before(..)))?;
        let (mut from, is_shown) = (0, !is_carrier[index]);
        for (position, own) in leaf.tags.iter().enumerate() {
            builder
                .steps
                .extend(is_shown.then_some(Step::Text(index, from..own.range.start)));
            from = own.range.end;
            match own.kind {
                Kind::Open(_) | Kind::Else(_) | Kind::Close(_) => {
                    follow(&mut builder, &|place| place == Place::AtTag(position))?
                }
                Kind::Set(..) => builder.steps.push(Step::Tag((index, position))),
                _ => builder
                    .steps
                    .extend(is_shown.then_some(Step::Tag((index, position)))),
            }
        }
        builder
            .steps
            .extend(is_shown.then(|| Step::Text(index, from..leaf.text().len())));
        follow(&mut builder, &|_| true)?;
    }
    Ok(builder.steps)
}
