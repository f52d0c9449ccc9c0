//! The move with which a side that stands to gain seeds comes nearer to them.
//!
//! A capture that keeps the value always does. Of the quiet moves that keep it, some may only go
//! round in a circle. So an entry names a pit, and the first such move from that pit on is the one.
//! That lets most entries name the first pit, which compresses well.

use sowstone_core::game::Game;

use super::retrograde::move_value;
use super::{TableValue, Tablebase};
use crate::sowing::rules::{Pit, Pits, Sowing, Variant};

/// `None` unless the tables have the position, and its mover stands to gain.
pub(super) fn progress<V: Variant>(
    game: &Sowing<V>,
    tables: &Tablebase,
    pits: &Pits,
) -> Option<Pit> {
    let worth = tables.worth(pits)?;
    let first = worth.pit()?.index();
    let keeps = |&pit: &Pit| move_value(tables, pits, &game.play(pits, pit)) == Some(worth.value());
    let is_quiet = |pit| game.is_reversible(pits, &game.play(pits, pit));
    game.moves(pits).filter(keeps).min_by_key(|&pit| (is_quiet(pit), (pit.index() + 6 - first) % 6))
}

/// The entry that names the first pit, if that comes to the same as `entry`, which names a move that
/// makes progress. `value_after` gives the value after a quiet move.
#[inline(always)]
pub(super) fn plainest<V: Variant>(
    game: &Sowing<V>,
    entry: TableValue,
    pits: impl FnOnce() -> Pits,
    value_after: impl Fn(&Pits) -> i32,
) -> TableValue {
    let Some(named) = entry.pit().filter(|pit| pit.index() > 0) else { return entry };
    let pits = pits();
    let quiet = |pit| Some(game.play(&pits, pit)).filter(|next| game.is_reversible(&pits, next));
    let mut earlier = game.moves(&pits).take_while(|&pit| pit != named).filter_map(quiet);
    let is_needed =
        quiet(named).is_some() && earlier.any(|next| -value_after(&next) == entry.value());
    if is_needed { entry } else { TableValue::new(entry.value(), 0) }
}
