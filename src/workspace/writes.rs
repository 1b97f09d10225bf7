//! Which writes may replace a file, making them, and undoing them.

use std::fs::File;
use std::io::BufWriter;

use super::folder::{Company, Name};
use super::history::{History, Provenance, nothing_to_undo};
use super::{Checkout, Seen, Workspace, stale};
use crate::error::{Code, Error, Result};
use crate::package::{Fingerprint, Snapshot};

/// How many of the calls that began a file are remembered.
const MOST_CALLS: usize = 4;

/// Which files a write may replace, besides the one that the call edits.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Replace {
    #[cfg(feature = "drafts")]
    Nothing,
    /// Our own, unless that loses edits of the same input.
    Usual,
    /// Any of our own.
    Own,
    Anything,
}

/// What a call says for its right to write a file.
#[derive(Debug, Clone, Copy)]
pub struct Claim {
    pub replace: Replace,
    /// Tells the call from others with the same two files.
    pub call: Fingerprint,
    /// Whether it edits its input, and does not just show or compare it.
    pub edits: bool,
    /// Whether its source is its `inputFile`, which it may always replace.
    pub owns_source: bool,
}

pub struct Written {
    pub size: u64,
    pub replaced: bool,
    pub(super) content: Fingerprint,
}

/// What the rules ask of the document that a write comes from.
#[derive(Clone, Copy)]
struct Basis<'b> {
    /// As the caller knows it.
    file: &'b Name,
    read: &'b Seen,
    shown_in: &'b [Seen],
}

impl Workspace {
    fn basis<'b>(&'b self, source: Option<&'b Checkout>) -> Option<Basis<'b>> {
        source.map(|own| Basis {
            file: &own.file,
            read: &self.opens[own.open].file,
            shown_in: &self.opens[own.open].shown_in,
        })
    }

    /// Whether the file holds an earlier state of the document that is to be written.
    fn carries_on(
        &self,
        source: Option<Basis>,
        name: &Name,
        claim: Claim,
        content: Option<Fingerprint>,
    ) -> bool {
        source.filter(|_| claim.owns_source).is_some_and(|source| {
            let mut shown = source.shown_in.iter();
            *source.file == *name
                || shown.any(|seen| seen.name == *name && Some(seen.content) == content)
        })
    }

    /// Refuses to replace `content` if that loses work. Otherwise, says where the new content comes from.
    fn approve(
        &self,
        source: Option<Basis>,
        name: &Name,
        claim: Claim,
        content: Option<Fingerprint>,
        known: Provenance,
    ) -> Result<Provenance> {
        let read = source
            .map(|source| source.read)
            .filter(|seen| seen.name == *name);
        if read.is_some_and(|seen| Some(seen.content) != content) {
            return Err(stale(format!(
                "another program changed `{name}` during the edit, so it was not overwritten"
            )));
        }
        if self.carries_on(source, name, claim, content) {
            return Ok(Provenance {
                is_edited: known.is_edited || claim.edits,
                ..known
            });
        }
        let input = source.map(|source| source.file.clone());
        let mut calls = if known.input == input {
            known.calls
        } else {
            Vec::new()
        };
        let loses_edits = known.is_edited
            && input.is_some()
            && known.input == input
            && !calls.contains(&claim.call);
        match (claim.replace, &input) {
            _ if content.is_none() => {}
            (Replace::Anything, _) => {}
            #[cfg(feature = "drafts")]
            (Replace::Nothing, _) => return Err(someones(name)),
            _ if !known.is_own => return Err(someones(name)),
            (Replace::Usual, Some(input)) if loses_edits => {
                return Err(Code::OutputExists.error(
                    format!("`{name}` holds earlier edits of `{input}`, which this call would lose"),
                    format!("To build on them, send `{name}` as `inputFile` if it is a Word file. To start again from `{input}`, send `overwrite: true`, or `fresh: true` in a transform. Or choose another `outputFile`."),
                ));
            }
            _ => {}
        }
        calls.retain(|call| *call != claim.call);
        calls.insert(0, claim.call);
        calls.truncate(MOST_CALLS);
        Ok(Provenance {
            is_own: true,
            input,
            is_edited: claim.edits,
            calls,
        })
    }

