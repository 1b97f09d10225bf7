//! Putting links, simple fields and content controls into the revision that covers their content, as Word does.
//!
//! No revision may hold a link or a simple field, so Word writes each as a complex field while one covers it.
//! A control's tags have ranges of their own.

use crate::document::blocks::{Side, is_filled_run};
use crate::document::control::Control;
use crate::document::field::{self, Nesting, Shorthand, Step};
use crate::document::link::Link;
use crate::document::revision::{is_deletion, is_insertion};
use crate::document::view::View;
use crate::edit::properties::plain;
use crate::edit::{Editor, Point};
use crate::xml::{Element, Node, NodeId};

impl Editor {
    /// Brings into the revisions each holder whose whole content they cover, and takes away the controls that were deleted.
    pub fn enclose_holders(&mut self) {
        let mut doomed = std::mem::take(&mut self.doomed_controls);
        let around_blocks = self.changed_controls().into_iter().filter(|id| {
            let control = Control(self.node(*id));
            !control.is_inline()
                && self.is_gone(control)
                && control
                    .paragraphs()
                    .iter()
                    .any(|own| self.deleted.contains(&own.id()))
        });
        doomed.extend(around_blocks.collect::<Vec<_>>());
        for control in doomed {
            self.delete_control(control);
        }
        if self.tracks() {
            let mut holders = [
                self.changed_nodes("w:hyperlink"),
                self.changed_nodes("w:fldSimple"),
            ]
            .concat();
            holders.sort_by_cached_key(|holder| {
                std::cmp::Reverse(self.node(*holder).ancestors().count())
            });
            holders.into_iter().for_each(|holder| self.enclose(holder));
        }
    }

    fn delete_control(&mut self, id: NodeId) {
        let control = Control(self.node(id));
        let has_content = View::Final.has_content(control.0) && View::Final.reaches(control.0);
        if !control.0.is_attached() || control.is_marked_out_of(View::Final) || has_content {
            return;
        }
        let is_own = control
            .tag_revisions()
            .first()
            .is_some_and(|start| self.is_own(*start));
        if self.tracks() && !is_own {
            self.mark_control(id, "w:del");
        } else {
            self.forget_tags(id);
            self.unwrap(id);
        }
    }

    /// Notes that the controls within a paragraph go with its words.
    pub(in crate::edit) fn doom_controls(&mut self, paragraph: NodeId) {
        let own = self
            .document
            .node(paragraph)
            .descendants_where(|node| !node.is("w:r"));
        self.doomed_controls
            .extend(own.filter_map(Node::control).map(Control::id));
    }

    /// Marks the tags of the controls that `root` is or holds, outside text boxes, with a revision of the kind `name`.
    pub(in crate::edit) fn mark_controls(&mut self, root: NodeId, name: &str) {
        let view = if is_insertion(name) {
            View::Original
        } else {
            View::Final
        };
        let controls = self
            .node(root)
            .descendants_where(|node| !node.is("w:r"))
            .filter_map(Node::control);
        let unmarked: Vec<NodeId> = controls
            .filter(|own| !own.is_marked_out_of(view))
            .map(Control::id)
            .collect();
        for control in unmarked {
            self.mark_control(control, name);
        }
    }

    pub(in crate::edit) fn mark_control(&mut self, control: NodeId, name: &str) {
        let [start, end] = Control::tag_range(name);
        let content = self.document.ensure(control, "w:sdtContent");
        let last = Point {
            parent: content,
            next: None,
        };
        for first_tag in [true, false] {
            let points = match first_tag {
                true => [self.point(control, Side::Before), self.start_of(content)],
                false => [last, self.point(control, Side::After)],
            };
            let opening = self.revision(start);
            let closing = Element::new(end).with("w:id", opening.attribute("w:id").unwrap_or(""));
            for (marker, point) in [opening, closing].iter().zip(points) {
                let marker = self.build(control, marker);
                self.put(marker, point);
            }
        }
    }

    /// Removes the revisions of a control's tags, which would otherwise outlive it.
    pub(in crate::edit) fn forget_tags(&mut self, control: NodeId) {
        let markers = Control(self.node(control)).tag_revisions();
        for marker in markers.into_iter().map(Node::id).collect::<Vec<_>>() {
            self.detach(marker);
        }
    }

