//! Specs: a game's name with an optional size, as in `konane:10x8`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::text::number;

/// The two numbers of a spec: columns and rows, or in Kalah pits and seeds.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub struct Size {
    /// The number before the `x`.
    pub width: u32,
    /// The number after it.
    pub height: u32,
}

impl Size {
    /// The width times the height.
    #[inline(always)]
    pub fn cells(self) -> u32 {
        self.width * self.height
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
    }
}

/// A parsed spec, not yet checked against any game. Its numbers may be 0, or huge.
///
/// ```
/// # use sowstone_core::game::{Size, Spec};
/// let spec: Spec = "Konane:10x8".parse()?;
/// assert_eq!((spec.name.as_str(), spec.size), ("konane", Some(Size { width: 10, height: 8 })));
/// # Ok::<(), sowstone_core::game::SpecError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Spec {
    /// The name in lower case.
    pub name: String,
    /// The size, if one was given.
    pub size: Option<Size>,
    /// The rules that the catalog has found after a `+`, and that the game lists as its own.
    #[doc(hidden)]
    pub rules: Vec<&'static str>,
}

impl Spec {
    #[doc(hidden)]
    pub fn has(&self, rule: &str) -> bool {
        self.rules.contains(&rule)
    }
}

/// Why a spec names no game. The message says what would be valid.
#[derive(Clone, PartialEq, Eq, Debug, Error)]
#[error("{0}")]
pub struct SpecError(String);

impl SpecError {
    /// An error that tells the user `advice`.
    pub fn new(advice: impl Into<String>) -> Self {
        Self(advice.into())
    }
}

impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let text = text.trim().to_ascii_lowercase();
        let Some((name, size)) = text.split_once(':') else {
            return Ok(Self { name: text, size: None, rules: Vec::new() });
        };
        let size = size
            .split_once('x')
            .and_then(|(width, height)| {
                Some(Size { width: number(width)?, height: number(height)? })
            })
            .ok_or_else(|| SpecError::new("a size is WIDTHxHEIGHT, as in konane:10x8"))?;
        Ok(Self { name: name.to_owned(), size: Some(size), rules: Vec::new() })
    }
}
