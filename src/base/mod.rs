//! Small tools that know nothing about games: bitboards, CPU tiers, hashing, large tables, seeded
//! randomness and the reading of text.

pub(crate) mod bits;
pub(crate) mod cpu;
pub(crate) mod hash;
pub(crate) mod lines;
pub(crate) mod memory;
pub(crate) mod random;
pub(crate) mod text;
