//! Editing in content controls: their locks, their placeholders, and what each kind may hold.

use crate::document::blocks::Paragraph;
use crate::document::control::{Control, ControlKind};
use crate::document::view::View;
use crate::edit::properties::plain;
use crate::edit::{Editor, Point, Span, refusal};
use crate::error::{Error, Result, excerpt};
use crate::text::inline::text_of_control;
use crate::warning::Warn;
use crate::xml::{Node, NodeId};

fn locked(control: Control) -> Error {
    refusal(
        format!(
            "the content control \"{}\" is locked against this edit",
            control.name()
        ),
        "Give a `target` without it, or unlock it in Word (Developer, Properties).",
    )
}

/// Whether a control can show `text` and still be what it is.
pub fn may_hold(control: Control, text: &str) -> bool {
    match control.kind() {
        ControlKind::Checkbox => control.state_for(text).is_some(),
        ControlKind::Picture => text.chars().all(|sign| sign == crate::text::OBJECT),
        ControlKind::DropDown => {
            text.is_empty() || control.choices().any(|(shown, _)| shown == text)
        }
        _ => true,
    }
}

/// Refuses text that a control cannot show.
pub fn check_holds(control: Control, text: &str) -> Result<()> {
    if may_hold(control, text) {
        return Ok(());
    }
    let choices: Vec<&str> = control.choices().map(|(shown, _)| shown).collect();
    let (what, hint) = match control.kind() {
        ControlKind::Checkbox => ("a checkbox", "Send ☒ or ☐.".into()),
        ControlKind::Picture => ("for a picture", "Put the words beside it.".into()),
        _ => (
            "a drop-down list",
            format!("Send one of: {}.", excerpt(&choices.join("; "), 1000)),
        ),
    };
    let (name, text) = (control.name(), excerpt(text, 80));
    Err(refusal(
        format!("the content control \"{name}\" is {what}, and cannot hold \"{text}\""),
        hint,
    ))
}

impl Editor {
    /// Refuses a node in a control whose content is locked. The lock does not reach into the controls inside that one.
    pub(in crate::edit) fn check_unlocked(&self, node: NodeId) -> Result<()> {
        match self.node(node).controls_around().next() {
            Some(control) if control.is_content_locked() => Err(locked(control)),
            _ => Ok(()),
        }
    }

    /// Refuses a node that holds a control which may not be deleted.
    pub(in crate::edit) fn check_removable(&self, node: NodeId) -> Result<()> {
        let mut controls = self.node(node).content().filter_map(Node::control);
        controls
            .find(|control| control.is_undeletable())
            .map_or(Ok(()), |control| Err(locked(control)))
    }

    /// Readies the controls around `node` for an edit of their content.
    pub fn enter_controls(&mut self, node: NodeId) -> Result<()> {
        self.check_unlocked(node)?;
        self.leave_placeholders(node);
        Ok(())
    }

    pub(in crate::edit) fn leave_placeholders(&mut self, node: NodeId) {
        let around: Vec<NodeId> = self.node(node).controls_around().map(Control::id).collect();
        for control in around {
            if self.document.end_placeholder(control) {
                self.filled_placeholders.push(control);
            }
        }
    }

    /// Puts words in an empty control within `paragraph`, which has no text to place them by.
    pub fn fill_control(
        &mut self,
        paragraph: &Paragraph,
        control: NodeId,
        spans: &[Span],
    ) -> Result<()> {
        let content = self.document.ensure(control, "w:sdtContent");
        self.enter_controls(content)?;
        let format = match Control(self.node(control)).typing_format() {
            Some(own) => plain(Some(own), "w:rPr"),
            None => self.prevailing_format(paragraph),
        };
        let runs = self.runs(spans, &format)?;
        if !runs.is_empty() {
            self.insert_runs(
                Point {
                    parent: content,
                    next: None,
                },
                runs,
            );
        }
        Ok(())
    }

    /// What was a placeholder is now text, and loses the placeholder's look. A control that goes keeps its state, for a rejection.
    pub(in crate::edit) fn restyle_placeholders(&mut self) {
        for control in std::mem::take(&mut self.filled_placeholders) {
            if !self.node(control).is_attached() {
                continue;
            }
            if self.is_gone(Control(self.node(control))) {
                self.document.begin_placeholder(control);
                continue;
            }
            self.untracked_effect("A content control no longer counts as showing its placeholder");
            let is_its_text = |run: Node| {
                run.is("w:r")
                    && View::Final.reaches(run)
                    && run.controls_around().next().map(Control::id) == Some(control)
            };
            for run in self.select(control, is_its_text) {
                let mut format = plain(self.node(run).properties(), "w:rPr");
                self.drop_styles_named(&mut format, &["placeholder text"]);
                self.update_properties(run, |own| *own = format);
            }
        }
    }

    /// The controls in which this transaction changed anything, the outermost first.
    pub(in crate::edit) fn changed_controls(&self) -> Vec<NodeId> {
        self.changed_nodes("w:sdt")
    }

