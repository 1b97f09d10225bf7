//! `list_files` and `document_undo`.

use serde::{Deserialize, Serialize};

use super::{Budget, Reply, Toolbox, json_size};
use crate::error::Result;
use crate::session::output::content_type;
use crate::workspace::folder::Name;

const MOST_FILES: usize = 10_000;
const MOST_FOLDERS: usize = 200;

#[derive(Deserialize)]
pub struct Arguments {
    #[serde(default)]
    directory: String,
    #[serde(default)]
    recursive: bool,
    extension: Option<String>,
    #[serde(default)]
    offset: usize,
    limit: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct File {
    filename: Name,
    size: u64,
    modified: String,
    content_type: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    files: Vec<File>,
    /// Those that were not looked into.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    folders: Vec<Name>,
    truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
}

pub fn list(toolbox: &mut Toolbox, arguments: Arguments) -> Result<Reply> {
    let folder = toolbox.session.name(&arguments.directory)?;
    let extension = arguments
        .extension
        .map(|extension| extension.trim_start_matches(['*', '.']).to_lowercase())
        .filter(|extension| !extension.is_empty());
    let most = arguments
        .offset
        .saturating_add(arguments.limit.unwrap_or(MOST_FILES).clamp(1, MOST_FILES));
    let (found, more) =
        toolbox
            .session
            .workspace()?
            .folder
            .list(&folder, arguments.recursive, most, |name| {
                extension
                    .as_ref()
                    .is_none_or(|wanted| name.extension() == *wanted)
            })?;
    let (total, mut budget) = (found.len(), Budget::new(arguments.limit.is_some()));
    let files = found.into_iter().skip(arguments.offset).map(|file| {
        let mut modified = String::new();
        // A date outside the years 1970 to 9999 cannot be written, and is left empty.
        if let Some(time) = file.modified.filter(|time| *time >= std::time::UNIX_EPOCH) {
            let _ = std::fmt::write(
                &mut modified,
                format_args!("{}", humantime::format_rfc3339_seconds(time)),
            );
        }
        File {
            content_type: content_type(&file.name),
            filename: file.name,
            size: file.size,
            modified,
        }
    });
    let files: Vec<File> = files
        .take_while(|file| budget.spend(json_size(file)))
        .collect();
    let next_offset = Some(arguments.offset + files.len()).filter(|next| more || *next < total);
    let is_first_of_flat = !arguments.recursive && arguments.offset == 0;
    let own = &toolbox.session.workspace()?.folder;
    let folders = is_first_of_flat.then(|| own.folders(&folder).take(MOST_FOLDERS).collect());
    Reply::json(&Listing {
        files,
        folders: folders.unwrap_or_default(),
        truncated: next_offset.is_some(),
        next_offset,
    })
}

#[derive(Deserialize)]
pub struct Undo {
    file: String,
}

pub fn undo(toolbox: &mut Toolbox, arguments: Undo) -> Result<Reply> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Undone {
        file: Name,
        removed: bool,
        steps_left: usize,
    }
    let file = toolbox.session.name(&arguments.file)?;
    let (is_left, steps_left) = toolbox.session.workspace()?.undo(&file)?;
    if is_left
        && crate::session::output::Format::of(&file) == Some(crate::session::output::Format::Docx)
    {
        toolbox.session.handled_file = Some(file.clone());
    }
    Reply::json(&Undone {
        file,
        removed: !is_left,
        steps_left,
    })
}
