//! From a spec to a game and its agents. Below this module code is generic over the game; above
//! it, the game's type is erased.

mod builtin;
mod thinker;

use std::io;
use std::sync::Arc;

pub(crate) use thinker::{Answer, Request, Thinker};
use thiserror::Error;

use crate::agent::{Knowledge, Settings};
use crate::base::text::quote;
use crate::eval::{Evaluation, Term};
use crate::game::{Board, GameState, Spec, SpecError};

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
pub struct Entry(Arc<dyn Erased>);

impl Entry {
    /// Gives `game` the protocol, the referee and every general agent.
    pub fn new(game: impl Knowledge) -> Self {
        Self(Arc::new(game))
    }

    /// A board at the start of the game.
    pub(crate) fn board(&self) -> Box<dyn Board> {
        self.0.board()
    }

    pub(crate) fn thinker(&self, settings: &Settings) -> io::Result<Box<dyn Thinker>> {
        self.0.thinker(settings)
    }

    /// The built-in evaluation of a board of this game, term by term.
    pub(crate) fn terms(&self, board: &dyn Board) -> Vec<Term> {
        self.0.terms(board)
    }
}

trait Erased: Send + Sync {
    fn board(&self) -> Box<dyn Board>;
    fn thinker(&self, settings: &Settings) -> io::Result<Box<dyn Thinker>>;
    fn terms(&self, board: &dyn Board) -> Vec<Term>;
}

impl<G: Knowledge> Erased for G {
    fn board(&self) -> Box<dyn Board> {
        Box::new(GameState::at_start(self.clone()))
    }

    fn thinker(&self, settings: &Settings) -> io::Result<Box<dyn Thinker>> {
        thinker::create(self, settings)
    }

    fn terms(&self, board: &dyn Board) -> Vec<Term> {
        let evaluation = self.evaluation();
        let states = board.state::<G>().into_iter();
        states.flat_map(|state| evaluation.terms(self, state.position())).collect()
    }
}
