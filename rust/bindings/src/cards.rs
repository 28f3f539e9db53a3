//! `Cards` and `Move`.

use bigtwo_core::{Card, CardSet, Kind, Play};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyIterator, PyList, PyString, PyType};

use crate::python::{cards_html, refused};
use crate::written::{Written, from_mask, read_cards};

/// An immutable set of cards. `int(cards)` is its mask; it prints and iterates in mask order.
#[pyclass(frozen, from_py_object, module = "bigtwo")]
#[derive(Clone, Copy)]
pub struct Cards(pub CardSet);

/// A pass, or cards with the kind of play that they make. Moves are equal by their cards.
#[pyclass(frozen, module = "bigtwo")]
pub struct Move {
    cards: CardSet,
    kind: Kind,
}

#[inline]
pub fn native_cards(value: &Bound<'_, PyAny>) -> Option<CardSet> {
    match value.cast_exact::<Move>() {
        Ok(play) => Some(play.get().cards),
        Err(_) => value.cast_exact::<Cards>().ok().map(|cards| cards.get().0),
    }
}

pub fn names(cards: impl IntoIterator<Item = Card>) -> Vec<String> {
    cards.into_iter().map(|card| card.to_string()).collect()
}

fn iterate(py: Python<'_>, cards: CardSet) -> PyResult<Bound<'_, PyIterator>> {
    PyList::new(py, names(cards.iter()))?.try_iter()
}

fn has(cards: CardSet, wanted: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(cards.contains(Written::read(wanted)?.resolve(cards)?))
}

fn equals<'py>(cards: CardSet, other: &Bound<'py, PyAny>) -> Bound<'py, PyAny> {
    match native_cards(other) {
        Some(theirs) => PyBool::new(other.py(), cards == theirs).to_owned().into_any(),
        None => other.py().NotImplemented().into_bound(other.py()),
    }
}

fn html<'py>(py: Python<'py>, cards: CardSet) -> PyResult<Bound<'py, PyAny>> {
    cards_html(py, names(cards.iter()))
}

#[pymethods]
impl Cards {
    #[new]
    #[pyo3(signature = (*cards), text_signature = "(cards='', /)")]
    fn new(cards: &Bound<'_, pyo3::types::PyTuple>) -> PyResult<Cards> {
        match cards.len() {
            0 => Ok(Cards(CardSet::EMPTY)),
            1 => read_cards(&cards.get_item(0)?).map(Cards),
            count => Err(PyTypeError::new_err(format!(
                "Cards takes one argument, not {count}: put the cards in one text or list"
            ))),
        }
    }

    fn __int__(&self) -> u64 {
        self.0.mask()
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        iterate(py, self.0)
    }

    fn __contains__(&self, cards: &Bound<'_, PyAny>) -> PyResult<bool> {
        has(self.0, cards)
    }

    fn __eq__<'py>(&self, other: &Bound<'py, PyAny>) -> Bound<'py, PyAny> {
        equals(self.0, other)
    }

    fn __hash__(&self) -> u64 {
        bigtwo_core::derive_seed(0, self.0.mask())
    }

    fn __le__(&self, other: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(Written::read(other)?.resolve(self.0)?.contains(self.0))
    }

    fn __ge__(&self, other: &Bound<'_, PyAny>) -> PyResult<bool> {
        has(self.0, other)
    }

    fn __lt__(&self, other: &Bound<'_, PyAny>) -> PyResult<bool> {
        let other = Written::read(other)?.resolve(self.0)?;
        Ok(other.contains(self.0) && other != self.0)
    }

    fn __gt__(&self, other: &Bound<'_, PyAny>) -> PyResult<bool> {
        let other = Written::read(other)?.resolve(self.0)?;
        Ok(self.0.contains(other) && other != self.0)
    }

    fn __or__(&self, other: &Bound<'_, PyAny>) -> PyResult<Cards> {
        Ok(Cards(self.0 | Written::read(other)?.resolve(CardSet::JOKERS - self.0)?))
    }

    fn __and__(&self, other: &Bound<'_, PyAny>) -> PyResult<Cards> {
        Ok(Cards(self.0 & Written::read(other)?.resolve(self.0)?))
    }

    fn __sub__(&self, other: &Bound<'_, PyAny>) -> PyResult<Cards> {
        Ok(Cards(self.0 - Written::read(other)?.resolve(self.0)?))
    }

    fn __xor__(&self, other: &Bound<'_, PyAny>) -> PyResult<Cards> {
        let other = Written::read(other)?.resolve(self.0)?;
        Ok(Cards((self.0 | other) - (self.0 & other)))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __format__<'py>(&self, spec: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyAny>> {
        PyString::new(spec.py(), &self.__str__()).call_method1("__format__", (spec,))
    }

    fn __repr__(&self) -> String {
        format!("Cards('{}')", self.0)
    }

    fn _repr_html_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        html(py, self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (u64,)) {
        (py.get_type::<Cards>(), (self.0.mask(),))
    }
}

