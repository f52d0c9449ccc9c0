//! Self-play, which writes training data.

use std::fmt::Write;
use std::time::Duration;

use sowstone_core::game::{Game, GameState};
use sowstone_core::random::{Random, Seed};
use sowstone_core::{Limit, Score};
use sowstone_search::eval::network::CP_PER_LOGIT;
use sowstone_search::{ScoredLine, Signals, Task};

use super::label::{EXPLORED, Label, sigmoid};
use crate::agent::Agent;

/// A game opens with fewer random moves than this.
const OPENING_PLIES: usize = 10;
/// The exploration rate: the share of the later moves that are random. A search has to evaluate
/// many positions that follow bad moves.
const EXPLORATION_RATE: f64 = 0.12;
/// Resignation: while a side's expected score is below `RESIGN_THRESHOLD`, each move ends the game with
/// probability `RESIGNING_SHARE`.
const RESIGN_THRESHOLD: f32 = 0.02;
const RESIGNING_SHARE: f64 = 0.2;
/// The depth limit. Nodes are checked only between iterations, and with one clearly best move many
/// iterations can cost almost nothing, and the next one a great deal.
const DEEPEST: u64 = 24;

#[derive(Clone, Copy)]
pub struct SelfPlay {
    /// The least number of positions to label. Only whole games are played.
    pub positions: usize,
    /// Each search ends with the first iteration that passes this many nodes.
    pub nodes: u64,
    pub seed: Seed,
}

/// Returns lines of training data.
pub(crate) fn play<G: Game>(game: &G, agent: &mut dyn Agent<G>, plan: SelfPlay) -> String {
    let (mut random, mut text, mut positions) = (Random::new(plan.seed), String::new(), 0);
    while positions < plan.positions {
        positions += one_game(game, agent, plan.nodes, &mut random, &mut text);
    }
    text
}

/// Adds one game to `text`, and returns the number of its positions. No game starts finished, so it
/// has one at least.
fn one_game<G: Game>(
    game: &G,
    agent: &mut dyn Agent<G>,
    nodes: u64,
    random: &mut Random,
    text: &mut String,
) -> usize {
    let (mut state, mut labels) = (GameState::at_start(game.clone()), String::new());
    let (opening, mut positions) = (random.below(OPENING_PLIES), 0);
    agent.new_game(Seed(0));
    text.push_str("startpos moves");
    loop {
        let moves = state.moves();
        let (best, label) = search(agent, &state, &moves, nodes);
        let explores = positions < opening || random.share() < EXPLORATION_RATE;
        let played = random.pick(&moves).copied().filter(|_| explores).unwrap_or(best);
        let (points, before) = (label.points().unwrap_or(0.5), state.make(played));
        let resigns =
            points.min(1.0 - points) < RESIGN_THRESHOLD && random.share() < RESIGNING_SHARE;
        positions += 1;
        if resigns || state.outcome().is_some() {
            let _ = writeln!(text, " {labels}{label}");
            return positions;
        }
        let _ = write!(labels, "{label}");
        labels.extend((played != best).then_some(EXPLORED).into_iter().chain([',']));
        let _ = write!(text, " {}", game.format_move(&before, played));
    }
}

fn search<G: Game>(
    agent: &mut dyn Agent<G>,
    state: &GameState<G>,
    choices: &[G::Move],
    nodes: u64,
) -> (G::Move, Label) {
    let (limits, signals) = (&Limit::depth(DEEPEST), &Signals::default());
    let overhead = Duration::ZERO;
    let task = Task { state, choices, limits, signals, overhead, lines: 1, trace: None };
    let mut label = Label::Unknown;
    let decision = agent.choose(&task, &mut |found, spent| {
        label = found.first().map_or(label, label_of);
        if spent >= nodes || matches!(label, Label::Proven(_)) {
            signals.stop.stop();
        }
    });
    (decision.line[0], label)
}

fn label_of<M>(line: &ScoredLine<M>) -> Label {
    match (line.verdict, line.score) {
        (Some(verdict), _) => Label::Proven(verdict),
        (None, Score::Cp(cp)) => Label::Estimate(sigmoid(cp as f32 / CP_PER_LOGIT as f32)),
        (None, Score::Mate(_)) => Label::Unknown,
    }
}
