//! `applyTemplate`: the look of another file, on this one's text.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::operation::{Operation, Outcome};
use crate::compose::stories::take_over;
use crate::compose::tabs::{self, Widths};
use crate::document::section::{Page, Slot};
use crate::document::styles::{Style, StyleKind};
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::Verdict;
use crate::edit::clean::clean_copy;
use crate::edit::import::{Import, Origin};
use crate::edit::properties::plain;
use crate::error::{Code, Result, excerpt, nearest};
use crate::resolve::styles::Styles;
use crate::xml::{Element, Node, NodeId};

#[derive(Deserialize)]
pub struct ApplyTemplate {
    file: String,
    /// From this document's styles to the template's.
    #[serde(default)]
    map: BTreeMap<String, String>,
}

impl ApplyTemplate {
    /// Returns the paragraphs, runs and tables that got another style.
    fn restyle(&self, editor: &mut Editor) -> Result<Vec<NodeId>> {
        let mut wanted: FxHashMap<String, (StyleKind, String)> = FxHashMap::default();
        for (old, new) in &self.map {
            let all = Vec::from_iter(editor.document.style_sheet().all());
            let Some((id, kind)) =
                Style::among(&all, old).map(|own| (own.id().to_owned(), own.kind()))
            else {
                let near = nearest(old, all.iter().map(|own| own.name()), 6).join(", ");
                return Err(Code::InvalidArguments.error(
                    format!("`map`: the document has no style `{}`", excerpt(old, 80)),
                    format!("The nearest are: {near}."),
                ));
            };
            wanted.insert(id, (kind, editor.style_id(new, kind)?));
        }
        let default = editor
            .document
            .style_sheet()
            .default(StyleKind::Paragraph)
            .map(|own| own.id().to_owned());
        let change = |node: Node| {
            let (kind, reference) = match node.name() {
                "w:p" => (StyleKind::Paragraph, "w:pStyle"),
                "w:r" => (StyleKind::Character, "w:rStyle"),
                "w:tbl" => (StyleKind::Table, "w:tblStyle"),
                _ => return None,
            };
            // Cells have the default style so that their table's decides.
            let unnamed = default
                .as_deref()
                .filter(|_| node.is("w:p") && node.ancestor("w:tc").is_none());
            let (_, new) = wanted
                .get(View::Final.style_id(node).or(unnamed)?)
                .filter(|(own, _)| *own == kind && View::Final.reaches(node))?;
            Some((
                node.id(),
                Element::valued(reference, new),
                kind == StyleKind::Paragraph
                    && Styles::new(&editor.document).is_numbered_style(Some(new)),
            ))
        };
        let changes: Vec<_> = editor
            .document
            .story_parts()
            .flat_map(Node::content)
            .filter_map(change)
            .collect();
        for (node, reference, is_numbered) in &changes {
            editor.update_properties(*node, |own| {
                own.remove(if *is_numbered {
                    &["w:numPr", "w:ind"]
                } else {
                    &[]
                });
                own.put(reference.clone());
            });
        }
        Ok(changes.into_iter().map(|(node, ..)| node).collect())
    }
}

/// Each section keeps the way that it lies, its columns and its page numbers.
fn take_pages(editor: &mut Editor, import: &mut Import) -> Result<Vec<NodeId>> {
    let (source, widths, sections) = (import.source, Widths::of(editor), editor.sections());
    let Some(model) = source.main_section() else {
        return Ok(Vec::new());
    };
    let setup = editor.imported(
        import,
        plain(Some(model), "w:sectPr"),
        model.id().tree,
        sections[0],
    )?;
    let lies = |section: Option<Node>| Page::of(section).width > Page::of(section).height;
    let usual = lies(editor.document.main_section());
    for (index, &section) in sections.iter().enumerate() {
        let is_turned = lies(Some(editor.node(section))) != usual;
        editor.update_section(section, |own| {
            own.remove(&["w:pgBorders"]);
            let taken = |child: &&Element| {
                matches!(&*child.name, "w:pgSz" | "w:pgMar" | "w:pgBorders")
                    || index == 0 && child.name == "w:titlePg"
            };
            for mut child in setup.children.iter().filter(taken).cloned() {
                if let (true, Some(width), Some(height)) = (
                    is_turned && child.name == "w:pgSz",
                    child.attribute("w:w"),
                    child.attribute("w:h"),
                ) {
                    child = Element::new("w:pgSz")
                        .with("w:w", height)
                        .with("w:h", width)
                        .with(
                            "w:orient",
                            if lies(Some(model)) {
                                "portrait"
                            } else {
                                "landscape"
                            },
                        );
                }
                own.put(child);
            }
        });
    }
    widths.follow(editor)?;
    take_over(
        editor,
        import,
        Some(model),
        &Vec::from_iter(0..sections.len()),
    )?;
    Slot::all().try_for_each(|slot| {
        tabs::refit(
            editor,
            slot,
            &vec![source.story_width(Some(model)); sections.len()],
        )
    })?;
    Ok(sections)
}

impl Operation for ApplyTemplate {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        // The template's own pending changes and comments are nobody's business here.
        let template = clean_copy(&editor.outside()?.document(&self.file)?, Verdict::Accept)?;
        // Paragraphs without a style need a default one here for the template's to reach them.
        if editor
            .document
            .style_sheet()
            .default(StyleKind::Paragraph)
            .is_none()
        {
            editor.style_id("Normal", StyleKind::Paragraph)?;
        }
        let mut import = Import::new(&template, &editor.document, Origin::Stranger, &[]);
        editor.take_styles(&mut import)?;
        editor.take_theme(&mut import)?;
        let restyled = self.restyle(editor)?.len();
        let sections = take_pages(editor, &mut import)?;
        editor.deferred.has_stale_contents = true;
        Ok(Outcome {
            count: sections.len() + restyled,
            ..Outcome::of(editor, &sections)
        })
    }
}
