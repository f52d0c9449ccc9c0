//! The input features that users' older networks for Connect N take: counts of threats by row parity,
//! and of open lines.

use sowstone_core::bits::Bits;
use sowstone_core::game::{Side, Size};

use super::evaluation::ConnectTerms;
use crate::connect::rules::{Connect, ConnectPosition};
use sowstone_search::eval::Evaluation;
use sowstone_search::eval::inputs::count_pair;
use sowstone_search::eval::network::layers::Inputs;

/// The number of inputs that each encode a pair of counts, one for each side.
const PAIRS: u16 = 13;
const COUNT_CHOICES: u16 = 8;
const SINGLE_CHOICES: u16 = 48;
pub(super) const ROWS: u16 = PAIRS * COUNT_CHOICES * COUNT_CHOICES + 6 * SINGLE_CHOICES;

#[derive(Clone)]
pub(super) struct Counts<B> {
    terms: ConnectTerms<B>,
    /// The first row, the third, and so on.
    odd_rows: B,
    /// An index that encodes N and the parities of the width and the height.
    shape: u16,
}

/// The lines that hold none of the other side's stones, each marked by its first cell.
#[derive(Clone, Copy)]
struct OpenLines<B> {
    all: B,
    /// The open lines that lack at most two stones, and at most three.
    lack_two: B,
    lack_three: B,
}

impl<B: Bits> Counts<B> {
    pub(super) fn new(game: &Connect<B>) -> Self {
        let Size { width, height } = game.size();
        Self {
            terms: ConnectTerms::new(game),
            odd_rows: game.cells(|_, level| level % 2 == 0),
            shape: (4 * (game.goal().clamp(3, 5) - 3) + 2 * (width % 2) + height % 2) as u16,
        }
    }

    #[inline(never)]
    pub(super) fn write(
        &self,
        game: &Connect<B>,
        position: &ConnectPosition<B>,
        inputs: &mut Inputs,
    ) {
        let ConnectPosition { own, other, own_threats, other_threats, mover, .. } = *position;
        let (empty, playable) = (game.empty(position), game.playable(position));
        // Threat parity: the rows that the mover gets if the board fills up in pairs of moves.
        let own_rows = if mover == Side::First { self.odd_rows } else { !self.odd_rows };
        let mine = count(game, own, own_threats, other_threats, empty, playable, own_rows);
        let theirs = count(game, other, other_threats, own_threats, empty, playable, own_rows);
        let mut pairs = [0; PAIRS as usize];
        for (at, pair) in pairs.iter_mut().enumerate() {
            *pair = count_pair(mine[at], theirs[at], COUNT_CHOICES);
        }
        let centred = |lead: i32| (lead + i32::from(SINGLE_CHOICES) / 2).max(0) as u16;
        let lead = |at: usize| centred(i32::from(mine[at]) - i32::from(theirs[at]));
        let (guess, left) = (self.terms.estimate(game, position), empty.count());
        let phase = 2 * u32::from(2 * left < game.size().cells()) + mover as u32;
        let mut inputs = inputs.begin(phase, guess);
        inputs.add(pairs, COUNT_CHOICES * COUNT_CHOICES);
        let singles = [
            4 * self.shape + phase as u16,
            left as u16 / 2,
            game.safe_drops(position).count() as u16,
            centred(self.terms.centrality_lead(position)),
            lead(PAIRS as usize),
            lead(PAIRS as usize + 1),
        ];
        inputs.add(singles, SINGLE_CHOICES);
    }
}

/// The feature counts of the side that has `stones` and `threats`. `hostile` is the other side's
/// threats.
#[inline(always)]
fn count<B: Bits>(
    game: &Connect<B>,
    stones: B,
    threats: B,
    hostile: B,
    empty: B,
    playable: B,
    rows: B,
) -> [u16; PAIRS as usize + 2] {
    let waiting = threats & !playable;
    let lowest = waiting & !game.above(hostile & !playable);
    let lasting = waiting & !(hostile << 1);
    let mut lines = [OpenLines { all: B::EMPTY, lack_two: B::EMPTY, lack_three: B::EMPTY }; 4];
    for (lines, step) in lines.iter_mut().zip(game.steps()) {
        *lines = open_lines(stones, stones | empty, step, game.goal());
    }
    let [upright, falling, level, rising] = lines;
    let near = playable | playable << 1;
    [
        (lasting & rows).count(),
        (lasting & !rows).count(),
        (lowest & rows).count(),
        (lowest & !rows).count(),
        (waiting & hostile & rows).count(),
        (threats & threats << 1).count(),
        (threats & playable).count(),
        (threats & playable << 1).count(),
        (level.lack_two & rows).count(),
        (level.lack_two & !rows).count(),
        falling.lack_two.count() + rising.lack_two.count(),
        upright.lack_two.count(),
        (level.lack_two & (near | near >> game.steps()[2])).count(),
        level.lack_three.count() + falling.lack_three.count() + rising.lack_three.count(),
        level.all.count() + falling.all.count() + rising.all.count(),
    ]
    .map(|count| count as u16)
}

#[inline(always)]
fn open_lines<B: Bits>(mut stones: B, mut usable: B, step: u32, goal: u32) -> OpenLines<B> {
    let (mut all, mut lacking) = (usable, [stones, !B::EMPTY, !B::EMPTY, !B::EMPTY]);
    for _ in 1..goal {
        (stones, usable) = (stones >> step, usable >> step);
        let [none, one, two, three] = lacking;
        lacking =
            [none & stones, none | (one & stones), one | (two & stones), two | (three & stones)];
        all = all & usable;
    }
    OpenLines { all, lack_two: all & lacking[2], lack_three: all & lacking[3] }
}
