//! Runs: making, splitting, inserting and deleting them.

use super::look::{by_direction, is_right_to_left};
use crate::document::blocks::{Paragraph, Side};
use crate::document::control::{Control, ControlKind};
use crate::document::equation;
use crate::document::field::field_around;
use crate::document::link::Link;
use crate::document::revision::{is_deletion, is_insertion, is_revision};
use crate::document::styles::StyleKind;
use crate::document::view::View;
use crate::document::wml::run_of;
use crate::edit::format::RunPatch;
use crate::edit::{Editor, Point};
use crate::error::{Code, Result};
use crate::text::inline::{self};
use crate::text::{OBJECT, PAGE_BREAK};
use crate::xml::{self, Element, Node, NodeId};

/// New words that look alike.
#[derive(Debug, Clone, Default)]
pub struct Span {
    pub text: String,
    pub format: Option<RunPatch>,
    /// Of a character style, as a caller names it.
    pub style_id: Option<String>,
    pub url: Option<String>,
    /// The code of the field that it is the result of.
    pub field: Option<String>,
    /// Runs or an equation that are ready made, and stand in place of `text`.
    pub markup: Vec<Element>,
}

impl Span {
    pub fn field(code: impl Into<String>, result: &str) -> Self {
        Span {
            field: Some(code.into()),
            ..Span::plain(result)
        }
    }

    pub fn plain(text: impl Into<String>) -> Self {
        Span {
            text: text.into(),
            ..Span::default()
        }
    }

    pub fn of_markup(markup: Vec<Element>) -> Self {
        Span {
            markup,
            ..Span::plain(OBJECT)
        }
    }

    pub fn is_more_than_words(&self) -> bool {
        self.field.is_some() || !self.markup.is_empty()
    }
}

/// The children of a run that shows `text`.
fn run_content(text: &str) -> Result<Vec<Element>> {
    let (mut content, mut plain) = (Vec::new(), String::new());
    for character in text.replace("\r\n", "\n").chars() {
        let special = match character {
            '\t' => Element::new("w:tab"),
            '\n' | '\r' | '\u{B}' => Element::new("w:br"),
            PAGE_BREAK => Element::new("w:br").with("w:type", "page"),
            '\u{2011}' => Element::new("w:noBreakHyphen"),
            '\u{AD}' => Element::new("w:softHyphen"),
            OBJECT => {
                return Err(Code::InvalidArguments.error(
                    "U+FFFC stands for a picture or a note, and cannot be added or moved as text",
                    "Keep it where the old text has it, or leave it out.",
                ));
            }
            _ if xml::is_legal(character) => {
                plain.push(character);
                continue;
            }
            _ => return Err(Code::InvalidArguments.error(
                format!(
                    "the text has the control character U+{:04X}, which a Word file cannot hold",
                    character as u32
                ),
                "Leave it out.",
            )),
        };
        content
            .extend((!plain.is_empty()).then(|| Element::text("w:t", &std::mem::take(&mut plain))));
        content.push(special);
    }
    content.extend((!plain.is_empty()).then(|| Element::text("w:t", &plain)));
    Ok(content)
}

impl Editor {
    /// The runs that show `spans`, each on top of the run properties `base`.
    pub fn runs(&mut self, spans: &[Span], base: &Element) -> Result<Vec<Element>> {
        let mut runs = Vec::new();
        let spans: Vec<&Span> = spans.iter().filter(|span| !span.text.is_empty()).collect();
        let is_backwards = spans.len() > 1
            && is_right_to_left(&String::from_iter(spans.iter().map(|span| &*span.text)))
                == Some(true);
        for linked in spans.chunk_by(|one, next| one.url.is_some() && one.url == next.url) {
            // A link is a field, because Word cannot track a `w:hyperlink` as a whole.
            let link = linked[0].url.as_deref().map(Link::to).transpose()?;
            let (head, end) = link.map(|link| field_around(&link.code(), base)).unzip();
            runs.extend(head.into_iter().flatten());
            for span in linked {
                if !span.markup.is_empty() {
                    runs.extend(span.markup.iter().cloned());
                    continue;
                }
                let mut format = base.clone();
                if span.url.is_some() {
                    format.remove(&["w:color", "w:u"]);
                    format.put(Element::valued(
                        "w:rStyle",
                        self.style_id("Hyperlink", StyleKind::Character)?,
                    ));
                }
                self.look_of_span(span)?(&mut format);
                let (head, end) = span
                    .field
                    .as_ref()
                    .map(|code| field_around(code, &format))
                    .unzip();
                runs.extend(head.into_iter().flatten());
                for (text, format) in by_direction(&span.text, &format, is_backwards) {
                    runs.push(run_of(&format, run_content(text)?));
                }
                runs.extend(end);
            }
            runs.extend(end);
        }
        Ok(runs)
    }

