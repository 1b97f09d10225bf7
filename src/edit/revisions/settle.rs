//! Accepting and rejecting revisions, of every kind.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::field::Shorthand;
use crate::document::grid::Grid;
use crate::document::revision::{is_cover, is_on_mark, is_revision_range};
use crate::document::revision::{is_deletion, is_insertion, is_property_change, is_revision};
use crate::document::view::View;
use crate::document::wml::range_key;
use crate::edit::Editor;
use crate::edit::properties::plain;
use crate::xml::{Element, Node, NodeId};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    Accept,
    Reject,
}

impl Verdict {
    /// Whether what a revision marks goes away.
    fn removes(self, revision: &str) -> bool {
        match self {
            Verdict::Accept => {
                is_deletion(revision)
                    || matches!(
                        revision,
                        "w:customXmlDelRangeStart" | "w:customXmlMoveFromRangeStart"
                    )
            }
            Verdict::Reject => {
                is_insertion(revision)
                    || matches!(
                        revision,
                        "w:customXmlInsRangeStart" | "w:customXmlMoveToRangeStart"
                    )
            }
        }
    }
}

impl Editor {
    /// Every revision in `root`, in document order.
    pub fn revisions_in(&self, root: NodeId) -> Vec<NodeId> {
        let nodes = self
            .node(root)
            .descendants_where(|node| !is_property_change(node.name()));
        nodes
            .filter(|node| is_revision(node.name()) || is_revision_range(*node))
            .map(Node::id)
            .collect()
    }

    /// Those of every part.
    pub fn all_revisions(&self) -> Vec<NodeId> {
        self.document
            .parts()
            .flat_map(|(_, root)| self.revisions_in(root.id()))
            .collect()
    }

    /// Returns whether there were any.
    pub fn settle_all(&mut self, verdict: Verdict) -> bool {
        let revisions = self.all_revisions();
        self.settle(&revisions, verdict);
        !revisions.is_empty()
    }

    /// Like `settle`, where other changes stay pending.
    pub fn settle_some(&mut self, revisions: &[NodeId], verdict: Verdict) {
        if verdict == Verdict::Accept {
            return self.settle(revisions, verdict);
        }
        self.is_rejecting_some = true;
        self.directly(|editor| editor.reject_returning_edits(revisions));
        self.is_rejecting_some = false;
    }

    /// The tables whose columns `revisions` change, each with whether its grid's change is among them.
    fn reshaped_tables(&self, revisions: &[NodeId]) -> FxHashMap<NodeId, bool> {
        let mut tables = FxHashMap::default();
        for revision in revisions
            .iter()
            .map(|id| self.node(*id))
            .filter(|node| matches!(node.name(), "w:cellIns" | "w:cellDel" | "w:tblGridChange"))
        {
            revision.ancestor("w:tbl").into_iter().for_each(|table| {
                *tables.entry(table.id()).or_default() |= revision.is("w:tblGridChange")
            });
        }
        tables
    }

    /// A grid holds one change for all authors, so after settling one author's columns it may not fit the cells.
    fn refit_grid(&mut self, table: NodeId, was_recorded: bool) {
        let mut grid = Grid::of(self.node(table), View::Final);
        let (declared, used) = (
            grid.widths.len(),
            grid.rows
                .iter()
                .filter_map(|row| row.cells.last())
                .map(|cell| cell.columns.end)
                .max()
                .unwrap_or(0),
        );
        if declared > 0 && used > 0 && (used > declared || (used < declared && !was_recorded)) {
            let total = std::mem::take(&mut grid.widths).iter().sum();
            grid.columns = used;
            self.set_grid(table, &self.column_widths(&grid, total));
        }
    }

    /// `revisions` are in document order.
    pub fn settle(&mut self, revisions: &[NodeId], verdict: Verdict) {
        self.directly(|editor| editor.apply_verdict(revisions, verdict));
    }

