//! The paragraphs that a transaction changed, found without reading the others.

use std::cell::LazyCell;
use std::rc::Rc;

use serde::Serialize;

use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::ids::ParaId;
use crate::document::view::{Pending, View};
use crate::error::excerpt;
use crate::resolve::labels::Labels;
use crate::resolve::styles::Styles;
use crate::xml::{Node, NodeId, Version};

/// How many characters come before the first change, where a long paragraph is cut.
const LEAD: usize = 120;

/// A write's reply seldom has room for more paragraphs, so the clauses after them are not counted for it.
const USUALLY_SHOWN: usize = 20;

const REMOVED_FIRST: usize = 4;

#[derive(Serialize)]
pub struct Changed {
    id: ParaId,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    text: String,
    /// It was deleted without tracking, so this is how it read before.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    removed: bool,
}

pub struct Difference<'a> {
    before: &'a Document,
    after: &'a Document,
    /// Each mark, with whether only `before` has it.
    marks: Vec<(NodeId, bool)>,
}

impl<'a> Difference<'a> {
    /// `after` is a clone of `before`, edited after `since`.
    pub fn new(before: &'a Document, after: &'a Document, since: Version) -> Self {
        let is_changed = |node: Node| node.version() > since && !node.is("mc:Fallback");
        // Writing a paragraph's id into its tag changes nothing that a reader sees.
        let differs = |node: Node| {
            node.children().any(is_changed)
                || before
                    .attached(node.id())
                    .is_none_or(|former| former.children().count() != node.children().count())
        };
        let (mut changed, mut removed) = (Vec::new(), Vec::new());
        for node in after
            .story_parts()
            .flat_map(|root| root.descendants_where(is_changed))
            .filter(|node| is_changed(*node))
        {
            if node.is("w:p") {
                let is_separator = node
                    .parent()
                    .is_some_and(|note| note.attribute("w:type").is_some());
                changed.extend((!is_separator && differs(node)).then_some((node.id(), false)));
            } else if let Some(former) = before.attached(node.id()) {
                let gone = former
                    .children()
                    .filter(|child| after.attached(child.id()).is_none());
                let paragraphs = gone.flat_map(Node::content).filter(|inner| {
                    inner.is("w:p") && after.paragraph(ParaId::of(*inner)).is_none()
                });
                removed.extend(paragraphs.map(|paragraph| (paragraph.id(), true)));
            }
        }
        // The caller knows what it removed, so a few of those show that it was the right ones.
        removed.sort_by_key(|own| !View::Markup.has_content(before.node(own.0)));
        let mut later = removed.split_off(removed.len().min(REMOVED_FIRST));
        // Many paragraphs may have changed only in what no text shows, and they must not crowd out the others.
        if changed.len() > USUALLY_SHOWN {
            let text = |document, mark| Paragraph::single(mark).text(document, View::Markup);
            let reads_otherwise = |(mark, _): &mut (NodeId, bool)| {
                before.attached(*mark).is_none() || text(before, *mark) != text(after, *mark)
            };
            removed.extend(changed.extract_if(.., reads_otherwise).take(USUALLY_SHOWN));
        } else {
            removed.append(&mut changed);
        }
        removed.append(&mut later);
        removed.append(&mut changed);
        Difference {
            before,
            after,
            marks: removed,
        }
    }

    pub fn count(&self) -> usize {
        self.marks.len()
    }

    /// In the markup view, after a few of the removed ones. Each is cut to about `longest` characters, from its first change.
    pub fn paragraphs(&self, longest: usize) -> impl Iterator<Item = Changed> {
        let documents = [self.after, self.before];
        let styles = documents.map(|document| LazyCell::new(move || Styles::new(document)));
        let originals =
            documents.map(|document| LazyCell::new(move || Labels::of(document, View::Markup)));
        let first = self
            .marks
            .iter()
            .take(USUALLY_SHOWN)
            .filter(|own| !own.1)
            .map(|own| own.0);
        let leading =
            LazyCell::new(move || Rc::new(Labels::as_far_as(self.after, first.collect())));
        self.marks
            .iter()
            .enumerate()
            .map(move |(index, &(mark, removed))| {
                let (side, document) = (usize::from(removed), documents[usize::from(removed)]);
                let read =
                    |document: &Document| Paragraph::single(mark).text(document, View::Markup);
                let mut text = read(document);
                if text.chars().count() > longest && self.before.attached(mark).is_some() {
                    let former = read(self.before);
                    let same = text
                        .chars()
                        .zip(former.chars())
                        .take_while(|(new, old)| new == old)
                        .count();
                    if text != former && same > LEAD {
                        text = ['…']
                            .into_iter()
                            .chain(text.chars().skip(same - LEAD))
                            .collect();
                    }
                }
                let node = document.node(mark);
                let labels = styles[side].list_membership(node, View::Markup).map(|_| {
                    match Pending::of(node).deleted.is_none() && View::Final.reaches(node) {
                        true if index < USUALLY_SHOWN && !removed => Rc::clone(&leading),
                        true => Labels::of(document, View::Final),
                        false => Rc::clone(&originals[side]),
                    }
                });
                Changed {
                    id: ParaId::of(document.node(mark)),
                    label: labels.and_then(|labels| Some(labels.get(mark)?.text.clone())),
                    text: excerpt(&text, longest),
                    removed,
                }
            })
    }
}
