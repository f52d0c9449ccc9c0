//! The ladder of strengths below full strength, on which `Level` and `UCI_Elo` each name a place.
//!
//! The lower rungs are textbook searches with noise, and the higher ones are the tuned search with a
//! node limit. A player between two rungs draws one of them for each move.

/// The rating of level 1, and the step between the places that `sowstone-lab calibrate` measures.
pub const LEAST_ELO: u16 = 400;
pub const ELO_STEP: u16 = 200;
/// Each rung of the tuned search has so many times the nodes of the one below, up to `MOST_NODES`,
/// which take less than a tenth of a second.
const NODE_FACTOR: u64 = 3;
const MOST_NODES: u64 = 300_000;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Handicap {
    /// The node limit. Depth 1 is always searched.
    pub nodes: u64,
    /// The largest noise added to an evaluation, in cp.
    pub noise: i32,
    /// Whether the evaluation is negated, so that good positions look bad.
    pub negates_eval: bool,
}

pub const fn handicap(nodes: u64, noise: i32) -> Handicap {
    Handicap { nodes, noise, negates_eval: false }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Rung {
    Textbook(Handicap),
    /// Without a solver, a book or endgame tables.
    Tuned {
        nodes: u64,
    },
    FullStrength,
}

/// A place on a ladder: 0 is the lowest rung, and 2.25 plays a quarter of its moves as rung 3.
#[derive(Clone, Copy, PartialEq, PartialOrd, Debug)]
pub struct Place(pub f32);

#[derive(Clone, Copy)]
pub struct Ladder {
    pub handicaps: [Handicap; 9],
    /// The nodes at which the tuned search is a little stronger than the last handicap.
    pub least_nodes: u64,
    /// The places of levels 1 to 9.
    pub levels: [f32; 9],
    /// The place of each step of Elo above the lowest rung, and the rating of full strength.
    pub steps: &'static [f32],
    pub full_elo: u16,
}

impl Ladder {
    /// For an evaluation whose range is a few hundred cp, in a game that has not been calibrated.
    pub(crate) const USUAL: Self = Self {
        handicaps: [
            handicap(1, 1500),
            handicap(1, 500),
            handicap(1, 200),
            handicap(80, 150),
            handicap(400, 120),
            handicap(2_000, 100),
            handicap(8_000, 80),
            handicap(35_000, 55),
            handicap(200_000, 5),
        ],
        least_nodes: u64::MAX,
        levels: [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0],
        steps: &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0],
        full_elo: LEAST_ELO + 9 * ELO_STEP,
    };

    fn rungs(&self) -> impl Iterator<Item = Rung> {
        let nodes = std::iter::successors(Some(self.least_nodes), |it| it.checked_mul(NODE_FACTOR));
        let tuned =
            nodes.take_while(|&nodes| nodes <= MOST_NODES).map(|nodes| Rung::Tuned { nodes });
        self.handicaps.map(Rung::Textbook).into_iter().chain(tuned).chain([Rung::FullStrength])
    }

    pub fn top(&self) -> Place {
        Place((self.rungs().count() - 1) as f32)
    }

    /// The rung at or below `place`, the one above it, and the share of the moves that the latter makes.
    pub fn around(&self, Place(place): Place) -> ([Rung; 2], f32) {
        let rung = |at: usize| self.rungs().nth(at).unwrap_or(Rung::FullStrength);
        ([rung(place as usize), rung(place as usize + 1)], place.fract())
    }

    pub fn place_of_level(&self, level: u8) -> Place {
        self.levels.get(usize::from(level.saturating_sub(1))).map_or(self.top(), |&it| Place(it))
    }

    pub fn place_of_elo(&self, elo: u16) -> Place {
        let steps = (1..).zip(self.steps).map(|(step, &it)| (LEAST_ELO + step * ELO_STEP, it));
        let (mut low_elo, mut low) = (LEAST_ELO, 0.0);
        for (high_elo, high) in steps.chain([(self.full_elo, self.top().0)]) {
            if elo < high_elo {
                let share = f32::from(elo.saturating_sub(low_elo)) / f32::from(high_elo - low_elo);
                return Place(low + share * (high - low));
            }
            (low_elo, low) = (high_elo, high);
        }
        self.top()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rating_between_two_steps_mixes_their_rungs() {
        let ladder =
            Ladder { least_nodes: 100_000, steps: &[2.0, 9.0], full_elo: 900, ..Ladder::USUAL };
        let at = |elo| ladder.around(ladder.place_of_elo(elo));
        let [first, second, ..] = ladder.handicaps.map(Rung::Textbook);
        assert_eq!([at(400), at(425)], [([first, second], 0.0), ([first, second], 0.25)]);
        assert_eq!(at(875), ([Rung::Tuned { nodes: 300_000 }, Rung::FullStrength], 0.5));
        assert_eq!(at(900).0[0], Rung::FullStrength);
    }
}
