//! A position that is set up with no history, to and from a tuple.

use bigtwo_core::{MAX_SEATS, Rules, Seat, SeatSet, Setup};
use pyo3::prelude::*;

use crate::cards::Cards;
use crate::game::seat_numbers;
use crate::python::refused;

/// The fields of a [`Setup`], in their order.
pub type Fields = (usize, Cards, Option<usize>, Vec<usize>, Cards, Vec<usize>, Vec<usize>);

pub fn read(rules: &Rules, fields: Fields) -> PyResult<Setup> {
    let (mover, table, owner, passed, gone, unplayed, order) = fields;
    let seat = |index| rules.seat(index).ok_or_else(|| refused("there is no such seat"));
    let seats = |indices: Vec<usize>| indices.into_iter().map(seat).collect::<PyResult<SeatSet>>();
    let mut places = [None; MAX_SEATS];
    for (place, index) in places.iter_mut().zip(order) {
        *place = Some(seat(index)?);
    }
    Ok(Setup {
        seat: seat(mover)?,
        table: table.0,
        owner: owner.map(seat).transpose()?,
        passed: seats(passed)?,
        gone: gone.0,
        unplayed: seats(unplayed)?,
        order: places,
    })
}

pub fn fields(setup: &Setup) -> Fields {
    (
        setup.seat.index(),
        Cards(setup.table),
        setup.owner.map(Seat::index),
        seat_numbers(setup.passed),
        Cards(setup.gone),
        seat_numbers(setup.unplayed),
        setup.order.into_iter().flatten().map(Seat::index).collect(),
    )
}
