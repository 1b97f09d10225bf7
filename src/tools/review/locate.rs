//! Reading and finding text, and the cursor.

use crate::inspect::wording::TextFormat;
use crate::resolve::styles::Styles;
use crate::select::labels::bearers;
use crate::select::selector::Selector;
use crate::select::target::Target;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::ops::Range;

use super::{Cursor, page_of, paragraph, quoted};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::bookmarks::LAST_EDIT;
use crate::document::ids::ParaId;
use crate::document::view::View;
use crate::error::{Code, Result, excerpt};
use crate::inspect::lines::Lines;
use crate::xml::Node;

use crate::select::passages::surroundings;
use crate::text::inline::Kind;
use crate::text::outline::{Item, Outline};
use crate::tools::{Budget, Reply, Toolbox};
use crate::workspace::folder::Name;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReadDocument {
    file: Option<String>,
    #[serde(default)]
    from_index: usize,
    to_index: Option<usize>,
    target: Option<Selector>,
    #[serde(default)]
    format: TextFormat,
    view: Option<View>,
}

/// The lines from the first to the last of a target, and of what stands under it.
fn lines_of(document: &Document, outline: &Outline, target: &Selector) -> Result<Range<usize>> {
    // A stray list may share a chapter's number, and reading the chapter does no harm.
    let heading = |label: &str| {
        let (styles, mut all) = (Styles::new(document), bearers(document, label).0);
        all.retain(|own| {
            styles
                .heading_level(document.node(own.mark), View::Final)
                .is_some()
        });
        Some(Target::Item(Item::Paragraph(
            all.pop().filter(|_| all.is_empty())?,
        )))
    };
    let target = match (target.resolve(document), target) {
        (Err(error), Selector::Label(label)) => heading(label).ok_or(error),
        // The markup view shows a paragraph that is deleted.
        (Err(error), Selector::Id(id)) => {
            let mark = crate::select::selector::element(document, id).map(|own| own.id());
            let line = outline.paragraphs().position(|(_, own)| {
                own.members()
                    .any(|member| mark.as_ref().is_ok_and(|own| *own == member))
            });
            return line.map(|own| own..own + 1).ok_or(error);
        }
        (found, _) => found,
    };
    let target = target?.whole(document);
    let last = target
        .subordinates(document)
        .pop()
        .map(|block| Target::Item(block.into()));
    let passages = [target]
        .into_iter()
        .chain(last)
        .flat_map(|own| own.passages(document));
    let members: FxHashSet<_> = passages
        .flat_map(|own| Vec::from_iter(own.paragraph.members()))
        .collect();
    let is_meant = |paragraph: &Paragraph| paragraph.members().any(|own| members.contains(&own));
    let mut lines = outline
        .paragraphs()
        .zip(0..)
        .filter(|((_, own), _)| is_meant(own))
        .map(|(_, line)| line);
    let first = lines.next().ok_or_else(|| {
        Code::InvalidTarget.error("that view does not show the target", "Leave `view` out.")
    })?;
    Ok(first..lines.last().unwrap_or(first) + 1)
}

