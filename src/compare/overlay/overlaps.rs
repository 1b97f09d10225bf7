//! Where a copy's changes meet those that the target has already: as the same change, or as a rival one.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::atoms::{Atom, starts_block};
use super::pairing::Gap;
use crate::document::Document;
use crate::document::revision::Revision;
use crate::xml::NodeId;

/// One paragraph, or the rows of one table, in both documents.
pub struct Meeting<'m> {
    pub own: &'m [Atom],
    pub theirs: &'m [Atom],
    pub gaps: &'m [Gap],
}

#[derive(Default)]
pub struct Overlaps {
    /// The positions of the gaps whose closing pair the target deletes already, by the same change.
    pub repeated: Vec<Range<usize>>,
    /// The revisions of the target, and those of the source, that are rivals.
    pub rivals: [Vec<NodeId>; 2],
}

/// The insertion of words into the line, as opposed to whole paragraphs between two others.
fn inline_insertion(atoms: &[Atom], range: &Range<usize>) -> Option<NodeId> {
    let mut lines = atoms[range.clone()].split(Atom::ends_block);
    let line = if starts_block(atoms, range.start) {
        lines.next_back()
    } else {
        lines.next()
    };
    let is_live = |atom: &&Atom| atom.is_inline_content() && atom.deleted.is_none();
    let words = line?.iter().filter(|atom| atom.is_proposed()).find(is_live);
    words?.inserted
}

impl Meeting<'_> {
    fn insertions(&self, gap: usize) -> [Option<NodeId>; 2] {
        let gap = &self.gaps[gap];
        [
            inline_insertion(self.own, &gap.own),
            inline_insertion(self.theirs, &gap.theirs),
        ]
    }

    /// Those of the pair that ends a gap. `None` where that is nothing that can be deleted.
    fn deletions(&self, gap: usize) -> Option<[Option<NodeId>; 2]> {
        let (one, other) = self.gaps[gap].next?;
        let (one, other) = (&self.own[one], &self.theirs[other]);
        (one.is_inline_content() || one.ends_block()).then_some([one.deleted, other.deleted])
    }

    fn is_shared_insertion(&self, gap: usize) -> bool {
        let next = self.gaps.get(gap).and_then(|gap| gap.next);
        next.is_some_and(|(_, other)| self.theirs[other].is_proposed())
    }

    pub fn overlaps(
        &self,
        documents: [&Document; 2],
        destinations: &[FxHashMap<NodeId, u64>; 2],
    ) -> Overlaps {
        let author =
            |side: usize, revision: NodeId| Revision(documents[side].node(revision)).author();
        let mut found = Overlaps::default();
        let mut oppose = |revisions: [Option<NodeId>; 2]| {
            if let [Some(own), Some(theirs)] = revisions {
                found.rivals[0].push(own);
                found.rivals[1].push(theirs);
            }
        };
        let content: Vec<(usize, [Option<NodeId>; 2])> = (0..self.gaps.len())
            .filter_map(|gap| Some((gap, self.deletions(gap)?)))
            .collect();
        for gap in 0..self.gaps.len() {
            let [own, theirs] = self.insertions(gap);
            if own.is_none() && theirs.is_none() {
                continue;
            }
            oppose([own, theirs]);
            // Words are added in the midst of what the other side alone deletes.
            let after = content.partition_point(|(position, _)| *position < gap);
            let around = match after {
                0 => content.first().zip(content.last()),
                _ => content.get(after - 1).zip(content.get(after)),
            };
            match around.map(|(before, after)| (before.1, after.1)) {
                Some(([Some(_), None], [deletion @ Some(_), None])) => oppose([deletion, theirs]),
                Some(([None, Some(_)], [None, deletion @ Some(_)])) => oppose([own, deletion]),
                _ => {}
            }
        }
        let (mut start, mut repeated) = (0, Vec::new());
        for stretch in content.chunk_by(|one, next| one.1[1].is_some() == next.1[1].is_some()) {
            let (before, after) = (content[..start].last(), content.get(start + stretch.len()));
            start += stretch.len();
            let (first, [own, Some(_)]) = stretch[0] else {
                continue;
            };
            let gaps = first..stretch[stretch.len() - 1].0 + 1;
            let deleter = own.map(|own| author(0, own));
            let goes_on = |neighbour: Option<&(usize, [Option<NodeId>; 2])>| {
                neighbour.is_some_and(|(_, [own, _])| own.map(|own| author(0, own)) == deleter)
            };
            let adds = |side: usize| {
                (before.map_or(0, |own| own.0 + 1)..=after.map_or(gaps.end, |own| own.0))
                    .any(|gap| self.insertions(gap)[side].is_some())
            };
            let has_same_words = before
                .into_iter()
                .chain(after)
                .any(|(gap, _)| self.is_shared_insertion(*gap));
            // To move words away is not to delete them, nor to move them elsewhere.
            let moves = |side: usize, revision: Option<NodeId>| {
                revision.map(|own| {
                    (
                        documents[side].node(own).is("w:moveFrom"),
                        destinations[side].get(&own),
                    )
                })
            };
            let is_same = stretch
                .iter()
                .all(|(_, [own, theirs])| moves(0, *own) == moves(1, *theirs))
                && !goes_on(before)
                && !goes_on(after)
                && !adds(1)
                && (has_same_words || !adds(0));
            if is_same {
                repeated.push(gaps);
                continue;
            }
            for (_, deletions) in stretch {
                if let [Some(own), Some(theirs)] = *deletions
                    && author(0, own) != author(1, theirs)
                {
                    oppose(*deletions);
                }
            }
        }
        found.repeated = repeated;
        found
    }
}
