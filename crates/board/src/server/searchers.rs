//! The threads on which the server's searches run: one for each search of our own, and one for each
//! process of a guest.

use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use axum::http::StatusCode;
use axum::response::Response;
use serde_json::json;
use sowstone_core::random::Seed;
use sowstone_referee::process::Launcher;
use sowstone_referee::{Observer, PlayerLimit};
use sowstone_system::threads;
use tokio::sync::Semaphore;

use super::feed::Feed;
use super::guard::HttpError;
use crate::api::pool::Pool;
use crate::api::{GuestTurn, Search};
use crate::{EngineConfig, EngineHandle};

const MOST_SEARCHES: usize = 8;

type GuestTask = Box<dyn FnOnce(&mut EngineHandle) + Send>;
/// A channel to the thread that drives a guest (an `--engine` process). The process quits when the
/// last sender is dropped.
type GuestThread = mpsc::Sender<GuestTask>;

pub(super) struct Searchers {
    configs: Vec<EngineConfig>,
    /// By guest and seed. Each game has processes of its own, so an edited bot plays its new code.
    guests: Pool<(usize, u32), GuestThread>,
    slots: Arc<Semaphore>,
}

impl Searchers {
    pub(super) fn new(configs: Vec<EngineConfig>) -> Self {
        Self { configs, guests: Pool::default(), slots: Arc::new(Semaphore::new(MOST_SEARCHES)) }
    }

    pub(super) fn run(&self, search: Search) -> Result<Response, HttpError> {
        let (feed, response) = self.open_feed()?;
        let task = move || {
            let work = || search.run(&feed.stop, &|line| feed.send(line));
            // The rules of a third-party game may panic, and the page must get an error then.
            match panic::catch_unwind(AssertUnwindSafe(work)) {
                Ok(outcome) => feed.close(outcome),
                Err(_) => feed.close(Err("the search failed")),
            }
        };
        threads::searcher().spawn(task).map_err(no_engine)?;
        Ok(response)
    }

    pub(super) fn ask_guest(&self, turn: GuestTurn) -> Result<Response, HttpError> {
        let ((feed, response), pool) = (self.open_feed()?, self.guests.clone());
        let (key, config) = ((turn.guest, turn.seed), &self.configs[turn.guest]);
        let guest = pool.take(&key).map_or_else(|| Self::start(config), Ok).map_err(no_engine)?;
        let same = guest.clone();
        let task = move |engine: &mut EngineHandle| {
            let mut on_reply = |_| match feed.stop.is_stopped() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            };
            let terms = (Seed(turn.seed.into()), PlayerLimit::movetime(turn.millis));
            let choice = engine.ask(&turn.board, terms, Some(&mut Observer::new(&mut on_reply)));
            pool.put(key, same);
            let outcome =
                choice.map(|choice| feed.send(json!({ "move": choice.text }).to_string()));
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
