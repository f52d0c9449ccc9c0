//! Self-play, which generates training samples for a network.

use std::time::Duration;

use sowstone_core::game::{Game, GameState};
use sowstone_core::random::{Random, Seed};
use sowstone_core::{Limit, Score, Verdict};

use super::Agent;
use sowstone_search::eval::inputs::InputFeatures;
use sowstone_search::eval::network::layers::Inputs;
use sowstone_search::eval::network::{CP_PER_LOGIT, NetworkShape, PAGE};
use sowstone_search::{ScoredLine, Signals, Task};

/// A game opens with fewer random moves than this.
const OPENING_PLIES: usize = 10;
/// The exploration rate: the share of the later moves that are random. A search has to evaluate
/// many positions that follow bad moves.
const EXPLORATION_RATE: f64 = 0.12;
/// The λ of TD(λ): how much of a position's training target comes from the next position's (Sutton,
/// "Learning to Predict by the Methods of Temporal Differences").
const LAMBDA: f32 = 0.7;
/// Resignation: while a side's expected score is below `RESIGN_THRESHOLD`, each move ends the game with
/// probability `RESIGNING_SHARE`.
const RESIGN_THRESHOLD: f32 = 0.02;
const RESIGNING_SHARE: f64 = 0.2;
/// The depth limit. Nodes are checked only between iterations, and with one clearly best move many
/// iterations can cost almost nothing, and the next one a great deal.
const DEEPEST: u64 = 24;

#[derive(Clone, Copy)]
pub struct SelfPlay {
    /// The least number of samples to make. Only whole games are played.
    pub examples: usize,
    /// Each search ends with the first iteration that passes this many nodes.
    pub nodes: u64,
    pub seed: Seed,
}

/// A position's input features, in the form that its network family takes.
pub enum SampleInputs {
    Inputs(Inputs),
    /// The indices of the position's entries in the pattern tables.
    Entries(Box<[u32]>),
}

pub struct Sample {
    pub inputs: SampleInputs,
    /// The training target: the mover's expected score, from 0 for a loss to 1 for a win.
    pub worth: f32,
}

struct Step<P> {
    position: P,
    worth: f32,
    /// Whether the move that was played is the one that the search chose.
    is_greedy: bool,
}

pub(crate) fn play<G: Game>(
    game: &G,
    input_features: &impl InputFeatures<G>,
    agent: &mut dyn Agent<G>,
    plan: SelfPlay,
) -> Vec<Sample> {
    let (mut random, mut examples) = (Random::new(plan.seed), Vec::new());
    while examples.len() < plan.examples {
        let mut later = None;
        for step in one_game(game, agent, plan.nodes, &mut random).iter().rev() {
            let mover = game.side_to_move(&step.position);
            let worth = match later.filter(|_| step.is_greedy) {
                Some((side, worth)) => {
                    let worth = if side == mover { worth } else { 1.0 - worth };
                    step.worth + LAMBDA * (worth - step.worth)
                }
                None => step.worth,
            };
            later = Some((mover, worth));
            examples.push(Sample { inputs: encode(game, input_features, &step.position), worth });
        }
    }
    examples
}

fn encode<G: Game>(
    game: &G,
    input_features: &impl InputFeatures<G>,
    position: &G::Position,
) -> SampleInputs {
    let Some(NetworkShape::Patterns { .. }) = input_features.family().map(|family| family.shape)
    else {
        return SampleInputs::Inputs(input_features.layer_inputs(game, position));
    };
    let mut entries = Vec::with_capacity(128);
    input_features
        .patterns(position, |page, index| entries.push((page * PAGE) as u32 + u32::from(index)));
    SampleInputs::Entries(entries.into())
}

/// Plays one game. It has one step at least, since no game starts finished.
fn one_game<G: Game>(
    game: &G,
    agent: &mut dyn Agent<G>,
    nodes: u64,
    random: &mut Random,
) -> Vec<Step<G::Position>> {
    let (mut state, mut steps) = (GameState::at_start(game.clone()), Vec::new());
    let opening = random.below(OPENING_PLIES);
    agent.new_game(Seed(0));
    loop {
        let moves = state.moves();
        let Some(&random_move) = random.pick(&moves) else { return steps };
        let (best, worth) = search(agent, &state, &moves, nodes);
        let explores = steps.len() < opening || random.share() < EXPLORATION_RATE;
        let played = if explores { random_move } else { best };
        steps.push(Step { position: state.make(played), worth, is_greedy: played == best });
        if worth.min(1.0 - worth) < RESIGN_THRESHOLD && random.share() < RESIGNING_SHARE {
            return steps;
        }
    }
}

fn search<G: Game>(
    agent: &mut dyn Agent<G>,
    state: &GameState<G>,
    choices: &[G::Move],
    nodes: u64,
) -> (G::Move, f32) {
    let (limits, signals) = (&Limit::depth(DEEPEST), &Signals::default());
    let overhead = Duration::ZERO;
    let task = Task { state, choices, limits, signals, overhead, lines: 1, trace: None };
    let mut worth = 0.5;
    let decision = agent.choose(&task, &mut |found, spent| {
        worth = found.first().map_or(worth, worth_of);
        if spent >= nodes || found.first().is_some_and(|line| line.verdict.is_some()) {
            signals.stop.stop();
        }
    });
    (decision.line[0], worth)
}

fn worth_of<M>(line: &ScoredLine<M>) -> f32 {
    match (line.verdict, line.score) {
        (Some(Verdict::Win), _) => 1.0,
        (Some(Verdict::Loss), _) => 0.0,
        (None, Score::Cp(cp)) => sigmoid(cp as f32 / CP_PER_LOGIT as f32),
        _ => 0.5,
    }
}

/// The logistic function: turns logits into an expected score from 0 to 1.
pub fn sigmoid(logits: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logits))
}
