//! The parts that a match is divided into, to be played on several machines.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sowstone_core::text::{number, quote};

use super::SetupError;

/// One of several parts of a match, written `I/N`. Pairs are dealt to the parts in turn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub(super) part: u64,
    pub(super) parts: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { part: 1, parts: 1 };
    const MOST_PARTS: u64 = 100_000;

    /// All the shards of the match, including this one.
    pub(crate) fn siblings(self) -> impl Iterator<Item = Self> {
        (1..=self.parts).map(move |part| Self { part, ..self })
    }
}

impl FromStr for Shard {
    type Err = SetupError;

    fn from_str(text: &str) -> Result<Self, SetupError> {
        let shard = text
            .split_once('/')
            .and_then(|(part, parts)| Some(Self { part: number(part)?, parts: number(parts)? }));
        shard
            .filter(|shard| {
                (1..=shard.parts).contains(&shard.part) && shard.parts <= Self::MOST_PARTS
            })
            .ok_or_else(|| {
                format!(
                    "bad shard {}: write I/N with I from 1 to N, and N up to {}",
                    quote(text),
                    Self::MOST_PARTS
                )
                .into()
            })
    }
}

impl TryFrom<String> for Shard {
    type Error = SetupError;

    fn try_from(text: String) -> Result<Self, SetupError> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.part, self.parts)
    }
}
