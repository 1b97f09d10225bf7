//! What became, in a returned draft, of the changes that were pending in the draft that was sent.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::document::Document;
use crate::document::ids::ParaId;
use crate::document::revision::{
    Revision, format_change, is_deletion, is_insertion, is_property_change, is_revision,
};
use crate::document::styles::Style;
use crate::document::view::{Pending, View};
use crate::edit::properties::{equivalent, former, plain};
use crate::text::changes::{Change, Kind};
use crate::text::diff::{common, hash, words};
use crate::text::inline;
use crate::xml::{Node, NodeId};

/// In words: enough of a paragraph to know it again elsewhere.
const TELLING: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Pending,
    Accepted,
    Rejected,
    Altered,
}

impl Fate {
    pub fn name(self) -> &'static str {
        ["pending", "accepted", "rejected", "altered"][self as usize]
    }
}

/// All of a document's text in one view, with the place of every piece, whether that view shows it or not.
struct Transcript<'d> {
    text: String,
    pieces: Vec<Piece<'d>>,
    /// The pieces that each insertion or deletion covers, and the first one of each run and paragraph.
    covered: FxHashMap<NodeId, Range<usize>>,
    words: Vec<Range<usize>>,
}

struct Piece<'d> {
    node: Node<'d>,
    pending: Pending<'d>,
    /// As it reads in the markup view.
    text: String,
    bytes: Range<usize>,
}

impl<'d> Transcript<'d> {
    fn of(document: &'d Document, view: View) -> Self {
        let (mut text, mut pieces, mut covered) = (String::new(), Vec::new(), FxHashMap::default());
        let mut add = |node: Node<'d>, pending: Pending<'d>, own: String| {
            let start = text.len();
            text.extend(view.shows(pending).then_some(&*own));
            let around = node.ancestors().take_while(|outer| !outer.is("w:p"));
            let around = around.filter(|outer| {
                is_insertion(outer.name()) || is_deletion(outer.name()) || outer.is("w:r")
            });
            for owner in around
                .chain(pending.inserted)
                .chain(pending.deleted)
                .chain(node.is("w:p").then_some(node))
            {
                covered.entry(owner.id()).or_insert(pieces.len()..0).end = pieces.len() + 1;
            }
            pieces.push(Piece {
                node,
                pending,
                text: own,
                bytes: start..text.len(),
            });
        };
        for paragraph in document
            .story_parts()
            .flat_map(Node::content)
            .filter(|node| node.is("w:p"))
        {
            inline::walk(document, paragraph, View::Markup, &mut |inline| {
                let mut own = String::new();
                inline.push_text(&mut own);
                if !own.is_empty() {
                    add(inline.node, inline.pending, own);
                }
            });
            add(paragraph, Pending::of(paragraph), "\n".into());
        }
        Transcript {
            words: words(&text),
            text,
            pieces,
            covered,
        }
    }

    fn phrase(&self, words: &[Range<usize>]) -> u64 {
        hash(&self.text[words[0].start..words[words.len() - 1].end])
    }

    /// How often each few words come together.
    fn phrases(&self) -> FxHashMap<u64, usize> {
        let mut counts = FxHashMap::default();
        for words in self.words.windows(TELLING) {
            *counts.entry(self.phrase(words)).or_default() += 1;
        }
        counts
    }

    fn keys(&self) -> impl Iterator<Item = (usize, u64)> {
        self.words
            .iter()
            .map(|word| hash(&self.text[word.clone()]))
            .enumerate()
    }

    /// The pieces of a change's own story, from its first to its last.
    fn extent(&self, revisions: &[Node]) -> Option<Range<usize>> {
        let own = revisions
            .iter()
            .filter(|own| own.id().tree == revisions[0].id().tree);
        let ranges = own
            .filter_map(|revision| self.covered.get(&revision.id()))
            .cloned();
        ranges.reduce(|all, own| all.start.min(own.start)..all.end.max(own.end))
    }

    fn bytes(&self, pieces: &Range<usize>) -> Range<usize> {
        self.pieces[pieces.start].bytes.start..self.pieces[pieces.end - 1].bytes.end
    }
}

/// One view of the sent draft, beside the text beneath the returned draft's changes.
struct Likeness<'d> {
    sent: Transcript<'d>,
    /// For each of its words, the position of the same one in the returned draft.
    partners: Vec<Option<usize>>,
}

