//! What is found of one submission. It is stored as JSON, and says nothing of points.

use std::fmt;

use serde::{Deserialize, Serialize};
use sowstone_core::game::Side;

use crate::check::{CheckResult, Topic};
use crate::record::GameRecord;
use crate::stats::Results;

/// The version of the stored form. A file of another version is examined again.
pub(super) const FORMAT: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It was built and started.
    #[default]
    Ok,
    Unreadable,
    NoProgram,
    BuildFailed,
    CannotStart,
    /// The machine lacks something, such as a compiler.
    NotGraded,
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Assessment {
    pub(super) format: u32,
    pub(super) fingerprint: u64,
    pub status: Status,
    /// Why it gave no program, as a phrase to follow "it", and what the compiler printed.
    pub failure: Option<(String, String)>,
    /// What was decided in building it.
    pub remarks: Vec<String>,
    pub checks: Vec<CheckResult>,
    /// One for each rung that it has reached.
    pub bouts: Vec<Bout>,
    pub mistakes: Vec<Mistake>,
}

/// The games against one rung of the ladder.
#[derive(Serialize, Deserialize)]
pub struct Bout {
    pub games: Vec<GameRecord>,
}

/// One of the bot's worst moves.
#[derive(Serialize, Deserialize)]
pub struct Mistake {
    pub opponent: String,
    /// The position line before the move.
    pub line: String,
    pub played: String,
    pub better: String,
    /// The expected share of the points after the better move, and after the one played.
    pub chances: [f64; 2],
}

/// The name of the student's bot in its games, so that they say nothing of whose it is.
pub(crate) const OWN_NAME: &str = "Your bot";

impl Bout {
    pub fn results(&self) -> Results {
        let mut results = Results::default();
        for game in &self.games {
            results.add(game.result, own_side(game));
        }
        results
    }

    pub fn is_won(&self) -> bool {
        self.results().score() > Some(0.5)
    }

    pub fn forfeits(&self) -> impl Iterator<Item = &GameRecord> {
        self.games.iter().filter(|game| game.forfeited_by() == Some(own_side(game)))
    }
}

pub(super) fn own_side(game: &GameRecord) -> Side {
    Side::BOTH[usize::from(game.p2 == OWN_NAME)]
}

impl Assessment {
    /// Whether the tests of a topic were run, and none has failed.
    pub fn passes(&self, topic: Topic) -> bool {
        let mut checks = self.checks.iter().filter(|it| it.topic == topic).peekable();
        checks.peek().is_some() && checks.all(|it| !it.is_failure())
    }

    /// The place on the ladder of the highest rung that it has beaten.
    pub fn highest_rung(&self) -> Option<usize> {
        self.bouts.iter().rposition(Bout::is_won)
    }
}
