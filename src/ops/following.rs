//! References that follow their clause: after a batch, each one whose clause has another number or is gone.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::audit::{Standing, audit, stale_contents};
use super::renumbering::{Renumbering, id_of, may_renumber, standing};
use super::stale::{Kind, Reference, Typed, borrowed, older_numbering, reconciled, typed};
use crate::clauses::citations::cited_titles;
use crate::clauses::map::ClauseMap;
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::view::View;
use crate::edit::inline::pieces::Pieces;
use crate::edit::revisions::recorder::{Recorder, Signed};
use crate::edit::{Editor, Span};
use crate::error::{Result, excerpt};
use crate::text::outline::Outline;
use crate::warning::Warn;
use crate::xml::{Node, NodeId};

/// "The Remedies section", where no clause has that title any more.
fn named(before: &Document, after: &Document, change: &Renumbering) -> Vec<Reference> {
    let gone = change
        .old
        .clauses
        .iter()
        .zip(&change.successors)
        .filter(|own| own.1.is_none());
    let mut titles: FxHashSet<String> = gone.filter_map(|own| own.0.title(before)).collect();
    if titles.is_empty() {
        return Vec::new();
    }
    for title in change.new.clauses.iter().filter_map(|own| own.title(after)) {
        titles.remove(&title);
    }
    if titles.is_empty() {
        return Vec::new();
    }
    let (outline, mut references) = (Outline::of(after, View::Final), Vec::new());
    for (_, paragraph) in outline.paragraphs() {
        let summary = paragraph.summary(after);
        let cited = cited_titles(&summary.haystack.text).filter(|own| titles.contains(*own));
        references.extend(cited.map(|title| Reference {
            para_id: id_of(after, paragraph),
            label: change.new.label_at(paragraph.mark),
            kind: Kind::Typed,
            was: title.to_owned(),
            now: None,
            updated: false,
            doubtful: false,
        }));
    }
    references
}

/// The insertion that a number is in, where an untracked edit would outlast that insertion's rejection.
fn proposal_around(editor: &Editor, piece: Node) -> Option<Signed> {
    let mut around = piece.ancestors().take_while(|own| !own.is("w:p"));
    let insertion = around.find(|own| own.is("w:ins"));
    insertion.filter(|_| !editor.tracks()).map(Signed::of)
}

/// Makes an edit as a correction of `proposal`, if there is one.
fn amending<T>(
    editor: &mut Editor,
    proposal: Option<Signed>,
    edit: impl FnOnce(&mut Editor) -> T,
) -> T {
    let Some(signed) = proposal else {
        return edit(editor);
    };
    Recorder { editor }.signing(&signed, |editor| {
        editor.authorship.owns_name = true;
        edit(editor)
    })
}

fn renumber(
    editor: &mut Editor,
    paragraph: &Paragraph,
    numbers: Vec<(Range<usize>, Span)>,
) -> Result<()> {
    let pieces = Pieces::of(&editor.document, paragraph);
    let proposal = |bytes: &Range<usize>| {
        let own = pieces
            .visible(bytes)
            .map(|index| editor.node(pieces.all[index].node));
        let all: Option<Vec<_>> = own.map(|own| proposal_around(editor, own)).collect();
        all?.pop()
    };
    let proposals = Vec::from_iter(numbers.iter().map(|own| proposal(&own.0)));
    if proposals.iter().all(Option::is_none) {
        return editor.replace_whole(paragraph, numbers);
    }
    let mut each = numbers.into_iter().zip(proposals).rev();
    each.try_for_each(|(number, proposal)| {
        amending(editor, proposal, |editor| {
            editor.replace_whole(paragraph, vec![number])
        })
    })
}

