//! Yang's coordinate search: scan each weight's range on its own, combine the best values, then
//! refine them in shrinking steps.

use sowstone_core::random::Seed;

use super::course::FitnessEvaluator;
use super::genes::{Genome, snap};
use super::{LabError, Ranked, rank};

/// The first round scans each weight's range on a grid of this many intervals.
const PARTS: u32 = 8;
/// The factor by which the step shrinks in each later round.
const SHRINKING: f64 = 0.7;

/// Plays round `number`, counted from 0. The next round's starting weights are ranked first.
pub(super) fn round(
    course: &FitnessEvaluator,
    from: &Genome,
    number: usize,
    seed: Seed,
) -> Result<Ranked, LabError> {
    let (mut best, mut tried) = (from.clone(), Ranked::new());
    for (gene, range) in course.genes.ranges.iter().enumerate() {
        let part = (range.to - range.from) / f64::from(PARTS);
        // The first round treats the weights as independent. Later ones keep each change at once.
        let base = if number == 0 { from.clone() } else { best.clone() };
        let values = if number == 0 {
            Vec::from_iter((0..=PARTS).map(|at| range.from + part * f64::from(at)))
        } else {
            let step = (1..number)
                .fold(part / 2.0, |step, _| step * SHRINKING)
                .max(range.step.unwrap_or(0.0));
            vec![base[gene] - step, base[gene] + step]
        };
        let mut candidates = vec![base.clone()];
        for value in values {
            let mut candidate = base.clone();
            candidate[gene] = snap(range, value);
            candidates.extend((!candidates.contains(&candidate)).then_some(candidate));
        }
        let fitness =
            course.fitness(&candidates, &[&base], course.tuning.games, seed.derive(gene as u64))?;
        let ranked = rank(candidates, fitness);
        best[gene] = ranked[0].0[gene];
        tried.extend(ranked);
    }
    let fitness =
        course.fitness(std::slice::from_ref(&best), &[from], course.tuning.games, seed)?;
    Ok(rank(vec![best], fitness).into_iter().chain(tried).collect())
}
