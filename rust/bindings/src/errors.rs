//! The package's exceptions, which are defined in Python.

use std::fmt::Display;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

pyo3::import_exception!(bigtwo._base.errors, BigTwoError);
pyo3::import_exception!(bigtwo._base.errors, IllegalMoveError);
pyo3::import_exception!(bigtwo._base.errors, NotationError);
pyo3::import_exception!(bigtwo._base.errors, RulesError);

pub fn refused(why: impl Display) -> PyErr {
    BigTwoError::new_err(why.to_string())
}

pub fn wrong_type(expected: &str, value: &Bound<'_, PyAny>) -> PyErr {
    match value.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("expected {expected}, not {name}")),
        Err(error) => error,
    }
}