fn follow_fields(
    editor: &mut Editor,
    map: &ClauseMap,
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
    let copies = editor
        .deferred
        .borrowed
        .iter()
        .flat_map(|own| own.copies.values());
    let (copies, mut stale) = (FxHashSet::from_iter(copies.copied()), Vec::new());
    for own in if old.is_empty() && copies.is_empty() {
        Vec::new()
    } else {
        audit(after)
    } {
        let Some(key) = key(after, &own.field) else {
            continue;
        };
        let is_copy = after
            .node(own.field.start)
            .host()
            .is_some_and(|own| copies.contains(&own.id()));
        let earlier = old.get(&key).map(|own| (own.target, &own.standing));
        let Some((target, was)) = is_copy.then_some((None, &Standing::Current)).or(earlier) else {
            continue;
        };
        let target = target.and_then(|mark| View::Final.paragraph(before.node(mark)));
        let is_gone = own.standing == Standing::Broken
            || target.is_some_and(|target| standing(before, &target, after).is_none());
        let cites_number = ['r', 'n', 'w']
            .into_iter()
            .any(|switch| own.field.code.has(switch));
        let now = match &own.standing {
            _ if own.field.parent.is_some() && own.field.code.name == "PAGEREF" => continue,
            _ if is_gone && *was != Standing::Broken => None,
            Standing::Stale(text) if cites_number && own.standing != *was => Some(text.clone()),
            _ => continue,
        };
        let label = paragraph_of(after, own.field.start).and_then(|own| map.label_at(own.mark));
        stale.push((
            Reference {
                para_id: key.0,
                label,
                kind: Kind::Field,
                was: own.shown,
                now,
                updated: false,
                doubtful: false,
            },
            own.field,
        ));
    }
    for (mut reference, field) in stale {
        if let Some(now) = reference.now.as_ref().filter(|_| updates) {
            let mut result = field.result.iter().flatten();
            let proposal = result.find_map(|own| proposal_around(editor, editor.node(*own)));
            reference.updated =
                amending(editor, proposal, |editor| editor.set_result(&field, now))?;
        }
        references.push(reference);
    }
    Ok(())
}

fn rewrite(editor: &mut Editor, stale: &mut [Typed]) -> Result<()> {
    for same in stale.chunk_by_mut(|one, next| one.paragraph == next.paragraph) {
        let replacements: Vec<_> = same.iter().filter_map(Typed::replacement).collect();
        if !replacements.is_empty()
            && editor.is_unlocked(
                &same[0].paragraph,
                replacements.iter().map(|own| own.0.start),
            )
        {
            renumber(editor, &same[0].paragraph, replacements)?;
            same.iter_mut()
                .for_each(|own| own.reference.updated = own.replacement().is_some());
        }
    }
    Ok(())
}

/// In a new document, makes the clauses that were picked from other files cite each other by their new numbers. A
/// whole file may be an amendment, whose numbers are another's, so its typed ones are only reported.
pub fn follow_borrowed(editor: &mut Editor) -> Result<()> {
    if editor.deferred.borrowed.is_empty() {
        return Ok(());
    }
    let (map, mut references) = (
        Rc::new(ClauseMap::of(&editor.document, View::Final)),
        Vec::new(),
    );
    for loan in editor.deferred.borrowed.clone() {
        let mut stale = borrowed(&editor.document, &loan, &map);
        if loan.is_partial {
            // Parts that each start again at 1 cannot cite each other by number.
            for own in &mut stale {
                own.is_safe &= own
                    .reference
                    .now
                    .as_ref()
                    .is_some_and(|now| map.numbered(now).len() < 2);
            }
            rewrite(editor, &mut stale)?;
        }
        references.extend(stale.into_iter().map(|own| own.reference));
    }
    follow_fields(editor, &map, true, &mut references)?;
    references.sort_by_key(|own| own.updated);
    let told = references.iter().map(
        |Reference {
             para_id,
             was,
             now,
             updated,
             doubtful,
             ..
         }| match now {
            Some(now) if *updated => format!("{was} in {para_id} was rewritten as {now}"),
            Some(now) => format!("{was} in {para_id} may now mean {now}"),
            None if *doubtful => {
                format!("{was} in {para_id} may cite another text, or a clause that stayed behind")
            }
            None => format!("{was} in {para_id} cites a clause that stayed behind"),
        },
    );
    if !references.is_empty() {
        let told = excerpt(&Vec::from_iter(told).join("; "), 600);
        editor.warnings.add(
            Warn::ReferencesAffected,
            format!("Clauses from another file have other numbers here: {told}."),
        );
    }
    Ok(())
}

