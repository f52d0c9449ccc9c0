//! `sowstone-lab tune`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{ArgMatches, Args, value_parser};
use sowstone_core::MOST_PLIES;
use sowstone_core::random::Seed;
use sowstone_core::text::quote_path;

use crate::cli::values::Cores;
use crate::cli::{Failure, progress};
use crate::{Catalog, Options};
use sowstone_lab::LabError;
use sowstone_lab::contender::Contender;
use sowstone_lab::tune::{Grain, Method, StartingWeights, Tuning};
use sowstone_referee::{Entrant, PlayerLimit};

const EXAMPLES: &str = "\
Examples:
  sowstone-lab tune --game oware --eval ayo3 --out mine.toml
  sowstone-lab tune --game connect4 --eval baly8 --depth 4 --opponent agent=rules-fork --out baly.toml

The fitness goes to FILE.svg and FILE.csv. A run that was stopped goes on from FILE.checkpoint when
the same command is given again.";

/// Find better weights for an evaluation by playing games
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct TuneArgs {
    /// The game
    #[arg(long, value_name = "SPEC")]
    game: String,
    /// builtin, a published evaluation, or a weights file
    #[arg(long, value_name = "NAME", default_value = "builtin")]
    eval: String,
    /// How to search
    #[arg(long, value_enum, ignore_case = true, default_value = "ga")]
    method: Method,
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Where to begin [default: random for ga, given for coordinate]
    #[arg(long, value_enum, ignore_case = true)]
    start: Option<StartingWeights>,
    /// The values that a weight may take [default: as the evaluation's ranges say]
    #[arg(long, value_enum, ignore_case = true)]
    genes: Option<Grain>,
    /// A fixed opponent, with the keys of the referee's --engine. With none, the candidates play each other
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    opponent: Vec<String>,
    /// The evaluation to measure the winner against [default: that of --eval]
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
    /// The plies that every candidate searches [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=30))]
    depth: Option<u32>,
    /// Generations, or rounds of the coordinate search [default: 20, or 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    generations: Option<u16>,
    /// Games for each candidate in each generation [default: 96, or 400]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(2..=100_000))]
    games: Option<u64>,
    /// Games in each of the winner's two matches [default: 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(2..=100_000))]
    judge_games: Option<u64>,
    /// Candidates in each generation [default: 32]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(2..))]
    population: Option<u16>,
    /// How many of the fittest live on unchanged [default: an eighth]
    #[arg(long, value_name = "N")]
    elite: Option<u16>,
    /// How many random candidates join each generation [default: an eighth]
    #[arg(long, value_name = "N")]
    newcomers: Option<u16>,
    /// The chance that a child's weight mutates [default: 25]
    #[arg(long, value_name = "PERCENT", value_parser = value_parser!(u8).range(..=100))]
    mutation: Option<u8>,
    /// The same seed and flags give the same run, on any number of threads
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    cores: Cores,
}

impl TuneArgs {
    fn tuning(&self, catalog: &Catalog, matches: &ArgMatches) -> Result<Tuning, LabError> {
        let game = catalog.entry(&self.game)?;
        let usual =
            Tuning::new(game.clone(), game.evaluation(&self.eval)?.with_terms()?, Seed(self.seed));
        let usual = match (self.method, self.population) {
            (Method::Ga, Some(population)) => usual.with_population(population.into()),
            (Method::Ga, None) => usual,
            (Method::Coordinate, population)
                if population.or(self.elite).or(self.newcomers).is_some()
                    || self.mutation.is_some() =>
            {
                return Err(
                    "--population, --elite, --newcomers and --mutation are for --method ga".into(),
                );
            }
            (Method::Coordinate, _) => usual.by_coordinates(),
        };
        let depth = self.depth.unwrap_or(usual.depth);
        let opponent = |words| {
            let entrant = Entrant::parse(words)?;
            if entrant.is_program()
                || entrant.limit.tc.is_some()
                || entrant.limit.movetime.is_some()
            {
                return Err("an --opponent is one of Sowstone's agents with a depth or nodes, so that the run repeats".into());
            }
            // A level below full strength has its own limit.
            let is_limited = entrant.option("Level").is_some_and(|level| {
                level.parse().is_ok_and(|level: u8| level != Options::FULL_LEVEL)
            });
            let depth = if is_limited { MOST_PLIES } else { depth };
            let limit = entrant
                .limit
                .or(PlayerLimit { depth: Some(depth.into()), ..PlayerLimit::default() });
            Contender::new(&game, Entrant { limit, ..entrant })
        };
        let tuning = Tuning {
            yardstick: game
                .evaluation(self.against.as_ref().unwrap_or(&self.eval))?
                .with_terms()?,
            start: self.start.unwrap_or(usual.start),
            grain: self.genes,
            opponents: matches
                .get_occurrences::<String>("opponent")
                .into_iter()
                .flatten()
                .map(opponent)
                .collect::<Result<_, _>>()?,
            depth,
            generations: self.generations.map_or(usual.generations, usize::from),
            games: self.games.unwrap_or(usual.games),
            judge_games: self.judge_games.unwrap_or(usual.judge_games),
            elite: self.elite.map_or(usual.elite, usize::from),
            newcomers: self.newcomers.map_or(usual.newcomers, usize::from),
            mutation: self.mutation.map_or(usual.mutation, |percent| f64::from(percent) / 100.0),
            ..usual
        };
        if tuning.elite + tuning.newcomers > tuning.population {
            return Err("--elite and --newcomers are together more than --population".into());
        }
        Ok(tuning)
    }
}

pub(super) fn run(
    catalog: &Catalog,
    arguments: &TuneArgs,
    matches: &ArgMatches,
) -> Result<(), Failure> {
    let tuning = arguments.tuning(catalog, matches).map_err(Failure::usage)?;
    arguments.cores.claim()?;
    let template =
        format!("{{wide_bar}} {} {{pos}}/{{len}}, {{elapsed}}{{msg}}", tuning.method.step_name());
    let bar = progress::bar(Some(tuning.generations as u64), &template);
    let tuned = tuning.run(&arguments.out, &|done, latest| {
        let news = latest.map(|latest| {
            format!(
                ", the leader scores {:.0}% against the yardstick",
                latest.against_yardstick.value
            )
        });
        log::info!("{done} done{}", news.as_deref().unwrap_or_default());
        bar.set_message(news.unwrap_or_default());
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    let verdict = tuned.map_err(Failure::failed)?.verdict(&tuning);
    Ok(writeln!(io::stdout(), "The weights are in {}.\n{verdict}", quote_path(&arguments.out))?)
}
