//! Edits that follow their paragraph to where another reviewer has moved it.

use rustc_hash::FxHashMap;

use crate::document::Document;
use crate::document::blocks::{Block, Paragraph, Side, beside};
use crate::document::revision::{Revision, is_deletion, is_on_mark, is_revision};
use crate::document::view::{Pending, View};
use crate::edit::revisions::recorder::{Recorder, Signed};
use crate::edit::{Editor, Verdict};
use crate::error::Result;
use crate::text::changes::{Change, Kind, changes};
use crate::xml::{Node, NodeId};

/// A move of whole paragraphs, which others have edited in their old place.
pub struct EditedMove {
    pub signed: Signed,
    pub sources: Vec<NodeId>,
    last_copy: NodeId,
    revisions: Vec<NodeId>,
}

impl EditedMove {
    fn of(document: &Document, halves: &[&Change]) -> Option<Self> {
        let author = halves[0].author();
        let paragraphs = |kind: Kind| {
            let own = halves.iter().filter(|half| half.kind == kind);
            let marks = own
                .flat_map(|half| &half.revisions)
                .filter(|own| is_on_mark(**own));
            let mut all = Vec::from_iter(marks.filter_map(|own| own.host()));
            all.dedup();
            all
        };
        let (sources, copies) = (paragraphs(Kind::MoveFrom), paragraphs(Kind::MoveTo));
        let is_anothers =
            |node: Node| is_revision(node.name()) && Revision(node).author() != Some(author);
        let is_edited = |paragraph: &Node| paragraph.descendants().any(is_anothers);
        // To delete what another moves is a conflict.
        let is_left = |paragraph: &Node| {
            let kept = |node: Node| !(is_deletion(node.name()) && is_anothers(node));
            Pending::of(*paragraph)
                .deleted
                .is_some_and(|own| !is_anothers(own))
                && (!is_edited(paragraph)
                    || paragraph.descendants_where(kept).any(|own| own.is("w:r")))
        };
        let text = |paragraph: &Node, view| Paragraph::single(paragraph.id()).text(document, view);
        let is_unchanged = sources
            .iter()
            .map(|own| text(own, View::Original))
            .eq(copies.iter().map(|own| text(own, View::Final)));
        let are_adjacent = sources
            .windows(2)
            .all(|pair| beside(pair[0], Side::After) == Some(pair[1]));
        let is_fit = sources.iter().any(is_edited)
            && sources.iter().all(is_left)
            && !copies.iter().any(is_edited)
            && is_unchanged
            && are_adjacent;
        let last_copy = copies.last().filter(|_| is_fit)?;
        beside(*last_copy, Side::After)?;
        let mut revisions: Vec<NodeId> = halves
            .iter()
            .flat_map(|half| &half.revisions)
            .map(|own| own.id())
            .collect();
        let covers = sources.iter().flat_map(|own| own.descendants());
        let covers = covers.filter(|own| own.is("w:moveFrom") && !is_anothers(*own));
        revisions.extend(covers.map(Node::id));
        Some(EditedMove {
            signed: Signed::of(halves[0].revisions[0]),
            sources: sources.iter().map(|own| own.id()).collect(),
            last_copy: last_copy.id(),
            revisions,
        })
    }

    pub fn all(document: &Document) -> Vec<Self> {
        if !document.may_contain("w:moveToRangeStart") {
            return Vec::new();
        }
        let (all, mut groups) = (
            changes(document),
            FxHashMap::<usize, Vec<&Change>>::default(),
        );
        for change in all
            .iter()
            .filter(|own| matches!(own.kind, Kind::MoveFrom | Kind::MoveTo))
        {
            groups.entry(change.group).or_default().push(change);
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|own| own.0);
        let found = groups
            .iter()
            .filter_map(|own| EditedMove::of(document, &own.1));
        found.collect()
    }

    /// Takes the move back and makes it again, so that the copy has the others' edits too.
    pub fn repeat(&self, editor: &mut Editor) -> Result<()> {
        let Some(next) = beside(editor.node(self.last_copy), Side::After) else {
            return Ok(());
        };
        let next = match next.is("w:p") {
            true => Block::Paragraph(Paragraph::single(next.id())),
            false => Block::Table(next.id()),
        };
        let mut revisions = editor.all_revisions();
        revisions.retain(|own| self.revisions.contains(own));
        editor.settle_some(&revisions, Verdict::Reject);
        let blocks = self
            .sources
            .iter()
            .filter_map(|own| View::Final.block(editor.node(*own)));
        let (blocks, gap) = (
            Vec::from_iter(blocks),
            editor.document.gap_beside(&next, Side::Before),
        );
        Recorder { editor }
            .signing(&self.signed, |editor| editor.move_blocks(&blocks, &gap))
            .map(drop)
    }
}
