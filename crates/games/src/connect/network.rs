//! The network's input features for Connect N on any board.
//!
//! Each column is seen from its top: the stones below it, and what the next free cells would do for
//! each side. All columns share their weights, so one network serves every size.

use sowstone_core::bits::Bits;
use sowstone_core::game::Size;
use sowstone_search::eval::inputs::{InputFeatures, layers_of};
use sowstone_search::eval::network::layers::{Inputs, LayerShape};
use sowstone_search::eval::network::{Family, Network, NetworkShape};

use super::counts::{self, Counts};
use super::evaluation::ConnectTerms;
use super::quad::Quad;
use super::rules::{Connect, ConnectPosition};

/// The free cells of a column that are seen, in each of the planes of [`planes`].
const WINDOWS: [u32; PLANES] = [5, 4, 4, 4];
const PLANES: usize = 4;
/// The top stones of a column that are seen.
const STONES: u32 = 4;
/// The free cells of a column are counted up to this, and beyond it only their parity is kept.
const ROOMS: u32 = 10;
/// Columns differ by their distance from the nearer side, up to this.
const PLACES: u32 = 4;
/// The first row of each plane's input, then that of the stones', and then the end.
const FIRST_ROWS: [u32; PLANES + 2] = {
    let (mut firsts, mut plane) = ([0; _], 0);
    while plane < PLANES {
        firsts[plane + 1] = firsts[plane] + (2 << (2 * WINDOWS[plane]));
        plane += 1;
    }
    firsts[PLANES + 1] = firsts[PLANES] + ((PLACES * ROOMS) << (STONES + 1));
    firsts
};
const BOARD_CHOICES: u16 = 64;
const STAGES: u32 = 4;
const SHAPE: LayerShape = LayerShape {
    phases: 4 * STAGES as usize,
    ..LayerShape::plain(FIRST_ROWS[PLANES + 1] as usize + 3 * BOARD_CHOICES as usize, 128)
};
const FORMER_SHAPE: NetworkShape = NetworkShape::Layers(layers_of(counts::ROWS, 64));

static ANY_SIZE: Family = family!("connect", SHAPE).formerly(FORMER_SHAPE);

#[derive(Clone)]
pub struct ConnectInputs<B> {
    terms: ConnectTerms<B>,
    counts: Counts<B>,
    is_counted: bool,
}

impl<B: Bits> InputFeatures<Connect<B>> for ConnectInputs<B> {
    fn new(game: &Connect<B>) -> Self {
        Self { terms: ConnectTerms::new(game), counts: Counts::new(game), is_counted: false }
    }

    fn family(&self) -> Option<&'static Family> {
        Some(&ANY_SIZE)
    }

    fn for_network(self, network: &Network) -> Self {
        Self { is_counted: network.has(FORMER_SHAPE), ..self }
    }

    #[inline(always)]
    fn layer_inputs(&self, game: &Connect<B>, position: &ConnectPosition<B>, inputs: &mut Inputs) {
        if self.is_counted {
            return self.counts.write(game, position, inputs);
        }
        let (Size { width, height }, left) = (game.size(), game.empty(position).count());
        // The parity of the free cells decides who runs out of waiting moves.
        let phase = 4 * (left / 14).min(STAGES - 1) + 2 * u32::from(game.goal() > 4) + left % 2;
        let mut inputs = inputs.begin(phase, 0);
        let centrality = self.terms.centrality_lead(position) / 2 + i32::from(BOARD_CHOICES) / 2;
        let kind = 4 * width.saturating_sub(3) + game.goal().clamp(3, 6) - 3;
        inputs.add([left as u16 / 2, centrality.max(0) as u16, kind as u16], BOARD_CHOICES);

        let own = planes(game, position, position.own, position.own_threats);
        let other = planes(game, position, position.other, position.other_threats);
        let mut tops = game.column_tops(position);
        for column in 0..width {
            let (top, bottom) = (tops.lowest(), game.cell(column, 0));
            let (stones, room) = (top - bottom, bottom + height - top);
            let (mut rows, own, other) = ([0; PLANES + 1], own.windows(top), other.windows(top));
            for plane in 0..PLANES {
                let seen = (1 << room.min(WINDOWS[plane])) - 1;
                let both = (own[plane] & seen) << WINDOWS[plane] | other[plane] & seen;
                rows[plane] = FIRST_ROWS[plane] + 2 * both + room % 2;
            }
            let (seen, place) =
                (stones.min(STONES), column.min(width - 1 - column).min(PLACES - 1));
            let kind = place * ROOMS + room.min(ROOMS - 2 + room % 2);
            let pile = 1 << seen | window(position.own, top - seen, seen);
            rows[PLANES] = FIRST_ROWS[PLANES] + (kind << (STONES + 1) | pile);
            inputs.add_shared(rows.map(|row| row as u16));
            tops = tops.without_lowest();
        }
        inputs.end_shared(FIRST_ROWS[PLANES + 1] as u16);
    }
}

/// The cells that would complete a line for the side with these `stones`: at once, with any one more
/// stone, with the playable cells, and with the cells above those.
#[inline(always)]
fn planes<B: Bits>(
    game: &Connect<B>,
    position: &ConnectPosition<B>,
    stones: B,
    threats: B,
) -> Quad<B> {
    let (finder, empty, playable) = (&game.finder, game.empty(position), game.playable(position));
    Quad::of([
        threats,
        finder.lacking_two(stones, empty),
        finder.completions(stones | playable),
        finder.completions(stones | (playable << 1 & empty)),
    ])
}

/// So many `cells` of a bitboard, from the cell `first` up.
#[inline(always)]
fn window<B: Bits>(set: B, first: u32, cells: u32) -> u32 {
    (set >> first).word(0) as u32 & ((1 << cells) - 1)
}
