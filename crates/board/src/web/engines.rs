//! The server's pools of engines. An engine serves one request at a time and is then reused, so
//! that it keeps its transposition table between moves.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::{io, thread};

use axum::http::StatusCode;
use axum::response::Response;
use sowstone_engine::{Board, Engine, Error, Options};
use sowstone_referee::process::Launcher;
use sowstone_referee::record::EngineFailure;
use sowstone_system::threads;
use tokio::sync::Semaphore;

use super::feed::Feed;
use super::guard::HttpError;
use crate::{EngineConfig, EngineHandle};

const MOST_SEARCHES: usize = 8;
/// The size of each pool: enough for two players and two analysis engines.
const MOST_IDLE: usize = 4;

type GuestTask = Box<dyn FnOnce(&mut EngineHandle) + Send>;
/// A channel to the thread that drives a guest (an `--engine` process). The process quits when the
/// last sender is dropped.
type GuestThread = mpsc::Sender<GuestTask>;

/// The pool key of an in-process engine. Engines with equal keys are interchangeable.
#[derive(PartialEq)]
struct Role {
    spec: String,
    options: Options,
}

pub(super) struct Engines {
    /// Idle in-process engines, each with the seed of the game that it last played.
    own: Pool<Role, (Engine, Option<u32>)>,
    /// Each game has processes of its own, so a bot that has been edited plays its new code.
    guests: Pool<(EngineConfig, u32), GuestThread>,
    slots: Arc<Semaphore>,
}

impl Engines {
    pub(super) fn new() -> Self {
        let slots = Arc::new(Semaphore::new(MOST_SEARCHES));
        Self { own: Pool::new(), guests: Pool::new(), slots }
    }

    /// Runs `work` on a new thread, with an in-process engine that has these options. The engine
    /// starts a new game unless `game` is the seed that it last played with.
    pub(super) fn with_own(
        &self,
        (options, game): (Options, u32),
        board: Board,
        work: impl FnOnce(&mut Engine, &Board, &Feed) -> Result<(), Error> + Send + 'static,
    ) -> Result<Response, HttpError> {
        let ((feed, response), pool) = (self.open_feed()?, self.own.clone());
        let role = Role { spec: board.spec(), options };
        let idle = pool.take(&role);
        let task = move || {
            let (mut engine, last_game) = idle.unwrap_or((Engine::new(role.options.clone()), None));
            if last_game != Some(game) {
                engine.new_game_seeded(game.into());
            }
            let work = || engine.warm_up(&board).and_then(|()| work(&mut engine, &board, &feed));
            // The rules of a third-party game may panic, and the page must get an error then.
            let Ok(outcome) = panic::catch_unwind(AssertUnwindSafe(work)) else {
                return feed.close(Err("the search failed"));
            };
            pool.put(role, (engine, Some(game)));
            feed.close(outcome);
        };
        threads::searcher().spawn(task).map_err(no_engine)?;
        Ok(response)
    }

    /// Gives `work` a process of an engine that was named on the command line, for the game with this seed.
    pub(super) fn with_guest(
        &self,
        key: (EngineConfig, u32),
        work: impl FnOnce(&mut EngineHandle, &Feed) -> Result<(), EngineFailure> + Send + 'static,
    ) -> Result<Response, HttpError> {
        let ((feed, response), pool) = (self.open_feed()?, self.guests.clone());
        let guest = pool.take(&key).map_or_else(|| Self::start(&key.0), Ok).map_err(no_engine)?;
        let same = guest.clone();
        let task = move |engine: &mut EngineHandle| {
            let outcome = work(engine, &feed);
            pool.put(key, same);
            feed.close(outcome);
        };
        guest.send(Box::new(task)).map_err(|_| busy("the engine's thread has failed".into()))?;
        Ok(response)
    }

    fn open_feed(&self) -> Result<(Feed, Response), HttpError> {
        self.slots.clone().try_acquire_owned().map(Feed::open).map_err(|_| {
            busy(format!(
                "{MOST_SEARCHES} searches are running already; try again when one has ended"
            ))
        })
    }

    fn start(config: &EngineConfig) -> io::Result<GuestThread> {
        let ((guest, tasks), config, launcher) =
            (mpsc::channel::<GuestTask>(), config.clone(), Launcher::new(None)?);
        thread::Builder::new().name("guest".into()).spawn(move || {
            let mut engine = EngineHandle::new(&config, &launcher);
            tasks.into_iter().for_each(|task| task(&mut engine));
        })?;
        Ok(guest)
    }
}

fn busy(cause: String) -> HttpError {
    HttpError(StatusCode::SERVICE_UNAVAILABLE, cause)
}

fn no_engine(error: io::Error) -> HttpError {
    busy(format!("no engine: {error}"))
}

/// Idle engines by key, oldest first. A full pool evicts the least recently used.
struct Pool<K, V>(Arc<Mutex<VecDeque<(K, V)>>>);

impl<K: PartialEq, V> Pool<K, V> {
    fn new() -> Self {
        Self(Arc::default())
    }

    fn take(&self, key: &K) -> Option<V> {
        let mut idle = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let latest = idle.iter().rposition(|(held, _)| held == key)?;
        idle.remove(latest).map(|(_, engine)| engine)
    }

    fn put(&self, key: K, engine: V) {
        let mut idle = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        idle.push_back((key, engine));
        if idle.len() > MOST_IDLE {
            idle.pop_front();
        }
    }
}

impl<K, V> Clone for Pool<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
