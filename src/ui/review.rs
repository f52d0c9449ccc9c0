//! Going through a game to find where it was thrown away.

use std::ops::ControlFlow;

use serde::Serialize;
use sowstone_core::Verdict;
use sowstone_core::game::{Board, PositionLine, Side};

use super::analysis::Appraisal;
use super::{Analysis, Analyst, EngineHandle};
use crate::referee::PlayerLimit;

/// The least share of the points that a move gives away to earn each grade.
const GRADES: [(Grade, f64); 2] = [(Grade::Blunder, 0.3), (Grade::Mistake, 0.15)];

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Grade {
    Mistake,
    Blunder,
}

/// One move of a game, with the analysis of the position before it.
#[derive(Serialize)]
pub(crate) struct Reviewed {
    /// From 1.
    pub(crate) ply: usize,
    pub(crate) side: Side,
    pub(crate) played: String,
    pub(crate) grade: Option<Grade>,
    /// The best move, if the one that was played has a grade.
    pub(crate) better: Option<String>,
    #[serde(flatten)]
    pub(crate) analysis: Analysis,
}

/// Shows `reader` each move of `game`, until it has had enough. It goes from the last to the first,
/// so that the search of a position knows what became of it.
pub(crate) fn review(
    engine: &mut EngineHandle,
    rules: &dyn Board,
    game: &PositionLine,
    limit: PlayerLimit,
    reader: &mut dyn FnMut(Option<Reviewed>) -> ControlFlow<()>,
) -> Result<(), String> {
    let moves = game.start.board(rules).and_then(|mut board| board.play_all(&game.moves));
    let mut moves = moves.map_err(|error| error.to_string())?;
    while let Some(played) = moves.pop() {
        let line = PositionLine { start: game.start.clone(), moves: moves.join(" ") };
        let board = line.board(rules).map_err(|error| error.to_string())?;
        let analysis =
            Analyst::new(&*board, &line).search_before(engine, limit, &mut |_| reader(None))?;
        let (ply, side, grade) = (moves.len() + 1, board.side_to_move(), grade(&analysis, &played));
        let better = grade.and(analysis.scores.first()).map(|best| best.text.clone());
        if reader(Some(Reviewed { ply, side, played, grade, better, analysis })).is_break() {
            break;
        }
    }
    Ok(())
}

fn grade(Analysis { scores, .. }: &Analysis, played: &str) -> Option<Grade> {
    let (best, played): (_, &Appraisal) =
        (scores.first()?, scores.iter().find(|it| it.text == played)?);
    // A move that still looks good may win as well, with a longer proof.
    let may_win_too =
        best.proven == Some(Verdict::Win) && played.proven.is_none() && played.chance > 0.5;
    let lost = if may_win_too { 0.0 } else { best.chance - played.chance };
    GRADES.into_iter().find(|&(_, least)| lost >= least).map(|(grade, _)| grade)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::analysis::tests::heard;

    #[test]
    fn a_grade_follows_the_chances_and_not_the_cp() {
        for (best, played, expected) in [
            ("cp 50", "cp -50", None),
            ("cp 100", "cp -100", Some(Grade::Mistake)),
            ("cp 200", "cp -200", Some(Grade::Blunder)),
            ("cp 2000", "cp 900", None),
            ("mate 3", "mate 31", None),
            ("mate 3", "cp 60", None),
            ("mate 3", "cp -60", Some(Grade::Blunder)),
            ("cp -100", "mate -2", Some(Grade::Blunder)),
        ] {
            let analysis = heard(&format!(
                "depth 1 multipv 1 score {best} pv 1; depth 1 multipv 2 score {played} pv 2"
            ));
            assert_eq!(
                [grade(&analysis, "1"), grade(&analysis, "2")],
                [None, expected],
                "{played}"
            );
        }
    }
}
