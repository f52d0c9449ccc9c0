//! `sowstone-lab yardstick`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{ArgMatches, Args, value_parser};
use sowstone_core::random::Seed;
use sowstone_core::text::{Printable, quote_path};
use sowstone_lab::yardstick::{Drawing, Stage, Yardstick};
use sowstone_referee::process::Launcher;
use sowstone_referee::stats::Estimate;
use sowstone_referee::{Entrant, SetupError};

use super::players::LimitArgs;
use crate::cli::values::{Cores, ENGINE_KEYS};
use crate::cli::{Failure, progress};
use crate::{Catalog, Solver, SolverOptions};

const EXAMPLES: &str = "\
Examples:
  sowstone-lab yardstick --game konane:6x6 --stage 4-12 --file 6x6.txt --nodes 1000 --engine --engine eval=terms
  sowstone-lab yardstick --file 6x6.txt --movetime 10 --engine eval=mine.network

Sowstone's own agents play without their solver, book and endgame tables.";

/// Measure how often a player's move throws away a win or a draw
#[derive(Args)]
#[command(after_help = format!("{ENGINE_KEYS}\n\n{EXAMPLES}"))]
pub(super) struct YardstickArgs {
    /// Draw positions of this game, and solve them
    #[arg(long, value_name = "SPEC", required_unless_present = "file", requires = "stage")]
    game: Option<String>,
    /// The plies that have been played in them, or in a sowing game the seeds on the board
    #[arg(long, value_name = "LEAST-MOST", requires = "game")]
    stage: Option<Stage>,
    /// How many to draw
    #[arg(long, value_name = "N", default_value_t = 1000, requires = "game", value_parser = value_parser!(u32).range(1..=100_000))]
    positions: u32,
    /// Decides the positions
    #[arg(long, value_name = "N", default_value_t = 1, requires = "game")]
    seed: u64,
    /// Read the solved positions from this file, or with --game write them to it
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// A player; give it again for more [default: best]
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE")]
    engine: Vec<String>,
    #[command(flatten)]
    limit: LimitArgs,
    #[command(flatten)]
    cores: Cores,
}

impl YardstickArgs {
    fn draw(&self, rules: &crate::Board, stage: Stage) -> Result<Yardstick, Failure> {
        if let Some(taken) = self.file.as_ref().filter(|file| file.exists()) {
            let taken = quote_path(taken);
            return Err(Failure::usage(format!(
                "{taken} is there already: to read it, leave out --game"
            )));
        }
        let mut options = SolverOptions::default();
        (options.threads, options.hash_megabytes) = (self.cores.count(), 256);
        let mut solver = Solver::new(options).map_err(Failure::failed)?;
        let drawing = Drawing { stage, positions: self.positions as usize, seed: Seed(self.seed) };
        let bar =
            progress::bar(Some(self.positions.into()), "{wide_bar} {pos}/{len} solved, {elapsed}");
        let drawn = drawing.draw(rules, &mut solver, &|done| bar.set_position(done as u64));
        bar.finish_and_clear();
        solver.take_warnings().iter().for_each(|warning| log::warn!("{warning}"));
        let drawn = drawn?;
        self.file.iter().try_for_each(|file| drawn.save(file))?;
        Ok(drawn)
    }
}

/// Players often differ only in an option, so one without a name goes by all its keys.
fn entrant(words: &[String]) -> Result<Entrant, SetupError> {
    let entrant = Entrant::parse(words)?;
    Ok(if entrant.name.is_empty() { Entrant { name: words.join(" "), ..entrant } } else { entrant })
}

pub(super) fn run(
    catalog: &Catalog,
    arguments: &YardstickArgs,
    matches: &ArgMatches,
) -> Result<(), Failure> {
    let stored = arguments.file.as_ref().filter(|_| arguments.game.is_none());
    let stored = stored.map(|file| Yardstick::open(file, catalog)).transpose()?;
    let rules = match &stored {
        Some(stored) => stored.rules().clone(),
        None => {
            catalog.open(arguments.game.as_deref().unwrap_or_default()).map_err(Failure::usage)?
        }
    };
    let engines = matches.get_occurrences::<String>("engine").into_iter().flatten();
    let mut entrants = engines
        .map(|words| entrant(&Vec::from_iter(words.cloned())))
        .collect::<Result<Vec<_>, _>>()
        .map_err(Failure::usage)?;
    entrants.resize(entrants.len().max(1), Entrant::default());
    let players = entrants.into_iter().map(|it| arguments.limit.contender(rules.entry(), it));
    let players = players.collect::<Result<Vec<_>, _>>().map_err(Failure::usage)?;
    arguments.cores.claim()?;
    let yardstick = match (stored, arguments.stage.clone()) {
        (Some(stored), _) => stored,
        (None, stage) => {
            arguments.draw(&rules, stage.ok_or(Failure::usage("--stage is missing"))?)?
        }
    };
    let (launcher, positions) = (Launcher::new(None)?, yardstick.positions());
    for player in &players {
        let mistakes = yardstick.mistakes(player, Some(&launcher))?;
        let share = Estimate::percent(mistakes as f64 / positions as f64, positions as f64);
        writeln!(
            io::stdout(),
            "{} throws away {mistakes} of {positions} results: {:.1}% ({:.1} to {:.1})",
            Printable(&player.entrant.name),
            share.value,
            share.low,
            share.high
        )?;
    }
    Ok(())
}
