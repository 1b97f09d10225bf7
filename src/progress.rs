//! How far a long call has come, for a caller that asked to be told.

use std::cell::RefCell;
use std::time::{Duration, Instant};

const BETWEEN_REPORTS: Duration = Duration::from_millis(200);

/// Gets the number of steps so far, and what the latest was part of.
type Report = Box<dyn FnMut(u64, &str)>;

struct Watcher {
    report: Report,
    steps: u64,
    due: Instant,
}

thread_local! {
    // Calls run one at a time, and this spares every layer between from passing it on.
    static WATCHER: RefCell<Option<Watcher>> = const { RefCell::new(None) };
}

pub fn watch<T>(report: Option<Report>, work: impl FnOnce() -> T) -> T {
    WATCHER.set(report.map(|report| Watcher {
        report,
        steps: 0,
        due: Instant::now(),
    }));
    let result = work();
    WATCHER.take();
    result
}

/// One more paragraph or page.
pub fn step(stage: &str) {
    WATCHER.with_borrow_mut(|watcher| {
        let Some(watcher) = watcher else { return };
        watcher.steps += 1;
        if Instant::now() >= watcher.due {
            (watcher.report)(watcher.steps, stage);
            watcher.due = Instant::now() + BETWEEN_REPORTS;
        }
    });
}
