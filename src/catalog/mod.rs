//! From a spec to a game and its agents. Below this module code is generic over the game; above
//! it, the game's type is erased.

mod builtin;
mod oracle;
mod thinker;

use std::io;
use std::marker::PhantomData;
use std::sync::Arc;

pub(crate) use oracle::{Oracle, Question, Solution};
pub(crate) use thinker::{Answer, Request, Thinker};
use thiserror::Error;

use crate::agent::book::Book;
use crate::agent::practice::{self, Drill, Example};
use crate::agent::{self, Agent, AgentKind, Knowledge, Ladder, Lore, Settings};
use crate::base::text::quote;
use crate::eval::features::{Features, NoFeatures};
use crate::eval::network::Family;
use crate::eval::sensors::Sensor;
use crate::eval::weights::Weights;
use crate::eval::{EvalChoice, EvalKind, Evaluation, Evaluator, Item, Word};
use crate::game::{Board, GameState, Spec, SpecError};
use crate::solve::sowing::TableRules;
use crate::solve::{self, Resources};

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
        Self::with_lore::<_, NoFeatures>(
            game,
            Lore {
                new_solver: solve::by_rules_alone,
                rule_books: Vec::new(),
                ladder: Ladder::USUAL,
            },
        )
    }

    fn with_lore<G: Knowledge, F: Features<G>>(game: G, lore: Lore<G>) -> Self {
        Self {
            game: Arc::new(Listed { game, lore, features: PhantomData::<F> }),
            table_rules: None,
        }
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

    pub(crate) fn agents(&self) -> Vec<AgentKind> {
        self.game.agents()
    }

    /// `settings` must [fit](Self::fit).
    pub(crate) fn thinker(&self, settings: &Settings) -> io::Result<Box<dyn Thinker>> {
        self.game.thinker(settings)
    }

    /// `settings` with the defaults in place of what is not for this game, and the reasons.
    pub(crate) fn fit(&self, settings: &Settings) -> (Settings, Vec<String>) {
        let (mut fitted, mut misfits) = (settings.clone(), Vec::new());
        let (spec, agents) = (self.board().spec(), self.agents());
        if !agents.contains(&settings.agent) {
            let names = Vec::from_iter(agents.into_iter().map(AgentKind::name)).join(", ");
            misfits.push(format!(
                "the agent '{}' is for another game: {spec} takes {names}",
                settings.agent.name()
            ));
            fitted.agent = AgentKind::Best;
        }
        if let Err(misfit) = self.check(&settings.eval) {
            misfits.push(misfit);
            fitted.eval = EvalChoice::default();
        }
        match settings.book_file.as_ref().map(|path| Book::read(path, &*self.board())).transpose() {
            Ok(book) => fitted.book = book.map(Arc::new),
            Err(misfit) => {
                misfits.push(misfit);
                fitted.book_file = None;
            }
        }
        (fitted, misfits)
    }

    /// The evaluation that `name` stands for, if it fits this game.
    pub(crate) fn evaluation(&self, name: &str) -> Result<EvalChoice, String> {
        let choice = EvalChoice::open(name, &self.board().spec())?;
        self.check(&choice).map(|()| choice)
    }

    fn check(&self, eval: &EvalChoice) -> Result<(), String> {
        let spec = self.board().spec();
        eval.check(&spec, &self.words())?;
        eval.check_network(&spec, self.family())
    }

    /// The networks that can evaluate this game.
    pub(crate) fn family(&self) -> Option<&'static Family> {
        self.game.family()
    }

    /// What the agent of `settings` learns from playing itself.
    pub(crate) fn practise(&self, settings: &Settings, drill: Drill) -> io::Result<Vec<Example>> {
        self.game.practise(settings, drill)
    }

    /// The terms that weights for this game can name.
    pub(crate) fn words(&self) -> Vec<Word> {
        self.game.words()
    }

    pub(crate) fn weights(&self, eval: &EvalChoice) -> Weights {
        self.game.weights(eval)
    }

    /// The evaluation of a board of this game term by term, unless its result scores it.
    pub(crate) fn itemise(&self, board: &dyn Board, settings: &Settings) -> Option<Vec<Item>> {
        self.game.itemise(board, settings)
    }
}

trait Erased: Send + Sync {
    fn board(&self) -> Box<dyn Board>;
    fn agents(&self) -> Vec<AgentKind>;
    fn thinker(&self, settings: &Settings) -> io::Result<Box<dyn Thinker>>;
    fn oracle(&self, resources: &Resources) -> io::Result<Box<dyn Oracle>>;
    fn words(&self) -> Vec<Word>;
    fn weights(&self, eval: &EvalChoice) -> Weights;
    fn itemise(&self, board: &dyn Board, settings: &Settings) -> Option<Vec<Item>>;
    fn family(&self) -> Option<&'static Family>;
    fn practise(&self, settings: &Settings, drill: Drill) -> io::Result<Vec<Example>>;
}

struct Listed<G: Knowledge, F> {
    game: G,
    lore: Lore<G>,
    features: PhantomData<F>,
}

impl<G: Knowledge, F: Features<G>> Listed<G, F> {
    fn terms(&self, weights: Option<&Weights>) -> Evaluator<G, impl Evaluation<G>, F> {
        Evaluator::new(&self.game, self.game.evaluation()).weighted(&self.game, weights)
    }

    fn evaluator(&self, settings: &Settings) -> Evaluator<G, impl Evaluation<G>, F> {
        let terms = self.terms(settings.eval.weights());
        match &settings.eval.kind {
            EvalKind::Builtin if settings.is_full_strength() => terms.learned(None),
            EvalKind::Network(network) => terms.learned(network.clone()),
            _ => terms,
        }
    }

    fn agent(&self, settings: &Settings) -> io::Result<Box<dyn Agent<G>>> {
        agent::create(&self.game, &self.lore, self.evaluator(settings), settings)
    }
}

impl<G: Knowledge, F: Features<G>> Erased for Listed<G, F> {
    fn board(&self) -> Box<dyn Board> {
        Box::new(GameState::at_start(self.game.clone()))
    }

    fn agents(&self) -> Vec<AgentKind> {
        self.lore.agents()
    }

    fn thinker(&self, settings: &Settings) -> io::Result<Box<dyn Thinker>> {
        Ok(Box::new(self.agent(settings)?))
    }

    fn oracle(&self, resources: &Resources) -> io::Result<Box<dyn Oracle>> {
        Ok(Box::new((self.lore.new_solver)(&self.game, resources)?))
    }

    fn words(&self) -> Vec<Word> {
        self.terms(None).words(&self.game)
    }

    fn weights(&self, eval: &EvalChoice) -> Weights {
        self.terms(eval.weights()).weights(&self.game)
    }

    fn itemise(&self, board: &dyn Board, settings: &Settings) -> Option<Vec<Item>> {
        let state = board.state::<G>()?;
        self.evaluator(settings).itemise(&self.game, state.position(), state.outcome())
    }

    fn family(&self) -> Option<&'static Family> {
        F::Sensor::new(&self.game).family()
    }

    fn practise(&self, settings: &Settings, drill: Drill) -> io::Result<Vec<Example>> {
        let sensor = F::Sensor::new(&self.game);
        Ok(practice::play(&self.game, &sensor, &mut *self.agent(settings)?, drill))
    }
}
