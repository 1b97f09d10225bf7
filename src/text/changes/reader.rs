//! Gathering revision elements into changes.

use crate::document::ids::ParaId;
use crate::document::revision::{is_cover, is_on_mark};
use rustc_hash::FxHashMap;

use super::{Change, Kind, is_reshaping};
use crate::document::Document;
use crate::document::blocks::{Side, beside};
use crate::document::field::{Nesting, Step};
use crate::document::revision::Revision;
use crate::document::revision::is_revision_range;
use crate::document::revision::{is_property_change, is_revision};
use crate::document::wml::range_key;
use crate::xml::{Node, NodeId};

/// Whether a paragraph has content that no change inserts or deletes.
fn has_settled_content(paragraph: Node) -> bool {
    let mut nodes =
        paragraph.descendants_where(|node| !is_revision(node.name()) && !node.is("w:pPr"));
    nodes.any(|node| node.is("w:t") && !node.text().is_empty())
}

fn kind_of(revision: Node) -> Kind {
    match revision.name() {
        "w:ins" if revision.parent().is_some_and(|parent| parent.is("w:numPr")) => Kind::Numbering,
        "w:numberingChange" => Kind::Numbering,
        "w:ins" | "w:customXmlInsRangeStart" => Kind::Insertion,
        "w:del" | "w:customXmlDelRangeStart" => Kind::Deletion,
        "w:moveFrom" | "w:moveFromRangeStart" | "w:customXmlMoveFromRangeStart" => Kind::MoveFrom,
        "w:moveTo" | "w:moveToRangeStart" | "w:customXmlMoveToRangeStart" => Kind::MoveTo,
        "w:rPrChange" => Kind::RunFormat,
        "w:pPrChange" => Kind::ParagraphFormat,
        "w:sectPrChange" => Kind::Section,
        _ => Kind::Table,
    }
}

/// Every pending change, in every part.
pub fn changes(document: &Document) -> Vec<Change<'_>> {
    let mut reader = ChangeReader {
        document,
        changes: Vec::new(),
        open: Vec::new(),
        enclosing: Vec::new(),
        table: Vec::new(),
        moves: Vec::new(),
        reshapings: Vec::new(),
        fields: Nesting::default(),
        groups: FxHashMap::default(),
        notes: FxHashMap::default(),
    };
    for (_, root) in document.parts() {
        reader.open.clear();
        reader.visit(root);
    }
    pair_copies(&mut reader.changes);
    reader.changes
}

/// A move that Word has no markup for is stored as a deletion and an insertion, which their paragraphs' ids tie.
fn pair_copies(changes: &mut [Change]) {
    let ids = |change: &Change| {
        let hosts = change.revisions.iter().filter_map(|own| own.host());
        let mut ids = Vec::from_iter(hosts.map(ParaId::of));
        ids.dedup();
        ids
    };
    let mut deletions = FxHashMap::<_, Vec<&Change>>::default();
    let is_whole = |own: &Change| own.revisions.iter().any(|own| is_on_mark(*own));
    for change in changes
        .iter()
        .filter(|own| own.kind == Kind::Deletion && is_whole(own))
    {
        ids(change)
            .into_iter()
            .for_each(|id| deletions.entry(id).or_default().push(change));
    }
    // Each group that joins another points to an earlier one.
    let mut joined = FxHashMap::default();
    let root = |joined: &FxHashMap<usize, usize>, group: usize| {
        std::iter::successors(Some(group), |own| joined.get(own).copied())
            .last()
            .unwrap_or(group)
    };
    for copy in changes.iter().filter(|own| own.kind == Kind::Insertion) {
        let origins = ids(copy)
            .into_iter()
            .filter_map(|id| deletions.get(&id.shadow()));
        for origin in origins.flatten() {
            let [one, other] = [copy.group, origin.group].map(|own| root(&joined, own));
            if one != other && origin.author() == copy.author() && origin.moment() == copy.moment()
            {
                joined.insert(one.max(other), one.min(other));
            }
        }
    }
    if !joined.is_empty() {
        changes
            .iter_mut()
            .for_each(|own| own.group = root(&joined, own.group));
    }
}

