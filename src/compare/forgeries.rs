//! Edits inside a pending insertion, where they pass for its author's or go unseen with it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::ids::ParaId;
use crate::document::revision::{Revision, is_revision};
use crate::document::view::View;
use crate::edit::revisions::recorder::{Recorder, Signed};
use crate::edit::{Authorship, Editor, Span, Verdict};
use crate::error::Result;
use crate::text::OBJECT;
use crate::text::changes::{Change, Kind, changes};
use crate::text::diff::{Hunk, Typography, hunks};
use crate::xml::{Node, NodeId};

/// In bytes, on each side: enough text to tell one place in a paragraph from another.
const CONTEXT: usize = 16;

/// How many pairs of a proposal and a version of one in another paragraph are compared, in all.
const MOST_PAIRS: usize = 2_000;

/// What one insertion adds to one paragraph, in one piece.
struct Inserted<'c> {
    change: &'c Change<'c>,
    paragraph: Paragraph,
    id: ParaId,
    /// In the paragraph's text.
    start: usize,
    words: String,
    /// The offsets in `words` at which some have a pending deletion.
    cuts: Vec<usize>,
    /// The text that has been put between its words, each with its offset in them.
    gaps: Vec<(usize, String)>,
    /// The text on each side.
    context: [String; 2],
}

impl Inserted<'_> {
    /// Where some bytes of its words, which have no gap among them, are in the paragraph's text.
    fn place(&self, bytes: &Range<usize>) -> Range<usize> {
        let before = self.gaps.iter().filter(|gap| gap.0 < bytes.end);
        let shift = self.start + before.map(|gap| gap.1.len()).sum::<usize>();
        shift + bytes.start..shift + bytes.end
    }
}

/// Puts together again the pieces of what was a paragraph's only proposal, or was moved there.
fn rejoined<'c>(
    document: &Document,
    theirs: Vec<Inserted<'c>>,
    ours: &[Inserted],
) -> Vec<Inserted<'c>> {
    let mut only = FxHashMap::default();
    for own in ours {
        only.entry(own.id)
            .and_modify(|known| *known = None)
            .or_insert(Some(own.change));
    }
    let (mut all, mut firsts) = (Vec::<Inserted>::new(), FxHashMap::default());
    for piece in theirs {
        let proposal = only.get(&piece.id).copied().flatten();
        let is_moved = piece.change.kind == Kind::MoveTo;
        let position = match is_moved || proposal.is_some_and(|own| own.is_of_sitting(piece.change))
        {
            true => *firsts.entry((piece.id, is_moved)).or_insert(all.len()),
            false => all.len(),
        };
        let Some(whole) = all.get_mut(position) else {
            all.push(piece);
            continue;
        };
        let (length, text) = (
            whole.words.len(),
            piece.paragraph.text(document, View::Final),
        );
        let end = whole.start + length + whole.gaps.iter().map(|gap| gap.1.len()).sum::<usize>();
        whole.gaps.push((
            length,
            text.get(end..piece.start).unwrap_or_default().to_owned(),
        ));
        whole.cuts.extend(piece.cuts.iter().map(|cut| length + cut));
        whole.words += &piece.words;
    }
    all
}

