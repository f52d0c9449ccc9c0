//! Repetition detection. A position does not hold its history, so the referee and every search ask
//! [`History`] for a game's result.

use std::hint::select_unpredictable;

use super::{Game, Outcome};

const FILTER_SLOTS: usize = 1024;

/// The stack of positions that led to the current one. For a game that does not end on repetition
/// it stays empty and costs nothing.
#[derive(Clone)]
pub struct History<G: Game> {
    visits: Vec<HistoryEntry<G::Position>>,
    /// A counting filter: the number of entries for each value of a key's low bits. Most look-ups
    /// find a zero here, and skip the scan.
    filter: Box<[u32]>,
}

#[derive(Clone)]
struct HistoryEntry<P> {
    position: P,
    key: u64,
    /// `fingerprint` is the sum of the keys since the last irreversible move, and `run` is their
    /// number. Both include this entry.
    fingerprint: u64,
    run: u32,
}

impl<G: Game> Default for History<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> History<G> {
    pub fn new() -> Self {
        let slots = if G::ENDS_ON_REPETITION { FILTER_SLOTS } else { 0 };
        Self { visits: Vec::new(), filter: vec![0; slots].into() }
    }

    /// Notes that a move is about to be played from `position`.
    #[inline(always)]
    pub fn push(&mut self, game: &G, position: &G::Position) {
        if G::ENDS_ON_REPETITION {
            let key = game.key(position);
            let (fingerprint, run) = self.reversible_part(game, position);
            self.filter[key as usize % FILTER_SLOTS] += 1;
            let fingerprint = fingerprint.wrapping_add(key);
            self.visits.push(HistoryEntry { position: *position, key, fingerprint, run: run + 1 });
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if G::ENDS_ON_REPETITION
            && let Some(visit) = self.visits.pop()
        {
            self.filter[visit.key as usize % FILTER_SLOTS] -= 1;
        }
    }

    /// The result of the game if it is over at `position`.
    #[inline(always)]
    pub fn outcome(&self, game: &G, position: &G::Position) -> Option<Outcome> {
        if self.repeats(game, position) {
            return Some(game.repetition_outcome(position));
        }
        game.outcome(position)
    }

    #[inline(always)]
    pub fn repeats(&self, game: &G, position: &G::Position) -> bool {
        G::ENDS_ON_REPETITION
            && self.visits.last().is_some_and(|last| last.run >= G::SHORTEST_CYCLE)
            && self.filter[game.key(position) as usize % FILTER_SLOTS] != 0
            && self.contains(game, *position)
    }

    #[cold]
    fn contains(&self, game: &G, position: G::Position) -> bool {
        self.since_irreversible(game, &position).any(|old| *old == position)
    }

    /// The earlier positions that could still come up again after `position`, the latest first.
    #[inline(always)]
    pub fn since_irreversible<'a>(
        &'a self,
        game: &'a G,
        position: &'a G::Position,
    ) -> impl Iterator<Item = &'a G::Position> {
        let earlier = self.visits.iter().rev().map(|visit| &visit.position);
        earlier.take_while(move |&old| game.is_reversible(old, position))
    }

    /// A hash of the positions since the last irreversible move. Two games with the same position
    /// and fingerprint have the same future.
    #[inline(always)]
    pub fn fingerprint(&self, game: &G, position: &G::Position) -> u64 {
        self.reversible_part(game, position).0
    }

    /// The fingerprint and the number of the positions since the last irreversible move.
    #[inline(always)]
    fn reversible_part(&self, game: &G, position: &G::Position) -> (u64, u32) {
        let Some(last) = self.visits.last().filter(|_| G::ENDS_ON_REPETITION) else {
            return (0, 0);
        };
        // Captures come at random, so a branch would often be mispredicted.
        let goes_on = game.is_reversible(&last.position, position);
        (
            select_unpredictable(goes_on, last.fingerprint, 0),
            select_unpredictable(goes_on, last.run, 0),
        )
    }
}
