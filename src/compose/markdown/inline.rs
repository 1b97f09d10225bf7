//! Pieces of Markdown as new spans: emphasis, links, pictures, equations and notes.

use base64::Engine;

use super::Writer;
use super::tokens::Things;
use crate::compose::look::Look;
use crate::document::alignment::VerticalAlign;
use crate::document::equation;
use crate::document::link::Link;
use crate::document::notes::NoteKind;
use crate::edit::format::{RunPatch, Underline};
use crate::edit::inline::pictures::NewPicture;
use crate::edit::{Editor, Span};
use crate::error::{Code, Result, excerpt};
use crate::markdown::{
    Atom, Block, CODE_STYLES, Holder, Mark, Marks, Notes, PICTURE_SCHEME, Piece, extent,
};
use crate::warning::Warn;
use crate::xml::{Element, NodeId};

/// What the pieces of one text have in common.
pub struct Context<'m> {
    /// In the part that they are for.
    pub home: NodeId,
    /// The width and height that a picture has.
    pub room: [f32; 2],
    pub notes: &'m Notes,
    pub things: &'m Things,
    /// Whole documents come from elsewhere, where a note's label that nothing defines is text.
    pub is_lenient: bool,
}

/// The format that switches some marks on, or off.
pub fn patch(marks: Marks, on: bool) -> RunPatch {
    let said = |mark| marks.has(mark).then_some(on);
    let position = |mark, own| said(mark).map(|on| if on { own } else { VerticalAlign::Baseline });
    RunPatch {
        bold: said(Mark::Bold),
        italic: said(Mark::Italic),
        strike: said(Mark::Strike),
        underline: said(Mark::Underline).map(|on| Underline(if on { "single" } else { "none" })),
        vertical_align: position(Mark::Superscript, VerticalAlign::Superscript)
            .or(position(Mark::Subscript, VerticalAlign::Subscript)),
        ..RunPatch::default()
    }
}

pub fn marked(text: &str, marks: Marks) -> Span {
    Span {
        format: Some(patch(marks, true)),
        style_id: marks.has(Mark::Code).then(|| CODE_STYLES[0].to_owned()),
        ..Span::plain(text)
    }
}

pub fn is_usable(editor: &mut Editor, url: &str) -> bool {
    let is_usable = Link::to(url).is_ok();
    if !is_usable {
        editor.warnings.add(Warn::LinkDropped, format!("The link to {:?} is plain text: it is not to the web, mail, a telephone or one of the headings.", excerpt(url, 80)));
    }
    is_usable
}

/// The bytes that a `data:` address holds.
fn embedded(source: &str) -> Option<Result<Vec<u8>>> {
    let (kind, data) = source.strip_prefix("data:")?.split_once(',')?;
    let mut bytes: Vec<u8> = percent_encoding::percent_decode_str(data).collect();
    if !kind.ends_with(";base64") {
        return Some(Ok(bytes));
    }
    bytes.retain(|byte| !byte.is_ascii_whitespace() && *byte != b'=');
    Some(
        base64::engine::general_purpose::STANDARD_NO_PAD
            .decode(bytes)
            .map_err(|cause| {
                Code::InvalidArguments.error(
                    format!(
                        "the picture `{}` is not Base64: {cause}",
                        excerpt(source, 40)
                    ),
                    "Send all of its data, or name a file in the documents folder.",
                )
            }),
    )
}

impl Context<'_> {
    pub fn spans(&self, editor: &mut Editor, mut pieces: &[Piece]) -> Result<Vec<Span>> {
        let mut spans = Vec::new();
        while let Some(own) = pieces
            .split_off(..extent(pieces))
            .filter(|own| !own.is_empty())
        {
            let content = own.get(1..own.len() - 1).unwrap_or(&[]);
            match &own[0].atom {
                Atom::Text(text) => spans.push(marked(text, own[0].marks)),
                Atom::Equation { latex, is_display } => {
                    spans.push(Span::of_markup(vec![equation::from_latex(
                        latex,
                        *is_display,
                    )?]))
                }
                Atom::Open(Holder::Link(url)) => {
                    let url = is_usable(editor, url).then(|| url.clone());
                    spans.extend(self.spans(editor, content)?.into_iter().map(|span| Span {
                        url: url.clone().or(span.url.clone()),
                        ..span
                    }));
                }
                Atom::Note(label) if self.notes.contains_key(&label.to_lowercase()) => {
                    let (_, reference) = self.note(
                        editor,
                        NoteKind::Footnote,
                        &self.notes[&label.to_lowercase()],
                    )?;
                    spans.push(Span::of_markup(vec![reference]));
                }
                Atom::Note(label) if self.is_lenient && !self.things.has(editor, &own[0].atom) => {
                    spans.push(marked(&format!("[^{label}]"), own[0].marks))
                }
                Atom::Picture {
                    description,
                    source,
                    ..
                } if !source.starts_with(PICTURE_SCHEME) => {
                    spans.push(self.picture(editor, source, description)?)
                }
                token => {
                    let content = self.spans(editor, content)?;
                    spans.push(self.things.take(editor, token, &content, self.home)?);
                }
            }
        }
        Ok(spans)
    }

    fn picture(&self, editor: &mut Editor, source: &str, description: &str) -> Result<Span> {
        let (bytes, file) = match embedded(source) {
            Some(bytes) => (bytes?, excerpt(source, 40)),
            None if source.contains("://") => {
                editor.warnings.add(Warn::PictureOmitted, format!("Nothing is fetched, so words stand for {:?}. Put the picture in the documents folder.", excerpt(source, 80)));
                let words = if description.is_empty() {
                    excerpt(source, 200)
                } else {
                    description.to_owned()
                };
                return Ok(Span {
                    url: Link::to(source).ok().map(|_| source.to_owned()),
                    ..Span::plain(words)
                });
            }
            None => {
                let file = percent_encoding::percent_decode_str(source)
                    .decode_utf8_lossy()
                    .into_owned();
                (editor.outside()?.bytes(&file)?, file)
            }
        };
        let picture = NewPicture {
            file: &file,
            description,
            width: None,
            room: self.room,
        };
        Ok(Span::of_markup(vec![
            editor.picture_run_of(bytes, &picture, self.home)?,
        ]))
    }

    /// A new note, and what cites it.
    pub fn note(
        &self,
        editor: &mut Editor,
        kind: NoteKind,
        blocks: &[Block],
    ) -> Result<(NodeId, Element)> {
        editor.write_note(kind, self.home, |editor, note| {
            // A note cannot cite another.
            let context = Context {
                home: note,
                notes: &Notes::default(),
                is_lenient: true,
                ..*self
            };
            Ok(Writer::write(editor, Look::default(), context, blocks)?
                .into_iter()
                .flat_map(lines_of)
                .collect())
        })
    }
}

/// The runs of each paragraph in a block.
fn lines_of(mut block: Element) -> Vec<Vec<Element>> {
    if block.name != "w:p" {
        return block.children.into_iter().flat_map(lines_of).collect();
    }
    block.remove(&["w:pPr"]);
    vec![block.children]
}
