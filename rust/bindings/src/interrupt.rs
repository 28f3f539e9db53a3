//! Long calls, which release the GIL and answer Ctrl-C.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

thread_local! {
    static IS_CANCELLED: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Stops long calls on other threads, which Ctrl-C does not reach.
#[pyclass(frozen, module = "bigtwo._core")]
#[derive(Default)]
pub struct Cancellation(Arc<AtomicBool>);

#[pymethods]
impl Cancellation {
    #[new]
    fn new() -> Cancellation {
        Cancellation::default()
    }

    /// Calls a function. Once this is cancelled, each long call in it raises `KeyboardInterrupt`.
    fn run<'py>(&self, function: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let outer = IS_CANCELLED.replace(Some(self.0.clone()));
        let result = function.call0();
        IS_CANCELLED.set(outer);
        result
    }

    fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Unpickles as a new `Cancellation`, which is independent of this one.
    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> (Bound<'py, PyType>, Bound<'py, PyTuple>) {
        (slf.get_type(), PyTuple::empty(slf.py()))
    }
}

/// Runs `work` without the GIL. `work` must often call the `keep_going` that it is given, and
/// return None if it stopped.
pub fn interruptible<R: Send>(
    py: Python<'_>,
    work: impl FnOnce(&mut dyn FnMut() -> bool) -> Option<R> + Send,
) -> PyResult<R> {
    let is_cancelled = IS_CANCELLED.with_borrow(Clone::clone);
    py.detach(|| {
        let (mut polled, mut raised) = (Instant::now(), None);
        let result = work(&mut || {
            if raised.is_none() && polled.elapsed() > POLL_INTERVAL {
                raised = Python::try_attach(|py| py.check_signals().err()).flatten();
                polled = Instant::now();
            }
            raised.is_none() && !is_cancelled.as_ref().is_some_and(|it| it.load(Ordering::Relaxed))
        });
        match raised {
            Some(error) => Err(error),
            None => result.ok_or_else(|| PyKeyboardInterrupt::new_err(())),
        }
    })
}
