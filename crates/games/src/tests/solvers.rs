//! Each solver against a plain exhaustive search that knows only the rules.

use std::collections::HashMap;

use sowstone_core::bits::{Bits, U256};
use sowstone_core::game::{Game, GameState, Outcome, Side, Size};
use sowstone_core::random::{Random, Seed};

use crate::connect;
use crate::connect::rules::{Connect, ConnectMove};
use crate::konane;
use crate::konane::rules::Konane;
use crate::sowing::rules::{Kalah, Sowing};
use crate::sowing::solver::kalah_solver;
use crate::sowing::tablebase::{Tablebase, TablebaseGame};
use sowstone_search::solve::{Bounds, Effort, MoveBounds, NewSolver, Resources, by_rules_alone};

pub fn resources(threads: usize) -> Resources {
    Resources { bytes: 1 << 20, threads, ..Resources::default() }
}

/// Plain negamax. `loss` gives the score of the side that has lost.
struct Exhaustive<'a, G: Game> {
    game: &'a G,
    loss: &'a dyn Fn(&G::Position) -> i32,
    scores: HashMap<String, i32>,
}

impl<G: Game> Exhaustive<'_, G> {
    fn score(&mut self, position: &G::Position) -> i32 {
        match self.game.outcome(position) {
            Some(Outcome::Draw) => return 0,
            Some(Outcome::Win(_)) => return (self.loss)(position),
            None => {}
        }
        let (game, name) = (self.game, format!("{position:?}"));
        if let Some(&score) = self.scores.get(&name) {
            return score;
        }
        let best = game.moves(position).map(|legal| -self.score(&game.play(position, legal))).max();
        self.scores.insert(name, best.unwrap());
        best.unwrap()
    }
}

/// Plays random moves that do not end the game, if there are any, until `is_late`.
fn late_position<G: Game>(
    game: &G,
    is_late: impl Fn(&G::Position) -> bool,
    random: &mut Random,
) -> GameState<G> {
    let mut state = GameState::at_start(game.clone());
    while !is_late(state.position()) {
        let mut moves = state.moves();
        moves.retain(|&legal| game.outcome(&game.play(state.position(), legal)).is_none());
        let Some(&legal) = random.pick(&moves) else { break };
        state.make(legal);
    }
    state
}

/// Checks weak, exact and per-move solving against negamax, with one solver that keeps its
/// transposition table.
fn compare<G: Game>(
    game: &G,
    new_solver: NewSolver<G>,
    loss: &dyn Fn(&G::Position) -> i32,
    states: impl Iterator<Item = GameState<G>>,
) {
    let mut solver = new_solver(game, &resources(1)).unwrap();
    let (mut plain, effort) =
        (Exhaustive { game, loss, scores: HashMap::new() }, Effort::unlimited());
    for state in states {
        let (position, score) = (state.position(), plain.score(state.position()));
        let place = format!("{} {}", game.spec(), game.format_position(position));
        let weak = solver.solve(&state, Bounds::SIGN, &effort);
        assert_eq!(weak.clamped_to(Bounds::SIGN).exact(), Some(score.signum()), "{place}");
        assert!((weak.lower..=weak.upper).contains(&score), "{place}");
        assert_eq!(solver.solve(&state, Bounds::ANY, &effort).exact(), Some(score), "{place}");
        let mut options = MoveBounds::new(&state, &state.moves());
        options.solve_all(&mut *solver, Bounds::ANY, &effort);
        for (legal, bounds) in options.iter() {
            assert_eq!(bounds.exact(), Some(-plain.score(&game.play(position, legal))), "{place}");
        }
    }
}

fn compare_connect<B: Bits>(width: u32, height: u32, goal: u32, empty: u32, positions: u32) {
    let game = Connect::<B>::new(Size { width, height }, goal).unwrap();
    let mut random = Random::new(Seed((width * 256 + height * 16 + goal).into()));
    let states = (0..positions).map(|number| {
        let is_late = |position: &_| game.empty(position).count() + number % 4 <= empty;
        late_position(&game, is_late, &mut random)
    });
    let states = states.filter(|state| game.empty(state.position()).count() <= empty);
    let loss = |position: &_| -1 - game.empty(position).count() as i32 / 2;
    compare(&game, connect::solver::solver, &loss, states);
}

