//! A list of moves has its best first.

use serde_json::Value;

use super::analysing::{analyse, objects};
use super::{GAMES, common, pipe};

/// A score as a number that grows with it.
fn height(score: &Value) -> i64 {
    match (score["mate"].as_i64(), score["proven"].as_str(), score["cp"].as_i64()) {
        (Some(plies), ..) => plies.signum() * 1_000_000 - plies,
        (_, Some("win"), _) => 100_000,
        (_, Some("loss"), _) => -100_000,
        (_, _, cp) => cp.unwrap(),
    }
}

#[test]
fn scores_fall_along_an_analysis() {
    for (game, limit) in
        GAMES.iter().flat_map(|game| [(game, "--depth 6"), (game, "--movetime 15")])
    {
        let mut referee = common::command(env!("CARGO_BIN_EXE_sowstone-referee"));
        referee.args(["openings", "--game", game, "--plies", "9", "--count", "20", "--seed", "1"]);
        let mut lines = common::run(&mut referee, b"").stdout;
        lines.push_str(if *game == "oware" { "E b B d B a\n" } else { "startpos\n" });
        let analyses = objects(&analyse(&format!("--game {game} {limit} --json"), lines));
        assert_eq!(analyses.len(), 21);
        for analysis in analyses {
            let heights = analysis["scores"].as_array().unwrap().iter().map(height);
            assert!(heights.rev().is_sorted(), "{game}: {analysis}");
        }
    }
}

#[test]
fn bestmove_is_the_first_line_of_multipv_at_every_level() {
    for level in 1..=10 {
        let options = format!("setoption name Level value {level}\nsetoption name MultiPV value 3");
        let run =
            pipe("oware", &format!("{options}\nposition startpos moves E b B d B a\ngo depth 6\n"));
        let last_list = Vec::from_iter(run.all("info depth").into_iter().rev().take(3).rev());
        let field = |line: &str, name: &str| {
            line.split(' ').skip_while(|&word| word != name).nth(1).unwrap_or_default().to_owned()
        };
        let column = |name| Vec::from_iter(last_list.iter().map(|line| field(line, name)));
        assert_eq!(column("multipv"), ["1", "2", "3"], "level {level}");
        assert_eq!(column("pv")[0], run.last("bestmove"), "level {level}");
        assert!(
            column("cp").iter().rev().is_sorted_by_key(|cp| cp.parse::<i32>().unwrap()),
            "{}",
            run.stdout
        );
    }
}
