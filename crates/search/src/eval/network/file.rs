//! A network as a file: one line of text, the weights, and a checksum.
//!
//! The line is `sowstone-network FORMAT FAMILY`, and then `patterns PAGES` or
//! `layers ROWS WIDTH ACCUMULATORS SHIFT PHASES OUTPUTS BYTES`. All numbers after it are
//! little-endian. Patterns are i16. Layers are the rows, with `BYTES` bytes a weight, and for each
//! phase the units' weights as i8, and as i32 their biases and each output's weights and bias.
//! Format 1 ends the line after `WIDTH`, and means `1 0 4 1 2` by that.

use std::array::from_fn;

use sowstone_core::hash::checksum;
use sowstone_core::text::number;
use thiserror::Error;

use super::layers::{BLOCK, Head, LayerShape, Layers, Line, Output, RUN, Rows, UNITS};
use super::{Body, Network, PAGE};

pub const MAGIC: &str = "sowstone-network";
const FORMAT: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Error)]
pub enum BadNetwork {
    #[error("it is no network")]
    Foreign,
    #[error("it has format {0}, and this version reads formats up to {FORMAT}")]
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
            Some(1..=FORMAT) => Self::read(bytes, MAGIC.len() + line.len() + 1, &words),
            Some(format) => return Err(BadNetwork::Format(format)),
            None => None,
        }
        .ok_or(BadNetwork::Damaged)
    }

    fn read(bytes: &[u8], start: usize, words: &[&str]) -> Option<Self> {
        let (contents, &sum) = bytes.split_last_chunk()?;
        let rest =
            contents.get(start..).filter(|_| checksum(contents) == u64::from_le_bytes(sum))?;
        let ([format, family, kind], sizes) = words.split_first_chunk()?;
        let sizes = sizes.iter().map(|word| number::<u16>(word).map(usize::from));
        let body = match (*format, *kind, &*sizes.collect::<Option<Vec<_>>>()?) {
            ("1", "layers", &[rows, width]) => layers(rest, LayerShape::plain(rows, width), 2)?,
            ("2", "layers", &[rows, width, accumulators, shift, phases, outputs, size]) => {
                let shift = shift as u32;
                layers(
                    rest,
                    LayerShape { rows, width, accumulators, shift, phases, outputs },
                    size,
                )?
            }
            (_, "patterns", &[pages]) if pages.checked_mul(2 * PAGE)? == rest.len() => {
                Body::Patterns(rest.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect())
            }
            _ => return None,
        };
        Some(Self { family: (*family).into(), body })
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

/// `size` is the bytes of a weight in a row.
fn layers(bytes: &[u8], shape: LayerShape, size: usize) -> Option<Body> {
    let LayerShape { rows, width, phases, outputs, .. } =
        Some(shape).filter(|shape| shape.is_possible() && size <= 2)?;
    let head_bytes = UNITS * (shape.activations() + 4) + outputs * 4 * (UNITS + 1);
    if size == 0 || bytes.len() != size * rows * width + phases * head_bytes {
        return None;
    }
    let (rows, rest) = bytes.split_at(size * rows * width);
    let rows = Rows::of(rows.chunks(size * BLOCK).map(|block| match size {
        1 => Numbers(block).take(|byte| i8::from_le_bytes(byte).into()),
        _ => Numbers(block).take(i16::from_le_bytes),
    }));
    let mut rest = Numbers(rest);
    let head = |_| {
        let runs = 0..shape.activations() / RUN;
        let weights = runs.map(|_| from_fn(|_| Line(rest.take(i8::from_le_bytes)))).collect();
        let biases = rest.take(i32::from_le_bytes);
        let output = |_| {
            let (weights, [bias]) = (rest.take(i32::from_le_bytes), rest.take(i32::from_le_bytes));
            Output { weights, bias }
        };
        Head::new(weights, biases, (0..outputs).map(output))
    };
    Some(Body::Layers(Layers { shape, rows, heads: (0..phases).map(head).collect() }))
}

fn write_layers(layers: &Layers, bytes: &mut Vec<u8>) {
    let LayerShape { rows, width, accumulators, shift, phases, outputs } = layers.shape;
    let weights = layers.rows.to_blocks().into_iter().flatten();
    let size = if matches!(layers.rows, Rows::Narrow(_)) { 1 } else { 2 };
    let line = format!("layers {rows} {width} {accumulators} {shift} {phases} {outputs} {size}\n");
    bytes.extend(line.bytes());
    bytes.extend(weights.flat_map(|weight| weight.to_le_bytes().into_iter().take(size)));
    for head in &layers.heads {
        let weights = head.weights.iter().flatten().flat_map(|run| run.0);
        bytes.extend(weights.flat_map(i8::to_le_bytes));
        let outputs = head.outputs[..outputs].iter();
        let outputs = outputs.flat_map(|output| output.weights.into_iter().chain([output.bias]));
        bytes.extend(head.biases.into_iter().chain(outputs).flat_map(i32::to_le_bytes));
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
