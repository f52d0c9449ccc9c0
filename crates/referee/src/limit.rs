//! What a player may spend on its moves.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sowstone_core::MOST_PLIES;
use sowstone_core::text::{MOST_SECONDS, counted, number, parse_seconds, quote};

use super::SetupError;

/// A time control, written `[MOVES/][MINUTES:]SECONDS[+INCREMENT]` as in fastchess and Cute Chess.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeControl {
    /// The clock gains `start` again after every so many moves.
    pub(super) period: Option<NonZeroU32>,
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
    pub const NONE: Self = Self { tc: None, movetime: None, depth: None, nodes: None };

    pub const fn movetime(millis: u32) -> Self {
        Self { movetime: Some(millis), ..Self::NONE }
    }

    pub(super) fn validate(self) -> Result<(), SetupError> {
        match self.depth.filter(|&plies| plies > u64::from(MOST_PLIES)) {
            Some(plies) => Err(format!("a depth is {MOST_PLIES} at most, not {plies}").into()),
            None => Ok(()),
        }
    }

    pub fn is_timed(self) -> bool {
        self.tc.is_some() || self.movetime.is_some()
    }

    /// `self`, or `fallback` if no field is set. The two are never mixed.
    pub fn or(self, fallback: Self) -> Self {
        if self == Self::default() { fallback } else { self }
    }
}

impl FromStr for TimeControl {
    type Err = SetupError;

    fn from_str(text: &str) -> Result<Self, SetupError> {
        Self::parse(text.trim()).ok_or_else(|| {
            format!(
                "bad time control {}: write SECONDS+INCREMENT, as in 2+0.02, 1:30+1 or 40/60",
                quote(text)
            )
            .into()
        })
    }
}

impl TimeControl {
    fn parse(text: &str) -> Option<Self> {
        let (period, text) = match text.split_once('/') {
            Some((moves, rest)) => (Some(number(moves)?), rest),
            None => (None, text),
        };
        let (start, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (minutes, start) = start.split_once(':').unwrap_or(("0", start));
        let seconds = |text: &str| parse_seconds(text.strip_suffix('s').unwrap_or(text));
        let start = Duration::from_secs(60) * number::<u16>(minutes)?.into() + seconds(start)?;
        let increment = seconds(increment)?;
        let is_playable = !(start + increment).is_zero() && start.as_secs() <= MOST_SECONDS;
        is_playable.then_some(Self { period, start, increment })
    }

    /// The clock before the first move. With no time but the increment, it holds one increment.
    pub(super) fn first_clock(self) -> Duration {
        if self.start.is_zero() { self.increment } else { self.start }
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
        let period = control.period.map(|moves| format!("{moves}/")).unwrap_or_default();
        format!("{period}{}+{}", seconds(control.start), seconds(control.increment))
    }
}

impl fmt::Display for PlayerLimit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts = [
            self.tc.map(|control| format!("{} s", String::from(control))),
            self.movetime.map(|millis| format!("{millis} ms a move")),
            self.depth.map(|plies| format!("depth {plies}")),
            self.nodes.map(|nodes| counted(nodes, "node")),
        ];
        out.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
