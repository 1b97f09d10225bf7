//! The folder of pictures that goes with a Markdown file.

use std::io::Write;

use super::Session;
use super::output::Output;
use crate::error::{Error, Result};
use crate::workspace::folder::Name;
use crate::workspace::{Checkout, Claim, Replace};

/// The folder that a file is in, with its slash, and the name of the one for its pictures.
pub fn pictures_folder(file: &Name) -> (&str, String) {
    let (folder, name) = file
        .as_str()
        .split_at(file.as_str().rfind('/').map_or(0, |slash| slash + 1));
    (
        folder,
        format!(
            "{}_files",
            name.rsplit_once('.').map_or(name, |(stem, _)| stem)
        ),
    )
}

impl Session {
    /// None is written unless all may be. Those of an earlier export go, as the document may have lost them for a reason.
    pub fn write_pictures(
        &mut self,
        source: Option<&Checkout>,
        output: &Output,
        files: &[(String, Vec<u8>)],
    ) -> Result<()> {
        let (outer, folder) = pictures_folder(&output.name);
        let names: Vec<Name> = files
            .iter()
            .map(|(name, _)| self.name(&format!("{outer}{name}")))
            .collect::<Result<_>>()?;
        let (folder, workspace) = (self.name(&format!("{outer}{folder}"))?, self.workspace()?);
        let replace = if matches!(output.claim.replace, Replace::Usual) {
            Replace::Own
        } else {
            output.claim.replace
        };
        let claim = Claim {
            replace,
            edits: false,
            ..output.claim
        };
        workspace.check_write(source, &output.name, output.claim)?;
        names
            .iter()
            .try_for_each(|name| workspace.check_write(source, name, claim))?;
        for (name, (_, bytes)) in names.iter().zip(files) {
            workspace.write(source, name, claim, |file| {
                file.write_all(bytes)
                    .map_err(|cause| Error::io(&format!("write {name}"), cause))
            })?;
        }
        let is_former = |name: &Name| {
            name.as_str()
                .rsplit('/')
                .next()
                .is_some_and(|own| own.starts_with("image"))
                && !names.contains(name)
        };
        for former in workspace
            .folder
            .list(&folder, false, usize::MAX, is_former)
            .map(|(files, _)| files)
            .unwrap_or_default()
        {
            if workspace.is_own_work(&former.name)? {
                workspace.folder.remove(&former.name)?;
            }
        }
        Ok(())
    }
}
