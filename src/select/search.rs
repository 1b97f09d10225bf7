//! Finding quoted words within a target, and saying why they are not there.

use std::ops::Range;

use super::selector::Selector;
use super::target::{self, Passage};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::view::View;
use crate::error::{Code, Error, Result, excerpt};
use crate::select::passages;
use crate::text::figures::FigureText;
use crate::text::matcher::{self, Matcher};
use crate::text::outline::Outline;
use crate::xml::Node;
use std::rc::Rc;

/// The text in `target`, or in every story.
pub fn scope(document: &Document, target: Option<&Selector>) -> Result<Vec<Passage>> {
    target.map_or_else(
        || Ok(target::passages(&Outline::of(document, View::Final))),
        |target| {
            Ok(target
                .resolve_all(document)?
                .iter()
                .flat_map(|own| own.passages(document))
                .collect())
        },
    )
}

/// The drawings with words in `target`, or in every story, each with its paragraph.
pub fn figures_in(
    document: &Document,
    target: Option<&Selector>,
) -> Result<Vec<(Paragraph, Rc<FigureText>)>> {
    let holder = target
        .filter(|target| !matches!(target, Selector::Style(_)))
        .map(|target| target.resolve(document))
        .transpose()?
        .map(|target| document.node(target.node()));
    let is_held =
        |drawing: Node| holder.is_some_and(|holder| drawing == holder || drawing.is_within(holder));
    let mut found = Vec::new();
    for Passage { paragraph, range } in scope(document, target)? {
        let texts = paragraph.figure_texts(document, View::Final).into_iter();
        found.extend(
            texts
                .filter(|text| range.is_none() || is_held(document.node(text.drawing)))
                .map(|text| (paragraph.clone(), text)),
        );
    }
    Ok(found)
}

impl Passage {
    pub fn holds(&self, found: &Range<usize>) -> bool {
        self.range
            .as_ref()
            .is_none_or(|range| range.start <= found.start && found.end <= range.end)
    }
}

pub fn no_match(document: &Document, searched: &[Passage], search: &str) -> Error {
    let mut error = passages::not_found(
        Code::NoMatch,
        document,
        searched.iter().map(|passage| &passage.paragraph),
        search,
    );
    // The quote may be right and the target wrong, as when a clause's number is on its heading.
    let (outline, matcher) = (Outline::of(document, View::Final), Matcher::literal(search));
    let elsewhere = outline.paragraphs().filter_map(|(_, paragraph)| {
        Some(passages::quote(
            document,
            paragraph,
            matcher
                .find(&paragraph.summary(document).haystack)
                .first()?,
        ))
    });
    let elsewhere: Vec<String> = elsewhere.take(3).collect();
    if !elsewhere.is_empty() {
        error.hint = format!(
            "Those words are outside the target, in {}. {}",
            elsewhere.join("; "),
            error.hint
        );
    }
    if let Some(unread) = document.blind_spots().sentences() {
        error.hint.extend([" ", &unread]);
    }
    error
}

/// The one place in `passages` that has `search`.
pub fn find_once(
    document: &Document,
    passages: &[Passage],
    search: &str,
) -> Result<(Paragraph, Range<usize>)> {
    let matcher = Matcher::new(
        search,
        matcher::Options::default(),
        &document.package.limits,
    )?;
    let in_passage = |passage: &Passage| {
        let found = matcher
            .find(&passage.paragraph.summary(document).haystack)
            .into_iter()
            .filter(|range| passage.holds(range));
        found
            .map(|range| (passage.paragraph.clone(), range))
            .collect::<Vec<_>>()
    };
    let mut found: Vec<_> = passages.iter().flat_map(in_passage).collect();
    match found.len() {
        0 => Err(no_match(document, passages, search)),
        1 => Ok(found.remove(0)),
        _ => Err(passages::ambiguous(
            document,
            &format!("\"{}\"", excerpt(search, 80)),
            &found,
            "Quote enough of the words around it to tell one from the others.",
        )),
    }
}
