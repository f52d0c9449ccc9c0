//! All that defines a match. Two runs with equal plans are parts of the same match.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sowstone_core::game::Side;
use sowstone_core::random::Seed;
use sowstone_core::text::{MOST_SECONDS, quote};

use super::bots::Protocol;
use super::entrant::Restart;
use super::openings::OpeningSource;
use super::record::GameId;
use super::stats::Sprt;
use super::{Entrant, SetupError};

const MOST_ENGINES: usize = 1000;
const MOST_GAMES_IN_A_ROUND: u64 = 1000;
pub(super) const MOST_GAMES: u64 = 1_000_000_000;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Plan {
    /// The game's full spec.
    pub game: String,
    pub engines: Vec<Entrant>,
    /// Set by `--format`. In a record the key `format` is taken by the file's version.
    pub pairing: Pairing,
    /// Games per pairing. With `None`, the match goes on until its SPRT is decided.
    pub games: Option<u64>,
    /// The rounds of a Swiss tournament, if not the usual number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounds: Option<u32>,
    pub seed: Seed,
    pub openings: OpeningSource,
    /// The time margin: how far an engine may overrun its time without forfeiting.
    pub margin_ms: u32,
    /// The longest wait for anything that is not on a clock.
    pub timeout_ms: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Pairing {
    /// Every engine meets every other
    #[default]
    RoundRobin,
    /// The first engine meets every other
    Gauntlet,
    /// In each round, engines with like scores meet
    Swiss,
    /// The winner of each match goes on to the next round
    Knockout,
}

impl Pairing {
    /// Whether it is paired round by round, from the results.
    pub fn has_rounds(self) -> bool {
        matches!(self, Self::Swiss | Self::Knockout)
    }
}

/// The plan when no flag is given. It has a fresh seed, and no game yet.
impl Default for Plan {
    fn default() -> Self {
        Self {
            game: String::new(),
            engines: Vec::new(),
            pairing: Pairing::default(),
            games: None,
            rounds: None,
            seed: Seed::fresh(),
            openings: OpeningSource::Auto,
            margin_ms: 100,
            timeout_ms: 30_000,
            sprt: None,
        }
    }
}

impl Plan {
    /// Gives each unnamed engine a unique name.
    pub fn name_engines(&mut self) {
        for at in 0..self.engines.len() {
            if self.engines[at].name.is_empty() {
                let base = self.engines[at].natural_name();
                let mut names = std::iter::once(base.clone())
                    .chain((2..).map(|count| format!("{base}-{count}")));
                self.engines[at].name =
                    names.find(|name| self.engine_named(name).is_none()).unwrap_or(base);
            }
        }
    }

    /// The index of the engine with this name, ignoring case.
    pub(crate) fn engine_named(&self, name: &str) -> Option<usize> {
        self.engines.iter().position(|engine| engine.name.to_lowercase() == name.to_lowercase())
    }

    /// Refuses a plan that cannot be played.
    pub fn validate(&self) -> Result<(), SetupError> {
        if !(2..=MOST_ENGINES).contains(&self.engines.len()) {
            return Err(format!(
                "a match needs 2 to {MOST_ENGINES} engines: give --engine for each, or --engines"
            )
            .into());
        }
        if let Some(games) =
            self.games.filter(|games| games % 2 == 1 || !(2..=MOST_GAMES).contains(games))
        {
            return Err(format!(
                "--games is {games}, but each opening is played from both sides: make it even, from 2 to {MOST_GAMES}"
            ).into());
        }
        if self.rounds.is_some() && self.pairing != Pairing::Swiss {
            return Err("--rounds is for --format swiss".into());
        }
        if self.pairing.has_rounds()
            && (self.sprt.is_some() || self.games > Some(MOST_GAMES_IN_A_ROUND))
        {
            return Err(format!("a Swiss or knockout match has no --sprt, and at most {MOST_GAMES_IN_A_ROUND} --games").into());
        }
        if self.sprt.is_some() && self.engines.len() != 2 {
            return Err("--sprt compares two engines".into());
        }
        for (at, engine) in self.engines.iter().enumerate() {
            if self.engine_named(&engine.name) != Some(at) {
                return Err(format!(
                    "two engines are named {}: give each its own name=",
                    quote(&engine.name)
                )
                .into());
            }
            self.validate_engine(engine)?;
            self.validate_openings(engine)?;
        }
        self.sprt.as_ref().map_or(Ok(()), Sprt::validate)
    }

    pub fn validate_engine(&self, engine: &Entrant) -> Result<(), SetupError> {
        let name = quote(&engine.name);
        if let Some(games) = engine.dialect.misfit(&self.game) {
            return Err(format!("the dialect of {name} is for {games}, not {}", self.game).into());
        }
        engine.limit.validate().map_err(|cause| format!("for {name}: {cause}"))?;
        let (proto, interface) = (engine.proto, engine.proto.interface());
        let is_plain = proto.flavor().is_none();
        let flaw = if !engine.is_program() && !engine.args.is_empty() {
            "has an arg=, so it needs a cmd=; Sowstone takes option.NAME=".into()
        } else if is_plain && !engine.is_program() {
            format!("has proto={proto}, so it needs a cmd= or a bot=")
        } else if is_plain && !engine.options.is_empty() {
            format!("has proto={proto}, which has no options: use arg=")
        } else if !(interface.fits)(&self.game) {
            format!("has proto={proto}, which is for {}, not {}", interface.games, self.game)
        } else if engine.needs_whole_game(&self.game) && engine.restart == Restart::Move {
            format!("has proto={proto}, which cannot restart within a game")
        } else if let Some(flaw) = engine.submission.flaw(engine) {
            flaw
        } else {
            return Ok(());
        };
        Err(format!("{name} {flaw}").into())
    }

    /// Refuses openings of which this engine cannot be told.
    fn validate_openings(&self, engine: &Entrant) -> Result<(), SetupError> {
        let is_set_up = matches!(&self.openings, OpeningSource::Lines(lines) if lines.iter().any(|it| it.starts_with("fen")));
        let cause = if engine.needs_whole_game(&self.game) && self.openings != OpeningSource::None {
            "plays only whole games: give --openings none"
        } else if engine.proto == Protocol::Mcgill && is_set_up {
            "cannot be sent a fen: give the openings as moves"
        } else {
            return Ok(());
        };
        Err(format!("{} has proto={}, which {cause}", quote(&engine.name), engine.proto).into())
    }

    /// The openings if the user names none.
    pub fn usual_openings(&self) -> OpeningSource {
        match self.engines.iter().any(|engine| engine.needs_whole_game(&self.game)) {
            true => OpeningSource::None,
            false => OpeningSource::Auto,
        }
    }

    /// The fields in which two plans differ.
    pub(crate) fn differences(&self, other: &Self) -> Vec<String> {
        let fields = |plan| {
            serde_json::to_value(plan)
                .ok()
                .and_then(|plan| plan.as_object().cloned())
                .unwrap_or_default()
        };
        let (ours, theirs) = (fields(self), fields(other));
        let names: std::collections::BTreeSet<_> = ours.keys().chain(theirs.keys()).collect();
        names.into_iter().filter(|&name| ours.get(name) != theirs.get(name)).cloned().collect()
    }

    pub fn margin(&self) -> Duration {
        Duration::from_millis(self.margin_ms.into())
    }

    pub fn timeout(&self) -> Duration {
        Duration::from_millis(self.timeout_ms.min(1000 * MOST_SECONDS))
    }

    /// The seed that one side is given in one game.
    pub(super) fn seed_for(&self, id: GameId, side: Side) -> Seed {
        self.seed.derive(id.0).derive(side as u64)
    }
}
