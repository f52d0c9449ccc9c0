//! The Konane players of Hendrick and of Thompson. docs/evaluations.md says how each paper was
//! interpreted.

use sowstone_core::bits::Bits;
use sowstone_core::game::{Game, GameState};

use super::rules::{Konane, KonaneMove, KonanePosition};
use crate::RuleAgent;
use sowstone_search::eval::published::{Published, fixed, for_root};
use sowstone_search::eval::weights::{Endings, View, Weights};

pub fn evaluations() -> Vec<Published> {
    const HENDRICK: &str =
        "Hendrick, \"Analysis of Artificial Intelligence Techniques for Konane\"";
    const THOMPSON: &str = "Thompson, \"Teaching a Neural Network to Play Konane\"";
    let terms =
        [("moves-in-play", 3.0), ("size-in-play", 2.0), ("stones-at-end", 3.0), ("area-won", 1.0)];
    let terms = terms.map(|(name, weight)| fixed(name, weight)).to_vec();
    let utility = Weights { endings: Endings::Terms, ..for_root(1.0, terms) };
    let entry = |name: &str, source, weights| Published {
        name: name.into(),
        games: &["konane"],
        source,
        weights,
    };
    vec![
        entry("hendrick", HENDRICK, utility.clone()),
        entry("hendrick-printed", HENDRICK, Weights { view: View::MoverNotNegated, ..utility }),
        entry("mobility", THOMPSON, for_root(1.0, vec![fixed("moves-lead", 1.0)])),
        entry("movable", THOMPSON, for_root(100.0, vec![fixed("movable-ratio", 1.0)])),
    ]
}

/// Hendrick's strategy player.
pub(super) fn rule_agents<B: Bits>() -> Vec<RuleAgent<Konane<B>>> {
    let rank = |state: &GameState<Konane<B>>, legal: KonaneMove| {
        let (game, position, from) = (state.game(), state.position(), u32::from(legal.from));
        let ([sides, ends], passed) =
            (game.rims(), KonanePosition { mover: !position.mover, ..*position });
        let in_danger = game.jumps(&passed).any(|jump| !game.play(&passed, jump).stones.has(from));
        let next_moves = game.jump_count(&game.play(position, legal), position.mover);
        [u32::from(!(sides & ends).has(from)), in_danger.into(), next_moves, 0]
    };
    vec![RuleAgent { agent: "strategy", rank, random_ties: false }]
}
