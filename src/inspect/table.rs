//! The changes and comments of a document, as the rows of a table for someone who has not opened it.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::formats::format_changes;
use super::places::Places;
use super::rounds::{Round, rounds};
use super::threads::said;
use crate::compose::report::{Passage, Row, Stress};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::comments::Thread;
use crate::document::revision::{Revision, is_cover, is_deletion, is_property_change, is_revision};
use crate::document::styles::Style;
use crate::document::view::{Pending, View};
use crate::error::excerpt;
use crate::select::passages::surroundings;
use crate::text::ranges::{RangeKind, Ranges};
use crate::text::{OBJECT, PAGE_BREAK, inline};
use crate::xml::{Node, NodeId};

/// In characters: how much unchanged text stands beside a change.
const CONTEXT: usize = 110;

fn add(passage: &mut Passage, stress: Stress, text: &str) {
    match passage.last_mut() {
        _ if text.is_empty() => {}
        Some((last, own)) if *last == stress => *own += text,
        _ => passage.push((stress, text.to_owned())),
    }
}

/// Adds changed words to their side. The other side notes the place, so that both are cut around it.
fn mark(sides: &mut [Passage; 2], stress: Stress, text: &str) {
    let own = usize::from(stress == Stress::Inserted);
    add(&mut sides[own], stress, text);
    if !text.is_empty()
        && sides[1 - own]
            .last()
            .is_some_and(|last| last.0 == Stress::Plain)
    {
        sides[1 - own].push((stress, String::new()));
    }
}

/// Cuts long unchanged stretches down to the words beside the changes.
fn abridge(passage: &mut Passage) {
    let last = passage.len().saturating_sub(1);
    for (index, (_, text)) in passage
        .iter_mut()
        .enumerate()
        .filter(|(_, own)| own.0 == Stress::Plain)
    {
        let (start, end) = (
            surroundings(text, &(0..0), CONTEXT * (1 + usize::from(last == 0))).1,
            surroundings(text, &(text.len()..text.len()), CONTEXT).0,
        );
        let start = if index > 0 || last == 0 {
            start.rsplit_once(' ').map_or(start, |own| own.0)
        } else {
            ""
        };
        let end = if index < last {
            end.split_once(' ').map_or(end, |own| own.1)
        } else {
            ""
        };
        if start.len() + end.len() + 40 < text.len() {
            *text = format!("{start} … {end}");
        }
    }
}

/// A paragraph as one author found it, and as that author would have it. Without a round, as everyone has left it.
fn versions(document: &Document, paragraph: Node, round: Option<&Round>) -> [Passage; 2] {
    let mut sides = [Passage::new(), Passage::new()];
    let ids = |nodes: &[Node]| FxHashSet::from_iter(nodes.iter().map(|own| own.id()));
    let (own, earlier) = round
        .map(|own| (ids(&own.revisions), ids(&own.earlier)))
        .unwrap_or_default();
    let is_own = |revision: Node| own.contains(&revision.id());
    let is_taken = |revision: Node| round.is_none() || earlier.contains(&revision.id());
    inline::walk(document, paragraph, View::Markup, &mut |inline| {
        let mut text = String::new();
        inline.push_text(&mut text);
        let object = if inline.node.is_note_reference() {
            " [note]"
        } else {
            "[picture]"
        };
        let text = text
            .replace(OBJECT, object)
            .replace([PAGE_BREAK, '\t'], " ");
        let mut around = inline.node.ancestors().take_while(|own| *own != paragraph);
        let deleted = inline.pending.deleted.is_some_and(is_own)
            || around.any(|own| is_deletion(own.name()) && is_own(own));
        match (inline.pending.inserted, deleted) {
            (Some(inserted), true) if is_own(inserted) || !is_taken(inserted) => {}
            (_, true) => mark(&mut sides, Stress::Deleted, &text),
            (Some(inserted), false) if is_own(inserted) => {
                mark(&mut sides, Stress::Inserted, &text)
            }
            (Some(inserted), false) if !is_taken(inserted) => {}
            _ if inline.pending.deleted.is_some_and(is_taken) => {}
            _ => sides
                .iter_mut()
                .for_each(|side| add(side, Stress::Plain, &text)),
        }
    });
    sides.iter_mut().for_each(abridge);
    sides
}

