//! The option `Eval`, and weights files.

use std::fs;

use super::{Run, common, pipe, sowstone};

fn weights(game: &str, eval: &str) -> Run {
    common::run(sowstone().args(["weights", "--game", game, "--eval", eval]), b"")
}

fn search(game: &str, eval: &str, line: &str, depth: u32) -> Run {
    let options =
        format!("setoption name Agent value alphabeta\nsetoption name Eval value {eval}\n");
    pipe(game, &format!("{options}position {line}\ngo depth {depth}\n"))
}

fn score(run: &Run) -> &str {
    run.last("info depth").split(" score ").nth(1).unwrap().split(" nodes").next().unwrap()
}

#[test]
fn hendricks_listing_takes_the_opponents_utility_at_odd_plies() {
    // b1f1 leaves Black d5d3 and White d4d6; b1d1 leaves Black two moves and White two.
    // After d5d3 Black has two, and White c1a1 alone.
    let line = "fen 6/3x2/3o2/6/6/1xo1o1 x";
    let values = |eval| {
        let run = pipe(
            "konane:6x6",
            &format!(
                "setoption name Agent value minimax\nsetoption name Eval value {eval}\nposition {line}\ngo depth 1 trace\n"
            ),
        );
        Vec::from_iter(
            run.all("info string node")
                .iter()
                .map(|node| node.split(' ').nth(9).unwrap().to_owned()),
        )
    };
    assert_eq!(values("hendrick"), ["18", "18", "15"]);
    assert_eq!(values("hendrick-printed"), ["15", "18", "15"]);
}

#[test]
fn balys_first_heuristic_ranks_results_and_the_second_their_depth() {
    // x wins on ply 1 in column 3 or 7, and on ply 3 after any other move.
    let (won, lost) = ("startpos moves 445566", "startpos moves 44556");
    let [first, second] = ["baly1", "baly2"].map(|eval| search("connect4", eval, won, 3));
    assert_eq!((score(&first), first.last("bestmove")), ("cp 9000", "1"));
    assert_eq!((score(&second), second.last("bestmove")), ("cp 8950", "3"));
    // Whatever o plays sets x up, and a ply later o has lost.
    assert_eq!(score(&search("connect4", "baly1", lost, 1)), "cp -8000");
    assert_eq!(score(&search("connect4", "baly2", lost, 1)), "cp -7950");
    assert_eq!(score(&search("connect4", "baly2", lost, 2)), "cp -8900");
}

#[test]
fn a_printed_file_searches_as_its_evaluation_does() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my weights.toml");
    let builtin = super::GAMES.map(|game| (game, "builtin"));
    for (game, eval) in builtin.into_iter().chain([
        ("konane", "hendrick-printed"),
        ("bohnenspiel", "yang"),
        ("oware", "ayo5"),
        ("connect5:9x6", "baly8"),
    ]) {
        fs::write(&file, weights(game, eval).stdout).unwrap();
        let [named, loaded] =
            [eval, file.to_str().unwrap()].map(|eval| search(game, eval, "startpos", 5));
        assert_eq!(
            (score(&named), named.last("info string stats")),
            (score(&loaded), loaded.last("info string stats")),
            "{game} {eval}"
        );
    }
}

#[test]
fn an_edited_weight_shows_in_eval_and_follows_the_game() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let phased = "store-lead = { start = 1, end = 3, curve = \"quadratic\" }";
    fs::write(&file, weights("bohnenspiel", "yang").stdout.replace("store-lead = 2.1", phased))
        .unwrap();
    // Half of the beans are in the stores, so the weight has come a quarter of its way.
    let run = pipe(
        "bohnenspiel",
        &format!(
            "setoption name Eval value {}\nposition fen 3-3-3-3-3-3-3-3-3-3-3-3-20-16-S\neval\n",
            file.path().display()
        ),
    );
    assert_eq!(Vec::from_iter(run.last("store-lead").split_whitespace()), ["4", "1.5", "600"]);
    assert_eq!(run.last("total for the side to move"), "600");
}

#[test]
fn a_mistyped_term_gets_a_suggestion() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "format = 1\n[weights]\nown-emtpy-pits = 1\n").unwrap();
    let run = weights("oware", file.path().to_str().unwrap());
    assert!(
        run.code == Some(2) && run.stderr.contains("did you mean 'own-empty-pits'?"),
        "{}",
        run.stderr
    );
    let run = search("oware", file.path().to_str().unwrap(), "startpos", 1);
    assert!(run.last("info string error:").contains("did you mean 'own-empty-pits'?"));
}

