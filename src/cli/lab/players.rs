//! The flags by which the lab's commands name a player's limit, and the games that it plays.

use clap::{Args, value_parser};
use sowstone_core::random::Seed;
use sowstone_engine::Entry;
use sowstone_lab::contender::Contender;
use sowstone_lab::{LabError, Sparring};
use sowstone_referee::openings::OpeningSource;
use sowstone_referee::{Entrant, PlayerLimit};

use crate::Catalog;
use crate::cli::Failure;
use crate::cli::values::{Cores, assignment};

#[derive(Args)]
#[group(multiple = false)]
pub(super) struct LimitArgs {
    /// The nodes for a move. With this limit a run gives the same result on every machine
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The time for a move [default: 100]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
}

impl LimitArgs {
    pub(super) fn contender(&self, game: &Entry, entrant: Entrant) -> Result<Contender, LabError> {
        let given =
            PlayerLimit { nodes: self.nodes, movetime: self.movetime, ..PlayerLimit::default() };
        let limit = entrant.limit.or(given).or(PlayerLimit::movetime(100));
        Contender::new(game, Entrant { limit, ..entrant })
    }
}

/// `best` against itself.
#[derive(Args)]
pub(super) struct SparringArgs {
    /// The game
    #[arg(long, value_name = "SPEC")]
    game: String,
    /// random, random:PLIES, or a file of position lines. Even openings tell more
    #[arg(long, value_name = "SOURCE", default_value = "random")]
    openings: String,
    #[command(flatten)]
    limit: LimitArgs,
    /// Set one of the engine's options
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = assignment)]
    options: Vec<(String, String)>,
    /// Decides the openings and all random choices
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    cores: Cores,
}

impl SparringArgs {
    pub(super) fn open(&self, catalog: &Catalog) -> Result<(Sparring, Contender, Seed), Failure> {
        let game = catalog.entry(&self.game).map_err(Failure::usage)?;
        let openings =
            OpeningSource::parse(&self.openings, &game.board()).map_err(Failure::usage)?;
        let mut entrant = Entrant::default();
        let set = |(name, value): &(String, String)| entrant.set_option(name, value);
        self.options.iter().try_for_each(set).map_err(Failure::usage)?;
        let player = self.limit.contender(&game, entrant).map_err(Failure::usage)?;
        self.cores.claim()?;
        Ok((Sparring { game, openings }, player, Seed(self.seed)))
    }
}
