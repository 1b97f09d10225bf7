//! What this process's writes replaced, so that they can be undone.

use std::collections::VecDeque;
use std::io;

use super::folder::Name;
use super::{Workspace, stale};
use crate::error::{Code, Error, Result};
use crate::limits::{Limit, Limits};
use crate::package::{Fingerprint, Snapshot};

/// For all files together. A large file's former content is held open on disk, and open files are few.
const MOST_STEPS: usize = 200;

struct Step {
    name: Name,
    /// `None` if the write made the file.
    before: Option<Snapshot>,
    after: Fingerprint,
}

/// Oldest first.
#[derive(Default)]
pub struct History(VecDeque<Step>);

impl History {
    fn of<'a>(&'a self, name: &'a Name) -> impl DoubleEndedIterator<Item = usize> + 'a {
        (0..self.0.len()).filter(move |index| self.0[*index].name == *name)
    }

    pub(super) fn record(
        &mut self,
        name: &Name,
        before: Option<Snapshot>,
        after: Fingerprint,
        limits: &Limits,
    ) {
        self.0.push_back(Step {
            name: name.clone(),
            before,
            after,
        });
        if self.of(name).count() as u64 > limits.get(Limit::UndoSteps) {
            let oldest = self.of(name).next();
            oldest.and_then(|index| self.0.remove(index));
        }
        let held = |steps: &VecDeque<Step>| {
            steps
                .iter()
                .filter_map(|step| step.before.as_ref())
                .map(|old| old.footprint() as u64)
                .sum::<u64>()
        };
        while self.0.len() > MOST_STEPS || held(&self.0) > limits.get(Limit::UndoBytes) {
            self.0.pop_front();
        }
    }
}

impl Workspace {
    /// Whether the file, as it is now, holds nothing that was there before this process wrote it.
    pub fn is_own_work(&self, name: &Name) -> bool {
        let mut expected = self.folder.fingerprint(name);
        for step in self
            .history
            .of(name)
            .rev()
            .map(|index| &self.history.0[index])
        {
            if Some(step.after) != expected {
                break;
            }
            expected = step.before.as_ref().map(Snapshot::fingerprint);
        }
        expected.is_none()
    }

    /// Puts back what the last write to a file replaced. Returns whether a file is left, and how many more steps there are.
    pub fn undo(&mut self, name: &Name) -> Result<(bool, usize)> {
        let Some(index) = self.history.of(name).next_back() else {
            self.folder.read(name)?;
            return Err(Code::TransformationFailed.error(format!("there is nothing to undo for `{name}`"), "Only this server's own recent writes can be undone. rejectChanges takes back tracked changes."));
        };
        let step = &self.history.0[index];
        let approve = |now: Option<&Snapshot>| {
            match now.map(Snapshot::fingerprint) == Some(step.after) {
            true => Ok(()),
            false => Err(Error { hint: "Undoing would lose that program's changes. Take the edit back with another one.".into(), ..stale(format!("another program has changed `{name}` since it was written")) }),
        }
        };
        let restored = match &step.before {
            Some(before) => {
                let (_, new) = self.folder.write(
                    name,
                    |file| {
                        io::copy(&mut before.reader(), file)
                            .map(drop)
                            .map_err(|cause| Error::io(&format!("restore {name}"), cause))
                    },
                    approve,
                )?;
                Some((before.fingerprint(), new.fingerprint()))
            }
            None => approve(self.folder.try_read(name)?.as_ref())
                .and_then(|()| self.folder.remove(name))
                .map(|()| None)?,
        };
        self.history.0.remove(index);
        // A large file is known by its stamp, which restoring it has changed.
        let earlier = self.history.of(name).next_back();
        if let Some((index, (_, now))) = earlier
            .zip(restored)
            .filter(|(index, (was, _))| self.history.0[*index].after == *was)
        {
            self.history.0[index].after = now;
        }
        // The next transform to this file carries on from what it holds again, not from its input.
        if let Some((_, now)) = restored.filter(|_| earlier.is_some()) {
            self.routes
                .iter_mut()
                .filter(|route| route.output.name == *name && route.open.is_none())
                .for_each(|route| route.output.content = now);
        }
        Ok((restored.is_some(), self.history.of(name).count()))
    }
}
