//! `sowstone play`: a game in the terminal.

use std::io::{self, IsTerminal};
use std::path::Path;

use clap::{Args, ValueEnum, value_parser};
use sowstone_core::game::{PositionLine, Side};
use sowstone_protocol::LONGEST_LINE;
use sowstone_system::files::open_input;
use sowstone_system::lines::read_lines;

use super::values::{DEFAULT_GAME, ENGINE_KEYS, assignment};
use super::{Failure, values};
use crate::{Catalog, Engine};
use sowstone_board::{
    DEFAULT_LEVEL, EngineConfig, EngineHandle, Snapshot, Terminal, TerminalError,
};
use sowstone_referee::process::Launcher;
use sowstone_referee::{Entrant, PlayerLimit, SetupError};

const EXAMPLES: &str = "\
Examples:
  sowstone play --game oware --level 5
  sowstone play --side second --engine agent=alphabeta eval=hendrick depth=4
  sowstone play --game connect4 --engine cmd=python3 arg=bot.py proto=line";

/// Play a game in the terminal
#[derive(Args)]
#[command(after_help = format!("{ENGINE_KEYS}\n\n{EXAMPLES}"))]
pub(super) struct PlayArgs {
    /// The game, such as konane:6x6, connect4, oware or kalah
    #[arg(long, value_name = "SPEC", default_value = DEFAULT_GAME)]
    game: String,
    /// The side that you play
    #[arg(long, value_enum, ignore_case = true, default_value = "first")]
    side: SideArg,
    /// Begin at `startpos moves ...`, `fen F [moves ...]`, or after these moves
    #[arg(long, value_name = "LINE", default_value = "startpos")]
    position: String,
    /// Sowstone's strength, from 1 to 10 [default: 3, or 10 with --engine]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=10))]
    level: Option<u8>,
    /// Sowstone's strength as a rating, from 400, which is level 1
    #[arg(long, value_name = "N", conflicts_with = "level")]
    elo: Option<u16>,
    /// Another opponent; see the keys below
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE", action = clap::ArgAction::Set)]
    engine: Option<Vec<String>>,
    /// Set one of the opponent's options
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = assignment)]
    options: Vec<(String, String)>,
    /// The opponent's time for a move [default: 1000, unless there is a --depth]
    #[arg(long, value_name = "MS")]
    movetime: Option<u32>,
    /// The opponent's depth in plies
    #[arg(long, value_name = "N", value_parser = values::plies())]
    depth: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum SideArg {
    First,
    Second,
}

pub(super) fn run(catalog: &Catalog, arguments: &PlayArgs) -> Result<(), Failure> {
    let rules = catalog.open(&arguments.game).map_err(Failure::usage)?;
    let opening = arguments.position.parse::<PositionLine>().map_err(|error| error.to_string());
    let start = opening.and_then(|line| Snapshot::new(&rules, line).map_err(|it| it.to_string()));
    let start = start.map_err(|cause| Failure::Usage(format!("--position: {cause}")))?;
    let opponent = EngineConfig::new(opponent(arguments).map_err(Failure::usage)?, &rules);
    let opponent = opponent.map_err(Failure::usage)?;

    let launcher = Launcher::new(None)?;
    opponent.try_out(&launcher, &rules).map_err(Failure::failed)?;
    let limit = PlayerLimit {
        movetime: arguments.movetime,
        depth: arguments.depth,
        ..PlayerLimit::default()
    };
    let mut terminal = Terminal {
        person: Side::BOTH[arguments.side as usize],
        opponent: EngineHandle::new(&opponent, &launcher),
        limit: limit.or(PlayerLimit::movetime(1000)),
        adviser: Engine::default(),
        out: io::stdout(),
        is_live: io::stdin().is_terminal(),
    };
    // Opening the input blocks until a line arrives, so it is put off until the first read.
    let input = std::iter::once_with(|| open_input(Path::new("-")));
    let lines = input.flatten().flat_map(|input| read_lines(input, LONGEST_LINE));
    terminal.play(start, lines).map_err(|trouble| match trouble {
        TerminalError::Io(error) => error.into(),
        TerminalError::Engine(fault) => Failure::Failed(fault),
    })
}

fn opponent(arguments: &PlayArgs) -> Result<Entrant, SetupError> {
    let mut entrant = Entrant::parse(arguments.engine.iter().flatten())?;
    if let Some(elo) = arguments.elo {
        entrant.set_elo(&elo.to_string())?;
    } else if let Some(level) =
        arguments.level.or(arguments.engine.is_none().then_some(DEFAULT_LEVEL))
    {
        entrant.set_option("Level", &level.to_string())?;
    }
    arguments.options.iter().try_for_each(|(name, value)| entrant.set_option(name, value))?;
    let strength = [("UCI_Elo", "Elo"), ("Level", "Level")]
        .map(|(option, word)| entrant.option(option).map(|value| format!("{word} {value}")));
    if entrant.option("Agent").is_none() && entrant.name.is_empty() {
        entrant.name = strength.into_iter().flatten().next().unwrap_or_default();
    }
    Ok(entrant)
}
