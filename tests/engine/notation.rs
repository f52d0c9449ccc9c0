//! Positions, games and commands as people write them.

use serde_json::Value;

use super::analysing::{analyse, objects};
use super::solving::solve;
use super::{Run, pipe};

/// A game, a position line in its clean form, and other ways to write it.
pub const SPELLINGS: [(&str, &str, &[&str]); 6] = [
    (
        "connect4",
        "3 3 6 2",
        &[
            "1.3 2.3 3.6 4.2",
            "1. 3 3 2. 6 2",
            "1) 3 3 2) 6 2",
            "3 3?! 6 2",
            "c c f b",
            "CCFB",
            "[3, 3, 6, 2]",
            "(3,3,6,2)",
            "['3', '3', '6', '2']",
        ],
    ),
    (
        "connect4",
        "fen 7/7/7/7/7/3x3 o moves 4",
        &["7/7/7/7/7/3x3 o moves d", "fen ......./7/7/7/7/...x... o moves 4"],
    ),
    (
        "konane",
        "d5 e5 d3d5",
        &[
            "d5 e5 d3-d5",
            "D5 E5 D3-D5",
            "1. d5 e5 2. d3xd5",
            "54 55 (34 54)",
            "(d5, e5, d3d5)",
            "(54)(55)(d3 d5)",
        ],
    ),
    (
        "konane:4x4",
        "fen xoxo/o2x/xoxo/oxox x",
        &["fen xoxo/o..x/xoxo/oxox x", "xoxo/o..x/xoxo/oxox x"],
    ),
    (
        "kalah",
        "B d E a",
        &["1. B d 2. E a", "1. B d 2. E+2! a", "1.B 1...d 2.E a", "[\"B\", \"d\", \"E\", \"a\"]"],
    ),
    ("oware", "fen 0-5-5-5-5-4-4-4-4-4-4-4-0-0-N", &["0-5-5-5-5-4-4-4-4-4-4-4-0-0-N"]),
];

fn played(run: &Run) -> String {
    let moves = objects(run).into_iter().map(|ply| ply["played"].as_str().unwrap().to_owned());
    Vec::from_iter(moves).join(" ")
}

#[test]
fn every_spelling_means_the_same_to_the_engine_and_to_analyse() {
    for (game, clean, others) in SPELLINGS {
        let in_engine = |line: &str| pipe(game, &format!("position {line}\nquery fen\n")).stdout;
        let reviewed = |line: &str| {
            let run = analyse(&format!("--game {game} --depth 2 --review --json"), line);
            assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""), "{line}");
            run.stdout
        };
        assert!(in_engine(clean).starts_with("response"), "{clean}");
        for line in others {
            assert_eq!(in_engine(line), in_engine(clean), "{line}");
            assert_eq!(reviewed(line), reviewed(clean), "{line}");
        }
    }
}

#[test]
fn a_number_that_is_no_move_number_is_not_dropped() {
    let run = solve("--game connect4", "1.3 4.5\n4.4\n");
    assert!(run.stdout.is_empty() && run.stderr.contains("'4.5'") && run.stderr.contains("'4.4'"));
    assert!(solve("--game connect4", "1. 4 4 (3) 2. 5").stderr.contains("'(3)'"));
    let two = analyse("--game kalah --depth 1 --json", "1. B d\n1. E e\n");
    assert_eq!(Vec::from_iter(objects(&two).iter().map(|it| it["id"].clone())), [1, 1, 2, 2]);
    let run = analyse("--depth 1", "[Event \"x\"]\n1. 3 2 2. 5 1\n");
    assert!(run.code == Some(1) && run.stderr.contains("'3'"), "{}", run.stderr);
}

#[test]
fn an_ogn_file_may_start_with_a_comment_and_end_with_any_result() {
    for result in
        ["25:23", "25 - 23", "25-23", "½-½", "1/2-1/2", "South wins", "*", "North resigned"]
    {
        let game = format!("{{a comment}}\n[Result \"{result}\"]\n\n1. F f 2. B e {result}\n\n");
        let run = analyse("--depth 1 --json", game.repeat(2));
        assert_eq!(played(&run), "F f B e F f B e", "{result}: {}", run.stderr);
        assert_eq!(objects(&run).last().map(|ply| &ply["id"]), Some(&Value::from(2)), "{result}");
    }
}

#[test]
fn a_score_that_could_be_a_move_gets_one_warning() {
    for line in ["4453 3\n", "startpos moves 4453 6\n"] {
        let run = analyse("--game connect4 --depth 1", line.repeat(2));
        assert_eq!(run.stderr.matches("taken for a solver's score").count(), 1, "{}", run.stderr);
        assert_eq!(
            run.stdout,
            analyse(
                "--game connect4 --depth 1",
                line.replace(" 3\n", "\n").replace(" 6\n", "\n").repeat(2)
            )
            .stdout
        );
    }
    assert!(solve("--game connect4", "44 5\n").stderr.contains("line 1: the last number, 5,"));
    assert_eq!(solve("--game connect4", "dd 1\n[4, 4] 1\n").stdout, "dd 1\n[4, 4] 1\n");
    assert_eq!(solve("--game connect4", "44 1\n4453 -2\n").stderr, "");
}

#[test]
fn go_searches_whatever_else_it_is_told() {
    for (go, warning) in [
        ("mate 3", None),
        ("depth 2 foo", Some("'foo'")),
        ("foo bar depth 2", Some("'foo bar'")),
        ("depth 255", Some("250")),
    ] {
        let run = pipe("connect3:3x3", &format!("go {go}\nquery moves\n"));
        assert!(run.code == Some(0) && run.moved_legally(), "{go}: {}", run.stdout);
        let warnings = run.all("info string warning:");
        assert_eq!(warnings.len(), warning.iter().count(), "{go}");
        assert!(warning.is_none_or(|word| warnings[0].contains(word)), "{go}");
    }
}
