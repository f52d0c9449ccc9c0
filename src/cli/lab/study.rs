//! `sowstone-lab study`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::{Args, value_parser};
use sowstone_core::random::Seed;
use sowstone_core::text::{Printable, number};
use sowstone_system::invocation;

use crate::Catalog;
use crate::cli::values::Cores;
use crate::cli::{Failure, progress};
use sowstone_lab::study::{self, Design, STUDIES};
use sowstone_referee::Entrant;
use sowstone_referee::process::Launcher;

const ALL: &str = "all";

pub(super) const EXAMPLES: &str = "\
Examples:
  sowstone-lab study all --quick
  sowstone-lab study konane-agents --size 10x10 --depths 1-3 --games 1000
  sowstone-lab study konane-search --depths 1-4 --engine cmd=python3 arg=bot.py";

/// Rerun the experiments of a paper, and write CSV, SVG and one HTML page
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct StudyArgs {
    /// The study
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(STUDIES.map(|study| study.name).into_iter().chain([ALL])))]
    name: String,
    /// The folder to write to. An earlier run's files there are replaced [default: studies, or studies-quick]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The same seed gives the same figures, apart from timings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Play a few shallow games, to see that all works
    #[arg(long)]
    quick: bool,
    /// Games for each score [default: 400, and more where a paper needs them]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(2..=100_000))]
    games: Option<u64>,
    /// The plies of the players that have one fixed depth; in konane-search, the greatest depth
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=30))]
    depth: Option<u32>,
    /// The plies where an experiment goes through several, as in 1-5 or 2,4,6
    #[arg(long, value_name = "LIST", value_parser = depths)]
    depths: Option<Depths>,
    /// The board of a Konane or Connect study, as in 10x10; or another game, as in connect5:9x6 or oware
    #[arg(long, value_name = "SIZE", visible_alias = "game")]
    size: Option<String>,
    /// The boards where an experiment goes through several, as in 6x6,8x8
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    sizes: Vec<String>,
    /// Generations or rounds of each tuning run
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    generations: Option<u16>,
    /// For konane-search: a bot to plot beside ours, with the keys of the referee's --engine
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE", action = clap::ArgAction::Set)]
    engine: Vec<String>,
    /// Also write every match as a record, into the folder records
    #[arg(long)]
    records: bool,
    #[command(flatten)]
    cores: Cores,
}

#[derive(Clone)]
struct Depths(Vec<u32>);

fn depths(text: &str) -> Result<Depths, &'static str> {
    let depth = |text: &str| number::<u32>(text.trim()).filter(|depth| (1..=30).contains(depth));
    let mut depths = Vec::new();
    for part in text.split(',') {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let ends = depth(first).zip(depth(last)).filter(|(first, last)| first <= last);
        depths.extend(
            ends.map(|(first, last)| first..=last)
                .ok_or("write depths from 1 to 30, as in 1-5 or 2,4,6")?,
        );
    }
    depths.sort_unstable();
    depths.dedup();
    Ok(Depths(depths))
}

pub(super) fn run(catalog: &Catalog, arguments: &StudyArgs) -> Result<(), Failure> {
    let name = arguments.name.to_ascii_lowercase();
    let studies = Vec::from_iter(
        STUDIES.into_iter().filter(|study| [ALL, study.name].contains(&name.as_str())),
    );
    let engine = (!arguments.engine.is_empty()).then(|| Entrant::parse(&arguments.engine));
    let design = Design {
        seed: Seed(arguments.seed),
        quick: arguments.quick,
        games: arguments.games,
        depth: arguments.depth,
        depths: arguments.depths.clone().map(|Depths(depths)| depths),
        size: arguments.size.clone(),
        sizes: arguments.sizes.clone(),
        generations: arguments.generations.map(usize::from),
        engine: engine.transpose().map_err(Failure::usage)?,
        keeps_records: arguments.records,
    };
    design.check(catalog, &studies).map_err(Failure::usage)?;
    arguments.cores.claim()?;
    let launcher = design.engine.as_ref().map(|_| Launcher::new(None)).transpose()?;
    let spinner = progress::bar(None, "{spinner} {elapsed} {wide_msg}");
    spinner.enable_steady_tick(Duration::from_millis(200));
    let tell = |news: String| {
        log::info!("{}", Printable(&news));
        spinner.set_message(Printable(&news).to_string());
    };
    let command = Vec::from_iter(
        invocation::arguments().iter().skip(1).map(|word| word.to_string_lossy().into_owned()),
    )
    .join(" ");
    let out = arguments
        .out
        .clone()
        .unwrap_or(if arguments.quick { "studies-quick" } else { "studies" }.into());
    let site = study::Site {
        catalog,
        design: &design,
        launcher: launcher.as_ref(),
        out: &out,
        tell: &tell,
    };
    let summary = site.run(&studies, &format!("sowstone-lab {command}"));
    spinner.finish_and_clear();
    Ok(writeln!(io::stdout(), "{}", summary.map_err(Failure::failed)?)?)
}
