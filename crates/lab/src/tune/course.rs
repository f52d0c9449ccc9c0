//! A tuner's matches: fitness on the tuning openings, and validation on held-out ones.

use rayon::prelude::*;
use sowstone_core::random::{Random, Seed};
use sowstone_engine::EvalChoice;
use sowstone_referee::openings::{OpeningSource, Openings};
use sowstone_referee::stats::{Estimate, Pentanomial};

use super::genes::{Genes, Genome};
use super::{LabError, Tuning};
use crate::arena::{self, Match};
use crate::contender::Contender;

/// The most openings in the tuning set. Fitness matches cycle through them.
const TUNING_OPENINGS: u64 = 2000;

pub(super) struct FitnessEvaluator<'a> {
    pub(super) tuning: &'a Tuning,
    pub(super) genes: Genes,
    for_tuning: Vec<String>,
    held_out: Vec<String>,
}

impl<'a> FitnessEvaluator<'a> {
    pub(super) fn new(tuning: &'a Tuning) -> Result<Self, LabError> {
        let (rules, judged) = (tuning.game.board(), tuning.judge_games.div_ceil(2));
        let mut source = Openings::new(&OpeningSource::Auto, &rules, tuning.seed);
        let mut held_out = Vec::from_iter(
            (0..judged + TUNING_OPENINGS).map_while(|at| Some(source.get(at)?.to_string())),
        );
        // The first openings are the ones held out, so that a referee match with the same seed,
        // which starts with them, also avoids the tuning set.
        let mut for_tuning = held_out.split_off(
            held_out
                .len()
                .div_ceil(2)
                .min(judged as usize)
                .max(held_out.len().saturating_sub(TUNING_OPENINGS as usize)),
        );
        Random::new(tuning.seed).shuffle(&mut for_tuning);
        let genes = Genes::new(tuning.game.weights(&tuning.eval), tuning.grain)?;
        if for_tuning.is_empty() {
            return Err(format!(
                "{} is too small to tune on: it has no undecided openings to spare",
                rules.spec()
            )
            .into());
        }
        if genes.ranges.is_empty() {
            return Err("the evaluation has no weights to tune".into());
        }
        Ok(Self { tuning, genes, for_tuning, held_out })
    }

    pub(super) fn contender(&self, genome: &[f64]) -> Result<Contender, LabError> {
        self.searcher(EvalChoice::of("candidate", self.genes.weights(genome)))
    }

    pub(super) fn searcher(&self, eval: EvalChoice) -> Result<Contender, LabError> {
        Contender::searcher(&self.tuning.game, eval, self.tuning.depth)
    }

    /// Each genome's score in `games` games, all from the same openings. It plays the fixed
    /// opponents, or `rivals` if there are none.
    pub(super) fn fitness(
        &self,
        genomes: &[Genome],
        rivals: &[&Genome],
        games: u64,
        seed: Seed,
    ) -> Result<Vec<Estimate>, LabError> {
        let opponents = match &self.tuning.opponents[..] {
            [] => rivals.iter().map(|rival| self.contender(rival)).collect::<Result<_, _>>()?,
            fixed => fixed.to_vec(),
        };
        genomes
            .par_iter()
            .map(|genome| self.score_against(genome, &opponents, games, seed))
            .collect()
    }

    pub(super) fn score_against(
        &self,
        genome: &[f64],
        opponents: &[Contender],
        games: u64,
        seed: Seed,
    ) -> Result<Estimate, LabError> {
        let (contender, mut random) = (self.contender(genome)?, Random::new(seed));
        let (pairs, mut sum) = (games.div_ceil(2), Pentanomial::default());
        let mut lines = self.for_tuning.iter().cycle().skip(random.below(self.for_tuning.len()));
        for (number, opponent) in (0..).zip(opponents) {
            // The pairs are dealt to the opponents in turn.
            let pairs = (pairs.saturating_sub(number)).div_ceil(opponents.len() as u64);
            if pairs == 0 {
                break;
            }
            let openings = lines.by_ref().take(pairs as usize).cloned().collect();
            sum = sum.plus(self.play(
                [&contender, opponent],
                openings,
                2 * pairs,
                seed.derive(number),
            )?);
        }
        Ok(arena::score(sum))
    }

    /// The length of a validation match. A small board may have too few openings for the number of
    /// games that was asked for.
    pub(super) fn judge_games(&self) -> u64 {
        2 * self.held_out.len() as u64
    }

    pub(super) fn judge(&self, winner: &[f64], against: &Contender) -> Result<Estimate, LabError> {
        let (games, seed) = (self.judge_games(), self.tuning.seed);
        self.play([&self.contender(winner)?, against], self.held_out.clone(), games, seed)
            .map(arena::score)
    }

    fn play(
        &self,
        contenders: [&Contender; 2],
        openings: Vec<String>,
        games: u64,
        seed: Seed,
    ) -> Result<Pentanomial, LabError> {
        let openings = OpeningSource::Lines(openings);
        Ok(Match { game: &self.tuning.game, contenders, games, openings, seed }.play(None)?.pairs())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sowstone_engine::Catalog;

    #[test]
    fn no_position_that_judges_was_tuned_on() {
        let game = Catalog::default().entry("konane").unwrap();
        let tuning = Tuning::new(game, EvalChoice::default(), Seed(3));
        let course = FitnessEvaluator::new(&tuning).unwrap();
        let lines = course.for_tuning.iter().chain(&course.held_out);
        let positions: std::collections::HashSet<_> = lines
            .map(|line| {
                sowstone_engine::Board::new("konane")
                    .unwrap()
                    .at(&line.parse().unwrap())
                    .unwrap()
                    .fen()
            })
            .collect();
        assert_eq!((course.held_out.len(), positions.len()), (500, 2500));
    }
}
