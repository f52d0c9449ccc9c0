//! The opening book of solved positions, each with its exact score and a best move.
//!
//! A file is a line of text, `sowstone solved openings 2 SPEC`, then little-endian 64-bit words in
//! ascending order. From the high bits down a word holds a position's key (`Connect::identity`),
//! its score plus 64 in seven bits, and the best column from 0 in four. Of two mirror images only
//! the one with the smaller key is stored. The last word is a checksum of the others. Format 1 is
//! the same without that word.

use sowstone_core::bits::Bits;
use sowstone_core::game::Game;
use sowstone_core::hash;
use thiserror::Error;

use crate::connect::rules::{Connect, ConnectMove, ConnectPosition};

const BUILT_IN: &[u8] = include_bytes!("../data/connect4.book");
const COLUMN_BITS: u32 = 4;
const SCORE_BITS: u32 = 7;
const SCORE_OFFSET: i32 = 1 << (SCORE_BITS - 1);
const IDENTITY_SHIFT: u32 = COLUMN_BITS + SCORE_BITS;

pub struct SolvedBook<'a> {
    entries: &'a [[u8; 8]],
}

/// One word of a book.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BookEntry(u64);

impl BookEntry {
    pub fn new<B: Bits>(
        game: &Connect<B>,
        position: &ConnectPosition<B>,
        best: ConnectMove,
        score: i32,
    ) -> Self {
        let (identity, mirrored) = canonical(game, position);
        let column = seen_from(game, mirrored, game.column_of(best));
        let score = (score + SCORE_OFFSET) as u64;
        Self(identity << IDENTITY_SHIFT | score << COLUMN_BITS | u64::from(column))
    }
}

/// The canonical key under which a position is stored, and whether it is the mirror image's key.
pub fn canonical<B: Bits>(game: &Connect<B>, position: &ConnectPosition<B>) -> (u64, bool) {
    let identity = game.identity(position);
    let mirrored = game.mirrored(identity);
    (identity.min(mirrored).word(0), mirrored < identity)
}

fn seen_from<B: Bits>(game: &Connect<B>, mirror: bool, column: u32) -> u32 {
    if mirror { game.size().width.wrapping_sub(column + 1) } else { column }
}

fn header<B: Bits>(game: &Connect<B>, format: u32) -> String {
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
    /// The most bits that a board may take for its key to fit in an entry.
    pub const BOARD_BITS: u32 = u64::BITS - IDENTITY_SHIFT;

    pub(super) fn built_in<B: Bits>(game: &Connect<B>) -> Option<Self> {
        // A test checks its checksum, so that no start of the program has to.
        let words = BUILT_IN.strip_prefix(header(game, 2).as_bytes())?.as_chunks().0;
        Some(Self { entries: words.split_last()?.1 })
    }

    pub fn read<B: Bits>(game: &Connect<B>, file: &'a [u8]) -> Result<Self, BadBook> {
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
        let is_sorted = book.entries().map(|it| it.0 >> IDENTITY_SHIFT).is_sorted_by(|a, b| a < b);
        if is_sorted { Ok(book) } else { Err(BadBook::Damaged("its entries are out of order")) }
    }

    pub fn write<B: Bits>(game: &Connect<B>, mut entries: Vec<BookEntry>) -> Vec<u8> {
        entries.sort_unstable();
        entries.dedup();
        let words = Vec::from_iter(entries.iter().flat_map(|entry| entry.0.to_le_bytes()));
        [header(game, 2).as_bytes(), &words, &hash::checksum(&words).to_le_bytes()].concat()
    }

    pub fn entries(&self) -> impl Iterator<Item = BookEntry> {
        self.entries.iter().map(|&word| BookEntry(u64::from_le_bytes(word)))
    }

    pub fn look_up<B: Bits>(
        &self,
        game: &Connect<B>,
        position: &ConnectPosition<B>,
    ) -> Option<(ConnectMove, i32)> {
        let (identity, mirrored) = canonical(game, position);
        let stored = |&word: &[u8; 8]| u64::from_le_bytes(word) >> IDENTITY_SHIFT;
        let word = u64::from_le_bytes(
            self.entries[self.entries.binary_search_by_key(&identity, stored).ok()?],
        );
        let column = seen_from(game, mirrored, word as u32 % (1 << COLUMN_BITS));
        let best = game.moves(position).find(|&legal| game.column_of(legal) == column)?;
        Some((best, ((word >> COLUMN_BITS) % (1 << SCORE_BITS)) as i32 - SCORE_OFFSET))
    }
}
