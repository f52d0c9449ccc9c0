//! Replaying a move's effects on a scene has to give the scene of the next position.

use proptest::prelude::*;
use sowstone_core::game::{Effect, Place, Scene, Side};
use sowstone_core::random::{Random, Seed};

use super::{any_spec, board, seeded};

/// What is on each place: its seeds, or 1 and 2 for the two sides' stones.
fn contents(scene: &Scene) -> Vec<u32> {
    match scene {
        Scene::Squares { stones, .. } | Scene::Columns { stones, .. } => {
            stones.iter().map(|stone| stone.map_or(0, |side| side as u32 + 1)).collect()
        }
        _ => scene.seeds().unwrap().to_vec(),
    }
}

fn act_out(scene: &Scene, mover: Side, effects: &[Effect]) -> Vec<u32> {
    let (mut held, has_seeds) = (contents(scene), scene.seeds().is_some());
    let stores = held.len() - 2;
    for &effect in effects {
        match effect {
            Effect::Lift { place: Place(at) } => {
                assert_ne!(std::mem::take(&mut held[at as usize]), 0)
            }
            Effect::Drop { place: Place(at) } => {
                held[at as usize] += if has_seeds { 1 } else { mover as u32 + 1 }
            }
            Effect::Capture { place: Place(at), by } => {
                let taken = std::mem::take(&mut held[at as usize]);
                assert_ne!(taken, 0);
                if has_seeds {
                    held[stores + by as usize] += taken;
                }
            }
            _ => panic!("no built-in game has {effect:?}"),
        }
    }
    held
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn effects_lead_from_each_scene_to_the_next(spec in any_spec(), seed in any::<u64>()) {
        let (mut game, mut random) = (board(&spec, "startpos"), Random::new(Seed(seed)));
        while let Some(legal) = random.pick(&game.legal_moves()) {
            let (scene, mover) = (game.scene().unwrap(), game.side_to_move());
            let set_up = game.at_fen(&scene.fen(mover)).unwrap();
            prop_assert_eq!((set_up.scene().unwrap(), set_up.side_to_move()), (scene.clone(), mover));
            let shown = act_out(&scene, mover, &game.effects(legal).unwrap());
            game.play(legal).unwrap();
            let is_shared_evenly = spec == "awari" && game.has_repeated();
            prop_assert!(is_shared_evenly || shown == contents(&game.scene().unwrap()));
        }
    }
}

#[test]
fn a_won_game_shows_its_line_and_a_finished_one_its_final_count() {
    let Some(Scene::Columns { winners, .. }) = board("connect4", "1122334").scene() else {
        panic!()
    };
    assert_eq!(winners, [35, 36, 37, 38].map(Place));
    let repeated = board("oware", "fen 0-0-0-0-0-1-0-0-0-0-0-1-23-23-S moves FfAaBbCcDdEe");
    assert!(repeated.has_repeated());
    assert_eq!(contents(&repeated.scene().unwrap())[11..], [0, 24, 24]);
}
