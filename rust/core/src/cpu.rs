//! The choice, at run time, between portable code and code that uses popcnt, BMI2 and AVX2.
//!
//! Hot code is generic over [`Cpu`] and `#[inline(always)]`, so that [`with_cpu!`](crate::with_cpu)
//! compiles it once for each. Both give the same results. `BIGTWO_CPU=plain` forces the portable one.

/// The instructions that hot code may use.
pub trait Cpu: Copy + Send + Sync {
    /// The `n`-th lowest set bit of `mask` on its own, or 0 if there are too few. `n` is below 64.
    fn nth_bit(self, mask: u64, n: u32) -> u64;

    /// Each bit as a byte, lowest first.
    fn bits_to_bytes(self, bits: u32) -> [u8; 32];

    /// Calls `work` out of line. What is inlined into it is compiled for this CPU.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Any processor.
#[derive(Clone, Copy, Debug)]
pub struct Plain;

impl Cpu for Plain {
    #[inline(always)]
    fn nth_bit(self, mut mask: u64, n: u32) -> u64 {
        for _ in 0..n {
            mask &= mask.wrapping_sub(1);
        }
        mask & mask.wrapping_neg()
    }

    #[inline(always)]
    fn bits_to_bytes(self, bits: u32) -> [u8; 32] {
        const ONES: u64 = u64::MAX / 255;
        let mut bytes = [0; 32];
        for (eight, byte) in bytes.as_chunks_mut().0.iter_mut().zip(bits.to_le_bytes()) {
            // Copy n keeps only bit n, which adding 127 carries to the top of that copy.
            let kept = (u64::from(byte) * ONES) & 0x8040_2010_0804_0201;
            *eight = ((kept + 127 * ONES) >> 7 & ONES).to_le_bytes();
        }
        bytes
    }

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[cfg(target_arch = "x86_64")]
pub use x86::{Fast, detect};

/// The faster instructions, where this processor has them.
#[cfg(not(target_arch = "x86_64"))]
pub fn detect() -> Option<Plain> {
    None
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::sync::LazyLock;

    /// Proof that the processor has popcnt, lzcnt, BMI1, BMI2 and AVX2: only [`detect`] makes one.
    #[derive(Clone, Copy, Debug)]
    pub struct Fast(());

    /// The faster instructions, where this processor has them.
    #[inline]
    pub fn detect() -> Option<Fast> {
        static USABLE: LazyLock<bool> = LazyLock::new(|| {
            is_x86_feature_detected!("popcnt")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("avx2")
                && std::env::var_os("BIGTWO_CPU").is_none_or(|choice| choice != "plain")
        });
        USABLE.then_some(Fast(()))
    }

    impl super::Cpu for Fast {
        #[inline(always)]
        fn nth_bit(self, mask: u64, n: u32) -> u64 {
            // SAFETY: a `Fast` exists only once BMI2 has been detected.
            unsafe { _pdep_u64(1u64.wrapping_shl(n), mask) }
        }

        #[inline(always)]
        fn bits_to_bytes(self, bits: u32) -> [u8; 32] {
            const ONES: i64 = 0x0101_0101_0101_0101;
            // SAFETY: a `Fast` exists only once AVX2 has been detected, and any 32 bytes are valid.
            unsafe {
                let order = _mm256_setr_epi64x(0, ONES, 2 * ONES, 3 * ONES);
                let copies = _mm256_shuffle_epi8(_mm256_set1_epi32(bits as i32), order);
                let kept =
                    _mm256_and_si256(copies, _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64));
                std::mem::transmute::<__m256i, [u8; 32]>(_mm256_min_epu8(kept, _mm256_set1_epi8(1)))
            }
        }

        #[inline(always)]
        fn run<R>(self, work: impl FnOnce() -> R) -> R {
            #[inline(never)]
            #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
            fn enabled<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: a `Fast` exists only once each of these features has been detected.
            unsafe { enabled(work) }
        }
    }
}

/// Evaluates an expression out of line, compiled for the given [`Cpu`].
#[macro_export]
macro_rules! on_cpu {
    ($cpu:expr, $work:expr) => {
        $crate::cpu::Cpu::run(
            $cpu,
            #[inline(always)]
            || $work,
        )
    };
}

/// Evaluates an expression with the best [`Cpu`] that this processor allows.
#[macro_export]
macro_rules! with_cpu {
    (|$cpu:ident| $work:expr) => {
        match $crate::cpu::detect() {
            Some($cpu) => $crate::on_cpu!($cpu, $work),
            None => {
                let $cpu = $crate::cpu::Plain;
                $crate::on_cpu!($cpu, $work)
            }
        }
    };
}
