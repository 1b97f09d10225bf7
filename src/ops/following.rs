//! References that follow their clause: after a batch, each one whose clause has another number or is gone.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::fields::audit::{Standing, audit};
use crate::clauses::map::{ClauseMap, typed_heading};
use crate::clauses::numbers::levels;
use crate::clauses::ties::{Meaning, Tie, ties};
use crate::document::Document;
use crate::document::blocks::{Block, Paragraph, Side};
use crate::document::ids::ParaId;
use crate::document::view::View;
use crate::edit::{Editor, Span};
use crate::error::Result;
use crate::resolve::styles::Styles;
use crate::select::item_extent::Extents;
use crate::text::diff::{Typography, common, gaps, hash, hunks};
use crate::warning::Warn;
use crate::xml::NodeId;

/// A new clause in the place of one that went is that one rewritten, if it has this share of its words.
const REWRITTEN: f32 = 0.4;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Field,
    Typed,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reference {
    para_id: ParaId,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    kind: Kind,
    was: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    now: Option<String>,
    updated: bool,
}

/// The clauses before and after the batch.
struct Renumbering {
    old: ClauseMap,
    new: ClauseMap,
    /// For each old clause, its position among the new ones.
    successors: Vec<Option<usize>>,
}

fn id_of(document: &Document, paragraph: &Paragraph) -> ParaId {
    document.paragraph_id(paragraph, View::Final)
}

/// What has become of one of the old document's paragraphs, unless it is gone.
fn standing(before: &Document, paragraph: &Paragraph, after: &Document) -> Option<Paragraph> {
    after.standing_paragraph(after.paragraph(id_of(before, paragraph))?)
}

/// Whether any clause can have a new number. Most batches change only words, and this spares them the rest.
fn may_renumber(editor: &Editor) -> bool {
    let (before, after) = (editor.document.before(), &editor.document);
    let is_renumbered = |paragraph: NodeId| {
        let [new, old] =
            [after, before].map(|document| Paragraph::single(paragraph).summary(document));
        let texts = [&old.haystack.text, &new.haystack.text];
        let [old, new] = texts.map(|text| text.split_whitespace().take(2));
        let number = |text: &str| typed_heading(text).map(|own| own.number);
        old.ne(new) && number(texts[0]) != number(texts[1])
    };
    before.shape_version() != after.shape_version()
        || editor
            .changed_nodes("w:p")
            .into_iter()
            .any(|own| editor.is_new(own) || is_renumbered(own))
}

impl Renumbering {
    fn of(before: &Document, after: &Document) -> Self {
        let [old, new] = [before, after].map(|document| ClauseMap::of(document, View::Final));
        let [old_ids, new_ids] = [(before, &old), (after, &new)].map(|(document, map)| {
            Vec::from_iter(
                map.clauses
                    .iter()
                    .map(|own| hash(id_of(document, &own.paragraph))),
            )
        });
        let positions: FxHashMap<u64, usize> = new_ids.iter().copied().zip(0..).collect();
        let mut successors: Vec<Option<usize>> = old_ids
            .iter()
            .map(|id| positions.get(id).copied())
            .collect();
        let words = |document: &Document, paragraph: &Paragraph| {
            FxHashSet::from_iter(paragraph.summary(document).word_hashes())
        };
        let known: FxHashSet<&u64> = old_ids.iter().collect();
        let same = common(
            old_ids.iter().copied().enumerate(),
            new_ids.iter().copied().enumerate(),
        );
        for (olds, news, _) in gaps(&same, (old_ids.len(), new_ids.len())) {
            let gone: Vec<usize> = olds.filter(|own| successors[*own].is_none()).collect();
            for (one, other) in gone
                .into_iter()
                .zip(news.filter(|own| !known.contains(&new_ids[*own])))
            {
                let (was, now) = (&old.clauses[one], &new.clauses[other]);
                let (own, theirs) = (words(before, &was.paragraph), words(after, &now.paragraph));
                let is_alike =
                    own.intersection(&theirs).count() as f32 >= REWRITTEN * own.len() as f32;
                let has_title = was
                    .title(before)
                    .is_some_and(|title| Some(title) == now.title(after));
                successors[one] = (is_alike || has_title).then_some(other);
            }
        }
        Renumbering {
            old,
            new,
            successors,
        }
    }

    fn is_nothing(&self) -> bool {
        let mut clauses = self.old.clauses.iter().zip(&self.successors);
        clauses.all(|(old, new)| new.is_some_and(|new| self.new.clauses[new].number == old.number))
    }