fn inserted<'c>(document: &Document, all: &'c [Change<'c>]) -> Vec<Inserted<'c>> {
    let mut found: Vec<Inserted> = Vec::new();
    for change in all
        .iter()
        .filter(|own| matches!(own.kind, Kind::Insertion | Kind::MoveTo))
    {
        let own = FxHashSet::from_iter(change.revisions.iter().map(|own| own.id()));
        let mut hosts = Vec::from_iter(change.revisions.iter().filter_map(|own| own.host()));
        hosts.dedup();
        for host in hosts {
            let (paragraph, mut offset, first) = (Paragraph::single(host.id()), 0, found.len());
            paragraph.walk(document, View::Markup, |inline| {
                if inline
                    .pending
                    .inserted
                    .is_some_and(|node| own.contains(&node.id()))
                {
                    if found[first..]
                        .last()
                        .is_none_or(|last| last.start + last.words.len() != offset)
                    {
                        found.push(Inserted {
                            change,
                            paragraph: paragraph.clone(),
                            id: ParaId::of(host),
                            start: offset,
                            words: String::new(),
                            cuts: Vec::new(),
                            gaps: Vec::new(),
                            context: Default::default(),
                        });
                    }
                    match (found.last_mut(), inline.pending.deleted) {
                        (Some(last), None) => inline.push_text(&mut last.words),
                        (Some(last), Some(_)) => last.cuts.push(last.words.len()),
                        _ => {}
                    }
                }
                offset += inline.pending.deleted.map_or(inline.text_length(), |_| 0);
            });
            let text = &paragraph.summary(document).haystack.text;
            for own in &mut found[first..] {
                let end = own.start + own.words.len();
                let sides = [
                    text.floor_char_boundary(own.start.saturating_sub(CONTEXT))..own.start,
                    end..text.floor_char_boundary(end + CONTEXT),
                ];
                own.context = sides.map(|side| text.get(side).unwrap_or_default().to_owned());
            }
        }
    }
    found
}

/// The notes and rows that are pending as a whole. The text beneath the changes has nothing of them.
fn new_containers<'d>(document: &'d Document, all: &[Change<'d>]) -> Vec<Node<'d>> {
    let insertions = all.iter().filter(|own| own.kind == Kind::Insertion);
    let mut found = Vec::new();
    for revision in insertions.flat_map(|own| &own.revisions) {
        let properties = revision.parent().filter(|own| own.is("w:trPr"));
        found.extend(properties.and_then(Node::parent));
        let references = revision.descendants().filter(|own| own.is_note_reference());
        found.extend(references.filter_map(|own| document.note(own)));
    }
    found
}

/// The runs with words in those that no revision covers.
fn plain_runs<'d>(containers: &[Node<'d>]) -> Vec<(NodeId, String)> {
    let nodes = containers
        .iter()
        .flat_map(|own| own.descendants_where(|inner| !is_revision(inner.name())));
    let words = |run: Node| String::from_iter(run.children_named("w:t").map(Node::text));
    let runs = nodes
        .filter(|own| own.is("w:r"))
        .map(|own| (own.id(), words(own)));
    runs.filter(|own| !own.1.trim().is_empty()).collect()
}

/// Takes off a hunk the spaces that both its sides start or end with.
fn trim(hunk: &mut Hunk, old: &str, new: &str) {
    while old[hunk.old.clone()].starts_with(' ') && new[hunk.new.clone()].starts_with(' ') {
        (hunk.old.start, hunk.new.start) = (hunk.old.start + 1, hunk.new.start + 1);
    }
    while old[hunk.old.clone()].ends_with(' ') && new[hunk.new.clone()].ends_with(' ') {
        (hunk.old.end, hunk.new.end) = (hunk.old.end - 1, hunk.new.end - 1);
    }
}

