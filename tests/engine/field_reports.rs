//! Faults that users of similar programs have reported, each tested as a whole kind.

use super::{GAMES, Live, SEARCHERS, count, pipe};

const WON_IN_ONE: [(&str, &str, &str); 5] = [
    ("connect4", "startpos moves 1 7 2 7 3 7", "4"),
    ("konane:6x1", "fen 2xo2 x", "c1e1"),
    ("oware", "fen 1-0-0-0-0-1-1-4-4-4-4-4-23-2-S", "F"),
    ("bohnenspiel", "fen 3-0-0-0-0-1-1-0-0-0-0-0-32-35-S", "F"),
    ("kalah", "fen 1-0-0-0-0-2-0-0-0-0-5-0-18-22-S", "A"),
];

#[test]
fn a_search_outlives_the_end_of_input() {
    for game in ["konane", "connect4", "oware"] {
        let run = pipe(game, "query moves\ngo depth 12");
        assert!(run.last("info depth").starts_with("12 ") && run.moved_legally(), "{game}");
    }
}

#[test]
fn empty_and_negative_limits_still_give_a_legal_move() {
    for (game, agent) in GAMES.iter().flat_map(|game| SEARCHERS.map(|agent| (game, agent))) {
        for limit in
            ["movetime 0", "depth 0", "nodes 1", "wtime -40 btime 900", "p1time 0 p1inc -5"]
        {
            let run =
                pipe(game, &format!("setoption name Agent value {agent}\nquery moves\ngo {limit}"));
            assert!(run.moved_legally() && run.code == Some(0), "{game} {agent} {limit}");
            assert_eq!(run.all("info depth").len(), 1, "{game} {agent} {limit}");
        }
    }
}

#[test]
fn an_endless_search_holds_its_move_even_when_it_knows_it() {
    for agent in SEARCHERS {
        for go in ["go infinite", "go ponder movetime 1"] {
            let mut engine = Live::new("connect4");
            let script =
                format!("setoption name Agent value {agent}\nposition startpos moves 172737\n{go}");
            let mut heard = engine.ask(&script, "info string proven win 4");
            (0..20).for_each(|_| heard.extend(engine.ask("isready", "readyok")));
            assert_eq!(count(&heard, "bestmove"), 0);
            assert_eq!(engine.ask("stop", "bestmove").pop().unwrap(), "bestmove 4");
        }
    }
    let mut forced = Live::new("oware");
    let heard =
        forced.ask("position fen 0-0-0-0-0-4-4-4-4-4-4-4-10-10-S\ngo infinite", "info depth 9");
    assert_eq!(count(&heard, "bestmove"), 0);
}

#[test]
fn infinite_and_stop_in_one_write_give_a_legal_move() {
    for (game, agent) in GAMES.iter().flat_map(|game| SEARCHERS.map(|agent| (game, agent))) {
        let run = pipe(
            game,
            &format!("setoption name Agent value {agent}\nquery moves\ngo infinite\nstop\n"),
        );
        assert!(run.moved_legally(), "{game} {agent}");
    }
}

#[test]
fn a_bad_move_is_named_with_its_place() {
    for (game, moves, error) in [
        ("connect4", "4444444", "'4' (move 7 of the list): the column is full"),
        ("connect4", "1 2 1 2 1 2 1 3", "'3' (move 8 of the list): the game is over"),
        ("oware", "Ff,F", "'F' (move 3 of the list): the pit is empty"),
    ] {
        assert!(
            pipe(game, &format!("position startpos moves {moves}"))
                .last("info string error")
                .contains(error)
        );
    }
}

#[test]
fn scores_are_for_the_side_to_move_and_a_seed_is_100() {
    let score = |eval: &str, stores: &str| {
        let position = format!("position fen 3-3-3-3-3-3-3-3-3-3-3-3-{stores}");
        let run =
            pipe("oware", &format!("setoption name Eval value {eval}\n{position}\ngo depth 2"));
        run.last("info depth")
            .split(' ')
            .skip_while(|&word| word != "cp")
            .nth(1)
            .unwrap()
            .parse::<i32>()
            .unwrap()
    };
    // A network gives odds, which a seed moves by about as much.
    for (eval, slack) in [("terms", 1), ("network", 300)] {
        let even = score(eval, "6-6-S");
        assert!((score(eval, "9-3-S") - even - 600).abs() <= slack, "{eval}");
        assert!((score(eval, "9-3-N") - even + 600).abs() <= slack, "{eval}");
    }
    assert!(
        pipe("connect4", "ugi\nposition startpos moves 44556\ngo depth 4")
            .last("info depth")
            .contains("score mate -2")
    );
}

