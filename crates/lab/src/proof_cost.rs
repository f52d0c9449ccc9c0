//! Learns the cost of Konane proofs, by which the solver orders its moves.
//!
//! A proof that the defender loses has every move of the defender and the cheapest answer to each,
//! so its size is a sum of minima. The learner walks down such trees to the end of the game, where
//! the cost is known, and backs it up by TD(λ) (Sutton, "Learning to Predict by the Methods of
//! Temporal Differences"). It takes each defence in proportion to its share of the proof, and so
//! meets the positions that the solver spends its time on. Beside the size it learns the chance that
//! there is a proof at all.

use sowstone_core::game::{Game, Size};
use sowstone_core::random::{Random, Seed};
use sowstone_games::konane::rules::{Konane, KonanePosition};
use sowstone_games::konane::solver::cost_inputs::{CostInputs, PAGES, PROOF_COST};
use sowstone_games::konane::solver::proof_cost::{E_FOLD, FREE, doubt};
use sowstone_search::eval::network::{Body, Network, PAGE};

const BOARDS: [(u32, u32); 8] = [(6, 6), (6, 7), (5, 8), (6, 8), (7, 7), (7, 8), (7, 8), (8, 8)];
/// A prover with no move passes, and the proof counts as e to this power times as large. That makes
/// the cost of a lost position rise smoothly with the moves that the prover lacks.
const PASS: f32 = 1.0;
/// The λ of TD(λ), for the size and for the chance.
const LAMBDAS: [f32; 2] = [0.4, 0.6];
/// How often the prover makes a random move, so that poor moves are learned too.
const EXPLORATION: f32 = 0.25;
/// How often a defence is chosen at random, and how often the strongest is, whatever its share.
const ANY_DEFENCE: f32 = 0.15;
const STRONGEST_DEFENCE: f32 = 0.3;
/// Once a defence leaves the prover lower odds than this, the two change roles.
const HOPELESS_ODDS: f32 = -1.0;
/// The learning rates at the start, for a count's entry and for a window's. They fall to nothing.
const COUNT_RATE: f32 = 0.006;
const WINDOW_RATE: f32 = 0.004;
/// An error in a chance is smaller than one in a size, so it counts this many times.
const CHANCE_WEIGHT: f32 = 3.0;

type Position = KonanePosition<u64>;

/// What is believed of a position with the defender to move: the logarithm of the nodes of a proof
/// that the defender loses, and of the odds that there is one.
#[derive(Clone, Copy)]
struct Belief {
    size: f32,
    odds: f32,
}

impl Belief {
    fn cost(self) -> f32 {
        self.size + doubt(self.odds)
    }
}

fn chance(odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-odds))
}

/// A move of the defender, and the prover's answer.
#[derive(Clone, Copy)]
struct Defence {
    defended: Position,
    answered: Position,
    /// The nodes of the proof after the cheapest answer, and the odds after the surest.
    nodes: f32,
    odds: f32,
}

/// One position of a walk. Each pair is for the size, and for the chance.
struct Step {
    position: Position,
    /// The estimates, and what a look-ahead of one move for each side makes of them.
    estimates: [f32; 2],
    backed_up: [f32; 2],
    /// The weights that the next step's errors have in this one's.
    traces: [f32; 2],
}

struct Learner {
    pages: Vec<[[f32; 2]; PAGE]>,
    random: Random,
}

/// Learns from so many walks, and calls `progress` after each. The seed decides the result.
pub fn learn(walks: u64, seed: Seed, progress: &dyn Fn(u64)) -> Network {
    let mut learner = Learner { pages: vec![[[0.0; 2]; PAGE]; PAGES], random: Random::new(seed) };
    let games =
        BOARDS.iter().filter_map(|&(width, height)| Konane::new(Size { width, height }).ok());
    let boards = Vec::from_iter(games.map(CostInputs::new));
    for (done, inputs) in (0..walks).zip(boards.iter().cycle()) {
        let steps = learner.walk(inputs);
        learner.learn(inputs, &steps, 1.0 - done as f32 / walks as f32);
        progress(done + 1);
    }
    let half = |head: usize| {
        learner.pages.as_flattened().iter().map(move |entry| (entry[head] * E_FOLD).round() as i16)
    };
    Network {
        family: PROOF_COST.name.into(),
        body: Body::Patterns(half(0).chain(half(1)).collect()),
    }
}

impl Learner {
    /// The sums of the counts' entries, and those with the windows' too.
    fn sums(&self, inputs: &CostInputs<u64>, position: &Position) -> [[f32; 2]; 2] {
        let page = &self.pages[inputs.page(position)];
        let add = |[size, odds]: [f32; 2], entry: u16| {
            let [more_size, more_odds] = page[usize::from(entry)];
            [size + more_size, odds + more_odds]
        };
        let counted = inputs.counts(position).into_iter().fold([0.0; 2], add);
        let mut all = counted;
        inputs.windows(position, |entry| all = add(all, entry));
        [counted, all]
    }