pub fn read_document(toolbox: &mut Toolbox, arguments: ReadDocument) -> Result<Reply> {
    let (document, view) = (
        &toolbox.reviewed(arguments.file.as_deref())?.document,
        arguments.view.unwrap_or(View::Markup),
    );
    let mut lines = Lines::new(document, view, arguments.format);
    let outline = lines.outline.clone();
    let total = outline.paragraphs().count();
    let within = arguments
        .target
        .map_or(Ok(0..total), |own| lines_of(document, &outline, &own))?;
    let from = arguments.from_index.max(within.start);
    let end = arguments
        .to_index
        .map_or(within.end, |last| last.saturating_add(1).min(within.end));
    if from >= end && (from > 0 || total > 0) {
        return Err(Code::InvalidArguments.error(
            "the range holds no paragraph",
            format!("The document has {total} paragraphs, counted from 0."),
        ));
    }
    let has_figures = document.may_have_figure_words();
    let lines = outline
        .paragraphs()
        .take(end)
        .skip(from)
        .map(|(position, _)| match lines.line(position, 0..usize::MAX) {
            line if has_figures => line + &lines.figure_lines(position),
            line => line,
        });
    let page = page_of(
        lines,
        from,
        end,
        Budget::new(arguments.to_index.is_some()),
        "fromIndex",
    );
    Ok(Reply::Noted(page, document.blind_spots().sentences()))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scroll {
    file: Option<String>,
    para_id: String,
    search: Option<String>,
}

pub fn scroll(toolbox: &mut Toolbox, arguments: Scroll) -> Result<Reply> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Scrolled {
        file: Name,
        para_id: ParaId,
        page_number: usize,
    }
    let source = toolbox.reviewed(arguments.file.as_deref())?;
    let (document, found) = (
        &source.document,
        paragraph(&source.document, &arguments.para_id)?,
    );
    let range = arguments
        .search
        .filter(|search| !search.is_empty())
        .map(|search| quoted(document, &found, &search))
        .transpose()?;
    let page_number = toolbox.page_of(
        document,
        &found,
        range.as_ref().map_or(0, |range| range.start),
    )?;
    let selection = range.map(|range| {
        (
            found.summary(document).haystack.text[range.clone()].to_owned(),
            range.start,
        )
    });
    let para_id = document.paragraph_id(&found, View::Final);
    toolbox.cursors.insert(
        source.file.clone(),
        Cursor {
            paragraph: para_id,
            selection,
        },
    );
    Reply::json(&Scrolled {
        file: source.file,
        para_id,
        page_number,
    })
}

/// Where Word's last edit was: the bookmark `_GoBack`.
fn last_edit(document: &Document) -> Option<(Paragraph, Range<usize>)> {
    let start = document.bookmark(LAST_EDIT)?.start;
    let following =
        || std::iter::successors(start.next(), |node| node.next()).find_map(Node::first_paragraph);
    let host = start.host().or_else(following)?;
    let (paragraph, mut text, mut range) = (View::Final.paragraph(host)?, String::new(), 0..0);
    paragraph.walk(document, View::Final, |inline| {
        inline.push_text(&mut text);
        if inline.kind == Kind::Marker
            && crate::document::wml::range_key(inline.node)
                == crate::document::wml::range_key(start)
        {
            range = if inline.node == start {
                text.len()
            } else {
                range.start
            }..text.len();
        }
    });
    Some((paragraph, range))
}

#[derive(Deserialize)]
pub struct ReadSelection {
    file: Option<String>,
}

pub fn read_selection(toolbox: &mut Toolbox, arguments: ReadSelection) -> Result<Reply> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Selection {
        file: Name,
        para_id: ParaId,
        selected_text: String,
        paragraph_text: String,
        before: String,
        after: String,
    }
    let source = toolbox.reviewed(arguments.file.as_deref())?;
    let document = &source.document;
    let at_cursor = toolbox.cursors.get(&source.file).and_then(|cursor| {
        let found = View::Final.paragraph(document.paragraph(cursor.paragraph)?)?;
        let summary = found.summary(document);
        let range = cursor.selection.as_ref().and_then(|(words, start)| {
            let now = summary
                .haystack
                .text
                .match_indices(words.as_str())
                .map(|(offset, _)| offset)
                .min_by_key(|offset| offset.abs_diff(*start))?;
            Some(now..now + words.len())
        });
        Some((found, range.unwrap_or(0..0)))
    });
    let start = || {
        Outline::of(document, View::Final)
            .paragraphs()
            .next()
            .map(|(_, first)| (first.clone(), 0..0))
    };
    let (found, range) = at_cursor
        .or_else(|| last_edit(document))
        .or_else(start)
        .ok_or_else(|| {
            Code::InvalidTarget.error(
                "the document has no paragraph",
                "Add one with appendParagraph.",
            )
        })?;
    let summary = found.summary(document);
    let text = &summary.haystack.text;
    let (before, after) = surroundings(text, &range, 2_000);
    let (selected_text, paragraph_text) =
        (excerpt(&text[range.clone()], 8_000), excerpt(text, 16_000));
    Reply::json(&Selection {
        para_id: document.paragraph_id(&found, View::Final),
        file: source.file,
        selected_text,
        paragraph_text,
        before: before.into(),
        after: after.into(),
    })
}
