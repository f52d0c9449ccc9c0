//! Scores and proven results.

use std::fmt;

use serde::Serialize;

/// A position's score for the side to move.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Score {
    /// An estimate in cp, the protocol's centipawns. A clear lead is a few hundred.
    Cp(i32),
    /// The game is won in this many plies, or lost if it is negative.
    Mate(i32),
}

/// A proven result for the side to move.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The side to move wins against any defence.
    Win,
    /// The side to move loses against best play.
    Loss,
    /// Best play by both sides draws.
    Draw,
}

impl Verdict {
    /// The result that an exact score stands for: a win above 0, and a loss below.
    #[inline]
    pub fn of_sign(score: i32) -> Self {
        [Self::Loss, Self::Draw, Self::Win][(score.signum() + 1) as usize]
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Draw => "draw",
        })
    }
}
