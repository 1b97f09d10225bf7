//! `document_create`: a new file from Markdown or blocks.

use serde::{Deserialize, Serialize};

use super::output::{self, Artifact};
use super::{Reply, Toolbox};
use crate::document::Document;
use crate::document::blocks::{Block, Paragraph};
use crate::document::view::View;
use crate::edit::metadata::Property;
use crate::edit::{Authorship, Editor, blank};
use crate::error::{Code, Result, Warnings};
use crate::ops::content::{self, NewBlock};
use crate::ops::fields::fill_new_contents;
use crate::resolve::styles::Styles;
use crate::workspace::Handle;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Arguments {
    output_file: String,
    #[serde(default)]
    output: output::Options,
    markdown: Option<String>,
    /// The advertised schema only sketches them.
    blocks: Option<serde_json::Value>,
    draft_uuid: Option<String>,
    template_file: Option<String>,
}

#[derive(Serialize)]
struct Created {
    document: Handle,
    artifact: Artifact,
    warnings: Warnings,
}

/// The first paragraph, if that is a title or a heading.
fn title(editor: &Editor) -> Option<String> {
    let Block::Paragraph(first) = View::Final
        .blocks(editor.document.body())
        .into_iter()
        .next()?
    else {
        return None;
    };
    let mark = editor.node(first.mark);
    let is_title = Styles::new(&editor.document)
        .heading_level(mark, View::Final)
        .is_some()
        || editor.has_style_named(mark, &["title"]);
    is_title.then(|| {
        first.text(&editor.document, View::Final).replace(
            |character: char| character.is_control() || character == crate::text::OBJECT,
            " ",
        )
    })
}

fn fill(
    mut editor: Editor,
    blocks: &[NewBlock],
    given_title: Option<&str>,
) -> Result<(Document, Warnings)> {
    let empty = Block::Paragraph(Paragraph::single(editor.empty_body()?));
    content::replace(&mut editor, &[empty], blocks)?;
    fill_new_contents(&mut editor)?;
    let title = given_title
        .map(str::to_owned)
        .or_else(|| title(&editor))
        .unwrap_or_default();
    let Authorship { author, date, .. } = editor.authorship.clone();
    for (property, value) in [
        (Property::Title, title.trim()),
        (Property::Author, &author),
        (Property::LastModifiedBy, &author),
        (Property::Created, &date),
        (Property::Modified, &date),
        // These spoke of the template.
        (Property::Subject, ""),
        (Property::Keywords, ""),
        (Property::Description, ""),
        (Property::Status, ""),
    ] {
        editor.set_property(property, value)?;
    }
    editor.finish()
}

pub fn create(toolbox: &mut Toolbox, arguments: Arguments) -> Result<Reply> {
    let title = arguments.output.title.clone();
    let output = toolbox.output(&arguments.output_file, arguments.output)?;
    let is_note = arguments.draft_uuid.is_some();
    let blocks = match (arguments.markdown, arguments.blocks, arguments.draft_uuid) {
        (Some(text), None, None) => vec![NewBlock::Markdown {
            text,
            keeps_lines: false,
        }],
        (None, Some(blocks), None) => content::decode_blocks(blocks)?,
        #[cfg(feature = "drafts")]
        (None, None, Some(uuid)) => vec![NewBlock::note(&toolbox.draft_text(&uuid)?)],
        _ => return Err(Code::InvalidArguments.error(
            "exactly one of `markdown`, `blocks` and, with the Drafts tools, `draftUuid` is needed",
            "Send the text as `markdown`. For a blank document, send it empty.",
        )),
    };
    write(toolbox, &output, &blocks, arguments.template_file.as_deref(), title.as_deref()).map_err(|mut error| {
        error.hint.extend(is_note.then_some(" If the note is at fault, read it with get_draft and send it, corrected, as `markdown`."));
        error
    })
}

pub fn write(
    toolbox: &mut Toolbox,
    output: &output::Output,
    blocks: &[NewBlock],
    template: Option<&str>,
    title: Option<&str>,
) -> Result<Reply> {
    let start = match template {
        Some(file) => toolbox.open_file(file)?.document,
        None => blank::document(toolbox.settings.limits)?,
    };
    // A new document has no earlier version to track against.
    let authorship = Authorship {
        track: false,
        ..toolbox.authorship(None, None, false)?
    };
    let (mut document, mut warnings) = fill(toolbox.editor(&start, authorship)?, blocks, title)?;
    let (artifact, handle) = toolbox.write_new(None, &mut document, output, &mut warnings)?;
    Reply::json(&Created {
        document: handle,
        artifact,
        warnings,
    })
}
