//! The genetic algorithm: elitism, tournament selection, uniform crossover, mutation and random
//! immigrants.

use sowstone_core::random::{Random, Seed};

use super::course::FitnessEvaluator;
use super::genes::{Genome, snap};
use super::{LabError, Ranked, StartingWeights, rank};
use sowstone_search::eval::weights::Range;

/// The tournament size: a parent is the fittest of this many random genomes.
const TOURNAMENT: usize = 3;
/// A mutation moves a gene by up to this share of its range.
const MUTATION_REACH: f64 = 0.35;
/// In co-evolution every genome plays the same sample of this many from its own generation. With
/// elitism the sample includes the previous generation's best.
const RIVALS: usize = 4;
/// Fitness is noisy, so the best few play a final, with `FINAL_LENGTH` times as many games.
const FINALISTS: usize = 4;
const FINAL_LENGTH: u64 = 4;

/// Breeds a generation from `last`, or draws the first at random, and ranks it.
pub(super) fn generation(
    course: &FitnessEvaluator,
    last: &Ranked,
    seed: Seed,
) -> Result<Ranked, LabError> {
    let (tuning, mut random) = (course.tuning, Random::new(seed));
    let mut genomes = Vec::new();
    if last.is_empty() {
        genomes.extend((tuning.start == StartingWeights::Given).then(|| course.genes.given()));
    } else {
        genomes.extend(last.iter().take(tuning.elite).map(|(genome, _)| genome.clone()));
        while genomes.len() + tuning.newcomers < tuning.population {
            genomes.push(child(course, last, &mut random));
        }
    }
    genomes.resize_with(tuning.population, || course.genes.random(&mut random));
    let mut rivals = Vec::from_iter(&genomes);
    random.shuffle(&mut rivals[1..]);
    rivals.truncate(RIVALS);
    let fitness = course.fitness(&genomes, &rivals, tuning.games, seed.derive(0))?;
    Ok(rank(genomes, fitness))
}

fn child(course: &FitnessEvaluator, ranked: &Ranked, random: &mut Random) -> Genome {
    let [mother, father] = [(); 2].map(|()| {
        let fittest = (0..TOURNAMENT).map(|_| random.below(ranked.len())).min();
        &ranked[fittest.unwrap_or(0)].0
    });
    let genes = course.genes.ranges.iter().zip(mother.iter().zip(father));
    let inherit = |(range, (&mother, &father)): (&Range, _)| {
        let mut gene: f64 = if random.below(2) == 0 { mother } else { father };
        if random.share() < course.tuning.mutation {
            let reach =
                (MUTATION_REACH * (range.to - range.from)).max(2.0 * range.step.unwrap_or(0.0));
            gene += reach * (random.share() - random.share());
        }
        snap(range, gene)
    };
    genes.map(inherit).collect()
}

/// Picks the winner by a final between the last generation's best few and the mean of its fitter
/// half. Averaging cancels much of the noise.
pub(super) fn winner(
    course: &FitnessEvaluator,
    last: &Ranked,
    seed: Seed,
) -> Result<Genome, LabError> {
    let mut finalists =
        Vec::from_iter(last.iter().take(FINALISTS).map(|(genome, _)| genome.clone()));
    let upper_half = &last[..last.len().div_ceil(2)];
    let mean = |gene: usize| {
        upper_half.iter().map(|(genome, _)| genome[gene]).sum::<f64>() / upper_half.len() as f64
    };
    finalists.insert(
        0,
        course
            .genes
            .ranges
            .iter()
            .enumerate()
            .map(|(gene, range)| snap(range, mean(gene)))
            .collect(),
    );
    let fitness = course.fitness(
        &finalists,
        &Vec::from_iter(&finalists),
        FINAL_LENGTH * course.tuning.games,
        seed,
    )?;
    Ok(rank(finalists, fitness).swap_remove(0).0)
}