    fn belief(&self, inputs: &CostInputs<u64>, position: &Position) -> Belief {
        if inputs.game.outcome(position).is_some() {
            return Belief { size: FREE as f32 / E_FOLD, odds: 20.0 };
        }
        let [_, [size, odds]] = self.sums(inputs, position);
        Belief { size: size.clamp(0.0, 60.0), odds }
    }

    fn defence(&self, inputs: &CostInputs<u64>, defended: Position) -> Defence {
        let after = inputs.game.moves(&defended).map(|legal| inputs.game.play(&defended, legal));
        let answers = Vec::from_iter(after.map(|next| (self.belief(inputs, &next), next)));
        let odds = answers.iter().map(|(belief, _)| belief.odds).fold(-20.0, f32::max);
        let cheapest = answers
            .iter()
            .map(|(belief, next)| (belief.cost(), belief.size, *next))
            .min_by(|one, other| one.0.total_cmp(&other.0));
        let (size, answered) = cheapest.map_or_else(
            || (PASS + self.belief(inputs, &defended.passed()).size.max(0.0), defended),
            |it| (it.1, it.2),
        );
        Defence { defended, answered, nodes: 1.0 + libm::expf(size), odds }
    }

    fn after_any_move(&mut self, game: &Konane<u64>, position: &Position) -> Option<Position> {
        Some(game.play(position, *self.random.pick(&Vec::from_iter(game.moves(position)))?))
    }

    fn walk(&mut self, inputs: &CostInputs<u64>) -> Vec<Step> {
        let (game, mut steps, mut position) = (&inputs.game, Vec::new(), inputs.game.start());
        for _ in 0..2 + self.random.below(4) {
            position = self.after_any_move(game, &position).unwrap_or(position);
        }
        while game.outcome(&position).is_none() {
            let defend = |legal| self.defence(inputs, game.play(&position, legal));
            let defences = Vec::from_iter(game.moves(&position).map(defend));
            let nodes: f32 = defences.iter().map(|defence| defence.nodes).sum();
            let odds = defences.iter().map(|defence| defence.odds).fold(f32::MAX, f32::min);
            let (mut rest, kind) = (self.random.share() as f32, self.random.share() as f32);
            let share = |it: &Defence| match kind {
                _ if kind < ANY_DEFENCE => 1.0 / defences.len() as f32,
                _ if kind < ANY_DEFENCE + STRONGEST_DEFENCE => f32::from(it.odds == odds),
                _ => it.nodes / nodes,
            };
            let is_drawn = |defence: &&Defence| {
                rest -= share(defence);
                rest <= 0.0
            };
            let drawn = *defences.iter().find(is_drawn).unwrap_or(&defences[0]);
            let mut traces = [
                LAMBDAS[0] * (drawn.nodes / nodes / share(&drawn)).min(1.0),
                LAMBDAS[1] * f32::from(drawn.odds == odds),
            ];
            let belief = self.belief(inputs, &position);
            let backed_up = [libm::logf(1.0 + nodes), chance(odds)];
            let mut next = drawn.answered;
            if drawn.odds < HOPELESS_ODDS {
                (next, traces) = (drawn.defended, [0.0, -traces[1]]);
            } else if (self.random.share() as f32) < EXPLORATION {
                (next, traces) =
                    (self.after_any_move(game, &drawn.defended).unwrap_or(next), [0.0; 2]);
            }
            steps.push(Step {
                position,
                estimates: [belief.size, chance(belief.odds)],
                backed_up,
                traces,
            });
            position = next;
        }
        steps
    }

    /// Moves the estimates toward their λ-returns. The counts learn to stand alone as well.
    fn learn(&mut self, inputs: &CostInputs<u64>, steps: &[Step], rate: f32) {
        let mut later_errors = [0.0; 2];
        for Step { position, estimates, backed_up, traces } in steps.iter().rev() {
            let targets = [0, 1].map(|head| backed_up[head] + traces[head] * later_errors[head]);
            later_errors = [0, 1].map(|head| targets[head] - estimates[head]);
            let errors = |[size, odds]: [f32; 2]| {
                [targets[0] - size, CHANCE_WEIGHT * (targets[1].clamp(0.0, 1.0) - chance(odds))]
            };
            let [counted, all] = self.sums(inputs, position).map(errors);
            let page = &mut self.pages[inputs.page(position)];
            let mut nudge = |entry: u16, errors: [f32; 2], rate: f32| {
                let entry = &mut page[usize::from(entry)];
                *entry = [0, 1].map(|head| entry[head] + rate * errors[head]);
            };
            inputs
                .counts(position)
                .into_iter()
                .for_each(|entry| nudge(entry, counted, rate * COUNT_RATE));
            inputs.windows(position, |entry| nudge(entry, all, rate * WINDOW_RATE));
        }
    }
}
