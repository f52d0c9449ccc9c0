//! The published players of Bohnenspiel and Awari. docs/evaluations.md says how each paper was
//! interpreted.

use sowstone_core::game::{Game, GameState};

use crate::RuleAgent;
use sowstone_search::eval::published::{Published, fixed, for_root, tunable};

pub fn evaluations() -> Vec<Published> {
    [bohnenspiel(), awari()].into_iter().flatten().collect()
}

fn bohnenspiel() -> Vec<Published> {
    let entry = |name, terms| Published {
        name,
        games: &["bohnenspiel"],
        source: "Yang, \"A minimax approach to the Bohnenspiel game\"",
        weights: for_root(100.0, terms),
    };
    let counts = [("store", 1.0), ("seeds-to-win", -1.0), ("filled-pits", 1.0), ("seeds", 1.0)];
    let singles = counts.into_iter().flat_map(|(name, sign)| {
        [fixed(&format!("own-{name}"), sign), fixed(&format!("{name}-lead"), sign)]
    });
    let blend = [("store-lead", 2.1), ("seeds-lead", 0.45), ("filled-pits-lead", 0.6)];
    let blend = blend.map(|(name, weight)| tunable(name, weight, -3.0, 3.0, None)).to_vec();
    let singles =
        (1..).zip(singles).map(|(number, term)| entry(format!("yang{number}"), vec![term]));
    singles.chain([entry("yang".into(), blend)]).collect()
}

/// Each feature with the magnitude of its weight for the own side and for the other.
type AwariWeights = [(&'static str, f64, f64)];

const AYO_3: &AwariWeights = &[
    ("captures-of-2", 0.93, 0.67),
    ("captures-of-3", 0.93, 0.20),
    ("reaching-pits", 0.87, 0.13),
    ("pits-over-12", 0.93, 0.06),
    ("store", 0.60, 0.13),
    ("empty-pits", 0.67, 1.00),
];

const AYO_5: &AwariWeights = &[
    ("captures-of-2", 0.06, 0.80),
    ("captures-of-3", 0.00, 1.00),
    ("reaching-pits", 0.60, 0.87),
    ("pits-over-12", 0.20, 0.00),
    ("store", 0.93, 0.73),
    ("empty-pits", 0.80, 0.00),
];

/// These weights were evolved with Sowstone, not by Davis and Kendall. docs/evaluations.md has the
/// command.
const DAVIS: &AwariWeights = &[
    ("captures-of-2", 0.8605, 0.648),
    ("captures-of-3", 0.3431, 0.0291),
    ("store", 0.5622, 0.5946),
];

fn awari() -> Vec<Published> {
    const AYO: &str = "the Awari player Ayo";
    const SIX: &str =
        "Davis and Kendall, \"An Investigation, using Co-Evolution, to Evolve an Awari Player\"";
    // Ayo's weights are all fifteenths, as genes of four bits would give.
    let entries = [
        ("ayo3", AYO, AYO_3, Some(1.0 / 15.0)),
        ("ayo5", AYO, AYO_5, Some(1.0 / 15.0)),
        ("davis", SIX, DAVIS, None),
    ];
    let entry = |(name, source, sizes, step): (&str, _, &AwariWeights, _)| {
        let term = |name: String, size: f64, is_good| match is_good {
            true => tunable(&name, size, 0.0, 1.0, step),
            false => tunable(&name, 0.0 - size, -1.0, 0.0, step),
        };
        let both = |&(name, own, other): &(&str, f64, f64)| {
            // An empty pit is open to attack, so it counts against its owner.
            let is_good = name != "empty-pits";
            [
                term(format!("own-{name}"), own, is_good),
                term(format!("other-{name}"), other, !is_good),
            ]
        };
        let weights = for_root(100.0, sizes.iter().flat_map(both).collect());
        Published { name: name.into(), games: &["awari", "oware"], source, weights }
    };
    entries.map(entry).into()
}

/// The greedy player of McGill's course.
pub(super) fn rule_agents<G: Game>() -> Vec<RuleAgent<G>> {
    let rank = |state: &GameState<G>, legal| {
        let stores = state.clone().after(legal, |next| next.stores());
        [stores.map_or(0, |stores| stores.0[state.side_to_move()]), 0, 0, 0]
    };
    vec![RuleAgent { agent: "greedy", rank, random_ties: false }]
}
