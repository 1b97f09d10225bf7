//! New content for headers and footers: a caller's blocks, or another document's own.

use super::blocks::{self, NewBlock};
use super::look::Look;
use crate::document::blocks::{Block, Side};
use crate::document::drawing::Drawing;
use crate::document::section::{Pages, Slot, is_blank};
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::import::Import;
use crate::edit::properties::plain;
use crate::error::Result;
use crate::xml::{Element, Node, NodeId};

/// Replaces a story's content. A watermark stays: Word stores it in the header, but no user sees it as part of that.
pub fn refill(editor: &mut Editor, story: NodeId, blocks: &[NewBlock]) -> Result<()> {
    ensure_paragraph(editor, story);
    let (document, old) = (&editor.document, View::Final.blocks(editor.node(story)));
    let watermarks = |block: &Block| match block {
        Block::Paragraph(paragraph) => {
            let mut drawings = paragraph.drawings(document, View::Final);
            drawings.retain(|drawing| Drawing(document.node(*drawing)).is_watermark());
            Some((paragraph.clone(), drawings)).filter(|(_, own)| !own.is_empty())
        }
        Block::Table(_) => None,
    };
    // One line in the place of another is reworded, so that a redline shows just the difference.
    if let ([Block::Paragraph(line)], [NewBlock::Paragraph(new)]) = (&old[..], blocks)
        && new.is_only_words()
        && line
            .members()
            .all(|own| editor.node(own).children().all(is_plain))
        && has_one_look(editor.node(line.mark))
        && !line.text(document, View::Final).is_empty()
    {
        let spans = new.words.spans(editor, story)?;
        return editor.set_content(line, &spans);
    }
    let hosts: Vec<_> = old.iter().filter_map(watermarks).collect();
    let others = old.split(|block| hosts.iter().any(|(host, _)| host.mark == block.last()));
    let others: Vec<&[Block]> = others.filter(|group| !group.is_empty()).collect();
    // The first line shares the watermark's paragraph where there is no other, so that no empty line comes before it.
    let (mut spans, rest) = match blocks {
        [NewBlock::Paragraph(first), rest @ ..] if others.is_empty() && first.is_only_words() => {
            (first.words.spans(editor, story)?, rest)
        }
        _ => (Vec::new(), blocks),
    };
    for (host, kept) in hosts.iter().rev() {
        editor.replace_around(host, kept, &std::mem::take(&mut spans))?;
    }
    match others.split_first() {
        Some((first, later)) => {
            blocks::replace(editor, first, blocks)?;
            later
                .iter()
                .try_for_each(|group| editor.delete_blocks(group))
        }
        None if rest.is_empty() => Ok(()),
        None => {
            let gap = editor.document.gap_in(story, Side::After);
            blocks::add(
                editor,
                rest,
                &Look::at(editor, &gap),
                &gap,
                |editor, new| editor.insert_blocks(&gap, new),
            )
            .map(drop)
        }
    }
}

/// Whether a child of a paragraph has nothing but words.
fn is_plain(node: Node) -> bool {
    node.is("w:pPr")
        || node.is("w:r") && node.children().all(|own| own.is("w:rPr") || own.is("w:t"))
}

/// Whether new words would look the same wherever they stood in a paragraph, and be seen.
fn has_one_look(paragraph: Node) -> bool {
    let looks = Vec::from_iter(paragraph.children_named("w:r").map(|run| {
        let mut look = plain(run.properties(), "w:rPr");
        look.remove(&["w:lang", "w:noProof"]);
        look
    }));
    looks
        .iter()
        .all(|own| *own == looks[0] && own.child("w:vanish").is_none())
}

fn ensure_paragraph(editor: &mut Editor, story: NodeId) {
    if editor.node(story).first_paragraph().is_none() {
        let paragraph = editor.build(story, &Element::new("w:p"));
        editor.document.place(paragraph, story);
    }
}

/// Gives the sections at the positions `meant` the headers and footers that `model`, a section of the imported document, shows.
pub fn take_over(
    editor: &mut Editor,
    import: &mut Import<'_>,
    model: Option<Node>,
    meant: &[usize],
) -> Result<()> {
    let (source, sections) = (import.source, editor.sections());
    let [has_even_pages, source_has_even_pages] =
        [&editor.document, source].map(|own| own.setting("w:evenAndOddHeaders"));
    for slot in Slot::all() {
        let pages = match slot.pages {
            Pages::First if model.and_then(|own| own.flag("w:titlePg")) != Some(true) => {
                Pages::Default
            }
            Pages::Even if !has_even_pages => continue,
            Pages::Even if !source_has_even_pages => Pages::Default,
            own => own,
        };
        let mut theirs = source.stories(View::Final, Slot { pages, ..slot });
        let wanted = theirs
            .find(|(own, _)| Some(*own) == model.map(Node::id))
            .and_then(|(_, story)| story);
        let shown: Vec<_> = editor
            .document
            .stories(View::Final, slot)
            .map(|(_, story)| story)
            .collect();
        let has_any =
            |index: &usize| shown[*index].is_some_and(|story| !is_blank(editor.node(story)));
        // A cover that has no header stays without one, unless the model has its own for a first page.
        let is_meant = |index: &usize| match slot.pages {
            Pages::First if editor.node(sections[*index]).flag("w:titlePg") != Some(true) => false,
            Pages::First if pages != Pages::First => has_any(index),
            _ => wanted.is_some() || has_any(index),
        };
        let meant: Vec<usize> = meant.iter().copied().filter(is_meant).collect();
        for story in editor.own_stories(&sections, &meant, slot)? {
            ensure_paragraph(editor, story);
            let old = View::Final.blocks(editor.node(story));
            let mut new = match wanted {
                Some(wanted) => editor.import_without_sections(
                    import,
                    &Vec::from_iter(source.node(wanted).children()),
                    story,
                )?,
                None => Vec::new(),
            };
            if new.is_empty() {
                new.push(editor.build(story, &Element::new("w:p")));
            }
            editor.replace_blocks(&old, &new)?;
        }
    }
    Ok(())
}
