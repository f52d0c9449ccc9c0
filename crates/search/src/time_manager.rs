//! Time management: turns the limits of a `go` into soft and hard time limits.

use std::time::Duration;

use sowstone_core::MOST_PLIES;
use web_time::Instant;

use super::{SearchHints, Signals, Task};

/// The search time when `go` names no limit.
const DEFAULT_MOVETIME: Duration = Duration::from_secs(1);
/// Below this `movetime`, the move overhead that is deducted shrinks in proportion.
const MOVETIME_FOR_FULL_OVERHEAD: Duration = Duration::from_millis(250);
/// Longer times are cut to this, so that the time arithmetic cannot overflow.
const LONGEST: Duration = Duration::from_secs(1 << 32);
/// The interval for polling the limits: about 40 µs of search, against 30 ns to read the clock.
const NODES_BETWEEN_POLLS: u64 = 1024;

/// The solver's time limit while the clock is not running, as in `go infinite` and pondering.
const ENDLESS_SOLVING: Duration = Duration::from_secs(2);
/// The solver's assumed speed. It only decides whether solving is worth a try.
const SOLVER_NODES_A_SECOND: f64 = 4e6;

/// The share of a move's limits that the solver may use before the heuristic search starts.
pub struct SolverBudget<'a> {
    signals: &'a Signals,
    began: Instant,
    time: Option<Duration>,
    nodes: Option<u64>,
}

impl SolverBudget<'_> {
    /// About how many nodes the budget allows. `None` if depth is the only limit, which gives the
    /// solver no budget.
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
    /// The soft time limit: no new iteration starts after it. `hard_limit` is the hard limit.
    soft_limit: Option<Duration>,
    hard_limit: Option<Duration>,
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
        let soft_limit = |(time, _)| if task.choices.len() > 1 { time } else { Duration::ZERO };
        Self {
            signals: task.signals,
            depth: limits
                .depth
                .map_or(MOST_PLIES, |depth| depth.clamp(1, MOST_PLIES.into()) as u32),
            nodes: limits.nodes,
            soft_limit: clocked.map(soft_limit),
            hard_limit: fixed.into_iter().chain(clocked.map(|(_, hard_limit)| hard_limit)).min(),
        }
    }

    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// How long the move should take, if it is timed.
    pub fn planned(&self) -> Option<Duration> {
        self.hard_limit.map(|hard| self.soft_limit.map_or(hard, |soft| hard.min(soft)))
    }

    /// Whether only the depth, or `stop`, can end the search.
    pub(crate) fn is_fixed_depth(&self) -> bool {
        self.hard_limit.is_none() && self.nodes.is_none()
    }

    /// Whether there is no time limit, in which case the search has to be deterministic.
    pub fn is_deterministic(&self) -> bool {
        self.hard_limit.is_none()
    }

    /// The solver's budget. It is generous, since a failed proof costs the search only a ply or
    /// two, and a successful one settles the game.
    pub fn solver_share(&self) -> SolverBudget<'a> {
        let time = self.hard_limit.into_iter().chain(self.soft_limit).min();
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
            || self.is_past(self.hard_limit)
    }

    pub(crate) fn may_deepen(&self, nodes: u64) -> bool {
        !self.must_stop(nodes) && !self.is_past(self.soft_limit)
    }

    fn is_past(&self, moment: Option<Duration>) -> bool {
        moment.is_some_and(|moment| self.signals.elapsed().is_some_and(|now| now >= moment))
    }
}

/// The `movetime` that was asked for, or the default if `go` named no limit.
pub fn movetime<G: SearchHints>(task: &Task<G>) -> Option<Duration> {
    let (limits, side) = (task.limits, task.state.side_to_move());
    let unlimited = limits.depth.or(limits.nodes).is_none() && limits.time[side].is_none();
    limits.movetime.or(unlimited.then_some(DEFAULT_MOVETIME))
}

fn overhead_share(movetime: Duration, overhead: Duration) -> Duration {
    let share = movetime.div_duration_f64(MOVETIME_FOR_FULL_OVERHEAD).min(1.0);
    overhead.mul_f64(share).min(movetime / 2)
}

/// The soft and hard time limits, with `moves` still to make on this clock.
fn allot(clock: Duration, increment: Duration, moves: u32) -> (Duration, Duration) {
    let share = clock / moves.max(1) + increment;
    // The increment arrives only after the move, so it is no reason to empty the clock.
    let hard_limit = (share * 3).min(if moves <= 1 { clock * 9 / 10 } else { clock / 2 });
    // An iteration takes about as long as all earlier ones together, so this soft limit makes the
    // mean time per move about `share`.
    ((share * 2 / 3).min(hard_limit / 2), hard_limit)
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
            let (soft_limit, hard_limit) = allot(ms(clock), ms(increment), moves);
            assert!(soft_limit < hard_limit && hard_limit < ms(clock), "{clock}+{increment}");
        }
    }

    #[test]
    fn a_short_movetime_gives_up_less_overhead() {
        assert_eq!(overhead_share(ms(1000), ms(10)), ms(10));
        assert_eq!(overhead_share(ms(125), ms(10)), ms(5));
        assert_eq!(overhead_share(ms(100), ms(5000)), ms(50));
    }
}