    /// Says so if a clause has none of its sub-clauses left under it, though some of them remain.
    fn parting(&self) -> Option<String> {
        let (old, new) = (&self.old.clauses, &self.new.clauses);
        let kept: FxHashSet<usize> = self.successors.iter().flatten().copied().collect();
        let mut outer = old
            .iter()
            .enumerate()
            .filter(|(_, own)| !own.is_attachment());
        outer.find_map(|(position, outer)| {
            let remaining: Vec<(usize, usize)> = (position + 1..old.len())
                .take_while(|inner| old[*inner].is_under(outer))
                .filter_map(|inner| Some((inner, self.successors[inner]?)))
                .collect();
            let &(first, place) = remaining.first()?;
            let (was, now) = (&old[first].number, &new[place].number);
            let is_meant = match self.successors[position] {
                // An only sub-clause that now follows some other old clause was itself moved.
                Some(own) => {
                    remaining
                        .iter()
                        .any(|inner| new[inner.1].is_under(&new[own]))
                        || remaining.len() == 1 && kept.contains(&place.saturating_sub(1))
                }
                // A new clause with the same number has taken the place of the one that went.
                None => was == now && !self.new.numbered(&outer.number).is_empty(),
            };
            (!is_meant).then(|| {
                format!(
                    "{} was parted from its sub-clauses, so {was} is now {now}.",
                    outer.number
                )
            })
        })
    }

    /// Says so if a title has left its unnumbered text to another clause.
    fn stranded_text(&self, before: &Document, after: &Document) -> Option<String> {
        let styles = &Styles::new(before);
        let mut clauses = self.old.clauses.iter().zip(&self.successors).enumerate();
        clauses.find_map(|(position, (old, successor))| {
            let title = Block::Paragraph(old.paragraph.clone());
            let Block::Paragraph(text) = before.block_beside(&title, Side::After)? else {
                return None;
            };
            let is_own = self.old.governing(text.mark) == Some(position);
            let now = standing(before, Some(&text).filter(|_| is_own)?, after)?;
            let heir = &self.new.clauses[self
                .new
                .governing(now.mark)
                .filter(|own| Some(*own) != *successor)?];
            let is_meant = heir.paragraph == now
                || successor.is_none()
                    && (standing(before, &old.paragraph, after).is_some()
                        || before.paragraph(id_of(after, &heir.paragraph)).is_none());
            let extents = Extents {
                document: before,
                styles,
            };
            (!is_meant && extents.is_title(&old.paragraph) && extents.of(&old.paragraph).len() > 1)
                .then(|| {
                    format!(
                        "{} was parted from its text, which now stands under {}.",
                        old.number, heir.number
                    )
                })
        })
    }

    /// Whether Word now numbers a heading that still starts with the number that its author typed.
    fn keeps_typed_number(&self, position: usize, after: &Document) -> bool {
        let old = &self.old.clauses[position];
        old.typed.is_some()
            && self.successors[position].is_some_and(|new| {
                let text = &self.new.clauses[new].paragraph.summary(after).haystack.text;
                typed_heading(text)
                    .is_some_and(|own| own.noun.is_some() && own.number == old.number)
            })
    }

    /// Whether the range between two clauses has the same ones in it as before, apart from those that came or went.
    fn keeps_range(&self, ends: [usize; 2]) -> bool {
        let [Some(first), Some(last)] = ends.map(|own| self.successors[own]) else {
            return true;
        };
        let depth = |position: usize| {
            self.old.clauses[position]
                .number
                .matches(['.', '('])
                .count()
        };
        let mut all = self
            .successors
            .iter()
            .enumerate()
            .filter(|(old, _)| depth(*old) == depth(ends[0]));
        all.all(|(old, new)| {
            new.is_none_or(|new| {
                (ends[0]..=ends[1]).contains(&old) == (first..=last).contains(&new)
            })
        })
    }

    /// How a citation is to read. `context` is the full number that a citation of items alone is read against.
    fn written(&self, tie: &Tie, full: &str, context: Option<&str>) -> String {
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
}

/// Where some bytes of a paragraph's old text are in its new text, unless the batch changed them itself.
fn carried(old: &str, new: &str, bytes: &Range<usize>) -> Option<Range<usize>> {
    let hunks = if old == new {
        Vec::new()
    } else {
        hunks(old, new, Typography::Exact)
    };
    let earlier = hunks.iter().rfind(|hunk| hunk.old.start < bytes.end);
    let start = earlier.map_or(Some(bytes.start), |hunk| {
        Some(hunk.new.end + bytes.start.checked_sub(hunk.old.end)?)
    })?;
    Some(start..start + bytes.len()).filter(|own| new.get(own.clone()) == old.get(bytes.clone()))
}

/// A typed reference to report, with its place if it is safe to rewrite.
type Stale = (Reference, Paragraph, Option<Range<usize>>);

fn typed(before: &Document, after: &Document, change: &Renumbering) -> Vec<Stale> {
    let (all, mut stale) = (ties(before, &change.old), Vec::new());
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
        let Some(paragraph) = standing(before, &phrase[0].paragraph, after) else {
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
            if change.keeps_typed_number(*position, after) {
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
                    change.written(tie, &full, context.as_deref())
                }
            });
            let bytes = carried(
                &texts[0].haystack.text,
                &texts[1].haystack.text,
                &tie.cited.bytes,
            );
            if now.as_ref() == Some(&tie.written) && keeps_ranges || bytes.is_none() {
                continue;
            }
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
            };
            stale.push((reference, paragraph.clone(), bytes.filter(|_| is_safe)));
        }
    }
    stale
}

