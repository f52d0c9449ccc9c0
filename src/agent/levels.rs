//! The levels below full strength. They look less far, and misjudge whatever they see.
//! `scripts/levels.sh` measures the steps between them.

use super::Level;

#[derive(Clone, Copy)]
pub(crate) struct Handicap {
    /// The first ply is searched whatever this is.
    pub(super) nodes: u64,
    /// The largest error of an estimate, in cp.
    pub(super) blur: i32,
    /// Whether it takes a good position for a bad one.
    pub(super) is_misguided: bool,
}

pub(crate) struct Ladder([Handicap; 9]);

const fn level(nodes: u64, blur: i32) -> Handicap {
    Handicap { nodes, blur, is_misguided: false }
}

impl Ladder {
    /// For an evaluation that runs to a few hundred cp.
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

    pub(crate) const SOWING: Self = Self([
        level(1, 5000),
        level(1, 1500),
        level(1, 520),
        level(50, 800),
        level(300, 1000),
        level(1_500, 900),
        level(6_000, 680),
        level(30_000, 400),
        level(200_000, 10),
    ]);

    /// Just taking a win in one scores 76% against random, so level 1 has to be misguided as well.
    pub(crate) const CONNECT: Self = Self([
        Handicap { is_misguided: true, ..level(1, 40) },
        level(80, 4000),
        level(80, 420),
        level(400, 420),
        level(1_000, 350),
        level(2_500, 270),
        level(8_000, 200),
        level(25_000, 135),
        level(200_000, 5),
    ]);

    /// Full strength has none.
    pub(super) fn handicap(&self, Level(level): Level) -> Option<Handicap> {
        self.0.get(usize::from(level.saturating_sub(1))).copied()
    }
}
