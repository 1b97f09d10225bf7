//! The blocks of a container, the rows of a table and the cells of a row, all merged in one way.

use rustc_hash::FxHashSet;

use super::alignment::{Alignment, Step};
use super::profile::Profile;
use super::{Aspect, Comparison};
use crate::document::blocks::{Side, is_hollow, items};
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::properties::{equivalent, plain};
use crate::error::Result;
use crate::xml::{Element, Node, NodeId};

/// The content controls and other wrappers around an item, from the inside out.
pub fn wrappers<'a>(item: Node<'a>, parent: NodeId) -> impl Iterator<Item = Node<'a>> {
    item.ancestors()
        .take_while(move |outer| outer.id() != parent)
        .filter(|outer| !outer.is("w:sdtContent"))
}

/// Beside one of two neighbours, in as many wrappers as the revision has around the item, if that can be.
pub fn place_between(
    editor: &Editor,
    [previous, next]: [Option<NodeId>; 2],
    parent: NodeId,
    depth: usize,
) -> Option<(NodeId, Side)> {
    let beside = |own: Option<NodeId>, other: Option<NodeId>, side: Side| {
        let own = editor.node(own?);
        let around: Vec<Node> = wrappers(own, parent).collect();
        let excess = around.len().saturating_sub(depth);
        let left = around[..excess]
            .iter()
            .take_while(|outer| !other.is_some_and(|other| editor.node(other).is_within(**outer)));
        let sibling = left.last().copied().unwrap_or(own);
        Some((
            wrappers(sibling, parent).count().abs_diff(depth),
            sibling.id(),
            side,
        ))
    };
    let places = beside(previous, next, Side::After)
        .into_iter()
        .chain(beside(next, previous, Side::Before));
    places
        .min_by_key(|(misfit, ..)| *misfit)
        .map(|(_, sibling, side)| (sibling, side))
}

impl<'r> Comparison<'r> {
    /// Makes what `old` holds into what `new` holds.
    pub(super) fn items(&mut self, parent: NodeId, new_parent: Node<'r>) -> Result<()> {
        self.aligned_items(parent, new_parent, None)
    }

