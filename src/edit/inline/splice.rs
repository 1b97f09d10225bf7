//! Deleting and inserting at offsets in a paragraph's text, around its fields, links and anchors.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::controls::may_hold;
use super::live::{Live, LiveKind};
use super::pieces::{Field, Pieces, Role, format_of, holders};
use crate::document::blocks::{Paragraph, Side};
use crate::document::control::{Control, ControlKind};
use crate::document::field::Code;
use crate::document::view::{Pending, View};
use crate::edit::{Editor, Point, Span};
use crate::error::{Result, excerpt};
use crate::text::outline::Outline;
use crate::warning::Warn;
use crate::xml::{Element, Node, NodeId};

pub enum Insert {
    Words(Span),
    /// Words in a look of their own.
    Styled(String, Element),
    /// The live thing that has these bytes of the old text, which another splice deletes.
    Moved(Range<usize>),
}

impl Insert {
    pub fn words(text: &str) -> Option<Self> {
        (!text.is_empty()).then(|| Insert::Words(Span::plain(text)))
    }
}

/// One deletion, insertion or both.
pub struct Splice {
    pub range: Range<usize>,
    pub inserts: Vec<Insert>,
    /// The new words stay in a link, field or control only if all of this is in it.
    pub context: Range<usize>,
    /// A live thing that they leave in any case.
    pub leaves: Option<NodeId>,
    /// Words that are only added at the edge of a field's result go into it too.
    pub is_held: bool,
}

impl Splice {
    pub fn of(range: Range<usize>, span: Span, context: Range<usize>) -> Self {
        Splice {
            range,
            inserts: Vec::from_iter((!span.text.is_empty()).then_some(Insert::Words(span))),
            context,
            leaves: None,
            is_held: false,
        }
    }

    pub fn moves(&self) -> impl Iterator<Item = &Range<usize>> {
        self.inserts.iter().filter_map(|insert| match insert {
            Insert::Moved(range) => Some(range),
            _ => None,
        })
    }

    /// What a range of `text` reads after `splices`, which lie in it. It is `None` if they move anything.
    pub fn result(text: &str, range: &Range<usize>, splices: &[Splice]) -> Option<String> {
        let (mut result, mut from) = (String::new(), range.start);
        for splice in splices {
            result += &text[from..splice.range.start];
            for insert in &splice.inserts {
                match insert {
                    Insert::Words(Span { text, .. }) | Insert::Styled(text, _) => result += text,
                    Insert::Moved(_) => return None,
                }
            }
            from = splice.range.end;
        }
        Some(result + &text[from..range.end])
    }
}

pub fn holds(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    !inner.is_empty() && outer.start <= inner.start && inner.end <= outer.end
}

pub fn overlaps(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start.max(other.start) < one.end.min(other.end)
}

/// A paragraph that has been cut at the edges of its splices.
pub struct Cut {
    pub pieces: Pieces,
    live: Vec<Live>,
    /// The live things that no new words may enter: they move, go, or cannot hold them.
    pub closed: FxHashSet<NodeId>,
}

impl Cut {
    /// A field goes with its result, unless new words take exactly the place of that result.
    fn is_replaced(&self, field: &Field, splice: &Splice) -> bool {
        holds(&splice.range, &field.result)
            && (splice.inserts.is_empty() || !self.enters(field, splice))
    }

    /// Whether the new words of a splice belong in a field's result.
    pub fn enters(&self, field: &Field, splice: &Splice) -> bool {
        holds(&field.result, &splice.context)
            && !self
                .closed
                .contains(&self.pieces.all[field.pieces.start].node)
    }

    fn moved(&self, text: &Range<usize>) -> &Live {
        let mut such = self.live.iter().filter(|live| live.text == *text);
        such.next().expect("only a live thing is moved")
    }
}

