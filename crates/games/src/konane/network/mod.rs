//! The network's input features for Konane: the stones themselves on boards up to 8x8, and counts of
//! them on larger ones.

mod corners;
mod counts;
mod tuples;

use sowstone_core::bits::Bits;
use sowstone_search::eval::inputs::{InputFeatures, layers_of};
use sowstone_search::eval::network::layers::{Inputs, LayerShape};
use sowstone_search::eval::network::{Family, Network, NetworkShape};

use self::corners::Corners;
use self::counts::Counts;
use crate::konane::rules::{DEFAULT_SIZE, Konane, KonanePosition};

/// The quarters that get the counts, each with rows of its own.
const COUNTED_QUARTERS: u16 = 2;
const COUNTED_PHASES: u32 = 4;

const fn quartered(rows: u16, phases: u32) -> LayerShape {
    LayerShape::quartered(rows as usize, phases as usize, 1)
}

const FORMER_COUNTS: NetworkShape = NetworkShape::Layers(layers_of(counts::ROWS, 64));

static USUAL_SIZE: Family =
    family!("konane-8x8", quartered(corners::ROWS, corners::PHASES), "../data/")
        .formerly(tuples::SHAPE);
static ANY_SIZE: Family = family!(
    "konane",
    quartered(corners::ROWS + COUNTED_QUARTERS * counts::ROWS, corners::PHASES + COUNTED_PHASES),
    "../data/"
)
.formerly(FORMER_COUNTS);

#[derive(Clone)]
pub struct KonaneInputs<B> {
    corners: Option<Corners>,
    counts: Counts<B>,
    is_usual: bool,
    is_former: bool,
}

impl<B: Bits> InputFeatures<Konane<B>> for KonaneInputs<B> {
    fn new(game: &Konane<B>) -> Self {
        Self {
            corners: Corners::new(game.size()),
            counts: Counts::new(game),
            is_usual: game.size() == DEFAULT_SIZE,
            is_former: false,
        }
    }

    fn family(&self) -> Option<&'static Family> {
        Some(if self.is_usual { &USUAL_SIZE } else { &ANY_SIZE })
    }

    fn for_network(self, network: &Network) -> Self {
        let is_former = network.has(FORMER_COUNTS);
        Self { corners: self.corners.filter(|_| !is_former), is_former, ..self }
    }

    #[inline(always)]
    fn layer_inputs(&self, game: &Konane<B>, position: &KonanePosition<B>, inputs: &mut Inputs) {
        if let Some(corners) = self.corners.as_ref().filter(|_| B::CAPACITY == u64::BITS) {
            return corners.write(position.stones.word(0), position.mover, inputs);
        }
        let (phase, pairs) = self.counts.of(game, position);
        if self.is_former {
            return inputs.begin(phase, 0).add(pairs, counts::CHOICES);
        }
        let mut inputs = inputs.begin(corners::PHASES + phase, 0);
        for quarter in 0..COUNTED_QUARTERS {
            let first = corners::ROWS + quarter * counts::ROWS;
            let rows: [u16; counts::PAIRS] =
                std::array::from_fn(|at| first + at as u16 * counts::CHOICES + pairs[at]);
            inputs.add_whole_quarter(quarter.into(), rows);
        }
    }

    #[inline(always)]
    fn patterns(&self, position: &KonanePosition<B>, show: impl FnMut(usize, u16)) {
        if B::CAPACITY == u64::BITS {
            tuples::show_all(position.stones.word(0), position.mover, show);
        }
    }
}
