//! Rules, positions and notation.
//!
//! [`Game`] holds the rules of one game at one size. [`GameState`] adds the history that a position
//! lacks, and [`Board`] is the same thing with its type erased, for code that only handles text.

mod board;
pub(crate) mod connect;
mod error;
mod grid;
mod history;
pub(crate) mod konane;
mod line;
mod scene;
mod side;
pub(crate) mod sowing;
mod spec;
mod state;
#[cfg(test)]
pub(crate) mod tests;

use std::fmt::Debug;

pub(crate) use board::Board;
pub use error::{IllegalMove, PositionError};
pub(crate) use history::History;
pub(crate) use line::{LineError, PositionLine, Start};
pub use scene::{Effect, Place, Scene};
pub use side::{Outcome, Side, Stores};
pub use spec::{Size, Spec, SpecError};
pub(crate) use state::GameState;

/// The rules of a two-player game of perfect information, at one size.
///
/// Positions are validated once, by [`parse_position`](Self::parse_position), and trusted after
/// that. Turns need not alternate. Every game must end by its own rules.
pub trait Game: Clone + Send + Sync + 'static {
    /// All that decides the legal moves, without the history.
    type Position: Copy + Eq + Debug + Send + Sync;
    /// A move, meaningful only beside the position it is played in.
    type Move: Copy + Eq + Debug + Send + Sync;

    /// Whether the game ends when a position comes up a second time.
    const ENDS_ON_REPETITION: bool = false;

    /// The fewest plies in which a position can come up again. A higher number only saves time.
    const SHORTEST_CYCLE: u32 = 1;

    /// The full spec that names these rules, such as `konane:8x8`.
    fn spec(&self) -> String;

    /// The position before the first move.
    fn start(&self) -> Self::Position;

    /// Whose turn it is.
    fn side_to_move(&self, position: &Self::Position) -> Side;

    /// The result, if the position alone shows that the game is over.
    fn outcome(&self, position: &Self::Position) -> Option<Outcome>;

    /// The legal moves of a position with no [`outcome`](Self::outcome): at least one, and always
    /// in the same order.
    fn moves(&self, position: &Self::Position) -> impl Iterator<Item = Self::Move>;

    /// How many [`moves`](Self::moves) there are.
    fn move_count(&self, position: &Self::Position) -> usize {
        self.moves(position).count()
    }

    /// The position after a legal move.
    fn play(&self, position: &Self::Position, legal: Self::Move) -> Self::Position;

    /// A well-mixed hash of the whole position, side to move included.
    fn key(&self, position: &Self::Position) -> u64;

    /// A key that a position shares with its mirror images. It need not be fast.
    fn likeness(&self, position: &Self::Position) -> u64 {
        self.key(position)
    }

    /// The result when `position` comes up a second time and that ends the game.
    fn repetition_outcome(&self, _position: &Self::Position) -> Outcome {
        Outcome::Draw
    }

    /// False if the move from `before` to `after` can never be undone, as with a capture.
    fn is_reversible(&self, _before: &Self::Position, _after: &Self::Position) -> bool {
        true
    }

    /// For games won on points: the count if the game stops here. It includes what the rules hand
    /// out at the end when the position has an outcome or has `repeated`.
    fn stores(&self, _position: &Self::Position, _repeated: bool) -> Option<Stores> {
        None
    }

    /// Reads and validates a `fen`.
    fn parse_position(&self, fen: &str) -> Result<Self::Position, PositionError>;

    /// Writes a `fen`.
    fn format_position(&self, position: &Self::Position) -> String;

    /// Reads one move for a position with no outcome, and returns it only if it is legal.
    fn parse_move(&self, position: &Self::Position, text: &str) -> Result<Self::Move, IllegalMove>;

    /// Writes a legal move as one word.
    fn format_move(&self, position: &Self::Position, legal: Self::Move) -> String;

    /// Whether every character of `word` is a move of its own, as in `4453`.
    fn is_run_of_moves(&self, _word: &str) -> bool {
        false
    }

    /// Whether `word` could be a solver's score, which a position line may carry after its moves.
    fn is_score(&self, _word: &str) -> bool {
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

    /// What a legal move does to the [`scene`](Self::scene), step by step.
    fn effects(&self, _position: &Self::Position, _legal: Self::Move) -> Vec<Effect> {
        Vec::new()
    }
}
