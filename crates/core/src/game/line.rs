//! Position lines: a start and the moves since.

use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, peek, value, verify};
use nom::sequence::preceded;
use thiserror::Error;

use super::{DynBoard, IllegalMove, PositionError};
use crate::syntax::{
    Parsed, SyntaxError, end, keyword, parse_line, remainder, require, word, words_until,
};
use crate::text::quote;

/// Where a [`PositionLine`] begins.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub enum Start {
    /// `startpos`: the position before the first move.
    #[default]
    Initial,
    /// `fen F`: any other position.
    Fen(String),
}

/// A game as text, not yet checked against any rules: `startpos [moves …]`, `fen F [moves …]`, or
/// just moves. Unlike a `fen` alone, it keeps the history that decides a repetition.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct PositionLine {
    /// The position before its first move.
    pub start: Start,
    /// The moves as they were typed. Only a game can tell where one ends.
    pub moves: String,
}

/// Why a position line or a list of moves cannot be played.
#[derive(Clone, PartialEq, Eq, Debug, Error)]
#[non_exhaustive]
pub enum LineError {
    /// The line's `fen` is not a valid position.
    #[error("bad position {}: {cause}", quote(fen))]
    Position {
        /// The `fen` as it was given.
        fen: String,
        /// What is wrong with it.
        cause: PositionError,
    },
    /// One of the line's moves is illegal.
    #[error("illegal move {} (move {place} of the list): {cause}{}", quote(text), advice(legal))]
    Move {
        /// The move as it was given.
        text: String,
        /// Its place in the list, from 1.
        place: usize,
        /// The rule that it breaks.
        cause: IllegalMove,
        /// The moves that were legal instead.
        legal: Vec<String>,
    },
}

fn advice(legal: &[String]) -> String {
    if legal.is_empty() { String::new() } else { format!("; legal moves: {}", legal.join(" ")) }
}

impl PositionLine {
    /// Appends a move.
    pub fn push(&mut self, played: &str) {
        if !self.moves.is_empty() {
            self.moves.push(' ');
        }
        self.moves.push_str(played);
    }
}

impl dyn DynBoard {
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
}

impl From<Start> for PositionLine {
    fn from(start: Start) -> Self {
        Self { start, moves: String::new() }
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

impl FromStr for PositionLine {
    type Err = SyntaxError;

    fn from_str(line: &str) -> Result<Self, SyntaxError> {
        parse_line(preceded(opt(keyword("position")), position_line), line)
    }
}

/// Whether `text` is a `fen` that lacks its keyword: rows and a side to move, or a list of pits.
fn is_bare_fen(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let first = words.next().unwrap_or_default();
    let has_mover = words.next().is_some_and(|it| ["x", "o", "X", "O"].contains(&it));
    let rows = first.split('/').count();
    let counts = first.split('-').take_while(|field| field.parse::<u32>().is_ok()).count();
    let is_pits =
        first.matches('-').count() >= 12 || (counts >= 4 && first.contains(['S', 'N', 's', 'n']));
    rows > 2 || (rows == 2 && has_mover) || is_pits
}

/// Parses a position line that is part of a command.
pub fn position_line(input: &str) -> Parsed<'_, PositionLine> {
    let start = alt((
        value(Start::Initial, keyword("startpos")),
        preceded(keyword("fen"), words_until(keyword("moves"))).map(Start::Fen),
        verify(words_until(keyword("moves")), is_bare_fen).map(Start::Fen),
    ));
    let moves = preceded(require("moves", alt((keyword("moves"), end))), remainder);
    let just_moves = preceded((peek(word), opt(keyword("moves"))), remainder);
    let line = alt(((start, moves), just_moves.map(|moves| (Start::Initial, moves))));
    require("startpos or fen", line)
        .map(|(start, moves)| PositionLine { start, moves })
        .parse(input)
}
