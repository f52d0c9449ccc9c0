//! Konane's move generator: it finds, counts and lists jumps with shifts of the bitboard.

use sowstone_core::bits::Bits;
use sowstone_core::game::Side;

use super::{Konane, KonaneMove, KonanePosition};

/// The stones of either colour that can jump up, right, down and left.
#[derive(Clone, Copy)]
pub struct Jumpers<B>(pub(crate) [B; 4]);

impl<B: Bits> Jumpers<B> {
    #[inline(always)]
    pub(crate) fn any(self) -> B {
        let [up, right, down, left] = self.0;
        up | right | down | left
    }

    #[inline(always)]
    pub(crate) fn on(self, squares: B) -> Self {
        let [up, right, down, left] = self.0;
        Self([up & squares, right & squares, down & squares, left & squares])
    }

    /// The intersection with `others`, direction by direction.
    #[inline(always)]
    fn within(self, others: Self) -> Self {
        let ([up, right, down, left], others) = (self.0, others.0);
        Self([up & others[0], right & others[1], down & others[2], left & others[3]])
    }

    #[inline(always)]
    pub(crate) fn count(self) -> u32 {
        let [up, right, down, left] = self.0;
        up.count() + right.count() + down.count() + left.count()
    }
}

impl<B: Bits> Konane<B> {
    /// For each direction, the squares from which a stone could jump: those with a stone next to
    /// them and a hole beyond it.
    #[inline(always)]
    pub(crate) fn take_offs(&self, position: &KonanePosition<B>) -> Jumpers<B> {
        let (stones, holes, width) = (position.stones, self.holes(position), self.size.width);
        Jumpers([
            (stones & holes << width) << width,
            (stones & holes >> 1) >> 1 & self.room_right,
            (stones & holes >> width) >> width,
            (stones & holes << 1) << 1 & self.room_left,
        ])
    }

    #[inline(always)]
    pub(crate) fn jumpers(&self, position: &KonanePosition<B>) -> Jumpers<B> {
        self.take_offs(position).on(position.stones)
    }

    /// Whether the side to move has no jump.
    #[inline(always)]
    pub(crate) fn is_stuck(&self, position: &KonanePosition<B>) -> bool {
        (self.jumpers(position).any() & self.squares_of(position.mover)).is_empty()
    }

    /// Moves each set `squares` steps in its own direction.
    #[inline(always)]
    pub(crate) fn advance(&self, sets: Jumpers<B>, squares: u32) -> Jumpers<B> {
        let ([up, right, down, left], rows) = (sets.0, squares * self.size.width);
        Jumpers([up >> rows, right << squares, down << rows, left >> squares])
    }

    /// The jumps of the side to move, even in the opening plies, where only removals are legal.
    #[inline(always)]
    pub(crate) fn jumps(&self, position: &KonanePosition<B>) -> Moves<B> {
        let (found, rows) = (self.take_offs(position), 2 * self.size.width as i32);
        let origins = found.any() & position.stones & self.squares_of(position.mover);
        Moves::from(origins, found.0, [-rows, 2, rows, -2])
    }

    /// The number of jumps that `side` has. Each landing square of a multiple jump counts as one.
    #[inline(always)]
    pub fn jump_count(&self, position: &KonanePosition<B>, side: Side) -> u32 {
        let take_offs = self.take_offs(position);
        let single = take_offs.on(position.stones & self.squares_of(side));
        // Double jumps are counted without a branch: they are too common for it to be predicted
        // well. Longer jumps are rare.
        let (mut count, mut jumping) = (single.count(), self.advance(single, 2).within(take_offs));
        loop {
            count += jumping.count();
            jumping = self.advance(jumping, 2).within(take_offs);
            if jumping.any().is_empty() {
                return count;
            }
        }
    }

    /// Whether `wanted`, a jump that is legal in some position, is legal in this one.
    #[inline(always)]
    pub(crate) fn allows_jump(&self, position: &KonanePosition<B>, wanted: KonaneMove) -> bool {
        let start = B::cell(wanted.from.into()) & self.squares_of(position.mover);
        let path = self.path(wanted);
        let needed = start | (path & self.squares_of(!position.mover));
        !start.is_empty() && position.stones & path == needed && wanted.from != wanted.to
    }
}

/// An iterator over moves, ordered by origin in reading order, then up, right, down and left, the
/// shorter jump first.
pub struct Moves<B> {
    take_offs: [B; 4],
    hops: [i32; 4],
    origins: B,
    from: u32,
    /// The directions still to be listed for `from`, one bit each.
    directions: u32,
    /// The square that the current multiple jump has reached.
    at: u32,
}

impl<B: Bits> Moves<B> {
    #[inline(always)]
    pub(super) fn new(game: &Konane<B>, position: &KonanePosition<B>) -> Self {
        if !game.is_at_removal(position) {
            return game.jumps(position);
        }
        // A removal is listed as a hop of no length.
        let origins = game.removals(*position);
        Self::from(origins, [origins, B::EMPTY, B::EMPTY, B::EMPTY], [0; 4])
    }

    #[inline(always)]
    fn from(origins: B, take_offs: [B; 4], hops: [i32; 4]) -> Self {
        Self { take_offs, hops, origins, from: 0, directions: 0, at: 0 }
    }
}

impl<B: Bits> Iterator for Moves<B> {
    type Item = KonaneMove;

    #[inline(always)]
    fn next(&mut self) -> Option<KonaneMove> {
        if self.directions == 0 {
            if self.origins.is_empty() {
                return None;
            }
            self.from = self.origins.lowest();
            self.origins = self.origins.without_lowest();
            self.at = self.from;
            for way in 0..4 {
                self.directions |= u32::from(self.take_offs[way].has(self.from)) << way;
            }
        }
        let way = self.directions.trailing_zeros() as usize % 4;
        let to = self.at.wrapping_add_signed(self.hops[way]);
        let goes_on = self.take_offs[way].has(to) & (to != self.from);
        self.at = if goes_on { to } else { self.from };
        self.directions &= self.directions - u32::from(!goes_on);
        Some(KonaneMove::new(self.from, to))
    }
}
