//! The tables and sentences that the text and HTML reports share. Callers must escape them.

use super::Summary;
use super::summary::{HeadToHead, Showing, Standing};
use super::table::Align::{Left, Right};
use super::table::TextTable;
use crate::record::GameRecord;
use crate::stats::{Hypothesis, SprtState};
use crate::tally::MoveTotals;
use sowstone_core::game::Side;
use sowstone_core::text::counted;

/// With fewer pairs than this the normal approximation is overconfident.
const FEWEST_PAIRS: u64 = 10;
/// The likelihood of superiority (LOS) at which the 95% interval excludes zero.
const CONVINCING: f64 = 0.975;
const UNKNOWN: &str = "-";

pub(super) fn percent(share: Option<f64>) -> String {
    share.map_or(UNKNOWN.into(), |share| format!("{:.1}%", 100.0 * share))
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value
        .filter(|value| value.is_finite())
        .map_or(UNKNOWN.into(), |value| format!("{value:.decimals$}"))
}

fn elo(value: Option<f64>) -> String {
    // Adding zero turns the negative zero that rounding can leave into a plain one.
    value.map_or(UNKNOWN.into(), |elo| format!("{:+.1}", (elo * 10.0).round() / 10.0 + 0.0))
}

const RECORD_COLUMNS: [&str; 7] = ["games", "won", "drawn", "lost", "score", "Elo", "+/-"];

fn record_cells(Showing { results, rating }: Showing) -> Vec<String> {
    let counts = [results.games(), results.wins, results.draws, results.losses]
        .map(|count| count.to_string());
    counts
        .into_iter()
        .chain([percent(results.score()), elo(rating.elo), figure(rating.elo_error, 1)])
        .collect()
}

pub(super) fn forfeit_counts(standing: &Standing) -> String {
    let counts: Vec<_> =
        standing.forfeits.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
    counts.join(", ")
}

impl Summary<'_> {
    pub(super) fn title(&self) -> String {
        let whose = self.focus.map(|focus| format!(" of {}", self.tally.players[focus].name));
        format!("{}, {}{}", self.game, counted(self.games, "game"), whose.unwrap_or_default())
    }

    pub(super) fn standings(&self) -> TextTable {
        let faults =
            |standing: &Standing| match self.absent.iter().find(|it| it.name == standing.name) {
                Some(failure) => {
                    let deed = failure.detail.strip_prefix(standing.name);
                    format!("could not start: {}", deed.unwrap_or(&failure.detail).trim())
                }
                None => forfeit_counts(standing),
            };
        let any_forfeit = self.players.iter().any(|standing| !faults(standing).is_empty());
        let mut columns = vec![("rank", Right), ("engine", Left)];
        let is_swiss = self.players.iter().any(|standing| standing.swiss.is_some());
        columns.extend([("points", Right), ("Buchholz", Right)].into_iter().filter(|_| is_swiss));
        columns.extend(RECORD_COLUMNS.map(|head| (head, Right)));
        columns.extend(any_forfeit.then_some(("forfeits", Left)));
        let row = |standing: &Standing| {
            let mut cells = [
                vec![standing.rank.to_string(), standing.name.into()],
                standing
                    .swiss
                    .iter()
                    .flat_map(|it| [it.points, it.buchholz].map(|it| format!("{it:.1}")))
                    .collect(),
                record_cells(standing.record),
            ]
            .concat();
            cells.extend(any_forfeit.then(|| faults(standing)));
            cells
        };
        TextTable { columns, rows: self.ranked().into_iter().map(row).collect() }
    }

    /// One player's results against each opponent.
    pub(super) fn opponents(&self, player: usize) -> TextTable {
        let columns = [("against", Left)]
            .into_iter()
            .chain(RECORD_COLUMNS.map(|head| (head, Right)))
            .collect();
        let duels = self
            .tally
            .players
            .iter()
            .enumerate()
            .map(|(place, opponent)| (opponent, self.tally.duel(player, place)));
        let rows = duels.filter(|(_, duel)| duel.results.games() > 0);
        TextTable {
            columns,
            rows: rows
                .map(|(opponent, duel)| {
                    [vec![opponent.name.clone()], record_cells(duel.into())].concat()
                })
                .collect(),
        }
    }

    pub(super) fn search_statistics(&self) -> TextTable {
        let heads = ["moves", "mean ms", "longest ms", "mean depth", "mean nodes", "nodes/s"];
        let row = |standing: &Standing| {
            let MoveTotals { moves, millis, longest_millis, depth, nodes, searching_millis } =
                self.tally.players[standing.place].effort;
            let mean = |(sum, count): (f64, u64)| Some(sum / count as f64);
            vec![
                standing.name.into(),
                moves.to_string(),
                figure(mean((millis, moves)), 1),
                figure((moves > 0).then_some(longest_millis), 1),
                figure(mean(depth), 1),
                figure(mean(nodes), 0),
                figure(Some(1e3 * nodes.0 / searching_millis), 0),
            ]
        };
        let columns =
            [("engine", Left)].into_iter().chain(heads.map(|head| (head, Right))).collect();
        TextTable { columns, rows: self.ranked().into_iter().map(row).collect() }
    }

    /// What there is to say below the standings, the conclusion last.
    pub(super) fn remarks(&self) -> Vec<String> {
        let mut remarks =
            vec![format!("Elo is measured from {}; +/- is the 95% error.", self.anchor)];
        let is_unrated =
            |Showing { results, rating }: Showing| results.games() > 0 && rating.elo.is_none();
        if self.players.iter().any(|standing| is_unrated(standing.record)) {
            remarks.push("Elo cannot be estimated where one side won every game.".into());
        }
        if self.focus.is_some() || self.games == 0 {
            return remarks;
        }
        let Showing { results, rating } = self.first_player;
        let advantage =
            rating.elo_error.map(|error| format!(", or {} +/- {error:.1} Elo", elo(rating.elo)));
        remarks.push(format!(
            "The first player scored {}{}.",
            percent(results.score()),
            advantage.unwrap_or_default()
        ));
        for circle in &self.circles {
            let ([first, second, third], closest) = (circle.players, percent(Some(circle.closest)));
            remarks.push(format!("Circle: {first} beat {second}, who beat {third}, who beat {first}, each with {closest} or more."));
        }
        if self.circle_count > self.circles.len() {
            remarks.push(format!("There are {} circles in all.", self.circle_count));
        }
        if let (Some(duel), [first, second]) = (&self.head_to_head, &self.players[..]) {
            let counts = duel.pentanomial.0.map(|count| count.to_string()).join(" ");
            remarks.push(format!(
                "Pairs in which {} took 0, 0.5, 1, 1.5 and 2 points: {counts}.",
                first.name
            ));
            remarks.extend(duel.sprt.as_ref().map(sprt));
            remarks.push(conclusion(duel, first, second));
        }
        remarks
    }
}

