//! Comment threads, each with the words that it is anchored to.

use super::places::Places;
use rustc_hash::FxHashMap;

use super::LONGEST_QUOTE;
use super::lines::{one_line, whereabouts};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::comments::Comment;
use crate::document::ids::ParaId;
use crate::document::view::View;
use crate::error::excerpt;
use crate::text::inline;

#[derive(Default)]
struct Anchored {
    /// Of the comment's first marker, among all comments.
    order: usize,
    paragraph: Option<ParaId>,
    text: String,
    deleted: String,
}

/// What each comment's range covers, by the comment's id. Ranges overlap, and cross paragraphs and cells.
fn anchors(document: &Document) -> FxHashMap<&str, Anchored> {
    let mut anchors: FxHashMap<&str, Anchored> = FxHashMap::default();
    for root in document.story_parts() {
        let mut open: Vec<&str> = Vec::new();
        for node in root.content() {
            let id = || node.attribute("w:id").unwrap_or("");
            let piece = match node.name() {
                "w:commentRangeStart" | "w:commentReference" => {
                    let order = anchors.len();
                    let anchor = anchors.entry(id()).or_insert_with(|| Anchored {
                        order,
                        ..Anchored::default()
                    });
                    anchor.paragraph = anchor.paragraph.or(node.host().map(ParaId::of));
                    if node.is("w:commentRangeStart") {
                        open.push(id())
                    } else {
                        open.retain(|known| *known != id())
                    }
                    continue;
                }
                "w:commentRangeEnd" => {
                    open.retain(|known| *known != id());
                    continue;
                }
                _ if open.is_empty() => continue,
                "w:p" => " ".to_owned(),
                "m:oMath" => inline::text_of(document, node),
                _ if node.ancestor("m:oMath").is_some() => continue,
                _ if node.parent().is_some_and(|parent| parent.is("w:r")) => {
                    inline::text_of(document, node)
                }
                _ => continue,
            };
            let is_shown = View::Final.reaches(node);
            for id in &open {
                let anchor = anchors.entry(id).or_default();
                let text = if is_shown {
                    &mut anchor.text
                } else {
                    &mut anchor.deleted
                };
                if text.len() < 4 * LONGEST_QUOTE && !(node.is("w:p") && text.is_empty()) {
                    *text += &piece;
                }
            }
        }
    }
    anchors
}

pub fn said(document: &Document, comment: &Comment) -> String {
    let paragraphs = comment.node.content().filter(|node| node.is("w:p"));
    let lines: Vec<String> = paragraphs
        .map(|paragraph| Paragraph::single(paragraph.id()).text(document, View::Final))
        .collect();
    lines.join("\n").trim().to_owned()
}

/// A comment or a reply that is anchored in the text.
pub struct Remark {
    pub id: String,
    pub author: String,
    pub text: String,
    pub paragraph: ParaId,
}

/// In the order of the text.
pub fn remarks(document: &Document) -> Vec<Remark> {
    let threads = document.comment_threads();
    if threads.is_empty() {
        return Vec::new();
    }
    let (anchors, mut all) = (anchors(document), Vec::new());
    for thread in &threads {
        if let Some(&Anchored {
            order,
            paragraph: Some(paragraph),
            ..
        }) = anchors.get(thread.root.id())
        {
            let remark = |own: &Comment| Remark {
                id: own.id().to_owned(),
                author: own.author().to_owned(),
                text: said(document, own),
                paragraph,
            };
            all.extend(thread.comments().map(|own| (order, remark(own))));
        }
    }
    all.sort_by_key(|(order, _)| *order);
    all.into_iter().map(|(_, remark)| remark).collect()
}

fn quoted(document: &Document, comment: &Comment) -> String {
    one_line(&format!(
        "{}: \"{}\"",
        comment.author(),
        excerpt(&said(document, comment), 8_000)
    ))
}

/// A line for each thread, with its replies below it, in the order of the text.
pub fn lines(document: &Document) -> Vec<String> {
    let (anchors, mut threads, nowhere) = (
        anchors(document),
        document.comment_threads(),
        Anchored::default(),
    );
    threads.sort_by_key(|thread| {
        anchors
            .get(thread.root.id())
            .map_or(usize::MAX, |anchor| anchor.order)
    });
    let places = Places::new(document);
    let lines = threads.iter().map(|thread| {
        let (root, anchor) = (
            &thread.root,
            anchors.get(thread.root.id()).unwrap_or(&nowhere),
        );
        let quote = if anchor.text.trim().is_empty() && !anchor.deleted.is_empty() {
            format!("{{--{}--}}", anchor.deleted)
        } else {
            anchor.text.clone()
        };
        let facts = whereabouts(
            anchor.paragraph,
            root.moment(),
            Some(if root.is_resolved() {
                "resolved"
            } else {
                "open"
            }),
        );
        let clause = places.suffix(anchor.paragraph);
        let replies: String = thread
            .replies
            .iter()
            .map(|reply| {
                format!(
                    "\n  Reply by {} #{}{}",
                    quoted(document, reply),
                    reply.id(),
                    whereabouts(None, reply.moment(), None)
                )
            })
            .collect();
        format!(
            "[Comment #{}] {} (anchored to: \"{}\"){facts}{clause}{replies}",
            root.id(),
            quoted(document, root),
            one_line(&excerpt(&quote, LONGEST_QUOTE))
        )
    });
    lines.collect()
}
