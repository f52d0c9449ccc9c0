//! What each game's network is told of a position. A change here outdates the networks of that
//! family, users' too, so it needs a new family name.

use super::network::layers::Inputs;
use super::network::{Family, NetworkShape};
use sowstone_core::game::Game;

pub trait InputFeatures<G: Game>: Clone + Send + Sync + 'static {
    fn new(game: &G) -> Self;

    fn family(&self) -> Option<&'static Family>;

    /// For layers. The position is unfinished, and seen from the side of the mover.
    fn layer_inputs(&self, game: &G, position: &G::Position) -> Inputs;

    /// For pattern tables. Shows the page and the index of each entry that applies.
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

    fn layer_inputs(&self, _: &G, _: &G::Position) -> Inputs {
        Inputs::new(0, 0)
    }
}

/// One value for both sides' counts. The lead matters most, so counts beyond the `choices` of
/// each lose what they have in common.
#[inline(always)]
pub fn count_pair(own: u16, other: u16, choices: u16) -> u16 {
    let excess = own.max(other).saturating_sub(choices - 1);
    own.saturating_sub(excess) * choices + other.saturating_sub(excess)
}

pub const fn layers_of(rows: u16, blocks: usize) -> NetworkShape {
    NetworkShape::Layers { rows: rows as usize, blocks }
}
