//! The one folder that the server may touch: confined paths, reading and listing.

pub mod access;
mod glob;
mod writing;

pub use writing::Company;

use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Context;
use cap_std::fs::Dir;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Code, Error, Result, excerpt, nearest};
use crate::package::{Fingerprint, Snapshot};

pub(super) use writing::take_turn;

const TEMPORARY_SUFFIX: &str = ".draftagent-tmp";

/// Where the server keeps its own data.
pub const HOME: &str = ".draftagent";
pub const HISTORY: &str = "history";

/// A path inside the workspace, with `/` between its names. Empty for the workspace itself.
#[derive(
    Debug,
    Clone,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    serde::Serialize,
    serde::Deserialize,
)]
pub struct Name(String);

impl Name {
    /// For an entry of a listing, in which a folder's name ends in a slash.
    fn as_visible_folder(&self) -> Option<Name> {
        let inner = Name(self.0.strip_suffix('/')?.to_owned());
        Some(inner).filter(|inner| !inner.split().1.starts_with('.') && !inner.is_history())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        Path::new(&self.0)
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    }

    /// The folder, with its trailing `/` if it is not the workspace, and the last name.
    fn split(&self) -> (&str, &str) {
        self.0
            .split_at(self.0.rfind('/').map_or(0, |slash| slash + 1))
    }

    /// Whether it is a history folder, however a system that ignores case and final dots would let it be spelt.
    fn is_history(&self) -> bool {
        let mut steps = self
            .0
            .rsplit('/')
            .map(|step| step.trim_end_matches(['.', ' ']).to_lowercase());
        steps.next().is_some_and(|last| last.starts_with(HISTORY))
            && steps.next().is_some_and(|outer| outer == HOME)
    }

    fn path(&self) -> &str {
        if self.0.is_empty() { "." } else { &self.0 }
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.path().fmt(f)
    }
}

pub struct Listed {
    pub name: Name,
    pub size: u64,
    pub modified: Option<SystemTime>,
}

pub struct Folder {
    /// The system refuses any path that leads out of this.
    pub(super) directory: Dir,
    pub path: PathBuf,
    /// The files that the running call draws on. A file that it makes is no more readable than they are.
    pub sources: RefCell<Vec<Name>>,
}

