//! From a spec to a game and its agents. Below this module code is generic over the game; above
//! it, the game's type is erased.

mod entry;
mod searcher;
mod solver;
mod typed_game;

use sowstone_core::game::{Spec, SpecError};
use sowstone_games::{connect, konane, sowing};

pub use entry::Entry;
pub(crate) use searcher::{Searcher, TextTask, work_so_far};
pub(crate) use solver::DynSolver;

use crate::{Board, Error};

/// Makes a game from a spec, or returns `None` if the spec's name is not its own.
pub type Opener = fn(&Spec) -> Option<Result<Entry, SpecError>>;

/// The games that an engine or a referee offers. The default holds the built-in ones.
///
/// ```
/// # mod sowstone { pub use {sowstone_core::game, sowstone_engine::Catalog}; }
/// use sowstone::Catalog;
/// use sowstone::game::SpecError;
///
/// // Konane as ever, except that large boards are refused.
/// let catalog = Catalog::default().with(&[], |spec| {
///     let is_large = spec.name == "konane" && spec.size?.width > 8;
///     is_large.then(|| Err(SpecError::new("this class plays on 8 columns at most")))
/// });
/// ```
#[derive(Clone, Debug)]
pub struct Catalog {
    names: Vec<&'static str>,
    openers: Vec<Opener>,
}

impl Catalog {
    /// A catalog without any game.
    pub fn empty() -> Self {
        Self { names: Vec::new(), openers: Vec::new() }
    }

    /// Adds a family of games. `names` are specs that menus and error messages offer for it, and
    /// the catalog's first name is its default game. The opener that was added last is asked first.
    #[must_use]
    pub fn with(mut self, names: &[&'static str], opener: Opener) -> Self {
        self.names.extend(names);
        self.openers.push(opener);
        self
    }

    /// The spec of the game that the programs play unless they are told another: the first name.
    pub fn default_game(&self) -> &'static str {
        self.names.first().copied().unwrap_or_default()
    }

    /// A spec for each game, as menus offer them.
    pub fn names(&self) -> &[&'static str] {
        &self.names
    }

    /// The game that `spec` names, at its start.
    pub fn open(&self, spec: &str) -> Result<Board, Error> {
        self.entry(spec).map(|entry| entry.board())
    }

    #[doc(hidden)]
    pub fn entry(&self, spec: &str) -> Result<Entry, Error> {
        let unknown = || Err(SpecError::new(format!("the games are {}", self.names.join(", "))));
        let open = |spec| {
            self.openers.iter().rev().find_map(|opener| opener(&spec)).unwrap_or_else(unknown)
        };
        spec.parse().and_then(open).map_err(|cause| Error::UnknownGame { spec: spec.into(), cause })
    }
}

/// This is where the searches are compiled for the built-in games, so that no other crate has to.
impl Default for Catalog {
    #[inline(never)]
    fn default() -> Self {
        Self::empty()
            .with(konane::NAMES, konane::open)
            .with(connect::NAMES, connect::open)
            .with(sowing::NAMES, sowing::open)
    }
}
