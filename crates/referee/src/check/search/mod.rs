//! Compares an engine's search with the textbook's, under the same evaluation.
//!
//! Only what every right search has in common is compared. Any move of the best value is right, and
//! so is any score for a win that is above the estimates. The counters depend on the order of the
//! moves, so they are held only to bounds.

mod causes;
mod counters;
mod tree;

use std::sync::Arc;

use sowstone_core::text::counted;
use sowstone_core::{Limit, Score};
use sowstone_engine::{Board, Error};

use self::causes::{RIGHT, Theory};
use self::tree::{Node, Textbook, WIN};
use super::positions::{on_the_way, random_games};
use super::{Examinee, Finding, Problem};
use crate::PlayerLimit;
use crate::player::Choice;

/// The depths, in the order in which they are tried. A search that is one ply short may never end
/// at depth 1, so that does not come first.
const DEPTHS: [u32; 4] = [2, 3, 1, 4];
/// The positions from the middle of a game, and from just before its end.
const POSITIONS: usize = 16;
/// The leaves of the largest tree that an engine has to search, which even Python does quickly.
const MOST_LEAVES: u64 = 1500;
/// A score may be ours times one of these, as from counting in seeds where we count in cp.
const SCALES: [f64; 5] = [1.0, 0.01, 0.1, 10.0, 100.0];
const TRACE_LINES: usize = 40;

pub(super) struct SearchCases {
    evaluation: String,
    cases: Vec<Case>,
}

struct Case {
    board: Board,
    depth: u32,
    /// The whole trees of this position, from depth 1 to one ply more than any case of it has.
    trees: Arc<Vec<Node>>,
}

impl Case {
    fn tree(&self) -> &Node {
        &self.trees[self.depth as usize - 1]
    }

    /// Whether a search that works as `theory` says could have given this answer.
    fn allows(&self, answer: &Choice, theory: &Theory, scale: f64) -> Option<bool> {
        let tree = self.trees.get(((theory.depth)(self.depth) as usize).checked_sub(1)?)?;
        let values = theory.move_values(tree);
        let (best, played) =
            (*values.iter().max()?, self.place_of(answer).and_then(|at| values.get(at))?);
        Some(
            best - played <= tree.rounding()
                && answer.info.score.is_none_or(|score| fits(score, best, tree, scale)),
        )
    }

    fn place_of(&self, answer: &Choice) -> Option<usize> {
        self.board.legal_moves().iter().position(|text| *text == answer.text)
    }
}

fn fits(score: Score, value: i32, tree: &Node, scale: f64) -> bool {
    match score {
        Score::Mate(plies) => value.abs() == WIN && plies.signum() == value.signum(),
        Score::Cp(cp) if value.abs() == WIN => {
            f64::from(cp * value.signum()) > scale * f64::from(tree.widest_estimate(value.signum()))
        }
        Score::Cp(cp) if scale == 1.0 => (cp - value).abs() <= tree.rounding(),
        Score::Cp(cp) => (f64::from(cp) - scale * f64::from(value)).abs() < 1e-6,
    }
}

fn in_words(value: i32) -> String {
    match value {
        WIN => "a win".into(),
        _ if value == -WIN => "a loss".into(),
        _ => value.to_string(),
    }
}

impl SearchCases {
    pub(super) fn new(rules: &Board, evaluation: &str) -> Result<Self, Error> {
        let (mut textbook, mut cases) = (Textbook::new(rules, evaluation)?, Vec::new());
        for (number, end) in random_games(rules, usize::MAX, 3).take(2 * POSITIONS).enumerate() {
            let mut game = on_the_way(&end);
            // A forced move may be played unsearched, and no search of the base game sees a swap.
            game.retain(|it| it.legal_moves().len() > 1 && !it.fen().ends_with("open"));
            let at = match number.checked_sub(POSITIONS) {
                None => game.len() * (number + 2) / (POSITIONS + 6),
                Some(late) => game.len().saturating_sub(1 + late % 4),
            };
            let Some(board) = game.get(at) else { continue };
            let is_small =
                |&depth: &u32| depth == 1 || board.perft(depth, || false) <= Some(MOST_LEAVES);
            let deepest = (1..=DEPTHS.len() as u32).take_while(is_small).count() as u32;
            let trees = Arc::new(
                (1..=deepest + 1)
                    .map(|depth| textbook.tree(board, depth))
                    .collect::<Result<Vec<_>, _>>()?,
            );
            cases.extend((1..=deepest).map(|depth| Case {
                board: board.clone(),
                depth,
                trees: trees.clone(),
            }));
        }
        // A search need not know the history of the game.
        cases.retain(|case| !case.tree().any(&|node| node.has_repeated));
        cases.sort_by_key(|case| DEPTHS.iter().position(|&depth| depth == case.depth));
        Ok(Self { evaluation: evaluation.into(), cases })
    }