impl Editor {
    /// Runs an edit of one paragraph's runs. The outline and the labels outlive it, unless the paragraph
    /// anchors a note or a text box, or could lapse with its words.
    pub(in crate::edit) fn within<T>(
        &mut self,
        paragraph: &Paragraph,
        edit: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let summary = paragraph.summary(&self.document);
        let is_plain = paragraph.joined.is_empty()
            && Pending::of(self.node(paragraph.mark)).deleted.is_none()
            && !summary.anchors_stories()
            && !summary.is_computed;
        let (before, shape) = (self.document.version(), self.document.shape_version());
        let result = edit(self)?;
        if is_plain {
            let (body, now) = (self.document.body().id(), self.document.version());
            if let Some(outline) = self.document.indexes.renew::<Outline>(body, before, now) {
                outline.joined.note_edit(paragraph);
            }
            self.document.keep_shape(shape);
        }
        Ok(result)
    }

    /// `format` is the look of new words, where it is not that of the words that they replace.
    pub(in crate::edit) fn splice(
        &mut self,
        paragraph: &Paragraph,
        splices: Vec<Splice>,
        format: Option<&Element>,
    ) -> Result<()> {
        self.within(paragraph, |editor| {
            let may_undo = editor.has_own_deletion(paragraph);
            editor.apply_splices(paragraph, splices, format)?;
            if may_undo {
                editor.retract(paragraph)
            } else {
                Ok(())
            }
        })
    }

    fn cut_for(&mut self, paragraph: &Paragraph, splices: &[Splice]) -> Result<Cut> {
        let edges = splices
            .iter()
            .flat_map(|splice| [splice.range.start, splice.range.end]);
        let pieces = self.cut(paragraph, edges)?;
        let live = pieces.live(&self.document);
        let moved: Vec<&Range<usize>> = splices.iter().flat_map(Splice::moves).collect();
        let refuses_words = |live: &Live| {
            let is_strict =
                |own: &Control| matches!(own.kind(), ControlKind::Checkbox | ControlKind::Picture);
            let Some(control) = self.node(live.node).control().filter(is_strict) else {
                return matches!(live.kind, LiveKind::Computed(_));
            };
            let exact = splices
                .iter()
                .find(|splice| splice.range == live.text)
                .map(std::slice::from_ref);
            !exact
                .and_then(|own| Splice::result(&pieces.text, &live.text, own))
                .is_some_and(|text| !text.is_empty() && may_hold(control, &text))
        };
        let closed = live.iter().filter(|live| {
            moved.iter().any(|range| holds(range, &live.text)) || refuses_words(live)
        });
        let closed = closed
            .map(|live| live.node)
            .chain(splices.iter().filter_map(|splice| splice.leaves))
            .collect();
        Ok(Cut {
            pieces,
            live,
            closed,
        })
    }

