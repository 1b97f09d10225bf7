//! The running call: how far it has come, and whether it is to stop.
//!
//! Stopping unwinds to where the call began. Edits work on clones, so nothing is left half done, and no layer in
//! between has to pass a reason on.

use std::cell::{Cell, RefCell};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const BETWEEN_REPORTS: Duration = Duration::from_millis(200);

/// Reading the clock costs more than the smallest steps do.
const TICKS_BETWEEN_CHECKS: u32 = 256;

/// Gets the number of steps so far, and what the latest was part of.
type Report = Box<dyn FnMut(u64, &str)>;

/// What a caller and its call tell each other across threads.
#[derive(Default)]
pub struct Signal {
    is_cancelled: AtomicBool,
    is_committed: AtomicBool,
}

impl Signal {
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether the call was cancelled before it began to write.
    pub fn is_withdrawn(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed) && !self.is_committed.load(Ordering::Relaxed)
    }
}

#[derive(Default)]
pub struct Caller {
    pub report: Option<Report>,
    pub signal: Arc<Signal>,
}

/// What a call unwinds with when it is cancelled or out of time.
pub struct Stopped;

struct Watcher {
    caller: Caller,
    deadline: Option<Instant>,
    steps: u64,
    due: Instant,
}

thread_local! {
    // Calls run one at a time, and this spares every layer between from passing it on.
    static WATCHER: RefCell<Option<Watcher>> = const { RefCell::new(None) };
    static TICKS: Cell<u32> = const { Cell::new(0) };
}

/// `work` must catch what it unwinds with.
pub fn watch<T>(caller: Caller, allowed: Duration, work: impl FnOnce() -> T) -> T {
    let now = Instant::now();
    WATCHER.set(Some(Watcher {
        caller,
        deadline: now.checked_add(allowed),
        steps: 0,
        due: now,
    }));
    let result = work();
    WATCHER.take();
    result
}

/// Stops the call here, if it is to stop.
pub fn check() {
    let stops = WATCHER.with_borrow(|watcher| {
        watcher.as_ref().is_some_and(|watcher| {
            let signal = &watcher.caller.signal;
            let is_late = watcher
                .deadline
                .is_some_and(|deadline| Instant::now() > deadline);
            signal.is_withdrawn() || is_late && !signal.is_committed.load(Ordering::Relaxed)
        })
    });
    if stops && !std::thread::panicking() {
        std::panic::resume_unwind(Box::new(Stopped));
    }
}

/// Like `check`, for the smallest steps. Every change to a tree and every walk of a paragraph is one.
#[inline]
pub fn tick() {
    if TICKS
        .replace(TICKS.get().wrapping_add(1))
        .is_multiple_of(TICKS_BETWEEN_CHECKS)
    {
        check();
    }
}

/// The last chance to stop. From here on the call runs to its end, and is answered.
pub fn commit() {
    check();
    WATCHER.with_borrow(|watcher| {
        watcher.iter().for_each(|watcher| {
            watcher
                .caller
                .signal
                .is_committed
                .store(true, Ordering::Relaxed)
        })
    });
}

/// Waits for another thread's answer, for as long as the call goes on and `deadline` allows.
pub fn receive<T>(answer: &std::sync::mpsc::Receiver<T>, deadline: Option<Instant>) -> Option<T> {
    loop {
        match answer.recv_timeout(Duration::from_millis(10)) {
            Err(std::sync::mpsc::RecvTimeoutError::Timeout)
                if deadline.is_none_or(|end| Instant::now() < end) =>
            {
                check()
            }
            result => return result.ok(),
        }
    }
}

/// One more paragraph or page.
pub fn step(stage: &str) {
    check();
    WATCHER.with_borrow_mut(|watcher| {
        let Some(Watcher {
            caller: Caller {
                report: Some(report),
                ..
            },
            steps,
            due,
            ..
        }) = watcher
        else {
            return;
        };
        *steps += 1;
        if Instant::now() >= *due {
            report(*steps, stage);
            *due = Instant::now() + BETWEEN_REPORTS;
        }
    });
}

/// A stream at which a library's long decoding or encoding can be stopped.
pub struct Stoppable<T>(pub T);

impl<T: Read> Read for Stoppable<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        check();
        self.0.read(buffer)
    }
}

impl<T: Write> Write for Stoppable<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        tick();
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<T: Seek> Seek for Stoppable<T> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// Whether the call has been cancelled or is out of time, though it may have committed. A batch then writes no more.
pub fn is_told_to_stop() -> bool {
    WATCHER.with_borrow(|watcher| {
        watcher.as_ref().is_some_and(|own| {
            own.caller.signal.is_cancelled.load(Ordering::Relaxed)
                || own.deadline.is_some_and(|end| Instant::now() > end)
        })
    })
}
