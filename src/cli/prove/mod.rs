//! `sowstone prove`: a proof that is kept in a file, and so can go on anywhere.

mod proof_file;
mod results;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use indicatif::{HumanCount, ProgressBar};
use sowstone_core::Shard;
use sowstone_core::random::{Random, Seed};
use sowstone_core::text::{Printable, counted};
use sowstone_engine::proof::{Estimate, Proof, Verified, Worker};

use self::proof_file::ProofFile;
use super::solver_args::SolverArgs;
use super::{Failure, progress, tell, values};
use crate::{Catalog, SolverProgress};

const EXAMPLES: &str = "\
Examples:
  sowstone prove --game konane:6x7 --proof k67.proof --threads 2 --hash 1024
  sowstone prove --proof k67.proof --jobs 200 > jobs.txt
  sowstone solve --game konane:6x7 --json --time-limit 600 jobs.txt > results.txt
  sowstone prove --proof k67.proof --results results.txt
  sowstone prove --proof k67.proof --estimate
  sowstone prove --proof k67.proof --verify

Run it again to go on from where it was stopped or killed. Its last line is the one that `solve`
would print, with `unknown` until the proof is finished.";

const ESTIMATE_TIME: Duration = Duration::from_secs(30);
/// Without a terminal, progress is a line on stderr this often.
const BETWEEN_REPORTS: Duration = Duration::from_secs(30);

/// Prove the value of a position in a file that survives a kill, on one machine or on many
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ProveArgs {
    /// The proof, which is begun if it is not there
    #[arg(long, value_name = "FILE")]
    proof: PathBuf,
    /// The game of a new proof
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
    /// The position of a new proof [default: startpos]
    #[arg(long, value_name = "LINE")]
    position: Option<String>,
    /// Let a new proof find only who wins
    #[arg(long)]
    weak: bool,
    #[command(flatten)]
    solver: SolverArgs,
    /// Stop after so many seconds [default: none, or 30 for --estimate]
    #[arg(long, value_name = "S", value_parser = values::seconds)]
    time_limit: Option<Duration>,
    /// Print up to N open leaves, as lines for `solve`
    #[arg(long, value_name = "N", group = "task", value_parser = value_parser!(u32).range(1..=20_000))]
    jobs: Option<u32>,
    /// Take in what `solve` has printed for such lines
    #[arg(long, value_name = "FILE", group = "task", num_args = 1..)]
    results: Vec<PathBuf>,
    /// Sample the open leaves, and print the work that is left
    #[arg(long, group = "task")]
    estimate: bool,
    /// Solve all leaves again, or a random sample of N
    #[arg(long, value_name = "N", group = "task", value_parser = value_parser!(u32).range(1..))]
    verify: Option<Option<u32>>,
    /// Verify only part I of N of the leaves
    #[arg(long, value_name = "I/N", requires = "verify")]
    shard: Option<Shard>,
    /// The seed of the samples of --estimate and --verify [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub(super) fn run(catalog: &Catalog, arguments: &ProveArgs) -> Result<(), Failure> {
    let (mut file, mut proof) = ProofFile::open(catalog, arguments)?;
    let spinner = progress::bar(None, "{spinner} {elapsed}, {wide_msg}");
    let tick = |_: &SolverProgress| spinner.tick();
    let worker = |solver: &SolverArgs, time_limit| {
        Ok::<_, Failure>(Worker::new(solver.open(proof.root(), false)?, time_limit, &tick))
    };
    let mut random = Random::new(arguments.seed.map_or_else(Seed::fresh, Seed));
    let report = if !arguments.results.is_empty() {
        let report = results::take_in(catalog, &mut proof, &arguments.results)?;
        file.save(&mut proof)?;
        format!("{report}\n{}", status(&proof))
    } else if let Some(sample) = arguments.verify {
        let mut worker = worker(&arguments.solver.without_book(), arguments.time_limit)?;
        let show = |done: Verified| {
            let news = format!("{} of {} leaves solved again", done.solved, done.wanted);
            log::info!("{news}");
            spinner.set_message(news);
        };
        let sample = sample.map(|count| (count as usize, &mut random));
        let verified =
            worker.verify(&proof, arguments.shard.unwrap_or(Shard::WHOLE), sample, &show);
        verdict(verified.map_err(|error| file.refuse(error))?, &proof)?
    } else if proof.is_finished() {
        file.save(&mut proof)?;
        status(&proof)
    } else if arguments.estimate {
        let mut worker = worker(&arguments.solver, arguments.time_limit.or(Some(ESTIMATE_TIME)))?;
        spinner.set_message("sampling the open leaves");
        let estimate = worker.estimate(&mut proof, &mut random).map_err(Failure::failed)?;
        let estimate =
            estimate.ok_or(Failure::failed("no sample has ended: raise --time-limit"))?;
        format!("{}\n{}", status(&proof), work_left(estimate))
    } else if let Some(count) = arguments.jobs {
        let jobs =
            worker(&arguments.solver, arguments.time_limit)?.jobs(&mut proof, count as usize);
        let jobs = jobs.map_err(|error| file.refuse(error))?;
        file.save(&mut proof)?;
        jobs.iter().try_for_each(|job| writeln!(io::stdout(), "{job}"))?;
        format!("{}; {} listed", status(&proof), counted(jobs.len() as u64, "job"))
    } else {
        work(worker(&arguments.solver, arguments.time_limit)?, &mut proof, &mut file, &spinner)?;
        status(&proof)
    };
    spinner.finish_and_clear();
    let report =
        format!("{report}\n{} {}", Printable(&proof.root().line().to_string()), proof.value());
    // Jobs are all that goes to a file of jobs.
    match arguments.jobs {
        Some(_) => tell(report),
        None => writeln!(io::stdout(), "{report}")?,
    }
    Ok(())
}

