//! `sowstone-lab train`.

use std::fs;
use std::process::Stdio;

use super::{command, common, lab, succeed};

const SMALL: &str = "train --game kalah kalah:6x3 --table-seeds 4 --positions 2000 --nodes 20";

#[test]
fn a_network_does_not_depend_on_threads_cpu_or_stops() {
    let folder = tempfile::tempdir().unwrap();
    let [stopped, straight] = ["stopped", "straight"].map(|name| folder.path().join(name));
    let flags = format!("{SMALL} --rounds 12");
    let mut child = command(&flags, &stopped).stdout(Stdio::null()).spawn().unwrap();
    while !stopped.exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let other = lab(&format!("{flags} --seed 2"), &stopped);
    assert!(other.code == Some(1) && other.stderr.contains("--rounds 12 --positions 2000"));
    succeed(&format!("{flags} --threads 2"), &stopped);
    let mut plain = command(&format!("{flags} --threads 1"), &straight);
    common::run(plain.env("SOWSTONE_CPU", "baseline"), b"");
    assert!(fs::read(&stopped).unwrap() == fs::read(&straight).unwrap());
    let again = lab(&flags, &straight);
    assert!(again.code == Some(1) && again.stderr.contains("is there already"));
    assert!(!folder.path().join("straight.checkpoint").exists());
    assert!(!folder.path().join("straight.tables").exists());
}

#[test]
fn a_few_rounds_learn_to_beat_a_network_that_has_learnt_next_to_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let engines = [("young", 1, 1), ("old", 6, 30_000)].map(|(name, rounds, positions)| {
        let flags = format!("--rounds {rounds} --positions {positions} --nodes 0");
        succeed(&format!("train --game konane:6x6 {flags}"), &folder.path().join(name));
        ["--engine".into(), format!("name={name}"), format!("eval={name}")]
    });
    let mut referee = common::command(env!("CARGO_BIN_EXE_sowstone-referee"));
    referee.args("match --game konane:6x6 --depth 1 --games 200 --seed 1 --json".split(' '));
    let run = common::run(referee.args(engines.concat()).current_dir(folder.path()), b"");
    let summary: serde_json::Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    assert!(summary["players"][1]["wins"].as_u64().unwrap() > 140, "{}", run.stdout);
}

#[test]
fn another_file_is_never_overwritten_and_games_must_share_a_network() {
    let notes = tempfile::NamedTempFile::new().unwrap();
    fs::write(&notes, "my notes").unwrap();
    let run = lab(SMALL, notes.path());
    assert!(run.code == Some(1) && run.stderr.contains("no trainer wrote it"));
    assert_eq!(fs::read_to_string(&notes).unwrap(), "my notes");
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("mine.tables")).unwrap();
    let run = lab(SMALL, &folder.path().join("mine"));
    assert!(run.code == Some(1) && run.stderr.contains("mine.tables' is there already"));
    let run = lab("train --game konane konane:6x6", notes.path());
    assert!(run.code == Some(2) && run.stderr.contains("share no network"));
}