    /// What gives run properties a span's style and format. The style wins over what it says itself.
    pub fn look_of_span<'s>(&mut self, span: &'s Span) -> Result<impl Fn(&mut Element) + use<'s>> {
        let style = span
            .style_id
            .as_ref()
            .map(|name| self.style_id(name, StyleKind::Character))
            .transpose()?;
        let chain = style.iter().flat_map(|id| {
            self.document
                .style_sheet()
                .chain(StyleKind::Character, Some(id))
        });
        let said: Vec<Element> = chain
            .flat_map(|own| crate::edit::properties::plain(own.0.child("w:rPr"), "w:rPr").children)
            .collect();
        Ok(move |format: &mut Element| {
            said.iter().for_each(|value| format.remove(&[&value.name]));
            style
                .iter()
                .for_each(|id| format.put(Element::valued("w:rStyle", id)));
            span.format.iter().for_each(|patch| patch.apply(format));
        })
    }

    /// Puts each span after its offset in a paragraph's text, in the look of most of the words. They are in order.
    pub fn insert_spans(&mut self, paragraph: &Paragraph, spans: &[(usize, Span)]) -> Result<()> {
        for together in spans.chunk_by(|one, next| one.0 == next.0).rev() {
            let own: Vec<Span> = together.iter().map(|(_, span)| span.clone()).collect();
            let runs = self.runs(&own, &self.prevailing_format(paragraph))?;
            self.insert_inlines(paragraph, together[0].0, &runs)?;
        }
        Ok(())
    }

    /// Cuts a text element at rising `offsets`. Its start stays in it.
    pub(in crate::edit) fn split_text(&mut self, node: NodeId, offsets: &[usize]) {
        let text = self.node(node).text().to_owned();
        let mut end = text.len();
        for start in offsets.iter().rev().copied().chain([0]) {
            let piece = if start == 0 {
                node
            } else {
                self.document.tree_of(node).copy_tag(node)
            };
            if start > 0 {
                self.put_beside(piece, node, Side::After);
            }
            let words = &text[start..std::mem::replace(&mut end, start)];
            self.document.tree_of(piece).set_text(piece, words);
            if words.trim() != words {
                self.set_attribute(piece, "xml:space", "preserve");
            }
        }
    }

    /// Moves `first` and the siblings after it into a twin of their parent, a run or a revision, and returns the twin.
    fn split_parent(&mut self, first: NodeId) -> NodeId {
        let parent = self.point(first, Side::Before).parent;
        let twin = self.document.tree_of(parent).copy_tag(parent);
        self.put_beside(twin, parent, Side::After);
        if let Some(properties) = self.node(parent).properties().map(Node::id) {
            let copy = self.document.tree_of(parent).copy(properties);
            self.append(copy, twin);
        }
        self.renumber_revisions(twin);
        let moved: Vec<_> = std::iter::successors(Some(self.node(first)), |node| node.next())
            .map(Node::id)
            .collect();
        moved.into_iter().for_each(|node| self.append(node, twin));
        twin
    }

    pub(in crate::edit) fn renumber_revisions(&mut self, root: NodeId) {
        for revision in self.select(root, |node| is_revision(node.name())) {
            let id = self.annotation_id();
            self.set_attribute(revision, "w:id", id);
        }
    }

    /// Makes `child` the first or the last thing in its run, and returns that run. An equation or a
    /// marker is in no run, and stands for itself.
    pub(in crate::edit) fn edge_run(&mut self, child: NodeId, side: Side) -> NodeId {
        let node = self.node(child);
        let Some(run) = node
            .parent()
            .filter(|parent| parent.is("w:r"))
            .map(Node::id)
        else {
            return child;
        };
        match (side, node.next().map(Node::id)) {
            (Side::Before, _)
                if node
                    .previous()
                    .is_some_and(|previous| !previous.is("w:rPr")) =>
            {
                self.split_parent(child)
            }
            (Side::After, Some(next)) => {
                self.split_parent(next);
                run
            }
            _ => run,
        }
    }

    /// Splits runs until `children`, in document order, have runs to themselves. Returns those runs.
    pub fn isolate(&mut self, children: &[NodeId]) -> Vec<NodeId> {
        let stretches: Vec<_> = children
            .chunk_by(|a, b| {
                self.node(*a).next().map(Node::id) == Some(*b)
                    && self
                        .node(*a)
                        .parent()
                        .is_some_and(|parent| parent.is("w:r"))
            })
            .collect();
        // From the end, so that no child moves more than once.
        let mut runs = Vec::new();
        for stretch in stretches.into_iter().rev() {
            self.edge_run(stretch[stretch.len() - 1], Side::After);
            runs.push(self.edge_run(stretch[0], Side::Before));
        }
        runs.reverse();
        runs
    }

    /// The insertions and deletions that hold `node`, or are `node`, within its paragraph; innermost first.
    pub(in crate::edit) fn wrappers(&self, node: NodeId) -> impl Iterator<Item = Node<'_>> {
        let node = self.node(node);
        let inner = node
            .is_equation()
            .then(|| equation::revisions_of_whole(node));
        inner
            .into_iter()
            .flatten()
            .chain([node])
            .chain(node.ancestors())
            .take_while(|outer| !outer.is("w:p"))
            .filter(|outer| is_insertion(outer.name()) || is_deletion(outer.name()))
    }

    /// Whether `node` is in an insertion of this author's, which needs no further revision to change.
    pub(in crate::edit) fn is_in_own_insertion(&self, node: NodeId) -> bool {
        self.wrappers(node)
            .any(|wrapper| wrapper.is("w:ins") && self.is_own(wrapper))
    }

    /// Whether removing `node` only takes back this author's own insertion, and nobody else's change with it.
    pub(in crate::edit) fn can_take_back(&self, node: NodeId) -> bool {
        self.is_in_own_insertion(node) && !self.holds_others_changes(self.node(node))
    }

    /// The same place, but outside any revision, which is split there if need be.
    pub(in crate::edit) fn outside_revisions(&mut self, mut point: Point) -> Point {
        let innermost =
            |editor: &Editor, point: Point| editor.wrappers(point.parent).next().map(Node::id);
        while let Some(wrapper) = innermost(self, point) {
            point = match point.next {
                Some(next) if self.node(next).previous().is_none() => {
                    self.point(point.parent, Side::Before)
                }
                Some(next) if wrapper == point.parent => {
                    let twin = self.split_parent(next);
                    self.point(twin, Side::Before)
                }
                // Nothing else can be split: the place moves to just after it.
                _ => self.point(point.parent, Side::After),
            };
            if self.node(point.parent).is("w:sdt") {
                point = self.point(point.parent, Side::After);
            }
        }
        point
    }

    pub(in crate::edit) fn insert_runs(&mut self, point: Point, runs: Vec<Element>) {
        let continues_own = self.tracks()
            && self.node(point.parent).is("w:ins")
            && self.is_own(self.node(point.parent))
            && self.wrappers(point.parent).count() == 1;
        let point = if continues_own {
            point
        } else {
            self.outside_revisions(point)
        };
        let new = if self.tracks() && !continues_own {
            vec![self.revision("w:ins").with_children(runs)]
        } else {
            runs
        };
        for element in &new {
            let node = self.build(point.parent, element);
            self.put(node, point);
            self.touched.inlines.push(node);
        }
    }

    /// Puts a run in an insertion or a deletion, sharing the one that `open` names if that is right before it.
    pub(in crate::edit) fn wrap(
        &mut self,
        run: NodeId,
        name: &'static str,
        open: &mut Option<NodeId>,
    ) {
        if self.node(run).is_simple_field() {
            for run in self.unfold(run).concat() {
                self.wrap(run, name, open);
                self.retag_text(run);
            }
            return;
        }
        if self.node(run).is_equation()
            && matches!(name, "w:ins" | "w:del")
            && self.node(run).descendant("m:t").is_some()
        {
            self.touched.inlines.push(run);
            return self.mark_equation(run, name);
        }
        let wrapper = open
            .filter(|open| self.node(*open).next().map(Node::id) == Some(run))
            .unwrap_or_else(|| {
                let wrapper = self.revision(name);
                let wrapper = self.build(run, &wrapper);
                self.put_beside(wrapper, run, Side::Before);
                wrapper
            });
        self.append(run, wrapper);
        *open = Some(wrapper);
    }

    /// Takes a run out of the deletion that it is directly in.
    pub(in crate::edit) fn undelete(&mut self, run: NodeId) {
        if let Some(next) = self.node(run).next().map(Node::id) {
            self.split_parent(next);
        }
        if self.node(run).previous().is_some() {
            self.split_parent(run);
        }
        self.unwrap(self.point(run, Side::Before).parent);
        self.retag_text(run);
    }

    /// Deletes children of runs, and equations, given in document order.
    pub(in crate::edit) fn delete_inlines(&mut self, inlines: &[NodeId]) {
        let mut open = None;
        for run in self.isolate(inlines) {
            if !self.tracks() || self.can_take_back(run) {
                self.touched
                    .others
                    .extend(self.document.node(run).host().map(Node::id));
                self.remove_inline(run);
                continue;
            }
            self.wrap(run, "w:del", &mut open);
            self.touched.inlines.extend(open);
            self.retag_text(run);
            for note in self.notes_cited(run) {
                self.delete_contents(note);
            }
        }
    }

    pub(in crate::edit) fn notes_cited(&self, run: NodeId) -> Vec<NodeId> {
        let references = self
            .node(run)
            .children()
            .filter(|child| child.is_note_reference());
        // Only the body may cite a note, which also ends any loop of notes that cite each other.
        references
            .filter(|_| run.tree == self.document.body().id().tree)
            .filter_map(|reference| self.document.note(reference))
            .map(Node::id)
            .collect()
    }

    /// Text in a deletion has element names of its own. Gives everything in `root` the right ones.
    pub(in crate::edit) fn retag_text(&mut self, root: NodeId) {
        for text in self.select(root, |node| {
            matches!(
                node.name(),
                "w:t" | "w:delText" | "w:instrText" | "w:delInstrText"
            )
        }) {
            let deleted = self.wrappers(text).any(|wrapper| wrapper.is("w:del"));
            let name = match (self.node(text).name(), deleted) {
                ("w:t", true) => "w:delText",
                ("w:instrText", true) => "w:delInstrText",
                ("w:delText", false) => "w:t",
                ("w:delInstrText", false) => "w:instrText",
                _ => continue,
            };
            self.document.tree_of(text).rename(text, name);
        }
    }

    /// What one `w:p` shows in a view, apart from the anchors of bookmarks and comments.
    pub(in crate::edit) fn content_of(&self, paragraph: NodeId, view: View) -> Vec<NodeId> {
        let mut content = Vec::new();
        inline::walk(&self.document, self.node(paragraph), view, &mut |inline| {
            content.extend(inline.is_content().then(|| inline.node.id()))
        });
        content
    }

    /// Marks runs, equations and holders of runs that are already in their place as inserted.
    pub fn mark_inlines_inserted(&mut self, nodes: &[NodeId]) {
        let mut open = None;
        for &node in nodes {
            self.mark_controls(node, "w:ins");
            for unit in self.units_of(node) {
                self.wrap(unit, "w:ins", &mut open);
                for note in self.notes_cited(unit) {
                    self.mark_inserted(note);
                }
            }
        }
    }

    /// What a revision can be put around in `root`: runs, equations, and simple fields that have no run.
    fn units_of(&self, root: NodeId) -> Vec<NodeId> {
        let is_unit = |node: Node| {
            node.is("w:r")
                || node.is_equation()
                || node.is_simple_field() && node.descendant("w:r").is_none()
        };
        match self.node(root) {
            own if is_unit(own) => vec![root],
            own => own
                .descendants_where(|node| !is_unit(node))
                .filter(|node| is_unit(*node))
                .map(Node::id)
                .collect(),
        }
    }

    /// Puts new runs and equations after an offset in a paragraph's text.
    pub fn insert_inlines(
        &mut self,
        paragraph: &Paragraph,
        offset: usize,
        inlines: &[Element],
    ) -> Result<()> {
        let mut point = match offset {
            0 if !paragraph.summary(&self.document).haystack.text.is_empty() => {
                self.point_at(paragraph, 0)
            }
            _ => self.point_after(paragraph, offset)?,
        };
        // Only rich text can hold more than words, so they follow any other control.
        let around = self.node(point.parent).controls_around();
        let strict = around.filter(|own| own.is_inline() && own.kind() != ControlKind::RichText);
        if let Some(control) = strict.last().map(Control::id) {
            point = self.point(control, Side::After);
        }
        self.enter_controls(point.parent)?;
        self.insert_markup(point, inlines);
        Ok(())
    }

    /// Like `insert_runs`, for what may be more than words: equations, holders, and runs that cite notes.
    pub(super) fn insert_markup(&mut self, point: Point, inlines: &[Element]) {
        let point = self.outside_revisions(point);
        let new: Vec<NodeId> = inlines
            .iter()
            .map(|own| self.build(point.parent, own))
            .collect();
        new.iter().for_each(|node| self.put(*node, point));
        if self.tracks() {
            self.mark_inlines_inserted(&new);
        }
        self.touched.inlines.extend(new);
    }
}
