//! What a solver has proven about a position, as it is printed and read back.

use std::fmt;

use serde::{Serialize, Serializer};
use sowstone_core::Verdict;
use sowstone_search::solve::Bounds;

/// The value of a position or of a move, for the side to move. It prints as `sowstone solve` does.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum ExactValue {
    /// In Connect N, 0 for a draw, and otherwise higher the sooner the win. In a sowing game, the
    /// net seeds that are still to be won.
    Score(i32),
    /// Who wins, if the question was weak or the game has no finer score.
    Verdict(Verdict),
    /// The solver gave up first.
    Unknown,
    /// The score reaches the question's goal, and is this or more.
    AtLeast(i32),
    /// The score misses the question's goal, and is this or less.
    AtMost(i32),
}

impl ExactValue {
    /// Reads a value as it is printed.
    #[doc(hidden)]
    pub fn parse(word: &str) -> Option<Self> {
        let score = |text: &str| text.parse().ok().filter(|it: &i32| it.unsigned_abs() < 255);
        let verdicts = [Verdict::Win, Verdict::Loss, Verdict::Draw].map(Self::Verdict);
        let mut words = verdicts.into_iter().chain([Self::Unknown]);
        match word.split_at_checked(2) {
            Some((">=", bound)) => score(bound).map(Self::AtLeast),
            Some(("<=", bound)) => score(bound).map(Self::AtMost),
            _ => score(word)
                .map(Self::Score)
                .or(words.find(|it| word.eq_ignore_ascii_case(&it.to_string()))),
        }
    }

    /// What it says of the final score, of which `banked` is won already.
    pub(crate) fn bounds(self, banked: i32) -> Bounds {
        match self {
            Self::Score(score) => Bounds::exactly(score + banked),
            Self::AtLeast(score) => Bounds { lower: score + banked, ..Bounds::ANY },
            Self::AtMost(score) => Bounds { upper: score + banked, ..Bounds::ANY },
            Self::Verdict(Verdict::Win) => Bounds { lower: 1, ..Bounds::ANY },
            Self::Verdict(Verdict::Loss) => Bounds { upper: -1, ..Bounds::ANY },
            Self::Verdict(Verdict::Draw) => Bounds::exactly(0),
            Self::Unknown => Bounds::ANY,
        }
    }
}

impl fmt::Display for ExactValue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Score(score) => score.fmt(out),
            Self::Verdict(verdict) => verdict.fmt(out),
            Self::Unknown => out.write_str("unknown"),
            Self::AtLeast(score) => write!(out, ">={score}"),
            Self::AtMost(score) => write!(out, "<={score}"),
        }
    }
}

impl Serialize for ExactValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Score(score) => serializer.serialize_i32(score),
            _ => serializer.collect_str(self),
        }
    }
}