/// The words of the proposal that `theirs` is a version of, and how they differ. In a pending row or note it
/// `is_hidden`, and `untracked` has the words of its paragraph that no revision covers.
fn differences<'p>(
    theirs: &Inserted,
    proposals: &[&'p Inserted],
    is_hidden: bool,
    untracked: &str,
) -> Option<(&'p str, Vec<Hunk>)> {
    let alike = || {
        proposals
            .iter()
            .filter(|own| own.change.is_of_sitting(theirs.change))
    };
    let is_in_place = |own: &Inserted| {
        own.context == theirs.context
            && (own.id == theirs.id || own.context.concat().len() > CONTEXT / 2)
    };
    if !is_hidden && alike().any(|own| !is_in_place(own) && own.words.contains(&theirs.words)) {
        return None;
    }
    let kept = |own: &Inserted, all: &[Hunk]| {
        own.words.len() - all.iter().map(|hunk| hunk.old.len()).sum::<usize>()
    };
    let is_twin = |own: &Inserted| is_hidden && own.id == theirs.id || is_in_place(own);
    let (own, mut all) = alike()
        .map(|own| (own, hunks(&own.words, &theirs.words, Typography::Keep)))
        .filter(|(own, all)| {
            is_twin(own)
                || (own.id == theirs.id || 2 * kept(own, all) > own.words.len())
                    && 2 * kept(own, all) > own.words.len().min(theirs.words.len())
        })
        .max_by_key(|(own, all)| (is_in_place(own), kept(own, all)))?;
    for hunk in &mut all {
        trim(hunk, &own.words, &theirs.words);
        // Words that stand in a gap were accepted.
        let old = own.words[hunk.old.clone()].trim();
        let is_accepted = |gap: &(usize, String)| {
            (hunk.new.start.saturating_sub(1)..=hunk.new.end + 1).contains(&gap.0)
                && gap.1.contains(old)
        };
        let is_accepted = theirs.gaps.iter().any(is_accepted);
        // What is missing at an end may have been settled, or stand in another piece.
        let is_at_end = (hunk.old.start == 0 || hunk.old.end == own.words.len())
            && (untracked.is_empty() || untracked.contains(old));
        let is_cut =
            |cut: &usize| (hunk.new.start.saturating_sub(1)..=hunk.new.end + 1).contains(cut);
        if is_accepted || theirs.cuts.iter().any(is_cut) || is_at_end && hunk.new.is_empty() {
            hunk.old.end = hunk.old.start;
        }
    }
    all.retain(|hunk| {
        let (old, new) = (
            own.words[hunk.old.clone()].trim(),
            theirs.words[hunk.new.clone()].trim(),
        );
        // Two proposals run together where the words between them are gone.
        let is_proposed = alike().any(|own| own.words.trim() == new);
        !(old.is_empty() && new.is_empty()
            || is_proposed
            || theirs
                .gaps
                .iter()
                .any(|gap| hunk.new.start < gap.0 && gap.0 < hunk.new.end)
            || old.contains(OBJECT)
            || new.contains(OBJECT))
    });
    (!all.is_empty()).then_some((&own.words, all))
}

/// Puts the proposed words back, and makes the others changes by the editor's author.
fn expose(editor: &mut Editor, theirs: &Inserted, proposed: &str, hunks: &[Hunk]) -> Result<()> {
    let (mut backwards, mut forwards, mut grown) = (Vec::new(), Vec::new(), 0);
    for hunk in hunks {
        let (old, new) = (&proposed[hunk.old.clone()], &theirs.words[hunk.new.clone()]);
        let place = theirs.place(&hunk.new);
        let start = place.start.saturating_add_signed(grown);
        backwards.push((place, Span::plain(old)));
        forwards.push((start..start + old.len(), Span::plain(new)));
        grown += old.len() as isize - new.len() as isize;
    }
    Recorder { editor }.signing(&Signed::of(theirs.change.revisions[0]), |editor| {
        editor.authorship.owns_name = true;
        editor.replace_whole(&theirs.paragraph, backwards)
    })?;
    if theirs.change.kind == Kind::MoveTo {
        // Words that go from a move are marked as deleted, even by the mover.
        let mut struck = editor.revisions_in(theirs.paragraph.mark);
        struck.retain(|own| {
            let node = editor.node(*own);
            matches!(node.name(), "w:del" | "w:ins")
                && editor.is_new(*own)
                && Revision(node).author() == Some(theirs.change.author())
                && theirs.change.author() != editor.authorship.author
        });
        // Words that come back belong to the move again.
        struck.retain(|own| {
            let node = editor.node(*own);
            let is_beside = node.is("w:ins") && node.ancestor("w:moveTo").is_none();
            if is_beside {
                editor.document.tree_of(*own).rename(*own, "w:moveTo");
            }
            !is_beside
        });
        editor.settle(&struck, Verdict::Accept);
    }
    editor.replace_whole(&theirs.paragraph, forwards)
}

