//! The strength levels below full strength: a node limit, and noise in the evaluation.
//! `scripts/levels.sh` measures the steps between them.

#[derive(Clone, Copy)]
pub struct Handicap {
    /// The node limit. Depth 1 is always searched.
    pub nodes: u64,
    /// The largest noise added to an evaluation, in cp.
    pub noise: i32,
    /// Whether the evaluation is negated, so that good positions look bad.
    pub negates_eval: bool,
}

/// The handicaps of levels 1 to 9.
pub struct Ladder(pub [Handicap; 9]);

pub const fn level(nodes: u64, noise: i32) -> Handicap {
    Handicap { nodes, noise, negates_eval: false }
}

impl Ladder {
    /// The default levels, for an evaluation whose range is a few hundred cp.
    pub(crate) const USUAL: Self = Self([
        level(1, 1500),
        level(1, 500),
        level(1, 200),
        level(80, 150),
        level(400, 120),
        level(2_000, 100),
        level(8_000, 80),
        level(35_000, 55),
        level(200_000, 5),
    ]);

    /// The handicap of `level`, or `None` at full strength.
    pub fn handicap(&self, level: u8) -> Option<Handicap> {
        self.0.get(usize::from(level.saturating_sub(1))).copied()
    }
}
