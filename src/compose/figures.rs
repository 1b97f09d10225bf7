//! The blocks that are one drawing: a picture or a chart.

use serde::Deserialize;

use super::room::{beside, picture_room};
use crate::document::alignment::Alignment;
use crate::document::chart::{Cell, ChartData, ChartType};
use crate::document::drawing::{Graphic, Wrap};
use crate::document::gap::Gap;
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::format::Bounded;
use crate::edit::inline::pictures::NewPicture;
use crate::error::{Code, Result};
use crate::resolve::format::LineSpacing;
use crate::resolve::styles::Styles;
use crate::xml::{self, Element, Node};

/// The text width of Letter paper. On a wider page, a chart is still no taller than it would be there.
const USUAL_WIDTH: f32 = 468.0;

/// In points, up to the widest page.
pub type Width = Bounded<100, 158_400>;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Placement {
    Left,
    Center,
    Right,
}

impl Placement {
    pub fn alignment(self) -> Alignment {
        [Alignment::Left, Alignment::Center, Alignment::Right][self as usize]
    }

    /// The `w:jc` for a paragraph that has these properties.
    pub fn justification(self, properties: &Element, styles: &Styles) -> Element {
        let alignment = match styles.runs_backwards(properties) {
            true => self.alignment().mirrored(),
            false => self.alignment(),
        };
        Element::valued("w:jc", alignment.name())
    }
}

/// A paragraph for one drawing, without the fixed line height that would crop it or the indent that would push it out.
fn paragraph(
    editor: &mut Editor,
    gap: &Gap,
    run: Element,
    placement: Option<Placement>,
) -> Element {
    let plain = editor.document.build(gap.container, &Element::new("w:p"));
    let (styles, mut properties) = (Styles::new(&editor.document), Element::new("w:pPr"));
    let usual = styles.paragraph(editor.node(plain), View::Final);
    if let LineSpacing::Exact(_) = usual.line_spacing {
        let spacing = Element::new("w:spacing").with("w:line", 240);
        properties.put(spacing.with("w:lineRule", "auto"));
    }
    if usual.indent_first_line > 0.0 || usual.setting.indents_in_characters[2] > 0.0 {
        let indent = Element::new("w:ind").with("w:firstLine", 0);
        properties.put(indent.with("w:firstLineChars", 0));
    }
    if let Some(placement) = placement {
        properties.put(placement.justification(&properties, &styles));
    }
    let properties = Some(properties).filter(|own| !own.children.is_empty());
    Element::new("w:p")
        .with_children(properties)
        .with_child(run)
}

#[derive(Deserialize)]
pub struct NewImage {
    file: String,
    width: Option<Width>,
    alt: Option<String>,
    wrap: Option<Wrap>,
    alignment: Option<Placement>,
}

impl NewImage {
    fn floats(&self) -> Option<Wrap> {
        self.wrap.filter(|wrap| *wrap != Wrap::Inline)
    }

    pub fn run(&self, editor: &mut Editor, gap: &Gap) -> Result<Element> {
        let [width, height] = picture_room(editor, beside(gap));
        // Text can only run beside a picture that leaves it room.
        let share = if self.wrap == Some(Wrap::Square) {
            0.5
        } else {
            1.0
        };
        let picture = NewPicture {
            file: &self.file,
            description: self.alt.as_deref().unwrap_or(""),
            width: self.width.map(|width| width.0),
            room: [width * share, height],
        };
        let run = editor.picture_run(&picture, gap.container)?;
        let Some(wrap) = self.floats() else {
            return Ok(run);
        };
        let document = &mut editor.document;
        let run = document.build(gap.container, &run);
        document.wrap_drawing(run, wrap);
        if let Some(placement) = self.alignment {
            document.align_drawing(run, placement.alignment());
        }
        Ok(Node::to_element(document.node(run)))
    }

    pub fn paragraph(&self, editor: &mut Editor, gap: &Gap) -> Result<Element> {
        let run = self.run(editor, gap)?;
        let placement = self.alignment.filter(|_| self.floats().is_none());
        Ok(paragraph(editor, gap, run, placement))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NewChart {
    chart_type: ChartType,
    rows: Vec<Vec<Cell>>,
    title: Option<String>,
    width: Option<Width>,
    alt: Option<String>,
}

pub fn check_title(title: Option<&str>) -> Result<()> {
    match title.unwrap_or("").chars().all(xml::is_legal) {
        true => Ok(()),
        false => Err(Code::InvalidArguments
            .error("`title` has a control character", "Send it without that.")),
    }
}

impl NewChart {
    fn size(&self, data: &ChartData, [room_width, room_height]: [f32; 2]) -> [f32; 2] {
        let width = self.width.map_or(room_width, |width| width.0);
        // Text does not shrink with a chart, so a narrow one needs more of its height for that.
        let usual = (0.36 * width.min(1.25 * USUAL_WIDTH) + 72.0).min(width);
        let bars = data.points() * (self.rows[0].len() - 1);
        let needed = match self.chart_type {
            ChartType::Bar => 72.0 + (7.0 * bars as f32).max(16.0 * data.points() as f32),
            _ => 0.0,
        };
        [width, usual.max(needed).min(room_height)]
    }

    fn run(&self, editor: &mut Editor, gap: &Gap, caption: Option<&str>) -> Result<Element> {
        let (title, kind) = (self.title.as_deref(), self.chart_type);
        check_title(title)?;
        let data = ChartData::of(&self.rows, kind.kind())?;
        let size = self.size(&data, picture_room(editor, beside(gap)));
        let font = Styles::new(&editor.document)
            .usual_run()
            .font_family
            .clone();
        let chart = (editor.document).add_chart(gap.container, kind, &data, title, &font)?;
        let description = self.alt.as_deref().or(title).or(caption).unwrap_or("");
        Ok(editor.graphic_run(&Graphic::Chart(chart), size, description))
    }

    pub fn paragraph(
        &self,
        editor: &mut Editor,
        gap: &Gap,
        caption: Option<&str>,
    ) -> Result<Element> {
        let run = self.run(editor, gap, caption)?;
        Ok(paragraph(editor, gap, run, Some(Placement::Center)))
    }
}
