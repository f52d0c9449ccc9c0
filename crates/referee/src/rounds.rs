//! Swiss and knockout tournaments, whose rounds are paired from the results so far.
//!
//! Nothing is stored but the games. The rounds are worked out from them afresh, so a tournament
//! resumes, and is reported, like any match.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use sowstone_core::game::{Outcome, Side};

use super::record::{EngineFailure, GameId};
use super::schedule::Fixture;
use super::{Pairing, Plan};

/// The further pairs of games that may decide a level knockout match. After them the seed does.
const TIE_BREAKS: u64 = 3;
/// The search for a Swiss round without a rematch gives up after so many steps.
const MOST_STEPS: u32 = 100_000;

pub struct Rounds {
    is_knockout: bool,
    /// The engines that take part, in the order of their seeding.
    seeds: Vec<usize>,
    engines: usize,
    /// The rounds of a Swiss tournament.
    count: usize,
    /// The pairs of games in one meeting, without tie-breaks.
    pairs: u64,
    results: HashMap<u64, ([usize; 2], Outcome)>,
}

/// Two engines' match in one round, or with no `guest` a bye.
#[derive(Clone, Copy)]
pub struct Meeting {
    pub host: usize,
    pub guest: Option<usize>,
    pub half_points: [u64; 2],
    /// In a knockout, who goes on.
    pub winner: Option<usize>,
}

/// The rounds up to the first that is not finished.
#[derive(Default)]
pub struct Progress {
    pub rounds: Vec<Vec<Meeting>>,
    /// The games of that round that can be played now, by their pairs. Without any, all is over.
    pub due: Vec<Vec<Fixture>>,
    /// For each engine, what it is ranked by: in a Swiss tournament its half points and the sum of
    /// its opponents' (Buchholz), and in a knockout the rounds that it has got through.
    pub merit: Vec<[u64; 2]>,
}

impl Rounds {
    /// `None` unless the plan is of such a tournament.
    pub fn new(plan: &Plan, absent: &[EngineFailure]) -> Option<Self> {
        let engines = plan.engines.len();
        let is_present = |&at: &usize| absent.iter().all(|it| it.name != plan.engines[at].name);
        let seeds = Vec::from_iter((0..engines).filter(is_present));
        // Two rounds more than it takes to find a winner also sort those behind.
        let usual = seeds.len().next_power_of_two().ilog2() + 2;
        plan.pairing.has_rounds().then(|| Self {
            is_knockout: plan.pairing == Pairing::Knockout,
            count: (plan.rounds.unwrap_or(usual) as usize)
                .min(seeds.len().next_multiple_of(2).saturating_sub(1)),
            seeds,
            engines,
            pairs: plan.games.unwrap_or(2) / 2,
            results: HashMap::new(),
        })
    }

    pub fn is_knockout(&self) -> bool {
        self.is_knockout
    }

    pub(crate) fn takes_part(&self, engine: usize) -> bool {
        self.seeds.contains(&engine)
    }

    pub(crate) fn add(&mut self, id: GameId, players: [usize; 2], result: Outcome) {
        self.results.insert(id.0, (players, result));
    }

    /// The games of the whole tournament, without tie-breaks.
    pub(crate) fn games(&self) -> u64 {
        let players = self.seeds.len();
        let meetings =
            if self.is_knockout { players.saturating_sub(1) } else { self.count * (players / 2) };
        2 * self.pairs * meetings as u64
    }

    pub fn progress(&self) -> Progress {
        let mut progress = Progress { merit: vec![[0; 2]; self.engines], ..Progress::default() };
        while progress.due.is_empty()
            && let Some(pairings) =
                if self.is_knockout { self.bracket(&progress) } else { self.swiss(&progress) }
        {
            let round = progress.rounds.len();
            let mut meet =
                |(board, (host, guest))| self.meeting(round, board, host, guest, &mut progress.due);
            let meetings = Vec::from_iter(pairings.into_iter().enumerate().map(&mut meet));
            progress.rounds.push(meetings);
            progress.merit = self.merit(&progress.rounds);
        }
        // Openings are made in order.
        progress.due.sort_by_key(|games| games[0].round);
        progress
    }

