//! The score of every move of a position, from a MultiPV search of all moves.

use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use serde::Serialize;
use sowstone_core::text::decimals;
use sowstone_core::{Counters, Info, Limit, Score, Verdict};
use sowstone_search::StopHandle;
use sowstone_search::eval::network::CP_PER_LOGIT;
use web_time::Instant;

use crate::{Board, Engine, Error, Request};

/// More lines than any position has moves.
const ALL_LINES: usize = usize::MAX;
/// The least time between updates, since nobody can read them faster.
const BETWEEN_UPDATES: Duration = Duration::from_millis(80);
/// The length of the first of the searches that share a `movetime`.
const FIRST_STAGE: Duration = Duration::from_millis(100);

/// What each move of a position is worth. As JSON it is a line of `sowstone analyse --json`.
#[derive(Clone, PartialEq, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The best move first. There are none if the game is over.
    pub scores: Vec<MoveScore>,
    /// The depth that all the scores are from.
    pub depth: u64,
    /// The nodes so far.
    pub nodes: u64,
    /// The leaves scored by the searches that have ended.
    pub evals: u64,
    /// The cutoffs in those searches.
    pub cutoffs: u64,
    /// The branching factor of the last search that has ended.
    pub branching: Option<f64>,
}

/// What one move is worth to its player. It prints as one word: `d5:+35`, `d5:win`, or `d5:loss/6`
/// for a loss in six plies.
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveScore {
    /// The move.
    #[serde(rename = "move")]
    pub text: String,
    /// The estimate in cp, unless there is a `mate`.
    pub cp: Option<i32>,
    /// The plies to a win, or minus those to a loss.
    pub mate: Option<i32>,
    /// The move's proven result, if it has one.
    pub proven: Option<Verdict>,
    /// The share of the points that the player can expect, from 0 to 1.
    pub chance: f64,
    /// The move, and the best play after it.
    pub pv: Vec<String>,
}

impl Engine {
    /// Scores every legal move in one search. This needs the agent `best`.
    ///
    /// ```
    /// # use sowstone_engine as sowstone;
    /// use sowstone::{Board, Engine, Limit};
    ///
    /// let mut board = Board::new("connect4:9x7")?;
    /// board.push_all("515151")?;
    /// let analysis = Engine::default().analyse(&board, Limit::depth(4))?;
    /// assert_eq!(analysis.scores.len(), 9);
    /// assert_eq!(analysis.scores[0].to_string(), "5:win/1");
    /// # Ok::<(), sowstone::Error>(())
    /// ```
    pub fn analyse(&mut self, board: &Board, limit: Limit) -> Result<Analysis, Error> {
        Analyser::default().search(self, board, &Request::new(limit), &mut |_| {})
    }

    /// Like [`analyse`](Self::analyse), for any [`Request`]. `on_update` gets the analysis as it
    /// deepens.
    ///
    /// A `movetime` is spent in searches that double in length, until every move is proven. One
    /// long search would report nothing while the solver used its share of the time.
    pub fn analyse_with(
        &mut self,
        board: &Board,
        request: &Request,
        mut on_update: impl FnMut(&Analysis),
    ) -> Result<Analysis, Error> {
        let (mut analyser, mut request) = (Analyser::default(), request.clone());
        let (mut left, mut stage) = (request.limit.movetime, FIRST_STAGE);
        loop {
            request.limit.movetime = left.map(|left| left.min(stage));
            let analysis = analyser.search(self, board, &request, &mut on_update)?;
            on_update(&analysis);
            left = left.map(|left| left.saturating_sub(stage)).filter(|left| !left.is_zero());
            stage = stage.saturating_mul(2);
            let is_final = analysis.scores.iter().all(|it| it.proven.is_some());
            if left.is_none() || is_final || request.stop.is_stopped() {
                return Ok(analysis);
            }
        }
    }
}

