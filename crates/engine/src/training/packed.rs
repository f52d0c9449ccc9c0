//! Labelled games at four bytes a position, from which a trainer unpacks a network's inputs.

use sowstone_core::game::{Game, Start};
use sowstone_core::hash;
use sowstone_search::eval::inputs::InputFeatures;
use sowstone_search::eval::network::layers::Inputs;
use sowstone_search::{SearchHints, StaticResult};

use super::LabelledGame;

/// A target of 1. A larger number stands for none.
const WIN: u16 = u16::MAX - 1;

pub struct Sample {
    pub inputs: Inputs,
    /// The training target: the mover's expected score, from 0 for a loss to 1 for a win.
    pub worth: f32,
}

pub struct PackedGame {
    start: Start,
    plies: Box<[Ply]>,
}

#[derive(Clone, Copy)]
struct Ply {
    target: u16,
    /// The place of the next move among the legal ones.
    choice: u16,
}

impl PackedGame {
    /// The positions that have a target.
    pub fn positions(&self) -> usize {
        self.plies.iter().filter(|ply| ply.target <= WIN).count()
    }

    /// Adds the game to a hash.
    pub fn hash(&self, so_far: u64) -> u64 {
        let word = |ply: &Ply| u64::from(ply.target) << 16 | u64::from(ply.choice);
        self.plies.iter().map(word).fold(hash::text(so_far, &self.start.to_string()), hash::combine)
    }

    /// `labelled` must be a game of `game`.
    pub(crate) fn new<G: Game>(game: &G, labelled: LabelledGame) -> Self {
        let (start, moves) = (labelled.board.line().start, labelled.board.moves());
        let mut plies = vec![Ply { target: u16::MAX, choice: 0 }; moves.len() + 1];
        let mut position = first_position(game, &start);
        for (ply, text) in plies.iter_mut().zip(moves) {
            let Ok(played) = game.parse_move(&position, text) else { break };
            ply.choice = game.moves(&position).take_while(|&legal| legal != played).count() as u16;
            position = game.play(&position, played);
        }
        labelled.visit(|board, _, target| {
            let target = target.map(|target| (target * f32::from(WIN) + 0.5) as u16);
            plies[board.moves().len()].target = target.unwrap_or(u16::MAX);
        });
        Self { start, plies: plies.into() }
    }

    pub(crate) fn unpack<G: SearchHints>(
        &self,
        game: &G,
        input_features: &impl InputFeatures<G>,
        samples: &mut Vec<Sample>,
    ) {
        let mut position = first_position(game, &self.start);
        for &Ply { target, choice } in &self.plies {
            // A search asks no network about a position whose result it sees at once.
            let is_settled = |it| matches!(it, StaticResult::WinIn(_) | StaticResult::LossIn(_));
            if target <= WIN && !is_settled(game.static_result(&position)) {
                let (mut inputs, worth) = (Inputs::NONE, f32::from(target) / f32::from(WIN));
                input_features.layer_inputs(game, &position, &mut inputs);
                samples.push(Sample { inputs, worth });
            }
            let Some(played) = game.moves(&position).nth(choice.into()) else { break };
            position = game.play(&position, played);
        }
    }
}

/// A board has accepted `start`, so it is valid.
fn first_position<G: Game>(game: &G, start: &Start) -> G::Position {
    match start {
        Start::Initial => game.start(),
        Start::Fen(fen) => game.parse_position(fen).unwrap_or(game.start()),
    }
}
