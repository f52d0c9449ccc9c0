//! The standings, ratings and tests computed from a tally. Serialised, it is the JSON summary.

use std::collections::BTreeMap;

use serde::Serialize;

use super::rounds::{self, Round};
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
    /// The rounds of a Swiss or knockout tournament.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) rounds: Vec<Round<'a>>,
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
    /// From 1: by share of the points, or by the rounds if there are any. Ranks may be equal.
    pub(super) rank: usize,
    #[serde(flatten)]
    pub(super) swiss: Option<SwissScore>,
    #[serde(flatten)]
    pub(super) record: Showing,
    pub(super) forfeits: &'a BTreeMap<Reason, u64>,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct SwissScore {
    /// A bye counts as winning every game.
    pub(super) points: f64,
    /// The sum of the opponents' points.
    pub(super) buchholz: f64,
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
        let progress = tally.rounds.as_ref().map(|rounds| (rounds, rounds.progress()));
        let is_ahead = |one: usize, other: usize| match &progress {
            Some((rounds, progress)) => {
                (rounds.takes_part(one), progress.merit[one])
                    > (rounds.takes_part(other), progress.merit[other])
            }
            None => results[one].score() > results[other].score(),
        };
        let standing = |place: usize| Standing {
            swiss: progress.as_ref().filter(|(rounds, _)| !rounds.is_knockout()).map(
                |(_, progress)| {
                    let [points, buchholz] = progress.merit[place].map(|half| half as f64 / 2.0);
                    SwissScore { points, buchholz }
                },
            ),
            place,
            name: name(place),
            rank: 1 + (0..count).filter(|&other| is_ahead(other, place)).count(),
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
            rounds: progress
                .as_ref()
                .map(|(_, it)| rounds::named(it, tally, focus))
                .unwrap_or_default(),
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

    pub(super) fn is_knockout(&self) -> bool {
        self.tally.rounds.as_ref().is_some_and(|rounds| rounds.is_knockout())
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