fn work(
    mut worker: Worker,
    proof: &mut Proof,
    file: &mut ProofFile,
    spinner: &ProgressBar,
) -> Result<(), Failure> {
    let mut reported = Instant::now();
    file.save(proof)?;
    while !proof.is_finished() && !worker.is_out_of_time() {
        worker.step(proof).map_err(|error| file.refuse(error))?;
        worker
            .take_warnings()
            .iter()
            .for_each(|it| spinner.suspend(|| tell(format_args!("warning: {it}"))));
        if file.is_due() {
            file.save(proof)?;
            let news =
                format!("{}; now at ply {}", status(proof), worker.last_leaf(proof).moves().len());
            if !io::stderr().is_terminal() && reported.elapsed() >= BETWEEN_REPORTS {
                tell(&news);
                reported = Instant::now();
            }
            spinner.set_message(news);
        }
    }
    file.save(proof)
}

fn status(proof: &Proof) -> String {
    let (nodes, time) = (HumanCount(proof.spent_nodes), duration(proof.spent_time.as_secs_f64()));
    let known = Some(proof.bounds()).filter(|it| !proof.is_finished() && it != "unknown");
    let known = known.map_or(String::new(), |bounds| format!("; the value is {bounds}"));
    format!("solved leaves: {}, after {nodes} nodes in {time}{known}", proof.solved_leaves())
}

fn verdict(
    Verified { wanted, solved, plainly }: Verified,
    proof: &Proof,
) -> Result<String, Failure> {
    let report = format!(
        "the tree follows the rules, and {solved} of its {} leaves were solved again, {plainly} of them without tables, pruning rules or learned ordering",
        proof.solved_leaves()
    );
    if solved == wanted {
        Ok(report)
    } else {
        Err(Failure::Failed(format!("the time is up: {report}")))
    }
}

fn work_left(Estimate { goal, leaves, probes, nodes, range, nodes_a_second }: Estimate) -> String {
    let [time, least, most] = [nodes, range[0], range[1]].map(|it| duration(it / nodes_a_second));
    format!(
        "open leaves: {leaves}, to settle whether the value reaches {goal}\n\
         work left, from {}: about {nodes:.1e} nodes ({:.1e} to {:.1e}), or {time} here ({least} to {most})",
        counted(probes as u64, "sample"),
        range[0],
        range[1]
    )
}

fn duration(seconds: f64) -> String {
    let units =
        [("years", 365.25 * 86_400.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    let (unit, size) =
        units.into_iter().find(|&(_, size)| seconds >= 2.0 * size).unwrap_or(("s", 1.0));
    format!("{:.1} {unit}", seconds / size)
}
