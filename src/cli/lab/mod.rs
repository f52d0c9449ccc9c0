//! The `sowstone-lab` command.

mod book;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::catalog::Catalog;

/// Rebuilds the data that Sowstone ships with
#[derive(Parser)]
#[command(name = "sowstone-lab", version, after_help = book::EXAMPLE)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Book(book::BookArgs),
}

/// Runs the `sowstone-lab` command on the games of `catalog`.
pub fn lab_main(catalog: Catalog) -> ExitCode {
    let cli = Cli::parse();
    super::run(|| match cli.command {
        Command::Book(arguments) => book::run(&catalog, &arguments),
    })
}
