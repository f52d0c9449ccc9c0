//! The history heuristic, killer moves, and the lists from which nodes pick their moves.

use super::static_eval::StaticEval;
use sowstone_core::game::Side;

const MAX_HISTORY: i32 = 1 << 14;
/// Brings a history score down to the scale of a game's move-order score.
const HISTORY_SHIFT: u32 = 4;
/// What a deferred move loses in rank. No other move ranks half as low.
const DELAY: i32 = 1 << 30;

/// What one thread has learnt about moves, by their codes.
pub(super) struct MoveHistory {
    /// The history heuristic, for each side: a score rises when its move causes a beta cutoff, and falls
    /// when the move was tried in vain.
    history: [Vec<i16>; 2],
    /// The killer moves: the last move that caused a beta cutoff at each ply.
    killers: [u16; 256],
}

impl MoveHistory {
    pub(super) fn new(move_codes: usize) -> Self {
        Self { history: [vec![0; move_codes], vec![0; move_codes]], killers: [0; 256] }
    }

    pub(super) fn forget(&mut self) {
        *self = Self::new(self.history[0].len());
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
    pub(super) fn history(&self, side: Side, code: u16) -> i32 {
        self.history[side]
            .get(usize::from(code))
            .map_or(0, |&history| i32::from(history) >> HISTORY_SHIFT)
    }

    /// History gravity: the nearer a score is to its bound, the less it moves toward it.
    #[inline(always)]
    fn reward(&mut self, side: Side, code: u16, bonus: i32) {
        if let Some(history) = self.history[side].get_mut(usize::from(code)) {
            *history += (bonus - i32::from(*history) * bonus.abs() / MAX_HISTORY) as i16;
            debug_assert!(i32::from(*history).abs() <= MAX_HISTORY);
        }
    }
}

#[derive(Clone, Copy)]
struct ScoredMove<M> {
    rank: i32,
    code: u16,
    legal: M,
    static_eval: Option<StaticEval>,
}

/// The move lists of all nodes on the current path, end to end, so that no node allocates.
pub(super) struct MoveStack<M>(Vec<ScoredMove<M>>);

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
    pub(super) fn push(&mut self, legal: M, code: u16, rank: i32, static_eval: Option<StaticEval>) {
        self.0.push(ScoredMove { rank, code, legal, static_eval });
    }

    /// Puts the move with this code first.
    pub(super) fn promote(&mut self, cursor: &Cursor, code: Option<u16>) {
        if let Some(first_move) =
            self.0[cursor.next..].iter_mut().find(|ranked| Some(ranked.code) == code)
        {
            first_move.rank = i32::MAX;
        }
    }

    /// The best move not yet tried. Most nodes stop after one, so sorting would be wasted.
    #[inline(always)]
    pub(super) fn next(&mut self, cursor: &mut Cursor) -> Option<(M, Option<StaticEval>)> {
        let untried = &mut self.0[cursor.next..];
        let (mut best, mut highest) = (0, untried.first()?.rank);
        for (at, ranked) in untried.iter().enumerate().skip(1) {
            best = std::hint::select_unpredictable(ranked.rank > highest, at, best);
            highest = highest.max(ranked.rank);
        }
        untried.swap(0, best);
        cursor.next += 1;
        Some((untried[0].legal, untried[0].static_eval))
    }

    /// Puts the move that was just picked behind all untried ones, unless it has been deferred before.
    pub(super) fn defer(&mut self, cursor: &mut Cursor) -> bool {
        let last = &mut self.0[cursor.next - 1];
        let is_first_time = last.rank > -DELAY / 2;
        if is_first_time {
            last.rank -= DELAY;
            cursor.next -= 1;
        }
        is_first_time
    }

    /// Rewards the last move for its beta cutoff, and penalises those that were tried before it.
    #[inline(always)]
    pub(super) fn update_history(
        &self,
        cursor: &Cursor,
        side: Side,
        move_history: &mut MoveHistory,
        depth: u32,
        ply: u32,
    ) {
        let bonus = (8 * depth * depth).min(2048) as i32;
        if let Some((cut, failed)) = self.0[cursor.start..cursor.next].split_last() {
            move_history.set_killer(ply, cut.code);
            move_history.reward(side, cut.code, bonus);
            for ranked in failed {
                move_history.reward(side, ranked.code, -bonus);
            }
        }
    }

    #[inline(always)]
    pub(super) fn close(&mut self, cursor: Cursor) {
        self.0.truncate(cursor.start);
    }
}
