//! Words that were slipped into a pending insertion, where they pass for its author's.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::returned::is_same_sitting;
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::view::View;
use crate::edit::{Authorship, Editor, Span};
use crate::error::Result;
use crate::text::changes::{Change, Kind, changes};
use crate::text::diff::{Hunk, Typography, hunks};

/// What one insertion adds to one paragraph, in one piece.
struct Inserted<'c> {
    change: &'c Change<'c>,
    paragraph: Paragraph,
    /// In the paragraph's text.
    start: usize,
    words: String,
}

fn inserted<'c>(document: &Document, all: &'c [Change<'c>]) -> Vec<Inserted<'c>> {
    let mut found: Vec<Inserted> = Vec::new();
    for change in all.iter().filter(|own| own.kind == Kind::Insertion) {
        let own = FxHashSet::from_iter(change.revisions.iter().map(|own| own.id()));
        let mut hosts = Vec::from_iter(change.revisions.iter().filter_map(|own| own.host()));
        hosts.dedup();
        for paragraph in hosts.iter().map(|host| Paragraph::single(host.id())) {
            let (mut offset, first) = (0, found.len());
            paragraph.walk(document, View::Final, |inline| {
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
                            start: offset,
                            words: String::new(),
                        });
                    }
                    found
                        .last_mut()
                        .into_iter()
                        .for_each(|last| inline.push_text(&mut last.words));
                }
                offset += inline.text_length();
            });
        }
    }
    found
}

/// The bytes that `theirs` has beyond the proposal that it is a version of.
fn additions(theirs: &Inserted, proposals: &[&Inserted]) -> Vec<Range<usize>> {
    let alike = || {
        proposals
            .iter()
            .filter(|own| is_same_sitting(own.change, theirs.change))
    };
    if alike().any(|own| own.words.contains(&theirs.words)) {
        return Vec::new();
    }
    let kept = |own: &Inserted, all: &[Hunk]| {
        own.words.len() - all.iter().map(|hunk| hunk.old.len()).sum::<usize>()
    };
    let versions = alike().map(|own| (own, hunks(&own.words, &theirs.words, Typography::Keep)));
    let best = versions
        .filter(|(own, all)| 2 * kept(own, all) > own.words.len())
        .max_by_key(|(own, all)| kept(own, all));
    // Two proposals run together where the words between them are gone.
    let is_foreign = |bytes: &Range<usize>| {
        let words = theirs.words[bytes.clone()].trim();
        !words.is_empty() && alike().all(|own| own.words.trim() != words)
    };
    let added = best.into_iter().flat_map(|own| own.1).map(|hunk| hunk.new);
    added.filter(is_foreign).collect()
}

/// The returned draft with such words as plain text, if it has any.
pub fn exposed(sent: &Document, returned: &Document) -> Result<Option<Document>> {
    let (ours, theirs) = (changes(sent), changes(returned));
    let (ours, theirs) = (inserted(sent, &ours), inserted(returned, &theirs));
    let [proposed, back] =
        [&ours, &theirs].map(|all| FxHashSet::from_iter(all.iter().map(|own| &*own.words)));
    let missing = Vec::from_iter(ours.iter().filter(|own| !back.contains(&*own.words)));
    let mut editor = None;
    for own in theirs
        .iter()
        .rev()
        .filter(|own| !proposed.contains(&*own.words))
    {
        let retyped = |bytes: Range<usize>| {
            let place = own.start + bytes.start..own.start + bytes.end;
            (place, Span::plain(&own.words[bytes]))
        };
        let replacements = Vec::from_iter(additions(own, &missing).into_iter().map(retyped));
        let is_text = |(_, span): &(_, Span)| !span.text.contains(crate::text::OBJECT);
        if !replacements.is_empty() && replacements.iter().all(is_text) {
            editor
                .get_or_insert_with(|| Editor::new(returned, Authorship::default()))
                .replace_whole(&own.paragraph, replacements)?;
        }
    }
    editor.map(|own| Ok(own.finish()?.0)).transpose()
}
