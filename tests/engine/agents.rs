//! The published agents and their options, on positions worked out from the papers' words.

use std::collections::BTreeSet;

use super::{GAMES, Run, pipe};

/// `options` are `NAME=VALUE` between spaces.
fn run(game: &str, options: &str, script: &str) -> Run {
    let set = |option: &str| format!("setoption name {}\n", option.replace('=', " value "));
    let run = pipe(game, &(options.split(' ').map(set).collect::<String>() + script));
    assert_eq!(run.code, Some(0), "{}", run.stdout);
    run
}

/// Every move that it plays in many tries.
fn moves(game: &str, options: &str, line: &str, depth: u32) -> String {
    let script = format!("position {line}\n") + &format!("go depth {depth}\n").repeat(80);
    let run = run(game, &format!("Seed=1 {options}"), &script);
    Vec::from_iter(BTreeSet::from_iter(run.all("bestmove"))).join(" ")
}

#[test]
fn strategy_moves_a_corner_stone_only_if_forced() {
    assert_eq!(moves("konane:6x6", "Agent=strategy", "fen xo1o2/6/6/6/6/1x4 x", 1), "a6c6");
    // f3 is as safe as the corner, and a6c6 would leave more moves.
    assert_eq!(moves("konane:6x6", "Agent=strategy", "fen xo1o2/2o3/6/4ox/6/6 x", 1), "f3d3");
    assert_eq!(moves("konane", "Agent=strategy RandomTies=true", "startpos", 1), "d5 e4");
}

#[test]
fn strategy_moves_a_stone_in_danger_before_a_safe_one() {
    // c6 is safe on the edge, comes first and would leave more moves. d3 can be jumped by e3.
    assert_eq!(moves("konane:6x6", "Agent=strategy", "fen 2x3/2o3/1o4/3xo1/6/6 x", 1), "d3f3");
    // e4 is in danger only as the second victim of b4d4f4. c6 is safe, and comes first.
    assert_eq!(moves("konane:6x6", "Agent=strategy", "fen 1oxo2/4o1/xox1x1/4o1/6/6 x", 1), "e4e2");
}

#[test]
fn strategy_then_keeps_the_most_moves_for_its_next_turn() {
    // Both stones are safe. After f3d3 that stone can jump again; after c6c4 none is added.
    assert_eq!(moves("konane:6x6", "Agent=strategy", "fen 2x3/2o3/6/4ox/3o2/6 x", 1), "f3d3");
}

#[test]
fn the_rules_win_then_block_then_hand_nothing_over() {
    for agent in ["Agent=rules", "Agent=rules-fork"] {
        assert_eq!(moves("connect4", agent, "172737", 1), "4");
        assert_eq!(moves("connect4", agent, "171727", 1), "7");
        // o has three on the second row, and a stone in column 1 or 5 would let it complete them.
        assert_eq!(moves("connect4", agent, "fen 7/7/7/7/1ooo2x/1xox2x x", 1), "2 3 4 6 7");
    }
}

#[test]
fn only_rules_fork_makes_two_threats() {
    assert_eq!(moves("connect4", "Agent=rules-fork", "3344", 1), "2 5");
    assert_eq!(moves("connect4", "Agent=rules", "3344", 1), "1 2 3 4 5 6 7");
    // x could make an open three, but o's three in column 7 comes first.
    assert_eq!(moves("connect4", "Agent=rules-fork", "374737", 1), "7");
}

#[test]
fn greedy_fills_its_store_and_breaks_ties_by_the_lowest_pit() {
    // E takes 2 from a, and F takes 3 from b and then 2 from a.
    assert_eq!(moves("oware", "Agent=greedy", "fen 1-1-1-1-2-2-1-2-9-9-9-0-5-5-S", 9), "F");
    assert_eq!(moves("bohnenspiel-mcgill", "Agent=greedy", "startpos", 9), "A");
    let best_in_one = run("konane", "Agent=minimax", "position d5 e5\ngo depth 1\n");
    assert_eq!(moves("konane", "Agent=greedy", "d5 e5", 9), best_in_one.last("bestmove"));
}

#[test]
fn random_ties_are_among_the_exactly_best_moves_alone() {
    // Only columns 2 and 5 win in three plies. Alpha-beta bounds several others at that value.
    for options in ["Agent=minimax", "Agent=alphabeta", "Agent=alphabeta MoveOrdering=true"] {
        assert_eq!(moves("connect4", &format!("{options} RandomTies=true"), "3344", 3), "2 5");
    }
    assert_eq!(moves("connect4", "Agent=alphabeta", "3344", 3), "2");
}

#[test]
fn random_moves_die_out_as_the_game_goes_on() {
    let searches = |line: &str| {
        let script = format!("position {line}\n") + &"go depth 1\n".repeat(400);
        run("oware", "Agent=alphabeta RandomMoves=80 Seed=1", &script).all("info depth").len()
    };
    // The chance is 80% at the start, and 20% with half of the seeds gone.
    let (early, late) = (searches("startpos"), searches("fen 2-2-2-2-2-2-2-2-2-2-2-2-12-12-S"));
    assert!((55..105).contains(&early) && (295..345).contains(&late), "{early} {late}");
}

#[test]
fn ordering_saves_nodes() {
    let nodes = |options| {
        let run = run("konane", options, "position d5 e5 d3d5 g5e5\ngo depth 7\n");
        run.last("info depth")
            .split(" nodes ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    assert!(2 * nodes("Agent=alphabeta MoveOrdering=true") < nodes("Agent=alphabeta"));
}

#[test]
fn a_trace_has_a_line_for_each_node_and_agrees_with_the_counters() {
    for game in GAMES {
        let run = run(game, "Agent=alphabeta", "go depth 4 trace\n");
        let nodes = run.all("info string node ");
        let count = |word| nodes.iter().filter(|node| node.contains(word)).count();
        assert!(run.last("info depth").contains(&format!(" nodes {} ", nodes.len())));
        let counters = format!("evals {} cutoffs {} ", count("kind leaf"), count("cut true"));
        assert!(run.last("info string stats").starts_with(&counters), "{game}");
    }
    let refused = pipe("konane", "go depth 2 trace\n");
    assert!(
        refused.last("info string error:").contains("alphabeta")
            && refused.last("bestmove") == "0000"
    );
}

#[test]
fn mcts_proves_a_short_win_and_keeps_its_tree() {
    let script = "position 3344\ngo nodes 2000000\n";
    let first = run("connect4", "Agent=mcts Seed=1", script);
    assert!(["win 2", "win 5"].contains(&first.last("info string proven")));
    let again = run(
        "connect4",
        "Agent=mcts Seed=1",
        &format!("{script}moves {} 1\ngo nodes 1\n", first.last("bestmove")),
    );
    assert!(
        again.last("info string proven").starts_with("win")
            && again.last("info depth").contains(" nodes 0 ")
    );
}

#[test]
fn every_agent_and_level_takes_a_win_in_one_and_repeats_for_a_seed() {
    let levels = (1..=10).map(|level| format!("Level={level}"));
    for options in levels.chain(["Agent=mcts", "Agent=greedy"].map(String::from)) {
        assert_eq!(moves("connect4", &options, "172737", 1), "4", "{options}");
        let script = "go depth 2\nmoves A\ngo depth 3\nmoves a\ngo nodes 5000\n";
        let [one, other] = [(); 2].map(|()| run("oware", &format!("{options} Seed=5"), script));
        assert_eq!(
            (one.all("bestmove"), one.all("info string stats")),
            (other.all("bestmove"), other.all("info string stats"))
        );
    }
}
