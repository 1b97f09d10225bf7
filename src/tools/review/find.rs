//! `find_text`, in one file or in many.

use std::cell::LazyCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::ids::ParaId;
use crate::document::view::View;
use crate::error::{Code, Result, excerpt};
use crate::inspect::threads::{Remark, remarks};
use crate::limits::Limit;
use crate::resolve::labels::Labels;
use crate::select::passages::surroundings;
use crate::session::Session;
use crate::text::matcher::{self, Haystack, Matcher};
use crate::text::outline::{Item, Outline, Summary};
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
    #[serde(default)]
    all: bool,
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
    /// The comment, or the kind of drawing, that has the match, where the paragraph's own text does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    r#in: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comment_id: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<String>,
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

/// What is looked for, and how it is reported.
struct Query {
    matcher: Matcher,
    context: Option<Context>,
    /// An item for each match, and not just for the first of a text.
    lists_all: bool,
}

/// A text that has a match.
struct Place<'a> {
    /// In the outline. A comment's paragraph may be deleted.
    entry: Option<(usize, &'a Paragraph)>,
    para_id: ParaId,
    holder: Holder,
}

enum Holder {
    Paragraph(Rc<Summary>),
    Figure(&'static str, Haystack),
    Comment(Remark, Haystack),
}

impl Holder {
    fn haystack(&self) -> &Haystack {
        match self {
            Holder::Paragraph(summary) => &summary.haystack,
            Holder::Figure(_, haystack) | Holder::Comment(_, haystack) => haystack,
        }
    }
}

/// The paragraphs and their drawings, then the comments.
fn places<'a>(document: &Document, outline: &'a Outline, query: &Query) -> Vec<Place<'a>> {
    let (matcher, has_figures) = (&query.matcher, document.may_have_figure_words());
    let (mut places, mut holders) = (Vec::new(), Vec::new());
    for (position, paragraph) in outline.paragraphs() {
        let summary = paragraph.summary(document);
        holders.extend(
            matcher
                .occurs_in(&summary.haystack)
                .then_some(Holder::Paragraph(summary)),
        );
        if has_figures {
            for text in paragraph.figure_texts(document, View::Final).iter() {
                let labels = text.labels.iter().filter(|label| matcher.occurs_in(label));
                holders.extend(
                    labels.map(|label| Holder::Figure(text.kind, label.text.clone().into())),
                );
            }
        }
        holders.truncate(if query.lists_all { usize::MAX } else { 1 });
        places.extend(holders.drain(..).map(|holder| Place {
            entry: Some((position, paragraph)),
            para_id: document.paragraph_id(paragraph, View::Final),
            holder,
        }));
    }
    let entries = LazyCell::new(|| {
        FxHashMap::from_iter(outline.paragraphs().map(|entry| (entry.1.mark, entry)))
    });
    for mut remark in remarks(document) {
        let haystack = Haystack::from(std::mem::take(&mut remark.text));
        if matcher.occurs_in(&haystack) {
            let standing = document
                .paragraph(remark.paragraph)
                .and_then(|own| document.standing_paragraph(own));
            places.push(Place {
                entry: standing.and_then(|own| entries.get(&own.mark).copied()),
                para_id: remark.paragraph,
                holder: Holder::Comment(remark, haystack),
            });
        }
    }
    places
}

/// `range` says which of its items to describe.
fn search(document: &Document, query: &Query, range: Range<usize>) -> Found {
    let (outline, labels) = (
        Outline::of(document, View::Final),
        LazyCell::new(|| Labels::of(document, View::Final)),
    );
    let describe = |place: &Place, found: &Range<usize>, count: usize| {
        let text = &place.holder.haystack().text;
        let (before, after) = surroundings(text, found, 40);
        let label = place.entry.and_then(|(_, own)| labels.get(own.mark));
        let label = label.map(|own| if own.is_bullet { &own.text } else { &own.full });
        let (kind, remark) = match &place.holder {
            Holder::Paragraph(_) => (None, None),
            Holder::Figure(kind, _) => (Some(*kind), None),
            Holder::Comment(remark, _) => (Some("comment"), Some(remark)),
        };
        Hit {
            file: None,
            context: query
                .context
                .map(|wanted| match place.entry.filter(|_| remark.is_none()) {
                    Some((_, paragraph)) => context(document, paragraph, wanted),
                    None => excerpt(text, LONGEST_CONTEXT),
                }),
            para_id: place.para_id,
            r#match: excerpt(&text[found.clone()], 2_000),
            before: before.into(),
            after: after.into(),
            count,
            label: label.filter(|own| !own.is_empty()).cloned(),
            path: outline.path(place.entry.map_or(0, |(position, _)| position)),
            r#in: kind,
            comment_id: remark.and_then(|own| own.id.parse().ok()),
            author: remark.map(|own| own.author.clone()),
            rest: None,
        }
    };
    let (mut hits, mut total) = (Vec::new(), 0);
    for place in places(document, &outline, query) {
        if !query.lists_all && !range.contains(&total) {
            total += 1;
            continue;
        }
        let matches = query.matcher.find(place.holder.haystack());
        for found in matches
            .iter()
            .take(if query.lists_all { usize::MAX } else { 1 })
        {
            hits.extend(
                range
                    .contains(&total)
                    .then(|| describe(&place, found, matches.len())),
            );
            total += 1;
        }
    }
    // Programs parse the reply, so it has a note only where some text could not be searched at all.
    let note = document
        .blind_spots()
        .clone()
        .without(Warn::BindingNotUnderstood)
        .sentences();
    Found { hits, total, note }
}

/// As if the files were one. A file that cannot be read is named in the note.
fn search_all(
    session: &mut Session,
    pattern: &str,
    query: &Query,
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
            query,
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
    let query = Query {
        matcher: Matcher::new(&arguments.query, options, &toolbox.session.settings.limits)?,
        context: arguments.context,
        lists_all: arguments.all,
    };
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
        (Some(pattern), _) => search_all(&mut toolbox.session, pattern, &query, range)?,
        (None, file) => search(&toolbox.reviewed(file.as_deref())?.document, &query, range),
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
