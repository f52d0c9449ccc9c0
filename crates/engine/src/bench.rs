//! The benchmark: fixed searches, whose node count is a signature of the agent `best`.

use std::io::{self, Write};
use std::time::Duration;

use sowstone_core::random::Seed;
use sowstone_core::{Limit, MOST_PLIES, cpu};
use web_time::Instant;

use crate::random_openings::RandomOpenings;
use crate::{Board, Catalog, Engine, Error, Request, StopHandle};

/// Boards that need the wider bitboards, searched after each game's default.
const WIDE_BOARDS: [&str; 2] = ["konane:10x10", "connect5:15x15"];
/// Each position is this many random plies from the start.
const OPENING_PLIES: [u32; 6] = [0, 4, 6, 8, 10, 12];
/// The soft node limit of each search. Unlike a fixed depth, it suits any board.
const NODES: u64 = 1_000_000;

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

/// The one game that is named, or else all that the benchmark has.
pub fn games(catalog: &Catalog, named: Option<&str>) -> Result<Vec<Board>, Error> {
    let specs = named.map_or_else(|| [catalog.names(), &WIDE_BOARDS].concat(), |spec| vec![spec]);
    specs.into_iter().map(|spec| catalog.open(spec)).collect()
}

/// Searches each game, and writes its nodes and speed as a row of a table.
pub fn run(games: &[Board], out: &mut dyn Write) -> io::Result<()> {
    let mut total = Work::default();
    writeln!(
        out,
        "{:<20}{:>12}{:>12}  depths (cpu: {})",
        "game",
        "nodes",
        "nps",
        cpu::InstructionSet::best().name()
    )?;
    for game in games {
        let work = search_positions(game).map_err(io::Error::other)?;
        let depths: Vec<_> = work.depths.iter().map(u64::to_string).collect();
        let (spec, depths) = (game.spec(), depths.join(" "));
        writeln!(out, "{spec:<20}{:>12}{:>12}  {depths}", work.nodes, work.nps())?;
        total.nodes += work.nodes;
        total.time += work.time;
    }
    writeln!(out, "{} nodes {} nps", total.nodes, total.nps())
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
