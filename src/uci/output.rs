//! The engine's output, which the conversation and its search thread share.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use sowstone_protocol::{Dialect, Flavor, Reply};

#[derive(Clone)]
pub(crate) struct Output {
    sink: Arc<Mutex<dyn Write + Send>>,
    failure: Arc<OnceLock<io::Error>>,
    /// The handshake that was made, if any.
    pub(super) flavor: Option<Flavor>,
    /// The notation of the present game, in both directions.
    pub(super) dialect: Dialect,
}

impl Output {
    pub(crate) fn new(sink: impl Write + Send + 'static) -> Self {
        let (sink, dialect) = (Arc::new(Mutex::new(sink)), Dialect::Standard);
        Self { sink, failure: Arc::default(), flavor: None, dialect }
    }

    pub(super) fn reply(&self, reply: &Reply) {
        self.text(&reply.line(self.flavor.unwrap_or(Flavor::Uci)));
    }

    pub(super) fn note(&self, text: String) {
        self.reply(&Reply::Note(text));
    }

    /// Writes and flushes the lines of `text`. Blank lines are dropped, since some GUIs hang up on
    /// them.
    pub(super) fn text(&self, text: &str) {
        let mut sink = self.sink.lock().unwrap_or_else(PoisonError::into_inner);
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            log::debug!("> {line}");
            if let Err(error) =
                sink.write_all(format!("{line}\n").as_bytes()).and_then(|()| sink.flush())
            {
                self.failure.get_or_init(|| error);
            }
        }
    }

    /// Whether a write has failed, as when the GUI has closed the pipe.
    pub(super) fn is_closed(&self) -> bool {
        self.failure.get().is_some()
    }

    /// The error of the first write that failed, if one did.
    pub(super) fn check(&self) -> io::Result<()> {
        self.failure.get().map_or(Ok(()), |error| {
            Err(io::Error::new(error.kind(), format!("cannot write the output: {error}")))
        })
    }
}
