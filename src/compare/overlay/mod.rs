//! Applying one document's pending changes to another that has the same text beneath them.
//!
//! A marked document is a script of edits, each with its author and its date. The source's original view is aligned
//! with a view of the target, letter by letter where it has changes, and each is recorded there again.

mod atoms;
mod formats;
mod insertions;
mod moves;
mod overlaps;
mod pairing;
mod units;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sections::{Shown, paired_sections, paired_stories};
use crate::document::Document;
use crate::document::equation;
use crate::document::ids::ParaId;
use crate::document::revision::{Revision, is_deletion, is_revision};
use crate::document::view::{Pending, View};
use crate::edit::import::{Comments, Import, Origin};
use crate::edit::revisions::recorder::{Recorder, Signed, Transfer};
use crate::edit::{Editor, refusal};
use crate::error::Result;
use crate::xml::{Node, NodeId};
use atoms::{Atom, Atomiser, Form, inner_items};
use overlaps::Meeting;

/// What one copy proposes for one paragraph.
pub struct Proposal {
    /// The target's `w:p` that ends the paragraph.
    pub mark: NodeId,
    pub authors: Vec<String>,
    /// The paragraph as that copy has it.
    pub text: String,
    /// That copy has it in another place.
    pub is_moved: bool,
    /// The authors, of this copy and of earlier ones, whose changes overlap there.
    pub rivals: Vec<String>,
}

struct Overlay<'r> {
    recorder: Recorder<'r>,
    import: Import<'r>,
    /// The target's view that has the text of the source's original view.
    view: View,
    /// The source's markers of the comments and bookmarks that are to come over.
    anchors: FxHashSet<NodeId>,
    /// The stories of the target that have had their turn.
    done: FxHashSet<NodeId>,
    /// For each of the source's revisions, those that it became.
    recorded: FxHashMap<NodeId, Vec<NodeId>>,
    proposals: Vec<Proposal>,
    /// Those of the target's moves and of the source's, where both have any.
    destinations: [FxHashMap<NodeId, u64>; 2],
}

pub fn overlay(
    editor: &mut Editor,
    view: View,
    source: &Document,
    comments: Comments,
) -> Result<Vec<Proposal>> {
    let (body, shown) = (editor.document.body().id(), Shown::of(&editor.document));
    let mut import = Import::new(source, &editor.document, Origin::Copy, &[]);
    editor.give_up_moved_bookmarks(&mut import);
    let both = [&editor.document, source];
    let have_moves = both.iter().all(|own| own.may_contain("w:moveToRangeStart"));
    let mut overlay = Overlay {
        destinations: match have_moves {
            true => both.map(moves::destinations),
            false => Default::default(),
        },
        anchors: import.awaited_markers(),
        import,
        recorder: Recorder { editor },
        view,
        done: FxHashSet::default(),
        recorded: FxHashMap::default(),
        proposals: Vec::new(),
    };
    overlay.container(body, source.body())?;
    let sections = paired_sections(overlay.recorder.editor, &overlay.import);
    for (own, theirs) in &sections {
        overlay.section_format(*own, *theirs)?;
    }
    for (own, theirs) in paired_stories(overlay.recorder.editor, source, &shown, &sections)? {
        theirs.map_or(Ok(()), |theirs| overlay.story(own, theirs))?;
    }
    overlay.style_formats()?;
    overlay.keep_ids();
    overlay.join_moves();
    overlay
        .recorder
        .editor
        .import_anchors(&mut overlay.import, comments)?;
    Ok(overlay.proposals)
}

fn has_revisions(root: Node) -> bool {
    root.descendants().any(|node| is_revision(node.name()))
}

impl<'r> Overlay<'r> {
    fn story(&mut self, own: NodeId, theirs: Node<'r>) -> Result<()> {
        match self.done.insert(own) {
            true => self.container(own, theirs),
            false => Ok(()),
        }
    }

    /// An id that a caller read in the source goes on meaning that paragraph, unless another has it here.
    fn keep_ids(&mut self) {
        let (source, editor) = (self.import.source, &mut *self.recorder.editor);
        let mut new = Vec::from_iter(
            self.import
                .counterparts
                .iter()
                .filter(|own| editor.is_new(*own.1)),
        );
        new.sort();
        let mut waiting = FxHashSet::from_iter(new.iter().map(|own| *own.1));
        for (theirs, own) in new {
            let id = ParaId::of(source.node(*theirs));
            waiting.remove(own);
            let holder = editor.document.paragraph(id).map(Node::id);
            if let Some(holder) = holder.filter(|other| waiting.contains(other)) {
                let unused = editor.document.unused_paragraph_id();
                editor.document.set_paragraph_id(holder, unused);
            }
            if editor.document.paragraph(id).is_none() && editor.node(*own).is_attached() {
                editor.document.set_paragraph_id(*own, id);
            }
        }
    }

