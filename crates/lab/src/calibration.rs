//! Finds the places on a game's ladder that are a step of Elo apart, from the lowest rung up.
//!
//! Each place is found by stochastic approximation (Robbins and Monro, "A Stochastic Approximation
//! Method"): it moves after each short match against the last place, by less and less.

use sowstone_core::random::Seed;
use sowstone_games::{ELO_STEP, LEAST_ELO, Place};

use crate::LabError;
use crate::arena::Sparring;
use crate::contender::Contender;

const GAMES_A_MATCH: u64 = 40;
/// In the first match, a score that is off by a whole point moves the place by so many rungs.
const GAIN: f64 = 5.0;

pub struct Calibration {
    pub sparring: Sparring,
    /// `best`, with its limit.
    pub player: Contender,
    /// The games for each step.
    pub games: u64,
    pub seed: Seed,
}

fn elo_of(score: f64) -> f64 {
    400.0 * libm::log10(score / (1.0 - score))
}

impl Calibration {
    fn score(&self, places: [Place; 2], games: u64, seed: Seed) -> Result<f64, LabError> {
        let at = |place| self.player.clone().adjusted(|it| it.lab_mut().place = Some(place));
        let [one, other] = places.map(at);
        Ok(self.sparring.score([&one, &other], games, seed)?.value / 100.0)
    }

    /// Reports each rating above `from` with its place. The last is that of full strength.
    pub fn run<E: From<LabError>>(
        &self,
        from: u16,
        report: &mut dyn FnMut(u16, Place) -> Result<(), E>,
    ) -> Result<(), E> {
        let (ladder, step) = (self.sparring.game.ladder(), f64::from(ELO_STEP));
        let (top, wanted) = (ladder.top(), 1.0 / (1.0 + libm::pow(10.0, -step / 400.0)));
        let mut elo = from.max(LEAST_ELO);
        let mut below = ladder.place_of_elo(elo);
        while below < top {
            let (seed, mut place) = (self.seed.derive(elo.into()), Place(top.0.min(below.0 + 1.0)));
            for round in 0..self.games.div_ceil(GAMES_A_MATCH) {
                let score = self.score([place, below], GAMES_A_MATCH, seed.derive(round))?;
                let change = GAIN * (wanted - score) / (1.0 + round as f64 / 2.0);
                place = Place(
                    (place.0 + change as f32).clamp(below.0 + 0.01, top.0.max(below.0 + 0.01)),
                );
            }
            // Less than a step may be left, and a sliver of the top rung is not worth another.
            let gain = if place.0 + 0.1 >= top.0 {
                place = top;
                let score = self.score([top, below], self.games, seed)?;
                elo_of(score.clamp(0.51, 0.99)) as u16
            } else {
                ELO_STEP
            };
            (elo, below) = (elo.saturating_add(gain), place);
            report(elo, place)?;
        }
        Ok(())
    }
}
