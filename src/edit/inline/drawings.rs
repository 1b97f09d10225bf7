//! Editing one drawing, and not the words beside it.

use rustc_hash::FxHashMap;

use super::pieces::format_of;
use crate::document::blocks::{Paragraph, Side};
use crate::document::drawing::{Drawing, FigureKind};
use crate::document::view::View;
use crate::document::wml::run_of;
use crate::edit::{Editor, Point, Span};
use crate::error::Result;
use crate::xml::{Element, Node, NodeId};

impl Editor {
    /// A run with a copy of a drawing, for the part that holds `home`.
    pub fn copy_drawing(&mut self, drawing: NodeId, home: NodeId) -> Result<NodeId> {
        let run = self.build(drawing, &run_of(&format_of(self.node(drawing)), []));
        let copy = self.document.tree_of(drawing).copy(drawing);
        self.append(copy, run);
        self.make_distinct(run, home)
    }

    pub fn delete_drawing(&mut self, drawing: NodeId) -> Result<()> {
        self.enter_controls(drawing)?;
        self.check_removable(drawing)?;
        self.delete_inlines(&[drawing]);
        Ok(())
    }

    /// `run` is in no place yet.
    pub fn replace_drawing(&mut self, drawing: NodeId, run: NodeId) -> Result<()> {
        let point = self.point_by(drawing, Side::After);
        let point = self.outside_revisions(point);
        self.put(run, point);
        self.touched.inlines.push(run);
        if self.tracks() {
            self.mark_inlines_inserted(&[run]);
        }
        self.delete_drawing(drawing)
    }

    /// Gives each of a drawing's labels that is a key of `changes` its value. Word tracks nothing within a chart, a
    /// diagram or WordArt, so a tracked change replaces the whole drawing.
    pub fn reword_drawing(
        &mut self,
        drawing: NodeId,
        changes: &FxHashMap<String, String>,
    ) -> Result<()> {
        // This refuses characters that no document can hold.
        self.runs(
            &changes.values().map(Span::plain).collect::<Vec<_>>(),
            &Element::new("w:rPr"),
        )?;
        self.change_drawing(drawing, |editor, own| editor.document.reword(own, changes))?;
        Ok(())
    }

    /// Has `change` work on a drawing or, in a tracked edit, on a copy that then replaces it. Returns the one that stays.
    pub fn change_drawing(
        &mut self,
        drawing: NodeId,
        change: impl FnOnce(&mut Self, NodeId) -> Result<()>,
    ) -> Result<NodeId> {
        if !self.tracks() || self.is_in_own_insertion(drawing) {
            self.enter_controls(drawing)?;
            self.touched
                .others
                .extend(self.document.node(drawing).host().map(|host| host.id()));
            return change(self, drawing).map(|()| drawing);
        }
        let run = self.copy_drawing(drawing, drawing)?;
        let copy = self.node(run).last_child().map_or(run, |own| own.id());
        let before = self.node(copy).version();
        change(self, copy)?;
        if self.node(copy).version() == before {
            return Ok(drawing);
        }
        self.replace_drawing(drawing, run)?;
        self.successors.insert(drawing, copy);
        Ok(copy)
    }

    /// The copy that this transaction replaced a drawing with, if that is still there.
    pub fn successor_of(&self, drawing: NodeId) -> Option<NodeId> {
        let all = std::iter::successors(Some(&drawing), |own| self.successors.get(own));
        let last = self.document.attached(*all.skip(1).last()?)?;
        View::Final.reaches(last).then(|| last.id())
    }

    /// The part of a drawing's chart, which is first copied if another drawing shows it too.
    pub fn own_chart(&mut self, drawing: NodeId) -> Result<String> {
        let part_of = |editor: &Self, own: Drawing| {
            let mut charts = own.figures().filter(|it| it.kind == FigureKind::Chart);
            charts.next()?.part(&editor.document)
        };
        let own = |editor: &Self| part_of(editor, Drawing(editor.node(drawing)));
        let part = own(self);
        let is_shared = (self.document.story_parts().flat_map(Node::content))
            .filter_map(Node::drawing)
            .filter(|other| !other.0.is_within(self.node(drawing)))
            .any(|other| part_of(self, other) == part);
        if is_shared {
            self.give_own_parts(drawing, drawing.tree)?;
        }
        Ok(own(self).unwrap_or_default())
    }

    /// Makes a paragraph hold only the drawings in `kept`, and then `spans`.
    pub fn replace_around(
        &mut self,
        paragraph: &Paragraph,
        kept: &[NodeId],
        spans: &[Span],
    ) -> Result<()> {
        let old = paragraph
            .members()
            .flat_map(|member| self.content_of(member, View::Final));
        let old: Vec<NodeId> = old.filter(|node| !kept.contains(node)).collect();
        let runs = self.runs(spans, &self.prevailing_format(paragraph))?;
        if !old.is_empty() || !runs.is_empty() {
            self.enter_controls(paragraph.mark)?;
        }
        self.delete_inlines(&old);
        if !runs.is_empty() {
            self.insert_runs(
                Point {
                    parent: paragraph.mark,
                    next: None,
                },
                runs,
            );
        }
        Ok(())
    }
}
