//! Long calls, which release the GIL and answer Ctrl-C.

use std::time::{Duration, Instant};

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Runs `work` without the GIL. It must often ask the check that it is given whether to go on,
/// and return None if it stopped.
pub fn interruptible<R: Send>(
    py: Python<'_>,
    work: impl FnOnce(&mut dyn FnMut() -> bool) -> Option<R> + Send,
) -> PyResult<R> {
    py.detach(|| {
        let (mut polled, mut raised) = (Instant::now(), None);
        let result = work(&mut || {
            if raised.is_none() && polled.elapsed() > POLL_INTERVAL {
                raised = Python::try_attach(|py| py.check_signals().err()).flatten();
                polled = Instant::now();
            }
            raised.is_none()
        });
        match raised {
            Some(error) => Err(error),
            None => result.ok_or_else(|| PyKeyboardInterrupt::new_err(())),
        }
    })
}
