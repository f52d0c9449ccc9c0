//! The opening book of solved positions, each with its exact score and a best move.
//!
//! A file is a line of text, `sowstone solved openings 2 SPEC`, then little-endian 64-bit words in
//! ascending order. From the high bits down a word holds a position's key, its score plus 64 in
//! seven bits, and the number of the best move in four. The last word is a checksum of the others.
//! Format 1 is the same without that word.

use sowstone_core::game::Game;
use sowstone_core::hash;
use thiserror::Error;

const MOVE_BITS: u32 = 4;
const SCORE_BITS: u32 = 7;
const SCORE_OFFSET: i32 = 1 << (SCORE_BITS - 1);
const KEY_SHIFT: u32 = MOVE_BITS + SCORE_BITS;
/// The most bits that a position's key may have.
pub const KEY_BITS: u32 = u64::BITS - KEY_SHIFT;

/// A game that can have solved openings. Its stored scores leave out what is won already.
pub trait BookGame: Game {
    /// Whether the keys and the scores of this board fit an entry.
    fn fits_book(&self) -> bool;

    /// The key under which a position is stored, and whether that is its mirror image's.
    fn book_key(&self, position: &Self::Position) -> (u64, bool);

    /// The number under which a move is stored.
    fn book_number(&self, legal: Self::Move, mirrored: bool) -> u32;

    /// Of equally good moves, the book has the one for which this is least.
    fn book_order(&self, legal: Self::Move) -> u32;

    /// Whether an unfinished position is so quick to solve that it needs no entry.
    fn is_trivial(&self, position: &Self::Position) -> bool;
}

pub struct SolvedBook<'a> {
    entries: &'a [[u8; 8]],
}

/// One word of a book.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BookEntry(u64);

impl BookEntry {
    pub fn new<G: BookGame>(game: &G, position: &G::Position, best: G::Move, score: i32) -> Self {
        let (key, mirrored) = game.book_key(position);
        let score = (score + SCORE_OFFSET) as u64;
        Self(key << KEY_SHIFT | score << MOVE_BITS | u64::from(game.book_number(best, mirrored)))
    }
}

fn header(game: &impl Game, format: u32) -> String {
    format!("sowstone solved openings {format} {}\n", game.spec())
}

#[derive(Debug, Error)]
pub enum BadBook {
    #[error("it is no book of {0}")]
    OtherGame(String),
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
}

impl<'a> SolvedBook<'a> {
    /// The book in a file that is part of the program, if it is for `game`.
    pub(crate) fn built_in(game: &impl Game, file: &'a [u8]) -> Option<Self> {
        // A test checks its checksum, so that no start of the program has to.
        let words = file.strip_prefix(header(game, 2).as_bytes())?.as_chunks().0;
        Some(Self { entries: words.split_last()?.1 })
    }

    pub fn read(game: &impl Game, file: &'a [u8]) -> Result<Self, BadBook> {
        let body = |format| file.strip_prefix(header(game, format).as_bytes());
        let words = match body(2).map(<[u8]>::split_last_chunk) {
            Some(Some((words, sum))) if *sum == hash::checksum(words).to_le_bytes() => words,
            Some(_) => return Err(BadBook::Damaged("its checksum does not match its contents")),
            None => body(1).ok_or_else(|| BadBook::OtherGame(game.spec()))?,
        };
        let (entries, []) = words.as_chunks() else {
            return Err(BadBook::Damaged("it ends in the middle of an entry"));
        };
        // Format 1 has no checksum, but most damage breaks the order of the keys.
        let book = Self { entries };
        let is_sorted = book.entries().map(|it| it.0 >> KEY_SHIFT).is_sorted_by(|a, b| a < b);
        if is_sorted { Ok(book) } else { Err(BadBook::Damaged("its entries are out of order")) }
    }

    pub fn write(game: &impl Game, mut entries: Vec<BookEntry>) -> Vec<u8> {
        entries.sort_unstable();
        entries.dedup();
        let words = Vec::from_iter(entries.iter().flat_map(|entry| entry.0.to_le_bytes()));
        [header(game, 2).as_bytes(), &words, &hash::checksum(&words).to_le_bytes()].concat()
    }

    pub fn entries(&self) -> impl Iterator<Item = BookEntry> {
        self.entries.iter().map(|&word| BookEntry(u64::from_le_bytes(word)))
    }

    pub fn look_up<G: BookGame>(&self, game: &G, position: &G::Position) -> Option<(G::Move, i32)> {
        let (key, mirrored) = game.book_key(position);
        let stored = |&word: &[u8; 8]| u64::from_le_bytes(word) >> KEY_SHIFT;
        let at = self.entries.binary_search_by_key(&key, stored).ok()?;
        let word = u64::from_le_bytes(self.entries[at]);
        let number = word as u32 % (1 << MOVE_BITS);
        let best =
            game.moves(position).find(|&legal| game.book_number(legal, mirrored) == number)?;
        Some((best, ((word >> MOVE_BITS) % (1 << SCORE_BITS)) as i32 - SCORE_OFFSET))
    }
}
