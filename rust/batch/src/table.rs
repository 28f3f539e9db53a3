//! A hand dealt from a seed, at which bots may sit.

use std::sync::Arc;

use bigtwo_bots::{Bot, Player};
use bigtwo_core::{CardSet, Deal, Game, MAX_SEATS, Play, Rng, Rules, Seat, State, derive_seed};
use bigtwo_search::Interrupted;

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub state: State,
    pub seed: u64,
    /// The spares that each seat saw.
    pub seen: [CardSet; MAX_SEATS],
    /// With the seed they make the whole game again, which is cheaper than keeping a history.
    pub moves: Vec<CardSet>,
    /// Each seat's bot has a stream of its own.
    pub streams: [Rng; MAX_SEATS],
}

impl Table {
    /// A new hand. It reuses the room of `moves`.
    #[inline(always)]
    pub fn deal(rules: &Rules, seed: u64, mut moves: Vec<CardSet>) -> Table {
        let deal = Deal::seeded(rules, seed);
        let mut seen = [CardSet::EMPTY; MAX_SEATS];
        rules.seats().iter().for_each(|seat| seen[seat] = deal.known_to(rules, seat));
        moves.clear();
        let streams = [0, 1, 2, 3].map(|seat| Rng::new(derive_seed(seed, seat)));
        Table { state: State::new(rules, &deal), seed, seen, moves, streams }
    }

    #[inline(always)]
    pub fn play(&mut self, rules: &Rules, play: Play) {
        self.state.play_unchecked(rules, play);
        self.moves.push(play.cards());
    }

    pub fn game(&self, rules: &Arc<Rules>) -> Game {
        let mut game = Game::new(rules.clone(), Deal::seeded(rules, self.seed))
            .expect("a seed's deal is valid");
        for &cards in &self.moves {
            game.play(cards, true).expect("the moves were legal when they were made");
        }
        game
    }
}

/// The bots at one thread's tables.
pub(crate) struct Seating<'a> {
    rules: &'a Arc<Rules>,
    bots: [Option<Box<dyn Player + 'a>>; MAX_SEATS],
}

impl<'a> Seating<'a> {
    pub fn new(rules: &'a Arc<Rules>, bots: &'a [Option<Bot>; MAX_SEATS]) -> Seating<'a> {
        Seating {
            rules,
            bots: bots.each_ref().map(|bot| bot.as_ref().map(|bot| bot.player(rules))),
        }
    }

    /// The move of the bot in the seat to move; None if there is no bot there.
    #[inline(always)]
    pub fn choose(
        &mut self,
        table: &mut Table,
        seat: Seat,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Play>, Interrupted> {
        let Some(player) = &mut self.bots[seat] else { return Ok(None) };
        let sight = table.state.sight(self.rules, seat);
        if let Some(play) = player.choose_at_sight(&sight, &mut table.streams[seat]) {
            return Ok(Some(play));
        }
        let view = table.game(self.rules).view(seat);
        player.choose(&view, &mut table.streams[seat], keep_going).map(Some)
    }
}

/// How many tables make a task: few where one can take long.
pub(crate) fn tables_per_task(bots: &[Option<Bot>; MAX_SEATS]) -> usize {
    match bots.iter().flatten().map(Bot::searches).max() {
        Some(true) => 1,
        Some(false) => 32,
        None => 64,
    }
}
