//! Several marked copies of one document, as one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::following::EditedMove;
use super::overlay::{Proposal, overlay};
use super::{Options, redline};
use crate::document::Document;
use crate::document::view::View;
use crate::edit::clean::clean_copy;
use crate::edit::import::Comments;
use crate::edit::{Authorship, Editor, Verdict};
use crate::error::{Code, Result};
use crate::text::diff::hash;
use crate::text::outline::Outline;
use crate::warning::{Warn, Warnings};
use crate::xml::NodeId;

/// Two versions of one text have at least this share of the shorter one's phrases in common.
const KINSHIP: f32 = 0.2;

/// A text with fewer words is compared by its words, since one edit can touch all its phrases.
const SHORTEST_WITH_PHRASES: usize = 40;

pub struct Reviewed<'d> {
    pub file: &'d str,
    pub document: &'d Document,
}

/// A paragraph on which proposals overlap.
pub struct Conflict {
    pub mark: NodeId,
    pub proposals: Vec<Version>,
}

/// A paragraph as one author would have it.
#[derive(serde::Serialize)]
pub struct Version {
    author: String,
    pub text: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    moved: bool,
}

fn words(document: &Document) -> Vec<u64> {
    let (outline, mut words) = (Outline::of(document, View::Final), Vec::new());
    for (_, paragraph) in outline.paragraphs() {
        words.extend(paragraph.summary(document).word_hashes());
    }
    words
}

fn are_kin(one: &Document, other: &Document) -> bool {
    let texts = [one, other].map(words);
    let length = if texts.iter().any(|own| own.len() < SHORTEST_WITH_PHRASES) {
        1
    } else {
        4
    };
    let [one, other] = texts.map(|own| FxHashSet::from_iter(own.windows(length).map(hash)));
    one.intersection(&other).count() as f32 >= KINSHIP * one.len().min(other.len()) as f32
}

fn conflicts(proposals: Vec<Proposal>) -> Vec<Conflict> {
    let mut rivals: FxHashMap<NodeId, FxHashSet<String>> = FxHashMap::default();
    for proposal in proposals.iter().filter(|own| !own.rivals.is_empty()) {
        rivals
            .entry(proposal.mark)
            .or_default()
            .extend(proposal.rivals.iter().cloned());
    }
    let mut found: FxHashMap<NodeId, Vec<Version>> = FxHashMap::default();
    for Proposal {
        mark,
        authors,
        text,
        is_moved,
        ..
    } in proposals
    {
        let Some(rivals) = rivals.get(&mark) else {
            continue;
        };
        let known = found.entry(mark).or_default();
        // A change that several copies inherit is listed with the first of them.
        let (old, new): (Vec<_>, Vec<_>) = authors
            .into_iter()
            .filter(|author| rivals.contains(author))
            .partition(|author| known.iter().any(|own| own.author == *author));
        let is_news = !known.iter().any(|own| own.text == text);
        let listed = if new.is_empty() && is_news { old } else { new };
        known.extend(listed.into_iter().map(|author| Version {
            author,
            text: text.clone(),
            moved: is_moved,
        }));
    }
    found
        .into_iter()
        .map(|(mark, proposals)| Conflict { mark, proposals })
        .collect()
}

/// The first of `copies` gives the base, once its changes are rejected. `authorship` dates what was not tracked.
pub fn combine(
    copies: &[Reviewed],
    authorship: &Authorship,
) -> Result<(Document, Vec<Conflict>, Warnings)> {
    let base = clean_copy(copies[0].document, Verdict::Reject)?;
    let (mut editor, mut proposals) = (Editor::new(&base, authorship.clone()), Vec::new());
    proposals.extend(overlay(
        &mut editor,
        View::Original,
        copies[0].document,
        Comments::All,
    )?);
    for copy in &copies[1..] {
        // A program that edits a copy may leave the base's last editor on record.
        let [own, first] = [copy, &copies[0]].map(|own| own.document.metadata());
        let is_inherited = own.modified.is_some()
            && (&own.modified, &own.last_modified_by) == (&first.modified, &first.last_modified_by);
        let named = own
            .last_modified_by
            .filter(|name| !is_inherited && !name.trim().is_empty());
        let stem = std::path::Path::new(copy.file)
            .file_stem()
            .map(|stem| stem.to_string_lossy().into_owned());
        let editor_of_copy = Authorship {
            author: named.or(stem).unwrap_or_default(),
            ..authorship.clone()
        };
        let beneath = clean_copy(copy.document, Verdict::Reject)?;
        let options = Options {
            comments: Comments::All,
            marked: Some(copy.document),
            ..Options::default()
        };
        let (untracked, warnings) = redline(&base, &beneath, editor_of_copy.clone(), options)?;
        editor.warnings.extend(warnings);
        if !untracked.has_revisions() {
            proposals.extend(overlay(
                &mut editor,
                View::Original,
                copy.document,
                Comments::All,
            )?);
            continue;
        }
        if !are_kin(&base, &beneath) {
            return Err(Code::InvalidArguments.error(
                format!("`{}` and `{}` share no base: hardly any of their text is the same", copies[0].file, copy.file),
                "Combine copies of one document. To see how two different documents differ, use document_compare.",
            ));
        }
        editor.warnings.add(Warn::UntrackedChanges, format!("`{}` differs from the base where it has no tracked change. Those differences are now changes by {}.", copy.file, editor_of_copy.author));
        let mut marked = Editor::new(&untracked, editor_of_copy);
        overlay(&mut marked, View::Final, copy.document, Comments::All)?;
        let (marked, _) = marked.finish()?;
        proposals.extend(overlay(
            &mut editor,
            View::Original,
            &marked,
            Comments::All,
        )?);
    }
    let (mut document, mut warnings) = editor.finish()?;
    let moves = EditedMove::all(&document);
    if !moves.is_empty() {
        let mut editor = Editor::new(&document, authorship.clone());
        for own in &moves {
            own.repeat(&mut editor)?;
            for proposal in proposals
                .iter_mut()
                .filter(|other| own.sources.contains(&other.mark))
            {
                proposal
                    .rivals
                    .retain(|author| *author != own.signed.author);
                if proposal.rivals.len() < 2 {
                    proposal.rivals.clear();
                }
            }
        }
        let (followed, more) = editor.finish()?;
        document = followed;
        warnings.extend(more);
    }
    Ok((document, conflicts(proposals), warnings))
}
