//! A draft that has come back: its own pending changes, and all that was done to it without a trace.

use super::trial::Sequence;
use crate::document::blocks::Paragraph;
use crate::text::changes::Kind;
use crate::text::diff::{common, hash, unique_positions};
use crate::xml::Node;
use rustc_hash::{FxHashMap, FxHashSet};

use super::overlay::overlay;
use super::verdicts::{Fate, Judge};
use super::{Options, redline};
use crate::document::Document;
use crate::document::ids::ParaId;
use crate::document::revision::Revision;
use crate::document::view::View;
use crate::edit::clean::clean_copy;
use crate::edit::import::Comments;
use crate::edit::{Authorship, Editor, Verdict};
use crate::error::Result;
use crate::text::changes::{Change, changes};
use crate::warning::Warnings;
use crate::xml::NodeId;

pub struct Returned<'d> {
    pub document: Document,
    pub warnings: Warnings,
    /// Its revisions that record what was not tracked.
    pub untracked: FxHashSet<NodeId>,
    /// The changes of the sent draft that are no longer pending.
    pub settled: Vec<(Change<'d>, Fate)>,
}

fn words_of(change: &Change) -> String {
    let nodes = change.revisions.iter().flat_map(|own| own.descendants());
    nodes.map(Node::text).collect()
}

/// Tells a change from others by all that it has, and by the paragraph that it stands in.
fn signature(document: &Document, change: &Change) -> u64 {
    // A moved paragraph reads as it did in its old place, to which its edits can return.
    let owner = change.revisions[0].host().map(|host| {
        let mut text = String::new();
        Paragraph::single(host.id()).walk(document, View::Markup, |inline| {
            let is_moved = |own: Node| own.is("w:moveTo") && change.kind != Kind::MoveTo;
            if inline.pending.inserted.is_none_or(is_moved) {
                inline.push_text(&mut text);
            }
        });
        text
    });
    hash((change.kind as u8, change.author(), owner, words_of(change)))
}

/// The positions of the same signatures: in order where they can be, and else where each side has just one.
fn pair_off(ours: &[u64], theirs: &[u64]) -> Vec<(usize, usize)> {
    let mut same = common(
        ours.iter().copied().enumerate(),
        theirs.iter().copied().enumerate(),
    );
    let [our_places, their_places] = [ours, theirs].map(|all| unique_positions(all.iter()));
    let paired = FxHashSet::from_iter(same.iter().map(|own| own.0));
    let sole = our_places
        .iter()
        .filter_map(|(own, place)| Some((*place, *their_places.get(own)?)));
    same.extend(sole.filter(|own| !paired.contains(&own.0)));
    same
}

/// The sent draft with each group of changes settled by its verdict, or left pending without one.
fn settling(
    sent: &Document,
    all: &[Change],
    verdict_on: impl Fn(usize) -> Option<Verdict>,
) -> Result<Document> {
    let verdicts = all.iter().flat_map(|change| {
        let verdict = verdict_on(change.group);
        change.revisions.iter().map(move |own| (own.id(), verdict))
    });
    let (verdicts, mut editor) = (
        FxHashMap::from_iter(verdicts),
        Editor::new(sent, Authorship::default()),
    );
    for verdict in [Verdict::Accept, Verdict::Reject] {
        let mut revisions = editor.all_revisions();
        revisions
            .retain(|own| *verdicts.get(own).unwrap_or(&Some(Verdict::Reject)) == Some(verdict));
        editor.settle(&revisions, verdict);
    }
    editor.finish().map(|(document, _)| document)
}

fn verdict(is_taken: bool) -> Option<Verdict> {
    Some(if is_taken {
        Verdict::Accept
    } else {
        Verdict::Reject
    })
}

