//! The runs that the rules allow, compiled into masks.
//!
//! A run is named by its start on the ring A 2 3 … K: 0 is A2345, 2 is 34567 and 12 is KA234.

use std::hint::select_unpredictable;

use crate::cards::{CardSet, RankSet, bits};
use crate::moves::groups::{GO_ON, Group, Subsets};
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
    /// The power of the run's weakest straight.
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
    /// The runs with gaps, for one joker and for two.
    pub gapped: [GappedRuns; 2],
}

/// The sets of ranks that a number of jokers complete to a run. Each is listed under its best run.
#[derive(Clone, Debug, Default)]
pub(crate) struct GappedRuns {
    /// By run from low to high, and then by mask. Each comes with its run's power.
    sets: Vec<(RankSet, u32)>,
    /// For each rank, one bit for each of the sets that has it.
    with_rank: [u128; 13],
    /// For each level, one bit for each of the sets at that level or above.
    from_level: [u128; 16],
}

impl GappedRuns {
    fn new(runs: &Runs, jokers: usize) -> GappedRuns {
        let mut gapped = GappedRuns::default();
        for run in &runs.ascending {
            let _ = Subsets(CardSet(run.ranks.0), 5 - jokers).each(|ranks| {
                let (ranks, bit) = (RankSet(ranks.0), 1 << gapped.sets.len());
                if runs.around(ranks).last().is_some_and(|best| best.start == run.start) {
                    ranks.iter().for_each(|rank| gapped.with_rank[rank] |= bit);
                    gapped.from_level[..=run.level].iter_mut().for_each(|sets| *sets |= bit);
                    gapped.sets.push((ranks, run.power));
                }
                GO_ON
            });
        }
        gapped
    }

    /// One bit for each of the sets, from `level` up, that the ranks cover.
    #[inline]
    pub fn within(&self, ranks: RankSet, level: usize) -> u128 {
        let mut sets = self.from_level[level % 16];
        for (rank, &with_rank) in self.with_rank.iter().enumerate() {
            sets &= !select_unpredictable(ranks.0 >> (4 * rank) & 1 == 0, with_rank, 0);
        }
        sets
    }

    /// Takes the lowest bit from the result of [`GappedRuns::within`], and gives its set and power.
    #[inline]
    pub fn take(&self, sets: &mut u128) -> Option<(RankSet, u32)> {
        let first = *self.sets.get(sets.trailing_zeros() as usize)?;
        *sets &= *sets - 1;
        Some(first)
    }
}

/// Bit `4 * start + lane` wherever five ranks in a row are set in one of the four lanes.
#[inline]
pub(crate) fn five_in_a_row(naturals: u64) -> u64 {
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
            gapped: Default::default(),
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
        if options.jokers {
            runs.gapped = [1, 2].map(|jokers| GappedRuns::new(&runs, jokers));
        }
        runs
    }

    /// The run of a bit from [`Runs::within`] or [`Runs::suited_within`].
    #[inline]
    pub fn at(&self, bit: u64) -> &RunInfo {
        &self.by_start[bit.trailing_zeros() as usize / 4]
    }

    /// Bit `4 * start` of each run from `level` up.
    #[inline]
    pub fn starts(&self, level: usize) -> u64 {
        self.from_level[level % 16]
    }

    /// Bit `4 * start` of each run, from `level` up, that the ranks cover.
    #[inline]
    pub fn within(&self, ranks: RankSet, level: usize) -> u64 {
        five_in_a_row(ranks.0) & self.starts(level)
    }

    /// Bit `4 * start + suit` of each suited run among the cards.
    #[inline]
    pub fn suited_within(&self, naturals: CardSet) -> u64 {
        five_in_a_row(naturals.0) & (self.from_level[0] * 15)
    }

    /// One bit for each entry of `ascending` that has all the ranks.
    #[inline]
    fn around_mask(&self, ranks: RankSet) -> u16 {
        let mut runs = u16::MAX;
        for rank in ranks.iter() {
            runs &= self.with_rank[rank % 16];
        }
        runs
    }

    /// The runs that include all of `ranks`, which must not be empty.
    #[inline]
    pub fn around(&self, ranks: RankSet) -> impl Iterator<Item = &RunInfo> {
        bits(self.around_mask(ranks).into())
            .map(|bit| &self.ascending[bit.trailing_zeros() as usize])
    }
}
