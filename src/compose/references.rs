//! New cross-references: a field, and a hidden bookmark on what it cites.

use std::ops::Range;

use crate::clauses::numbers::Heading;
use crate::document::Document;
use crate::document::blocks::{Block, Paragraph, Side};
use crate::document::field::{Code as FieldCode, code_stretches, rewrite_code};
use crate::document::view::View;
use crate::edit::inline::pieces::Pieces;
use crate::edit::{Editor, Reference, Shown, Span};
use crate::error::{Code, Result};
use crate::resolve::labels::Labels;
use crate::resolve::styles::Styles;
use crate::select::selector::Selector;
use crate::select::target::Target;
use crate::text::fields::fields;
use crate::text::matcher::Matcher;
use crate::text::outline::{Item, Outline};
use crate::text::ranges::{RangeKind, Ranges};
use crate::text::{OBJECT, PAGE_BREAK};
use rustc_hash::{FxHashMap, FxHashSet};

/// Above the numbers that Word gives its own, which a document that is joined later may bring.
const FIRST_NUMBER: u64 = 900_000_000;

fn code(bookmark: &str, shown: Shown, switches: &str) -> String {
    format!(
        " {} {bookmark} {switches}\\h ",
        if shown == Shown::Page {
            "PAGEREF"
        } else {
            "REF"
        }
    )
}

/// The field, whose result is filled in when the transaction ends. Words may be those of a paragraph that is yet to come.
pub fn cite(editor: &mut Editor, target: &Selector, shown: Shown) -> Result<Span> {
    let known = || {
        editor
            .document
            .bookmarks()
            .filter_map(|own| own.name.strip_prefix("_Ref")?.parse::<u32>().ok())
            .max()
            .map_or(0, u64::from)
    };
    let latest = editor
        .deferred
        .references
        .last()
        .map_or_else(|| known().max(FIRST_NUMBER), |own| own.number);
    let mut reference = Reference {
        number: latest + 1,
        words: String::new(),
        target: Some(target.clone()),
        shown,
    };
    match (target, target.resolve(&editor.document)) {
        (Selector::Text(_), _) => {}
        (Selector::Label(_), Err(error)) if error.code() == Code::InvalidTarget => {}
        (_, found) => mark(editor, &mut reference, found?)?,
    }
    let span = Span::field(code(&reference.bookmark(), shown, ""), "?");
    editor.deferred.has_new_fields = true;
    editor.deferred.references.push(reference);
    Ok(span)
}

/// The bytes of a caption up to the end of its number.
fn caption_label(document: &Document, paragraph: &Paragraph) -> Option<usize> {
    let numbers = Pieces::of(document, paragraph)
        .fields
        .into_iter()
        .filter(|field| FieldCode::parse(&field.code).name == "SEQ");
    numbers.map(|field| field.result.end).next()
}

/// A table or a picture is cited by its caption.
fn cited(document: &Document, target: Target) -> Result<Paragraph> {
    let caption = |block: Block, sides: [Side; 2]| {
        sides
            .into_iter()
            .find_map(|side| match document.block_beside(&block, side)? {
                Block::Paragraph(own) => caption_label(document, &own).map(|_| own),
                Block::Table(_) => None,
            })
    };
    if let Target::Item(Item::Table(table)) = target {
        return caption(Block::Table(table), [Side::Before, Side::After]).ok_or_else(|| {
            target.wrong_kind(
                "something with a caption",
                "Cite a paragraph, or give the table a caption.",
            )
        });
    }
    let own = target.whole(document).paragraph(document)?;
    let is_picture = own.text(document, View::Final).trim().chars().eq([OBJECT]);
    Ok(is_picture
        .then(|| caption(Block::Paragraph(own.clone()), [Side::After, Side::Before]))
        .flatten()
        .unwrap_or(own))
}

/// The bytes of a paragraph that a reference shows.
fn extent(document: &Document, paragraph: &Paragraph, shown: Shown) -> Range<usize> {
    let text = paragraph.text(document, View::Final);
    let is_margin = |own: char| own.is_whitespace() || own == PAGE_BREAK || own == OBJECT;
    let (start, end) = (
        text.len() - text.trim_start_matches(is_margin).len(),
        text.trim_end_matches(is_margin).len(),
    );
    let is_numbered = Styles::new(document)
        .list_membership(document.node(paragraph.mark), View::Final)
        .is_some();
    let typed = || {
        Heading::of_text(&text)
            .filter(|_| !is_numbered)
            .map(|own| text[..own.length].trim_end().trim_end_matches('.').len())
    };
    match (shown, caption_label(document, paragraph).or_else(typed)) {
        (Shown::Label, Some(label)) => start.min(label)..label,
        (Shown::Text, Some(label)) => {
            (text.len()
                - text[label..]
                    .trim_start_matches(|own: char| own.is_whitespace() || ".:–—-".contains(own))
                    .len())
            .min(end)..end
        }
        _ => start.min(end)..end,
    }
}

