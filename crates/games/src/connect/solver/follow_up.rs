//! Static bounds from a pairing strategy (follow-up play), after the rules *claimeven* and
//! *baseinverse* of Allis, "A Knowledge-based Approach of Connect-Four".
//!
//! The empty cells are paired, and the follower (the side not to move) takes the partner of each
//! cell that the mover takes. Up a column, the mover gets the lower of each pair. A playable cell
//! that is left over is paired with one in another column. If the mover's share holds no line, the
//! mover cannot win. Pairs are counted from the top of the board, so this holds for every size and
//! every N.

use sowstone_core::bits::Bits;

use crate::connect::rules::{Connect, ConnectPosition};

#[derive(Clone)]
pub(super) struct FollowUp<B> {
    /// The top row, and every second row below it.
    pub(super) upper_rows: B,
}

impl<B: Bits> FollowUp<B> {
    pub(super) fn new(game: &Connect<B>) -> Self {
        let height = game.size().height;
        Self { upper_rows: game.cells(|_, level| (height - level) % 2 == 1) }
    }

    /// A lower bound on the follower's score, if a pairing gives one. `empty` counts the empty
    /// cells.
    #[inline(always)]
    pub(super) fn secures(
        &self,
        game: &Connect<B>,
        position: &ConnectPosition<B>,
        empty: i32,
    ) -> Option<i32> {
        // The mover never gets past a follower's threat, so in that threat's column the pairs may
        // start a row lower. That flips the parity of the number of left-over cells.
        let mut turning = position.other_threats & !self.upper_rows & !game.playable(position);
        if empty % 2 == 0 {
            let plain = with_share(game, position, self.upper_rows);
            if plain.is_some() || turning.without_lowest().is_empty() {
                return plain;
            }
            let first = game.columns_of(turning.only_lowest());
            let second = game.columns_of((turning & !first).only_lowest());
            if second.is_empty() {
                return None;
            }
            return with_share(game, position, self.upper_rows ^ first ^ second);
        }
        while !turning.is_empty() {
            let column = game.columns_of(turning.only_lowest());
            if let Some(score) = with_share(game, position, self.upper_rows ^ column) {
                return Some(score);
            }
            turning = turning & !column;
        }
        None
    }
}

/// The score that the follower secures with one pairing, if the mover cannot win against it.
/// `upper` must hold the upper cell of each pair, and an even number of playable cells.
#[inline(always)]
fn with_share<B: Bits>(game: &Connect<B>, position: &ConnectPosition<B>, upper: B) -> Option<i32> {
    let left_over = game.playable(position) & upper;
    let claimed = game.empty(position) & upper & !left_over;
    let wins = position.other_threats & claimed;
    let out_of_reach = game.above(wins);
    let movers = position.own | (game.empty(position) & !upper & !out_of_reach);
    if game.has_line(movers) {
        return None;
    }
    if game.has_line(movers | left_over) {
        // The first two left-over cells are a pair (baseinverse), so the mover gets only one.
        let (first, second) = (left_over.only_lowest(), left_over.without_lowest().only_lowest());
        if game.has_line(movers | (left_over ^ first))
            || game.has_line(movers | (left_over ^ second))
        {
            return None;
        }
    }
    // Every two cells that are still empty when the follower wins add one to the score.
    if !wins.is_empty() {
        return Some((out_of_reach.count() / 2 + (wins & !out_of_reach).count()) as i32);
    }
    let (mut score, mut low_enough) = (0, claimed);
    while game.has_line(position.other | low_enough) {
        score += 1;
        low_enough = low_enough & low_enough >> 2 & game.empty(position) >> 1;
    }
    Some(score)
}
