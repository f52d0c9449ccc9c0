//! Both players' clocks in one game.

use std::time::Duration;

use sowstone_core::Limit;
use sowstone_core::game::Side;

use super::PlayerLimit;

pub(super) struct Clocks {
    limits: [PlayerLimit; 2],
    left: [Option<Duration>; 2],
    /// Time taken beyond an empty clock, which the increments have not yet paid back.
    overdraft: [Duration; 2],
    moves_made: [u32; 2],
    /// The time that the next move may take whatever the limit. Only a first move has any.
    free: [Duration; 2],
}

impl Clocks {
    pub(super) fn new(limits: [PlayerLimit; 2]) -> Self {
        Self {
            limits,
            left: limits.map(|limit| limit.tc.map(|control| control.first_clock())),
            moves_made: [0; 2],
            overdraft: Default::default(),
            free: Default::default(),
        }
    }

    pub(super) fn with_first_moves(self, free: [Duration; 2]) -> Self {
        Self { free, ..self }
    }

    /// The limits for the `go` command of `side`.
    pub(super) fn limits(&self, side: Side) -> Limit {
        let PlayerLimit { tc, movetime, depth, nodes } = self.limits[side];
        // Engines expect two clocks or none, so an opponent without one is shown with the mover's.
        let shown = Side::BOTH
            .map(|other| tc.and(Some(if self.left[other].is_some() { other } else { side })));
        let mut limit = Limit::default();
        (limit.depth, limit.nodes) = (depth, nodes);
        limit.movetime = movetime.map(|millis| Duration::from_millis(millis.into()));
        let period = tc.and_then(|control| control.period);
        limit.moves_to_go =
            period.map(|moves| (moves.get() - self.moves_made[side] % moves).into());
        limit.time = shown.map(|owner| self.left[owner?]);
        limit.increment =
            shown.map(|owner| self.limits[owner?].tc.map(|control| control.increment));
        limit
    }

    /// How long `side` may take before it is late, if its move is timed.
    pub(super) fn allowance(&self, side: Side) -> Option<Duration> {
        let usual = self.limits(side).movetime.into_iter().chain(self.left[side]).min();
        usual.map(|usual| usual.max(self.free[side]))
    }

    /// What is left of the time margin. If it were renewed each move, ignoring the clock would pay.
    pub(super) fn margin(&self, side: Side, margin: Duration) -> Duration {
        margin.saturating_sub(self.overdraft[side])
    }

    pub(super) fn charge(&mut self, side: Side, spent: Duration) {
        let spent = spent.saturating_sub(std::mem::take(&mut self.free[side]));
        if let (Some(left), Some(control)) = (&mut self.left[side], self.limits[side].tc) {
            self.moves_made[side] += 1;
            let renews = control.period.is_some_and(|moves| self.moves_made[side] % moves == 0);
            let gain = control.increment + control.start * renews.into();
            let (credit, debit) = (*left + gain, spent + self.overdraft[side]);
            (*left, self.overdraft[side]) =
                (credit.saturating_sub(debit), debit.saturating_sub(credit));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_on_a_clock_is_used_up_until_increments_pay_it_back() {
        let mut clocks = Clocks::new(
            [PlayerLimit { tc: "0.05+0.01".parse().ok(), ..PlayerLimit::default() }; 2],
        );
        let mut margin_after = |spent| {
            clocks.charge(Side::First, Duration::from_millis(spent));
            clocks.margin(Side::First, Duration::from_millis(100)).as_millis()
        };
        assert_eq!([100, 40, 0].map(&mut margin_after), [60, 30, 40]);
    }

    #[test]
    fn a_period_renews_the_clock() {
        let mut clocks =
            Clocks::new([PlayerLimit { tc: "2/0:01".parse().ok(), ..PlayerLimit::default() }; 2]);
        let after_a_move = |()| {
            clocks.charge(Side::First, Duration::from_millis(300));
            let limits = clocks.limits(Side::First);
            (limits.time[0].unwrap().as_millis(), limits.moves_to_go.unwrap())
        };
        assert_eq!([(); 3].map(after_a_move), [(700, 1), (1400, 2), (1100, 1)]);
    }

    #[test]
    fn a_clock_loses_what_was_spent_and_gains_the_increment() {
        let clocked = PlayerLimit { tc: "1+0.1".parse().ok(), ..PlayerLimit::default() };
        let mut clocks =
            Clocks::new([clocked, PlayerLimit { depth: Some(3), ..PlayerLimit::default() }]);
        clocks.charge(Side::First, Duration::from_millis(300));
        assert_eq!(clocks.allowance(Side::First), Some(Duration::from_millis(800)));
        assert_eq!(clocks.limits(Side::First).time, [Some(Duration::from_millis(800)); 2]);
        assert_eq!(
            (clocks.allowance(Side::Second), clocks.limits(Side::Second)),
            (None, Limit::depth(3))
        );
    }
}
