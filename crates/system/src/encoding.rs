//! Decodes input as UTF-8, or as UTF-16 with a byte order mark, which is what PowerShell writes for
//! redirected output.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use thiserror::Error;

const BUFFER_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Error)]
#[error("it is not text in UTF-8; save it as that")]
pub struct NotText;

/// `source` as UTF-8, without a byte order mark. This blocks until its first bytes arrive.
pub fn as_utf8<'a>(source: impl Read + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    let mut input = BufReader::with_capacity(BUFFER_BYTES, source);
    // ASCII bypasses the decoder, which waits for three bytes to detect a byte order mark. A user
    // who types `d` and Enter sends only two.
    if input.fill_buf()?.first().is_none_or(u8::is_ascii) {
        return Ok(Box::new(input));
    }
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, decoder)))
}

/// The text of a whole file, with LF for every line ending.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let text = as_utf8(Cursor::new(bytes)).and_then(io::read_to_string).ok();
    // UTF-16 without its mark reads as UTF-8 that is full of NULs.
    let text = text.filter(|text| !text.contains('\0')).ok_or(NotText)?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_does_not_depend_on_how_the_bytes_arrive() {
        let marked = "\u{feff}é 𝄞\n";
        let wide = |unit: fn(u16) -> [u8; 2]| Vec::from_iter(marked.encode_utf16().flat_map(unit));
        for bytes in [wide(u16::to_le_bytes), wide(u16::to_be_bytes), marked.into()] {
            for cut in 1..bytes.len() {
                let input = as_utf8(bytes[..cut].chain(&bytes[cut..])).unwrap();
                assert_eq!(io::read_to_string(input).unwrap(), "é 𝄞\n");
            }
        }
    }

    #[test]
    fn a_short_first_line_is_read_without_waiting_for_more() {
        struct Silence;
        impl Read for Silence {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(io::ErrorKind::TimedOut.into())
            }
        }
        let mut lines = as_utf8(b"d\n".chain(Silence)).unwrap().lines();
        assert_eq!(lines.next().unwrap().unwrap(), "d");
    }
}
