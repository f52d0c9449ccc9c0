//! The running counts of a match. They do not depend on the order in which games arrive.

use std::collections::{BTreeMap, HashMap, HashSet};

use sowstone_core::game::{LineError, Side};
use sowstone_core::hash;
use sowstone_engine::Board;

use super::record::{GameId, GameRecord, MoveStats, Reason};
use super::rounds::Rounds;
use super::stats::{Duels, Pentanomial, Results};

/// How many forfeited games are kept in full for each engine, unless `wants_all_evidence` is set.
const EVIDENCE: usize = 10;

pub struct Tally {
    pub players: Vec<PlayerTally>,
    /// Keyed by the two players' indices, the lower first, and counted from its point of view.
    duels: BTreeMap<[usize; 2], Duel>,
    /// All results, from the point of view of whoever moved first.
    pub first_player: Duel,
    /// How many games duplicate an earlier game between the same two engines, move for move.
    pub repeats: u64,
    /// The results by round, in a tournament that has rounds.
    pub rounds: Option<Rounds>,
    seen: HashSet<u64>,
    /// For each pair with one game so far: the half points of the lower-indexed player and of the
    /// first mover.
    unpaired: HashMap<(usize, u64), [usize; 2]>,
    /// The index of the current match in a pool, since each match numbers its own games.
    source: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Duel {
    pub results: Results,
    pub pairs: Pentanomial,
}

#[derive(Default)]
pub struct PlayerTally {
    pub name: String,
    pub(crate) forfeits: BTreeMap<Reason, u64>,
    /// The records of this player's earliest forfeits.
    pub(crate) evidence: BTreeMap<(usize, GameId), GameRecord>,
    pub wants_all_evidence: bool,
    pub effort: MoveTotals,
}

/// Sums over an engine's moves.
#[derive(Clone, Copy, Default)]
pub struct MoveTotals {
    pub moves: u64,
    pub millis: f64,
    pub(crate) longest_millis: f64,
    /// A sum and the number of moves that reported it.
    pub depth: (f64, u64),
    pub nodes: (f64, u64),
    /// The time of the moves that reported their nodes.
    pub(crate) searching_millis: f64,
}

impl MoveTotals {
    fn add(&mut self, stats: &MoveStats) {
        self.moves += 1;
        self.millis += stats.ms;
        self.longest_millis = self.longest_millis.max(stats.ms);
        if let Some(depth) = stats.depth {
            self.depth = (self.depth.0 + depth as f64, self.depth.1 + 1);
        }
        if let Some(nodes) = stats.nodes {
            self.nodes = (self.nodes.0 + nodes as f64, self.nodes.1 + 1);
            self.searching_millis += stats.ms;
        }
    }
}

impl Tally {
    pub fn new(names: impl IntoIterator<Item = String>) -> Self {
        Self {
            players: names
                .into_iter()
                .map(|name| PlayerTally { name, ..PlayerTally::default() })
                .collect(),
            duels: BTreeMap::new(),
            first_player: Duel::default(),
            repeats: 0,
            rounds: None,
            seen: HashSet::new(),
            unpaired: HashMap::new(),
            source: 0,
        }
    }

    /// The index of the player with this name, ignoring case.
    pub fn place_of(&self, name: &str) -> Option<usize> {
        let place =
            |same: &dyn Fn(&str) -> bool| self.players.iter().position(|player| same(&player.name));
        place(&|listed| listed == name)
            .or_else(|| place(&|listed| listed.to_lowercase() == name.to_lowercase()))
    }

    /// The indices of a game's first and second player.
    pub fn places(&self, game: &GameRecord) -> Option<[usize; 2]> {
        Some([self.place_of(&game.p1)?, self.place_of(&game.p2)?])
    }

    /// The games from here on belong to another match.
    pub(crate) fn begin_match(&mut self) {
        self.source += 1;
    }

    pub fn add(&mut self, game: &GameRecord) {
        let Some(places @ [first, second]) = self.places(game) else { return };
        self.rounds.iter_mut().for_each(|rounds| rounds.add(game.id, places, game.result));
        let (pairing, side) =
            if first < second { (places, Side::First) } else { ([second, first], Side::Second) };
        let duel = self.duels.entry(pairing).or_default();
        let points = [
            duel.results.add(game.result, side),
            self.first_player.results.add(game.result, Side::First),
        ];
        let pair = (self.source, game.id.pair());
        if let Some(earlier) = self.unpaired.remove(&pair) {
            duel.pairs.0[earlier[0] + points[0]] += 1;
            self.first_player.pairs.0[earlier[1] + points[1]] += 1;
        } else {
            self.unpaired.insert(pair, points);
        }
        match game.forfeited_by() {
            Some(loser) => self.players[places[loser]].note_forfeit(self.source, game),
            None => {
                let players = hash::combine(pairing[0] as u64, pairing[1] as u64);
                let fingerprint =
                    game.moves.iter().fold(hash::text(players, &game.start), |hash, played| {
                        hash::text(hash, played)
                    });
                self.repeats += u64::from(!self.seen.insert(fingerprint));
            }
        }
    }

    /// Adds a game's search statistics. The game is replayed to find who made each move, since
    /// turns need not alternate.
    pub fn add_effort(&mut self, game: &GameRecord, rules: &Board) -> Result<(), LineError> {
        let Some(places) = self.places(game) else { return Ok(()) };
        let replayed = game.replay(rules, |ply, _| {
            ply.stats
                .into_iter()
                .for_each(|stats| self.players[places[ply.side]].effort.add(stats));
            Ok(())
        });
        replayed.map(drop)
    }

    pub fn games(&self) -> u64 {
        self.first_player.results.games()
    }

    /// The games between two players, from the side of the first.
    pub fn duel(&self, player: usize, opponent: usize) -> Duel {
        let duel = self
            .duels
            .get(&[player.min(opponent), player.max(opponent)])
            .copied()
            .unwrap_or_default();
        if player < opponent {
            duel
        } else {
            Duel { results: duel.results.reversed(), pairs: duel.pairs.reversed() }
        }
    }

    pub fn results(&self, player: usize) -> Results {
        (0..self.players.len())
            .map(|opponent| self.duel(player, opponent).results)
            .fold(Results::default(), Results::plus)
    }

    /// The indices of every two players that have met.
    pub fn pairings(&self) -> impl Iterator<Item = [usize; 2]> {
        self.duels.keys().copied()
    }

    pub fn duels(&self) -> Duels {
        self.duels.iter().map(|(&pairing, duel)| (pairing, duel.pairs)).collect()
    }
}

impl PlayerTally {
    fn note_forfeit(&mut self, source: usize, game: &GameRecord) {
        *self.forfeits.entry(game.reason).or_default() += 1;
        self.evidence.insert((source, game.id), GameRecord { stats: Vec::new(), ..game.clone() });
        if self.evidence.len() > EVIDENCE && !self.wants_all_evidence {
            self.evidence.pop_last();
        }
    }
}
