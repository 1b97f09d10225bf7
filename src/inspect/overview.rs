//! A document at a glance: its statistics, its headings and its styles.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::details::{ParagraphLook, RunLook};
use super::elements::{ElementReader, Found, Kind};
use crate::document::PartKind;
use crate::document::styles::StyleKind;
use crate::document::view::View;
use crate::error::excerpt;
use crate::text::changes::real_changes;
use crate::text::outline::{Item, Story};

const MOST_DEFINITIONS: usize = 16;

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Statistics {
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
pub struct Heading {
    id: String,
    level: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Style {
    id: String,
    name: String,
    r#type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    based_on: Option<String>,
    /// What it gives text, with all that it inherits.
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<StyleLook>,
}

#[derive(Serialize)]
struct StyleLook {
    #[serde(flatten)]
    run: RunLook,
    #[serde(flatten)]
    paragraph: Option<ParagraphLook>,
}

/// Without a branch for each byte, so that many are read at once.
fn word_count(text: &[u8]) -> usize {
    let pairs = text.iter().zip(text.iter().skip(1));
    let starts: u32 = pairs
        .map(|(before, own)| u32::from((*before <= b' ') & (*own > b' ')))
        .sum();
    starts as usize + usize::from(text.first().is_some_and(|first| *first > b' '))
}

pub fn statistics(reader: &ElementReader, all: &[Found]) -> Statistics {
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
        tracked_changes: real_changes(document).len(),
        track_changes_on: document.tracks_changes(),
        ..Statistics::default()
    };
    for (_, paragraph) in reader.outline.paragraphs() {
        let mut add = |text: &str| {
            statistics.words += word_count(text.as_bytes());
            statistics.characters += text.chars().count();
        };
        match reader.view {
            View::Original => add(&reader.paragraph_text(paragraph)),
            _ => add(paragraph.summary(document).haystack.folded()),
        }
    }
    statistics
}

/// The body's headings or, where it has none, its top-level numbered paragraphs.
pub fn headings(reader: &ElementReader, all: &[Found]) -> Vec<Heading> {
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
    found
        .into_iter()
        .map(describe)
        .filter(|heading| !heading.text.is_empty())
        .collect()
}

/// The styles that the document uses or defines for itself. Word's built-in ones can be named whether listed or not.
pub fn styles(reader: &ElementReader) -> Vec<Style> {
    let document = reader.document;
    let used: FxHashSet<&str> = reader
        .outline
        .entries
        .iter()
        .filter_map(|entry| View::Final.style_id(document.node(entry.item.node())))
        .collect();
    let listed = document.style_sheet().all().filter_map(|style| {
        let is_paragraph = style.kind() == StyleKind::Paragraph;
        let is_own = style.is_custom() && (is_paragraph || style.link().is_none());
        (used.contains(style.id()) || is_own || is_paragraph && style.is_default()).then(|| Style {
            id: style.id().into(),
            name: style.name().into(),
            r#type: style.kind().name().into(),
            based_on: style.base().map(str::to_owned),
            format: (is_paragraph || style.kind() == StyleKind::Character).then(|| StyleLook {
                run: reader.styles.run_of_style(style).into(),
                paragraph: is_paragraph.then(|| reader.styles.of_style(Some(style.id())).into()),
            }),
        })
    });
    let mut listed: Vec<Style> = listed.collect();
    listed.sort_by_key(|style| !used.contains(style.id.as_str()));
    // A definition is ten times as long as a name, so the unused styles of a long list go without.
    listed
        .iter_mut()
        .skip(MOST_DEFINITIONS)
        .for_each(|style| (style.based_on, style.format) = (None, None));
    listed
}
