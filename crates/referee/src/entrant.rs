//! One engine of a match, as its `KEY=VALUE` settings describe it.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use indexmap::IndexMap;
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};
use sowstone_core::text::quote;
use sowstone_protocol::Dialect;

use super::bots::Protocol;
use super::submission::Submission;
use super::{PlayerLimit, SetupError};

const KEYS: &str = "name, cmd, arg, dir, option.NAME, agent, eval, level, elo, tc, movetime, \
                    depth, nodes, proto, dialect, restart, ponder, firstmove, port, env.NAME, contain, \
                    bot, main, provide, build, buildtime";
/// The memory of a bot with `contain=true`, which is enough for Java.
const CONTAINED_MEGABYTES: u32 = 1024;

/// When a healthy engine gets a fresh process.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Restart {
    #[default]
    Never,
    Game,
    Move,
}

#[derive(Clone, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entrant {
    pub name: String,
    /// The program to run. Without one or a `submission`, the engine is Sowstone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cmd: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dir: Option<PathBuf>,
    #[serde(flatten)]
    pub submission: Submission,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub env: IndexMap<String, String>,
    /// The cap on its memory in megabytes, if it runs in a container.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contain: Option<u32>,
    /// The port on which it connects, if not its protocol's usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
    /// The milliseconds that its first move of a game may take, whatever its limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub firstmove: Option<u32>,
    /// In the order in which the user gave them.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub options: IndexMap<String, String>,
    pub limit: PlayerLimit,
    pub proto: Protocol,
    pub dialect: Dialect,
    pub restart: Restart,
    /// Whether the engine may run while it is not to move.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ponder: bool,
    /// Whether it is a [`Host`](crate::Host)'s own player, such as a Python function, and no program.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hosted: bool,
}

impl Entrant {
    /// Parses `KEY=VALUE` settings. A repeated key overrides, except that `arg` and `provide` accumulate.
    pub fn parse<'a>(words: impl IntoIterator<Item = &'a String>) -> Result<Self, SetupError> {
        let mut entrant = Self::default();
        for word in words {
            let (key, value) = word.split_once('=').ok_or_else(|| {
                format!("bad engine setting {}: write KEY=VALUE; the keys are {KEYS}", quote(word))
            })?;
            entrant
                .set(key, value)
                .map_err(|cause| format!("bad engine setting {}: {cause}", quote(word)))?;
        }
        Ok(entrant)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), SetupError> {
        match key.to_ascii_lowercase().as_str() {
            "name" | "cmd" | "dir" | "bot" | "main" | "provide" if value.is_empty() => {
                return Err("the value is missing".into());
            }
            "bot" => self.submission.bot = Some(value.into()),
            "main" => self.submission.main = Some(value.into()),
            "provide" => self.submission.provide.push(value.into()),
            "build" => self.submission.build = Some(value.into()),
            "buildtime" => self.submission.buildtime = Some(whole_number(value)?),
            "firstmove" => self.firstmove = Some(whole_number(value)?),
            "port" => self.port = Some(whole_number(value)?),
            "contain" => {
                self.contain = match value.to_ascii_lowercase().parse::<bool>() {
                    Ok(is_on) => is_on.then_some(CONTAINED_MEGABYTES),
                    Err(_) => {
                        let megabytes = value.parse::<NonZeroU32>();
                        Some(megabytes.map_err(|_| "it takes megabytes, true or false")?.get())
                    }
                }
            }
            lower if lower.len() > "env.".len() && lower.starts_with("env.") => {
                self.env.insert(key["env.".len()..].into(), value.into());
            }
            "name" => self.name = value.into(),
            "cmd" => self.cmd = Some(value.into()),
            "arg" => self.args.push(value.into()),
            "dir" => self.dir = Some(value.into()),
            "agent" => self.set_option("Agent", value)?,
            "eval" => self.set_option("Eval", value)?,
            "level" => self.set_option("Level", value)?,
            "elo" => self.set_elo(value)?,
            "tc" => self.limit.tc = Some(value.parse()?),
            "movetime" => self.limit.movetime = Some(whole_number(value)?),
            "depth" => self.limit.depth = Some(whole_number(value)?),
            "nodes" => self.limit.nodes = Some(whole_number(value)?),
            "proto" => self.proto = choice(value)?,
            "dialect" => self.dialect = choice(value)?,
            "restart" => self.restart = choice(value)?,
            "ponder" => {
                self.ponder =
                    value.to_ascii_lowercase().parse().map_err(|_| "it takes true or false")?
            }
            lower if lower.starts_with("option.") => {
                self.set_option(&key["option.".len()..], value)?
            }
            _ => return Err(format!("the keys are {KEYS}").into()),
        }
        Ok(())
    }

    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), SetupError> {
        if name.contains(char::is_control) || value.contains(char::is_control) {
            return Err("an option has to fit on one line".into());
        }
        self.options.retain(|known, _| !known.eq_ignore_ascii_case(name));
        self.options.insert(name.into(), value.into());
        Ok(())
    }

    pub fn set_elo(&mut self, elo: &str) -> Result<(), SetupError> {
        self.set_option("UCI_LimitStrength", "true")?;
        self.set_option("UCI_Elo", elo)
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        let mut options = self.options.iter();
        options.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// The limit when none is given. A host's player is not told its limit, so it gets none.
    pub fn default_limit(&self) -> PlayerLimit {
        if self.hosted { PlayerLimit::NONE } else { self.proto.interface().limit }
    }

    /// Whether it is a program of the user's, and not Sowstone.
    pub fn is_program(&self) -> bool {
        self.cmd.is_some() || self.submission.bot.is_some()
    }

    pub(crate) fn first_move(&self) -> Duration {
        Duration::from_millis(self.firstmove.unwrap_or(self.proto.interface().first_move_ms).into())
    }

    /// When it gets a fresh process, which its protocol may need more often than the user asked.
    pub(crate) fn restart(&self) -> Restart {
        match self.restart {
            Restart::Never if self.proto.interface().is_for_one_game => Restart::Game,
            asked => asked,
        }
    }

    /// Whether it cannot be told of an opening in this game.
    pub fn needs_whole_game(&self, spec: &str) -> bool {
        (self.proto.interface().needs_whole_game)(spec)
    }

    /// The built-in engine is always spoken to in the standard notation.
    pub(super) fn dialect(&self) -> Dialect {
        if self.is_program() { self.dialect } else { Dialect::Standard }
    }

    /// The name for an engine that was given none.
    pub fn natural_name(&self) -> String {
        if let Some(name) = self.submission.name() {
            return name;
        }
        let script = self.args.iter().find(|arg| Path::new(arg).extension().is_some());
        match self.cmd.as_ref().and_then(|cmd| Path::new(script.unwrap_or(cmd)).file_stem()) {
            Some(stem) => stem.to_string_lossy().into_owned(),
            None => self.option("Agent").unwrap_or("sowstone").into(),
        }
    }
}

fn whole_number<T: FromStr>(value: &str) -> Result<T, SetupError> {
    value.parse().map_err(|_| "it takes a whole number".into())
}

/// Parses the name of an enum's variant, ignoring case.
fn choice<T: DeserializeOwned>(value: &str) -> Result<T, SetupError> {
    let name = value.to_ascii_lowercase().into_deserializer();
    T::deserialize(name).map_err(|error: serde::de::value::Error| {
        error.to_string().replace("variant", "value").into()
    })
}
