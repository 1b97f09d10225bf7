//! All of an outline's text in one piece, so that each search in a batch need not visit every paragraph.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::matcher::Matcher;
use super::outline::{Item, Outline};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::xml::NodeId;

/// Past this, joining again costs less than looking at each.
const MOST_EDITED: usize = 256;

#[derive(Default)]
pub struct Joined(RefCell<Option<Text>>);

#[derive(Default)]
struct Text {
    folded: String,
    /// For each paragraph, where its text ends and its position in the outline.
    ends: Vec<(usize, usize)>,
    positions: FxHashMap<NodeId, usize>,
    /// The positions of the paragraphs that have changed since.
    edited: Vec<usize>,
}

impl Joined {
    pub fn note_edit(&self, paragraph: &Paragraph) {
        let mut known = self.0.borrow_mut();
        known.take_if(|text| text.edited.len() > MOST_EDITED);
        if let Some(text) = &mut *known {
            text.edited.extend(text.positions.get(&paragraph.mark));
        }
    }
}

impl Outline {
    fn join(&self, document: &Document) -> Text {
        let mut text = Text::default();
        for (position, paragraph) in self.paragraphs() {
            text.folded += paragraph.summary(document).haystack.folded();
            text.ends.push((text.folded.len(), position));
            text.positions.insert(paragraph.mark, position);
        }
        text
    }

    /// In order, the paragraphs of the final view that may have a match.
    pub fn candidates(&self, document: &Document, matcher: &Matcher) -> Vec<Paragraph> {
        let Some(finder) = matcher
            .finder()
            .filter(|finder| !finder.needle().is_empty())
        else {
            return self
                .paragraphs()
                .map(|(_, paragraph)| paragraph.clone())
                .collect();
        };
        let mut known = self.joined.0.borrow_mut();
        let text = known.get_or_insert_with(|| self.join(document));
        let (mut positions, mut from) = (text.edited.clone(), 0);
        while let Some(offset) = finder.find(&text.folded.as_bytes()[from..]) {
            let (end, position) =
                text.ends[text.ends.partition_point(|(end, _)| *end <= from + offset)];
            positions.push(position);
            from = end;
        }
        positions.sort_unstable();
        positions.dedup();
        let paragraph = |position: usize| {
            if let Item::Paragraph(paragraph) = &self.entries[position].item {
                Some(paragraph.clone())
            } else {
                None
            }
        };
        positions.into_iter().filter_map(paragraph).collect()
    }
}