    fn enclose(&mut self, holder: NodeId) {
        let node = self.node(holder);
        let runs = node.descendants_where(|inner| !inner.is("w:r"));
        let runs: Vec<Node> = runs.filter(|run| is_filled_run(*run)).collect();
        // Where several revisions share the content, the latest is the one that leaves nothing.
        let covering = |is_kind: fn(&str) -> bool| {
            let own = |run: &Node<'_>| {
                let mut outer = run.ancestors().take_while(|outer| outer.id() != holder);
                outer.find(|outer| is_kind(outer.name())).map(Node::id)
            };
            runs.iter()
                .map(own)
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .max_by_key(|own| self.is_new(*own))
        };
        let mut revisions: Vec<NodeId> = [covering(is_insertion), covering(is_deletion)]
            .into_iter()
            .flatten()
            .collect();
        if !revisions.iter().any(|own| self.is_new(*own)) {
            return;
        }
        revisions.sort_by_key(|own| self.node(*own).ancestors().count());
        for mut units in self.unfold(holder) {
            let runs = units.clone();
            for revision in revisions.iter().rev() {
                let wrapper = self.document.tree_of(holder).copy_tag(*revision);
                self.renumber_revisions(wrapper);
                self.put_beside(wrapper, units[0], Side::Before);
                for unit in std::mem::replace(&mut units, vec![wrapper]) {
                    self.append(unit, wrapper);
                }
            }
            runs.into_iter().for_each(|run| self.retag_text(run));
        }
    }

    /// Writes a link or a simple field as a complex field. Returns the runs before its content, and the one after it.
    pub(in crate::edit) fn unfold(&mut self, holder: NodeId) -> [Vec<NodeId>; 2] {
        let node = self.node(holder);
        let (head, end) = match node.is_link() {
            true => field::unfolded_link(&Link::of(&self.document, node).code()),
            false => field::unfolded(
                node,
                &plain(node.descendant("w:r").and_then(Node::properties), "w:rPr"),
            ),
        };
        let runs =
            [(Vec::from(head), Side::Before), (vec![end], Side::After)].map(|(runs, side)| {
                let runs: Vec<NodeId> = runs.iter().map(|run| self.build(holder, run)).collect();
                runs.iter()
                    .for_each(|run| self.put_beside(*run, holder, side));
                runs
            });
        self.unwrap(holder);
        runs
    }

    /// Turns the fields among a node's runs that `unfold` wrote, and that no revision covers now, back into elements.
    pub(super) fn fold(&mut self, parent: NodeId) {
        let (mut nesting, mut found) = (Nesting::<Vec<NodeId>>::default(), Vec::new());
        let runs = self.node(parent).children_named("w:r");
        for (run, piece) in runs.flat_map(|run| run.children().map(move |piece| (run.id(), piece)))
        {
            match (nesting.follow(piece, Vec::new), nesting.innermost()) {
                (Step::End(field), _) => {
                    found.extend(Shorthand::of(piece).map(|form| (form, field, run)))
                }
                (Step::Begin | Step::Code | Step::Separate, Some(field)) => field.data.push(run),
                _ => {}
            }
        }
        for (form, field, end) in found {
            let element = match (form, Link::of_code(&field::Code::parse(&field.code))) {
                (Shorthand::Link, Some(link)) => link.element(&mut self.document, parent).ok(),
                _ => Some(field::folded(self.node(field.start), &field.code)),
            };
            // Where its part's relationships cannot be read, a link stays the field that means the same.
            let Some(element) = element else { continue };
            let (holder, first) = (self.build(parent, &element), field.data[0]);
            self.put_beside(holder, first, Side::Before);
            while let Some(next) = self.node(holder).next().map(Node::id) {
                match next == end || field.data.contains(&next) {
                    true => self.detach(next),
                    false => self.append(next, holder),
                }
                if next == end {
                    break;
                }
            }
        }
    }

    /// Marks each run and each structure of an equation, which is how Word tracks one.
    pub(in crate::edit) fn mark_equation(&mut self, equation: NodeId, name: &'static str) {
        for structure in self.select(equation, |node| {
            crate::document::equation::properties_name(node).is_some()
        }) {
            let node = self.node(structure);
            let wanted = crate::document::equation::properties_name(node).unwrap_or_default();
            let properties = node.child(&wanted).map(Node::id).unwrap_or_else(|| {
                let properties = self.build(structure, &Element::new(wanted));
                self.put(properties, self.start_of(structure));
                properties
            });
            self.document.ensure(properties, "m:ctrlPr");
        }
        for unit in self.select(equation, |node| node.is("m:r") || node.is("m:ctrlPr")) {
            let inserted = self.node(unit).child("w:ins").map(Node::id);
            let holder = inserted.unwrap_or(unit);
            if name == "w:ins" && inserted.is_some() {
                continue;
            }
            if !View::Final.reaches(self.node(holder)) || self.node(holder).child("w:del").is_some()
            {
                continue;
            }
            let (content, revision) = (self.children(holder), self.revision(name));
            let revision = self.build(unit, &revision);
            self.append(revision, holder);
            content
                .into_iter()
                .for_each(|child| self.append(child, revision));
        }
    }
}