/// Numbers are positions in `changes`.
struct ChangeReader<'a> {
    document: &'a Document,
    changes: Vec<Change<'a>>,
    /// Changes that reach up to here, so that the next revision may continue them.
    open: Vec<usize>,
    /// Changes that cover whatever comes next: wrappers, rows, cells and notes.
    enclosing: Vec<usize>,
    /// The current table's changes of `Kind::Table`.
    table: Vec<usize>,
    /// The current table's changes of widths and spans, which are filed when it ends.
    reshapings: Vec<Node<'a>>,
    /// For each field that we are in, the change that covers its start.
    fields: Nesting<Option<usize>>,
    /// The starts of the move ranges that we are in.
    moves: Vec<Node<'a>>,
    /// By the name of a move.
    groups: FxHashMap<&'a str, usize>,
    /// For each note, the changes that cover its reference.
    notes: FxHashMap<NodeId, Vec<usize>>,
}

impl<'a> ChangeReader<'a> {
    fn visit(&mut self, node: Node<'a>) {
        let depth = self.enclosing.len();
        match node.name() {
            "mc:Fallback" | "w:pPr" | "w:trPr" | "w:tcPr"
                if node
                    .parent()
                    .is_some_and(|owner| owner.properties() == Some(node))
                    || node.is("mc:Fallback") => {}
            "w:r" => self.run(node),
            "w:p" => self.paragraph(node),
            "w:tbl" => self.visit_table(node),
            "w:tr" | "w:tc" => {
                for revision in records(node.properties()) {
                    if is_reshaping(revision) {
                        self.reshapings.push(revision);
                        continue;
                    }
                    let change = self.add(revision);
                    self.enclosing
                        .extend((!is_property_change(revision.name())).then_some(change));
                }
                self.close_others(&[]);
                node.children().for_each(|child| self.visit(child));
            }
            "w:footnote" | "w:endnote" | "w:comment" | "w:style" => {
                self.open.clear();
                self.enclosing
                    .extend(self.notes.remove(&node.id()).unwrap_or_default());
                node.children().for_each(|child| self.visit(child));
            }
            "w:moveFromRangeEnd" | "w:moveToRangeEnd" => self
                .moves
                .retain(|start| range_key(*start) != range_key(node)),
            "w:tblGridChange" | "w:tblPrChange" if is_reshaping(node) => self.reshapings.push(node),
            name if is_revision(name) || is_revision_range(node) => {
                self.moves.extend(node.attribute("w:name").map(|_| node));
                let change = self.add(node);
                if !is_property_change(name) {
                    self.enclosing.push(change);
                    node.children().for_each(|child| self.visit(child));
                }
            }
            _ => node.children().for_each(|child| self.visit(child)),
        }
        self.enclosing.truncate(depth);
    }

    /// New widths and spans go with the change that adds or removes cells or rows. The grid's has no author.
    fn visit_table(&mut self, table: Node<'a>) {
        let outer = (
            std::mem::take(&mut self.table),
            std::mem::take(&mut self.reshapings),
        );
        let first = self.changes.len();
        table.children().for_each(|child| self.visit(child));
        let with = |parent: &str| {
            (first..self.changes.len())
                .filter(|change| {
                    self.changes[*change]
                        .head()
                        .parent()
                        .is_some_and(|found| found.is(parent))
                        && !is_property_change(self.changes[*change].head().name())
                })
                .collect::<Vec<_>>()
        };
        let owners = [with("w:tcPr"), with("w:trPr")].concat();
        let (grids, signed): (Vec<Node>, Vec<Node>) = std::mem::take(&mut self.reshapings)
            .into_iter()
            .partition(|revision| revision.is("w:tblGridChange"));
        // Where no column comes or goes, the grid has changed with the table's width.
        let has_columns = || {
            table
                .descendants()
                .any(|node| matches!(node.name(), "w:cellIns" | "w:cellDel"))
        };
        let resized = table
            .find(&["w:tblPr", "w:tblPrChange"])
            .filter(|_| !grids.is_empty() && !has_columns());
        for revision in signed.into_iter().chain(grids) {
            let unsigned = revision.is("w:tblGridChange");
            let resizing = resized.filter(|_| unsigned).and_then(|own| {
                (first..self.changes.len())
                    .find(|change| self.changes[*change].revisions.contains(&own))
            });
            match resizing
                .iter()
                .chain(&owners)
                .chain(self.table.iter().filter(|_| unsigned))
                .copied()
                .find(|change| unsigned || self.is_same_sitting(*change, revision))
            {
                Some(change) => self.changes[change].revisions.push(revision),
                None => _ = self.add(revision),
            }
        }
        (self.table, self.reshapings) = outer;
    }

