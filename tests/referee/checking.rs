//! `check` passes a sound engine, and tells the author of another what to fix.

use super::{Arena, bot};

#[test]
fn sowstone_passes_and_meets_each_games_rare_positions() {
    for (game, rare) in [
        ("konane", "only one move is legal"),
        ("connect4", "a column is full"),
        ("oware", "the other side has to be left seeds"),
        ("awari", "a move repeats a position"),
        ("bohnenspiel-mcgill", "a skip is not allowed"),
        ("kalah", "the same side moves again"),
    ] {
        let output = Arena::new().run(&format!("check --game {game} --depth 2 --engine")).stdout;
        assert!(
            output.contains(&format!("ok    legal moves when {rare}")) && !output.contains("note"),
            "{output}"
        );
    }
}

#[test]
fn each_failure_shows_what_was_expected_and_the_lines_exchanged() {
    for (kind, limit, wanted) in [
        (
            "no-handshake",
            "--timeout 1",
            &["FAIL  handshake", "expected: ugiok", "flush", "< ugi"][..],
        ),
        (
            "garbage",
            "--depth 1",
            &["FAIL  legal moves in openings", "legal moves: 1 2", "< position startpos", "> %$#!"],
        ),
        ("crash", "--depth 1", &["exit status: 3", "! 100"]),
        ("late", "", &["FAIL  timing at 20 ms a move", "ok    timing at 5+0.05 s"]),
        ("twice", "--depth 1", &["FAIL  one answer for each question", "FAIL  stop"]),
        ("no-quit", "--depth 1", &["FAIL  quit", "went on running"]),
        ("chatty-line", "--depth 1", &["'thinking...'", "all else to stderr"]),
        ("one-shot-line", "--depth 1", &["restart=move"]),
    ] {
        let run = Arena::new().try_run(&format!("check --game connect4 {limit} {}", bot(kind)));
        assert!(
            run.code == Some(1) && wanted.iter().all(|text| run.stdout.contains(text)),
            "{kind}:\n{}",
            run.stdout
        );
    }
}
