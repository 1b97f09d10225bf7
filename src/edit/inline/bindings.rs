//! Keeping a control's text, its state and the data that it is bound to in step.
//!
//! Word refills a bound control from its store on opening, so its data follows an edit or else it is unbound.

use rustc_hash::FxHashMap;

use super::runs::Span;
use crate::document::blocks::{Block, Paragraph};
use crate::document::control::{Binding, Control, ControlKind, Datum};
use crate::document::metadata::Property;
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::inline::rewrite::Rewrite;
use crate::error::Result;
use crate::text::diff::Typography;
use crate::text::inline::text_of_control;
use crate::warning::Warn;
use crate::xml::NodeId;

impl Editor {
    pub(in crate::edit) fn unbind(&mut self, control: NodeId) {
        if self.document.unbind(control) {
            let name = Control(self.document.node(control)).name();
            self.warnings.add(Warn::BindingRemoved, format!("The content control \"{name}\" is no longer bound to data, or Word would have put its old content back."));
        }
    }

    /// Makes a checkbox's or a date's state agree with its new text. Returns the value that the text stands for.
    fn update_state(&mut self, id: NodeId, text: &str) -> String {
        let control = Control(self.node(id));
        match control.kind() {
            ControlKind::Checkbox => {
                let is_checked = control.state_for(text) == Some(true);
                self.document.set_checked(id, is_checked);
                self.untracked_effect("A checkbox's state was set");
                is_checked.to_string()
            }
            ControlKind::Date => {
                let day = control.day_for(text);
                let value = day.and_then(|day| control.value_for(day));
                let moment = day.map(|day| format!("{day}T00:00:00Z"));
                if control.date() != moment.as_deref() {
                    self.document.set_control_date(id, moment.as_deref());
                    self.untracked_effect("A date control's stored date followed its new text");
                }
                value.unwrap_or_else(|| text.to_owned())
            }
            _ => {
                let chosen = control.choices().find(|(shown, _)| *shown == text);
                chosen.map_or(text, |(_, value)| value).to_owned()
            }
        }
    }

    /// Where a binding leads. A core property that the file lacks is added for it.
    fn datum_for(&mut self, binding: &Binding) -> Result<Option<Datum>> {
        if let Some(property) = binding.core_property().filter(|own| !own.is_date()) {
            self.ensure_property(property)?;
        }
        Ok(self.document.datum(binding))
    }

    /// The controls that show each datum.
    fn bound_controls(&mut self) -> FxHashMap<Datum, Vec<NodeId>> {
        let shown = self
            .document
            .controls()
            .filter(|control| control.is_bound() && !self.is_gone(*control));
        let bound: Vec<_> = shown
            .filter_map(|control| Some((control.id(), control.binding()?)))
            .collect();
        let (mut data, mut controls) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for (control, binding) in bound {
            if let Some(datum) = data
                .entry(binding)
                .or_insert_with_key(|own| self.document.datum(own))
            {
                controls.entry(datum.clone()).or_default().push(control);
            }
        }
        controls
    }

    /// Whether an edit changed what Word rebuilds from data that we cannot write: a section's items, or rich text.
    fn has_left_its_data(&self, control: Control) -> bool {
        let Some(former) = self.document.before().attached(control.id()).map(Control) else {
            return false;
        };
        if control.is_repeating_section() {
            let had = former
                .repetitions()
                .filter(|own| own.stands_in(View::Final));
            let has = control.repetitions().filter(|own| !self.is_gone(*own));
            return !had.map(Control::id).eq(has.map(Control::id));
        }
        control.is_bound()
            && control.binding().is_none()
            && control
                .content()
                .is_some_and(|content| content.version() > self.began)
    }

