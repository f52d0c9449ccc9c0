//! Bad input gets an error, and never an answer for a position that the user did not mean.

use super::{common, pipe, sowstone};

const QUESTIONS: &str = "go depth 1\nquery gameover\nquery result\nquery moves";

#[test]
fn a_refused_position_or_game_blocks_every_answer() {
    let too_long = format!("position startpos moves {}", "4 ".repeat(600_000));
    for refused in [
        "position startpos moves 9",
        "position fen 7/7 x",
        "position",
        "position startpos 4",
        "moves 4 0",
        "moves 0\nmoves 4",
        "moves 0\nucinewgame",
        "setoption name Game value chess",
        "setoption name UCI_Variant value konane:99x9\nposition startpos",
        "setoption Game oware",
        &too_long,
    ] {
        let run = pipe("connect4", &format!("{refused}\n{QUESTIONS}"));
        let errors = run.all("info string error:");
        assert!(
            errors.len() >= 2
                && errors.iter().all(|error| *error == errors[0] && error.len() < 300),
            "{errors:?}"
        );
        assert_eq!(
            (run.all("bestmove"), run.all("response")),
            (vec!["0000"], vec!["true", "none", ""])
        );
        assert_eq!(run.code, Some(1));
    }
}

#[test]
fn a_good_position_or_game_lifts_the_block() {
    for script in [
        "moves 9\nposition startpos",
        "setoption name Game value go\nsetoption name Game value oware",
    ] {
        let run = pipe("connect4", &format!("{script}\n{QUESTIONS}"));
        assert!(run.moved_legally() && run.all("info string error").len() == 1);
    }
}

#[test]
fn other_bad_lines_change_nothing() {
    for (line, advice) in [
        ("castle", "help"),
        ("go depth three", "number"),
        ("query turn", "p1turn"),
        ("setoption name Hash value 0", "from 1 to"),
        ("setoption name Agent value oracle", "best, alphabeta"),
        ("setoption name Colour value red", "Threads"),
        ("go searchmoves 8", "legal moves: 1 2 3 4 5 6 7"),
        ("go perft 999", "250"),
    ] {
        let run = pipe("connect4", &format!("{line}\n{QUESTIONS}"));
        assert!(run.last("info string error").contains(advice), "{}", run.stdout);
        assert!(run.moved_legally() && run.code == Some(1));
    }
}

#[test]
fn a_line_may_be_a_mebibyte_long() {
    let line = format!("position startpos moves 4{}", ",".repeat((1 << 20) - 25));
    assert_eq!(pipe("connect4", &format!("{line}\r\nquery p1turn")).stdout, "response false\n");
    assert_eq!(pipe("connect4", &format!("{line},\n")).code, Some(1));
}

#[test]
fn bad_flags_exit_with_2_and_say_what_would_work() {
    for (flags, advice) in [
        (["--game", "chess"], "oware"),
        (["--option", "Hash"], "NAME=VALUE"),
        (["--option", "Threads=0"], "from 1 to"),
    ] {
        let run = common::run(sowstone().args(flags), b"");
        assert!(
            run.code == Some(2) && run.stdout.is_empty() && run.stderr.contains(advice),
            "{}",
            run.stderr
        );
    }
}
