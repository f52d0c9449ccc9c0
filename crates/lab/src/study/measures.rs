//! The statistics that studies take from a match, from its first contender's point of view.

use std::cmp::Ordering;

use sowstone_core::game::{LineError, Side};
use sowstone_core::text::decimals;
use sowstone_engine::Entry;
use sowstone_referee::record::{GameRecord, MoveStats};
use sowstone_referee::report::{Measure, Reading, SCORE, Spacing, with_interval};
use sowstone_referee::stats::Estimate;
use sowstone_search::eval::weights::Weights;

use crate::arena::{self, Played};

pub(super) const fn charted(key: &'static str, label: &'static str, spacing: Spacing) -> Measure {
    Measure { key, label, chart: Some(spacing), is_timing: false }
}

pub(super) const fn tabled(key: &'static str, label: &'static str) -> Measure {
    Measure { key, label, chart: None, is_timing: false }
}

pub(super) const NODES: Measure = charted("nodes", "nodes a game", Spacing::Log);
pub(super) const MOVE_TIME: Measure =
    Measure { is_timing: true, ..charted("ms", "ms a move", Spacing::Log) };

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Contender,
    Opponent,
}

impl Played {
    pub(super) fn reading(&self, measure: Measure, ours: Estimate) -> Reading {
        Reading { measure, ours, games: self.games.len() as u64, published: None }
    }

    pub(super) fn scored(&self) -> Reading {
        self.reading(SCORE, self.score())
    }

    pub(super) fn share(&self, measure: Measure, count: u64) -> Reading {
        let games = self.games.len() as f64;
        self.reading(measure, Estimate::percent(count as f64 / games, games))
    }

    /// The score of whoever moved second, whichever contender that was.
    pub(super) fn second_player(&self, measure: Measure) -> Reading {
        self.reading(measure, arena::score(self.tally.first_player.pairs.reversed()))
    }

    /// Applies `sample` to each game and the first contender's side in it, and drops the `None`s.
    pub(super) fn samples(&self, sample: impl Fn(&GameRecord, Side) -> Option<f64>) -> Vec<f64> {
        self.sides().filter_map(|(game, side)| sample(game, side)).collect()
    }

    /// The mean over the games of `sample`, which gets the first contender's moves in one game.
    pub(super) fn per_game(
        &self,
        game: &Entry,
        measure: Measure,
        sample: impl Fn(&[MoveStats]) -> Option<f64>,
    ) -> Option<Reading> {
        self.per_game_of(game, Role::Contender, measure, sample)
    }

    pub(super) fn per_game_of(
        &self,
        game: &Entry,
        role: Role,
        measure: Measure,
        sample: impl Fn(&[MoveStats]) -> Option<f64>,
    ) -> Option<Reading> {
        let rules = game.board();
        let samples = self.samples(|record, side| {
            let mut own = Vec::new();
            let replayed = record.replay::<LineError>(&rules, |ply, _| {
                own.extend(ply.stats.filter(|_| (ply.side == side) == (role == Role::Contender)));
                Ok(())
            });
            replayed.ok().and_then(|_| sample(&own))
        });
        Some(self.reading(measure, Estimate::mean(&samples)?))
    }

    pub(super) fn move_time(&self, game: &Entry) -> Option<Reading> {
        self.per_game(game, MOVE_TIME, time_a_move)
    }
}

pub(super) fn time_a_move(moves: &[MoveStats]) -> Option<f64> {
    mean(moves, |stats| Some(stats.ms))
}

/// The sum of `number` over the moves that report it, or `None` if none does.
pub(super) fn total(
    moves: &[MoveStats],
    number: impl Fn(&MoveStats) -> Option<u64>,
) -> Option<f64> {
    moves.iter().filter_map(number).map(|number| number as f64).reduce(|sum, number| sum + number)
}

pub(super) fn mean(moves: &[MoveStats], number: impl Fn(&MoveStats) -> Option<f64>) -> Option<f64> {
    Estimate::mean(&Vec::from_iter(moves.iter().filter_map(number))).map(|mean| mean.value)
}

pub(super) fn is_ahead(score: Estimate) -> bool {
    score.low > 50.0
}

/// A clause that says who is the stronger, if the score shows it.
pub(super) fn verdict(one: &str, score: Estimate, other: &str) -> String {
    let verb = match score.compare(Estimate::exactly(50.0)) {
        Ordering::Greater => "beats",
        Ordering::Less => "loses to",
        Ordering::Equal => "shows no clear difference from",
    };
    format!("{one} {verb} {other}, with a score of {}", with_interval(score))
}

/// The tunable weights as text: each term's name and value.
pub(super) fn listing(weights: &Weights) -> String {
    let tuned = weights.terms.iter().filter(|term| term.range.is_some());
    let terms = tuned.flat_map(|term| {
        term.weight
            .numbers()
            .into_iter()
            .map(|number| format!("{} {}", term.name, decimals(number, 2)))
    });
    Vec::from_iter(terms).join(", ")
}
