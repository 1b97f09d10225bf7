//! Changing one's own pending edit back: words that were deleted and then typed again lose both marks.

use std::ops::Range;

use super::pieces::format_of;
use super::splice::{Insert, Splice};
use crate::document::blocks::Paragraph;
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::properties::equivalent;
use crate::error::Result;
use crate::text::diff::{self, Typography};
use crate::text::inline::Kind;
use crate::text::matcher::same_extent;
use crate::xml::{Element, NodeId};

/// The deleted or the inserted half of a replacement.
#[derive(Default)]
struct Half {
    text: String,
    /// Each child of a run, with its bytes of `text` and its look.
    pieces: Vec<(NodeId, Range<usize>, Element)>,
}

impl Half {
    /// The look of each character of a range.
    fn looks(&self, range: Range<usize>) -> impl Iterator<Item = &Element> {
        self.text[range.clone()]
            .char_indices()
            .map(move |(offset, _)| {
                &self.pieces[self
                    .pieces
                    .partition_point(|(_, own, _)| own.end <= range.start + offset)]
                .2
            })
    }

    /// Its words without the spaces around them, as a range.
    fn trimmed(&self) -> Range<usize> {
        let start = self.text.len() - self.text.trim_start().len();
        start..start + self.text.trim().len()
    }

    fn nodes(&self) -> Vec<NodeId> {
        self.pieces.iter().map(|(node, ..)| *node).collect()
    }

    /// A range as new words, in the looks that it has.
    fn inserts(&self, range: &Range<usize>) -> Vec<Insert> {
        let part = |(_, own, look): &(NodeId, Range<usize>, Element)| {
            let text = self
                .text
                .get(own.start.max(range.start)..own.end.min(range.end))?;
            (!text.is_empty()).then(|| Insert::Styled(text.to_owned(), look.clone()))
        };
        self.pieces.iter().filter_map(part).collect()
    }
}

/// This author's deletions and insertions of plain text that touch each other.
#[derive(Default)]
struct Replacement {
    /// Where it starts in the final text.
    offset: usize,
    parent: Option<NodeId>,
    deleted: Half,
    inserted: Half,
}

impl Replacement {
    /// What is left of it without the words that both halves have, or `None` if they have none that look the same.
    fn remainder(&self) -> Option<Vec<Splice>> {
        let (old, new) = (&self.deleted, &self.inserted);
        let hunks = diff::hunks(&old.text, &new.text, Typography::Keep);
        let (mut from, mut has_common_word) = ((0, 0), hunks.is_empty());
        for end in hunks.iter().map(Some).chain([None]) {
            let same = from.0..end.map_or(old.text.len(), |hunk| hunk.old.start);
            let again = from.1..from.1 + same_extent(&old.text[same.clone()], &new.text[from.1..]);
            has_common_word |= !old.text[same.clone()].trim().is_empty();
            if !old
                .looks(same)
                .zip(new.looks(again))
                .all(|(one, other)| equivalent(one, other))
            {
                return None;
            }
            from = end.map_or(from, |hunk| (hunk.old.end, hunk.new.end));
        }
        let splice = |hunk: diff::Hunk| Splice {
            range: self.offset + hunk.old.start..self.offset + hunk.old.end,
            inserts: new.inserts(&hunk.new),
            context: self.offset..self.offset + old.text.len(),
            leaves: None,
            is_held: false,
        };
        has_common_word.then(|| hunks.into_iter().map(splice).collect())
    }
}

/// The deleted and the inserted half, where two neighbours are the same words on either side of a space in `text`.
fn across_space<'r>(
    first: &'r Replacement,
    second: &'r Replacement,
    text: &str,
) -> Option<[&'r Half; 2]> {
    let space = text.get(first.offset + first.inserted.text.len()..second.offset)?;
    let [before, after] = match [first, second]
        .map(|own| (own.deleted.text.is_empty(), own.inserted.text.is_empty()))
    {
        [(false, true), (true, false)] => [&first.deleted, &second.inserted],
        [(true, false), (false, true)] => [&first.inserted, &second.deleted],
        _ => return None,
    };
    let mut looks = before
        .looks(before.trimmed())
        .zip(after.looks(after.trimmed()));
    let is_same = first.parent == second.parent
        && space.trim().is_empty()
        && [&before.text, space].concat() == [space, &after.text].concat()
        && looks.all(|(one, other)| equivalent(one, other));
    is_same.then_some(if first.inserted.text.is_empty() {
        [before, after]
    } else {
        [after, before]
    })
}

