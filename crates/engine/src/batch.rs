//! Many games of one kind that are stepped together, for reinforcement learning.

use sowstone_core::game::{DynBoard, Outcome, TensorLayout};
use sowstone_core::random::Random;
use sowstone_system::capacity;
use sowstone_system::threads::{self, HelperJob};

use crate::{ArrayError, Board};

/// A board with its history, beside its rows of the arrays.
const BOARD_BYTES: u64 = 6 << 10;
/// Fewer games than this take less time to step than a thread takes to start.
const GAMES_FOR_A_THREAD: usize = 2048;

pub struct Batch {
    boards: Vec<Box<dyn DynBoard>>,
    layout: TensorLayout,
    /// The masks of the last step, by which the next actions are checked before any is played.
    masks: Vec<i8>,
    threads: usize,
}

/// The games after a step, each in one row of every array. A game that has ended has begun again.
pub struct Step {
    /// The positions, as the side to move sees them.
    pub observations: Vec<i16>,
    pub masks: Vec<i8>,
    /// For the side that has just moved: 1 if that won the game, -1 if it lost, and otherwise 0.
    pub rewards: Vec<f32>,
    pub done: Vec<bool>,
    pub turns: Vec<i8>,
}

impl Batch {
    pub fn new(rules: &Board, games: usize) -> Result<Self, ArrayError> {
        let layout = rules.tensor_layout()?;
        let row_bytes = 2 * (layout.actions + layout.observation_length()) as u64;
        capacity::afford((games as u64).saturating_mul(BOARD_BYTES + row_bytes) >> 20)?;
        let boards = (0..games).map(|_| rules.state().at_start()).collect();
        let threads = (games / GAMES_FOR_A_THREAD).clamp(1, threads::cores());
        let mut batch = Self { boards, layout, masks: Vec::new(), threads };
        batch.reset();
        Ok(batch)
    }

    pub fn layout(&self) -> &TensorLayout {
        &self.layout
    }

    pub fn games(&self) -> usize {
        self.boards.len()
    }

    /// The position of one game.
    pub fn fen(&self, game: usize) -> Option<String> {
        self.boards.get(game).map(|board| board.fen())
    }

    pub fn reset(&mut self) -> Step {
        self.advance(|_, board| {
            board.rewind();
            None
        })
    }

    /// Plays one action in each game. After an error nothing has changed.
    pub fn step(&mut self, actions: &[i64]) -> Result<Step, ArrayError> {
        if actions.len() != self.games() {
            return Err(ArrayError::ActionCount { found: actions.len(), expected: self.games() });
        }
        for (game, (&action, mask)) in
            actions.iter().zip(self.masks.chunks(self.layout.actions)).enumerate()
        {
            if usize::try_from(action).ok().and_then(|action| mask.get(action)) != Some(&1) {
                let legal = self.boards[game].legal_actions();
                return Err(ArrayError::IllegalAction { action, game: Some(game), legal });
            }
        }
        Ok(self.advance(|game, board| {
            let mover = board.side_to_move();
            board.play_action(actions[game] as usize);
            let outcome = board.outcome()?;
            board.rewind();
            Some(match outcome {
                Outcome::Win(winner) if winner == mover => 1.0,
                Outcome::Win(_) => -1.0,
                Outcome::Draw => 0.0,
            })
        }))
    }

    /// A legal action for each game, each as likely as any other.
    pub fn random_actions(&self, random: &mut Random) -> Vec<i64> {
        let pick = |mask: &[i8]| {
            let rank = random.below(mask.iter().map(|&bit| bit as usize).sum());
            // Counting the places before the chosen one needs no branch.
            let mut seen = 0;
            let is_before = |&&bit: &&i8| {
                seen += bit as usize;
                seen <= rank
            };
            mask.iter().filter(is_before).count() as i64
        };
        self.masks.chunks(self.layout.actions).map(pick).collect()
    }

    /// Lets `change` act on each board, and return the reward if its game has ended.
    fn advance(&mut self, change: impl Fn(usize, &mut dyn DynBoard) -> Option<f32> + Sync) -> Step {
        let (games, actions, length) =
            (self.games(), self.layout.actions, self.layout.observation_length());
        let mut step = Step {
            observations: vec![0; games * length],
            masks: vec![0; games * actions],
            rewards: vec![0.0; games],
            done: vec![false; games],
            turns: vec![0; games],
        };
        let share = games.div_ceil(self.threads).max(1);
        let mut rows = Rows::of(&mut step);
        let mut jobs = Vec::<HelperJob>::new();
        for (first, boards) in (0..).step_by(share).zip(self.boards.chunks_mut(share)) {
            let (rows, change) = (rows.split_off(boards.len(), actions, length), &change);
            jobs.push(Box::new(move || {
                for (row, board) in boards.iter_mut().enumerate() {
                    if let Some(reward) = change(first + row, &mut **board) {
                        (rows.rewards[row], rows.done[row]) = (reward, true);
                    }
                    let turn = board.side_to_move();
                    rows.turns[row] = turn as i8;
                    board.write_observation(turn, &mut rows.observations[row * length..][..length]);
                    board.write_mask(&mut rows.masks[row * actions..][..actions]);
                }
            }));
        }
        threads::run_all(jobs);
        self.masks.clone_from(&step.masks);
        step
    }
}

/// The rows of a [`Step`] that one thread writes.
struct Rows<'a> {
    observations: &'a mut [i16],
    masks: &'a mut [i8],
    rewards: &'a mut [f32],
    done: &'a mut [bool],
    turns: &'a mut [i8],
}

impl<'a> Rows<'a> {
    fn of(Step { observations, masks, rewards, done, turns }: &'a mut Step) -> Self {
        Self { observations, masks, rewards, done, turns }
    }

    /// Takes the rows of the first `games`.
    fn split_off(&mut self, games: usize, actions: usize, length: usize) -> Self {
        Self {
            observations: self.observations.split_off_mut(..games * length).unwrap_or_default(),
            masks: self.masks.split_off_mut(..games * actions).unwrap_or_default(),
            rewards: self.rewards.split_off_mut(..games).unwrap_or_default(),
            done: self.done.split_off_mut(..games).unwrap_or_default(),
            turns: self.turns.split_off_mut(..games).unwrap_or_default(),
        }
    }
}
