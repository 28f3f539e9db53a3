//! 64-bit Arm, where every processor has NEON.

use std::arch::aarch64::*;
use std::mem::transmute;
use std::sync::LazyLock;

use super::{Lanes, Plain, RUN_STEPS, is_forced};
use crate::CardSet;

/// Proof that the processor has NEON: only [`detect`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Fast(());

/// The faster instructions, where this processor has them.
#[inline]
pub fn detect() -> Option<Fast> {
    static USABLE: LazyLock<bool> = LazyLock::new(|| !is_forced("plain"));
    (cfg!(target_feature = "neon") && *USABLE).then_some(Fast(()))
}

/// Each bit of a byte in a lane of its own, twice over.
const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];

#[inline(always)]
fn bytes(values: [u8; 16]) -> uint8x16_t {
    // SAFETY: any 16 bytes are valid.
    unsafe { transmute::<[u8; 16], uint8x16_t>(values) }
}

impl super::Cpu for Fast {
    type Vector = [int16x8_t; 2];

    fn name(self) -> &'static str {
        "neon"
    }

    #[inline(always)]
    fn load(self, lanes: &Lanes) -> Self::Vector {
        // SAFETY: a `Fast` exists only where there is NEON, and the array has 16 numbers.
        unsafe { [vld1q_s16(lanes.as_ptr()), vld1q_s16(lanes[8..].as_ptr())] }
    }

    #[inline(always)]
    fn store(self, vector: Self::Vector) -> Lanes {
        // SAFETY: any 32 bytes are valid.
        unsafe { transmute::<Self::Vector, Lanes>(vector) }
    }

    #[inline(always)]
    fn add_product(self, sums: Self::Vector, weights: &Lanes, factor: i16) -> Self::Vector {
        let [low, high] = self.load(weights);
        // SAFETY: a `Fast` exists only where there is NEON.
        unsafe {
            [
                vqaddq_s16(sums[0], vqrdmulhq_n_s16(low, factor)),
                vqaddq_s16(sums[1], vqrdmulhq_n_s16(high, factor)),
            ]
        }
    }

    #[inline(always)]
    fn above_zero(self, [first, second]: &[Lanes; 2], or_below: bool) -> u32 {
        // SAFETY: a `Fast` exists only where there is NEON.
        unsafe {
            let bits = |lanes| {
                let [low, high] = self.load(lanes);
                let signs = vqmovn_high_s16(vqmovn_s16(low), high);
                let is_set = if or_below { vtstq_s8(signs, signs) } else { vcgtzq_s8(signs) };
                vandq_u8(is_set, bytes(BITS))
            };
            let pairs = vpaddq_u8(bits(first), bits(second));
            let fours = vpaddq_u8(pairs, pairs);
            vgetq_lane_u32::<0>(vreinterpretq_u32_u8(vpaddq_u8(fours, fours)))
        }
    }

    #[inline(always)]
    fn nth_bit(self, mask: u64, n: u32) -> u64 {
        Plain.nth_bit(mask, n)
    }

    #[inline(always)]
    fn write_plane(self, cards: CardSet, plane: &mut [u8; 54]) {
        // The last two parts overlap, since a plane has 54 bytes and not 64.
        for first in [0, 16, 32, 38] {
            let places = std::array::from_fn(|lane| ((first + lane) / 8) as u8);
            let bits = std::array::from_fn(|lane| 1 << ((first + lane) % 8));
            // SAFETY: a `Fast` exists only where there is NEON, and any 16 bytes are valid.
            let part = unsafe {
                let copies = vqtbl1q_u8(vreinterpretq_u8_u64(vdupq_n_u64(cards.0)), bytes(places));
                transmute::<uint8x16_t, [u8; 16]>(vshrq_n_u8::<7>(vtstq_u8(copies, bytes(bits))))
            };
            plane[first..][..16].copy_from_slice(&part);
        }
    }

    /// All 13 runs at once, one in each lane.
    #[inline(always)]
    fn count_runs(self, cards: CardSet, starts: u64) -> u32 {
        // SAFETY: a `Fast` exists only where there is NEON.
        unsafe {
            let by_rank = |mask: u64| {
                let both = vreinterpretq_u8_u64(vdupq_n_u64(mask));
                vzip1q_u8(vandq_u8(both, vdupq_n_u8(15)), vshrq_n_u8::<4>(both))
            };
            let counts = vcntq_u8(by_rank(cards.0));
            let [a, b, c, d, e] = RUN_STEPS.map(|step| vqtbl1q_u8(counts, bytes(step)));
            // Neither product is above 64, so each fits a byte.
            let (abc, de) =
                (vmulq_u8(vmulq_u8(a, b), c), vmulq_u8(vmulq_u8(d, e), by_rank(starts)));
            vaddvq_u16(vmlal_high_u8(vmull_u8(vget_low_u8(abc), vget_low_u8(de)), abc, de)).into()
        }
    }

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}
