//! Holds a search's counters to the bounds that every order of the moves obeys.

use super::Case;
use crate::check::{Finding, Problem};
use crate::player::Choice;

/// In smaller trees a bad order may well prune nothing.
const LEAST_LEAVES: u64 = 20;
const LEAST_CASES: usize = 6;
/// No deepening and no sorting of moves evaluates this many times the whole tree.
const MOST_OVERHEAD: u64 = 20;

/// What is wrong with the counters, and the smallest case that shows it.
pub(super) fn flaw<'a>(
    results: &[(&'a Case, &Choice)],
) -> Result<Option<(Problem, &'a Case)>, Finding> {
    // Programs differ in whether they count a finished game as an evaluation.
    let is_plain = |case: &Case| {
        case.depth > 1 && case.tree().leaves() >= LEAST_LEAVES && !case.tree().has_ending()
    };
    let mut plain = Vec::from_iter(results.iter().copied().filter(|(case, _)| is_plain(case)));
    plain.sort_by_key(|(case, _)| (case.depth, case.tree().leaves()));
    if plain.len() < LEAST_CASES {
        return Err(Finding::Inapplicable);
    }
    // The work of each search, and that of plain minimax, in evaluations or else in nodes.
    let work = |&(case, answer): &(&Case, &Choice)| match answer.stats {
        Some(stats) => Some((stats.evals, case.tree().leaves(), "evaluations")),
        None => answer.info.nodes.map(|nodes| (nodes, case.tree().moves(), "nodes")),
    };
    let Some(works) = plain.iter().map(work).collect::<Option<Vec<_>>>() else {
        let problem = Problem::new(
            "info string stats evals E cutoffs C branching B",
            "it prints no counters, so its pruning cannot be checked",
        );
        return Err(Finding::Unshown(problem, 0.5));
    };
    let report = |at: usize, expected: String, hint: &str| {
        let found = format!("it counted {} {}", works[at].0, works[at].2);
        let expected = format!("at depth {}, {expected}", plain[at].0.depth);
        Ok(Some((
            Problem::new(expected, found).hinting(format!("the likely cause is {hint}")),
            plain[at].0,
        )))
    };

    let excessive = Vec::from_iter(
        (0..works.len()).filter(|&at| works[at].0 > MOST_OVERHEAD * plain[at].0.tree().moves()),
    );
    if let Some(&at) = excessive.first().filter(|_| 3 * excessive.len() > works.len()) {
        return report(
            at,
            format!("about {} at most, as in plain minimax", works[at].1),
            "a counter that is not reset for each search",
        );
    }
    let has_cutoffs =
        plain.iter().any(|(_, answer)| answer.stats.is_some_and(|stats| stats.cutoffs > 0));
    if works.iter().all(|&(own, whole, _)| own == whole || (own > whole && !has_cutoffs)) {
        let expected = format!(
            "fewer than plain minimax's {}, here or in any other of {} cases",
            works[0].1,
            works.len() - 1
        );
        return report(
            0,
            expected,
            "no pruning: it never leaves the loop over the moves, or does not pass alpha and beta down narrowed (in negamax, as -beta and -alpha)",
        );
    }
    // At depth 2 a search needs all answers to its own move, and one to each of the others.
    let fewest = |case: &Case| {
        let (moves, turns) = (&case.tree().children, case.depth == 2);
        let answers = moves
            .iter()
            .map(|it| it.leaves())
            .min()
            .filter(|_| turns && moves.iter().all(|it| !it.is_max));
        answers.map(|answers| answers + moves.len() as u64 - 1)
    };
    let bounded =
        Vec::from_iter((0..works.len()).filter_map(|at| Some((at, fewest(plain[at].0)?))));
    let short = Vec::from_iter(bounded.iter().filter(|&&(at, fewest)| works[at].0 < fewest));
    match short.first().filter(|_| 2 * short.len() > bounded.len()) {
        Some(&&(at, fewest)) => report(
            at,
            format!("at least {fewest}, with the best order of moves"),
            "a counter that misses some leaves, or pruning too much",
        ),
        None => Ok(None),
    }
}
