//! The flags of `match`, and the plan that they describe.

use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser};
use sowstone_core::random::Seed;

use super::config::Configurable;
use crate::Catalog;
use crate::cli::Failure;
use crate::cli::values::{self, ENGINE_KEYS};
use sowstone_referee::openings::OpeningSource;
use sowstone_referee::stats::Sprt;
use sowstone_referee::{Entrant, Pairing, Plan, PlayerLimit, Shard, TimeControl};

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_GAMES_IN_A_ROUND: u64 = 10;

const EXAMPLES: &str = "\
Examples:
  sowstone-referee match --game konane:8x8 --games 200 --tc 2+0.02 --out games.jsonl \\
      --engine name=strong --engine name=mine cmd=python3 arg=bot.py dir=../mine
  sowstone-referee match --game connect4 --games 10 --skip-broken --out class.jsonl \\
      --format swiss --engines submissions.zip proto=kaggle";

/// Play a match or a tournament
#[derive(Parser)]
#[command(name = "match", args_override_self = true, after_help = format!("{ENGINE_KEYS}\n\n{EXAMPLES}"))]
pub(super) struct MatchArgs {
    /// The game [default: konane]
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
    /// One engine; see the keys below
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE", default_missing_value = "")]
    engine: Vec<String>,
    /// One engine for each folder that the pattern finds, or for each student in a zip
    #[arg(long, num_args = 1.., value_names = ["PATTERN", "KEY=VALUE"])]
    engines: Vec<String>,
    /// Keys for every engine
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    each: Vec<String>,
    #[command(flatten)]
    pub(super) timing: TimingArgs,
    /// Games for each pairing; even, since each opening is played from both sides [default: 100, or in rounds 10]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// none, random:PLIES or a file of position lines [default: random, distinct and undecided]
    #[arg(long, value_name = "SOURCE")]
    openings: Option<String>,
    /// Who meets whom, with more than two engines [default: round-robin]
    #[arg(long, ignore_case = true)]
    format: Option<Pairing>,
    /// The rounds of a Swiss tournament [default: two more than a knockout would have]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100))]
    rounds: Option<u32>,
    /// Decides the openings and the engines' seeds [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    sprt: SprtArgs,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = concurrency())]
    pub(super) concurrency: usize,
    /// Play without the engines that cannot be started
    #[arg(long)]
    pub(super) skip_broken: bool,
    /// Write the record to a new file, or with - to the standard output
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// Go on with the match in the --out file, or begin it if there is none
    #[arg(long)]
    pub(super) resume: bool,
    /// Play only part I of N, for `report` to merge
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,
    /// Append every line that is exchanged with the engines, with its time
    #[arg(long, value_name = "FILE")]
    pub(super) log: Option<PathBuf>,
    /// Read flags from a TOML file; those given here win
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub(super) json: bool,
}

#[derive(Args)]
pub(super) struct TimingArgs {
    /// A clock for each side, as in 10+0.1, 1:30 or 40/60
    #[arg(long, value_name = "[MOVES/]SECONDS+INC")]
    tc: Option<TimeControl>,
    /// Milliseconds a move [default: 100, if no other limit is given]
    #[arg(long, value_name = "MS")]
    movetime: Option<u32>,
    /// Plies a move
    #[arg(long, value_name = "N")]
    depth: Option<u64>,
    /// Nodes a move
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Lateness that is forgiven [default: 100]
    #[arg(long, value_name = "MS")]
    margin: Option<u32>,
    /// The longest wait for a handshake or an unclocked move [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = timeout_millis)]
    timeout: Option<u64>,
}

#[derive(Args)]
pub(super) struct SprtArgs {
    /// Test whether the first engine is ELO0 or ELO1 ahead, in normalised Elo
    #[arg(long, value_name = "ELO0:ELO1", allow_hyphen_values = true, value_parser = elo_bounds)]
    sprt: Option<(f64, f64)>,
    /// The test's chance of accepting ELO1 when ELO0 is true
    #[arg(long, value_name = "CHANCE", default_value_t = 0.05, requires = "sprt")]
    alpha: f64,
    /// Its chance of accepting ELO0 when ELO1 is true
    #[arg(long, value_name = "CHANCE", default_value_t = 0.05, requires = "sprt")]
    beta: f64,
}

