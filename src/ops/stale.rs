//! The typed numbers that a batch has left citing another clause, and what each should read.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::renumbering::{Renumbering, id_of, standing};
use crate::clauses::map::ClauseMap;
use crate::clauses::numbers::levels;
use crate::clauses::ties::{Meaning, Tie, ties};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::ids::ParaId;
use crate::document::revision::is_revision;
use crate::document::view::View;
use crate::edit::clean::clean_copy;
use crate::edit::import::Loan;
use crate::edit::{Editor, Span, Verdict};
use crate::error::Result;
use crate::text::diff::{Hunk, Typography, hunks};
use crate::xml::{Node, NodeId};

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Field,
    Typed,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reference {
    pub(super) para_id: ParaId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) label: Option<String>,
    pub(super) kind: Kind,
    pub(super) was: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) now: Option<String>,
    pub(super) updated: bool,
    /// It may cite another text, or another clause.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) doubtful: bool,
}

/// How a citation is to read. `context` is the full number that a citation of items alone is read against.
fn written(tie: &Tie, full: &str, context: Option<&str>) -> String {
    let ((stem, own), (_, all)) = (levels(&tie.written), levels(full));
    let short = all[all.len().saturating_sub(own.len())..].concat();
    let above = &full[..full.len() - short.len()];
    let shares_context = context
        .and_then(|own| own.strip_prefix(above))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('('));
    if stem.is_empty() && shares_context && !short.is_empty() {
        short
    } else {
        full.to_owned()
    }
}

fn differences(old: &str, new: &str) -> Vec<Hunk> {
    // Numbers that were swapped or shifted must not pass for each other, so as many as before pair off by their places.
    let is_digit = |sign: char| sign.is_ascii_digit();
    let count = |text: &str| {
        text.split(|sign| !is_digit(sign))
            .filter(|own| !own.is_empty())
            .count()
    };
    let is_masked = old != new && count(old) == count(new);
    let [plain_old, plain_new] =
        [old, new].map(|own| own.replace(|sign| is_masked && is_digit(sign), "0"));
    if plain_old == plain_new {
        Vec::new()
    } else {
        hunks(&plain_old, &plain_new, Typography::Exact)
    }
}

/// Where some bytes of a paragraph's old text are in its new text, unless the batch changed them itself.
fn carried(old: &str, new: &str, hunks: &[Hunk], bytes: &Range<usize>) -> Option<Range<usize>> {
    let earlier = hunks.iter().rfind(|hunk| hunk.old.start < bytes.end);
    let start = earlier.map_or(Some(bytes.start), |hunk| {
        Some(hunk.new.end + bytes.start.checked_sub(hunk.old.end)?)
    })?;
    Some(start..start + bytes.len()).filter(|own| new.get(own.clone()) == old.get(bytes.clone()))
}

/// Whether the text at an offset was part of a pending change, and is no longer shown.
fn is_settled_away(
    before: &Document,
    paragraph: &Paragraph,
    offset: usize,
    after: &Document,
) -> bool {
    let (mut end, mut piece) = (0, None);
    paragraph.walk(before, View::Final, |inline| {
        end += inline.text_length();
        piece = piece.or((end > offset).then(|| inline.node.id()));
    });
    let is_pending = |own: Node| own.ancestors().any(|outer| is_revision(outer.name()));
    piece.is_some_and(|own| {
        after.before().attached(own).is_some_and(is_pending)
            && after
                .attached(own)
                .is_none_or(|own| !View::Final.reaches(own))
    })
}

/// A typed number that the batch has not itself changed.
pub struct Typed {
    pub reference: Reference,
    pub paragraph: Paragraph,
    pub bytes: Range<usize>,
    pub is_stale: bool,
    /// Its title says which clause it means.
    is_confirmed: bool,
    pub is_safe: bool,
}

impl Typed {
    fn place(&self) -> (NodeId, usize) {
        (self.paragraph.mark, self.bytes.start)
    }

    pub fn replacement(&self) -> Option<(Range<usize>, Span)> {
        let now = self.reference.now.clone().filter(|_| self.is_safe)?;
        Some((self.bytes.clone(), Span::plain(now)))
    }
}

/// `has_older` says that the numbers are also read as they were before the pending changes.
pub fn typed(
    before: &Document,
    editor: &Editor,
    change: &Renumbering,
    has_older: bool,
) -> Vec<Typed> {
    let after = &editor.document;
    let place = |tie: &Tie| {
        let now = standing(before, &tie.paragraph, after)?;
        let text = &now.summary(after).haystack.text;
        // A paragraph that reads as it did before the changes means what it did then.
        let is_gone = editor.deferred.has_settled
            && *text != tie.paragraph.summary(before).haystack.text
            && (has_older && *text == tie.paragraph.text(before, View::Original)
                || is_settled_away(before, &tie.paragraph, tie.cited.bytes.start, after));
        (!is_gone).then_some(now)
    };
    typed_in(before, after, change, place)
}

