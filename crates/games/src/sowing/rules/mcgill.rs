//! Bohnenspiel under the rules of McGill University's course, which Yang's agent played.
//!
//! Each side may skip twice a game, but not straight after the other side's skip. Repetition does
//! not end the game; 402 plies do.

use sowstone_core::game::{
    Effect, Game, IllegalMove, Outcome, PositionError, Scene, Side, Stores, TensorLayout,
};
use sowstone_core::hash;
use sowstone_core::text::number;

use super::{Bohnenspiel, Pit, Pits, Sowing, SowingGame, Spreads, scene};

const PLAIN: Sowing<Bohnenspiel> = Sowing(Bohnenspiel);
const SKIPS: u8 = 2;
const LAST_PLY: u16 = 402;

/// Bohnenspiel under the rules of McGill University's course, in which a side may skip twice.
#[derive(Clone)]
pub struct McGill;

/// The pits, the skips that are left, and the plies that have been played.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct McGillPosition {
    pits: Pits,
    /// The skips left to the side to move, and to the other side.
    own_skips: u8,
    other_skips: u8,
    after_skip: bool,
    ply: u16,
}

/// A move under the McGill rules.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum McGillMove {
    /// Sows this pit.
    Sow(Pit),
    /// Passes the turn.
    Skip,
}

impl McGillPosition {
    /// The rows and the stores.
    #[inline(always)]
    pub fn pits(&self) -> &Pits {
        &self.pits
    }

    /// Whether the side to move may skip.
    #[inline(always)]
    pub fn may_skip(&self) -> bool {
        self.own_skips > 0 && !self.after_skip
    }

    #[inline(always)]
    fn final_stores(&self) -> Option<Stores> {
        if self.pits.own.is_empty() && !self.may_skip() {
            return Some(self.pits.swept());
        }
        (self.ply >= LAST_PLY).then(|| self.pits.stores())
    }

    /// Turns the mover's and the other side's counts into South's and North's, or back.
    fn reorder(mover: Side, [first, second]: [u8; 2]) -> [u8; 2] {
        if mover == Side::First { [first, second] } else { [second, first] }
    }

    /// The skips left to South and to North.
    #[inline(always)]
    pub fn skips(&self) -> [u8; 2] {
        Self::reorder(self.pits.mover, [self.own_skips, self.other_skips])
    }
}

impl SowingGame for McGill {
    #[inline(always)]
    fn pits(position: &McGillPosition) -> &Pits {
        &position.pits
    }

    #[inline(always)]
    fn total_seeds(&self) -> u32 {
        PLAIN.total_seeds()
    }

    #[inline(always)]
    fn spreads() -> &'static Spreads {
        Sowing::<Bohnenspiel>::spreads()
    }
}

impl Game for McGill {
    type Position = McGillPosition;
    type Move = McGillMove;

    fn spec(&self) -> String {
        "bohnenspiel-mcgill".into()
    }

    fn start(&self) -> McGillPosition {
        McGillPosition {
            pits: PLAIN.start(),
            own_skips: SKIPS,
            other_skips: SKIPS,
            after_skip: false,
            ply: 0,
        }
    }

    #[inline(always)]
    fn side_to_move(&self, position: &McGillPosition) -> Side {
        position.pits.mover
    }

    #[inline(always)]
    fn outcome(&self, position: &McGillPosition) -> Option<Outcome> {
        position.final_stores().map(Stores::outcome)
    }

    #[inline(always)]
    fn moves(&self, position: &McGillPosition) -> impl Iterator<Item = McGillMove> {
        let (mut pits, mut skip) = (position.pits.own.filled(), position.may_skip());
        std::iter::from_fn(move || match pits.next() {
            Some(pit) => Some(McGillMove::Sow(pit)),
            None => std::mem::take(&mut skip).then_some(McGillMove::Skip),
        })
    }

    #[inline(always)]
    fn move_count(&self, position: &McGillPosition) -> usize {
        PLAIN.move_count(&position.pits) + usize::from(position.may_skip())
    }

    #[inline(always)]
    fn play(&self, position: &McGillPosition, legal: McGillMove) -> McGillPosition {
        let skipped = legal == McGillMove::Skip;
        McGillPosition {
            pits: match legal {
                McGillMove::Sow(pit) => PLAIN.play(&position.pits, pit),
                McGillMove::Skip => position.pits.passed(),
            },
            own_skips: position.other_skips,
            other_skips: position.own_skips - u8::from(skipped),
            after_skip: skipped,
            ply: position.ply + 1,
        }
    }