    /// `columns` says which cell of a row is which, where that is the same for its whole table.
    fn aligned_items(
        &mut self,
        parent: NodeId,
        new_parent: Node<'r>,
        columns: Option<&Alignment>,
    ) -> Result<()> {
        let old: Vec<NodeId> = items(self.recorder.editor.node(parent))
            .filter(|item| !is_hollow(*item))
            .map(Node::id)
            .collect();
        let new: Vec<Node> = items(new_parent).filter(|item| !is_hollow(*item)).collect();
        let old_profiles: Vec<Profile> = old
            .iter()
            .map(|item| Profile::of(self.recorder.editor.node(*item)).ignoring(self.ignored))
            .collect();
        let new_profiles: Vec<Profile> = new
            .iter()
            .map(|item| Profile::of(*item).ignoring(self.ignored))
            .collect();
        let Alignment { steps, mut moves } = match new_parent.name() {
            "w:tr" => columns
                .cloned()
                .unwrap_or_else(|| Alignment::of_cells(&old_profiles, &new_profiles)),
            _ => Alignment::of(&old_profiles, &new_profiles),
        };
        let own_columns = || {
            let tables = [self.recorder.editor.node(parent), new_parent];
            let [old, new] = tables.map(Profile::of_columns);
            // Columns that have the same headings are the same columns.
            let [one, other] =
                tables.map(|own| items(own).next().map(|row| Profile::of(row).key()));
            let align = if one == other {
                Alignment::of_cells
            } else {
                Alignment::of_columns
            };
            Some(align(&old?, &new?))
        };
        let columns = new_parent.is("w:tbl").then(own_columns).flatten();
        // A moved paragraph's notes come and go whole, which would hide an edit of one.
        let documents = [&self.recorder.editor.document, self.import.source];
        moves.retain(|to, from| {
            let [own, other] = [
                (documents[0], documents[0].node(old[*from])),
                (documents[1], new[*to]),
            ]
            .map(|(document, paragraph)| {
                let references = paragraph.content().filter(|own| own.is_note_reference());
                Vec::from_iter(references.filter_map(|own| document.note_words(own)))
            });
            own.iter().zip(&other).all(|(one, other)| one == other)
        });
        let edited = moves.iter().filter(|(to, from)| {
            old_profiles[**from].key() != new_profiles[**to].key()
                || !self.is_same_markup(old[**from], new[**to])
        });
        let edited = FxHashSet::from_iter(edited.map(|own| *own.0));
        let moved: FxHashSet<usize> = moves.values().copied().collect();
        let kept = steps.iter().rev().find_map(|step| match step {
            Step::Pair(index, _) | Step::Split(index, _) => Some(old[*index]),
            Step::Merge(parts, _) => Some(old[parts.end - 1]),
            _ => None,
        });
        // Where just one version goes on after the last pair, that pair's mark stands in for the last one.
        let lender = kept.filter(|kept| self.recorder.editor.node(*kept).is("w:p"));
        let (mut previous, mut next_old, mut imported) = (None, 0, 0);
        let mut copies: Vec<(usize, usize, NodeId)> = Vec::new();
        for (position, step) in steps.iter().enumerate() {
            crate::progress::step("Comparing");
            let is_last = position + 1 == steps.len();
            let is_ignored = |profiles: &[Profile], index: usize| {
                let stands_among_paragraphs = profiles[index.saturating_sub(1)..]
                    .iter()
                    .take(3)
                    .all(|own| own.is_paragraph);
                self.ignores(Aspect::Whitespace)
                    && profiles[index].is_spacer
                    && index + 1 < profiles.len()
                    && stands_among_paragraphs
            };
            let item = match step.clone() {
                Step::Delete(index) if is_ignored(&old_profiles, index) => {
                    next_old = index + 1;
                    old[index]
                }
                Step::Insert(index) if is_ignored(&new_profiles, index) => continue,
                Step::Split(index, parts) => {
                    self.split(old[index], &new[parts])?;
                    next_old = index + 1;
                    old[index]
                }
                Step::Merge(parts, new_index) => {
                    next_old = parts.end;
                    self.merge(&old[parts], new[new_index])?;
                    old[next_old - 1]
                }
                Step::Pair(index, new_index) => {
                    self.pair(old[index], new[new_index], columns.as_ref())?;
                    next_old = index + 1;
                    old[index]
                }
                Step::Delete(index) => {
                    match lender.filter(|_| is_last && old_profiles[index].is_paragraph) {
                        Some(kept) => self.recorder.record_lost_ending(kept, old[index]),
                        None if moved.contains(&index) => {}
                        None => self.recorder.record_deletion(old[index]),
                    }
                    self.line_up(old[index], columns.as_ref(), View::Original);
                    next_old = index + 1;
                    old[index]
                }
                Step::Insert(index) if index < imported => continue,
                Step::Insert(index) => {
                    let fresh = steps[position..].iter().take_while(|step| matches!(step, Step::Insert(index) if !moves.contains_key(index) && index + 1 < new.len()));
                    let is_new = |outer: &Node| {
                        items(*outer).next() == Some(new[index])
                            && fresh.clone().nth(items(*outer).count() - 1).is_some()
                    };
                    let unit = wrappers(new[index], new_parent.id())
                        .take_while(is_new)
                        .last()
                        .unwrap_or(new[index]);
                    imported = index
                        + if unit == new[index] {
                            1
                        } else {
                            items(unit).count()
                        };
                    let depth = wrappers(unit, new_parent.id()).count();
                    let beside = place_between(
                        self.recorder.editor,
                        [previous, old.get(next_old).copied()],
                        parent,
                        depth,
                    );
                    let copy = match moves.get(&index).filter(|_| edited.contains(&index)) {
                        Some(&from) => self.recorder.copy_for_move(old[from], parent)?,
                        None => self
                            .recorder
                            .editor
                            .import(&mut self.import, unit, parent)?,
                    };
                    self.recorder.put_item(copy, beside, parent);
                    match moves.get(&index) {
                        Some(&from) => copies.push((from, index, copy)),
                        None => self.recorder.record_insertion(copy),
                    }
                    self.line_up(copy, columns.as_ref(), View::Final);
                    let ends_alone =
                        is_last && new_profiles[index].is_paragraph && kept == old.last().copied();
                    if let Some(kept) = lender.filter(|_| ends_alone) {
                        self.recorder.record_new_ending(kept, copy);
                    }
                    copy
                }
            };
            previous = Some(item);
        }
        for stretch in copies.chunk_by(|one, next| (one.0 + 1, one.1 + 1) == (next.0, next.1)) {
            let (sources, copies): (Vec<_>, Vec<_>) = stretch
                .iter()
                .map(|(from, _, copy)| (old[*from], *copy))
                .unzip();
            self.recorder.record_move(&sources, &copies);
        }
        for (_, index, copy) in copies.into_iter().filter(|(_, to, _)| edited.contains(to)) {
            self.paragraphs(copy, new[index])?;
        }
        if imported > 0 {
            self.part_tables(parent, &old);
        }
        Ok(())
    }

