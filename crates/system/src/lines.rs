//! Splits a stream of any bytes into lines, in bounded memory.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Line {
    /// Without its line ending. Bytes that are not UTF-8 are replaced.
    pub text: String,
    /// Whether the line was too long, so that `text` is only its start.
    pub cut: bool,
}

impl Line {
    /// Why the line cannot be a command or a position, whatever it says: it has NULs, or is too
    /// long.
    pub fn flaw(&self) -> Option<&'static str> {
        let is_wide = self.text.contains('\0');
        let flaw = is_wide.then_some("the line is not text in UTF-8; save it as that");
        flaw.or(self.cut.then_some("the line is longer than 1 MiB"))
    }
}

pub struct Lines {
    longest: usize,
    partial: Vec<u8>,
    cut: bool,
    ready: VecDeque<Line>,
}

impl Lines {
    pub fn new(longest: usize) -> Self {
        Self { longest, partial: Vec::new(), cut: false, ready: VecDeque::new() }
    }

    pub fn feed(&mut self, bytes: &[u8]) {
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

    /// Drops the blank lines at the front of the queue, and returns whether the queue is then
    /// empty.
    pub fn is_blank(&mut self) -> bool {
        while self.ready.front().is_some_and(|line| line.text.trim().is_empty()) {
            self.ready.pop_front();
        }
        self.ready.is_empty()
    }

    /// Ends the stream, whose last line needs no line ending.
    pub fn finish(&mut self) {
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

/// The lines of a file or a pipe, in the batches in which they arrive.
pub fn read_batches(
    mut input: impl Read,
    longest: usize,
) -> impl Iterator<Item = io::Result<Vec<Line>>> {
    let (mut lines, mut ended, mut after_return) = (Lines::new(longest), false, false);
    let mut next = move || {
        let mut chunk = vec![0; 8192];
        match input.read(&mut chunk) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok((Vec::new(), false)),
            read => chunk.truncate(read?),
        }
        let is_last = chunk.is_empty();
        // A lone CR ends a line too, as on old Macs. The LF of a CRLF is dropped, even across
        // reads.
        chunk.retain(|&byte| {
            !(std::mem::replace(&mut after_return, byte == b'\r') && byte == b'\n')
        });
        chunk.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        if is_last {
            lines.finish()
        } else {
            lines.feed(&chunk)
        }
        Ok((lines.by_ref().collect(), is_last))
    };
    std::iter::from_fn(move || {
        let batch = (!ended).then(&mut next)?;
        ended = !matches!(batch, Ok((_, false)));
        Some(batch.map(|(lines, _)| lines))
    })
}

pub fn read_lines(input: impl Read, longest: usize) -> impl Iterator<Item = io::Result<Line>> {
    read_batches(input, longest).flat_map(|batch| match batch {
        Ok(lines) => Vec::from_iter(lines.into_iter().map(Ok)),
        Err(error) => vec![Err(error)],
    })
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
