//! `sowstone prove`.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use super::solving::solve;
use super::{Run, common, sowstone};

fn prove(words: &str, proof: &Path) -> Run {
    common::run(
        sowstone().args(["prove", "--proof"]).arg(proof).args(words.split_whitespace()),
        b"",
    )
}

fn results(text: &str, proof: &Path) -> Run {
    let mut command = sowstone();
    common::run(command.args(["prove", "--results", "-", "--proof"]).arg(proof), text.as_bytes())
}

#[test]
fn a_proof_that_is_killed_twenty_times_has_the_value_of_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut versions) = (folder.path().join("c.proof"), Vec::new());
    prove("--game connect4:6x6 --time-limit 0", &path);
    for round in 0..20 {
        let before = fs::read(&path).unwrap();
        let mut command = sowstone();
        let mut child =
            command.args(["prove", "--proof"]).arg(&path).stdout(Stdio::null()).spawn().unwrap();
        while fs::read(&path).unwrap() == before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(2));
        }
        std::thread::sleep(Duration::from_millis(round));
        child.kill().unwrap();
        child.wait().unwrap();
        versions.push(fs::read(&path).unwrap());
    }
    assert!(versions.windows(2).all(|pair| pair[0] != pair[1]), "it was killed while at work");
    assert!(prove("", &path).stdout.ends_with("\nstartpos -1\n"));
    assert_eq!(prove("--verify 20", &path).code, Some(0));
}

#[test]
fn jobs_go_to_solve_and_come_back_in_either_form() {
    for (game, flags, value) in [
        ("konane:5x5", "", "win"),
        ("konane:5x5", "--json", "win"),
        ("connect4:6x4", "--stats", "-1"),
        ("kalah:6x2", "--json --stats", "6"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("p");
        loop {
            let jobs = prove(&format!("--game {game} --jobs 5"), &path).stdout;
            if jobs.is_empty() {
                break;
            }
            let taken =
                results(&solve(format!("--game {game} {flags}").trim(), &jobs).stdout, &path);
            assert_eq!(taken.code, Some(0), "{}", taken.stderr);
            assert_eq!(taken.stderr.contains("cannot be checked"), !flags.contains("json"));
        }
        assert!(
            prove("--verify", &path).stdout.ends_with(&format!("\nstartpos {value}\n")),
            "{game}"
        );
    }
}

#[test]
fn results_that_cannot_be_believed_are_named_and_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p");
    let jobs = prove("--game konane:6x6 --jobs 4", &path).stdout;
    let (job, before) = (jobs.lines().next().unwrap(), fs::read(&path).unwrap());
    let other_game = solve("--game konane:4x4 --json", "startpos").stdout;
    for (text, cause) in [
        (format!("{job} win\n{job} loss"), "line 2 has loss for"),
        (format!("{job} win\n{other_game}"), "line 2: it is a result for 'konane:4x4'"),
        (format!("{job} perhaps"), "line 1: it is no line"),
    ] {
        let run = results(&text, &path);
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{}", run.stderr);
        assert!(fs::read(&path).unwrap() == before);
    }
    assert!(results(&format!("{job} win\n{{\"fen\":\"6"), &path).stderr.contains("cut short"));
    assert!(results(&format!("{job} loss"), &path).stderr.contains("but the proof has win"));
}

#[test]
fn a_file_is_never_taken_for_another_proof() {
    let folder = tempfile::tempdir().unwrap();
    let (path, notes) = (folder.path().join("p"), folder.path().join("notes"));
    assert_eq!(prove("", &path).code, Some(2));
    assert!(
        prove("--game connect4:5x4 --position 3", &path).stdout.ends_with("\nstartpos moves 3 0\n")
    );
    for (flags, cause) in [
        ("--game kalah", "a proof for 'connect4:5x4'"),
        ("--position 2", "moves 3"),
        ("--weak", "exact"),
    ] {
        assert!(prove(flags, &path).stderr.contains(cause), "{flags}");
    }
    fs::write(&notes, "mine").unwrap();
    assert!(prove("--game kalah", &notes).stderr.contains("it is no proof"));
    assert_eq!(fs::read(&notes).unwrap(), b"mine");
}

#[test]
fn the_estimate_is_near_the_work_that_a_proof_then_takes() {
    let folder = tempfile::tempdir().unwrap();
    let run =
        prove("--game konane:6x6 --estimate --seed 1 --time-limit 4", &folder.path().join("p"));
    let number_after = |text: &str, word| {
        text.split(word).nth(1).unwrap().split(' ').next().unwrap().parse::<f64>().unwrap()
    };
    let real = number_after(&solve("--game konane:6x6 --stats", "startpos").stdout, "loss ");
    assert!((0.1..10.0).contains(&(number_after(&run.stdout, "about ") / real)), "{}", run.stdout);
}

#[test]
fn a_proof_of_format_1_verifies_and_best_plays_from_it() {
    let path = Path::new("tests/data/proof-format-1.proof");
    assert!(prove("--verify", path).stdout.ends_with("\nstartpos 4\n"));
    let script = format!(
        "setoption name OwnBook value true\nsetoption name BookFile value {}\ngo depth 1\n",
        path.display()
    );
    let run = common::run(sowstone().args(["--game", "connect3:4x4"]), script.as_bytes());
    assert!(run.stdout.contains("depth 0"), "{}", run.stdout);
}

#[test]
fn the_proofs_of_large_boards_follow_the_rules_to_their_values() {
    let (proofs, folder) = (Path::new("proofs"), tempfile::tempdir().unwrap());
    for (name, value) in [
        ("connect4-7x8.proof", "win"),
        ("connect4-8x7.proof", "win"),
        ("connect4-10x5.proof", "win"),
        ("kalah-6x5.proof", "10"),
        ("kalah-6x6.proof", "4"),
        ("konane-7x8.proof", "loss"),
        ("konane-8x8.proof", "unknown"),
    ] {
        let copy = folder.path().join(name);
        fs::copy(proofs.join(name), &copy).unwrap();
        let report = prove("--time-limit 0", &copy).stdout;
        assert!(report.ends_with(&format!("startpos {value}\n")), "{name}: {report}");
    }
}

#[test]
fn a_goal_gets_a_bound() {
    let run = solve("--game kalah:6x2", "startpos goal 5\nstartpos goal 7\nA goal x");
    assert!(run.stdout.starts_with("startpos goal 5 >=6\nstartpos goal 7 <=6\n"), "{}", run.stdout);
    assert!(run.stderr.contains("line 3: a goal is a whole number"));
}