    /// A field's start and end are settled together, or it would be left with one of them.
    fn field_character(&mut self, character: Node) {
        let here = self.enclosing.last().copied();
        if let Step::End(field) = self.fields.follow(character, || here)
            && let Some((start, end)) = field.data.zip(here)
            && self.changes[start].kind == self.changes[end].kind
        {
            let (kept, merged) = (self.changes[start].group, self.changes[end].group);
            for change in &mut self.changes[start.min(end)..] {
                if change.group == merged {
                    change.group = kept;
                }
            }
        }
    }

    fn run(&mut self, run: Node<'a>) {
        run.children_named("w:fldChar")
            .for_each(|character| self.field_character(character));
        let own: Vec<usize> = records(run.properties())
            .map(|revision| self.add(revision))
            .collect();
        let mut content = run
            .children()
            .filter(|child| {
                !matches!(
                    child.name(),
                    "w:rPr" | "w:commentReference" | "w:lastRenderedPageBreak"
                )
            })
            .peekable();
        if content
            .peek()
            .is_some_and(|first| !matches!(first.name(), "w:fldChar" | "w:instrText"))
        {
            self.close_others(&own);
        }
        for child in content {
            if child.is_note_reference() {
                self.notes.extend(
                    self.document
                        .note(child)
                        .map(|note| (note.id(), self.enclosing.clone())),
                );
            } else if child.first_child().is_some() {
                let open = std::mem::take(&mut self.open);
                self.visit(child);
                self.open = open;
            }
        }
    }

    fn paragraph(&mut self, paragraph: Node<'a>) {
        // Whole paragraphs that come or go are a change apart from an edit of the next one's words.
        if !self.open.is_empty()
            && has_settled_content(paragraph)
            && beside(paragraph, Side::Before).is_some_and(|before| !has_settled_content(before))
        {
            self.open.retain(|change| {
                self.enclosing.contains(change) || self.changes[*change].kind == Kind::RunFormat
            });
        }
        let carried = self.open.clone();
        paragraph.children().for_each(|child| self.visit(child));
        let records: Vec<Node> = records(paragraph.properties()).collect();
        // The last paragraph of a container comes or goes with the mark before it, and a change of
        // its properties is part of that.
        let borrows_mark = |change: &usize| {
            self.open.contains(change)
                && matches!(self.changes[*change].kind, Kind::Insertion | Kind::Deletion)
        };
        let whole = carried.into_iter().find(borrows_mark).filter(|_| {
            records
                .iter()
                .all(|record| is_property_change(record.name()))
        });
        let mut own = Vec::new();
        for revision in records {
            match whole.filter(|change| self.is_same_sitting(*change, revision)) {
                Some(change) => self.changes[change].revisions.push(revision),
                None => own.push(self.add(revision)),
            }
        }
        own.retain(|change| {
            !matches!(
                self.changes[*change].kind,
                Kind::ParagraphFormat | Kind::Numbering | Kind::Section
            )
        });
        self.close_others(&own);
    }

    /// Content ends every open change that does not cover it. Where rivals replace the same words, the new words of
    /// one do not part the other's from their deletion.
    fn close_others(&mut self, own: &[usize]) {
        let mut around = self.enclosing.iter().map(|own| &self.changes[*own]);
        let inserter = around.rfind(|own| own.kind == Kind::Insertion);
        let passes = |change: &Change| {
            let last = change.revisions[change.revisions.len() - 1];
            let is_rival = |other: &Change| {
                let words = other.revisions[other.revisions.len() - 1];
                other.author() != change.author() && words.host() == last.host()
            };
            change.kind == Kind::Deletion
                && inserter.is_some_and(is_rival)
                && (is_cover(last) || last.parent().is_some_and(is_cover))
        };
        let changes = &self.changes;
        self.open.retain(|change| {
            own.contains(change) || self.enclosing.contains(change) || passes(&changes[*change])
        });
    }

