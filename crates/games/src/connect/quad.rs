//! Four bitboards that are worked on at once, such as one for each direction of a line.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, Shl, Shr};

use sowstone_core::bits::Bits;

const MOST_WORDS: usize = 6;

/// A shift for each of the four, from 1 to 63.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    within: [u64; 4],
    /// The opposite shift, for the bits that cross into the next word.
    across: [u64; 4],
}

impl Steps {
    pub(super) fn new(steps: [u32; 4]) -> Self {
        Self { within: steps.map(u64::from), across: steps.map(|step| (64 - step).into()) }
    }
}

/// For each word of `B`, that word of all four bitboards. Each such row is one vector, so a shift
/// takes three instructions a word however far each bitboard goes.
#[derive(Clone, Copy)]
pub(super) struct Quad<B>([[u64; 4]; MOST_WORDS], PhantomData<B>);

impl<B: Bits> Quad<B> {
    const WORDS: usize = B::CAPACITY as usize / 64;

    #[inline(always)]
    fn from_fn(word: impl Fn(usize, usize) -> u64) -> Self {
        const { assert!(Self::WORDS <= MOST_WORDS) };
        // Written out, since a loop would be unrolled too late for the words to stay in registers.
        macro_rules! rows {
            ($($at:literal)*) => {[$(match $at < Self::WORDS {
                true => [word($at, 0), word($at, 1), word($at, 2), word($at, 3)],
                false => [0; 4],
            }),*]};
        }
        Self(rows!(0 1 2 3 4 5), PhantomData)
    }

    /// Is 0 beyond either end of the bitboard.
    #[inline(always)]
    fn word(&self, at: usize, lane: usize) -> u64 {
        if at < Self::WORDS { self.0[at][lane] } else { 0 }
    }

    #[inline(always)]
    pub(super) fn of(boards: [B; 4]) -> Self {
        Self::from_fn(|at, lane| boards[lane].word(at))
    }

    #[inline(always)]
    pub(super) fn all(cells: B) -> Self {
        Self::from_fn(|at, _| cells.word(at))
    }

    /// The 32 cells of each bitboard from `first` up.
    #[inline(always)]
    pub(super) fn windows(&self, first: u32) -> [u32; 4] {
        let (at, bits) = (first as usize / 64 % Self::WORDS, first % 64);
        let (low, high) = (self.0[at], self.0.get(at + 1).unwrap_or(&[0; 4]));
        let window = |lane: usize| (low[lane] >> bits | high[lane] << 1 << (63 - bits)) as u32;
        [window(0), window(1), window(2), window(3)]
    }

    /// The cells that any of the four has.
    #[inline(always)]
    pub(super) fn any(self) -> B {
        let mut cells = B::EMPTY;
        for at in 0..Self::WORDS {
            let [a, b, c, d] = self.0[at];
            cells = cells | B::from_word(a | b | c | d) << (64 * at as u32);
        }
        cells
    }
}

impl<B: Bits> BitAnd for Quad<B> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::from_fn(|at, lane| self.0[at][lane] & other.0[at][lane])
    }
}

impl<B: Bits> BitOr for Quad<B> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::from_fn(|at, lane| self.0[at][lane] | other.0[at][lane])
    }
}

impl<B: Bits> Shl<Steps> for Quad<B> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, Steps { within, across }: Steps) -> Self {
        Self::from_fn(|at, lane| {
            self.0[at][lane] << within[lane] | self.word(at.wrapping_sub(1), lane) >> across[lane]
        })
    }
}

impl<B: Bits> Shr<Steps> for Quad<B> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, Steps { within, across }: Steps) -> Self {
        Self::from_fn(|at, lane| {
            self.0[at][lane] >> within[lane] | self.word(at + 1, lane) << across[lane]
        })
    }
}
