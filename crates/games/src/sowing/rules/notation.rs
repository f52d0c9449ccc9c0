//! Reading and writing pits and positions, for rows of any `length`.

use sowstone_core::game::{IllegalMove, PositionError, Side};
use sowstone_core::text::number;

const FIRST_LETTERS: [u8; 2] = *b"Aa";

/// An error's words for each length of a row, from 1.
macro_rules! by_length {
    ($($pits:literal $south:literal $north:literal),*) => {
        const MOVES: &[&str] = &[$(concat!("a pit: ", $south, " for South, ", $north, " for North")),*];
        const POSITIONS: &[&str] = &[$(concat!($pits, " pits, South's store, North's store and S or N to move, joined by -")),*];
    };
}

by_length!(
    2 "A" "a", 4 "A or B" "a or b", 6 "A to C" "a to c", 8 "A to D" "a to d",
    10 "A to E" "a to e", 12 "A to F" "a to f", 14 "A to G" "a to g", 16 "A to H" "a to h"
);

pub(crate) fn pit_letter(index: u32, owner: Side) -> char {
    char::from(FIRST_LETTERS[owner] + index as u8)
}

fn index_of(letter: u8, length: u32, owner: Side) -> Option<u32> {
    Some(letter.wrapping_sub(FIRST_LETTERS[owner]).into()).filter(|&index| index < length)
}

pub(crate) fn is_run_of_pits(word: &str, length: u32) -> bool {
    word.bytes().all(|letter| index_of(letter.to_ascii_uppercase(), length, Side::First).is_some())
}

/// The letter's case names the row, so this is the only move notation that is case-sensitive.
pub(crate) fn parse_pit(text: &str, length: u32, mover: Side) -> Result<u32, IllegalMove> {
    let pit_of = |owner: Side| match *text.as_bytes() {
        [letter] => index_of(letter, length, owner),
        _ => None,
    };
    pit_of(mover).ok_or_else(|| match pit_of(!mover) {
        Some(_) => IllegalMove::OpponentsPit,
        None => IllegalMove::Notation { expected: MOVES[length as usize - 1] },
    })
}

/// South's pits, North's pits and the two stores, and the side to move.
pub(crate) fn parse_counts(
    fen: &str,
    length: u32,
    total_seeds: u32,
) -> Result<(Vec<u8>, Side), PositionError> {
    let malformed = PositionError::Notation { expected: POSITIONS[length as usize - 1] };
    let (counts, mover) = match fen.trim().rsplit_once('-') {
        Some((counts, "S" | "s")) => (counts, Side::First),
        Some((counts, "N" | "n")) => (counts, Side::Second),
        _ => return Err(malformed),
    };
    let counts: Option<Vec<u32>> = counts.split('-').map(number).collect();
    let counts = counts.filter(|it| it.len() == 2 * length as usize + 2).ok_or(malformed)?;
    let found = counts.iter().copied().map(u64::from).sum();
    if found != u64::from(total_seeds) {
        return Err(PositionError::SeedCount { found, expected: total_seeds });
    }
    Ok((counts.into_iter().map(|count| count as u8).collect(), mover))
}

/// North's row runs right to left, so that sowing goes round counterclockwise.
pub(crate) fn diagram(counts: &[u32]) -> String {
    let length = counts.len() / 2 - 1;
    let across = |side: Side, cell: &dyn Fn(usize) -> String| -> String {
        let order = (0..length).map(|pit| if side == Side::First { pit } else { length - 1 - pit });
        order.map(|pit| format!("{:>4}", cell(pit))).collect()
    };
    let letters =
        |side| format!("     {}", across(side, &|pit| pit_letter(pit as u32, side).into()));
    let row = |side: Side, name: &str| {
        let seeds = across(side, &|pit| counts[length * side as usize + pit].to_string());
        format!("{name}{seeds}   store {}", counts[2 * length + side as usize])
    };
    let (south, north) = (Side::First, Side::Second);
    [letters(north), row(north, "North"), row(south, "South"), letters(south)].join("\n")
}