    fn has_work(&self, item: Node) -> bool {
        item.descendants().any(|node| {
            is_revision(node.name())
                || node.is_note_reference()
                || node.first_child().is_none() && self.anchors.contains(&node.id())
        })
    }

    /// The blocks of a story or a cell, the rows of a table or the cells of a row.
    fn container(&mut self, own: NodeId, theirs: Node<'r>) -> Result<()> {
        let (source, document) = (self.import.source, &self.recorder.editor.document);
        let sides = [
            units::Units::of(document.node(own), self.view),
            units::Units::of(theirs, View::Original),
        ];
        for [own_items, their_items] in units::paired(&sides, [document, source], self.view) {
            crate::progress::step("Combining");
            if let Some((own, theirs)) = own_items.last().zip(their_items.last())
                && self.recorder.editor.node(*own).is("w:p")
            {
                self.import.counterparts.insert(*theirs, *own);
            }
            if their_items
                .iter()
                .any(|item| self.has_work(source.node(*item)))
            {
                let shared = [&sides[0].shared, &sides[1].shared];
                self.unit([own, theirs.id()], [own_items, their_items], shared)?;
            }
        }
        Ok(())
    }

    fn unit(
        &mut self,
        parents: [NodeId; 2],
        items: [&[NodeId]; 2],
        shared: [&FxHashSet<NodeId>; 2],
    ) -> Result<()> {
        let (source, none) = (self.import.source, FxHashSet::default());
        let documents = [&self.recorder.editor.document, source];
        let [own, theirs] = [0, 1].map(|side| {
            let mut atomiser = Atomiser {
                view: [self.view, View::Original][side],
                shared: shared[side],
                anchors: [&none, &self.anchors][side],
                atoms: Vec::new(),
            };
            for item in items[side] {
                atomiser.item(documents[side].node(*item));
            }
            atomiser.atoms
        });
        let gaps = pairing::pair(&own, &theirs);
        let meeting = Meeting {
            own: &own,
            theirs: &theirs,
            gaps: &gaps,
        };
        let mut overlaps = meeting.overlaps(documents, &self.destinations);
        let pairs = || {
            gaps.iter()
                .enumerate()
                .filter_map(|(position, gap)| Some((position, gap.next?)))
        };

        let mut transfer = Transfer::default();
        let mut repeated = overlaps.repeated.iter().peekable();
        for (position, (one, other)) in pairs() {
            while repeated.next_if(|own| own.end <= position).is_some() {}
            if !repeated.peek().is_some_and(|own| own.contains(&position)) {
                self.deletion(&own[one], &theirs[other], &mut transfer);
            }
        }
        let matched: Vec<_> = pairs()
            .map(|(_, (one, other))| (&own[one], &theirs[other]))
            .collect();
        self.run_formats(&matched, &mut transfer, &mut overlaps.rivals)?;
        for gap in gaps.iter().filter(|gap| !gap.theirs.is_empty()) {
            self.insertion(&meeting, gap, parents, &mut transfer)?;
        }
        let mut rivals = self.authors(&overlaps.rivals);
        for (origin, revision) in self.recorder.transfer(transfer) {
            self.recorded.entry(origin).or_default().push(revision);
        }
        for (one, other) in matched {
            self.go_inside(one, source.node(other.node), &mut rivals)?;
        }
        if let Some(mark) = own
            .last()
            .filter(|last| last.form == Form::Mark && self.view == View::Original)
        {
            self.recorder.spread_format(mark.node);
        }
        self.note_proposal(&own, items[1], rivals);
        Ok(())
    }

    fn authors(&self, revisions: &[Vec<NodeId>; 2]) -> Vec<String> {
        let sides = [&self.recorder.editor.document, self.import.source]
            .into_iter()
            .zip(revisions);
        distinct_authors(
            sides.flat_map(|(document, own)| own.iter().map(|own| document.node(*own))),
        )
    }

    fn note_proposal(&mut self, own: &[Atom], theirs: &[NodeId], rivals: Vec<String>) {
        let source = self.import.source;
        let Some(mark) = own.last().filter(|last| last.form == Form::Mark) else {
            return;
        };
        let paragraphs = || {
            theirs
                .iter()
                .map(|item| source.node(*item))
                .filter(|item| item.is("w:p"))
        };
        let revisions = paragraphs()
            .flat_map(Node::descendants)
            .filter(|node| is_revision(node.name()));
        let authors = distinct_authors(revisions);
        if authors.is_empty() {
            return;
        }
        let is_arrival = |own: &Node| {
            Pending::of(*own)
                .inserted
                .is_some_and(|own| own.is("w:moveTo"))
        };
        let lines: Vec<String> = paragraphs()
            .filter(|own| !is_arrival(own))
            .map(|own| {
                crate::document::blocks::Paragraph::single(own.id()).text(source, View::Final)
            })
            .collect();
        self.proposals.push(Proposal {
            mark: mark.node,
            authors,
            is_moved: lines.iter().all(String::is_empty)
                && paragraphs().any(|own| own.descendant("w:moveFrom").is_some()),
            text: lines.join("\n"),
            rivals,
        });
    }

