//! The standings, ratings and tests computed from a tally. Serialised, it is the JSON summary.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Tally;
use crate::record::{EngineFailure, GameRecord, Reason};
use crate::stats::{self, Pentanomial, Rating, Results, Sprt, SprtState};
use crate::tally::Duel;

/// How many intransitive cycles are listed, clearest first. A large, even field has thousands.
const CIRCLES_LISTED: usize = 5;

#[derive(Serialize)]
pub struct Summary<'a> {
    #[serde(skip)]
    pub(super) tally: &'a Tally,
    /// The one player that the report is for, if it is not for all.
    #[serde(skip)]
    pub(super) focus: Option<usize>,
    pub(super) game: &'a str,
    pub(super) games: u64,
    pub(super) players: Vec<Standing<'a>>,
    /// The player at Elo 0.
    pub(super) anchor: &'a str,
    #[serde(flatten)]
    pub(super) head_to_head: Option<HeadToHead>,
    pub(super) first_player: Showing,
    pairings: Vec<PairingSummary<'a>>,
    pub(super) circle_count: usize,
    pub(super) circles: Vec<Circle<'a>>,
    pub(super) absent: Vec<&'a EngineFailure>,
    /// The focused player's forfeits.
    #[serde(skip_serializing_if = "Option::is_none")]
    forfeited_games: Option<Vec<&'a GameRecord>>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Showing {
    #[serde(flatten)]
    pub(super) results: Results,
    #[serde(flatten)]
    pub(super) rating: Rating,
}

#[derive(Serialize)]
pub(super) struct Standing<'a> {
    #[serde(skip)]
    pub(super) place: usize,
    pub(super) name: &'a str,
    /// By share of the points, from 1. Equal shares have equal ranks.
    pub(super) rank: usize,
    #[serde(flatten)]
    pub(super) record: Showing,
    pub(super) forfeits: &'a BTreeMap<Reason, u64>,
}

/// The statistics of a two-player match, from the first-listed player's point of view.
#[derive(Serialize)]
pub(super) struct HeadToHead {
    pub(super) pentanomial: Pentanomial,
    nelo: Option<f64>,
    pub(super) los: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sprt: Option<SprtState>,
}

#[derive(Serialize)]
struct PairingSummary<'a> {
    player: &'a str,
    opponent: &'a str,
    #[serde(flatten)]
    results: Results,
    pentanomial: Pentanomial,
}

/// An intransitive cycle: each player outscored the next, and the last the first.
#[derive(Serialize)]
pub(super) struct Circle<'a> {
    pub(super) players: [&'a str; 3],
    /// The lowest of the three scores.
    pub(super) closest: f64,
}

impl From<Duel> for Showing {
    fn from(duel: Duel) -> Self {
        Self { results: duel.results, rating: duel.pairs.rating() }
    }
}

impl<'a> Summary<'a> {
    pub fn new(
        game: &'a str,
        tally: &'a Tally,
        absent: &'a [EngineFailure],
        sprt: Option<Sprt>,
        focus: Option<usize>,
    ) -> Self {
        let (count, duels) = (tally.players.len(), tally.duels());
        let name = |place: usize| tally.players[place].name.as_str();
        let concerns = |places: &[usize]| focus.is_none_or(|focus| places.contains(&focus));
        let (ratings, anchor) = stats::ratings(count, &duels);
        let results: Vec<_> = (0..count).map(|place| tally.results(place)).collect();
        let standing = |place: usize| Standing {
            place,
            name: name(place),
            rank: 1 + results.iter().filter(|other| other.score() > results[place].score()).count(),
            record: Showing { results: results[place], rating: ratings[place] },
            forfeits: &tally.players[place].forfeits,
        };
        let pairing = |[one, other]: [usize; 2]| {
            let (player, opponent) = if focus == Some(other) { (other, one) } else { (one, other) };
            let Duel { results, pairs } = tally.duel(player, opponent);
            PairingSummary {
                player: name(player),
                opponent: name(opponent),
                results,
                pentanomial: pairs,
            }
        };
        let circle = |places: [usize; 3]| {
            let scores = (0..3)
                .filter_map(|at| tally.duel(places[at], places[(at + 1) % 3]).results.score());
            Circle { players: places.map(name), closest: scores.fold(1.0, f64::min) }
        };
        let (mut circles, mut circle_count) = (Vec::<Circle>::new(), 0);
        stats::each_circle(count, &duels, |places| {
            if concerns(&places) {
                let found = circle(places);
                circles
                    .insert(circles.partition_point(|kept| kept.closest >= found.closest), found);
                circles.truncate(CIRCLES_LISTED);
                circle_count += 1;
            }
        });
        Self {
            tally,
            focus,
            game,
            games: focus.map_or(tally.games(), |focus| results[focus].games()),
            players: (0..count).filter(|&place| concerns(&[place])).map(standing).collect(),
            anchor: name(anchor),
            head_to_head: (count == 2).then(|| HeadToHead::new(tally.duel(0, 1).pairs, sprt)),
            first_player: tally.first_player.into(),
            pairings: tally.pairings().filter(|places| concerns(places)).map(pairing).collect(),
            circle_count,
            circles,
            absent: absent
                .iter()
                .filter(|absence| concerns(tally.place_of(&absence.name).as_slice()))
                .collect(),
            forfeited_games: focus.map(|focus| tally.players[focus].evidence.values().collect()),
            warnings: repeats_warning(tally).into_iter().collect(),
        }
    }

    /// The players, best first.
    pub(super) fn ranked(&self) -> Vec<&Standing<'a>> {
        let mut ranked: Vec<_> = self.players.iter().collect();
        ranked.sort_by_key(|standing| standing.rank);
        ranked
    }
}

impl HeadToHead {
    fn new(pairs: Pentanomial, sprt: Option<Sprt>) -> Self {
        Self {
            pentanomial: pairs,
            nelo: pairs.nelo(),
            los: pairs.los(),
            sprt: sprt.map(|sprt| sprt.judge(&pairs)),
        }
    }
}

/// Warns if more than 5% of the games are duplicates. A few short games repeat by chance.
fn repeats_warning(tally: &Tally) -> Option<String> {
    (tally.repeats * 20 > tally.games()).then(|| {
        format!(
            "{} of the {} games repeat an earlier game between the same engines move for move, so the \
             error bars claim more than is known: use more openings, or engines that vary",
            tally.repeats,
            tally.games()
        )
    })
}
