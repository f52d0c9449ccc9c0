//! Pattern tables in floating point.
//!
//! Entries are too sparse for mini-batches, so each sample updates its entries at once, by AdaGrad
//! (Duchi, Hazan and Singer, "Adaptive Subgradient Methods for Online Learning and Stochastic
//! Optimization").

use super::learner::{Learner, scaled};
use sowstone_engine::training::{Sample, SampleInputs, sigmoid};
use sowstone_search::eval::network::{Body, CP_PER_LOGIT, ENTRY_SHIFT, PAGE};

/// The learning rate, as a multiple of the layered network's.
const HASTE: f32 = 12.0;
/// The initial value of an AdaGrad accumulator. Its excess over this decays by `MEMORY` each epoch.
const LEAST_ERRORS: f32 = 0.3;
const MEMORY: f32 = 0.99;

/// For each entry, its weight in logits and its AdaGrad accumulator of squared gradients.
pub(super) struct PatternLearner(Vec<[f32; 2]>);

impl PatternLearner {
    pub(super) fn new(pages: usize) -> Self {
        Self(vec![[0.0, LEAST_ERRORS]; pages * PAGE])
    }

    pub(super) fn of(entries: &[i16]) -> Self {
        let logits = |entry| f32::from(entry) / (CP_PER_LOGIT << ENTRY_SHIFT) as f32;
        Self(entries.iter().map(|&entry| [logits(entry), LEAST_ERRORS]).collect())
    }
}

impl Learner for PatternLearner {
    fn numbers(&mut self) -> Box<dyn Iterator<Item = &mut f32> + '_> {
        Box::new(self.0.as_flattened_mut().iter_mut())
    }

    fn train_epoch(&mut self, examples: &[Sample], rate: f32) -> f64 {
        for [_, errors] in &mut self.0 {
            *errors = LEAST_ERRORS + MEMORY * (*errors - LEAST_ERRORS);
        }
        let mut squares = 0.0;
        for Sample { inputs, worth } in examples {
            let SampleInputs::Entries(entries) = inputs else { continue };
            let error = sigmoid(entries.iter().map(|&at| self.0[at as usize][0]).sum()) - worth;
            for &at in entries {
                let [logits, errors] = &mut self.0[at as usize];
                *errors += error * error;
                *logits -= HASTE * rate * error / errors.sqrt();
            }
            squares += f64::from(error * error);
        }
        squares
    }

    fn body(&self) -> Body {
        let entry = |&[logits, _]: &[f32; 2]| {
            scaled(logits, CP_PER_LOGIT << ENTRY_SHIFT).clamp(i16::MIN.into(), i16::MAX.into())
                as i16
        };
        Body::Patterns(self.0.iter().map(entry).collect())
    }
}
