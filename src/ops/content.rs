//! New blocks as callers describe them, built to look like their surroundings.

use serde::Deserialize;

use super::selector::Selector;
use crate::document::blocks::{Block, Paragraph, Side};
use crate::document::grid::Grid;
use crate::document::section::Page;
use crate::document::view::View;
use crate::edit::format::{Level, ParagraphPatch, RunPatch};
use crate::edit::styles::StyleKind;
use crate::edit::{Editor, Gap, Span};
use crate::error::{Code, Result};
use crate::resolve::styles::Styles;
use crate::text::PAGE_BREAK;
use crate::units::Unit;
use crate::xml::{Element, NodeId};

/// Word refuses a wider table.
pub const MOST_COLUMNS: usize = 63;

/// What a cell's margins take from its width, unless a style says otherwise.
const CELL_MARGINS: f32 = 10.8;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum NewBlock {
    Paragraph(NewParagraph),
    Table(NewTable),
    PageBreak {},
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NewParagraph {
    text: Option<String>,
    content: Option<Vec<Span>>,
    style_id: Option<String>,
    /// The paragraph to look like, where that is not the neighbour.
    like: Option<Selector>,
    heading_level: Option<Level<1, 9>>,
    format: Option<ParagraphPatch>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NewTable {
    rows: Vec<Vec<String>>,
    #[serde(default)]
    header: bool,
    style_id: Option<String>,
}

/// The formatting that a new paragraph starts from.
#[derive(Clone)]
pub struct Look {
    pub paragraph: Element,
    pub mark: Element,
    pub run: Element,
}

impl Default for Look {
    fn default() -> Self {
        Look {
            paragraph: Element::new("w:pPr"),
            mark: Element::new("w:rPr"),
            run: Element::new("w:rPr"),
        }
    }
}

impl Look {
    pub fn of(editor: &Editor, model: &Paragraph) -> Self {
        let (mut paragraph, mut mark) = editor.look_of(model);
        // These say where the model stands, not what it looks like.
        paragraph.remove(&["w:pageBreakBefore", "w:cnfStyle"]);
        paragraph
            .children
            .retain(|child| child.name != "w:framePr" || child.attribute("w:dropCap").is_none());
        mark.remove(&["w:vanish", "w:specVanish"]);
        Look {
            paragraph,
            mark,
            run: editor.prevailing_format(model),
        }
    }

    /// That of the target of a gap. Beside a heading or title that is not a numbered clause, that of the text instead.
    pub fn at(editor: &Editor, gap: &Gap) -> Self {
        let styles = Styles::new(&editor.document);
        let is_title = |paragraph: &Paragraph| {
            let mark = editor.node(paragraph.mark);
            (styles.heading_level(mark, View::Final).is_some()
                || editor.has_style_named(mark, &["title", "subtitle"]))
                && styles.list_membership(mark, View::Final).is_none()
        };
        let mut neighbours = [gap.target(), gap.opposite()].into_iter().flatten();
        let model = neighbours.find_map(|block| {
            if let Block::Paragraph(paragraph) = block {
                Some(paragraph).filter(|found| !is_title(found))
            } else {
                None
            }
        });
        // A numbered clause is a model only when it was asked for.
        let is_fit = |model: &&Paragraph| {
            gap.target()
                .is_some_and(|target| target.last() == model.mark)
                || styles
                    .heading_level(editor.node(model.mark), View::Final)
                    .is_none()
        };
        model
            .filter(is_fit)
            .map_or_else(Look::default, |model| Look::of(editor, model))
    }

    pub fn paragraph(&self, editor: &mut Editor, spans: &[Span]) -> Result<Element> {
        let properties = self
            .paragraph
            .clone()
            .with_children((!self.mark.children.is_empty()).then(|| self.mark.clone()));
        Ok(Element::new("w:p")
            .with_children((!properties.children.is_empty()).then_some(properties))
            .with_children(editor.runs(spans, &self.run)?))
    }
}

impl NewParagraph {
    pub fn blank() -> Self {
        NewParagraph {
            text: Some(String::new()),
            ..NewParagraph::default()
        }
    }

    pub fn spans(&self) -> Result<Vec<Span>> {
        match (&self.text, &self.content) {
            (Some(text), None) => Ok(vec![Span::plain(text)]),
            (None, Some(content)) => Ok(content.clone()),
            _ => Err(Code::InvalidArguments.error(
                "a paragraph takes exactly one of `text` and `content`",
                "Send plain words as `text`, or formatted ones as `content`.",
            )),
        }
    }

    pub fn element(&self, editor: &mut Editor, look: &Look) -> Result<Element> {
        let style = self.style_id.clone().or(self
            .heading_level
            .map(|Level(level)| format!("heading {level}")));
        let mut look = match &self.like {
            Some(model) => Look::of(
                editor,
                &model
                    .resolve(&editor.document)?
                    .paragraph(&editor.document)?,
            ),
            None if style.is_some() => Look::default(),
            None => look.clone(),
        };
        if let Some(style) = style {
            look.paragraph.put(Element::valued(
                "w:pStyle",
                editor.style_id(&style, StyleKind::Paragraph)?,
            ));
        }
        if let Some(Level(level)) = self.heading_level.filter(|_| self.style_id.is_some()) {
            look.paragraph
                .put(Element::valued("w:outlineLvl", level - 1));
        }
        self.format.iter().for_each(|patch| {
            patch.apply_over(&mut look.paragraph, &Styles::new(&editor.document))
        });
        look.paragraph(editor, &self.spans()?)
    }
}

/// The width, in points, that a table has at its disposal in a container, beside `near`.
pub fn available_width(editor: &Editor, near: NodeId) -> f32 {
    let near = editor.node(near);
    let section = editor.document.section_of(near);
    let text_columns = section
        .and_then(|section| section.child("w:cols")?.number("w:num"))
        .unwrap_or(1)
        .clamp(1, 45) as f32;
    let page = (Page::of(section).text_width() - 36.0 * (text_columns - 1.0)) / text_columns;
    let in_cell = near.ancestor("w:tc").and_then(|cell| {
        let grid = Grid::of(cell.ancestor("w:tbl")?, View::Final);
        Some(
            grid.widths
                .get(grid.locate(cell.id())?.1.columns.clone())?
                .iter()
                .sum::<f32>()
                - CELL_MARGINS,
        )
    });
    in_cell
        .filter(|width| *width > 0.0)
        .unwrap_or(page)
        .max(CELL_MARGINS)
}

pub fn width_element(name: &'static str, twips: i64) -> Element {
    Element::new(name).with("w:w", twips).with("w:type", "dxa")
}

impl NewTable {
    pub fn element(&self, editor: &mut Editor, look: &Look, gap: &Gap) -> Result<Element> {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        if !(1..=MOST_COLUMNS).contains(&columns) {
            return Err(Code::InvalidArguments.error(
                format!("a table has 1 to {MOST_COLUMNS} columns, and `rows` gives {columns}"),
                r#"Send `rows` like [["Item","Fee"],["Support","100"]]."#,
            ));
        }
        let width = Unit::Twip.count(available_width(
            editor,
            gap.target().map_or(gap.container, Block::last),
        )) / columns as i64;
        let style = editor.style_id(
            self.style_id.as_deref().unwrap_or("Table Grid"),
            StyleKind::Table,
        )?;
        // Only the typeface carries over from the text around.
        let mut cell_look = Look::default();
        cell_look.run.children.extend(
            look.run
                .children
                .iter()
                .filter(|child| matches!(&*child.name, "w:rFonts" | "w:sz" | "w:szCs" | "w:lang"))
                .cloned(),
        );
        cell_look.mark = cell_look.run.clone();
        let conditions = Element::new("w:tblLook")
            .with("w:val", if self.header { "0420" } else { "0400" })
            .with("w:firstRow", u8::from(self.header))
            .with("w:noVBand", 1);
        let mut table = Element::new("w:tbl")
            .with_child(Element::new("w:tblPr").with_children([
                Element::valued("w:tblStyle", style),
                width_element("w:tblW", width * columns as i64),
                conditions,
            ]))
            .with_child(Element::new("w:tblGrid").with_children(vec![
                    Element::new("w:gridCol")
                        .with("w:w", width);
                    columns
                ]));
        for (index, texts) in self.rows.iter().enumerate() {
            let is_header = self.header && index == 0;
            let mut row = Element::new("w:tr").with_children(
                is_header.then(|| Element::new("w:trPr").with_child(Element::new("w:tblHeader"))),
            );
            for column in 0..columns {
                let format = is_header.then(|| RunPatch {
                    bold: Some(true),
                    ..RunPatch::default()
                });
                let paragraph = cell_look.paragraph(
                    editor,
                    &[Span {
                        format,
                        ..Span::plain(texts.get(column).cloned().unwrap_or_default())
                    }],
                )?;
                row.children.push(Element::new("w:tc").with_children([
                    Element::new("w:tcPr").with_child(width_element("w:tcW", width)),
                    paragraph,
                ]));
            }
            table.children.push(row);
        }
        Ok(table)
    }
}

/// Builds `blocks` for a gap, without putting them in it.
pub fn build(
    editor: &mut Editor,
    blocks: &[NewBlock],
    look: &Look,
    gap: &Gap,
) -> Result<Vec<NodeId>> {
    let mut built = Vec::new();
    for block in blocks {
        let element = match block {
            NewBlock::Paragraph(paragraph) => paragraph.element(editor, look)?,
            NewBlock::Table(table) => table.element(editor, look, gap)?,
            NewBlock::PageBreak {} => {
                Look::default().paragraph(editor, &[Span::plain(PAGE_BREAK)])?
            }
        };
        built.push(editor.build(gap.container, &element));
    }
    Ok(built)
}

/// Puts `blocks` in the place of `old`, which are neighbours. They look like the first old paragraph.
pub fn replace(editor: &mut Editor, old: &[Block], blocks: &[NewBlock]) -> Result<Vec<NodeId>> {
    let first = old
        .first()
        .ok_or_else(|| crate::edit::refusal("there is nothing to replace", "Use insertBlocks."))?;
    let gap = editor.gap_beside(first, Side::Before);
    let look = if let Block::Paragraph(paragraph) = &old[0] {
        Look::of(editor, paragraph)
    } else {
        Look::at(editor, &gap)
    };
    let new = build(editor, blocks, &look, &gap)?;
    editor.replace_blocks(old, &new)?;
    Ok(new)
}