    pub(super) fn apply_splices(
        &mut self,
        paragraph: &Paragraph,
        splices: Vec<Splice>,
        format: Option<&Element>,
    ) -> Result<()> {
        let cut = self.cut_for(paragraph, &splices)?;
        let (mut doomed, mut arrivals) = (Vec::new(), Vec::new());
        // Every insertion comes first, while the pieces that it is placed by are still there.
        for splice in splices.iter().rev() {
            let removed = self.doomed_pieces(&cut, splice);
            let moves = |index: usize| {
                splices
                    .iter()
                    .flat_map(Splice::moves)
                    .any(|own| holds(own, &cut.pieces.all[index].range))
            };
            for &index in &removed {
                match cut.pieces.all[index].role {
                    Role::Text if cut.closed.is_empty() || !moves(index) => {
                        self.enter_controls(cut.pieces.all[index].node)?
                    }
                    Role::Atom | Role::Object => self.check_unlocked(cut.pieces.all[index].node)?,
                    _ => {}
                }
            }
            doomed.extend(removed);
            if splice.inserts.is_empty() {
                continue;
            }
            let stays_hidden = self.stays_hidden(&cut.pieces, splice, &splices);
            let (mut point, own) = match self.neighbour(&cut.pieces, splice) {
                Some((index, side)) => self.place_by(&cut, index, side, splice, stays_hidden),
                None => {
                    let parent = View::Final.id_holder(&self.document, paragraph);
                    (
                        Point { parent, next: None },
                        self.prevailing_format(paragraph),
                    )
                }
            };
            self.enter_controls(point.parent)?;
            let mut format = format.cloned().unwrap_or(own);
            self.fit_for_words(&mut format, paragraph, stays_hidden);
            if splice.inserts.len() > 1 || splice.moves().next().is_some() {
                point = self.outside_revisions(point);
            }
            for insert in &splice.inserts {
                let runs = match insert {
                    Insert::Words(span) if span.url.is_some() && splice.leaves.is_some() => {
                        self.relinked(&cut, splice, span, &format)?
                    }
                    Insert::Words(span) => self.runs(std::slice::from_ref(span), &format)?,
                    Insert::Styled(text, format) => self.runs(&[Span::plain(text)], format)?,
                    Insert::Moved(text) => {
                        let place = self.build(point.parent, &Element::new("w:proofErr"));
                        self.put(place, point);
                        arrivals.push((cut.moved(text), place));
                        continue;
                    }
                };
                self.insert_runs(point, runs);
            }
            // A comment on a link or a field goes on to what replaces it.
            let left = cut
                .live
                .iter()
                .filter(|own| Some(own.node) == splice.leaves);
            let last = left.flat_map(|own| {
                cut.pieces.all[own.pieces.clone()]
                    .iter()
                    .filter(|piece| piece.range.start == own.text.end)
            });
            for piece in last.map(|own| own.node) {
                let anchor = match self.node(piece).name() {
                    "w:commentRangeEnd" => piece,
                    "w:commentReference" => self.isolate(&[piece])[0],
                    _ => continue,
                };
                if point.next != Some(anchor) {
                    point = self.outside_revisions(point);
                    self.put(anchor, point);
                }
            }
        }
        let mut doomed = FxHashSet::from_iter(doomed);
        for &(live, place) in &arrivals {
            self.move_live(&cut, live, place)?;
            if !self.tracks() {
                doomed.retain(|index| !live.pieces.contains(index));
            }
        }
        let mut doomed = Vec::from_iter(doomed);
        doomed.sort_unstable();
        let nodes: Vec<NodeId> = doomed
            .iter()
            .map(|index| cut.pieces.all[*index].node)
            .collect();
        self.delete_inlines(&nodes);
        for live in &cut.live {
            let has_moved = arrivals
                .iter()
                .any(|(moved, _)| holds(&moved.text, &live.text));
            let cause = splices
                [splices.partition_point(|splice| splice.range.end <= live.text.start)..]
                .first();
            if let Some(cause) = cause.filter(|splice| overlaps(&splice.range, &live.text)) {
                self.see_off(&cut, live, cause, has_moved);
            }
        }
        Ok(())
    }

    /// The runs of a link that takes another's place, and its look.
    fn relinked(
        &mut self,
        cut: &Cut,
        splice: &Splice,
        span: &Span,
        format: &Element,
    ) -> Result<Vec<Element>> {
        let mut runs = self.runs(std::slice::from_ref(span), format)?;
        let old = cut.live.iter().find(|own| Some(own.node) == splice.leaves);
        let longest = old.and_then(|own| {
            cut.pieces
                .visible(&own.text)
                .max_by_key(|index| cut.pieces.all[*index].range.len())
        });
        if let Some(look) = longest.map(|index| format_of(self.node(cut.pieces.all[index].node))) {
            let words = runs.iter_mut().filter(|own| own.child("w:t").is_some());
            words.for_each(|run| {
                run.remove(&["w:rPr"]);
                run.children
                    .splice(0..0, (!look.children.is_empty()).then(|| look.clone()));
            });
        }
        Ok(runs)
    }

