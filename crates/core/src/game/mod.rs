//! Rules, positions and notation.
//!
//! [`Game`] holds the rules of one game at one size, and [`check_rules`] tests them. [`Grid`] has
//! the notation for stones on squares.

// For the other Sowstone crates, `GameState` adds the history that a position lacks, and `DynBoard`
// is a `GameState` with its type erased, for code that only handles text.

mod board;
mod check;
mod error;
mod grid;
mod history;
mod line;
mod scene;
mod side;
mod spec;
mod state;
mod swap;
mod tensor;

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

pub use board::DynBoard;
pub use check::{ContractViolation, check_game, check_rules};
pub use error::{IllegalMove, PositionError};
pub use grid::Grid;
pub use grid::{places, split_square};
pub use history::History;
pub use line::{LineError, PositionLine, Start, position_line};
pub use scene::{Effect, Place, Scene};
pub use side::{Outcome, Side, Stores};
pub use spec::{Size, Spec, SpecError};
pub use state::GameState;
pub use swap::{SWAP, SwapState, with_swap};
pub use tensor::TensorLayout;

/// The rules of a two-player game of perfect information, at one size.
///
/// Positions are validated once, by [`parse_position`](Self::parse_position), and trusted after
/// that. Turns need not alternate. Every game must end by its own rules. Searches clone the value
/// often, so keep large tables behind an `Arc`. The module `sowstone::game` has an example.
pub trait Game: Clone + Send + Sync + 'static {
    /// All that decides the legal moves, without the history. Equal positions are a repetition.
    type Position: Copy + Eq + Debug + Send + Sync;
    /// A move. It is meaningful only together with the position it is played in.
    type Move: Copy + Eq + Debug + Send + Sync;

    /// Whether the game ends when a position occurs a second time, whatever
    /// [`outcome`](Self::outcome) says of that position.
    const ENDS_ON_REPETITION: bool = false;

    /// A lower bound on the plies in which a position can repeat. Raising it only saves time, by
    /// skipping repetition checks.
    const SHORTEST_CYCLE: u32 = 1;

    /// The full spec that names these rules, such as `konane:8x8`: one word in lower case, which
    /// the game's `Opener` has to accept.
    fn spec(&self) -> String;

    /// The position before the first move.
    fn start(&self) -> Self::Position;

    /// Whose turn it is, or would be if the game were not over.
    fn side_to_move(&self, position: &Self::Position) -> Side;

    /// The result, if the position alone shows that the game is over.
    fn outcome(&self, position: &Self::Position) -> Option<Outcome>;

    /// The legal moves of a position with no [`outcome`](Self::outcome): at least one, so a pass
    /// is a move, and always in the same order.
    fn moves(&self, position: &Self::Position) -> impl Iterator<Item = Self::Move>;

    /// How many [`moves`](Self::moves) there are.
    fn move_count(&self, position: &Self::Position) -> usize {
        self.moves(position).count()
    }

    /// The position after a legal move.
    fn play(&self, position: &Self::Position, legal: Self::Move) -> Self::Position;

    /// A well-mixed hash of the whole position, side to move included, such as [`key_of`] gives.
    fn key(&self, position: &Self::Position) -> u64;

    /// A key that a position shares with its mirror images, by which opening books find it. It need
    /// not be fast.
    fn canonical_key(&self, position: &Self::Position) -> u64 {
        self.likeness(position)
    }

    /// Positions that have the same value by a symmetry of the rules. A proof file holds only one.
    #[doc(hidden)]
    fn mirror_images(&self, _position: &Self::Position) -> Vec<Self::Position> {
        Vec::new()
    }

    /// The first release's name for [`canonical_key`](Self::canonical_key).
    #[doc(hidden)]
    fn likeness(&self, position: &Self::Position) -> u64 {
        self.key(position)
    }

    /// The result when `position` comes up a second time and that ends the game.
    fn repetition_outcome(&self, _position: &Self::Position) -> Outcome {
        Outcome::Draw
    }

    /// False if `before`, which is any number of moves earlier, can never come up again from
    /// `after`, as when something has been captured.
    fn is_reversible(&self, _before: &Self::Position, _after: &Self::Position) -> bool {
        true
    }

    /// For games won on points: both sides' points if the game stops here. If the position has an
    /// outcome or has `repeated`, they include what the rules award at the end.
    fn stores(&self, _position: &Self::Position, _repeated: bool) -> Option<Stores> {
        None
    }

    /// Reads and validates a `fen`, which may be of a finished game. It must not panic on any text.
    fn parse_position(&self, fen: &str) -> Result<Self::Position, PositionError>;

    /// Writes a `fen`: one line with single spaces, and without `#` or the word `moves`.
    fn format_position(&self, position: &Self::Position) -> String;

    /// Reads one move for a position with no outcome, and returns it only if it is legal. It
    /// should ignore case, and must not panic on any text.
    fn parse_move(&self, position: &Self::Position, text: &str) -> Result<Self::Move, IllegalMove>;

    /// Writes a legal move as one word that has none of `, : = # ( )` and is not a protocol
    /// keyword.
    fn format_move(&self, position: &Self::Position, legal: Self::Move) -> String;

    /// Whether every character of `word` is a move of its own, as in `4453`.
    fn is_run_of_moves(&self, _word: &str) -> bool {
        false
    }

    /// The position drawn for a terminal.
    fn diagram(&self, position: &Self::Position) -> String {
        self.format_position(position)
    }

    /// The position as a picture for the browser, which otherwise shows the diagram.
    fn scene(&self, _position: &Self::Position) -> Option<Scene> {
        None
    }

    /// What a legal move does to the [`scene`](Self::scene), step by step. The browser shows a move
    /// with no effects as a button.
    fn effects(&self, _position: &Self::Position, _legal: Self::Move) -> Vec<Effect> {
        Vec::new()
    }

    /// The same position with the other side to move, if the game has extra turns that the pie rule
    /// takes from its first move.
    #[doc(hidden)]
    fn without_extra_turn(&self, _position: &Self::Position) -> Option<Self::Position> {
        None
    }

    /// The shapes of the game's arrays for learning, if it has the two methods below.
    #[doc(hidden)]
    fn tensor_layout(&self) -> Option<TensorLayout> {
        None
    }

    /// A legal move's place in an action mask. It means the same move in every position.
    #[doc(hidden)]
    fn action_index(&self, _legal: Self::Move) -> usize {
        0
    }

    /// Writes the position as `side` sees it. `out` starts as zeros.
    #[doc(hidden)]
    fn write_observation(&self, _position: &Self::Position, _side: Side, _out: &mut [i16]) {}
}

/// A [`Game::key`] for any position that can be hashed. It is the same in every run.
///
/// ```
/// # use sowstone_core::game::{Side, key_of};
/// assert_ne!(key_of(&(7u64, Side::First)), key_of(&(7u64, Side::Second)));
/// ```
#[inline]
pub fn key_of(position: &impl Hash) -> u64 {
    let mut mixer = crate::hash::Mixer::default();
    position.hash(&mut mixer);
    mixer.finish()
}
