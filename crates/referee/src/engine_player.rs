//! An engine as a [`Player`]: when its process is started, kept and ended.

use std::time::Duration;

use sowstone_core::Limit;
use sowstone_core::random::Seed;
use sowstone_engine::Board;

use super::entrant::Restart;
use super::link::Link;
use super::player::{Choice, Fault, Player, Turn};
use super::process::Launcher;
use super::record::{EngineFailure, Reason};
use super::{Entrant, Observer, Plan};

pub struct EnginePlayer<'a> {
    plan: &'a Plan,
    entrant: &'a Entrant,
    launcher: &'a Launcher,
    link: Option<Link<'a>>,
    seed: Seed,
    /// The stderr of a `restart=move` process that has exited, kept in case its move is illegal.
    parting_stderr: Option<String>,
}

impl<'a> EnginePlayer<'a> {
    pub fn new(plan: &'a Plan, entrant: &'a Entrant, launcher: &'a Launcher) -> Self {
        Self { plan, entrant, launcher, link: None, seed: Seed(0), parting_stderr: None }
    }

    /// Starts the engine once, so that a failure to start shows before any game.
    pub fn try_out(mut self, rules: &Board) -> Result<(), EngineFailure> {
        let started = self.start(rules);
        if started.is_err() || self.entrant.proto.flavor().is_none() {
            let (name, stderr) = (self.entrant.name.clone(), self.forfeit());
            return started.map_err(|fault| EngineFailure {
                detail: format!("{name} {}", fault.deed),
                name,
                stderr,
            });
        }
        Ok(())
    }

    /// Starts the engine. A `line` bot has no handshake, so it is sent a position and counts as
    /// started once it reads that. Its reply is not awaited.
    pub(super) fn start(&mut self, rules: &Board) -> Result<(), Fault> {
        let limits = Limit::movetime(Duration::from_millis(1));
        let turn = Turn { board: rules, limits, patience: None };
        let speaks_protocol = self.entrant.proto.flavor().is_some();
        self.running().and_then(|link| if speaks_protocol { Ok(()) } else { link.pose(&turn) })
    }

    /// The link to a process that is ready for this game, started now if need be.
    pub(super) fn running(&mut self) -> Result<&mut Link<'a>, Fault> {
        let is_new = self.link.is_none();
        let link = match self.link.take() {
            Some(link) => link,
            None => {
                let process = self
                    .launcher
                    .launch(self.entrant)
                    .map_err(|deed| Fault::new(Reason::Crash, deed))?;
                Link::new(process, self.entrant, self.plan.timeout())
            }
        };
        // The link is stored first, so that the stderr is available if the set-up fails.
        let link = self.link.insert(link);
        if is_new {
            link.set_up(&self.plan.game)?;
            link.new_game(self.seed)?;
        }
        Ok(link)
    }

    pub fn choose_observed(
        &mut self,
        turn: &Turn,
        observer: Option<&mut Observer>,
    ) -> Result<Choice, Fault> {
        let choice = self.running()?.ask_for_move(turn, observer)?;
        if self.entrant.restart == Restart::Move {
            self.seed = self.seed.derive(0);
            self.parting_stderr = self.link.take().and_then(Link::quit);
        }
        Ok(choice)
    }

    fn retire(&mut self) {
        if let Some(link) = self.link.take() {
            link.quit();
        }
    }
}

impl Player for EnginePlayer<'_> {
    fn begin_game(&mut self, seed: Seed) -> Result<(), Fault> {
        self.seed = seed;
        // A process that failed between games is restarted, and forfeits nothing.
        self.link.take_if(|link| link.process.has_gone() || link.new_game(seed).is_err());
        if self.entrant.restart == Restart::Move { Ok(()) } else { self.running().map(drop) }
    }

    fn choose(&mut self, turn: &Turn) -> Result<Choice, Fault> {
        self.choose_observed(turn, None)
    }

    fn end_game(&mut self) {
        if self.entrant.restart != Restart::Never {
            self.retire();
        }
    }

    fn forfeit(&mut self) -> Option<String> {
        let parting = self.parting_stderr.take();
        self.link.take().map_or(parting, |link| link.process.kill())
    }
}

impl Drop for EnginePlayer<'_> {
    fn drop(&mut self) {
        self.retire();
    }
}