fn mark(editor: &mut Editor, reference: &mut Reference, target: Target) -> Result<()> {
    let paragraph = cited(&editor.document, target)?;
    let range = extent(&editor.document, &paragraph, reference.shown);
    if range.is_empty() && reference.shown != Shown::Page {
        return Err(Code::InvalidTarget.error(
            "the paragraph that `ref` names has no words to show",
            "Cite a heading, a clause or a caption, or send show: \"page\".",
        ));
    }
    reference.words = paragraph.text(&editor.document, View::Final)[range.clone()]
        .replace([OBJECT, PAGE_BREAK], "");
    editor.add_bookmark(
        &reference.bookmark(),
        [range.start, range.end].map(|offset| (paragraph.clone(), offset)),
    );
    reference.target = None;
    Ok(())
}

/// Words that are in several paragraphs mean the one heading, clause or caption among them, since text mentions those.
fn find(document: &Document, target: &Selector) -> Result<Target> {
    let (Selector::Text(text), Err(error)) = (target, target.resolve(document)) else {
        return target.resolve(document);
    };
    let (styles, matcher) = (Styles::new(document), Matcher::literal(text));
    let listings = fields(document)
        .into_iter()
        .filter(|field| field.code.name == "TOC");
    let listed: Vec<_> = listings
        .flat_map(|field| field.parts)
        .filter_map(|part| Some(document.node(part).host()?.id()))
        .collect();
    let mut found = Outline::of(document, View::Final).candidates(document, &matcher);
    found.retain(|own| {
        matcher.occurs_in(&own.summary(document).haystack) && !listed.contains(&own.mark)
    });
    if found.len() > 1 {
        found.retain(|own| {
            styles
                .heading_level(document.node(own.mark), View::Final)
                .is_some()
                || caption_label(document, own).is_some()
        });
    }
    match <[Paragraph; 1]>::try_from(found) {
        Ok([only]) => Ok(Target::Item(Item::Paragraph(only))),
        Err(_) => Err(error),
    }
}

/// Gives each new reference its bookmark. One to the label of a numbered paragraph asks Word for that number.
pub fn complete(editor: &mut Editor) -> Result<()> {
    let mut references = std::mem::take(&mut editor.deferred.references);
    if references.is_empty() {
        return Ok(());
    }
    for reference in &mut references {
        if let Some(target) = &reference.target {
            let found = find(&editor.document, target).map_err(|error| error.about("`ref`"))?;
            mark(editor, reference, found)?;
        }
    }
    let by_name: FxHashMap<String, &Reference> =
        references.iter().map(|own| (own.bookmark(), own)).collect();
    let (document, labels) = (&editor.document, Labels::of(&editor.document, View::Final));
    let (ranges, mut numbered, mut standing) = (
        Ranges::of(document),
        FxHashSet::default(),
        FxHashSet::default(),
    );
    for bookmark in document.bookmarks() {
        let Some((own, [start, end])) = by_name
            .get(bookmark.name)
            .zip(ranges.get(RangeKind::Bookmark, bookmark.id()))
        else {
            continue;
        };
        let label = View::Final
            .paragraph(document.node(start.0))
            .and_then(|paragraph| labels.get(paragraph.mark));
        standing.extend((start != end || own.words.is_empty()).then_some(own.number));
        numbered.extend(
            label
                .filter(|label| {
                    own.shown == Shown::Label && !label.is_bullet && !label.text.is_empty()
                })
                .map(|_| own.number),
        );
    }
    // Where the words cannot be worked out as Word would, they are at least those of the target.
    for field in fields(document) {
        match by_name.get(field.code.subject()) {
            Some(own) if !standing.contains(&own.number) => {
                return Err(Code::InvalidTarget.error(
                    "the batch removes the words that a `ref` cites",
                    "Cite a paragraph that stays.",
                ));
            }
            Some(own) if own.shown != Shown::Page => _ = editor.set_result(&field, &own.words)?,
            _ => {}
        }
    }
    for stretch in code_stretches(&editor.document.package) {
        let name = FieldCode::parse(&stretch.text).subject().to_owned();
        if by_name
            .get(&name)
            .is_some_and(|own| numbered.contains(&own.number))
        {
            rewrite_code(
                &mut editor.document.package,
                &stretch,
                &code(&name, Shown::Label, "\\w "),
            );
        }
    }
    Ok(())
}
