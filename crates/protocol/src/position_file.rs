//! Files of position lines, in which a solver may have put a score after each.

use sowstone_core::game::{PositionLine, SWAP, Scene};
use sowstone_core::syntax::SyntaxError;
use sowstone_engine::Board;

/// After this many lines in a row with a score, the next is assumed to have one too.
const STREAK: usize = 3;

/// Reads the position lines of one file in turn, and drops their scores.
#[derive(Clone)]
pub struct PositionFile<'a> {
    rules: &'a Board,
    /// How many lines in a row, up to the latest, had a score.
    scored: usize,
    /// The latest line's score, if it could also be played as a move.
    playable_score: Option<String>,
    has_warned: bool,
}

impl<'a> PositionFile<'a> {
    pub fn new(rules: &'a Board) -> Self {
        Self { rules, scored: 0, playable_score: None, has_warned: false }
    }

    pub fn read(&mut self, text: &str) -> Result<PositionLine, SyntaxError> {
        let typed = text.parse::<PositionLine>()?;
        let line = without_score(typed.clone(), self.rules, self.scored >= STREAK);
        self.scored = if line == typed { 0 } else { self.scored + 1 };
        let last = typed.moves.split_whitespace().next_back();
        let is_playable = self.had_score() && !self.has_warned && self.rules.at(&typed).is_ok();
        self.playable_score = last.filter(|_| is_playable).map(String::from);
        Ok(line)
    }

    /// A warning, once for the file, if the last line's score could have been meant as a move. There is
    /// none if the score is the position's known `value`.
    pub fn warning(&mut self, value: Option<&str>) -> Option<String> {
        let score = self.playable_score.take().filter(|score| Some(score.as_str()) != value)?;
        self.has_warned = true;
        Some(format!(
            "the last number, {score}, is taken for a solver's score, here and in any such line; if it is a move, write the moves all together or all apart"
        ))
    }

    /// Whether the last line may yet get a [`warning`](Self::warning).
    pub fn is_in_doubt(&self) -> bool {
        self.playable_score.is_some()
    }

    /// Whether the last line that was read ended in a score.
    pub fn had_score(&self) -> bool {
        self.scored > 0
    }
}

/// Drops the score that a solver's file has after a run of moves, as in `4453 -2`. A line such as
/// `7 2` is two moves, unless a score is `expected`.
pub fn without_score(line: PositionLine, rules: &Board, expected: bool) -> PositionLine {
    match line.moves.split_whitespace().collect::<Vec<_>>()[..] {
        [run, score]
            if (expected || run.len() > 1)
                && rules.is_run_of_moves(run)
                && is_score(rules, score) =>
        {
            PositionLine { moves: run.to_owned(), start: line.start }
        }
        // Nor is a number a move after a list that is closed, or whose columns are letters.
        [ref list @ .., last, score]
            if is_score(rules, score)
                && (last.ends_with(']') || list.iter().chain([&last]).all(|it| is_letters(it))) =>
        {
            PositionLine { moves: [list, &[last]].concat().join(" "), start: line.start }
        }
        _ => line,
    }
}

fn is_letters(word: &str) -> bool {
    word.bytes().all(|it| it.is_ascii_alphabetic()) && !word.eq_ignore_ascii_case(SWAP)
}

/// Whether `word` could be a Connect N solver's score.
fn is_score(rules: &Board, word: &str) -> bool {
    let Some(Scene::Columns { size, .. }) = rules.scene() else { return false };
    word.parse().is_ok_and(|score: i32| score.unsigned_abs() <= size.cells().div_ceil(2))
}
