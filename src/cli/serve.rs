//! `sowstone serve`: the board in the browser.

use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener};

use clap::{ArgAction, ArgMatches, Args};

use super::values::{DEFAULT_GAME, ENGINE_KEYS};
use super::{Failure, tell};
use crate::Catalog;
use sowstone_board::{EngineConfig, Server};
use sowstone_referee::Entrant;
use sowstone_referee::process::Launcher;

/// A fixed port keeps the links to games alive from one run to the next.
const DEFAULT_PORT: u16 = 7420;
const EXAMPLES: &str = "\
Examples:
  sowstone serve
  sowstone serve --game oware --engine name=mine cmd=python3 arg=bot.py proto=line";

/// Play, analyse and replay games in the browser
#[derive(Args)]
#[command(after_help = format!("{ENGINE_KEYS}\n\n{EXAMPLES}"))]
pub(super) struct ServeArgs {
    /// The game that the page opens with, and that each --engine plays
    #[arg(long, value_name = "SPEC", default_value = DEFAULT_GAME)]
    game: String,
    /// The port on 127.0.0.1; 0 picks a free one [default: 7420 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// One more player to offer; see the keys below
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE", action = ArgAction::Append)]
    engine: Vec<String>,
}

/// Runs the server. `matches` is needed since `arguments` flattens all `--engine`s into one list.
pub(super) fn run(
    catalog: Catalog,
    arguments: &ServeArgs,
    matches: &ArgMatches,
) -> Result<(), Failure> {
    let rules = catalog.open(&arguments.game).map_err(Failure::usage)?;
    let (launcher, mut guests) = (Launcher::new(None)?, Vec::<EngineConfig>::new());
    for words in matches.get_occurrences::<String>("engine").into_iter().flatten() {
        let guest = Entrant::parse(words).and_then(|entrant| EngineConfig::new(entrant, &rules));
        let guest = guest.map_err(Failure::usage)?;
        if guests.iter().any(|other| other.entrant().name == guest.entrant().name) {
            return Err(Failure::usage("two engines have the same name: give each its own name="));
        }
        guest.try_out(&launcher, &rules).map_err(Failure::failed)?;
        guests.push(guest);
    }
    drop(launcher);
    let listener = listen(arguments.port)?;
    writeln!(io::stdout(), "http://{}/", listener.local_addr()?)?;
    tell("Open that address in a browser. Ctrl-C ends the server.");
    Ok(Server::new(catalog, rules.spec(), guests).serve(listener)?)
}

fn listen(port: Option<u16>) -> Result<TcpListener, Failure> {
    let wanted = port.unwrap_or(DEFAULT_PORT);
    let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, wanted)) {
        Err(error) if port.is_none() && error.kind() == ErrorKind::AddrInUse => {
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
        }
        bound => bound,
    };
    listener.map_err(|error| {
        Failure::Failed(format!(
            "cannot listen on port {wanted}: {error}; --port 0 picks a free one"
        ))
    })
}