/// The analysis of one position, which each further search adds to.
#[derive(Default)]
pub(crate) struct Analyser {
    /// The lines of the last finished iteration, and of the iteration under way.
    finished: Vec<Info>,
    under_way: Vec<Info>,
    proofs: HashMap<String, Verdict>,
    /// The counters of the searches that have ended.
    totals: Analysis,
    nodes_under_way: u64,
}

impl Analyser {
    pub(crate) fn search(
        &mut self,
        engine: &mut Engine,
        board: &Board,
        request: &Request,
        on_update: &mut dyn FnMut(&Analysis),
    ) -> Result<Analysis, Error> {
        if board.result().is_some() {
            return Ok(Analysis::default());
        }
        let moves = request.choices(board)?.unwrap_or_else(|| board.legal_moves()).len();
        // The time may be up, or the search stopped, before one ply is finished.
        let mut one_ply = request.clone().stop(&StopHandle::new());
        one_ply.limit = Limit::depth(1);
        for request in [request, &one_ply] {
            let mut shown = Instant::now();
            let found = engine.search_lines(board, request, ALL_LINES, &mut |info| {
                self.add(info, moves);
                if !self.finished.is_empty() && shown.elapsed() >= BETWEEN_UPDATES {
                    shown = Instant::now();
                    on_update(&self.so_far());
                }
            })?;
            self.close_search(found.counters);
            if !self.finished.is_empty() {
                return Ok(self.so_far());
            }
        }
        Err(Error::NoAnalysis)
    }

    /// Records an `info` line of a search that scores `moves` root moves.
    fn add(&mut self, info: &Info, moves: usize) {
        self.nodes_under_way = info.nodes.unwrap_or(self.nodes_under_way);
        self.proofs.extend(info.pv.first().cloned().zip(info.proven));
        if info.multipv == Some(1) {
            self.under_way.clear();
        }
        if info.score.is_some() && !info.lower_bound {
            self.under_way.push(info.clone());
        }
        // A later search restarts at depth 1, so a shallower iteration replaces a deeper one only
        // if all its scores are mates, which end the search early.
        let reached = self.finished.first().and_then(|it| it.depth);
        let is_exact = |it: &Info| matches!(it.score, Some(Score::Mate(_)));
        if self.under_way.len() == moves
            && (info.depth >= reached || self.under_way.iter().all(is_exact))
        {
            self.finished = std::mem::take(&mut self.under_way);
        }
    }

    fn close_search(&mut self, counters: Counters) {
        self.totals.nodes += std::mem::take(&mut self.nodes_under_way);
        self.totals.evals += counters.evaluations;
        self.totals.cutoffs += counters.cutoffs;
        self.totals.branching = Some(counters.branching());
    }

    fn so_far(&self) -> Analysis {
        let score = |info| MoveScore::new(info, &self.proofs);
        let mut scores = Vec::from_iter(self.finished.iter().filter_map(score));
        // A proof may have come since the search ranked the moves.
        scores
            .sort_by_key(|it| (it.proven != Some(Verdict::Win), it.proven == Some(Verdict::Loss)));
        // The solver may know that a move is no better than a draw, whatever its estimate says.
        if scores.first().is_some_and(|best| best.proven == Some(Verdict::Draw)) {
            scores.iter_mut().for_each(|it| it.chance = it.chance.min(0.5));
        }
        Analysis {
            scores,
            depth: self.finished.first().and_then(|info| info.depth).unwrap_or(0),
            nodes: self.totals.nodes + self.nodes_under_way,
            ..self.totals
        }
    }
}

fn points(verdict: Verdict) -> f64 {
    match verdict {
        Verdict::Win => 1.0,
        Verdict::Draw => 0.5,
        Verdict::Loss => 0.0,
    }
}

