//! The agents that do not search. Each ranks the moves by a few rules, and plays one of the highest.

use sowstone_core::Counters;
use sowstone_core::bits::Bits;
use sowstone_core::game::{Game, GameState};
use sowstone_core::random::{Random, Seed};

use super::{Agent, AgentKind, Options};
use crate::builtin::connect::{self, Connect};
use crate::builtin::konane::{self, Konane};
use crate::search::{BestLine, LineCallback, Task};

/// A move's marks under each rule, the weightiest rule first.
type Rank = [u32; 4];

#[derive(Clone)]
pub(crate) struct RuleBook<G: Game> {
    pub(super) agent: AgentKind,
    rank: fn(&GameState<G>, G::Move) -> Rank,
    /// Otherwise the first of equal moves is played, unless `RandomTies` is set.
    draws_lots: bool,
}

pub(super) fn random<G: Game>() -> RuleBook<G> {
    RuleBook { agent: AgentKind::Random, rank: |_, _| Rank::default(), draws_lots: true }
}

/// The greedy player of McGill's course.
pub(crate) fn sowing<G: Game>() -> Vec<RuleBook<G>> {
    let rank = |state: &GameState<G>, legal| {
        let stores = state.clone().after(legal, |next| next.stores());
        [stores.map_or(0, |stores| stores.0[state.side_to_move()]), 0, 0, 0]
    };
    vec![RuleBook { agent: AgentKind::Greedy, rank, draws_lots: false }]
}

/// Hendrick's strategy player.
pub(crate) fn konane<B: Bits>() -> Vec<RuleBook<Konane<B>>> {
    let rank = |state: &GameState<Konane<B>>, legal: konane::KonaneMove| {
        let (game, position, from) = (state.game(), state.position(), u32::from(legal.from));
        let ([sides, ends], passed) =
            (game.rims(), konane::KonanePosition { mover: !position.mover, ..*position });
        let in_danger = game.jumps(&passed).any(|jump| !game.play(&passed, jump).stones.has(from));
        let next_moves = game.jump_count(&game.play(position, legal), position.mover);
        [u32::from(!(sides & ends).has(from)), in_danger.into(), next_moves, 0]
    };
    vec![RuleBook { agent: AgentKind::Strategy, rank, draws_lots: false }]
}

/// The improved random players of Baly and others.
pub(crate) fn connect<B: Bits>() -> Vec<RuleBook<Connect<B>>> {
    fn rank<B: Bits, const FORKS: bool>(
        state: &GameState<Connect<B>>,
        legal: connect::ConnectMove,
    ) -> Rank {
        let (game, position, cell) = (state.game(), state.position(), u32::from(legal.0));
        if position.own_threats.has(cell) {
            return [1, 0, 0, 0];
        }
        let next = game.play(position, legal);
        let is_safe = game.winning_drops(&next).is_empty();
        // Two threats can be played at once, or one is right above another.
        let threatens = !(game.playable(&next) & next.other_threats).is_empty();
        let forks = FORKS && is_safe && threatens && game.safe_drops(&next).is_empty();
        [false, position.other_threats.has(cell), is_safe, forks].map(u32::from)
    }
    vec![
        RuleBook { agent: AgentKind::Rules, rank: rank::<B, false>, draws_lots: true },
        RuleBook { agent: AgentKind::RulesFork, rank: rank::<B, true>, draws_lots: true },
    ]
}

pub(super) struct RulePlayer<G: Game> {
    book: RuleBook<G>,
    random: Random,
}

impl<G: Game> RulePlayer<G> {
    pub(super) fn new(book: RuleBook<G>, settings: &Options) -> Self {
        let draws_lots = book.draws_lots || settings.random_ties;
        Self { book: RuleBook { draws_lots, ..book }, random: Random::new(settings.seed()) }
    }
}

impl<G: Game> Agent<G> for RulePlayer<G> {
    fn choose(&mut self, task: &Task<G>, _: LineCallback<G::Move>) -> BestLine<G::Move> {
        let mut ranked = Vec::from_iter(
            task.choices.iter().map(|&legal| ((self.book.rank)(task.state, legal), legal)),
        );
        let highest = ranked.iter().map(|&(rank, _)| rank).max();
        ranked.retain(|&(rank, _)| Some(rank) == highest);
        let chosen = if self.book.draws_lots { self.random.pick(&ranked) } else { ranked.first() };
        BestLine {
            line: Vec::from_iter(chosen.map(|&(_, legal)| legal)),
            counters: Counters::default(),
        }
    }

    fn new_game(&mut self, seed: Seed) {
        self.random = Random::new(seed);
    }
}
