//! `document_inspect`: an overview of a document, and pages of its elements and text.

use serde::{Deserialize, Serialize};

use super::{Budget, Reply, Toolbox, USUAL_REPLY, json_size};
use crate::document::metadata::Metadata;
use crate::document::view::View;
use crate::error::Result;
use crate::inspect::elements::{Element, ElementReader, Found, Kind};
use crate::inspect::overview::{Heading, Statistics, Style, headings, statistics, styles};
use crate::inspect::wording::{TextFormat, Wording};
use crate::session::Source;
use crate::text::matcher::{self, Matcher};
use crate::warning::{Warn, Warnings};
use crate::workspace::Handle;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Detail {
    #[default]
    Outline,
    Text,
    Full,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Filter {
    #[serde(default)]
    kinds: Vec<Kind>,
    path_prefix: Option<String>,
    text_contains: Option<String>,
    table_index: Option<usize>,
    section_index: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Arguments {
    #[serde(flatten)]
    source: Source,
    #[serde(default)]
    detail: Detail,
    elements: Option<bool>,
    filter: Option<Filter>,
    #[serde(default)]
    offset: usize,
    limit: Option<usize>,
    #[serde(default)]
    text_offset: usize,
    view: Option<View>,
    #[serde(default)]
    format: TextFormat,
}

#[derive(Serialize)]
struct Inspection {
    document: Handle,
    metadata: Metadata,
    statistics: Statistics,
    outline: Vec<Heading>,
    styles: Vec<Style>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    elements: Option<Vec<Element>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<Page>,
    warnings: Warnings,
}

#[derive(Default, Serialize)]
struct Text {
    content: String,
    segments: Vec<Segment>,
}

#[derive(Serialize)]
struct Segment {
    id: String,
    start: usize,
    end: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    offset: usize,
    total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    /// Where the rest of a paragraph starts that was too long for one reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_text_offset: Option<usize>,
}

/// What a segment adds to a reply.
const SEGMENT_SIZE: usize = 48;

pub fn inspect(toolbox: &mut Toolbox, arguments: Arguments) -> Result<Reply> {
    let source = toolbox.session.open(&arguments.source)?;
    let (document, mut warnings) = (&source.document, source.document.blind_spots().clone());
    let mut reader = ElementReader::new(document, arguments.view.unwrap_or(View::Final));
    let survey = || {
        let all = reader.find_all();
        (statistics(&reader, &all), all)
    };
    // A long text is read in many calls.
    let survey = match reader.view {
        View::Final => document
            .cache
            .get_at(document.body().id(), document.version(), survey),
        _ => survey().into(),
    };
    let all = &survey.1;
    // A filter, or formatting, is of no use without the elements.
    let lists_elements = arguments.elements.unwrap_or(
        arguments.detail == Detail::Full
            || (arguments.filter.is_some() && arguments.detail == Detail::Outline),
    );
    let is_first =
        arguments.offset == 0 && arguments.text_offset == 0 && arguments.filter.is_none();
    let mut reply = Inspection {
        document: source.handle.clone(),
        metadata: document.metadata(),
        statistics: survey.0,
        outline: if is_first {
            outline(headings(&reader, all), &mut warnings)
        } else {
            Vec::new()
        },
        styles: if is_first {
            Budget(USUAL_REPLY / 8).first_of(styles(&reader))
        } else {
            Vec::new()
        },
        text: (arguments.detail != Detail::Outline).then(Text::default),
        elements: lists_elements.then(Vec::new),
        page: None,
        warnings,
    };
    if reply.text.is_some() || lists_elements {
        let chosen = arguments
            .filter
            .as_ref()
            .map(|filter| choose(&reader, all.clone(), filter))
            .transpose()?;
        // The filter and the counts go by the plain text.
        reader.wording = Wording::new(document, reader.view, arguments.format);
        fill_page(
            &mut reply,
            &mut reader,
            chosen.as_ref().unwrap_or(all),
            &arguments,
        );
    }
    Reply::json(&reply)
}

fn choose(reader: &ElementReader, mut all: Vec<Found>, filter: &Filter) -> Result<Vec<Found>> {
    let options = matcher::Options {
        ignore_case: true,
        ..Default::default()
    };
    let matcher = filter
        .text_contains
        .as_ref()
        .filter(|text| !text.is_empty())
        .map(|text| Matcher::new(text, options, &reader.document.package.limits))
        .transpose()?;
    if filter.kinds.contains(&Kind::Placeholder) {
        all = reader.with_placeholders(all);
    }
    all.retain(|found| {
        (filter.kinds.is_empty() || filter.kinds.contains(&found.kind))
            && filter
                .section_index
                .is_none_or(|index| found.section == Some(index))
            && filter
                .table_index
                .is_none_or(|index| reader.table_indexes(found).any(|table| table == index))
            && filter
                .path_prefix
                .as_ref()
                .is_none_or(|prefix| reader.path(found).starts_with(prefix))
            && matcher
                .as_ref()
                .is_none_or(|matcher| !matcher.find(&reader.text(found).into()).is_empty())
    });
    Ok(all)
}

fn fill_page(
    reply: &mut Inspection,
    reader: &mut ElementReader,
    chosen: &[Found],
    arguments: &Arguments,
) {
    let mut budget = Budget::new(arguments.limit.is_some());
    budget.spend(json_size(reply));
    let mut page = Page {
        offset: arguments.offset,
        total: chosen.len(),
        next_offset: None,
        next_text_offset: None,
    };
    let (end, mut characters) = (
        arguments
            .offset
            .saturating_add(arguments.limit.unwrap_or(usize::MAX).max(1)),
        0,
    );
    for (index, found) in chosen.iter().enumerate().skip(arguments.offset) {
        let mut element = reply
            .elements
            .is_some()
            .then(|| reader.describe(found, arguments.detail == Detail::Full));
        let mut text = reader
            .paragraph(found)
            .map(|paragraph| reader.paragraph_text(paragraph));
        let size = element.as_ref().map_or(0, json_size)
            + text
                .as_ref()
                .filter(|_| reply.text.is_some())
                .map_or(0, |text| text.len() + text.len() / 32 + SEGMENT_SIZE);
        let fits = index < end && budget.spend(size);
        if !fits && index > arguments.offset {
            page.next_offset = Some(index);
            break;
        }
        // A paragraph that is too long for any reply is read in pieces, without its runs.
        if let Some(whole) = text
            .as_mut()
            .filter(|_| index == arguments.offset && (!fits || arguments.text_offset > 0))
        {
            let most = budget.0.clamp(8_000, 400_000) / 8;
            page.next_text_offset = Some(arguments.text_offset.saturating_add(most))
                .filter(|next| *next < whole.chars().count());
            *whole = whole
                .chars()
                .skip(arguments.text_offset)
                .take(most)
                .collect();
            element.iter_mut().for_each(|element| {
                (element.details.text, element.details.runs) = (Some(whole.clone()), None)
            });
        }
        if let Some((all, text)) = reply.text.as_mut().zip(text) {
            if !all.segments.is_empty() {
                all.content.push('\n');
                characters += 1;
            }
            let start = characters;
            characters += text.chars().count();
            all.content += &text;
            all.segments.push(Segment {
                id: reader.id(found),
                start,
                end: characters,
            });
        }
        reply
            .elements
            .iter_mut()
            .for_each(|elements| elements.extend(element.take()));
        if page.next_text_offset.is_some() {
            page.next_offset = Some(index);
            break;
        }
    }
    reply.page = Some(page);
}

fn outline(headings: Vec<Heading>, warnings: &mut Warnings) -> Vec<Heading> {
    let total = headings.len();
    let listed = Budget(USUAL_REPLY / 2).first_of(headings);
    if listed.len() < total {
        warnings.add(Warn::OutlineShortened, format!("The outline has the first {} of {total} headings. Page through the rest with `elements: true`.", listed.len()));
    }
    listed
}
