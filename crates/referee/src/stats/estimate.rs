//! A measured number with its 95% interval.

use serde::{Deserialize, Serialize};

use super::Pentanomial;
use super::pentanomial::Z_95;

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub const fn exactly(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    fn around(value: f64, error: f64) -> Self {
        Self { value, low: value - Z_95 * error, high: value + Z_95 * error }
    }

    pub fn mean(samples: &[f64]) -> Option<Self> {
        let count = samples.len() as f64;
        let (mean, variance) =
            (moment(samples, 0.0, 1)?, moment(samples, moment(samples, 0.0, 1)?, 2)?);
        Some(Self::around(mean, (variance / (count - 1.0).max(1.0)).sqrt()))
    }

    /// The standard deviation. Its interval does not assume that the samples are normal.
    pub fn deviation(samples: &[f64]) -> Option<Self> {
        let mean = moment(samples, 0.0, 1)?;
        let squares =
            Vec::from_iter(samples.iter().map(|sample| (sample - mean) * (sample - mean)));
        Some(Self::mean(&squares)?.map(|variance| variance.max(0.0).sqrt()))
    }

    /// A proportion of independent `trials`, in percent, with the Wilson score interval, which
    /// stays valid near 0 and 100.
    pub fn percent(share: f64, trials: f64) -> Self {
        let pull = Z_95 * Z_95 / trials;
        let middle = (share + pull / 2.0) / (1.0 + pull);
        let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let (low, high) = ((middle - reach).clamp(0.0, share), (middle + reach).clamp(share, 1.0));
        Self { value: share, low, high }.map(|share| 100.0 * share)
    }

    /// Applies `rising`, which must be non-decreasing, to the value and to both bounds.
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { value: rising(self.value), low: rising(self.low), high: rising(self.high) }
    }

    /// Orders two estimates. They are `Equal` if their intervals overlap.
    pub fn compare(self, other: Self) -> std::cmp::Ordering {
        (self.low > other.high).cmp(&(self.high < other.low))
    }
}

impl Pentanomial {
    /// The score in percent, with a Wilson interval. The pentanomial variance gives the effective
    /// sample size. A few pairs estimate it badly, so it is shrunk toward that of independent games
    /// without draws.
    pub fn score(&self) -> Option<Estimate> {
        const PRIOR_PAIRS: f64 = 4.0;
        const OF_COIN_TOSSES: f64 = 0.5;
        let ((mean, variance), pairs) = (self.moments()?, self.pairs() as f64);
        let widest = mean * (1.0 - mean);
        let seen = if widest > 0.0 { variance / widest } else { OF_COIN_TOSSES };
        let spread = (pairs * seen + PRIOR_PAIRS * OF_COIN_TOSSES) / (pairs + PRIOR_PAIRS);
        Some(Estimate::percent(mean, pairs / spread))
    }

    pub fn plus(self, more: Self) -> Self {
        Self(std::array::from_fn(|score| self.0[score] + more.0[score]))
    }
}

fn moment(samples: &[f64], about: f64, power: usize) -> Option<f64> {
    let powers =
        samples.iter().map(|sample| std::iter::repeat_n(sample - about, power).product::<f64>());
    (!samples.is_empty()).then(|| powers.sum::<f64>() / samples.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounded(estimate: Option<Estimate>) -> [f64; 3] {
        let Estimate { value, low, high } =
            estimate.unwrap().map(|it| (it * 100.0).round() / 100.0);
        [low, value, high]
    }

    #[test]
    fn intervals_are_those_of_the_textbooks() {
        assert_eq!(rounded(Some(Estimate::percent(0.5, 100.0))), [40.38, 50.0, 59.62]);
        assert_eq!(rounded(Pentanomial([0, 0, 0, 0, 5]).score()), [72.25, 100.0, 100.0]);
        // Pairs of two independent games with no draws are worth as many games.
        assert_eq!(Pentanomial([25, 0, 50, 0, 25]).score(), Some(Estimate::percent(0.5, 200.0)));
        let samples = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0];
        assert_eq!(rounded(Estimate::mean(&samples)), [3.52, 5.0, 6.48]);
        assert_eq!((rounded(Estimate::deviation(&samples))[1], Estimate::mean(&[])), (2.0, None));
    }
}
