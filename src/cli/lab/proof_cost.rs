//! `sowstone-lab proof-cost`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, value_parser};
use sowstone_core::random::Seed;
use sowstone_core::text::quote_path;
use sowstone_system::files;

use crate::cli::values::Cores;
use crate::cli::{Failure, progress};

/// Learn the network by which Konane's solver orders its moves. The defaults give the built-in one
#[derive(Args)]
pub(super) struct ProofCostArgs {
    /// The network to write
    #[arg(long, value_name = "FILE", default_value = "konane-proof-cost.network")]
    out: PathBuf,
    /// How often to walk down a proof to the end of the game
    #[arg(long, value_name = "N", default_value_t = 16_000_000, value_parser = value_parser!(u64).range(1..))]
    walks: u64,
    /// The same seed and walks give the same network
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    cores: Cores,
}

pub(super) fn run(
    ProofCostArgs { out, walks, seed, cores }: &ProofCostArgs,
) -> Result<(), Failure> {
    cores.claim()?;
    let bar = progress::bar(Some(*walks), "{wide_bar} {pos}/{len} walks, {elapsed}");
    let network =
        sowstone_lab::proof_cost::learn(*walks, Seed(*seed), &|done| bar.set_position(done));
    bar.finish_and_clear();
    let written = files::write(out, &network.to_bytes());
    written.map_err(|error| Failure::failed(files::unwritable(out, error)))?;
    Ok(writeln!(io::stdout(), "The network is in {}.", quote_path(out))?)
}
