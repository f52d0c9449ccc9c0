//! Draws the positions of a yardstick. They depend on the rules and the seed alone, so no change to a
//! network or a search can move them.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::str::FromStr;

use sowstone_core::Verdict;
use sowstone_core::random::{Random, Seed};
use sowstone_core::text::number;
use sowstone_engine::{Board, Error, ExactValue, Question, Solver};

use super::{Trial, Yardstick};
use crate::LabError;

/// The drawing ends after so many random games in a row that gave no position.
const MOST_MISSES: usize = 20_000;

/// The plies that have been played, or in a sowing game the seeds on the board.
#[derive(Clone, Debug)]
pub struct Stage(RangeInclusive<u32>);

impl FromStr for Stage {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (least, most) = text.split_once('-').unwrap_or((text, text));
        let range = number(least).zip(number(most)).map(|(least, most)| least..=most);
        let is_sound = |it: &RangeInclusive<u32>| !it.is_empty() && *it.end() < 1000;
        range.filter(is_sound).map(Self).ok_or("write LEAST-MOST, below 1000, as in 8-16")
    }
}

pub struct Drawing {
    pub stage: Stage,
    pub positions: usize,
    pub seed: Seed,
}

/// The seeds on the board, in a sowing game.
fn seeds(board: &Board) -> Option<u32> {
    Some(board.scene()?.seeds()?.split_last_chunk::<2>()?.0.iter().sum())
}

impl Drawing {
    /// A position counts if at most half of its moves keep its result. `progress` hears of each.
    pub fn draw(
        &self,
        rules: &Board,
        solver: &mut Solver,
        progress: &dyn Fn(usize),
    ) -> Result<Yardstick, LabError> {
        let (mut random, mut seen) = (Random::new(self.seed), HashSet::new());
        let (mut trials, mut misses) = (Vec::new(), 0);
        while trials.len() < self.positions {
            misses += 1;
            if misses > MOST_MISSES {
                let (spec, found) = (rules.spec(), trials.len());
                return Err(format!(
                    "random games of {spec} give only {found} such positions at this stage"
                )
                .into());
            }
            let board = self.position(rules, &mut random).filter(|it| seen.insert(it.fen()));
            if let Some(trial) = board.map(|board| trial(board, solver)).transpose()?.flatten() {
                trials.push(trial);
                misses = 0;
                progress(trials.len());
            }
        }
        Ok(Yardstick { rules: rules.clone(), trials })
    }

    /// Where a random game is at a random point of the stage, without its history.
    fn position(&self, rules: &Board, random: &mut Random) -> Option<Board> {
        let (least, most) = self.stage.0.clone().into_inner();
        let (point, mut board) =
            (least + random.below((most - least + 1) as usize) as u32, rules.clone());
        while seeds(&board).map_or(board.moves().len() < point as usize, |seeds| seeds > point) {
            board.push(random.pick(&board.legal_moves())?).ok()?;
        }
        let fits = board.result().is_none() && seeds(&board).is_none_or(|seeds| seeds >= least);
        board.at_fen(&board.fen()).ok().filter(|_| fits)
    }
}

/// Solves the moves of `board`, until it is clear that it does not count.
fn trial(board: Board, solver: &mut Solver) -> Result<Option<Trial>, Error> {
    let Some(result) = result_of(&board, solver)? else { return Ok(None) };
    let legal = board.legal_moves();
    let (mut moves, mut keeping) = (Vec::new(), 0);
    for text in &legal {
        let mut next = board.clone();
        if result == Verdict::Loss || next.push(text).is_err() {
            return Ok(None);
        }
        let Some(after) = result_of(&next, solver)? else { return Ok(None) };
        let after = match after {
            Verdict::Win if next.turn() != board.turn() => Verdict::Loss,
            Verdict::Loss if next.turn() != board.turn() => Verdict::Win,
            same => same,
        };
        keeping += usize::from(after == result);
        if 2 * keeping > legal.len() {
            return Ok(None);
        }
        moves.push((text.clone(), after));
    }
    Ok(Some(Trial { board, moves }).filter(|it| it.result() == result))
}

/// The result for the side to move, if it is proven. The history is left out, so that endgame tables
/// are exact.
fn result_of(board: &Board, solver: &mut Solver) -> Result<Option<Verdict>, Error> {
    let fresh = board.at_fen(&board.fen()).ok().filter(|_| board.result().is_none());
    let solution =
        solver.solve_with(fresh.as_ref().unwrap_or(board), &Question::new().weak(), |_| {})?;
    Ok(match solution.value {
        ExactValue::Verdict(verdict) => Some(verdict),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_pits_count_as_seeds() {
        let count = |spec, moves| {
            let mut board = Board::new(spec).unwrap();
            board.push_all(moves).unwrap();
            seeds(&board)
        };
        assert_eq!(count("bohnenspiel-mcgill", ""), Some(72));
        assert_eq!(count("kalah", "C"), Some(47));
        assert_eq!(count("konane", ""), None);
    }
}
