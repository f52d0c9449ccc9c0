//! One game as everything above the catalog sees it.

use std::any::Any;
use std::sync::Arc;
use std::{fmt, io};

use sowstone_core::game::{Game, SWAP, Start, with_swap};
use sowstone_games::sowing::tablebase::{self, TablebaseRules};
use sowstone_games::{FromGame, GameComponents, Ladder};
use sowstone_search::Upkeep;
use sowstone_search::eval::features::{Features, NoFeatures};
use sowstone_search::eval::network::Family;
use sowstone_search::eval::weights::Weights;
use sowstone_search::eval::{DefaultEvaluation, TermDefinition, TermScore};
use sowstone_search::solve::{NewSolver, Resources};
use sowstone_search::tuned::SearchParameters;

use super::swap_searcher::SwapSearcher;
use super::swap_solver::SwapSolver;
use super::typed_game::{DynGame, TypedGame};
use super::{DynSolver, Searcher};
use crate::agent::{AgentKind, SearchKind};
use crate::book::Book;
use crate::training::{LabelledGame, PackedGame, Sample, SelfPlay};
use crate::{Board, EvalChoice, OptionError, Options};

/// One game at one size, with its type erased. An [`Opener`](crate::Opener) makes one.
#[derive(Clone)]
pub struct Entry {
    game: Arc<dyn DynGame>,
    spec: Arc<str>,
    tablebase_rules: Option<Arc<dyn TablebaseRules>>,
    is_tablebase_exact: bool,
    optional_rules: &'static [&'static str],
    has_swap: bool,
    tuning: Arc<(Ladder, SearchParameters)>,
}

impl Entry {
    /// Gives `game` the protocol, the referee, the boards, every general agent, and a plain solver
    /// that finds the winner on one thread.
    pub fn new(game: impl DefaultEvaluation) -> Self {
        Self::from_game::<_, NoFeatures>(game, GameComponents::default())
    }
}

/// For the other crates of the workspace.
#[doc(hidden)]
impl Entry {
    pub(crate) fn solver(&self, resources: &Resources) -> io::Result<Box<dyn DynSolver>> {
        let solver = self.game.solver(resources)?;
        Ok(if self.has_swap { Box::new(SwapSolver(solver)) } else { solver })
    }

    /// The same game under the pie rule.
    pub(super) fn with_swap(self) -> Self {
        Self { spec: with_swap(self.game.start()).spec().into(), has_swap: true, ..self }
    }