pub(super) fn concurrency() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1024)
}

fn timeout_millis(text: &str) -> Result<u64, &'static str> {
    let timeout = Some(values::seconds(text)?).filter(|timeout| !timeout.is_zero());
    timeout.map(|timeout| timeout.as_millis() as u64).ok_or("it takes a number of seconds above 0")
}

fn elo_bounds(text: &str) -> Result<(f64, f64), &'static str> {
    let bounds =
        text.split_once(':').and_then(|(low, high)| Some((low.parse().ok()?, high.parse().ok()?)));
    bounds.ok_or("write ELO0:ELO1, as in 0:5")
}

impl SprtArgs {
    pub(super) fn test(&self) -> Option<Sprt> {
        self.sprt.map(|(elo0, elo1)| Sprt { elo0, elo1, alpha: self.alpha, beta: self.beta })
    }
}

impl TimingArgs {
    pub(super) fn limit(&self) -> PlayerLimit {
        PlayerLimit { tc: self.tc, movetime: self.movetime, depth: self.depth, nodes: self.nodes }
    }

    /// `plan` with the margin and the timeout that were given.
    pub(super) fn applied_to(&self, plan: Plan) -> Plan {
        Plan {
            margin_ms: self.margin.unwrap_or(plan.margin_ms),
            timeout_ms: self.timeout.unwrap_or(plan.timeout_ms),
            ..plan
        }
    }
}

impl Configurable for MatchArgs {
    fn config(&self) -> Option<&Path> {
        self.config.as_deref()
    }

    fn timing(&self) -> &TimingArgs {
        &self.timing
    }
}

impl MatchArgs {
    /// Builds the plan. Unset flags take their values from the `resumed` match, or else defaults.
    pub(super) fn plan(
        &self,
        catalog: &Catalog,
        entrants: &[Entrant],
        resumed: Option<&Plan>,
    ) -> Result<Plan, Failure> {
        if self.shard.is_some() && self.seed.is_none() && resumed.is_none() {
            return Err(Failure::usage("--shard needs a --seed, the same for every shard"));
        }
        if self.shard.is_some() && self.sprt.test().is_some() {
            return Err(Failure::usage(
                "one shard cannot decide a test: give --sprt to report instead",
            ));
        }
        let base = self.timing.applied_to(resumed.cloned().unwrap_or_default());
        let rules = super::rules(
            catalog,
            self.game
                .as_deref()
                .or(resumed.map(|plan| &*plan.game))
                .unwrap_or(catalog.default_game()),
        )?;
        let (limit, sprt) = (self.timing.limit(), self.sprt.test().or(base.sprt));
        let engines = match entrants {
            [] => base
                .engines
                .iter()
                .map(|engine| Entrant { limit: limit.or(engine.limit), ..engine.clone() })
                .collect(),
            _ => entrants
                .iter()
                .map(|engine| Entrant {
                    limit: engine.limit.or(limit).or(engine.default_limit()),
                    ..engine.clone()
                })
                .collect(),
        };
        let openings = self.openings.as_ref().map(|source| OpeningSource::parse(source, &rules));
        let pairing = self.format.unwrap_or(base.pairing);
        let usual_games =
            if pairing.has_rounds() { DEFAULT_GAMES_IN_A_ROUND } else { DEFAULT_GAMES };
        let mut plan = Plan {
            game: rules.spec(),
            engines,
            pairing,
            rounds: self.rounds.or(base.rounds),
            games: self.games.or(base.games).or(sprt.is_none().then_some(usual_games)),
            seed: self.seed.map_or(base.seed, Seed),
            openings: openings.transpose().map_err(Failure::usage)?.unwrap_or(base.openings),
            sprt,
            ..base
        };
        if self.openings.is_none() && resumed.is_none() {
            plan.openings = plan.usual_openings();
        }
        plan.name_engines();
        plan.validate().map_err(Failure::usage)?;
        Ok(plan)
    }
}
