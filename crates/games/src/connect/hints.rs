//! Hints for the tuned search in Connect N: move codes, move order and static results.

use sowstone_core::bits::Bits;
use sowstone_core::game::Game;

use crate::connect::rules::{Connect, ConnectMove, ConnectPosition};
use sowstone_search::{SearchHints, StaticResult};

impl<B: Bits> Connect<B> {
    #[inline(always)]
    fn sensible_drops(&self, position: &ConnectPosition<B>) -> B {
        let (winning, safe) = (self.winning_drops(position), self.safe_drops(position));
        let otherwise = if safe.is_empty() { self.playable(position) } else { safe };
        if winning.is_empty() { otherwise } else { winning }
    }
}

impl<B: Bits> SearchHints for Connect<B> {
    const MOVE_CODES: usize = B::CAPACITY as usize;

    #[inline(always)]
    fn move_code(&self, _: &ConnectPosition<B>, ConnectMove(cell): ConnectMove) -> u16 {
        cell.into()
    }

    #[inline(always)]
    fn decode(&self, position: &ConnectPosition<B>, code: u16) -> Option<ConnectMove> {
        let cell = u32::from(code) % B::CAPACITY;
        self.sensible_drops(position).has(cell).then_some(ConnectMove(cell as u8))
    }

    #[inline(always)]
    fn candidates(&self, position: &ConnectPosition<B>) -> impl Iterator<Item = ConnectMove> {
        self.sensible_drops(position).indices().map(|cell| ConnectMove(cell as u8))
    }

    /// New threats first, then the middle columns.
    #[inline(always)]
    fn move_order_score(&self, position: &ConnectPosition<B>, legal: ConnectMove) -> i32 {
        let threats = self.play(position, legal).other_threats.count() as i32;
        let middle = self.cell(self.size().width - 1, self.size().height - 1);
        600 * threats - 5 * middle.abs_diff(2 * u32::from(legal.0)) as i32
    }

    #[inline(always)]
    fn static_result(&self, position: &ConnectPosition<B>) -> StaticResult {
        if !self.winning_drops(position).is_empty() {
            StaticResult::WinIn(1)
        } else if self.safe_drops(position).is_empty() {
            StaticResult::LossIn(2)
        } else {
            StaticResult::Open
        }
    }

    /// Discounts 20 cells, since the search reaches the end of the game well before the board is
    /// full.
    fn moves_left(&self, position: &ConnectPosition<B>) -> u32 {
        self.empty(position).count().saturating_sub(20) / 3 + 3
    }
}
