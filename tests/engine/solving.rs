//! `sowstone solve`, and `best` where a solver has a say.

use super::{Run, common, pipe, sowstone};

pub fn solve(flags: &str, input: impl AsRef<[u8]>) -> Run {
    common::run(sowstone().arg("solve").args(flags.split(' ')), input.as_ref())
}

#[test]
fn the_empty_board_is_answered_with_each_first_move() {
    let run = solve("--game connect4 --all-moves", "startpos\n");
    assert_eq!(run.stdout, "startpos 1 1:-2 2:-1 3:0 4:1 5:0 6:-1 7:-2\n");
    let run = solve("--game connect4 --weak --json --all-moves", "4\n");
    let object: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((&object["position"], &object["value"]), (&"4".into(), &"loss".into()));
    assert_eq!(object["fen"], "7/7/7/7/7/3x3 o");
    assert_eq!(object["moves"][6], serde_json::json!({ "move": "7", "value": "loss" }));
}

#[test]
fn a_score_is_for_the_side_to_move_and_higher_for_a_sooner_win() {
    let lines = "445566 18\n4455663 -18\n44556 -18\n4455 18\n";
    assert_eq!(solve("--game connect4 --no-book --cold", lines).stdout, lines);
    assert_eq!(solve("--game connect4", "445566 -3\n").stdout, "445566 18\n");
}

#[test]
fn one_move_is_followed_by_a_score_only_among_other_scores() {
    let scored = "445566 18\n44556 -18\n4455 18\n7 2\n4 -1\n";
    assert_eq!(solve("--game connect4", scored).stdout, scored);
    assert_eq!(solve("--game connect4", "4455 18\n4 4\n").stdout, "4455 18\n4 4 1\n");
}

#[test]
fn five_in_a_row_on_7x9_is_solved() {
    let run = solve("--game connect5:7x9 --threads 2", "334455\n");
    // The open four comes on ply 7, and the win on ply 9 of 63.
    assert_eq!(run.stdout, "334455 28\n");
}

#[test]
fn konane_has_its_known_winners() {
    for (size, value) in [("4x4", "loss"), ("5x5", "win"), ("6x6", "loss"), ("6x5", "loss")] {
        let run = solve(&format!("--game konane:{size} --threads 2"), "startpos\n");
        assert_eq!(run.stdout, format!("startpos {value}\n"), "{size}");
    }
}

#[test]
fn a_bad_line_is_named_and_the_rest_are_solved() {
    let run = solve(
        "--game connect4",
        "\u{feff}# two\r\n445566\r\n\r\n4444444\r\nhello\r\n4,4,5\t5 # ok",
    );
    assert_eq!((run.code, run.stdout.as_str()), (Some(1), "445566 18\n4,4,5 5 18\n"));
    assert!(
        run.stderr.contains("line 4: illegal move '4' (move 7") && run.stderr.contains("line 5")
    );
    let wide: Vec<u8> = "\u{feff}445566\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(solve("--game connect4", wide).stdout, "445566 18\n");
    assert_eq!(solve("--game connect4 no-such-file", "").code, Some(1));
    assert_eq!(solve("--game connect4 --time-limit soon", "").code, Some(2));
}

#[test]
fn what_is_not_proven_in_time_is_unknown() {
    for game in ["konane:16x16", "connect5:15x15", "oware", "bohnenspiel-mcgill", "kalah:6x6"] {
        let run = solve(&format!("--game {game} --time-limit 0.05 --all-moves"), "startpos\n");
        assert!(
            run.stdout.starts_with("startpos unknown ") && run.stdout.ends_with(":unknown\n"),
            "{game}"
        );
    }
}

#[test]
fn only_cold_lines_repeat_their_search() {
    let nodes = |flags: &str| {
        let run = solve(&format!("--game connect4:6x5 --stats{flags}"), "3344\n3344\n");
        let nodes = run.stdout.lines().map(|line| line.split(' ').nth(2).unwrap().parse().unwrap());
        <[u64; 2]>::try_from(nodes.collect::<Vec<_>>()).unwrap()
    };
    let ([first, again], [_, warm]) = (nodes(" --cold"), nodes(""));
    assert!(first == again && warm < first);
}

#[test]
fn best_opens_from_the_book_under_any_limit() {
    for limit in ["depth 1", "nodes 100", "movetime 20"] {
        let run = pipe("connect4", &format!("ugi\ngo {limit}\n"));
        assert_eq!((run.last("bestmove"), run.last("info string proven")), ("4", "win 4"));
        assert!(run.last("info depth").contains("score mate 41"));
    }
    let run = pipe("connect4", "ugi\nsetoption name MultiPV value 7\ngo depth 2\n");
    let scores: Vec<_> =
        run.all("info depth 2").iter().map(|line| line.split_once("score ").unwrap().1).collect();
    let scores: Vec<_> = scores.iter().map(|rest| rest.split_once(" nodes").unwrap().0).collect();
    assert_eq!(scores, ["mate 41", "cp 0", "cp 0", "mate -42", "mate -42", "mate -40", "mate -40"]);
    assert_eq!(pipe("connect4", "go depth 1 searchmoves 1 2 3\n").last("bestmove"), "3");
}

#[test]
fn best_proves_what_is_far_beyond_its_depth() {
    for (game, line, result) in
        [("konane:5x5", "", "win"), ("connect4:6x4", "", "loss"), ("connect4:5x5", "", "draw")]
    {
        let run = pipe(game, &format!("position startpos {line}\ngo depth 2 nodes 4000000\n"));
        let chosen = run.last("bestmove");
        assert_eq!(run.last("info string proven"), format!("{result} {chosen}"), "{game}");
        let values = solve(&format!("--game {game} --weak --all-moves"), "startpos\n").stdout;
        assert!(values.contains(&format!(" {chosen}:{result}")), "{game}");
    }
}

#[test]
fn a_wide_konane_board_keeps_to_its_limits() {
    let (pairs, empty) = ("xo2xo2xo2xo2", "16");
    let fen = format!("fen {} x", [[pairs, empty].join("/").as_str(); 8].join("/"));
    let run = pipe("konane:16x16", &format!("position {fen}\ngo depth 1\nquery moves\n"));
    assert!(run.moved_legally());
    let rows = ["xoxoxo2xo/oxox2oxox", "xo2xoxoxo/2oxoxoxox", "xoxo2xoxo/ox2oxox2"];
    let line = format!("fen {0}/{1}/{2}/{0}/{1} x", rows[0], rows[1], rows[2]);
    assert!(solve("--game konane:10x10 --time-limit 0.1", line).stdout.ends_with("x unknown\n"));
}
