//! Anything that can take a seat: a built-in bot with its settings, or a user's own.

use std::sync::Arc;

use bigtwo_core::{Game, MAX_SEATS, Rules};

use crate::neural::Weights;
use crate::player::Checked;
use crate::policy::Caution;
use crate::registry::Method;
use crate::search::{Search, Tuning};
use crate::{Aim, BOTS, Budget, Entry, Evaluator, Player, PolicyPlayer, Seated, Stopped};

type MakePlayer = dyn Fn(&Arc<Rules>) -> Box<dyn Player> + Send + Sync;
type MakeEvaluator = dyn Fn(&Arc<Rules>) -> Box<dyn Evaluator> + Send + Sync;

/// A user's scoring function: each seat's payoff in a finished game.
pub type Scorer = dyn Fn(&Game) -> Result<[i64; MAX_SEATS], Stopped> + Send + Sync;

#[derive(Clone)]
enum Kind {
    BuiltIn(&'static Entry),
    Player(Arc<MakePlayer>),
    /// With the temperature that it plays at.
    Evaluator(Arc<MakeEvaluator>, f32),
}

/// A factory for players. It serves any rules, and each thread makes a player of its own.
#[derive(Clone)]
pub struct Bot {
    kind: Kind,
    batch_size: Option<usize>,
    is_single_threaded: bool,
    pub(crate) aim: Aim,
    pub(crate) budget: Budget,
    pub(crate) scorer: Option<Arc<Scorer>>,
    weights: Option<Arc<Weights>>,
    network: Option<Arc<Bot>>,
}

impl Bot {
    fn of(kind: Kind) -> Bot {
        Bot {
            kind,
            batch_size: None,
            is_single_threaded: false,
            aim: Aim::default(),
            budget: Budget::simulations(0),
            scorer: None,
            weights: None,
            network: None,
        }
    }

    /// The built-in bot of that name, playing for the payoff with its usual budget.
    pub fn named(name: &str) -> Option<Bot> {
        let entry = BOTS.iter().find(|entry| entry.name == name)?;
        let bot = Bot::of(Kind::BuiltIn(entry));
        Some(Bot { budget: entry.budget().unwrap_or(bot.budget), ..bot })
    }

    /// A bot whose players are made by `make`.
    pub fn from_player<P: Player + 'static>(
        make: impl Fn(&Arc<Rules>) -> P + Send + Sync + 'static,
    ) -> Bot {
        Bot::of(Kind::Player(Arc::new(move |rules| Box::new(make(rules)))))
    }

