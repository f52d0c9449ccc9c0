//! Who plays what, and what the summary says.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Arena, DUEL, bot};

fn opening(game: &Value) -> String {
    let moves =
        &game["moves"].as_array().unwrap()[..game["opening_plies"].as_u64().unwrap() as usize];
    format!(
        "{} moves {}",
        game["start"].as_str().unwrap(),
        moves.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
    )
}

#[test]
fn a_match_plays_each_opening_from_both_sides_and_says_who_is_stronger() {
    let arena = Arena::new();
    assert!(
        arena.run(&format!("{DUEL} --games 40 --out r")).stdout.contains("a is stronger than b")
    );
    let games = arena.games(&["r"]);
    for (number, pair) in (1..).zip(games.chunks(2)) {
        assert_eq!(
            json!([pair[0]["p1"], pair[1]["p1"], pair[1]["pair"]]),
            json!(["a", "b", number])
        );
        assert_eq!(opening(&pair[0]), opening(&pair[1]));
    }
    let listed = arena.run("openings --game kalah --seed 5 --count 20").stdout;
    assert_eq!(
        games.iter().step_by(2).map(opening).collect::<Vec<_>>(),
        listed.lines().collect::<Vec<_>>()
    );
    assert_eq!(listed.lines().collect::<HashSet<_>>().len(), 20);

    let summary = arena.summary("report r");
    let wins = games
        .iter()
        .filter(|game| game["result"] == if game["p1"] == "a" { "p1win" } else { "p2win" })
        .count();
    assert_eq!(
        json!([
            summary["players"][0]["wins"],
            summary["players"][1]["losses"],
            summary["players"][1]["elo"]
        ]),
        json!([wins, wins, 0.0])
    );
    let game = &games[0];
    assert_eq!(
        game["stats"].as_array().unwrap().len() + 4,
        game["moves"].as_array().unwrap().len()
    );
    assert_eq!(game["stores"][0].as_u64().unwrap() + game["stores"][1].as_u64().unwrap(), 48);
}

#[test]
fn every_pairing_gets_the_same_openings() {
    let arena = Arena::new();
    for (format, pairings) in [("round-robin", 6), ("gauntlet", 3)] {
        arena.run(&format!("{DUEL} --engine agent=alphabeta --engine agent=minimax --games 6 --format {format} --out {format}"));
        let games = arena.games(&[format]);
        let seatings: HashSet<_> = games
            .iter()
            .map(|game| (game["p1"].clone(), game["p2"].clone(), opening(game)))
            .collect();
        assert_eq!((games.len(), seatings.len()), (6 * pairings, 6 * pairings));
        assert_eq!(games.iter().map(opening).collect::<HashSet<_>>().len(), 3);
    }
}

#[test]
fn openings_come_round_again_with_a_warning_and_repeats_are_called_out() {
    let arena = Arena::new();
    arena.write(
        "openings",
        "\u{feff}# two\r\n4453 -2\r\n\r\nFEN 7/7/7/7/7/3X3 O  moves 1,2 # edge\r\n",
    );
    let run = arena.run("match --game connect4 --depth 2 --games 12 --openings openings --out r --engine --engine agent=minimax");
    assert!(
        run.stderr.contains("the 2 openings")
            && run.stderr.contains("games repeat an earlier game"),
        "{}",
        run.stderr
    );
    let openings: Vec<_> = arena.games(&["r"]).iter().step_by(2).map(opening).collect();
    assert_eq!(openings, ["startpos moves 4 4 5 3", "fen 7/7/7/7/7/3x3 o moves 1 2"].repeat(3));
    assert!(arena.run(&format!("{DUEL} --games 20")).stderr.is_empty());

    arena.write("openings", "44\n1212121\n");
    arena.refuses(
        "match --game connect4 --openings openings --engine --engine",
        2,
        "line 2: the game is already over",
    );
    assert!(arena.run("openings --game konane:4x4 --plies 1 --count 9").stderr.contains("only 4"));
}

#[test]
fn sprt_runs_until_it_is_decided() {
    let arena = Arena::new();
    for (engines, verdict) in
        [("--engine --engine agent=random", "H1"), ("--engine agent=random --engine", "H0")]
    {
        let summary = arena.summary(&format!("match --game kalah --depth 2 --seed 1 --sprt -10:10 --out {verdict} --each option.Hash=1 {engines}"));
        assert_eq!(summary["sprt"]["verdict"], verdict);
        assert_eq!(arena.summary(&format!("report {verdict}")), summary);
        assert_eq!(arena.summary(&format!("match --resume --out {verdict}")), summary);
    }
}

