//! The generalised sequential probability ratio test (SPRT) on pentanomial counts, with hypotheses
//! in normalised Elo, as in Van den Bergh's "Comments on Normalized Elo".

use serde::{Deserialize, Serialize};

use super::Pentanomial;
use super::pentanomial::{NELO_PER_DEVIATION, PAIR_SCORES, moments};
use crate::SetupError;

/// Replaces a count of zero, so that every pair score keeps a positive probability.
const UNSEEN: f64 = 0.001;
/// The largest magnitude of an Elo bound. Beyond it `likeliest` does not converge.
const WIDEST_ELO: f64 = 200.0;

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The type I error rate: the chance of accepting H1 when H0 holds. `beta` is the reverse.
    pub alpha: f64,
    pub beta: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
pub enum Hypothesis {
    H0,
    H1,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize)]
pub struct SprtState {
    #[serde(flatten)]
    pub test: Sprt,
    pub llr: f64,
    pub lower: f64,
    pub(crate) upper: f64,
    /// The hypothesis that is accepted, once one is.
    pub verdict: Option<Hypothesis>,
}

impl Sprt {
    pub fn validate(&self) -> Result<(), SetupError> {
        if !(-WIDEST_ELO <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= WIDEST_ELO) {
            return Err(format!(
                "--sprt needs ELO0 below ELO1, both within {WIDEST_ELO} of 0, as in 0:5"
            )
            .into());
        }
        if ![self.alpha, self.beta].iter().all(|&chance| 1e-9 < chance && chance < 0.5) {
            return Err("--alpha and --beta are chances between 0 and 0.5".into());
        }
        Ok(())
    }

    pub fn judge(self, pairs: &Pentanomial) -> SprtState {
        let (lower, upper) =
            ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln());
        let llr = self.llr(pairs);
        let verdict =
            (llr >= upper).then_some(Hypothesis::H1).or((llr <= lower).then_some(Hypothesis::H0));
        SprtState { test: self, llr, lower, upper, verdict }
    }

    fn llr(&self, pairs: &Pentanomial) -> f64 {
        if pairs.pairs() == 0 {
            return 0.0;
        }
        let counts = pairs.0.map(|count| (count as f64).max(UNSEEN));
        let [under_h0, under_h1] = [self.elo0, self.elo1].map(|nelo| likeliest(&counts, nelo));
        let llr: f64 = (0..5).map(|at| counts[at] * (under_h1[at] / under_h0[at]).ln()).sum();
        if llr.is_finite() { llr } else { 0.0 }
    }
}

/// The maximum-likelihood distribution for `counts`, constrained to this normalised Elo.
///
/// The constraint on mean over deviation is not linear, so each iteration linearises it at the
/// previous fit. The linear constraint's Lagrange multiplier is found by bisection.
fn likeliest(counts: &[f64; 5], nelo: f64) -> [f64; 5] {
    let (total, ratio) = (counts.iter().sum::<f64>(), nelo / NELO_PER_DEVIATION);
    let mut fit = [0.2; 5];
    for _ in 0..30 {
        let (mean, variance) = moments(&fit);
        let tangent = PAIR_SCORES.map(|score| {
            score - 0.5 - 0.5 * ratio * variance.sqrt() * (1.0 + (score - mean).powi(2) / variance)
        });
        let fit_with = |multiplier: f64| -> [f64; 5] {
            std::array::from_fn(|at| counts[at] / total / (1.0 + multiplier * tangent[at]))
        };
        let (mut low, mut high) = (
            -1.0 / tangent.into_iter().fold(0.0, f64::max),
            -1.0 / tangent.into_iter().fold(0.0, f64::min),
        );
        for _ in 0..60 {
            let middle = (low + high) / 2.0;
            let excess: f64 =
                fit_with(middle).iter().zip(tangent).map(|(chance, slope)| chance * slope).sum();
            *if excess > 0.0 { &mut low } else { &mut high } = middle;
        }
        let previous = std::mem::replace(&mut fit, fit_with((low + high) / 2.0));
        if previous.iter().zip(fit).all(|(old, new)| (old - new).abs() < 1e-10) {
            break;
        }
    }
    fit
}
