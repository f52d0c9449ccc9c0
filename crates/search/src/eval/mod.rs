//! Static evaluation, as sums of named and weighted terms.
//!
//! Each game has an [`Evaluation`] of its own. The papers' evaluations and the users' files are
//! [`weights`] over its terms and over the [`features`], and a [`GameEvaluator`] gives a search
//! either kind.

mod evaluator;
pub mod features;
mod formula;
pub mod inputs;
pub mod network;
pub mod published;
pub mod weights;
mod weights_file;

use sowstone_core::game::Game;

pub use evaluator::{Evaluator, GameEvaluator, Leaf, TermScore};
pub use formula::TermDefinition;

use crate::SearchHints;

/// One feature of a position, and what each unit of it is worth.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Term {
    /// The name in `eval` and in weights files: a unique word of lower-case letters, digits and
    /// `-`.
    pub name: &'static str,
    /// How much of the feature the position has.
    pub amount: i32,
    /// The worth of one unit, in cp.
    pub weight: i32,
}

/// Scores unfinished positions for the side to move.
///
/// Choose weights that make a clear lead a few hundred cp: the levels and the review of games count
/// on that scale. An estimate is clamped to ±9,999.
pub trait Evaluation<G: Game>: Clone + Send + Sync + 'static {
    /// The terms that add up to the estimate: always the same ones in the same order, and 32 at
    /// most.
    fn terms(&self, game: &G, position: &G::Position) -> impl IntoIterator<Item = Term>;

    /// The estimate in cp. A faster version has to give the same sum.
    #[inline(always)]
    fn estimate(&self, game: &G, position: &G::Position) -> i32 {
        let mut sum = 0;
        for term in self.terms(game, position) {
            sum += term.amount * term.weight;
        }
        sum
    }

    /// A line that explains a term in a weights file.
    fn meaning(&self, _term: &str) -> &'static str {
        ""
    }

    /// How far the game has come, from 0 to 1. Tapered weights and the chance of a random move
    /// depend on it.
    fn progress(&self, _game: &G, _position: &G::Position) -> f64 {
        0.0
    }
}

/// Evaluates every unfinished position as 0.
#[derive(Clone)]
pub struct Neutral;

impl<G: Game> Evaluation<G> for Neutral {
    fn terms(&self, _: &G, _: &G::Position) -> impl IntoIterator<Item = Term> {
        []
    }
}

pub const TEMPO: &str = "1 for the side to move";

/// Pairs each named amount with the weight in the same place.
#[inline(always)]
pub fn weigh<const N: usize>(
    amounts: [(&'static str, i32); N],
    weights: &[i32; N],
) -> impl Iterator<Item = Term> {
    (0..N).map(move |at| Term { name: amounts[at].0, amount: amounts[at].1, weight: weights[at] })
}

/// The mover's count less the other side's.
#[inline(always)]
pub fn lead(own: u32, other: u32) -> i32 {
    own as i32 - other as i32
}

/// The evaluation that agents use in a game unless the option `Eval` names another. The default
/// scores every unfinished position as 0, so the search is unguided but correct.
pub trait DefaultEvaluation: SearchHints {
    /// The built-in evaluation.
    fn evaluation(&self) -> impl Evaluation<Self> {
        Neutral
    }
}
