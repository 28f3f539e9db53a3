//! The runs that the rules allow, compiled into masks.
//!
//! A run is named by its start on the ring A 2 3 … K: 0 is A2345, 2 is 34567 and 12 is KA234.

use crate::cards::{CardSet, RankSet, bits};
use crate::options::{DecidingCard, Options};
use crate::{Kind, Play};

/// The start of TJQKA.
pub(crate) const ROYAL: usize = 9;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RunInfo {
    pub start: usize,
    pub ranks: RankSet,
    /// The four cards of the rank whose suit decides ties.
    pub deciders: CardSet,
    pub level: usize,
    /// That of its weakest straight.
    pub power: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Runs {
    /// The last entry, which is all 0, is for no run.
    by_start: [RunInfo; 17],
    /// The allowed runs from low to high.
    pub ascending: Vec<RunInfo>,
    /// For each level, bit `4 * start` of each run at that level or above.
    from_level: [u64; 16],
    /// For each rank, one bit for each entry of `ascending` that has it.
    with_rank: [u16; 16],
}

/// Bit `4 * start + lane` wherever five ranks in a row are set in one of the four lanes.
#[inline(always)]
fn five_in_a_row(naturals: u64) -> u64 {
    // The ranks from 3 to 2, and then 3 4 5 again. A run's third card has its start as its rank.
    let ring = naturals | naturals << 52;
    let twos = ring & ring >> 4;
    (twos << 8 | twos >> 44) & twos & ring >> 8
}

impl Runs {
    pub fn new(options: &Options) -> Runs {
        let low = options.low_straights.iter().map(|run| run.start()).chain(2..=ROYAL);
        let low = low.map(|start| (vec![start], false));
        let high = options.high_straights.iter();
        let high = high.map(|runs| (runs.iter().map(|run| run.start()).collect(), true));

        let mut runs = Runs {
            by_start: [RunInfo::default(); 17],
            ascending: Vec::new(),
            from_level: [0; 16],
            with_rank: [0; 16],
        };
        for (level, (starts, is_high)) in low.chain(high).enumerate() {
            for start in starts {
                let is_by_two = match options.deciding_card {
                    DecidingCard::ByLevel => is_high,
                    DecidingCard::Two => !(2..=ROYAL).contains(&start),
                    DecidingCard::Last => false,
                };
                let deciders =
                    if is_by_two { CardSet::TWOS } else { CardSet::of_rank((start + 2) % 13) };
                let ranks = RankSet((0..5).map(|step| 1 << (4 * ((start + step + 11) % 13))).sum());
                let power = Play::power_of(Kind::Straight, 4 * level);
                let run = RunInfo { start, ranks, deciders, level, power };
                for rank in ranks.iter() {
                    runs.with_rank[rank] |= 1 << runs.ascending.len();
                }
                for starts in &mut runs.from_level[..=level] {
                    *starts |= 1 << (4 * start);
                }
                runs.by_start[start] = run;
                runs.ascending.push(run);
            }
        }
        runs
    }

    /// The run of a bit from [`Runs::within`] or [`Runs::suited_within`].
    #[inline(always)]
    pub fn at(&self, bit: u64) -> &RunInfo {
        &self.by_start[bit.trailing_zeros() as usize / 4]
    }

    /// Bit `4 * start` of each run, from `level` up, that the ranks cover.
    #[inline(always)]
    pub fn within(&self, ranks: RankSet, level: usize) -> u64 {
        five_in_a_row(ranks.0) & self.from_level[level % 16]
    }

    /// Bit `4 * start + suit` of each suited run among the cards.
    #[inline(always)]
    pub fn suited_within(&self, naturals: CardSet) -> u64 {
        five_in_a_row(naturals.0) & (self.from_level[0] * 15)
    }

    /// One bit for each entry of `ascending` that has all the ranks.
    #[inline(always)]
    fn around_mask(&self, ranks: RankSet) -> u16 {
        let mut runs = u16::MAX;
        for rank in ranks.iter() {
            runs &= self.with_rank[rank % 16];
        }
        runs
    }

    /// The runs that have all of the ranks, of which there must be some.
    #[inline(always)]
    pub fn around(&self, ranks: RankSet) -> impl Iterator<Item = &RunInfo> {
        bits(self.around_mask(ranks).into())
            .map(|bit| &self.ascending[bit.trailing_zeros() as usize])
    }

    /// The highest of [`Runs::around`].
    #[inline(always)]
    pub fn best_around(&self, ranks: RankSet) -> Option<&RunInfo> {
        self.ascending.get(self.around_mask(ranks).checked_ilog2()? as usize)
    }
}
