//! An engine as a [`Player`]: when its process is started, kept and ended.

use std::sync::Mutex;
use std::time::Duration;

use sowstone_core::Limit;
use sowstone_core::game::Outcome;
use sowstone_core::random::Seed;
use sowstone_engine::{Board, Options};

use super::entrant::Restart;
use super::link::Link;
use super::player::{Choice, Fault, Player, Turn};
use super::process::{LaunchError, Launcher};
use super::record::{EngineFailure, Reason};
use super::{Entrant, Observer, Plan};

pub struct EnginePlayer<'a> {
    plan: &'a Plan,
    entrant: &'a Entrant,
    launcher: &'a Launcher,
    link: Option<Link<'a>>,
    seed: Seed,
    /// The output of a failed build or start, or the stderr of a `restart=move` process that has
    /// exited, in case its move is illegal.
    parting_stderr: Option<String>,
    /// The CPU time of this game, up to when the present process had used `cpu_counted`.
    cpu_in_game: Option<Duration>,
    cpu_counted: Duration,
}

impl<'a> EnginePlayer<'a> {
    pub fn new(plan: &'a Plan, entrant: &'a Entrant, launcher: &'a Launcher) -> Self {
        Self {
            plan,
            entrant,
            launcher,
            link: None,
            seed: Seed(0),
            parting_stderr: None,
            cpu_in_game: None,
            cpu_counted: Duration::ZERO,
        }
    }

    /// Starts the engine once, so that a failure to start shows before any game.
    pub fn try_out(mut self, rules: &Board) -> Result<(), EngineFailure> {
        let started = self.start(rules);
        if started.is_ok() && self.link.as_ref().is_some_and(|link| link.is_sowstone) {
            self.prepare_tables(rules);
        }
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

    /// Builds the endgame tables that Sowstone would otherwise build while the clocks run.
    fn prepare_tables(&self, rules: &Board) {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        if self.entrant.limit.is_timed() {
            let mut options = Options::default();
            for name in ["Agent", "Level", "TablePath"] {
                // The engine has accepted the value, which another version of it may spell otherwise.
                let _ = self.entrant.option(name).map(|value| options.set(name, value));
            }
            let _turn = ONE_AT_A_TIME.lock();
            rules.entry().fill_cache(&options).iter().for_each(|warning| log::warn!("{warning}"));
        }
    }

    /// Starts the engine. A bot without a handshake is sent a position, and counts as started once
    /// it reads that. Its reply is not awaited.
    pub(super) fn start(&mut self, rules: &Board) -> Result<(), Fault> {
        let limits = Limit::movetime(Duration::from_millis(1));
        let (turn, proto) = (Turn { board: rules, limits, patience: None }, self.entrant.proto);
        let link = self.running(Some(rules))?;
        match proto.flavor() {
            Some(_) => Ok(()),
            None if proto.interface().moves_at_launch => link.await_sign_of_life(),
            None => link.pose(&turn),
        }
    }

    /// The link to a process that is ready for this game, started now if need be. Some protocols
    /// start a process only for a `board`.
    pub(super) fn running(&mut self, board: Option<&Board>) -> Result<&mut Link<'a>, Fault> {
        self.link.take_if(|link| board.is_some_and(|board| !link.can_follow(board)));
        let is_new = self.link.is_none();
        let link = match self.link.take() {
            Some(link) => link,
            None => self.launch(board).map_err(|LaunchError { deed, output }| {
                self.parting_stderr = output;
                Fault::new(Reason::Crash, deed)
            })?,
        };
        // The link is stored first, so that the stderr is available if the set-up fails.
        let link = self.link.insert(link);
        if is_new {
            link.set_up(&self.plan.game)?;
            link.new_game(self.seed)?;
        }
        Ok(link)
    }

    /// The link to its process, if it has one.
    pub(super) fn link(&mut self) -> Option<&mut Link<'a>> {
        self.link.as_mut()
    }

    fn launch(&mut self, board: Option<&Board>) -> Result<Link<'a>, LaunchError> {
        let mut dialogue = (self.entrant.proto.interface().dialogue)(self.entrant);
        let file =
            dialogue.as_mut().zip(board).map(|(dialogue, board)| dialogue.launch_file(board));
        let file = file.transpose().map_err(|error| self.launcher.break_down(&error))?;
        let process = self.launcher.launch(self.entrant, file.flatten(), self.plan.timeout())?;
        self.cpu_counted = Duration::ZERO;
        Ok(Link::new(process, self.entrant, dialogue, self.plan.timeout()))
    }

    pub fn choose_observed(
        &mut self,
        turn: &Turn,
        observer: Option<&mut Observer>,
    ) -> Result<Choice, Fault> {
        let choice = self.running(Some(turn.board))?.ask_for_move(turn, observer)?;
        if self.entrant.restart == Restart::Move {
            self.seed = self.seed.derive(0);
            self.cpu_time();
            self.parting_stderr = self.link.take().and_then(Link::quit);
        }
        Ok(choice)
    }

    /// Keeps the engine from slowing its opponent, unless it may ponder.
    fn pause(&mut self) {
        if let Some(link) = self.link.as_mut().filter(|_| !self.entrant.ponder) {
            link.process.pause();
        }
    }

    fn retire(&mut self) {
        if let Some(link) = self.link.take() {
            link.quit();
        }
    }
}

impl Player for EnginePlayer<'_> {
    fn begin_game(&mut self, seed: Seed) -> Result<(), Fault> {
        (self.seed, self.cpu_in_game) = (seed, None);
        // A process that failed between games is restarted, and forfeits nothing.
        self.link.take_if(|link| link.process.has_gone() || link.new_game(seed).is_err());
        if self.entrant.restart != Restart::Move && !self.entrant.proto.interface().moves_at_launch
        {
            self.running(None)?;
        }
        self.pause();
        Ok(())
    }

    fn choose(&mut self, turn: &Turn) -> Result<Choice, Fault> {
        self.choose_observed(turn, None).inspect(|_| self.pause())
    }

    fn cpu_time(&mut self) -> Option<Duration> {
        if let Some(total) = self.link.as_mut().and_then(|link| link.process.cpu_time()) {
            *self.cpu_in_game.get_or_insert_default() += total.saturating_sub(self.cpu_counted);
            self.cpu_counted = total.max(self.cpu_counted);
        }
        self.cpu_in_game
    }

    fn see_result(&mut self, board: &Board, outcome: Outcome) {
        self.link.iter_mut().for_each(|link| link.tell_result(board, outcome));
    }

    fn end_game(&mut self) {
        if self.entrant.restart() != Restart::Never {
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
