//! The files that a pattern such as `contracts/**/*.docx` names.

use unicode_normalization::UnicodeNormalization;

use super::{Folder, Name};
use crate::error::{Code, Result, excerpt};
use crate::limits::{Limit, Limits};

impl Folder {
    /// In order of name, and at least one. A folder stands for the files in it. Only `**` reaches into other folders.
    pub fn matching(
        &self,
        pattern: &str,
        limits: &Limits,
        is_wanted: impl Fn(&Name) -> bool,
    ) -> Result<Vec<Name>> {
        // A name that is there means itself, whatever signs it has.
        let pattern = match self.name(pattern) {
            Ok(name) if self.directory.is_file(name.path()) => return Ok(vec![name]),
            Ok(name) if self.directory.is_dir(name.path()) => format!("{}/*", name.path()),
            _ => pattern.replace('\\', "/"),
        };
        let start = pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())]
            .rfind('/')
            .map_or(0, |slash| slash + 1);
        let (folder, rest) = (
            self.name(if start == 0 { "." } else { &pattern[..start] })
                .or_else(|error| {
                    if start == 0 || &pattern[..start] == "./" {
                        Ok(Name::default())
                    } else {
                        Err(error)
                    }
                })?,
            &pattern[start..],
        );
        let glob = globset::GlobBuilder::new(&String::from_iter(rest.nfc()))
            .literal_separator(true)
            .case_insensitive(true)
            .build();
        let glob = glob
            .map_err(|cause| {
                Code::InvalidArguments.error(
                    cause.to_string(),
                    "Send a pattern such as contracts/*.docx or **/*.docx.",
                )
            })?
            .compile_matcher();
        let fits = |name: &Name| {
            let inner = name.as_str()[folder.as_str().len()..].trim_start_matches('/');
            is_wanted(name)
                && !name.split().1.starts_with('.')
                && glob.is_match(String::from_iter(inner.nfc()))
        };
        match self.list(&folder, rest.contains('/') || rest.contains("**"), limits.get(Limit::BatchFiles) as usize, fits)? {
            (_, true) => Err(limits.exceeded(Limit::BatchFiles)),
            (files, _) if files.is_empty() => Err(Code::FileNotFound.error(
                format!("no Word file matches `{}`", excerpt(&pattern, 200)),
                "A * stays within one folder, and ** reaches into all. list_files shows what there is.",
            )),
            (files, _) => Ok(files.into_iter().map(|own| own.name).collect()),
        }
    }
}
