//! The input features of the networks. Users' networks have to go on working, so a game that gets new
//! features keeps its former ones, and tells the two apart by a network's shape.

use super::network::layers::{Inputs, LayerShape};
use super::network::{Family, Network};
use sowstone_core::game::Game;

pub trait InputFeatures<G: Game>: Clone + Send + Sync + 'static {
    fn new(game: &G) -> Self;

    fn family(&self) -> Option<&'static Family>;

    /// The features that `network`, which is of the family, was trained on.
    fn for_network(self, _network: &Network) -> Self {
        self
    }

    /// Writes the inputs of a layered network, for an unfinished position, from the mover's point of view.
    fn layer_inputs(&self, game: &G, position: &G::Position, inputs: &mut Inputs);

    /// The inputs of an n-tuple network: calls `show` with the page and index of each active entry.
    #[inline(always)]
    fn patterns(&self, _position: &G::Position, _show: impl FnMut(usize, u16)) {}
}

/// For a game without a network.
#[derive(Clone)]
pub struct NoInputs;

impl<G: Game> InputFeatures<G> for NoInputs {
    fn new(_: &G) -> Self {
        Self
    }

    fn family(&self) -> Option<&'static Family> {
        None
    }

    fn layer_inputs(&self, _: &G, _: &G::Position, _: &mut Inputs) {}
}

/// Encodes both sides' counts as one input, with `choices` values for each count. The lead matters
/// most, so if a count is too large, both are reduced by the same amount.
#[inline(always)]
pub fn count_pair(own: u16, other: u16, choices: u16) -> u16 {
    let excess = own.max(other).saturating_sub(choices - 1);
    own.saturating_sub(excess) * choices + other.saturating_sub(excess)
}

pub const fn layers_of(rows: u16, width: usize) -> LayerShape {
    LayerShape::plain(rows as usize, width)
}
