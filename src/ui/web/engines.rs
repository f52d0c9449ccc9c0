//! The engine processes. Each has a thread, does one request at a time, and then waits for another.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;

use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::json;
use tokio::sync::Semaphore;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::guard::HttpError;
use crate::referee::process::Launcher;
use crate::ui::{EngineConfig, EngineHandle};

const MOST_SEARCHES: usize = 8;
/// Two players and two analysts.
const MOST_IDLE: usize = 4;

type EngineTask = Box<dyn FnOnce(&mut EngineHandle) + Send>;
/// The engine quits when this is dropped.
type EngineThread = mpsc::Sender<EngineTask>;

pub(super) struct Engines {
    launcher: Arc<Launcher>,
    /// The one that has waited longest is first.
    idle: Arc<Mutex<VecDeque<(EngineConfig, EngineThread)>>>,
    slots: Arc<Semaphore>,
}

/// The response to one request: a JSON object a line, each sent at once.
pub(super) struct Feed(UnboundedSender<String>);

impl Feed {
    /// Sends the news if there is any, and breaks if the tab has gone.
    pub(super) fn send(&self, news: Option<impl Serialize>) -> ControlFlow<()> {
        if let Some(line) = news.and_then(|news| serde_json::to_string(&news).ok()) {
            let _ = self.0.send(line + "\n");
        }
        if self.0.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Engines {
    pub(super) fn new(launcher: Launcher) -> Self {
        let slots = Arc::new(Semaphore::new(MOST_SEARCHES));
        Self { launcher: Arc::new(launcher), idle: Arc::default(), slots }
    }

    /// Gives `work` an engine to itself. If it fails, the feed ends with an `error`.
    pub(super) fn stream(
        &self,
        config: EngineConfig,
        work: impl FnOnce(&mut EngineHandle, &Feed) -> Result<(), String> + Send + 'static,
    ) -> Result<Response, HttpError> {
        let busy = |cause: String| HttpError(StatusCode::SERVICE_UNAVAILABLE, cause);
        let slot = self.slots.clone().try_acquire_owned().map_err(|_| {
            busy(format!(
                "{MOST_SEARCHES} searches are running already; try again when one has ended"
            ))
        })?;
        let worker = self.worker(&config).map_err(|error| busy(format!("no engine: {error}")))?;
        let ((sender, mut lines), idle, same) =
            (unbounded_channel(), self.idle.clone(), worker.clone());
        let task = move |engine: &mut EngineHandle| {
            let feed = Feed(sender);
            let _ = feed.send(work(engine, &feed).err().map(|error| json!({ "error": error })));
            // The feed ends last, so that the page's next request finds this engine free.
            let mut idle = idle.lock().unwrap_or_else(PoisonError::into_inner);
            idle.push_back((config, same));
            if idle.len() > MOST_IDLE {
                idle.pop_front();
            }
            drop(slot);
        };
        worker.send(Box::new(task)).map_err(|_| busy("the engine's thread has failed".into()))?;
        let lines = futures_util::stream::poll_fn(move |context| {
            lines.poll_recv(context).map(|line| line.map(Ok::<_, Infallible>))
        });
        Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
    }

    fn worker(&self, config: &EngineConfig) -> std::io::Result<EngineThread> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let latest = idle.iter().rposition(|(held, _)| held == config);
        if let Some((_, worker)) = latest.and_then(|at| idle.remove(at)) {
            return Ok(worker);
        }
        let ((worker, tasks), config, launcher) =
            (mpsc::channel::<EngineTask>(), config.clone(), self.launcher.clone());
        thread::Builder::new().name("engine".into()).spawn(move || {
            let mut engine = EngineHandle::new(&config, &launcher);
            tasks.into_iter().for_each(|task| task(&mut engine));
        })?;
        Ok(worker)
    }
}
