//! The solver for Connect N.

mod book;
mod follow_up;
mod proof_game;

use std::io;

use sowstone_core::bits::Bits;
use sowstone_core::game::{GameState, Outcome};

use self::proof_game::ConnectProofGame;
use crate::connect::rules::{Connect, ConnectMove, ConnectPosition};
use crate::solved_book::SolvedBook;
use sowstone_search::solve::proof::Prover;
use sowstone_search::solve::{Bounds, Effort, GameSolver, Resources};

struct ConnectSolver<B: Bits> {
    prover: Prover<ConnectProofGame<B>>,
    book: Option<SolvedBook<'static>>,
}

pub fn solver<B: Bits>(
    game: &Connect<B>,
    resources: &Resources,
) -> io::Result<Box<dyn GameSolver<Connect<B>>>> {
    Ok(Box::new(ConnectSolver {
        prover: Prover::new(ConnectProofGame::new(game.clone(), resources), resources)?,
        book: SolvedBook::built_in(game, book::BUILT_IN).filter(|_| resources.book),
    }))
}

impl<B: Bits> ConnectSolver<B> {
    fn game(&self) -> &Connect<B> {
        &self.prover.proof_game.game
    }

    fn empty_cells(&self, position: &ConnectPosition<B>) -> i32 {
        self.game().empty(position).count() as i32
    }
}

/// The score of a win that leaves `empty` cells empty.
fn win_leaving(empty: i32) -> i32 {
    1 + empty / 2
}

impl<B: Bits> GameSolver<Connect<B>> for ConnectSolver<B> {
    fn solve(&mut self, state: &GameState<Connect<B>>, window: Bounds, effort: &Effort) -> Bounds {
        let (position, empty) = (state.position(), self.empty_cells(state.position()));
        match state.outcome() {
            Some(Outcome::Draw) => return Bounds::exactly(0),
            Some(Outcome::Win(_)) => return Bounds::exactly(-win_leaving(empty)),
            None if !self.game().winning_drops(position).is_empty() => {
                return Bounds::exactly(win_leaving(empty - 1));
            }
            None => {}
        }
        if let Some((_, score)) = self.look_up(state) {
            return score;
        }
        let root = self.prover.proof_game.root(*position);
        self.prover.narrow(&root, root.bounds(), window, self.first_goal(state), effort)
    }

    fn is_graded(&self) -> bool {
        true
    }

    fn needs_memory_in_play(&self) -> bool {
        true
    }

    fn look_up(&self, state: &GameState<Connect<B>>) -> Option<(ConnectMove, Bounds)> {
        let (best, score) = self.book.as_ref()?.look_up(self.game(), state.position())?;
        Some((best, Bounds::exactly(score)))
    }

    /// Each empty cell beyond the first few makes a proof about 1.5 times as large. Positions
    /// differ a thousandfold, so the estimate is optimistic.
    fn is_in_reach(&self, position: &ConnectPosition<B>, nodes: u64) -> bool {
        self.empty_cells(position) <= 8 + 3 * nodes.max(1).ilog2() as i32 / 2
    }

    fn plies_to_end(&self, position: &ConnectPosition<B>, score: i32) -> Option<u32> {
        let plies = self.empty_cells(position) - 2 * (score.abs() - 1);
        // The mover wins on an odd ply and loses on an even one.
        (score != 0).then(|| (plies - i32::from((plies % 2 == 1) != (score > 0))) as u32)
    }

    fn forget(&mut self) {
        self.prover.forget();
    }
}
