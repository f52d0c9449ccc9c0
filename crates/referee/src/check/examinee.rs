//! Asks the engine under test for moves, through the game loop of a match.

use sowstone_core::game::Side;
use sowstone_core::random::{Random, Seed};
use sowstone_engine::Board;

use super::exchange::Exchange;
use crate::game_loop::GameInProgress;
use crate::player::{Choice, Fault, Player, Turn};
use crate::{EnginePlayer, Entrant, Plan, PlayerLimit};

/// How far each of the two games against random moves is played.
const GAME_PLIES: usize = 60;

/// An engine under test.
pub(super) struct Examinee<'a> {
    pub player: EnginePlayer<'a>,
    pub plan: &'a Plan,
    pub entrant: &'a Entrant,
    pub exchange: Exchange,
    /// The position in which it was last asked for a move.
    pub asked: Option<Board>,
}

impl Examinee<'_> {
    fn new_game(&mut self, board: &Board, limit: PlayerLimit) -> Result<GameInProgress, Fault> {
        self.player.end_game();
        self.player.begin_game(self.plan.seed)?;
        self.exchange.take();
        let game = GameInProgress::new(board.clone(), [limit; 2], self.plan.margin());
        Ok(game.with_first_moves([self.entrant.first_move(); 2]))
    }

    /// Asks for the first move of a new game, and checks its time and legality as a match would.
    pub(super) fn ask(&mut self, board: &Board, limit: PlayerLimit) -> Result<Choice, Fault> {
        self.new_game(board, limit)?.take_turn(|turn| self.choose(turn))
    }

    fn choose(&mut self, turn: &Turn) -> Result<Choice, Fault> {
        self.asked = Some(turn.board.clone());
        self.player.choose(turn)
    }

    /// Plays either side against random moves.
    pub(super) fn play_games(&mut self, rules: &Board, limit: PlayerLimit) -> Result<(), Fault> {
        for (seed, own) in (1..).zip(Side::BOTH) {
            let (mut game, mut random) = (self.new_game(rules, limit)?, Random::new(Seed(seed)));
            while game.board().result().is_none() && game.board().moves().len() < GAME_PLIES {
                game.take_turn(|turn| match turn.board.turn() == own {
                    true => self.choose(turn),
                    false => {
                        let text =
                            random.pick(&turn.board.legal_moves()).cloned().unwrap_or_default();
                        Ok(Choice { text, ..Choice::default() })
                    }
                })?;
            }
        }
        Ok(())
    }
}
