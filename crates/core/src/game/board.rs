//! A game in play with its type erased: moves and positions are text.

use std::any::Any;

use super::{Effect, Game, GameState, IllegalMove, Outcome, PositionError, Scene, Side, Stores};
use crate::random::Random;

pub trait Board: Any + Send + Sync {
    fn spec(&self) -> String;
    fn duplicate(&self) -> Box<dyn Board>;
    /// The same game at its start.
    fn at_start(&self) -> Box<dyn Board>;
    /// The same game at `fen`, with no history.
    fn at_fen(&self, fen: &str) -> Result<Box<dyn Board>, PositionError>;
    /// Plays one move and returns it as the game spells it.
    fn play(&mut self, text: &str) -> Result<String, IllegalMove>;
    fn legal_moves(&self) -> Vec<String>;
    fn side_to_move(&self) -> Side;
    fn outcome(&self) -> Option<Outcome>;
    /// The points so far, or the final count once the game is over.
    fn stores(&self) -> Option<Stores>;
    fn fen(&self) -> String;
    /// A key that the position shares with its mirror images.
    fn canonical_key(&self) -> u64;
    fn diagram(&self) -> String;
    /// Once the game is over, the stores in it have the final count.
    fn scene(&self) -> Option<Scene>;
    /// What a move does to the scene, with the clearing of the board if it ends the game.
    fn effects(&self, text: &str) -> Result<Vec<Effect>, IllegalMove>;
    /// Whether the game has ended because this position came up before.
    fn has_repeated(&self) -> bool;
    fn is_run_of_moves(&self, word: &str) -> bool;
    fn perft(&mut self, depth: u32, give_up: &dyn Fn() -> bool) -> Option<u64>;
    /// Whether either side can force a win within `plies`.
    fn is_won_within(&mut self, plies: u32) -> bool;
}

impl dyn Board {
    /// The typed state, if this board plays the game `G`.
    pub fn state<G: Game>(&self) -> Option<&GameState<G>> {
        (self as &dyn Any).downcast_ref()
    }

    /// Plays `plies` random moves, or fewer if the game ends, and returns them.
    pub fn play_randomly(&mut self, plies: u32, random: &mut Random) -> Vec<String> {
        (0..plies).map_while(|_| self.play(random.pick(&self.legal_moves())?).ok()).collect()
    }
}

impl<G: Game> Board for GameState<G> {
    fn spec(&self) -> String {
        self.game().spec()
    }

    fn duplicate(&self) -> Box<dyn Board> {
        Box::new(self.clone())
    }

    fn at_start(&self) -> Box<dyn Board> {
        Box::new(Self::at_start(self.game().clone()))
    }

    fn at_fen(&self, fen: &str) -> Result<Box<dyn Board>, PositionError> {
        Ok(Box::new(Self::new(self.game().clone(), self.game().parse_position(fen)?)))
    }

    fn play(&mut self, text: &str) -> Result<String, IllegalMove> {
        let legal = self.parse_move(text)?;
        let spelled = self.game().format_move(self.position(), legal);
        self.make(legal);
        Ok(spelled)
    }

    fn legal_moves(&self) -> Vec<String> {
        let format = |legal| self.game().format_move(self.position(), legal);
        self.moves().into_iter().map(format).collect()
    }

    fn side_to_move(&self) -> Side {
        self.side_to_move()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome()
    }

    fn stores(&self) -> Option<Stores> {
        self.stores()
    }

    fn fen(&self) -> String {
        self.game().format_position(self.position())
    }

    fn canonical_key(&self) -> u64 {
        self.game().canonical_key(self.position())
    }

    fn diagram(&self) -> String {
        self.game().diagram(self.position())
    }

    fn scene(&self) -> Option<Scene> {
        settled_scene(self).map(|(scene, _)| scene)
    }

    fn effects(&self, text: &str) -> Result<Vec<Effect>, IllegalMove> {
        let legal = self.parse_move(text)?;
        let mut effects = self.game().effects(self.position(), legal);
        let settled = self.clone().after(legal, |next| settled_scene(next));
        effects.extend(settled.into_iter().flat_map(|(_, sweep)| sweep));
        Ok(effects)
    }

    fn has_repeated(&self) -> bool {
        self.history().repeats(self.game(), self.position())
    }

    fn is_run_of_moves(&self, word: &str) -> bool {
        self.game().is_run_of_moves(word)
    }

    fn perft(&mut self, depth: u32, give_up: &dyn Fn() -> bool) -> Option<u64> {
        self.perft(depth, give_up)
    }

    fn is_won_within(&mut self, plies: u32) -> bool {
        Side::BOTH.into_iter().any(|side| self.forces_win(side, plies))
    }
}

/// The scene with the final count in its stores, and the captures that put it there.
fn settled_scene<G: Game>(state: &GameState<G>) -> Option<(Scene, Vec<Effect>)> {
    let mut scene = state.game().scene(state.position())?;
    let sweep = state.stores().map(|stores| scene.settle(stores));
    Some((scene, sweep.unwrap_or_default()))
}