#[test]
fn what_does_not_fit_the_game_is_refused_with_what_does() {
    let run = pipe(
        "oware",
        "setoption name Eval value yang\nsetoption name Agent value strategy\nisready\ninfo\n",
    );
    let errors = run.all("info string error:");
    assert!(
        errors[0].ends_with("oware takes best, alphabeta, minimax, mcts, greedy, random"),
        "{errors:?}"
    );
    assert!(
        errors[1].contains("oware takes builtin, terms, network, ayo3, ayo5, davis or"),
        "{errors:?}"
    );
    assert_eq!(
        (run.code, run.last("info string agent"), run.last("info string eval")),
        (Some(1), "best", "builtin")
    );
    assert_eq!(pipe("oware", "setoption name Agent value rules\n").code, Some(1));
    let run = common::run(sowstone().args(["--option", "Eval=baly1"]), b"");
    assert!(run.code == Some(2) && run.stderr.contains("network, hendrick, hendrick-printed"));
}

#[test]
fn the_game_may_be_set_after_its_agent_and_evaluation() {
    let options = "setoption name Eval value baly3\nsetoption name Agent value rules\nsetoption name Game value connect4\n";
    let run = pipe("konane", &format!("{options}info\n"));
    assert_eq!(
        (run.code, run.last("info string agent"), run.last("info string eval")),
        (Some(0), "rules", "baly3")
    );
}

#[test]
fn best_keeps_the_two_sides_views_apart() {
    let second = "position startpos moves A\ngo depth 5\n";
    let run =
        |first: &str| pipe("awari", &format!("setoption name Eval value ayo3\n{first}{second}"));
    assert_eq!(score(&run("go depth 9\n")), score(&run("")));
}

#[test]
fn builtin_is_the_network_only_for_best_at_full_strength() {
    for game in super::GAMES {
        let shown = |options: &[&str]| {
            let options = options.iter().flat_map(|option| ["--option", option]);
            common::run(sowstone().args(["--game", game]).args(options), b"eval\n").stdout
        };
        let (network, terms) = (shown(&["Eval=network", "Agent=minimax"]), shown(&["Eval=terms"]));
        assert!(network.contains("\nnetwork ") && terms.contains("\ntempo "), "{game}");
        assert_eq!(shown(&[]), network);
        assert_eq!([shown(&["Level=9"]), shown(&["Agent=alphabeta"])], [terms.clone(), terms]);
    }
}

#[test]
fn a_network_file_searches_as_the_built_in_one_does() {
    let [named, loaded] = ["network", "crates/games/src/sowing/data/oware.network"]
        .map(|eval| search("awari", eval, "startpos", 5));
    assert_eq!(named.last("info string stats"), loaded.last("info string stats"));
    assert_ne!(score(&named), score(&search("awari", "terms", "startpos", 5)));
    let run = weights("oware", "crates/games/src/sowing/data/oware.network");
    assert!(run.code == Some(2) && run.stderr.contains("is a network"), "{}", run.stderr);
}

#[test]
fn a_network_that_is_damaged_or_of_another_game_is_refused() {
    let refusal =
        |game, path: &str| search(game, path, "startpos", 1).last("info string error:").to_owned();
    let other = refusal("konane:10x10", "crates/games/src/konane/data/konane-8x8.network");
    assert!(other.ends_with("family 'konane-8x8', and konane:10x10 takes 'konane'"), "{other}");
    let (file, sound) = (
        tempfile::NamedTempFile::new().unwrap(),
        fs::read("crates/games/src/sowing/data/kalah.network").unwrap(),
    );
    let mut altered = sound.clone();
    altered[900] ^= 1;
    for damaged in [&sound[..sound.len() - 1], &sound[..20], &altered] {
        fs::write(&file, damaged).unwrap();
        assert!(refusal("kalah", file.path().to_str().unwrap()).contains("is damaged"));
    }
    fs::write(&file, "sowstone-network 3 kalah").unwrap();
    assert!(refusal("kalah", file.path().to_str().unwrap()).contains("it has format 3"));
}

#[test]
fn a_network_of_each_format_still_gives_its_estimates() {
    for format in [1, 2] {
        let file = format!("tests/data/network-format-{format}.network");
        assert_eq!(score(&search("kalah", &file, "startpos moves C F", 2)), "cp -433");
    }
}