    /// Writes the text of each edited control to its state and its store, and to the other controls that show the same data.
    pub(in crate::edit) fn update_bound_data(&mut self) -> Result<()> {
        let mut edited: FxHashMap<Datum, Vec<(NodeId, String)>> = FxHashMap::default();
        for id in self.changed_controls() {
            let control = Control(self.node(id));
            let has_state = control.is_bound()
                || matches!(control.kind(), ControlKind::Checkbox | ControlKind::Date);
            if !has_state || self.is_gone(control) {
                continue;
            }
            if self.has_left_its_data(control) {
                self.unbind(id);
                continue;
            }
            if control.is_repeating_section() {
                continue;
            }
            let (text, binding) = (self.shown_text(id), control.binding());
            let former = self.former_text(id).or(self.copied_texts.get(&id).cloned());
            if former.is_none_or(|former| former == text) {
                continue;
            }
            let is_prompt = control.shows_placeholder();
            let value = self.update_state(id, if is_prompt { "" } else { &text });
            // Rich text and pictures are stored in forms that we cannot write.
            let binding = binding.filter(|_| !text.contains(crate::text::OBJECT));
            match binding
                .map(|own| self.datum_for(&own))
                .transpose()?
                .flatten()
            {
                Some(datum) => edited.entry(datum).or_default().push((id, value)),
                None => self.unbind(id),
            }
        }
        if edited.is_empty() {
            return Ok(());
        }
        let mut all = self.bound_controls();
        let mut edited = Vec::from_iter(edited);
        edited.sort_by_key(|(_, controls)| controls[0].0);
        for (datum, controls) in edited {
            let mut others = all.remove(&datum).unwrap_or_default();
            others.retain(|other| controls.iter().all(|(own, _)| own != other));
            // A copy that got other text is a thing of its own, unless its original is gone.
            let speaker = controls.iter().find(|(own, _)| !self.is_new(*own));
            let speaker = speaker
                .or(controls.first().filter(|_| others.is_empty()))
                .cloned();
            for (control, value) in &controls {
                if speaker.as_ref().is_none_or(|(_, stored)| stored != value) {
                    self.unbind(*control);
                }
            }
            if let Some((control, value)) = speaker {
                self.document.store(&datum, &value);
                self.untracked_effect("The data that a content control is bound to was updated");
                let text = if value.is_empty() {
                    String::new()
                } else {
                    self.shown_text(control)
                };
                others
                    .into_iter()
                    .try_for_each(|twin| self.show_in(twin, &value, &text))?;
            }
        }
        Ok(())
    }

    /// Puts a core property's new value in the controls that are bound to it.
    pub(in crate::edit) fn show_property(&mut self, property: Property, value: &str) -> Result<()> {
        let shows_it = |control: &Control| {
            control.binding().and_then(|own| own.core_property()) == Some(property)
                && control.stands_in(View::Final)
        };
        let controls = self
            .document
            .controls()
            .filter(|control| !property.is_date() && shows_it(control));
        for control in controls.map(Control::id).collect::<Vec<_>>() {
            self.show_in(control, value, value)?;
        }
        Ok(())
    }

    /// Makes a control show a value, as `text` unless its kind has a way of its own.
    fn show_in(&mut self, id: NodeId, value: &str, text: &str) -> Result<()> {
        let control = Control(self.node(id));
        let text = control.text_for(value).unwrap_or_else(|| text.to_owned());
        let (old, start) = text_of_control(&self.document, control, View::Final);
        let (Some(content), [host]) = (
            control.content().map(|own| own.id()),
            &control.paragraphs()[..],
        ) else {
            return Ok(());
        };
        let is_shown = matches!(View::Final.block(*host), Some(Block::Paragraph(_)));
        let paragraph = Paragraph::single(host.id());
        // One that we may not edit, or that would be empty, is refilled by Word.
        if old == text
            || text.is_empty() && control.shows_placeholder()
            || !is_shown
            || self.enter_controls(content).is_err()
        {
            return Ok(());
        }
        match (old.is_empty(), Control(self.node(id)).is_inline()) {
            (true, true) => self.fill_control(&paragraph, id, &[Span::plain(&text)])?,
            _ => {
                let range = start..start + old.len();
                let rewrite = Rewrite {
                    range,
                    text: text.clone(),
                    typography: Typography::Exact,
                };
                self.rewrite(&paragraph, &[rewrite])?
            }
        }
        self.update_state(id, &text);
        Ok(())
    }
}
