//! A game in play with its type erased: moves and positions are text. `sowstone::Board` is built on
//! it.

use std::any::Any;

use super::{
    Effect, Game, GameState, IllegalMove, Outcome, PositionError, Scene, Side, Stores, SwapState,
    TensorLayout,
};
use crate::random::Random;

pub trait DynBoard: Any + Send + Sync {
    fn spec(&self) -> String;
    fn duplicate(&self) -> Box<dyn DynBoard>;
    /// The same game at its start.
    fn at_start(&self) -> Box<dyn DynBoard>;
    /// The same game at `fen`, with no history.
    fn at_fen(&self, fen: &str) -> Result<Box<dyn DynBoard>, PositionError>;
    /// Plays one move and returns it as the game spells it.
    fn play(&mut self, text: &str) -> Result<String, IllegalMove>;
    /// Undoes the last [`play`](Self::play), if there was one.
    fn take_back(&mut self);

    fn legal_moves(&self) -> Vec<String>;

    fn side_to_move(&self) -> Side;
    fn outcome(&self) -> Option<Outcome>;
    /// The points so far, or the final count once the game is over.
    fn stores(&self) -> Option<Stores>;
    fn fen(&self) -> String;
    /// A key that the position shares with its mirror images.
    fn canonical_key(&self) -> u64;
    /// A text that two boards share only if they have the same future, or mirror images of it.
    fn identity(&self) -> String;
    fn diagram(&self) -> String;
    /// The position as a picture. Once the game is over, its stores show the final count.
    fn scene(&self) -> Option<Scene>;
    /// What a move does to the scene, with the clearing of the board if it ends the game.
    fn effects(&self, text: &str) -> Result<Vec<Effect>, IllegalMove>;
    /// Whether the game has ended because this position came up before.
    fn has_repeated(&self) -> bool;
    fn is_run_of_moves(&self, word: &str) -> bool;
    fn perft(&self, depth: u32, give_up: &dyn Fn() -> bool) -> Option<u64>;
    /// Whether either side can force a win within `plies`.
    fn is_won_within(&self, plies: u32) -> bool;

    fn tensor_layout(&self) -> Option<TensorLayout>;
    /// Sets the legal moves' places in an action mask of zeros to 1.
    fn write_mask(&self, out: &mut [i8]);
    fn write_observation(&self, side: Side, out: &mut [i16]);
    /// Plays the move that has this action index, and tells whether there is such a legal move.
    fn play_action(&mut self, action: usize) -> bool;
    /// The action index of each of the [`legal_moves`](Self::legal_moves).
    fn legal_actions(&self) -> Vec<usize>;
    /// Takes back every move.
    fn rewind(&mut self);

    /// Hands over the turn that the last move has kept, if the game allows that.
    fn forgo_extra_turn(&mut self);
    /// Under the pie rule, what has become of the swap.
    fn swap_state(&self) -> Option<SwapState> {
        None
    }
    /// The board without the pie rule, on which a [`Side`] is a colour and not a player.
    fn base(&self) -> &dyn DynBoard;
}

impl dyn DynBoard {
    /// The typed state, if this board plays the game `G`.
    pub fn state<G: Game>(&self) -> Option<&GameState<G>> {
        (self.base() as &dyn Any).downcast_ref().map(|board: &Undoable<G>| &board.state)
    }

    /// Plays `plies` random moves, or fewer if the game ends, and returns them.
    pub fn play_randomly(&mut self, plies: u32, random: &mut Random) -> Vec<String> {
        (0..plies).map_while(|_| self.play(random.pick(&self.legal_moves())?).ok()).collect()
    }
}

/// A typed state, and the positions that its moves were played from.
#[derive(Clone)]
struct Undoable<G: Game> {
    state: GameState<G>,
    earlier: Vec<G::Position>,
}

impl<G: Game> From<GameState<G>> for Box<dyn DynBoard> {
    fn from(state: GameState<G>) -> Self {
        Box::new(Undoable { state, earlier: Vec::new() })
    }
}

impl<G: Game> DynBoard for Undoable<G> {
    fn spec(&self) -> String {
        self.state.game().spec()
    }

    fn duplicate(&self) -> Box<dyn DynBoard> {
        Box::new(self.clone())
    }

    fn at_start(&self) -> Box<dyn DynBoard> {
        GameState::at_start(self.state.game().clone()).into()
    }

