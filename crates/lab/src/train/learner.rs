//! The training interface of the two kinds of network: layers and pattern tables.
//!
//! All sums are taken in a fixed order, so that every machine learns the same weights.

use sowstone_core::random::Random;

use super::backpropagation::Weights;
use super::layers::LayerLearner;
use super::patterns::PatternLearner;
use sowstone_engine::training::Sample;
use sowstone_search::eval::network::{Body, NetworkShape};

pub(super) trait Learner: Send {
    /// The weights and the optimiser's state, for checkpoints.
    fn numbers(&mut self) -> Box<dyn Iterator<Item = &mut f32> + '_>;

    /// Trains for one epoch. Returns the sum of the squared errors of the predicted scores.
    fn train_epoch(&mut self, examples: &[Sample], rate: f32) -> f64;

    fn body(&self) -> Body;
}

pub(super) fn untrained(shape: NetworkShape, random: &mut Random) -> Box<dyn Learner> {
    match shape {
        NetworkShape::Layers(shape) => Box::new(LayerLearner::new(shape, random)),
        NetworkShape::Patterns { pages } => Box::new(PatternLearner::new(pages)),
    }
}

/// A learner that goes on from a network's weights.
pub(super) fn from(body: &Body) -> Box<dyn Learner> {
    match body {
        Body::Layers(layers) => Box::new(LayerLearner::of(Weights::of(layers))),
        Body::Patterns(entries) => Box::new(PatternLearner::of(entries)),
    }
}

/// Quantises a weight to fixed point, where `one` stands for 1.0.
pub(super) fn scaled(weight: f32, one: i32) -> i32 {
    libm::roundf(weight * one as f32) as i32
}

#[cfg(test)]
mod tests {
    use sowstone_engine::Catalog;

    #[test]
    fn a_learner_begins_with_the_very_network_that_it_goes_on_from() {
        for spec in ["konane", "oware"] {
            let family = Catalog::default().entry(spec).unwrap().family().unwrap();
            let body = &family.network().unwrap().body;
            assert!(super::from(body).body() == *body, "{spec}");
        }
    }
}
