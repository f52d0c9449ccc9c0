//! The numbers of the tuned search that differ between games. `sowstone-lab spsa` tunes them.

use std::ops::RangeInclusive;

/// A parameter as a tuner sees it.
pub struct Tunable {
    pub name: &'static str,
    pub range: RangeInclusive<i32>,
    /// A change that is worth a few Elo.
    pub step: i32,
    pub field: fn(&mut SearchParameters) -> &mut i32,
}

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $usual:literal in $range:expr, step $step:literal;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub struct SearchParameters {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl SearchParameters {
            /// For a game that has not been tuned.
            pub const USUAL: Self = Self { $($name: $usual,)* };

            pub const TUNABLES: &[Tunable] = &[$(Tunable {
                name: stringify!($name),
                range: $range,
                step: $step,
                field: |it| &mut it.$name,
            },)*];
        }
    };
}

parameters! {
    /// The reduction for each cp that a move falls short by, in 4096ths of a ply.
    per_cp = 72 in 0..=400, step 20;
    /// The growth of that reduction with each 16 plies of depth.
    per_cp_and_depth = 64 in 0..=400, step 24;
    /// A move counts as falling short by so many cp more.
    shortfall = 10 in -100..=300, step 20;
    /// A node's first move may fall short by so many cp before it is reduced. At the most it never is.
    first_allowance = 3600 in 0..=3600, step 40;
    /// The largest reduction, in 16ths of a ply, and its growth with each ply of depth. It grows more
    /// slowly than the depth, so that deepening searches every move deeper in the end.
    most_reduction = 48 in 0..=160, step 16;
    most_reduction_per_ply = 12 in 0..=15, step 2;
    /// A table entry that is too shallow still cuts if it clears `beta` by this many cp for each ply
    /// that it lacks.
    margin_per_ply = 100 in 1..=600, step 25;
    /// The weight of a cp of static evaluation in a move's rank, against the game's move-order score
    /// and the history heuristic.
    rank_per_cp = 8 in 1..=100, step 3;
    /// An aspiration window reaches so many cp to each side at first.
    first_window = 60 in 1..=500, step 20;
    /// A lead in the tablebase is surer than an estimated one, so each of its first two seeds counts
    /// this many cp more.
    table_trust = 150 in 0..=800, step 50;
}