    /// A bot that makes an evaluator's best move or, at a temperature above 0, draws one.
    pub fn from_evaluator<E: Evaluator + 'static>(
        make: impl Fn(&Arc<Rules>) -> E + Send + Sync + 'static,
        temperature: f32,
    ) -> Bot {
        Bot::of(Kind::Evaluator(Arc::new(move |rules| Box::new(make(rules))), temperature))
    }

    /// The same bot, asked about up to so many tables at once, and never about a forced move.
    pub fn with_batch_size(self, tables: usize) -> Bot {
        Bot { batch_size: Some(tables.max(1)), ..self }
    }

    /// The same bot, asked only on the thread that started the run.
    pub fn single_threaded(self) -> Bot {
        Bot { is_single_threaded: true, ..self }
    }

    /// The same bot, playing for this aim.
    pub fn with_aim(self, aim: Aim) -> Bot {
        Bot { aim, ..self }
    }

    /// The same bot, with this budget for a decision if it searches.
    pub fn with_budget(self, budget: Budget) -> Bot {
        Bot { budget, ..self }
    }

    /// The same bot, with these weights if it [takes any](Entry::takes_weights).
    pub fn with_weights(self, weights: Arc<Weights>) -> Bot {
        Bot { weights: Some(weights), ..self }
    }

    /// The same bot, whose search plays for this function in place of the rules' scoring.
    pub fn with_scorer(self, scorer: Arc<Scorer>) -> Bot {
        Bot { scorer: Some(scorer), ..self }
    }

    /// The same search, with another bot's evaluator as its prior, its model of the other seats and
    /// the player of its rollouts. None if this bot does not search, or `network` has no evaluator.
    pub fn with_network(self, network: Bot) -> Option<Bot> {
        let fits = self.searches() && !matches!(network.kind, Kind::Player(_));
        fits.then_some(Bot { network: Some(Arc::new(network)), ..self })
    }

    pub(crate) fn weights(&self) -> &Weights {
        self.weights.as_ref().unwrap_or_else(|| Weights::shipped())
    }

    fn entry(&self) -> Option<&'static Entry> {
        match self.kind {
            Kind::BuiltIn(entry) => Some(entry),
            _ => None,
        }
    }

    /// Its name in [`BOTS`], if it is built in.
    pub fn name(&self) -> Option<&'static str> {
        self.entry().map(|entry| entry.name)
    }

    /// What it may spend on a decision, if it searches.
    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// Whether it plays as [`Choices::random`](bigtwo_core::Choices::random) does.
    pub fn is_random(&self) -> bool {
        self.name() == Some(crate::baselines::RANDOM.name)
    }

    /// Whether its tables must keep their turns.
    pub fn reads_history(&self) -> bool {
        self.entry().is_none_or(|entry| entry.reads_history)
    }

    /// Whether it searches, so that a move can take long.
    pub fn searches(&self) -> bool {
        self.entry().is_some_and(|entry| entry.budget().is_some())
    }

    /// Whether it must be asked on the thread that started the run.
    pub fn is_single_threaded(&self) -> bool {
        self.evaluated_by().is_single_threaded
    }

    /// See [`Seated::batch_size`].
    pub fn batch_size(&self) -> Option<usize> {
        match (self.evaluated_by().batch_size, self.tuning(self.budget.simulations)) {
            // A search evaluates one row for each chain of each position.
            (Some(rows), Some(tuning)) => Some(rows.div_ceil(tuning.mixing.chains)),
            (rows, _) => rows,
        }
    }

    /// The bot whose evaluator it uses: its network, or itself.
    pub(crate) fn evaluated_by(&self) -> &Bot {
        self.network.as_deref().unwrap_or(self)
    }

    /// The most positions that its evaluator takes at once.
    pub fn evaluator_batch_size(&self) -> Option<usize> {
        self.evaluated_by().batch_size
    }

    /// The temperature that its evaluator plays at.
    pub(crate) fn temperature(&self) -> f32 {
        match self.evaluated_by().kind {
            Kind::Evaluator(_, temperature) => temperature,
            _ => f32::from(self.evaluated_by().is_random()),
        }
    }

    /// None for a bot that was made [from a player](Bot::from_player).
    pub(crate) fn evaluator<'a>(
        &'a self,
        rules: &'a Arc<Rules>,
    ) -> Option<Box<dyn Evaluator + 'a>> {
        let bot = self.evaluated_by();
        match &bot.kind {
            Kind::BuiltIn(entry) => Some((entry.evaluator)(bot, rules)),
            Kind::Evaluator(make, _) => Some(make(rules)),
            Kind::Player(_) => None,
        }
    }

    /// None unless it searches.
    pub(crate) fn tuning(&self, simulations: u64) -> Option<Tuning> {
        let Method::Search(_, tuning) = self.entry()?.method else { return None };
        let tuning = match self.network {
            Some(_) => Tuning::for_any_network(simulations),
            None => tuning(simulations),
        };
        Some(if self.scorer.is_some() { tuning.for_own_scoring(simulations) } else { tuning })
    }

    /// How it plays with no search. None for a bot that was made [from a player](Bot::from_player).
    pub fn policy<'a>(&'a self, rules: &'a Arc<Rules>) -> Option<PolicyPlayer<'a>> {
        let caution = match self.evaluated_by().entry().map(|entry| entry.method) {
            Some(Method::Policy(caution)) => caution,
            Some(Method::Search(..)) => Caution::KeepWins,
            Some(Method::Baseline(_)) | None => Caution::None,
        };
        let (evaluator, temperature) = (self.evaluator(rules)?, self.temperature());
        let (scores, listed) = Default::default();
        Some(PolicyPlayer { rules, evaluator, caution, temperature, scores, listed })
    }

    /// A player for these rules. Making one costs more than a move, so keep one for each thread.
    pub fn seated<'a>(&'a self, rules: &'a Arc<Rules>) -> Seated<'a> {
        let player: Box<dyn Player> = match (&self.kind, Search::new(self, rules)) {
            (_, Some(search)) => Box::new(search),
            (Kind::Player(make), _) => make(rules),
            (Kind::BuiltIn(Entry { method: Method::Baseline(make), .. }), _) => make(),
            _ => Box::new(self.policy(rules).expect("every other bot has an evaluator")),
        };
        let (is_own, batch_size) = (self.evaluated_by().entry().is_none(), self.batch_size());
        let player = if is_own { Box::new(Checked(player)) } else { player };
        // `random` draws a word even for a forced move, as the loop for random play does.
        let hears_forced =
            batch_size.is_none() && (matches!(self.kind, Kind::Player(_)) || self.is_random());
        Seated { hears_forced, ..Seated::new(player, batch_size) }
    }
}