    fn at_fen(&self, fen: &str) -> Result<Box<dyn DynBoard>, PositionError> {
        let game = self.state.game();
        Ok(GameState::new(game.clone(), game.parse_position(fen)?).into())
    }

    fn play(&mut self, text: &str) -> Result<String, IllegalMove> {
        let legal = self.state.parse_move(text)?;
        let before = self.state.make(legal);
        self.earlier.push(before);
        Ok(self.state.game().format_move(&before, legal))
    }

    fn take_back(&mut self) {
        if let Some(before) = self.earlier.pop() {
            self.state.take_back(before);
        }
    }

    fn legal_moves(&self) -> Vec<String> {
        let format = |legal| self.state.game().format_move(self.state.position(), legal);
        self.state.moves().into_iter().map(format).collect()
    }

    fn side_to_move(&self) -> Side {
        self.state.side_to_move()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.state.outcome()
    }

    fn stores(&self) -> Option<Stores> {
        self.state.stores()
    }

    fn fen(&self) -> String {
        self.state.fen()
    }

    fn canonical_key(&self) -> u64 {
        self.state.game().canonical_key(self.state.position())
    }

    fn identity(&self) -> String {
        let (game, position) = (self.state.game(), self.state.position());
        let earlier = self.state.history().since_irreversible(game, position);
        let history = String::from_iter(earlier.map(|it| game.format_position(it) + "\n"));
        let images = if history.is_empty() { game.mirror_images(position) } else { Vec::new() };
        history + &images.iter().map(|it| game.format_position(it)).fold(self.fen(), String::min)
    }

    fn diagram(&self) -> String {
        self.state.game().diagram(self.state.position())
    }

    fn scene(&self) -> Option<Scene> {
        settled_scene(&self.state).map(|(scene, _)| scene)
    }

    fn effects(&self, text: &str) -> Result<Vec<Effect>, IllegalMove> {
        let legal = self.state.parse_move(text)?;
        let mut effects = self.state.game().effects(self.state.position(), legal);
        let settled = self.state.clone().after(legal, |next| settled_scene(next));
        effects.extend(settled.into_iter().flat_map(|(_, sweep)| sweep));
        Ok(effects)
    }

    fn has_repeated(&self) -> bool {
        self.state.history().repeats(self.state.game(), self.state.position())
    }

    fn is_run_of_moves(&self, word: &str) -> bool {
        self.state.game().is_run_of_moves(word)
    }

    fn perft(&self, depth: u32, give_up: &dyn Fn() -> bool) -> Option<u64> {
        self.state.clone().perft(depth, give_up)
    }

    fn is_won_within(&self, plies: u32) -> bool {
        Side::BOTH.into_iter().any(|side| self.state.clone().forces_win(side, plies))
    }

    fn tensor_layout(&self) -> Option<TensorLayout> {
        self.state.game().tensor_layout()
    }

    fn write_mask(&self, out: &mut [i8]) {
        if self.state.outcome().is_none() {
            let game = self.state.game();
            game.moves(self.state.position()).for_each(|legal| out[game.action_index(legal)] = 1);
        }
    }

    fn write_observation(&self, side: Side, out: &mut [i16]) {
        self.state.game().write_observation(self.state.position(), side, out);
    }

    fn play_action(&mut self, action: usize) -> bool {
        let (game, position) = (self.state.game(), self.state.position());
        let find = || game.moves(position).find(|&legal| game.action_index(legal) == action);
        let legal = self.state.outcome().is_none().then(find).flatten();
        self.earlier.extend(legal.map(|legal| self.state.make(legal)));
        legal.is_some()
    }

    fn legal_actions(&self) -> Vec<usize> {
        let (game, mut actions) = (self.state.game(), Vec::with_capacity(16));
        if self.state.outcome().is_none() {
            actions.extend(game.moves(self.state.position()).map(|legal| game.action_index(legal)));
        }
        actions
    }

    fn forgo_extra_turn(&mut self) {
        self.state.forgo_extra_turn();
    }

    fn base(&self) -> &dyn DynBoard {
        self
    }

    fn rewind(&mut self) {
        while !self.earlier.is_empty() {
            self.take_back();
        }
    }
}

/// The scene with the final count in its stores, and the captures that put it there.
fn settled_scene<G: Game>(state: &GameState<G>) -> Option<(Scene, Vec<Effect>)> {
    let mut scene = state.game().scene(state.position())?;
    let sweep = state.stores().map(|stores| scene.settle(stores));
    Some((scene, sweep.unwrap_or_default()))
}
