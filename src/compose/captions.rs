//! Captions, which a field numbers, and the lists of them and of headings.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::look::Look;
use crate::document::styles::StyleKind;
use crate::edit::{Editor, Span};
use crate::error::Result;
use crate::text::fields::fields;
use crate::xml::Element;

/// What Word shows in a table of contents that lists nothing.
pub const NO_ENTRIES: &str = "No table of contents entries found.";

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub enum Sequence {
    #[serde(alias = "figure")]
    Figure,
    #[serde(alias = "table")]
    Table,
}

impl Sequence {
    /// Word names a sequence in the language of its menus, and a new caption has to count on from those that are there.
    fn name(self, editor: &mut Editor) -> &'static str {
        const NAMES: [&str; 2] = [
            "Figure Abbildung Figura Figuur Figur Kuva Rysunek Obrázek Рисунок 图 圖 図 그림",
            "Table Tabelle Tableau Tabla Tabella Tabel Tabela Tabell Taulukko Tabulka Таблица 表 표",
        ];
        let used = editor.document.before().cache.get_at(
            editor.document.body().id(),
            editor.document.before().version(),
            || {
                let all = fields(editor.document.before());
                let is_used = |name: &&str| {
                    all.iter()
                        .any(|field| field.code.name == "SEQ" && field.code.subject() == *name)
                };
                Names(NAMES.map(|names| {
                    names
                        .split(' ')
                        .find(is_used)
                        .or(names.split(' ').next())
                        .unwrap_or("")
                }))
            },
        );
        editor.deferred.has_new_fields = true;
        used.0[self as usize]
    }
}

struct Names([&'static str; 2]);

/// A table under its caption, or a figure's paragraph over its own, kept together.
pub fn caption(
    editor: &mut Editor,
    sequence: Sequence,
    text: &str,
    mut block: Element,
) -> Result<[Element; 2]> {
    static TYPED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?i:fig(ure|\.)|table|chart)\s*\d+\s*([.:–—-]\s+|$)")
            .expect("it is a valid pattern")
    });
    let (name, text) = (sequence.name(editor), TYPED.replace(text.trim(), ""));
    let mut look = Look::default();
    look.paragraph.put(Element::valued(
        "w:pStyle",
        editor.style_id("caption", StyleKind::Paragraph)?,
    ));
    let rest = if text.is_empty() {
        String::new()
    } else {
        format!(". {text}")
    };
    let spans = [
        Span::plain(format!("{name} ")),
        Span::field(format!(" SEQ {name} \\* ARABIC "), "1"),
        Span::plain(rest),
    ];
    if sequence == Sequence::Table {
        look.paragraph.put(Element::new("w:keepNext"));
        return Ok([look.paragraph(editor, &spans)?, block]);
    }
    let mut properties = block
        .child("w:pPr")
        .cloned()
        .unwrap_or(Element::new("w:pPr"));
    properties
        .child("w:jc")
        .into_iter()
        .for_each(|own| look.paragraph.put(own.clone()));
    properties.put(Element::new("w:keepNext"));
    block.remove(&["w:pPr"]);
    block.children.insert(0, properties);
    Ok([block, look.paragraph(editor, &spans)?])
}

/// A paragraph that lists captions, or else headings down to `deepest`. It is filled in when the transaction ends.
pub fn listing(editor: &mut Editor, sequence: Option<Sequence>, deepest: u8) -> Result<Element> {
    editor.deferred.has_new_fields = true;
    let code = match sequence {
        Some(own) => format!(" TOC \\h \\z \\c \"{}\" ", own.name(editor)),
        None => format!(" TOC \\o \"1-{deepest}\" \\h \\z \\u "),
    };
    Look::default().paragraph(editor, &[Span::field(code, NO_ENTRIES)])
}
