//! Anchoring comments in the text.

pub mod threads;

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Editor, Point, refusal};
use crate::document::blocks::{Paragraph, Side};
use crate::document::revision::{Revision, is_cover, is_deletion};
use crate::document::styles::StyleKind;
use crate::document::view::View;
use crate::document::wml::run_of;
use crate::edit::inline::pieces::holders;
use crate::error::{Code, Result};
use crate::warning::Warn;
use crate::xml::{Element, Node, NodeId};

/// Where a new comment goes.
pub enum Anchor {
    Words(Paragraph, Range<usize>),
    /// From the start of one node to the end of another: runs, revisions or `w:p` elements.
    Nodes(NodeId, NodeId),
    /// From an offset in one paragraph's text to one in another's.
    Offsets([(Paragraph, usize); 2]),
}

/// What the primitives have changed, so that a comment can be anchored on it.
#[derive(Default)]
pub struct Touched {
    pub(super) blocks: Vec<NodeId>,
    pub(super) inlines: Vec<NodeId>,
    /// What had its properties changed, or stands where something was removed.
    pub(super) others: Vec<NodeId>,
}

pub(super) fn allows_comments(node: Node) -> bool {
    node.is_attached()
        && !node
            .ancestors()
            .any(|outer| matches!(outer.name(), "w:hdr" | "w:ftr"))
}

impl Editor {
    /// After settling, a comment can go only on the first of these paragraphs that is still there.
    pub fn touch_surviving(&mut self, paragraphs: Vec<NodeId>) {
        let first = paragraphs
            .into_iter()
            .find(|own| self.document.attached(*own).is_some());
        self.touched = Touched::default();
        self.touched.others.extend(first);
    }

    /// The new blocks; else the changed words of the first changed paragraph; else that paragraph.
    pub fn anchor_on_touched(&self) -> Result<Anchor> {
        let usable = |nodes: &[NodeId]| {
            nodes
                .iter()
                .map(|id| self.node(*id))
                .filter(|node| allows_comments(*node))
                .collect::<Vec<_>>()
        };
        let paragraphs = |node: Node| {
            node.descendants_where(|inner| !inner.is("w:p"))
                .filter(|inner| inner.is("w:p"))
                .map(Node::id)
                .collect::<Vec<_>>()
        };
        let new: Vec<NodeId> = usable(&self.touched.blocks)
            .into_iter()
            .flat_map(paragraphs)
            .collect();
        if let (Some(first), Some(last)) = (new.first(), new.last()) {
            return Ok(Anchor::Nodes(*first, *last));
        }
        let inlines = usable(&self.touched.inlines);
        if let Some(paragraph) = inlines.first().and_then(|first| first.host()) {
            let changed: Vec<Node> = paragraph
                .descendants_where(|node| !inlines.contains(&node))
                .filter(|node| inlines.contains(node))
                .collect();
            return Ok(Anchor::Nodes(
                changed[0].id(),
                changed[changed.len() - 1].id(),
            ));
        }
        let paragraph = usable(&self.touched.others)
            .into_iter()
            .find_map(|node| node.first_paragraph().or(node.host()));
        paragraph.map(|found| Anchor::Nodes(found.id(), found.id())).ok_or_else(|| {
            refusal("`comment` has nothing to be anchored on: nothing changed, or only a header or footer, where Word allows no comments", "Leave `comment` out, and use addComment.")
        })
    }

    /// Returns the comment's id.
    pub fn add_comment(&mut self, anchor: Anchor, text: &str) -> Result<i64> {
        let blocks = self.comment_blocks(text)?;
        self.add_whole_comment(anchor, &blocks)
    }

    /// `blocks` were built for the comments part.
    pub(in crate::edit) fn add_whole_comment(
        &mut self,
        anchor: Anchor,
        blocks: &[NodeId],
    ) -> Result<i64> {
        match &anchor {
            Anchor::Words(paragraph, _) => self.within(&paragraph.clone(), |editor| {
                editor.anchor_comment(anchor, blocks)
            }),
            _ => self.anchor_comment(anchor, blocks),
        }
    }