#[test]
fn connect_agrees_on_small_boards_of_every_shape_and_goal() {
    for (width, height) in (1..=15).flat_map(|width| (1..=15).map(move |height| (width, height))) {
        for goal in (2..=width.max(height)).filter(|_| width * height <= 36) {
            let empty = if width <= 5 { 12 } else { 9 };
            compare_connect::<u64>(width, height, goal, empty, if goal <= 5 { 16 } else { 4 });
        }
    }
}

#[test]
fn connect_agrees_late_in_the_game_on_large_boards() {
    compare_connect::<u64>(7, 6, 4, 14, 300);
    compare_connect::<u64>(7, 7, 4, 14, 300);
    compare_connect::<u64>(8, 7, 4, 13, 300);
    compare_connect::<u64>(9, 6, 5, 12, 40);
    compare_connect::<u128>(7, 9, 5, 12, 40);
    compare_connect::<u128>(9, 7, 4, 12, 400);
    compare_connect::<u128>(8, 15, 6, 11, 20);
    compare_connect::<U256>(15, 15, 7, 9, 10);
    compare_connect::<U256>(6, 5, 4, 12, 40);
}

#[test]
fn connect_four_has_its_published_values() {
    // The ply on which the first player wins, or the second if it is negative.
    for (width, height, goal, ply) in [
        (3, 3, 3, 0),
        (4, 3, 3, 9),
        (4, 4, 3, 9),
        (5, 4, 3, 9),
        (5, 5, 4, 0),
        (6, 4, 4, -24),
        (7, 4, 4, 0),
        (6, 5, 4, 0),
        (6, 6, 4, -36),
        (8, 4, 4, -32),
    ] {
        let game = Connect::<u64>::new(Size { width, height }, goal).unwrap();
        let mut solver =
            connect::solver::solver(&game, &Resources { bytes: 16 << 20, ..resources(2) }).unwrap();
        let start = GameState::at_start(game);
        let score = solver.solve(&start, Bounds::ANY, &Effort::unlimited()).exact().unwrap();
        let plies = solver.plies_to_end(start.position(), score).unwrap_or(0);
        assert_eq!(score.signum() * plies as i32, ply, "{width}x{height}");
    }
}

#[test]
fn threads_and_wide_keys_change_no_score() {
    let size = Size { width: 7, height: 6 };
    let (narrow, wide) =
        (Connect::<u64>::new(size, 4).unwrap(), Connect::<u128>::new(size, 4).unwrap());
    let mut alone = connect::solver::solver(&narrow, &resources(1)).unwrap();
    let mut team = connect::solver::solver(&narrow, &resources(3)).unwrap();
    let mut wide_team = connect::solver::solver(&wide, &resources(3)).unwrap();
    let (mut random, effort) = (Random::new(Seed(4)), Effort::unlimited());
    for _ in 0..25 {
        let state = late_position(&narrow, |it| narrow.empty(it).count() <= 29, &mut random);
        let position = wide.parse_position(&narrow.format_position(state.position())).unwrap();
        let score = alone.solve(&state, Bounds::ANY, &effort);
        assert!(score.exact().is_some());
        assert_eq!(team.solve(&state, Bounds::ANY, &effort), score);
        assert_eq!(
            wide_team.solve(&GameState::new(wide.clone(), position), Bounds::ANY, &effort),
            score
        );
    }
}

#[test]
fn the_book_agrees_with_the_solver() {
    let game = Connect::<u64>::new(Size { width: 7, height: 6 }, 4).unwrap();
    let booked = connect::solver::solver(&game, &Resources { book: true, ..resources(1) }).unwrap();
    let mut plain = connect::solver::solver(&game, &resources(1)).unwrap();
    let (mut random, effort, mut checked) = (Random::new(Seed(2)), Effort::unlimited(), 0);
    for round in 0..40 {
        let mut state = GameState::at_start(game.clone());
        for ply in 0..=14 {
            let legal = if ply % 2 == round % 2 {
                // The book's own lines end early only where the win is near.
                let Some((best, score)) = booked.look_up(&state) else {
                    assert!(plain.solve(&state, Bounds::ANY, &effort).lower > 5);
                    break;
                };
                if ply >= 13 {
                    assert_eq!(plain.solve(&state, Bounds::ANY, &effort), score);
                    assert_eq!(
                        state.after(best, |next| plain.solve(next, Bounds::ANY, &effort)),
                        -score
                    );
                    checked += 1;
                }
                best
            } else {
                let moves = game.safe_drops(state.position()).indices();
                let moves: Vec<_> = moves.map(|cell| ConnectMove(cell as u8)).collect();
                *random.pick(&moves).unwrap_or(&state.moves()[0])
            };
            state.make(legal);
        }
    }
    assert!(checked >= 3);
}

