//! Every player against every other, from the initial position.

use super::measures::tabled;
use super::workbench::{Outset, Workbench};
use crate::contender::Contender;
use crate::{LabError, arena};
use sowstone_referee::report::{Experiment, Measure, Reading, SCORE};
use sowstone_referee::stats::{Estimate, Pentanomial};

const OVERALL: Measure =
    Measure { key: "overall", label: "score against all the others (%)", ..SCORE };
const PAIRING: Measure = tabled("score", SCORE.label);

impl Workbench<'_> {
    /// Plays a round robin, and adds each player's and each pairing's score to `experiment`.
    /// Returns a function from two indices in `players` to the first one's score against the
    /// second.
    pub(super) fn round_robin(
        &self,
        players: &[Contender],
        experiment: &mut Experiment,
    ) -> Result<impl Fn(usize, usize) -> Estimate + use<>, LabError> {
        let mut pairs = vec![vec![Pentanomial::default(); players.len()]; players.len()];
        let pairings = Vec::from_iter(
            (0..players.len()).flat_map(|one| (0..one).map(move |other| (one, other))),
        );
        for &(one, other) in &pairings {
            pairs[one][other] =
                self.duel([&players[one], &players[other]], Outset::Initial)?.pairs();
            pairs[other][one] = pairs[one][other].reversed();
        }
        let name = |place: usize| &players[place].entrant.name;
        let reading = |measure, pairs: Pentanomial| Reading {
            measure,
            ours: arena::score(pairs),
            games: 2 * pairs.pairs(),
            published: None,
        };
        for (place, row) in pairs.iter().enumerate() {
            experiment.add(
                "",
                name(place),
                reading(
                    OVERALL,
                    row.iter().copied().fold(Pentanomial::default(), Pentanomial::plus),
                ),
            );
        }
        for (one, other) in pairings {
            experiment.add(
                &format!("against {}", name(other)),
                name(one),
                reading(PAIRING, pairs[one][other]),
            );
        }
        Ok(move |one: usize, other: usize| arena::score(pairs[one][other]))
    }
}
