//! Which games have been played.

use std::collections::HashMap;

use super::record::GameId;

/// A sparse bitset of game ids.
#[derive(Default)]
pub struct GameSet(HashMap<u64, u64>);

impl GameSet {
    /// Returns whether the game is new.
    pub fn insert(&mut self, id: GameId) -> bool {
        let is_new = !self.contains(id);
        *self.0.entry(id.0 / 64).or_default() |= 1 << (id.0 % 64);
        is_new
    }

    pub fn contains(&self, id: GameId) -> bool {
        self.0.get(&(id.0 / 64)).is_some_and(|word| word >> (id.0 % 64) & 1 == 1)
    }
}