impl Editor {
    pub(super) fn has_own_deletion(&self, paragraph: &Paragraph) -> bool {
        let members = paragraph.members().map(|member| self.node(member));
        let mut nodes = members.flat_map(|member| {
            member.descendants_where(|node| !node.is("w:r") && !node.is("w:pPr"))
        });
        self.tracks() && nodes.any(|node| node.is("w:del") && self.is_own(node))
    }

    fn own_replacements(&self, paragraph: &Paragraph) -> Vec<Replacement> {
        let (mut all, mut offset, mut is_open) = (Vec::<Replacement>::new(), 0, false);
        paragraph.walk(&self.document, View::Markup, |inline| {
            let (pending, start) = (inline.pending, offset);
            offset += if View::Final.shows(pending) {
                inline.text_length()
            } else {
                0
            };
            let is_plain = matches!(inline.kind, Kind::Text(_) | Kind::Character('\t' | '\n'));
            let wrapper = inline
                .run
                .and_then(|run| run.parent())
                .filter(|own| own.is("w:ins") || own.is("w:del"));
            let is_sole = pending.inserted.is_none()
                || pending.deleted.is_none()
                || wrapper == pending.deleted;
            let Some(wrapper) = wrapper.filter(|own| is_plain && is_sole && self.is_own(*own))
            else {
                is_open &= !inline.is_content();
                return;
            };
            let parent = super::pieces::holders(wrapper)
                .next()
                .or(wrapper.host())
                .map(|own| own.id());
            if !std::mem::replace(&mut is_open, true)
                || all.last().is_some_and(|last| last.parent != parent)
            {
                all.push(Replacement {
                    offset: start,
                    parent,
                    ..Replacement::default()
                });
            }
            let Some(own) = all.last_mut() else { return };
            let half = if wrapper.is("w:del") {
                &mut own.deleted
            } else {
                &mut own.inserted
            };
            let from = half.text.len();
            inline.push_text(&mut half.text);
            half.pieces.push((
                inline.node.id(),
                from..half.text.len(),
                format_of(inline.node),
            ));
        });
        all
    }

    /// Whether this transaction typed any of it.
    fn is_fresh(&self, inserted: &Half) -> bool {
        inserted.pieces.iter().any(|(node, ..)| self.is_new(*node))
    }

    fn take_back(&mut self, deleted: &Half, inserted: &Half) {
        for run in self.isolate(&deleted.nodes()) {
            self.undelete(run);
        }
        self.delete_inlines(&inserted.nodes());
    }

    /// A word can be deleted with the space before it, and typed again with the one after it.
    fn retract_across_spaces(&mut self, paragraph: &Paragraph) {
        let (all, text) = (
            self.own_replacements(paragraph),
            paragraph.text(&self.document, View::Final),
        );
        let mut next = 1;
        while next < all.len() {
            let halves = across_space(&all[next - 1], &all[next], &text);
            if let Some([deleted, inserted]) = halves.filter(|[_, own]| self.is_fresh(own)) {
                self.take_back(deleted, inserted);
                next += 1;
            }
            next += 1;
        }
    }

    /// Takes back each of this author's replacements whose halves have words in common, and makes again just what differs.
    pub(super) fn retract(&mut self, paragraph: &Paragraph) -> Result<()> {
        self.retract_across_spaces(paragraph);
        let mut all = self.own_replacements(paragraph);
        all.retain(|own| !own.deleted.text.is_empty() && self.is_fresh(&own.inserted));
        for own in all.into_iter().rev() {
            let Some(splices) = own.remainder() else {
                continue;
            };
            self.take_back(&own.deleted, &own.inserted);
            self.apply_splices(paragraph, splices, None)?;
        }
        Ok(())
    }
}
