//! `sowstone-referee check`

use std::io::{self, Write};

use clap::Args;
use sowstone_core::random::Seed;
use sowstone_core::text::Printable;

use super::flags::TimingArgs;
use crate::Catalog;
use crate::cli::Failure;
use crate::cli::values::{DEFAULT_GAME, ENGINE_KEYS};
use sowstone_referee::check::{self, CheckResult};
use sowstone_referee::{Entrant, Plan};

const EXAMPLE: &str = "\
Example:
  sowstone-referee check --game oware --engine cmd=python3 arg=bot.py proto=line";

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

    let (mut out, mut failures) = (io::stdout(), 0);
    check::run(&plan, entrant, &rules, &mut |finding| {
        failures += u32::from(finding.required && finding.problem.is_some());
        out.write_all(describe(&finding).as_bytes())
    })?;
    let (name, game) = (Printable(&entrant.name), &plan.game);
    if failures > 0 {
        writeln!(out, "{name} failed {failures} of these tests for {game}.")?;
        return Err(Failure::Reported);
    }
    Ok(writeln!(out, "{name} is ready to play {game}.")?)
}

fn describe(CheckResult { test, required, problem }: &CheckResult) -> String {
    let Some(problem) = problem else { return format!("ok    {test}\n") };
    let mark = if *required { "FAIL" } else { "note" };
    let mut lines = vec![
        format!("{mark}  {test}"),
        format!("expected: {}", problem.expected),
        format!("found:    {}", Printable(&problem.found)),
    ];
    lines.extend(problem.hint.map(|hint| format!("hint:     {hint}")));
    if !problem.exchange.is_empty() {
        lines.push("lines exchanged (< to the engine, > from it, ! its stderr):".into());
        lines.extend(problem.exchange.iter().map(|line| format!("  {line}")));
    }
    lines.join("\n      ") + "\n"
}
