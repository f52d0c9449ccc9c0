//! The evaluation that an agent searches with: a game's terms, any weights over them, or a network.

use std::sync::Arc;

use super::Evaluation;
use super::features::{FeatureVisitor, Features, whole};
use super::formula::{
    FIRST_FEATURE, Factors, Formula, TermDefinition, TermLister, UNIT, WeightedSum, rounded,
};
use super::inputs::InputFeatures;
use super::network::Network;
use super::weights::{Endings, View, Weight, WeightedTerm, Weights};
use sowstone_core::game::{Game, Outcome, Side};

/// The search context of a position that is being evaluated.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub root: Side,
    pub ply: u32,
    pub outcome: Option<Outcome>,
}

/// An evaluation as the searches need it.
pub trait Evaluator<G: Game>: Clone + Send + Sync + 'static {
    /// The static evaluation in cp, for the side to move at the root.
    fn leaf_value(&self, game: &G, position: &G::Position, leaf: Leaf) -> i32;

    /// The static evaluation in cp of an unfinished position for its mover, in a search for `root`.
    fn estimate(&self, game: &G, position: &G::Position, root: Side) -> i32;

    /// Whether its estimates are log-odds of winning, on the same scale as a network's.
    fn is_calibrated(&self) -> bool;

    /// Whether finished games are evaluated by the terms too, instead of by their result.
    fn scores_endings(&self) -> bool;

    /// Whether the evaluation is asymmetric: it can depend on which side is to move at the root.
    fn depends_on_root(&self) -> bool;

    /// How far the game has come, from 0 to 1.
    fn progress(&self, game: &G, position: &G::Position) -> f64;
}

/// What one term adds to the static evaluation of one position.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct TermScore {
    /// The term's name in weights files. A network is one term, `network`.
    pub name: String,
    /// The value of the term's feature in the position.
    pub amount: f64,
    /// The weight of one unit of `amount`.
    pub weight: f64,
    /// The term's contribution, in cp.
    pub cp: f64,
}

impl TermScore {
    /// The sum of `terms` in whole cp, rounded as a search rounds it.
    pub fn total(terms: &[Self]) -> i32 {
        let cp: f64 = terms.iter().map(|term| term.cp).sum();
        rounded((cp.clamp(-1e9, 1e9) * UNIT) as i64)
    }
}

#[derive(Clone)]
pub struct GameEvaluator<G: Game, E, F: Features<G>> {
    builtin: E,
    input_features: F::Inputs,
    /// At most one of `formula` and `network` is set.
    formula: Option<Arc<Formula>>,
    network: Option<Arc<Network>>,
}

impl<G: Game, E: Evaluation<G>, F: Features<G>> GameEvaluator<G, E, F> {
    pub fn new(game: &G, builtin: E) -> Self {
        Self { builtin, input_features: F::Inputs::new(game), formula: None, network: None }
    }

    /// Evaluates with `network`, which must be of the game's family. `None` selects the built-in
    /// network, if the game has one.
    pub fn learned(self, network: Option<Arc<Network>>) -> Self {
        let network = network.or_else(|| self.input_features.family()?.network());
        let input_features =
            network.iter().fold(self.input_features, |it, network| it.for_network(network));
        Self { network, input_features, ..self }
    }

    /// Evaluates with `weights`. `None` keeps the game's built-in weights.
    pub fn weighted(self, game: &G, weights: Option<&Weights>) -> Self {
        Self {
            formula: weights.map(|weights| Arc::new(Formula::new(weights, &self.words(game)))),
            ..self
        }
    }

    pub fn words(&self, game: &G) -> Vec<TermDefinition> {
        let (start, mut lister) = (game.start(), TermLister { words: Vec::new(), slot: 0 });
        for term in self.builtin.terms(game, &start).into_iter().take(FIRST_FEATURE) {
            lister.single(term.name, self.builtin.meaning(term.name), |_| whole(0));
        }
        lister.slot = FIRST_FEATURE;
        F::visit(game, &start, Leaf { root: Side::First, ply: 0, outcome: None }, &mut lister);
        lister.words
    }

    pub fn weights(&self, game: &G) -> Weights {
        if let Some(formula) = &self.formula {
            return formula.weights.clone();
        }
        let start = game.start();
        let terms = self.builtin.terms(game, &start).into_iter().map(|term| WeightedTerm {
            name: term.name.into(),
            weight: Weight::Fixed(term.weight.into()),
            range: None,
        });
        Weights { view: View::Mover, endings: Endings::Result, scale: 1.0, terms: terms.collect() }
    }

