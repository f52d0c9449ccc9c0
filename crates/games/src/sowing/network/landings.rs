//! Inputs that see each pit together with the pit in which its last seed would land.
//!
//! A pit means something else in a full row than in a sparse one, so the weights are bucketed by the
//! seeds in both rows. That costs memory, but no more additions.

use sowstone_search::eval::network::layers::{InputWriter, LayerShape};

use crate::sowing::rules::{Pit, Pits, Spreads};

/// The buckets of one row.
const BUCKETS: usize = 4;
/// The kinds of pit that a last seed can land in.
const KINDS: u32 = 4;
/// The weight rows for one number of seeds in a pit.
const PER_COUNT: u32 = Pit::ALL.len() as u32 * KINDS;
const MOST_IN_PIT: u32 = 23;
const STEP_CHOICES: u32 = 32;

pub struct Landings {
    /// The seeds in a row that one bucket spans.
    span: u32,
    /// The kind of a pit, by its seeds.
    kinds: [u8; 128],
    /// The first weight row, by the bucket of a row and that of the row that faces it.
    firsts: [[u32; BUCKETS]; BUCKETS],
    /// The weight rows for the pits of one side.
    per_side: u32,
    /// The values of the two inputs that follow the pits.
    seed_choices: u32,
    need_choices: u32,
    variants: u32,
}

impl Landings {
    /// `kinds` is for pits of 0, 1, 2 and more seeds. Its last entry goes for all larger pits.
    pub(super) const fn new(total_seeds: u32, kinds: &[u8], variants: u32) -> Self {
        let mut all = Self {
            span: total_seeds / 8,
            kinds: [kinds[kinds.len() - 1]; _],
            firsts: [[0; _]; _],
            per_side: 0,
            seed_choices: total_seeds * 2 / 3,
            need_choices: total_seeds / 2 + 2,
            variants,
        };
        all.kinds.split_at_mut(kinds.len()).0.copy_from_slice(kinds);
        let mut at = 0;
        while at < BUCKETS * BUCKETS {
            all.firsts[at / BUCKETS][at % BUCKETS] = all.per_side;
            // No pit has more seeds than its row.
            let fullest = (at / BUCKETS + 1) as u32 * all.span + 1;
            let most = if fullest < MOST_IN_PIT { fullest } else { MOST_IN_PIT };
            all.per_side += STEP_CHOICES + (most + 1) * PER_COUNT;
            at += 1;
        }
        assert!(BUCKETS as u32 * all.span >= MOST_IN_PIT);
        all
    }

    pub(super) const fn shape(&self) -> LayerShape {
        let rest = self.seed_choices.pow(2) + self.variants * self.need_choices.pow(2);
        LayerShape::plain((2 * self.per_side + rest) as usize, 128)
    }

    #[inline(always)]
    fn bucket(&self, seeds: u32) -> usize {
        ((seeds.saturating_sub(2) / self.span) as usize).min(BUCKETS - 1)
    }

    /// `needs` are the seeds that each side lacks to win.
    #[inline(always)]
    pub(super) fn write(
        &self,
        (pits, spreads): (&Pits, &Spreads),
        needs: [u16; 2],
        variant: u16,
        inputs: &mut InputWriter,
    ) {
        let (rows, places) = ([pits.own, pits.other], pits.places());
        // `map` would not be inlined here.
        let seeds = [pits.own.seeds(), pits.other.seeds()];
        let buckets = [self.bucket(seeds[0]), self.bucket(seeds[1])];
        for (side, row) in rows.into_iter().enumerate() {
            let first = side as u32 * self.per_side + self.firsts[buckets[side]][buckets[1 - side]];
            inputs.add_shared([(first + row.spare_steps().min(STEP_CHOICES - 1)) as u16]);
            for pit in Pit::ALL {
                let (count, target) = spreads.source_and_target(&places, side == 1, pit);
                let kind = u32::from(self.kinds[usize::from(target) % 128]);
                let own = u32::from(count).min(MOST_IN_PIT) * PER_COUNT + pit.index() * KINDS;
                inputs.add_shared([(first + STEP_CHOICES + own + kind) as u16]);
            }
        }
        inputs.end_shared(2 * self.per_side as u16);
        let pair = |[own, other]: [u32; 2], choices: u32| {
            (own.min(choices - 1) * choices + other.min(choices - 1)) as u16
        };
        inputs.add([pair(seeds, self.seed_choices)], self.seed_choices.pow(2) as u16);
        let per_variant = self.need_choices.pow(2) as u16;
        let needs = variant * per_variant + pair(needs.map(u32::from), self.need_choices);
        inputs.add([needs], self.variants as u16 * per_variant);
    }
}
