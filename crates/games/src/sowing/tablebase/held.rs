//! The seeds that a side of Oware can be sure of by holding them in its row.
//!
//! If a side can bring it about that its row never again has fewer than so many seeds, it gets them
//! wherever a repetition ends the game. That is a co-Büchi game, so it can be won by a strategy that
//! looks only at the position, and every cycle that such a strategy allows keeps the row that full.

/// A position, from the side of its mover and then from that of the side that waits.
pub(super) struct Holding {
    /// The seeds that each side is known to be sure of, and those in its row.
    pub(super) shares: [u32; 2],
    pub(super) rows: [u32; 2],
    /// The waiting side's share if the mover could only capture.
    pub(super) after_captures: u32,
    /// The positions after the moves that capture nothing.
    pub(super) quiet: Vec<usize>,
}

/// Raises the shares of all positions with `seeds` seeds to what can be captured or held.
pub(super) fn raise_shares(positions: &mut [Holding], seeds: u32) {
    for share in 1..=seeds {
        let sure = sure_of(positions, share);
        for (position, sure) in positions.iter_mut().zip(sure) {
            position.shares =
                [0, 1].map(|side| position.shares[side].max(share * u32::from(sure[side])));
        }
    }
}

fn sure_of(positions: &[Holding], share: u32) -> Vec<[bool; 2]> {
    let mut sure = Vec::from_iter(positions.iter().map(|it| it.shares.map(|known| known >= share)));
    let mut open = Vec::from_iter((0..positions.len()).flat_map(|at| [(at, 0), (at, 1)]));
    // Works out each of `list` anew until none changes, and keeps those that stay as `kept`.
    let settle = |list: &mut Vec<(usize, usize)>, sure: &mut [[bool; 2]], kept: bool| loop {
        let before = list.len();
        list.retain(|&(at, side)| {
            let Holding { after_captures, quiet, .. } = &positions[at];
            sure[at][side] = match side {
                0 => quiet.iter().any(|&next| sure[next][1]),
                _ => *after_captures >= share && quiet.iter().all(|&next| sure[next][0]),
            };
            sure[at][side] == kept
        });
        if list.len() == before {
            break;
        }
    };
    loop {
        // Where the row is full enough, suppose that it can be kept so, and drop what cannot.
        open.retain(|&(at, side)| !sure[at][side]);
        let mut held = Vec::from_iter(
            open.iter().copied().filter(|&(at, side)| positions[at].rows[side] >= share),
        );
        held.iter().for_each(|&(at, side)| sure[at][side] = true);
        settle(&mut held, &mut sure, true);
        if held.is_empty() {
            return sure;
        }
        // Add all that can force the game there.
        open.retain(|&(at, side)| !sure[at][side]);
        settle(&mut open, &mut sure, false);
    }
}
