//! SplitMix64 (Steele, Lea and Flood, 2014). Deals depend on its output, which must never change.

const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
fn mix(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

/// The seed of item `index` of a batch: each game has a stream of its own.
#[inline(always)]
pub fn derive_seed(seed: u64, index: u64) -> u64 {
    mix(mix(seed).wrapping_add(index.wrapping_add(1).wrapping_mul(GAMMA)))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(u64);

impl Rng {
    #[inline(always)]
    pub fn new(seed: u64) -> Rng {
        Rng(seed)
    }

    /// The seed of a generator that goes on from here.
    pub fn position(&self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GAMMA);
        mix(self.0)
    }

    /// A number in `0..bound`, uniform to within `bound / 2^64`.
    #[inline(always)]
    pub fn below(&mut self, bound: u32) -> u32 {
        take_digit(&mut self.word(), bound.into()) as u32
    }

    /// A number in `0.0..1.0`.
    #[inline(always)]
    pub fn unit(&mut self) -> f32 {
        (self.word() >> 40) as f32 / (1 << 24) as f32
    }

    /// The first `steps` steps of a Fisher-Yates shuffle, with one word for every four steps.
    #[inline(always)]
    pub fn shuffle<T>(&mut self, items: &mut [T], steps: usize) {
        let mut rest = items;
        for _ in 0..steps / 4 {
            rest = self.shuffle_steps(rest, 4);
        }
        if !steps.is_multiple_of(4) {
            self.shuffle_steps(rest, steps % 4);
        }
    }

    /// Returns the items that are still to be shuffled.
    #[inline(always)]
    fn shuffle_steps<'a, T>(&mut self, items: &'a mut [T], steps: usize) -> &'a mut [T] {
        let mut word = self.word();
        assert!(steps <= items.len());
        for position in 0..steps {
            let offset = take_digit(&mut word, (items.len() - position) as u64);
            items.swap(position, position + offset as usize);
        }
        &mut items[steps..]
    }

    /// Passes over so many words.
    #[inline(always)]
    pub(crate) fn skip(&mut self, words: usize) {
        self.0 = self.0.wrapping_add(GAMMA.wrapping_mul(words as u64));
    }
}

/// Reads `word` as a fraction, multiplies it by `bound`, and takes away the whole part.
#[inline(always)]
fn take_digit(word: &mut u64, bound: u64) -> u64 {
    let product = u128::from(*word) * u128::from(bound);
    *word = product as u64;
    (product >> 64) as u64
}
