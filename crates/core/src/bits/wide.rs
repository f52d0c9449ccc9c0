//! Bitboards of several words.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::Bits;
use crate::hash;

/// A bitboard of four or six words, the lowest first. `Ord` compares the words in that order, so it
/// is not numeric order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Wide<const N: usize>([u64; N]);

/// A bitboard of 256 cells.
pub type U256 = Wide<4>;
/// A bitboard of 384 cells.
pub type U384 = Wide<6>;

impl<const N: usize> Wide<N> {
    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        const { assert!(N == 4 || N == 6) };
        // Written out, since a loop would be unrolled too late for the words to stay in registers.
        let mut words = [0; N];
        [words[0], words[1], words[2], words[3]] = [word(0), word(1), word(2), word(3)];
        if N > 4 {
            [words[N - 2], words[N - 1]] = [word(4), word(5)];
        }
        Self(words)
    }

    /// The words, with zeros for those that the bitboard lacks.
    #[inline(always)]
    fn six(self) -> [u64; 6] {
        [self.word(0), self.word(1), self.word(2), self.word(3), self.word(4), self.word(5)]
    }
}

impl<const N: usize> Bits for Wide<N> {
    const CAPACITY: u32 = 64 * N as u32;
    const EMPTY: Self = Self([0; N]);
    const ONE: Self = {
        let mut words = [0; N];
        words[0] = 1;
        Self(words)
    };

    #[inline(always)]
    fn count(self) -> u32 {
        let [a, b, c, d, e, f] = self.six();
        a.count() + b.count() + c.count() + d.count() + e.count() + f.count()
    }

    #[inline(always)]
    fn lowest(self) -> u32 {
        let [a, b, c, d, e, f] = self.six();
        let pair = |low, high| (u128::from(high) << 64 | u128::from(low)).lowest();
        match () {
            () if a | b != 0 => pair(a, b),
            () if N == 4 || c | d != 0 => 128 + pair(c, d),
            () => 256 + pair(e, f),
        }
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        let [a, b, c, d, e, _] = self.six();
        let borrows = [0, a, a | b, a | b | c, a | b | c | d, a | b | c | d | e];
        Self::from_fn(|at| self.0[at] & self.0[at].wrapping_sub((borrows[at] == 0).into()))
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        let [a, b, c, d, e, f] = self.six();
        let low = hash::combine(hash::combine(a, b), hash::combine(c, d));
        if N == 4 { low } else { hash::combine(low, hash::combine(e, f)) }
    }

    /// Returns 0 for an index out of range, which the shifts rely on.
    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        if index < N { self.0[index] } else { 0 }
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
    fn from_word(word: u64) -> Self {
        Self::from_fn(|at| if at == 0 { word } else { 0 })
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        let [a, b, c, d, e, f] = self.six();
        a | b | c | d | e | f == 0
    }

    #[inline(always)]
    fn has(self, index: u32) -> bool {
        self.word(index as usize / 64).has(index % 64)
    }
}

macro_rules! word_by_word {
    ($operator:ident, $method:ident) => {
        impl<const N: usize> $operator for Wide<N> {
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

impl<const N: usize> Not for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_fn(|at| !self.0[at])
    }
}

// In both shifts the bits that cross into the next word move in two steps, since one step of 64
// places would overflow.
impl<const N: usize> Shl<u32> for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        let (words, bits) = (by as usize / 64, by % 64);
        let near =
            if words == 0 { self } else { Self::from_fn(|at| self.word(at.wrapping_sub(words))) };
        Self::from_fn(|at| near.0[at] << bits | near.word(at.wrapping_sub(1)) >> 1 >> (63 - bits))
    }
}

impl<const N: usize> Shr<u32> for Wide<N> {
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

    fn check_shifts<B: Bits>() {
        let cells = [0, 1, 63, 64, 127, 128, 200, 255, B::CAPACITY - 2];
        let set = B::from_indices(cells);
        let cells = Vec::from_iter(set.indices());
        assert_eq!((cells.len(), set.count()), (9, 9));
        for by in 0..B::CAPACITY {
            let up = cells.iter().map(|cell| cell + by).filter(|&cell| cell < B::CAPACITY);
            assert!((set << by).indices().eq(up));
            assert!((set >> by).indices().eq(cells.iter().filter_map(|cell| cell.checked_sub(by))));
        }
    }

    #[test]
    fn shifts_move_every_cell() {
        check_shifts::<U256>();
        check_shifts::<U384>();
    }
}
