//! Measures a player against perfect play: how often its move throws away a win or a draw.

mod draw;
mod file;

use rayon::prelude::*;
use sowstone_core::Verdict;
use sowstone_core::random::Seed;
use sowstone_engine::Board;
use sowstone_referee::Plan;
use sowstone_referee::game_loop::GameInProgress;
use sowstone_referee::process::Launcher;

pub use self::draw::{Drawing, Stage};
use crate::LabError;
use crate::contender::Contender;

/// Positions with the moves that keep their results.
pub struct Yardstick {
    rules: Board,
    trials: Vec<Trial>,
}

struct Trial {
    board: Board,
    /// The result after each legal move, for the side that makes it.
    moves: Vec<(String, Verdict)>,
}

fn points(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Loss => 0,
        Verdict::Draw => 1,
        Verdict::Win => 2,
    }
}

impl Trial {
    fn result(&self) -> Verdict {
        let results = self.moves.iter().map(|&(_, result)| result);
        results.max_by_key(|&it| points(it)).unwrap_or(Verdict::Loss)
    }

    fn keeping_moves(&self) -> impl Iterator<Item = &String> {
        let best = self.result();
        self.moves.iter().filter(move |(_, result)| *result == best).map(|(text, _)| text)
    }
}

impl Yardstick {
    pub fn rules(&self) -> &Board {
        &self.rules
    }

    pub fn positions(&self) -> usize {
        self.trials.len()
    }

    /// The number of positions in which the player's move throws the result away. Each is a new game.
    /// Our own agents get no solver, book or endgame tables.
    pub fn mistakes(
        &self,
        contender: &Contender,
        launcher: Option<&Launcher>,
    ) -> Result<usize, LabError> {
        let contender =
            contender.clone().adjusted(|options| options.lab_mut().searches_only = true);
        let (entrant, engines) = (&contender.entrant, vec![contender.entrant.clone()]);
        let plan = Plan { game: self.rules.spec(), engines, ..Plan::default() };
        let is_mistake = self.trials.par_iter().enumerate().map_init(
            || contender.player(self.rules.entry(), (&plan, entrant), launcher),
            |player, (at, trial)| {
                let player = player.as_mut().map_err(|error| error.clone())?;
                let mut game =
                    GameInProgress::new(trial.board.clone(), [entrant.limit; 2], plan.margin());
                let begun = player.begin_game(Seed(1).derive(at as u64));
                let choice = begun.and_then(|()| game.take_turn(|turn| player.choose(turn)));
                let played =
                    choice.map_err(|fault| format!("{} {}", entrant.name, fault.deed))?.text;
                player.end_game();
                Ok(usize::from(trial.keeping_moves().all(|text| *text != played)))
            },
        );
        is_mistake.sum()
    }
}
