//! One walk down a proof, which gives a lesson for each of its positions.

use sowstone_core::cpu;
use sowstone_core::game::Game;
use sowstone_core::random::Random;
use sowstone_engine::training::sigmoid;
use sowstone_games::konane::rules::KonanePosition;
use sowstone_games::konane::solver::cost_inputs::CostInputs;
use sowstone_games::konane::solver::proof_cost::{Belief, Doubts, E_FOLD, FREE, nodes_at};
use sowstone_search::eval::network::CP_PER_LOGIT;
use sowstone_search::eval::network::layers::{Inputs, Layers};

use crate::train::backpropagation::Outputs;

/// A side with no move passes, and its win counts as this much dearer. That makes the cost of a lost
/// position rise smoothly with the moves that are lacking.
const PASS: i32 = CP_PER_LOGIT;
/// The λ of TD(λ), for the sizes and for the chance.
const SIZE_LAMBDA: f32 = 0.6;
const CHANCE_LAMBDA: f32 = 0.75;
/// How often each side makes a random move, and how often a random or the strongest one. Otherwise
/// the prover makes the cheapest move, and the defender draws one by its share of the proof.
const PROVER_CHOICES: [f32; 2] = [0.15, 0.4];
const DEFENDER_CHOICES: [f32; 2] = [0.12, 0.55];
/// The sides change roles if the prover's odds fall below the first, or the defender's pass the second.
const TURNING_ODDS: [i32; 2] = [-CP_PER_LOGIT, 2 * CP_PER_LOGIT];

/// A position, and what the network should say of it: the logarithms of the sizes of the proofs of a
/// loss and of a win, and the chance of a loss.
pub(super) struct Lesson {
    pub(super) inputs: Inputs,
    pub(super) targets: Outputs,
}

type Position = KonanePosition<u64>;

/// One position of a walk.
struct Step {
    /// Its targets are what a look-ahead of one move gives.
    lesson: Lesson,
    belief: Belief,
    /// The weights that the next step's errors have in this one's.
    traces: Outputs,
}

pub(super) struct Walker<'a> {
    pub(super) inputs: &'a CostInputs<u64>,
    pub(super) layers: &'a Layers,
    pub(super) doubts: &'a Doubts,
    pub(super) random: Random,
}

impl Walker<'_> {
    #[inline(always)]
    fn is_over(&self, position: &Position) -> bool {
        self.inputs.game.outcome(position).is_some()
    }

    #[inline(always)]
    fn belief(&self, position: &Position) -> Belief {
        let is_stuck = self.is_over(position);
        let next = if is_stuck { position.passed() } else { *position };
        let believed = match is_stuck && self.is_over(&next) {
            true => Belief { loss: 0, win: 0, odds: 0 },
            false => Belief::of(self.layers, self.inputs, &next),
        };
        let lost = Belief { loss: FREE, win: PASS + believed.loss, odds: 20 * CP_PER_LOGIT };
        if is_stuck { lost } else { believed }
    }

    /// The positions after each move, with their beliefs and the nodes of a proof that each is won.
    fn children(&self, position: &Position) -> Vec<(Position, Belief, f32)> {
        let (game, mut children) = (&self.inputs.game, Vec::with_capacity(32));
        cpu::on_best_tier(
            #[inline(always)]
            || {
                for legal in game.moves(position) {
                    let next = game.play(position, legal);
                    let belief = self.belief(&next);
                    children.push((next, belief, nodes_at(belief.win)));
                }
            },
        );
        children
    }

    pub(super) fn walk(&mut self) -> Vec<Lesson> {
        let (game, mut steps) = (&self.inputs.game, Vec::with_capacity(64));
        let mut position = game.start();
        for _ in 0..2 + self.random.below(6) {
            let moves = Vec::from_iter(game.moves(&position));
            position = self.random.pick(&moves).map_or(position, |&it| game.play(&position, it));
        }
        let (mut proves, mut belief) = (self.random.below(2) == 0, self.belief(&position));
        while !self.is_over(&position) {
            let children = self.children(&position);
            let least = |key: &dyn Fn(Belief) -> i32| {
                (0..children.len()).min_by_key(|&at| key(children[at].1)).unwrap_or(0)
            };
            let strongest = least(&|it| -it.odds);
            let cheapest = least(&|it| it.loss + self.doubts.at(it.odds));
            let (nodes, odds) =
                (children.iter().map(|it| it.2).sum::<f32>(), children[strongest].1.odds);
            proves = odds > TURNING_ODDS[usize::from(!proves)];
            let [random, strong] = if proves { PROVER_CHOICES } else { DEFENDER_CHOICES };
            let chosen = match self.random.share() as f32 {
                kind if kind < random => self.random.below(children.len()),
                kind if kind < strong => strongest,
                _ if proves => cheapest,
                _ => {
                    let mut rest = self.random.share() as f32 * nodes;
                    let is_drawn = |child: &(_, _, f32)| {
                        rest -= child.2;
                        rest <= 0.0
                    };
                    children.iter().position(is_drawn).unwrap_or(0)
                }
            };
            let targets = [
                libm::log1pf(nodes),
                libm::log1pf(nodes_at(children[cheapest].1.loss)),
                sigmoid(-odds as f32 / E_FOLD),
            ];
            let traces = [
                SIZE_LAMBDA * (2.0 * children[chosen].2 / nodes).min(1.0),
                SIZE_LAMBDA * f32::from(chosen == cheapest),
                -CHANCE_LAMBDA * f32::from(chosen == strongest),
            ];
            steps.push(Step {
                lesson: Lesson { inputs: self.inputs.of(&position), targets },
                belief,
                traces,
            });
            (position, belief, _) = children[chosen];
        }
        lambda_returns(steps)
    }
}

/// Passes each step's errors on to the one before it, for which a win is a loss.
fn lambda_returns(steps: Vec<Step>) -> Vec<Lesson> {
    let mut errors = [0.0; 3];
    let correct = |Step { mut lesson, belief, traces }| {
        let ([loss, win, chance], Belief { odds, .. }) = (errors, belief);
        let mut targets =
            [0, 1, 2].map(|at| lesson.targets[at] + traces[at] * [win, loss, chance][at]);
        targets[2] = targets[2].clamp(0.0, 1.0);
        let estimates = [
            belief.loss as f32 / E_FOLD,
            belief.win as f32 / E_FOLD,
            sigmoid(odds as f32 / E_FOLD),
        ];
        (errors, lesson.targets) = ([0, 1, 2].map(|at| targets[at] - estimates[at]), targets);
        lesson
    };
    steps.into_iter().rev().map(correct).collect()
}
