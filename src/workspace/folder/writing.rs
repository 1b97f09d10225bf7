//! Replacing a file so that it is always the old one or the new one, and no other server's write is lost.

use std::fs::{File, TryLockError};
use std::io::BufWriter;
use std::time::{Duration, Instant, SystemTime};

use cap_std::fs::OpenOptions;

use super::{Folder, Name, TEMPORARY_SUFFIX};
use crate::error::{Code, Error, Result};
use crate::package::Snapshot;

const LONGEST_LOCK: Duration = Duration::from_secs(30);

/// Where a folder cannot be locked, a temporary file of this age is taken to have no writer.
const ABANDONED: Duration = Duration::from_secs(3600);

impl Folder {
    /// Makes servers take turns in a folder, until the result is dropped. `None` where the system has no such lock.
    fn lock(&self, folder: &str) -> Result<Option<File>> {
        let Ok(handle) = self
            .directory
            .open(format!("{folder}."))
            .map(cap_std::fs::File::into_std)
        else {
            return Ok(None);
        };
        let deadline = Instant::now() + LONGEST_LOCK;
        loop {
            match handle.try_lock() {
                Ok(()) => return Ok(Some(handle)),
                Err(TryLockError::Error(_)) => return Ok(None),
                Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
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

    /// Writes a temporary file, syncs it, and renames it over `name`, so that the file is always the old
    /// one or the new one. `approve` sees what is about to be replaced. Returns that, and the new content.
    pub fn write(
        &self,
        name: &Name,
        fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
        approve: impl FnOnce(Option<&Snapshot>) -> Result<()>,
    ) -> Result<(Option<Snapshot>, Snapshot)> {
        let failed = |cause| Error::io(&format!("write {name}"), cause);
        let (folder, _) = name.split();
        let existing = self
            .directory
            .metadata(name.path())
            .ok()
            .filter(|metadata| metadata.is_file());
        if existing
            .as_ref()
            .is_some_and(|metadata| metadata.permissions().readonly())
        {
            return Err(Code::IoError.error(
                format!("`{name}` is read-only"),
                "Write to another name, or make the file writable.",
            ));
        }
        if !folder.is_empty() {
            self.directory.create_dir_all(folder).map_err(failed)?;
        }
        let lock = self.lock(folder)?;
        self.remove_leftovers(folder, lock.is_some());
        let nanoseconds = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .subsec_nanos();
        let temporary = format!(
            "{folder}.{}-{nanoseconds}{TEMPORARY_SUFFIX}",
            std::process::id()
        );
        let file = self
            .directory
            .open_with(
                &temporary,
                OpenOptions::new().read(true).write(true).create_new(true),
            )
            .map_err(failed)?;
        let written = (|| {
            existing
                .map_or(Ok(()), |metadata| {
                    file.set_permissions(metadata.permissions())
                })
                .map_err(failed)?;
            let file = file.into_std();
            let mut writer = BufWriter::with_capacity(1 << 16, &file);
            fill(&mut writer)?;
            writer
                .into_inner()
                .map_err(|cause| failed(cause.into_error()))?
                .sync_all()
                .map_err(failed)?;
            let (new, old) = (Snapshot::take(file).map_err(failed)?, self.try_read(name)?);
            approve(old.as_ref())?;
            self.directory
                .rename(&temporary, &self.directory, name.path())
                .map_err(failed)?;
            // The rename is done, so a system that cannot sync a folder is no reason to fail.
            let _ = lock.as_ref().map(File::sync_all);
            Ok((old, new))
        })();
        if written.is_err() {
            // The first failure is the one to report.
            let _ = self.directory.remove_file(&temporary);
        }
        written
    }
}
