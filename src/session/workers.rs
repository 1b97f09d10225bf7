//! Many files or records at once, on every core. Documents cannot cross threads, so each has a session of its own.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::{Session, Settings};
use crate::error::{Error, Result};
use crate::fonts::Library;
use crate::limits::STACK;
use crate::progress::{self, Caller, Signal, Stopped};
use crate::workspace::{Checkout, Workspace, folder::Name};

/// More would only wait for the disk, and each holds a document.
const MOST_THREADS: usize = 8;

/// How many results each thread may be ahead of the one that is taken next.
const LEAD: usize = 16;

pub struct Worker {
    pub session: Session,
    latest: Option<Checkout>,
}

impl Worker {
    /// A template is parsed once for all of its records, and no other document is kept.
    pub fn open(&mut self, file: &Name) -> Result<(&mut Session, &Checkout)> {
        self.session
            .workspace()?
            .folder
            .sources
            .replace(vec![file.clone()]);
        let checkout = match self.latest.take().filter(|own| own.file == *file) {
            Some(own) => own,
            None => {
                self.session.workspace()?.forget_all();
                self.session.open_file(file.as_str())?
            }
        };
        Ok((&mut self.session, self.latest.insert(checkout)))
    }
}

/// Stops the threads however the call ends.
struct Stopper(Arc<Signal>);

impl Drop for Stopper {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Session {
    /// Runs `work` for each number below `count`, and gives `take` the results in order. Returns how many it took,
    /// which is fewer if the call is cancelled or out of time.
    pub fn in_parallel<T: Send>(
        &mut self,
        count: usize,
        stage: &str,
        work: impl Fn(&mut Worker, usize) -> Result<T> + Sync,
        mut take: impl FnMut(&mut Session, usize, Result<T>),
    ) -> Result<usize> {
        let threads = std::thread::available_parallelism()
            .map_or(1, usize::from)
            .min(MOST_THREADS)
            .min(count);
        let (next, taken, (sender, receiver)) =
            (AtomicUsize::new(0), AtomicUsize::new(0), mpsc::channel());
        std::thread::scope(|scope| {
            let stopper = Stopper(Arc::default());
            for _ in 0..threads {
                let (start, signal, sender) = (self.twin()?, stopper.0.clone(), sender.clone());
                let (next, taken, work) = (&next, &taken, &work);
                let run = move || {
                    let mut worker = Worker {
                        session: start(),
                        latest: None,
                    };
                    for index in std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                        .take_while(|own| *own < count)
                    {
                        let result = progress::watch(
                            Caller {
                                report: None,
                                signal: signal.clone(),
                            },
                            Duration::MAX,
                            || {
                                catch_unwind(AssertUnwindSafe(|| {
                                    progress::check();
                                    while index >= taken.load(Ordering::Relaxed) + LEAD * threads {
                                        std::thread::sleep(Duration::from_millis(1));
                                        progress::check();
                                    }
                                    work(&mut worker, index)
                                }))
                            },
                        );
                        match result {
                            Err(panic) if panic.is::<Stopped>() => return,
                            result => {
                                _ = sender.send((
                                    index,
                                    result.unwrap_or_else(|panic| Err(Error::of_panic(&*panic))),
                                ))
                            }
                        }
                    }
                };
                std::thread::Builder::new()
                    .stack_size(STACK)
                    .spawn_scoped(scope, run)
                    .map_err(|cause| Error::io("start a thread", cause))?;
            }
            drop(sender);
            let (mut early, mut done) = (BTreeMap::new(), 0);
            while done < count && !progress::is_told_to_stop() {
                match early.remove(&done) {
                    Some(result) => {
                        take(self, done, result);
                        done += 1;
                        taken.store(done, Ordering::Relaxed);
                        progress::step(stage);
                    }
                    None => match receiver.recv_timeout(Duration::from_millis(10)) {
                        Ok((index, result)) => _ = early.insert(index, result),
                        Err(RecvTimeoutError::Timeout) => {}
                        Err(RecvTimeoutError::Disconnected) => break,
                    },
                }
            }
            Ok(done)
        })
    }

    /// What makes a session like this one, on the thread that calls it.
    fn twin(&mut self) -> Result<impl FnOnce() -> Session + Send + use<>> {
        let folder = self.workspace()?.folder.twin()?;
        let Settings {
            fixed_time,
            limits,
            require_tracking,
            ..
        } = self.settings;
        let (author, fonts) = (
            self.settings.author.clone(),
            self.settings.fonts.extra_folder.clone(),
        );
        Ok(move || Session {
            settings: Settings {
                author,
                fixed_time,
                limits,
                require_tracking,
                fonts: Library::new(fonts).into(),
                #[cfg(feature = "drafts")]
                drafts_database: None,
            },
            workspace: Some(Workspace::new(folder, limits, 0)),
            handled_file: None,
            latest_layout: Default::default(),
        })
    }

    /// The Word files that a glob names.
    pub fn matching(&mut self, pattern: &str) -> Result<Vec<Name>> {
        let limits = self.settings.limits;
        // Most files that end in .xml are not Word's, so only a pattern that says so takes them.
        let is_word = |name: &Name| {
            super::output::Format::of(name) == Some(super::output::Format::Docx)
                && (name.extension() != "xml" || pattern.ends_with("xml"))
        };
        self.workspace()?.folder.matching(pattern, &limits, is_word)
    }
}
