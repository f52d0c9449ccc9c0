//! One of several parts of a long job, so that many machines can share it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::text::{number, quote};

const MOST_PARTS: u64 = 100_000;

/// Part I of N, written `I/N`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    part: u64,
    parts: u64,
}

#[derive(Clone, PartialEq, Eq, Debug, Error)]
#[error("bad shard {}: write I/N with I from 1 to N, and N up to {MOST_PARTS}", quote(.0))]
pub struct BadShard(String);

impl Shard {
    pub const WHOLE: Self = Self { part: 1, parts: 1 };

    pub fn part(self) -> u64 {
        self.part
    }

    pub fn parts(self) -> u64 {
        self.parts
    }

    /// All the shards of the job, including this one.
    pub fn siblings(self) -> impl Iterator<Item = Self> {
        (1..=self.parts).map(move |part| Self { part, ..self })
    }

    /// Whether the point `at` is in this shard's stretch, if `0..length` is cut into equal ones.
    pub fn covers(self, at: u128, length: u128) -> bool {
        at * u128::from(self.parts) / length + 1 == self.part.into()
    }
}

impl FromStr for Shard {
    type Err = BadShard;

    fn from_str(text: &str) -> Result<Self, BadShard> {
        text.split_once('/')
            .and_then(|(part, parts)| Some(Self { part: number(part)?, parts: number(parts)? }))
            .filter(|shard| (1..=shard.parts).contains(&shard.part) && shard.parts <= MOST_PARTS)
            .ok_or_else(|| BadShard(text.into()))
    }
}

impl TryFrom<String> for Shard {
    type Error = BadShard;

    fn try_from(text: String) -> Result<Self, BadShard> {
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