/// What the words alone do not show.
fn remarks(
    document: &Document,
    paragraph: Node,
    revisions: &[Node],
    sides: &[Passage; 2],
) -> Vec<String> {
    let has = |name: &str| revisions.iter().any(|own| own.is(name) && !is_cover(*own));
    let (mark, is_whole) = (
        Pending::of(paragraph),
        sides.iter().flatten().all(|own| own.0 != Stress::Plain),
    );
    let is_own = |revision: Option<Node>| revision.is_some_and(|own| revisions.contains(&own));
    let remarks = [
        has("w:moveFrom").then(|| "Moved away from here.".to_owned()),
        has("w:moveTo").then(|| "Moved here.".to_owned()),
        (is_own(mark.inserted) && !is_whole)
            .then(|| "A new paragraph starts after this.".to_owned()),
        (is_own(mark.deleted) && !is_whole).then(|| "Joined to the next paragraph.".to_owned()),
        format_changes(document, revisions.iter().copied())
            .map(|own| format!("Formatting: {own}.")),
    ];
    remarks.into_iter().flatten().collect()
}

fn discussion(document: &Document, thread: &Thread) -> String {
    let lines = thread.comments().map(|own| {
        format!(
            "{}: {}",
            own.author(),
            said(document, own).replace([OBJECT, PAGE_BREAK], "")
        )
    });
    Vec::from_iter(lines.chain(thread.root.is_resolved().then(|| "Resolved.".to_owned())))
        .join("\n")
}

/// The `w:p` in whose row a revision is told. A table's, a row's or a section's goes with a paragraph of it.
fn home<'d>(document: &'d Document, revision: Node<'d>) -> Option<Node<'d>> {
    let owner = revision
        .ancestors()
        .find(|outer| matches!(outer.name(), "w:p" | "w:tc" | "w:tr" | "w:tbl" | "w:style"));
    match owner {
        Some(style) if style.is("w:style") => Some(style),
        Some(owner) => owner.first_paragraph(),
        None => Some(document.body()),
    }
}

/// One for each turn that an author takes at a paragraph, and one for each paragraph that only has comments.
pub fn rows(document: &Document) -> Vec<Row> {
    let all = rows_with_revisions(document).into_iter();
    all.map(|(row, _)| row).collect()
}

/// For a draft that has come back: what was changed without tracking, the proposals of the `sent` one that are
/// settled, each with its verdict, and then what is pending.
pub fn rows_of_returned(
    returned: &Document,
    untracked: &FxHashSet<NodeId>,
    sent: &Document,
    verdicts: &FxHashMap<NodeId, &str>,
) -> Vec<Row> {
    let remarked = |mut row: Row, remark: &str| {
        let gap = if row.after.is_empty() { "" } else { "\n" };
        add(&mut row.after, Stress::Verdict, &[gap, remark].concat());
        row
    };
    let (silent, others): (Vec<_>, Vec<_>) = rows_with_revisions(returned)
        .into_iter()
        .partition(|(_, own)| own.iter().any(|id| untracked.contains(id)));
    let mut rows = Vec::from_iter(
        silent
            .into_iter()
            .map(|(row, _)| remarked(row, "Changed without tracking.")),
    );
    for (row, revisions) in rows_with_revisions(sent) {
        let fates: BTreeSet<&str> = revisions
            .iter()
            .map(|own| verdicts.get(own).copied().unwrap_or("pending"))
            .collect();
        let remark = match Vec::from_iter(fates)[..] {
            [] | ["pending"] => continue,
            [fate] => format!("This proposal was {fate}."),
            ref several => format!("This proposal is partly {}.", several.join(" and partly ")),
        };
        rows.push(remarked(row, &remark));
    }
    let told: FxHashSet<String> = rows.iter().map(|row| row.comment.clone()).collect();
    let news = others
        .into_iter()
        .filter(|(row, own)| !own.is_empty() || !told.contains(&row.comment));
    rows.extend(news.map(|(row, _)| row));
    rows
}

