//! x86-64 with popcnt, lzcnt, BMI1, BMI2 and AVX2.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Lanes, Plain, RUN_STEPS, is_forced};
use crate::CardSet;

/// Proof that the processor has popcnt, lzcnt, BMI1, BMI2 and AVX2: only [`detect`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Fast(());

/// Set by [`detect`]. A branch on it is always predicted, and avoids a third copy of each kernel.
static HAS_SLOW_PDEP: AtomicBool = AtomicBool::new(false);

/// From CPUID's leaves 0 and 1. Before Zen 3, which is family 0x19, AMD's `pdep` is microcode that
/// takes some cycles for each bit of the mask. Hygon's processors are of that design.
fn has_slow_pdep(maker: CpuidResult, model: CpuidResult) -> bool {
    let maker = [maker.ebx, maker.edx, maker.ecx].map(u32::to_le_bytes);
    let (base, extended) = (model.eax >> 8 & 15, model.eax >> 20 & 255);
    let family = if base == 15 { base + extended } else { base };
    matches!(maker.as_flattened(), b"AuthenticAMD" | b"HygonGenuine") && family < 0x19
}

/// The faster instructions, where this processor has them.
#[inline]
pub fn detect() -> Option<Fast> {
    static USABLE: LazyLock<bool> = LazyLock::new(|| {
        #[allow(unused_unsafe, reason = "it is safe only in recent releases of Rust")]
        // SAFETY: every x86-64 has the instruction, and these two leaves.
        let (maker, model) = unsafe { (__cpuid(0), __cpuid(1)) };
        HAS_SLOW_PDEP
            .store(has_slow_pdep(maker, model) || is_forced("avx2-no-pdep"), Ordering::Relaxed);
        is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("avx2")
            && !is_forced("plain")
    });
    USABLE.then_some(Fast(()))
}

impl super::Cpu for Fast {
    type Vector = __m256i;

    fn name(self) -> &'static str {
        if HAS_SLOW_PDEP.load(Ordering::Relaxed) { "avx2-no-pdep" } else { "avx2" }
    }

    #[inline(always)]
    fn load(self, lanes: &Lanes) -> __m256i {
        // SAFETY: a `Fast` exists only once AVX2 has been detected, and the array has 32 bytes.
        unsafe { _mm256_loadu_si256(lanes.as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m256i) -> Lanes {
        // SAFETY: any 32 bytes are valid.
        unsafe { transmute::<__m256i, Lanes>(vector) }
    }

    #[inline(always)]
    fn add_product(self, sums: __m256i, weights: &Lanes, factor: i16) -> __m256i {
        let weights = self.load(weights);
        // SAFETY: a `Fast` exists only once AVX2 has been detected.
        unsafe { _mm256_adds_epi16(sums, _mm256_mulhrs_epi16(weights, _mm256_set1_epi16(factor))) }
    }

    #[inline(always)]
    fn above_zero(self, [first, second]: &[Lanes; 2], or_below: bool) -> u32 {
        // SAFETY: a `Fast` exists only once AVX2 has been detected.
        unsafe {
            // Packing keeps each sign, but interleaves the halves.
            let packed = _mm256_packs_epi16(self.load(first), self.load(second));
            let (bytes, zero) =
                (_mm256_permute4x64_epi64::<0b11_01_10_00>(packed), _mm256_setzero_si256());
            match or_below {
                true => !_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, zero)) as u32,
                false => _mm256_movemask_epi8(_mm256_cmpgt_epi8(bytes, zero)) as u32,
            }
        }
    }

    #[inline(always)]
    fn nth_of_four(self, mask: u64, n: u32) -> u64 {
        if HAS_SLOW_PDEP.load(Ordering::Relaxed) {
            Plain.nth_of_four(mask, n)
        } else {
            self.nth_bit(mask, n)
        }
    }

    #[inline(always)]
    fn nth_bit(self, mask: u64, n: u32) -> u64 {
        if HAS_SLOW_PDEP.load(Ordering::Relaxed) {
            return Plain.nth_bit(mask, n);
        }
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
        // The two halves overlap, since a plane has 54 bytes and not 64.
        for (first, places) in [(0, const { places(0) }), (22, const { places(22) })] {
            // SAFETY: a `Fast` exists only once AVX2 has been detected, and any 32 bytes are valid.
            let half = unsafe {
                let [bytes, bits] = transmute::<[[u8; 32]; 2], [__m256i; 2]>(places);
                let copies = _mm256_shuffle_epi8(_mm256_set1_epi64x(cards.0 as i64), bytes);
                let below_bits = _mm256_sub_epi8(bits, _mm256_set1_epi8(1));
                let ones = _mm256_subs_epu8(_mm256_and_si256(copies, bits), below_bits);
                transmute::<__m256i, [u8; 32]>(ones)
            };
            plane[first..][..32].copy_from_slice(&half);
        }
    }

    /// All 13 runs at once, one in each lane, since a loop over the runs would be mispredicted.
    #[inline(always)]
    fn count_runs(self, cards: CardSet, starts: u64) -> u32 {
        /// For each step of a run, the shuffle that puts its rank's byte in the run's lane.
        const STEPS: [[u16; 16]; 5] = {
            let (mut steps, mut entry) = ([[0; 16]; 5], 0);
            while entry < 80 {
                steps[entry / 16][entry % 16] = 0x8000 | RUN_STEPS[entry / 16][entry % 16] as u16;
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

            let [a, b, c, d, e] = transmute::<[[u16; 16]; 5], [__m256i; 5]>(STEPS);
            let ab =
                _mm256_mullo_epi16(_mm256_shuffle_epi8(counts, a), _mm256_shuffle_epi8(counts, b));
            let cd =
                _mm256_mullo_epi16(_mm256_shuffle_epi8(counts, c), _mm256_shuffle_epi8(counts, d));
            let e = _mm256_mullo_epi16(_mm256_shuffle_epi8(counts, e), is_wanted);
            let sums = _mm256_madd_epi16(_mm256_mullo_epi16(ab, cd), e);
            let sums =
                _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pdep_is_slow_on_amd_before_zen_3() {
        let is_slow = |maker: &[u8; 12], signature: u32| {
            let [ebx, edx, ecx] =
                [0, 1, 2].map(|word| u32::from_le_bytes(maker.as_chunks().0[word]));
            let leaf = CpuidResult { eax: signature, ebx, ecx, edx };
            has_slow_pdep(leaf, leaf)
        };
        let [excavator, zen_2, zen_3, zen_5] = [0x0066_0f01, 0x0083_0f10, 0x00a0_0f11, 0x00b0_0f21];
        assert!(is_slow(b"AuthenticAMD", excavator) && is_slow(b"AuthenticAMD", zen_2));
        assert!(is_slow(b"HygonGenuine", 0x0090_0f01));
        assert!(!is_slow(b"AuthenticAMD", zen_3) && !is_slow(b"AuthenticAMD", zen_5));
        assert!(!is_slow(b"GenuineIntel", 0x0005_0657));
    }
}