    /// Adds up a meeting, and puts its unplayed games into `due`.
    fn meeting(
        &self,
        round: usize,
        board: usize,
        host: usize,
        guest: Option<usize>,
        due: &mut Vec<Vec<Fixture>>,
    ) -> Meeting {
        let Some(other) = guest else {
            return Meeting {
                host,
                guest,
                half_points: [4 * self.pairs, 0],
                winner: self.is_knockout.then_some(host),
            };
        };
        let most = self.pairs + if self.is_knockout { TIE_BREAKS } else { 0 };
        let (mut half_points, mut is_open) = ([0, 0], false);
        let boards =
            if self.is_knockout { self.engines.next_power_of_two() / 2 } else { self.engines / 2 };
        for pair in 0..most {
            if pair >= self.pairs && (is_open || half_points[0] != half_points[1]) {
                break;
            }
            let ids = GameId::of_pair((round * boards + board) as u64 * most + pair + 1);
            let mut unplayed = Vec::new();
            for (id, side) in ids.into_iter().zip(Side::BOTH) {
                let engines = [[host, other], [other, host]][side];
                match self.results.get(&id.0).filter(|(players, _)| *players == engines) {
                    Some((_, Outcome::Win(winner))) => {
                        half_points[usize::from(*winner != side)] += 2
                    }
                    Some((_, Outcome::Draw)) => half_points = half_points.map(|it| it + 1),
                    None => {
                        unplayed.push(Fixture { id, round: round as u64 * most + pair, engines })
                    }
                }
            }
            is_open |= !unplayed.is_empty();
            due.extend((!unplayed.is_empty()).then_some(unplayed));
        }
        let ranked = [(half_points[0], Reverse(host)), (half_points[1], Reverse(other))];
        let winner = (self.is_knockout && !is_open).then_some(if ranked[0] > ranked[1] {
            host
        } else {
            other
        });
        Meeting { host, guest, half_points, winner }
    }

    fn merit(&self, rounds: &[Vec<Meeting>]) -> Vec<[u64; 2]> {
        let (mut merit, meetings) = (vec![[0; 2]; self.engines], rounds.iter().flatten());
        if self.is_knockout {
            meetings.filter_map(|it| it.winner).for_each(|winner| merit[winner][0] += 1);
            return merit;
        }
        for meeting in meetings.clone() {
            merit[meeting.host][0] += meeting.half_points[0];
            meeting.guest.inspect(|&guest| merit[guest][0] += meeting.half_points[1]);
        }
        for (host, guest) in meetings.filter_map(|it| Some((it.host, it.guest?))) {
            merit[host][1] += merit[guest][0];
            merit[guest][1] += merit[host][0];
        }
        merit
    }

    /// The next round of a knockout. The best seeds meet last, and get the byes.
    fn bracket(&self, progress: &Progress) -> Option<Vec<(usize, Option<usize>)>> {
        let slots = match progress.rounds.last() {
            Some(last) => Vec::from_iter(last.iter().map(|it| it.winner)),
            None => {
                let mut order = vec![0];
                while order.len() < self.seeds.len() {
                    let last = 2 * order.len() - 1;
                    order = order.into_iter().flat_map(|seed| [seed, last - seed]).collect();
                }
                order.into_iter().map(|seed| self.seeds.get(seed).copied()).collect()
            }
        };
        (slots.len() > 1)
            .then(|| slots.chunks(2).filter_map(|two| Some((two[0]?, two[1]))).collect())
    }

