//! One engine of a match, as its `KEY=VALUE` settings describe it.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use indexmap::IndexMap;
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};
use sowstone_core::text::quote;
use sowstone_protocol::{Dialect, Flavor};

use super::{PlayerLimit, SetupError};

const KEYS: &str = "name, cmd, arg, dir, option.NAME, agent, eval, level, tc, movetime, depth, \
                    nodes, proto, dialect, restart, ponder";

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Ugi,
    Uci,
    /// No handshake: a line with the position and its moves goes in, and a move comes out.
    Line,
}

impl Protocol {
    pub(super) fn flavor(self) -> Option<Flavor> {
        match self {
            Self::Ugi => Some(Flavor::Ugi),
            Self::Uci => Some(Flavor::Uci),
            Self::Line => None,
        }
    }
}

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
    /// The program to run. Without one, the engine is Sowstone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cmd: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dir: Option<PathBuf>,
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
    /// Parses `KEY=VALUE` settings. A repeated key overrides, except that `arg` accumulates.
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
            "name" | "cmd" | "dir" if value.is_empty() => return Err("the value is missing".into()),
            "name" => self.name = value.into(),
            "cmd" => self.cmd = Some(value.into()),
            "arg" => self.args.push(value.into()),
            "dir" => self.dir = Some(value.into()),
            "agent" => self.set_option("Agent", value)?,
            "eval" => self.set_option("Eval", value)?,
            "level" => self.set_option("Level", value)?,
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

    pub fn option(&self, name: &str) -> Option<&str> {
        let mut options = self.options.iter();
        options.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// The limit when none is given. A host's player is not told its limit, so it gets none.
    pub fn default_limit(&self) -> PlayerLimit {
        if self.hosted { PlayerLimit::default() } else { PlayerLimit::DEFAULT }
    }

    /// The built-in engine is always spoken to in the standard notation.
    pub(super) fn dialect(&self) -> Dialect {
        if self.cmd.is_some() { self.dialect } else { Dialect::Standard }
    }

    /// The name for an engine that was given none.
    pub fn natural_name(&self) -> String {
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