    /// Refuses early what `write` would refuse, so that the call does no work and gives no lesser error first.
    pub fn check_write(&self, source: Option<&Checkout>, name: &Name, claim: Claim) -> Result<()> {
        self.folder.check_writable(name)?;
        if claim.owns_source && source.is_some_and(|source| source.file == *name) {
            return Ok(());
        }
        let (content, known) = match History::existing(&self.folder, name)? {
            Some(history) => (history.fingerprint, history.provenance()),
            None => (self.folder.fingerprint(name), Provenance::default()),
        };
        self.approve(self.basis(source), name, claim, content, known)
            .map(drop)
    }

    /// Whether we made the file, and nobody else has changed it since.
    pub fn is_own_work(&self, name: &Name) -> Result<bool> {
        Ok(History::existing(&self.folder, name)?
            .is_some_and(|history| history.provenance().is_own))
    }

    /// Writes a file that comes from `source`, and keeps what that replaces.
    pub fn write(
        &mut self,
        source: Option<&Checkout>,
        name: &Name,
        claim: Claim,
        fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
    ) -> Result<Written> {
        self.write_from(self.basis(source), name, claim, Company::Alone, fill)
    }

    /// Writes one of a batch's files, which another thread has made from `input`.
    pub fn write_one_of_many(
        &self,
        input: &Seen,
        name: &Name,
        claim: Claim,
        bytes: &[u8],
    ) -> Result<Written> {
        let basis = Basis {
            file: &input.name,
            read: input,
            shown_in: &[],
        };
        self.write_from(Some(basis), name, claim, Company::Batch, |file| {
            std::io::Write::write_all(file, bytes)
                .map_err(|cause| Error::io(&format!("write {name}"), cause))
        })
    }

    fn write_from(
        &self,
        source: Option<Basis>,
        name: &Name,
        claim: Claim,
        company: Company,
        fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
    ) -> Result<Written> {
        let (mut staged, new) = self.folder.stage(name, company, fill)?;
        let mut written = Written {
            size: new.size(),
            replaced: false,
            content: new.fingerprint(),
        };
        let history = History::open(&self.folder, name);
        self.folder.check_writable(name)?;
        crate::progress::commit();
        match history {
            Ok(history) => {
                written.replaced = history.content.is_some();
                let provenance = self.approve(
                    source,
                    name,
                    claim,
                    history.fingerprint,
                    history.provenance(),
                )?;
                history.record(written.content, provenance, &self.limits, || staged.place())?;
            }
            // A new file replaces nothing, so it can be made in a folder whose top is read-only.
            Err(_) if self.folder.try_read(name)?.is_none() => {
                self.approve(source, name, claim, None, Provenance::default())?;
                staged.place()?;
            }
            Err(error) => return Err(error),
        }
        Ok(written)
    }

    /// Puts back what the last write to a file replaced. Returns whether a file is left, and how many more steps there are.
    pub fn undo(&mut self, name: &Name) -> Result<(bool, usize)> {
        self.folder.check_writable(name)?;
        // The history's lock is let go here, since every server takes the folder's first.
        let former = match History::existing(&self.folder, name)? {
            Some(history) => history.former()?,
            None => return self.folder.read(name).and(Err(nothing_to_undo(name))),
        };
        let restore = |content: &Snapshot| {
            self.folder.stage(name, Company::Alone, |file| {
                content
                    .copy_to(file.get_ref())
                    .map_err(|cause| Error::io(&format!("restore {name}"), cause))
            })
        };
        let mut staged = former.as_ref().map(restore).transpose()?;
        let (mut history, content) = (
            History::open(&self.folder, name)?,
            former.as_ref().map(Snapshot::fingerprint),
        );
        crate::progress::commit();
        history.retract(content, || match &mut staged {
            Some((staged, _)) => staged.place(),
            None => self.folder.remove(name),
        })?;
        self.routes.step_back(name, content);
        Ok((content.is_some(), history.depth()))
    }
}

fn someones(name: &Name) -> Error {
    Code::OutputExists.error(
        format!("`{name}` exists, and is someone's file or has been changed since DraftAgent wrote it"),
        format!("Choose another `outputFile`; or, to edit that file, send `{name}` as `inputFile`; or, if the user wants it replaced, send `overwrite: true`."),
    )
}
