//! `sowstone bench`: fixed searches, whose node count is a signature of the agent `best`.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use clap::Args;
use sowstone_core::random::Seed;
use sowstone_core::{Limit, MOST_PLIES, cpu};
use sowstone_engine::Board;
use sowstone_engine::random_openings::RandomOpenings;

use super::Failure;
use crate::{Catalog, Engine, Error, Request, StopHandle};

/// Boards that need the wider bitboards, searched after each game's default.
const WIDE_BOARDS: [&str; 2] = ["konane:10x10", "connect5:15x15"];
/// Each position is this many random plies from the start.
const OPENING_PLIES: [u32; 6] = [0, 4, 6, 8, 10, 12];
/// The soft node limit of each search. Unlike a fixed depth, it suits any board.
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
        let work = search_positions(&game).map_err(Failure::failed)?;
        let depths: Vec<_> = work.depths.iter().map(u64::to_string).collect();
        let (spec, depths) = (game.spec(), depths.join(" "));
        writeln!(out, "{spec:<20}{:>12}{:>12}  {depths}", work.nodes, work.nps())?;
        total.nodes += work.nodes;
        total.time += work.time;
    }
    Ok(writeln!(out, "{} nodes {} nps", total.nodes, total.nps())?)
}

fn search_positions(rules: &Board) -> Result<Work, Error> {
    let (mut engine, mut work) = (Engine::default(), Work::default());
    engine.warm_up(rules)?;
    for plies in OPENING_PLIES {
        let (board, stop, mut depth) = (opening(rules, plies), StopHandle::new(), 0);
        let request = Request::new(Limit::depth(MOST_PLIES.into())).stop(&stop);
        engine.new_game();
        let started = Instant::now();
        let found = engine.search_with(&board, &request, |info| {
            depth = info.depth.unwrap_or(depth);
            if info.nodes >= Some(NODES) {
                stop.stop();
            }
        })?;
        work.nodes += found.counters.nodes;
        work.time += started.elapsed();
        work.depths.push(depth);
    }
    Ok(work)
}

/// A random opening of `plies` plies, or the initial position if no such opening is undecided.
fn opening(rules: &Board, plies: u32) -> Board {
    let mut openings = RandomOpenings::new(rules, Some(plies), Seed(plies.into()));
    openings.next().unwrap_or_else(|| rules.at_start())
}