#[test]
fn five_in_a_row_works_on_a_tall_board() {
    let run = pipe("connect5:7x9", "position startpos moves 33445\nquery moves\ngo depth 6");
    assert!(run.moved_legally());
    let run = pipe("connect5:7x9", "ugi\nposition startpos moves 3 3 4 4 5 5\ngo depth 6");
    assert!(
        run.last("info depth").contains("score mate 3")
            && run.last("info string proven").starts_with("win")
    );
}

#[test]
fn a_position_too_hard_to_solve_gets_a_good_move_within_its_time() {
    let run = pipe("connect4:9x7", "position startpos moves 4 4 5\ngo movetime 1000");
    assert!(run.all("info string proven").is_empty());
    assert!(["3", "6"].contains(&run.last("bestmove")), "anything else loses to an open three");
}

#[test]
fn lines_count_along_an_edge_and_never_across_one() {
    let result = |game: &str, line: &str| {
        pipe(game, &format!("position {line}\nquery result")).last("response").to_owned()
    };
    assert_eq!(result("connect4", "startpos moves 12233434474"), "p1win");
    assert_eq!(result("connect4", "startpos moves 76655454414"), "p1win");
    assert_eq!(result("connect4", "fen 7/5xo/4xxo/3xoox/3oxxo/2xoxoo x moves 7"), "p1win");
    // The top of one column and the foot of the next; the end of one row and the start of the next.
    assert_eq!(result("connect4", "fen x6/x6/o6/o6/xx4o/ox4o x moves 2"), "none");
    assert_eq!(result("connect4", "fen 7/7/7/7/x5o/oo3xx x moves 2"), "none");
}

#[test]
fn every_search_takes_a_win_in_one() {
    for (game, position, win) in WON_IN_ONE {
        for (agent, depth) in
            SEARCHERS.iter().flat_map(|agent| (0..=6).map(move |depth| (agent, depth)))
        {
            let run = pipe(
                game,
                &format!(
                    "setoption name Agent value {agent}\nposition {position}\ngo depth {depth}"
                ),
            );
            assert_eq!(run.last("bestmove"), win, "{game} {agent} {depth}");
            assert!(run.last("info depth").contains("score mate 1 "), "{game} {agent} {depth}");
        }
    }
}

#[test]
fn oware_ends_when_the_other_row_cannot_be_fed() {
    let run =
        pipe("oware", "position fen 3-2-1-0-0-0-0-0-0-0-0-0-20-22-S\nquery moves\nquery result\nd");
    assert_eq!(run.all("response"), ["", "p1win"]);
    assert!(run.stdout.contains("26-22"));
}

#[test]
fn two_seeds_that_chase_each_other_end_the_game_even_after_saving() {
    let chase = "position fen 0-0-0-0-0-1-0-0-0-0-0-1-23-23-S moves FfAaBbCcDdE";
    let saved = pipe("oware", &format!("{chase}\ninfo")).last("info string position").to_owned();
    for position in [chase.to_owned(), format!("position {saved}")] {
        let run = pipe(
            "oware",
            &format!("{position}\nquery gameover\ngo depth 1\nmoves e\nquery result"),
        );
        assert_eq!(run.all("response"), ["false", "draw"]);
        assert_eq!(run.last("info string proven"), "draw e");
    }
}

#[test]
fn a_konane_jump_may_stop_early_but_not_turn() {
    let accepts =
        |line: &str| pipe("konane", &format!("position startpos moves {line}")).code == Some(0);
    let before = "d5 e5 d3d5 g5e5 b3d3 c5c3 f7f5 d6f6 h7f7";
    assert!(accepts(&format!("{before} d2d4")) && accepts(&format!("{before} d2d6")));
    assert!(!accepts(&format!("{before} d2b4")) && !accepts(&format!("{before} d2d4b4")));
    assert!(!accepts("b7") && !accepts("d5 g5") && !accepts("d5 e5 f5"));
}
