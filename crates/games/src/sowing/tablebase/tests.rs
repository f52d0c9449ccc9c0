//! Tests the tablebase against value iteration on an independent implementation of the rules, and
//! in play.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use sowstone_core::game::{Game, GameState, Side, Size};
use sowstone_core::random::{Random, Seed};

use super::file::BLOCK;
use super::index::pits_at;
use super::{
    TableValue, Tablebase, TablebaseGame, TablebaseRules, TablebaseSlice, best_move,
    positions_with, static_bounds,
};
use crate::sowing::any_kalah::AnyKalah;
use crate::sowing::rules::{Awari, Bohnenspiel, Kalah, Oware, Pit, Pits, Row, Sowing, Variant};
use crate::sowing::solver::{kalah_solver, solver};
use crate::tests::plain_sowing::{Steps, steps};
use crate::tests::solvers::resources;
use sowstone_search::solve::{Bounds, Effort, NewSolver, Resources};

fn build<V: Variant>(game: &Sowing<V>, seeds: u32, folder: Option<&Path>) -> Tablebase {
    let tables = Tablebase::new(Arc::new(game.clone()));
    (0..=seeds).for_each(|_| tables.grow(folder, &|_| true).unwrap().unwrap());
    tables
}

fn counts(pits: &Pits) -> [u32; 12] {
    std::array::from_fn(|at| if at < 6 { pits.own } else { pits.other }.at(Pit::ALL[at % 6]))
}

/// Value iteration: starts with all values at 0, and applies negamax backups until nothing changes.
/// A gain spreads only where it can be forced, so endless play stays at 0.
fn plain_values(spec: &str, most: u32) -> HashMap<[u32; 12], i32> {
    let mut values = HashMap::new();
    for seeds in 0..=most {
        let boards: Vec<_> =
            (0..positions_with(seeds)).map(|at| counts(&pits_at(seeds, at))).collect();
        let steps: Vec<_> = boards.iter().map(|&board| steps(spec, board)).collect();
        values.extend(boards.iter().map(|&board| (board, 0)));
        loop {
            let best = |steps: &Steps| match steps {
                Ok(steps) => {
                    steps.iter().map(|(won, sign, next)| won + sign * values[next]).max().unwrap()
                }
                Err(last) => *last,
            };
            let next: Vec<_> = boards.iter().copied().zip(steps.iter().map(best)).collect();
            if next.iter().all(|(board, value)| values[board] == *value) {
                break;
            }
            values.extend(next);
        }
    }
    values
}

fn compare_tables<V: Variant>(game: Sowing<V>) {
    const SEEDS: u32 = 7;
    let (tables, plain) = (build(&game, SEEDS, None), plain_values(V::FAMILY, SEEDS));
    for seeds in 0..=SEEDS {
        for pits in (0..positions_with(seeds)).map(|index| pits_at(seeds, index)) {
            assert_eq!(tables.worth(&pits).unwrap().value(), plain[&counts(&pits)], "{pits:?}");
        }
        assert_eq!(tables.first_inconsistency(seeds, &|_| {}), None);
    }
}

#[test]
fn tables_agree_with_a_plain_implementation() {
    compare_tables(Sowing(Awari));
    compare_tables(Sowing(Oware));
    compare_tables(Sowing(Bohnenspiel));
    compare_tables(Sowing(Kalah::new(None).unwrap()));
}

/// Thirteen seeds are the fewest with which a move can lap the board in every variant.
#[test]
#[ignore = "builds 20 million positions"]
fn tables_with_laps_follow_from_their_successors() {
    fn check<V: Variant>(game: Sowing<V>) {
        assert_eq!(build(&game, 13, None).first_inconsistency(13, &|_| {}), None);
    }
    check(Sowing(Awari));
    check(Sowing(Oware));
    check(Sowing(Bohnenspiel));
    check(Sowing(Kalah::new(None).unwrap()));
}

#[test]
fn a_wrong_value_is_found_even_under_a_right_checksum() {
    let (folder, game) = (tempfile::tempdir().unwrap(), Sowing(Awari));
    let built = build(&game, 4, Some(folder.path()));
    let label = built.label(4);
    let slice = built.slice(4).unwrap();
    let copy = |first: usize, entries: &mut [u8]| {
        for (index, entry) in (first..).zip(entries) {
            let right = slice.at(index).unwrap();
            *entry = if index == 1000 { TableValue::new(right.value() + 1, 0) } else { right }.0;
        }
    };
    super::file::save(label, folder.path(), &copy).unwrap();
    let tables = Tablebase::new(Arc::new(game));
    tables.load(folder.path(), 4).unwrap();
    assert!(tables.first_inconsistency(4, &|_| {}).is_some());
}

#[test]
fn a_packed_table_gives_the_same_values_and_a_damaged_block_gives_none() {
    let (folder, game) = (tempfile::tempdir().unwrap(), Sowing(Awari));
    let built = build(&game, 6, Some(folder.path()));
    let path = built.label(6).path(folder.path());
    let mut file = std::fs::read(&path).unwrap();
    *file.last_mut().unwrap() ^= 1;
    std::fs::write(&path, file).unwrap();
    for keeps_blocks in [true, false] {
        let slice =
            TablebaseSlice::open(built.label(6), folder.path(), keeps_blocks).unwrap().unwrap();
        let (count, last_block) = (positions_with(6), positions_with(6) / BLOCK * BLOCK);
        assert!((0..last_block).all(|index| slice.at(index) == built.slice(6).unwrap().at(index)));
        assert!(slice.damage().is_none());
        assert!(slice.at(count - 1).is_none() && slice.damage().is_some());
    }
}

