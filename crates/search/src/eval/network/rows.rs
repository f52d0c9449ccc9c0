//! The weights of a network's first layer. Inference spends most of its time waiting for them to reach
//! the cache, so they are kept as bytes if they all fit.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::layers::{BLOCK, Block, Line};

/// The blocks of all rows, in row-major order.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Rows {
    Narrow(NarrowRows),
    Wide(Vec<Line<Block>>),
}

impl Rows {
    pub fn of(blocks: impl ExactSizeIterator<Item = Block> + Clone) -> Self {
        if blocks.clone().flatten().any(|weight| i8::try_from(weight).is_err()) {
            return Self::Wide(blocks.map(Line).collect());
        }
        let count = blocks.len();
        let mut lines = vec![TwoBlocks::zeroed(); count.div_ceil(2)];
        for (narrow, block) in cast_slice_mut(&mut lines).iter_mut().zip(blocks) {
            *narrow = block.map(|weight| weight as i8);
        }
        Self::Narrow(NarrowRows { lines, count })
    }

    pub fn to_blocks(&self) -> Vec<Block> {
        match self {
            Self::Narrow(rows) => rows.blocks().iter().map(StoredBlock::widened).collect(),
            Self::Wide(blocks) => blocks.iter().map(StoredBlock::widened).collect(),
        }
    }
}

type TwoBlocks = Line<[[i8; BLOCK]; 2]>;

// SAFETY: its 64 bytes fill the line without padding, and any bits make an `i8`.
unsafe impl Zeroable for TwoBlocks {}
// SAFETY: as above.
unsafe impl Pod for TwoBlocks {}

/// It starts at a cache line, so that a row touches as few lines as it can.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct NarrowRows {
    lines: Vec<TwoBlocks>,
    count: usize,
}

impl NarrowRows {
    #[inline(always)]
    pub(super) fn blocks(&self) -> &[[i8; BLOCK]] {
        &cast_slice(&self.lines)[..self.count]
    }
}

pub(super) trait StoredBlock {
    fn widened(&self) -> Block;
}

impl StoredBlock for Line<Block> {
    #[inline(always)]
    fn widened(&self) -> Block {
        self.0
    }
}

impl StoredBlock for [i8; BLOCK] {
    #[inline(always)]
    fn widened(&self) -> Block {
        let mut block = [0; BLOCK];
        for at in 0..BLOCK {
            block[at] = self[at].into();
        }
        block
    }
}
