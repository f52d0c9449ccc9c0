//! `sowstone-referee grade`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Parser};
use sowstone_core::random::Seed;
use sowstone_core::text::{Printable, counted, quote_path};
use sowstone_referee::grade::{Graded, Grading, Rubric, Status};
use sowstone_referee::openings::OpeningSource;
use sowstone_referee::report::grades_table;
use sowstone_referee::{Entrant, Plan};
use sowstone_system::threads::cores;

use super::config::Configurable;
use super::flags::{TimingArgs, concurrency};
use super::{engines, warn};
use crate::Catalog;
use crate::cli::values::{ENGINE_KEYS, assignment};
use crate::cli::{Failure, progress, tell};

/// A grade must not depend on a busy moment of the machine's, so the margin is wide.
const MARGIN_MS: u32 = 1000;
const TIMEOUT_MS: u64 = 10_000;

const EXAMPLES: &str = "\
Here --margin is 1000 by default, and --timeout is 10.

Examples:
  sowstone-referee grade submissions.zip --game konane --out grades --search mobility
  sowstone-referee grade submissions.zip --game connect4 --out grades --each proto=kaggle contain=true";

/// Build, check and play each submission of a class, and write the grades and a page for each student
#[derive(Parser)]
#[command(name = "grade", args_override_self = true, after_help = format!("{ENGINE_KEYS}\n\n{EXAMPLES}"))]
pub(super) struct GradeArgs {
    /// A download from Canvas or Moodle, or any zip or folder with an item for each student
    submissions: PathBuf,
    /// The game [default: konane]
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
    /// The folder for grades.csv and feedback. A run into the same folder grades only what has changed
    #[arg(long, value_name = "DIR", default_value = "grades")]
    out: PathBuf,
    /// Keys for every student's bot; see below
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    each: Vec<String>,
    /// Also compare each search with ours, under this evaluation: a name or a weights file
    #[arg(long, value_name = "EVAL")]
    search: Option<String>,
    /// One opponent of the ladder, from the weakest; it may have points= too [default: levels 1, 3, 5, 7 and 9]
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    rung: Vec<String>,
    /// The points for start, protocol, rules, search and ladder [default: 10, 10, 20, 20, and the rest of 100]
    #[arg(long, num_args = 1.., value_name = "NAME=N", value_parser = assignment)]
    points: Vec<(String, String)>,
    /// Games against each rung
    #[arg(long, value_name = "N", default_value_t = 6)]
    games: u64,
    #[command(flatten)]
    timing: TimingArgs,
    /// none, random:PLIES or a file of position lines [default: random, distinct and undecided]
    #[arg(long, value_name = "SOURCE")]
    openings: Option<String>,
    /// Decides the openings and the engines' seeds, which are the same for every student
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Students to grade at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = concurrency())]
    concurrency: Option<usize>,
    /// Read flags, such as the rubric, from a TOML file; those given here win
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Configurable for GradeArgs {
    fn config(&self) -> Option<&Path> {
        self.config.as_deref()
    }

    fn timing(&self) -> &TimingArgs {
        &self.timing
    }
}

pub(super) fn run(
    catalog: &Catalog,
    arguments: &GradeArgs,
    matches: &ArgMatches,
) -> Result<(), Failure> {
    let GradeArgs { submissions, out, search, timing, .. } = arguments;
    let rules = super::rules(catalog, arguments.game.as_deref().unwrap_or(catalog.default_game()))?;
    let keys =
        engines::within_submission(Entrant::parse(&arguments.each).map_err(Failure::usage)?)?;
    let rungs = engines::occurrences(matches, "rung").into_iter();
    let rungs = Vec::from_iter(rungs.map(|(_, words)| words.into_iter().cloned().collect()));
    let openings = arguments.openings.as_ref().map(|source| OpeningSource::parse(source, &rules));
    let grading = Grading {
        rules: &rules,
        plan: timing.applied_to(Plan {
            game: rules.spec(),
            games: Some(arguments.games),
            seed: Seed(arguments.seed),
            openings: openings.unwrap_or(Ok(OpeningSource::Auto)).map_err(Failure::usage)?,
            margin_ms: MARGIN_MS,
            timeout_ms: TIMEOUT_MS,
            ..Plan::default()
        }),
        keys: Entrant { limit: keys.limit.or(timing.limit()), ..keys },
        search: search.clone(),
        rubric: Rubric::new(&arguments.points, &rungs, search.is_some(), timing.limit())
            .map_err(Failure::usage)?,
        out,
        concurrency: arguments.concurrency.unwrap_or_else(cores),
    };
    if submissions.is_dir()
        && matches!([out, submissions].map(std::path::absolute), [Ok(out), Ok(all)] if out.starts_with(&all))
    {
        return Err(Failure::usage(
            "--out is inside the submissions, where it would be taken for a student",
        ));
    }

    let download = engines::download(submissions)?;
    let count = download.students.len() as u64;
    let bar = progress::bar(Some(count), "{wide_bar} {pos}/{len} students, {eta} left");
    bar.tick();
    let graded = grading.run(download, &|Graded { student, assessment, is_unchanged }| {
        bar.inc(1);
        if bar.is_hidden() && !is_unchanged {
            tell(format_args!(
                "{}/{count} {}: {}",
                bar.position(),
                Printable(&student.name),
                assessment.status
            ));
        }
    });
    bar.finish_and_clear();
    summarise(&graded?, &grading)
}

fn summarise(graded: &[Graded], grading: &Grading) -> Result<(), Failure> {
    let (unchanged, mut out) = (graded.iter().filter(|it| it.is_unchanged).count(), io::stdout());
    writeln!(out, "{}", grades_table(graded, &grading.rubric))?;
    writeln!(
        out,
        "{}, of which {unchanged} unchanged. The grades are in {}, and the pages in {}.",
        counted(graded.len() as u64, "submission"),
        quote_path(&grading.out.join("grades.csv")),
        quote_path(&grading.out.join("feedback"))
    )?;
    let ungraded =
        Vec::from_iter(graded.iter().filter(|it| it.assessment.status == Status::NotGraded));
    for Graded { student, assessment, .. } in &ungraded {
        assessment
            .failure
            .iter()
            .for_each(|(deed, _)| warn(&format!("the bot of {} {deed}", student.name)));
    }
    if graded.iter().all(|it| it.assessment.status != Status::Ok) {
        warn(
            "no bot could be started. If they speak a course's own interface, name it, as in --each proto=kaggle",
        );
    }
    if ungraded.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}
