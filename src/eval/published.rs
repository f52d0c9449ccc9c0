//! The evaluations of the papers, as weights. docs/evaluations.md says how each text was read.

use super::weights::{Endings, Range, View, Weight, WeightedTerm, Weights};

pub(crate) struct Published {
    pub(crate) name: String,
    /// What the specs of its games begin with.
    pub(crate) games: &'static [&'static str],
    pub(crate) source: &'static str,
    pub(crate) weights: Weights,
}

pub(crate) fn all() -> Vec<Published> {
    [konane(), bohnenspiel(), awari(), connect()].into_iter().flatten().collect()
}

fn fixed(name: &str, weight: f64) -> WeightedTerm {
    WeightedTerm { name: name.into(), weight: Weight::Fixed(weight), range: None }
}

fn tuned(name: &str, weight: f64, from: f64, to: f64, step: Option<f64>) -> WeightedTerm {
    WeightedTerm { range: Some(Range { from, to, step }), ..fixed(name, weight) }
}

fn for_root(scale: f64, terms: Vec<WeightedTerm>) -> Weights {
    Weights { view: View::Root, endings: Endings::Result, scale, terms }
}

fn konane() -> Vec<Published> {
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
    let blend = blend.map(|(name, weight)| tuned(name, weight, -3.0, 3.0, None)).to_vec();
    let singles =
        (1..).zip(singles).map(|(number, term)| entry(format!("yang{number}"), vec![term]));
    singles.chain([entry("yang".into(), blend)]).collect()
}

/// Each feature with the size of its weight for the own side and for the other.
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

/// Ours, not Davis and Kendall's: docs/evaluations.md has the command that evolves them.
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
            true => tuned(&name, size, 0.0, 1.0, step),
            false => tuned(&name, 0.0 - size, -1.0, 0.0, step),
        };
        let both = |&(name, own, other): &(&str, f64, f64)| {
            // An empty pit is an opening for attack.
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

fn connect() -> Vec<Published> {
    const PATTERNS: [&str; 4] = ["deep-threes", "winning-cells", "open-threes", "open-twos"];
    let ranks =
        [fixed("result", 9000.0), fixed("set-up", -8000.0), fixed("plies-to-result", -50.0)];
    let pattern = |name: String, weight| tuned(&name, weight, 0.0, 20.0, Some(1.0));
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
