//! `document_inspect`: an overview of a document, and pages of its elements and text.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::elements::{Element, Found, Kind, Reader};
use super::{Budget, Reply, Source, Toolbox, json_size};
use crate::document::PartKind;
use crate::document::metadata::Metadata;
use crate::document::view::View;
use crate::document::wml::is_on;
use crate::error::{Result, Warnings, excerpt};
use crate::text::changes::changes;
use crate::text::matcher::{self, Matcher};
use crate::text::outline::{Item, Story};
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

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Statistics {
    paragraphs: usize,
    words: usize,
    characters: usize,
    tables: usize,
    images: usize,
    sections: usize,
    notes: usize,
    comments: usize,
    tracked_changes: usize,
    /// The document's own Track Changes setting.
    track_changes_on: bool,
}

#[derive(Serialize)]
struct Heading {
    id: String,
    level: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    text: String,
}

#[derive(Serialize)]
struct Style {
    id: String,
    name: String,
    r#type: String,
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
    let source = toolbox.open(&arguments.source)?;
    let (document, mut warnings) = (&source.document, Warnings::default());
    let mut reader = Reader::new(document, arguments.view.unwrap_or(View::Final));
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
    if document
        .body()
        .children()
        .any(|block| block.is("w:altChunk"))
    {
        warnings.add("EMBEDDED_CONTENT", "The document embeds another file (altChunk), whose text is not shown. Saving it in Word merges that text in.");
    }
    let mut reply = Inspection {
        document: source.handle.clone(),
        metadata: document.metadata(),
        statistics: survey.0,
        outline: if is_first {
            headings(&reader, all, &mut warnings)
        } else {
            Vec::new()
        },
        styles: if is_first {
            styles(&reader)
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
        fill_page(
            &mut reply,
            &mut reader,
            chosen.as_ref().unwrap_or(all),
            &arguments,
        );
    }
    Reply::json(&reply)
}

fn choose(reader: &Reader, mut all: Vec<Found>, filter: &Filter) -> Result<Vec<Found>> {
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

fn fill_page(reply: &mut Inspection, reader: &mut Reader, chosen: &[Found], arguments: &Arguments) {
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

fn statistics(reader: &Reader, all: &[Found]) -> Statistics {
    let (document, count) = (reader.document, |kind: Kind| {
        all.iter().filter(|found| found.kind == kind).count()
    });
    let mut statistics = Statistics {
        paragraphs: count(Kind::Paragraph),
        tables: count(Kind::Table),
        images: count(Kind::Image),
        sections: count(Kind::Section).max(1),
        notes: reader
            .outline
            .entries
            .iter()
            .filter(|entry| matches!(entry.item, Item::Story(Story::Footnote | Story::Endnote, _)))
            .count(),
        comments: document
            .part(PartKind::Comments)
            .map_or(0, |comments| comments.children().count()),
        tracked_changes: changes(document).len(),
        track_changes_on: document.setting("w:trackRevisions"),
        ..Statistics::default()
    };
    for (_, paragraph) in reader.outline.paragraphs() {
        let text = if reader.view == View::Original {
            reader.paragraph_text(paragraph)
        } else {
            paragraph.summary(document).haystack.folded().to_owned()
        };
        statistics.words += text.split_ascii_whitespace().count();
        statistics.characters += text.chars().count();
    }
    statistics
}

/// The body's headings or, where it has none, its top-level numbered paragraphs.
fn headings(reader: &Reader, all: &[Found], warnings: &mut Warnings) -> Vec<Heading> {
    let body = all
        .iter()
        .filter(|found| found.kind == Kind::Paragraph && found.section.is_some());
    let mut found: Vec<_> = body
        .clone()
        .filter_map(|found| {
            Some((
                found,
                reader
                    .styles
                    .heading_level(reader.document.node(found.node), reader.view)?,
            ))
        })
        .collect();
    if found.is_empty() {
        found = body
            .filter(|found| {
                reader
                    .labels
                    .get(found.node)
                    .is_some_and(|label| label.level == 0 && !label.is_bullet)
            })
            .map(|found| (found, 1))
            .collect();
    }
    let describe = |(found, level): (&Found, u8)| {
        let label = reader
            .labels
            .get(found.node)
            .map(|label| label.text.clone());
        Heading {
            id: reader.id(found),
            level,
            label,
            text: excerpt(reader.text(found).trim(), 80),
        }
    };
    let mut headings: Vec<Heading> = found
        .into_iter()
        .map(describe)
        .filter(|heading| !heading.text.is_empty())
        .collect();
    let (total, mut budget) = (headings.len(), Budget(super::USUAL_REPLY / 2));
    headings.truncate(
        headings
            .iter()
            .take_while(|heading| budget.spend(json_size(heading)))
            .count(),
    );
    if headings.len() < total {
        warnings.add("OUTLINE_SHORTENED", format!("The outline has the first {} of {total} headings. Page through the rest with `elements: true`.", headings.len()));
    }
    headings
}

/// The styles that the document uses or defines for itself. Word's built-in ones can be named whether listed or not.
fn styles(reader: &Reader) -> Vec<Style> {
    let document = reader.document;
    let used: FxHashSet<&str> = reader
        .outline
        .entries
        .iter()
        .filter_map(|entry| {
            document
                .node(entry.item.node())
                .properties()?
                .first_child()?
                .val()
        })
        .collect();
    let defined = document
        .part(PartKind::Styles)
        .into_iter()
        .flat_map(|root| root.children_named("w:style"));
    let listed = defined.filter_map(|style| {
        let (id, kind) = (
            style.attribute("w:styleId")?,
            style.attribute("w:type").unwrap_or("paragraph"),
        );
        let is_own = style.attribute("w:customStyle").is_some_and(is_on)
            && (kind == "paragraph" || style.child("w:link").is_none());
        let is_default = kind == "paragraph" && style.attribute("w:default").is_some_and(is_on);
        (used.contains(id) || is_own || is_default).then(|| Style {
            id: id.into(),
            name: style.value_of("w:name").unwrap_or(id).into(),
            r#type: kind.into(),
        })
    });
    let (mut listed, mut budget): (Vec<Style>, _) =
        (listed.collect(), Budget(super::USUAL_REPLY / 8));
    listed.sort_by_key(|style| !used.contains(style.id.as_str()));
    listed
        .into_iter()
        .take_while(|style| budget.spend(json_size(style)))
        .collect()
}
