//! What every game has to pass.

use proptest::prelude::*;

use super::{any_spec, board, seeded, seeds_in};
use crate::base::random::{Random, Seed};
use crate::game::{Board, IllegalMove, Stores};

/// Far more than any random game takes.
const PLIES: usize = 5000;

/// Words that are moves in some position of some game, and near the legal ones.
fn near_misses(legal: &[String], random: &mut Random) -> Vec<String> {
    let mut words: Vec<_> =
        ["A", "C", "F", "a", "d", "f", "skip", "1", "7", "15", "a1"].map(String::from).into();
    for _ in 0..8 {
        let mut letters = random.pick(legal).unwrap().clone().into_bytes();
        let at = random.below(letters.len());
        letters[at] = letters[at] + random.below(5) as u8 - 2;
        words.extend(String::from_utf8(letters).ok().filter(|word| !word.starts_with('0')));
    }
    words
}

fn check_position(board: &mut dyn Board, random: &mut Random) -> Result<(), TestCaseError> {
    let (fen, legal) = (board.fen(), board.legal_moves());
    let reloaded = board.at_fen(&fen).unwrap();
    prop_assert_eq!(reloaded.fen(), &*fen);
    prop_assert_eq!(reloaded.legal_moves(), &*legal);
    prop_assert_eq!(board.perft(1, &|| false), Some(legal.len() as u64));
    for word in legal.iter().chain(&near_misses(&legal, random)) {
        let played = board.duplicate().play(word).ok();
        prop_assert!(
            played.as_ref().is_none_or(|played| legal.contains(played)),
            "{} in {}",
            word,
            fen
        );
        prop_assert!(!legal.contains(word) || played.as_ref() == Some(word), "{} in {}", word, fen);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn random_games_keep_every_promise(spec in any_spec(), seed in any::<u64>()) {
        let (mut game, mut random) = (board(&spec, "startpos"), Random::new(Seed(seed)));
        prop_assert_eq!(board(&game.spec(), "startpos").fen(), game.fen());
        let seeds = game.stores().map(|_| seeds_in(&game.fen()));
        let mut moves = Vec::new();
        while game.outcome().is_none() {
            prop_assert!(moves.len() < PLIES && !game.legal_moves().is_empty());
            check_position(&mut *game, &mut random)?;
            moves.extend(game.play_randomly(1, &mut random));
            prop_assert_eq!(seeds.map(|_| seeds_in(&game.fen())), seeds);
        }
        prop_assert!(game.legal_moves().is_empty());
        prop_assert_eq!(game.play(&moves[0]), Err(IllegalMove::GameOver));
        prop_assert_eq!(game.at_fen(&game.fen()).unwrap().fen(), game.fen());
        prop_assert_eq!(board(&spec, &moves.join(",")).outcome(), game.outcome());
        if let Some((stores @ Stores([first, second]), seeds)) = game.stores().zip(seeds) {
            prop_assert!(first + second <= seeds);
            prop_assert_eq!(Some(stores.outcome()), game.outcome());
        }
    }
}
