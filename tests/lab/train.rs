//! `sowstone-lab train` and `self-play`.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use super::{command, common, lab, run_in, succeed};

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

/// Of 200 games of Konane 6x6 between the networks `young` and `old` in `folder`.
fn wins_of_old(folder: &Path) -> u64 {
    let mut referee = common::command(env!("CARGO_BIN_EXE_sowstone-referee"));
    referee.args("match --game konane:6x6 --depth 1 --games 200 --seed 1 --json".split(' '));
    referee.args("--engine name=young eval=young --engine name=old eval=old".split(' '));
    let run = common::run(referee.current_dir(folder), b"");
    let summary: serde_json::Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    summary["players"][1]["wins"].as_u64().unwrap()
}

#[test]
fn a_few_rounds_learn_to_beat_a_network_that_has_learnt_next_to_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (name, rounds, positions) in [("young", 1, 1), ("old", 6, 30_000)] {
        let flags = format!("--rounds {rounds} --positions {positions} --nodes 0");
        succeed(&format!("train --game konane:6x6 {flags}"), &folder.path().join(name));
    }
    assert!(wins_of_old(folder.path()) > 140);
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

#[test]
fn shards_of_self_play_do_not_depend_on_threads_and_teach_a_network() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let play = "self-play --game konane:6x6 --positions 60000 --nodes 0";
    succeed(&format!("{play} --threads 2"), &path("1.data"));
    succeed(&format!("{play} --threads 1"), &path("again.data"));
    succeed(&format!("{play} --seed 2"), &path("2.data"));
    let [first, again, second] =
        ["1", "again", "2"].map(|it| fs::read(path(&format!("{it}.data"))));
    let (first, second) = (first.unwrap(), second.unwrap());
    assert!(first == again.unwrap() && first != second);
    assert!(succeed(play, &path("1.data")).contains("already"));
    assert!(lab(play, &path("2.data")).stderr.contains("is there already"));

    fs::write(path("joined.data"), [first, second].concat()).unwrap();
    let train = "train --game konane:6x6 --rounds 8 --positions 60000";
    let learn = |files: &[&str], out: &str| {
        let run = common::run(
            command(train, &path(out)).arg("--data").args(files.iter().map(|it| path(it))),
            b"",
        );
        assert!(run.stdout.starts_with("The data has 120"), "{}{}", run.stdout, run.stderr);
        fs::read(path(out)).unwrap()
    };
    assert!(learn(&["1.data", "2.data"], "old") == learn(&["joined.data"], "joined"));
    succeed("train --game konane:6x6 --rounds 1 --positions 1 --nodes 0", &path("young"));
    assert!(wins_of_old(folder.path()) > 140);
}

#[test]
fn a_run_keeps_its_games_and_another_goes_on_from_its_network() {
    let folder = tempfile::tempdir().unwrap();
    let run = |flags: &str, out: &str| {
        let run = run_in(folder.path(), &format!("{flags} --out {out}"));
        assert_eq!(run.code, Some(0), "{}", run.stderr);
    };
    run(&format!("{SMALL} --rounds 2 --keep games"), "kalah");
    let kept = "games/kalah-6x3-0001.data games/kalah-6x4-0002.data";
    run(&format!("train --game kalah --rounds 1 --from kalah --data {kept}"), "more");
    // One short round changes little, so the built-in network keeps its strength.
    run("train --game konane:6x6 --rounds 1 --positions 1 --from network", "old");
    run("train --game konane:6x6 --rounds 1 --positions 1", "young");
    assert!(wins_of_old(folder.path()) > 140);
}

#[test]
fn a_network_of_another_width_learns_and_an_impossible_width_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let train = "train --game konane:6x6 --nodes 0";
    succeed(&format!("{train} --rounds 1 --positions 1"), &path("young"));
    succeed(&format!("{train} --rounds 6 --positions 30000 --width 64"), &path("old"));
    let size = |name| fs::metadata(path(name)).unwrap().len();
    assert!(size("old") > size("young") * 3 / 2);
    assert!(wins_of_old(folder.path()) > 140);
    let run = lab(&format!("{train} --width 33"), &path("odd"));
    assert!(run.code == Some(2) && run.stderr.contains("is one of"), "{}", run.stderr);
}

#[test]
fn data_of_format_1_is_read_and_a_bad_line_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let train = |game: &str, text: &str| {
        fs::write(folder.path().join("data"), text).unwrap();
        let _ = fs::remove_file(folder.path().join("out"));
        let flags = format!("train --game {game} --rounds 1 --positions 9 --data data");
        run_in(folder.path(), &format!("{flags} --out out"))
    };
    let sample = fs::read_to_string("tests/data/training-format-1.data").unwrap();
    assert!(train("connect4", &sample).stdout.starts_with("The data has 6 positions."));
    assert!(train("oware", &sample).stderr.contains("has no network 'oware'"));
    for (line, cause) in [
        ("4453 -2", "line 8: '-2' is no label"),
        ("4453 1.5", "line 8: '1.5' is no label"),
        ("4 win,loss,win", "line 8: 3 labels for 2 positions"),
        ("startpos moves 8 win", "line 8: illegal move '8'"),
        ("sowstone training data 1 oware", "line 8: a file holds one game"),
        ("sowstone training data 2 connect4", "line 8: it has format '2'"),
    ] {
        let run = train("connect4", &format!("{sample}{line}"));
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{}", run.stderr);
    }
    assert!(train("connect4", "4453 loss").stderr.contains("begins with the line"));
}
