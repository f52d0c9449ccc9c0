//! `sowstone-lab tune`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use super::{command, lab, succeed};

const SMALL: &str = "tune --game oware --eval ayo3 --depth 1 --games 16 --judge-games 40";

/// The weights, the table and the chart.
fn files(out: &Path) -> [String; 3] {
    ["toml", "toml.csv", "toml.svg"]
        .map(|extension| fs::read_to_string(out.with_extension(extension)).unwrap())
}

/// The score and its interval on the line that names `opponent`.
fn score(printed: &str, opponent: &str) -> Vec<f64> {
    let line = printed.lines().find(|line| line.contains(opponent)).unwrap();
    line.split([' ', '(', ')']).filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn a_run_depends_on_its_seed_and_not_on_threads() {
    let folder = tempfile::tempdir().unwrap();
    for method in ["ga --population 8", "coordinate"] {
        let [one, three, other] = ["--threads 1", "--threads 3", "--seed 2"].map(|flags| {
            let out = folder.path().join("out.toml");
            succeed(&format!("{SMALL} --generations 3 --method {method} {flags}"), &out);
            files(&out)
        });
        assert!(one == three && one[1] != other[1], "{method}");
    }
}

#[test]
fn a_killed_run_goes_on_to_the_same_end() {
    let folder = tempfile::tempdir().unwrap();
    let [straight, resumed] =
        ["straight.toml", "resumed.toml"].map(|name| folder.path().join(name));
    // This run would never end, so the kill cannot come too late.
    let mut child = command(&format!("{SMALL} --generations 60000"), &resumed)
        .env("RUST_LOG", "info")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains(" 2 done")));
    child.kill().unwrap();
    child.wait().unwrap();
    let checkpoint = resumed.with_extension("toml.checkpoint");
    let saved: serde_json::Value = serde_json::from_slice(&fs::read(&checkpoint).unwrap()).unwrap();
    let done = saved["history"].as_array().unwrap().len();

    let refused = lab(&format!("{SMALL} --seed 9"), &resumed);
    assert!(refused.code == Some(1) && refused.stderr.contains("holds another run"));
    let flags = format!("{SMALL} --generations {}", done + 2);
    let run = super::common::run(command(&flags, &resumed).env("RUST_LOG", "info"), b"");
    assert!(
        run.stderr.lines().next().unwrap().contains(&format!(" {done} done")),
        "{}",
        run.stderr
    );
    succeed(&flags, &straight);
    assert!(files(&straight) == files(&resumed) && !checkpoint.exists());
}

#[test]
fn both_methods_improve_on_random_weights() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.toml");
    let printed = succeed(
        "tune --game oware --eval ayo3 --depth 1 --population 12 --generations 10 --games 32 --judge-games 400",
        &out,
    );
    assert!(score(&printed, "first generation")[1] > 50.0, "{printed}");
    let printed = succeed(
        "tune --game kalah --depth 1 --method coordinate --start random --generations 2 --games 40 --judge-games 400",
        &out,
    );
    assert!(score(&printed, "began with")[1] > 50.0, "{printed}");
}

#[test]
fn whole_genes_against_fixed_opponents_give_a_file_that_loads() {
    let folder = tempfile::tempdir().unwrap();
    let [out, again] = ["out.toml", "again.toml"].map(|name| folder.path().join(name));
    let small =
        "tune --game connect4 --depth 1 --population 4 --generations 2 --games 8 --judge-games 8";
    succeed(&format!("{small} --genes whole --opponent agent=rules-fork --opponent level=2"), &out);
    let weights: toml::Table = fs::read_to_string(&out).unwrap().parse().unwrap();
    assert!(weights["weights"].as_table().unwrap().values().all(toml::Value::is_integer));
    succeed(&format!("{small} --eval {}", out.display()), &again);
}

#[test]
fn bad_flags_are_refused_and_no_other_file_is_overwritten() {
    let notes = tempfile::NamedTempFile::new().unwrap();
    fs::write(&notes, "my notes").unwrap();
    for (flags, code, cause) in [
        ("--game oware", 1, "no tuner wrote it"),
        ("--game oware --eval yang", 2, "ayo3, ayo5, davis"),
        ("--game oware --opponent movetime=5", 2, "so that the run repeats"),
        ("--game oware --population 4 --elite 4", 2, "more than --population"),
    ] {
        let run = lab(&format!("tune {flags}"), notes.path());
        assert!(run.code == Some(code) && run.stderr.contains(cause), "{flags}: {}", run.stderr);
    }
    assert_eq!(fs::read_to_string(&notes).unwrap(), "my notes");
}
