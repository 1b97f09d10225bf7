//! References to nothing, and fields that no longer show what they should.

use rustc_hash::FxHashSet;

use super::{Checker, Fault, Severity};
use crate::clauses::ties::{Meaning, Tie, ties};
use crate::document::link::Link;
use crate::document::view::View;
use crate::error::excerpt;
use crate::ops::fields::audit::{Standing, audit, stale_contents};
use crate::xml::Node;

/// The clause's title, if the citation gives one that has no word of it, nor of the clause's text.
fn other_title(checker: &Checker, tie: &Tie, position: usize, is_doubled: bool) -> Option<String> {
    let (document, clauses) = (checker.document, &checker.map.clauses);
    let is_title = |text: &&str| {
        text.split(' ')
            .all(|word| word.len() < 4 || word.starts_with(char::is_uppercase))
    };
    let cited = tie.cited.title.as_deref().filter(is_title)?.to_lowercase();
    let texts = checker.map.lineage(position).map(|own| {
        clauses[own]
            .paragraph
            .summary(document)
            .haystack
            .text
            .to_lowercase()
    });
    let said: String = texts.collect();
    let mut words = cited
        .split(|sign: char| !sign.is_alphabetic())
        .filter(|word| word.len() > 3)
        .peekable();
    let is_foreign = words.peek().is_some() && words.all(|word| !said.contains(word));
    clauses[position]
        .title(document)
        .filter(|own| (is_foreign || is_doubled) && is_title(&own.as_str()))
}

pub fn typed(checker: &mut Checker) {
    let map = checker.map;
    let all = ties(checker.document, map);
    let confirmed = all.iter().filter(|own| own.is_confirmed);
    let confirmed =
        FxHashSet::from_iter(confirmed.map(|own| (own.paragraph.mark, own.written.clone())));
    for tie in all {
        // Its paragraph cites that number under its real title too.
        let is_doubled =
            !tie.is_confirmed && confirmed.contains(&(tie.paragraph.mark, tie.written.clone()));
        let cited = format!("{:?} {}", tie.noun, tie.written).replace("Sign", "§");
        let titled = tie.titled.map(|own| {
            format!(
                " The clause with that title is {}.",
                map.clauses[own].label()
            )
        });
        let (severity, message) = match (&tie.meaning, titled) {
            (Meaning::Clause { position, .. }, None) => {
                match other_title(checker, &tie, *position, is_doubled) {
                    Some(title) => (
                        Severity::Warning,
                        format!(
                            "{cited} is titled \"{title}\", and no clause has the title that is cited."
                        ),
                    ),
                    None => continue,
                }
            }
            (Meaning::Clause { .. }, Some(titled)) => (
                Severity::Warning,
                format!("{cited} has another title.{titled}"),
            ),
            (Meaning::Nothing, titled) => {
                // An attachment may be a file of its own, unless others of its kind are in this one.
                let may_be_apart = tie.noun.is_attachment()
                    && !map.clauses.iter().any(|own| own.noun == Some(tie.noun));
                let severity = match (tie.is_sure, may_be_apart) {
                    (true, false) => Severity::Error,
                    (true, true) => Severity::Warning,
                    (false, _) => Severity::Hint,
                };
                (
                    severity,
                    format!(
                        "This document has no {cited}.{}",
                        titled.unwrap_or_default()
                    ),
                )
            }
        };
        checker.report(
            Fault::BrokenReference,
            severity,
            &tie.paragraph,
            tie.cited.bytes,
            message,
        );
    }
}

pub fn fields(checker: &mut Checker) {
    let document = checker.document;
    let all = audit(document);
    for own in &all {
        let (start, code) = (
            document.node(own.field.start),
            excerpt(own.field.source.trim(), 80),
        );
        match &own.standing {
            Standing::Current => {}
            Standing::Broken => checker.report_at(
                Fault::BrokenReference,
                Severity::Error,
                start,
                &own.shown,
                format!("What the field {{{code}}} refers to is gone."),
            ),
            Standing::Stale(text) => {
                let severity = if own.target.is_some() || own.field.code.name == "SEQ" {
                    Severity::Error
                } else {
                    Severity::Warning
                };
                checker.report_at(
                    Fault::StaleField,
                    severity,
                    start,
                    &own.shown,
                    format!(
                        "The field {{{code}}} should read \"{}\". Run updateFields.",
                        excerpt(text, 80)
                    ),
                );
            }
        }
    }
    if all.iter().any(|own| own.field.code.name == "TOC") {
        for start in stale_contents(document) {
            checker.report_at(
                Fault::StaleField,
                Severity::Warning,
                document.node(start),
                "",
                "The table of contents does not list the headings as they are. Run updateFields."
                    .into(),
            );
        }
    }
    let names: rustc_hash::FxHashSet<String> = document
        .bookmarks()
        .map(|own| own.name.to_lowercase())
        .collect();
    let elements = document
        .may_contain("w:hyperlink")
        .then(|| document.story_parts().flat_map(Node::content));
    let elements = elements
        .into_iter()
        .flatten()
        .filter(|node| node.is_link() && View::Final.has_content(*node));
    let coded = all.iter().filter_map(|own| {
        Some((
            document.node(own.field.start),
            Link::of_code(&own.field.code)?,
        ))
    });
    for (node, link) in elements
        .map(|node| (node, Link::of(document, node)))
        .chain(coded)
    {
        // A table of contents is reported as a whole, and Word knows the top of the document without a bookmark.
        let anchor = link.anchor.filter(|name| {
            link.address.is_empty()
                && !name.is_empty()
                && name != "_top"
                && !name.starts_with("_Toc")
        });
        if let Some(name) = anchor.filter(|name| !names.contains(&name.to_lowercase())) {
            let text: String = node
                .descendants()
                .filter(|own| own.is("w:t"))
                .map(Node::text)
                .collect();
            checker.report_at(
                Fault::BrokenReference,
                Severity::Warning,
                node,
                &text,
                format!(
                    "The link leads to the bookmark `{}`, which is gone.",
                    excerpt(&name, 80)
                ),
            );
        }
    }
}
