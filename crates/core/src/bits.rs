//! Bitboards of 64, 128 and 256 cells behind one trait.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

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
        }
    };
}

native_bits!(u64, hash::mix);
native_bits!(u128, |set: u128| hash::mix(set as u64 ^ hash::mix(!(set >> 64) as u64)));

/// A bitboard of 256 cells: four words, the lowest first. `Ord` compares the words in that order,
/// so it is not numeric order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct U256([u64; 4]);

impl U256 {
    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        Self([word(0), word(1), word(2), word(3)])
    }
}

impl Bits for U256 {
    const CAPACITY: u32 = 256;
    const EMPTY: Self = Self([0; 4]);
    const ONE: Self = Self([1, 0, 0, 0]);

    #[inline(always)]
    fn count(self) -> u32 {
        let [a, b, c, d] = self.0;
        a.count() + b.count() + c.count() + d.count()
    }

    #[inline(always)]
    fn lowest(self) -> u32 {
        let [a, b, c, d] = self.0;
        let half = |low, high| (u128::from(high) << 64 | u128::from(low)).lowest();
        if a | b != 0 { half(a, b) } else { 128 + half(c, d) }
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        let [a, b, c, _] = self.0;
        let borrows = [true, a == 0, a | b == 0, a | b | c == 0];
        Self::from_fn(|at| self.0[at] & self.0[at].wrapping_sub(borrows[at].into()))
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        let [a, b, c, d] = self.0;
        hash::combine(hash::combine(a, b), hash::combine(c, d))
    }

    /// Returns 0 for an index out of range, which the shifts rely on.
    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let (mut sum, mut carry) = (self, 0);
        for (word, added) in sum.0.iter_mut().zip(other.0) {
            let wide = u128::from(*word) + u128::from(added) + carry;
            (*word, carry) = (wide as u64, wide >> 64);
        }
        sum
    }

    #[inline(always)]
    fn cell(index: u32) -> Self {
        debug_assert!(index < Self::CAPACITY);
        Self::from_fn(|at| u64::from(index as usize / 64 == at) << (index % 64))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        let [a, b, c, d] = self.0;
        a | b | c | d == 0
    }

    #[inline(always)]
    fn has(self, index: u32) -> bool {
        self.word(index as usize / 64).has(index % 64)
    }
}

macro_rules! word_by_word {
    ($operator:ident, $method:ident) => {
        impl $operator for U256 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|at| self.0[at].$method(other.0[at]))
            }
        }
    };
}

word_by_word!(BitAnd, bitand);
word_by_word!(BitOr, bitor);
word_by_word!(BitXor, bitxor);

impl Not for U256 {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_fn(|at| !self.0[at])
    }
}

// In both shifts the bits that cross into the next word move in two steps, since one step of 64
// places would overflow.
impl Shl<u32> for U256 {
    type Output = Self;

    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        let (words, bits) = (by as usize / 64, by % 64);
        let near =
            if words == 0 { self } else { Self::from_fn(|at| self.word(at.wrapping_sub(words))) };
        Self::from_fn(|at| near.0[at] << bits | near.word(at.wrapping_sub(1)) >> 1 >> (63 - bits))
    }
}

impl Shr<u32> for U256 {
    type Output = Self;

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        let (words, bits) = (by as usize / 64, by % 64);
        let near = if words == 0 { self } else { Self::from_fn(|at| self.word(at + words)) };
        Self::from_fn(|at| near.0[at] >> bits | near.word(at + 1) << 1 << (63 - bits))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_shifts_move_every_cell() {
        let cells = [0, 1, 63, 64, 127, 128, 200, 255];
        let set = U256::from_indices(cells);
        for by in 0..256 {
            let up: Vec<_> =
                cells.iter().map(|cell| cell + by).filter(|&cell| cell < 256).collect();
            let down: Vec<_> = cells.iter().filter_map(|cell| cell.checked_sub(by)).collect();
            assert_eq!((set << by).indices().collect::<Vec<_>>(), up);
            assert_eq!((set >> by).indices().collect::<Vec<_>>(), down);
        }
    }
}
