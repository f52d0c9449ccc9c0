//! `sowstone tables`: builds, checks and lists the endgame tables of a sowing game.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{Args, ValueEnum, value_parser};
use indicatif::ProgressBar;
use sowstone_core::text::{counted, quote_path};
use sowstone_games::sowing::tablebase::{
    MOST_SEEDS, Tablebase, TablebaseSlice, cache_folder, default_seeds,
};
use sowstone_system::capacity;

use super::values::Cores;
use super::{Failure, progress, tell};
use crate::Catalog;

const EXAMPLES: &str = "\
Examples:
  sowstone tables build --game awari --seeds 20
  sowstone tables verify --game awari
  sowstone tables info --game oware --dir my-tables";

/// Build, check or list the endgame tables of a sowing game
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct TablesArgs {
    #[arg(ignore_case = true)]
    action: Action,
    /// oware, awari, bohnenspiel or kalah
    #[arg(long, value_name = "SPEC")]
    game: String,
    /// The most seeds on the board [default: 16 to build with six pits, and otherwise all there are]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(MOST_SEEDS)))]
    seeds: Option<u32>,
    /// The folder of the tables [default: the user's cache]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    cores: Cores,
}

#[derive(Clone, Copy, ValueEnum)]
enum Action {
    /// Make the tables that are missing or damaged
    Build,
    /// Check each checksum, and each value against those of the position's successors
    Verify,
    /// List the tables that are there
    Info,
}

pub(super) fn run(catalog: &Catalog, arguments: &TablesArgs) -> Result<(), Failure> {
    let game = catalog.entry(&arguments.game).map_err(Failure::usage)?;
    let spec = game.board().spec();
    let tables = Tablebase::new(game.tablebase_rules().ok_or_else(|| {
        Failure::Usage(format!(
            "{spec} has no endgame tables: oware, awari, bohnenspiel and kalah do"
        ))
    })?);
    let folder = arguments.dir.clone().or_else(cache_folder);
    let folder =
        folder.ok_or(Failure::usage("there is no cache folder here: name one with --dir"))?;
    arguments.cores.claim()?;
    act(arguments, &tables, &folder, arguments.seeds, &mut io::stdout())?;
    // Tables that an earlier version has built have no companions, and are sound without them.
    let Some(companion) = tables.rules().companion().map(Tablebase::new) else { return Ok(()) };
    let is_there = |&seeds: &u32| companion.label(seeds).path(&folder).exists();
    let most = match arguments.action {
        Action::Build => Some(companion.rules().most_seeds()),
        _ => (0..=MOST_SEEDS).rev().find(is_there),
    };
    most.map_or(Ok(()), |most| {
        let seeds = arguments.seeds.map(|seeds| seeds.min(most));
        act(arguments, &companion, &folder, seeds, &mut io::stderr())
    })
}

fn act(
    arguments: &TablesArgs,
    tables: &Tablebase,
    folder: &Path,
    seeds: Option<u32>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    match arguments.action {
        Action::Build => {
            build(tables, folder, seeds.unwrap_or(default_seeds(tables.ranking())), out)
        }
        Action::Verify => verify(tables, folder, seeds, out),
        Action::Info => list(tables, folder, seeds.unwrap_or(MOST_SEEDS), out),
    }
}

fn progress_bar(steps: u64) -> ProgressBar {
    progress::bar(Some(steps), "{wide_bar} {percent}%, {eta} left, {msg} seeds")
}

