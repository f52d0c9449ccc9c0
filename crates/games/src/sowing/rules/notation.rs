//! Reading and writing pits and positions.

use sowstone_core::game::{IllegalMove, PositionError, Side};
use sowstone_core::text::number;

use super::{Pit, Pits, Row};

const FIRST_LETTERS: [u8; 2] = *b"Aa";

pub(super) fn pit_letter(pit: Pit, owner: Side) -> char {
    char::from(FIRST_LETTERS[owner] + pit.index() as u8)
}

/// The letter's case names the row, so this is the only move notation that is case-sensitive.
pub(super) fn parse_pit(text: &str, mover: Side) -> Result<Pit, IllegalMove> {
    let pit_of = |owner: Side| match *text.as_bytes() {
        [letter] => Pit::new(letter.wrapping_sub(FIRST_LETTERS[owner]).into()),
        _ => None,
    };
    pit_of(mover).ok_or_else(|| match pit_of(!mover) {
        Some(_) => IllegalMove::OpponentsPit,
        None => IllegalMove::Notation { expected: "a pit: A to F for South, a to f for North" },
    })
}

pub(super) fn parse_pits(fen: &str, total_seeds: u32) -> Result<Pits, PositionError> {
    const MALFORMED: PositionError = PositionError::Notation {
        expected: "12 pits, South's store, North's store and S or N to move, joined by -",
    };
    let (counts, mover) = match fen.trim().rsplit_once('-') {
        Some((counts, "S" | "s")) => (counts, Side::First),
        Some((counts, "N" | "n")) => (counts, Side::Second),
        _ => return Err(MALFORMED),
    };
    let counts: Vec<u32> = counts.split('-').map(number).collect::<Option<_>>().ok_or(MALFORMED)?;
    let counts: [u32; 14] = counts.try_into().map_err(|_| MALFORMED)?;
    let found = counts.into_iter().map(u64::from).sum();
    if found != u64::from(total_seeds) {
        return Err(PositionError::SeedCount { found, expected: total_seeds });
    }
    let row = |side: Side| {
        let pits = std::array::from_fn(|pit| counts[6 * side as usize + pit] as u8);
        Row::new(pits, counts[12 + side as usize] as u8)
    };
    Ok(Pits { own: row(mover), other: row(!mover), mover })
}

/// North's row runs right to left, so that sowing goes round counterclockwise.
pub(super) fn diagram(pits: &Pits) -> String {
    let rows = pits.rows();
    let across = |side: Side, cell: &dyn Fn(Pit) -> String| -> String {
        let order = Pit::ALL.map(|pit| if side == Side::First { pit } else { pit.opposite() });
        order.into_iter().map(|pit| format!("{:>4}", cell(pit))).collect()
    };
    let letters = |side| format!("     {}", across(side, &|pit| pit_letter(pit, side).into()));
    let counts = |side: Side, name: &str| {
        let seeds = across(side, &|pit| rows[side].at(pit).to_string());
        format!("{name}{seeds}   store {}", rows[side].store())
    };
    let (south, north) = (Side::First, Side::Second);
    [letters(north), counts(north, "North"), counts(south, "South"), letters(south)].join("\n")
}
