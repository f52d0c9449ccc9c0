//! From a spec to a game and its agents. Below this module code is generic over the game; above
//! it, the game's type is erased.

mod builtin;
mod entry;
mod listed;
mod searcher;
mod solver;
#[cfg(test)]
pub(crate) mod tests;

use sowstone_core::game::{Spec, SpecError};
use sowstone_core::text::quote;
use thiserror::Error;

pub use entry::Entry;
pub(crate) use searcher::{Answer, Request, Searcher};
pub(crate) use solver::{DynSolver, Question, Solution};

/// Makes a game from a spec, or returns `None` if the spec's name is not its own.
pub type Opener = fn(&Spec) -> Option<Result<Entry, SpecError>>;

/// The games that an engine or a referee offers. The default holds the built-in ones.
///
/// ```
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

#[derive(Clone, PartialEq, Eq, Debug, Error)]
#[error("bad game {}: {cause}", quote(spec))]
pub(crate) struct UnknownGame {
    spec: String,
    cause: SpecError,
}

impl Catalog {
    /// A catalog without any game.
    pub fn empty() -> Self {
        Self { names: Vec::new(), openers: Vec::new() }
    }

    /// Adds a family of games. `names` are specs that menus and error messages offer for it, and the
    /// catalog's first name is its default game. The opener that was added last is asked first.
    #[must_use]
    pub fn with(mut self, names: &[&'static str], opener: Opener) -> Self {
        self.names.extend(names);
        self.openers.push(opener);
        self
    }

    pub(crate) fn usual_game(&self) -> &'static str {
        self.names.first().copied().unwrap_or_default()
    }

    pub(crate) fn names(&self) -> &[&'static str] {
        &self.names
    }

    pub(crate) fn open(&self, text: &str) -> Result<Entry, UnknownGame> {
        let unknown = || Err(SpecError::new(format!("the games are {}", self.names.join(", "))));
        let open = |spec| {
            self.openers.iter().rev().find_map(|opener| opener(&spec)).unwrap_or_else(unknown)
        };
        text.parse().and_then(open).map_err(|cause| UnknownGame { spec: text.to_owned(), cause })
    }
}
