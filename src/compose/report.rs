//! The change table, as a document of its own.

use super::blank;
use crate::document::Document;
use crate::document::blocks::{Block, Paragraph};
use crate::document::metadata::Property;
use crate::edit::{Authorship, Editor, Span};
use crate::error::Result;
use crate::limits::Limits;
use crate::xml::Element;

/// Each with its width in twips, on a page that lies on its side.
const COLUMNS: [(&str, u32); 5] = [
    ("Clause", 1300),
    ("Before", 4200),
    ("After", 4200),
    ("Author", 1500),
    ("Comment", 2920),
];
const PAGE: [u32; 2] = [15_840, 12_240];
const MARGIN: u32 = 860;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stress {
    Plain,
    Heading,
    Deleted,
    Inserted,
    /// Our own words about a change.
    Remark,
    /// What the other side did that their draft does not show.
    Verdict,
}

pub type Passage = Vec<(Stress, String)>;

#[derive(Clone)]
pub struct Row {
    pub clause: String,
    pub before: Passage,
    pub after: Passage,
    pub author: String,
    pub comment: String,
}

/// The marks do not depend on colour, so they outlast a printer that has none.
fn look(stress: Stress) -> Element {
    let (mark, color) = match stress {
        Stress::Plain => (None, "000000"),
        Stress::Heading | Stress::Verdict => (Some(Element::new("w:b")), "1F3864"),
        Stress::Deleted => (Some(Element::new("w:strike")), "B3261E"),
        Stress::Inserted => (Some(Element::valued("w:u", "single")), "0B57D0"),
        Stress::Remark => (Some(Element::new("w:i")), "595959"),
    };
    let mut look = Element::new("w:rPr");
    mark.into_iter()
        .chain([
            Element::valued("w:color", color),
            Element::valued("w:sz", 19),
        ])
        .for_each(|own| look.put(own));
    look
}

fn row(editor: &mut Editor, cells: [Passage; 5], is_header: bool) -> Result<Element> {
    let properties = Element::new("w:trPr")
        .with_child(Element::new("w:cantSplit"))
        .with_children(is_header.then(|| Element::new("w:tblHeader")));
    let mut row = Element::new("w:tr").with_child(properties);
    for (passage, (_, width)) in cells.into_iter().zip(COLUMNS) {
        let spacing = Element::new("w:spacing")
            .with("w:before", 50)
            .with("w:after", 50);
        let mut paragraph =
            Element::new("w:p").with_child(Element::new("w:pPr").with_child(spacing));
        for (stress, text) in passage {
            paragraph
                .children
                .extend(editor.runs(&[Span::plain(text)], &look(stress))?);
        }
        let shading = is_header.then(|| {
            Element::valued("w:shd", "clear")
                .with("w:color", "auto")
                .with("w:fill", "E8ECF3")
        });
        let properties = Element::new("w:tcPr")
            .with_child(
                Element::new("w:tcW")
                    .with("w:w", width)
                    .with("w:type", "dxa"),
            )
            .with_children(shading);
        row.children.push(
            Element::new("w:tc")
                .with_child(properties)
                .with_child(paragraph),
        );
    }
    Ok(row)
}

pub fn change_table(title: &str, rows: Vec<Row>, limits: Limits) -> Result<Document> {
    let mut editor = Editor::new(&blank::document(limits)?, Authorship::default());
    let (body, empty) = (editor.document.body().id(), editor.empty_body()?);
    let mut line = |style: &str, text: &str| -> Result<Element> {
        let properties = Element::new("w:pPr").with_child(Element::valued("w:pStyle", style));
        Ok(Element::new("w:p")
            .with_child(properties)
            .with_children(editor.runs(&[Span::plain(text)], &Element::new("w:rPr"))?))
    };
    let legend = if rows.is_empty() {
        "There are no tracked changes or comments."
    } else {
        "Deleted words are struck through, and new words are underlined."
    };
    let mut blocks = vec![line("Heading1", title)?, line("Normal", legend)?];
    let width = Element::new("w:tblW")
        .with("w:w", COLUMNS.iter().map(|own| own.1).sum::<u32>())
        .with("w:type", "dxa");
    let properties = [
        Element::valued("w:tblStyle", "TableGrid"),
        width,
        Element::new("w:tblLayout").with("w:type", "fixed"),
    ];
    let grid = Element::new("w:tblGrid")
        .with_children(COLUMNS.map(|(_, width)| Element::new("w:gridCol").with("w:w", width)));
    let mut table = Element::new("w:tbl")
        .with_child(Element::new("w:tblPr").with_children(properties))
        .with_child(grid);
    table.children.push(row(
        &mut editor,
        COLUMNS.map(|(name, _)| vec![(Stress::Heading, name.to_owned())]),
        true,
    )?);
    let has_rows = !rows.is_empty();
    for Row {
        clause,
        before,
        after,
        author,
        comment,
    } in rows
    {
        let plain = |text: String| vec![(Stress::Plain, text)];
        table.children.push(row(
            &mut editor,
            [plain(clause), before, after, plain(author), plain(comment)],
            false,
        )?);
    }
    blocks.extend(has_rows.then_some(table));
    let blocks: Vec<_> = blocks
        .iter()
        .map(|block| editor.build(body, block))
        .collect();
    editor.replace_blocks(&[Block::Paragraph(Paragraph::single(empty))], &blocks)?;
    for section in editor.sections() {
        editor.update_section(section, |own| {
            own.put(
                Element::new("w:pgSz")
                    .with("w:w", PAGE[0])
                    .with("w:h", PAGE[1])
                    .with("w:orient", "landscape"),
            );
            let sides = ["w:top", "w:right", "w:bottom", "w:left"]
                .into_iter()
                .fold(Element::new("w:pgMar"), |all, side| all.with(side, MARGIN));
            own.put(
                sides
                    .with("w:header", MARGIN / 2)
                    .with("w:footer", MARGIN / 2)
                    .with("w:gutter", 0),
            );
        });
    }
    editor.set_property(Property::Title, title)?;
    editor.finish().map(|(document, _)| document)
}
