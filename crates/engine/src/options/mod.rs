//! The options of an engine.

mod by_name;
mod eval_choice;
#[cfg(test)]
mod evaluation_tests;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use sowstone_core::random::Seed;
use sowstone_games::{Ladder, Place, Rung};
use sowstone_search::tuned::SearchParameters;

pub use self::by_name::{OptionKind, OptionSpec};
pub use self::eval_choice::{EvalChoice, EvalKind};

use crate::agent::{AgentKind, SearchKind};
use crate::book::Book;

/// The options of an [`Engine`](crate::Engine). They are the protocol's, under the same names,
/// except that the board names the game.
///
/// ```
/// # use sowstone_engine as sowstone;
/// let mut options = sowstone::Options::default();
/// options.set("Level", "3")?;
/// assert_eq!(options.get("level").as_deref(), Some("3"));
/// assert!(options.set("Level", "11").is_err());
/// # Ok::<(), sowstone::Error>(())
/// ```
#[derive(Clone, PartialEq, Debug)]
pub struct Options {
    pub(crate) agent: AgentKind,
    pub(crate) eval: EvalChoice,
    /// The strength of `best`, from 1.
    pub(crate) level: u8,
    /// Whether `elo` sets the strength in place of `level`.
    pub(crate) limits_strength: bool,
    pub(crate) elo: u16,
    /// The rating of full strength, once the game is known.
    pub(crate) full_elo: u16,
    pub(crate) random_ties: bool,
    pub(crate) move_ordering: bool,
    /// The chance of a random move at the start of a game, in percent.
    pub(crate) random_percent: u8,
    pub(crate) hash_megabytes: usize,
    pub(crate) threads: usize,
    /// MultiPV: how many best moves get a score of their own.
    pub(crate) lines: usize,
    pub(crate) overhead: Duration,
    /// Tells a GUI that `go ponder` works. No agent has a use for it.
    pub(crate) ponder: bool,
    pub(crate) seed: Option<Seed>,
    pub(crate) own_book: bool,
    /// The book to play from, if it is not the built-in one.
    pub(crate) book_file: Option<PathBuf>,
    /// The parsed `book_file`, once the game is known.
    pub(crate) book: Option<Arc<Book>>,
    /// The folder of tablebases, if it is not the user's cache.
    pub(crate) tables: Option<PathBuf>,
    pub(crate) lab: LabSettings,
}

/// What only `sowstone_lab` sets, to measure and tune `best`.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
#[doc(hidden)]
pub struct LabSettings {
    /// These stand in for the game's own, and for the place of `Level` or `UCI_Elo`.
    pub parameters: Option<SearchParameters>,
    pub place: Option<Place>,
    /// Whether it does without its solver, book and endgame tables.
    pub searches_only: bool,
}

/// No game's ratings go higher. The handshake lists this in every game, since a client checks a rating
/// against it before it has chosen the game.
const MOST_ELO: u16 = 5000;

impl Options {
    /// The `Level` at which `best` plays at full strength.
    pub const FULL_LEVEL: u8 = 10;

    /// The option `Eval` as a value, which `sowstone_lab` sets to weights that are in no file.
    #[doc(hidden)]
    pub fn eval_mut(&mut self) -> &mut EvalChoice {
        &mut self.eval
    }

    /// The option `TablePath`, for a path that need not be UTF-8.
    #[doc(hidden)]
    pub fn tables_mut(&mut self) -> &mut Option<PathBuf> {
        &mut self.tables
    }

    #[doc(hidden)]
    pub fn lab_mut(&mut self) -> &mut LabSettings {
        &mut self.lab
    }

    /// Whether an agent made with `self` can be reused with `other`.
    pub(crate) fn makes_same_agent(&self, other: &Self) -> bool {
        let Self { lines, overhead, ponder, seed, .. } = *self;
        *self == Self { lines, overhead, ponder, seed, ..other.clone() }
    }

    #[doc(hidden)]
    pub fn is_full_strength(&self) -> bool {
        let is_full = match self.limits_strength {
            true => self.elo >= self.full_elo,
            false => self.level == Self::FULL_LEVEL,
        };
        self.agent == AgentKind::Best && is_full && !self.lab.searches_only
    }

    /// The strength of `best`.
    pub(crate) fn place_on(&self, ladder: &Ladder) -> Place {
        self.lab.place.unwrap_or(match self.limits_strength {
            true => ladder.place_of_elo(self.elo),
            false => ladder.place_of_level(self.level),
        })
    }

    /// The stronger of the searches that the agent uses.
    pub(crate) fn search_kind(&self, ladder: &Ladder) -> SearchKind {
        let (rungs, share) = ladder.around(self.place_on(ladder));
        match (self.agent, rungs[usize::from(share > 0.0)]) {
            (AgentKind::Best, Rung::Tuned { .. } | Rung::FullStrength) => SearchKind::Tuned,
            _ => SearchKind::Textbook,
        }
    }

    /// The seed that was asked for, or else a fresh one.
    pub(crate) fn seed(&self) -> Seed {
        self.seed.unwrap_or_else(Seed::fresh)
    }

    pub(crate) fn hash_bytes(&self) -> usize {
        self.hash_megabytes.saturating_mul(1 << 20)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            agent: AgentKind::Best,
            eval: EvalChoice::default(),
            level: Self::FULL_LEVEL,
            limits_strength: false,
            elo: 1200,
            full_elo: MOST_ELO,
            random_ties: false,
            move_ordering: false,
            random_percent: 0,
            hash_megabytes: 32,
            threads: 1,
            lines: 1,
            overhead: Duration::from_millis(10),
            ponder: false,
            seed: None,
            own_book: false,
            book_file: None,
            book: None,
            tables: None,
            lab: LabSettings::default(),
        }
    }
}
