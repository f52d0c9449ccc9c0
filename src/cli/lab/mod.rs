//! The `sowstone-lab` command.

mod book;
mod calibrate;
mod players;
mod proof_cost;
mod self_play;
mod spsa;
mod study;
mod train;
mod tune;
mod yardstick;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use sowstone_lab::LabError;

use super::{Failure, program};
use crate::Catalog;

/// Reruns published experiments, tunes weights, and rebuilds the data that Sowstone ships with
#[derive(Parser)]
#[command(name = "sowstone-lab", version, after_help = study::EXAMPLES)]
struct LabCli {
    #[command(subcommand)]
    command: LabCommand,
}

#[derive(Subcommand)]
enum LabCommand {
    Study(study::StudyArgs),
    Tune(tune::TuneArgs),
    Train(train::TrainArgs),
    SelfPlay(self_play::SelfPlayArgs),
    Yardstick(yardstick::YardstickArgs),
    Spsa(spsa::SpsaArgs),
    Calibrate(calibrate::CalibrateArgs),
    Book(book::BookArgs),
    ProofCost(proof_cost::ProofCostArgs),
}

impl From<LabError> for Failure {
    fn from(error: LabError) -> Self {
        Self::failed(error)
    }
}

/// Runs the `sowstone-lab` command on the games of `catalog`, as
/// [`engine_main`](crate::engine_main) does.
pub fn lab_main(catalog: Catalog) -> ExitCode {
    program::run(catalog, |catalog, cli: LabCli, matches| match cli.command {
        LabCommand::Study(arguments) => study::run(&catalog, &arguments),
        LabCommand::Tune(arguments) => {
            tune::run(&catalog, &arguments, matches.subcommand_matches("tune").unwrap_or(matches))
        }
        LabCommand::Train(arguments) => train::run(&catalog, &arguments),
        LabCommand::SelfPlay(arguments) => self_play::run(&catalog, &arguments),
        LabCommand::Yardstick(arguments) => {
            let matches = matches.subcommand_matches("yardstick").unwrap_or(matches);
            yardstick::run(&catalog, &arguments, matches)
        }
        LabCommand::Spsa(arguments) => spsa::run(&catalog, &arguments),
        LabCommand::Calibrate(arguments) => calibrate::run(&catalog, &arguments),
        LabCommand::Book(arguments) => book::run(&catalog, &arguments),
        LabCommand::ProofCost(arguments) => proof_cost::run(&arguments),
    })
}
