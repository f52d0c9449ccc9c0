//! `sowstone-referee report`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use sowstone_core::text::{Printable, counted, quote};
use sowstone_system::files;

use super::flags::SprtArgs;
use super::warn;
use crate::Catalog;
use crate::cli::Failure;
use sowstone_referee::Tally;
use sowstone_referee::merge::Merge;
use sowstone_referee::report::{self, CsvWriter, PAGE_START, Rows, Summary};
use sowstone_referee::stats::Sprt;

const CONTRADICTIONS_LISTED: usize = 10;

const EXAMPLES: &str = "\
Examples:
  sowstone-referee report shards/*.jsonl --html report.html
  sowstone-referee report --pool class.jsonl late.jsonl --player ada";

/// Merge records and print their summary
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ReportArgs {
    /// The records: one file, or the shards of one match; - is the standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Join different matches; for each pairing the last file wins
    #[arg(long)]
    pool: bool,
    /// Show only this engine's results, with all its forfeits
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Print the summary as one JSON object
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print CSV with a row for each game or for each move
    #[arg(long, value_name = "ROW", ignore_case = true)]
    csv: Option<Rows>,
    /// Also write one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    sprt: SprtArgs,
}

pub(super) fn run(catalog: &Catalog, arguments: &ReportArgs) -> Result<(), Failure> {
    let mut merge = Merge::open(&arguments.files, arguments.pool)?;
    let game: String = merge.plans().take(1).map(|plan| plan.game.as_str()).collect();
    let rules = catalog.open(&game).map_err(Failure::failed)?;
    let sprt = sprt(arguments, &merge)?;
    let focus =
        arguments.player.as_deref().map(|name| focus_on(name, &mut merge.tally)).transpose()?;

    let mut csv =
        arguments.csv.map(|rows| CsvWriter::new(rows, io::stdout().lock())).transpose()?;
    let mut contradictions = Vec::new();
    merge.read::<Failure>(|game, tally| {
        contradictions.extend(game.contradiction(&rules));
        if arguments.html.is_some() {
            tally
                .add_effort(game, &rules)
                .map_err(|error| Failure::Failed(format!("game {}: {error}", game.id)))?;
        }
        let is_wanted = || {
            focus.is_none_or(|focus| {
                tally.places(game).is_some_and(|places| places.contains(&focus))
            })
        };
        Ok(csv.as_mut().filter(|_| is_wanted()).map_or(Ok(()), |csv| csv.add(game, &rules))?)
    })?;

    let findings = &merge.findings;
    findings.remarks.iter().for_each(|remark| warn(remark));
    let mut summary = Summary::new(&game, &merge.tally, &findings.absent, sprt, focus);
    summary.warnings.extend(findings.gaps.iter().chain(&findings.strangers).cloned());
    let unlisted = contradictions.len().saturating_sub(CONTRADICTIONS_LISTED) as u64;
    summary.warnings.extend(contradictions.into_iter().take(CONTRADICTIONS_LISTED));
    summary.warnings.extend(
        (unlisted > 0).then(|| {
            format!("the moves contradict the result in {}", counted(unlisted, "more game"))
        }),
    );
    if let Some(path) = &arguments.html {
        write_page(path, &report::page(&summary))?;
    }
    match csv {
        Some(csv) => {
            csv.finish()?;
            summary.warnings.iter().for_each(|warning| warn(warning));
        }
        None => print(&summary, arguments.json, &mut io::stdout())?,
    }
    if findings.strangers.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

/// Prints the summary to `out` and its warnings to stderr.
pub(super) fn print(summary: &Summary, json: bool, out: &mut dyn Write) -> io::Result<()> {
    let text = if json { serde_json::to_string(summary)? + "\n" } else { report::text(summary) };
    out.write_all(text.as_bytes())?;
    summary.warnings.iter().for_each(|warning| warn(warning));
    Ok(())
}

/// The SPRT given with `--sprt`, or else the one that the match itself ran.
fn sprt(arguments: &ReportArgs, merge: &Merge) -> Result<Option<Sprt>, Failure> {
    let Some(asked) = arguments.sprt.test() else {
        return Ok(merge.plans().find_map(|plan| plan.sprt).filter(|_| merge.plans().count() == 1));
    };
    asked.validate().map_err(Failure::usage)?;
    if merge.tally.players.len() == 2 {
        Ok(Some(asked))
    } else {
        Err(Failure::usage("--sprt compares two engines"))
    }
}

fn focus_on(name: &str, tally: &mut Tally) -> Result<usize, Failure> {
    let Some(place) = tally.place_of(name) else {
        let names: Vec<_> = tally.players.iter().map(|player| player.name.as_str()).collect();
        return Err(Failure::Usage(format!(
            "no engine is named {}: they are {}",
            quote(name),
            Printable(&names.join(", "))
        )));
    };
    tally.players[place].wants_all_evidence = true;
    Ok(place)
}

/// Writes the HTML page. It overwrites an earlier report, but no other file.
fn write_page(path: &Path, page: &str) -> Result<(), Failure> {
    let written = match files::is_foreign(path, PAGE_START) {
        true => Err(io::Error::other("it exists and is not a report; name another file")),
        false => files::write(path, page.as_bytes()),
    };
    written.map_err(|error| Failure::failed(files::unwritable(path, error)))
}
