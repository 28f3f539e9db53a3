//! SplitMix64 (Steele, Lea and Flood, 2014). Deals depend on its words, which must never change.

const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline]
fn mix(word: u64) -> u64 {
    let word = mix_high_bits(word);
    word ^ word >> 31
}

/// The top 31 bits are those of [`mix`], whose last step only improves the others.
#[inline]
fn mix_high_bits(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb)
}

/// The seed of item `index` of a batch: each game has a stream of its own.
#[inline]
pub fn derive_seed(seed: u64, index: u64) -> u64 {
    mix(mix(seed).wrapping_add(index.wrapping_add(1).wrapping_mul(GAMMA)))
}

/// A stream of random words, which is the same on every platform and in every release.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(u64);

impl Rng {
    /// The stream of a seed.
    #[inline]
    pub fn new(seed: u64) -> Rng {
        Rng(seed)
    }

    /// The generator's state: `Rng::new` of it continues this stream.
    pub fn position(&self) -> u64 {
        self.0
    }

    /// The next 64 bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.skip(1);
        mix(self.0)
    }

    /// A number in `0..bound`, uniform to within `bound / 2^64`. It takes one word.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        self.skip(1);
        take_digit(&mut mix_high_bits(self.0), bound.into()) as u32
    }

    /// A number in `0.0..1.0`.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.word() >> 40) as f32 / (1 << 24) as f32
    }

    /// The first `steps` steps of a Fisher-Yates shuffle of at most 64 items.
    #[inline(always)]
    pub fn shuffle<T>(&mut self, items: &mut [T], steps: usize) {
        assert!(steps <= items.len() && items.len() <= 64);
        self.each_swap(
            items.len(),
            steps,
            #[inline(always)]
            |place, partner| {
                if place < steps {
                    items.swap(place, partner);
                }
            },
        );
    }

    /// Calls `swap` with the two indices of each swap of a shuffle. Each word gives four swaps, so
    /// up to three more than `steps` are made. An index past the last item is paired with itself.
    #[inline(always)]
    pub(crate) fn each_swap(
        &mut self,
        items: usize,
        steps: usize,
        mut swap: impl FnMut(usize, usize),
    ) {
        for first in (0..steps.min(64).div_ceil(4)).map(|group| 4 * group) {
            let mut word = self.word();
            for place in first..first + 4 {
                let offset = take_digit(&mut word, items.wrapping_sub(place) as u64);
                swap(place, place.wrapping_add(offset as usize));
            }
        }
    }

    /// How many words have been drawn or skipped since the state `earlier`.
    #[inline]
    pub(crate) fn words_since(&self, earlier: &Rng) -> u64 {
        const INVERSE: u64 = 0xf1de_83e1_9937_733d;
        const _: () = assert!(GAMMA.wrapping_mul(INVERSE) == 1);
        self.0.wrapping_sub(earlier.0).wrapping_mul(INVERSE)
    }

    /// Skips `words` words.
    #[inline]
    pub(crate) fn skip(&mut self, words: usize) {
        self.0 = self.0.wrapping_add(GAMMA.wrapping_mul(words as u64));
    }
}

/// Multiplies `word`, as a fraction, by `bound`. Returns the whole part and keeps the fraction.
#[inline]
fn take_digit(word: &mut u64, bound: u64) -> u64 {
    let product = u128::from(*word) * u128::from(bound);
    *word = product as u64;
    (product >> 64) as u64
}
