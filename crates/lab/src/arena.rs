//! A match between two contenders on all cores. Each game depends only on its index in the match,
//! so the result does not depend on the number of threads.

use rayon::prelude::*;
use sowstone_core::game::Side;
use sowstone_core::random::{Random, Seed};
use sowstone_core::text::Printable;
use sowstone_engine::Entry;
use sowstone_referee::openings::{OpeningSource, Openings};
use sowstone_referee::process::Launcher;
use sowstone_referee::record::GameRecord;
use sowstone_referee::stats::{Estimate, Pentanomial};
use sowstone_referee::{Plan, Schedule, Shard, Tally, game_loop};

use super::LabError;
use super::contender::Contender;

pub(super) struct Match<'a> {
    pub(super) game: &'a Entry,
    pub(super) contenders: [&'a Contender; 2],
    /// The number of games, rounded up to whole pairs.
    pub(super) games: u64,
    pub(super) openings: OpeningSource,
    pub(super) seed: Seed,
}

pub(super) struct Played {
    pub(super) plan: Plan,
    pub(super) games: Vec<GameRecord>,
    pub(super) tally: Tally,
}

impl Match<'_> {
    /// Plays the match. A forfeit is an error, since it would bias the results. Only external
    /// engines need a `launcher`.
    pub(super) fn play(self, launcher: Option<&Launcher>) -> Result<Played, LabError> {
        let rules = self.game.board();
        let mut engines = self.contenders.map(|contender| contender.entrant.clone());
        if engines[0].name.to_lowercase() == engines[1].name.to_lowercase() {
            engines[1].name.push_str("-2");
        }
        let games = Some(self.games.max(1).next_multiple_of(2));
        let plan = Plan {
            game: rules.spec(),
            engines: engines.into(),
            games,
            seed: self.seed,
            openings: self.openings,
            ..Plan::default()
        };
        plan.validate()?;
        let mut openings = Openings::new(&plan.openings, &rules, plan.seed);
        let pairs = Vec::from_iter(
            Schedule::new(&plan)
                .pairs_of(Shard::WHOLE, &[])
                .map(|pair| (pair, openings.for_round(pair[0].round))),
        );
        drop(openings);
        let player =
            |at: usize| self.contenders[at].player(self.game, (&plan, &plan.engines[at]), launcher);
        let games = pairs.par_iter().map_init(
            || Ok::<_, LabError>([player(0)?, player(1)?]),
            |players, (pair, opening)| {
                let [one, other] = players.as_mut().map_err(|error| error.clone())?;
                let there =
                    game_loop::play(&plan, pair[0], &rules, opening, [&mut **one, &mut **other]);
                let there = fair(there.map_err(|error| error.to_string())?)?;
                let back =
                    game_loop::play(&plan, pair[1], &rules, opening, [&mut **other, &mut **one]);
                Ok([there, fair(back.map_err(|error| error.to_string())?)?])
            },
        );
        let games = games.collect::<Result<Vec<_>, LabError>>()?.into_flattened();
        let mut tally = Tally::new(plan.engines.iter().map(|engine| engine.name.clone()));
        games.iter().for_each(|game| tally.add(game));
        Ok(Played { plan, games, tally })
    }
}

/// The game and the openings of a long series of short matches.
pub struct Sparring {
    pub game: Entry,
    pub openings: OpeningSource,
}

impl Sparring {
    /// The first contender's score in percent. The seed picks the openings.
    pub(super) fn score(
        &self,
        contenders: [&Contender; 2],
        games: u64,
        seed: Seed,
    ) -> Result<Estimate, LabError> {
        let mut openings = self.openings.clone();
        if let OpeningSource::Lines(lines) = &mut openings {
            Random::new(seed).shuffle(lines);
        }
        Ok(Match { game: &self.game, contenders, games, openings, seed }.play(None)?.score())
    }
}

fn fair(game: GameRecord) -> Result<GameRecord, LabError> {
    let Some(detail) = &game.detail else { return Ok(game) };
    let stderr = game
        .stderr
        .iter()
        .flat_map(|text| text.lines())
        .map(|line| format!("\n  {}", Printable(line)));
    Err(format!(
        "{}; sowstone-referee check tells more{}",
        Printable(detail),
        stderr.collect::<String>()
    )
    .into())
}

/// All results are from the first contender's point of view.
impl Played {
    pub(super) fn pairs(&self) -> Pentanomial {
        self.tally.duel(0, 1).pairs
    }

    pub(super) fn score(&self) -> Estimate {
        score(self.pairs())
    }

    /// Each game, with the side that the first contender played.
    pub(super) fn sides(&self) -> impl Iterator<Item = (&GameRecord, Side)> {
        self.games
            .iter()
            .map(|game| (game, if game.id.is_return_game() { Side::Second } else { Side::First }))
    }
}

/// The score in percent. With no games it is 50, with an interval from 0 to 100.
pub(super) fn score(pairs: Pentanomial) -> Estimate {
    pairs.score().unwrap_or(Estimate { value: 50.0, low: 0.0, high: 100.0 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use sowstone_engine::Catalog;

    fn score(spec: &str, words: [&str; 2]) -> f64 {
        let game = Catalog::default().entry(spec).unwrap();
        let [one, other] =
            words.map(|words| Contender::named(&game, "", &format!("{words} depth=250")).unwrap());
        let (contenders, openings) = ([&one, &other], OpeningSource::Auto);
        Match { game: &game, contenders, games: 400, openings, seed: Seed(1) }
            .play(None)
            .unwrap()
            .score()
            .value
    }

    #[test]
    fn a_rating_overrules_the_level_and_the_lowest_is_level_1() {
        assert!(score("konane", ["elo=800 level=1", "level=1"]) > 75.0);
        assert!((42.0..58.0).contains(&score("konane", ["elo=400", "level=1"])));
        assert!((42.0..58.0).contains(&score("konane", ["option.UCI_Elo=800 level=1", "level=1"])));
    }

    /// `scripts/levels.sh` measures the higher levels, which take minutes.
    #[test]
    fn the_low_levels_are_a_step_apart() {
        for spec in Catalog::default().names() {
            let lowest = score(spec, ["level=1", "agent=random"]);
            assert!((55.0..=75.0).contains(&lowest), "{spec}: {lowest}");
            for [higher, lower] in
                [["level=2", "level=1"], ["level=3", "level=2"], ["level=4", "level=3"]]
            {
                let step = score(spec, [higher, lower]);
                assert!((60.0..92.0).contains(&step), "{spec} {higher}: {step}");
            }
        }
    }
}
