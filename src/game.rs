//! Rules, positions and notation: what a crate needs to add a game of its own.
//!
//! [`Game`] holds the rules of one game at one size, and [`check_rules`] tests them. [`Grid`] has the
//! notation for stones on squares. Add implementations of [`SearchHints`](crate::SearchHints) and
//! [`DefaultEvaluation`](crate::DefaultEvaluation), which may be empty, and put the game in a
//! [`Catalog`](crate::Catalog).
//!
//! Here the players take one to three matches from a heap, and whoever takes the last one wins:
//!
//! ```
//! use sowstone::game::{Game, IllegalMove, Outcome, PositionError, Side, check_rules, key_of};
//! use sowstone::{Catalog, DefaultEvaluation, Engine, Entry, Evaluation, Limit, Solver};
//! use sowstone::{SearchHints, StaticResult, Term};
//!
//! #[derive(Clone)]
//! struct Matches;
//!
//! impl Game for Matches {
//!     type Position = (u8, Side);
//!     type Move = u8;
//!
//!     fn spec(&self) -> String { "matches".into() }
//!     fn start(&self) -> (u8, Side) { (21, Side::First) }
//!     fn side_to_move(&self, &(_, mover): &(u8, Side)) -> Side { mover }
//!     fn key(&self, position: &(u8, Side)) -> u64 { key_of(position) }
//!
//!     fn outcome(&self, &(heap, mover): &(u8, Side)) -> Option<Outcome> {
//!         (heap == 0).then_some(Outcome::Win(!mover))
//!     }
//!     fn moves(&self, &(heap, _): &(u8, Side)) -> impl Iterator<Item = u8> {
//!         1..=heap.min(3)
//!     }
//!     fn play(&self, &(heap, mover): &(u8, Side), taken: u8) -> (u8, Side) {
//!         (heap - taken, !mover)
//!     }
//!     fn format_position(&self, &(heap, mover): &(u8, Side)) -> String {
//!         format!("{heap} {}", ["x", "o"][mover])
//!     }
//!     fn parse_position(&self, fen: &str) -> Result<(u8, Side), PositionError> {
//!         let all = Side::BOTH.into_iter().flat_map(|side| (0..=21).map(move |heap| (heap, side)));
//!         let mut found = all.filter(|it| self.format_position(it).eq_ignore_ascii_case(fen));
//!         found.next().ok_or(PositionError::Notation { expected: "0 to 21, then x or o" })
//!     }
//!     fn format_move(&self, _: &(u8, Side), taken: u8) -> String { taken.to_string() }
//!     fn parse_move(&self, position: &(u8, Side), text: &str) -> Result<u8, IllegalMove> {
//!         let found = self.moves(position).find(|taken| taken.to_string() == text);
//!         found.ok_or(IllegalMove::Notation { expected: "1 to 3, and no more than are left" })
//!     }
//! }
//!
//! impl SearchHints for Matches {
//!     fn static_result(&self, &(heap, _): &(u8, Side)) -> StaticResult {
//!         if heap <= 3 { StaticResult::WinIn(1) } else { StaticResult::Open }
//!     }
//! }
//!
//! impl DefaultEvaluation for Matches {
//!     fn evaluation(&self) -> impl Evaluation<Self> { Fours }
//! }
//!
//! #[derive(Clone)]
//! struct Fours;
//!
//! impl Evaluation<Matches> for Fours {
//!     fn terms(&self, _: &Matches, &(heap, _): &(u8, Side)) -> impl IntoIterator<Item = Term> {
//!         [Term { name: "whole-fours", amount: (heap % 4 == 0).into(), weight: -300 }]
//!     }
//! }
//!
//! check_rules(&Matches, 100)?;
//! assert_eq!(Fours.estimate(&Matches, &(8, Side::First)), -300);
//! let catalog = Catalog::empty()
//!     .with(&["matches"], |spec| (spec.name == "matches").then(|| Ok(Entry::new(Matches))));
//!
//! let board = catalog.open("matches")?;
//! assert_eq!(Engine::default().search(&board, Limit::depth(12))?.best, "1");
//! assert_eq!(Solver::default().solve(&board)?.to_string(), "win");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

/// The first release's name for [`ContractViolation`].
#[doc(hidden)]
pub use sowstone_core::game::ContractViolation as BrokenPromise;
pub use sowstone_core::game::{
    ContractViolation, Effect, Game, Grid, IllegalMove, LineError, Outcome, Place, PositionError,
    PositionLine, Scene, Side, Size, Spec, SpecError, Start, Stores, check_rules, key_of,
};
