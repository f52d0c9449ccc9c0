//! Tests of the rules, and of the general searches and solvers on the built-in games.

mod networks;
pub mod plain_sowing;
mod properties;
mod scenes;
mod searches;
mod set_positions;
pub mod solvers;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sowstone_core::game::{DynBoard, GameState, PositionLine, Spec, SpecError, Start};
use sowstone_search::eval::DefaultEvaluation;
use sowstone_search::eval::features::Features;
use sowstone_search::eval::weights::Weights;

use super::published_evaluations;
use crate::{FromGame, GameComponents};

/// A game's rules alone, so that these tests compile no search that they do not use.
struct Opened(Box<dyn DynBoard>);

impl FromGame for Opened {
    fn from_game<G: DefaultEvaluation, F: Features<G>>(game: G, _: GameComponents<G>) -> Self {
        Self(GameState::at_start(game).into())
    }
}

/// The board at the end of a position line, or the error as a user would see it.
fn try_board(spec: &str, line: &str) -> Result<Box<dyn DynBoard>, String> {
    let spec: Spec = spec.parse().map_err(|error: SpecError| error.to_string())?;
    let openers = [crate::konane::open, crate::connect::open, crate::sowing::open];
    let opened = openers.into_iter().find_map(|open| open(&spec)).ok_or("no such game")?;
    let Opened(rules) = opened.map_err(|error| error.to_string())?;
    let line: PositionLine = line.parse().unwrap();
    let mut board = match line.start {
        Start::Initial => rules,
        Start::Fen(fen) => rules.at_fen(&fen).map_err(|error| error.to_string())?,
    };
    for text in board.split_moves(&line.moves) {
        board.play(text).map_err(|error| error.to_string())?;
    }
    Ok(board)
}

pub fn board(spec: &str, line: &str) -> Box<dyn DynBoard> {
    try_board(spec, line).unwrap()
}

/// The seeds in the pits and stores of a sowing position.
pub(crate) fn seeds_in(fen: &str) -> u32 {
    fen.split('-').map_while(|count| count.parse::<u32>().ok()).sum()
}

/// A proptest configuration with a fixed seed, so that every run has the same cases.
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
    let konane = (1..=18, 1..=18).prop_filter("two squares", |(width, height)| width * height > 1);
    let connect = (1..=15, 1..=15, 2..=15)
        .prop_filter("room for a line", |&(width, height, goal)| goal <= i32::max(width, height));
    prop_oneof![
        konane.prop_map(|(width, height)| format!("konane:{width}x{height}")),
        connect.prop_map(|(width, height, goal)| format!("connect{goal}:{width}x{height}")),
        "oware|awari|bohnenspiel|bohnenspiel-mcgill|kalah:6x[3-6]",
        "kalah:[1-8]x([1-9]|1[0-2])",
    ]
}

fn check_perft(wanted: impl Fn(u64) -> bool) {
    for line in include_str!("../../../../tests/data/perft.txt").lines().skip(1) {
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