    /// The next Swiss round: neighbours in the table meet, unless they have met. The lowest engine
    /// that has had no bye gets it.
    fn swiss(&self, progress: &Progress) -> Option<Vec<(usize, Option<usize>)>> {
        if progress.rounds.len() >= self.count {
            return None;
        }
        let mut table = Vec::from_iter(self.seeds.iter().copied().map(Some));
        table.sort_by_key(|engine| engine.map(|engine| Reverse(progress.merit[engine][0])));
        let mut met = HashSet::new();
        for meeting in progress.rounds.iter().flatten() {
            met.extend([[Some(meeting.host), meeting.guest], [meeting.guest, Some(meeting.host)]]);
        }
        let mut paired = Vec::new();
        // The bye is an opponent like any other, and the first to choose.
        table.splice(0..0, (table.len() % 2 == 1).then_some(None));
        if !pair_off(&table, &met, &mut paired, &mut MOST_STEPS.clone()) {
            pair_off(&table, &HashSet::new(), &mut paired, &mut MOST_STEPS.clone());
        }
        paired.sort_by_key(|[first, _]| first.is_none());
        Some(
            paired
                .into_iter()
                .filter_map(|[first, second]| Some((first.or(second)?, first.and(second))))
                .collect(),
        )
    }
}

/// Pairs the first of `table` with the nearest that it has not `met`, and so on, with backtracking.
fn pair_off(
    table: &[Option<usize>],
    met: &HashSet<[Option<usize>; 2]>,
    paired: &mut Vec<[Option<usize>; 2]>,
    steps: &mut u32,
) -> bool {
    let Some((&first, rest)) = table.split_first() else { return true };
    for step in 0..rest.len() {
        let at = if first.is_none() { rest.len() - 1 - step } else { step };
        if *steps > 0 && !met.contains(&[first, rest[at]]) {
            *steps -= 1;
            paired.push([first, rest[at]]);
            if pair_off(&[&rest[..at], &rest[at + 1..]].concat(), met, paired, steps) {
                return true;
            }
            paired.pop();
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Entrant;

    /// Plays a tournament of two games a meeting, in which the higher number always wins or all draw.
    fn played(
        pairing: Pairing,
        engines: usize,
        rounds: Option<u32>,
        draws: bool,
    ) -> (Progress, usize) {
        let plan = Plan {
            pairing,
            rounds,
            games: Some(2),
            engines: vec![Entrant::default(); engines],
            ..Plan::default()
        };
        let mut rounds = Rounds::new(&plan, &[]).unwrap();
        while let due @ [_, ..] = &rounds.progress().due[..] {
            for &Fixture { id, engines, .. } in due.iter().flatten() {
                let winner = Side::BOTH[usize::from(engines[1] > engines[0])];
                rounds.add(id, engines, if draws { Outcome::Draw } else { Outcome::Win(winner) });
            }
        }
        assert!(draws || rounds.games() == rounds.results.len() as u64);
        (rounds.progress(), rounds.results.len())
    }

    #[test]
    fn a_swiss_tournament_has_no_rematch_and_no_second_bye_and_finds_the_best() {
        for engines in [2, 3, 4, 7, 12, 33, 200] {
            let (progress, _) = played(Pairing::Swiss, engines, None, false);
            let meetings = Vec::from_iter(progress.rounds.iter().flatten());
            let key = |it: &&Meeting| (Some(it.host).min(it.guest), Some(it.host).max(it.guest));
            assert_eq!(
                HashSet::<_>::from_iter(meetings.iter().map(key)).len(),
                meetings.len(),
                "{engines}"
            );
            assert!(progress.rounds.iter().all(|round| round.len() == engines.div_ceil(2)));
            assert_eq!((0..engines).max_by_key(|&it| progress.merit[it]), Some(engines - 1));
        }
        assert_eq!(played(Pairing::Swiss, 4, Some(9), false).0.rounds.len(), 3);
    }

    #[test]
    fn a_knockout_gives_byes_and_level_matches_to_the_better_seeds() {
        let (progress, games) = played(Pairing::Knockout, 5, None, false);
        let first = Vec::from_iter(progress.rounds[0].iter().map(|it| (it.host, it.guest)));
        assert_eq!(first, [(0, None), (3, Some(4)), (1, None), (2, None)]);
        assert_eq!((progress.rounds[2][0].winner, games), (Some(4), 8));
        let (progress, games) = played(Pairing::Knockout, 4, None, true);
        assert_eq!((progress.rounds[1][0].winner, games), (Some(0), 3 * 8));
    }
}
