//! New tables. Their widths are shares of the text's, so they follow it when the page changes.

use serde::Deserialize;

use super::look::Look;
use super::room::available_width;
use crate::document::alignment::Alignment;
use crate::document::grid::Grid;
use crate::document::styles::StyleKind;
use crate::document::view::View;
use crate::edit::format::{RunPatch, TablePatch};
use crate::edit::inline::look::is_right_to_left;
use crate::edit::tables::relative_width;
use crate::edit::{Editor, Span};
use crate::error::{Code, Result};
use crate::units::Unit;
use crate::xml::{Element, NodeId};

/// Word refuses a wider table.
pub const MOST_COLUMNS: usize = 63;

/// In points: a usual letter, and a cell's margins.
const LETTER: f32 = 6.2;
const MARGINS: f32 = 12.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NewTable {
    rows: Vec<Vec<String>>,
    #[serde(default)]
    header: bool,
    style_id: Option<String>,
    format: Option<Box<TablePatch>>,
}

impl NewTable {
    /// For the place of `near`.
    pub fn element(&self, editor: &mut Editor, look: &Look, near: NodeId) -> Result<Element> {
        let room = available_width(editor, near);
        let header = self.header
            || self
                .format
                .as_ref()
                .is_some_and(|own| own.header_rows > Some(0));
        let shape = TableShape {
            header,
            style: self.style_id.as_deref(),
            alignments: Vec::new(),
            room,
        };
        let rows = self
            .rows
            .iter()
            .map(|row| row.iter().map(|text| vec![Span::plain(text)]).collect());
        // The line beside a table may be a heading or code.
        let is_unlike = |text: &Look| {
            text.paragraph.style_id() != look.paragraph.style_id()
                || text.run.child("w:rFonts") != look.run.child("w:rFonts")
        };
        let text = super::peers::text_look(editor, near).filter(is_unlike);
        let table = shape.element(editor, text.as_ref().unwrap_or(look), rows.collect())?;
        let Some(patch) = &self.format else {
            return Ok(table);
        };
        let (table, touched) = (
            editor.document.build(near, &table),
            std::mem::take(&mut editor.touched),
        );
        editor.directly(|editor| {
            editor.format_table(
                &Grid::of(editor.node(table), View::Final),
                None,
                patch,
                room,
            )
        })?;
        editor.touched = touched;
        Ok(editor.node(table).to_element())
    }
}

pub struct TableShape<'a> {
    pub header: bool,
    pub style: Option<&'a str>,
    pub alignments: Vec<Option<Alignment>>,
    /// The width of the text, in points.
    pub room: f32,
}

impl TableShape<'_> {
    /// Long text gets more room, but not in proportion: it can wrap, and a word cannot.
    fn shares(&self, texts: &[Vec<String>], columns: usize) -> Vec<f32> {
        let longest = |column: usize, length: fn(&str) -> usize| {
            texts
                .iter()
                .filter_map(|row| row.get(column))
                .map(|text| length(text))
                .max()
                .unwrap_or(0)
        };
        let word = |text: &str| {
            text.split_whitespace()
                .map(|word| word.chars().count())
                .max()
                .unwrap_or(0)
        };
        let least: Vec<f32> = (0..columns)
            .map(|column| longest(column, word).clamp(4, 16) as f32 * LETTER + MARGINS)
            .collect();
        let weights: Vec<f32> = (0..columns)
            .map(|column| {
                (longest(column, |text| text.chars().count()).clamp(12, 120) as f32).powf(0.75)
            })
            .collect();
        let total: f32 = weights.iter().sum();
        let widths: Vec<f32> = weights
            .iter()
            .zip(&least)
            .map(|(weight, least)| (self.room * weight / total - least).max(0.0))
            .collect();
        let scale =
            (self.room - least.iter().sum::<f32>()).max(0.0) / widths.iter().sum::<f32>().max(1.0);
        let widths: Vec<f32> = widths
            .iter()
            .zip(&least)
            .map(|(spare, least)| least + spare * scale)
            .collect();
        widths
            .iter()
            .map(|width| width / widths.iter().sum::<f32>())
            .collect()
    }

    /// `rows` have the words of each cell.
    pub fn element(
        &self,
        editor: &mut Editor,
        look: &Look,
        rows: Vec<Vec<Vec<Span>>>,
    ) -> Result<Element> {
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        if !(1..=MOST_COLUMNS).contains(&columns) {
            return Err(Code::InvalidArguments.error(
                format!("a table has 1 to {MOST_COLUMNS} columns, and this one has {columns}"),
                r#"Send `rows` like [["Item","Fee"],["Support","100"]]."#,
            ));
        }
        let text = |cell: &Vec<Span>| String::from_iter(cell.iter().map(|span| &*span.text));
        let texts: Vec<Vec<String>> = rows
            .iter()
            .map(|row| row.iter().map(text).collect())
            .collect();
        let (shares, is_strict) = (self.shares(&texts, columns), editor.document.is_strict());
        let is_backwards = is_right_to_left(&texts.concat().concat()) == Some(true);
        let style = editor.style_id(self.style.unwrap_or("Table Grid"), StyleKind::Table)?;
        let conditions = Element::new("w:tblLook")
            .with("w:val", if self.header { "0420" } else { "0400" })
            .with("w:firstRow", u8::from(self.header))
            .with("w:noVBand", 1);
        let properties = Element::new("w:tblPr")
            .with_child(Element::valued("w:tblStyle", style))
            .with_children(is_backwards.then(|| Element::new("w:bidiVisual")))
            .with_children([relative_width("w:tblW", 1.0, is_strict), conditions]);
        let grid = shares.iter().map(|share| {
            Element::new("w:gridCol").with("w:w", Unit::Twip.count(share * self.room))
        });
        let mut table = Element::new("w:tbl")
            .with_children([properties, Element::new("w:tblGrid").with_children(grid)]);
        // Word lets the default style's spacing overrule a table's, so documents have a style for the text in cells.
        let text_style = editor
            .document
            .style_sheet()
            .find(StyleKind::Paragraph, "Table Text")
            .map(|own| Element::valued("w:pStyle", own.id()));
        for (index, cells) in rows.iter().enumerate() {
            let (is_header, mut look) = (self.header && index == 0, look.typeface());
            text_style
                .iter()
                .for_each(|own| look.paragraph.put(own.clone()));
            let mut row = Element::new("w:tr");
            if is_header {
                RunPatch {
                    bold: Some(true),
                    ..RunPatch::default()
                }
                .apply(&mut look.run);
                row.children
                    .push(Element::new("w:trPr").with_child(Element::new("w:tblHeader")));
            }
            for (column, share) in shares.iter().enumerate() {
                let mut look = look.clone();
                if is_backwards {
                    look.paragraph.put(Element::new("w:bidi"));
                }
                if let Some(Some(alignment)) = self.alignments.get(column) {
                    look.paragraph
                        .put(Element::valued("w:jc", alignment.name()));
                }
                let paragraph =
                    look.paragraph(editor, cells.get(column).map_or(&[], Vec::as_slice))?;
                let properties =
                    Element::new("w:tcPr").with_child(relative_width("w:tcW", *share, is_strict));
                row.children
                    .push(Element::new("w:tc").with_children([properties, paragraph]));
            }
            table.children.push(row);
        }
        Ok(table)
    }
}
