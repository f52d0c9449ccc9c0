//! Why a move or a position is refused.

use thiserror::Error;

use super::Size;

/// The rule that a move breaks.
///
/// ```
/// # use sowstone_core::game::IllegalMove;
/// let cause = IllegalMove::Notation { expected: "a square, such as d5" };
/// assert_eq!(cause.to_string(), "a move here is a square, such as d5");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug, Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message says what it means")]
pub enum IllegalMove {
    #[error("the game is over")]
    GameOver,
    #[error("a move here is {expected}")]
    Notation { expected: &'static str },
    #[error("it is off the board")]
    OffBoard,
    #[error("the column is full")]
    ColumnFull,
    #[error("the mover has no stone there")]
    NotOwnStone,
    #[error("the first stone is removed from a corner or the middle")]
    NotCornerOrMiddle,
    #[error("the second stone is removed next to the hole")]
    NotNextToHole,
    #[error("a jump goes in a straight line along a row or a column")]
    NotStraight,
    #[error("each hop must pass over one enemy stone")]
    NothingToJump,
    #[error("each hop must land on an empty square")]
    LandingTaken,
    #[error("the pit is the other side's")]
    OpponentsPit,
    #[error("the pit is empty")]
    EmptyPit,
    #[error("it leaves the other side without seeds")]
    Starves,
    #[error("both skips are used up")]
    NoSkipLeft,
    #[error("the other side has just skipped")]
    SkipAfterSkip,
    #[error("only the answer to the game's first move may be swap")]
    NoSwap,
    /// A rule of a game that the variants above do not cover.
    #[error("{0}")]
    Other(&'static str),
}

/// What is wrong with a `fen`.
#[derive(Clone, PartialEq, Eq, Debug, Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message says what it means")]
pub enum PositionError {
    #[error("a position is {expected}")]
    Notation { expected: &'static str },
    #[error("it has {found} rows, but the board is {size}")]
    RowCount { found: usize, size: Size },
    #[error("row {row} from the top has {found} cells, but the board is {size}")]
    RowLength { row: usize, found: usize, size: Size },
    #[error("pits and stores hold {found} seeds, but this game has {expected}")]
    SeedCount { found: u64, expected: u32 },
    /// No game can reach the position, for the reason given.
    #[error("{0}")]
    Impossible(&'static str),
}
