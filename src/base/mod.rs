//! Small tools that know nothing about games: bitboards, CPU tiers, hashing, large tables, seeded
//! randomness, threads, the reading of text and the writing of files.

pub(crate) mod bits;
pub(crate) mod cpu;
pub(crate) mod files;
pub(crate) mod hash;
pub(crate) mod lines;
pub(crate) mod memory;
pub(crate) mod random;
pub(crate) mod text;
pub(crate) mod threads;
