//! `find_text`, in one file or in many.

use std::cell::LazyCell;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::ids::ParaId;
use crate::document::view::View;
use crate::error::{Code, Result, excerpt};
use crate::limits::Limit;
use crate::resolve::labels::Labels;
use crate::select::passages::surroundings;
use crate::session::Session;
use crate::text::matcher::{self, Haystack, Matcher};
use crate::text::outline::{Item, Outline};
use crate::tools::{Budget, Reply, Toolbox, json_size};
use crate::warning::Warn;
use crate::workspace::folder::Name;
use crate::xml::Node;

/// In characters.
const LONGEST_CONTEXT: usize = 3_000;

/// No reply has room for more.
const MOST_HITS: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Context {
    Paragraph,
    Row,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FindText {
    file: Option<String>,
    files: Option<String>,
    context: Option<Context>,
    query: String,
    #[serde(default)]
    case_sensitive: bool,
    #[serde(default)]
    regex: bool,
    limit: Option<usize>,
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Hit {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Name>,
    para_id: ParaId,
    r#match: String,
    before: String,
    after: String,
    count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    path: String,
    /// The kind of drawing that has the match, where the paragraph's own text does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    r#in: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    context: Option<String>,
    #[serde(flatten)]
    rest: Option<Rest>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Rest {
    next_offset: usize,
    total: usize,
}

/// What one file has.
struct Found {
    hits: Vec<Hit>,
    total: usize,
    /// Of any text that could not be searched.
    note: Option<String>,
}

/// The paragraph or, where that is asked for and it is in one, the cells of its row.
fn context(document: &Document, paragraph: &Paragraph, wanted: Context) -> String {
    let text = |paragraph: &Paragraph| paragraph.summary(document).haystack.text.clone();
    let cell = |cell: Node| {
        let outline = Outline::within(document, Item::Cell(cell.id()), View::Final);
        let lines = outline
            .paragraphs()
            .map(|(_, own)| text(own))
            .filter(|own| !own.trim().is_empty());
        lines.collect::<Vec<_>>().join("\n")
    };
    let whole = match crate::document::grid::row_around(document.node(paragraph.mark))
        .filter(|_| wanted == Context::Row)
    {
        Some(row) => View::Final
            .cells(row)
            .map(cell)
            .collect::<Vec<_>>()
            .join(" | "),
        None => document.clause(paragraph).iter().map(text).collect(),
    };
    excerpt(&whole, LONGEST_CONTEXT)
}

/// `range` says which of its matching paragraphs to describe.
fn search(
    document: &Document,
    matcher: &Matcher,
    wanted: Option<Context>,
    range: Range<usize>,
) -> Found {
    let (outline, labels) = (
        Outline::of(document, View::Final),
        LazyCell::new(|| Labels::of(document, View::Final)),
    );
    let has_figures = document.may_have_figure_words();
    let in_figure = |paragraph: &Paragraph| {
        let texts = paragraph.figure_texts(document, View::Final);
        texts.iter().find_map(|text| {
            let label = text.labels.iter().find(|label| matcher.occurs_in(label))?;
            Some((text.kind, Haystack::from(label.text.clone())))
        })
    };
    let found: Vec<_> = outline
        .paragraphs()
        .filter_map(|(position, paragraph)| {
            match matcher.occurs_in(&paragraph.summary(document).haystack) {
                true => Some((position, paragraph, None)),
                false => Some((
                    position,
                    paragraph,
                    Some(has_figures.then(|| in_figure(paragraph))??),
                )),
            }
        })
        .collect();
    let hits = found.iter().skip(range.start).take(range.len()).map(
        |&(position, paragraph, ref figure)| {
            let summary = paragraph.summary(document);
            let haystack = figure
                .as_ref()
                .map_or(&summary.haystack, |(_, label)| label);
            let (text, ranges) = (&haystack.text, matcher.find(haystack));
            let (before, after) = surroundings(text, &ranges[0], 40);
            Hit {
                file: None,
                context: wanted.map(|own| context(document, paragraph, own)),
                para_id: document.paragraph_id(paragraph, View::Final),
                r#match: excerpt(&text[ranges[0].clone()], 2_000),
                before: before.into(),
                after: after.into(),
                count: ranges.len(),
                label: labels
                    .get(paragraph.mark)
                    .map(|label| {
                        if label.is_bullet {
                            &label.text
                        } else {
                            &label.full
                        }
                    })
                    .filter(|label| !label.is_empty())
                    .cloned(),
                path: outline.path(position),
                r#in: figure.as_ref().map(|(kind, _)| *kind),
                rest: None,
            }
        },
    );
    // Programs parse the reply, so it has a note only where some text could not be searched at all.
    let note = document
        .blind_spots()
        .clone()
        .without(Warn::BindingNotUnderstood)
        .sentences();
    Found {
        hits: hits.collect(),
        total: found.len(),
        note,
    }
}

/// As if the files were one. A file that cannot be read is named in the note.
fn search_all(
    session: &mut Session,
    pattern: &str,
    matcher: &Matcher,
    wanted: Option<Context>,
    range: Range<usize>,
) -> Result<Found> {
    let (files, mut notes) = (session.matching(pattern)?, Vec::new());
    let mut all = Found {
        hits: Vec::new(),
        total: 0,
        note: None,
    };
    let work = |worker: &mut crate::session::workers::Worker, index: usize| {
        Ok(search(
            &worker.open(&files[index])?.1.document,
            matcher,
            wanted,
            0..range.end,
        ))
    };
    let done = session.in_parallel(files.len(), "Searching files", work, |_, index, found| {
        let file = &files[index];
        match found {
            Ok(found) => {
                let hits = (all.total..)
                    .zip(found.hits)
                    .filter(|(position, _)| range.contains(position));
                all.hits.extend(hits.map(|(_, hit)| Hit {
                    file: Some(file.clone()),
                    ..hit
                }));
                all.total += found.total;
                notes.extend(found.note.map(|own| format!("{file}: {own}")));
            }
            Err(error) => notes.push(format!(
                "{file} was not searched: {}.",
                error.diagnostic.message
            )),
        }
    })?;
    if done < files.len() {
        return Err(session.settings.limits.exceeded(Limit::CallSeconds));
    }
    all.note = (!notes.is_empty()).then(|| excerpt(&notes.join("\n"), 4_000));
    Ok(all)
}

pub fn find_text(toolbox: &mut Toolbox, arguments: FindText) -> Result<Reply> {
    let options = matcher::Options {
        ignore_case: !arguments.case_sensitive,
        regex: arguments.regex,
        ..Default::default()
    };
    let matcher = Matcher::new(&arguments.query, options, &toolbox.session.settings.limits)?;
    let most = arguments
        .limit
        .unwrap_or(if arguments.files.is_some() { 200 } else { 20 })
        .clamp(1, MOST_HITS);
    let range = arguments.offset..arguments.offset.saturating_add(most);
    let Found {
        mut hits,
        total,
        note,
    } = match (&arguments.files, &arguments.file) {
        (Some(_), Some(_)) => {
            return Err(Code::InvalidArguments
                .error("both `file` and `files` were sent", "Send one of them."));
        }
        (Some(pattern), _) => search_all(
            &mut toolbox.session,
            pattern,
            &matcher,
            arguments.context,
            range,
        )?,
        (None, file) => search(
            &toolbox.reviewed(file.as_deref())?.document,
            &matcher,
            arguments.context,
            range,
        ),
    };
    let mut budget = Budget::new(arguments.limit.is_some());
    hits.truncate(
        hits.iter()
            .take_while(|hit| budget.spend(json_size(hit)))
            .count(),
    );
    let next_offset = arguments.offset.saturating_add(hits.len());
    if let Some(last) = hits.last_mut().filter(|_| next_offset < total) {
        last.rest = Some(Rest { next_offset, total });
    }
    Ok(Reply::Noted(Reply::json(&hits)?.into_text(), note))
}
