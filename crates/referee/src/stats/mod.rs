//! Match statistics: scores, Elo and SPRT. Whatever cannot be estimated is `None`, never infinite.

mod estimate;
mod joint;
mod pentanomial;
mod sprt;
#[cfg(test)]
mod tests;

pub use estimate::Estimate;
pub(crate) use joint::ratings;
pub use joint::{Duels, each_circle};
pub use pentanomial::{Pentanomial, Rating};
pub use sprt::{Hypothesis, Sprt, SprtState};

use sowstone_core::game::{Outcome, Side};

/// One player's wins, draws and losses.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, serde::Serialize)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Results {
    /// Counts a game played as `side`, and returns the half points that it earned.
    pub fn add(&mut self, outcome: Outcome, side: Side) -> usize {
        let (count, half_points) = match outcome {
            Outcome::Win(winner) if winner == side => (&mut self.wins, 2),
            Outcome::Draw => (&mut self.draws, 1),
            Outcome::Win(_) => (&mut self.losses, 0),
        };
        *count += 1;
        half_points
    }

    /// The same games from the opponent's side.
    pub fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    pub fn plus(self, more: Self) -> Self {
        Self {
            wins: self.wins + more.wins,
            draws: self.draws + more.draws,
            losses: self.losses + more.losses,
        }
    }

    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub(crate) fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The share of the points, from 0 to 1.
    pub fn score(self) -> Option<f64> {
        (self.games() > 0).then(|| self.points() / self.games() as f64)
    }
}
