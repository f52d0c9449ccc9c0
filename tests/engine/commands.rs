//! What the commands and options do.

use sowstone_core::cpu::InstructionSet;

use super::{GAMES, common, pipe, sowstone};

/// The output without the figures that depend on the machine.
fn untimed(output: &str) -> Vec<String> {
    let untimed = |line: &str| {
        let words: Vec<_> = line.split(' ').collect();
        let timed = |at: usize| at > 0 && ["nps", "time"].contains(&words[at - 1]);
        (0..words.len()).filter(|&at| !timed(at)).map(|at| words[at]).collect::<Vec<_>>().join(" ")
    };
    output.lines().map(untimed).collect()
}

#[test]
fn text_is_read_as_people_save_it() {
    let tidy = pipe("konane", "position startpos moves d5 e5\nquery fen\n");
    let messy = pipe(
        "KONANE:8X8",
        "\u{feff}# opening\r\n\r\nPosition\tstartpos  moves D5,E5 # centre\r\nQUERY fen",
    );
    assert_eq!((messy.stdout, messy.code), (tidy.stdout, Some(0)));
}

#[test]
fn a_new_game_searches_as_a_new_process_does() {
    for game in GAMES {
        let searches = "go nodes 30000\ngo depth 7\n";
        let once = untimed(&pipe(game, searches).stdout);
        assert_eq!(
            untimed(&pipe(game, &format!("{searches}ucinewgame\n{searches}")).stdout),
            [&once[..], &once].concat()
        );
    }
}

#[test]
fn all_cpu_tiers_search_the_same_nodes() {
    for game in
        ["konane", "konane:12x12", "connect4", "connect5:9x9", "awari", "bohnenspiel", "kalah"]
    {
        let search = |tier| {
            common::run(sowstone().args(["--game", game]).env("SOWSTONE_CPU", tier), b"go depth 8")
        };
        let baseline = search("baseline");
        for set in &InstructionSet::all()[1..] {
            assert_eq!(untimed(&search(set.name()).stdout), untimed(&baseline.stdout));
        }
    }
}

#[test]
fn a_seed_fixes_the_random_choices() {
    let moves = |seed: &str| {
        let options =
            format!("setoption name Seed value {seed}\nsetoption name Agent value random\n");
        pipe("connect4", &(options + &"go\n".repeat(40))).all("bestmove").concat()
    };
    assert_eq!(moves("stone"), moves("stone"));
    assert_ne!(moves("1"), moves("2"));
    assert_ne!(moves(""), moves(""));
    assert!(('1'..='7').all(|column| moves("1").contains(column)));
}

#[test]
fn multipv_ranks_distinct_moves_and_searchmoves_limits_them() {
    let run = pipe("oware", "setoption name MultiPV value 9\ngo depth 6 searchmoves AC,E\n");
    let lines: Vec<Vec<_>> =
        run.all("info depth 6 ").iter().map(|line| line.split(' ').collect()).collect();
    let after = |name| {
        lines
            .iter()
            .map(move |words| words[words.iter().position(|&word| word == name).unwrap() + 1])
    };
    assert!(after("multipv").eq(["1", "2", "3"]));
    assert!(after("cp").map(|cp| -cp.parse::<i32>().unwrap()).is_sorted());
    let mut firsts: Vec<_> = after("pv").collect();
    assert_eq!(firsts[0], run.last("bestmove"));
    firsts.sort();
    assert_eq!(firsts, ["A", "C", "E"]);
}

#[test]
fn info_adds_up_the_counters_of_a_game() {
    let run = pipe(
        "connect4",
        "setoption name Agent value minimax\ngo depth 2\nmoves 4\ngo depth 1\ninfo\nuginewgame\ninfo",
    );
    assert_eq!(run.all("info string last search")[0], "nodes 7 evals 7 cutoffs 0 branching 7.00");
    let totals =
        ["nodes 63 evals 56 cutoffs 0 branching 7.00", "nodes 0 evals 0 cutoffs 0 branching 0.00"];
    assert_eq!(run.all("info string this game"), totals);
}

#[test]
fn eval_shows_the_score_that_the_searches_use() {
    for game in GAMES {
        let chosen = pipe(game, "setoption name Agent value minimax\nmoves\ngo depth 1");
        let played = chosen.last("bestmove");
        let script =
            format!("setoption name Agent value minimax\nmoves {played}\neval\nquery p1turn");
        let after = pipe(game, &script);
        let total: i32 = after.last("total for the side to move").parse().unwrap();
        let for_first = if after.last("response") == "true" { total } else { -total };
        assert!(chosen.last("info depth").contains(&format!("cp {for_first} ")), "{game}");
    }
}

#[test]
fn an_extra_turn_keeps_the_side_to_move() {
    let run = pipe(
        "kalah",
        "ugi\nmoves C\nquery p1turn\nposition fen 0-0-0-0-2-1-1-0-0-0-0-0-22-22-S\ngo depth 9",
    );
    assert_eq!((run.last("response"), run.last("bestmove")), ("true", "F"));
    assert!(
        run.last("info depth").contains("score mate 3 ")
            && run.last("info depth").ends_with("pv F E F")
    );
}

#[test]
fn a_finished_game_has_no_move() {
    let run = pipe("connect4", "moves 1212121\ngo\ngo infinite\ngo perft 2");
    assert_eq!((run.all("bestmove"), run.last("nodes"), run.code), (vec!["0000"; 2], "0", Some(0)));
}

#[test]
fn threads_search_together() {
    let run = pipe("konane", "setoption name Threads value 3\nquery moves\ngo depth 11");
    assert!(run.moved_legally() && run.last("info depth").starts_with("11 "));
}

#[test]
fn bench_ends_with_a_node_count_that_repeats() {
    let last_words = || {
        let run = common::run(sowstone().args(["bench", "--game", "konane:5x5"]), b"");
        run.stdout.lines().last().unwrap().split(' ').map(String::from).collect::<Vec<_>>()
    };
    let (first, second) = (last_words(), last_words());
    assert!(first[0].parse::<u64>().unwrap() > 0 && first[0] == second[0]);
    assert_eq!([&first[1], &first[3]], ["nodes", "nps"]);
}

/// A change that is meant to alter the search or an evaluation updates these numbers.
#[test]
fn bench_has_the_known_node_count_in_each_family() {
    for (game, nodes) in [("konane", 8153925), ("connect4", 8649597), ("oware", 7233880)] {
        assert_eq!(bench_nodes(&["--game", game]), nodes, "{game}");
    }
}

#[test]
#[ignore = "searches 100 million nodes"]
fn bench_has_the_known_node_count() {
    assert_eq!(bench_nodes(&[]), 76252317);
}

fn bench_nodes(flags: &[&str]) -> u64 {
    let run = common::run(sowstone().arg("bench").args(flags), b"");
    run.stdout.lines().last().unwrap().split_once(" nodes ").unwrap().0.parse().unwrap()
}
