//! What a player may spend on its moves.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sowstone_core::MOST_PLIES;
use sowstone_core::text::{parse_seconds, quote};

use super::SetupError;

/// A Fischer time control, written `SECONDS+INCREMENT`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeControl {
    pub(super) start: Duration,
    pub(super) increment: Duration,
}

/// A player's search limits. All that are set apply at once.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
pub struct PlayerLimit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tc: Option<TimeControl>,
    /// In milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movetime: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
}

impl PlayerLimit {
    pub const DEFAULT: Self = Self::movetime(100);

    pub const fn movetime(millis: u32) -> Self {
        Self { tc: None, movetime: Some(millis), depth: None, nodes: None }
    }

    pub(super) fn validate(self) -> Result<(), SetupError> {
        match self.depth.filter(|&plies| plies > MOST_PLIES.into()) {
            Some(plies) => Err(format!("a depth is {MOST_PLIES} at most, not {plies}").into()),
            None => Ok(()),
        }
    }

    /// `self`, or `fallback` if no field is set. The two are never mixed.
    pub fn or(self, fallback: Self) -> Self {
        if self == Self::default() { fallback } else { self }
    }
}

impl FromStr for TimeControl {
    type Err = SetupError;

    fn from_str(text: &str) -> Result<Self, SetupError> {
        let (start, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (parse_seconds(start), parse_seconds(increment)) {
            (Some(start), Some(increment)) if !start.is_zero() => Ok(Self { start, increment }),
            _ => Err(format!(
                "bad time control {}: write SECONDS+INCREMENT, as in 2+0.02",
                quote(text)
            )
            .into()),
        }
    }
}

impl TryFrom<String> for TimeControl {
    type Error = SetupError;

    fn try_from(text: String) -> Result<Self, SetupError> {
        text.parse()
    }
}

impl From<TimeControl> for String {
    fn from(control: TimeControl) -> Self {
        let seconds = |span: Duration| span.as_millis() as f64 / 1e3;
        format!("{}+{}", seconds(control.start), seconds(control.increment))
    }
}

impl fmt::Display for PlayerLimit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts = [
            self.tc.map(|control| format!("{} s", String::from(control))),
            self.movetime.map(|millis| format!("{millis} ms a move")),
            self.depth.map(|plies| format!("depth {plies}")),
            self.nodes.map(|nodes| format!("{nodes} nodes")),
        ];
        out.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
