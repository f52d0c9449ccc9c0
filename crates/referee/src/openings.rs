//! The positions that pairs of games start from.

use std::error::Error;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sowstone_core::game::PositionLine;
use sowstone_core::random::Seed;
use sowstone_core::text::{content, number, quote, quote_path};
use sowstone_engine::Board;
use sowstone_engine::random_openings::RandomOpenings;
use sowstone_protocol::PositionFile;
use sowstone_system::files::read_text;

use super::SetupError;

#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OpeningSource {
    /// Every game starts from the initial position.
    None,
    /// Random and distinct, and as short as their number allows.
    Auto,
    /// Random and distinct, of this many plies.
    Random(u32),
    /// The position lines of a file.
    Lines(Vec<String>),
}

impl OpeningSource {
    /// Reads `none`, `random`, `random:PLIES` or the name of a file of position lines.
    pub fn parse(text: &str, rules: &Board) -> Result<Self, SetupError> {
        let lower = text.to_ascii_lowercase();
        match (lower.as_str(), lower.strip_prefix("random:")) {
            ("none", _) => Ok(Self::None),
            ("random" | "auto", _) => Ok(Self::Auto),
            (_, Some(plies)) => number(plies).map(Self::Random).ok_or_else(|| {
                format!("bad openings {}: write random:PLIES, as in random:6", quote(text)).into()
            }),
            _ => Self::read(Path::new(text), rules),
        }
    }

    fn read(path: &Path, rules: &Board) -> Result<Self, SetupError> {
        let (mut lines, mut positions) = (Vec::new(), PositionFile::new(rules));
        for (number, text) in (1..)
            .zip(read_text(path).map_err(|error| error.to_string())?.lines().map(content))
            .filter(|(_, text)| !text.is_empty())
        {
            let line = checked(text, &mut positions, rules)
                .map_err(|cause| format!("{} line {number}: {cause}", quote_path(path)))?;
            if let Some(warning) = positions.warning(None) {
                log::warn!("{} line {number}: {warning}", quote_path(path));
            }
            lines.push(line.to_string());
        }
        if lines.is_empty() {
            return Err(format!(
                "{} has no openings: it needs one position line for each",
                quote_path(path)
            )
            .into());
        }
        Ok(Self::Lines(lines))
    }
}

/// Parses an opening, checks that it is legal and unfinished, and normalises its notation.
fn checked(
    text: &str,
    positions: &mut PositionFile,
    rules: &Board,
) -> Result<PositionLine, Box<dyn Error>> {
    let board = rules.at(&positions.read(text)?)?;
    match board.result() {
        None => Ok(board.line()),
        Some(_) => Err("the game is already over".into()),
    }
}

/// The openings in order. Random ones depend on the rules and the seed alone, and are regenerated
/// rather than stored, so a long match keeps only a hash of each.
pub struct Openings<'a> {
    source: &'a OpeningSource,
    rules: &'a Board,
    seed: Seed,
    stream: Box<dyn Iterator<Item = PositionLine> + Send + 'a>,
    /// How many openings `stream` has yielded. `latest` is the last of them.
    drawn: u64,
    latest: PositionLine,
    total: Option<u64>,
}

impl<'a> Openings<'a> {
    pub fn new(source: &'a OpeningSource, rules: &'a Board, seed: Seed) -> Self {
        let random = |plies| RandomOpenings::new(rules, plies, seed).map(|board| board.line());
        let stream: Box<dyn Iterator<Item = PositionLine> + Send> = match source {
            OpeningSource::None => Box::new(std::iter::once(PositionLine::default())),
            OpeningSource::Auto => Box::new(random(None)),
            OpeningSource::Random(plies) => Box::new(random(Some(*plies))),
            OpeningSource::Lines(lines) => {
                Box::new(lines.iter().filter_map(|line| line.parse::<PositionLine>().ok()))
            }
        };
        Self { source, rules, seed, stream, drawn: 0, latest: PositionLine::default(), total: None }
    }

    /// The opening numbered `index` from 0, unless there are not that many.
    pub fn get(&mut self, index: u64) -> Option<PositionLine> {
        if self.total.is_some_and(|total| index >= total) {
            return None;
        }
        if index + 1 < self.drawn {
            *self = Self { total: self.total, ..Self::new(self.source, self.rules, self.seed) };
        }
        while self.drawn <= index {
            let Some(line) = self.stream.next() else {
                self.total = Some(self.drawn);
                return None;
            };
            (self.latest, self.drawn) = (line, self.drawn + 1);
        }
        Some(self.latest.clone())
    }

    /// The opening for a round. The list wraps around when it runs out. A game that is too small to
    /// have any openings starts from the initial position.
    pub fn for_round(&mut self, round: u64) -> PositionLine {
        self.get(round).or_else(|| self.get(round.checked_rem(self.total?)?)).unwrap_or_default()
    }

    /// The number of openings, which is known only after a request past the last.
    pub fn total(&self) -> Option<u64> {
        self.total
    }
}