impl<'d> Likeness<'d> {
    fn of(sent: Transcript<'d>, returned: &Transcript) -> Self {
        let mut partners = vec![None; sent.words.len()];
        for (own, other) in common(sent.keys(), returned.keys()) {
            partners[own] = Some(other);
        }
        Likeness { sent, partners }
    }

    /// The bytes of the returned draft that read just as these pieces do, with `margin` words on each side.
    fn kept(
        &self,
        pieces: &Range<usize>,
        margin: usize,
        returned: &Transcript,
    ) -> Option<Range<usize>> {
        let (bytes, words) = (self.sent.bytes(pieces), &self.sent.words);
        let Range { start: first, end } = self.words_at(&bytes);
        let is_between_words =
            first == end || bytes.start < words[first].start || bytes.end > words[end - 1].end;
        let margin = margin.max(usize::from(is_between_words));
        let (first, last) = (
            first.saturating_sub(margin),
            (end + margin).min(words.len()).checked_sub(1)?,
        );
        let own = words.get(first)?.start..words[last].end;
        let other =
            returned.words[self.partners[first]?].start..returned.words[self.partners[last]?].end;
        let start = other.start + bytes.start.saturating_sub(own.start);
        (self.sent.text.get(own) == returned.text.get(other)).then_some(start..start + bytes.len())
    }

    /// The piece of the returned draft that has the word at or before a piece of the sent one.
    fn counterpart<'r>(&self, piece: usize, returned: &Transcript<'r>) -> Option<Node<'r>> {
        let offset = self.sent.pieces[piece].bytes.start;
        let word = self.sent.words.partition_point(|word| word.end <= offset);
        let within = offset.saturating_sub(self.sent.words.get(word)?.start);
        let offset = returned.words[self.partners[word]?].start + within;
        Some(
            returned
                .pieces
                .get(
                    returned
                        .pieces
                        .partition_point(|own| own.bytes.end <= offset),
                )?
                .node,
        )
    }

    /// The positions of the words that some bytes of its text touch.
    fn words_at(&self, bytes: &Range<usize>) -> Range<usize> {
        let words = &self.sent.words;
        let first = words.partition_point(|word| word.end <= bytes.start);
        first
            ..words
                .partition_point(|word| word.start < bytes.end)
                .max(first)
    }

    /// Whether some pieces have a sentence's worth of words, most of which the returned draft has too.
    fn keeps_most(&self, pieces: &Range<usize>) -> bool {
        let own = &self.partners[self.words_at(&self.sent.bytes(pieces))];
        own.len() >= 6 && 4 * own.iter().flatten().count() >= 3 * own.len()
    }
}

pub struct Judge<'d> {
    returned: &'d Document,
    beneath: Transcript<'d>,
    if_accepted: Likeness<'d>,
    if_rejected: Likeness<'d>,
    /// Those of the sent draft, and those beneath the returned one's changes.
    phrases: OnceCell<[FxHashMap<u64, usize>; 2]>,
}

/// What some pieces insert, and what they delete, by one author or by any.
fn proposed<'p>(pieces: &'p [Piece], author: Option<&str>) -> [String; 2] {
    let by = |revision: Option<Node>| {
        revision.is_some_and(|own| author.is_none_or(|name| Revision(own).author() == Some(name)))
    };
    let text = |is_own: &dyn Fn(&'p Piece) -> bool| {
        pieces
            .iter()
            .filter(|own| is_own(own))
            .map(|own| &*own.text)
            .collect()
    };
    [
        text(&|own| by(own.pending.inserted)),
        text(&|own| by(own.pending.deleted)),
    ]
}

fn has_move(pieces: &[Piece]) -> bool {
    let mut revisions = pieces
        .iter()
        .flat_map(|own| [own.pending.inserted, own.pending.deleted])
        .flatten();
    revisions.any(|own| own.is("w:moveFrom") || own.is("w:moveTo"))
}

impl<'d> Judge<'d> {
    pub fn new(sent: &'d Document, returned: &'d Document) -> Self {
        let beneath = Transcript::of(returned, View::Original);
        let [if_accepted, if_rejected] = [View::Final, View::Original]
            .map(|view| Likeness::of(Transcript::of(sent, view), &beneath));
        Judge {
            returned,
            beneath,
            if_accepted,
            if_rejected,
            phrases: OnceCell::new(),
        }
    }

