//! From a spec to a game and its agents. Below this module code is generic over the game; above
//! it, the game's type is erased.

mod builtin;
mod oracle;
mod thinker;

use std::io;
use std::sync::Arc;

pub(crate) use oracle::{Oracle, Question, Solution};
pub(crate) use thinker::{Answer, Request, Thinker};
use thiserror::Error;

use crate::agent::{self, Knowledge, Settings};
use crate::base::text::quote;
use crate::eval::{Evaluation, Term};
use crate::game::{Board, GameState, Spec, SpecError};
use crate::solve::sowing::TableRules;
use crate::solve::{self, NewSolver, Resources};

/// Makes a game from a spec, or returns `None` if the spec's name is not its own.
pub type Opener = fn(&Spec) -> Option<Result<Entry, SpecError>>;

/// The games that an engine or a referee offers. The default holds the built-in ones.
#[derive(Clone)]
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
    /// Adds a family of games. `names` are specs that menus and error messages offer for it.
    pub fn with(mut self, names: &[&'static str], opener: Opener) -> Self {
        self.names.extend(names);
        self.openers.push(opener);
        self
    }

    pub(crate) fn names(&self) -> &[&'static str] {
        &self.names
    }

    pub(crate) fn open(&self, text: &str) -> Result<Entry, UnknownGame> {
        let unknown = || Err(SpecError::new(format!("the games are {}", self.names.join(", "))));
        let open =
            |spec| self.openers.iter().find_map(|opener| opener(&spec)).unwrap_or_else(unknown);
        text.parse().and_then(open).map_err(|cause| UnknownGame { spec: text.to_owned(), cause })
    }
}

/// One game at one size, with its type erased.
#[derive(Clone)]
pub struct Entry {
    game: Arc<dyn Erased>,
    table_rules: Option<Arc<dyn TableRules>>,
}

impl Entry {
    /// Gives `game` the protocol, the referee, every general agent and a plain solver.
    pub fn new(game: impl Knowledge) -> Self {
        Self::solved_by(game, solve::by_rules_alone)
    }

    fn solved_by<G: Knowledge>(game: G, new_solver: NewSolver<G>) -> Self {
        Self { game: Arc::new(Listed { game, new_solver }), table_rules: None }
    }

    pub(crate) fn oracle(&self, resources: &Resources) -> io::Result<Box<dyn Oracle>> {
        self.game.oracle(resources)
    }

    pub(crate) fn table_rules(&self) -> Option<Arc<dyn TableRules>> {
        self.table_rules.clone()
    }

    /// A board at the start of the game.
    pub(crate) fn board(&self) -> Box<dyn Board> {
        self.game.board()
    }

    pub(crate) fn thinker(&self, settings: &Settings) -> io::Result<Box<dyn Thinker>> {
        self.game.thinker(settings)
    }

    /// The built-in evaluation of a board of this game, term by term.
    pub(crate) fn terms(&self, board: &dyn Board) -> Vec<Term> {
        self.game.terms(board)
    }
}

trait Erased: Send + Sync {
    fn board(&self) -> Box<dyn Board>;
    fn thinker(&self, settings: &Settings) -> io::Result<Box<dyn Thinker>>;
    fn oracle(&self, resources: &Resources) -> io::Result<Box<dyn Oracle>>;
    fn terms(&self, board: &dyn Board) -> Vec<Term>;
}

struct Listed<G: Knowledge> {
    game: G,
    new_solver: NewSolver<G>,
}

impl<G: Knowledge> Erased for Listed<G> {
    fn board(&self) -> Box<dyn Board> {
        Box::new(GameState::at_start(self.game.clone()))
    }

    fn thinker(&self, settings: &Settings) -> io::Result<Box<dyn Thinker>> {
        Ok(Box::new(agent::create(&self.game, self.new_solver, settings)?))
    }

    fn oracle(&self, resources: &Resources) -> io::Result<Box<dyn Oracle>> {
        Ok(Box::new((self.new_solver)(&self.game, resources)?))
    }

    fn terms(&self, board: &dyn Board) -> Vec<Term> {
        let evaluation = self.game.evaluation();
        let states = board.state::<G>().into_iter();
        states.flat_map(|state| evaluation.terms(&self.game, state.position())).collect()
    }
}