/// The numbers in what was taken from another file that no longer cite what they did.
pub fn borrowed(
    after: &Document,
    Loan { source, copies, .. }: &Loan,
    new: &Rc<ClauseMap>,
) -> Vec<Typed> {
    let copy =
        |own: &Tie| after.standing_paragraph(after.attached(*copies.get(&own.paragraph.mark)?)?);
    let mut all = typed_in(
        source,
        after,
        &Renumbering::across(source, copies, new),
        copy,
    );
    all.retain(|own| own.is_stale);
    all
}

/// `place` gives the paragraph that a number of `before` is in now, unless it is gone.
fn typed_in(
    before: &Document,
    after: &Document,
    change: &Renumbering,
    place: impl Fn(&Tie) -> Option<Paragraph>,
) -> Vec<Typed> {
    let (all, mut found) = (ties(before, &change.old), Vec::new());
    let mut edits = FxHashMap::default();
    let position = |tie: &Tie| match tie.meaning {
        Meaning::Clause { position, .. } => Some(position),
        Meaning::Nothing => None,
    };
    let in_full = |tie: &Tie| match &tie.meaning {
        Meaning::Clause { position, inner } => Some(
            change.new.clauses[change.successors[*position]?]
                .number
                .clone()
                + inner,
        ),
        Meaning::Nothing => None,
    };
    for phrase in
        all.chunk_by(|one, next| one.paragraph == next.paragraph && one.phrase == next.phrase)
    {
        let Some(paragraph) = phrase.iter().find_map(&place) else {
            continue;
        };
        let texts = [
            phrase[0].paragraph.summary(before),
            paragraph.summary(after),
        ];
        let ranges = phrase.windows(2).filter(|ends| ends[1].cited.ends_range);
        let keeps_ranges = ranges
            .filter_map(|ends| position(&ends[0]).zip(position(&ends[1])))
            .all(|ends| change.keeps_range(ends.into()));
        let here = change
            .new
            .governing(paragraph.mark)
            .map(|own| change.new.clauses[own].number.clone());
        for (index, tie) in phrase.iter().enumerate() {
            let Meaning::Clause { position, inner } = &tie.meaning else {
                continue;
            };
            if change.keeps_typed_number(*position, after) || place(tie).is_none() {
                continue;
            }
            let was = change.old.clauses[*position].number.clone() + inner;
            let is_relative = tie.written.starts_with('(');
            let context = match index.checked_sub(1) {
                Some(earlier) => in_full(&phrase[earlier]),
                None if tie.is_within_named => in_full(tie),
                None => here.clone(),
            };
            let now = in_full(tie).map(|full| {
                if full == was && !is_relative {
                    tie.written.clone()
                } else {
                    written(tie, &full, context.as_deref())
                }
            });
            let bytes = carried(
                &texts[0].haystack.text,
                &texts[1].haystack.text,
                edits.entry(tie.paragraph.mark).or_insert_with(|| {
                    differences(&texts[0].haystack.text, &texts[1].haystack.text)
                }),
                &tie.cited.bytes,
            );
            let Some(bytes) = bytes else {
                continue;
            };
            let is_stale = now.as_ref() != Some(&tie.written) || !keeps_ranges;
            // A clause that went into an attachment, or out of one, needs other words around its number.
            let attachment = |map: &ClauseMap, position: usize| {
                map.parts[map.clauses[position].part].filter(|own| *own != position)
            };
            let keeps_part = change.successors[*position].is_some_and(|new| {
                attachment(&change.old, *position).map(|own| change.successors[own])
                    == attachment(&change.new, new).map(Some)
            });
            let is_safe = tie.is_sure
                && keeps_ranges
                && keeps_part
                && now
                    .as_ref()
                    .is_some_and(|own| is_relative || !own.starts_with('('));
            let reference = Reference {
                para_id: id_of(after, &paragraph),
                label: change.new.label_at(paragraph.mark),
                kind: Kind::Typed,
                was: tie.written.clone(),
                now,
                updated: false,
                doubtful: !tie.is_sure,
            };
            found.push(Typed {
                reference,
                paragraph: paragraph.clone(),
                bytes,
                is_stale,
                is_confirmed: tie.is_confirmed,
                is_safe,
            });
        }
    }
    found
}

/// The document without its pending changes, if those renumber its clauses.
pub fn older_numbering(document: &Document, shown: &ClauseMap) -> Result<Option<Document>> {
    if !document.has_revisions() {
        return Ok(None);
    }
    let original = ClauseMap::of(document, View::Original);
    (!original.numbers_alike(shown))
        .then(|| clean_copy(document, Verdict::Reject))
        .transpose()
}

/// A number that is older than a pending renumbering most likely means the clause that had it then. Yet someone may
/// have corrected it without tracking, so it is rewritten only if its title says so, or if both readings agree.
pub fn reconciled(recent: Vec<Typed>, older: Vec<Typed>) -> Vec<Typed> {
    let mut recent: FxHashMap<_, _> = recent.into_iter().map(|own| (own.place(), own)).collect();
    let mut all = Vec::new();
    for mut own in older {
        match recent.remove(&own.place()) {
            Some(other) if other.is_confirmed => own = other,
            Some(other) if other.reference.now == own.reference.now => {}
            _ => own.is_safe &= own.is_confirmed,
        }
        all.push(own);
    }
    all.extend(recent.into_values());
    all
}
