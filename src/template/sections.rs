//! Which tags belong together, and which words, paragraphs, rows or cells each section is about.

use std::collections::BTreeSet;

use super::story::{CELL, Leaf, ROW, STEPS, unit_around};
use super::tags::{Head, Kind, Tag, Unit};
use super::values::{loosely, within};
use crate::document::Document;
use crate::document::control::Control;
use crate::error::Result;

/// The position of a leaf, and that of one of its tags.
pub type Spot = (usize, usize);

pub enum Cause {
    /// The opening tag, any `else`, and the closing tag.
    Tags(Vec<Spot>),
    /// The lists that its rows or paragraphs name, which are read side by side.
    Lists(Vec<String>),
}

pub struct Section {
    pub cause: Cause,
    /// That of the units that it repeats. One within a paragraph has none.
    pub depth: Option<usize>,
    /// It takes its first and its last unit whole, wherever its tags are in them.
    pub is_whole: bool,
    /// Its first and its last leaf.
    pub extent: [usize; 2],
}

pub fn tag(leaves: &[Leaf], (leaf, position): Spot) -> &Tag {
    &leaves[leaf].tags[position]
}

pub fn head(leaves: &[Leaf], spot: Spot) -> Option<&Head> {
    match &tag(leaves, spot).kind {
        Kind::Open(head) => Some(head),
        _ => None,
    }
}

const MEND: &str = "Mend the template, with replaceText in the same batch or in Word.";

/// Sections nest no deeper.
const DEEPEST: usize = 40;

fn paired(leaves: &[Leaf]) -> Result<Vec<Vec<Spot>>> {
    let (mut open, mut all): (Vec<Vec<Spot>>, _) = (Vec::new(), Vec::new());
    for (index, leaf) in leaves.iter().enumerate() {
        for (position, own) in leaf.tags.iter().enumerate() {
            let (depth, innermost) = (open.len(), open.last_mut());
            match (&own.kind, innermost) {
                (Kind::Faulty(cause), _) => return Err(leaf.fault(own, cause, MEND)),
                (Kind::Open(_), _) if depth >= DEEPEST => {
                    return Err(leaf.fault(
                        own,
                        &format!("is inside {DEEPEST} other sections"),
                        MEND,
                    ));
                }
                (Kind::Open(_), _) => open.push(vec![(index, position)]),
                (Kind::Else(_) | Kind::Close(_), None) => {
                    return Err(leaf.fault(own, "is in no section", MEND));
                }
                (Kind::Else(_), Some(spots)) => spots.push((index, position)),
                (Kind::Close(name), Some(spots))
                    if head(leaves, spots[0]).is_some_and(|head| head.is_closed_by(name)) =>
                {
                    spots.push((index, position));
                    all.extend(open.pop());
                }
                (Kind::Close(_), Some(spots)) => {
                    let cause = format!(
                        "is not closed before `{}` in paragraph {}",
                        &leaf.text()[own.range.clone()],
                        leaf.id
                    );
                    return Err(leaves[spots[0].0].fault(tag(leaves, spots[0]), &cause, MEND));
                }
                _ => {}
            }
        }
    }
    if let Some(spots) = open.pop() {
        return Err(leaves[spots[0].0].fault(tag(leaves, spots[0]), "is never closed", MEND));
    }
    all.sort();
    Ok(all)
}

/// The depth of the innermost row or cell around a leaf.
fn innermost(leaf: &Leaf, step: usize) -> Option<usize> {
    (leaf.path.len() > STEPS).then(|| leaf.path.len() - 1 - STEPS + step)
}

fn of_tags(leaves: &[Leaf], spots: Vec<Spot>) -> Result<Section> {
    let (opening, [first, last]) = (
        tag(leaves, spots[0]),
        [spots[0].0, spots[spots.len() - 1].0],
    );
    let (one, other) = (&leaves[first], &leaves[last]);
    let shared = one
        .path
        .iter()
        .zip(&other.path)
        .take_while(|(one, other)| one == other)
        .count();
    let (depth, is_whole) = match (opening.unit, shared % STEPS) {
        (None, _) if first == last => (None, false),
        (Some(Unit::Paragraph), _) if first == last => (Some(shared - 1), true),
        (Some(unit @ (Unit::Row | Unit::Cell)), step) if first == last || step == 0 => {
            let depth = innermost(one, if unit == Unit::Row { ROW } else { CELL });
            (
                Some(depth.ok_or_else(|| one.fault(opening, "is not in a table", MEND))?),
                true,
            )
        }
        (_, ROW) | (Some(Unit::Cell), CELL) => (Some(shared), true),
        (_, CELL) => (Some(shared - 1), true),
        _ => (Some(shared), false),
    };
    let fits = |spot: &Spot| match depth {
        Some(depth) if is_whole => leaves[spot.0].path.len() > depth,
        Some(depth) => leaves[spot.0].path.len() == depth + 1,
        None => true,
    };
    if !spots.iter().all(fits) {
        return Err(one.fault(
            opening,
            "is closed on the other side of a table's edge",
            "Put a section's tags all outside the table, or all in its cells.",
        ));
    }
    let extent = depth.filter(|_| is_whole).map_or([first, last], |depth| {
        [
            unit_around(leaves, first, depth)[0],
            unit_around(leaves, last, depth)[1],
        ]
    });
    Ok(Section {
        cause: Cause::Tags(spots),
        depth,
        is_whole,
        extent,
    })
}

