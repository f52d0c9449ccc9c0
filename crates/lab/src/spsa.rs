//! Tunes the parameters of the search by simultaneous perturbation (Spall, "Multivariate Stochastic
//! Approximation Using a Simultaneous Perturbation Gradient Approximation").
//!
//! Each round moves every parameter a step up or down at random. That player meets its opposite, and
//! the parameters drift toward the winner.

use sowstone_core::random::{Random, Seed};
use sowstone_referee::stats::Estimate;
use sowstone_search::tuned::SearchParameters;

use crate::LabError;
use crate::arena::Sparring;
use crate::contender::Contender;

const PAIRS_A_ROUND: u64 = 16;
/// The steps by which one point of lead moves a parameter in the first round. It falls to nothing.
const RATE: f64 = 0.03;

pub struct Spsa {
    pub sparring: Sparring,
    /// One of our agents, with its limit.
    pub player: Contender,
    pub start: SearchParameters,
}

impl Spsa {
    fn with(&self, parameters: SearchParameters) -> Contender {
        self.player.clone().adjusted(|options| options.lab_mut().parameters = Some(parameters))
    }

    /// `report` gets the games and the parameters so far.
    pub fn run(
        &self,
        games: u64,
        seed: Seed,
        report: &dyn Fn(u64, SearchParameters),
    ) -> Result<SearchParameters, LabError> {
        let (tunables, mut start) = (SearchParameters::TUNABLES, self.start);
        let mut values =
            Vec::from_iter(tunables.iter().map(|it| f64::from(*(it.field)(&mut start))));
        let (rounds, mut random) = (games.div_ceil(2 * PAIRS_A_ROUND), Random::new(seed));
        for round in 0..rounds {
            let step = |step: i32| f64::from(if random.below(2) == 0 { step } else { -step });
            let steps = Vec::from_iter(tunables.iter().map(|it| it.step).map(step));
            let [up, down] =
                [1.0, -1.0].map(|sign| self.with(rounded(&moved(&values, &steps, sign))));
            let score = self.sparring.score([&up, &down], 2 * PAIRS_A_ROUND, seed.derive(round))?;
            let lead = (score.value / 50.0 - 1.0) * 2.0 * PAIRS_A_ROUND as f64;
            values = moved(&values, &steps, lead * RATE * (1.0 - round as f64 / rounds as f64));
            report(games.min((round + 1) * 2 * PAIRS_A_ROUND), rounded(&values));
        }
        Ok(rounded(&values))
    }

    /// The score in percent of `tuned` against the parameters that the run began with.
    pub fn judge(
        &self,
        tuned: SearchParameters,
        games: u64,
        seed: Seed,
    ) -> Result<Estimate, LabError> {
        self.sparring.score([&self.with(tuned), &self.with(self.start)], games, seed)
    }
}

/// `values` after so many `times` their steps, within their ranges.
fn moved(values: &[f64], steps: &[f64], times: f64) -> Vec<f64> {
    let ranges = SearchParameters::TUNABLES.iter().map(|it| it.range.clone().into_inner());
    let moved = values.iter().zip(steps).map(|(value, step)| value + times * step);
    moved.zip(ranges).map(|(value, (least, most))| value.clamp(least.into(), most.into())).collect()
}

fn rounded(values: &[f64]) -> SearchParameters {
    let mut parameters = SearchParameters::USUAL;
    for (tunable, value) in SearchParameters::TUNABLES.iter().zip(values) {
        *(tunable.field)(&mut parameters) = value.round() as i32;
    }
    parameters
}
