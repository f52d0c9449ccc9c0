//! Splits a stream of any bytes into lines, in bounded memory.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};
use std::path::Path;

use super::text;

#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Line {
    /// Without its line ending. Bytes that are not UTF-8 are replaced.
    pub(crate) text: String,
    /// Whether the line was too long, so that `text` is only its start.
    pub(crate) cut: bool,
}

pub(crate) struct Lines {
    longest: usize,
    partial: Vec<u8>,
    cut: bool,
    ready: VecDeque<Line>,
}

impl Lines {
    pub(crate) fn new(longest: usize) -> Self {
        Self { longest, partial: Vec::new(), cut: false, ready: VecDeque::new() }
    }

    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let content = piece.strip_suffix(b"\n").unwrap_or(piece);
            // One byte more than the limit, for a carriage return.
            let room = self.longest + 1 - self.partial.len();
            self.cut |= content.len() > room;
            self.partial.extend_from_slice(&content[..content.len().min(room)]);
            if content.len() < piece.len() {
                self.end_line();
            }
        }
    }

    /// Drops the blank lines that wait first, and tells whether nothing else does.
    pub(crate) fn is_blank(&mut self) -> bool {
        while self.ready.front().is_some_and(|line| line.text.trim().is_empty()) {
            self.ready.pop_front();
        }
        self.ready.is_empty()
    }

    /// Ends the stream, whose last line needs no line ending.
    pub(crate) fn finish(&mut self) {
        if !self.partial.is_empty() {
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        let bytes = self.partial.strip_suffix(b"\r").unwrap_or(&self.partial);
        let cut = std::mem::take(&mut self.cut) || bytes.len() > self.longest;
        self.ready.push_back(Line { text: String::from_utf8_lossy(bytes).into_owned(), cut });
        self.partial.clear();
    }
}

/// Gives the lines that are complete so far.
impl Iterator for Lines {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        self.ready.pop_front()
    }
}

/// A file, or for `-` the standard input, as UTF-8.
pub(crate) fn open_input(path: &Path) -> io::Result<Box<dyn BufRead>> {
    if path == Path::new("-") { as_utf8(io::stdin()) } else { as_utf8(File::open(path)?) }
}

/// PowerShell turns redirected output into UTF-16 with a byte order mark. That is read whole.
pub(crate) fn as_utf8(source: impl Read + 'static) -> io::Result<Box<dyn BufRead>> {
    let mut input = BufReader::with_capacity(1 << 16, source);
    if !matches!(input.fill_buf()?, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return Ok(Box::new(input));
    }
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    Ok(Box::new(Cursor::new(text::decode(&bytes).map_err(io::Error::other)?)))
}

/// The lines of a file or a pipe, as they arrive.
pub(crate) fn read_lines(
    mut input: impl Read,
    longest: usize,
) -> impl Iterator<Item = io::Result<Line>> {
    let (mut lines, mut ended, mut after_return) = (Lines::new(longest), false, false);
    let mut next = move || loop {
        let ready = lines.next();
        if ready.is_some() || ended {
            return Ok(ready);
        }
        let mut chunk = vec![0; 8192];
        match input.read(&mut chunk) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            read => chunk.truncate(read?),
        }
        ended = chunk.is_empty();
        // A carriage return ends a line too, as on old Macs, and then a line feed ends no other.
        chunk.retain(|&byte| {
            !(std::mem::replace(&mut after_return, byte == b'\r') && byte == b'\n')
        });
        chunk.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        if ended { lines.finish() } else { lines.feed(&chunk) }
    };
    std::iter::from_fn(move || next().transpose())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_may_have_any_line_ending() {
        let lines = read_lines(b"a\rb\r".chain(&b"\n\r\nc\n"[..]), 9);
        assert_eq!(Vec::from_iter(lines.map(|line| line.unwrap().text)), ["a", "b", "", "c"]);
    }

    #[test]
    fn lines_do_not_depend_on_how_the_bytes_arrive() {
        let stream = b"1234\r\n\n12345\n123456789\n\xff";
        for size in 1..=stream.len() {
            let mut lines = Lines::new(4);
            stream.chunks(size).for_each(|chunk| lines.feed(chunk));
            lines.finish();
            let found: Vec<_> = lines.map(|line| (!line.cut).then_some(line.text)).collect();
            let whole = |text: &str| Some(text.to_owned());
            assert_eq!(found, [whole("1234"), whole(""), None, None, whole("\u{fffd}")]);
        }
    }
}
