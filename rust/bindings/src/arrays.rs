//! numpy arrays in and out.

use bigtwo_core::CardSet;
use numpy::{
    Element, PyArray1, PyArrayDescrMethods, PyArrayMethods, PyReadonlyArray1, PyUntypedArray,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyMemoryError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyTuple};

use crate::python::{NotationError, refused, wrong_type};
use crate::written::read_cards;

/// A flat array for the caller to fill. numpy allocates it, so a failure is a `MemoryError`.
pub fn unfilled<T: Element>(py: Python<'_>, length: usize) -> PyResult<Bound<'_, PyArray1<T>>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    Ok(EMPTY.import(py, "numpy", "empty")?.call1((length, numpy::dtype::<T>(py)))?.cast_into()?)
}

/// An array of masks, or a list of hands, as a flat array.
pub fn unchecked_masks<'py>(
    name: &str,
    value: &Bound<'py, PyAny>,
) -> PyResult<PyReadonlyArray1<'py, u64>> {
    let py = value.py();
    if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        let masks = unfilled(py, value.len()?)?;
        // Python code runs while text is read, and could shorten the list.
        for (index, mask) in masks.readwrite().as_slice_mut()?.iter_mut().enumerate() {
            *mask = read_cards(&value.get_item(index)?)?.mask();
        }
        return Ok(masks.readonly());
    }
    let array = value
        .cast::<PyUntypedArray>()
        .map_err(|_| wrong_type(&format!("{name} as a uint64 array or a list"), value))?;
    if array.dtype().kind() == b'O' {
        return Err(PyTypeError::new_err(format!(
            "{name} must have dtype uint64, not object: pass {name}.tolist(), or \
             numpy.array([int(cards) for cards in {name}], numpy.uint64)"
        )));
    }
    if !matches!(array.dtype().kind(), b'u' | b'i') || array.dtype().itemsize() != 8 {
        return Err(PyTypeError::new_err(format!(
            "{name} must have dtype uint64, not {}",
            array.dtype()
        )));
    }
    if array.ndim() != 1 {
        return Err(refused(format!(
            "{name} must have one dimension, not shape {:?}",
            array.shape()
        )));
    }
    let plain = py
        .import("numpy")?
        .call_method1("require", (array, numpy::dtype::<u64>(py), ["C", "A"]))?;
    Ok(plain.cast_into::<PyArray1<u64>>()?.try_readonly()?)
}

pub fn check_masks(name: &str, masks: &[u64]) -> PyResult<()> {
    let has_stray_bits = CardSet::new(masks.iter().fold(0, |all, mask| all | mask)).is_none();
    let find_stray = || masks.iter().position(|&mask| CardSet::new(mask).is_none());
    match has_stray_bits.then(find_stray).flatten() {
        None => Ok(()),
        Some(index) => Err(NotationError::new_err(format!(
            "{name}[{index}] is {:#x}, which has bits that are no cards; cards are bits 0 to 53",
            masks[index]
        ))),
    }
}

/// A checked copy of the masks, which no other thread can change between two passes over it.
pub fn read_masks(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Vec<CardSet>> {
    let masks = unchecked_masks(name, value)?;
    check_masks(name, masks.as_slice()?)?;
    copy_of(masks.as_slice()?.iter().map(|&mask| CardSet::new(mask).unwrap_or_default()))
}

/// `collect` that raises `MemoryError` if the allocation fails.
pub fn copy_of<T>(items: impl ExactSizeIterator<Item = T>) -> PyResult<Vec<T>> {
    let mut copy = Vec::new();
    copy.try_reserve_exact(items.len())
        .map_err(|error| PyMemoryError::new_err(error.to_string()))?;
    copy.extend(items);
    Ok(copy)
}

pub fn same_length(names: &str, first: usize, second: usize) -> PyResult<()> {
    if first == second {
        Ok(())
    } else {
        Err(refused(format!("{names} must have the same length, not {first} and {second}")))
    }
}
