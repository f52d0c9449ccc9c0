//! The `sowstone-lab` binary.

mod book;
#[path = "../common/mod.rs"]
mod common;
mod study;
mod train;
mod tune;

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

/// What a run that has to succeed prints.
fn succeed(flags: &str, out: &Path) -> String {
    let run = lab(flags, out);
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    run.stdout
}
