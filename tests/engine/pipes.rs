//! When each command runs.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use super::{Live, count, pipe, sowstone};

#[test]
fn commands_wait_for_a_finite_search() {
    let run = pipe("konane", "go depth 9\nposition startpos moves d5\ngo depth 9\nquery p1turn\n");
    assert_eq!((run.all("info depth 9 ").len(), run.all("bestmove").len()), (2, 2));
    assert!(run.stdout.ends_with("response false\n") && run.code == Some(0));
}

#[test]
fn stop_and_quit_end_every_earlier_go() {
    let searches = "go depth 200\nmoves d5\ngo depth 200\ngo infinite\ngo ponder\n";
    assert_eq!(pipe("konane", &format!("{searches}quit\ngo depth 1\n")).all("bestmove").len(), 4);
    let run = pipe("konane", &format!("{searches}stop\ngo depth 8\n"));
    assert_eq!(run.all("bestmove").len(), 5);
    assert!(run.last("info depth").starts_with("8 "));
}

#[test]
fn isready_jumps_a_search_but_not_the_queue() {
    let mut engine = Live::new("konane");
    assert_eq!(count(&engine.ask("go depth 200\nisready", "readyok"), "bestmove"), 0);
    assert_eq!(count(&engine.ask("query fen\nisready\nstop", "readyok"), "bestmove"), 1);
}

#[test]
fn only_a_change_of_state_ends_an_endless_search() {
    let mut engine = Live::new("konane");
    let heard = engine.ask("go infinite\nd\ninfo\nnonsense\nponderhit\nquery p1turn", "response");
    assert_eq!(count(&heard, "bestmove"), 0);
    let heard = engine.ask("moves d5\nquery p1turn", "response");
    assert_eq!((count(&heard, "bestmove"), heard.last().unwrap().as_str()), (1, "response false"));
}

#[test]
fn the_end_of_input_stops_only_an_endless_search() {
    let run = pipe("oware", "go depth 10\ngo infinite\n");
    assert_eq!(run.all("bestmove").len(), 2);
    assert!(!run.all("info depth 10 ").is_empty());
}

#[test]
fn the_clock_starts_at_ponderhit() {
    let mut engine = Live::new("oware");
    assert_eq!(
        count(&engine.ask("uci\ngo ponder wtime 0 btime 0", "info depth 12"), "bestmove"),
        0
    );
    assert!(engine.ask("ponderhit", "bestmove").pop().unwrap().contains(" ponder "));
}

#[test]
fn steering_an_idle_engine_is_harmless() {
    let run = pipe("konane", "stop\nponderhit\ndebug on\ndebug off\n\n# a comment\n");
    assert_eq!((run.stdout.as_str(), run.code), ("", Some(0)));
}

#[test]
fn a_short_perft_survives_quit_and_a_long_one_does_not() {
    assert_eq!(pipe("connect4", "go perft 5\nquit\n").last("nodes"), "16807");
    assert!(pipe("oware", "go perft 60\nquit\n").last("info string error").contains("stopped"));
}

#[test]
fn a_flood_of_commands_is_all_answered() {
    let run = pipe("oware", &format!("go depth 13\n{}", "query p1turn\n".repeat(100_000)));
    assert_eq!(run.all("response true").len(), 100_000);
}

#[test]
fn a_closed_output_ends_the_engine_quietly() {
    let mut child = sowstone()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"go depth 200\n").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_a_failure() {
    let mut shell = super::common::command("sh");
    shell.args(["-c", "echo go depth 3 | \"$0\" >/dev/full", env!("CARGO_BIN_EXE_sowstone")]);
    let run = super::common::run(&mut shell, b"");
    assert!(run.code == Some(1) && run.stderr.contains("No space left"), "{}", run.stderr);
}
