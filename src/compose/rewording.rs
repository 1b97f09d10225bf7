//! Giving a paragraph, a clause, a cell or a control new words.

use super::run_in::RunIn;
use crate::document::blocks::{Block, Paragraph, Side};
use crate::document::view::View;
use crate::edit::inline::controls::check_holds;
use crate::edit::inline::rewrite::Rewrite;
use crate::edit::{Editor, Span, refusal};
use crate::error::Result;
use crate::select::target::{Passage, Target};
use crate::text::diff::Typography;
use crate::text::outline::{Item, Story};
use crate::xml::Element;

/// Makes some blocks into one paragraph that reads `text`. The first paragraph stays, with its id and look.
pub fn set_text(editor: &mut Editor, blocks: &[Block], text: &str) -> Result<Paragraph> {
    // Empty lines over the words only make room, and their look is no guide.
    let is_empty = |block: &Block| matches!(block, Block::Paragraph(own) if own.text(&editor.document, View::Final).is_empty());
    let words = blocks.iter().position(|own| !is_empty(own));
    if let Some(first) = words.filter(|own| *own > 0 && matches!(blocks[*own], Block::Paragraph(_)))
    {
        let paragraph = set_text(editor, &blocks[first..], text)?;
        editor.delete_blocks(&blocks[..first])?;
        return Ok(View::Final
            .paragraph(editor.node(paragraph.mark))
            .unwrap_or(paragraph));
    }
    let paragraph = match blocks {
        [] => {
            return Err(refusal(
                "the cell is damaged: it has no paragraph",
                "Add one with insertParagraph.",
            ));
        }
        [Block::Paragraph(first), ..] => first.clone(),
        _ => {
            let new = editor.build(blocks[0].first(), &Element::new("w:p"));
            editor.insert_blocks(
                &editor.document.gap_beside(&blocks[0], Side::Before),
                &[new],
            )?;
            return set_text(
                editor,
                &[&[Block::Paragraph(Paragraph::single(new))], blocks].concat(),
                text,
            );
        }
    };
    editor.set_content(&paragraph, &[Span::plain(text)])?;
    let id = editor.document.paragraph_id(&paragraph, View::Final);
    if blocks.len() > 1 {
        editor.delete_blocks(&blocks[1..])?;
    }
    Ok(editor
        .document
        .paragraph(id)
        .and_then(|member| View::Final.paragraph(member))
        .unwrap_or(paragraph))
}

/// Makes a clause read as `spans` do, with a title that runs in if they start with one. Returns its first paragraph.
pub fn set_clause(editor: &mut Editor, parts: &[Paragraph], spans: &[Span]) -> Result<Paragraph> {
    let divided = RunIn::of(&editor.document, parts).map(|form| form.divide(spans));
    let [title, text] = divided.unwrap_or_else(|| [Vec::new(), spans.to_vec()]);
    for (index, part) in parts.iter().enumerate() {
        let own: &[Span] = match index {
            _ if index + 1 == parts.len() => &text,
            0 => &title,
            _ => &[],
        };
        editor.set_content(part, own)?;
    }
    Ok(parts[0].clone())
}

/// Makes a paragraph, a cell or a content control read `text`.
pub fn set_text_of(editor: &mut Editor, target: &Target, text: &str) -> Result<Paragraph> {
    if let Target::Clause(parts) = target {
        return set_clause(editor, parts, &[Span::plain(text)]);
    }
    if let Some(control) = editor.node(target.node()).control() {
        check_holds(control, text)?;
    }
    let is_whole = matches!(
        target,
        Target::Item(Item::Table(_) | Item::Story(Story::Body, _))
    );
    let paragraph = match (
        target.blocks(&editor.document),
        &target.passages(&editor.document)[..],
    ) {
        (Some(blocks), _) if !is_whole && !blocks.is_empty() => set_text(editor, &blocks, text)?,
        (
            None,
            [
                Passage {
                    paragraph,
                    range: Some(range),
                },
            ],
        ) => {
            match range.is_empty() {
                true => editor.fill_control(paragraph, target.node(), &[Span::plain(text)])?,
                false => editor.rewrite(
                    paragraph,
                    &[Rewrite {
                        range: range.clone(),
                        text: text.to_owned(),
                        typography: Typography::Keep,
                    }],
                )?,
            }
            paragraph.clone()
        }
        // A control around one cell.
        (
            None,
            [
                Passage {
                    paragraph,
                    range: None,
                },
            ],
        ) if matches!(target, Target::Control(_)) => {
            set_text(editor, &[Block::Paragraph(paragraph.clone())], text)?
        }
        _ => {
            return Err(target.wrong_kind(
                "a paragraph, a cell or a content control",
                "Send one of those, or use replaceBlock.",
            ));
        }
    };
    Ok(paragraph)
}
