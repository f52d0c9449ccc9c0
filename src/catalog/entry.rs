//! One game as everything above the catalog sees it.

use std::sync::Arc;
use std::{fmt, io};

use sowstone_core::game::Board;
use sowstone_search::Upkeep;
use sowstone_search::eval::features::{Features, NoFeatures};
use sowstone_search::eval::network::Family;
use sowstone_search::eval::weights::Weights;
use sowstone_search::eval::{DefaultEvaluation, TermDefinition, TermScore};
use sowstone_search::solve::Resources;

use super::listed::{Erased, Listed};
use super::{DynSolver, Searcher};
use crate::agent::book::Book;
use crate::agent::self_play::{Sample, SelfPlay};
use crate::agent::{AgentKind, EvalChoice, Options};
use sowstone_games::sowing::tablebase::TablebaseRules;
use sowstone_games::{FromGame, GameComponents};

/// One game at one size, with its type erased. An [`Opener`](crate::Opener) makes one.
#[derive(Clone)]
pub struct Entry {
    game: Arc<dyn Erased>,
    tablebase_rules: Option<Arc<dyn TablebaseRules>>,
}

impl Entry {
    /// Gives `game` the protocol, the referee, the boards, every general agent, and a plain solver
    /// that finds the winner on one thread.
    pub fn new(game: impl DefaultEvaluation) -> Self {
        Self::from_game::<_, NoFeatures>(game, GameComponents::default())
    }

    pub(crate) fn solver(&self, resources: &Resources) -> io::Result<Box<dyn DynSolver>> {
        self.game.solver(resources)
    }

    pub(crate) fn tablebase_rules(&self) -> Option<Arc<dyn TablebaseRules>> {
        self.tablebase_rules.clone()
    }

    /// A board at the start of the game.
    pub(crate) fn board(&self) -> Box<dyn Board> {
        self.game.board()
    }

    pub(crate) fn agents(&self) -> Vec<AgentKind> {
        self.game.agents()
    }

    /// `settings` must [fit](Self::fit).
    pub(crate) fn searcher(
        &self,
        settings: &Options,
        upkeep: &Upkeep,
    ) -> io::Result<Box<dyn Searcher>> {
        self.game.searcher(settings, upkeep)
    }

    /// `settings` with the defaults in place of what is not for this game, and the reasons.
    pub(crate) fn fit(&self, settings: &Options) -> (Options, Vec<String>) {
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
    pub(crate) fn self_play(&self, settings: &Options, plan: SelfPlay) -> io::Result<Vec<Sample>> {
        self.game.self_play(settings, plan)
    }

    /// The terms that weights for this game can name.
    pub(crate) fn words(&self) -> Vec<TermDefinition> {
        self.game.words()
    }

    pub(crate) fn weights(&self, eval: &EvalChoice) -> Weights {
        self.game.weights(eval)
    }

    /// The evaluation of a board of this game term by term, unless its result scores it.
    pub(crate) fn itemise(&self, board: &dyn Board, settings: &Options) -> Option<Vec<TermScore>> {
        self.game.itemise(board, settings)
    }
}

#[doc(hidden)]
impl FromGame for Entry {
    fn from_game<G: DefaultEvaluation, F: Features<G>>(
        game: G,
        components: GameComponents<G>,
    ) -> Self {
        let tablebase_rules = components.tablebase.clone();
        Self { game: Arc::new(Listed::<G, F>::new(game, components)), tablebase_rules }
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Entry").field(&self.board().spec()).finish()
    }
}
