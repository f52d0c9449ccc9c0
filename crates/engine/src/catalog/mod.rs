//! From a spec to a game and its agents. Below this module code is generic over the game; above
//! it, the game's type is erased.

mod entry;
mod searcher;
mod solver;
mod swap_searcher;
mod swap_solver;
mod typed_game;

use sowstone_core::game::{SWAP, Spec, SpecError};
use sowstone_core::text::quote;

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
        // An added game may have a plus in its name, so the whole spec is tried first.
        let entry = self.base_game(spec, &[]).or_else(|error| match spec.split_once('+') {
            Some((base, rules)) => self.with_rules(base, rules),
            None => Err(error),
        });
        entry.map_err(|cause| Error::UnknownGame { spec: spec.into(), cause })
    }

    fn base_game(&self, spec: &str, rules: &[&'static str]) -> Result<Entry, SpecError> {
        let mut spec: Spec = spec.parse()?;
        spec.rules = rules.into();
        let unknown = || Err(SpecError::new(format!("the games are {}", self.names.join(", "))));
        self.openers.iter().rev().find_map(|opener| opener(&spec)).unwrap_or_else(unknown)
    }

    fn with_rules(&self, base: &str, rules: &str) -> Result<Entry, SpecError> {
        let plain = self.base_game(base, &[])?;
        let fitting = plain.optional_rules();
        let recognise = |rule: &str| {
            fitting.iter().copied().find(|it| it.eq_ignore_ascii_case(rule.trim())).ok_or_else(
                || {
                    let (spec, rule, list) =
                        (plain.board().spec(), quote(rule), fitting.join(", +"));
                    SpecError::new(format!("{spec} has no rule {rule}: it takes +{list}"))
                },
            )
        };
        let rules = rules.split('+').map(recognise).collect::<Result<Vec<_>, _>>()?;
        let entry = self.base_game(base, &rules)?;
        Ok(if rules.contains(&SWAP) { entry.with_swap() } else { entry })
    }
}

/// The built-in families of games, with their names. This is where the searches are compiled for
/// them, so that no other crate has to. A linker leaves out the families that a program does not name.
#[doc(hidden)]
pub mod families {
    use sowstone_core::game::{Spec, SpecError};
    use sowstone_games as games;

    use super::Entry;

    pub const NAMES: [&[&str]; 3] =
        [games::konane::NAMES, games::connect::NAMES, games::sowing::NAMES];

    #[inline(never)]
    pub fn konane(spec: &Spec) -> Option<Result<Entry, SpecError>> {
        games::konane::open(spec)
    }

    #[inline(never)]
    pub fn connect(spec: &Spec) -> Option<Result<Entry, SpecError>> {
        games::connect::open(spec)
    }

    #[inline(never)]
    pub fn sowing(spec: &Spec) -> Option<Result<Entry, SpecError>> {
        games::sowing::open(spec)
    }
}

impl Default for Catalog {
    fn default() -> Self {
        let openers: [Opener; _] = [families::konane, families::connect, families::sowing];
        Self { names: families::NAMES.concat(), openers: openers.into() }
    }
}
