//! Really removing things, for a direct edit and for accepting or rejecting alike, and tidying what that leaves.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::blocks::{Side, beside, container, is_container, is_filled_run, items};
use crate::document::control::Control;
use crate::document::revision::{is_deletion, is_insertion};
use crate::document::view::{Pending, View};
use crate::document::wml::range_key;
use crate::edit::Editor;
use crate::edit::properties::plain;
use crate::warning::Warn;
use crate::xml::{Node, NodeId};

/// Notes and comments whose references were in something that was removed.
#[derive(Default)]
pub struct Lost {
    notes: Vec<NodeId>,
    comments: FxHashSet<String>,
}

impl Editor {
    /// Removes a node. A range that has just one end in it keeps that end, where the node was.
    pub(in crate::edit) fn discard(&mut self, node: NodeId) {
        if self.node(node).parent().is_none() {
            return;
        }
        self.save_nested_comments(node);
        for inner in self.document.node(node).content() {
            match inner.name() {
                "w:footnoteReference" | "w:endnoteReference" => self
                    .lost
                    .notes
                    .extend(self.document.note(inner).map(Node::id)),
                "w:commentReference" => self
                    .lost
                    .comments
                    .extend(inner.attribute("w:id").map(str::to_owned)),
                _ => {}
            }
        }
        for marker in self.lasting_markers(node) {
            self.put_beside(marker, node, Side::Before);
        }
        self.detach(node);
    }

    /// The comments in the notes and text boxes of a run that is going move to where it was.
    fn save_nested_comments(&mut self, inline: NodeId) {
        let node = self.node(inline);
        if !self.document.has_comments() || node.ancestor("w:p").is_none() || !node.is_attached() {
            return;
        }
        let notes = node
            .content()
            .filter(|inner| inner.is_note_reference())
            .filter_map(|inner| self.document.note(inner));
        let stories: Vec<NodeId> = notes.chain(node.text_boxes()).map(Node::id).collect();
        let mut outermost = node;
        while let Some(outer) = outermost.parent().filter(|outer| !outer.is("w:p")) {
            outermost = outer;
        }
        let point = self.point(outermost.id(), Side::Before);
        self.move_comments(&stories, point);
    }

    /// Those of a table, a row or a cell that is going move to the nearest paragraph.
    fn save_comments(&mut self, item: NodeId) {
        let node = self.node(item);
        if node.is("w:p") || !self.document.has_comments() {
            return;
        }
        let level = [node]
            .into_iter()
            .chain(node.ancestors())
            .take_while(|outer| outer.is("w:tc") || !is_container(outer.name()));
        let host = level.into_iter().find_map(|outer| {
            let later = std::iter::successors(outer.next(), |next| next.next())
                .find_map(Node::first_paragraph);
            later.or_else(|| {
                std::iter::successors(outer.previous(), |next| next.previous())
                    .find_map(Node::first_paragraph)
            })
        });
        let notes = node
            .content()
            .filter(|inner| inner.is_note_reference())
            .filter_map(|inner| self.document.note(inner));
        let roots: Vec<NodeId> = notes.chain([node]).map(Node::id).collect();
        if let Some(host) = host.map(Node::id) {
            self.move_comments(&roots, self.start_of(host));
        }
    }

    /// The markers that outlive `root`: those whose other end is outside it, and those of comments.
    fn lasting_markers(&self, root: NodeId) -> Vec<NodeId> {
        let markers: Vec<_> = self
            .node(root)
            .content()
            .skip(1)
            .filter_map(|node| Some((node.id(), range_key(node)?)))
            .collect();
        let mut ends: FxHashMap<_, usize> = FxHashMap::default();
        markers
            .iter()
            .for_each(|(_, key)| *ends.entry(*key).or_default() += 1);
        markers
            .into_iter()
            .filter(|(_, key)| ends[key] == 1 || key.0 == "w:commentRangeStart")
            .map(|(marker, _)| marker)
            .collect()
    }

    /// Puts an element's content in its place.
    pub(in crate::edit) fn unwrap(&mut self, wrapper: NodeId) {
        if self.node(wrapper).parent().is_none() {
            return;
        }
        let inner = self
            .node(wrapper)
            .child("w:sdtContent")
            .map_or(wrapper, Node::id);
        for child in self.children(inner) {
            if !matches!(
                self.node(child).name(),
                "w:sdtPr" | "w:sdtEndPr" | "w:smartTagPr" | "w:customXmlPr" | "w:fldData"
            ) {
                self.put_beside(child, wrapper, Side::Before);
            }
        }
        self.detach(wrapper);
    }

