//! The order in which a node tries its moves.

use super::glance::Glance;
use crate::game::Side;

const MOST_MERIT: i32 = 1 << 14;
/// Brings merit down to the scale of a move's promise.
const MERIT_SHIFT: u32 = 4;
/// What a move that is put off loses in rank. No other move ranks half as low.
const DELAY: i32 = 1 << 30;

/// What one thread has learnt about moves, by their codes.
pub(super) struct Experience {
    /// For each side: rises when a move cuts, and falls when it was tried in vain.
    merit: [Vec<i16>; 2],
    /// The last move that cut at each ply.
    killers: [u16; 256],
}

impl Experience {
    pub(super) fn new(move_codes: usize) -> Self {
        Self { merit: [vec![0; move_codes], vec![0; move_codes]], killers: [0; 256] }
    }

    pub(super) fn forget(&mut self) {
        *self = Self::new(self.merit[0].len());
    }

    #[inline(always)]
    pub(super) fn killer(&self, ply: u32) -> u16 {
        self.killers[ply as usize % 256]
    }

    #[inline(always)]
    pub(super) fn set_killer(&mut self, ply: u32, code: u16) {
        self.killers[ply as usize % 256] = code;
    }

    #[inline(always)]
    pub(super) fn merit(&self, side: Side, code: u16) -> i32 {
        self.merit[side].get(usize::from(code)).map_or(0, |&merit| i32::from(merit) >> MERIT_SHIFT)
    }

    /// The nearer merit is to its bound, the less it moves toward it.
    #[inline(always)]
    fn reward(&mut self, side: Side, code: u16, bonus: i32) {
        if let Some(merit) = self.merit[side].get_mut(usize::from(code)) {
            *merit += (bonus - i32::from(*merit) * bonus.abs() / MOST_MERIT) as i16;
            debug_assert!(i32::from(*merit).abs() <= MOST_MERIT);
        }
    }
}

#[derive(Clone, Copy)]
struct Ranked<M> {
    rank: i32,
    code: u16,
    legal: M,
    glance: Option<Glance>,
}

/// The move lists of all nodes on the current path, end to end, so that no node allocates.
pub(super) struct MoveStack<M>(Vec<Ranked<M>>);

/// One node's list on the stack.
pub(super) struct Cursor {
    start: usize,
    next: usize,
}

impl<M: Copy> MoveStack<M> {
    pub(super) fn new() -> Self {
        Self(Vec::with_capacity(1024))
    }

    /// Begins a list, which takes all that is pushed until the next one begins.
    #[inline(always)]
    pub(super) fn open(&self) -> Cursor {
        Cursor { start: self.0.len(), next: self.0.len() }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, legal: M, code: u16, rank: i32, glance: Option<Glance>) {
        self.0.push(Ranked { rank, code, legal, glance });
    }

    /// Puts the move with this code first.
    pub(super) fn promote(&mut self, cursor: &Cursor, code: Option<u16>) {
        if let Some(hinted) =
            self.0[cursor.next..].iter_mut().find(|ranked| Some(ranked.code) == code)
        {
            hinted.rank = i32::MAX;
        }
    }

    /// The best move not yet tried. Most nodes stop after one, so sorting would be wasted.
    #[inline(always)]
    pub(super) fn next(&mut self, cursor: &mut Cursor) -> Option<(M, Option<Glance>)> {
        let untried = &mut self.0[cursor.next..];
        let (mut best, mut highest) = (0, untried.first()?.rank);
        for (at, ranked) in untried.iter().enumerate().skip(1) {
            best = std::hint::select_unpredictable(ranked.rank > highest, at, best);
            highest = highest.max(ranked.rank);
        }
        untried.swap(0, best);
        cursor.next += 1;
        Some((untried[0].legal, untried[0].glance))
    }

    /// Moves the last move behind all that are untried, unless it has been there.
    pub(super) fn put_off(&mut self, cursor: &mut Cursor) -> bool {
        let last = &mut self.0[cursor.next - 1];
        let is_first_time = last.rank > -DELAY / 2;
        if is_first_time {
            last.rank -= DELAY;
            cursor.next -= 1;
        }
        is_first_time
    }

    /// Notes that the last move cut and those before it did not.
    #[inline(always)]
    pub(super) fn learn(
        &self,
        cursor: &Cursor,
        side: Side,
        experience: &mut Experience,
        depth: u32,
        ply: u32,
    ) {
        let bonus = (8 * depth * depth).min(2048) as i32;
        if let Some((cut, failed)) = self.0[cursor.start..cursor.next].split_last() {
            experience.set_killer(ply, cut.code);
            experience.reward(side, cut.code, bonus);
            for ranked in failed {
                experience.reward(side, ranked.code, -bonus);
            }
        }
    }

    #[inline(always)]
    pub(super) fn close(&mut self, cursor: Cursor) {
        self.0.truncate(cursor.start);
    }
}
