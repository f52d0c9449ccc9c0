//! Position lines: a start and the moves since. Unlike a `fen`, they keep the history.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, peek, value};
use nom::sequence::preceded;
use thiserror::Error;

use super::{Board, IllegalMove, PositionError, Scene};
use crate::syntax::{
    Parsed, SyntaxError, end, keyword, parse_line, remainder, require, word, words_until,
};
use crate::text::quote;

#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub enum Start {
    #[default]
    Initial,
    Fen(String),
}

#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct PositionLine {
    pub start: Start,
    /// The moves as they were typed. Only a game can tell where one ends.
    pub moves: String,
}

#[derive(Clone, PartialEq, Eq, Debug, Error)]
pub enum LineError {
    #[error("bad position {}: {cause}", quote(fen))]
    Position { fen: String, cause: PositionError },
    #[error("illegal move {} (move {place} of the list): {cause}{}", quote(text), advice(legal))]
    Move { text: String, place: usize, cause: IllegalMove, legal: Vec<String> },
}

fn advice(legal: &[String]) -> String {
    if legal.is_empty() { String::new() } else { format!("; legal moves: {}", legal.join(" ")) }
}

impl Start {
    /// A board of the same game as `rules`, set to this start.
    pub fn board(&self, rules: &dyn Board) -> Result<Box<dyn Board>, LineError> {
        match self {
            Self::Initial => Ok(rules.at_start()),
            Self::Fen(fen) => {
                rules.at_fen(fen).map_err(|cause| LineError::Position { fen: fen.clone(), cause })
            }
        }
    }
}

impl PositionLine {
    /// A board of the same game as `rules`, at the end of this line.
    pub fn board(&self, rules: &dyn Board) -> Result<Box<dyn Board>, LineError> {
        let mut board = self.start.board(rules)?;
        board.play_all(&self.moves)?;
        Ok(board)
    }

    /// Drops the score that a solver's file has after a run of moves, as in `4453 -2`. A line
    /// such as `7 2` is two moves, unless a score is `expected`.
    pub fn without_score(self, rules: &dyn Board, expected: bool) -> Self {
        match self.moves.split_whitespace().collect::<Vec<_>>()[..] {
            [run, score]
                if (expected || run.len() > 1)
                    && rules.is_run_of_moves(run)
                    && rules.is_score(score) =>
            {
                Self { moves: run.to_owned(), start: self.start }
            }
            _ => self,
        }
    }

    pub fn push(&mut self, played: &str) {
        if !self.moves.is_empty() {
            self.moves.push(' ');
        }
        self.moves.push_str(played);
    }
}

impl dyn Board {
    /// The single moves in `list`, where they may be spaced, comma-separated or run together.
    pub fn split_moves<'a>(&self, list: &'a str) -> Vec<&'a str> {
        let mut moves = Vec::new();
        for word in list.split(|gap: char| gap.is_whitespace() || gap == ',') {
            if self.is_run_of_moves(word) {
                moves.extend(word.split_inclusive(|_| true));
            } else if !word.is_empty() {
                moves.push(word);
            }
        }
        moves
    }

    /// Plays a list of moves and returns them as the game spells them.
    pub fn play_all(&mut self, list: &str) -> Result<Vec<String>, LineError> {
        self.play_each(self.split_moves(list), Board::play)
    }

    /// The same for moves that only `play` can read.
    pub fn play_each(
        &mut self,
        moves: Vec<&str>,
        play: impl Fn(&mut dyn Board, &str) -> Result<String, IllegalMove>,
    ) -> Result<Vec<String>, LineError> {
        let play =
            |(place, text)| play(self, text).map_err(|cause| self.refusal(text, place, cause));
        (1..).zip(moves).map(play).collect()
    }

    /// Whether `word` could be a Connect N solver's score, which a line may carry after its moves.
    fn is_score(&self, word: &str) -> bool {
        let Some(Scene::Columns { size, .. }) = self.scene() else { return false };
        word.parse().is_ok_and(|score: i32| score.unsigned_abs() <= size.cells().div_ceil(2))
    }

    /// The error for a move that is illegal here and stands at `place` in some list, from 1.
    pub fn refusal(&self, text: &str, place: usize, cause: IllegalMove) -> LineError {
        LineError::Move { text: text.to_owned(), place, cause, legal: self.legal_moves() }
    }
}

impl fmt::Display for Start {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Initial => out.write_str("startpos"),
            Self::Fen(fen) => write!(out, "fen {fen}"),
        }
    }
}

impl fmt::Display for PositionLine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.start.fmt(out)?;
        if self.moves.is_empty() { Ok(()) } else { write!(out, " moves {}", self.moves) }
    }
}

/// Reads `startpos [moves …]`, `fen F [moves …]`, or just moves.
pub fn parse_position_line(line: &str) -> Result<PositionLine, SyntaxError> {
    parse_line(position_line, line)
}

/// The same, as a part of a command.
pub fn position_line(input: &str) -> Parsed<'_, PositionLine> {
    let start = alt((
        value(Start::Initial, keyword("startpos")),
        preceded(keyword("fen"), words_until(keyword("moves"))).map(Start::Fen),
    ));
    let moves = preceded(require("moves", alt((keyword("moves"), end))), remainder);
    let just_moves = preceded((peek(word), opt(keyword("moves"))), remainder);
    let line = alt(((start, moves), just_moves.map(|moves| (Start::Initial, moves))));
    require("startpos or fen", line)
        .map(|(start, moves)| PositionLine { start, moves })
        .parse(input)
}