    /// Removes a run or a revision with its runs, and each link, field or equation that this leaves empty.
    pub fn remove_inline(&mut self, mut node: NodeId) {
        self.emptied
            .extend(self.document.node(node).host().map(Node::id));
        let mut parent = self.node(node).parent().map(Node::id);
        self.discard(node);
        while let Some(outer) = parent.map(|id| self.node(id)) {
            let is_math = outer.name().starts_with("m:");
            let is_shell = matches!(
                outer.name(),
                "w:hyperlink" | "w:fldSimple" | "w:smartTag" | "w:dir" | "w:bdo"
            ) || is_insertion(outer.name())
                || is_deletion(outer.name());
            let is_content = |inner: Node| match outer.name() {
                "w:hyperlink" | "w:fldSimple" => is_filled_run(inner),
                _ => inner.is("w:r"),
            };
            if !(is_math || is_shell)
                || outer
                    .descendants()
                    .any(|inner| is_content(inner) || inner.is("m:t"))
            {
                break;
            }
            (node, parent) = (outer.id(), outer.parent().map(Node::id));
            match outer.name() {
                "m:r" | "m:oMath" | "m:oMathPara" => self.discard(node),
                _ if is_shell => self.unwrap(node),
                _ => {}
            }
        }
    }

    /// Removes a revision that is a record in a properties element.
    pub(in crate::edit) fn remove_record(&mut self, record: NodeId) {
        let parent = self.node(record).parent().map(Node::id);
        self.detach(record);
        parent
            .into_iter()
            .for_each(|parent| self.drop_if_empty(parent));
    }

    /// Removes a paragraph, table, row or cell, and each content control that held nothing else.
    fn remove_item(&mut self, item: NodeId) {
        let is_wrapper =
            |outer: &Node| !is_container(outer.name()) && !matches!(outer.name(), "w:tbl" | "w:tr");
        let holds_only_it = |outer: &Node| {
            outer
                .descendants_where(|inner| inner.id() != item)
                .all(|inner| inner.id() == item || !matches!(inner.name(), "w:p" | "w:tbl"))
        };
        let outermost = self
            .node(item)
            .ancestors()
            .take_while(|outer| is_wrapper(outer) && holds_only_it(outer))
            .last();
        let whole = outermost.map_or(item, Node::id);
        let around = self
            .node(item)
            .controls_around()
            .take_while(|control| control.0.is_within(self.node(whole)));
        for control in around.map(Control::id).collect::<Vec<_>>() {
            self.forget_tags(control);
        }
        self.save_comments(item);
        self.discard(whole);
    }

    /// Removes a row, and its table if it was the last.
    pub fn remove_row(&mut self, row: NodeId) {
        let Some(table) = self.node(row).ancestor("w:tbl").map(Node::id) else {
            return;
        };
        self.remove_item(row);
        if items(self.node(table)).next().is_none() {
            self.remove_item(table);
        }
    }

    pub(in crate::edit) fn remove_cell(&mut self, cell: NodeId) {
        let Some(row) = self.node(cell).ancestor("w:tr").map(Node::id) else {
            return;
        };
        self.remove_item(cell);
        if items(self.node(row)).next().is_none() {
            self.remove_row(row);
        }
    }

    /// Removes a paragraph's mark, so that its content runs on into the next paragraph, which keeps
    /// its properties. With no paragraph to run on into, it stays if it has content or ends its container.
    pub fn join(&mut self, earlier: NodeId) {
        let node = self.node(earlier);
        let has_content = View::Markup.has_content(node);
        let follows_table = || {
            container(node).is_some_and(|outer| outer.is("w:body"))
                && beside(node, Side::Before).is_some_and(|before| before.is("w:tbl"))
        };
        let is_commented = !has_content && node.descendant("w:commentReference").is_some();
        match beside(node, Side::After) {
            Some(later) if later.is("w:p") => {
                self.fuse(earlier, later.id(), has_content);
                if is_commented {
                    self.warnings.add(Warn::CommentMoved, "A comment's paragraph is gone, so it is now on the next one. deleteComment removes it.");
                }
            }
            Some(table) if !has_content => {
                let host = table.first_paragraph().map(Node::id);
                self.dissolve(earlier, host);
            }
            None if !has_content && follows_table() => {
                let host = beside(node, Side::Before)
                    .and_then(|table| table.content().filter(|inner| inner.is("w:p")).last())
                    .map(Node::id);
                self.dissolve(earlier, host);
            }
            // A table that is yet to be accepted or rejected may be all that stands in the way.
            Some(table) if self.tracks() && View::Final.rows(table).next().is_none() => {
                self.revise(earlier, "w:del");
            }
            _ => {}
        }
    }

