//! The two sides, and how a game can end for them.

use std::cmp::Ordering;
use std::ops::{Index, IndexMut, Not};

use serde::{Deserialize, Serialize};

/// One of the two players.
///
/// ```
/// # use sowstone_core::game::Side;
/// let stones = [10, 12];
/// assert_eq!(stones[!Side::First], 12);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Moves first: Black, `x`, South, `p1`.
    First,
    /// Moves second: White, `o`, North, `p2`.
    Second,
}

impl Side {
    /// The first, then the second.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The side-to-move key, to be XORed into a position's hash.
    #[inline(always)]
    #[doc(hidden)]
    pub fn key(self) -> u64 {
        (self as u64).wrapping_neg() & 0xa409_3822_299f_31d1
    }
}

impl Not for Side {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    #[inline(always)]
    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    #[inline(always)]
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

/// The result of a finished game.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Outcome {
    /// This side won.
    Win(Side),
    /// Neither side won.
    Draw,
}

impl Outcome {
    /// A win for the first player, one for the second, and a draw.
    pub const ALL: [Self; 3] = [Self::Win(Side::First), Self::Win(Side::Second), Self::Draw];

    /// `p1win`, `p2win` or `draw`, as in the protocol and in records.
    pub fn word(self) -> &'static str {
        match self {
            Self::Win(Side::First) => "p1win",
            Self::Win(Side::Second) => "p2win",
            Self::Draw => "draw",
        }
    }
}

/// The points of the first and of the second player.
///
/// ```
/// # use sowstone_core::game::{Outcome, Side, Stores};
/// assert_eq!(Stores([23, 25]).outcome(), Outcome::Win(Side::Second));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Stores(pub [u32; 2]);

impl Stores {
    /// How many more points `side` has than the other.
    #[inline(always)]
    pub fn lead(self, side: Side) -> i32 {
        self.0[side] as i32 - self.0[!side] as i32
    }

    /// The higher count wins.
    #[inline(always)]
    pub fn outcome(self) -> Outcome {
        match self.0[Side::First].cmp(&self.0[Side::Second]) {
            Ordering::Greater => Outcome::Win(Side::First),
            Ordering::Less => Outcome::Win(Side::Second),
            Ordering::Equal => Outcome::Draw,
        }
    }
}
