//! UTF-16, which is what PowerShell makes of redirected output, read as UTF-8 while it arrives.

use std::io::{self, BufRead, BufReader, Cursor, Read};

/// `source` as it is, unless it begins with a UTF-16 byte order mark. This waits for its first bytes.
pub(crate) fn as_utf8(source: impl Read + 'static) -> io::Result<Box<dyn BufRead>> {
    let mut input = BufReader::with_capacity(1 << 16, source);
    let unit = match input.fill_buf()? {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return Ok(Box::new(input)),
    };
    let (undecoded, decoded) = Default::default();
    Ok(Box::new(BufReader::with_capacity(1 << 16, Utf16 { input, unit, undecoded, decoded })))
}

struct Utf16<R> {
    input: R,
    unit: fn([u8; 2]) -> u16,
    /// The start of a character whose rest has not come yet.
    undecoded: Vec<u8>,
    decoded: Cursor<String>,
}

impl<R: BufRead> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.fill_buf()?.is_empty() {
            let chunk = self.input.fill_buf()?;
            let length = chunk.len();
            if length == 0 {
                return Ok(0);
            }
            self.undecoded.extend_from_slice(chunk);
            self.input.consume(length);
            let mut units =
                Vec::from_iter(self.undecoded.as_chunks().0.iter().copied().map(self.unit));
            units.pop_if(|first_half| (0xd800..0xdc00).contains(first_half));
            self.undecoded.drain(..2 * units.len());
            self.decoded = Cursor::new(String::from_utf16_lossy(&units));
        }
        self.decoded.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_does_not_depend_on_how_the_bytes_arrive() {
        let text = "\u{feff}é 𝄞\n";
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes = Vec::from_iter(text.encode_utf16().flat_map(unit));
            for cut in 2..bytes.len() {
                let [head, rest] =
                    [&bytes[..cut], &bytes[cut..]].map(|part| Cursor::new(part.to_vec()));
                assert_eq!(io::read_to_string(as_utf8(head.chain(rest)).unwrap()).unwrap(), text);
            }
        }
    }
}
