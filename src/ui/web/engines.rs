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

use super::guard::Refusal;
use crate::referee::process::Launcher;
use crate::ui::{Seat, Ticket};

const MOST_SEARCHES: usize = 8;
/// Two players and two analysts.
const MOST_IDLE: usize = 4;

type Task = Box<dyn FnOnce(&mut Seat) + Send>;
/// The engine quits when this is dropped.
type Worker = mpsc::Sender<Task>;

pub(super) struct Engines {
    launcher: Arc<Launcher>,
    /// The one that has waited longest is first.
    idle: Arc<Mutex<VecDeque<(Ticket, Worker)>>>,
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
        ticket: Ticket,
        work: impl FnOnce(&mut Seat, &Feed) -> Result<(), String> + Send + 'static,
    ) -> Result<Response, Refusal> {
        let busy = |cause: String| Refusal(StatusCode::SERVICE_UNAVAILABLE, cause);
        let slot = self.slots.clone().try_acquire_owned().map_err(|_| {
            busy(format!(
                "{MOST_SEARCHES} searches are running already; try again when one has ended"
            ))
        })?;
        let worker = self.worker(&ticket).map_err(|error| busy(format!("no engine: {error}")))?;
        let ((sender, mut lines), idle, same) =
            (unbounded_channel(), self.idle.clone(), worker.clone());
        let task = move |seat: &mut Seat| {
            let feed = Feed(sender);
            let _ = feed.send(work(seat, &feed).err().map(|error| json!({ "error": error })));
            // The feed ends last, so that the page's next request finds this engine free.
            let mut idle = idle.lock().unwrap_or_else(PoisonError::into_inner);
            idle.push_back((ticket, same));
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

    fn worker(&self, ticket: &Ticket) -> std::io::Result<Worker> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let latest = idle.iter().rposition(|(held, _)| held == ticket);
        if let Some((_, worker)) = latest.and_then(|at| idle.remove(at)) {
            return Ok(worker);
        }
        let ((worker, tasks), ticket, launcher) =
            (mpsc::channel::<Task>(), ticket.clone(), self.launcher.clone());
        thread::Builder::new().name("engine".into()).spawn(move || {
            let mut seat = Seat::new(&ticket, &launcher);
            tasks.into_iter().for_each(|task| task(&mut seat));
        })?;
        Ok(worker)
    }
}
