//! The lines of a record file (JSON Lines). Readers ignore unknown fields and reasons.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Plan, Shard};
use sowstone_core::game::{LineError, Outcome, Side, Start};
use sowstone_engine::Board;

/// The version of the format that is written.
pub const FORMAT: u32 = 1;

/// The first line.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename = "match")]
pub struct Header {
    pub format: u32,
    /// The version of the referee that began the file.
    pub sowstone: String,
    #[serde(flatten)]
    pub plan: Plan,
    /// The part of the match that the file holds, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absent: Vec<EngineFailure>,
    /// Whether the file is one game that was saved from a board, and not a match.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub single_game: bool,
}

impl Header {
    pub fn new(plan: Plan, shard: Option<Shard>) -> Self {
        Self {
            format: FORMAT,
            sowstone: env!("CARGO_PKG_VERSION").into(),
            plan,
            shard,
            absent: Vec::new(),
            single_game: false,
        }
    }
}

/// An engine's failure to start or to move. A record's header lists the engines that failed to
/// start, whose games were left out.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct EngineFailure {
    pub name: String,
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
}

/// A game's number in the whole schedule, from 1. Games 1 and 2 are the first pair.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
pub struct GameId(pub u64);

impl GameId {
    pub(crate) fn of_pair(pair: u64) -> [Self; 2] {
        [Self(2 * pair - 1), Self(2 * pair)]
    }

    /// The number of its pair, from 1.
    pub fn pair(self) -> u64 {
        self.0.div_ceil(2)
    }

    /// Whether it is the second game of its pair, with colours reversed.
    pub fn is_return_game(self) -> bool {
        self.0.is_multiple_of(2)
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename = "game")]
pub struct GameRecord {
    pub id: GameId,
    pub pair: u64,
    pub game: String,
    pub p1: String,
    pub p2: String,
    /// `startpos` or `fen F`.
    pub start: String,
    /// All moves, including the opening's.
    pub moves: Vec<String>,
    pub opening_plies: usize,
    /// One for each move after the opening.
    #[serde(default)]
    pub stats: Vec<MoveStats>,
    /// Each side's CPU time in this game, where the system tells it.
    #[serde(default, skip_serializing_if = "are_unknown")]
    pub cpu_ms: [Option<u64>; 2],
    #[serde(with = "outcome_word")]
    pub result: Outcome,
    pub reason: Reason,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stores: Option<[u32; 2]>,
    /// The last lines of a forfeiting engine's stderr.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
}

fn are_unknown(times: &[Option<u64>; 2]) -> bool {
    *times == [None; 2]
}

impl GameRecord {
    pub fn player(&self, side: Side) -> &str {
        [&self.p1, &self.p2][side]
    }

    /// Replays the game under `rules`, and passes `watch` each move with the board after it.
    pub fn replay<E: From<LineError>>(
        &self,
        rules: &Board,
        mut watch: impl FnMut(Ply, &Board) -> Result<(), E>,
    ) -> Result<Board, E> {
        let mut board = rules.at(&self.start().into())?;
        for (index, text) in self.moves.iter().enumerate() {
            let (number, side) = (index + 1, board.turn());
            board.push(text).map_err(|cause| board.refusal(text, number, cause))?;
            let stats =
                index.checked_sub(self.opening_plies).and_then(|index| self.stats.get(index));
            watch(Ply { number, side, text, stats }, &board)?;
        }
        Ok(board)
    }

    /// A warning, if the game's result does not follow from its moves.
    pub fn contradiction(&self, rules: &Board) -> Option<String> {
        let cause = match self.replay::<LineError>(rules, |_, _| Ok(())) {
            Ok(end) => self.contradiction_at(&end)?,
            Err(error) => error.to_string(),
        };
        Some(format!(
            "game {} is recorded as {} ({}), but {cause}",
            self.id,
            self.result.word(),
            self.reason
        ))
    }

    fn contradiction_at(&self, end: &Board) -> Option<String> {
        let stores = end.stores().map(|stores| stores.0);
        // Before the first move, either side can fail to get ready.
        let has_begun = self.moves.len() > self.opening_plies;
        Some(match (end.result(), self.reason) {
            (Some(result), reason) if result != self.result || reason != Reason::Rules => {
                format!("its moves end in {} by the rules", result.word())
            }
            (None, Reason::Rules) => "its moves do not end the game".into(),
            (None, Reason::Other) => return None,
            (None, _) if self.result == Outcome::Draw => "a forfeit is never a draw".into(),
            (None, _) if has_begun && self.result == Outcome::Win(end.turn()) => {
                "the side that forfeited was not to move".into()
            }
            _ => {
                let [first, second] =
                    stores.filter(|_| self.stores.is_some() && self.stores != stores)?;
                format!("its moves give the stores {first} and {second}, not the recorded ones")
            }
        })
    }

    pub fn start(&self) -> Start {
        match self.start.split_once(' ') {
            None if self.start.eq_ignore_ascii_case("startpos") => Start::Initial,
            Some((word, fen)) if word.eq_ignore_ascii_case("fen") => Start::Fen(fen.into()),
            // Treated as a FEN, so that the FEN parser reports the error.
            _ => Start::Fen(self.start.clone()),
        }
    }

    /// The side that lost by a fault, if one did.
    pub(crate) fn forfeited_by(&self) -> Option<Side> {
        match self.result {
            Outcome::Win(winner) if !matches!(self.reason, Reason::Rules | Reason::Other) => {
                Some(!winner)
            }
            _ => None,
        }
    }
}

/// One move of a recorded game.
pub struct Ply<'a> {
    /// From 1.
    pub number: usize,
    pub side: Side,
    pub text: &'a str,
    /// `None` for a move of the opening.
    pub stats: Option<&'a MoveStats>,
}

/// Statistics of one move. The referee measures the time; the engine reports the rest.
#[derive(Clone, Copy, PartialEq, Debug, Default, Serialize, Deserialize)]
pub struct MoveStats {
    #[serde(default)]
    pub ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cp: Option<i32>,
    /// The mate score, in plies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mate: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evals: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cutoffs: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branching: Option<f64>,
}

/// Why a game ended.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Rules,
    IllegalMove,
    Time,
    Crash,
    Stall,
    /// A reason from a later version, or a fault that only `check` looks for.
    #[serde(other)]
    Other,
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

mod outcome_word {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use sowstone_core::game::Outcome;

    pub(super) fn serialize<S: Serializer>(outcome: &Outcome, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(outcome.word())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Outcome, D::Error> {
        let word = String::deserialize(input)?;
        let outcome = Outcome::ALL.into_iter().find(|outcome| outcome.word() == word);
        outcome.ok_or_else(|| D::Error::custom("a result is p1win, p2win or draw"))
    }
}
