//! The score of every move of a position, put together from what the engine says.

use std::collections::HashMap;
use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use serde::Serialize;
use sowstone_core::game::{Board, PositionLine};
use sowstone_core::random::Seed;
use sowstone_core::text::decimals;
use sowstone_core::{Info, Score, Verdict};

use super::{EngineConfig, EngineHandle};
use crate::protocol::{Proof, Reply, Stats};
use crate::referee::{Entrant, Observer, PlayerLimit};
use sowstone_search::eval::network::CP_PER_LOGIT;

/// More than any position has.
const ALL_MOVES: &str = "500";
/// Nobody can read faster.
const BETWEEN_REPORTS: Duration = Duration::from_millis(80);

#[derive(Clone, Default, Serialize)]
pub(crate) struct Analysis {
    /// The best first. There are none if the game is over.
    pub(crate) scores: Vec<Appraisal>,
    depth: u64,
    nodes: u64,
    evals: u64,
    cutoffs: u64,
    /// It is known once a search has ended.
    branching: Option<f64>,
}

/// What one move is worth to its player.
#[derive(Clone, Serialize)]
pub(crate) struct Appraisal {
    #[serde(rename = "move")]
    pub(crate) text: String,
    cp: Option<i32>,
    /// In plies.
    mate: Option<i32>,
    pub(super) proven: Option<Verdict>,
    /// The share of the points that the player can expect.
    pub(super) chance: f64,
    pv: Vec<String>,
}

impl Analysis {
    /// Whether more time could not change what any move leads to.
    pub(super) fn is_final(&self) -> bool {
        self.scores.iter().all(|it| it.proven.is_some())
    }
}

impl Appraisal {
    fn new(info: &Info, proofs: &HashMap<String, Verdict>) -> Option<Self> {
        let text = info.pv.first()?.clone();
        let (cp, mate) = match info.score? {
            Score::Cp(cp) => (Some(cp), None),
            Score::Mate(plies) => (None, Some(plies)),
        };
        let proven = mate.map(Verdict::of_sign).or(proofs.get(&text).copied());
        let logit = f64::from(cp.unwrap_or(0)) / f64::from(CP_PER_LOGIT);
        let chance = match proven {
            Some(Verdict::Win) => 1.0,
            Some(Verdict::Draw) => 0.5,
            Some(Verdict::Loss) => 0.0,
            // Only a proof is certain.
            None => decimals(1.0 / (1.0 + libm::exp(-logit)), 3).clamp(0.001, 0.999),
        };
        Some(Self { text, cp, mate, proven, chance, pv: info.pv.clone() })
    }
}

/// One word: `d5:+35`, `d5:win`, or `d5:loss/6` for a loss in six plies.
impl fmt::Display for Appraisal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.proven, self.mate) {
            (Some(verdict), Some(plies)) => write!(out, "{}:{verdict}/{}", self.text, plies.abs()),
            (Some(verdict), None) => write!(out, "{}:{verdict}", self.text),
            (None, _) => write!(out, "{}:{:+}", self.text, self.cp.unwrap_or(0)),
        }
    }
}

/// Is shown each better analysis, or nothing while there is no news. A break ends the search.
pub(super) type Reader<'a> = &'a mut dyn FnMut(Option<&Analysis>) -> ControlFlow<()>;

/// The analysis of one position, which each further search adds to.
pub(crate) struct Analyst<'a> {
    board: &'a dyn Board,
    line: &'a PositionLine,
    /// The lines of the deepest depth that was finished, and of the depth under way.
    finished: Vec<Info>,
    under_way: Vec<Info>,
    proofs: HashMap<String, Verdict>,
    /// The counters of the searches that have ended.
    totals: Analysis,
    nodes_under_way: u64,
}

impl<'a> Analyst<'a> {
    /// The seat for analysis: `best`, with the `options` of a user who knows better.
    pub(crate) fn config(
        rules: &dyn Board,
        options: &[(String, String)],
    ) -> Result<EngineConfig, String> {
        let mut entrant = Entrant::default();
        options.iter().try_for_each(|(name, value)| entrant.set_option(name, value))?;
        entrant.set_option("MultiPV", ALL_MOVES)?;
        EngineConfig::new(entrant, rules)
    }

    /// `board` is at the end of `line`.
    pub(crate) fn new(board: &'a dyn Board, line: &'a PositionLine) -> Self {
        Self {
            board,
            line,
            finished: Vec::new(),
            under_way: Vec::new(),
            proofs: HashMap::new(),
            totals: Analysis::default(),
            nodes_under_way: 0,
        }
    }

    pub(crate) fn search(
        &mut self,
        engine: &mut EngineHandle,
        limit: PlayerLimit,
    ) -> Result<Analysis, String> {
        self.search_before(engine, limit, &mut |_| ControlFlow::Continue(()))
    }

