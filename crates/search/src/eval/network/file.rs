//! A network as a file: one line of text, the weights, and a checksum.
//!
//! The line is `sowstone-network FORMAT FAMILY`, and then `patterns PAGES` or `layers ROWS WIDTH`.
//! All numbers after it are little-endian. Patterns are i16. Layers are the rows as i16, and for
//! each phase the units' weights as i8, and their biases, outputs and the output's bias as i32.

use std::array::from_fn;

use sowstone_core::hash::checksum;
use sowstone_core::text::number;
use thiserror::Error;

use super::layers::{BLOCK, Block, Head, Layers, MOST_BLOCKS, PHASES, UNITS};
use super::{Body, Network, PAGE};

pub const MAGIC: &str = "sowstone-network";
const FORMAT: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Error)]
pub enum BadNetwork {
    #[error("it is no network")]
    Foreign,
    #[error("it has format {0}, and this version reads {FORMAT}")]
    Format(u32),
    #[error("the network is damaged: copy it again, as a binary file")]
    Damaged,
}

impl Network {
    pub fn parse(bytes: &[u8]) -> Result<Self, BadNetwork> {
        let rest = bytes.strip_prefix(MAGIC.as_bytes()).ok_or(BadNetwork::Foreign)?;
        let line = rest.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let words = Vec::from_iter(str::from_utf8(line).unwrap_or_default().split_whitespace());
        match words.first().and_then(|format| number(format)) {
            Some(FORMAT) => Self::read(bytes, MAGIC.len() + line.len() + 1, &words[1..]),
            Some(format) => return Err(BadNetwork::Format(format)),
            None => None,
        }
        .ok_or(BadNetwork::Damaged)
    }

    fn read(bytes: &[u8], start: usize, words: &[&str]) -> Option<Self> {
        let (contents, &sum) = bytes.split_last_chunk()?;
        let rest =
            contents.get(start..).filter(|_| checksum(contents) == u64::from_le_bytes(sum))?;
        let size = |word| number::<u16>(word).map(usize::from);
        let body = match *words {
            [_, "layers", rows, width] => Body::Layers(layers(rest, size(rows)?, size(width)?)?),
            [_, "patterns", pages] if size(pages)?.checked_mul(2 * PAGE)? == rest.len() => {
                Body::Patterns(rest.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect())
            }
            _ => return None,
        };
        Some(Self { family: words[0].into(), body })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = format!("{MAGIC} {FORMAT} {} ", self.family).into_bytes();
        match &self.body {
            Body::Layers(layers) => write_layers(layers, &mut bytes),
            Body::Patterns(entries) => {
                bytes.extend(format!("patterns {}\n", entries.len() / PAGE).bytes());
                bytes.extend(entries.iter().flat_map(|entry| entry.to_le_bytes()));
            }
        }
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }
}

fn layers(bytes: &[u8], rows: usize, width: usize) -> Option<Layers> {
    let (blocks, mut rest) = (width / BLOCK, Numbers(bytes));
    let is_whole = (1..=MOST_BLOCKS).contains(&blocks)
        && width == blocks * BLOCK
        && bytes.len() == 2 * rows * width + PHASES * (UNITS * (width + 8) + 4);
    is_whole.then(|| Layers {
        rows: (0..rows * blocks).map(|_| Block(rest.take(i16::from_le_bytes))).collect(),
        heads: from_fn(|_| {
            let weights = (0..blocks).map(|_| from_fn(|_| Block(rest.take(i8::from_le_bytes))));
            Head::new(
                weights.collect(),
                rest.take(i32::from_le_bytes),
                rest.take(i32::from_le_bytes),
                rest.take::<_, 1, _>(i32::from_le_bytes)[0],
            )
        }),
    })
}

fn write_layers(layers: &Layers, bytes: &mut Vec<u8>) {
    let (rows, width) = (layers.rows.len() / layers.blocks(), layers.blocks() * BLOCK);
    bytes.extend(format!("layers {rows} {width}\n").bytes());
    bytes.extend(layers.rows.iter().flat_map(|block| block.0).flat_map(i16::to_le_bytes));
    for head in &layers.heads {
        let weights = head.weights.iter().flatten().flat_map(|block| block.0);
        bytes.extend(weights.flat_map(i8::to_le_bytes));
        let numbers = head.biases.into_iter().chain(head.outputs).chain([head.output_bias]);
        bytes.extend(numbers.flat_map(i32::to_le_bytes));
    }
}

/// The bytes that are left to read. Their length has been checked.
struct Numbers<'a>(&'a [u8]);

impl Numbers<'_> {
    fn take<T, const COUNT: usize, const SIZE: usize>(
        &mut self,
        convert: fn([u8; SIZE]) -> T,
    ) -> [T; COUNT] {
        let taken;
        (taken, self.0) = self.0.split_at(COUNT * SIZE);
        from_fn(|at| convert(taken.as_chunks().0[at]))
    }
}
