//! `document_combine`: several reviewers' copies as one.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Budget, Reply, Toolbox};
use crate::clauses::map::ClauseMap;
use crate::compare::{Conflict, Reviewed, Version};
use crate::document::Document;
use crate::document::ids::ParaId;
use crate::document::view::View;
use crate::edit::Authorship;
use crate::error::{Code, Result};
use crate::inspect::changes::Summary;
use crate::limits::Limit;
use crate::package::Fingerprint;
use crate::select::passages::surroundings;
use crate::session::output::{self, Delivery};
use crate::text::changes::real_changes;
use crate::warning::{Warn, Warnings};
use crate::workspace::Handle;

/// In characters, on each side of where the versions of a paragraph differ.
const CONTEXT: usize = 150;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Arguments {
    files: Vec<String>,
    base_file: Option<String>,
    output_file: String,
    #[serde(default)]
    overwrite: bool,
    #[serde(default)]
    output: output::Options,
}

#[derive(Serialize)]
struct Combined {
    document: Handle,
    #[serde(flatten)]
    delivery: Delivery,
    summary: Summary,
    conflicts: Vec<Listed>,
    warnings: Warnings,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    para_id: ParaId,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    base: String,
    proposals: Vec<Version>,
    /// Those of the paragraph's changes, by author.
    change_ids: BTreeMap<String, Vec<i64>>,
}

/// Leaves out of every version of a paragraph what they all start and end with, but for some context.
fn abridge(texts: &mut [&mut String]) {
    let shared =
        |one: &mut dyn Iterator<Item = char>, other: &mut dyn Iterator<Item = char>| -> usize {
            one.zip(other)
                .take_while(|(one, other)| one == other)
                .map(|(own, _)| own.len_utf8())
                .sum()
        };
    let first = texts[0].clone();
    let start = texts
        .iter()
        .map(|own| shared(&mut own.chars(), &mut first.chars()))
        .min()
        .unwrap_or(0);
    let end = texts
        .iter()
        .map(|own| {
            shared(
                &mut own[start..].chars().rev(),
                &mut first[start..].chars().rev(),
            )
        })
        .min()
        .unwrap_or(0);
    for text in texts {
        let middle = start..text.len() - end;
        let (before, after) = surroundings(text, &middle, CONTEXT);
        let cut = |kept: &str, all: usize| if kept.len() < all { "…" } else { "" };
        **text = [
            cut(before, start),
            before,
            &text[middle],
            after,
            cut(after, end),
        ]
        .concat();
    }
}

/// In the order of the text.
fn listed(document: &Document, conflicts: Vec<Conflict>) -> Vec<Listed> {
    if conflicts.is_empty() {
        return Vec::new();
    }
    let mut by_mark: FxHashMap<_, _> = conflicts
        .into_iter()
        .map(|own| (own.mark, own.proposals))
        .collect();
    let map = ClauseMap::of(document, View::Markup);
    let mut ids = FxHashMap::<_, BTreeMap<_, Vec<_>>>::default();
    for change in real_changes(document) {
        let mut hosts = Vec::from_iter(change.revisions.iter().filter_map(|own| own.host()));
        hosts.dedup();
        for host in hosts.iter().filter(|own| by_mark.contains_key(&own.id())) {
            let known = ids.entry(host.id()).or_default();
            known
                .entry(change.author().to_owned())
                .or_default()
                .extend(change.id().parse::<i64>());
        }
    }
    let list = |mark: crate::xml::Node| {
        let mut proposals = by_mark.remove(&mark.id())?;
        let paragraph = View::Original.paragraph(mark);
        let mut base = paragraph
            .as_ref()
            .map(|own| own.text(document, View::Original))
            .unwrap_or_default();
        abridge(&mut Vec::from_iter(
            [&mut base]
                .into_iter()
                .chain(proposals.iter_mut().map(|own| &mut own.text)),
        ));
        let holder = paragraph.map_or(mark.id(), |own| View::Original.id_holder(document, &own));
        Some(Listed {
            para_id: ParaId::of(document.node(holder)),
            label: map.label_at(holder),
            base,
            proposals,
            change_ids: ids.remove(&mark.id()).unwrap_or_default(),
        })
    };
    document
        .story_parts()
        .flat_map(|root| root.content())
        .filter_map(list)
        .collect()
}

pub fn combine(toolbox: &mut Toolbox, arguments: Arguments) -> Result<Reply> {
    let session = &mut toolbox.session;
    let names: Vec<&String> = arguments.base_file.iter().chain(&arguments.files).collect();
    if names.len() < 2 || arguments.files.is_empty() {
        return Err(Code::InvalidArguments.error(
            "`files` needs two or more copies",
            "Name each reviewer's file. To see what one file changes, use document_compare.",
        ));
    }
    session
        .settings
        .limits
        .check(Limit::Operations, names.len() as u64)?;
    let mut output = session
        .output(&arguments.output_file, arguments.output)?
        .overwriting(arguments.overwrite);
    let files: Vec<_> = names
        .iter()
        .map(|name| session.open_file(name))
        .collect::<Result<_>>()?;
    (output.claim.call, output.claim.owns_source) =
        (Fingerprint::of(format!("{names:?}").as_bytes()), false);
    session.check_output(Some(&files[0]), &output)?;
    let authorship = Authorship {
        owns_name: true,
        must_leave_trace: false,
        ..session.authorship(None, Some(true), true)?
    };
    let copies: Vec<Reviewed> = files
        .iter()
        .map(|own| Reviewed {
            file: own.file.as_str(),
            document: &own.document,
        })
        .collect();
    let (mut document, conflicts, mut warnings) = crate::compare::combine(&copies, &authorship)?;
    files
        .iter()
        .for_each(|own| warnings.extend(own.document.blind_spots().clone()));
    let all = listed(&document, conflicts);
    let (count, conflicts) = (all.len(), Budget::new(false).first_of(all));
    if count > 0 {
        warnings.add(Warn::ChangesOverlap, format!("`conflicts` lists the paragraphs in which proposals overlap ({} of {count}). Accepting all would run them together, so reject those that lose, with their `changeIds` as `ids`. `author` and `target` take all of one author's changes there, even one that another copy shares.", conflicts.len()));
    }
    let summary = Summary::of(&real_changes(&document));
    let (delivery, handle) =
        session.write_new(Some(&files[0]), &mut document, &output, &mut warnings)?;
    Reply::json(&Combined {
        document: handle,
        delivery,
        summary,
        conflicts,
        warnings,
    })
}