    fn anchor_comment(&mut self, anchor: Anchor, blocks: &[NodeId]) -> Result<i64> {
        let (first, last) = match anchor {
            Anchor::Nodes(first, last) => (first, last),
            Anchor::Offsets([start, end]) if allows_comments(self.node(start.0.mark)) => {
                let id = self.write_comment(blocks, None)?;
                let point = self.point_at(&start.0, start.1);
                self.put_marker("w:commentRangeStart", id, point);
                let point = self.point_at(&end.0, end.1);
                return self.close_comment(id, point).map(|()| id);
            }
            Anchor::Offsets([(start, _), (end, _)]) => (start.mark, end.mark),
            Anchor::Words(paragraph, range) => {
                let pieces = self.cut(&paragraph, [range.start, range.end].into_iter())?;
                let (mut visible, whole) = (
                    pieces.visible(&range).map(|index| pieces.all[index].node),
                    View::Final.id_holder(&self.document, &paragraph),
                );
                visible
                    .clone()
                    .next()
                    .zip(visible.next_back())
                    .unwrap_or((whole, whole))
            }
        };
        if !allows_comments(self.node(first)) {
            return Err(Code::InvalidTarget.error(
                "Word allows no comments in headers and footers",
                "Comment on a paragraph of the body instead.",
            ));
        }
        let id = self.write_comment(blocks, None)?;
        let end = if self.node(last).is("w:p") {
            Point {
                parent: last,
                next: None,
            }
        } else {
            self.point_by(last, Side::After)
        };
        self.close_comment(id, end)?;
        let start = if self.node(first).is("w:p") {
            self.start_of(first)
        } else {
            self.point_by(first, Side::Before)
        };
        self.put_marker("w:commentRangeStart", id, start);
        Ok(id)
    }

    /// Moves one end of some comments to where `place` is.
    pub(in crate::edit) fn move_comment_end(&mut self, ids: &[String], side: Side, place: NodeId) {
        let anchors = self.anchors_of(ids).into_iter();
        let (starts, ends): (Vec<_>, Vec<_>) =
            anchors.partition(|own| self.node(*own).is("w:commentRangeStart"));
        for anchor in if side == Side::Before { starts } else { ends } {
            let (anchor, mut point) = (
                self.isolate(&[anchor])[0],
                self.point_by(place, Side::Before),
            );
            if let Some(holder) = holders(self.node(place))
                .last()
                .filter(|_| self.node(anchor).is("w:r"))
            {
                point = self.point(holder.id(), Side::After);
            }
            if point.next != Some(anchor) {
                let point = self.outside_revisions(point);
                self.put(anchor, point);
            }
        }
    }

    /// Offsets pass over deleted words, so this puts one end of a new comment before those that are just before it.
    pub(in crate::edit) fn move_before_deletions(&mut self, id: &str, side: Side) {
        let name = if side == Side::Before {
            "w:commentRangeStart"
        } else {
            "w:commentRangeEnd"
        };
        let anchors = self.anchors_of(&[id.to_owned()]);
        let marker = anchors.into_iter().find(|own| self.node(*own).is(name));
        let first = marker.and_then(|own| {
            let before = std::iter::successors(self.node(own).previous(), |own| own.previous());
            before
                .take_while(|own| {
                    !own.is("w:pPr") && !View::Final.has_content(*own) || is_deletion(own.name())
                })
                .filter(|own| is_deletion(own.name()) || own.descendant("w:del").is_some())
                .last()
        });
        if let Some(first) = first.map(Node::id) {
            self.move_comment_end(&[id.to_owned()], side, first);
        }
    }

