//! The levels below full strength. They look less far, and misjudge whatever they see.
//! `scripts/levels.sh` measures the steps between them.

#[derive(Clone, Copy)]
pub struct Handicap {
    /// The first ply is searched whatever this is.
    pub nodes: u64,
    /// The largest error of an estimate, in cp.
    pub blur: i32,
    /// Whether it takes a good position for a bad one.
    pub is_misguided: bool,
}

pub struct Ladder(pub [Handicap; 9]);

pub const fn level(nodes: u64, blur: i32) -> Handicap {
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

    /// Full strength has none.
    pub fn handicap(&self, level: u8) -> Option<Handicap> {
        self.0.get(usize::from(level.saturating_sub(1))).copied()
    }
}
