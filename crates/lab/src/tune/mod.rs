//! Finding better weights by playing games. A run depends on its settings and its seed alone.

mod checkpoint;
mod coordinate;
mod course;
mod genes;
mod genetic;
mod outcome;

use std::path::Path;

use sowstone_core::hash;
use sowstone_core::random::{Random, Seed};
use sowstone_core::text::quote_path;
use sowstone_engine::{Entry, EvalChoice};
use sowstone_referee::stats::Estimate;

pub use genes::Grain;
pub use outcome::Tuned;

use self::checkpoint::{Generation, TuningCheckpoint};
use self::course::FitnessEvaluator;
use self::genes::Genome;
use super::LabError;
use super::contender::Contender;

#[derive(Clone, Copy, PartialEq, Eq, Debug, clap::ValueEnum)]
pub enum Method {
    /// A genetic algorithm
    Ga,
    /// One weight at a time, then small steps
    Coordinate,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, clap::ValueEnum)]
pub enum StartingWeights {
    /// From random weights alone
    Random,
    /// From the evaluation's own weights too
    Given,
}

pub struct Tuning {
    pub game: Entry,
    /// The evaluation to tune, which supplies the terms and their ranges.
    pub eval: EvalChoice,
    /// The fixed reference that progress is measured against. It does not affect selection.
    pub yardstick: EvalChoice,
    pub method: Method,
    pub start: StartingWeights,
    pub grain: Option<Grain>,
    /// Fixed opponents. With none, the candidates play each other (co-evolution).
    pub opponents: Vec<Contender>,
    pub depth: u32,
    pub seed: Seed,
    pub generations: usize,
    /// Games per candidate per generation. `judge_games` is the length of each validation match.
    pub games: u64,
    pub judge_games: u64,
    pub population: usize,
    /// How many of the fittest survive unchanged (elitism). `newcomers` counts random immigrants.
    pub elite: usize,
    pub newcomers: usize,
    /// The mutation probability for each gene of a child.
    pub mutation: f64,
    /// Whether a damaged checkpoint, or one of another run, is overwritten instead of refused.
    pub may_start_over: bool,
}

/// Genomes with their fitness, best first.
type Ranked = Vec<(Genome, Estimate)>;

/// Sorts by fitness. The sort is stable, so ties go to the earlier genome.
fn rank(genomes: Vec<Genome>, fitness: Vec<Estimate>) -> Ranked {
    let mut ranked = Vec::from_iter(genomes.into_iter().zip(fitness));
    ranked.sort_by(|(_, one), (_, other)| other.value.total_cmp(&one.value));
    ranked
}

impl Tuning {
    /// The default run: co-evolution from random weights.
    pub fn new(game: Entry, eval: EvalChoice, seed: Seed) -> Self {
        let tuning = Self {
            yardstick: eval.clone(),
            method: Method::Ga,
            start: StartingWeights::Random,
            grain: None,
            opponents: Vec::new(),
            depth: 3,
            generations: 20,
            games: 96,
            judge_games: 1000,
            population: 0,
            elite: 0,
            newcomers: 0,
            mutation: 0.25,
            may_start_over: false,
            game,
            eval,
            seed,
        };
        tuning.with_population(32)
    }

    /// The defaults for coordinate search. It compares few candidates, so each gets more games.
    pub fn by_coordinates(self) -> Self {
        Self {
            method: Method::Coordinate,
            start: StartingWeights::Given,
            generations: 5,
            games: 400,
            ..self
        }
    }

    /// Sets the population size, with an eighth as the elite and an eighth as random immigrants.
    pub fn with_population(self, population: usize) -> Self {
        Self {
            population,
            elite: population.div_ceil(8),
            newcomers: population.div_ceil(8),
            ..self
        }
    }

    /// Tunes, resuming from the checkpoint beside `out` if there is one, and writes the winner to
    /// `out`. `progress` gets the number of completed generations, and the latest one's scores.
    pub fn run(
        &self,
        out: &Path,
        progress: &dyn Fn(usize, Option<&Generation>),
    ) -> Result<Tuned, LabError> {
        outcome::make_way(out)?;
        let (course, path) = (FitnessEvaluator::new(self)?, super::beside(out, "checkpoint"));
        let first = match self.start {
            StartingWeights::Given => course.genes.given(),
            StartingWeights::Random => course.genes.random(&mut Random::new(self.seed)),
        };
        let mut state = TuningCheckpoint::open(&path, self.identity(), first, self.may_start_over)?;
        let yardstick = [course.searcher(self.yardstick.clone())?];
        loop {
            state.save(&path)?;
            progress(state.history.len(), state.history.last());
            if state.history.len() >= self.generations.max(1) {
                break;
            }
            self.advance(&course, &mut state, &yardstick)?;
        }
        let winner = match self.method {
            Method::Ga => genetic::winner(&course, &state.last, self.seed.derive(u64::MAX))?,
            Method::Coordinate => state.last[0].0.clone(),
        };
        let tuned = Tuned {
            against_first: course.judge(&winner, &course.contender(&state.first)?)?,
            against_yardstick: course.judge(&winner, &yardstick[0])?,
            weights: course.genes.weights(&winner),
            history: state.history,
            judge_games: course.judge_games(),
        };
        tuned.save(self, out)?;
        std::fs::remove_file(&path)
            .map_err(|error| format!("cannot remove {}: {error}", quote_path(&path)))?;
        Ok(tuned)
    }

    fn advance(
        &self,
        course: &FitnessEvaluator,
        state: &mut TuningCheckpoint,
        yardstick: &[Contender],
    ) -> Result<(), LabError> {
        let number = state.history.len();
        let seed = self.seed.derive(number as u64);
        state.last = match self.method {
            Method::Ga => genetic::generation(course, &state.last, seed)?,
            Method::Coordinate => {
                let from = state.last.first().map_or(&state.first, |(genome, _)| genome);
                coordinate::round(course, from, number, seed)?
            }
        };
        let (leader, fitness) = &state.last[0];
        if number == 0 && self.method == Method::Ga {
            state.first = leader.clone();
        }
        let all = Vec::from_iter(state.last.iter().map(|(_, fitness)| fitness.value));
        state.history.push(Generation {
            leader: *fitness,
            mean: Estimate::mean(&all).unwrap_or(*fitness).map(|score| score.clamp(0.0, 100.0)),
            against_yardstick: course.score_against(
                leader,
                yardstick,
                2 * self.games,
                seed.derive(u64::MAX),
            )?,
        });
        Ok(())
    }

    /// A fingerprint of the settings, so that no other run's checkpoint is resumed.
    fn identity(&self) -> String {
        let Self {
            method,
            start,
            grain,
            depth,
            seed,
            games,
            judge_games,
            population,
            elite,
            newcomers,
            mutation,
            ..
        } = self;
        let weights =
            [&self.eval, &self.yardstick].map(|eval| self.game.weights(eval).print("", &[]));
        let opponents = Vec::from_iter(self.opponents.iter().map(Contender::description));
        let lines = weights
            .iter()
            .chain(&opponents)
            .flat_map(|text| text.lines())
            .filter(|line| !line.starts_with('#'));
        format!(
            "{} {method:?} {start:?} {grain:?} {depth} {seed} {games} {judge_games} {population} {elite} {newcomers} {mutation} {:x}",
            self.game.board().spec(),
            lines.fold(0, hash::text)
        )
    }
}