    /// Whether a control has been deleted, with or without a trace, or lies in something that has.
    pub fn is_gone(&self, control: Control) -> bool {
        let is_emptied = |paragraph: &Node| {
            self.deleted.contains(&paragraph.id()) && !View::Final.has_content(*paragraph)
                || !View::Final.reaches(*paragraph)
        };
        !control.stands_in(View::Final) || control.paragraphs().iter().all(is_emptied)
    }

    pub(in crate::edit) fn shown_text(&self, control: NodeId) -> String {
        text_of_control(&self.document, Control(self.node(control)), View::Final).0
    }

    /// What a control showed when this transaction began. A new one showed nothing.
    pub(in crate::edit) fn former_text(&self, control: NodeId) -> Option<String> {
        let before = self.document.before();
        Some(text_of_control(before, Control(before.attached(control)?), View::Final).0)
    }

    /// Whether a control shows again what it did before the changes that were pending in it.
    fn is_restored(&self, control: NodeId) -> bool {
        let before = self.document.before();
        before.attached(control).is_some_and(|own| {
            let [original, former] = [View::Original, View::Final]
                .map(|view| text_of_control(before, Control(own), view).0);
            original != former && original == self.shown_text(control)
        })
    }

    /// A prompt that a rejection brings back is a placeholder again, or it would print and be stored as the control's data.
    pub(in crate::edit) fn resume_placeholders(&mut self) {
        for id in self.changed_controls() {
            if self.is_restored(id) && self.looks_like_prompt(Control(self.node(id))) {
                self.filled_placeholders.retain(|own| *own != id);
                self.document.begin_placeholder(id);
            }
        }
    }

    fn looks_like_prompt(&self, control: Control) -> bool {
        let sheet = self.document.style_sheet();
        let is_styled_so = |run: &Node| {
            View::Final.style_id(*run).is_some_and(|id| {
                sheet
                    .get(id)
                    .map_or(id, |style| style.name())
                    .eq_ignore_ascii_case("placeholder text")
            })
        };
        let own = control.0.descendants_where(|node| node.control().is_none());
        let runs: Vec<Node> = own
            .filter(|run| run.is("w:r") && View::Final.reaches(*run))
            .collect();
        !runs.is_empty() && runs.iter().all(is_styled_so)
            || self.document.placeholder_text(control) == Some(self.shown_text(control.id()))
    }

    /// Word repairs or empties a control that holds what its kind cannot, so such a control becomes a kind that can.
    pub(in crate::edit) fn fit_controls(&mut self) -> Result<()> {
        for id in self.changed_controls() {
            let control = Control(self.node(id));
            if control.kind() == ControlKind::RichText
                || control.shows_placeholder()
                || self.is_gone(control)
            {
                continue;
            }
            let (text, name) = (self.shown_text(id), control.name().to_owned());
            let former = self.document.before().attached(id).map(Control);
            // A copy is like its original, whose faults are not this transaction's.
            let is_edited = match former {
                Some(_) => self.former_text(id).as_ref() != Some(&text) && !self.is_restored(id),
                None => self.entered_new_control(control),
            };
            let has_outgrown = control.kind() != ControlKind::Picture
                && control.holds_more_than_text()
                && former.map_or(is_edited, |former| !former.holds_more_than_text());
            let becomes = match control.kind() {
                _ if has_outgrown => {
                    self.document.make_rich_text(id);
                    self.unbind(id);
                    "rich text"
                }
                _ if !is_edited => continue,
                ControlKind::DropDown if !may_hold(control, &text) => {
                    self.document.make_combo_box(id);
                    "a combo box"
                }
                ControlKind::PlainText if text.contains('\n') && !control.is_multiline() => {
                    self.document.make_multiline(id);
                    continue;
                }
                _ => {
                    check_holds(control, &text)?;
                    continue;
                }
            };
            self.warnings.add(Warn::ControlChanged, format!("The content control \"{name}\" is now {becomes}, since it could not hold its new content."));
            self.untracked_effect("A content control became another kind");
        }
        Ok(())
    }

    /// Whether the text of a control that this transaction made has changed since then.
    fn entered_new_control(&self, control: Control) -> bool {
        self.copied_texts
            .get(&control.id())
            .is_some_and(|text| *text != self.shown_text(control.id()))
    }

    pub fn untracked_effect(&mut self, effect: &str) {
        if self.tracks() {
            self.warnings.add(
                Warn::UntrackedSideEffect,
                format!("{effect}. Word has no tracked change for that."),
            );
        }
    }

    /// Whether the words at these offsets of a paragraph's text may be edited.
    pub fn is_unlocked(
        &self,
        paragraph: &Paragraph,
        mut offsets: impl Iterator<Item = usize>,
    ) -> bool {
        let pieces = super::pieces::Pieces::of(&self.document, paragraph);
        offsets.all(|offset| {
            pieces
                .at(offset)
                .is_some_and(|index| self.check_unlocked(pieces.all[index].node).is_ok())
        })
    }

    /// Puts a copy of an item of a repeating section after it.
    pub fn repeat_control(&mut self, item: NodeId) -> Result<NodeId> {
        let copy = self.copy_item(item, item)?;
        self.put_beside(copy, item, crate::document::blocks::Side::After);
        self.mark_inserted(copy);
        self.touched.blocks.push(copy);
        Ok(copy)
    }
}
