//! What a position looks like and what a move does to it, for boards that draw and animate.

use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::{Side, Size, Stores};

/// A square, cell, pit or store, by its index in a [`Scene`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub struct Place(pub u32);

/// A position as a picture. Grids are listed in reading order from the top left.
///
/// The browser's position editor turns a scene back into a `fen`, in the notation of [`Grid`] or of
/// the sowing games.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scene {
    /// Black and white stones on squares that are named from `a1` at the bottom left.
    Squares {
        /// The columns and rows.
        size: Size,
        /// Whose stone is on each square.
        stones: Vec<Option<Side>>,
    },
    /// Discs that fall down columns, which are numbered from 1.
    Columns {
        /// The columns and rows.
        size: Size,
        /// Whose disc is in each cell.
        stones: Vec<Option<Side>>,
        /// The discs that have won the game.
        winners: Vec<Place>,
    },
    /// Seeds in two rows of six pits.
    Pits {
        /// `A` to `F`, `a` to `f`, South's store and North's.
        seeds: [u32; 14],
        /// The skips that South and North have left, if the game has any.
        skips: Option<[u8; 2]>,
    },
    /// Seeds in two rows of any other number of pits.
    Rows {
        /// South's pits, North's pits, South's store and North's.
        seeds: Vec<u32>,
    },
}

/// One step of a move.
///
/// On squares, a user enters a move by choosing the place of its first step, and then that of its
/// last `Drop` if it has one. A piece has to be captured before another is dropped in its place:
///
/// ```
/// # use sowstone_core::game::{Effect, Place, Side};
/// let (from, to, by) = (Place(0), Place(1), Side::First);
/// let clobber = [Effect::Lift { place: from }, Effect::Capture { place: to, by }, Effect::Drop { place: to }];
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Effect {
    /// The mover picks up all the pieces on a place.
    Lift {
        /// The place that is emptied.
        place: Place,
    },
    /// The mover puts down one piece: a lifted one, or else a new one.
    Drop {
        /// The place that gets the piece.
        place: Place,
    },
    /// All the pieces on a place are removed, and go into a store if the game has stores.
    Capture {
        /// The place that is emptied.
        place: Place,
        /// The side that captures.
        by: Side,
    },
}

impl Place {
    /// A pit in [`Scene::Pits`]. `index` is from 0 in the direction of sowing.
    pub fn pit(owner: Side, index: u32) -> Self {
        Self(6 * owner as u32 + index)
    }

    /// A store in [`Scene::Pits`].
    pub fn store(owner: Side) -> Self {
        Self(12 + owner as u32)
    }
}

impl Scene {
    /// The `fen` of this picture in the built-in games' notation. No rule has been checked.
    pub fn fen(&self, mover: Side) -> String {
        match self {
            Self::Squares { size, stones } | Self::Columns { size, stones, .. } => {
                Grid { size: *size, cells: stones.clone(), mover }.fen()
            }
            Self::Pits { .. } | Self::Rows { .. } => {
                let seeds = self.seeds().unwrap_or_default();
                let counts: String = seeds.iter().map(|count| format!("{count}-")).collect();
                // The ply counter restarts: at 0, or at 1 if North is to move.
                let skips = match self {
                    Self::Pits { skips: Some([south, north]), .. } => {
                        format!("-{south}-{north}-0-{}", mover as u8)
                    }
                    _ => String::new(),
                };
                format!("{counts}{}{skips}", ['S', 'N'][mover])
            }
        }
    }

    /// In a sowing game of any size: South's pits, North's pits, South's store and North's.
    pub fn seeds(&self) -> Option<&[u32]> {
        match self {
            Self::Pits { seeds, .. } => Some(seeds),
            Self::Rows { seeds } => Some(seeds),
            _ => None,
        }
    }

    /// The end-of-game sweep: moves the pits' seeds into the stores if the final count includes
    /// them, and returns the captures that show this.
    pub(super) fn settle(&mut self, Stores(count): Stores) -> Vec<Effect> {
        let seeds: &mut [u32] = match self {
            Self::Pits { seeds, .. } => seeds,
            Self::Rows { seeds } => seeds,
            _ => &mut [],
        };
        let Some((pits, stores)) =
            seeds.split_last_chunk_mut().filter(|(_, stores)| **stores != count)
        else {
            return Vec::new();
        };
        let (mut sweep, length) = (Vec::new(), pits.len() / 2);
        for by in Side::BOTH {
            let row = (0..length).map(|index| length * by as usize + index);
            // An even split cannot be traced to particular pits, so it shows no captures.
            if stores[by] + row.clone().map(|at| pits[at]).sum::<u32>() == count[by] {
                let filled = row.filter(|&at| pits[at] > 0);
                sweep.extend(filled.map(|at| Effect::Capture { place: Place(at as u32), by }));
            }
        }
        pits.fill(0);
        *stores = count;
        sweep
    }
}