    fn apply_verdict(&mut self, revisions: &[NodeId], verdict: Verdict) {
        let (ranges, revisions): (Vec<NodeId>, Vec<NodeId>) = revisions
            .iter()
            .partition(|id| is_revision_range(self.node(**id)));
        let rejected_moves = if verdict == Verdict::Reject {
            self.moved_paragraphs(&revisions)
        } else {
            Vec::new()
        };
        let tables = self.reshaped_tables(&revisions);
        self.settle_ranges(&ranges, verdict);
        let (removing, keeping): (Vec<NodeId>, Vec<NodeId>) = revisions
            .iter()
            .partition(|id| verdict.removes(self.node(**id).name()));
        let unfolded = keeping
            .iter()
            .flat_map(|id| self.node(*id).children().flat_map(Node::children));
        let unfolded: Vec<NodeId> = unfolded
            .filter(|piece| Shorthand::of(*piece).is_some())
            .map(Node::id)
            .collect();
        for revision in keeping {
            self.keep(revision, verdict);
        }
        self.return_to_origins(&rejected_moves);

        // Marks go last: whether a paragraph has content, and what follows it, must be settled by then.
        let (marks, contents): (Vec<NodeId>, Vec<NodeId>) =
            removing.iter().partition(|id| is_on_mark(self.node(**id)));
        let structures: Vec<NodeId> = contents
            .iter()
            .filter_map(|id| {
                self.node(*id)
                    .parent()
                    .filter(|parent| parent.is("m:ctrlPr"))?
                    .parent()?
                    .parent()
            })
            .map(Node::id)
            .collect();
        let covers = contents
            .iter()
            .map(|id| self.node(*id))
            .filter(|node| is_cover(*node));
        let mut uncovered: Vec<NodeId> = covers.filter_map(Node::host).map(Node::id).collect();
        uncovered.extend(rejected_moves.iter().map(|(copy, _)| copy.mark));
        contents
            .into_iter()
            .for_each(|revision| self.remove_marked(revision));
        for structure in structures {
            if self.node(structure).descendant("m:t").is_none() {
                self.remove_inline(structure);
            }
        }
        let view = match verdict {
            Verdict::Accept => View::Final,
            Verdict::Reject => View::Original,
        };
        self.remove_uncovered_rows(&uncovered, view);
        let paragraphs: Vec<_> = marks
            .iter()
            .map(|mark| self.node(*mark).host().map(Node::id))
            .collect();
        // These go first, or the paragraph before one would join it and take its pending mark.
        let settled: FxHashSet<NodeId> = paragraphs.iter().flatten().copied().collect();
        let (inner, uncovered): (Vec<NodeId>, Vec<NodeId>) = uncovered.iter().partition(|own| {
            let node = self.node(**own);
            node.is_attached() && !settled.contains(*own) && !self.ends_container(node)
        });
        self.remove_uncovered_marks(&inner, view);
        for (index, mark) in marks.iter().enumerate() {
            // A join hands the later mark to the earlier paragraph, so each mark is asked where it is now.
            let paragraph = self.node(*mark).host().map(Node::id);
            self.remove_record(*mark);
            if paragraphs.get(index + 1) != Some(&paragraphs[index]) {
                paragraph
                    .into_iter()
                    .for_each(|paragraph| self.join(paragraph));
            }
        }
        self.remove_uncovered_marks(&uncovered, view);
        for (table, was_recorded) in tables {
            self.refit_grid(table, was_recorded);
        }
        let parents = unfolded
            .iter()
            .filter_map(|end| self.node(*end).parent()?.parent());
        let mut parents: Vec<NodeId> = parents
            .filter(|parent| !is_revision(parent.name()))
            .map(Node::id)
            .collect();
        parents.dedup();
        parents.into_iter().for_each(|parent| self.fold(parent));
    }

    /// Settles a revision that takes no content away.
    fn keep(&mut self, revision: NodeId, verdict: Verdict) {
        let node = self.node(revision);
        let Some(parent) = node.parent().map(Node::id) else {
            return;
        };
        if is_property_change(node.name()) {
            if verdict == Verdict::Reject {
                self.assign(parent, &plain(node.first_child(), "former"));
            }
        } else if node.is("w:cellMerge") {
            let merge = node.attribute(if verdict == Verdict::Accept {
                "w:vMerge"
            } else {
                "w:vMergeOrig"
            });
            let mut properties = plain(Some(self.node(parent)), "w:tcPr");
            match merge {
                Some("rest") => properties.put(Element::valued("w:vMerge", "restart")),
                Some(_) => properties.put(Element::new("w:vMerge")),
                None => properties.remove(&["w:vMerge"]),
            }
            self.assign(parent, &properties);
        } else if node.first_child().is_some() {
            let content = self.children(revision);
            let cover =
                Some(parent).filter(|outer| node.is("w:del") && self.covers_deletion(*outer));
            self.unwrap(revision);
            // With nothing left to cover, it is the plain deletion that it stood for.
            if let Some(cover) = cover.filter(|own| self.node(*own).descendant("w:del").is_none()) {
                self.document.tree_of(cover).rename(cover, "w:del");
            }
            return content.into_iter().for_each(|child| self.retag_text(child));
        }
        self.remove_record(revision);
    }

    fn remove_marked(&mut self, revision: NodeId) {
        let Some(parent) = self.node(revision).parent() else {
            return;
        };
        let (parent, owner) = (parent.id(), parent.parent().map(Node::id));
        match (self.node(parent).name(), owner) {
            ("w:trPr", Some(row)) => self.remove_row(row),
            ("w:tcPr", Some(cell)) => self.remove_cell(cell),
            ("w:numPr", _) => self.remove_record(parent),
            ("w:rPr" | "m:ctrlPr", _) => self.remove_record(revision),
            _ => self.remove_inline(revision),
        }
    }

    /// Removes the markers of moves, and of content controls that were inserted or deleted. Such a
    /// control's tags go with the verdict, while its content has revisions of its own.
    fn settle_ranges(&mut self, starts: &[NodeId], verdict: Verdict) {
        let mut tops: Vec<NodeId> = starts
            .iter()
            .filter_map(|start| self.node(*start).ancestors().last())
            .map(Node::id)
            .collect();
        tops.dedup();
        let markers = tops
            .iter()
            .flat_map(|top| self.node(*top).descendants())
            .filter(|node| node.name().ends_with("RangeEnd"));
        let ends: FxHashMap<_, _> = markers
            .map(|end| ((end.id().tree, range_key(end)), end))
            .collect();
        let (mut doomed, mut controls) = (starts.to_vec(), Vec::new());
        for start in starts.iter().map(|start| self.node(*start)) {
            let Some(end) = ends.get(&(start.id().tree, range_key(start))) else {
                continue;
            };
            doomed.push(end.id());
            let entered = end
                .ancestors()
                .find(|outer| outer.is("w:sdt") || outer.is("w:customXml"))
                .filter(|control| !start.is_within(*control));
            controls.extend(
                entered
                    .filter(|_| verdict.removes(start.name()))
                    .map(Node::id),
            );
        }
        doomed.into_iter().for_each(|marker| self.detach(marker));
        controls
            .into_iter()
            .for_each(|control| self.unwrap(control));
    }
}
