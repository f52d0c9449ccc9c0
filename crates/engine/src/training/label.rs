//! One line of training data: a position line, and labels for its last positions.

use std::fmt;

use sowstone_core::Verdict;
use sowstone_core::game::PositionLine;
use sowstone_core::text::{counted, quote};

use crate::{Board, ExactValue};

/// The λ of TD(λ): how much of a position's training target comes from the next position's (Sutton,
/// "Learning to Predict by the Methods of Temporal Differences").
const LAMBDA: f32 = 0.7;
/// Follows the label of a position whose move was not the search's choice.
pub(super) const EXPLORED: char = '?';

/// What is known of a position, for the side to move.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Label {
    Unknown,
    Proven(Verdict),
    /// The expected points, from 0 for a loss to 1 for a win.
    Estimate(f32),
}

impl Label {
    pub fn points(self) -> Option<f32> {
        match self {
            Self::Unknown => None,
            Self::Proven(Verdict::Loss) => Some(0.0),
            Self::Proven(Verdict::Draw) => Some(0.5),
            Self::Proven(Verdict::Win) => Some(1.0),
            Self::Estimate(points) => Some(points),
        }
    }

    fn parse(word: &str) -> Result<Self, String> {
        let is_share = |points: &f32| word.contains('.') && (0.0..=1.0).contains(points);
        if let Some(points) = word.parse().ok().filter(is_share) {
            return Ok(Self::Estimate(points));
        }
        match ExactValue::parse(word) {
            Some(ExactValue::Verdict(verdict)) => Ok(Self::Proven(verdict)),
            Some(ExactValue::Unknown) => Ok(Self::Unknown),
            _ => Err(format!(
                "{} is no label: write win, draw or loss as solve --weak does, or points from 0.0 to 1.0",
                quote(word)
            )),
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unknown => ExactValue::Unknown.fmt(out),
            Self::Proven(verdict) => verdict.fmt(out),
            // Files hold many millions of these, so the leading zero is left out.
            Self::Estimate(points) => write!(out, ".{:03}", ((points * 1e3 + 0.5) as u32).min(999)),
        }
    }
}

pub struct LabelledGame {
    /// The last position, with the moves that led to it.
    pub(super) board: Board,
    /// The labels of the last positions, and whether the move after each was the search's choice.
    labels: Vec<(Label, bool)>,
}

impl LabelledGame {
    pub fn parse(rules: &Board, text: &str) -> Result<Self, String> {
        let (position, labels) = text
            .rsplit_once(char::is_whitespace)
            .ok_or("write a position line, and then its labels with commas between them")?;
        let label = |word: &str| match word.strip_suffix(EXPLORED) {
            Some(word) => Ok((Label::parse(word)?, false)),
            None => Ok((Label::parse(word)?, true)),
        };
        let labels = labels.split(',').map(label).collect::<Result<Vec<_>, String>>()?;
        let line = position.parse::<PositionLine>().map_err(|error| error.to_string())?;
        let board = rules.at(&line).map_err(|error| error.to_string())?;
        let positions = board.moves().len() as u64 + 1;
        if labels.len() as u64 > positions {
            return Err(format!("{} labels for {}", labels.len(), counted(positions, "position")));
        }
        Ok(Self { board, labels })
    }

    /// Visits the labelled positions from the last to the first. Each comes with its training target,
    /// which blends an estimate with the targets after it. It has none if the game is over there.
    pub fn visit(mut self, mut visit: impl FnMut(&Board, Label, Option<f32>)) {
        let mut later = None;
        for &(label, is_greedy) in self.labels.iter().rev() {
            let mover = self.board.turn();
            let target = match (label, later) {
                (Label::Estimate(own), Some((side, next))) if is_greedy => {
                    Some(own + LAMBDA * (if side == mover { next } else { 1.0 - next } - own))
                }
                _ => label.points().filter(|_| self.board.result().is_none()),
            };
            visit(&self.board, label, target);
            later = target.map(|target| (mover, target));
            self.board.pop();
        }
    }
}

/// The logistic function: turns logits into expected points from 0 to 1.
pub fn sigmoid(logits: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logits))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(spec: &str, line: &str) -> Vec<Option<i32>> {
        let (game, mut found) = (LabelledGame::parse(&Board::new(spec).unwrap(), line), Vec::new());
        game.unwrap().visit(|_, _, it| found.insert(0, it.map(|it| (100.0 * it).round() as i32)));
        found
    }

    #[test]
    fn an_estimate_is_blended_with_what_follows_the_searchs_own_move() {
        assert_eq!(targets("connect4", "4 4 .5,.5,win"), [75, 15, 100].map(Some));
        assert_eq!(targets("connect4", "4 4 .5,.4?,win"), [57, 40, 100].map(Some));
        assert_eq!(targets("connect4", "4 4 draw,win"), [50, 100].map(Some));
        assert_eq!(targets("connect4", "4 4 .2,unknown,win"), [Some(20), None, Some(100)]);
        // The move gives an extra turn.
        assert_eq!(targets("kalah", "startpos moves C .5,win"), [85, 100].map(Some));
        assert_eq!(targets("connect4", "1212121 .9,loss"), [Some(90), None]);
    }
}
