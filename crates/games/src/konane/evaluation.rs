//! The default evaluation of Konane. A side loses by running out of moves, so the terms count
//! mobility and stones that are hard to capture.

use sowstone_core::bits::Bits;
use sowstone_search::eval::{DefaultEvaluation, Evaluation, TEMPO, Term, lead, weigh};

use crate::konane::rules::{Konane, KonanePosition};

#[derive(Clone)]
pub struct KonaneTerms<B> {
    /// A stone on an edge can be jumped only along it, and one in a corner not at all.
    edges: B,
    corners: B,
}

const WEIGHTS: [i32; 6] = [40, -65, 45, 120, -65, -30];

impl<B: Bits> KonaneTerms<B> {
    pub fn new(game: &Konane<B>) -> Self {
        let [sides, ends] = game.rims();
        Self { edges: sides | ends, corners: sides & ends }
    }
}

impl<B: Bits> Evaluation<Konane<B>> for KonaneTerms<B> {
    #[inline(always)]
    fn terms(
        &self,
        game: &Konane<B>,
        position: &KonanePosition<B>,
    ) -> impl IntoIterator<Item = Term> {
        let (own, other) = (game.squares_of(position.mover), game.squares_of(!position.mover));
        let difference = |set: B| lead((set & own).count(), (set & other).count());
        let jumpers = game.jumpers(position);
        let amounts = [
            ("movable-stones", difference(jumpers.any())),
            ("attacked-stones", difference(game.advance(jumpers, 1).any())),
            ("edge-stones", difference(position.stones & self.edges)),
            ("corner-stones", difference(position.stones & self.corners)),
            ("stones", difference(position.stones)),
            ("tempo", 1),
        ];
        weigh(amounts, &WEIGHTS)
    }

    fn meaning(&self, term: &str) -> &'static str {
        match term {
            "movable-stones" => "the lead in stones that can jump",
            "attacked-stones" => "the lead in stones that can be jumped",
            "edge-stones" => "the lead in stones on an edge",
            "corner-stones" => "the lead in stones in a corner",
            "stones" => "the lead in stones",
            _ => TEMPO,
        }
    }

    /// The share of the squares that are empty.
    #[inline(always)]
    fn progress(&self, game: &Konane<B>, position: &KonanePosition<B>) -> f64 {
        1.0 - f64::from(position.stones.count()) / f64::from(game.size().cells())
    }
}

impl<B: Bits> DefaultEvaluation for Konane<B> {
    fn evaluation(&self) -> impl Evaluation<Self> {
        KonaneTerms::new(self)
    }
}