    pub(super) fn search_before(
        &mut self,
        engine: &mut EngineHandle,
        limit: PlayerLimit,
        reader: Reader,
    ) -> Result<Analysis, String> {
        if self.board.outcome().is_some() {
            return Ok(Analysis::default());
        }
        // On a busy machine the time may be up before one ply is finished.
        for limit in [limit, PlayerLimit { depth: Some(1), ..PlayerLimit::default() }] {
            self.listen(engine, limit, reader)?;
            if !self.finished.is_empty() {
                return Ok(self.so_far());
            }
        }
        Err("the engine did not score every move, which only best at level 10 does".into())
    }

    fn listen(
        &mut self,
        engine: &mut EngineHandle,
        limit: PlayerLimit,
        reader: Reader,
    ) -> Result<(), String> {
        let (board, line, moves) = (self.board, self.line, self.board.legal_moves().len());
        let (mut has_news, mut reported) = (false, Instant::now());
        let mut on_reply = |reply: Option<Reply>| {
            has_news |= reply.is_some_and(|reply| self.hear(reply, moves));
            if !has_news || reported.elapsed() < BETWEEN_REPORTS {
                return reader(None);
            }
            (has_news, reported) = (false, Instant::now());
            reader(Some(&self.so_far()))
        };
        let choice =
            engine.ask(board, line, (Seed(0), limit), Some(&mut Observer::new(&mut on_reply)))?;
        self.close_search(choice.stats);
        Ok(())
    }

    /// Returns whether there is something new to show.
    fn hear(&mut self, reply: Reply, moves: usize) -> bool {
        match reply {
            Reply::Note(note) => {
                self.proofs.extend(Proof::parse(&note).map(|proof| (proof.by, proof.verdict)))
            }
            Reply::Info(info) => {
                self.nodes_under_way = info.nodes.unwrap_or(self.nodes_under_way);
                if info.multipv == Some(1) {
                    self.under_way.clear();
                }
                let (depth, reached) = (info.depth, self.finished.first().and_then(|it| it.depth));
                self.under_way
                    .extend(Some(info).filter(|it| it.score.is_some() && !it.lower_bound));
                // A later search begins at depth 1 again. One that ends early has proven its scores.
                let is_exact = |it: &Info| matches!(it.score, Some(Score::Mate(_)));
                if self.under_way.len() == moves
                    && (depth >= reached || self.under_way.iter().all(is_exact))
                {
                    self.finished = std::mem::take(&mut self.under_way);
                }
            }
            _ => return false,
        }
        !self.finished.is_empty()
    }

    fn close_search(&mut self, stats: Option<Stats>) {
        self.totals.nodes += std::mem::take(&mut self.nodes_under_way);
        if let Some(Stats { evals, cutoffs, branching }) = stats {
            self.totals.evals += evals;
            self.totals.cutoffs += cutoffs;
            self.totals.branching = Some(branching);
        }
    }

    fn so_far(&self) -> Analysis {
        let appraise = |info| Appraisal::new(info, &self.proofs);
        let mut scores = Vec::from_iter(self.finished.iter().filter_map(appraise));
        // A proof may have come since the engine ranked them.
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

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::catalog::tests::board;
    use crate::protocol::Flavor;

    /// The analysis of a position with two moves, after the engine has said `replies`.
    pub(in crate::ui) fn heard(replies: &str) -> Analysis {
        let (board, line) = (board("connect2:2x2", "startpos"), PositionLine::default());
        let mut analyst = Analyst::new(&*board, &line);
        for reply in replies.split(';') {
            analyst.hear(Reply::parse(&format!("info {reply}"), Flavor::Ugi).unwrap(), 2);
        }
        analyst.so_far()
    }

    #[test]
    fn the_deepest_whole_depth_is_shown_with_every_proof() {
        let analysis = heard(
            "depth 5 multipv 1 score cp 250 pv 1 2; depth 5 multipv 2 score cp -9 pv 2;\
             depth 6 multipv 1 score cp 400 lowerbound nodes 70 pv 2;\
             depth 1 multipv 1 score cp 1 pv 1; depth 1 multipv 2 score cp 1 pv 2; string proven win 2",
        );
        let words = Vec::from_iter(analysis.scores.iter().map(Appraisal::to_string));
        assert_eq!(words, ["2:win", "1:+250"]);
        assert_eq!((analysis.depth, analysis.nodes, analysis.scores[1].chance), (5, 70, 0.731));
    }

    #[test]
    fn no_estimate_outranks_a_draw_that_the_engine_proves_and_prefers() {
        let analysis = heard(
            "depth 5 multipv 1 score cp 0 pv 1; string proven draw 1; depth 5 multipv 2 score cp 300 pv 2",
        );
        let ranked = Vec::from_iter(analysis.scores.iter().map(|it| (it.text.as_str(), it.chance)));
        assert_eq!(ranked, [("1", 0.5), ("2", 0.5)]);
    }
}
