//! Scoped threads. A global pool would hang in a forked child.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use bigtwo_search::Interrupted;

/// Shares out the tasks among up to `threads` threads, the caller's included.
///
/// Only the caller's thread asks `keep_going`. `work` gets a check of its own for long tasks.
pub(crate) fn for_each<T>(
    tasks: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    keep_going: &mut dyn FnMut() -> bool,
    work: impl Fn(T, &mut dyn FnMut() -> bool) -> Result<(), Interrupted> + Sync,
) -> Result<(), Interrupted> {
    let helpers = threads.min(tasks.len()).saturating_sub(1);
    let (tasks, stopped) = (Mutex::new(tasks), AtomicBool::new(false));
    let next_task = || tasks.lock().ok()?.next();
    let work_until_done = |keep_going: &mut dyn FnMut() -> bool| {
        while keep_going()
            && let Some(task) = next_task()
        {
            // It fails only once `stopped` is set, which is what gets reported.
            let _ = work(task, keep_going);
        }
    };
    let mut ask_caller = || {
        if !stopped.load(Relaxed) && !keep_going() {
            stopped.store(true, Relaxed);
        }
        !stopped.load(Relaxed)
    };

    thread::scope(|scope| {
        // It disconnects when the last helper ends.
        let (alive, all_ended) = std::sync::mpsc::channel::<()>();
        for alive in std::iter::repeat_n(alive, helpers) {
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, || {
                work_until_done(&mut || !stopped.load(Relaxed));
                drop(alive);
            });
        }
        work_until_done(&mut ask_caller);
        while all_ended.recv_timeout(Duration::from_millis(20))
            == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
        {
            ask_caller();
        }
    });
    if stopped.into_inner() { Err(Interrupted) } else { Ok(()) }
}
