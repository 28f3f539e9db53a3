//! The choice, at run time, between portable code and code for this processor: AVX2 or NEON.
//!
//! [`with_cpu!`](crate::with_cpu) compiles its work once for each, and only code that is inlined
//! into it gets the faster instructions. So a kernel is generic over [`Cpu`] and
//! `#[inline(always)]`; the small functions that it calls are inlined anyway, and need only
//! `#[inline]`. All paths give the same results.

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod arm;
#[cfg(target_arch = "x86_64")]
mod x86;

use crate::CardSet;
use crate::cards::bits;
use crate::runs::five_in_a_row;

/// The number of `i16` lanes in a vector of the network's kernels.
pub const LANES: usize = 16;

/// One vector's numbers, in memory.
pub type Lanes = [i16; LANES];

/// The instructions that hot code may use.
pub trait Cpu: Copy + Send + Sync {
    /// [`Lanes`] in registers.
    type Vector: Copy;

    /// What [`name`] calls this path.
    fn name(self) -> &'static str;

    /// Puts the numbers in registers.
    fn load(self, lanes: &Lanes) -> Self::Vector;

    /// Takes the numbers out of registers.
    fn store(self, vector: Self::Vector) -> Lanes;

    /// `sums + weights * factor / 2^15`, with the quotient rounded half up and the sum saturated.
    /// No weight may be `i16::MIN`.
    fn add_product(self, sums: Self::Vector, weights: &Lanes, factor: i16) -> Self::Vector;

    /// A bit for each of 32 numbers that is above 0, or with `or_below` for each that is not 0.
    fn above_zero(self, lanes: &[Lanes; 2], or_below: bool) -> u32;

    /// The `n`-th lowest set bit of `mask` on its own, or 0 if there are too few. `n` is below 64.
    fn nth_bit(self, mask: u64, n: u32) -> u64;

    /// The same for a mask of four bits at most, and an `n` below 4.
    #[inline(always)]
    fn nth_of_four(self, mask: u64, n: u32) -> u64 {
        let rest = (0..3).fold(mask, |rest, step| rest & rest.wrapping_sub((step < n).into()));
        rest & rest.wrapping_neg()
    }

    /// Writes a byte for each card, in mask order: 1 if it is in the set, and else 0.
    fn write_plane(self, cards: CardSet, plane: &mut [u8; 54]);

    /// The ways to take one card from each rank of a run, summed over the runs in `starts`. A run
    /// is bit `4 * start`, where start 0 is A2345. `cards` must have no joker.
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
    type Vector = Lanes;

    fn name(self) -> &'static str {
        "plain"
    }

    #[inline(always)]
    fn load(self, lanes: &Lanes) -> Lanes {
        *lanes
    }

    #[inline(always)]
    fn store(self, vector: Lanes) -> Lanes {
        vector
    }

    #[inline(always)]
    fn add_product(self, mut sums: Lanes, weights: &Lanes, factor: i16) -> Lanes {
        for (sum, &weight) in sums.iter_mut().zip(weights) {
            // Uses the high and low halves of the product, which every vector unit can compute.
            let high = ((i32::from(weight) * i32::from(factor)) >> 16) as i16;
            let rounding = ((weight.wrapping_mul(factor) as u16 >> 14) + 1) >> 1;
            *sum = sum.saturating_add((high << 1).wrapping_add(rounding as i16));
        }
        sums
    }

    #[inline(always)]
    fn above_zero(self, lanes: &[Lanes; 2], or_below: bool) -> u32 {
        let is_set = |&value: &i16| (value > 0) | or_below & (value < 0);
        lanes.as_flattened().iter().rfold(0, |bits, value| bits << 1 | u32::from(is_set(value)))
    }

    #[inline(always)]
    fn nth_bit(self, mask: u64, n: u32) -> u64 {
        nth_bit_by_clearing(mask, n)
    }

    #[inline(always)]
    fn write_plane(self, cards: CardSet, plane: &mut [u8; 54]) {
        const ONES: u64 = u64::MAX / 255;
        for first in [0, 8, 16, 24, 32, 40, 46] {
            // Copy n of the byte keeps only bit n, which adding 127 carries to the top of that
            // copy.
            let kept = ((cards.0 >> first & 255) * ONES) & 0x8040_2010_0804_0201;
            plane[first..][..8].copy_from_slice(&((kept + 127 * ONES) >> 7 & ONES).to_le_bytes());
        }
    }

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
pub use arm::{Fast, detect};
#[cfg(target_arch = "x86_64")]
pub use x86::{Fast, detect};

