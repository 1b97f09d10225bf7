//! Replacing a file so that it is always the old one or the new one, and no other server's write is lost.

use std::fs::{File, TryLockError};
use std::io::{self, BufWriter};
use std::time::{Duration, Instant, SystemTime};

use super::{Folder, Name, TEMPORARY_SUFFIX, access};
use crate::error::{Code, Error, Result};
use crate::package::Snapshot;

const LONGEST_LOCK: Duration = Duration::from_secs(30);

/// Where a folder cannot be locked, a temporary file of this age is taken to have no writer.
const ABANDONED: Duration = Duration::from_secs(3600);

/// How long a virus scanner or an indexer may hold a file that we are about to replace.
const LONGEST_SCAN: Duration = Duration::from_secs(2);

/// Makes servers take turns, until the file is closed. Returns whether the system has such a lock.
pub(in crate::workspace) fn take_turn(file: &File) -> Result<bool> {
    let deadline = Instant::now() + LONGEST_LOCK;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(true),
            Err(TryLockError::Error(_)) => return Ok(false),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                crate::progress::check();
                std::thread::sleep(Duration::from_millis(2))
            }
            Err(TryLockError::WouldBlock) => {
                return Err(Code::IoError.error(
                    "another program keeps the folder locked",
                    "Nothing was written. Try again, or end that program.",
                ));
            }
        }
    }
}

/// Windows refuses to replace or remove a file that another program holds, which a scanner does only briefly.
fn patiently(name: &Name, action: impl Fn() -> io::Result<()>) -> Result<()> {
    // Access denied, a sharing violation and a lock violation.
    let is_held =
        |cause: &io::Error| cfg!(windows) && matches!(cause.raw_os_error(), Some(5 | 32 | 33));
    let deadline = Instant::now() + LONGEST_SCAN;
    loop {
        match action() {
            Err(cause) if is_held(&cause) && Instant::now() < deadline => {
                std::thread::sleep(Duration::from_millis(20))
            }
            Err(cause) if is_held(&cause) => {
                return Err(Code::FileProtected.error(
                    format!("another program holds `{name}` open"),
                    "Close it there and try again, or write to another name.",
                ));
            }
            result => return result.map_err(|cause| Error::io(&format!("write {name}"), cause)),
        }
    }
}

/// Whether a write is one of many.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Company {
    Alone,
    /// A new file then waits neither for the disk nor for its folder to be listed. A power failure can lose it, and nothing older.
    Batch,
}

/// A new content, whole and synced under a temporary name. Dropping it leaves the file as it was.
pub struct Staged<'a> {
    folder: &'a Folder,
    name: &'a Name,
    temporary: String,
    lock: Option<File>,
    is_placed: bool,
    is_synced: bool,
}

impl Staged<'_> {
    /// Renames it over the file.
    pub fn place(&mut self) -> Result<()> {
        let directory = &self.folder.directory;
        patiently(self.name, || {
            directory.rename(&self.temporary, directory, self.name.path())
        })?;
        self.is_placed = true;
        Ok(())
    }
}

impl Drop for Staged<'_> {
    fn drop(&mut self) {
        // Neither failure changes what became of the file, so neither is reported.
        let _ = match self.is_placed {
            true => self
                .lock
                .as_ref()
                .filter(|_| self.is_synced)
                .map_or(Ok(()), File::sync_all),
            false => self.folder.directory.remove_file(&self.temporary),
        };
    }
}

impl Folder {
    /// `None` where the system cannot lock a folder.
    fn lock(&self, folder: &str) -> Result<Option<File>> {
        let Ok(handle) = self
            .directory
            .open(format!("{folder}."))
            .map(cap_std::fs::File::into_std)
        else {
            return Ok(None);
        };
        Ok(take_turn(&handle)?.then_some(handle))
    }

    /// Those of a server that was killed.
    fn remove_leftovers(&self, folder: &str, is_locked: bool) {
        for entry in self
            .directory
            .read_dir(format!("{folder}."))
            .into_iter()
            .flatten()
            .flatten()
        {
            let age = || {
                entry
                    .metadata()
                    .ok()?
                    .modified()
                    .ok()?
                    .into_std()
                    .elapsed()
                    .ok()
            };
            if entry
                .file_name()
                .to_string_lossy()
                .ends_with(TEMPORARY_SUFFIX)
                && (is_locked || age() > Some(ABANDONED))
            {
                // One that stays does no harm to this write.
                let _ = entry.remove_file();
            }
        }
    }

    /// Refuses a file that is read-only, or that Word or LibreOffice has marked as open.
    pub fn check_writable(&self, name: &Name) -> Result<()> {
        let Ok(metadata) = self.directory.metadata(name.path()) else {
            return Ok(());
        };
        if metadata.is_file() && metadata.permissions().readonly() {
            return Err(Code::IoError.error(
                format!("`{name}` is read-only"),
                "Write to another name, or make the file writable.",
            ));
        }
        let (folder, file) = name.split();
        // Word drops up to two letters from the start of a long name.
        let mut marks = file
            .char_indices()
            .take(3)
            .map(|(start, _)| format!("{folder}~${}", &file[start..]))
            .chain([format!("{folder}.~lock.{file}#")]);
        match marks.find(|mark| self.directory.exists(mark)) {
            None => Ok(()),
            Some(mark) => Err(Code::FileProtected.error(
                format!("`{name}` is open in Word, so either this write or the person's work would be lost"),
                format!("Ask them to save and close it, or write to another name. If it is not open, a crash has left `{mark}`, which they can delete."),
            )),
        }
    }

    /// Writes what is to become `name`. Returns it with its content.
    pub fn stage<'a>(
        &'a self,
        name: &'a Name,
        company: Company,
        fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
    ) -> Result<(Staged<'a>, Snapshot)> {
        let failed = |cause| Error::io(&format!("write {name}"), cause);
        let (folder, _) = name.split();
        if !folder.is_empty() {
            self.directory.create_dir_all(folder).map_err(failed)?;
        }
        let lock = self.lock(folder)?;
        if company == Company::Alone {
            self.remove_leftovers(folder, lock.is_some());
        }
        let is_synced = company == Company::Alone || self.directory.exists(name.path());
        let nanoseconds = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .subsec_nanos();
        let staged = Staged {
            folder: self,
            name,
            temporary: format!(
                "{folder}.{}-{nanoseconds}{TEMPORARY_SUFFIX}",
                std::process::id()
            ),
            lock,
            is_placed: false,
            is_synced,
        };
        let metadata = |name: &Name| {
            self.directory
                .metadata(name.path())
                .ok()
                .filter(|found| found.is_file())
        };
        let file = match metadata(name) {
            Some(former) => access::create_like(&self.directory, &staged.temporary, &former),
            None => {
                let sources: Vec<_> = self.sources.borrow().iter().filter_map(metadata).collect();
                access::create_from(&self.directory, &staged.temporary, &sources)
            }
        }
        .map_err(failed)?;
        let mut writer = BufWriter::with_capacity(1 << 16, &file);
        fill(&mut writer)?;
        writer
            .into_inner()
            .map_err(|cause| failed(cause.into_error()))?;
        if is_synced {
            file.sync_all().map_err(failed)?;
        }
        Ok((staged, Snapshot::take(file).map_err(failed)?))
    }

    pub fn remove(&self, name: &Name) -> Result<()> {
        patiently(name, || self.directory.remove_file(name.path()))
    }
}
