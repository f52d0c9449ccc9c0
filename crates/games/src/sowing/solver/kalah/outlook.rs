//! How likely a side of Kalah is to reach a goal, by the network and a shallow search.
//!
//! The networks have learned only who wins. But they see the seeds that each side still needs, and
//! any other goal is a win with other stores.

use std::sync::Arc;

use sowstone_core::cpu::Tier;
use sowstone_core::game::{Game, Size};
use sowstone_core::sort::sort_by_key;
use sowstone_search::eval::inputs::InputFeatures;
use sowstone_search::eval::network::Network;

use crate::sowing::any_kalah::{AnyKalah, KalahInputs, KalahPosition};
use crate::sowing::network::{SowingInputs, SowingNetwork};
use crate::sowing::rules::{Kalah, Sowing, SowingGame};

/// The estimate for a finished game, and one that is beyond any.
const DECIDED: i32 = 3000;
pub(super) const BEYOND: i32 = 100_000;

pub(super) struct Outlook {
    game: AnyKalah,
    network: Arc<Network>,
    /// The rules that the network expects, if it is that of the usual boards.
    usual: Option<Sowing<Kalah>>,
}

impl Outlook {
    pub(super) fn new(game: &AnyKalah, is_usual: bool) -> Option<Self> {
        // The largest of those boards leaves room in the stores for every goal.
        let usual = Kalah::new(Some(Size { width: 6, height: 6 })).ok().filter(|_| is_usual);
        let family = if is_usual { Sowing::<Kalah>::FAMILY } else { KalahInputs.family()? };
        Some(Self { game: game.clone(), network: family.network()?, usual: usual.map(Sowing) })
    }

    /// The odds in cp that the mover reaches a final lead of `goal`.
    #[inline(always)]
    pub(super) fn estimate(&self, position: &KalahPosition, goal: i32) -> i32 {
        let seeds = position.seeds() as i32;
        let own_need = (goal - position.lead() + seeds + 1) >> 1;
        let total =
            self.usual.as_ref().map_or(self.game.total_seeds(), |it| it.total_seeds()) as i32;
        let store = |need: i32| (total / 2 + 1 - need).clamp(0, total) as u8;
        let (own_store, other_store) = (store(own_need), store(seeds + 1 - own_need));
        let shifted = KalahPosition { own_store, other_store, ..*position };
        match &self.usual {
            Some(usual) => {
                self.network.estimate(&SowingInputs::new(usual), usual, &shifted.as_pits())
            }
            None => self.network.estimate(&KalahInputs, &self.game, &shifted),
        }
    }

    /// The same odds for the side that has moved to `next`, by an alpha-beta search of `depth` more
    /// plies.
    #[inline(always)]
    pub(super) fn after_move(
        &self,
        tier: impl Tier,
        (next, moves_again): (&KalahPosition, bool),
        goal: i32,
        depth: i32,
        [alpha, beta]: [i32; 2],
    ) -> i32 {
        let (goal, window) =
            if moves_again { (goal, [alpha, beta]) } else { (1 - goal, [-beta, -alpha]) };
        let cp = tier.run(
            #[inline(always)]
            || self.search(tier, next, goal, depth, window),
        );
        if moves_again { cp } else { -cp }
    }

    #[inline(always)]
    fn search(
        &self,
        tier: impl Tier,
        position: &KalahPosition,
        goal: i32,
        depth: i32,
        [alpha, beta]: [i32; 2],
    ) -> i32 {
        if let Some(value) = position.final_value() {
            return if value + position.lead() >= goal { DECIDED } else { -DECIDED };
        }
        if depth == 0 {
            return self.estimate(position, goal);
        }
        let (mut children, mut count) = ([(0, *position); 8], 0);
        for pit in self.game.moves(position) {
            let next = self.game.play(position, pit);
            let again = next.mover == position.mover;
            let rank = match depth {
                1 => 1000 * i32::from(again) - 100 * next.seeds() as i32 + i32::from(pit.0),
                _ => self.after_move(tier, (&next, again), goal, 0, [alpha, beta]),
            };
            children[count % 8] = (rank, next);
            count += 1;
        }
        sort_by_key(&mut children[..count], |&(rank, _)| -rank);
        let mut best = -BEYOND;
        for (_, next) in &children[..count] {
            let step = (next, next.mover == position.mover);
            best = best.max(self.after_move(tier, step, goal, depth - 1, [alpha.max(best), beta]));
            if best >= beta {
                break;
            }
        }
        best
    }
}
