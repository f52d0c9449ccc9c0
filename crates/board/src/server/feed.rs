//! The streamed response to a search: newline-delimited JSON, each line sent at once.

use std::convert::Infallible;

use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde_json::json;
use sowstone_engine::StopHandle;
use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

pub(super) struct Feed {
    /// Declared before `lines`, so that the slot is released before the response ends and the page
    /// sends its next request.
    _slot: OwnedSemaphorePermit,
    lines: UnboundedSender<String>,
    /// Stops the search when the client disconnects.
    pub(super) stop: StopHandle,
}

struct StopOnDrop(StopHandle);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Feed {
    /// The feed holds its `slot` among the running searches until it is closed.
    pub(super) fn open(slot: OwnedSemaphorePermit) -> (Self, Response) {
        let ((lines, mut sent), stop) = (unbounded_channel(), StopHandle::new());
        let guard = StopOnDrop(stop.clone());
        let body = futures_util::stream::poll_fn(move |context| {
            let _owned_by_the_body = &guard;
            sent.poll_recv(context).map(|line| line.map(Ok::<_, Infallible>))
        });
        let response = ([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(body));
        (Self { _slot: slot, lines, stop }, response.into_response())
    }

    pub(super) fn send(&self, line: String) {
        let _ = self.lines.send(line + "\n");
    }

    /// Ends the response, with an `error` if the work has failed.
    pub(super) fn close(self, outcome: Result<(), impl ToString>) {
        if let Err(error) = outcome {
            self.send(json!({ "error": error.to_string() }).to_string());
        }
    }
}
