//! What is known about each game beyond its rules.

mod connect;
mod konane;
mod sowing;

use crate::eval::{Evaluation, Neutral};
use crate::search::SearchHints;

/// What agents know about a game. With the defaults they search it blindly, but correctly.
///
/// The [crate's example](crate) implements it.
pub trait DefaultEvaluation: SearchHints {
    /// The built-in evaluation.
    fn evaluation(&self) -> impl Evaluation<Self> {
        Neutral
    }
}
