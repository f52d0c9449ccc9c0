//! Names the likely cause of a wrong search. Each usual mistake is made on purpose, on our own
//! trees, to see which gives the engine's answers.

use sowstone_core::Score;

use super::tree::Node;
use super::{Case, SCALES, fits};
use crate::player::Choice;

/// A way of backing up values.
#[derive(Clone, Copy)]
pub(super) struct Theory {
    cause: &'static str,
    /// The depth that is searched when this one is asked for.
    pub depth: fn(u32) -> u32,
    negates_leaf: fn(&Node) -> bool,
    maximises: fn(&Node, u32) -> bool,
}

pub(super) const RIGHT: Theory = Theory {
    cause: "",
    depth: |depth| depth,
    negates_leaf: |_| false,
    maximises: |node, _| node.is_max,
};

const ODD: &str =
    "a wrong sign at odd plies: where the opponent is to move, a leaf counts for the wrong side";
const EVEN: &str =
    "a wrong sign at even plies: where the bot is to move, a leaf counts for the wrong side";
const REVERSED: &str =
    "a wrong sign in the evaluation, which counts for the other side at every ply";
const NO_MIN: &str = "a wrong sign for the opponent, who picks the move that is best for the bot: MIN must minimise, or negamax negate";
const FIXED: &str = "a fixed depth: it ignores the depth of go";

const THEORIES: [Theory; 17] = [
    Theory {
        cause: "a depth off by one: it searches one ply too many",
        depth: |depth| depth + 1,
        ..RIGHT
    },
    Theory {
        cause: "a depth off by one: it searches one ply too few",
        depth: |depth| depth - 1,
        ..RIGHT
    },
    Theory { cause: ODD, negates_leaf: |leaf| !leaf.is_max && !leaf.is_over, ..RIGHT },
    Theory { cause: ODD, negates_leaf: |leaf| !leaf.is_max, ..RIGHT },
    Theory { cause: EVEN, negates_leaf: |leaf| leaf.is_max && !leaf.is_over, ..RIGHT },
    Theory { cause: EVEN, negates_leaf: |leaf| leaf.is_max, ..RIGHT },
    Theory { cause: REVERSED, negates_leaf: |leaf| !leaf.is_over, ..RIGHT },
    Theory { cause: REVERSED, negates_leaf: |_| true, ..RIGHT },
    Theory {
        cause: "a wrong sign for a finished game: it takes a win for a loss",
        negates_leaf: |leaf| leaf.is_over,
        ..RIGHT
    },
    Theory { cause: NO_MIN, maximises: |_, _| true, ..RIGHT },
    Theory { cause: NO_MIN, maximises: |_, _| true, negates_leaf: |leaf| !leaf.is_max, ..RIGHT },
    Theory {
        cause: "that it lets the turns alternate, though a side may move twice in a row",
        maximises: |_, ply| ply % 2 == 0,
        ..RIGHT
    },
    Theory { cause: FIXED, depth: |_| 1, ..RIGHT },
    Theory { cause: FIXED, depth: |_| 2, ..RIGHT },
    Theory { cause: FIXED, depth: |_| 3, ..RIGHT },
    Theory { cause: FIXED, depth: |_| 4, ..RIGHT },
    Theory { cause: FIXED, depth: |_| 5, ..RIGHT },
];

impl Theory {
    /// The value of each move of the root.
    pub(super) fn move_values(&self, root: &Node) -> Vec<i32> {
        root.children.iter().map(|child| self.value(child, 1)).collect()
    }

    fn value(&self, node: &Node, ply: u32) -> i32 {
        let values = node.children.iter().map(|child| self.value(child, ply + 1));
        let best = if (self.maximises)(node, ply) { values.max() } else { values.min() };
        best.unwrap_or(if (self.negates_leaf)(node) { -node.value } else { node.value })
    }
}

type Answered<'a> = (&'a Case, &'a Choice);

/// `wrong` are those of the `results` that no right search gives.
pub(super) fn likeliest(results: &[Answered], wrong: &[Answered]) -> String {
    // The share of the cases that a theory gets wrong, in thousandths, if it explains the failures.
    let error = |theory: &Theory, scale| {
        let verdicts = |of: &[Answered]| {
            Vec::from_iter(
                of.iter().filter_map(|(case, answer)| case.allows(answer, theory, scale)),
            )
        };
        let (all, explained) =
            (verdicts(results), verdicts(wrong).into_iter().filter(|&it| it).count());
        let misses = all.iter().filter(|&&it| !it).count();
        (3 * explained >= wrong.len() && 4 * misses <= explained).then(|| 1000 * misses / all.len())
    };
    let errors = THEORIES.iter().filter_map(|theory| {
        Some((SCALES.iter().filter_map(|&it| error(theory, it)).min()?, theory.cause))
    });
    let cause = errors
        .min_by_key(|&(error, _)| error)
        .map_or_else(|| by_circumstance(wrong), |(_, cause)| cause);
    format!("the likely cause is {cause}")
}

/// The cause, from what the wrong cases have in common.
fn by_circumstance(wrong: &[Answered]) -> &'static str {
    let all = |is_so: &dyn Fn(&Case, &Choice) -> bool| {
        wrong.iter().all(|(case, answer)| is_so(case, answer))
    };
    let best = |case: &Case| RIGHT.move_values(case.tree()).into_iter().max().unwrap_or_default();
    let has_score = |case: &Case, score: Option<Score>, value| {
        score.is_some_and(|it| fits(it, value, case.tree(), 1.0))
    };
    let is_right_move = |case: &Case, answer: &Choice| {
        case.place_of(answer).map(|at| RIGHT.move_values(case.tree())[at]) == Some(best(case))
    };
    let has_extra_turn = |node: &Node| {
        node.children.iter().any(|child| child.is_max == node.is_max && !child.is_over)
    };
    let skips_leaves = |case: &Case, answer: &Choice| {
        answer.stats.is_some_and(|it| (1..case.tree().leaves()).contains(&it.evals))
    };
    if all(&|case, answer| {
        is_right_move(case, answer) && has_score(case, answer.info.score, -best(case))
    }) {
        "a wrong sign in the score alone, which has to be for the side to move"
    } else if all(&|case, _| case.tree().has_ending()) {
        "a finished game that is scored as unfinished: a win has to be worth more than any estimate, at the depth limit too"
    } else if all(&|case, answer| has_score(case, answer.info.score, best(case))) {
        "that it finds the right value but plays another move: after a cutoff a value is only a bound, so take a move only if it is strictly better"
    } else if wrong.len() > 3
        && all(&|case, _| case.tree().any(&has_extra_turn))
        && !all(&|case, _| case.depth > 1)
    {
        "that it lets the turns alternate, though a side may move twice in a row"
    } else if all(&|case, answer| {
        case.depth > 1 || case.tree().has_ending() || skips_leaves(case, answer)
    }) {
        "pruning too much: it skips moves that matter. Look at the test for a cutoff, and at how alpha and beta are passed down"
    } else {
        "an evaluation that differs from ours, or no search at all, since it is wrong even at depth 1"
    }
}
