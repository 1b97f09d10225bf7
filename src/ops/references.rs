//! Links and notes.

use serde::Deserialize;

use super::operation::{Operation, Outcome};
use crate::compose::markdown;
use crate::document::notes::NoteKind;
use crate::edit::Editor;
use crate::edit::Span;
use crate::error::{Code, Result};
use crate::select::search::{find_once, scope};
use crate::select::selector::Selector;
use crate::select::target::Target;
use crate::warning::Warn;
use crate::xml::Element;

#[derive(Deserialize)]
pub struct AddLink {
    search: String,
    url: String,
    target: Option<Selector>,
}

impl Operation for AddLink {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let document = &editor.document;
        let (paragraph, range) = find_once(
            document,
            &scope(document, self.target.as_ref())?,
            &self.search,
        )?;
        if let Some(name) = self
            .url
            .strip_prefix('#')
            .filter(|name| document.bookmark(name).is_none())
        {
            editor.warnings.add(
                Warn::ReferenceBroken,
                format!("The document has no bookmark `{name}`, so the link leads nowhere."),
            );
        }
        editor.link(&paragraph, range, &self.url)?;
        Ok(Outcome::of(editor, &[paragraph.mark]))
    }
}

#[derive(Deserialize)]
pub struct AddFootnote {
    target: Option<Selector>,
    search: Option<String>,
    text: Option<String>,
    markdown: Option<String>,
    #[serde(default)]
    kind: NoteKind,
}

impl Operation for AddFootnote {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let given = self
            .text
            .as_ref()
            .xor(self.markdown.as_ref())
            .filter(|text| !text.trim().is_empty());
        let Some(text) = given else {
            return Err(Code::InvalidArguments.error(
                "the note has no text",
                "Say something in one of `text` and `markdown`.",
            ));
        };
        let document = &editor.document;
        let (paragraph, offset) = match self.search.as_deref().filter(|search| !search.is_empty()) {
            Some(search) => find_once(document, &scope(document, self.target.as_ref())?, search)
                .map(|(paragraph, range)| (paragraph, range.end))?,
            None => {
                let target = self.target.as_ref().ok_or_else(|| {
                    Code::InvalidArguments.error(
                        "`target` or `search` is needed",
                        "Say where the note is cited.",
                    )
                })?;
                let paragraph = match target.resolve(document)? {
                    Target::Clause(mut parts) => parts.swap_remove(parts.len() - 1),
                    target => target.paragraph(document)?,
                };
                let end = paragraph.summary(document).haystack.text.trim_end().len();
                (paragraph, end)
            }
        };
        let (note, mut reference) = match self.markdown {
            Some(_) => markdown::note(editor, self.kind, text, paragraph.mark)?,
            None => editor.write_note(self.kind, paragraph.mark, |editor, _| {
                text.lines()
                    .map(|line| editor.runs(&[Span::plain(line)], &Element::new("w:rPr")))
                    .collect()
            })?,
        };
        // As in Word, the mark has the type of the words before it.
        let words = editor.prevailing_format_in(&paragraph, offset.saturating_sub(1)..offset);
        for format in reference
            .children
            .iter_mut()
            .filter(|own| own.name == "w:rPr")
        {
            format.take_from(&words, &["w:rFonts", "w:b", "w:sz", "w:szCs"]);
        }
        editor.insert_inlines(&paragraph, offset, &[reference])?;
        let own: Vec<_> = editor
            .node(note)
            .children()
            .map(|paragraph| paragraph.id())
            .collect();
        Ok(Outcome {
            count: 1,
            ..Outcome::of(editor, &own)
        })
    }
}
