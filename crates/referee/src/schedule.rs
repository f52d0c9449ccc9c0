//! Who plays whom in which game.
//!
//! Games come in pairs, one opening played from both sides. A round is one pair for each pairing,
//! all with the same opening, so a match that is cut short is still balanced.

use super::plan::MOST_GAMES;
use super::record::{GameId, GameRecord};
use super::{Pairing, Plan, Shard};

pub struct Schedule {
    pairings: Vec<[usize; 2]>,
    rounds: u64,
}

/// One game's place in the schedule.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Fixture {
    pub id: GameId,
    /// From 0.
    pub round: u64,
    /// The first and the second player, as indices into the plan's engines.
    pub engines: [usize; 2],
}

impl Schedule {
    /// `plan` must be valid.
    pub fn new(plan: &Plan) -> Self {
        let count = plan.engines.len();
        let hosts = if plan.pairing == Pairing::Gauntlet { 1 } else { count };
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
    pub fn pairs_of(&self, shard: Shard, absent: &[usize]) -> impl Iterator<Item = [Fixture; 2]> {
        let pairs = (shard.part()..=self.pairs()).step_by(shard.parts() as usize);
        let pairs = pairs.map(|pair| GameId::of_pair(pair).map(|id| self.fixture(id)));
        pairs.filter(|[first, _]| !first.engines.iter().any(|engine| absent.contains(engine)))
    }

    /// How many games [`pairs_of`](Self::pairs_of) gives.
    pub(crate) fn games_of(&self, shard: Shard, absent: &[usize]) -> u64 {
        // A shard's sequence of pairings repeats after this many pairs of the schedule.
        let period = shard.parts() * self.pairings.len() as u64;
        let within = |pairs: u64| {
            let head = Self {
                pairings: self.pairings.clone(),
                rounds: pairs / self.pairings.len() as u64,
            };
            head.pairs_of(shard, absent).count() as u64
        };
        2 * (self.pairs() / period * within(period) + within(self.pairs() % period))
    }

    /// Whether a recorded game is the one that the schedule has under its number. Where the
    /// pairings follow from the results, that is left to [`Rounds`](crate::rounds::Rounds).
    pub fn has(&self, plan: &Plan, game: &GameRecord) -> bool {
        if plan.pairing.has_rounds() {
            let [first, second] = [&game.p1, &game.p2].map(|name| plan.engine_named(name));
            return game.game == plan.game && first.and(second).is_some() && first != second;
        }
        (1..=self.pairs()).contains(&game.id.pair())
            && game.game == plan.game
            && self.fixture(game.id).engines.map(|engine| &plan.engines[engine].name)
                == [&game.p1, &game.p2]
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
            for shard in format!("1/{parts}").parse::<Shard>().unwrap().siblings() {
                let games: Vec<_> = schedule.pairs_of(shard, absent).flatten().collect();
                assert_eq!(games.len() as u64, schedule.games_of(shard, absent));
                all.extend(games);
            }
            all.sort_by_key(|fixture| fixture.id);
            assert_eq!(all, schedule.pairs_of(Shard::WHOLE, absent).flatten().collect::<Vec<_>>());
        }
    }
}