/// The names that a paragraph's tags and controls want.
fn wanted(document: &Document, leaf: &Leaf) -> Vec<String> {
    let of_tag = |tag: &Tag| match &tag.kind {
        Kind::Value(source) => super::expressions::names(source),
        Kind::Open(head) => super::expressions::names(head.source()),
        Kind::Blank(Some(name)) | Kind::Bracketed(name) => vec![name.clone()],
        _ => Vec::new(),
    };
    let inner = leaf
        .summary
        .controls
        .iter()
        .map(|own| Control(document.node(*own)));
    let controls = inner.chain(document.node(leaf.paragraph.mark).controls_around().take(1));
    leaf.tags
        .iter()
        .flat_map(of_tag)
        .chain(controls.filter_map(|own| own.tag().map(str::to_owned)))
        .collect()
}

/// What `{{list.field}}` repeats by itself: its row, or else its paragraph, with the neighbours that name the list too.
fn of_list(leaves: &[Leaf], list: &str, naming: &BTreeSet<usize>) -> Vec<Section> {
    let depth = |index: usize| {
        let leaf = &leaves[index];
        // A cell with text of its own around the list's is a page's layout, not a record's.
        let is_layout = |row: &usize| {
            let ([first, last], [start, end]) = (
                unit_around(leaves, index, row + 1),
                unit_around(leaves, index, *row),
            );
            naming
                .range(start..=end)
                .all(|own| (first..=last).contains(own))
                && (first..=last)
                    .any(|own| !naming.contains(&own) && !leaves[own].text().trim().is_empty())
        };
        innermost(leaf, ROW)
            .filter(|row| !is_layout(row))
            .unwrap_or(leaf.path.len() - 1)
    };
    let mut sections: Vec<Section> = Vec::new();
    for &index in naming {
        let (depth, extent) = (depth(index), unit_around(leaves, index, depth(index)));
        let is_sibling = |own: &Section| {
            own.depth == Some(depth)
                && leaves[own.extent[1]].path[..depth] == leaves[index].path[..depth]
        };
        match sections.last_mut() {
            Some(last) if last.extent[1] >= extent[1] => {}
            Some(last) if is_sibling(last) && last.extent[1] + 1 == extent[0] => {
                last.extent[1] = extent[1]
            }
            _ => {
                sections.retain(|own| own.extent[0] < extent[0]);
                sections.push(Section {
                    cause: Cause::Lists(vec![list.to_owned()]),
                    depth: Some(depth),
                    is_whole: true,
                    extent,
                });
            }
        }
    }
    sections
}

/// `lists` are the full names of those among the values. `is_bound` says that a repeating section has a list for a leaf.
pub fn sections(
    document: &Document,
    leaves: &[Leaf],
    lists: &BTreeSet<String>,
    is_bound: impl Fn(&Leaf) -> bool,
) -> Result<Vec<Section>> {
    let mut all: Vec<Section> = paired(leaves)?
        .into_iter()
        .map(|spots| of_tags(leaves, spots))
        .collect::<Result<_>>()?;
    let (wanted, tagged): (Vec<Vec<String>>, _) = (
        leaves
            .iter()
            .filter(|_| !lists.is_empty())
            .map(|leaf| wanted(document, leaf))
            .collect(),
        all.len(),
    );
    for list in lists {
        let binds = |section: &&Section| match &section.cause {
            Cause::Tags(spots) => head(leaves, spots[0]).is_some_and(|head| match head {
                Head::For { names, .. }
                    if names
                        .iter()
                        .any(|own| own == list || within(list, own).is_some()) =>
                {
                    true
                }
                Head::Section(name) => loosely(name) == loosely(list),
                _ => false,
            }),
            Cause::Lists(_) => false,
        };
        let is_free = |index: &usize| {
            !is_bound(&leaves[*index])
                && !all[..tagged]
                    .iter()
                    .filter(binds)
                    .any(|own| (own.extent[0]..=own.extent[1]).contains(index))
        };
        // A number after the dot names one item.
        let is_field = |name: &String| {
            within(name, list)
                .is_some_and(|rest| !rest.starts_with(|own: char| own.is_ascii_digit()))
        };
        let naming = (0..wanted.len())
            .filter(|index| wanted[*index].iter().any(is_field))
            .filter(is_free)
            .collect();
        for section in of_list(leaves, list, &naming) {
            let beside = all[tagged..]
                .iter_mut()
                .find_map(|own| match &mut own.cause {
                    Cause::Lists(names)
                        if own.extent == section.extent
                            && names.iter().all(|own| within(list, own).is_none()) =>
                    {
                        Some(names)
                    }
                    _ => None,
                });
            match beside {
                Some(names) => names.push(list.clone()),
                None => all.push(section),
            }
        }
    }
    Ok(all)
}
