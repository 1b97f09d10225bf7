//! Edits that follow their paragraph to where another reviewer has moved it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::Document;
use crate::document::blocks::{Block, Paragraph, Side, beside};
use crate::document::revision::{
    Revision, is_deletion, is_on_mark, is_property_change, is_revision,
};
use crate::document::view::{Pending, View};
use crate::edit::inline::pieces::{Pieces, format_of, holders};
use crate::edit::revisions::recorder::{Recorder, Signed};
use crate::edit::{Editor, Span, Verdict};
use crate::error::Result;
use crate::resolve::styles::Styles;
use crate::text::OBJECT;
use crate::text::changes::{Change, Kind, changes};
use crate::text::diff::{Hunk, Typography, hunks, shifted};
use crate::xml::{Node, NodeId};

/// New words for some bytes of a paragraph's text.
type Rewording = Vec<(Range<usize>, Span)>;

/// A move of whole paragraphs, which others have edited in their old place.
pub struct EditedMove {
    pub signed: Signed,
    /// With the paragraphs that others have put among them.
    pub sources: Vec<NodeId>,
    /// For each, what the mover changed in its copy, in the text that the others have left.
    rewordings: Vec<Rewording>,
    last_copy: NodeId,
    revisions: FxHashSet<NodeId>,
}

fn is_by_another(node: Node, author: &str) -> bool {
    is_revision(node.name()) && Revision(node).author() != Some(author)
}

/// The mover's edits of a copy, on top of the others' edits of its source. `None` where the two meet.
fn rewording(document: &Document, source: Node, copy: Node, author: &str) -> Option<Rewording> {
    let (paragraph, mut edited) = (Paragraph::single(source.id()), String::new());
    paragraph.walk(document, View::Markup, |inline| {
        let mut around = inline.node.ancestors().take_while(|own| *own != source);
        if !around.any(|own| is_deletion(own.name()) && is_by_another(own, author)) {
            inline.push_text(&mut edited);
        }
    });
    let base = paragraph.text(document, View::Original);
    let moved = Paragraph::single(copy.id()).text(document, View::Final);
    // To delete what another moves is a conflict.
    if edited.is_empty() && !base.is_empty() {
        return None;
    }
    let [before, after] = [(source, View::Original), (copy, View::Final)]
        .map(|(own, view)| Pieces::in_view(document, &Paragraph::single(own.id()), view));
    // New words are carried as plain text, so they have to look like those that they replace or follow.
    let looks = |pieces: &Pieces, bytes: &Range<usize>| {
        let nodes = pieces
            .visible(bytes)
            .map(|index| document.node(pieces.all[index].node));
        Vec::from_iter(nodes.map(|own| (format_of(own), holders(own).count())))
    };
    let is_plain = |hunk: &Hunk| {
        let start = hunk
            .old
            .start
            .saturating_sub(usize::from(hunk.old.is_empty()));
        let model = looks(&before, &(start..start + 1));
        let new = looks(&after, &hunk.new);
        new.iter()
            .all(|own| model.first().is_none_or(|model| model == own))
            && after.fields.len() <= before.fields.len()
    };
    let others = hunks(&base, &edited, Typography::Exact);
    let carried = hunks(&base, &moved, Typography::Exact)
        .into_iter()
        .map(|own| {
            let meets = others
                .iter()
                .any(|other| other.old.start <= own.old.end && own.old.start <= other.old.end);
            let (start, words) = (shifted(&others, own.old.start), &moved[own.new.clone()]);
            (!meets && is_plain(&own) && !words.contains(OBJECT))
                .then(|| (start..start + own.old.len(), Span::plain(words)))
        });
    carried.collect()
}

/// The blocks from one paragraph to a later one.
fn stretch<'d>(first: Node<'d>, last: Node<'d>) -> Vec<Node<'d>> {
    let next = |own: &Node<'d>| beside(*own, Side::After).filter(|_| *own != last);
    std::iter::successors(Some(first), next).collect()
}

impl EditedMove {
    fn of<'d>(document: &'d Document, halves: &[&Change<'d>]) -> Option<Self> {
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
        let (moved, copies) = (paragraphs(Kind::MoveFrom), paragraphs(Kind::MoveTo));
        let mut sources = stretch(*moved.first()?, *moved.last()?);
        let is_edited = |paragraph: &Node| {
            paragraph
                .descendants()
                .any(|own| is_by_another(own, author))
        };
        let is_new = |block: &Node| {
            block.is("w:p")
                && Pending::of(*block)
                    .inserted
                    .is_some_and(|own| is_by_another(own, author))
        };
        // What another has added to the end of a clause is part of it.
        let styles = Styles::new(document);
        let level = |own: Node| {
            styles
                .list_membership(own, View::Markup)
                .map(|list| list.level)
        };
        let is_under = |own: &Node| {
            level(moved[0]).is_some_and(|outer| level(*own).is_none_or(|inner| inner > outer))
        };
        let next = |own: &Node<'d>| beside(*own, Side::After);
        let after = std::iter::successors(moved.last().and_then(next), next);
        sources.extend(after.take_while(|own| is_new(own) && is_under(own)));
        let is_plain_copy = |copy: &Node| {
            !is_edited(copy) && !copy.descendants().any(|own| is_property_change(own.name()))
        };
        let is_fit = sources.iter().any(is_edited)
            && sources.iter().filter(|own| !is_new(own)).eq(&moved)
            && moved.len() == copies.len()
            && stretch(copies[0], copies[copies.len() - 1]) == copies
            && copies.iter().all(is_plain_copy);
        let last_copy = copies.last().filter(|_| is_fit)?;
        beside(*last_copy, Side::After)?;
        let mut unpaired = copies.iter();
        let rewordings = sources.iter().map(|source| match is_new(source) {
            true => Some(Vec::new()),
            false => rewording(document, *source, *unpaired.next()?, author),
        });
        let inner = moved
            .iter()
            .chain(&copies)
            .flat_map(|own| own.descendants());
        let inner = inner.filter(|own| is_revision(own.name()) && !is_by_another(*own, author));
        let revisions = halves
            .iter()
            .flat_map(|half| half.revisions.iter().copied())
            .chain(inner);
        Some(EditedMove {
            signed: Signed::of(Pending::of(copies[0]).inserted?),
            rewordings: rewordings.collect::<Option<_>>()?,
            sources: sources.iter().map(|own| own.id()).collect(),
            last_copy: last_copy.id(),
            revisions: revisions.map(Node::id).collect(),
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
            .map(|own| Block::Paragraph(Paragraph::single(*own)));
        let (blocks, gap) = (
            Vec::from_iter(blocks),
            editor.document.gap_beside(&next, Side::Before),
        );
        Recorder { editor }.signing(&self.signed, |editor| {
            let copies = editor.move_blocks(&blocks, &gap)?;
            let reworded = copies.into_iter().zip(&self.rewordings);
            for (copy, words) in reworded.filter(|own| !own.1.is_empty()) {
                editor.replace_whole(&Paragraph::single(copy), words.clone())?;
            }
            Ok(())
        })
    }
}
