//! An agent's games against itself, as examples for a network to learn from.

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
/// The share of the later moves that are random. A search meets many positions after bad moves.
const STRAY_SHARE: f64 = 0.12;
/// How much of a position's worth is taken from the next one's: the λ of Sutton, "Learning to
/// Predict by the Methods of Temporal Differences".
const HINDSIGHT: f32 = 0.7;
/// A game in which one side's chance is below the first is broken off, on each move with the second.
const HOPELESS: f32 = 0.02;
const RESIGNING_SHARE: f64 = 0.2;
/// Beside a clear favourite many depths can cost nothing, and the next one a great deal.
const DEEPEST: u64 = 24;

#[derive(Clone, Copy)]
pub struct SelfPlay {
    /// It plays whole games until it has so many examples.
    pub examples: usize,
    /// Each search ends with the first depth that passes this many nodes.
    pub nodes: u64,
    pub seed: Seed,
}

/// A position as the networks of its family see it.
pub enum SampleInputs {
    Inputs(Inputs),
    /// Where its patterns are in the tables.
    Entries(Box<[u32]>),
}

pub struct Sample {
    pub inputs: SampleInputs,
    /// What the mover can expect, from 0 for a loss to 1 for a win.
    pub worth: f32,
}

struct Step<P> {
    position: P,
    worth: f32,
    /// Whether the move that was played is the one that the search chose.
    is_in_earnest: bool,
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
            let worth = match later.filter(|_| step.is_in_earnest) {
                Some((side, worth)) => {
                    let worth = if side == mover { worth } else { 1.0 - worth };
                    step.worth + HINDSIGHT * (worth - step.worth)
                }
                None => step.worth,
            };
            later = Some((mover, worth));
            examples.push(Sample { inputs: see(game, input_features, &step.position), worth });
        }
    }
    examples
}

fn see<G: Game>(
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

/// It has one step at least, since no game starts finished.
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
        let Some(&stray) = random.pick(&moves) else { return steps };
        let (best, worth) = think(agent, &state, &moves, nodes);
        let strays = steps.len() < opening || random.share() < STRAY_SHARE;
        let played = if strays { stray } else { best };
        steps.push(Step { position: state.make(played), worth, is_in_earnest: played == best });
        if worth.min(1.0 - worth) < HOPELESS && random.share() < RESIGNING_SHARE {
            return steps;
        }
    }
}

fn think<G: Game>(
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
        (None, Score::Cp(cp)) => expectation(cp as f32 / CP_PER_LOGIT as f32),
        _ => 0.5,
    }
}

/// The worth that goes with so many logits.
pub fn expectation(logits: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logits))
}
