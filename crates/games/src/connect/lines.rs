//! Finds lines of N stones in a bitboard, in all four directions at once.

use sowstone_core::bits::Bits;
use sowstone_core::cpu;
use sowstone_core::game::Size;

use super::quad::{Quad, Steps};
use super::rules::LONGEST_SIDE;

#[derive(Clone)]
pub(super) struct LineFinder {
    goal: u32,
    /// The shift from a cell to its neighbour in each direction.
    steps: [u32; 4],
    wide_steps: Steps,
    /// On most boards of two words, every line of four lies in the first 64 cells or in the last 64,
    /// which begin here. Single words are much quicker to shift.
    last_window: Option<u32>,
}

impl LineFinder {
    pub(super) fn new(size: Size, goal: u32) -> Self {
        let steps = [1, size.height, size.height + 1, size.height + 2];
        let start = (size.width * (size.height + 1)).saturating_sub(64);
        let last_window = (goal == 4 && start + 3 * steps[3] <= 64).then_some(start);
        Self { goal, steps, wide_steps: Steps::new(steps), last_window }
    }

    /// The `% 32` changes no value, but tells the compiler that the shifts are small, which makes
    /// shifting a wide bitboard much cheaper.
    #[inline(always)]
    pub(super) fn steps<B: Bits>(&self) -> [u32; 4] {
        if B::CAPACITY > 64 { self.steps.map(|step| step % 32) } else { self.steps }
    }

    /// The two windows of `stones`, and where the second begins.
    #[inline(always)]
    fn windows<B: Bits>(&self, stones: B) -> Option<([u64; 2], u32)> {
        let start = self.last_window.filter(|_| B::CAPACITY == 128)? % 64;
        Some(([stones.word(0), (stones >> start).word(0)], start))
    }

    /// The cells, on the board or not, where one more stone would give `stones` a line.
    #[inline(always)]
    pub(super) fn completions<B: Bits>(&self, stones: B) -> B {
        match self.windows(stones) {
            Some(([first, last], start)) => {
                let [first, last] =
                    [self.completions_of::<_, 4>(first, 4), self.completions_of::<_, 4>(last, 4)];
                B::from_word(first) | B::from_word(last) << start
            }
            None if self.goal == 4 && B::CAPACITY == 64 => self.completions_of::<B, 4>(stones, 4),
            None => self.other_completions(stones),
        }
    }

    /// Kept out of line, so that the code for the usual games stays small.
    #[inline(never)]
    fn other_completions<B: Bits>(&self, stones: B) -> B {
        cpu::on_best_tier(
            #[inline(always)]
            || match self.goal {
                4 => self.completions_of::<B, 4>(stones, 4),
                5 => self.completions_of::<B, 5>(stones, 5),
                goal => self.completions_of::<B, { LONGEST_SIDE as usize }>(stones, goal as usize),
            },
        )
    }

    /// With `goal` equal to the constant `MOST` the loops unroll.
    #[inline(always)]
    fn completions_of<B: Bits, const MOST: usize>(&self, stones: B, goal: usize) -> B {
        let (steps, stones) = (self.wide_steps, Quad::all(stones));
        // `behind[n]` holds the cells with n stones in a row right behind them.
        let mut behind = [Quad::all(!B::EMPTY); MOST];
        for length in 1..goal {
            behind[length] = (behind[length - 1] & stones) << steps;
        }
        let (mut ahead, mut found) = (behind[0], Quad::all(B::EMPTY));
        for length in (0..goal).rev() {
            found = found | (behind[length] & ahead);
            ahead = (ahead & stones) >> steps;
        }
        found.any()
    }

    /// The cells of the lines that `stones` would complete with at most two of the `empty` cells.
    #[inline(always)]
    pub(super) fn lacking_two<B: Bits>(&self, stones: B, empty: B) -> B {
        match self.windows(stones).zip(self.windows(empty)) {
            Some((([first, last], start), (empty, _))) => {
                B::from_word(self.lacking_two_of(first, empty[0], 4))
                    | B::from_word(self.lacking_two_of(last, empty[1], 4)) << start
            }
            None if self.goal == 4 && B::CAPACITY == 64 => self.lacking_two_of(stones, empty, 4),
            None => cpu::on_best_tier(
                #[inline(always)]
                || self.lacking_two_of(stones, empty, self.goal),
            ),
        }
    }

    #[inline(always)]
    fn lacking_two_of<B: Bits>(&self, stones: B, empty: B, goal: u32) -> B {
        let steps = self.wide_steps;
        let (mut stones, mut usable) = (Quad::all(stones), Quad::all(stones | empty));
        // The first cells of the lines that lack no stone so far, at most one, and at most two.
        let (mut none, mut one, mut two) = (stones, usable, usable);
        for _ in 1..goal {
            (stones, usable) = (stones >> steps, usable >> steps);
            two = (one & usable) | (two & stones);
            one = (none & usable) | (one & stones);
            none = none & stones;
        }
        for _ in 1..goal {
            two = two | two << steps;
        }
        two.any()
    }

    #[inline(always)]
    pub(super) fn has_line<B: Bits>(&self, stones: B) -> bool {
        match self.windows(stones) {
            Some(([first, last], _)) => self.fours(first) | self.fours(last) != 0,
            None if self.goal == 4 => !self.fours(stones).is_empty(),
            None => !(self.other_completions(stones) & stones).is_empty(),
        }
    }

    /// The first cells of the lines of four.
    #[inline(always)]
    fn fours<B: Bits>(&self, stones: B) -> B {
        let mut found = B::EMPTY;
        for step in self.steps::<B>() {
            let pairs = stones & stones >> step;
            found = found | (pairs & pairs >> (2 * step));
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use sowstone_core::bits::U256;
    use sowstone_core::game::GameState;
    use sowstone_core::random::{Random, Seed};

    use super::*;
    use crate::connect::rules::Connect;

    fn assert_lacking_two<B: Bits>(width: u32, height: u32, goal: u32) {
        let game = Connect::<B>::new(Size { width, height }, goal).unwrap();
        let (mut state, mut random) = (GameState::at_start(game.clone()), Random::new(Seed(1)));
        let lines = Vec::from_iter(game.lines());
        while let Some(&legal) = random.pick(&state.moves()) {
            let position = state.make(legal);
            let (own, other) = (position.own, position.other);
            let lacks_two = |&&it: &&B| (it & other).is_empty() && (it & !own).count() <= 2;
            let cells = lines.iter().filter(lacks_two).fold(B::EMPTY, |all, &line| all | line);
            assert!(game.finder.lacking_two(own, game.empty(&position)) == cells);
        }
    }

    #[test]
    fn the_lines_that_lack_two_stones_are_those_that_a_count_finds() {
        assert_lacking_two::<u64>(7, 6, 4);
        assert_lacking_two::<u64>(6, 5, 3);
        assert_lacking_two::<u128>(9, 7, 4);
        assert_lacking_two::<u128>(11, 10, 4);
        assert_lacking_two::<U256>(15, 15, 5);
    }

    #[test]
    fn every_line_is_found_on_every_board_of_two_words() {
        let sizes = (4..=15).flat_map(|width| (1..=15).map(move |height| Size { width, height }));
        for game in sizes.filter_map(|size| Connect::<u128>::new(size, 4).ok()) {
            let finder = LineFinder::new(game.size(), 4);
            for line in game.lines() {
                assert!(finder.has_line(line));
                for cell in line.indices() {
                    let rest = line ^ u128::cell(cell);
                    assert!(!finder.has_line(rest) && finder.completions(rest).has(cell));
                }
            }
        }
    }
}
