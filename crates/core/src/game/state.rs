//! A game in play: its rules, its position and the history that led there.

use super::{Game, History, IllegalMove, Outcome, Side, Stores};

/// A game in play: its rules, its position, and the history that decides a repetition.
#[derive(Clone)]
pub struct GameState<G: Game> {
    game: G,
    position: G::Position,
    history: History<G>,
}

impl<G: Game> GameState<G> {
    /// The game at `position`, with no history.
    pub fn new(game: G, position: G::Position) -> Self {
        Self { game, position, history: History::new() }
    }

    /// The game before its first move.
    pub fn at_start(game: G) -> Self {
        let position = game.start();
        Self::new(game, position)
    }

    /// The rules.
    #[inline(always)]
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The present position.
    #[inline(always)]
    pub fn position(&self) -> &G::Position {
        &self.position
    }

    #[doc(hidden)]
    pub fn history(&self) -> &History<G> {
        &self.history
    }

    /// Whose turn it is.
    #[inline(always)]
    pub fn side_to_move(&self) -> Side {
        self.game.side_to_move(&self.position)
    }

    /// The result if the game is over, including by repetition.
    #[inline(always)]
    pub fn outcome(&self) -> Option<Outcome> {
        self.history.outcome(&self.game, &self.position)
    }

    /// The points so far, or the final count once the game is over.
    pub fn stores(&self) -> Option<Stores> {
        self.game.stores(&self.position, self.history.repeats(&self.game, &self.position))
    }

    /// The position as text, without its history.
    pub fn fen(&self) -> String {
        self.game.format_position(&self.position)
    }

    /// The legal moves: none once the game is over.
    pub fn moves(&self) -> Vec<G::Move> {
        match self.outcome() {
            Some(_) => Vec::new(),
            None => self.game.moves(&self.position).collect(),
        }
    }

    /// Reads a move, and returns it only if it is legal.
    pub fn parse_move(&self, text: &str) -> Result<G::Move, IllegalMove> {
        match self.outcome() {
            Some(_) => Err(IllegalMove::GameOver),
            None => self.game.parse_move(&self.position, text),
        }
    }

    /// Plays a legal move and returns the position before it.
    #[inline(always)]
    pub fn make(&mut self, legal: G::Move) -> G::Position {
        let before = self.position;
        self.history.push(&self.game, &before);
        self.position = self.game.play(&before, legal);
        before
    }

    /// Undoes the last [`make`](Self::make), given what it returned.
    #[inline(always)]
    pub fn take_back(&mut self, before: G::Position) {
        self.history.pop();
        self.position = before;
    }

    pub(super) fn forgo_extra_turn(&mut self) {
        self.position = self.game.without_extra_turn(&self.position).unwrap_or(self.position);
    }

    /// Calls `look` on the state after a legal move, then takes the move back.
    #[inline(always)]
    pub fn after<R>(&mut self, legal: G::Move, look: impl FnOnce(&mut Self) -> R) -> R {
        let before = self.make(legal);
        let seen = look(self);
        self.take_back(before);
        seen
    }

    /// Writes a sequence of legal moves that starts here.
    pub fn format_line(&self, line: &[G::Move]) -> Vec<String> {
        let mut position = self.position;
        let format = |&legal: &G::Move| {
            let text = self.game.format_move(&position, legal);
            position = self.game.play(&position, legal);
            text
        };
        line.iter().map(format).collect()
    }

    /// Counts the move sequences of exactly `depth` plies. Returns `None` if `give_up`, which is
    /// polled during the count, returns true.
    pub fn perft(&mut self, depth: u32, give_up: &dyn Fn() -> bool) -> Option<u64> {
        match depth {
            0 => return Some(1),
            _ if self.outcome().is_some() => return Some(0),
            1 => return Some(self.game.move_count(&self.position) as u64),
            4.. if give_up() => return None,
            _ => {}
        }
        let (game, position) = (self.game.clone(), self.position);
        game.moves(&position)
            .map(|legal| self.after(legal, |next| next.perft(depth - 1, give_up)))
            .sum()
    }

    /// Whether `side` wins within `plies` whatever the other side does.
    pub fn forces_win(&mut self, side: Side, plies: u32) -> bool {
        if let Some(outcome) = self.outcome() {
            return outcome == Outcome::Win(side);
        }
        if plies == 0 {
            return false;
        }
        let (game, position) = (self.game.clone(), self.position);
        let mut moves = game.moves(&position);
        let wins = |legal| self.after(legal, |next| next.forces_win(side, plies - 1));
        if game.side_to_move(&position) == side { moves.any(wins) } else { moves.all(wins) }
    }
}
