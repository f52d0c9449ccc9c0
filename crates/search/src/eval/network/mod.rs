//! The learned evaluations. They use only integer arithmetic, so every machine gives the same
//! estimate.
//!
//! The networks that are trained are neural networks ([`layers`]). A user's older one may be an n-tuple
//! network: pattern tables whose entries are summed (Lucas, "Learning to Play Othello with N-Tuple
//! Systems").

mod file;
pub mod layers;
mod rows;
mod simd;

use std::sync::{Arc, OnceLock};

pub use file::{BadNetwork, MAGIC};

use self::layers::{Inputs, LayerShape, Layers};
use super::inputs::InputFeatures;
use sowstone_core::cpu::InstructionSet;
use sowstone_core::game::Game;

/// The logistic scale: an estimate of this many cp means winning odds of e to 1.
pub const CP_PER_LOGIT: i32 = 250;
/// Pattern table entries are fixed point: cp with this many fraction bits.
const ENTRY_SHIFT: u32 = 4;
/// The entries in one page of the pattern tables, so that any `u16` is a valid index.
const PAGE: usize = 1 << u16::BITS;

#[derive(Clone, Copy)]
pub enum NetworkShape {
    Layers(LayerShape),
    Patterns { pages: usize },
}

/// The networks that take the same inputs.
pub struct Family {
    pub name: &'static str,
    /// The width and the shift are for a newly trained network. A loaded one may have others.
    pub shape: LayerShape,
    /// The shape of users' networks that take the family's former inputs.
    former: Option<NetworkShape>,
    pub shipped: &'static [u8],
    opened: OnceLock<Arc<Network>>,
}

impl Family {
    pub const fn new(name: &'static str, shape: LayerShape, shipped: &'static [u8]) -> Self {
        Self { name, shape, former: None, shipped, opened: OnceLock::new() }
    }

    pub const fn formerly(mut self, shape: NetworkShape) -> Self {
        self.former = Some(shape);
        self
    }

    /// The weights of `network`, unless it takes the former inputs.
    pub fn current_layers<'a>(&self, network: &'a Network) -> Option<&'a Layers> {
        match &network.body {
            Body::Layers(layers) if layers.shape.can_replace(self.shape) => Some(layers),
            _ => None,
        }
    }

    /// The family's built-in network, parsed on first use.
    pub fn network(&self) -> Option<Arc<Network>> {
        self.opened.get().cloned().or_else(|| {
            self.supply(self.shipped).ok()?;
            self.opened.get().cloned()
        })
    }

    /// Gives the family its network as a file, where that is not built in.
    pub fn supply(&self, bytes: &[u8]) -> Result<(), BadNetwork> {
        let network = Some(Network::parse(bytes)?).filter(|found| found.is_of(self));
        let _ = self.opened.set(Arc::new(network.ok_or(BadNetwork::Damaged)?));
        Ok(())
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Network {
    pub family: String,
    pub body: Body,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Body {
    Layers(Layers),
    Patterns(Vec<i16>),
}

impl Network {
    pub fn is_of(&self, family: &Family) -> bool {
        let mut shapes = [NetworkShape::Layers(family.shape)].into_iter().chain(family.former);
        self.family == family.name && shapes.any(|shape| self.has(shape))
    }

    /// Whether it takes the inputs that a network of `shape` takes.
    pub fn has(&self, shape: NetworkShape) -> bool {
        match (&self.body, shape) {
            (Body::Layers(it), NetworkShape::Layers(shape)) => it.shape.can_replace(shape),
            (Body::Patterns(entries), NetworkShape::Patterns { pages }) => {
                entries.len() == pages * PAGE
            }
            _ => false,
        }
    }

    /// The evaluation in cp for the side to move. `input_features` must be of the network's family.
    #[inline(always)]
    pub fn estimate<G: Game>(
        &self,
        input_features: &impl InputFeatures<G>,
        game: &G,
        position: &G::Position,
    ) -> i32 {
        match &self.body {
            Body::Layers(layers) => {
                let mut inputs = Inputs::NONE;
                input_features.layer_inputs(game, position, &mut inputs);
                let [residual] = layers.infer(InstructionSet::best(), &inputs);
                i32::from(inputs.guess) + residual
            }
            Body::Patterns(entries) => {
                let (pages, mut sum) = (entries.as_chunks::<PAGE>().0, 0);
                input_features.patterns(
                    position,
                    #[inline(always)]
                    |page, index| sum += i32::from(pages[page][usize::from(index)]),
                );
                sum >> ENTRY_SHIFT
            }
        }
    }
}