#[test]
fn a_class_is_entered_from_its_folders_by_flags_or_by_config() {
    let arena = Arena::new();
    ["class/bo/bot.sh", "class/al/bot.sh", "class/.git/bot.sh", "class/notes.txt"]
        .into_iter()
        .for_each(|name| arena.install_bot(name));
    let keys = "cmd=./bot.sh arg=sound-line proto=line";
    let flags = "match --game oware --games 2 --seed 3 --depth 2 --engine name=teacher option.Move~Overhead=5 nodes=50";
    let summary = arena.summary(&format!("{flags} --engines class/* {keys} --out r"));
    assert_eq!(
        summary["players"]
            .as_array()
            .unwrap()
            .iter()
            .map(|player| &player["name"])
            .collect::<Vec<_>>(),
        ["teacher", "al", "bo"]
    );
    assert_eq!(
        arena.summary(&format!("{flags} --engines class/al class/bo class/notes.txt {keys}")),
        summary
    );

    let config = "game = 'oware'\ngames = 50\nseed = 3\ntc = '9+1'\n\
                  [[engine]]\nname = 'teacher'\nnodes = 50\noption.'Move Overhead' = 5\n\
                  [[engines]]\npattern = 'class/*'\ncmd = './bot.sh'\nargs = ['sound-line']\nproto = 'line'\n";
    arena.write("class.toml", config);
    arena.run("match --config class.toml --games 2 --depth 2 --out s");
    assert_eq!(arena.read("s").lines().next(), arena.read("r").lines().next());
    arena.write("class.toml", "gmaes = 2");
    arena.refuses("match --config class.toml", 2, "unknown key 'gmaes'");
}

#[test]
fn each_engine_is_spoken_to_in_its_own_protocol_and_dialect() {
    let arena = Arena::new();
    let uci = "--engine name=old proto=uci tc=100+1 depth=1";
    arena.run(&format!(
        "match --game connect4 --games 2 --depth 2 --log log --out r {uci} {} dialect=cfour",
        bot("sound-line")
    ));
    let log = arena.read("log");
    for said in [
        "] < uci\n",
        "] < ucinewgame\n",
        "] < go wtime 100000 btime 100000 winc 1000 binc 1000 depth 1\n",
        "] > P@a",
        "pp] w - - 0 3\\tP@a",
    ] {
        assert!(log.contains(said), "{said}");
    }
    assert!(
        arena
            .games(&["r"])
            .iter()
            .all(|game| game["reason"] == "rules" && !game["moves"].to_string().contains('@'))
    );
}

#[test]
fn a_record_on_stdout_leaves_the_summary_to_stderr() {
    let run = Arena::new().run(&format!("{DUEL} --games 2 --out -"));
    assert!(
        run.stdout.lines().all(|line| line.starts_with("{\"type\":"))
            && run.stdout.lines().count() == 3
    );
    assert!(run.stderr.contains("2 games"));
}

#[test]
fn bad_usage_exits_with_2_and_says_what_would_work() {
    let arena = Arena::new();
    for (flags, advice) in [
        ("--engine", "give --engine for each"),
        ("--engine --engine --games 3", "even"),
        ("--engine name=a --engine name=A", "its own name"),
        ("--engine --engine colour=red", "the keys are"),
        ("--engine --engine proto=xboard", "`line`"),
        ("--engine --engine cmd=x dialect=auale", "for oware"),
        ("--engine --engine --tc fast", "SECONDS+INCREMENT"),
        ("--engine --engine --shard 1/2", "--seed"),
        ("--engine --engine --shard 3/2", "I from 1 to N"),
        ("--engine --engine --engine --sprt 0:5", "two engines"),
        ("--engine --engine --sprt 5:0", "below"),
        ("--engine --engine --resume", "--out"),
        ("--engines nobody/* cmd=x", "no folder"),
    ] {
        arena.refuses(&format!("match {flags}"), 2, advice);
    }
}

/// A record names only the seed, so resuming or merging one depends on this.
#[test]
fn the_openings_of_a_seed_never_change() {
    let (arena, pinned) = (Arena::new(), include_str!("../data/openings-seed-7.txt"));
    for &[first, last] in Vec::from_iter(pinned.lines()).as_chunks().0 {
        let game = first.split(' ').next().unwrap();
        let drawn = arena.run(&format!("openings --game {game} --count 300 --seed 7")).stdout;
        let drawn = Vec::from_iter(drawn.lines().map(|line| format!("{game} {line}")));
        assert_eq!([&drawn[0], &drawn[299]], [first, last]);
    }
}

#[test]
fn under_the_pie_rule_results_and_forfeits_go_by_the_player() {
    let arena = Arena::new();
    // It swaps whenever it may, and after that plays an empty pit.
    let script = "while read -r line; do case $line in *swap*) echo swap ;; *made*) echo none ;; *) set -- $line; echo $2 ;; esac; done";
    let swapper = arena.script("swapper", script);
    arena.run(&format!("match --game kalah:7x7+swap --openings none --games 2 --depth 2 --out r --engine agent=alphabeta {swapper} proto=line"));
    let game = &arena.games(&["r"])[0];
    assert_eq!((&game["moves"][1], &game["result"]), (&"swap".into(), &"p1win".into()), "{game}");
    assert!(!arena.run("report r").stderr.contains("is recorded as"));
    assert!(arena.run("replay r").stdout.contains("the players have changed sides"));
    let check = arena.run("check --game connect4:9x7+swap --margin 9000 --engine dialect=letters");
    assert!(check.stdout.contains("the swap is open"), "{}", check.stdout);
}

#[test]
fn a_rating_is_taken_whatever_game_the_engine_starts_in() {
    let engines = "--engine name=high elo=4900 --engine name=low elo=400";
    let summary = Arena::new()
        .summary(&format!("match --game connect4:5x4 --games 4 --depth 6 --seed 1 {engines}"));
    assert_eq!(summary["players"][0]["name"], "high");
}
