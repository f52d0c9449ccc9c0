//! `sowstone bench`: fixed searches, whose node count identifies the behaviour of `best`.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use clap::Args;
use sowstone_core::game::Board;
use sowstone_core::random::Seed;
use sowstone_core::{Info, Limit, MOST_PLIES, cpu};

use super::Failure;
use crate::agent::Options;
use crate::catalog::{Catalog, Entry, Request};
use crate::referee::openings::{OpeningSource, Openings};
use sowstone_search::{Signals, Upkeep};

/// Boards that need the wider bitboards, searched after each game's default.
const WIDE_BOARDS: [&str; 2] = ["konane:10x10", "connect5:15x15"];
/// Each position is this many random plies from the start.
const OPENING_PLIES: [u32; 6] = [0, 4, 6, 8, 10, 12];
/// Each search ends with the first depth that passes this many nodes, which suits any board.
const NODES: u64 = 1_000_000;

/// Run fixed searches, and print their node count and speed
#[derive(Args)]
#[command(after_help = "Example:\n  sowstone bench --game oware")]
pub(super) struct BenchArgs {
    /// Search only this game
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
}

#[derive(Default)]
struct Work {
    nodes: u64,
    time: Duration,
    depths: Vec<u64>,
}

impl Work {
    fn nps(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}

pub(super) fn run(catalog: &Catalog, arguments: &BenchArgs) -> Result<(), Failure> {
    let specs = match &arguments.game {
        Some(spec) => vec![spec.as_str()],
        None => [catalog.names(), &WIDE_BOARDS].concat(),
    };
    let games: Result<Vec<_>, _> = specs.into_iter().map(|spec| catalog.open(spec)).collect();
    let (games, mut out) = (games.map_err(Failure::usage)?, io::stdout());
    let mut total = Work::default();
    writeln!(
        out,
        "{:<20}{:>12}{:>12}  depths (cpu: {})",
        "game",
        "nodes",
        "nps",
        cpu::tier_name()
    )?;
    for game in games {
        let work = search_positions(&game)?;
        let depths: Vec<_> = work.depths.iter().map(u64::to_string).collect();
        let (spec, depths) = (game.board().spec(), depths.join(" "));
        writeln!(out, "{spec:<20}{:>12}{:>12}  {depths}", work.nodes, work.nps())?;
        total.nodes += work.nodes;
        total.time += work.time;
    }
    Ok(writeln!(out, "{} nodes {} nps", total.nodes, total.nps())?)
}

fn search_positions(game: &Entry) -> Result<Work, Failure> {
    let (settings, limits) = (Options::default(), Limit::depth(MOST_PLIES.into()));
    let upkeep = Upkeep::default();
    let mut searcher = game.searcher(&settings, &upkeep)?;
    upkeep.run_deferred();
    let mut work = Work::default();
    for plies in OPENING_PLIES {
        let (board, signals) = (opening(game, plies)?, Signals::default());
        let request = Request {
            board: &*board,
            limits: &limits,
            search_moves: "",
            signals: &signals,
            settings: &settings,
            trace: None,
        };
        let mut depth = 0;
        let mut audience = |info: Info, _| {
            depth = info.depth.unwrap_or(depth);
            if info.nodes >= Some(NODES) {
                signals.stop();
            }
        };
        searcher.new_game(Seed(0));
        let started = Instant::now();
        work.nodes +=
            searcher.think(&request, &mut audience).map_err(Failure::failed)?.counters.nodes;
        work.time += started.elapsed();
        work.depths.push(depth);
    }
    Ok(work)
}

/// The start, if the game is too small to have an undecided position after so many plies.
fn opening(game: &Entry, plies: u32) -> Result<Box<dyn Board>, Failure> {
    let rules = game.board();
    let source = OpeningSource::Random(plies);
    let line = Openings::new(&source, &*rules, Seed(plies.into())).for_round(0);
    line.board(&*rules).map_err(Failure::failed)
}
