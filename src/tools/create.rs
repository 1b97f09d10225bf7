//! `document_create`: a new file from Markdown or blocks.

use serde::{Deserialize, Serialize};

use super::{Reply, Toolbox};
use crate::compose::blocks::Start;
use crate::compose::tabs::Widths;
use crate::edit::format::PageSetup;
use crate::session::output::{self, Delivery};

use crate::compose;
use crate::compose::blank;
use crate::compose::blocks::NewBlock;
use crate::document::blocks::{Block, Paragraph};
use crate::document::metadata::Property;
use crate::document::view::View;
use crate::edit::{Authorship, Editor};
use crate::error::{Code, Result};
use crate::resolve::styles::Styles;
use crate::session::Edited;
use crate::warning::Warnings;
use crate::workspace::Handle;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Arguments {
    output_file: String,
    #[serde(default)]
    overwrite: bool,
    #[serde(default)]
    output: output::Options,
    markdown: Option<String>,
    /// The advertised schema only sketches them.
    blocks: Option<serde_json::Value>,
    draft_uuid: Option<String>,
    template_file: Option<String>,
    page_setup: Option<serde_json::Value>,
}

#[derive(Serialize)]
struct Created {
    document: Handle,
    #[serde(flatten)]
    delivery: Delivery,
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
    editor: &mut Editor,
    is_from_file: bool,
    start: Start,
    blocks: &[NewBlock],
    given_title: Option<&str>,
) -> Result<()> {
    let empty = Block::Paragraph(Paragraph::single(editor.empty_body()?));
    if is_from_file {
        crate::sanitize::forget_template(editor)?;
    }
    if let Some(setup) = &start.page_setup {
        let (widths, sections) = (Widths::of(editor), editor.sections());
        editor.set_up_section(sections[0], setup)?;
        widths.follow(editor)?;
    }
    compose::blocks::replace_within(editor, &[empty], blocks, start)?;
    crate::ops::following::follow_borrowed(editor)?;

    let title = given_title
        .map(str::to_owned)
        .or_else(|| title(editor))
        .unwrap_or_default();
    let Authorship { author, moment, .. } = editor.authorship.clone();
    let date = moment.utc.unwrap_or(moment.local);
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
    Ok(())
}

pub fn create(toolbox: &mut Toolbox, arguments: Arguments) -> Result<Reply> {
    let title = arguments.output.title.clone();
    let output = toolbox
        .session
        .output(&arguments.output_file, arguments.output)?
        .overwriting(arguments.overwrite);
    let is_note = arguments.draft_uuid.is_some();
    let blocks = match (arguments.markdown, arguments.blocks, arguments.draft_uuid) {
        (Some(text), None, None) => vec![NewBlock::Markdown {
            text,
            keeps_lines: false,
        }],
        (None, Some(blocks), None) => crate::ops::decode_blocks(blocks)?,
        #[cfg(feature = "drafts")]
        (None, None, Some(uuid)) => vec![NewBlock::note(&toolbox.draft_text(&uuid)?)],
        _ => return Err(Code::InvalidArguments.error(
            "exactly one of `markdown`, `blocks` and, with the Drafts tools, `draftUuid` is needed",
            "Send the text as `markdown`. For a blank document, send it empty.",
        )),
    };
    let page_setup = arguments
        .page_setup
        .map(crate::ops::decode_page_setup)
        .transpose()?;
    write(toolbox, &output, &blocks, arguments.template_file.as_deref(), page_setup, title.as_deref()).map_err(|mut error| {
        error.hint.extend(is_note.then_some(" If the note is at fault, read it with get_draft and send it, corrected, as `markdown`."));
        error
    })
}

pub fn write(
    toolbox: &mut Toolbox,
    output: &output::Output,
    blocks: &[NewBlock],
    template: Option<&str>,
    page_setup: Option<PageSetup>,
    title: Option<&str>,
) -> Result<Reply> {
    toolbox.session.check_output(None, output)?;
    // A chapter that is split off, or the first of several files, keeps the styles that it was written in.
    let model = template.or(match blocks.first() {
        Some(NewBlock::Document(first)) => Some(&first.file),
        _ => None,
    });
    let start = match model {
        Some(file) => toolbox.session.open_file(file)?.document,
        None => blank::document(toolbox.session.settings.limits)?,
    };
    // A new document has no earlier version to track against.
    let authorship = Authorship {
        track: false,
        must_leave_trace: false,
        ..toolbox.session.authorship(None, None, false)?
    };
    let Edited {
        mut document,
        mut warnings,
        ..
    } = toolbox.session.edit(&start, authorship, |editor| {
        fill(
            editor,
            model.is_some(),
            Start {
                has_template: template.is_some(),
                page_setup,
            },
            blocks,
            title,
        )
    })?;
    let (delivery, handle) =
        toolbox
            .session
            .write_new(None, &mut document, output, &mut warnings)?;
    Reply::json(&Created {
        document: handle,
        delivery,
        warnings,
    })
}
