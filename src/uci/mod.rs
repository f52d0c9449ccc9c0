//! One protocol conversation.
//!
//! This file decides *when* each command runs, so that a GUI and a shell pipe both get what they
//! expect. [`session`] decides what each command does, and [`job`] runs a `go` on a thread of its
//! own.

mod display;
mod input;
mod job;
mod options;
mod output;
mod refusal;
mod session;

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};

pub(crate) use output::Output;
pub(crate) use session::Session;

use self::input::{Event, Order};
use self::job::Job;
use sowstone_protocol::Command;

/// Beyond this many bytes of waiting commands, no more input is read until some have run.
const QUEUE_BYTES: usize = 8 << 20;

/// Runs the protocol loop until `quit`, the end of `input` or a closed output. Returns false if the
/// input ended and some line of it was refused.
pub(crate) fn converse(session: Session, input: impl Read + Send + 'static) -> io::Result<bool> {
    let (wake, events) = mpsc::sync_channel(2);
    input::read_in_background(input, wake.clone())?;
    let output = session.output().clone();
    let conversation = Conversation {
        session,
        events,
        wake,
        queue: VecDeque::new(),
        queued_bytes: 0,
        queued_stops: 0,
        job: None,
        input_ended: false,
        quit: false,
    };
    let is_accepted = conversation.run();
    output.check().map(|()| is_accepted)
}

struct Conversation {
    session: Session,
    events: Receiver<Event>,
    wake: SyncSender<Event>,
    queue: VecDeque<Order>,
    queued_bytes: usize,
    /// How many `stop` and `quit` commands are queued. Each ends every `go` ahead of it.
    queued_stops: usize,
    job: Option<Job>,
    input_ended: bool,
    quit: bool,
}

impl Conversation {
    fn run(mut self) -> bool {
        loop {
            while self.step() {}
            if self.quit || self.session.output().is_closed() {
                self.job.inspect(Job::abandon);
                return true;
            }
            if self.job.is_none() && self.input_ended {
                return !self.session.has_refused();
            }
            if self.queued_bytes > QUEUE_BYTES {
                self.finish_job();
                continue;
            }
            match self.events.recv() {
                Ok(Event::Orders(orders)) => {
                    orders.into_iter().for_each(|order| self.enqueue(order))
                }
                Ok(Event::EndOfInput) | Err(_) => self.input_ended = true,
                Ok(Event::JobDone) => {}
            }
        }
    }

    fn enqueue(&mut self, order: Order) {
        self.queued_bytes += order.bytes;
        self.queued_stops += usize::from(order.is_stop());
        self.queue.push_back(order);
    }

    fn dequeue(&mut self) -> Option<Order> {
        let order = self.queue.pop_front()?;
        self.queued_bytes -= order.bytes;
        self.queued_stops -= usize::from(order.is_stop());
        Some(order)
    }

    /// Does one thing that needs no waiting, and returns false if there is none.
    fn step(&mut self) -> bool {
        if self.quit || self.session.output().is_closed() {
            return false;
        }
        if let Some(job) = &mut self.job {
            let next = self.queue.front();
            let superseded = next.map_or(self.input_ended, Order::changes_state);
            if self.queued_stops > 0 || (job.is_endless() && superseded) {
                job.stop();
            }
            if job.is_done() && !job.is_endless() {
                self.finish_job();
                return true;
            }
            if !next.is_some_and(|order| job.is_endless() || order.is_urgent()) {
                return false;
            }
        }
        self.dequeue().map(|order| self.execute(order)).is_some()
    }

    fn execute(&mut self, order: Order) {
        match (order.command, &mut self.job) {
            (Ok(Command::Quit), _) => self.quit = true,
            (Ok(Command::PonderHit), Some(job)) => job.ponder_hit(),
            (Ok(command), None) => self.job = self.session.obey(command, false, &self.wake),
            (Ok(command), Some(_)) => drop(self.session.obey(command, true, &self.wake)),
            (Err(refusal), _) => self.session.refuse(refusal),
        }
    }

    /// Waits for the running job, if need be.
    fn finish_job(&mut self) {
        if let Some(job) = self.job.take() {
            self.session.conclude(job);
        }
    }
}
