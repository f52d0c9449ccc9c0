//! An engine process as a person's opponent: there are no clocks, and moves may be taken back.

use std::time::Duration;

use sowstone_core::random::Seed;
use sowstone_engine::Board;

use sowstone_referee::game_loop::GameInProgress;
use sowstone_referee::process::Launcher;
use sowstone_referee::record::EngineFailure;
use sowstone_referee::{
    Choice, EnginePlayer, Entrant, Observer, Plan, Player, PlayerLimit, SetupError,
};

/// The time margin. It is generous, since a person would rather wait than win on time.
const MARGIN: Duration = Duration::from_secs(20);

/// An engine and the game that it is to play. Handles with equal configs are interchangeable.
#[derive(Clone, PartialEq)]
pub struct EngineConfig(Plan);

impl EngineConfig {
    pub fn new(entrant: Entrant, rules: &Board) -> Result<Self, SetupError> {
        if entrant.limit.tc.is_some() {
            return Err("a board has no clocks: give movetime= instead of tc=".into());
        }
        // Sowstone does not hang, so it may search to a depth for as long as that takes.
        let timeout_ms = if entrant.is_program() { Plan::default().timeout_ms } else { u64::MAX };
        let (game, engines) = (rules.spec(), vec![entrant]);
        let mut plan = Plan { game, engines, timeout_ms, seed: Seed(0), ..Plan::default() };
        plan.name_engines();
        plan.validate_engine(&plan.engines[0])?;
        Ok(Self(plan))
    }

    pub fn entrant(&self) -> &Entrant {
        &self.0.engines[0]
    }

    /// Starts the engine once, so that a failure to start shows before any game.
    pub fn try_out(&self, launcher: &Launcher, rules: &Board) -> Result<(), EngineFailure> {
        let player = EnginePlayer::new(&self.0, self.entrant(), launcher);
        player.try_out(rules)
    }
}

pub struct EngineHandle<'a> {
    entrant: &'a Entrant,
    player: EnginePlayer<'a>,
    /// The seed of the game that the engine was last told of.
    game: Option<Seed>,
}

impl<'a> EngineHandle<'a> {
    pub fn new(config: &'a EngineConfig, launcher: &'a Launcher) -> Self {
        let entrant = config.entrant();
        Self { entrant, player: EnginePlayer::new(&config.0, entrant, launcher), game: None }
    }

    pub(super) fn name(&self) -> &'a str {
        &self.entrant.name
    }

    /// Asks the engine for a move, and checks it. A change in the seed `game` starts a new game.
    /// `limit` applies only if the engine has no limit of its own.
    pub(super) fn ask(
        &mut self,
        board: &Board,
        (game, limit): (Seed, PlayerLimit),
        observer: Option<&mut Observer>,
    ) -> Result<Choice, EngineFailure> {
        let limits = [self.entrant.limit.or(limit); 2];
        let mut in_progress = GameInProgress::new(board.clone(), limits, MARGIN);
        let is_new = self.game.replace(game) != Some(game);
        let choice = in_progress.take_turn(|turn| {
            if is_new {
                self.player.end_game();
                self.player.begin_game(game)?;
            }
            self.player.choose_observed(turn, observer)
        });
        choice.map_err(|fault| {
            self.game = None;
            let (name, stderr) = (self.name().to_owned(), self.player.forfeit());
            EngineFailure { detail: format!("{name} {}", fault.deed), name, stderr }
        })
    }
}
