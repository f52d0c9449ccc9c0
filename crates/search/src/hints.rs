//! What a game may tell the tuned search to make it faster. None of it changes a proven result.

use sowstone_core::game::{Game, Side};

/// The result of an unfinished position, as far as it is known without a search.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum StaticResult {
    /// The result is not known.
    Open,
    /// With best play the side to move wins in exactly this many plies, which is under 1,000.
    WinIn(u32),
    /// With best play the side to move loses in exactly this many plies.
    LossIn(u32),
    /// This side wins, whatever is played from here.
    Winner(Side),
}

/// Hints for the tuned search. Every one has a default, so an empty `impl` will do. The most useful
/// one to implement is [`move_code`](Self::move_code).
pub trait SearchHints: Game {
    /// One more than the highest [`move_code`](Self::move_code); at most 65,536.
    const MOVE_CODES: usize = 1 << 10;

    /// The least remaining depth at which a transposition table probe is worth its memory latency.
    const TABLE_DEPTH: u32 = 1;

    /// A number that tells a move from the others in its position. The search indexes its move
    /// ordering tables by this code, so moves that are alike in different positions should share
    /// one. The default is the move's index in the move list, which is slow and orders poorly.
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

    /// A static move-ordering score: higher is tried first. A few hundred only nudge the search's
    /// own ordering, and ±1,000,000, the limit, overrules it.
    #[inline(always)]
    fn move_order_score(&self, position: &Self::Position, legal: Self::Move) -> i32 {
        self.promise(position, legal)
    }

    /// The result of an unfinished position, if it is known without a search, such as a win in one.
    #[inline(always)]
    fn static_result(&self, position: &Self::Position) -> StaticResult {
        self.foresee(position)
    }

    /// The number of pieces in play, which decides whether to probe a tablebase. It is hidden
    /// because only built-in games have tablebases.
    #[doc(hidden)]
    #[inline(always)]
    fn pieces(&self, _position: &Self::Position) -> u32 {
        u32::MAX
    }

    /// An estimate of how many more moves the side to move will search, for time management.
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
