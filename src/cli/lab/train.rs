//! `sowstone-lab train`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, value_parser};
use sowstone_core::random::Seed;
use sowstone_core::text::{counted, quote, quote_path};
use sowstone_engine::EvalKind;
use sowstone_search::eval::network::layers::{LayerShape, MOST_ACTIVATIONS};

use crate::Catalog;
use crate::cli::values::Cores;
use crate::cli::{Failure, progress};
use sowstone_lab::train::{Dataset, PARTS, Start, Training};

const EXAMPLES: &str = "\
Examples:
  sowstone-lab train --game bohnenspiel --rounds 20 --out mine.network
  sowstone-referee match --game bohnenspiel --engine eval=mine.network --engine eval=terms

A run that was stopped goes on from FILE.checkpoint when the same command is given again.";

/// Learn a network from games that `best` plays against itself, or from stored ones
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct TrainArgs {
    /// The game. Give several that share a network, such as sizes of Konane, to learn them all
    #[arg(long, value_name = "SPEC", required = true, num_args = 1..)]
    game: Vec<String>,
    /// The network to write, after each round [default: FAMILY.network]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Learn from these files of training data, and play no games
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["keep", "nodes", "table_seeds"])]
    data: Vec<PathBuf>,
    /// Start from this network, or with `network` from the built-in one [default: random weights]
    #[arg(long, value_name = "FILE")]
    from: Option<String>,
    /// The weights in a row of the first layer. More are slower, and know more [default: as built in]
    #[arg(long, value_name = "N", conflicts_with = "from")]
    width: Option<u16>,
    /// Save each round's games in this folder, as training data
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// How often to play and to learn
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    rounds: u32,
    /// The positions that are learnt in each round
    #[arg(long, value_name = "N", default_value_t = 250_000, value_parser = value_parser!(u32).range(1..=2_000_000))]
    positions: u32,
    /// A search ends with the first depth that passes a number of nodes, which grows to this
    #[arg(long, value_name = "N", default_value_t = 100)]
    nodes: u32,
    /// In a sowing game, play with endgame tables up to this many seeds
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u32).range(..=24))]
    table_seeds: u32,
    /// The same seed and flags give the same network, on any number of threads
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    cores: Cores,
}

impl TrainArgs {
    fn training(&self, catalog: &Catalog) -> Result<Training, String> {
        let games: Result<Vec<_>, _> =
            self.game.iter().map(|spec| catalog.entry(spec).map(|it| it.without_swap())).collect();
        let games = games.map_err(|error| error.to_string())?;
        if games.len() > PARTS {
            return Err(format!("--game takes {PARTS} games at most"));
        }
        let first = games[0].board().spec();
        let family = games[0].family().ok_or(format!("{first} has no network"))?;
        if let Some(odd) =
            games.iter().find(|it| it.family().map(|it| it.name) != Some(family.name))
        {
            return Err(format!("{first} and {} share no network", odd.board().spec()));
        }
        let network = |name: &String| match games[0].evaluation(name).map(|eval| eval.kind) {
            Ok(EvalKind::Network(given)) => {
                let network = given.or_else(|| family.network());
                network.and_then(|it| family.current_layers(&it).cloned()).ok_or(format!(
                    "{} takes the inputs of an older version: learn from its games instead, with self-play --eval and train --data",
                    quote(name)
                ))
            }
            Ok(_) => Err(format!("{} is no network", quote(name))),
            Err(error) => Err(error.to_string()),
        };
        let of_width = |width| LayerShape { width, ..family.shape };
        let shape = self.width.map_or(family.shape, |width| of_width(width.into()));
        let start = match &self.from {
            Some(name) => Start::Trained(network(name)?),
            None if shape.is_possible() => Start::Random(shape),
            None => {
                let widths = (1..=MOST_ACTIVATIONS).filter(|&it| of_width(it).is_possible());
                let widths = Vec::from_iter(widths.map(|it| it.to_string())).join(", ");
                return Err(format!("--width for {first} is one of {widths}"));
            }
        };
        Ok(Training {
            start,
            data: None,
            keep: self.keep.clone(),
            games,
            family,
            rounds: self.rounds,
            examples: self.positions as usize,
            nodes: self.nodes.into(),
            table_seeds: self.table_seeds,
            seed: Seed(self.seed),
        })
    }
}

pub(super) fn run(catalog: &Catalog, arguments: &TrainArgs) -> Result<(), Failure> {
    let mut training = arguments.training(catalog).map_err(Failure::usage)?;
    let usual = format!("{}.network", training.family.name).into();
    let out = arguments.out.clone().unwrap_or(usual);
    arguments.cores.claim()?;
    if !arguments.data.is_empty() {
        let data = Dataset::read(&arguments.data, catalog, training.family, training.seed);
        let data = training.data.insert(data.map_err(Failure::failed)?);
        writeln!(io::stdout(), "The data has {}.", counted(data.positions() as u64, "position"))?;
    }
    let template = "{wide_bar} round {pos}/{len}, {elapsed}{msg}";
    let bar = progress::bar(Some(training.rounds.into()), template);
    let trained = training.run(&out, &|done, error| {
        let news = format!(", off by {:.2}%", 100.0 * error.sqrt());
        log::info!("round {done}{news}");
        bar.set_message(news);
        bar.set_position(done.into());
    });
    bar.finish_and_clear();
    trained.map_err(Failure::failed)?;
    Ok(writeln!(io::stdout(), "The network is in {}.", quote_path(&out))?)
}
