//! Turns the limits of a `go` into the moments at which a search ends.

use std::time::{Duration, Instant};

use sowstone_core::MOST_PLIES;

use super::{SearchHints, Signals, Task};

/// The search when `go` names no limit.
const DEFAULT_MOVETIME: Duration = Duration::from_secs(1);
/// A shorter `movetime` gives up only its share of the overhead.
const MOVETIME_FOR_FULL_OVERHEAD: Duration = Duration::from_millis(250);
/// Longer times are cut to this, which keeps the arithmetic below in range.
const LONGEST: Duration = Duration::from_secs(1 << 32);
/// About 40 µs of search, against 30 ns to read the time.
const NODES_BETWEEN_POLLS: u64 = 1024;

/// A solver's time in an endless search.
const ENDLESS_SOLVING: Duration = Duration::from_secs(2);
/// A solver's speed. It only decides whether solving is worth a try.
const SOLVER_NODES_A_SECOND: f64 = 4e6;

/// The part of a search's limits that a solver may use up before it.
pub struct SolverBudget<'a> {
    signals: &'a Signals,
    began: Instant,
    time: Option<Duration>,
    nodes: Option<u64>,
}

impl SolverBudget<'_> {
    /// `None` with only a depth to keep to, which gives a solver nothing.
    pub fn expected_nodes(&self) -> Option<u64> {
        let is_endless = self.signals.elapsed().is_none();
        let time = self.time.map(|time| if is_endless { ENDLESS_SOLVING } else { time });
        let timed = time.map(|time| (time.as_secs_f64() * SOLVER_NODES_A_SECOND) as u64);
        timed.into_iter().chain(self.nodes).min()
    }

    pub fn is_spent(&self, nodes: u64) -> bool {
        let is_past = |limit| match self.signals.elapsed() {
            Some(elapsed) => elapsed >= limit,
            None => self.began.elapsed() >= ENDLESS_SOLVING,
        };
        self.signals.stop.is_stopped()
            || self.nodes.is_some_and(|limit| nodes >= limit)
            || self.time.is_some_and(is_past)
    }
}

#[derive(Clone, Copy)]
pub struct TimeManager<'a> {
    signals: &'a Signals,
    depth: u32,
    nodes: Option<u64>,
    /// After this no new depth is begun.
    last_start: Option<Duration>,
    deadline: Option<Duration>,
}

impl<'a> TimeManager<'a> {
    pub fn new<G: SearchHints>(task: &Task<'a, G>) -> Self {
        let (limits, side) = (task.limits, task.state.side_to_move());
        let movetime = movetime(task);
        let fixed = movetime.map(|time| time - overhead_share(time, task.overhead));
        let clocked = limits.time[side].map(|time| {
            let expected = task.state.game().moves_left(task.state.position());
            let moves = limits
                .moves_to_go
                .filter(|&moves| moves > 0)
                .map_or(expected, |moves| moves.min(expected.into()) as u32);
            let increment = limits.increment[side].unwrap_or_default().min(LONGEST);
            allot(time.min(LONGEST).saturating_sub(task.overhead), increment, moves)
        });
        // With a forced move there is nothing to spend the clock on.
        let last_start = |(time, _)| if task.choices.len() > 1 { time } else { Duration::ZERO };
        Self {
            signals: task.signals,
            depth: limits
                .depth
                .map_or(MOST_PLIES, |depth| depth.clamp(1, MOST_PLIES.into()) as u32),
            nodes: limits.nodes,
            last_start: clocked.map(last_start),
            deadline: fixed.into_iter().chain(clocked.map(|(_, deadline)| deadline)).min(),
        }
    }

    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// Whether only the depth, or `stop`, can end the search.
    pub(crate) fn is_fixed_depth(&self) -> bool {
        self.deadline.is_none() && self.nodes.is_none()
    }

    /// Whether no clock has a say in it, so that it has to go the same way every time.
    pub fn is_repeatable(&self) -> bool {
        self.deadline.is_none()
    }

    /// A failed proof costs the search a ply or two, and one that succeeds settles the game.
    pub fn solver_share(&self) -> SolverBudget<'a> {
        let time = self.deadline.into_iter().chain(self.last_start).min();
        SolverBudget {
            signals: self.signals,
            began: Instant::now(),
            time: time.map(|time| time.mul_f64(0.7)),
            nodes: self.nodes.map(|nodes| nodes / 2),
        }
    }

    /// How many more nodes may be searched before [`must_stop`](Self::must_stop) is asked again.
    pub(crate) fn nodes_until_next_poll(&self, nodes: u64) -> u64 {
        self.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(nodes)).min(NODES_BETWEEN_POLLS)
    }

    pub fn must_stop(&self, nodes: u64) -> bool {
        self.signals.stop.is_stopped()
            || self.nodes.is_some_and(|limit| nodes >= limit)
            || self.is_past(self.deadline)
    }

    pub(crate) fn may_deepen(&self, nodes: u64) -> bool {
        !self.must_stop(nodes) && !self.is_past(self.last_start)
    }

    fn is_past(&self, moment: Option<Duration>) -> bool {
        moment.is_some_and(|moment| self.signals.elapsed().is_some_and(|now| now >= moment))
    }
}

/// The time for this move that was asked for, or that is meant when nothing was.
pub fn movetime<G: SearchHints>(task: &Task<G>) -> Option<Duration> {
    let (limits, side) = (task.limits, task.state.side_to_move());
    let unlimited = limits.depth.or(limits.nodes).is_none() && limits.time[side].is_none();
    limits.movetime.or(unlimited.then_some(DEFAULT_MOVETIME))
}

fn overhead_share(movetime: Duration, overhead: Duration) -> Duration {
    let share = movetime.div_duration_f64(MOVETIME_FOR_FULL_OVERHEAD).min(1.0);
    overhead.mul_f64(share).min(movetime / 2)
}

/// The last moment to begin a depth, and the deadline, with `moves` to make on this clock.
fn allot(clock: Duration, increment: Duration, moves: u32) -> (Duration, Duration) {
    let share = clock / moves.max(1) + increment;
    // The increment arrives only after the move, so it is no reason to empty the clock.
    let deadline = (share * 3).min(if moves <= 1 { clock * 9 / 10 } else { clock / 2 });
    // A depth takes about as long as all before it, so the mean spent is near the share.
    ((share * 2 / 3).min(deadline / 2), deadline)
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    #[test]
    fn a_move_never_takes_the_whole_clock() {
        for (clock, increment, moves) in [(1000, 0, 1), (1000, 0, 20), (10, 5000, 20), (1, 0, 0)] {
            let (last_start, deadline) = allot(ms(clock), ms(increment), moves);
            assert!(last_start < deadline && deadline < ms(clock), "{clock}+{increment}");
        }
    }

    #[test]
    fn a_short_movetime_gives_up_less_overhead() {
        assert_eq!(overhead_share(ms(1000), ms(10)), ms(10));
        assert_eq!(overhead_share(ms(125), ms(10)), ms(5));
        assert_eq!(overhead_share(ms(100), ms(5000)), ms(50));
    }
}
