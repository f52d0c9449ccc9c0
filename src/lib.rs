//! An engine and a referee for Konane, Connect N, Oware, Awari, Bohnenspiel and Kalah.
//!
//! The library exists so that another crate can add a game. Implement [`game::Game`], add empty
//! implementations of [`Tactics`] and [`Knowledge`], put the game in a [`Catalog`], and hand that
//! to [`engine_main`] or [`referee_main`].

mod agent;
mod base;
mod catalog;
mod cli;
mod engine;
mod eval;
pub mod game;
mod lab;
mod protocol;
mod referee;
mod report;
mod search;
mod solve;
mod ui;

pub use agent::Knowledge;
pub use catalog::{Catalog, Entry, Opener};
pub use cli::{engine_main, lab_main, referee_main};
pub use eval::{Evaluation, Term};
pub use search::{Foresight, Tactics};
