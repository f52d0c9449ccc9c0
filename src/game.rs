//! Rules, positions and notation.
//!
//! [`Game`] holds the rules of one game at one size, and [`check_rules`] tests them. [`Grid`] has the
//! notation for stones on squares.

/// The first release's name for [`ContractViolation`].
#[doc(hidden)]
pub use sowstone_core::game::ContractViolation as BrokenPromise;
pub use sowstone_core::game::{
    ContractViolation, Effect, Game, Grid, IllegalMove, LineError, Outcome, Place, PositionError,
    PositionLine, Scene, Side, Size, Spec, SpecError, Start, Stores, check_rules, key_of,
};
