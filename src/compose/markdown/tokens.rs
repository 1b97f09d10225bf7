//! What a token means away from its own paragraph: a note or a picture moves, and a field or a control is copied.

use std::cell::OnceCell;

use super::reading::{Reader, is_same_thing};
use crate::document::blocks::Paragraph;
use crate::document::view::View;
use crate::edit::import::{Import, Origin};
use crate::edit::inline::live::LiveKind;
use crate::edit::inline::pieces::format_of;
use crate::edit::{Editor, Span};
use crate::error::{Code, Error, Result, excerpt};
use crate::markdown::{Atom, Holder};
use crate::select::ids::element_id;
use crate::text::outline::Outline;
use crate::warning::Warn;
use crate::xml::{Element, NodeId};

/// Every token of the document as the batch found it, with its paragraph and its position there.
#[derive(Default)]
pub struct Things(OnceCell<Vec<(Atom, Paragraph, usize)>>);

fn unknown(token: &Atom, count: usize) -> Error {
    let written = match token {
        Atom::Note(label) => format!("[^{label}]"),
        Atom::Picture { source, .. } => source.clone(),
        Atom::Open(Holder::Field(id)) => format!("<field {id}>"),
        Atom::Open(Holder::Control(id)) => format!("<control {id}>"),
        _ => String::new(),
    };
    let written = excerpt(&written, 80);
    let advice = match token {
        Atom::Note(_) => format!(
            " For a new note, add a line such as `{written}: Its text.`, or use addFootnote."
        ),
        _ => String::new(),
    };
    Code::InvalidArguments.error(
        format!(
            "the token `{written}` stands for {} in the document",
            if count == 0 {
                "nothing"
            } else {
                "several things"
            }
        ),
        format!(
            "Copy tokens from a read with format: \"markdown\", made since the last edit.{advice}"
        ),
    )
}

impl Things {
    fn named<'t>(
        &'t self,
        editor: &Editor,
        token: &'t Atom,
    ) -> impl Iterator<Item = &'t (Atom, Paragraph, usize)> + use<'t> {
        let all = self.0.get_or_init(|| {
            let before = editor.document.before();
            let (reader, outline) = (
                Reader::new(before, View::Final),
                Outline::of(before, View::Final),
            );
            let own = |(_, paragraph): (usize, &Paragraph)| {
                let tokens = reader.read(paragraph).tokens.into_iter().enumerate();
                Vec::from_iter(
                    tokens.filter_map(|(index, token)| Some((token?, paragraph.clone(), index))),
                )
            };
            outline.paragraphs().flat_map(own).collect()
        });
        all.iter().filter(|(own, ..)| is_same_thing(own, token))
    }

    pub fn has(&self, editor: &Editor, token: &Atom) -> bool {
        self.named(editor, token).next().is_some()
    }

    /// A copy of the thing for the part that holds `home`. A field or a control holds `content`.
    pub fn take(
        &self,
        editor: &mut Editor,
        token: &Atom,
        content: &[Span],
        home: NodeId,
    ) -> Result<Span> {
        let found: Vec<_> = self.named(editor, token).collect();
        let [(_, paragraph, index)] = found[..] else {
            return Err(unknown(token, found.len()));
        };
        let before = editor.document.before().clone();
        let reading = Reader::new(&before, View::Final).read(paragraph);
        let live = &reading.live[*index];
        let mut markup = reading.stored.markup_of(&before, live.pieces.clone());
        let is_reworded = !live.is_marked()
            && String::from_iter(content.iter().map(|span| &*span.text))
                != reading.stored.text[live.text.clone()];
        if live.is_marked() {
            editor.deferred.named.entry(live.node).or_insert(false);
        }
        if let (true, LiveKind::Field(code)) = (is_reworded, &live.kind) {
            let result = Span::field(
                code,
                &String::from_iter(content.iter().map(|span| &*span.text)),
            );
            return Ok(Span {
                format: content.first().and_then(|own| own.format.clone()),
                ..result
            });
        }
        if let Some(control) = before.node(live.node).control().filter(|_| is_reworded) {
            markup = vec![control.emptied()];
        }
        let mut import = Import::new(&before, &editor.document, Origin::Revision, &[]);
        let holder = Element::new("w:sdtContent").with_children(markup);
        let copy = editor.import_as(
            &mut import,
            holder,
            [before.node(live.node)].into_iter(),
            home,
        )?;
        let mut markup = editor.node(copy).to_element().children;
        if let Some(inside) = markup
            .last_mut()
            .and_then(|own| own.children.last_mut())
            .filter(|_| is_reworded && live.kind == LiveKind::Control)
        {
            let first = reading
                .stored
                .visible(&live.text)
                .next()
                .map(|own| format_of(before.node(reading.stored.all[own].node)));
            let mut base = first.unwrap_or(Element::new("w:rPr"));
            editor.drop_styles_named(&mut base, &["placeholder text"]);
            inside.children = editor.runs(content, &base)?;
        }
        Ok(Span::of_markup(markup))
    }

    /// For text that is not the caller's own, and so can take nothing from the document.
    pub fn none() -> Self {
        Things(Vec::new().into())
    }
}

/// Deletes the notes and pictures that tokens have taken elsewhere, where the batch has not done so itself.
pub fn remove_departed(editor: &mut Editor) -> Result<()> {
    for (node, stays) in std::mem::take(&mut editor.deferred.named) {
        if !stays
            && editor
                .document
                .attached(node)
                .is_some_and(|own| View::Final.reaches(own))
        {
            let paragraph = editor
                .node(node)
                .host()
                .map(|own| element_id(&editor.document, own.id()));
            editor.warnings.add(Warn::ObjectsMoved, format!("A token took its note or picture out of paragraph {}. If another one was meant, undo this, and copy the token from a read in format markdown.", paragraph.unwrap_or_default()));
            editor.delete_drawing(node)?;
        }
    }
    Ok(())
}