#[test]
fn the_general_kalah_builder_follows_the_rules() {
    for (width, empty_capture) in [(6, false), (6, true), (3, false), (2, true), (8, true)] {
        let game = AnyKalah::new(Size { width, height: 4 }, empty_capture).unwrap();
        let tables = Tablebase::new(game.tablebase_rules());
        for seeds in 0..=tables.ranking().seeds_within(200_000) {
            tables.grow(None, &|_| true).unwrap().unwrap();
            assert_eq!(tables.first_inconsistency(seeds, &|_| {}), None, "{width} {empty_capture}");
        }
    }
}

/// A random position with `seeds` seeds on the board, and the rest split between the stores.
fn random_endgame<G: TablebaseGame<Position = Pits>>(
    game: &G,
    seeds: u32,
    random: &mut Random,
) -> GameState<G> {
    let board =
        counts(&pits_at(seeds, random.below(positions_with(seeds)))).map(|count| count as u8);
    let banked = (game.total_seeds() - seeds) as u8;
    let row = |first: usize, store| Row::new(std::array::from_fn(|pit| board[first + pit]), store);
    let pits =
        Pits { own: row(0, banked / 2), other: row(6, banked - banked / 2), mover: Side::First };
    GameState::new(game.clone(), pits)
}

/// Whether the mover's final lead reaches `goal`, by exhaustive search with the full history.
/// `None` if the node budget `fuel` runs out.
fn reaches<G: TablebaseGame>(state: &mut GameState<G>, goal: i32, fuel: &mut u32) -> Option<bool> {
    if let Some(lead) = G::final_lead(state) {
        return Some(lead >= goal);
    }
    *fuel = fuel.checked_sub(1)?;
    let (game, position, mover) = (state.game().clone(), *state.position(), state.side_to_move());
    for legal in game.moves(&position) {
        let works = state.after(legal, |next| match next.side_to_move() == mover {
            true => reaches(next, goal, fuel),
            false => reaches(next, 1 - goal, fuel).map(|theirs| !theirs),
        });
        if works? {
            return Some(true);
        }
    }
    Some(false)
}

/// Checks the solver against `reaches`, with slices up to `tabled` seeds, on positions that have up
/// to `most` seeds and a history.
fn compare_solver<V: Variant>(
    game: Sowing<V>,
    solver: NewSolver<Sowing<V>>,
    tabled: u32,
    most: u32,
) {
    let folder = tempfile::tempdir().unwrap();
    build(&game, tabled, Some(folder.path()));
    if let Some(forced) = game.companion().map(Tablebase::new) {
        for seeds in 0..=tabled {
            forced.grow(Some(folder.path()), &|_| true).unwrap().unwrap();
            assert_eq!(forced.first_inconsistency(seeds, &|_| {}), None);
        }
    }
    let resources = Resources { tables: Some(folder.path().into()), ..resources(2) };
    let (mut solver, mut random, mut compared) =
        (solver(&game, &resources).unwrap(), Random::new(Seed(3)), 0);
    for round in 0..300 {
        let mut state = random_endgame(&game, 2 + round % (most - 1), &mut random);
        for _ in 0..random.below(30) * (round as usize % 2) {
            random.pick(&state.moves()).map(|&legal| state.make(legal));
        }
        let found = solver.solve(&state, Bounds::ANY, &Effort::new(&|nodes| nodes > 5000));
        let tests = [found.lower, found.upper + 1].map(|goal| reaches(&mut state, goal, &mut 2000));
        assert!(tests[0] != Some(false) && tests[1] != Some(true), "{}", state.fen());
        compared += u32::from(found.exact().is_some() && tests.iter().all(Option::is_some));
    }
    assert!(compared > 100, "{} {compared}", game.spec());
}

#[test]
fn what_the_solver_proves_holds_under_the_rules_of_repetition() {
    compare_solver(Sowing(Awari), solver, 4, 5);
    compare_solver(Sowing(Bohnenspiel), solver, 4, 5);
    compare_solver(Sowing(Oware), solver, 4, 5);
    compare_solver(Sowing(Oware), solver, 7, 7);
    compare_solver(Sowing(Kalah::new(None).unwrap()), kalah_solver, 3, 8);
}

#[test]
fn after_a_detour_a_stored_move_gives_up_nothing_that_may_still_be_won() {
    let (game, mut random, mut open) = (Sowing(Awari), Random::new(Seed(8)), 0);
    let tables = build(&game, 7, None);
    for _ in 0..3000 {
        let mut state = random_endgame(&game, 7, &mut random);
        for _ in 0..3 {
            random.pick(&state.moves()).map(|&legal| state.make(legal));
        }
        let Some((_, bounds)) = best_move(&tables, &state) else { continue };
        for legal in state.moves() {
            assert!(bounds.upper >= -state.after(legal, |next| static_bounds(&tables, next)).lower);
        }
        open += u32::from(bounds.exact().is_none());
    }
    assert!(open > 10);
}
