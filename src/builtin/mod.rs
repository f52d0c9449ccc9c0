//! The rules of the built-in games.

pub(crate) mod connect;
pub(crate) mod konane;
pub(crate) mod sowing;
#[cfg(test)]
pub(crate) mod tests;
