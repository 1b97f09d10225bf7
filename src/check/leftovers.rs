//! What a finished draft no longer has: blanks, comments, pending changes, and hidden or highlighted text.

use rustc_hash::FxHashSet;

use super::{Checker, Fault, Severity};
use crate::document::view::View;
use crate::inspect::changes::describe;
use crate::inspect::places::Places;
use crate::inspect::threads::said;
use crate::resolve::styles::Styles;
use crate::text::blanks::{Blank, blanks};
use crate::text::changes::real_changes;
use crate::text::inline::text_of_control;
use crate::text::ranges::{RangeKind, Ranges};

/// The lines of a signature block are meant to stay empty.
const SIGNING: [&str; 7] = ["by", "sign", "name", "print", "title", "date", "witness"];

pub fn placeholders(checker: &mut Checker) {
    let document = checker.document;
    let mut prompts = FxHashSet::default();
    if document.may_contain("w:showingPlcHdr") {
        let unfilled = document
            .controls()
            .filter(|own| own.shows_placeholder() && own.stands_in(View::Final));
        for control in unfilled {
            let (text, _) = text_of_control(document, control, View::Final);
            checker.report_at(
                Fault::Placeholder,
                Severity::Error,
                control.0,
                &text,
                "A content control still shows its prompt.".into(),
            );
            prompts.extend(
                control
                    .paragraphs()
                    .first()
                    .map(|own| (own.id(), text.trim().to_owned())),
            );
        }
    }
    for (paragraph, summary) in checker.lines {
        let text = &summary.haystack.text;
        for (blank, bytes) in blanks(text).filter(|(_, bytes)| {
            !prompts.contains(&(paragraph.mark, text[bytes.clone()].to_owned()))
        }) {
            let lead = text[..bytes.start]
                .rsplit(['\t', '\n', '_'])
                .next()
                .unwrap_or("")
                .trim()
                .to_lowercase();
            let (severity, message) = match blank {
                Blank::Tag => (Severity::Error, "A template's tag was not filled."),
                Blank::Prompt => (
                    Severity::Warning,
                    "This looks like a prompt or a drafting note.",
                ),
                Blank::Line
                    if lead.len() < 24
                        && (lead.is_empty() || SIGNING.iter().any(|own| lead.starts_with(own))) =>
                {
                    (Severity::Hint, "A line is blank, perhaps for signing.")
                }
                Blank::Line => (Severity::Warning, "A blank was not filled."),
            };
            checker.report(
                Fault::Placeholder,
                severity,
                paragraph,
                bytes,
                message.into(),
            );
        }
    }
}

pub fn review(checker: &mut Checker) {
    let document = checker.document;
    let ranges = std::cell::LazyCell::new(|| Ranges::of(document));
    // A deleted clause has the number that it had.
    let places = Places::new(document);
    for thread in document.comment_threads() {
        let start = ranges
            .get(RangeKind::Comment, thread.root.id())
            .map_or(document.body(), |[(start, _), _]| document.node(start));
        let message = format!(
            "Comment #{} by {} is still there.",
            thread.root.id(),
            thread.root.author()
        );
        checker.report_at(
            Fault::Leftover,
            Severity::Warning,
            start,
            &said(document, &thread.root),
            message,
        );
        if let Some((finding, host)) = checker.findings.last_mut().zip(start.host()) {
            finding.label = places.label_at(host);
        }
    }
    let mut pending = if document.has_revisions() {
        real_changes(document)
    } else {
        Vec::new()
    };
    // The halves of a replacement or a move are one finding.
    let mut groups = rustc_hash::FxHashSet::default();
    pending.retain(|change| groups.insert(change.group));
    for change in pending {
        let described = describe(document, &change);
        let place = described
            .para_id
            .and_then(|id| document.paragraph(id))
            .unwrap_or(document.body());
        let message = format!(
            "Change #{} ({} by {}) is pending.",
            change.id(),
            described.kind,
            change.author()
        );
        checker.report_at(
            Fault::Leftover,
            Severity::Warning,
            place,
            &described.text,
            message,
        );
        if let Some(finding) = checker.findings.last_mut() {
            finding.label = places.label_at(place);
        }
    }
    if !document.may_contain("w:vanish") && !document.may_contain("w:highlight") {
        return;
    }
    let styles = Styles::new(document);
    let blanks = checker
        .findings
        .iter()
        .filter(|own| own.code == Fault::Placeholder);
    let blanks = FxHashSet::from_iter(blanks.map(|own| own.para_id));
    for (paragraph, _) in checker.lines {
        let (mark, mut found) = (
            document.node(paragraph.mark),
            [String::new(), String::new()],
        );
        paragraph.walk(document, View::Final, |inline| {
            if let Some(run) = inline.run.filter(|_| inline.text_length() > 0) {
                let format = styles.run(run, mark, View::Final);
                match (format.hidden, format.highlight) {
                    (true, _) => inline.push_text(&mut found[0]),
                    (false, Some(_)) => inline.push_text(&mut found[1]),
                    _ => {}
                }
            }
        });
        // Filling a blank takes its highlight off.
        if blanks.contains(&document.paragraph_id(paragraph, View::Final)) {
            found[1].clear();
        }
        for (text, (how, remedy)) in found
            .iter()
            .zip([
                ("hidden", ""),
                ("highlighted", " removeRunFormat takes that off."),
            ])
            .filter(|(text, _)| !text.trim().is_empty())
        {
            checker.report_at(
                Fault::Leftover,
                Severity::Warning,
                mark,
                text,
                format!("Some text is {how}.{remedy}"),
            );
        }
    }
}
