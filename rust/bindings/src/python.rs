//! All that Rust must know of the Python package: its errors, `Turn`, and how it reads and draws
//! cards.

use std::fmt::Display;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyTuple};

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

/// The `bigtwo.Turn` with these fields.
pub fn turn(fields: Bound<'_, PyTuple>) -> PyResult<Bound<'_, PyAny>> {
    static TURN: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    static NEW_TUPLE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = fields.py();
    // A named tuple's own constructor is written in Python, and does only this.
    let new = NEW_TUPLE
        .get_or_try_init(py, || py.get_type::<PyTuple>().getattr("__new__").map(Bound::unbind))?;
    new.bind(py).call1((TURN.import(py, "bigtwo._base.turn", "Turn")?, fields))
}

/// Text in any notation, as a mask and a count of plain jokers.
pub fn parse_cards(text: &Bound<'_, PyString>) -> PyResult<(u64, usize)> {
    static PARSE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    PARSE.import(text.py(), "bigtwo._base.notation", "parse")?.call1((text,))?.extract()
}

/// The faces of the cards with these names.
pub fn cards_html(py: Python<'_>, names: Vec<String>) -> PyResult<Bound<'_, PyAny>> {
    py.import("bigtwo._base.html")?.call_method1("cards_html", (names,))
}
