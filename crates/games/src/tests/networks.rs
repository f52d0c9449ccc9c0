//! The built-in networks, and their input features, on random games.

use std::collections::HashMap;

use sowstone_core::bits::{Bits, U256, U384};
use sowstone_core::cpu::InstructionSet;
use sowstone_core::game::{Game, GameState, Size};
use sowstone_core::hash::{self, checksum};
use sowstone_core::random::{Random, Seed};

use crate::PublishedFeatures;
use crate::connect::rules::Connect;
use crate::konane::rules::{Konane, KonanePosition, Symmetry};
use crate::konane::solver::cost_inputs::{self, CostInputs, PROOF_COST};
use crate::sowing::any_kalah::AnyKalah;
use crate::sowing::rules::{Awari, Bohnenspiel, Kalah, McGill, Oware, Sowing};
use sowstone_search::eval::features::Features;
use sowstone_search::eval::inputs::InputFeatures;
use sowstone_search::eval::network::layers::{
    Inputs, LayerShape, Layers, Line, MOST_OUTPUTS, Rows, UNITS,
};
use sowstone_search::eval::network::{Body, Network};

const fn size(width: u32, height: u32) -> Size {
    Size { width, height }
}

fn unfinished_positions<G: Game>(game: &G) -> Vec<G::Position> {
    let (mut random, mut positions) = (Random::new(Seed(2)), Vec::new());
    for _ in 0..10 {
        let mut state = GameState::at_start(game.clone());
        while let Some(&legal) = random.pick(&state.moves()) {
            positions.push(state.make(legal));
        }
    }
    positions
}

fn check<G: Game>(game: G)
where
    PublishedFeatures: Features<G>,
{
    let input_features = <PublishedFeatures as Features<G>>::Inputs::new(&game);
    let family = input_features.family().unwrap();
    let network = family.network().expect(family.name);
    assert!(Network::parse(&network.to_bytes()).as_ref() == Ok(&*network));
    assert_fit(&game, &network);
}

fn assert_fit<G: Game>(game: &G, network: &Network)
where
    PublishedFeatures: Features<G>,
{
    let input_features = <PublishedFeatures as Features<G>>::Inputs::new(game);
    let layers = input_features.family().unwrap().current_layers(network).unwrap();
    for position in unfinished_positions(game) {
        let mut inputs = Inputs::NONE;
        input_features.layer_inputs(game, &position, &mut inputs);
        assert!(layers.shape.accumulators > 1 || inputs.offered() == layers.shape.rows);
        assert_all_agree(layers, &inputs);
    }
}

fn assert_all_agree(layers: &Layers, inputs: &Inputs) {
    let outputs = |set| layers.infer::<MOST_OUTPUTS>(set, inputs);
    for set in InstructionSet::all() {
        assert_eq!(outputs(set), outputs(InstructionSet::Baseline), "{set:?}");
    }
}

/// A network of random bytes. `heading` ends its first line.
fn any_network(heading: &str, length: usize, random: &mut Random) -> Network {
    let mut bytes = format!("sowstone-network {heading}\n").into_bytes();
    bytes.extend((0..length).map(|_| random.below(256) as u8));
    bytes.extend(checksum(&bytes).to_le_bytes());
    Network::parse(&bytes).unwrap()
}

/// Random weights of format 1.
fn any_layers(family: &str, rows: usize, width: usize, random: &mut Random) -> Network {
    let length = 2 * rows * width + 4 * (UNITS * (width + 8) + 4);
    any_network(&format!("1 {family} layers {rows} {width}"), length, random)
}

/// A hash of what `network` makes of some random games.
fn fingerprint<G: Game>(game: G, network: &Network) -> u64
where
    PublishedFeatures: Features<G>,
{
    let input_features = <PublishedFeatures as Features<G>>::Inputs::new(&game);
    assert!(network.is_of(input_features.family().unwrap()));
    let input_features = input_features.for_network(network);
    let estimate = |position| network.estimate(&input_features, &game, &position) as u64;
    unfinished_positions(&game).into_iter().map(estimate).fold(0, hash::combine) >> 40
}

#[test]
fn every_game_has_a_network_that_all_instruction_sets_agree_on() {
    check(Konane::<u64>::new(size(8, 8)).unwrap());
    check(Konane::<u64>::new(size(16, 4)).unwrap());
    check(Konane::<u64>::new(size(1, 2)).unwrap());
    check(Konane::<U256>::new(size(16, 16)).unwrap());
    check(Konane::<U384>::new(size(18, 18)).unwrap());
    check(Connect::<u64>::new(size(7, 6), 4).unwrap());
    check(Connect::<u64>::new(size(2, 1), 2).unwrap());
    check(Connect::<u64>::new(size(1, 15), 15).unwrap());
    check(Connect::<U256>::new(size(15, 15), 9).unwrap());
    check(Sowing(Oware));
    check(Sowing(Awari));
    check(Sowing(Bohnenspiel));
    check(McGill);
    check(AnyKalah::new(size(8, 12), true).unwrap());
    check(AnyKalah::new(size(2, 12), false).unwrap());
    check(Sowing(Kalah::new(Some(size(6, 6))).unwrap()));
}

#[test]
fn all_instruction_sets_agree_on_any_weights_of_any_width() {
    let mut random = Random::new(Seed(3));
    for width in [64, 128, 192, 256] {
        assert_fit(&McGill, &any_layers("bohnenspiel-mcgill", 624, width, &mut random));
    }
}