#[test]
fn the_kalah_book_leads_to_positions_that_have_the_values_it_promises() {
    let (game, effort) = (Sowing(Kalah::new(None).unwrap()), Effort::unlimited());
    let folder = tempfile::tempdir().unwrap();
    let tables = Tablebase::new(std::sync::Arc::new(game.rules()));
    (0..=12).for_each(|_| tables.grow(Some(folder.path()), &|_| true).unwrap().unwrap());
    let resources = Resources { book: true, tables: Some(folder.path().into()), ..resources(1) };
    let (mut solver, mut random) = (kalah_solver(&game, &resources).unwrap(), Random::new(Seed(2)));
    for side in Side::BOTH.repeat(4) {
        let (mut state, mut promised) = (GameState::at_start(game.clone()), i32::MIN);
        while state.position().seeds() > 35 {
            let mut legal = *random.pick(&state.moves()).unwrap();
            if state.side_to_move() == side {
                let (best, score) = solver.look_up(&state).unwrap();
                assert!(score.lower >= promised);
                (legal, promised) = (best, score.lower);
            }
            state.make(legal);
        }
        let window = Bounds::around(promised).negated_unless(state.side_to_move() == side);
        let found = solver.solve(&state, window, &effort);
        assert!(found.negated_unless(state.side_to_move() == side).lower >= promised);
    }
}

fn compare_konane<B: Bits>(width: u32, height: u32, stones: u32, new_solver: NewSolver<Konane<B>>) {
    let game = Konane::<B>::new(Size { width, height }).unwrap();
    let mut random = Random::new(Seed((width * 32 + height).into()));
    let states =
        (0..10).map(|_| late_position(&game, |it| it.stones.count() <= stones, &mut random));
    compare(&game, new_solver, &|_| -1, states);
}

#[test]
fn konane_agrees_on_every_shape() {
    for (width, height) in (1..=16).flat_map(|width| (1..=16).map(move |height| (width, height))) {
        match width * height {
            2..=21 => compare_konane::<u64>(width, height, 21, konane::solver::solver),
            22..=36 => compare_konane::<u64>(width, height, 17, konane::solver::solver),
            _ => {}
        }
    }
    compare_konane::<u64>(8, 8, 21, konane::solver::solver);
    compare_konane::<u128>(4, 5, 19, konane::solver::solver);
    compare_konane::<U256>(5, 5, 17, konane::solver::solver);
}

#[test]
fn konane_best_first_agrees_with_the_plain_search_on_any_threads_and_memory() {
    let (game, effort) =
        (Konane::<u64>::new(Size { width: 6, height: 6 }).unwrap(), Effort::unlimited());
    let new = |resources| konane::solver::solver(&game, &resources).unwrap();
    let mut plain = new(Resources { plain: true, ..resources(1) });
    let mut solvers =
        [resources(1), resources(3), Resources { bytes: 8000, ..resources(2) }].map(new);
    let mut random = Random::new(Seed(4));
    for _ in 0..20 {
        let state = late_position(&game, |position| position.stones.count() <= 28, &mut random);
        let truth = plain.solve(&state, Bounds::SIGN, &effort);
        for solver in &mut solvers {
            assert_eq!(solver.solve(&state, Bounds::SIGN, &effort), truth, "{}", state.fen());
        }
    }
}

#[test]
fn a_game_with_no_solver_of_its_own_is_solved_by_its_rules() {
    compare_konane::<u64>(4, 4, 15, by_rules_alone);
    let game = Connect::<u64>::new(Size { width: 3, height: 3 }, 3).unwrap();
    compare(&game, by_rules_alone, &|_| -1, [GameState::at_start(game.clone())].into_iter());
}