    /// Whether moved words stand between their old neighbours again, and are not on their way out.
    fn is_back(&self, origin: &Change) -> bool {
        let extent = self.if_rejected.sent.extent(&origin.revisions);
        let bytes = extent.and_then(|own| self.if_rejected.kept(&own, 1, &self.beneath));
        bytes.is_some_and(|bytes| {
            let there = self.marked_at(&bytes);
            let [_, deleted] = proposed(there, Some(origin.author()));
            !has_move(there) && 2 * deleted.len() < bytes.len()
        })
    }

    /// `halves` are one change, or the two halves of a replacement or a move.
    pub fn fate(&self, halves: &[&Change]) -> Fate {
        let mut origins = halves
            .iter()
            .filter(|own| own.kind == Kind::MoveFrom)
            .peekable();
        if origins.peek().is_some() && origins.all(|own| self.is_back(own)) {
            return Fate::Rejected;
        }
        let mut extents: Vec<Range<usize>> = Vec::new();
        for own in halves
            .iter()
            .filter_map(|half| self.if_rejected.sent.extent(&half.revisions))
        {
            match extents.last_mut() {
                Some(last) if own.start <= last.end && last.start <= own.end => {
                    *last = last.start.min(own.start)..last.end.max(own.end)
                }
                _ => extents.push(own),
            }
        }
        let author = halves[0].author();
        let is_move = matches!(halves[0].kind, Kind::MoveFrom | Kind::MoveTo);
        let mut fates: Vec<Fate> = extents
            .iter()
            .map(|extent| self.fate_of_words(extent, author, is_move))
            .collect();
        if fates.is_empty() {
            let records = halves
                .iter()
                .flat_map(|half| &half.revisions)
                .filter(|own| is_property_change(own.name()));
            fates.extend(records.filter_map(|record| self.fate_of_format(*record)));
        }
        match fates.split_first() {
            Some((first, rest)) if rest.iter().all(|own| own == first) => *first,
            _ => Fate::Altered,
        }
    }

    /// Whether the text beneath the returned draft's changes lacks this one, so that what is left of it is still marked.
    pub fn lingers(&self, change: &Change) -> bool {
        let extent = self.if_rejected.sent.extent(&change.revisions);
        extent.is_none_or(|extent| {
            self.if_rejected.kept(&extent, 1, &self.beneath).is_some()
                && (change.kind == Kind::MoveTo || !self.if_accepted.keeps_most(&extent))
        })
    }

    /// Whether a change edits a paragraph of which the returned draft has next to nothing, in either wording.
    pub fn is_swept_away(&self, change: &Change) -> bool {
        let Some(host) = change.revisions[0]
            .host()
            .filter(|_| matches!(change.kind, Kind::Insertion | Kind::Deletion))
        else {
            return false;
        };
        let runs = Vec::from_iter(host.descendants().filter(|own| own.is("w:r")));
        let is_gone = |own: &Likeness| {
            let extent = Some(&runs)
                .filter(|own| !own.is_empty())
                .and_then(|runs| own.sent.extent(runs));
            extent.is_some_and(|extent| {
                let words = &own.partners[own.words_at(&own.sent.bytes(&extent))];
                4 * words.iter().flatten().count() < words.len()
            })
        };
        let settled = host.descendants_where(|own| !is_revision(own.name()));
        let longest = settled
            .filter(|own| own.is("w:t"))
            .max_by_key(|own| own.text().len());
        let has_moved = |text: Node| {
            let own = &self.if_rejected;
            let [sent, returned] = self
                .phrases
                .get_or_init(|| [&own.sent, &self.beneath].map(Transcript::phrases));
            let pieces = own.sent.extent(&Vec::from_iter(text.parent()));
            let words = pieces.map_or(0..0, |pieces| own.words_at(&own.sent.bytes(&pieces)));
            let mut all = own.sent.words[words]
                .windows(TELLING)
                .map(|words| own.sent.phrase(words));
            let mut ends = [all.next(), all.next_back()].into_iter().flatten();
            self.returned.paragraph(ParaId::of(host)).is_some()
                || ends.any(|key| returned.get(&key) >= sent.get(&key))
        };
        is_gone(&self.if_accepted)
            && is_gone(&self.if_rejected)
            && longest.is_some_and(|own| !has_moved(own))
    }

