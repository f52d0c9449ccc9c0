//! The dialects, beyond the exchanges in docs/guis.md.

use super::{Run, common, pipe, sowstone};

fn speak(flags: &str, script: &str) -> Run {
    common::run(sowstone().args(flags.split(' ')), script.as_bytes())
}

#[test]
fn a_dialect_changes_the_notation_and_not_the_search() {
    let nodes = |run: &Run| run.last("info depth 6").split(" nps").next().unwrap().to_owned();
    let ask = |moves: &str| {
        format!(
            "setoption name Agent value alphabeta\nposition startpos moves {moves}\ngo depth 6\n"
        )
    };
    let standard = pipe("connect4", &ask("4453"));
    for (flags, moves) in [
        ("--dialect cfour", "P@d1 P@d2 P@e1 P@c1"),
        ("--dialect LETTERS", "d d e c"),
        ("--dialect letters", "ddec"),
        ("--game cfour", "p@d1 4 5 P@c1"),
    ] {
        assert_eq!(nodes(&speak(flags, &ask(moves))), nodes(&standard), "{flags}");
    }
}

#[test]
fn a_dialect_holds_only_while_its_game_does() {
    let script = "query moves\nsetoption name Game value kalah\nquery moves\n\
                  setoption name Game value connect3:3x3\nquery moves\n";
    let answers = ["a b c d e f g", "A B C D E F", "a b c"];
    assert_eq!(speak("--dialect letters", script).all("response"), answers);
    let script =
        "setoption name UCI_Variant value cfour\nsetoption name Game value connect4\nquery moves\n";
    assert_eq!(pipe("konane", script).last("response"), "1 2 3 4 5 6 7");
    let misfit = speak("--dialect auale --game kalah", "");
    assert!(misfit.code == Some(2) && misfit.stderr.contains("is for oware"), "{}", misfit.stderr);
}

#[test]
fn refusals_and_counts_are_in_the_dialect_too() {
    let run = speak(
        "--dialect cfour",
        "moves P@a1\ngo perft 1\ngo depth 1 searchmoves P@a2\nmoves P@a3\n",
    );
    assert!(run.stdout.starts_with("P@a2: 1\nP@b1: 1\n"), "{}", run.stdout);
    assert_eq!(run.last("bestmove"), "P@a2");
    assert!(
        run.last("info string error").ends_with("legal moves: P@a2 P@b1 P@c1 P@d1 P@e1 P@f1 P@g1")
    );
}
