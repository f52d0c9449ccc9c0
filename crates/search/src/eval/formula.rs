//! Weights compiled for speed: a dense array with a fixed-point factor for each feature of the
//! game, most of them 0.

use super::features::{FeatureVisitor, Ratio};
use super::weights::{Curve, Phased, Weight, Weights};
use sowstone_core::game::Side;

/// The most values that a game's built-in terms and its features can have together.
const SLOTS: usize = 64;
/// The game's own terms have the slots before this one.
pub(super) const FIRST_FEATURE: usize = 32;

/// Sums are fixed point, in cp with this many fraction bits, which is quicker than floating point.
const FRACTION_BITS: u32 = 24;
pub(super) const UNIT: f64 = (1 << FRACTION_BITS) as f64;
/// Factors are clamped to this many cp, which is beyond the range of scores and prevents overflow.
const LARGEST_FACTOR: f64 = 20_000.0;

/// Rounds a fixed-point sum to the nearest cp, halves up. It adds slightly more than a half: the
/// factors were rounded to fixed point, so a sum that should end in exactly .5 can fall just short,
/// and would otherwise round down.
#[inline(always)]
pub(super) fn rounded(sum: i64) -> i32 {
    const HALF: i64 = (1 << (FRACTION_BITS - 1)) + (1 << (FRACTION_BITS / 2));
    // Only 31 bits are kept, so that no use of the result can overflow.
    (sum.wrapping_add(HALF) << (33 - FRACTION_BITS) >> 33) as i32
}

/// A term that weights can name.
pub struct TermDefinition {
    pub name: String,
    pub meaning: String,
    /// The slots that it adds up, each with its sign.
    pub(super) parts: Vec<(usize, f64)>,
}

impl TermDefinition {
    pub fn is_builtin(&self) -> bool {
        self.parts.iter().any(|&(slot, _)| slot < FIRST_FEATURE)
    }
}

/// Collects a [`TermDefinition`] for each term of the features that it visits.
pub(super) struct TermLister {
    pub(super) words: Vec<TermDefinition>,
    pub(super) slot: usize,
}

impl TermLister {
    fn add(&mut self, name: String, meaning: String, signs: &[f64]) {
        let parts = (self.slot..SLOTS).zip(signs.iter().copied()).collect();
        self.words.push(TermDefinition { name, meaning, parts });
    }
}

impl FeatureVisitor for TermLister {
    fn count(&mut self, name: &'static str, meaning: &'static str, _: impl Fn(Side) -> u32) {
        self.add(format!("own-{name}"), format!("own {meaning}"), &[1.0]);
        self.add(format!("other-{name}"), format!("the other side's {meaning}"), &[0.0, 1.0]);
        self.add(format!("{name}-lead"), format!("the lead in {meaning}"), &[1.0, -1.0]);
        self.slot += 2;
    }

    fn single(&mut self, name: &'static str, meaning: &'static str, _: impl Fn(Side) -> Ratio) {
        self.add(name.into(), meaning.into(), &[1.0]);
        self.slot += 1;
    }
}

/// The fixed-point factors of one weighted sum, by slot.
#[derive(Clone)]
pub(super) struct Factors {
    pub(super) by_slot: [i64; SLOTS],
    pub(super) has_builtin_terms: bool,
}

impl Factors {
    pub(super) const EMPTY: Self = Self { by_slot: [0; SLOTS], has_builtin_terms: false };

    pub(super) fn add(&mut self, word: &TermDefinition, weight: f64) {
        for &(slot, sign) in &word.parts {
            self.by_slot[slot] +=
                (sign * weight.clamp(-LARGEST_FACTOR, LARGEST_FACTOR) * UNIT).round() as i64;
        }
        self.has_builtin_terms |= word.is_builtin();
    }
}

pub(super) struct Formula {
    pub(super) weights: Weights,
    /// The factors at the start of the game, scaled to cp.
    pub(super) start: Factors,
    /// For tapered weights: the change from `start` by the end of the game, for each curve in use.
    pub(super) changes: Vec<(Curve, Factors)>,
}

impl Formula {
    /// A term that is not among `words` counts for nothing.
    pub(super) fn new(weights: &Weights, words: &[TermDefinition]) -> Self {
        let mut start = Factors::EMPTY;
        let mut changes = Vec::from(
            [Curve::Linear, Curve::Sqrt, Curve::Quadratic].map(|curve| (curve, Factors::EMPTY)),
        );
        for term in &weights.terms {
            let Some(word) = words.iter().find(|word| word.name == term.name) else { continue };
            start.add(word, weights.scale * term.weight.at(0.0));
            if let Weight::Phased(Phased { start, end, curve }) = term.weight {
                changes[curve as usize].1.add(word, weights.scale * (end - start));
            }
        }
        changes.retain(|(_, factors)| factors.by_slot != Factors::EMPTY.by_slot);
        Self { weights: weights.clone(), start, changes }
    }
}

/// Computes a layer's weighted sum for one side. After inlining, each slot index is a constant.
pub(super) struct WeightedSum<'a> {
    pub(super) factors: &'a Factors,
    pub(super) side: Side,
    pub(super) slot: usize,
    pub(super) sum: i64,
}

impl WeightedSum<'_> {
    /// Adds the next slot's contribution. A factor of 0 skips computing the feature.
    #[inline(always)]
    fn add(&mut self, share: impl FnOnce(i64) -> i64) {
        let factor = self.factors.by_slot[self.slot % SLOTS];
        if factor != 0 {
            self.sum += share(factor);
        }
        self.slot += 1;
    }
}

impl FeatureVisitor for WeightedSum<'_> {
    #[inline(always)]
    fn count(&mut self, _: &'static str, _: &'static str, of: impl Fn(Side) -> u32) {
        let side = self.side;
        self.add(
            #[inline(always)]
            |factor| factor * i64::from(of(side)),
        );
        self.add(
            #[inline(always)]
            |factor| factor * i64::from(of(!side)),
        );
    }

    #[inline(always)]
    fn single(&mut self, _: &'static str, _: &'static str, of: impl Fn(Side) -> Ratio) {
        let side = self.side;
        self.add(
            #[inline(always)]
            |factor| {
                let Ratio(amount, divisor) = of(side);
                factor * i64::from(amount) / i64::from(divisor.max(1))
            },
        );
    }
}