/// Lists the references that the running transaction made wrong and, if it `updates`, rewrites those that it is sure of.
pub fn follow_references(editor: &mut Editor, updates: bool) -> Result<Vec<Reference>> {
    if !may_renumber(editor) {
        return Ok(Vec::new());
    }
    let change = Renumbering::of(editor.document.before(), &editor.document);
    let is_still = change.is_nothing() && editor.deferred.borrowed.is_empty();
    if is_still && !editor.deferred.has_settled {
        return Ok(Vec::new());
    }
    let base = older_numbering(editor.document.before(), &change.old)?;
    let original = |document: &Document| ClauseMap::of(document, View::Original);
    if is_still
        && (base.is_none()
            || original(editor.document.before()).numbers_alike(&original(&editor.document)))
    {
        return Ok(Vec::new());
    }
    let stranded = || change.stranded_text(editor.document.before(), &editor.document);
    if !editor.deferred.has_settled
        && let Some(parting) = change.parting().or_else(stranded)
    {
        editor.warnings.add(Warn::SubclausesLeft, format!("{parting} To keep them together, undo and use insertListItem, moveListItem or deleteListItem."));
    }
    let mut stale = typed(editor.document.before(), editor, &change, base.is_some());
    if let Some(base) = &base {
        let older = typed(
            base,
            editor,
            &Renumbering::of(base, &editor.document),
            false,
        );
        stale = reconciled(stale, older);
        let outline = Outline::of(&editor.document, View::Final);
        let order =
            FxHashMap::from_iter(outline.paragraphs().map(|(index, own)| (own.mark, index)));
        stale.sort_by_key(|own| (order.get(&own.paragraph.mark), own.bytes.start));
    }
    stale.retain(|own| own.is_stale);
    stale.extend(
        editor
            .deferred
            .borrowed
            .iter()
            .flat_map(|own| borrowed(&editor.document, own, &change.new)),
    );
    if updates {
        rewrite(editor, &mut stale)?;
    }
    let mut doubtful = 0;
    for own in stale
        .iter_mut()
        .filter(|own| !own.is_safe && own.reference.now.is_some())
    {
        own.reference.doubtful = true;
        doubtful += 1;
    }
    let is_rebuilt_later = editor.deferred.has_new_fields || editor.deferred.has_stale_contents;
    if !is_rebuilt_later
        && !stale_contents(&editor.document).is_empty()
        && stale_contents(editor.document.before()).is_empty()
    {
        editor.warnings.add(
            Warn::ContentsStale,
            "The table of contents no longer has the headings' numbers. updateFields rebuilds it.",
        );
    }
    let mut references = Vec::from_iter(stale.into_iter().map(|own| own.reference));
    references.extend(named(editor.document.before(), &editor.document, &change));
    follow_fields(editor, &change.new, updates, &mut references)?;
    let count =
        |is_such: fn(&Reference) -> bool| references.iter().filter(|own| is_such(own)).count();
    let (updated, gone) = (count(|own| own.updated), count(|own| own.now.is_none()));
    let left = references.len() - updated - gone;
    let wrong = if updates { 0 } else { left - doubtful };
    let dead = references.iter().filter(|own| own.now.is_none()).take(5);
    let dead = Vec::from_iter(dead.map(|own| own.para_id.to_string()));
    let or = if editor.deferred.borrowed.is_empty() {
        ""
    } else {
        " or was not brought along"
    };
    let sentences = [
        (updated, "rewritten"),
        (
            wrong,
            "now wrong (fix by hand, or undo and send `updateReferences: true`)",
        ),
        (left - wrong, "left for you to check"),
        (
            gone,
            &format!("citing a clause that is gone{or} (in {})", dead.join(", ")),
        ),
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
