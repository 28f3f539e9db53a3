//! Scoped threads. A global pool would hang in a forked child.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use bigtwo_search::Interrupted;

use crate::Stopped;

/// Shares out the tasks among up to `threads` threads, the caller's included, until one fails.
///
/// Each thread makes its own `workspace`. Only the caller's thread asks `keep_going`; `work` gets
/// a check of its own for long tasks.
pub(crate) fn for_each<T, W>(
    tasks: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    keep_going: &mut dyn FnMut() -> bool,
    workspace: impl Fn() -> W + Sync,
    work: impl Fn(&mut W, T, &mut dyn FnMut() -> bool) -> Result<(), Stopped> + Sync,
) -> Result<(), Stopped> {
    let wanted = threads.min(tasks.len()).saturating_sub(1);
    let (tasks, stopped) = (Mutex::new(tasks), OnceLock::new());
    let next_task = || tasks.lock().ok()?.next();
    let work_until_done = |keep_going: &mut dyn FnMut() -> bool| {
        let mut workspace = workspace();
        while keep_going()
            && let Some(task) = next_task()
        {
            if let Err(why) = work(&mut workspace, task, keep_going) {
                stopped.get_or_init(|| why);
            }
        }
    };
    let mut ask_caller = || {
        if stopped.get().is_none() && !keep_going() {
            stopped.get_or_init(|| Interrupted.into());
        }
        stopped.get().is_none()
    };

    if wanted == 0 {
        work_until_done(&mut ask_caller);
    } else {
        thread::scope(|scope| {
            // It disconnects when the last helper ends.
            let (alive, all_ended) = channel::<()>();
            for alive in std::iter::repeat_n(alive, wanted.min(most_helpers())) {
                // If the system refuses a thread, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(scope, || {
                    work_until_done(&mut || stopped.get().is_none());
                    drop(alive);
                });
            }
            work_until_done(&mut ask_caller);
            while all_ended.recv_timeout(Duration::from_millis(20))
                == Err(RecvTimeoutError::Timeout)
            {
                ask_caller();
            }
        });
    }
    stopped.into_inner().map_or(Ok(()), Err)
}

/// If the address space is capped, helper threads may use a quarter of it. Otherwise they could
/// take it all, and the next small allocation would abort the process.
#[cfg(target_os = "linux")]
fn most_helpers() -> usize {
    /// A thread's stack, and the arena that glibc's allocator sets aside for it.
    const THREAD_BYTES: usize = (2 + 64) << 20;
    let mut cap = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call writes only to `cap`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut cap) };
    usize::try_from(cap.rlim_cur).unwrap_or(usize::MAX) / 4 / THREAD_BYTES
}

#[cfg(not(target_os = "linux"))]
fn most_helpers() -> usize {
    usize::MAX
}
