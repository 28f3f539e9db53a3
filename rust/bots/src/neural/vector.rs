//! Eight floats at a time, in portable code or with AVX2. Both give the same bits.

pub const LANES: usize = 8;

pub trait Vector: Copy {
    fn load(values: &[f32; LANES]) -> Self;

    fn values(self) -> [f32; LANES];

    /// `self + weights * factor`, rounded after each operation: a fused one would differ by processor.
    fn plus(self, weights: &[f32; LANES], factor: f32) -> Self;

    /// A bit for each lane that is above 0, or with `or_below` for each that is not 0.
    fn above_zero(self, or_below: bool) -> u8;
}

impl Vector for [f32; LANES] {
    #[inline(always)]
    fn load(values: &[f32; LANES]) -> Self {
        *values
    }

    #[inline(always)]
    fn values(self) -> [f32; LANES] {
        self
    }

    #[inline(always)]
    fn plus(mut self, weights: &[f32; LANES], factor: f32) -> Self {
        for lane in 0..LANES {
            self[lane] += weights[lane] * factor;
        }
        self
    }

    #[inline(always)]
    fn above_zero(self, or_below: bool) -> u8 {
        let is_set = |value: f32| (value > 0.0) | or_below & (value < 0.0);
        (0..LANES).fold(0, |bits, lane| bits | u8::from(is_set(self[lane])) << lane)
    }
}

/// Work that is written once for any [`Vector`]. Its `run` must be `#[inline(always)]`.
pub trait Kernel {
    fn run<V: Vector>(self);
}

/// Runs a kernel with the best vectors that this processor allows.
#[inline(always)]
pub fn dispatch(kernel: impl Kernel) {
    #[cfg(target_arch = "x86_64")]
    if bigtwo_core::cpu::detect().is_some() {
        // SAFETY: AVX2 has just been detected.
        return unsafe { avx2::run(kernel) };
    }
    kernel.run::<[f32; LANES]>();
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{Kernel, LANES, Vector};

    #[target_feature(enable = "avx2,popcnt")]
    pub fn run(kernel: impl Kernel) {
        kernel.run::<Avx2>();
    }

    /// Only [`run`] names this type, so its methods are only reached where there is AVX2.
    #[derive(Clone, Copy)]
    struct Avx2(__m256);

    impl Vector for Avx2 {
        #[inline(always)]
        fn load(values: &[f32; LANES]) -> Self {
            // SAFETY: there is AVX2, and the array has eight floats.
            Avx2(unsafe { _mm256_loadu_ps(values.as_ptr()) })
        }

        #[inline(always)]
        fn values(self) -> [f32; LANES] {
            // SAFETY: both types are eight floats.
            unsafe { std::mem::transmute::<__m256, [f32; LANES]>(self.0) }
        }

        #[inline(always)]
        fn plus(self, weights: &[f32; LANES], factor: f32) -> Self {
            let weights = Avx2::load(weights).0;
            // SAFETY: there is AVX2.
            Avx2(unsafe { _mm256_add_ps(self.0, _mm256_mul_ps(weights, _mm256_set1_ps(factor))) })
        }

        #[inline(always)]
        fn above_zero(self, or_below: bool) -> u8 {
            // SAFETY: there is AVX2.
            unsafe {
                let zero = _mm256_setzero_ps();
                _mm256_movemask_ps(match or_below {
                    true => _mm256_cmp_ps::<_CMP_NEQ_OQ>(self.0, zero),
                    false => _mm256_cmp_ps::<_CMP_GT_OQ>(self.0, zero),
                }) as u8
            }
        }
    }
}