    fn is_same_sitting(&self, change: usize, revision: Node) -> bool {
        let change = &self.changes[change];
        change.author() == Revision(revision).author().unwrap_or("")
            && Revision(change.head()).local_date() == Revision(revision).local_date()
    }

    /// Outside the range of a move by its author, a cover is part of an insertion or a deletion.
    fn kind_of(&self, revision: Node) -> Kind {
        let is_its_range = |start: &Node| {
            kind_of(*start) == kind_of(revision)
                && Revision(*start).author() == Revision(revision).author()
        };
        match kind_of(revision) {
            kind if !is_cover(revision) || self.moves.iter().any(is_its_range) => kind,
            Kind::MoveTo => Kind::Insertion,
            _ => Kind::Deletion,
        }
    }

    /// Files a revision under the change that it continues, or under a new one.
    fn add(&mut self, revision: Node<'a>) -> usize {
        let (kind, author) = (self.kind_of(revision), Revision(revision).author());
        let covers = |&change: &usize| {
            let outer = &self.changes[change];
            let moved_note = matches!(
                (outer.kind, kind),
                (Kind::MoveTo, Kind::Insertion) | (Kind::MoveFrom, Kind::Deletion)
            ) && outer.head().id().tree != revision.id().tree;
            let cell_content =
                outer.kind == Kind::Table && matches!(kind, Kind::Insertion | Kind::Deletion);
            Some(outer.author()) == author && (outer.kind == kind || moved_note || cell_content)
        };
        let continues = |&change: &usize| {
            let class =
                |found: Node<'a>| Some(found.name()).filter(|name| name.starts_with("w:cell"));
            self.changes[change].kind == kind
                && class(self.changes[change].head()) == class(revision)
                && revision.attribute("w:name").is_none()
                && self.is_same_sitting(change, revision)
        };
        let candidates = if kind == Kind::Table {
            &self.table
        } else {
            &self.open
        };
        if let Some(change) = self
            .enclosing
            .iter()
            .copied()
            .rfind(covers)
            .or_else(|| candidates.iter().copied().rfind(continues))
        {
            self.changes[change].revisions.push(revision);
            return change;
        }
        let new = self.changes.len();
        let group = self.partner(kind, author).unwrap_or(new);
        self.changes.push(Change {
            kind,
            revisions: vec![revision],
            group,
        });
        if kind == Kind::Table {
            &mut self.table
        } else {
            &mut self.open
        }
        .push(new);
        new
    }

    /// The group of the other half of a replacement or a move.
    fn partner(&mut self, kind: Kind, author: Option<&str>) -> Option<usize> {
        let adjoining = |wanted: Kind| {
            self.open.iter().copied().rfind(|&change| {
                self.changes[change].kind == wanted && Some(self.changes[change].author()) == author
            })
        };
        match kind {
            Kind::Insertion => {
                adjoining(Kind::Deletion).map(|deletion| self.changes[deletion].group)
            }
            // Word puts the new words first when they were typed before the old ones were deleted.
            Kind::Deletion => adjoining(Kind::Insertion)
                .map(|insertion| &self.changes[insertion])
                .filter(|insertion| {
                    insertion
                        .revisions
                        .iter()
                        .all(|revision| revision.first_child().is_some())
                })
                .map(|insertion| insertion.group),
            Kind::MoveFrom | Kind::MoveTo => {
                let name = self
                    .moves
                    .iter()
                    .rfind(|start| kind_of(**start) == kind)?
                    .attribute("w:name")?;
                Some(*self.groups.entry(name).or_insert(self.changes.len()))
            }
            _ => None,
        }
    }
}

/// The revisions in a properties element, apart from those in its records of former properties.
fn records(properties: Option<Node>) -> impl Iterator<Item = Node> {
    properties
        .into_iter()
        .flat_map(|found| found.descendants_where(|node| !is_revision(node.name())))
        .filter(|node| is_revision(node.name()))
}