    /// Puts a live thing where `place` is. In a tracked edit that is a copy, and the caller deletes the original.
    fn move_live(&mut self, cut: &Cut, live: &Live, place: NodeId) -> Result<()> {
        let inner: FxHashSet<NodeId> = cut
            .live
            .iter()
            .filter(|other| holds(&live.pieces, &other.pieces))
            .map(|other| other.node)
            .collect();
        let mut units: Vec<NodeId> = Vec::new();
        for piece in &cut.pieces.all[live.pieces.clone()] {
            let outermost = holders(self.node(piece.node))
                .filter(|holder| inner.contains(&holder.id()))
                .last();
            let unit = outermost
                .map(Node::id)
                .unwrap_or_else(|| self.isolate(&[piece.node])[0]);
            if units.last() != Some(&unit) {
                units.push(unit);
            }
        }
        if self.tracks() {
            let holder = self.build(place, &Element::new("w:sdtContent"));
            for unit in units {
                let copy = self.document.tree_of(unit).copy(unit);
                self.append(copy, holder);
            }
            let holder = self.make_distinct(holder, place)?;
            units = self.children(holder);
        }
        for &unit in &units {
            self.put_beside(unit, place, Side::Before);
        }
        self.detach(place);
        if self.tracks() {
            self.mark_inlines_inserted(&units);
        }
        self.touched.inlines.extend(units);
        Ok(())
    }

    /// Takes away a control that a splice emptied and went beyond, and names each live thing that went.
    fn see_off(&mut self, cut: &Cut, live: &Live, cause: &Splice, has_moved: bool) {
        let node = self.document.node(live.node);
        let is_holder =
            node.first_child().is_some() && !node.parent().is_some_and(|parent| parent.is("w:r"));
        if node.is_attached()
            && View::Final.reaches(node)
            && (!is_holder || View::Final.has_content(node))
        {
            return;
        }
        let words = excerpt(&cut.pieces.text[live.text.clone()], 80);
        let is_relinked = cause
            .inserts
            .iter()
            .any(|insert| matches!(insert, Insert::Words(span) if span.url.is_some()));
        let (code, message) = match &live.kind {
            LiveKind::Control => {
                let control = Control(node);
                let is_emptied =
                    holds(&live.text, &cause.range) && !cut.closed.contains(&live.node);
                if is_emptied || control.is_undeletable() {
                    return;
                }
                self.doomed_controls.push(live.node);
                (
                    Warn::ControlRemoved,
                    format!(
                        "The content control \"{}\" went with its words, \"{words}\".",
                        control.name()
                    ),
                )
            }
            LiveKind::Link(link) if !is_relinked => {
                let url = excerpt(&link.url(), 200);
                (
                    Warn::LinkRemoved,
                    format!(
                        "The link to {url} went with its words, \"{words}\". To link other words, use addLink."
                    ),
                )
            }
            LiveKind::Field(code) | LiveKind::Computed(code) => {
                let code = excerpt(code.trim(), 80);
                (
                    Warn::FieldRemoved,
                    format!(
                        "The field {{{code}}} went with its words, \"{words}\". To keep it, have those words in the new text; a new `ref` is another field."
                    ),
                )
            }
            _ => return,
        };
        if !has_moved {
            self.warnings.add(code, message);
        }
    }

    /// The pieces that a splice deletes: its text, and each field whose whole result goes.
    fn doomed_pieces(&mut self, cut: &Cut, splice: &Splice) -> Vec<usize> {
        let pieces = &cut.pieces;
        let mut doomed: Vec<usize> = pieces.visible(&splice.range).collect();
        let is_touched = |field: &&Field| {
            field.result.start < splice.range.end && splice.range.start < field.result.end
        };
        for field in pieces.fields.iter().filter(is_touched) {
            if cut.is_replaced(field, splice) {
                doomed.extend(
                    field
                        .pieces
                        .clone()
                        .filter(|index| pieces.all[*index].role != Role::Anchor),
                );
            } else if !matches!(&*Code::parse(&field.code).name, "HYPERLINK" | "FORMTEXT")
                && !field.result.is_empty()
            {
                let code = excerpt(&field.code, 200);
                self.warnings.add(Warn::FieldResultEdited, format!("The edit is in the result of the field {{{code}}}, and is lost if Word updates that field."));
            }
        }
        doomed
    }
}
