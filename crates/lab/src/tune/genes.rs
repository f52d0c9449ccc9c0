//! The numbers of an evaluation that a tuner varies.

use sowstone_core::random::Random;
use sowstone_core::text::{decimals, quote};
use sowstone_search::eval::weights::{Range, Weights};

use crate::LabError;

/// One number for each gene.
pub(super) type Genome = Vec<f64>;

#[derive(Clone, Copy, PartialEq, Eq, Debug, clap::ValueEnum)]
pub enum Grain {
    Whole,
    Real,
}

pub(super) struct Genes {
    weights: Weights,
    pub(super) ranges: Vec<Range>,
}

impl Genes {
    /// If no weight has a range, all are tuned, within ± twice the largest magnitude.
    pub(super) fn new(mut weights: Weights, grain: Option<Grain>) -> Result<Self, LabError> {
        let numbers = weights.terms.iter().flat_map(|term| term.weight.numbers());
        let reach = 2.0 * numbers.fold(0.5, |largest, number| number.abs().max(largest)).min(5e5);
        if weights.terms.iter().all(|term| term.range.is_none()) {
            weights
                .terms
                .iter_mut()
                .for_each(|term| term.range = Some(Range { from: -reach, to: reach, step: None }));
        }
        for term in &mut weights.terms {
            let Some(range) = &mut term.range else { continue };
            *range = match grain {
                Some(Grain::Whole) => {
                    Range { from: range.from.ceil(), to: range.to.floor(), step: Some(1.0) }
                }
                Some(Grain::Real) => Range { step: None, ..*range },
                None => *range,
            };
            if range.from > range.to {
                return Err(
                    format!("the range of {} holds no whole number", quote(&term.name)).into()
                );
            }
        }
        let ranges = weights
            .terms
            .iter()
            .flat_map(|term| term.weight.numbers().into_iter().filter_map(|_| term.range));
        Ok(Self { ranges: ranges.collect(), weights })
    }

    /// The weights that tuning began with.
    pub(super) fn given(&self) -> Genome {
        let tuned = self.weights.terms.iter().filter(|term| term.range.is_some());
        tuned.flat_map(|term| term.weight.numbers()).collect()
    }

    pub(super) fn random(&self, random: &mut Random) -> Genome {
        let draw = |range: &Range| {
            // Half a step is added at each end, or rounding would make the ends half as likely.
            let spare = range.step.unwrap_or(0.0);
            snap(range, range.from - spare / 2.0 + random.share() * (range.to - range.from + spare))
        };
        self.ranges.iter().map(draw).collect()
    }

    pub(super) fn weights(&self, genome: &[f64]) -> Weights {
        let mut weights = self.weights.clone();
        let tuned = weights.terms.iter_mut().filter(|term| term.range.is_some());
        tuned
            .flat_map(|term| term.weight.numbers_mut())
            .zip(genome)
            .for_each(|(number, &gene)| *number = gene);
        weights
    }
}

/// The nearest value that a gene may take.
pub(super) fn snap(range: &Range, value: f64) -> f64 {
    let value = value.max(range.from).min(range.to);
    let stepped = range.step.map_or(value, |step| {
        let most_steps = decimals((range.to - range.from) / step, 6).floor();
        range.from + step * ((value - range.from) / step).round().min(most_steps)
    });
    decimals(stepped, 4)
}

#[cfg(test)]
mod tests {
    use super::*;
    use sowstone_core::random::Seed;
    use sowstone_engine::EvalChoice;

    #[test]
    fn whole_genes_take_every_value_of_their_range_and_leave_the_rest_alone() {
        let weights = EvalChoice::open("baly8", None).unwrap().weights().unwrap().clone();
        let (genes, mut random) =
            (Genes::new(weights.clone(), None).unwrap(), Random::new(Seed(1)));
        let mut drawn = Vec::from_iter((0..100).flat_map(|_| genes.random(&mut random)));
        drawn.sort_by(f64::total_cmp);
        drawn.dedup();
        assert_eq!(drawn, Vec::from_iter((0..=20).map(f64::from)));
        let evolved = EvalChoice::open("baly-evolved", None).unwrap().weights().unwrap().clone();
        assert_eq!(
            (genes.given(), &genes.weights(&[4.0, 19.0, 13.0, 12.0])),
            (vec![1.0; 4], &evolved)
        );
    }
}
