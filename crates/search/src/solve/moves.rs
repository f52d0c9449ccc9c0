//! From the scores of positions to the scores of moves, for any solver.

use super::{Bounds, Effort, GameSolver};
use sowstone_core::game::{Game, GameState};

/// What each move gets in the first round. The proof of a position usually holds its best move's.
const FIRST_ROUND_NODES: u64 = 256;

/// Some legal moves of a position, and what is proven of the score after each, for its mover.
pub struct MoveBounds<'a, G: Game> {
    state: &'a GameState<G>,
    moves: Vec<(G::Move, Bounds)>,
    /// A stored move, which is played however the others stand.
    favourite: Option<G::Move>,
}

impl<'a, G: Game> MoveBounds<'a, G> {
    pub fn new(state: &'a GameState<G>, moves: &[G::Move]) -> Self {
        let moves = moves.iter().map(|&legal| (legal, Bounds::ANY)).collect();
        Self { state, moves, favourite: None }
    }

    pub fn iter(&self) -> impl Iterator<Item = (G::Move, Bounds)> {
        self.moves.iter().copied()
    }

    pub fn bounds_of(&self, wanted: G::Move) -> Bounds {
        self.iter().find(|&(legal, _)| legal == wanted).map_or(Bounds::ANY, |(_, bounds)| bounds)
    }

    /// Notes that no move is better than `best`, and what it gets.
    pub fn favour(&mut self, best: G::Move, bounds: Bounds) {
        self.favourite = Some(best);
        self.cap(bounds.upper);
        for (_, known) in self.moves.iter_mut().filter(|(legal, _)| *legal == best) {
            *known = bounds;
        }
    }

    /// Higher is better: a proven win or draw, then what is open, then the losses that may last.
    pub fn standing(&self, legal: G::Move) -> impl Ord + use<G> {
        let bounds = self.bounds_of(legal);
        let proven = if bounds.lower >= 0 { bounds.lower + 1 } else { bounds.upper.min(0) };
        (self.favourite == Some(legal), proven, bounds.exact().is_some() && proven < 0)
    }

    /// The `count` moves that stand highest, and those that stand as high as the last of them.
    pub fn shortlist(&self, count: usize) -> Vec<G::Move> {
        let standings: Vec<_> = self.iter().map(|(legal, _)| self.standing(legal)).collect();
        let is_in = |own| standings.iter().filter(|&other| other > own).count() < count;
        self.iter()
            .zip(&standings)
            .filter(|&(_, own)| is_in(own))
            .map(|((legal, _), _)| legal)
            .collect()
    }

    /// The bounds on the best of them.
    pub fn best(&self) -> Bounds {
        let all = self.moves.iter().map(|&(_, bounds)| bounds);
        all.reduce(Bounds::or_better).unwrap_or(Bounds::ANY)
    }

    /// Notes that no move scores more than this.
    pub fn cap(&mut self, upper: i32) {
        for (_, bounds) in &mut self.moves {
            bounds.upper = bounds.upper.min(upper);
        }
    }

    /// Solves the move at `at` as far as `window` asks.
    pub fn solve(
        &mut self,
        at: usize,
        solver: &mut dyn GameSolver<G>,
        window: Bounds,
        effort: &Effort,
    ) -> Bounds {
        let (legal, known) = &mut self.moves[at];
        if !known.settles(window) {
            let mut next = self.state.clone();
            next.make(*legal);
            let same_side = next.side_to_move() == self.state.side_to_move();
            let window = known.seen_through(window).turned_unless(same_side);
            *known = known.and(solver.solve(&next, window, effort).turned_unless(same_side));
        }
        *known
    }

    pub fn solve_all(&mut self, solver: &mut dyn GameSolver<G>, window: Bounds, effort: &Effort) {
        self.take_turns(solver, window, effort, |_| false);
    }

    /// Solves the position, and then looks for a move that gets its score. They must be all its moves.
    pub fn solve_best(&mut self, solver: &mut dyn GameSolver<G>, window: Bounds, effort: &Effort) {
        let whole = solver.solve(self.state, window, effort);
        self.cap(whole.upper);
        let goal = whole.seen_through(window).lower;
        if goal > window.lower {
            // A proof that came at the last moment is worth the few nodes that name its move.
            let grace = 2 * FIRST_ROUND_NODES * self.moves.len() as u64;
            effort.with_grace(grace, |effort| {
                self.take_turns(solver, Bounds::around(goal), effort, |best| best.lower >= goal);
            });
        }
    }

    /// Gives the moves ever longer turns, so that a hard one does not hold up an easy one.
    fn take_turns(
        &mut self,
        solver: &mut dyn GameSolver<G>,
        window: Bounds,
        effort: &Effort,
        is_enough: impl Fn(Bounds) -> bool,
    ) {
        let mut nodes = FIRST_ROUND_NODES;
        loop {
            let mut settled = true;
            for at in 0..self.moves.len() {
                let known = effort.capped(nodes, |turn| self.solve(at, solver, window, turn));
                settled &= known.settles(window);
                // The first round is cheap, and may find several good moves to choose from.
                if nodes > FIRST_ROUND_NODES && is_enough(self.best()) {
                    return;
                }
            }
            // A solver that has given up would be asked for ever.
            if settled || is_enough(self.best()) || effort.is_spent() || nodes == u64::MAX {
                return;
            }
            nodes = nodes.saturating_mul(4);
        }
    }
}