#[test]
fn rows_of_bytes_give_what_the_same_rows_of_words_give() {
    let mut random = Random::new(Seed(5));
    for width in [64, 128, 192, 256] {
        let heading = format!("2 bohnenspiel-mcgill layers 624 {width} 1 0 4 1 1");
        let length = 624 * width + 4 * (UNITS * (width + 8) + 4);
        let narrow = any_network(&heading, length, &mut random);
        assert_fit(&McGill, &narrow);
        let mut wide = narrow.clone();
        let Body::Layers(Layers { rows, .. }) = &mut wide.body else { panic!("it has no layers") };
        assert!(matches!(rows, Rows::Narrow(_)));
        *rows = Rows::Wide(rows.to_blocks().into_iter().map(Line).collect());
        assert_eq!(fingerprint(McGill, &narrow), fingerprint(McGill, &wide));
    }
}

#[test]
fn networks_for_the_former_inputs_give_the_estimates_that_they_gave() {
    let random = &mut Random::new(Seed(5));
    let tuples = any_network("1 konane-8x8 patterns 12", 24 << 16, random);
    let konane = any_layers("konane", 3072, 64, random);
    let connect = any_layers("connect", 1120, 64, random);
    let [oware, bohnenspiel] = ["oware", "bohnenspiel"].map(|it| any_layers(it, 624, 128, random));
    let found = [
        fingerprint(Konane::<u64>::new(size(8, 8)).unwrap(), &tuples),
        fingerprint(Konane::<u64>::new(size(7, 6)).unwrap(), &konane),
        fingerprint(Konane::<u128>::new(size(10, 10)).unwrap(), &konane),
        fingerprint(Connect::<u64>::new(size(7, 6), 4).unwrap(), &connect),
        fingerprint(Connect::<u128>::new(size(9, 9), 5).unwrap(), &connect),
        fingerprint(Sowing(Awari), &oware),
        fingerprint(Sowing(Bohnenspiel), &bohnenspiel),
    ];
    assert_eq!(found, [11567985, 9980228, 2699583, 12830830, 10469247, 9179767, 9559863]);
}

#[test]
fn all_instruction_sets_agree_on_any_weights_for_quarters() {
    let (LayerShape { rows, phases, .. }, mut random) = (cost_inputs::SHAPE, Random::new(Seed(4)));
    for (width, shift, bytes, side) in [(32, 2, 1, 8), (32, 0, 2, 5), (64, 7, 2, 7)] {
        let length = bytes * rows * width + phases * (UNITS * (4 * width + 16) + 12);
        let sizes = format!("{rows} {width} 4 {shift} {phases} 3 {bytes}");
        let network =
            any_network(&format!("2 konane-proof-cost layers {sizes}"), length, &mut random);
        let Body::Layers(layers) = &network.body else { panic!("it has no layers") };
        let inputs = CostInputs::new(Konane::<u64>::new(size(side, side)).unwrap());
        for position in unfinished_positions(&inputs.game) {
            assert_all_agree(layers, &inputs.of(&position));
        }
    }
}

#[test]
fn the_solver_has_its_network() {
    assert!(PROOF_COST.network().is_some());
}

#[test]
fn all_images_of_a_konane_position_show_the_same_corners() {
    for game in [size(8, 8), size(7, 7), size(6, 5), size(3, 8)] {
        let game = Konane::<u64>::new(game).unwrap();
        let input_features = <PublishedFeatures as Features<Konane<u64>>>::Inputs::new(&game);
        let corners = |position| {
            let mut inputs = Inputs::NONE;
            input_features.layer_inputs(&game, &position, &mut inputs);
            [0, 1, 2, 3].map(|corner| inputs.quarter_rows(corner).to_vec())
        };
        let sorted = |position| {
            let mut corners = corners(position);
            corners.iter_mut().for_each(|rows| rows.sort_unstable());
            corners.sort();
            corners
        };
        for position @ KonanePosition { stones, mover } in unfinished_positions(&game) {
            assert_ne!(corners(position), corners(position.passed()));
            for turn in Symmetry::all(game.size()) {
                let mover = if turn.swaps_sides() { !mover } else { mover };
                let image = KonanePosition { stones: turn.image(stones.indices()), mover };
                assert_eq!(sorted(image), sorted(position));
            }
        }
    }
}

fn assert_no_two_inputs_share_a_row<G: Game>(game: G)
where
    PublishedFeatures: Features<G>,
{
    let input_features = <PublishedFeatures as Features<G>>::Inputs::new(&game);
    let mut owners = HashMap::new();
    for position in unfinished_positions(&game) {
        let mut inputs = Inputs::NONE;
        input_features.layer_inputs(&game, &position, &mut inputs);
        for (input, &row) in inputs.shared_rows().iter().enumerate() {
            assert_eq!(*owners.entry(row).or_insert(input), input);
        }
    }
}

#[test]
fn each_pit_has_weights_of_its_own() {
    assert_no_two_inputs_share_a_row(Sowing(Oware));
    assert_no_two_inputs_share_a_row(Sowing(Bohnenspiel));
}

/// The program is to stay under 30 MB with them.
#[test]
fn the_built_in_networks_take_less_than_twelve_megabytes() {
    let folder = |game| format!("{}/src/{game}/data", env!("CARGO_MANIFEST_DIR"));
    let folders =
        ["konane", "connect", "sowing"].map(|game| std::fs::read_dir(folder(game)).unwrap());
    let files = folders.into_iter().flatten().map(Result::unwrap);
    let networks = files.filter(|file| file.path().extension().is_some_and(|it| it == "network"));
    let bytes: u64 = networks.map(|file| file.metadata().unwrap().len()).sum();
    assert!((1..12_000_000).contains(&bytes), "{bytes}");
}