impl Folder {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let context = || format!("cannot open the documents folder {}", path.display());
        let path = path.canonicalize().with_context(context)?;
        Ok(Folder {
            directory: Dir::open_ambient_dir(&path, cap_std::ambient_authority())
                .with_context(context)?,
            path,
            sources: RefCell::default(),
        })
    }

    /// Checks a caller's path. Backslashes count as slashes.
    pub fn name(&self, given: &str) -> Result<Name> {
        let invalid = |cause: &str| {
            let hint = "Give a path relative to the documents folder, such as contracts/msa.docx. list_files shows what is there.";
            Code::InvalidPath.error(format!("`{}` {cause}", excerpt(given, 200)), hint)
        };
        let has_drive =
            matches!(given.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        if given.starts_with(['/', '\\']) || has_drive || given.contains("://") {
            return Err(invalid("is absolute"));
        }
        let mut name = Name::default();
        for step in given
            .split(['/', '\\'])
            .filter(|step| !matches!(*step, "" | "."))
        {
            if step == ".." || step.contains('\0') {
                return Err(invalid("has `..` or a null character"));
            }
            if cfg!(windows) && step.contains(':') {
                return Err(invalid("has a colon"));
            }
            let step = self.spelling(&name, step);
            name.0
                .extend([if name.0.is_empty() { "" } else { "/" }, &step]);
            if self
                .directory
                .symlink_metadata(&name.0)
                .is_ok_and(|metadata| metadata.is_symlink())
            {
                return Err(invalid("passes through a symbolic link"));
            }
            if name.is_history() {
                return Err(invalid("is in the history, which only document_undo reads"));
            }
        }
        Ok(name)
    }

    /// As the disk has it, so that one file has one name. Some disks ignore case, and a Mac stores accents apart.
    fn spelling(&self, folder: &Name, step: &str) -> String {
        let exists = || self.directory.exists(Path::new(folder.path()).join(step));
        let ignores_case = cfg!(any(windows, target_os = "macos")) && exists();
        let may_differ = ignores_case || !step.is_ascii() && !exists();
        let key = |name: &str| match ignores_case {
            true => name.to_lowercase().nfc().collect::<String>(),
            false => name.nfc().collect(),
        };
        let entries = may_differ
            .then(|| self.directory.read_dir(folder.path()))
            .into_iter()
            .flatten()
            .flatten()
            .flatten();
        let wanted = key(step);
        let alike = entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| key(name) == wanted);
        alike
            .max_by_key(|name| name == step)
            .unwrap_or_else(|| step.to_owned())
    }

    /// `None` if there is no such file.
    pub fn try_read(&self, name: &Name) -> Result<Option<Snapshot>> {
        let failed = |cause| Error::io(&format!("read {name}"), cause);
        match self.directory.metadata(name.path()) {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            // Opening a pipe would wait for ever.
            Ok(metadata) if !metadata.is_file() => Err(Code::InvalidPath.error(
                format!("`{name}` is not a file"),
                "Name a file; list_files shows them.",
            )),
            _ => self
                .directory
                .open(name.path())
                .and_then(|file| Snapshot::take(file.into_std()))
                .map(Some)
                .map_err(failed),
        }
    }

    pub fn read(&self, name: &Name) -> Result<Snapshot> {
        self.sources.borrow_mut().push(name.clone());
        self.try_read(name)?.ok_or_else(|| self.not_found(name))
    }

    pub fn fingerprint(&self, name: &Name) -> Option<Fingerprint> {
        self.try_read(name)
            .ok()
            .flatten()
            .map(|snapshot| snapshot.fingerprint())
    }

    fn not_found(&self, name: &Name) -> Error {
        let (files, _) = self
            .list(&Name::default(), true, 2_000, |_| true)
            .unwrap_or_default();
        let near = nearest(
            name.as_str(),
            files.iter().map(|file| file.name.as_str()),
            5,
        )
        .join(", ");
        let hint = if near.is_empty() {
            "The documents folder is empty.".into()
        } else {
            format!("The nearest names are: {near}")
        };
        Code::FileNotFound.error(format!("`{name}` does not exist"), hint)
    }

    /// The first `most` files in order of name, and whether there are more. Links, hidden folders and lock files are left out.
    pub fn list(
        &self,
        folder: &Name,
        recursive: bool,
        most: usize,
        wanted: impl Fn(&Name) -> bool,
    ) -> Result<(Vec<Listed>, bool)> {
        if !self.directory.is_dir(folder.path()) {
            return Err(Code::FileNotFound.error(
                format!("the folder `{folder}` does not exist"),
                "Call list_files with `recursive: true` to see every folder.",
            ));
        }
        // Names to visit, the next one last. A folder's has its trailing slash, so that it sorts as its files do.
        let mut pending = self
            .entries(folder)
            .map_err(|cause| Error::io(&format!("list {folder}"), cause))?;
        let mut files = Vec::new();
        while let Some(name) = pending.pop().filter(|_| files.len() <= most) {
            match name.as_visible_folder() {
                Some(inner) if recursive => {
                    pending.extend(self.entries(&inner).unwrap_or_default())
                }
                None if !name.0.ends_with('/') && wanted(&name) => {
                    let metadata = self.directory.metadata(&name.0);
                    files.extend(metadata.ok().map(|found| Listed {
                        size: found.len(),
                        modified: found.modified().ok().map(|time| time.into_std()),
                        name,
                    }));
                }
                _ => {}
            }
        }
        let truncated = files.len() > most;
        files.truncate(most);
        Ok((files, truncated))
    }

    /// The folders that are directly in one, in order of name. Hidden ones are left out.
    pub fn folders(&self, folder: &Name) -> impl Iterator<Item = Name> {
        let entries = self.entries(folder).unwrap_or_default().into_iter().rev();
        entries.filter_map(|name| name.as_visible_folder())
    }

    fn entries(&self, folder: &Name) -> io::Result<Vec<Name>> {
        let mut names = Vec::new();
        for entry in self.directory.read_dir(folder.path())? {
            let entry = entry?;
            let (Ok(name), kind) = (entry.file_name().into_string(), entry.file_type()?) else {
                continue;
            };
            let is_scratch = name.starts_with("~$")
                || name.starts_with(".~lock.")
                || name.ends_with(TEMPORARY_SUFFIX);
            if !is_scratch && (kind.is_file() || kind.is_dir()) {
                names.push(Name(
                    [
                        folder.as_str(),
                        if folder.0.is_empty() { "" } else { "/" },
                        &name,
                        if kind.is_dir() { "/" } else { "" },
                    ]
                    .concat(),
                ));
            }
        }
        names.sort_by(|a, b| b.cmp(a));
        Ok(names)
    }

    /// The same folder, for another thread.
    pub fn twin(&self) -> Result<Self> {
        let directory = self
            .directory
            .try_clone()
            .map_err(|cause| Error::io("open the folder", cause))?;
        Ok(Folder {
            directory,
            path: self.path.clone(),
            sources: RefCell::default(),
        })
    }
}
