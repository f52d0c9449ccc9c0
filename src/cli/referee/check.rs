//! `sowstone-referee check`

use std::io::{self, Write};

use clap::Args;
use sowstone_core::random::Seed;
use sowstone_core::text::Printable;

use super::flags::TimingArgs;
use crate::Catalog;
use crate::cli::Failure;
use crate::cli::values::{DEFAULT_GAME, ENGINE_KEYS};
use sowstone_referee::check::CheckSuite;
use sowstone_referee::{Entrant, Plan};

const EXAMPLE: &str = "\
Examples:
  sowstone-referee check --game oware --engine bot=bot.py proto=line
  sowstone-referee check --game konane --engine bot=Bot.java --search mobility";

/// Test one engine, and tell its author what to fix
#[derive(Args)]
#[command(after_help = format!("{ENGINE_KEYS}\n\n{EXAMPLE}"))]
pub(super) struct CheckArgs {
    /// The game
    #[arg(long, value_name = "SPEC", default_value = DEFAULT_GAME)]
    game: String,
    /// The engine; see the keys below
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE", required = true, action = clap::ArgAction::Set)]
    engine: Vec<String>,
    /// Also compare its search with ours, under this evaluation: a name or a weights file
    #[arg(long, value_name = "EVAL")]
    search: Option<String>,
    #[command(flatten)]
    timing: TimingArgs,
}

pub(super) fn run(catalog: &Catalog, arguments: &CheckArgs) -> Result<(), Failure> {
    let rules = super::rules(catalog, &arguments.game)?;
    let entrant = Entrant::parse(&arguments.engine).map_err(Failure::usage)?;
    let engines = vec![Entrant { limit: entrant.limit.or(arguments.timing.limit()), ..entrant }];
    let mut plan = arguments.timing.applied_to(Plan {
        game: rules.spec(),
        engines,
        seed: Seed(1),
        ..Plan::default()
    });
    plan.name_engines();
    let entrant = &plan.engines[0];
    plan.validate_engine(entrant).map_err(Failure::usage)?;
    let suite = CheckSuite::new(&rules, arguments.search.as_deref()).map_err(Failure::usage)?;
    suite.admit(entrant).map_err(Failure::usage)?;

    let (mut out, mut failures) = (io::stdout(), 0);
    suite.run(&plan, entrant, &mut |result| {
        failures += u32::from(result.is_failure());
        write!(out, "{result}")
    })?;
    let (name, game) = (Printable(&entrant.name), &plan.game);
    if failures > 0 {
        writeln!(out, "{name} failed {failures} of these tests for {game}.")?;
        return Err(Failure::Reported);
    }
    Ok(writeln!(out, "{name} is ready to play {game}.")?)
}