/// What the first cell says of the row of a paragraph that is in a later one.
fn row_name(document: &Document, paragraph: Node) -> String {
    let first = paragraph.ancestor("w:tr").and_then(Node::first_paragraph);
    let first = first.filter(|own| own.ancestor("w:tc") != paragraph.ancestor("w:tc"));
    let mut texts = [View::Final, View::Original]
        .into_iter()
        .filter_map(|view| Some(Paragraph::single(first?.id()).text(document, view)));
    texts
        .find(|own| !own.trim().is_empty())
        .map_or(String::new(), |own| {
            format!(": {}", excerpt(own.trim(), 40))
        })
}

fn rows_with_revisions(document: &Document) -> Vec<(Row, Vec<NodeId>)> {
    let mut changed: FxHashMap<NodeId, Vec<Node>> = FxHashMap::default();
    for revision in document
        .parts()
        .flat_map(|(_, root)| root.content())
        .filter(|node| is_revision(node.name()))
    {
        let is_former = revision
            .ancestors()
            .any(|outer| is_property_change(outer.name()));
        if let Some(home) =
            home(document, revision).filter(|_| !is_former && Revision(revision).author().is_some())
        {
            changed.entry(home.id()).or_default().push(revision);
        }
    }
    let (ranges, threads, mut discussed) = (
        Ranges::of(document),
        document.comment_threads(),
        FxHashMap::<NodeId, Vec<&Thread>>::default(),
    );
    for thread in &threads {
        let start = ranges
            .get(RangeKind::Comment, thread.root.id())
            .map_or(document.body().id(), |[(start, _), _]| start);
        discussed.entry(start).or_default().push(thread);
    }
    let (places, mut rows) = (Places::new(document), Vec::new());
    for home in document.parts().flat_map(|(_, root)| root.content()) {
        let (revisions, mut threads) = (
            changed.remove(&home.id()).unwrap_or_default(),
            discussed.remove(&home.id()).unwrap_or_default(),
        );
        if revisions.is_empty() && threads.is_empty() {
            continue;
        }
        let story = home.ancestors().find_map(|outer| {
            ["footnote", "endnote", "hdr", "ftr", "tbl"]
                .into_iter()
                .zip(["footnote", "endnote", "header", "footer", "table"])
                .find(|own| outer.local_name() == own.0)
        });
        let clause = match home.name() {
            "w:style" => format!("Style {}", Style(home).name()),
            "w:body" => "Whole document".to_owned(),
            _ => Vec::from_iter(
                places
                    .label_at(home)
                    .into_iter()
                    .chain(story.map(|own| format!("({}{})", own.1, row_name(document, home)))),
            )
            .join(" "),
        };
        let sides_of = |round: Option<&Round>| {
            if home.is("w:p") {
                versions(document, home, round)
            } else {
                Default::default()
            }
        };
        let rounds = rounds(&revisions);
        for (index, round) in rounds.iter().enumerate() {
            let Round {
                author, revisions, ..
            } = round;
            let mut sides = sides_of(Some(round));
            let remarks = remarks(document, home, revisions, &sides);
            if remarks.is_empty() && sides.iter().flatten().all(|own| own.0 == Stress::Plain) {
                continue;
            }
            let gap = if sides[1].is_empty() || remarks.is_empty() {
                ""
            } else {
                "\n"
            };
            add(
                &mut sides[1],
                Stress::Remark,
                &(gap.to_owned() + &remarks.join(" ")),
            );
            let is_last = rounds[index + 1..].iter().all(|own| own.author != *author);
            let own = threads.extract_if(.., |thread| is_last && thread.root.author() == *author);
            let comment =
                Vec::from_iter(own.map(|thread| discussion(document, thread))).join("\n\n");
            let [before, after] = sides;
            let row = Row {
                clause: clause.clone(),
                before,
                after,
                author: (*author).to_owned(),
                comment,
            };
            rows.push((row, revisions.iter().map(|own| own.id()).collect()));
        }
        let remark = if rounds.is_empty() {
            "No change."
        } else {
            "A comment only."
        };
        for thread in threads {
            let [before, _] = sides_of(None);
            let row = Row {
                clause: clause.clone(),
                before,
                after: vec![(Stress::Remark, remark.into())],
                author: thread.root.author().to_owned(),
                comment: discussion(document, thread),
            };
            rows.push((row, Vec::new()));
        }
    }
    rows
}