impl Analysis {
    /// Adds the proven results of some moves, and the position's `value`, which no move can exceed.
    pub(crate) fn take_in(&mut self, proofs: &[(String, Verdict)], value: Option<Verdict>) {
        for score in &mut self.scores {
            let proof =
                proofs.iter().find(|(text, _)| *text == score.text).map(|&(_, verdict)| verdict);
            score.proven = score.proven.or(proof).or(value.filter(|&it| it == Verdict::Loss));
            score.chance = score.proven.map_or(score.chance.min(value.map_or(1.0, points)), points);
        }
        let rank = |it: &MoveScore| {
            (
                it.proven != Some(Verdict::Win),
                it.proven == Some(Verdict::Loss),
                value.is_some() && it.proven != value,
            )
        };
        self.scores.sort_by_key(rank);
    }
}

impl MoveScore {
    fn new(info: &Info, proofs: &HashMap<String, Verdict>) -> Option<Self> {
        let text = info.pv.first()?.clone();
        let (cp, mate) = match info.score? {
            Score::Cp(cp) => (Some(cp), None),
            Score::Mate(plies) => (None, Some(plies)),
        };
        let proven = mate.map(Verdict::of_sign).or(proofs.get(&text).copied());
        let logit = f64::from(cp.unwrap_or(0)) / f64::from(CP_PER_LOGIT);
        // Only a proof is certain.
        let estimate = decimals(1.0 / (1.0 + libm::exp(-logit)), 3).clamp(0.001, 0.999);
        let chance = proven.map_or(estimate, points);
        Some(Self { text, cp, mate, proven, chance, pv: info.pv.clone() })
    }
}

impl fmt::Display for MoveScore {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.proven, self.mate) {
            (Some(verdict), Some(plies)) => write!(out, "{}:{verdict}/{}", self.text, plies.abs()),
            (Some(verdict), None) => write!(out, "{}:{verdict}", self.text),
            (None, _) => write!(out, "{}:{:+}", self.text, self.cp.unwrap_or(0)),
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use Score::Cp;

    use super::*;

    pub(crate) fn line(depth: u64, rank: u64, score: Score, first: &str) -> Info {
        let mut info = Info::default();
        (info.depth, info.multipv, info.score) = (Some(depth), Some(rank), Some(score));
        info.pv = vec![first.into()];
        info
    }

    /// The analysis of a position with two moves, after the search has reported `lines`.
    pub(crate) fn analysis_of(lines: &[Info]) -> Analysis {
        let mut analyser = Analyser::default();
        lines.iter().for_each(|info| analyser.add(info, 2));
        analyser.so_far()
    }

    #[test]
    fn the_deepest_whole_depth_is_shown_with_every_proof() {
        let (mut unfinished, mut won) = (line(6, 1, Cp(400), "2"), line(1, 2, Cp(1), "2"));
        (unfinished.lower_bound, unfinished.nodes) = (true, Some(70));
        won.proven = Some(Verdict::Win);
        let deepest = [line(5, 1, Cp(250), "1"), line(5, 2, Cp(-9), "2")];
        let analysis =
            analysis_of(&[&deepest[..], &[unfinished, line(1, 1, Cp(1), "1"), won]].concat());
        let words = Vec::from_iter(analysis.scores.iter().map(MoveScore::to_string));
        assert_eq!(words, ["2:win", "1:+250"]);
        assert_eq!((analysis.depth, analysis.nodes, analysis.scores[1].chance), (5, 70, 0.731));
    }

    #[test]
    fn no_estimate_outranks_a_draw_that_the_engine_proves_and_prefers() {
        let mut drawn = line(5, 1, Cp(0), "1");
        drawn.proven = Some(Verdict::Draw);
        let analysis = analysis_of(&[drawn, line(5, 2, Cp(300), "2")]);
        let ranked = Vec::from_iter(analysis.scores.iter().map(|it| (it.text.as_str(), it.chance)));
        assert_eq!(ranked, [("1", 0.5), ("2", 0.5)]);
    }
}