    /// A comment on its author's replacement would take in the words that a rival has put after the deletion.
    pub(in crate::edit) fn start_after_rivals(&mut self, id: &str, author: &str) {
        let anchors = self.anchors_of(&[id.to_owned()]);
        let start = anchors
            .iter()
            .map(|own| self.node(*own))
            .find(|own| own.is("w:commentRangeStart"));
        let within = std::iter::successors(start.and_then(Node::next), |own| own.next())
            .take_while(|own| !anchors.contains(&own.id()))
            .filter(|own| View::Markup.has_content(*own));
        let is_own = |node: &Node| Revision(*node).author() == Some(author);
        if let [cover, rivals @ .., last] = &Vec::from_iter(within)[..]
            && is_cover(*cover)
            && !rivals.is_empty()
            && rivals.iter().all(|own| own.is("w:ins") && !is_own(own))
            && last.is("w:ins")
            && is_own(last)
        {
            self.move_comment_end(&[id.to_owned()], Side::Before, last.id());
        }
    }

    /// A comment that came with inserted content goes if that is rejected, since it lives by its reference.
    pub(in crate::edit) fn mark_comment_inserted(&mut self, id: i64) {
        if !self.tracks() {
            return;
        }
        for anchor in self.anchors_of(&[id.to_string()]) {
            if self.node(anchor).is("w:commentReference") && !self.is_in_own_insertion(anchor) {
                let run = self.isolate(&[anchor])[0];
                self.wrap(run, "w:ins", &mut None);
            }
        }
    }

    /// Markers stay outside revisions, or they would go with them.
    fn put_marker(&mut self, name: &'static str, id: i64, point: Point) -> NodeId {
        let point = self.outside_revisions(point);
        let marker = self.build(point.parent, &Element::new(name).with("w:id", id));
        self.put(marker, point);
        self.note_anchors(marker);
        marker
    }

    /// The end of a comment's range, and its reference. That goes outside any control or simple field, whose content Word rewrites.
    fn close_comment(&mut self, id: i64, point: Point) -> Result<()> {
        let end = self.put_marker("w:commentRangeEnd", id, point);
        let outermost = holders(self.node(end)).last().map_or(end, Node::id);
        let reference = self.reference_run(Element::new("w:commentReference").with("w:id", id))?;
        let reference = self.build(end, &reference);
        self.put_beside(reference, outermost, Side::After);
        self.note_anchors(reference);
        Ok(())
    }

    fn reference_run(&mut self, content: Element) -> Result<Element> {
        let style = Element::valued(
            "w:rStyle",
            self.style_id("annotation reference", StyleKind::Character)?,
        );
        Ok(run_of(&Element::new("w:rPr").with_child(style), [content]))
    }

    /// Moves to `point` the anchors of each comment whose reference is in `roots`.
    pub(in crate::edit) fn move_comments(&mut self, roots: &[NodeId], point: Point) {
        let anchors = roots
            .iter()
            .flat_map(|root| self.node(*root).content())
            .filter(|node| node.anchors_comment());
        let anchors: Vec<Node> = anchors.collect();
        let referenced: FxHashSet<_> = anchors
            .iter()
            .filter(|node| node.is("w:commentReference"))
            .map(|node| node.attribute("w:id"))
            .collect();
        let anchors: Vec<NodeId> = anchors
            .into_iter()
            .filter(|node| referenced.contains(&node.attribute("w:id")))
            .map(Node::id)
            .collect();
        if !anchors.is_empty() {
            self.warnings.add(Warn::CommentMoved, "A comment was on a row, cell or note that is gone, and is now on the nearest paragraph. Remove it with deleteComment if it no longer applies.");
        }
        for anchor in anchors {
            let mut run = self.isolate(&[anchor])[0];
            if run.tree != point.parent.tree {
                self.detach(run);
                run = self.build(point.parent, &self.node(run).to_element());
                self.threads = None;
            }
            self.put(run, point);
        }
    }
}
