//! What a tablebase knows of one position, in one byte.

use super::MOST_SEEDS;
use crate::sowing::rules::Pit;

/// A tablebase entry: the net seeds that the mover still wins. Only the side that gains has to make
/// progress, so a positive value also names [a pit](super::progress). Bytes 0 to 36 are the values 0
/// to -36. After them, each value from 1 has six bytes, one for each pit.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct TableValue(pub(super) u8);

const FIRST_GAIN: u8 = 37;
const _: () = assert!(MOST_SEEDS < FIRST_GAIN as u32);

static VALUES: [i8; 256] = {
    let (mut values, mut byte) = ([0; 256], 0);
    while byte < 256 {
        values[byte] = match (byte as u8).checked_sub(FIRST_GAIN) {
            Some(gain) => (gain / 6) as i8 + 1,
            None => -(byte as i8),
        };
        byte += 1;
    }
    values
};

impl TableValue {
    #[inline(always)]
    pub(crate) fn new(value: i32, pit: u32) -> Self {
        let gain = i32::from(FIRST_GAIN) + 6 * (value - 1) + pit as i32;
        Self(if value > 0 { gain } else { -value } as u8)
    }

    #[inline(always)]
    pub fn value(self) -> i32 {
        VALUES[usize::from(self.0)].into()
    }

    pub(super) fn pit(self) -> Option<Pit> {
        Pit::new((self.0.checked_sub(FIRST_GAIN)? % 6).into())
    }
}
