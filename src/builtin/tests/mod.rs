//! Tests of the rules. They reach each game through the catalog, as users do.

mod networks;
pub(crate) mod plain_sowing;
mod properties;
mod scenes;
mod searches;
mod set_positions;
pub(crate) mod solvers;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sowstone_core::game::{Board, parse_position_line};
use sowstone_search::eval::weights::Weights;

use super::published_evaluations;
use crate::catalog::Catalog;

/// The board at the end of a position line, or the error as a user would see it.
pub(crate) fn try_board(spec: &str, line: &str) -> Result<Box<dyn Board>, String> {
    let rules = Catalog::default().open(spec).map_err(|error| error.to_string())?.board();
    parse_position_line(line).unwrap().board(&*rules).map_err(|error| error.to_string())
}

pub(crate) fn board(spec: &str, line: &str) -> Box<dyn Board> {
    try_board(spec, line).unwrap()
}

/// The seeds in the pits and stores of a sowing position.
pub(crate) fn seeds_in(fen: &str) -> u32 {
    fen.split('-').take(14).map(|count| count.parse::<u32>().unwrap()).sum()
}

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Any game at any size that its rules allow.
fn any_spec() -> impl Strategy<Value = String> {
    let konane = (1..=16, 1..=16).prop_filter("two squares", |(width, height)| width * height > 1);
    let connect = (1..=15, 1..=15, 2..=15)
        .prop_filter("room for a line", |&(width, height, goal)| goal <= i32::max(width, height));
    prop_oneof![
        konane.prop_map(|(width, height)| format!("konane:{width}x{height}")),
        connect.prop_map(|(width, height, goal)| format!("connect{goal}:{width}x{height}")),
        "oware|awari|bohnenspiel|bohnenspiel-mcgill|kalah:6x[3-6]",
    ]
}

fn check_perft(wanted: impl Fn(u64) -> bool) {
    for line in include_str!("../../../tests/data/perft.txt").lines().skip(1) {
        let (spec, counts) = line.split_once(' ').unwrap();
        let counts = (1..).zip(counts.split(' ').map(|count| count.parse().unwrap()));
        for (depth, count) in counts.filter(|&(_, count)| wanted(count)) {
            assert_eq!(
                board(spec, "startpos").perft(depth, &|| false),
                Some(count),
                "{spec} {depth}"
            );
        }
    }
}

const LONG_PERFT: u64 = 5_000_000;

#[test]
fn short_perft_counts_hold() {
    check_perft(|count| count < LONG_PERFT);
}

#[test]
#[ignore = "counts a billion move sequences"]
fn long_perft_counts_hold() {
    check_perft(|count| count >= LONG_PERFT);
}

#[test]
fn every_published_evaluation_survives_printing_and_reading() {
    for published in published_evaluations() {
        let text = published.weights.print("two\nlines", &[]);
        assert_eq!(Weights::parse(&text), Ok(published.weights), "{text}");
    }
}
