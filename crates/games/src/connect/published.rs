//! The Connect Four players of Baly and others. docs/evaluations.md says how the paper was
//! interpreted.

use sowstone_core::bits::Bits;
use sowstone_core::game::{Game, GameState};

use super::rules::{Connect, ConnectMove};
use crate::{Rank, RuleAgent};
use sowstone_search::eval::published::{Published, fixed, for_root, tunable};
use sowstone_search::eval::weights::{Endings, WeightedTerm, Weights};

pub fn evaluations() -> Vec<Published> {
    const PATTERNS: [&str; 4] = ["deep-threes", "winning-cells", "open-threes", "open-twos"];
    let ranks =
        [fixed("result", 9000.0), fixed("set-up", -8000.0), fixed("plies-to-result", -50.0)];
    let pattern = |name: String, weight| tunable(&name, weight, 0.0, 20.0, Some(1.0));
    let own = PATTERNS.map(|name| pattern(format!("own-{name}"), 1.0));
    let leads = |weights: [f64; 4]| {
        [0, 1, 2, 3].map(|at| pattern(format!("{}-lead", PATTERNS[at]), weights[at]))
    };
    let entry = |name: &str, ranks: &[WeightedTerm], patterns: &[WeightedTerm]| Published {
        name: format!("baly{name}"),
        games: &["connect"],
        source: "Baly and others, \"Teaching Computers to Think: Automated Analysis of Connect Four\"",
        weights: Weights { endings: Endings::Terms, ..for_root(1.0, [ranks, patterns].concat()) },
    };
    vec![
        entry("1", &ranks[..2], &[]),
        entry("2", &ranks, &[]),
        entry("3", &ranks, &[pattern("own-threes".into(), 1.0)]),
        entry("4", &ranks, &own[..1]),
        entry("5", &ranks, &own[..2]),
        entry("6", &ranks, &own[..3]),
        entry("7", &ranks, &own),
        entry("8", &ranks, &leads([1.0; 4])),
        entry("-evolved", &ranks, &leads([4.0, 19.0, 13.0, 12.0])),
    ]
}

/// The improved random players of Baly and others.
pub(super) fn rule_agents<B: Bits>() -> Vec<RuleAgent<Connect<B>>> {
    fn rank<B: Bits, const FORKS: bool>(state: &GameState<Connect<B>>, legal: ConnectMove) -> Rank {
        let (game, position, cell) = (state.game(), state.position(), u32::from(legal.0));
        if position.own_threats.has(cell) {
            return [1, 0, 0, 0];
        }
        let next = game.play(position, legal);
        let is_safe = game.winning_drops(&next).is_empty();
        // A fork: two threats are playable at once, or one is right above another.
        let threatens = !(game.playable(&next) & next.other_threats).is_empty();
        let forks = FORKS && is_safe && threatens && game.safe_drops(&next).is_empty();
        [false, position.other_threats.has(cell), is_safe, forks].map(u32::from)
    }
    vec![
        RuleAgent { agent: "rules", rank: rank::<B, false>, random_ties: true },
        RuleAgent { agent: "rules-fork", rank: rank::<B, true>, random_ties: true },
    ]
}
