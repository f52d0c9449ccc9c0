//! What Sowstone needs of the operating system: files, lines of text, large tables and threads.
//!
//! This crate is internal, and may change in any version. Only `sowstone` has a stable API.

pub mod capacity;
pub mod encoding;
pub mod files;
pub mod invocation;
pub mod lines;
pub mod memory;
pub mod threads;
