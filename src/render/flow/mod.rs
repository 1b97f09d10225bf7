//! The review copy: a PDF in which the text is set afresh, with each comment thread under its paragraph.
//!
//! `compose` makes blocks of lines, `pages` deals them on to pages, `paint` draws those with genpdf,
//! and `finish` makes the file reproducible. Lengths are in points, from the top left.

mod compose;
mod finish;
mod lines;
mod pages;
mod paint;
mod paragraph;
mod typeface;

use std::collections::VecDeque;
use std::ops::Range;

use super::{Options, Rendered};
use crate::content::ContentReader;
use crate::document::Document;
use crate::document::color::Color;
use crate::document::section::Page;
use crate::document::view::View;
use crate::error::{Code, Error, Result};
use crate::warning::Warnings;
use compose::Composer;
use lines::Line;
use pages::Mark;
use typeface::{Pen, Typeface};

const MARGIN: f32 = 56.0;

pub fn flow_pdf(document: &Document, options: &Options) -> Result<Rendered> {
    let set = typeset(document, options.view, options.changed_only)?;
    let painted = paint::paint(&set.pages, set.page)?;
    let bytes = finish::finish(&painted, &options.title(document), options.now)
        .ok_or_else(|| failure("its objects are not as expected"))?;
    Ok(Rendered {
        files: Vec::new(),
        bytes,
        pages: Some(set.pages.len()),
        warnings: set.warnings,
    })
}

struct Typeset {
    pages: Vec<Vec<Mark>>,
    page: Page,
    warnings: Warnings,
}

fn typeset(document: &Document, view: View, changed_only: bool) -> Result<Typeset> {
    let reader = ContentReader::new(document, view);
    let page = paper(Page::of(reader.sections.first().copied()));
    let mut composer = Composer {
        reader,
        typeface: Typeface::new()?,
        changed_only,
        skipped: None,
    };
    let blocks = composer.document(page);
    let (typeface, mut warnings) = (composer.typeface, composer.reader.warnings);
    let mut pages = pages::paginate(blocks, page);
    let count = pages.len();
    for (marks, number) in pages.iter_mut().zip(1..) {
        let text = format!("Page {number} of {count}");
        marks.push(Mark::Text {
            x: (page.width - typeface.width(&text, Pen::ASIDE)) / 2.0,
            baseline: page.height - MARGIN / 2.0,
            pen: Pen::ASIDE,
            text,
        });
    }
    typeface.report(&mut warnings);
    Ok(Typeset {
        pages,
        page,
        warnings,
    })
}

/// The document's own paper, unless it is too small or too large to review on.
fn paper(own: Page) -> Page {
    let is_usual = |length: f32| (400.0..=1200.0).contains(&length);
    let size = if is_usual(own.width) && is_usual(own.height) {
        own
    } else {
        Page::of(None)
    };
    Page {
        top: MARGIN,
        right: MARGIN,
        bottom: MARGIN,
        left: MARGIN,
        ..size
    }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Code::TransformationFailed.error(
        format!("cannot write the PDF: {cause}"),
        "Convert to HTML instead.",
    )
}

/// What is dealt on to pages.
enum Block {
    /// Dropped at the top of a page.
    Space(f32),
    PageBreak,
    Line(Line),
    Row(Row),
}

/// Boxes side by side: a table's row, or the one box of a comment thread. It can break between pages.
struct Row {
    cells: Vec<Cell>,
    /// If it does not break.
    height: f32,
}

struct Cell {
    span: Range<f32>,
    blocks: VecDeque<Block>,
    /// Top, right, bottom and left.
    borders: [bool; 4],
    color: Color,
}

#[cfg(test)]
mod tests;
