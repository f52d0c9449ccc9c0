//! Long work on a thread of its own. The calling thread waits without the GIL, watches for Ctrl-C,
//! and runs whatever Python code the work needs, as a Python programmer would expect of a callback.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use sowstone::StopHandle;
use sowstone_system::threads;

/// How often the waiting thread looks for a signal.
const POLL: Duration = Duration::from_millis(20);

type Errand<'a> = Box<dyn FnOnce(Python) -> PyResult<()> + Send + 'a>;

/// The work's way back to the Python thread that started it.
pub(crate) struct Caller<'a> {
    errands: Sender<Errand<'a>>,
    /// It is stopped once Python has raised an exception.
    pub(crate) stop: StopHandle,
}

impl<'a> Caller<'a> {
    /// Runs `errand` on the calling thread and waits for it. If it fails, or an earlier one has, the
    /// work is stopped and there is no answer.
    pub(crate) fn ask<R: Send + 'a>(
        &self,
        errand: impl FnOnce(Python) -> PyResult<R> + Send + 'a,
    ) -> Option<R> {
        let (answer, answered) = mpsc::channel();
        let stop = self.stop.clone();
        // The stop comes first, so that the work never sees a failure without it.
        let errand = move |py: Python| {
            errand(py).inspect_err(|_| stop.stop()).map(|it| drop(answer.send(it)))
        };
        self.errands.send(Box::new(errand)).ok()?;
        answered.recv().ok()
    }

    /// Waits its turn at an object that Python threads share.
    pub(crate) fn lock<'b, T>(&self, shared: &'b Mutex<T>) -> PyResult<MutexGuard<'b, T>> {
        while !self.stop.is_stopped() {
            match shared.try_lock() {
                Ok(guard) => return Ok(guard),
                Err(TryLockError::Poisoned(error)) => return Ok(error.into_inner()),
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(1)),
            }
        }
        Err(PyRuntimeError::new_err("it was stopped while another thread was using it"))
    }
}

/// Runs `work`, which has to end soon once its caller's handle is stopped.
pub(crate) fn run<'a, R: Send>(
    py: Python,
    work: impl FnOnce(&Caller<'a>) -> PyResult<R> + Send,
) -> PyResult<R> {
    py.detach(|| {
        let ((errands, inbox), stop) = (mpsc::channel::<Errand>(), StopHandle::new());
        let caller = Caller { errands, stop: stop.clone() };
        thread::scope(|scope| {
            let worker = threads::searcher().spawn_scoped(scope, move || work(&caller))?;
            let raised = loop {
                let errand = match inbox.recv_timeout(POLL) {
                    Ok(errand) => Some(errand),
                    Err(RecvTimeoutError::Timeout) => None,
                    Err(RecvTimeoutError::Disconnected) => break Ok(()),
                };
                let attend = |py: Python| {
                    py.check_signals()
                        .inspect_err(|_| stop.stop())
                        .and_then(|()| errand.map_or(Ok(()), |errand| errand(py)))
                };
                if let Err(error) = Python::attach(attend) {
                    break Err(error);
                }
            };
            drop(inbox);
            let answer = worker.join().map_err(|_| PyRuntimeError::new_err("Sowstone has failed"));
            raised.and(answer)?
        })
    })
}
