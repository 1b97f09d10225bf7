//! Markdown in a document: as new blocks and words in its own styles, and as the way to read and rewrite a paragraph.

mod blocks;
mod inline;
mod reading;
mod rewriting;
mod tokens;

use super::look::Look;
use super::room::picture_room;
use super::run_in::RunIn;
use crate::document::blocks::Paragraph;
use crate::document::notes::NoteKind;
use crate::edit::{Editor, Span};
use crate::error::Result;
use crate::markdown::{self, Atom, Notes, Piece, Source};
use crate::xml::{Element, NodeId};
use blocks::Writer;
pub use blocks::complete_links;
use inline::Context;
pub use reading::Reader;
use tokens::Things;
pub use tokens::remove_departed;

/// Runs `write` for the place of `near`.
fn within<T>(
    editor: &mut Editor,
    near: NodeId,
    notes: &Notes,
    is_lenient: bool,
    write: impl FnOnce(&mut Editor, Context) -> T,
) -> T {
    let room = picture_room(editor, near);
    write(
        editor,
        Context {
            home: near,
            room,
            notes,
            things: &Things::default(),
            is_lenient,
        },
    )
}

/// Without its markup.
#[cfg(feature = "drafts")]
pub fn first_line(text: &str) -> String {
    let mut source = Source::parse(text, true, &mut Default::default());
    let words = source.blocks.iter_mut().find_map(|block| match block {
        markdown::Block::Code(code) => Some(code.clone()),
        _ => block
            .lines_mut()
            .first()
            .map(|words| markdown::text_of(words)),
    });
    words
        .unwrap_or_default()
        .lines()
        .next()
        .unwrap_or("")
        .to_owned()
}

pub fn blocks(
    editor: &mut Editor,
    text: &str,
    keeps_lines: bool,
    look: &Look,
    near: NodeId,
) -> Result<Vec<Element>> {
    let source = Source::parse(text, keeps_lines, &mut editor.warnings);
    let look = if look.is_numbered(editor) {
        look.typeface()
    } else {
        look.clone()
    };
    within(editor, near, &source.notes, true, |editor, context| {
        Writer::write(editor, look, context, &source.blocks)
    })
}

/// The words of a new paragraph.
pub fn spans(editor: &mut Editor, text: &str, near: NodeId) -> Result<Vec<Span>> {
    let (pieces, notes) = markdown::words(text, &mut editor.warnings);
    within(editor, near, &notes, false, |editor, context| {
        context.spans(editor, &pieces)
    })
}

/// A new note, and what cites it.
pub fn note(
    editor: &mut Editor,
    kind: NoteKind,
    text: &str,
    near: NodeId,
) -> Result<(NodeId, Element)> {
    let source = Source::parse(text, true, &mut editor.warnings);
    within(editor, near, &Notes::default(), true, |editor, context| {
        context.note(editor, kind, &source.blocks)
    })
}

/// Makes a paragraph, or the title and the text of a clause, read as `text` does.
pub fn rewrite(editor: &mut Editor, clause: &[Paragraph], text: &str) -> Result<()> {
    let (mut pieces, notes) = markdown::words(text, &mut editor.warnings);
    let gap = editor.lost_note_gap(&clause[0], &markdown::text_of(&pieces));
    pieces.splice(
        ..0,
        (!gap.is_empty()).then(|| Piece::plain(Atom::Text(gap))),
    );
    let length = RunIn::of(&editor.document, clause)
        .map_or(0, |form| form.title_length(&markdown::text_of(&pieces)));
    let mut title = take_start(&mut pieces, length);
    for (index, paragraph) in clause.iter().enumerate() {
        let own = std::mem::take(if index + 1 == clause.len() {
            &mut pieces
        } else {
            &mut title
        });
        within(editor, paragraph.mark, &notes, false, |editor, context| {
            rewriting::rewrite(editor, paragraph, &own, &context)
        })?;
    }
    Ok(())
}

/// Takes off the pieces that have the first bytes of the text. A holder is not divided.
fn take_start(pieces: &mut Vec<Piece>, mut length: usize) -> Vec<Piece> {
    let mut start = Vec::new();
    while length > 0 && !pieces.is_empty() {
        if let Some(rest) = pieces[0]
            .text()
            .get(length..)
            .filter(|rest| !rest.is_empty())
            .map(str::to_owned)
        {
            let title = pieces[0].text()[..length].to_owned();
            start.push(Piece {
                atom: Atom::Text(title),
                ..pieces[0].clone()
            });
            pieces[0].atom = Atom::Text(rest);
            break;
        }
        let own: Vec<Piece> = pieces.drain(..markdown::extent(pieces)).collect();
        length = length.saturating_sub(markdown::text_of(&own).len());
        start.extend(own);
    }
    start
}

/// Runs `write` for a template's value, in which a token is text.
fn for_value<T>(
    editor: &mut Editor,
    near: NodeId,
    notes: &Notes,
    write: impl FnOnce(&mut Editor, Context) -> T,
) -> T {
    within(editor, near, notes, true, |editor, context| {
        write(
            editor,
            Context {
                things: &Things::none(),
                ..context
            },
        )
    })
}

/// A template's value as blocks, unless it is just the words of one paragraph.
pub fn value_blocks(
    editor: &mut Editor,
    text: &str,
    look: &Look,
    near: NodeId,
) -> Result<Option<Vec<Element>>> {
    let source = Source::parse(text, false, &mut editor.warnings);
    if matches!(source.blocks[..], [] | [markdown::Block::Paragraph(_)]) {
        return Ok(None);
    }
    for_value(editor, near, &source.notes, |editor, context| {
        Writer::write(editor, look.clone(), context, &source.blocks)
    })
    .map(|own| Some(own).filter(|all| !all.is_empty()))
}

pub fn value_spans(editor: &mut Editor, text: &str, near: NodeId) -> Result<Vec<Span>> {
    let (pieces, notes) = markdown::words(text.trim_matches(['\n', '\r']), &mut editor.warnings);
    for_value(editor, near, &notes, |editor, context| {
        context.spans(editor, &pieces)
    })
}

pub fn last_heading_level(text: &str) -> Option<u8> {
    let source = Source::parse(text, false, &mut Default::default());
    source.blocks.iter().rev().find_map(|block| match block {
        markdown::Block::Heading(level, _) => Some(*level),
        _ => None,
    })
}
