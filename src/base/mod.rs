//! Small tools that know nothing about games: bitboards, CPU tiers, hashing, large tables, seeded
//! randomness, threads, text and files.

pub(crate) mod bits;
pub(crate) mod capacity;
pub(crate) mod cpu;
pub(crate) mod encoding;
pub(crate) mod files;
pub(crate) mod hash;
pub(crate) mod lines;
pub(crate) mod memory;
pub(crate) mod random;
pub(crate) mod text;
pub(crate) mod threads;