fn build(tables: &Tablebase, folder: &Path, most: u32, out: &mut dyn Write) -> Result<(), Failure> {
    let (rules, largest) = (tables.rules(), tables.rules().most_seeds());
    if most > largest {
        let game = rules.name();
        return Err(Failure::Usage(format!("--seeds {most}: {game}'s tables end at {largest}")));
    }
    capacity::afford(tables.bytes_to_build(most) >> 20)
        .map_err(|cause| Failure::Usage(format!("--seeds {most}: {cause}")))?;
    let unwritable = |error| {
        Failure::Failed(format!(
            "cannot write to {}: {error}; --dir names another folder",
            quote_path(folder)
        ))
    };
    std::fs::create_dir_all(folder).map_err(unwritable)?;
    let (bar, started, mut made) =
        (progress_bar(2 * tables.ranking().positions_up_to(most)), Instant::now(), 0);
    loop {
        if let Err(refusal) = tables.load_checked(folder, most) {
            bar.suspend(|| tell(format_args!("warning: {refusal}; it is made again")));
        }
        let seeds = tables.count();
        if seeds > most {
            break;
        }
        bar.set_position(
            seeds.checked_sub(1).map_or(0, |done| 2 * tables.ranking().positions_up_to(done)),
        );
        bar.set_message(seeds.to_string());
        let advance = |steps| {
            bar.inc(steps);
            true
        };
        let no_memory = |error| Failure::Failed(format!("no memory for {seeds} seeds: {error}"));
        tables.grow(Some(folder), &advance).map_err(no_memory)?.map_err(unwritable)?;
        made += 1;
    }
    bar.finish_and_clear();
    let (summary, time) = (summary(tables, folder, most), started.elapsed().as_secs_f64());
    Ok(writeln!(out, "{summary}; {made} made now, in {time:.1} s")?)
}

fn summary(tables: &Tablebase, folder: &Path, most: u32) -> String {
    let (game, positions) = (tables.label(most).game, tables.ranking().positions_up_to(most));
    let (seeds, positions) = (counted(most.into(), "seed"), counted(positions, "position"));
    format!("{game} to {seeds}: {positions} in {}", quote_path(folder))
}

fn verify(
    tables: &Tablebase,
    folder: &Path,
    wanted: Option<u32>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let is_there = |&seeds: &u32| tables.label(seeds).path(folder).exists();
    let most = wanted.or((0..=MOST_SEEDS).rev().find(is_there)).unwrap_or(0);
    tables.load_checked(folder, most).map_err(Failure::failed)?;
    if tables.count() <= most {
        let missing = quote_path(&tables.label(tables.count()).path(folder));
        return Err(Failure::Failed(format!(
            "there is no table {missing}: `tables build` makes it"
        )));
    }
    let bar = progress_bar(tables.ranking().positions_up_to(most));
    for seeds in 0..=most {
        bar.set_message(seeds.to_string());
        if let Some(fen) = tables.first_inconsistency(seeds, &|steps| bar.inc(steps)) {
            let cause = format!("the value of {fen} does not follow from its moves");
            return Err(Failure::failed(tables.label(seeds).refuse(folder, cause)));
        }
    }
    bar.finish_and_clear();
    Ok(writeln!(out, "{}; all are sound", summary(tables, folder, most))?)
}

fn list(tables: &Tablebase, folder: &Path, most: u32, out: &mut dyn Write) -> Result<(), Failure> {
    let (mut sound, mut usable) = (true, 0);
    writeln!(out, "seeds   positions  file")?;
    for seeds in 0..=most {
        let label = tables.label(seeds);
        let opened = TablebaseSlice::open(label, folder, false);
        match opened.and_then(|slice| slice.map(|it| it.check()).transpose()) {
            Ok(Some(())) => {
                let path = quote_path(&label.path(folder));
                writeln!(out, "{seeds:>5}{:>12}  {path}", label.positions)?;
                usable += u32::from(usable == seeds);
            }
            Ok(None) => {}
            Err(refusal) => {
                tell(format_args!("error: {refusal}"));
                sound = false;
            }
        }
    }
    match usable.checked_sub(1) {
        Some(most) => writeln!(out, "{}", summary(tables, folder, most))?,
        None => writeln!(out, "no tables of {} in {}", tables.label(0).game, quote_path(folder))?,
    }
    if sound { Ok(()) } else { Err(Failure::Reported) }
}
