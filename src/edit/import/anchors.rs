//! The bookmarks and comments of imported content. They go in last, by their offsets in the text.

use crate::document::view::Pending;
use crate::edit::Anchor;
use crate::text::diff::{Typography, hunks, shifted};
use crate::xml::{Node, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Comments, Import, Origin};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::bookmarks::LAST_EDIT;
use crate::document::view::View;
use crate::edit::Editor;
use crate::error::Result;
use crate::text::ranges::{RangeKind, Ranges, Spot};

/// Word's limit on a bookmark's name, less room for a number.
const LONGEST_STEM: usize = 34;

pub fn new_bookmarks<'s>(
    source: &'s Document,
    target: &Document,
    origin: Origin,
    others: &[Import],
) -> FxHashMap<&'s str, String> {
    let theirs: Vec<&str> = source
        .bookmarks()
        .map(|bookmark| bookmark.name)
        .filter(|name| *name != LAST_EDIT)
        .collect();
    if theirs.is_empty() {
        return FxHashMap::default();
    }
    let own: FxHashSet<String> = target
        .bookmarks()
        .map(|bookmark| bookmark.name)
        .chain(
            others
                .iter()
                .flat_map(|other| other.bookmarks.values().map(String::as_str)),
        )
        .map(str::to_lowercase)
        .collect();
    let mut taken: FxHashSet<String> = theirs
        .iter()
        .map(|name| name.to_lowercase())
        .chain(own.iter().cloned())
        .collect();
    let name_here = |name: &'s str| match (own.contains(&name.to_lowercase()), origin) {
        (false, _) => Some((name, name.to_owned())),
        (true, Origin::Revision | Origin::Copy) => None,
        (true, Origin::Stranger) => {
            let stem: String = name.chars().take(LONGEST_STEM).collect();
            let mut numbered = (2..).map(|number| format!("{stem}_{number}"));
            Some((
                name,
                numbered.find(|free| taken.insert(free.to_lowercase()))?,
            ))
        }
    };
    theirs.into_iter().filter_map(name_here).collect()
}

impl<'s> Import<'s> {
    /// The ends of the source's comments, and of the bookmarks that are to come over.
    pub fn awaited_markers(&self) -> FxHashSet<NodeId> {
        if self.bookmarks.is_empty() && !self.source.has_comments() {
            return FxHashSet::default();
        }
        let (ranges, threads) = (Ranges::of(self.source), self.source.comment_threads());
        let bookmarks = self
            .source
            .bookmarks()
            .filter(|own| self.bookmarks.contains_key(own.name));
        let bookmarks = bookmarks.map(|own| ranges.markers(RangeKind::Bookmark, own.id()));
        let comments = threads
            .iter()
            .map(|thread| ranges.markers(RangeKind::Comment, thread.root.id()));
        bookmarks.chain(comments).flatten().flatten().collect()
    }

    /// Where one of the source's ranges is in `document`, if that has its text.
    pub(super) fn locate(
        &self,
        document: &Document,
        ranges: &Ranges<'s>,
        kind: RangeKind,
        id: &'s str,
    ) -> Option<Anchor> {
        let spots = ranges.get(kind, id)?;
        let [start, end] = ranges.markers(kind, id);
        let places = [start.or(end), end.or(start)].map(|marker| {
            self.places
                .get(&marker?)
                .copied()
                .filter(|place| document.node(*place).is_attached())
        });
        if places != [None, None] {
            let [start, end] =
                [0, 1].map(|side| places[side].or(self.counterparts.get(&spots[side].0).copied()));
            return Some(Anchor::Nodes(start.or(end)?, end.or(start)?));
        }
        let [start, end] = spots.map(|spot| self.offset_here(document, spot));
        Some(Anchor::Offsets([start?, end?]))
    }

    fn offset_here(
        &self,
        document: &Document,
        (paragraph, offset): Spot,
    ) -> Option<(Paragraph, usize)> {
        let own = *self.counterparts.get(&paragraph)?;
        // It may have been merged from several.
        let whole = View::Final
            .paragraph(document.node(own))
            .filter(|whole| whole.mark == own);
        let whole = whole.unwrap_or(Paragraph::single(own));
        // The texts differ where a comparison ignores some differences.
        let (theirs, text) = (
            Paragraph::single(paragraph).summary(self.source),
            whole.summary(document),
        );
        let (theirs, text) = (&theirs.haystack.text, &text.haystack.text);
        let hunks = if theirs == text {
            Vec::new()
        } else {
            hunks(theirs, text, Typography::Exact)
        };
        let moved = shifted(&hunks, offset);
        let offset = if moved < text.len() {
            text.floor_char_boundary(moved)
        } else {
            moved
        };
        Some((whole, offset))
    }
}

impl Editor {
    /// A bookmark that the source has in new content went there with a move, so it leaves its place here.
    pub fn give_up_moved_bookmarks(&mut self, import: &mut Import<'_>) {
        let is_new = |paragraph: Node| {
            !View::Original.reaches(paragraph)
                || Pending::of(paragraph).inserted.is_some()
                    && !View::Original.has_content(paragraph)
                    && View::Final.has_content(paragraph)
        };
        let moved = import
            .source
            .bookmarks()
            .filter(|own| own.name != LAST_EDIT && own.start.host().is_some_and(is_new));
        let moved: FxHashSet<&str> = moved
            .map(|own| own.name)
            .filter(|name| !import.bookmarks.contains_key(name))
            .collect();
        if moved.is_empty() {
            return;
        }
        let ranges = Ranges::of(&self.document);
        let own = self
            .document
            .bookmarks()
            .filter(|own| moved.contains(own.name));
        let markers: Vec<NodeId> = own
            .flat_map(|own| ranges.markers(RangeKind::Bookmark, own.id()))
            .flatten()
            .collect();
        markers.into_iter().for_each(|marker| self.detach(marker));
        import
            .bookmarks
            .extend(moved.into_iter().map(|name| (name, name.to_owned())));
    }

    /// Adds the source's bookmarks and comments that this document lacks, wherever it has their text.
    pub fn import_anchors(&mut self, import: &mut Import<'_>, comments: Comments) -> Result<()> {
        let source = import.source;
        let ranges = std::cell::LazyCell::new(|| Ranges::of(source));
        let mut placed = FxHashSet::default();
        for bookmark in source.bookmarks().filter(|own| placed.insert(own.name)) {
            let Some(name) = import.bookmarks.get(bookmark.name) else {
                continue;
            };
            match import.locate(&self.document, &ranges, RangeKind::Bookmark, bookmark.id()) {
                Some(Anchor::Offsets(ends)) => self.add_bookmark(name, ends),
                Some(Anchor::Nodes(first, last)) => self.add_bookmark_around(name, [first, last]),
                _ => {}
            }
        }
        match comments {
            Comments::None => self.remove_all_comments().map(drop)?,
            _ if !source.has_comments() && !self.document.has_comments() => {}
            _ => self.import_comments(import, &ranges, comments)?,
        }
        import
            .places
            .drain()
            .for_each(|(_, place)| self.detach(place));
        Ok(())
    }
}