struct AsMove(Play);

impl<'py> IntoPyObject<'py> for AsMove {
    type Target = Move;
    type Output = Bound<'py, Move>;
    type Error = PyErr;

    #[inline]
    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, Move>> {
        Ok(Move::object(py, self.0)?.into_bound(py))
    }
}

impl Move {
    /// The Python object of a play. There is only one pass.
    #[inline]
    pub fn object(py: Python<'_>, play: Play) -> PyResult<Py<Move>> {
        Move::of_kind(py, play.cards(), play.kind())
    }

    /// None for a pass, which as a table stands for a lead.
    pub fn unless_pass(py: Python<'_>, play: Play) -> PyResult<Option<Py<Move>>> {
        (!play.is_pass()).then(|| Move::object(py, play)).transpose()
    }

    pub fn list<'py>(py: Python<'py>, plays: &[Play]) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, plays.iter().copied().map(AsMove))
    }

    #[inline]
    fn of_kind(py: Python<'_>, cards: CardSet, kind: Kind) -> PyResult<Py<Move>> {
        // Nearly all moves listed are passes and singles, so those objects are made only once.
        static SMALLEST: [PyOnceLock<Py<Move>>; 65] = [const { PyOnceLock::new() }; 65];
        let new = || Py::new(py, Move { cards, kind });
        match kind {
            Kind::Pass | Kind::Single => Ok(SMALLEST[cards.mask().trailing_zeros() as usize]
                .get_or_try_init(py, new)?
                .clone_ref(py)),
            _ => new(),
        }
    }
}

#[pymethods]
impl Move {
    /// "pass", "single", "pair", "straight" and so on.
    #[getter]
    fn kind(&self) -> &'static str {
        self.kind.name()
    }

    /// The cards played; none for a pass.
    #[getter]
    fn cards(&self) -> Cards {
        Cards(self.cards)
    }

    fn __int__(&self) -> u64 {
        self.cards.mask()
    }

    fn __len__(&self) -> usize {
        self.cards.len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        iterate(py, self.cards)
    }

    fn __contains__(&self, cards: &Bound<'_, PyAny>) -> PyResult<bool> {
        has(self.cards, cards)
    }

    fn __eq__<'py>(&self, other: &Bound<'py, PyAny>) -> Bound<'py, PyAny> {
        equals(self.cards, other)
    }

    fn __hash__(&self) -> u64 {
        Cards(self.cards).__hash__()
    }

    fn __str__(&self) -> String {
        if self.cards.is_empty() { "pass".into() } else { self.cards.to_string() }
    }

    fn __format__<'py>(&self, spec: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyAny>> {
        PyString::new(spec.py(), &self.__str__()).call_method1("__format__", (spec,))
    }

    fn __repr__(&self) -> String {
        if self.cards.is_empty() {
            "PASS".into()
        } else {
            format!("<Move {} ({})>", self.cards, self.kind())
        }
    }

    fn _repr_html_<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        (!self.cards.is_empty()).then(|| html(py, self.cards)).transpose()
    }

    #[staticmethod]
    fn _restore(py: Python<'_>, mask: u64, kind: &str) -> PyResult<Py<Move>> {
        let cards = from_mask(mask)?;
        let fits =
            |known: &Kind| known.name() == kind && (*known as usize).min(2) == cards.len().min(2);
        let kind = Kind::ALL
            .into_iter()
            .find(fits)
            .ok_or_else(|| refused(format!("{cards} is no {kind}")))?;
        Move::of_kind(py, cards, kind)
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, (u64, &'static str))> {
        Ok((py.get_type::<Move>().getattr("_restore")?, (self.cards.mask(), self.kind())))
    }
}
