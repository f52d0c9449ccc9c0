//! The default evaluation of Connect N. Games are won by threats (empty cells that would complete a
//! line), and as the board fills up, by threats on rows of the right parity.

use sowstone_core::bits::Bits;
use sowstone_core::game::{Side, Size};
use sowstone_search::eval::{DefaultEvaluation, Evaluation, TEMPO, Term, lead, weigh};

use crate::connect::rules::{Connect, ConnectPosition};

#[derive(Clone)]
pub struct ConnectTerms<B> {
    /// Each cell's centrality, 0 to 7, as three bit planes.
    centrality: [B; 3],
    /// Odd/even threat parity: the rows that each side gets if the board fills up with the second
    /// player always answering in the same column.
    own_rows: [B; 2],
}

const WEIGHTS: [i32; 4] = [10, 15, 110, 20];

impl<B: Bits> ConnectTerms<B> {
    pub fn new(game: &Connect<B>) -> Self {
        let Size { width, height } = game.size();
        let lines = |column, level| lines_through(game.size(), game.goal(), column, level);
        let most = lines((width - 1) / 2, (height - 1) / 2).max(1);
        let centrality = |column, level| (7 * lines(column, level) / most).min(7);
        let first_rows = game.cells(|_, level| level % 2 == 0);
        Self {
            centrality: [0, 1, 2].map(|digit| {
                game.cells(|column, level| centrality(column, level) >> digit & 1 == 1)
            }),
            own_rows: [first_rows, !first_rows],
        }
    }

    #[inline(always)]
    pub(crate) fn centrality_lead(&self, position: &ConnectPosition<B>) -> i32 {
        lead(self.centrality(position.own), self.centrality(position.other))
    }

    #[inline(always)]
    fn centrality(&self, stones: B) -> u32 {
        let [ones, twos, fours] = self.centrality;
        (stones & ones).count() + 2 * (stones & twos).count() + 4 * (stones & fours).count()
    }
}

/// How many lines of `goal` cells pass through a cell.
fn lines_through(size: Size, goal: u32, column: u32, level: u32) -> u32 {
    let [left, right, below, above] =
        [column, size.width - 1 - column, level, size.height - 1 - level]
            .map(|room| room.min(goal - 1));
    let spans = [
        left + right,
        below + above,
        left.min(below) + right.min(above),
        left.min(above) + right.min(below),
    ];
    spans.into_iter().map(|span| (span + 2).saturating_sub(goal)).sum()
}

impl<B: Bits> Evaluation<Connect<B>> for ConnectTerms<B> {
    #[inline(always)]
    fn terms(
        &self,
        game: &Connect<B>,
        position: &ConnectPosition<B>,
    ) -> impl IntoIterator<Item = Term> {
        let ConnectPosition { own_threats, other_threats, mover, .. } = *position;
        // A threat does not last once it is playable, and is void right above an enemy threat.
        let waiting = !game.playable(position);
        let own_lasting = own_threats & waiting & !(other_threats << 1);
        let other_lasting = other_threats & waiting & !(own_threats << 1);
        let on_own_rows = |threats: B, side: Side| (threats & self.own_rows[side]).count();
        let amounts = [
            ("centrality", self.centrality_lead(position)),
            ("threats", lead(own_lasting.count(), other_lasting.count())),
            (
                "threats-on-own-rows",
                lead(on_own_rows(own_lasting, mover), on_own_rows(other_lasting, !mover)),
            ),
            ("tempo", 1),
        ];
        weigh(amounts, &WEIGHTS)
    }

    fn meaning(&self, term: &str) -> &'static str {
        match term {
            "centrality" => "the lead in stones, each worth 0 to 7 by the lines through its cell",
            "threats" => {
                "the lead in winning cells that are neither playable nor right above one of the other side's"
            }
            "threats-on-own-rows" => "the lead in those on odd rows for x, and on even rows for o",
            _ => TEMPO,
        }
    }

    /// The share of the cells that are full.
    #[inline(always)]
    fn progress(&self, game: &Connect<B>, position: &ConnectPosition<B>) -> f64 {
        f64::from((position.own | position.other).count()) / f64::from(game.size().cells())
    }
}

impl<B: Bits> DefaultEvaluation for Connect<B> {
    fn evaluation(&self) -> impl Evaluation<Self> {
        ConnectTerms::new(self)
    }
}