    /// A new table can come to touch another that no version has beside it.
    fn part_tables(&mut self, parent: NodeId, old: &[NodeId]) {
        let (all, old): (Vec<Node>, FxHashSet<&NodeId>) = (
            items(self.recorder.editor.node(parent)).collect(),
            old.iter().collect(),
        );
        let touching = all.windows(2).filter(|pair| {
            pair.iter().all(|item| item.is("w:tbl"))
                && !pair.iter().all(|item| old.contains(&item.id()))
        });
        for table in touching.map(|pair| pair[1].id()).collect::<Vec<_>>() {
            self.recorder.editor.keep_tables_apart(table);
        }
    }

    /// Gives a row that only one view has an empty cell in each column that only the other has.
    fn line_up(&mut self, row: NodeId, columns: Option<&Alignment>, view: View) {
        let editor = &mut *self.recorder.editor;
        let Some(columns) = columns.filter(|_| editor.node(row).is("w:tr")) else {
            return;
        };
        let (cells, mut passed) = (Vec::from_iter(items(editor.node(row)).map(Node::id)), 0);
        for step in &columns.steps {
            let record = match (step, view) {
                (Step::Delete(_), View::Final) => "w:cellDel",
                (Step::Insert(_), View::Original) => "w:cellIns",
                _ => {
                    passed += 1;
                    continue;
                }
            };
            let next = cells.get(passed).map(|own| (*own, Side::Before));
            if let Some((cell, side)) = next.or(cells.last().map(|own| (*own, Side::After))) {
                editor.add_filler(cell, side, record);
            }
        }
    }

    fn pair(&mut self, old: NodeId, new: Node<'r>, columns: Option<&Alignment>) -> Result<()> {
        let properties: &[&'static str] = match new.name() {
            "w:p" => return self.paragraphs(old, new),
            "w:tbl" => &["w:tblPr", "w:tblGrid"],
            "w:tr" => &["w:tblPrEx", "w:trPr"],
            _ => &["w:tcPr"],
        };
        for &name in properties {
            if let Some(wanted) = self.changed(
                self.recorder.editor.node(old).child(name).map(Node::id),
                new.child(name),
                name,
                old,
            )? {
                self.recorder
                    .editor
                    .update_child(old, name, |own| *own = wanted);
            }
        }
        self.aligned_items(old, new, columns)
    }

    /// The revision's properties, made fit for the part that holds `home`, unless they look just like `old`.
    pub(super) fn changed(
        &mut self,
        old: Option<NodeId>,
        new: Option<Node<'r>>,
        name: &'static str,
        home: NodeId,
    ) -> Result<Option<Element>> {
        if self.ignores(Aspect::Formatting)
            && !is_geometry(old.map(|own| self.recorder.editor.node(own)), new)
            || old
                .zip(new)
                .is_some_and(|(old, new)| self.is_same_markup(old, new))
            || old.is_none() && new.is_none()
        {
            return Ok(None);
        }
        let part = new.unwrap_or(self.import.source.body()).id().tree;
        let wanted =
            self.recorder
                .editor
                .imported(&mut self.import, plain(new, name), part, home)?;
        // Word sets these by itself, and none of them is a change that a reviewer could see.
        let visible = |mut properties: Element| {
            properties.remove(&[
                "w:lang",
                "w:noProof",
                "w:cnfStyle",
                "w:divId",
                "w:printerSettings",
            ]);
            properties
        };
        let own = plain(old.map(|old| self.recorder.editor.node(old)), name);
        Ok((!equivalent(&visible(own), &visible(wanted.clone()))).then_some(wanted))
    }
}

/// Whether two versions of a table's properties differ in how its cells are laid out, which its new cells depend on.
fn is_geometry(old: Option<Node>, new: Option<Node>) -> bool {
    let shape = |own: Option<Node>| {
        let spans = ["w:gridSpan", "w:gridBefore", "w:gridAfter"].map(|name| own?.number_of(name));
        (
            spans,
            own.map_or(0, |grid| grid.children_named("w:gridCol").count()),
        )
    };
    shape(old) != shape(new)
}