/// Of each side, those that the other lacks. Each one pairs with one, in its own place if it can.
fn unpaired<'i, 'c>(sides: [&'i [Inserted<'c>]; 2]) -> [Vec<&'i Inserted<'c>>; 2] {
    let mut sides = sides.map(Vec::from_iter);
    for (by_context, by_paragraph) in [(true, true), (true, false), (false, true), (false, false)] {
        let key = |own: &'i Inserted| {
            (
                by_context.then_some(&own.context),
                by_paragraph.then_some(own.id),
                &*own.words,
            )
        };
        let mut counts = sides.each_ref().map(|side| {
            let mut counts = FxHashMap::<_, isize>::default();
            side.iter()
                .for_each(|own| *counts.entry(key(own)).or_default() += 1);
            counts
        });
        for (side, others) in sides.iter_mut().zip(counts.iter_mut().rev()) {
            side.retain(|own| {
                let left = others.entry(key(own)).or_default();
                *left -= 1;
                *left < 0
            });
        }
    }
    sides
}

/// The returned draft with such edits tracked under `authorship`, if it has any.
pub fn exposed(
    sent: &Document,
    returned: &Document,
    authorship: &Authorship,
) -> Result<Option<Document>> {
    let (our_changes, their_changes) = (changes(sent), changes(returned));
    let (ours, theirs) = (
        inserted(sent, &our_changes),
        inserted(returned, &their_changes),
    );
    let ours = rejoined(sent, ours, &[]);
    let theirs = rejoined(returned, theirs, &ours);
    let containers = new_containers(returned, &their_changes);
    let known = FxHashSet::from_iter(
        plain_runs(&new_containers(sent, &our_changes))
            .into_iter()
            .map(|own| own.1),
    );
    // Only a note or a row that we proposed can have been edited since.
    let is_ours = |container: &Node| {
        let own = container.descendants().find(|own| own.is("w:ins"));
        let author = own.and_then(|own| own.attribute("w:author"));
        our_changes
            .iter()
            .any(|change| Some(change.author()) == author)
    };
    let containers = Vec::from_iter(containers.into_iter().filter(is_ours));
    let mut typed = plain_runs(&containers);
    typed.retain(|own| !known.contains(&own.1));
    let hidden = FxHashSet::from_iter(containers.iter().map(|own| own.id()));
    let mut edited = FxHashMap::<_, String>::default();
    for (run, words) in &typed {
        *edited
            .entry(returned.node(*run).host().map(Node::id))
            .or_default() += words;
    }

    let [missing, strays] = unpaired([&ours, &theirs]);
    let mut by_paragraph = FxHashMap::<_, Vec<_>>::default();
    for own in &missing {
        by_paragraph.entry(own.id).or_default().push(*own);
    }
    let start = || {
        Editor::new(
            returned,
            Authorship {
                owns_name: false,
                ..authorship.clone()
            },
        )
    };
    let mut editor = (!typed.is_empty()).then(start);
    if let Some(editor) = &mut editor {
        editor.mark_inlines_inserted(&Vec::from_iter(typed.iter().map(|own| own.0)));
    }
    let reach = (MOST_PAIRS / strays.len().max(1)).max(4);
    for (position, own) in strays.iter().enumerate().rev() {
        let middle = position * missing.len() / strays.len();
        let near = &missing[middle.saturating_sub(reach)..missing.len().min(middle + reach)];
        let others = near.iter().filter(|other| other.id != own.id);
        let proposals = Vec::from_iter(
            by_paragraph
                .get(&own.id)
                .into_iter()
                .flatten()
                .chain(others)
                .copied(),
        );
        let mut around = returned.node(own.paragraph.mark).ancestors();
        let is_hidden = around.any(|outer| hidden.contains(&outer.id()));
        let untracked = edited
            .get(&Some(own.paragraph.mark))
            .map_or("", String::as_str);
        if let Some((words, hunks)) = differences(own, &proposals, is_hidden, untracked) {
            expose(editor.get_or_insert_with(start), own, words, &hunks)?;
        }
    }
    editor.map(|own| Ok(own.finish()?.0)).transpose()
}