    /// Takes into a block the markers that stand right beside it and belong with it. With `all_after`, every marker that follows it.
    pub(in crate::edit) fn take_in_markers(&mut self, block: NodeId, all_after: bool) {
        let node = self.node(block);
        let beside = |side: Side| {
            let step = move |found: &Node<'_>| {
                if side == Side::After {
                    found.next().map(Node::id)
                } else {
                    found.previous().map(Node::id)
                }
            };
            let markers = std::iter::successors(step(&node), |id| step(&self.node(*id)))
                .take_while(|id| range_key(self.node(*id)).is_some());
            let is_own = |id: &NodeId| {
                (all_after && side == Side::After)
                    || node
                        .content()
                        .any(|inner| range_key(inner) == range_key(self.node(*id)))
            };
            markers.filter(is_own).collect::<Vec<_>>()
        };
        let (before, after) = (beside(Side::Before), beside(Side::After));
        if before.is_empty() && after.is_empty() {
            return;
        }
        let paragraphs: Vec<NodeId> = if node.is("w:p") {
            vec![block]
        } else {
            node.descendants_where(|inner| !inner.is("w:p"))
                .filter(|inner| inner.is("w:p"))
                .map(Node::id)
                .collect()
        };
        if let Some((&first, &last)) = paragraphs.first().zip(paragraphs.last()) {
            before
                .into_iter()
                .for_each(|marker| self.put(marker, self.start_of(first)));
            after
                .into_iter()
                .for_each(|marker| self.append(marker, last));
        }
    }

    fn fuse(&mut self, earlier: NodeId, later: NodeId, earlier_has_content: bool) {
        // Or the content on either side of them would change places with them.
        self.take_in_markers(earlier, true);
        let later_is_empty = !View::Markup.has_content(self.node(later));
        let earlier_is_the_one =
            later_is_empty && self.emptied.contains(&later) && !self.emptied.contains(&earlier);
        if !earlier_has_content && !earlier_is_the_one {
            return self.dissolve(earlier, Some(later));
        }
        let (own, taken) = (
            self.node(earlier).properties(),
            self.node(later).properties(),
        );
        // While changes are pending on either mark, an empty paragraph does not restyle the words before it.
        let is_pending = self.is_rejecting_some
            || own.and_then(|found| found.child("w:pPrChange")).is_some()
            || Pending::of(self.node(later)).inserted.is_some();
        let kept = (later_is_empty && is_pending).then(|| {
            (
                plain(own, "w:pPr"),
                own.and_then(|found| found.child("w:pPrChange"))
                    .map(Node::id),
            )
        });
        let (own, taken) = (own.map(Node::id), taken.map(Node::id));
        own.into_iter().for_each(|own| self.detach(own));
        taken
            .into_iter()
            .for_each(|taken| self.document.place(taken, earlier));
        if let Some((values, record)) = kept {
            let properties = self.document.ensure(earlier, "w:pPr");
            self.assign(properties, &values);
            if let Some(record) =
                record.filter(|_| self.node(properties).child("w:pPrChange").is_none())
            {
                self.document.place(record, properties);
            }
            self.drop_if_empty(properties);
        }
        if later_is_empty {
            self.keep_only_anchors(later);
        }
        self.children(later)
            .into_iter()
            .for_each(|child| self.append(child, earlier));
        self.remove_item(later);
    }

    /// Removes a paragraph that has no content. What anchors it still holds go to the start of `host`.
    pub(in crate::edit) fn dissolve(&mut self, paragraph: NodeId, host: Option<NodeId>) {
        self.take_in_markers(paragraph, true);
        self.keep_only_anchors(paragraph);
        if let Some(host) = host {
            let point = self.start_of(host);
            self.children(paragraph)
                .into_iter()
                .for_each(|anchor| self.put(anchor, point));
        }
        self.remove_item(paragraph);
    }

    /// Strips a paragraph that is going down to its comments and the ends of ranges that reach beyond
    /// it. A bookmark on it goes too: a cross-reference must not come to mean the next clause.
    fn keep_only_anchors(&mut self, paragraph: NodeId) {
        let markers = self.lasting_markers(paragraph);
        let anchors = self.select(paragraph, |node| {
            markers.contains(&node.id()) || node.child("w:commentReference").is_some()
        });
        self.children(paragraph)
            .into_iter()
            .for_each(|child| self.detach(child));
        anchors
            .into_iter()
            .for_each(|anchor| self.append(anchor, paragraph));
    }

    /// A note or a comment lives and dies with its reference.
    pub fn remove_orphans(&mut self) {
        while !self.lost.notes.is_empty() || !self.lost.comments.is_empty() {
            let Lost {
                notes,
                mut comments,
            } = std::mem::take(&mut self.lost);
            let mut notes: FxHashSet<NodeId> = notes.into_iter().collect();
            for node in self.document.story_parts().flat_map(Node::content) {
                match node.name() {
                    "w:footnoteReference" | "w:endnoteReference" => {
                        _ = self
                            .document
                            .note(node)
                            .map(|note| notes.remove(&note.id()))
                    }
                    "w:commentReference" => {
                        _ = comments.remove(node.attribute("w:id").unwrap_or(""))
                    }
                    _ => {}
                }
            }
            for note in notes {
                // Nothing may stand between notes, so no marker is kept.
                self.lost.comments.extend(
                    self.document
                        .node(note)
                        .content()
                        .filter(|node| node.is("w:commentReference"))
                        .filter_map(|node| node.attribute("w:id"))
                        .map(str::to_owned),
                );
                self.detach(note);
            }
            for _ in 0..self.remove_comments(comments) {
                self.warnings.add(
                    Warn::CommentRemoved,
                    "A comment went with the content that it was anchored in.",
                );
            }
        }
    }
}
