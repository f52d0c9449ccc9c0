//! Players that run in this process.

use std::time::{Duration, Instant};

use sowstone_core::Info;
use sowstone_core::game::Side;
use sowstone_core::random::{Random, Seed};
use sowstone_engine::{Engine, Request};
use sowstone_referee::record::Reason;
use sowstone_referee::{Choice, Fault, Player, Turn};

pub(super) struct AgentPlayer(pub(super) Engine);

impl Player for AgentPlayer {
    fn begin_game(&mut self, seed: Seed) -> Result<(), Fault> {
        self.0.new_game_seeded(seed.0);
        Ok(())
    }

    fn choose(&mut self, turn: &Turn) -> Result<Choice, Fault> {
        let (started, mut info) = (Instant::now(), Info::default());
        let found =
            self.0.search_with(turn.board, &Request::new(turn.limits), |it| info.absorb(it));
        let found = found.map_err(|error| Fault::new(Reason::Crash, error.to_string()))?;
        let stats = Some(found.counters.into());
        Ok(Choice { as_written: None, text: found.best, spent: started.elapsed(), info, stats })
    }
}

/// Replays an earlier game until the opponent deviates, and then moves at random.
pub(super) struct Replayer<'a> {
    games: &'a [Vec<Vec<String>>; 2],
    script: Option<&'a [String]>,
    random: Random,
}

impl<'a> Replayer<'a> {
    /// `games` holds the move lists to choose from, for each side.
    pub(super) fn new(games: &'a [Vec<Vec<String>>; 2]) -> Self {
        Self { games, script: None, random: Random::new(Seed(0)) }
    }
}

impl Player for Replayer<'_> {
    fn begin_game(&mut self, seed: Seed) -> Result<(), Fault> {
        (self.script, self.random) = (None, Random::new(seed));
        Ok(())
    }

    fn choose(&mut self, turn: &Turn) -> Result<Choice, Fault> {
        let (side, random): (Side, _) = (turn.board.turn(), &mut self.random);
        let script = self
            .script
            .get_or_insert_with(|| random.pick(&self.games[side]).map_or(&[], |game| game));
        let played = turn.board.moves();
        let next = script.get(played.len()).filter(|_| script[..played.len()] == played[..]);
        let text = next.cloned().or_else(|| random.pick(&turn.board.legal_moves()).cloned());
        Ok(Choice {
            as_written: None,
            text: text.unwrap_or_default(),
            spent: Duration::ZERO,
            info: Info::default(),
            stats: None,
        })
    }
}
