//! `sowstone-lab book`.

use std::fs;
use std::path::Path;

use super::common;

fn book(flags: &str, out: &Path) -> common::Run {
    super::lab(&format!("book --hash 8 {flags}"), out)
}

#[test]
fn a_book_only_grows_and_does_not_depend_on_threads_or_stops() {
    let folder = tempfile::tempdir().unwrap();
    let [resumed, straight] = ["resumed", "straight"].map(|name| folder.path().join(name));
    let run = book("--game connect4:5x4 --all-plies 2 --plies 0", &resumed);
    // The empty board, 3 first moves and 13 pairs of moves, without their mirror images.
    assert!(run.stdout.starts_with("17 positions of connect4:5x4"), "{}", run.stderr);
    book("--game connect4:5x4 --all-plies 2 --plies 7 --threads 2", &resumed);
    book("--game connect4:5x4 --all-plies 0 --plies 1", &resumed);
    book("--game connect4:5x4 --all-plies 2 --plies 7 --threads 1", &straight);
    assert!(fs::read(resumed).unwrap() == fs::read(straight).unwrap());
}

#[test]
fn the_built_in_books_have_their_documented_shapes() {
    for (path, flags) in [
        ("connect/data/connect4.book", "--game connect4"),
        ("sowing/data/kalah-6x4.book", "--game kalah --all-plies 3 --plies 52"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let built_in = fs::read(format!("crates/games/src/{path}")).unwrap();
        let copy = folder.path().join("book");
        fs::write(&copy, &built_in).unwrap();
        assert_eq!(book(flags, &copy).code, Some(0));
        assert!(fs::read(copy).unwrap() == built_in && built_in.len() <= 2_000_000);
    }
}

#[test]
fn another_file_is_never_overwritten() {
    let notes = tempfile::NamedTempFile::new().unwrap();
    fs::write(&notes, "my notes").unwrap();
    let run = book("--game connect4:5x4", notes.path());
    assert!(run.code == Some(1) && run.stderr.contains("it is no book of connect4:5x4"));
    assert_eq!(fs::read_to_string(&notes).unwrap(), "my notes");
    let run = book("--game oware", notes.path());
    assert!(run.code == Some(1) && run.stderr.contains("it is no book of oware"));
    assert_eq!(fs::read_to_string(&notes).unwrap(), "my notes");
    assert_eq!(book("--game connect4:9x7 --plies 3", notes.path()).code, Some(2));
    assert_eq!(book("--game connect4 --positions 3", notes.path()).code, Some(2));
}

#[test]
fn a_scored_book_does_not_depend_on_threads_or_stops() {
    let folder = tempfile::tempdir().unwrap();
    let [resumed, straight] = ["resumed", "straight"].map(|name| folder.path().join(name));
    let flags = "--game konane --nodes 3000";
    book(&format!("{flags} --positions 3 --threads 2"), &resumed);
    let run = book(&format!("{flags} --positions 40 --threads 2"), &resumed);
    assert!(run.stdout.starts_with("40 positions of konane:8x8"), "{}", run.stderr);
    book(&format!("{flags} --positions 40 --threads 1"), &straight);
    let text = fs::read_to_string(resumed).unwrap();
    assert_eq!(text, fs::read_to_string(straight).unwrap());
    // Of the four first removals, two are images of the others.
    assert_eq!(text.lines().nth(1).unwrap().matches(':').count(), 2);
}

#[test]
fn a_book_that_does_not_grow_is_left_alone_and_a_small_game_runs_out() {
    let (file, mine) =
        (tempfile::NamedTempFile::new().unwrap(), "sowstone book 1 oware # mine\n= A:0");
    let run = book("--game konane:3x3 --nodes 9000", file.path());
    assert!(run.stdout.starts_with("1 position of"), "{}", run.stdout);
    fs::write(&file, mine).unwrap();
    assert!(book("--game oware --positions 1", file.path()).stdout.starts_with("1 position of"));
    assert_eq!(fs::read_to_string(&file).unwrap(), mine);
}

const SOLVED_SAMPLES: [&str; 2] =
    ["tests/data/solved-openings-format-1.book", "tests/data/solved-openings-format-2.book"];

#[test]
fn the_samples_of_solved_openings_are_read_whole_and_grow_alike() {
    let grown = SOLVED_SAMPLES.map(|sample| {
        let copy = tempfile::NamedTempFile::new().unwrap();
        fs::copy(sample, &copy).unwrap();
        let run = book("--game connect4:4x4 --all-plies 0 --plies 0", copy.path());
        assert!(run.stdout.starts_with("35 positions"), "{}{}", run.stdout, run.stderr);
        assert!(fs::read(&copy).unwrap() == fs::read(sample).unwrap());
        book("--game connect4:4x4 --all-plies 5 --plies 0", copy.path());
        fs::read(copy).unwrap()
    });
    assert!(grown[0] == grown[1] && grown[0].starts_with(b"sowstone solved openings 2 "));
}

#[test]
fn damage_to_any_entry_of_solved_openings_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let (path, flags) = (folder.path().join("book"), "--game connect4:4x4 --all-plies 2 --plies 0");
    book(flags, &path);
    let sound = fs::read(&path).unwrap();
    let flipped = (sound.len() - 80..sound.len()).step_by(3).map(|at| {
        let mut copy = sound.clone();
        copy[at] ^= 0x10;
        copy
    });
    for damaged in flipped.chain([sound[..sound.len() - 8].to_vec()]) {
        fs::write(&path, &damaged).unwrap();
        let run = book(flags, &path);
        assert!(run.code == Some(1) && run.stderr.contains("it is damaged"), "{}", run.stderr);
        assert!(fs::read(&path).unwrap() == damaged);
    }
}
