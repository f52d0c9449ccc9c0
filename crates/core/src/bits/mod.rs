//! Bitboards of 64, 128, 256 and 384 cells behind one trait.

mod wide;

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

pub use self::wide::{U256, U384, Wide};
use super::hash;

/// A set of cells, one bit each. Indices and shifts must be below `CAPACITY`.
pub trait Bits:
    Copy
    + Ord
    + Debug
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The number of cells.
    const CAPACITY: u32;
    /// No cell.
    const EMPTY: Self;
    /// Only the cell 0.
    const ONE: Self;

    /// The number of cells in the set (population count).
    fn count(self) -> u32;
    /// The index of the lowest cell of a set that is not empty.
    fn lowest(self) -> u32;
    /// The set without its lowest cell.
    fn without_lowest(self) -> Self;
    /// A well-mixed hash, which is the same in every run.
    fn hash(self) -> u64;
    /// The 64-bit word that holds the cells from `64 * index` up.
    fn word(self, index: usize) -> u64;
    /// Wrapping addition of the two bitboards as integers.
    fn plus(self, other: Self) -> Self;

    /// Wrapping subtraction of the two bitboards as integers.
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        !(!self).plus(other)
    }

    /// The set of only the lowest cell.
    #[inline(always)]
    fn only_lowest(self) -> Self {
        self ^ self.without_lowest()
    }

    /// The set of only the cell `index`.
    #[inline(always)]
    fn cell(index: u32) -> Self {
        debug_assert!(index < Self::CAPACITY);
        Self::ONE << index
    }

    /// Whether the set is empty.
    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// Whether the set contains the cell `index`.
    #[inline(always)]
    fn has(self, index: u32) -> bool {
        !((self >> index) & Self::ONE).is_empty()
    }

    /// The indices of the cells, lowest first.
    #[inline(always)]
    fn indices(self) -> Indices<Self> {
        Indices(self)
    }

    /// The set of the cells below 64 that `word` has.
    fn from_word(word: u64) -> Self {
        Self::from_indices(word.indices())
    }

    /// The set of these cells.
    fn from_indices(indices: impl IntoIterator<Item = u32>) -> Self {
        indices.into_iter().fold(Self::EMPTY, |set, index| set | Self::cell(index))
    }
}

/// An iterator over the cell indices of a bitboard, lowest first.
pub struct Indices<B>(B);

impl<B: Bits> Iterator for Indices<B> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if self.0.is_empty() {
            return None;
        }
        let index = self.0.lowest();
        self.0 = self.0.without_lowest();
        Some(index)
    }
}

macro_rules! native_bits {
    ($word:ty, $hash:expr) => {
        impl Bits for $word {
            const CAPACITY: u32 = <$word>::BITS;
            const EMPTY: Self = 0;
            const ONE: Self = 1;

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn lowest(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn hash(self) -> u64 {
                $hash(self)
            }

            #[inline(always)]
            fn word(self, index: usize) -> u64 {
                self.unbounded_shr(64 * index as u32) as u64
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn from_word(word: u64) -> Self {
                word.into()
            }
        }
    };
}

native_bits!(u64, hash::mix);
native_bits!(u128, |set: u128| hash::mix(set as u64 ^ hash::mix(!(set >> 64) as u64)));
