//! `best` in positions that its tablebases hold.

use std::sync::Arc;

use sowstone_core::game::{Game, Outcome, Side};
use sowstone_core::random::{Random, Seed};
use sowstone_core::{Limit, Verdict};
use sowstone_games::sowing::rules::{Awari, Bohnenspiel, Kalah, Pits, Sowing, SowingGame, Variant};
use sowstone_games::sowing::tablebase::{Tablebase, pits_at, positions_with};
use sowstone_search::solve::TablebaseProbe;

use crate::{Board, Engine, Options};

/// `best` plays South at depth 1. North picks at random among the moves that keep its tablebase
/// value.
fn collect<V: Variant>(game: Sowing<V>) {
    const SEEDS: u32 = 9;
    let (folder, tables) = (tempfile::tempdir().unwrap(), Tablebase::new(Arc::new(game.clone())));
    (0..=SEEDS).for_each(|_| tables.grow(Some(folder.path()), &|_| true).unwrap().unwrap());
    let final_lead = |pits: &Pits, side| {
        let score = TablebaseProbe::<Sowing<V>>::probe(&tables, pits).unwrap().score;
        if game.side_to_move(pits) == side { score } else { -score }
    };
    let tables_folder = Some(folder.path().into());
    let mut best =
        Engine::new(Options { tables: tables_folder, hash_megabytes: 1, ..Options::default() });
    let (rules, mut random, mut longest) =
        (Board::new(&game.spec()).unwrap(), Random::new(Seed(6)), 0);
    for _ in 0..300 {
        // South's store is the least that wins, so one seed left behind would cost the win.
        let pits = pits_at(SEEDS, random.below(positions_with(SEEDS)));
        let banked = (game.total_seeds() - SEEDS) as i32;
        let store = (banked - final_lead(&pits, Side::First)) / 2 + 1;
        let fen =
            game.format_position(&pits).replace("0-0-S", &format!("{store}-{}-S", banked - store));
        let mut board = rules.at_fen(&fen).unwrap();
        while board.result().is_none() {
            let played = if board.turn() == Side::First {
                let found = best.search(&board, Limit::depth(1)).unwrap();
                assert_eq!(found.proven, Some(Verdict::Win), "{board:?}");
                found.best
            } else {
                let pits = board.typed::<Sowing<V>>().position();
                let keeps = |&pit: &_| {
                    final_lead(&game.play(pits, pit), Side::Second)
                        == final_lead(pits, Side::Second)
                };
                let moves = Vec::from_iter(game.moves(pits).filter(keeps));
                game.format_move(pits, *random.pick(&moves).unwrap())
            };
            board.push(&played).unwrap();
        }
        assert_eq!(board.result(), Some(Outcome::Win(Side::First)), "{board:?}");
        longest = longest.max(board.moves().len());
    }
    assert!(longest > if V::CAN_REPEAT { 20 } else { 10 }, "{} {longest}", game.spec());
}

#[test]
fn best_collects_what_the_tables_promise() {
    collect(Sowing(Awari));
    collect(Sowing(Bohnenspiel));
    collect(Sowing(Kalah::new(None).unwrap()));
}
