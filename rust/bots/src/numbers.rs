//! Conversions that the inputs of both built-in networks use.

/// Small counts go through `i32`, which the processor converts in one step.
#[inline]
pub fn number(count: usize) -> f32 {
    count as i32 as f32
}

#[inline]
pub fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

/// From 0 for a play that nothing beats towards 1, given how many plays are expected to beat it.
#[inline]
pub fn weakness(answers: f32) -> f32 {
    answers / (answers + 1.5)
}