/// The sent draft as it would be if only the verdicts on its changes had been carried out. Those that went with
/// their paragraph have had none, and are still pending.
fn agreed<'d>(
    sent: &'d Document,
    returned: &Document,
    beneath: &Document,
) -> Result<(Document, Vec<(Change<'d>, Fate)>)> {
    let all = changes(sent);
    if all.is_empty() {
        return Ok((sent.clone(), Vec::new()));
    }
    let mut groups: FxHashMap<usize, Vec<&Change>> = FxHashMap::default();
    all.iter()
        .for_each(|change| groups.entry(change.group).or_default().push(change));
    let signatures = |document: &Document, all: &[Change]| {
        Vec::from_iter(all.iter().map(|own| signature(document, own)))
    };
    let theirs = changes(returned);
    let same = pair_off(&signatures(sent, &all), &signatures(returned, &theirs));
    let claimed: FxHashSet<usize> = same.iter().map(|pair| pair.1).collect();
    let mut unchanged: FxHashMap<usize, usize> = FxHashMap::default();
    same.into_iter()
        .for_each(|(own, _)| *unchanged.entry(all[own].group).or_default() += 1);
    let judge = Judge::new(sent, returned);
    let fate = |group: &usize, halves: &[&Change]| {
        if unchanged.get(group) == Some(&halves.len()) {
            Fate::Pending
        } else {
            judge.fate(halves)
        }
    };
    let mut fates: FxHashMap<usize, Fate> = groups
        .iter()
        .map(|(group, halves)| (*group, fate(group, halves)))
        .collect();

    // Words typed into a pending insertion without tracking leave the rest of it pending.
    let strays = theirs
        .iter()
        .enumerate()
        .filter(|(index, _)| !claimed.contains(index));
    let strays: Vec<(&Change, String)> = strays.map(|(_, own)| (own, words_of(own))).collect();
    let places = |change: &Change| {
        Vec::from_iter(
            change
                .revisions
                .iter()
                .filter_map(|own| own.host())
                .map(ParaId::of),
        )
    };
    let has_remnant = |change: &&Change| {
        let (own, here) = (words_of(change), places(change));
        // A piece of another proposal can have some of the same words.
        let is_here = |stray: &Change, words: &str| {
            let there = places(stray);
            there.iter().any(|id| here.contains(id))
                || there.iter().all(|id| sent.paragraph(*id).is_none())
                    && words.contains(char::is_alphanumeric)
        };
        strays.iter().any(|(stray, words)| {
            change.is_of_sitting(stray)
                && !words.trim().is_empty()
                && own.contains(words)
                && is_here(stray, words)
        })
    };
    let altered = all
        .iter()
        .filter(|change| fates[&change.group] == Fate::Altered);
    let remnants: FxHashSet<usize> = altered
        .filter(has_remnant)
        .map(|change| change.group)
        .collect();

    // Words alone do not tell the fate of a mark, a row or a format.
    let is_doubtful = |group: &usize| match fates[group] {
        Fate::Pending => false,
        Fate::Altered => !unchanged.contains_key(group) && !remnants.contains(group),
        _ => groups[group].iter().any(|half| half.kind == Kind::Table),
    };
    let doubtful: FxHashSet<usize> = groups.keys().copied().filter(is_doubtful).collect();
    if !doubtful.is_empty() {
        let trial = |takes: bool| {
            let base = settling(sent, &all, |group| match doubtful.contains(&group) {
                true => verdict(takes),
                false => verdict(fates[&group] == Fate::Accepted),
            })?;
            let authorship = Authorship {
                track: true,
                owns_name: true,
                ..Authorship::default()
            };
            redline(
                &base,
                beneath,
                authorship,
                Options {
                    comments: Comments::All,
                    ignored: &[],
                    marked: Some(returned),
                },
            )
            .map(|(document, _)| document)
        };
        let trials = [trial(true)?, trial(false)?];
        let (own, trials) = (Sequence::of(sent), trials.each_ref().map(Sequence::of));
        for group in &doubtful {
            let differs = trials.each_ref().map(|trial| {
                groups[group]
                    .iter()
                    .any(|half| own.is_marked_in(trial, half) != Some(false))
            });
            match differs {
                // What is left of it is still marked, so the text beneath is bound to look like a rejection.
                _ if judge.is_partly_pending(&groups[group]) => None,
                [true, false] => fates.insert(*group, Fate::Rejected),
                [false, true] => fates.insert(*group, Fate::Accepted),
                [false, false] if fates[group] == Fate::Altered => {
                    fates.insert(*group, Fate::Accepted)
                }
                _ => None,
            };
        }
    }
    let is_swept = |group: &usize| {
        fates[group] != Fate::Pending && groups[group].iter().all(|half| judge.is_swept_away(half))
    };
    let swept = FxHashSet::from_iter(groups.keys().copied().filter(is_swept));
    fates.extend(swept.iter().map(|group| (*group, Fate::Altered)));
    // What they made of an altered proposal is shown against the words that were proposed.
    let agreed = settling(sent, &all, |group| match fates[&group] {
        _ if swept.contains(&group) => None,
        Fate::Altered => verdict(
            !remnants.contains(&group) && !groups[&group].iter().all(|half| judge.lingers(half)),
        ),
        fate => verdict(fate == Fate::Accepted),
    })?;
    let judged = all.into_iter().map(|change| (fates[&change.group], change));
    let settled = judged
        .filter(|(fate, _)| *fate != Fate::Pending)
        .map(|(fate, change)| (change, fate));
    Ok((agreed, settled.collect()))
}

pub fn returned<'d>(
    sent: &'d Document,
    returned: &Document,
    authorship: Authorship,
    options: Options,
) -> Result<Returned<'d>> {
    let is_signed = |node: Node| {
        let own = Revision(node);
        own.author() == Some(&authorship.author)
            && own.local_date() == Some(&authorship.moment.local)
    };
    let is_name_taken = returned
        .story_parts()
        .flat_map(Node::descendants)
        .any(is_signed);
    let exposed = super::forgeries::exposed(sent, returned, &authorship)?;
    let returned = exposed.as_ref().unwrap_or(returned);
    let beneath = clean_copy(returned, Verdict::Reject)?;
    let (agreed, settled) = agreed(sent, returned, &beneath)?;
    let keeping_comments = Options {
        comments: Comments::All,
        marked: Some(returned),
        ..options
    };
    let is_open = agreed.has_revisions();
    let accepted = is_open
        .then(|| clean_copy(&agreed, Verdict::Accept))
        .transpose()?;
    let (marked, mut warnings) = redline(
        accepted.as_ref().unwrap_or(&agreed),
        &beneath,
        authorship.clone(),
        keeping_comments,
    )?;
    let mut editor = Editor::new(if is_open { &agreed } else { &marked }, authorship.clone());
    // The settled proposals are listed under the ids that they had.
    if !settled.is_empty() {
        editor.avoid_ids_of(sent);
    }
    if is_open {
        overlay(&mut editor, View::Final, &marked, Comments::All)?;
    }
    let mut untracked: FxHashSet<NodeId> = editor.all_revisions().into_iter().collect();
    untracked.retain(|own| !is_open || editor.is_new(*own) && is_signed(editor.node(*own)));
    overlay(&mut editor, View::Final, returned, options.comments)?;
    // Their changes can cut one of these in two.
    if !is_name_taken {
        let all = editor.all_revisions().into_iter();
        untracked.extend(all.filter(|own| is_signed(editor.node(*own))));
    }
    let (document, more) = editor.finish()?;
    warnings.extend(more);
    Ok(Returned {
        document,
        warnings,
        untracked,
        settled,
    })
}

/// Adds the tracked changes that take back the pending `revisions`, and leaves those pending.
pub fn counter(editor: &mut Editor, revisions: &[NodeId]) -> Result<()> {
    let mut scratch = Editor::new(&editor.document, Authorship::default());
    scratch.settle_some(revisions, Verdict::Reject);
    let wanted = clean_copy(&scratch.finish()?.0, Verdict::Accept)?;
    let authorship = Authorship {
        track: true,
        owns_name: true,
        must_leave_trace: false,
        ..editor.authorship.clone()
    };
    let options = Options {
        comments: Comments::All,
        ..Options::default()
    };
    let (script, _) = redline(
        &clean_copy(&editor.document, Verdict::Accept)?,
        &wanted,
        authorship,
        options,
    )?;
    overlay(editor, View::Final, &script, Comments::All).map(drop)
}
