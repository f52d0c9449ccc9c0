//! Rules, positions and notation.
//!
//! [`Game`] holds the rules of one game at one size, and [`check_rules`] tests them. [`Grid`] has the
//! notation for stones on squares.

/// The first release's name for [`ContractViolation`].
#[doc(hidden)]
pub use sowstone_core::game::ContractViolation as BrokenPromise;
pub use sowstone_core::game::{
    ContractViolation, Effect, Game, Grid, IllegalMove, Outcome, Place, PositionError, Scene, Side,
    Size, Spec, SpecError, Stores, check_rules, key_of,
};
