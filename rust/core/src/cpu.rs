//! The choice, at run time, between portable code and code that uses popcnt, BMI2 and AVX2.
//!
//! [`with_cpu!`](crate::with_cpu) compiles its work once for each, and only code that is inlined
//! into it gets the faster instructions. So a kernel is generic over [`Cpu`] and `#[inline(always)]`;
//! the small functions that it calls are inlined anyway, and need only `#[inline]`. Both paths give
//! the same results. `BIGTWO_CPU=plain` forces the portable one.

use crate::CardSet;
use crate::cards::bits;
use crate::runs::five_in_a_row;

/// The instructions that hot code may use.
pub trait Cpu: Copy + Send + Sync {
    /// The `n`-th lowest set bit of `mask` on its own, or 0 if there are too few. `n` is below 64.
    fn nth_bit(self, mask: u64, n: u32) -> u64;

    /// Writes a byte for each card, in mask order: 1 if it is in the set, and else 0.
    fn write_plane(self, cards: CardSet, plane: &mut [u8; 54]);

    /// The ways to take one of the cards from each rank of a run, summed over some runs. Those are
    /// bit `4 * start` of `starts`, where 0 is A2345, and the cards are no jokers.
    #[inline(always)]
    fn count_runs(self, cards: CardSet, starts: u64) -> u32 {
        let ring = u128::from(cards.0) << 8 | u128::from(cards.0) << 60 | u128::from(cards.0 >> 44);
        let ways = |start: u64| {
            let run = (ring >> start.trailing_zeros()) as u32;
            (0..5).map(|step| (run >> (4 * step) & 15).count_ones()).product::<u32>()
        };
        bits(five_in_a_row(cards.ranks().0) & starts).map(ways).sum()
    }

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
    fn write_plane(self, cards: CardSet, plane: &mut [u8; 54]) {
        const ONES: u64 = u64::MAX / 255;
        for first in [0, 8, 16, 24, 32, 40, 46] {
            // Copy n of the byte keeps only bit n, which adding 127 carries to the top of that copy.
            let kept = ((cards.0 >> first & 255) * ONES) & 0x8040_2010_0804_0201;
            plane[first..][..8].copy_from_slice(&((kept + 127 * ONES) >> 7 & ONES).to_le_bytes());
        }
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

    use crate::CardSet;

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
        fn write_plane(self, cards: CardSet, plane: &mut [u8; 54]) {
            /// For the 32 cards from `first` on: the byte of the mask, and the bit of that byte.
            const fn places(first: usize) -> [[u8; 32]; 2] {
                let (mut places, mut index) = ([[0; 32]; 2], 0);
                while index < 32 {
                    places[0][index] = ((first + index) / 8) as u8;
                    places[1][index] = 1 << ((first + index) % 8);
                    index += 1;
                }
                places
            }
            // The two halves overlap, since a plane is shorter than 64.
            for (first, places) in [(0, const { places(0) }), (22, const { places(22) })] {
                // SAFETY: a `Fast` exists only once AVX2 has been detected, and any 32 bytes are valid.
                let half = unsafe {
                    let [bytes, bits] = std::mem::transmute::<[[u8; 32]; 2], [__m256i; 2]>(places);
                    let copies = _mm256_shuffle_epi8(_mm256_set1_epi64x(cards.0 as i64), bytes);
                    let below_bits = _mm256_sub_epi8(bits, _mm256_set1_epi8(1));
                    let ones = _mm256_subs_epu8(_mm256_and_si256(copies, bits), below_bits);
                    std::mem::transmute::<__m256i, [u8; 32]>(ones)
                };
                plane[first..][..32].copy_from_slice(&half);
            }
        }

        /// All 13 runs at once, one in each lane, since how many a hand has cannot be predicted.
        #[inline(always)]
        fn count_runs(self, cards: CardSet, starts: u64) -> u32 {
            /// For each step of a run, the shuffle that puts its rank's byte in the run's lane.
            const STEPS: [[u16; 16]; 5] = {
                let (mut steps, mut entry) = ([[0; 16]; 5], 0);
                while entry < 80 {
                    let (step, start) = (entry / 16, entry % 16);
                    steps[step][start] = 0x8000 | ((start + step + 11) % 13) as u16;
                    entry += 1;
                }
                steps
            };
            // SAFETY: a `Fast` exists only once AVX2 has been detected, and any 32 bytes are valid.
            unsafe {
                let both = _mm_set_epi64x(starts as i64, cards.0 as i64);
                let low = _mm_and_si128(both, _mm_set1_epi8(15));
                let high = _mm_and_si128(_mm_srli_epi64::<4>(both), _mm_set1_epi8(15));
                let ones = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
                let counts = _mm_shuffle_epi8(ones, _mm_unpacklo_epi8(low, high));
                let counts = _mm256_broadcastsi128_si256(counts);
                let is_wanted = _mm256_cvtepu8_epi16(_mm_unpackhi_epi8(low, high));

                let [a, b, c, d, e] = std::mem::transmute::<[[u16; 16]; 5], [__m256i; 5]>(STEPS);
                let ab = _mm256_mullo_epi16(
                    _mm256_shuffle_epi8(counts, a),
                    _mm256_shuffle_epi8(counts, b),
                );
                let cd = _mm256_mullo_epi16(
                    _mm256_shuffle_epi8(counts, c),
                    _mm256_shuffle_epi8(counts, d),
                );
                let e = _mm256_mullo_epi16(_mm256_shuffle_epi8(counts, e), is_wanted);
                let sums = _mm256_madd_epi16(_mm256_mullo_epi16(ab, cd), e);
                let sums = _mm_add_epi32(
                    _mm256_castsi256_si128(sums),
                    _mm256_extracti128_si256::<1>(sums),
                );
                let sums = _mm_cvtsi128_si64(_mm_add_epi32(sums, _mm_unpackhi_epi64(sums, sums)));
                (sums + (sums >> 32)) as u32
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

/// Asks for the bytes from an address on to be brought into the cache, and does not wait for them.
#[inline]
pub fn prefetch(address: usize, bytes: usize) {
    for offset in (0..bytes).step_by(64) {
        let _line = std::ptr::without_provenance::<i8>(address + offset);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 has the instruction, and it cannot fault at any address.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line);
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
