//! Exact values under the added rules.

use sowstone::{Board, ExactValue, Question, Solver, SolverOptions, Verdict};

use super::board;
use super::plain::{Connect, Kalah, Konane, Pie, Plain, value};

/// A solver that has no endgame tables but those that it builds for itself, in memory.
fn solver() -> (Solver, tempfile::TempDir) {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), SolverOptions::default());
    (options.hash_megabytes, options.tables) = (16, Some(folder.path().into()));
    (Solver::new(options).unwrap(), folder)
}

#[test]
fn kalah_has_its_published_values_under_both_captures() {
    for (spec, published) in [
        ("kalah:6x2", 6),
        ("kalah:6x2+empty-capture", 10),
        ("kalah:6x3", 2),
        ("kalah:6x3+empty-capture", 2),
    ] {
        let found = solver().0.solve(&Board::new(spec).unwrap()).unwrap();
        assert_eq!(found.value, ExactValue::Score(published), "{spec}");
    }
}

/// Compares the value of each position and move of the first plies with plain minimax.
fn compare(solver: &mut Solver, board: &mut Board, plain: &impl Plain, plies: u32) {
    let expected = |score: i32| match board.stores() {
        Some(stores) => ExactValue::Score(score - stores.lead(board.turn())),
        None => ExactValue::Verdict(Verdict::of_sign(score)),
    };
    let question = if board.stores().is_some() { Question::new() } else { Question::new().weak() };
    let worth =
        |next: &_| if Plain::mover(next) == plain.mover() { value(next) } else { -value(next) };
    let moves = Vec::from_iter(
        plain.moves().iter().map(|(name, next)| (name.clone(), expected(worth(next)))),
    );
    let alone = solver.solve_with(board, &question, |_| {}).unwrap();
    let all = solver.solve_with(board, &question.all_moves(), |_| {}).unwrap();
    let best = expected(value(plain));
    assert_eq!((alone.value, all.value, all.moves), (best, best, moves), "{board:?}");
    for (name, next) in
        plain.moves().into_iter().filter(|(_, next)| plies > 0 && !next.moves().is_empty())
    {
        board.push(&name).unwrap();
        compare(solver, board, &next, plies - 1);
        board.pop();
    }
}

fn compare_with_and_without_swap(spec: &str, start: impl Plain) {
    let (mut solver, _folder) = solver();
    compare(&mut solver, &mut board(spec, "startpos"), &start, 2);
    compare(&mut solver, &mut board(&format!("{spec}+swap"), "startpos"), &Pie::new(start), 2);
}

#[test]
fn small_boards_have_the_values_of_plain_minimax() {
    for (pits, seeds) in [(1, 1), (1, 12), (2, 4), (3, 2), (4, 1)] {
        let spec = format!("kalah:{pits}x{seeds}");
        compare_with_and_without_swap(&spec, Kalah::new(pits, seeds, false));
        compare_with_and_without_swap(
            &format!("{spec}+empty-capture"),
            Kalah::new(pits, seeds, true),
        );
    }
    compare_with_and_without_swap("konane:4x4+any-opening", Konane::new(4, 4, true));
    compare_with_and_without_swap("connect3:3x3", Connect::new(3, 3, 3));
}

#[test]
fn a_score_too_large_for_the_table_is_still_exact() {
    // South has to bank its last seed, which ends the game.
    let ending = board("kalah:8x12", "fen 0-0-0-0-0-0-0-1-190-0-0-0-0-0-0-0-1-0-S");
    assert_eq!(solver().0.solve(&ending).unwrap().value, ExactValue::Score(-189));
    // South has to capture North's only pit.
    let ending = board("kalah:8x12", "fen 0-0-0-0-0-0-1-0-190-0-0-0-0-0-0-0-1-0-S");
    assert_eq!(solver().0.solve(&ending).unwrap().value, ExactValue::Score(191));
}

#[test]
fn the_general_rules_read_the_usual_boards_tables() {
    let (mut solver, _folder) = solver();
    let mut solve = |spec, store: u32| {
        solver.solve(&board(spec, &format!("fen 2-0-1-1-0-1-1-0-2-0-1-1-{store}-19-S"))).unwrap()
    };
    let (usual, large) = (solve("kalah", 19), solve("kalah:6x12", 115));
    assert_eq!((usual.value, usual.nodes, large.nodes), (large.value, 0, 0));
}