    /// The evaluation term by term, for the side to move. `None` for a finished game that is scored
    /// by its result.
    pub fn term_scores(
        &self,
        game: &G,
        position: &G::Position,
        outcome: Option<Outcome>,
    ) -> Option<Vec<TermScore>> {
        if outcome.is_some() && !self.scores_endings() {
            return None;
        }
        if let Some(network) = &self.network {
            let cp = self.network_eval(network, game, *position).into();
            return Some(vec![TermScore { name: "network".into(), amount: cp, weight: 1.0, cp }]);
        }
        let (root, words, weights) =
            (game.side_to_move(position), self.words(game), self.weights(game));
        let (leaf, progress) =
            (Leaf { root, ply: 0, outcome }, self.builtin.progress(game, position));
        let item = |WeightedTerm { name, weight, .. }| {
            let mut alone = Factors::EMPTY;
            words.iter().filter(|word| word.name == name).for_each(|word| alone.add(word, 1.0));
            let (amount, weight) = (
                self.add_up_out_of_line(&alone, game, position, root, leaf) as f64 / UNIT,
                weight.at(progress),
            );
            TermScore { name, amount, weight, cp: amount * weight * weights.scale }
        };
        Some(weights.terms.iter().cloned().map(item).collect())
    }

    /// The weighted sum of `factors` for `side`, in fixed point.
    #[inline(always)]
    fn add_up(
        &self,
        factors: &Factors,
        game: &G,
        position: &G::Position,
        side: Side,
        leaf: Leaf,
    ) -> i64 {
        let mut adder = WeightedSum { factors, side, slot: FIRST_FEATURE, sum: 0 };
        F::visit(game, position, leaf, &mut adder);
        if factors.has_builtin_terms && leaf.outcome.is_none() {
            let sign = if game.side_to_move(position) == side { 1 } else { -1 };
            for (slot, term) in (0..FIRST_FEATURE).zip(self.builtin.terms(game, position)) {
                adder.sum = adder.sum.wrapping_add(
                    factors.by_slot[slot].wrapping_mul(sign * i64::from(term.amount)),
                );
            }
        }
        adder.sum
    }

    #[inline(never)]
    fn add_up_out_of_line(
        &self,
        factors: &Factors,
        game: &G,
        position: &G::Position,
        side: Side,
        leaf: Leaf,
    ) -> i64 {
        self.add_up(factors, game, position, side, leaf)
    }

    /// The value of `formula` in cp for the root side. Set `INLINE` where evaluation dominates the
    /// search time.
    #[inline(always)]
    fn apply<const INLINE: bool>(
        &self,
        formula: &Formula,
        game: &G,
        position: &G::Position,
        leaf: Leaf,
    ) -> i32 {
        let (side, sign) = formula.weights.view.for_root(leaf.root, game.side_to_move(position));
        let mut sum = if INLINE {
            self.add_up(&formula.start, game, position, side, leaf)
        } else {
            self.add_up_out_of_line(&formula.start, game, position, side, leaf)
        };
        for (curve, factors) in &formula.changes {
            let share = curve.share(self.builtin.progress(game, position));
            sum = sum.wrapping_add(
                (share * self.add_up_out_of_line(factors, game, position, side, leaf) as f64)
                    as i64,
            );
        }
        sign * rounded(sum)
    }

    /// The evaluation without a network. It is out of line to keep the tuned search's code small,
    /// since that search usually runs with a network.
    #[inline(never)]
    fn estimate_out_of_line(&self, game: &G, position: G::Position, root: Side) -> i32 {
        let Some(formula) = &self.formula else { return self.builtin.estimate(game, &position) };
        let cp =
            self.apply::<false>(formula, game, &position, Leaf { root, ply: 0, outcome: None });
        if game.side_to_move(&position) == root { cp } else { -cp }
    }

    /// The network's evaluation. It is out of line to keep the textbook search's code small, since
    /// that search usually runs with terms.
    #[inline(never)]
    fn network_eval(&self, network: &Network, game: &G, position: G::Position) -> i32 {
        network.estimate(&self.input_features, game, &position)
    }
}

impl<G: Game, E: Evaluation<G>, F: Features<G>> Evaluator<G> for GameEvaluator<G, E, F> {
    #[inline(always)]
    fn leaf_value(&self, game: &G, position: &G::Position, leaf: Leaf) -> i32 {
        let sign = if game.side_to_move(position) == leaf.root { 1 } else { -1 };
        match (&self.formula, &self.network) {
            (Some(formula), _) => self.apply::<true>(formula, game, position, leaf),
            (_, Some(network)) => sign * self.network_eval(network, game, *position),
            _ => sign * self.builtin.estimate(game, position),
        }
    }

    #[inline(always)]
    fn estimate(&self, game: &G, position: &G::Position, root: Side) -> i32 {
        match &self.network {
            Some(network) => network.estimate(&self.input_features, game, position),
            None => self.estimate_out_of_line(game, *position, root),
        }
    }

    #[inline(always)]
    fn is_calibrated(&self) -> bool {
        self.network.is_some()
    }

    #[inline(always)]
    fn scores_endings(&self) -> bool {
        self.formula.as_ref().is_some_and(|formula| formula.weights.endings == Endings::Terms)
    }

    fn depends_on_root(&self) -> bool {
        self.formula.as_ref().is_some_and(|formula| formula.weights.view != View::Mover)
    }

    fn progress(&self, game: &G, position: &G::Position) -> f64 {
        self.builtin.progress(game, position)
    }
}