fn sprt(SprtState { test, llr, lower, upper, verdict }: &SprtState) -> String {
    let verdict = match verdict {
        Some(Hypothesis::H1) => "H1 accepted",
        Some(Hypothesis::H0) => "H0 accepted",
        None => "undecided",
    };
    format!(
        "SPRT {}:{}: LLR {llr:.2} between {lower:.2} and {upper:.2}, {verdict}.",
        test.elo0, test.elo1
    )
}

fn conclusion(duel: &HeadToHead, first: &Standing, second: &Standing) -> String {
    let (leader, trailer) =
        if second.rank < first.rank { (second, first) } else { (first, second) };
    let (ahead, behind) = (leader.name, trailer.name);
    let likelihood = duel.los.map(|los| if leader.place == first.place { los } else { 1.0 - los });
    match likelihood {
        _ if duel.pentanomial.pairs() < FEWEST_PAIRS => {
            "These are too few games to say which is stronger.".into()
        }
        _ if leader.rank == trailer.rank => "The two are level.".into(),
        None => format!("{ahead} is stronger than {behind}: it won every pair."),
        Some(los) if los >= CONVINCING => {
            format!("{ahead} is stronger than {behind} (likelihood {}).", percent(likelihood))
        }
        Some(_) => format!(
            "{ahead} is ahead, but not clearly stronger (likelihood {}).",
            percent(likelihood)
        ),
    }
}

/// The heading of a forfeited game, and the position line at which it happened.
pub(super) fn forfeit(game: &GameRecord) -> (String, String) {
    let side = game.forfeited_by().unwrap_or(Side::First);
    let side_name = ["first", "second"][side];
    let moves = if game.moves.is_empty() {
        String::new()
    } else {
        format!(" moves {}", game.moves.join(" "))
    };
    (
        format!(
            "Game {}, {side_name} player against {}: {}",
            game.id,
            game.player(!side),
            game.reason
        ),
        format!("{}{moves}", game.start),
    )
}