    /// Asks for each case's move, and keeps the `answers`.
    pub(super) fn compare_values(
        &self,
        examinee: &mut Examinee,
        answers: &mut Vec<Choice>,
    ) -> Result<(), Finding> {
        let ask = |case: &Case| {
            let limit = PlayerLimit { depth: Some(case.depth.into()), ..PlayerLimit::NONE };
            examinee.ask(&case.board, limit).map(|answer| answers.push(answer))
        };
        let asked = self.cases.iter().try_for_each(ask);
        let results = Vec::from_iter(self.cases.iter().zip(answers.iter()));
        let wrong_under = |scale| {
            Vec::from_iter(
                results
                    .iter()
                    .copied()
                    .filter(|(case, answer)| case.allows(answer, &RIGHT, scale) == Some(false)),
            )
        };
        let wrong = SCALES.map(wrong_under).into_iter().min_by_key(Vec::len).unwrap_or_default();
        let Some(&(case, answer)) =
            wrong.iter().min_by_key(|(case, _)| (case.depth, case.tree().leaves()))
        else {
            return Ok(asked?);
        };
        let (values, legal) = (RIGHT.move_values(case.tree()), case.board.legal_moves());
        let best = values.iter().copied().max().unwrap_or_default();
        let best_moves = Vec::from_iter(
            legal.iter().zip(&values).filter(|&(_, &value)| value == best).map(|(text, _)| &**text),
        );
        let score = match answer.info.score {
            Some(Score::Cp(cp)) => format!(", and gave the score {cp}"),
            Some(Score::Mate(plies)) => format!(", and gave the score mate {plies}"),
            None => String::new(),
        };
        let worth = case.place_of(answer).map(|at| in_words(values[at])).unwrap_or_default();
        let problem = Problem::new(
            format!(
                "at depth {}, {} with the value {}",
                case.depth,
                best_moves.join(" or "),
                in_words(best)
            ),
            format!(
                "it played {}, whose value is {worth}{score}. It differs in {} of {}",
                answer.text,
                wrong.len(),
                counted(results.len() as u64, "case")
            ),
        );
        Err(Finding::Problem(
            self.with_trace(problem.hinting(causes::likeliest(&results, &wrong)), case),
        ))
    }

    pub(super) fn compare_counters(&self, answers: &[Choice]) -> Result<(), Finding> {
        match counters::flaw(&Vec::from_iter(self.cases.iter().zip(answers)))? {
            Some((problem, case)) => Err(Finding::Problem(self.with_trace(problem, case))),
            None => Ok(()),
        }
    }

    fn with_trace(&self, problem: Problem, Case { board, depth, .. }: &Case) -> Problem {
        let trace = Textbook::new(board, &self.evaluation)
            .and_then(|mut it| it.trace("alphabeta", board, Limit::depth((*depth).into())));
        let mut lines = Vec::from_iter(trace.iter().flatten().map(ToString::to_string));
        if lines.len() > TRACE_LINES {
            let more = format!("... and {} more", lines.len() - TRACE_LINES);
            lines.splice(TRACE_LINES.., [more]);
        }
        let problem = problem.showing(
            format!("the smallest such case: position {}", board.line()),
            &board.to_string(),
        );
        problem.showing(
            format!(
                "our alpha-beta search of it at depth {depth}, with values for the side to move:"
            ),
            &lines.join("\n"),
        )
    }
}
