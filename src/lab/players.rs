//! The players that need no process of their own.

use std::time::{Duration, Instant};

use sowstone_core::Info;
use sowstone_core::game::Side;
use sowstone_core::random::{Random, Seed};

use crate::agent::Options;
use crate::catalog::{Request, Searcher};
use crate::protocol::Stats;
use crate::referee::record::Reason;
use crate::referee::{Choice, Fault, Player, Turn};
use sowstone_search::Signals;

pub(super) struct AgentPlayer<'a> {
    pub(super) searcher: Box<dyn Searcher>,
    pub(super) settings: &'a Options,
}

impl Player for AgentPlayer<'_> {
    fn begin_game(&mut self, seed: Seed) -> Result<(), Fault> {
        self.searcher.new_game(self.settings.seed.unwrap_or(seed));
        Ok(())
    }

    fn choose(&mut self, turn: &Turn) -> Result<Choice, Fault> {
        let (started, signals, mut info) =
            (Instant::now(), &Signals::with_clock_running(), Info::default());
        let request = Request {
            board: turn.board,
            limits: &turn.limits,
            search_moves: "",
            signals,
            settings: self.settings,
            trace: None,
        };
        let answer = self.searcher.think(&request, &mut |news, _| info.absorb(&news));
        let answer = answer.map_err(|error| Fault::new(Reason::Crash, error.to_string()))?;
        let text = answer.line.into_iter().next().unwrap_or_default();
        Ok(Choice {
            text,
            spent: started.elapsed(),
            info,
            stats: Some(Stats::from(answer.counters)),
        })
    }
}

/// Repeats the moves of an earlier game for as long as the other side does.
pub(super) struct Parrot<'a> {
    games: &'a [Vec<Vec<String>>; 2],
    script: Option<&'a [String]>,
    random: Random,
}

impl<'a> Parrot<'a> {
    /// It has some games for each side.
    pub(super) fn new(games: &'a [Vec<Vec<String>>; 2]) -> Self {
        Self { games, script: None, random: Random::new(Seed(0)) }
    }
}

impl Player for Parrot<'_> {
    fn begin_game(&mut self, seed: Seed) -> Result<(), Fault> {
        (self.script, self.random) = (None, Random::new(seed));
        Ok(())
    }

    fn choose(&mut self, turn: &Turn) -> Result<Choice, Fault> {
        let (side, random): (Side, _) = (turn.board.side_to_move(), &mut self.random);
        let script = self
            .script
            .get_or_insert_with(|| random.pick(&self.games[side]).map_or(&[], |game| game));
        let played = turn.board.split_moves(&turn.line.moves);
        let next = script.get(played.len()).filter(|_| script[..played.len()] == played[..]);
        let text = next.cloned().or_else(|| random.pick(&turn.board.legal_moves()).cloned());
        Ok(Choice {
            text: text.unwrap_or_default(),
            spent: Duration::ZERO,
            info: Info::default(),
            stats: None,
        })
    }
}
