//! Files of position lines, in which a solver may have put a score after each.

use sowstone_core::game::{Board, PositionLine, parse_position_line};
use sowstone_core::syntax::SyntaxError;

/// After so many lines with a score, the next is taken to have one too.
const HABIT: usize = 3;

/// Reads the position lines of one file in turn, and drops their scores.
pub(crate) struct PositionFile<'a> {
    rules: &'a dyn Board,
    /// How many of the latest lines had a score.
    scored: usize,
}

impl<'a> PositionFile<'a> {
    pub(crate) fn new(rules: &'a dyn Board) -> Self {
        Self { rules, scored: 0 }
    }

    pub(crate) fn read(&mut self, text: &str) -> Result<PositionLine, SyntaxError> {
        let typed = parse_position_line(text)?;
        let line = typed.clone().without_score(self.rules, self.scored >= HABIT);
        self.scored = if line == typed { 0 } else { self.scored + 1 };
        Ok(line)
    }

    /// Whether the last line that was read ended in a score.
    pub(crate) fn had_score(&self) -> bool {
        self.scored > 0
    }
}
