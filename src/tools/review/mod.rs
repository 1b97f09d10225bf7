//! The review tools: they work on one file, by paragraph id, and save it in place.

pub mod annotations;
pub mod edit;
pub mod find;
pub mod locate;

use std::ops::Range;

use super::{Budget, Toolbox};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::ids::ParaId;
use crate::error::{Code, Result, excerpt};
use crate::select::search::find_once;
use crate::select::selector::Selector;
use crate::select::target::Passage;
use crate::workspace::Checkout;

/// Where `scroll` or the last edit left off in a file.
#[derive(Clone)]
pub struct Cursor {
    pub paragraph: ParaId,
    /// The selected words and where they started. Later edits may have moved them.
    pub selection: Option<(String, usize)>,
}

impl Toolbox {
    /// The named file, or else the Word file that the latest call read or wrote.
    pub(super) fn reviewed(&mut self, file: Option<&str>) -> Result<Checkout> {
        let Some(file) = file
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .or_else(|| self.current_file.as_ref().map(ToString::to_string))
        else {
            let (files, _) =
                self.session
                    .workspace()?
                    .folder
                    .list(&Default::default(), true, 20, |name| {
                        name.extension() == "docx"
                    })?;
            let names: Vec<&str> = files.iter().map(|file| file.name.as_str()).collect();
            return Err(Code::InvalidArguments.error(
                "no document is open yet",
                format!(
                    "Send `file`; later calls can leave it out. The folder has: {}",
                    names.join(", ")
                ),
            ));
        };
        let checkout = self.session.open_file(&file)?;
        self.turn_to(checkout.file.clone());
        Ok(checkout)
    }
}

fn paragraph(document: &Document, id: &str) -> Result<Paragraph> {
    Selector::Id(id.to_owned())
        .resolve(document)?
        .paragraph(document)
}

/// Where a paragraph has `search`, which must be once. A quote may come with the marks of the markup view in it.
fn quoted(document: &Document, paragraph: &Paragraph, search: &str) -> Result<Range<usize>> {
    let within = |search: &str| {
        find_once(
            document,
            &[Passage {
                paragraph: paragraph.clone(),
                range: None,
            }],
            search,
        )
        .map(|(_, range)| range)
    };
    within(search).or_else(|error| {
        Some(as_final(search))
            .filter(|bare| bare != search && !bare.is_empty())
            .map_or(Err(error), |bare| within(&bare))
    })
}

/// Text of the markup view, as the final view has it.
fn as_final(markup: &str) -> String {
    let mut pieces = markup.split("{--");
    let kept: String = pieces
        .next()
        .into_iter()
        .chain(pieces.map(|piece| piece.split_once("--}").map_or("", |(_, after)| after)))
        .collect();
    kept.replace("{++", "")
        .replace("++}", "")
        .replace("\\n", "\n")
        .replace("\\f", "\u{C}")
}

/// Joins the `lines` from `start` on while they fit. If some are left of `total`, a last line says to go on with `argument`.
fn page_of(
    lines: impl Iterator<Item = String>,
    start: usize,
    total: usize,
    mut budget: Budget,
    argument: &str,
) -> String {
    let (mut page, mut next, room) = (String::new(), start, budget.0);
    for line in lines {
        if !budget.spend(line.len() + line.len() / 32 + 1) {
            if next > start {
                break;
            }
            page += &format!(
                "{} (cut short: document_inspect reads it in pieces)\n",
                excerpt(&line, room / 8)
            );
            next += 1;
            break;
        }
        page.extend([&line, "\n"]);
        next += 1;
    }
    if next < total {
        page += &format!(
            "--- {} more. Go on with {argument}: {next} ---",
            total - next
        );
    }
    page.trim_end_matches('\n').to_owned()
}
