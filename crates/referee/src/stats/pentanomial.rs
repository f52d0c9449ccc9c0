//! Pentanomial statistics over game pairs. The two games of a pair share an opening, so they are
//! not independent, but pairs are.

use std::f64::consts::{LN_10, SQRT_2};

use serde::Serialize;

/// The normal quantile for a two-sided 95% interval.
pub(super) const Z_95: f64 = 1.959_964;
/// Converts (mean pair score - 0.5) / standard deviation to normalised Elo.
pub(super) const NELO_PER_DEVIATION: f64 = 800.0 / LN_10 / SQRT_2;
pub(super) const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How many pairs one player ended with 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize)]
pub struct Pentanomial(pub [u64; 5]);

/// Logistic Elo, and the half-width of its 95% interval.
#[derive(Clone, Copy, PartialEq, Debug, Default, Serialize)]
pub struct Rating {
    pub(crate) elo: Option<f64>,
    pub(crate) elo_error: Option<f64>,
}

impl Rating {
    /// The rating of the anchor, the player that the others are measured from.
    pub(crate) const ANCHOR: Self = Self { elo: Some(0.0), elo_error: Some(0.0) };
}

impl Pentanomial {
    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The mean pair score and its population variance.
    pub(super) fn moments(&self) -> Option<(f64, f64)> {
        (self.pairs() > 0).then(|| moments(&self.0.map(|count| count as f64)))
    }

    /// The mean and its standard error, or `None` if the sample variance is zero.
    fn mean_and_error(&self) -> Option<(f64, f64)> {
        let (mean, variance) = self.moments().filter(|&(_, variance)| variance > 0.0)?;
        Some((mean, (variance / self.pairs() as f64).sqrt()))
    }

    pub(crate) fn rating(&self) -> Rating {
        let half_width = |(mean, error): (f64, f64)| {
            Some((elo(mean + Z_95 * error)? - elo(mean - Z_95 * error)?) / 2.0)
        };
        Rating {
            elo: self.moments().and_then(|(mean, _)| elo(mean)),
            elo_error: self.mean_and_error().and_then(half_width),
        }
    }

    /// The same pairs from the opponent's side.
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// Normalised Elo, which measures the lead against the spread of the results.
    pub(crate) fn nelo(&self) -> Option<f64> {
        let (mean, variance) = self.moments().filter(|&(_, variance)| variance > 0.0)?;
        Some((mean - 0.5) / variance.sqrt() * NELO_PER_DEVIATION)
    }

    /// The likelihood of superiority, from 0 to 1.
    pub(crate) fn los(&self) -> Option<f64> {
        self.mean_and_error().map(|(mean, error)| 0.5 * libm::erfc((0.5 - mean) / error / SQRT_2))
    }
}

/// The mean and the variance of pair scores that have these weights.
pub(super) fn moments(weights: &[f64; 5]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let mean_of = |term: &dyn Fn(f64) -> f64| {
        weights.iter().zip(PAIR_SCORES).map(|(weight, score)| weight * term(score)).sum::<f64>()
            / total
    };
    let mean = mean_of(&|score| score);
    (mean, mean_of(&|score| (score - mean).powi(2)))
}

fn elo(score: f64) -> Option<f64> {
    (0.0 < score && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}