    /// The returned draft's pieces at some bytes of the text beneath its changes, with the insertions at both ends.
    fn marked_at(&self, bytes: &Range<usize>) -> &[Piece<'d>] {
        let all = &self.beneath.pieces;
        let first = all.partition_point(|own| {
            own.bytes.end < bytes.start || own.bytes.end == bytes.start && !own.bytes.is_empty()
        });
        let end =
            all.partition_point(|own| own.bytes.start < bytes.end || own.bytes.end <= bytes.end);
        &all[first.min(end)..end]
    }

    /// Whether the returned draft has a change by the same author where any of these stood.
    pub fn is_partly_pending(&self, halves: &[&Change]) -> bool {
        halves.iter().any(|half| {
            let extent = self.if_rejected.sent.extent(&half.revisions);
            let bytes = extent.and_then(|own| self.if_rejected.kept(&own, 0, &self.beneath));
            bytes.is_some_and(|own| {
                proposed(self.marked_at(&own), Some(half.author()))
                    .iter()
                    .any(|text| !text.is_empty())
            })
        })
    }

    fn fate_of_words(&self, extent: &Range<usize>, author: &str, is_move: bool) -> Fate {
        let wanted = proposed(&self.if_rejected.sent.pieces[extent.clone()], Some(author));
        // The wider look tells a change from its like beside it, and the narrower one from a neighbour's fate.
        for margin in [1, 0] {
            let [accepted, rejected] = [&self.if_accepted, &self.if_rejected]
                .map(|own| own.kept(extent, margin, &self.beneath));
            if let Some(bytes) = &rejected {
                let there = self.marked_at(bytes);
                let found = proposed(there, Some(author));
                let holds = |found: &[String; 2]| {
                    found
                        .iter()
                        .zip(&wanted)
                        .all(|(own, wanted)| own.contains(wanted))
                };
                if found == wanted || proposed(there, None) == wanted {
                    return Fate::Pending;
                }
                if holds(&found) && proposed(self.around(extent), Some(author)) != wanted {
                    return Fate::Pending;
                }
                // The mover's edits outlast the move's rejection, and are no remnant of it.
                if (!is_move || has_move(there))
                    && found
                        .iter()
                        .zip(&wanted)
                        .any(|(own, wanted)| !own.is_empty() && !wanted.is_empty())
                {
                    return Fate::Altered;
                }
            }
            match (accepted, rejected) {
                (Some(_), None) => return Fate::Accepted,
                // The words around a new paragraph can match by chance, as the quotation marks of definitions do.
                (None, Some(_)) if !is_move && self.if_accepted.keeps_most(extent) => {
                    return Fate::Altered;
                }
                (None, Some(_)) => return Fate::Rejected,
                _ => {}
            }
        }
        Fate::Altered
    }

    /// A change's pieces with their neighbours, which may be other changes by its author.
    fn around(&self, extent: &Range<usize>) -> &[Piece<'d>] {
        let all = &self.if_rejected.sent.pieces;
        &all[extent.start.saturating_sub(1)..(extent.end + 1).min(all.len())]
    }

    /// The returned draft's version of the element whose properties a record is in.
    fn owner(&self, owner: Node) -> Option<Node<'d>> {
        let sheet = self.returned.style_sheet();
        match owner.name() {
            "w:style" => {
                return sheet
                    .find(Style(owner).kind(), Style(owner).name())
                    .map(|own| own.0);
            }
            "w:body" => return Some(self.returned.body()),
            "w:pPr" => return self.owner(owner.parent()?)?.properties(),
            _ => {}
        }
        let start = if owner.is("w:r") {
            owner
        } else {
            owner.first_paragraph()?
        };
        let piece = self.if_rejected.sent.covered.get(&start.id())?.start;
        let found = [&self.if_rejected, &self.if_accepted]
            .into_iter()
            .find_map(|own| own.counterpart(piece, &self.beneath))?;
        [found]
            .into_iter()
            .chain(found.ancestors())
            .find(|outer| outer.is(owner.name()))
    }

    fn fate_of_format(&self, record: Node) -> Option<Fate> {
        let properties = record.parent()?;
        let theirs = self.owner(properties.parent()?)?.child(properties.name());
        let is = |wanted| equivalent(&plain(theirs, "w:rPr"), &wanted);
        let (is_new, is_marked) = (
            is(plain(Some(properties), "w:rPr")),
            theirs.and_then(format_change).is_some(),
        );
        Some(match (is_new, is_marked) {
            (true, true) => Fate::Pending,
            (true, false) => Fate::Accepted,
            (false, false) if is(former(properties, "w:rPr")) => Fate::Rejected,
            _ => Fate::Altered,
        })
    }
}
