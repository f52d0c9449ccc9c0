//! What a game may tell the tuned search to make it faster. None of it changes a proven result.

use sowstone_core::game::{Game, Side};

/// What is certain of an unfinished position without searching it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum StaticResult {
    /// Nothing.
    Open,
    /// With best play the side to move wins in exactly this many plies, which is under 1,000.
    WinIn(u32),
    /// With best play it loses in exactly this many plies.
    LossIn(u32),
    /// This side wins, whatever is played from here.
    Winner(Side),
}

/// Hints for the tuned search. Every one has a default, so an empty `impl` will do.
/// The one that pays first is [`move_code`](Self::move_code).
pub trait SearchHints: Game {
    /// One more than the highest [`move_code`](Self::move_code); at most 65,536.
    const MOVE_CODES: usize = 1 << 10;

    /// The least depth at which a look in the transposition table pays for its wait.
    const TABLE_DEPTH: u32 = 1;

    /// A number that tells a move from the others in its position. The search remembers good moves
    /// by it, so moves that are alike in different positions should share a code. The default is
    /// the move's place in the list, which is slow and says little.
    fn move_code(&self, position: &Self::Position, legal: Self::Move) -> u16 {
        self.moves(position).take_while(|&listed| listed != legal).count() as u16
    }

    /// The candidate that has this code, if there is one. The code may come from any position.
    #[inline(always)]
    fn decode(&self, position: &Self::Position, code: u16) -> Option<Self::Move> {
        self.candidates(position).find(|&legal| self.move_code(position, legal) == code)
    }

    /// The moves worth trying. A best move must be among them, even if all lose.
    #[inline(always)]
    fn candidates(&self, position: &Self::Position) -> impl Iterator<Item = Self::Move> {
        self.moves(position)
    }

    /// How good a move looks before it is made. Higher is tried first. A few hundred nudge the
    /// order that the search would choose, and a million, the most either way, overrules it.
    #[inline(always)]
    fn move_order_score(&self, position: &Self::Position, legal: Self::Move) -> i32 {
        self.promise(position, legal)
    }

    /// What is certain of an unfinished position without a search, such as a win in one move.
    #[inline(always)]
    fn static_result(&self, position: &Self::Position) -> StaticResult {
        self.foresee(position)
    }

    /// The pieces that are still in play. It is not for other crates, whose games have no tables.
    #[doc(hidden)]
    #[inline(always)]
    fn pieces(&self, _position: &Self::Position) -> u32 {
        u32::MAX
    }

    /// A guess at how many more moves the side to move will have to think about.
    fn moves_left(&self, _position: &Self::Position) -> u32 {
        25
    }

    /// The first release's name for [`move_order_score`](Self::move_order_score).
    #[doc(hidden)]
    #[inline(always)]
    fn promise(&self, _position: &Self::Position, _legal: Self::Move) -> i32 {
        0
    }

    /// The first release's name for [`static_result`](Self::static_result).
    #[doc(hidden)]
    #[inline(always)]
    fn foresee(&self, _position: &Self::Position) -> StaticResult {
        StaticResult::Open
    }
}
