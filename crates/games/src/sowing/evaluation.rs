//! The default evaluation of the sowing games: seeds captured, and pit patterns that make more
//! captures likely. A seed is worth 100 cp.

use sowstone_search::eval::{DefaultEvaluation, Evaluation, TEMPO, Term, lead, weigh};

use super::any_kalah::{AnyKalah, KalahPosition};
use super::counts::RowCounts;
use super::rules::Variant;
use crate::sowing::rules::{Awari, Bohnenspiel, Kalah, McGill, Oware, Sowing, SowingGame};

#[derive(Clone)]
pub struct SowingTerms;

/// A game's weights for the terms below, in order. They are constants, so that terms of weight 0
/// are optimised away.
pub trait Weighted: SowingGame {
    const WEIGHTS: [i32; 7];
}

impl Weighted for Sowing<Oware> {
    const WEIGHTS: [i32; 7] = [100, 0, -170, -55, 170, -45, 0];
}

impl Weighted for Sowing<Awari> {
    const WEIGHTS: [i32; 7] = Sowing::<Oware>::WEIGHTS;
}

impl Weighted for Sowing<Bohnenspiel> {
    const WEIGHTS: [i32; 7] = [100, 15, -350, -55, 30, -45, 0];
}

impl Weighted for McGill {
    const WEIGHTS: [i32; 7] = Sowing::<Bohnenspiel>::WEIGHTS;
}

impl Weighted for Sowing<Kalah> {
    const WEIGHTS: [i32; 7] = [100, 35, -150, 40, 175, -210, 130];
}

#[inline(always)]
fn terms<R: RowCounts>(own: R, other: R, weights: &[i32; 7]) -> impl Iterator<Item = Term> {
    let amounts = [
        ("store", lead(own.store(), other.store())),
        ("seeds-in-row", lead(own.seeds(), other.seeds())),
        ("empty-pits", lead(other.pits_with(1), own.pits_with(1))),
        ("pits-of-1-or-2", lead(own.pits_of_1_or_2(), other.pits_of_1_or_2())),
        ("pits-of-12-or-more", lead(own.pits_with(12), other.pits_with(12))),
        ("pits-that-reach-across", lead(own.reaching_pits(), other.reaching_pits())),
        ("tempo", 1),
    ];
    weigh(amounts, weights)
}

fn meaning(term: &str) -> &'static str {
    match term {
        "store" => "the lead in seeds in the store",
        "seeds-in-row" => "the lead in seeds in the row",
        "empty-pits" => "the lead in empty pits",
        "pits-of-1-or-2" => "the lead in pits of 1 or 2 seeds",
        "pits-of-12-or-more" => "the lead in pits of 12 seeds or more",
        "pits-that-reach-across" => "the lead in pits with enough seeds to reach the row across",
        _ => TEMPO,
    }
}

impl Evaluation<AnyKalah> for SowingTerms {
    #[inline(always)]
    fn terms(&self, _: &AnyKalah, it: &KalahPosition) -> impl IntoIterator<Item = Term> {
        terms((it.own, it.own_store), (it.other, it.other_store), &Sowing::<Kalah>::WEIGHTS)
    }

    fn meaning(&self, term: &str) -> &'static str {
        meaning(term)
    }

    #[inline(always)]
    fn progress(&self, game: &AnyKalah, position: &KalahPosition) -> f64 {
        1.0 - f64::from(position.seeds()) / f64::from(game.total_seeds())
    }
}

impl<G: Weighted> Evaluation<G> for SowingTerms {
    #[inline(always)]
    fn terms(&self, _: &G, position: &G::Position) -> impl IntoIterator<Item = Term> {
        terms(G::pits(position).own, G::pits(position).other, &G::WEIGHTS)
    }

    fn meaning(&self, term: &str) -> &'static str {
        meaning(term)
    }

    /// The share of the seeds that are in the stores.
    #[inline(always)]
    fn progress(&self, game: &G, position: &G::Position) -> f64 {
        1.0 - f64::from(G::pits(position).seeds()) / f64::from(game.total_seeds())
    }
}

impl<V: Variant> DefaultEvaluation for Sowing<V>
where
    Self: Weighted,
{
    fn evaluation(&self) -> impl Evaluation<Self> {
        SowingTerms
    }
}

impl DefaultEvaluation for McGill {
    fn evaluation(&self) -> impl Evaluation<Self> {
        SowingTerms
    }
}

impl DefaultEvaluation for AnyKalah {
    fn evaluation(&self) -> impl Evaluation<Self> {
        SowingTerms
    }
}
