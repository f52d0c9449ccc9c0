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
fn the_built_in_book_has_the_default_shape() {
    let folder = tempfile::tempdir().unwrap();
    let (built_in, copy) = (fs::read("assets/connect4.book").unwrap(), folder.path().join("book"));
    fs::write(&copy, &built_in).unwrap();
    assert_eq!(book("--game connect4", &copy).code, Some(0));
    assert!(fs::read(copy).unwrap() == built_in && built_in.len() <= 2_000_000);
}

#[test]
fn another_file_is_never_overwritten() {
    let notes = tempfile::NamedTempFile::new().unwrap();
    fs::write(&notes, "my notes").unwrap();
    let run = book("--game connect4:5x4", notes.path());
    assert!(run.code == Some(1) && run.stderr.contains("it is no book of connect4:5x4"));
    assert_eq!(fs::read_to_string(&notes).unwrap(), "my notes");
    assert_eq!(book("--game connect4:9x7", notes.path()).code, Some(2));
}