    #[inline(always)]
    fn key(&self, position: &McGillPosition) -> u64 {
        let skips =
            position.own_skips << 3 | position.other_skips << 1 | u8::from(position.after_skip);
        PLAIN.key(&position.pits) ^ hash::mix(u64::from(position.ply) << 8 | u64::from(skips))
    }

    fn stores(&self, position: &McGillPosition, _: bool) -> Option<Stores> {
        Some(position.final_stores().unwrap_or(position.pits.stores()))
    }

    fn parse_position(&self, fen: &str) -> Result<McGillPosition, PositionError> {
        const MALFORMED: PositionError = PositionError::Notation {
            expected: "that of bohnenspiel, then South's and North's skips left (0 to 2), 1 after a \
                       skip or else 0, and the plies played (0 to 402), as in ...-S-2-2-0-0",
        };
        let fields: Vec<&str> = fen.rsplitn(5, '-').collect();
        let [ply, after_skip @ ("0" | "1"), north, south, pits] = fields[..] else {
            return Err(MALFORMED);
        };
        let (Some(south @ 0..=SKIPS), Some(north @ 0..=SKIPS), Some(ply @ 0..=LAST_PLY)) =
            (number(south), number(north), number(ply))
        else {
            return Err(MALFORMED);
        };
        let (pits, after_skip) = (PLAIN.parse_position(pits)?, after_skip == "1");
        let [own_skips, other_skips] = McGillPosition::reorder(pits.mover, [south, north]);
        if (ply % 2 == 0) != (pits.mover == Side::First) {
            return Err(PositionError::Impossible("South moves after an even number of plies"));
        }
        if after_skip && other_skips == SKIPS {
            return Err(PositionError::Impossible(
                "a side that has just skipped has one skip at most",
            ));
        }
        Ok(McGillPosition { pits, own_skips, other_skips, after_skip, ply })
    }

    fn format_position(&self, position: &McGillPosition) -> String {
        let ([south, north], after_skip) = (position.skips(), u8::from(position.after_skip));
        let pits = PLAIN.format_position(&position.pits);
        format!("{pits}-{south}-{north}-{after_skip}-{}", position.ply)
    }

    fn parse_move(&self, position: &McGillPosition, text: &str) -> Result<McGillMove, IllegalMove> {
        match text.eq_ignore_ascii_case("skip") {
            false => PLAIN.parse_move(&position.pits, text).map(McGillMove::Sow),
            true if position.may_skip() => Ok(McGillMove::Skip),
            true if position.own_skips == 0 => Err(IllegalMove::NoSkipLeft),
            true => Err(IllegalMove::SkipAfterSkip),
        }
    }

    fn format_move(&self, position: &McGillPosition, legal: McGillMove) -> String {
        match legal {
            McGillMove::Sow(pit) => PLAIN.format_move(&position.pits, pit),
            McGillMove::Skip => "skip".into(),
        }
    }

    fn is_run_of_moves(&self, word: &str) -> bool {
        PLAIN.is_run_of_moves(word)
    }

    fn diagram(&self, position: &McGillPosition) -> String {
        let ([south, north], board) = (position.skips(), PLAIN.diagram(&position.pits));
        format!(
            "{board}\nskips left: South {south}, North {north}; ply {} of {LAST_PLY}",
            position.ply
        )
    }

    fn scene(&self, position: &McGillPosition) -> Option<Scene> {
        Some(scene::scene(&position.pits, Some(position.skips())))
    }

    fn effects(&self, position: &McGillPosition, legal: McGillMove) -> Vec<Effect> {
        match legal {
            McGillMove::Sow(pit) => PLAIN.effects(&position.pits, pit),
            McGillMove::Skip => Vec::new(),
        }
    }

    fn tensor_layout(&self) -> Option<TensorLayout> {
        Some(TensorLayout { actions: 7, shape: vec![18], highest: LAST_PLY as i16 })
    }

    fn action_index(&self, legal: McGillMove) -> usize {
        match legal {
            McGillMove::Sow(pit) => PLAIN.action_index(pit),
            McGillMove::Skip => Pit::ALL.len(),
        }
    }

    /// Bohnenspiel's observation, and then the four numbers of the `fen`, the viewer's skips first.
    fn write_observation(&self, position: &McGillPosition, side: Side, out: &mut [i16]) {
        let (pits, rest) = out.split_at_mut(14);
        PLAIN.write_observation(&position.pits, side, pits);
        let [own, other] = McGillPosition::reorder(side, position.skips()).map(i16::from);
        rest.copy_from_slice(&[own, other, position.after_skip.into(), position.ply as i16]);
    }
}