    /// Plans the deletions that the source has on an atom, and that their authors lack in the target.
    fn deletion(&mut self, own: &Atom, theirs: &Atom, transfer: &mut Transfer) {
        let Some(deleted) = theirs.deleted.map(|id| self.import.source.node(id)) else {
            return;
        };
        if own.ends_block() {
            // A mark, a row or a cell can be deleted only once.
            let records = deleted.parent().into_iter().flat_map(Node::children);
            let records =
                records.filter(|record| is_deletion(record.name()) && own.deleted.is_none());
            return transfer
                .struck
                .extend(records.map(|record| (own.node, Signed::of(record))));
        }
        let known = own.deleted.map(|id| self.recorder.editor.node(id));
        let is_known = |revision: &Node| {
            let mut own = known.into_iter().flat_map(deletions_from);
            own.any(|own| Revision(own).author() == Revision(*revision).author())
        };
        let wanted = deletions_from(deleted).filter(|revision| !is_known(revision));
        transfer.delete(&own.slice(), wanted);
    }

    /// Whatever a pair of atoms holds or leads to: properties, rows, notes, text boxes and the parts of an equation.
    fn go_inside(&mut self, own: &Atom, theirs: Node<'r>, rivals: &mut Vec<String>) -> Result<()> {
        match own.form {
            Form::Mark | Form::Block | Form::Open => self.deleted_controls(own.node, theirs),
            Form::Object => return self.object(own.node, theirs),
            _ => return Ok(()),
        }
        match own.form {
            Form::Mark => {
                self.import.counterparts.insert(theirs.id(), own.node);
                self.paragraph_formats(own.node, theirs, rivals)
            }
            Form::Block if theirs.control().is_some() => {
                let [own_items, their_items] = [self.recorder.editor.node(own.node), theirs]
                    .map(|control| inner_items(control).map(Node::id).collect::<Vec<_>>());
                let none = FxHashSet::default();
                self.unit(
                    [own.node, theirs.id()],
                    [&own_items, &their_items],
                    [&none, &none],
                )
            }
            Form::Block if self.has_work(theirs) => {
                self.table_formats(own.node, theirs)?;
                self.container(own.node, theirs)
            }
            _ => Ok(()),
        }
    }

    fn deleted_controls(&mut self, own: NodeId, theirs: Node<'r>) {
        let around = |node: Node| -> Vec<NodeId> {
            let controls = node.control().into_iter().chain(node.controls_around());
            let mut all: Vec<_> = controls.map(|control| control.id()).collect();
            all.reverse();
            all
        };
        for (own, theirs) in around(self.recorder.editor.node(own))
            .into_iter()
            .zip(around(theirs))
        {
            self.recorder
                .transfer_tags(own, self.import.source.node(theirs), View::Final);
        }
    }

    fn object(&mut self, own: NodeId, theirs: Node<'r>) -> Result<()> {
        let (source, document) = (self.import.source, &self.recorder.editor.document);
        let node = document.node(own);
        let stories: Vec<(NodeId, Node)> = match theirs.is_note_reference() {
            true => Vec::from_iter(document.note(node).map(Node::id).zip(source.note(theirs))),
            false => node
                .text_boxes()
                .map(Node::id)
                .zip(theirs.text_boxes())
                .collect(),
        };
        let is_edited = theirs.is_equation()
            && equation::revisions_of_whole(theirs).next().is_none()
            && has_revisions(theirs)
            && equation::linear(node, View::Final) != equation::linear(theirs, View::Final);
        if is_edited && has_revisions(node) {
            return Err(refusal(
                format!(
                    "two versions change the equation `{}` in different ways",
                    equation::linear(node, View::Original)
                ),
                "Accept or reject the changes to that equation in one of them first.",
            ));
        }
        if is_edited {
            let copy = self.recorder.editor.import(&mut self.import, theirs, own)?;
            self.recorder.exchange(own, copy);
        }
        stories
            .into_iter()
            .try_for_each(|(own, theirs)| self.story(own, theirs))
    }
}

/// A deletion, then those around it in its paragraph.
fn deletions_from(innermost: Node) -> impl Iterator<Item = Node> {
    let outwards = [innermost].into_iter().chain(innermost.ancestors());
    outwards
        .take_while(|outer| !outer.is("w:p"))
        .filter(|outer| is_deletion(outer.name()))
}

fn distinct_authors<'a>(revisions: impl Iterator<Item = Node<'a>>) -> Vec<String> {
    let mut authors: Vec<String> = Vec::new();
    for author in revisions.filter_map(|revision| Revision(revision).author()) {
        if !authors.iter().any(|known| known == author) {
            authors.push(author.to_owned());
        }
    }
    authors
}
