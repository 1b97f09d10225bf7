//! What `document_inspect` can say of an element. Fields that do not apply are left out.

use std::rc::Rc;

use serde::Serialize;

use crate::document::alignment::{Alignment, VerticalAlign};
use crate::document::chart::Cell;
use crate::document::revision;
use crate::document::view::Pending;
use crate::resolve::format::{LineSpacing, ParagraphFormat, RunFormat};

macro_rules! optional_fields {
    ($name:ident { $($(#[$note:meta])* $field:ident: $kind:ty,)* }) => {
        #[derive(Default, Clone, PartialEq, Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name {
            $($(#[$note])* #[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<$kind>,)*
        }
    };
}

optional_fields!(Details {
    text: String,
    label: String,
    style_id: String,
    heading_level: u8,
    list_level: u8,
    list_type: &'static str,
    /// Some of the text is hidden in Word.
    hidden: bool,
    table_index: usize,
    chart_type: &'static str,
    rows: Rows,
    /// How many rows a chart has, where they are too many to list.
    total_rows: usize,
    columns: usize,
    column_widths: Vec<f32>,
    row: usize,
    column: usize,
    row_span: usize,
    column_span: usize,
    /// The cell continues the one above, whose content is the one that shows.
    merged: bool,
    header: bool,
    fill: String,
    pattern: String,
    section_index: usize,
    width: f32,
    height: f32,
    /// Top, right, bottom, left.
    margins: [f32; 4],
    alt: String,
    name: String,
    takes: String,
    tag: String,
    title: String,
    change: Revision,
    format: ParagraphLook,
    runs: Vec<Run>,
});

#[derive(Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Rows {
    /// Of a table.
    Count(usize),
    /// Of a chart.
    Data(Vec<Vec<Cell>>),
}

optional_fields!(Revision { id: String, r#type: &'static str, author: String, });

optional_fields!(Run {
    text: String,
    style_id: String,
    format: RunLook,
    change: Revision,
});

optional_fields!(RunLook {
    bold: bool,
    italic: bool,
    strike: bool,
    underline: Rc<str>,
    color: String,
    highlight: Rc<str>,
    font_family: Rc<str>,
    font_size: f32,
    vertical_align: VerticalAlign,
    caps: bool,
    small_caps: bool,
    hidden: bool,
});

optional_fields!(ParagraphLook {
    alignment: Alignment,
    space_before: f32,
    space_after: f32,
    line_spacing: f32,
    /// In points, where the spacing is fixed or a minimum.
    line_height: f32,
    indent_left: f32,
    indent_right: f32,
    indent_first_line: f32,
    keep_next: bool,
    keep_lines: bool,
    page_break_before: bool,
});

pub fn if_on(on: bool) -> Option<bool> {
    on.then_some(true)
}

impl From<RunFormat> for RunLook {
    fn from(format: RunFormat) -> Self {
        RunLook {
            bold: if_on(format.bold),
            italic: if_on(format.italic),
            strike: if_on(format.strike || format.double_strike),
            underline: format.underline,
            color: format.color.map(|color| color.to_string()),
            highlight: format.highlight,
            font_family: Some(format.font_family),
            font_size: Some(format.font_size),
            vertical_align: Some(format.vertical_align)
                .filter(|position| *position != VerticalAlign::Baseline),
            caps: if_on(format.caps),
            small_caps: if_on(format.small_caps),
            hidden: if_on(format.hidden),
        }
    }
}

impl From<ParagraphFormat> for ParagraphLook {
    fn from(mut format: ParagraphFormat) -> Self {
        if format.right_to_left {
            format.alignment = format.alignment.mirrored();
            std::mem::swap(&mut format.indent_left, &mut format.indent_right);
        }
        let length = |points: f32| Some(points).filter(|points| *points != 0.0);
        let (line_spacing, line_height) = match format.line_spacing {
            LineSpacing::Multiple(multiple) => (Some((multiple * 100.0).round() / 100.0), None),
            LineSpacing::Exact(points) | LineSpacing::AtLeast(points) => (None, Some(points)),
        };
        ParagraphLook {
            alignment: Some(format.alignment),
            space_before: length(format.space_before),
            space_after: length(format.space_after),
            line_spacing,
            line_height,
            indent_left: length(format.indent_left),
            indent_right: length(format.indent_right),
            indent_first_line: length(format.indent_first_line),
            keep_next: if_on(format.keep_next),
            keep_lines: if_on(format.keep_lines),
            page_break_before: if_on(format.page_break_before),
        }
    }
}

pub fn revision(pending: Pending) -> Option<Revision> {
    let kind = if pending.deleted.is_some() {
        "deletion"
    } else {
        "insertion"
    };
    pending
        .latest()
        .map(revision::Revision)
        .map(|own| Revision {
            id: own.id().map(str::to_owned),
            r#type: Some(kind),
            author: own.author().map(str::to_owned),
        })
}