fn follow_fields(
    editor: &mut Editor,
    change: &Renumbering,
    updates: bool,
    references: &mut Vec<Reference>,
) -> Result<()> {
    let (before, after) = (editor.document.before(), &editor.document);
    let paragraph_of =
        |document: &Document, node: NodeId| View::Final.paragraph(document.node(node).host()?);
    // A move gives a field new elements, so it is known by its paragraph and its bookmark.
    let key = |document: &Document, field: &crate::text::fields::Field| {
        Some((
            id_of(document, &paragraph_of(document, field.start)?),
            field.source.clone(),
        ))
    };
    let old = audit(before).into_iter().filter(|own| own.target.is_some());
    let old: FxHashMap<_, _> = old
        .filter_map(|own| Some((key(before, &own.field)?, own)))
        .collect();
    let mut stale = Vec::new();
    for own in if old.is_empty() {
        Vec::new()
    } else {
        audit(after)
    } {
        let Some((key, earlier)) = key(after, &own.field).and_then(|key| old.get_key_value(&key))
        else {
            continue;
        };
        let target = earlier
            .target
            .and_then(|mark| View::Final.paragraph(before.node(mark)));
        let is_gone = own.standing == Standing::Broken
            || target.is_some_and(|target| standing(before, &target, after).is_none());
        let cites_number = ['r', 'n', 'w']
            .into_iter()
            .any(|switch| own.field.code.has(switch));
        let now = match &own.standing {
            _ if own.field.parent.is_some() && own.field.code.name == "PAGEREF" => continue,
            _ if is_gone && earlier.standing != Standing::Broken => None,
            Standing::Stale(text) if cites_number && own.standing != earlier.standing => {
                Some(text.clone())
            }
            _ => continue,
        };
        let label =
            paragraph_of(after, own.field.start).and_then(|own| change.new.label_at(own.mark));
        stale.push((
            Reference {
                para_id: key.0,
                label,
                kind: Kind::Field,
                was: own.shown,
                now,
                updated: false,
            },
            own.field,
        ));
    }
    for (mut reference, field) in stale {
        if let Some(now) = reference.now.as_ref().filter(|_| updates) {
            reference.updated = editor.set_result(&field, now)?;
        }
        references.push(reference);
    }
    Ok(())
}

/// Lists the references that the running transaction made wrong and, if it `updates`, rewrites those that it is sure of.
pub fn follow_references(editor: &mut Editor, updates: bool) -> Result<Vec<Reference>> {
    if !may_renumber(editor) {
        return Ok(Vec::new());
    }
    let change = Renumbering::of(editor.document.before(), &editor.document);
    if change.is_nothing() {
        return Ok(Vec::new());
    }
    let stranded = || change.stranded_text(editor.document.before(), &editor.document);
    if let Some(parting) = change.parting().or_else(stranded) {
        editor.warnings.add(Warn::SubclausesLeft, format!("{parting} To keep them together, undo and use insertListItem, moveListItem or deleteListItem."));
    }
    let (mut stale, mut references) = (
        typed(editor.document.before(), &editor.document, &change),
        Vec::new(),
    );
    for same in stale
        .chunk_by_mut(|one, next| one.1 == next.1)
        .filter(|_| updates)
    {
        let replacement = |(reference, _, bytes): &Stale| {
            Some((bytes.clone()?, Span::plain(reference.now.clone()?)))
        };
        let replacements: Vec<_> = same.iter().filter_map(replacement).collect();
        if !replacements.is_empty()
            && editor.is_unlocked(&same[0].1, replacements.iter().map(|own| own.0.start))
        {
            editor.replace_whole(&same[0].1, replacements)?;
            same.iter_mut()
                .for_each(|own| own.0.updated = replacement(own).is_some());
        }
    }
    references.extend(stale.into_iter().map(|(reference, ..)| reference));
    follow_fields(editor, &change, updates, &mut references)?;
    let count =
        |is_such: fn(&Reference) -> bool| references.iter().filter(|own| is_such(own)).count();
    let (updated, gone) = (count(|own| own.updated), count(|own| own.now.is_none()));
    let advice = if updates {
        "left for you to check"
    } else {
        "now wrong (fix by hand, or undo and send `updateReferences: true`)"
    };
    let sentences = [
        (updated, "rewritten"),
        (references.len() - updated - gone, advice),
        (gone, "citing a clause that is gone"),
    ];
    let sentences: Vec<String> = sentences
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    if !references.is_empty() {
        editor.warnings.add(
            Warn::ReferencesAffected,
            format!(
                "Clauses were renumbered or removed. References to them: {}. See `references`.",
                sentences.join("; ")
            ),
        );
    }
    Ok(references)
}