    /// The rules that a spec may add to this game with `+`.
    pub fn optional_rules(&self) -> Vec<&'static str> {
        [self.optional_rules, &[SWAP]].concat()
    }

    pub fn ladder(&self) -> &Ladder {
        &self.tuning.0
    }

    /// Whether some moves of an agent with these options are the tuned search's.
    pub fn may_use_network(&self, options: &Options) -> bool {
        options.search_kind(self.ladder()) == SearchKind::Tuned
    }

    pub fn search_parameters(&self) -> SearchParameters {
        self.tuning.1
    }

    pub(crate) fn exact_tablebase_rules(&self) -> Option<Arc<dyn TablebaseRules>> {
        self.tablebase_rules().filter(|_| self.is_tablebase_exact)
    }

    pub fn tablebase_rules(&self) -> Option<Arc<dyn TablebaseRules>> {
        self.tablebase_rules.clone()
    }

    /// Builds the endgame tables that a timed search with these options would otherwise build in the
    /// background, and returns any warnings.
    pub fn fill_cache(&self, options: &Options) -> Vec<String> {
        let uses_cache = options.is_full_strength() && options.tables.is_none();
        self.tablebase_rules().filter(|_| uses_cache).map(tablebase::fill_cache).unwrap_or_default()
    }

    /// Whether both are the same game. Two catalogs may use one spec for different ones.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let type_of = |entry: &Self| (&*entry.game as &dyn Any).type_id();
        self.spec == other.spec && type_of(self) == type_of(other)
    }

    /// The typed rules and their solver, if the game is a `G`. The solver is already instantiated,
    /// so the caller's crate need not compile it again.
    pub fn typed_solver<G: Game>(&self) -> Option<(NewSolver<G>, G)> {
        self.game.typed_solver().downcast().ok().filter(|_| !self.has_swap).map(|found| *found)
    }

    /// The book that an engine with these options plays from.
    pub(crate) fn book(&self, options: &Options) -> Option<Arc<Book>> {
        let built_in = || Book::built_in(self.game.books(), &self.board()).map(Arc::new);
        let is_used = options.own_book && options.is_full_strength();
        is_used.then(|| options.book.clone().or_else(built_in)).flatten()
    }

    /// A board at the start of the game.
    pub fn board(&self) -> Board {
        let start = if self.has_swap { with_swap(self.game.start()) } else { self.game.start() };
        Board::of(self.clone(), start, Start::Initial)
    }

    pub(crate) fn agents(&self) -> Vec<AgentKind> {
        self.game.agents()
    }

    /// Builds the agent that `settings` names. `settings` must [fit](Self::fit) this game.
    pub(crate) fn searcher(
        &self,
        settings: &Options,
        upkeep: &Upkeep,
    ) -> io::Result<Box<dyn Searcher>> {
        let searcher = self.game.searcher(settings, upkeep)?;
        Ok(if self.has_swap { Box::new(SwapSearcher::new(searcher, settings)) } else { searcher })
    }

    /// `settings` with a default in place of each option that does not fit this game, and an error
    /// for each one replaced.
    pub fn fit(&self, settings: &Options) -> (Options, Vec<OptionError>) {
        let (mut fitted, mut misfits) = (settings.clone(), Vec::new());
        fitted.full_elo = self.ladder().full_elo;
        let (spec, agents) = (&self.spec, self.agents());
        if !agents.contains(&settings.agent) {
            let names = Vec::from_iter(agents.into_iter().map(AgentKind::name)).join(", ");
            misfits.push(OptionError::Misfit(format!(
                "the agent '{}' is for another game: {spec} takes {names}",
                settings.agent.name()
            )));
            fitted.agent = AgentKind::Best;
        }
        if let Err(misfit) = self.check(&settings.eval) {
            misfits.push(misfit);
            fitted.eval = EvalChoice::default();
        }
        let read = |path| match settings.book.clone().filter(|book| book.is_for(spec)) {
            Some(known) => Ok(known),
            None => Book::open(path, &self.board()).map(Arc::new),
        };
        match settings.book_file.as_deref().map(read).transpose() {
            Ok(book) => fitted.book = book,
            Err(misfit) => {
                misfits.push(misfit);
                (fitted.book_file, fitted.book) = (None, None);
            }
        }
        (fitted, misfits)
    }

    /// The evaluation that `name` stands for, if it fits this game.
    pub fn evaluation(&self, name: &str) -> Result<EvalChoice, OptionError> {
        let choice = EvalChoice::open(name, Some(&self.spec))?;
        self.check(&choice).map(|()| choice)
    }

    fn check(&self, eval: &EvalChoice) -> Result<(), OptionError> {
        let spec = &self.spec;
        eval.check(spec, &self.words())?;
        eval.check_network(spec, self.family())
    }

    /// The family of the networks that can evaluate this game.
    pub fn family(&self) -> Option<&'static Family> {
        self.game.family()
    }

    /// The same game without the pie rule, of which a network knows nothing.
    pub fn without_swap(&self) -> Self {
        Self { spec: self.game.start().spec().into(), has_swap: false, ..self.clone() }
    }

    /// Lines of training data, from self-play by the agent of `settings`.
    pub fn self_play(&self, settings: &Options, plan: SelfPlay) -> io::Result<String> {
        self.game.self_play(settings, plan)
    }

    /// `labelled` has to be of this game.
    pub fn pack(&self, labelled: LabelledGame) -> PackedGame {
        self.game.pack(labelled)
    }

    /// Adds the positions of a game that this entry has packed to `samples`.
    pub fn unpack(&self, packed: &PackedGame, samples: &mut Vec<Sample>) {
        self.game.unpack(packed, samples);
    }

    /// The terms that weights for this game can name.
    pub fn words(&self) -> Vec<TermDefinition> {
        self.game.words()
    }

    pub fn weights(&self, eval: &EvalChoice) -> Weights {
        self.game.weights(eval)
    }

    /// The evaluation of a board of this game term by term, unless its result scores it.
    pub(crate) fn term_scores(&self, board: &Board, settings: &Options) -> Option<Vec<TermScore>> {
        self.game.term_scores(board, settings)
    }
}

#[doc(hidden)]
impl FromGame for Entry {
    fn from_game<G: DefaultEvaluation, F: Features<G>>(
        game: G,
        components: GameComponents<G>,
    ) -> Self {
        let (spec, tablebase_rules) = (game.spec().into(), components.tablebase.clone());
        let GameComponents { is_tablebase_exact, optional_rules, ladder, search, .. } = components;
        let game = Arc::new(TypedGame::<G, F>::new(game, components));
        Self {
            game,
            spec,
            tablebase_rules,
            is_tablebase_exact,
            optional_rules,
            has_swap: false,
            tuning: Arc::new((ladder, search)),
        }
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Entry").field(&self.spec).finish()
    }
}
