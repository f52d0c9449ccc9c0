//! Plays the games of a plan, several at a time.

use std::io;
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::openings::{OpeningSource, Openings};
use super::process::Launcher;
use super::record::{EngineFailure, GameRecord, Reason};
use super::schedule::Fixture;
use super::{EnginePlayer, Entrant, Host, Plan, Player, game_loop};
use sowstone_core::game::{LineError, PositionLine};
use sowstone_core::text::counted;
use sowstone_engine::Board;

/// A forfeit waits this long before it counts. When a whole job is ended, the signal may reach the
/// engines before the referee, and a dying engine can fail in any way.
const FORFEIT_DELAY: Duration = Duration::from_millis(100);
/// A match has to end even on a machine that is suspended in every game.
const MOST_REPLAYS: u32 = 3;

/// Takes the finished games, one at a time.
pub trait Scorer: Send {
    /// Stores a finished game. Returns `Break` when no more games are wanted.
    fn keep(&mut self, game: &GameRecord) -> io::Result<ControlFlow<()>>;
    fn warn(&mut self, warning: String);
}

pub struct Runner<'a> {
    pub plan: &'a Plan,
    pub rules: &'a Board,
    pub launcher: &'a Launcher,
    pub concurrency: usize,
    pub host: Option<&'a dyn Host>,
}

/// The state that the worker threads share. None holds its lock while that thread's clocks run.
struct Dispatcher<'a> {
    pairs: Box<dyn Iterator<Item = Vec<Fixture>> + Send + 'a>,
    openings: Openings<'a>,
    scorer: &'a mut dyn Scorer,
}

impl Runner<'_> {
    /// Starts each engine once, and returns those that cannot play.
    pub(crate) fn roll_call(&self) -> io::Result<Vec<EngineFailure>> {
        let (waiting, absent) = (Mutex::new(self.plan.engines.iter()), Mutex::new(Vec::new()));
        self.on_every_worker(|| {
            while let Some(entrant) = { lock(&waiting).find(|it| self.host_of(it).is_none()) } {
                let tried =
                    EnginePlayer::new(self.plan, entrant, self.launcher).try_out(self.rules);
                lock(&absent).extend(tried.err());
            }
            Ok(())
        })?;
        let mut absent = std::mem::take(&mut *lock(&absent));
        absent.sort_by_key(|absence| self.plan.engine_named(&absence.name));
        Ok(absent)
    }

    /// Plays `pairs`, each of one or two games, until the scorer returns `Break` or the launcher is
    /// cancelled.
    pub fn run(
        &self,
        pairs: impl Iterator<Item = Vec<Fixture>> + Send,
        scorer: &mut dyn Scorer,
    ) -> io::Result<()> {
        let dispatcher = Mutex::new(Dispatcher {
            pairs: Box::new(pairs),
            openings: Openings::new(&self.plan.openings, self.rules, self.plan.seed),
            scorer,
        });
        self.on_every_worker(|| self.run_worker(&dispatcher))
    }

    fn host_of(&self, entrant: &Entrant) -> Option<&dyn Host> {
        self.host.filter(|host| entrant.hosted && host.has(&entrant.name))
    }

    fn player(&self, engine: usize) -> Box<dyn Player + '_> {
        let entrant = &self.plan.engines[engine];
        match self.host_of(entrant) {
            Some(host) => host.player(&entrant.name),
            None => Box::new(EnginePlayer::new(self.plan, entrant, self.launcher)),
        }
    }

    /// Runs `work` on `concurrency` threads. The first error cancels the rest.
    fn on_every_worker(&self, work: impl Fn() -> io::Result<()> + Sync) -> io::Result<()> {
        let cancel = |_: &io::Error| self.launcher.cancel();
        thread::scope(|scope| {
            let spawn =
                |_| thread::Builder::new().spawn_scoped(scope, || work().inspect_err(cancel));
            let tables: io::Result<Vec<_>> = (0..self.concurrency).map(spawn).collect();
            let mut tables = tables.inspect_err(cancel)?.into_iter();
            tables.try_for_each(|table| {
                table.join().unwrap_or_else(|_| Err(io::Error::other("a game failed")))
            })
        })?;
        self.launcher.breakdown().map_or(Ok(()), Err)
    }

    /// A worker thread's loop. It keeps processes only for the two engines that are playing, so a
    /// large tournament needs no more memory than a two-engine match.
    fn run_worker(&self, dispatcher: &Mutex<Dispatcher>) -> io::Result<()> {
        let mut running: Vec<(usize, Box<dyn Player>)> = Vec::new();
        while let Some((games, opening)) = self.next_pair(dispatcher) {
            for fixture in games {
                let [mut first, mut second] = fixture.engines.map(|engine| {
                    let index = running.iter().position(|&(other, _)| other == engine);
                    index.map_or_else(|| self.player(engine), |index| running.swap_remove(index).1)
                });
                running.clear();
                let game = self.play_undisturbed(
                    fixture,
                    &opening,
                    [&mut *first, &mut *second],
                    dispatcher,
                );
                running.extend(fixture.engines.into_iter().zip([first, second]));
                let (game, mut dispatcher) = (game.map_err(io::Error::other)?, lock(dispatcher));
                // After a failed write nothing more may be written, so this is under the lock.
                let cancel = |_: &io::Error| self.launcher.cancel();
                if self.launcher.is_cancelled()
                    || dispatcher.scorer.keep(&game).inspect_err(cancel)?.is_break()
                {
                    self.launcher.cancel();
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Plays a game, and plays it again if a forfeit may be the doing of a suspension of the whole job.
    fn play_undisturbed(
        &self,
        fixture: Fixture,
        opening: &PositionLine,
        [first, second]: [&mut dyn Player; 2],
        dispatcher: &Mutex<Dispatcher>,
    ) -> Result<GameRecord, LineError> {
        let mut replays = 0;
        loop {
            let suspensions = self.launcher.suspensions();
            let game = game_loop::play(self.plan, fixture, self.rules, opening, [first, second])?;
            if game
                .forfeited_by()
                .is_some_and(|side| !self.plan.engines[fixture.engines[side]].hosted)
            {
                self.launcher.await_cancellation(FORFEIT_DELAY);
            }
            let is_late = matches!(game.reason, Reason::Time | Reason::Stall);
            let is_undisturbed = self.launcher.suspensions() == suspensions;
            if !is_late || is_undisturbed || self.launcher.is_cancelled() {
                return Ok(game);
            }
            let sequel = if replays < MOST_REPLAYS {
                "so it is played again"
            } else {
                "but its forfeit now stands"
            };
            lock(dispatcher)
                .scorer
                .warn(format!("the referee was suspended during game {}, {sequel}", game.id));
            if replays == MOST_REPLAYS {
                return Ok(game);
            }
            replays += 1;
        }
    }

    fn next_pair(&self, dispatcher: &Mutex<Dispatcher>) -> Option<(Vec<Fixture>, PositionLine)> {
        let mut dispatcher = lock(dispatcher);
        let games = dispatcher.pairs.next().filter(|_| !self.launcher.is_cancelled())?;
        let had_enough =
            dispatcher.openings.total().is_none() && self.plan.openings != OpeningSource::None;
        let opening = dispatcher.openings.for_round(games.first()?.round);
        match dispatcher.openings.total().filter(|_| had_enough) {
            None => {}
            Some(0) => dispatcher
                .scorer
                .warn("no opening is undecided, so games start from the initial position".into()),
            Some(total) => dispatcher.scorer.warn(format!(
                "there are more pairs of games than the {}, so these are used again",
                counted(total, "opening")
            )),
        }
        Some((games, opening))
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
