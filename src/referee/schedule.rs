//! Who plays whom in which game.
//!
//! Games come in pairs, one opening played from both sides. A round is one pair for each pairing,
//! all with the same opening, so a match that is cut short is still balanced.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::plan::MOST_GAMES;
use super::record::{GameId, GameRecord};
use super::{Format, Plan};
use crate::base::text::{number, quote};

pub(crate) struct Schedule {
    pairings: Vec<[usize; 2]>,
    rounds: u64,
}

/// One game's place in the schedule.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Fixture {
    pub(crate) id: GameId,
    /// From 0.
    pub(crate) round: u64,
    /// Who moves first and who second, as places in the list of engines.
    pub(crate) engines: [usize; 2],
}

impl Schedule {
    /// `plan` must be valid.
    pub(crate) fn new(plan: &Plan) -> Self {
        let count = plan.engines.len();
        let hosts = if plan.pairing == Format::Gauntlet { 1 } else { count };
        let pairings =
            (0..hosts).flat_map(|host| (host + 1..count).map(move |guest| [host, guest]));
        Self { pairings: pairings.collect(), rounds: plan.games.unwrap_or(MOST_GAMES) / 2 }
    }

    fn pairs(&self) -> u64 {
        self.rounds * self.pairings.len() as u64
    }

    fn fixture(&self, id: GameId) -> Fixture {
        let (index, pairings) = (id.pair() - 1, self.pairings.len() as u64);
        let [host, guest] = self.pairings[(index % pairings) as usize];
        Fixture {
            id,
            round: index / pairings,
            engines: if id.is_return_game() { [guest, host] } else { [host, guest] },
        }
    }

    /// The pairs of a shard in order, without those of `absent` engines.
    pub(crate) fn pairs_of(
        &self,
        shard: Shard,
        absent: &[usize],
    ) -> impl Iterator<Item = [Fixture; 2]> {
        let pairs = (shard.part..=self.pairs()).step_by(shard.parts as usize);
        let pairs = pairs.map(|pair| GameId::of_pair(pair).map(|id| self.fixture(id)));
        pairs.filter(|[first, _]| !first.engines.iter().any(|engine| absent.contains(engine)))
    }

    /// How many games [`pairs_of`](Self::pairs_of) gives.
    pub(crate) fn games_of(&self, shard: Shard, absent: &[usize]) -> u64 {
        // The pairings that a shard gets come round again after this many pairs of the schedule.
        let period = shard.parts * self.pairings.len() as u64;
        let within = |pairs: u64| {
            let head = Self {
                pairings: self.pairings.clone(),
                rounds: pairs / self.pairings.len() as u64,
            };
            head.pairs_of(shard, absent).count() as u64
        };
        2 * (self.pairs() / period * within(period) + within(self.pairs() % period))
    }

    /// Whether a recorded game is the one that the schedule has under its number.
    pub(crate) fn has(&self, plan: &Plan, game: &GameRecord) -> bool {
        (1..=self.pairs()).contains(&game.id.pair())
            && game.game == plan.game
            && self.fixture(game.id).engines.map(|engine| &plan.engines[engine].name)
                == [&game.p1, &game.p2]
    }
}

/// One of several parts of a match, written `I/N`. Pairs are dealt to the parts in turn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Shard {
    part: u64,
    parts: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { part: 1, parts: 1 };
    const MOST_PARTS: u64 = 100_000;

    /// All the parts of which this is one.
    pub(crate) fn siblings(self) -> impl Iterator<Item = Self> {
        (1..=self.parts).map(move |part| Self { part, ..self })
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shard = text
            .split_once('/')
            .and_then(|(part, parts)| Some(Self { part: number(part)?, parts: number(parts)? }));
        shard
            .filter(|shard| {
                (1..=shard.parts).contains(&shard.part) && shard.parts <= Self::MOST_PARTS
            })
            .ok_or_else(|| {
                format!(
                    "bad shard {}: write I/N with I from 1 to N, and N up to {}",
                    quote(text),
                    Self::MOST_PARTS
                )
            })
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.part, self.parts)
    }
}

/// A set of games, at about a bit each.
#[derive(Default)]
pub(crate) struct GameSet(HashMap<u64, u64>);

impl GameSet {
    /// Returns whether the game is new.
    pub(crate) fn insert(&mut self, id: GameId) -> bool {
        let is_new = !self.contains(id);
        *self.0.entry(id.0 / 64).or_default() |= 1 << (id.0 % 64);
        is_new
    }

    pub(crate) fn contains(&self, id: GameId) -> bool {
        self.0.get(&(id.0 / 64)).is_some_and(|word| word >> (id.0 % 64) & 1 == 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_divide_the_games_and_count_them_rightly() {
        let schedule =
            Schedule { pairings: vec![[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]], rounds: 7 };
        for (parts, absent) in [(1, &[][..]), (4, &[]), (4, &[2]), (5, &[0]), (50, &[3])] {
            let mut all = Vec::new();
            for shard in (Shard { part: 1, parts }).siblings() {
                let games: Vec<_> = schedule.pairs_of(shard, absent).flatten().collect();
                assert_eq!(games.len() as u64, schedule.games_of(shard, absent));
                all.extend(games);
            }
            all.sort_by_key(|fixture| fixture.id);
            assert_eq!(all, schedule.pairs_of(Shard::WHOLE, absent).flatten().collect::<Vec<_>>());
        }
    }
}
