//! Solves individual root moves, with any solver of positions.

use super::{Bounds, Effort, GameSolver};
use sowstone_core::game::{Game, GameState};

/// Each move's node budget in the first round. It is small because solving a position usually
/// leaves the proof of its best move in the transposition table.
const FIRST_ROUND_NODES: u64 = 256;

/// Some legal moves of a position, each with proven bounds on its score for the side that plays it.
pub struct MoveBounds<'a, G: Game> {
    state: &'a GameState<G>,
    moves: Vec<(G::Move, Bounds)>,
    /// A move from the solved openings or a tablebase. It outranks the others whatever their
    /// bounds.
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

    /// Records that `best` is a best move, and that its score is within `bounds`.
    pub fn favour(&mut self, best: G::Move, bounds: Bounds) {
        self.favourite = Some(best);
        self.cap(bounds.upper);
        for (_, known) in self.moves.iter_mut().filter(|(legal, _)| *legal == best) {
            *known = bounds;
        }
    }

    /// A move's sort key. From the highest: the stored move, proven wins, proven draws or better,
    /// unresolved moves, and then losses, those that may last longest first.
    pub fn standing(&self, legal: G::Move) -> impl Ord + use<G> {
        let bounds = self.bounds_of(legal);
        let proven = if bounds.lower >= 0 { bounds.lower + 1 } else { bounds.upper.min(0) };
        (self.favourite == Some(legal), proven, bounds.exact().is_some() && proven < 0)
    }

    /// The `count` moves with the highest [`standing`](Self::standing), and any tied with the last.
    pub fn shortlist(&self, count: usize) -> Vec<G::Move> {
        let standings: Vec<_> = self.iter().map(|(legal, _)| self.standing(legal)).collect();
        let is_in = |own| standings.iter().filter(|&other| other > own).count() < count;
        self.iter()
            .zip(&standings)
            .filter(|&(_, own)| is_in(own))
            .map(|((legal, _), _)| legal)
            .collect()
    }

    /// The bounds on the best move's score.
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

    /// Solves the move with index `at` until its bounds settle `window`, or the budget is spent.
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
            let window = known.clamped_to(window).negated_unless(same_side);
            *known = known.and(solver.solve(&next, window, effort).negated_unless(same_side));
        }
        *known
    }

    pub fn solve_all(&mut self, solver: &mut dyn GameSolver<G>, window: Bounds, effort: &Effort) {
        self.take_turns(solver, window, effort, |_| false);
    }

    /// Solves the position, and then looks for a move that gets its score. The list must hold all
    /// legal moves.
    pub fn solve_best(&mut self, solver: &mut dyn GameSolver<G>, window: Bounds, effort: &Effort) {
        let whole = solver.solve(self.state, window, effort);
        self.cap(whole.upper);
        let goal = whole.clamped_to(window).lower;
        if goal > window.lower {
            // If the proof used up the budget, allow a few more nodes to find the move that it
            // needs.
            let grace = 2 * FIRST_ROUND_NODES * self.moves.len() as u64;
            effort.with_grace(grace, |effort| {
                self.take_turns(solver, Bounds::around(goal), effort, |best| best.lower >= goal);
            });
        }
    }

    /// Solves the moves round-robin with a growing node budget, so that a hard move does not hold
    /// up an easy one.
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
            // Stop at `u64::MAX` too, or a solver that has given up would be called for ever.
            if settled || is_enough(self.best()) || effort.is_spent() || nodes == u64::MAX {
                return;
            }
            nodes = nodes.saturating_mul(4);
        }
    }
}
