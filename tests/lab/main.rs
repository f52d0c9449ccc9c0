//! The `sowstone-lab` binary.

mod book;
#[path = "../common/mod.rs"]
mod common;
mod sparring;
mod study;
mod train;
mod tune;
mod yardstick;

use std::path::Path;
use std::process::Command;

fn command(flags: &str, out: &Path) -> Command {
    let mut lab = common::command(env!("CARGO_BIN_EXE_sowstone-lab"));
    lab.args(flags.split_whitespace()).arg("--out").arg(out);
    lab
}

fn lab(flags: &str, out: &Path) -> common::Run {
    common::run(&mut command(flags, out), b"")
}

fn run_in(folder: &Path, flags: &str) -> common::Run {
    let mut lab = common::command(env!("CARGO_BIN_EXE_sowstone-lab"));
    common::run(lab.args(flags.split_whitespace()).current_dir(folder), b"")
}

/// What a run that has to succeed prints.
fn succeed(flags: &str, out: &Path) -> String {
    let run = lab(flags, out);
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    run.stdout
}
