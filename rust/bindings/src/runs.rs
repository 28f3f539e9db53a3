//! Long calls that can fail.

use bigtwo_batch::Stopped;
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError};
use pyo3::prelude::*;

use crate::interrupt::interruptible;
use crate::python::refused;

/// [`interruptible`] for work that can also run out of memory, find no deal to sample, or meet an
/// error in a user's function.
pub fn stoppable<R: Send>(
    py: Python<'_>,
    work: impl FnOnce(&mut dyn FnMut() -> bool) -> Result<R, Stopped> + Send,
) -> PyResult<R> {
    let unless_interrupted = interruptible(py, |keep_going| match work(keep_going) {
        Err(Stopped::Interrupted(_)) => None,
        result => Some(result),
    });
    unless_interrupted?.map_err(to_python)
}

pub fn to_python(why: Stopped) -> PyErr {
    match why {
        Stopped::Interrupted(_) => PyKeyboardInterrupt::new_err(()),
        Stopped::NoMemory(_) => PyMemoryError::new_err(()),
        Stopped::NoSample(why) => refused(why),
        Stopped::Failed(fault) => fault.error.downcast::<PyErr>().map_or_else(refused, |own| *own),
    }
}
