//! A `go` at work on its own thread.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use sowstone_core::game::Board;
use sowstone_core::{Info, TraceNode, Verdict};
use sowstone_system::threads;

use super::Output;
use super::input::Event;
use crate::agent::Options;
use crate::catalog::{Answer, Request, Searcher};
use crate::protocol::{Go, Mode, Proof, Reply};
use sowstone_search::{Signals, Trace};

/// A count has no partial result, so a `quit` piped right behind it should not lose a short one.
const PERFT_GRACE: Duration = Duration::from_secs(1);

pub(super) type SharedSearcher = Arc<Mutex<Box<dyn Searcher>>>;

/// How a job ended. The errors are messages for the user.
pub(super) enum Conclusion {
    Search(Result<Answer, String>),
    Perft(Result<u64, String>),
}

pub(super) struct Job {
    thread: JoinHandle<Conclusion>,
    signals: Arc<Signals>,
    done: Arc<AtomicBool>,
    mode: Mode,
}

/// Tells the conversation that the job is over, however it ended.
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

impl Job {
    pub(super) fn search(
        searcher: SharedSearcher,
        board: Box<dyn Board>,
        go: Go,
        settings: Options,
        output: Output,
        wake: &SyncSender<Event>,
    ) -> io::Result<Self> {
        Self::spawn(go.mode, wake, move |signals| {
            let Go { limits, search_moves, .. } = &go;
            let (dialect, fen) = (output.dialect, board.fen());
            let search_moves = &dialect.read_choices(&*board, search_moves);
            let trace = |visit: TraceNode| {
                output.note(visit.to_string());
                if output.is_closed() {
                    signals.stop();
                }
            };
            let trace = go.trace.then_some(&trace as Trace);
            let request = Request {
                board: &*board,
                limits,
                search_moves,
                signals,
                settings: &settings,
                trace,
            };
            let mut proofs = HashMap::new();
            let mut audience = |info: Info, verdict: Option<Verdict>| {
                let proof = verdict.zip(info.pv.first()).map(|(verdict, by)| {
                    Proof { verdict, by: dialect.write_move(&fen, by) }.to_string()
                });
                let rank = info.multipv;
                output.reply(&Reply::Info(dialect.write_info(&fen, info)));
                if let Some(proof) = proof
                    && proofs.insert(rank, proof.clone()).is_none_or(|last| last != proof)
                {
                    output.note(proof);
                }
                if output.is_closed() {
                    signals.stop();
                }
            };
            let mut searcher = searcher.lock().unwrap_or_else(PoisonError::into_inner);
            let answer = searcher.think(&request, &mut audience).map_err(|error| error.to_string());
            Conclusion::Search(answer.map(|Answer { line, counters }| Answer {
                line: dialect.write_sequence(&fen, &line),
                counters,
            }))
        })
    }

    pub(super) fn perft(
        board: Box<dyn Board>,
        depth: u32,
        output: Output,
        wake: &SyncSender<Event>,
    ) -> io::Result<Self> {
        Self::spawn(Mode::Finite, wake, move |signals| {
            let give_up = || {
                output.is_closed()
                    || (signals.is_stopped() && signals.elapsed() > Some(PERFT_GRACE))
            };
            let count_after = |first: &String| {
                let mut next = board.duplicate();
                let count = next.play(first).ok().and_then(|_| next.perft(depth - 1, &give_up))?;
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
        wake: &SyncSender<Event>,
        work: impl FnOnce(&Signals) -> Conclusion + Send + 'static,
    ) -> io::Result<Self> {
        let signals = Arc::new(if mode == Mode::Finite {
            Signals::with_clock_running()
        } else {
            Signals::default()
        });
        let done = Arc::new(AtomicBool::new(false));
        let (shared, completion) =
            (signals.clone(), Completion { done: done.clone(), wake: wake.clone() });
        let thread = threads::searcher().spawn(move || {
            let _completion = completion;
            work(&shared)
        })?;
        Ok(Self { thread, signals, done, mode })
    }

    /// Whether its `bestmove` has to wait for a `stop` or a `ponderhit`.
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
        self.signals.stop();
    }

    pub(super) fn ponder_hit(&mut self) {
        if self.mode == Mode::Ponder {
            self.signals.start_clock();
            self.mode = Mode::Finite;
        }
    }

    pub(super) fn join(self) -> Conclusion {
        self.thread.join().unwrap_or_else(|_| Conclusion::Search(Err("the search failed".into())))
    }
}
