//! Each tracked change as a reviewer would describe it.

use super::formats::format_changes;
use super::places::Places;
use crate::document::equation;
use crate::document::styles::Style;
use serde::Serialize;

use super::LONGEST_QUOTE;
use super::lines::{one_line, whereabouts};
use crate::document::Document;
use crate::document::blocks::{self};
use crate::document::ids::ParaId;
use crate::document::revision::is_on_mark;
use crate::document::revision::{is_deletion, is_insertion};
use crate::document::view::View;
use crate::error::excerpt;
use crate::text::changes::{Change, Kind};
use crate::text::inline;

use crate::xml::Node;

/// The revision's own content or, for a record in some properties, the element that has them.
fn subject(revision: Node) -> Node {
    let is_owner = |outer: &Node| {
        matches!(
            outer.name(),
            "w:r" | "w:p" | "w:tc" | "w:tr" | "w:tbl" | "w:style"
        )
    };
    let is_record = revision.parent().is_some_and(|parent| {
        parent.name().ends_with("Pr") || matches!(parent.name(), "w:tblGrid" | "w:tblPrEx")
    });
    revision
        .ancestors()
        .find(is_owner)
        .filter(|_| is_record)
        .unwrap_or(revision)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Described {
    pub id: i64,
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub para_id: Option<ParaId>,
    /// What a change of formatting sets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    /// What the notes say that come or go with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

pub fn line(document: &Document, places: &Places, change: &Change) -> String {
    let Described {
        kind,
        text,
        para_id,
        format,
        note,
        ..
    } = describe(document, change);
    format!(
        "[Change #{}] {kind} by {}: \"{}\"{}{}{}",
        change.id(),
        one_line(change.author()),
        one_line(&text),
        whereabouts(para_id, change.moment(), None),
        places.suffix(para_id),
        format
            .or(note.map(|own| format!("note: {own}")))
            .map(|own| format!(" ({})", one_line(&own)))
            .unwrap_or_default()
    )
}

pub fn describe(document: &Document, change: &Change) -> Described {
    let has = |name: &str| change.revisions.iter().any(|revision| revision.is(name));
    let kind = match change.kind {
        Kind::Insertion => "insertion",
        Kind::Deletion => "deletion",
        Kind::MoveFrom => "moveFrom",
        Kind::MoveTo => "moveTo",
        Kind::RunFormat => "formatting",
        Kind::ParagraphFormat => "paragraphFormatting",
        Kind::Numbering => "numbering",
        Kind::Section => "sectionFormatting",
        Kind::Table if has("w:cellIns") => "cellInsertion",
        Kind::Table if has("w:cellDel") => "cellDeletion",
        Kind::Table if has("w:cellMerge") => "cellMerge",
        Kind::Table => "tableFormatting",
    };
    let changes_content = |revision: &Node| {
        (is_insertion(revision.name()) || is_deletion(revision.name()))
            && change.kind != Kind::Numbering
    };
    let has_content = change.revisions.iter().any(changes_content);
    // Words that were put into moved text are a change of their own.
    let is_put_in =
        |node: Node| matches!(change.kind, Kind::MoveFrom | Kind::MoveTo) && node.is("w:ins");
    let (mut text, mut paragraph, mut quoted, mut line) = (String::new(), None, None, None);
    for revision in change.revisions.iter().filter(|revision| {
        revision.id().tree == change.revisions[0].id().tree
            && (!has_content || changes_content(revision))
    }) {
        let subject = subject(*revision);
        let is_wrapper = subject == *revision;
        let whole_equation = revision
            .ancestor("m:oMath")
            .filter(|own| equation::revisions_of_whole(*own).next().is_some());
        if let Some(own) = whole_equation {
            // Each piece of an equation has a revision, and only the whole has a meaning.
            if quoted.replace(own) != Some(own) {
                text += &inline::text_of(document, own);
            }
        } else if has_content && is_on_mark(*revision) {
            let ends_cell = blocks::container(subject).is_some_and(|outer| outer.is("w:tc"))
                && blocks::beside(subject, blocks::Side::After).is_none();
            text += if ends_cell { " | " } else { "¶" };
        } else if (is_wrapper || !has_content)
            && (text.is_empty() || !is_on_mark(*revision))
            && text.len() < 4 * LONGEST_QUOTE
        {
            if !has_content
                && subject.is("w:r")
                && std::mem::replace(&mut line, subject.host())
                    .is_some_and(|own| Some(own) != subject.host())
            {
                text += " ";
            }
            for node in subject
                .descendants_where(|inner| {
                    !inner.is("mc:Fallback")
                        && !inner.is_equation()
                        && !is_put_in(inner)
                        && !inner.parent().is_some_and(|parent| parent.is("w:r"))
                })
                .take(5_000)
            {
                text += &match node.name() {
                    "w:p" if !text.is_empty() => " ".to_owned(),
                    "m:t" => node.text().to_owned(),
                    _ if node.is_equation() => inline::text_of(document, node),
                    _ if node.parent().is_some_and(|parent| parent.is("w:r"))
                        && (has_content
                            || View::Final.reaches(node) == View::Final.reaches(subject)) =>
                    {
                        inline::text_of(document, node)
                    }
                    _ => continue,
                };
            }
        }
        // A paragraph that has the change's words names it better than one that has just its mark.
        let host = subject
            .host()
            .filter(|_| !subject.is("w:p"))
            .or_else(|| subject.first_paragraph());
        paragraph = paragraph
            .filter(|(_, has_words)| *has_words || !is_wrapper)
            .or(host.map(|host| (ParaId::of(host), is_wrapper)));
    }
    if let Some(style) = change.revisions[0].ancestor("w:style") {
        text = format!("style {}", Style(style).name());
    }
    let mut format = format_changes(
        document,
        change.revisions.iter().copied().filter(|_| !has_content),
    );
    if change.kind == Kind::RunFormat && change.revisions.iter().all(|own| is_on_mark(*own)) {
        format = format.map(|own| format!("only its paragraph mark and number: {own}"));
    }
    let inside = change
        .revisions
        .iter()
        .filter(|_| matches!(change.kind, Kind::Insertion | Kind::Deletion));
    let notes = inside
        .flat_map(|own| own.descendants())
        .filter(|own| own.is_note_reference());
    let said = Vec::from_iter(notes.filter_map(|own| document.note_words(own)).take(3)).join(" | ");
    Described {
        note: (!said.is_empty()).then(|| excerpt(&said, LONGEST_QUOTE)),
        format,
        id: change.id().parse().unwrap_or(0),
        kind,
        text: excerpt(text.trim_end_matches(" | "), LONGEST_QUOTE),
        para_id: paragraph.map(|(id, _)| id),
    }
}

/// How many changes there are of each kind. A move counts once.
#[derive(Default, Serialize)]
pub struct Summary {
    insertions: usize,
    deletions: usize,
    moves: usize,
    formatting: usize,
}

impl Summary {
    pub fn of(all: &[Change]) -> Self {
        let (mut summary, mut moves) = (Summary::default(), rustc_hash::FxHashSet::default());
        for change in all {
            let has = |name: &str| change.revisions.iter().any(|revision| revision.is(name));
            *match change.kind {
                Kind::MoveFrom => continue,
                // An edit within a move divides it.
                Kind::MoveTo if !moves.insert(change.group) => continue,
                Kind::MoveTo => &mut summary.moves,
                kind if kind == Kind::Insertion || has("w:cellIns") => &mut summary.insertions,
                kind if kind == Kind::Deletion || has("w:cellDel") => &mut summary.deletions,
                _ => &mut summary.formatting,
            } += 1;
        }
        summary
    }
}