/// The faster instructions, where this processor has them.
#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little"))))]
pub fn detect() -> Option<Plain> {
    None
}

/// Whether `BIGTWO_CPU` asks for this path.
fn is_forced(path: &str) -> bool {
    std::env::var_os("BIGTWO_CPU").is_some_and(|choice| choice == path)
}

/// The name of the path in use. `BIGTWO_CPU` can force a slower path.
pub fn name() -> &'static str {
    detect().map_or(Plain.name(), Cpu::name)
}

/// [`Cpu::nth_bit`] without `pdep`. `n` is nearly always below 8, and clearing 8 bits does not
/// depend on `n`, so the processor can do that while it still computes `n`.
#[inline(always)]
fn nth_bit_by_clearing(mut mask: u64, mut n: u32) -> u64 {
    loop {
        let mut cleared = [0; 8];
        for each in &mut cleared {
            (*each, mask) = (mask, mask & mask.wrapping_sub(1));
        }
        if let Some(&rest) = cleared.get(n as usize) {
            return rest & rest.wrapping_neg();
        }
        n -= 8;
    }
}

/// For each step of a run, the place of its rank in each run's lane.
const RUN_STEPS: [[u8; 16]; 5] = {
    let (mut steps, mut entry) = ([[0; 16]; 5], 0);
    while entry < 80 {
        let (step, start) = (entry / 16, entry % 16);
        steps[step][start] = ((start + step + 11) % 13) as u8;
        entry += 1;
    }
    steps
};

/// Starts to load `bytes` bytes from `address` into the cache, without waiting.
#[inline]
pub fn prefetch(address: usize, bytes: usize) {
    for offset in (0..bytes).step_by(64) {
        let _line = std::ptr::without_provenance::<i8>(address + offset);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 has the instruction, and it cannot fault at any address.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line);
        }
        #[cfg(target_arch = "aarch64")]
        // SAFETY: the instruction is a hint, and cannot fault at any address.
        unsafe {
            std::arch::asm!(
                "prfm pldl1keep, [{}]",
                in(reg) _line,
                options(nostack, readonly, preserves_flags),
            );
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    /// Checks each kernel against its definition.
    fn check(cpu: impl Cpu) {
        let rng = &mut Rng::new(0);
        for _ in 0..20_000 {
            let (mask, n) = (rng.word() & rng.word() >> rng.below(64), rng.below(64));
            assert_eq!(cpu.nth_bit(mask, n / 4), bits(mask).nth(n as usize / 4).unwrap_or(0));
            assert_eq!(cpu.nth_bit(mask, n), bits(mask).nth(n as usize).unwrap_or(0));
            let four = mask & 15 << (n & 60);
            assert_eq!(cpu.nth_of_four(four, n % 4), bits(four).nth(n as usize % 4).unwrap_or(0));

            let (cards, mut plane) = (CardSet(rng.word() >> 10), [9; 54]);
            cpu.write_plane(cards, &mut plane);
            assert_eq!(plane, std::array::from_fn(|card| (cards.0 >> card & 1) as u8));
            let (cards, starts) = (cards.naturals(), rng.word() & CardSet::of_suit(0).0);
            assert_eq!(cpu.count_runs(cards, starts), Plain.count_runs(cards, starts));

            let mut number = |_| (rng.word() as i16 >> rng.below(16)).max(-i16::MAX);
            let [sums, weights]: [Lanes; 2] = [(); 2].map(|()| std::array::from_fn(&mut number));
            let factor = if n == 0 { i16::MIN } else { number(0) };
            let sum = |lane: usize| {
                let product = i32::from(weights[lane]) * i32::from(factor);
                sums[lane].saturating_add(((product + (1 << 14)) >> 15) as i16)
            };
            let found = cpu.store(cpu.add_product(cpu.load(&sums), &weights, factor));
            assert_eq!(found, std::array::from_fn(sum));
            let both = [sums, weights];
            for (lane, &value) in both.as_flattened().iter().enumerate() {
                assert_eq!(cpu.above_zero(&both, false) >> lane & 1 == 1, value > 0);
                assert_eq!(cpu.above_zero(&both, true) >> lane & 1 == 1, value != 0);
            }
        }
    }

    #[test]
    fn every_path_gives_the_defined_results() {
        check(Plain);
        detect().into_iter().for_each(check);
    }
}
