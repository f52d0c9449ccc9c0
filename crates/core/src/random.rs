//! Random seeds, and a random number generator whose output is the same in every version.

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use super::hash;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// A seed from system entropy. It has 32 bits, so it is easy to retype and exact in any JSON
    /// reader.
    pub fn fresh() -> Self {
        // The standard library seeds this hasher from the system, on every target.
        Self(RandomState::new().hash_one(0) >> 32)
    }

    /// A number stands for itself; any other text is hashed.
    pub fn from_text(text: &str) -> Self {
        Self(text.parse().unwrap_or_else(|_| hash::text(0, text)))
    }

    /// An independent seed for the part numbered `index`. It has 31 bits, to suit any engine.
    pub fn derive(self, index: u64) -> Self {
        Self(hash::combine(self.0, index) >> 33)
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: Seed) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed.0))
    }

    /// A number below `bound`. The range reduction is done here because `rand` may change its
    /// method.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A uniform number in `[0, 1)`.
    pub fn share(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_never_changes() {
        let mut random = Random::new(Seed(1));
        assert_eq!([(); 4].map(|()| random.below(1000)), [811, 747, 100, 746]);
        assert_eq!(
            (Seed(1).derive(2), Seed::from_text("stone").derive(0)),
            (Seed(67_360_173), Seed(805_568_285))
        );
    }
}
