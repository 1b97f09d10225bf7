//! Changing a picture or a chart where it stands.

use serde::Deserialize;

use super::operation::{Operation, Outcome};
use crate::compose::figures::{Placement, Width, check_title};
use crate::document::chart::{Cell, ChartData};
use crate::document::drawing::{Drawing, FigureKind, Wrap};
use crate::document::view::View;
use crate::edit::{Editor, refusal};
use crate::error::{Code, Result};
use crate::resolve::styles::Styles;
use crate::select::selector::Selector;
use crate::warning::Warn;
use crate::xml::NodeId;

/// An id still means its drawing after a tracked change in the batch has replaced that with a copy.
fn resolve(editor: &Editor, target: &Selector, kind: FigureKind) -> Result<NodeId> {
    let named = target.named_drawing(&editor.document);
    match named.and_then(|old| editor.successor_of(old)) {
        Some(successor) => Ok(successor),
        None => target.drawing(&editor.document, kind),
    }
}

#[derive(Deserialize)]
pub struct SetImage {
    target: Selector,
    file: Option<String>,
    alt: Option<String>,
    width: Option<Width>,
    wrap: Option<Wrap>,
    alignment: Option<Placement>,
}

impl SetImage {
    fn check(&self, editor: &Editor, drawing: Drawing, floats: bool) -> Result<()> {
        let is_moved = self.wrap.is_some() || self.alignment.is_some();
        if !is_moved && self.file.is_none() && self.alt.is_none() && self.width.is_none() {
            let hint = "Send at least one of `file`, `alt`, `width`, `wrap` and `alignment`.";
            return Err(Code::InvalidArguments.error("there is nothing to set", hint));
        }
        if drawing.is_form_control() {
            let message = "the target is a form's control, not a picture";
            return Err(Code::InvalidTarget.error(message, "Change it in Word."));
        }
        let instead = "Use replaceBlock on it with an image block.";
        if self.file.is_some() && drawing.only_picture().is_none() {
            let message = "the target is not one picture, so it takes no `file`";
            return Err(Code::InvalidTarget.error(message, instead));
        }
        let has_size = drawing.figures().any(|own| own.size().is_some());
        if self.width.is_some() && (drawing.is_group() || !has_size && self.file.is_none()) {
            return Err(refusal(
                "only a single picture or chart can be resized",
                instead,
            ));
        }
        let stays_in_line = !floats && !drawing.floats();
        if is_moved && drawing.is_legacy() && !stays_in_line {
            return Err(refusal(
                "this picture is in Word 2003's form, and cannot be placed anew",
                instead,
            ));
        }
        let paragraph = drawing
            .0
            .host()
            .and_then(|host| View::Final.paragraph(host));
        let has_words = paragraph.is_some_and(|own| {
            let summary = own.summary(&editor.document);
            summary.haystack.text.trim().chars().count() > 1
        });
        if self.alignment.is_some() && !floats && has_words {
            return Err(refusal(
                "the picture stands in a line with other content, which `alignment` would move too",
                r#"Send `wrap: "square"` with it to place the picture alone, or align the paragraph with applyParagraphFormat."#,
            ));
        }
        Ok(())
    }

    fn change(&self, editor: &mut Editor, drawing: NodeId, floats: bool) -> Result<()> {
        editor.refit_picture(
            drawing,
            self.file.as_deref(),
            self.width.map(|own| own.0),
            self.alt.as_deref(),
        )?;
        let document = &mut editor.document;
        if let Some(wrap) = self.wrap {
            document.wrap_drawing(drawing, wrap);
        }
        if let Some(placement) = self.alignment.filter(|_| floats) {
            document.align_drawing(drawing, placement.alignment());
        }
        Ok(())
    }
}

impl Operation for SetImage {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let old = resolve(editor, &self.target, FigureKind::Picture)?;
        let own = Drawing(editor.node(old));
        let floats = self.wrap.map_or(own.floats(), |wrap| wrap != Wrap::Inline);
        self.check(editor, own, floats)?;
        let paragraph = own.0.host().and_then(|host| View::Final.paragraph(host));
        let drawing = editor.change_drawing(old, |editor, own| self.change(editor, own, floats))?;
        if let Some((placement, paragraph)) = self.alignment.filter(|_| !floats).zip(paragraph) {
            let properties = editor.look_of(&paragraph).0;
            let new = placement.justification(&properties, &Styles::new(&editor.document));
            editor.update_properties(paragraph.mark, |properties| properties.put(new));
        }
        Ok(Outcome::of(editor, &[drawing]))
    }
}

#[derive(Deserialize)]
pub struct SetChartData {
    target: Selector,
    rows: Vec<Vec<Cell>>,
    title: Option<String>,
}

impl Operation for SetChartData {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let title = self.title.as_deref();
        check_title(title)?;
        let old = resolve(editor, &self.target, FigureKind::Chart)?;
        let (document, own) = (&editor.document, Drawing(editor.node(old)));
        if own.kind() != Some(FigureKind::Chart) {
            let hint = "Send a chart's id. For a picture, use setImage.";
            return Err(Code::InvalidTarget.error("the target is not a chart", hint));
        }
        let chart = own.chart(document).ok_or_else(|| {
            refusal(
                "this chart is damaged, or of a kind that Word 2016 added, such as a waterfall",
                "Use replaceBlock with a chart block.",
            )
        })?;
        let series = self.rows.first().map_or(0, Vec::len).saturating_sub(1);
        let data = ChartData::of(&self.rows, chart.kind_for(series)?)?;
        let old_title = chart.title().unwrap_or_default();
        if chart.rows(document) == self.rows && title.is_none_or(|new| new == old_title) {
            editor
                .warnings
                .add(Warn::NoChange, "The chart has that data already.");
            return Ok(Outcome::of(editor, &[old]));
        }
        let is_described_by_title = own.figures().any(|it| it.description() == old_title);
        let drawing = editor.change_drawing(old, |editor, drawing| {
            let part = editor.own_chart(drawing)?;
            if editor.document.refill_chart(&part, &data, title)? {
                let message =
                    "The chart was linked to a workbook outside the file, and now has its own.";
                editor.warnings.add(Warn::ChartUnlinked, message);
            }
            if let Some(title) = title.filter(|_| is_described_by_title) {
                editor.document.describe_drawing(drawing, title);
            }
            editor.document.tree_of(drawing).mark_changed(drawing);
            Ok(())
        })?;
        Ok(Outcome::of(editor, &[drawing]))
    }
}
