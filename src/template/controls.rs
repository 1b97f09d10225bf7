//! Filling content controls, Word's repeating sections, and the fields of its older forms.

use minijinja::Value;

use super::Filler;
use super::story::{ROW, fault};
use super::values::{Filling, Scope, answer, items, text};
use crate::compose::rewording::set_text_of;
use crate::document::blocks;
use crate::document::control::{Control, ControlKind};
use crate::document::field::FormField;
use crate::document::view::View;
use crate::error::{Error, Result, excerpt};
use crate::select::ids::element_id;
use crate::select::target::Target;
use crate::text::fields::Field;
use crate::xml::NodeId;

const YES_OR_NO: &str = "Send true or false, or a word such as yes or no.";

impl Filler<'_> {
    fn standing(&self, control: NodeId) -> Option<Control<'_>> {
        // Filling a control can delete those within it.
        self.editor
            .document
            .attached(control)?
            .control()
            .filter(|own| !self.editor.is_gone(*own))
    }

    /// By its id, its tag or its title.
    fn value_of(&self, control: Control, scope: &Scope) -> Option<(Value, String)> {
        let id = self
            .ledger
            .has_ids
            .then(|| element_id(self.editor.document.before(), control.id()))
            .filter(|_| !self.editor.is_new(control.id()));
        [id.as_deref(), control.tag(), control.title()]
            .into_iter()
            .flatten()
            .filter(|name| !name.is_empty())
            .find_map(|name| scope.get(name))
    }

    pub(super) fn misfit(&self, name: &str, node: NodeId, cause: &str, hint: &str) -> Error {
        let node = self.editor.node(node);
        let host = node.host().or(node.first_paragraph()).unwrap_or(node);
        fault(
            name,
            &element_id(&self.editor.document, host.id()),
            cause,
            hint,
        )
    }

    /// Gives each repeating section an item for each of its list's, and those within the items too.
    pub(super) fn repeating_sections(&mut self) -> Result<()> {
        let sections = |root: crate::xml::Node| {
            Vec::from_iter(
                root.content()
                    .filter_map(|own| own.control())
                    .filter(|own| own.is_repeating_section())
                    .map(Control::id),
            )
        };
        let mut waiting: std::collections::VecDeque<NodeId> = self
            .editor
            .document
            .story_parts()
            .filter(|_| self.editor.document.may_contain("w15:repeatingSection"))
            .flat_map(sections)
            .collect();
        while let Some(section) = waiting.pop_front() {
            let Some(control) = self.standing(section) else {
                continue;
            };
            let scope = self
                .repetition_at(section)
                .unwrap_or(self.outermost.clone());
            let Some((value, origin)) = self.value_of(control, &scope) else {
                continue;
            };
            let name = control.name().to_owned();
            let list = items(&value).ok_or_else(|| {
                self.misfit(
                    &name,
                    section,
                    "is a repeating section, and its value is no list",
                    "Send an array of objects.",
                )
            })?;
            let mut own: Vec<NodeId> = control
                .repetitions()
                .filter(|own| !self.editor.is_gone(*own))
                .map(Control::id)
                .collect();
            while let Some(&last) = own.last().filter(|_| own.len() < list.len()) {
                own.push(self.editor.repeat_control(last)?);
                waiting.extend(sections(self.editor.node(own[own.len() - 1])));
            }
            for surplus in own.split_off(list.len().min(own.len())) {
                let units: Vec<_> = blocks::items(self.editor.node(surplus))
                    .map(|unit| (unit.id(), unit.is("w:tr")))
                    .collect();
                self.remove(
                    &Vec::from_iter(units.iter().map(|own| own.0)),
                    if units.iter().any(|own| own.1) {
                        ROW
                    } else {
                        0
                    },
                )?;
            }
            self.ledger.sections += 1;
            self.ledger
                .used
                .extend(list.is_empty().then(|| origin.clone()));
            self.repetitions.extend(
                own.into_iter()
                    .zip(list)
                    .map(|(node, item)| (node, scope.with(&name, item, &origin, true))),
            );
        }
        Ok(())
    }

    pub(super) fn controls(&mut self) -> Result<()> {
        for control in Vec::from_iter(self.editor.document.controls().map(Control::id)) {
            let Some(own) = self.standing(control).filter(|own| {
                !own.is_repeating_section() && !self.repetitions.contains_key(&control)
            }) else {
                continue;
            };
            let Some((value, origin)) = self.value_of(own, &self.scope_at(control)) else {
                continue;
            };
            let name = own.name().to_owned();
            let Some(filling) = Filling::of(&value) else {
                // A group that holds others may be named as their list is.
                if own
                    .0
                    .content()
                    .skip(1)
                    .any(|inner| inner.control().is_some())
                {
                    continue;
                }
                return Err(self.misfit(
                    &name,
                    control,
                    "takes text, and its value is an object or a list of objects",
                    "Send text, or name the fields of the objects.",
                ));
            };
            self.ledger.used.insert(origin);
            self.ledger.note(&filling);
            self.control(control, &name, &value, filling)?;
        }
        Ok(())
    }

    fn control(
        &mut self,
        control: NodeId,
        name: &str,
        value: &Value,
        filling: Filling,
    ) -> Result<()> {
        let (own, target) = (Control(self.editor.node(control)), Target::Control(control));
        let about = |error: Error| error.about(&format!("the content control `{name}`"));
        let picture = own
            .0
            .content()
            .find(|own| own.drawing().is_some() && View::Final.reaches(*own))
            .map(|own| own.id());
        let words = match (own.kind(), filling, picture) {
            (ControlKind::Checkbox, ..) => {
                let is_ticked = answer(value).ok_or_else(|| {
                    self.misfit(
                        name,
                        control,
                        "is a checkbox, and its value is neither a yes nor a no",
                        YES_OR_NO,
                    )
                })?;
                own.glyph(is_ticked).map(String::from).unwrap_or_default()
            }
            (_, Filling::Text(words), _) => own.shown_for_answer(&words).unwrap_or(words),
            (_, Filling::Picture(file, width, description), Some(picture)) => {
                let host = self.editor.node(picture).host().map(|own| own.id());
                self.editor.enter_controls(picture)?;
                self.editor
                    .change_drawing(picture, |editor, own| {
                        editor.refit_picture(
                            own,
                            Some(&file),
                            width,
                            Some(&*description).filter(|own| !own.is_empty()),
                        )
                    })
                    .map_err(about)?;
                host.into_iter().for_each(|host| self.changed(host, 1));
                return Ok(());
            }
            (_, filling, _) => return self.rich_control(control, &filling).map_err(about),
        };
        let paragraph = set_text_of(self.editor, &target, &words).map_err(about)?;
        self.changed(paragraph.mark, 1);
        Ok(())
    }

    fn rich_control(&mut self, control: NodeId, filling: &Filling) -> Result<()> {
        let target = Target::Control(control);
        if let (Filling::Markdown(text), Some(old)) =
            (filling, target.blocks(&self.editor.document))
            && self.replace_by_blocks(&old, text)?
        {
            self.ledger.sections += 1;
            return Ok(());
        }
        let paragraph = set_text_of(self.editor, &target, "")?;
        let spans = self.spans(filling, paragraph.mark)?;
        match Control(self.editor.node(control)).is_inline() {
            true => self.editor.fill_control(&paragraph, control, &spans)?,
            false => self.editor.insert_spans(
                &paragraph,
                &Vec::from_iter(spans.into_iter().map(|span| (0, span))),
            )?,
        }
        self.changed(paragraph.mark, 1);
        Ok(())
    }

    /// Returns whether the field is a form's, and has a value.
    pub(super) fn form_field(&mut self, field: &Field) -> Result<bool> {
        let Some(form) = FormField::of(self.editor.node(field.start)) else {
            return Ok(false);
        };
        let scope = self.scope_at(field.start);
        let id = self
            .ledger
            .has_ids
            .then(|| super::places::field_id(self.editor.document.before(), field.start))
            .flatten();
        let Some((value, origin)) = id
            .as_deref()
            .into_iter()
            .chain([form.name()])
            .filter(|own| !own.is_empty())
            .find_map(|own| scope.get(own))
        else {
            return Ok(false);
        };
        let (name, entries) = (form.name().to_owned(), Vec::from_iter(form.entries()));
        let words = text(&value).ok_or_else(|| {
            self.misfit(
                &name,
                field.start,
                "takes text, and its value is an object",
                "Send text.",
            )
        })?;
        let state = match (form.is_checked(), entries.is_empty()) {
            (Some(_), _) => Some(answer(&value).ok_or_else(|| self.misfit(&name, field.start, "is a checkbox, and its value is neither a yes nor a no", YES_OR_NO))?.into()),
            (None, true) => None,
            (None, false) => Some(entries.iter().position(|own| *own == words).or(entries.iter().position(|own| own.trim().to_lowercase() == words.trim().to_lowercase())).ok_or_else(|| {
                crate::edit::refusal(format!("the form field \"{name}\" is a drop-down list, and cannot hold \"{}\"", excerpt(&words, 80)), format!("Send one of: {}.", excerpt(&entries.join("; "), 1000)))
            })?),
        };
        match state {
            Some(state) => self.editor.set_form_state(field.start, state),
            None => _ = self.editor.set_result(field, &words)?,
        }
        self.ledger.used.insert(origin);
        self.ledger.note(&Filling::Text(words));
        Ok(true)
    }
}
