//! Game review: finds the mistakes and blunders in a played game.

mod reviewer;

use serde::Serialize;
use sowstone_core::game::Side;
use sowstone_core::{Limit, Verdict};

use self::reviewer::Reviewer;
use crate::{Analysis, Board, Engine, Error, Request};

/// The least share of the points that a move gives away to earn each grade.
const GRADES: [(Grade, f64); 2] = [(Grade::Blunder, 0.3), (Grade::Mistake, 0.15)];

/// How bad a move was, by the share of the expected points that it gave away.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Grade {
    /// At least 15%.
    Mistake,
    /// At least 30%.
    Blunder,
}

/// One move of a game, with the analysis of the position before it.
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Its place in the game, from 1.
    pub ply: usize,
    /// Who played it.
    pub side: Side,
    /// The position in which it was played.
    pub fen: String,
    /// The move.
    pub played: String,
    /// How bad it was, if it was bad.
    pub grade: Option<Grade>,
    /// The best move, if the one that was played has a grade.
    pub better: Option<String>,
    /// The result of the position under perfect play, for the side to move, if that is proven.
    pub before: Option<Verdict>,
    /// The same for that side after the move.
    pub after: Option<Verdict>,
    /// The scores of all moves that could have been played.
    #[serde(flatten)]
    pub analysis: Analysis,
}

impl Engine {
    /// Grades each move that has been played on `game`, with an [analysis](Self::analyse) to `limit`
    /// for each. A `movetime` is pooled over the moves, and spent with the solver where the result
    /// is still open.
    ///
    /// ```
    /// # use sowstone_engine as sowstone;
    /// use sowstone::{Board, Engine, Grade, Limit};
    ///
    /// let mut game = Board::new("connect4:9x7")?;
    /// game.push_all("51514191")?;
    /// let review = Engine::default().review(&game, Limit::depth(4))?;
    /// assert_eq!((review[6].grade, review[6].better.as_deref()), (Some(Grade::Blunder), Some("1")));
    /// # Ok::<(), sowstone::Error>(())
    /// ```
    pub fn review(&mut self, game: &Board, limit: Limit) -> Result<Vec<ReviewedMove>, Error> {
        self.review_with(game, &Request::new(limit), |_| {})
    }

    /// Like [`review`](Self::review), for a [`Request`]. `on_move` gets each move once it is
    /// graded, and again whenever more is known of it.
    ///
    /// The game is analysed backward, so that each proof carries to the moves before it. A review
    /// that is stopped early therefore lacks the first moves. The result is in the order of the game.
    pub fn review_with(
        &mut self,
        game: &Board,
        request: &Request,
        mut on_move: impl FnMut(&ReviewedMove),
    ) -> Result<Vec<ReviewedMove>, Error> {
        Reviewer::new(self, game, request, &mut on_move).run()
    }
}

fn grade(Analysis { scores, .. }: &Analysis, played: &str) -> Option<Grade> {
    let (best, played) = (scores.first()?, scores.iter().find(|it| it.text == played)?);
    // A move that still looks good may win as well, with a longer proof.
    let may_win_too =
        best.proven == Some(Verdict::Win) && played.proven.is_none() && played.chance > 0.5;
    let lost = if may_win_too { 0.0 } else { best.chance - played.chance };
    GRADES.into_iter().find(|&(_, least)| lost >= least).map(|(grade, _)| grade)
}

#[cfg(test)]
mod tests {
    use sowstone_core::Score::{Cp, Mate};

    use super::*;
    use crate::analysis::tests::{analysis_of, line};

    #[test]
    fn a_grade_follows_the_chances_and_not_the_cp() {
        for (best, played, expected) in [
            (Cp(50), Cp(-50), None),
            (Cp(100), Cp(-100), Some(Grade::Mistake)),
            (Cp(200), Cp(-200), Some(Grade::Blunder)),
            (Cp(2000), Cp(900), None),
            (Mate(3), Mate(31), None),
            (Mate(3), Cp(60), None),
            (Mate(3), Cp(-60), Some(Grade::Blunder)),
            (Cp(-100), Mate(-2), Some(Grade::Blunder)),
        ] {
            let analysis = analysis_of(&[line(1, 1, best, "1"), line(1, 2, played, "2")]);
            assert_eq!(
                [grade(&analysis, "1"), grade(&analysis, "2")],
                [None, expected],
                "{played:?}"
            );
        }
    }
}
