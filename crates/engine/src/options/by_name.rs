//! The options by their names: how each is listed, checked and stored.

use std::path::Path;
use std::time::Duration;

use sowstone_core::random::Seed;
use sowstone_core::text::Printable;
use sowstone_games::LEAST_ELO;
use sowstone_system::capacity::{self, MEGABYTES};
use sowstone_system::threads::THREADS;

use super::eval_choice::EvalChoice;
use super::{MOST_ELO, Options};
use crate::OptionError;
use crate::agent::AgentKind;

/// One option, as the protocol's handshake lists it.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct OptionSpec {
    /// Its name, in which case does not matter.
    pub name: String,
    /// The value that it has until it is set again.
    pub default: String,
    /// The values that it takes.
    pub kind: OptionKind,
}

impl OptionSpec {
    /// How the protocol writes an empty value.
    pub const EMPTY: &str = "<empty>";
}

/// The values that an option takes.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum OptionKind {
    /// `true` or `false`.
    Check,
    /// A whole number.
    Spin {
        /// The least value.
        min: i64,
        /// The greatest value.
        max: i64,
    },
    /// One of these words.
    Combo(Vec<String>),
    /// Any text.
    Text,
}

/// A name, the least and the greatest value, and how to get and set it.
type Spin = (&'static str, u64, u64, fn(&Options) -> u64, fn(&mut Options, u64));
type Check = (&'static str, fn(&mut Options) -> &mut bool);

const ELO: &str = "UCI_Elo";

const SPINS: [Spin; 7] = [
    (
        "Level",
        1,
        Options::FULL_LEVEL as u64,
        |it| it.level.into(),
        |it, level| it.level = level as u8,
    ),
    (
        "Hash",
        *MEGABYTES.start(),
        *MEGABYTES.end(),
        |it| it.hash_megabytes as u64,
        |it, size| it.hash_megabytes = size as usize,
    ),
    (
        "Threads",
        *THREADS.start(),
        *THREADS.end(),
        |it| it.threads as u64,
        |it, threads| it.threads = threads as usize,
    ),
    ("MultiPV", 1, 500, |it| it.lines as u64, |it, lines| it.lines = lines as usize),
    (
        "Move Overhead",
        0,
        5000,
        |it| it.overhead.as_millis() as u64,
        |it, millis| it.overhead = Duration::from_millis(millis),
    ),
    (
        "RandomMoves",
        0,
        100,
        |it| it.random_percent.into(),
        |it, percent| it.random_percent = percent as u8,
    ),
    (ELO, LEAST_ELO as u64, MOST_ELO as u64, |it| it.elo.into(), |it, elo| it.elo = elo as u16),
];

const CHECKS: [Check; 5] = [
    ("RandomTies", |it| &mut it.random_ties),
    ("MoveOrdering", |it| &mut it.move_ordering),
    ("Ponder", |it| &mut it.ponder),
    ("OwnBook", |it| &mut it.own_book),
    ("UCI_LimitStrength", |it| &mut it.limits_strength),
];

impl Options {
    /// Every option, with its present value as the default.
    pub fn list(&self) -> Vec<OptionSpec> {
        let spec = |name: &str, default: &dyn ToString, kind| OptionSpec {
            name: name.into(),
            default: Printable(&default.to_string()).to_string(),
            kind,
        };
        let agents = OptionKind::Combo(AgentKind::ALL.map(|agent| agent.name().into()).into());
        let mut list = vec![
            spec("Agent", &self.agent.name(), agents),
            spec("Eval", &self.eval.name, OptionKind::Text),
        ];
        list.extend(SPINS.map(|(name, min, max, get, _)| {
            spec(name, &get(self), OptionKind::Spin { min: min as i64, max: max as i64 })
        }));
        list.extend(
            CHECKS.map(|(name, flag)| spec(name, flag(&mut self.clone()), OptionKind::Check)),
        );
        for (name, path) in [("BookFile", &self.book_file), ("TablePath", &self.tables)] {
            let path = path.as_deref().map(Path::to_string_lossy).unwrap_or_default();
            list.push(spec(name, &path, OptionKind::Text));
        }
        let seed = self.seed.map(|seed| seed.to_string()).unwrap_or_default();
        list.push(spec("Seed", &seed, OptionKind::Text));
        list
    }

    /// The present value of an option, if there is one of that name.
    pub fn get(&self, name: &str) -> Option<String> {
        let mut options = self.list().into_iter();
        options.find(|option| option.name.eq_ignore_ascii_case(name)).map(|option| option.default)
    }

    /// Sets an option as the protocol's `setoption` does. After an error nothing has changed.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        *self = self.clone().with(name, value, None)?;
        Ok(())
    }

    /// These options with one changed. An error suggests values for the game `spec`.
    #[doc(hidden)]
    pub fn with(
        mut self,
        name: &str,
        value: &str,
        spec: Option<&str>,
    ) -> Result<Self, OptionError> {
        let refuse = |allowed: &str| OptionError::bad_value(name, value, allowed);
        let choice = value.to_ascii_lowercase();
        if let Some(&(_, min, max, _, set)) =
            SPINS.iter().find(|spin| spin.0.eq_ignore_ascii_case(name))
        {
            let number = value.parse().ok().filter(|number| (min..=max).contains(number));
            set(
                &mut self,
                number.ok_or_else(|| refuse(&format!("a whole number from {min} to {max}")))?,
            );
            if name.eq_ignore_ascii_case("Hash") {
                capacity::afford(self.hash_megabytes as u64)?;
            }
            return Ok(self);
        }
        if let Some((_, flag)) = CHECKS.iter().find(|check| check.0.eq_ignore_ascii_case(name)) {
            *flag(&mut self) = choice.parse().map_err(|_| refuse("true or false"))?;
            return Ok(self);
        }
        let is_empty = value.is_empty() || value == OptionSpec::EMPTY;
        match name.to_ascii_lowercase().as_str() {
            "agent" => {
                let agent = AgentKind::ALL.into_iter().find(|agent| agent.name() == choice);
                self.agent =
                    agent.ok_or_else(|| refuse(&AgentKind::ALL.map(AgentKind::name).join(", ")))?;
            }
            "eval" if is_empty => self.eval = EvalChoice::default(),
            "eval" => self.eval = EvalChoice::open(value, spec)?,
            "bookfile" if is_empty => (self.book_file, self.book) = (None, None),
            "bookfile" if Path::new(value).is_file() => {
                (self.book_file, self.book) = (Some(value.into()), None)
            }
            "bookfile" => {
                return Err(refuse("a file that exists, or nothing for the built-in book"));
            }
            "tablepath" if is_empty => self.tables = None,
            "tablepath" if Path::new(value).is_dir() => self.tables = Some(value.into()),
            "tablepath" => return Err(refuse("a folder that exists, or nothing for the cache")),
            "seed" if is_empty => self.seed = None,
            "seed" => self.seed = Some(Seed::from_text(value)),
            _ => {
                let known = self.list().into_iter().map(|option| option.name).collect();
                return Err(OptionError::Unknown { name: name.into(), known });
            }
        }
        Ok(self)
    }
}
