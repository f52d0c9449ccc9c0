//! Property tests: every built-in game at every size meets the `Game` contract, parses only legal
//! moves, and conserves its seeds.

use proptest::prelude::*;
use sowstone_core::game::{IllegalMove, Stores, check_game};
use sowstone_core::random::{Random, Seed};

use super::{any_spec, board, seeded, seeds_in};

/// Test input for move parsing: moves of other games and positions, and mutations of `legal` moves.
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

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn random_games_keep_every_promise(spec in any_spec(), seed in any::<u64>()) {
        let (mut game, mut random) = (board(&spec, "startpos"), Random::new(Seed(seed)));
        prop_assert_eq!(board(&game.spec(), "startpos").fen(), game.fen());
        let seeds = game.stores().map(|_| seeds_in(&game.fen()));
        let moves = check_game(&*game, Seed(seed)).unwrap();
        for played in &moves {
            let legal = game.legal_moves();
            for word in near_misses(&legal, &mut random) {
                let read = game.duplicate().play(&word).ok();
                prop_assert!(read.is_none_or(|read| legal.contains(&read)), "{} in {}", word, game.fen());
            }
            game.play(played).unwrap();
            prop_assert_eq!(seeds.map(|_| seeds_in(&game.fen())), seeds);
        }
        prop_assert_eq!(game.play(&moves[0]), Err(IllegalMove::GameOver));
        prop_assert_eq!(board(&spec, &moves.join(",")).outcome(), game.outcome());
        if let Some((Stores([first, second]), seeds)) = game.stores().zip(seeds) {
            prop_assert!(first + second <= seeds);
        }
    }
}
