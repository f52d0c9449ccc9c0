//! Runs a `go` (a search or a perft) on its own thread.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use sowstone_system::threads;

use super::Output;
use super::input::Event;
use crate::{Board, Counters, Engine, Error, Info, Request, StopHandle};
use sowstone_protocol::{Go, Mode, Proof, Reply};

/// A perft ignores `stop` and `quit` for this long. It has no partial result, so a `quit` piped
/// right behind it would otherwise lose even a short count.
const PERFT_GRACE: Duration = Duration::from_secs(1);

/// How a job ended. The errors are messages for the user.
pub(super) enum Conclusion {
    /// The PV, best move first, and the counters. The PV is empty if the game is over.
    Search(Result<(Vec<String>, Counters), String>),
    Perft(Result<u64, String>),
}

pub(super) struct Job {
    thread: JoinHandle<Conclusion>,
    stop: StopHandle,
    done: Arc<AtomicBool>,
    mode: Mode,
}

/// A drop guard that tells the conversation that the job is over, even after a panic.
struct Completion {
    done: Arc<AtomicBool>,
    wake: SyncSender<Event>,
}

impl Drop for Completion {
    fn drop(&mut self) {
        self.done.store(true, Ordering::SeqCst);
        // If the channel is full the conversation is about to wake anyway.
        let _ = self.wake.try_send(Event::JobDone);
    }
}

/// The engine request for a `go`. It always ponders, so that the [`Job`] decides when the clock
/// starts.
pub(super) fn request(go: &Go, board: &Board, output: &Output, stop: &StopHandle) -> Request {
    let choices = output.dialect.read_choices(board, &go.search_moves);
    let request = Request::new(go.limits).moves(&choices).stop(stop).ponder();
    if !go.trace {
        return request;
    }
    let (output, stop) = (output.clone(), stop.clone());
    request.trace(move |node| {
        output.note(node.to_string());
        if output.is_closed() {
            stop.stop();
        }
    })
}

impl Job {
    pub(super) fn search(
        engine: Arc<Mutex<Engine>>,
        board: Board,
        (request, stop): (Request, StopHandle),
        mode: Mode,
        output: Output,
        wake: &SyncSender<Event>,
    ) -> io::Result<Self> {
        Self::spawn(mode, stop, wake, move |stop| {
            let (dialect, fen, mut proofs) = (output.dialect, board.fen(), HashMap::new());
            let on_info = |info: &Info| {
                output.reply(&Reply::Info(dialect.write_info(&fen, info.clone())));
                if let Some((verdict, by)) = info.proven.zip(info.pv.first()) {
                    let proof = Proof { verdict, by: dialect.write_move(&fen, by) }.to_string();
                    if proofs.insert(info.multipv, proof.clone()).is_none_or(|last| last != proof) {
                        output.note(proof);
                    }
                }
                if output.is_closed() {
                    stop.stop();
                }
            };
            let mut engine = engine.lock().unwrap_or_else(PoisonError::into_inner);
            Conclusion::Search(match engine.search_with(&board, &request, on_info) {
                Ok(found) => Ok((dialect.write_sequence(&fen, &found.pv), found.counters)),
                Err(Error::GameOver) => Ok(Default::default()),
                Err(error) => Err(error.to_string()),
            })
        })
    }

    pub(super) fn perft(
        board: Board,
        depth: u32,
        output: Output,
        wake: &SyncSender<Event>,
    ) -> io::Result<Self> {
        let started = Instant::now();
        Self::spawn(Mode::Finite, StopHandle::new(), wake, move |stop| {
            let give_up =
                || output.is_closed() || (stop.is_stopped() && started.elapsed() > PERFT_GRACE);
            let count_after = |first: &String| {
                let mut next = board.clone();
                let count = next.push(first).ok().and_then(|_| next.perft(depth - 1, give_up))?;
                output
                    .text(&format!("{}: {count}", output.dialect.write_move(&board.fen(), first)));
                Some(count)
            };
            let total = if depth == 0 {
                Some(1)
            } else {
                board.legal_moves().iter().map(count_after).sum()
            };
            Conclusion::Perft(total.ok_or_else(|| "perft was stopped before it had a total".into()))
        })
    }

    fn spawn(
        mode: Mode,
        stop: StopHandle,
        wake: &SyncSender<Event>,
        work: impl FnOnce(&StopHandle) -> Conclusion + Send + 'static,
    ) -> io::Result<Self> {
        // The clock runs from here, so that it includes the wait for the new thread.
        if mode == Mode::Finite {
            stop.ponder_hit();
        }
        let done = Arc::new(AtomicBool::new(false));
        let (shared, completion) =
            (stop.clone(), Completion { done: done.clone(), wake: wake.clone() });
        let thread = threads::searcher().spawn(move || {
            let _completion = completion;
            work(&shared)
        })?;
        Ok(Self { thread, stop, done, mode })
    }

    /// Whether the `bestmove` has to wait for a `stop` or a `ponderhit`.
    pub(super) fn is_endless(&self) -> bool {
        self.mode != Mode::Finite
    }

    pub(super) fn is_done(&self) -> bool {
        self.done.load(Ordering::SeqCst)
    }

    pub(super) fn stop(&mut self) {
        self.abandon();
        self.mode = Mode::Finite;
    }

    /// Ends the work when nobody wants its result.
    pub(super) fn abandon(&self) {
        self.stop.stop();
    }

    pub(super) fn ponder_hit(&mut self) {
        if self.mode == Mode::Ponder {
            self.stop.ponder_hit();
            self.mode = Mode::Finite;
        }
    }

    pub(super) fn join(self) -> Conclusion {
        self.thread.join().unwrap_or_else(|_| Conclusion::Search(Err("the search failed".into())))
    }
}
