//! The last place where a game's type is known: it puts the game's evaluator, agents and solver
//! together.

use std::any::Any;
use std::io;

use sowstone_core::game::{DynBoard, GameState};
use sowstone_games::GameComponents;
use sowstone_search::Upkeep;
use sowstone_search::eval::features::Features;
use sowstone_search::eval::inputs::InputFeatures;
use sowstone_search::eval::network::Family;
use sowstone_search::eval::weights::Weights;
use sowstone_search::eval::{
    DefaultEvaluation, Evaluation, GameEvaluator, TermDefinition, TermScore,
};
use sowstone_search::solve::Resources;

use super::{DynSolver, Searcher};
use crate::agent::{self, Agent, AgentKind, SearchKind};
use crate::training::{LabelledGame, PackedGame, Sample, SelfPlay, self_play};
use crate::{Board, EvalChoice, EvalKind, Options};

pub(super) trait DynGame: Any + Send + Sync {
    fn start(&self) -> Box<dyn DynBoard>;
    fn agents(&self) -> Vec<AgentKind>;
    fn books(&self) -> &'static [&'static str];
    /// A tuple of the game's `NewSolver` and the game, for [`Entry`](crate::Entry) to downcast.
    fn typed_solver(&self) -> Box<dyn Any>;
    fn searcher(&self, settings: &Options, upkeep: &Upkeep) -> io::Result<Box<dyn Searcher>>;
    fn solver(&self, resources: &Resources) -> io::Result<Box<dyn DynSolver>>;
    fn words(&self) -> Vec<TermDefinition>;
    fn weights(&self, eval: &EvalChoice) -> Weights;
    fn term_scores(&self, board: &Board, settings: &Options) -> Option<Vec<TermScore>>;
    fn family(&self) -> Option<&'static Family>;
    fn self_play(&self, settings: &Options, plan: SelfPlay) -> io::Result<String>;
    fn pack(&self, labelled: LabelledGame) -> PackedGame;
    fn unpack(&self, packed: &PackedGame, samples: &mut Vec<Sample>);
}

pub(super) struct TypedGame<G: DefaultEvaluation, F: Features<G>> {
    game: G,
    components: GameComponents<G>,
    input_features: F::Inputs,
}

impl<G: DefaultEvaluation, F: Features<G>> TypedGame<G, F> {
    pub(super) fn new(game: G, components: GameComponents<G>) -> Self {
        Self { input_features: F::Inputs::new(&game), game, components }
    }

    fn terms(&self, weights: Option<&Weights>) -> GameEvaluator<G, impl Evaluation<G>, F> {
        GameEvaluator::new(&self.game, self.game.evaluation()).weighted(&self.game, weights)
    }

    fn evaluator(
        &self,
        settings: &Options,
        search: SearchKind,
    ) -> GameEvaluator<G, impl Evaluation<G>, F> {
        let terms = self.terms(settings.eval.weights());
        match &settings.eval.kind {
            EvalKind::Builtin if search == SearchKind::Tuned => terms.learned(None),
            EvalKind::Network(network) => terms.learned(network.clone()),
            _ => terms,
        }
    }

    fn agent(&self, settings: &Options, upkeep: &Upkeep) -> io::Result<Box<dyn Agent<G>>> {
        agent::create(
            &self.game,
            &self.components,
            &|search| self.evaluator(settings, search),
            settings,
            upkeep,
        )
    }
}

impl<G: DefaultEvaluation, F: Features<G>> DynGame for TypedGame<G, F> {
    fn start(&self) -> Box<dyn DynBoard> {
        GameState::at_start(self.game.clone()).into()
    }

    fn books(&self) -> &'static [&'static str] {
        self.components.books
    }

    fn typed_solver(&self) -> Box<dyn Any> {
        Box::new((self.components.new_solver, self.game.clone()))
    }

    fn agents(&self) -> Vec<AgentKind> {
        agent::available(&self.components)
    }

    fn searcher(&self, settings: &Options, upkeep: &Upkeep) -> io::Result<Box<dyn Searcher>> {
        Ok(Box::new(self.agent(settings, upkeep)?))
    }

    fn solver(&self, resources: &Resources) -> io::Result<Box<dyn DynSolver>> {
        Ok(Box::new((self.components.new_solver)(&self.game, resources)?))
    }

    fn words(&self) -> Vec<TermDefinition> {
        self.terms(None).words(&self.game)
    }

    fn weights(&self, eval: &EvalChoice) -> Weights {
        self.terms(eval.weights()).weights(&self.game)
    }

    fn term_scores(&self, board: &Board, settings: &Options) -> Option<Vec<TermScore>> {
        let state = board.typed::<G>();
        let search = settings.search_kind(&self.components.ladder);
        self.evaluator(settings, search).term_scores(&self.game, state.position(), state.outcome())
    }

    fn family(&self) -> Option<&'static Family> {
        self.input_features.family()
    }

    fn self_play(&self, settings: &Options, plan: SelfPlay) -> io::Result<String> {
        Ok(self_play::play(&self.game, &mut *self.agent(settings, &Upkeep::default())?, plan))
    }

    fn pack(&self, labelled: LabelledGame) -> PackedGame {
        PackedGame::new(&self.game, labelled)
    }

    fn unpack(&self, packed: &PackedGame, samples: &mut Vec<Sample>) {
        packed.unpack(&self.game, &self.input_features, samples);
    }
}
