//! Helpers to parse text that users write, and to quote it safely in messages.

use std::fmt::{self, Write};
use std::path::Path;
use std::time::Duration;

/// The content of a line: no byte order mark, `#` comment or surrounding white space.
pub fn content(line: &str) -> &str {
    let line = line.trim_start_matches('\u{feff}');
    let starts_word = |at: usize| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    let comment = line.match_indices('#').map(|(at, _)| at).find(|&at| starts_word(at));
    line[..comment.unwrap_or(line.len())].trim()
}

/// The words of `line` after those of `heading`, if it begins with them in any case and spacing.
pub fn words_after<'a>(heading: &str, line: &'a str) -> Option<Vec<&'a str>> {
    let mut words = line.split_whitespace();
    let is_next = |it| words.next().is_some_and(|word| word.eq_ignore_ascii_case(it));
    heading.split(' ').all(is_next).then(|| words.collect())
}

pub fn quote_path(path: &Path) -> String {
    format!("'{}'", Printable(&path.to_string_lossy()))
}

/// Text from outside with its control characters escaped, so that it cannot break a line or drive
/// a terminal.
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| {
            if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
                write!(out, "{}", character.escape_default())
            } else {
                out.write_char(character)
            }
        })
    }
}

/// A user's words for an error message: printable, in quotes, and cut if they are long.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 100;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("'{}...'", Printable(&text[..cut])),
        None => format!("'{}'", Printable(text)),
    }
}

/// A count with its noun in the right number: `1 game`, `2 games`, `3 plies`.
pub fn counted(count: u64, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "ply") => format!("{count} plies"),
        _ => format!("{count} {noun}s"),
    }
}

/// A whole number written in digits alone.
pub fn number<T: std::str::FromStr>(digits: &str) -> Option<T> {
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok()).flatten()
}

/// `number` rounded to `places` decimal places. It prints without trailing zeros, and never as -0.
pub fn decimals(number: f64, places: u8) -> f64 {
    let unit = 10u64.pow(places.into()) as f64;
    (number * unit).round() / unit + 0.0
}

/// The longest time that is accepted, about a year, so that sums of times cannot overflow.
pub const MOST_SECONDS: u64 = 1 << 25;

/// Reads a number of seconds, which may have a fraction, to the millisecond.
pub fn parse_seconds(text: &str) -> Option<Duration> {
    let seconds: f64 = text.trim().parse().ok()?;
    (0.0..=MOST_SECONDS as f64)
        .contains(&seconds)
        .then(|| Duration::from_millis((seconds * 1e3).round() as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_drops_marks_and_comments() {
        assert_eq!(content("\u{feff} go depth 3\t# deep enough\r"), "go depth 3");
        assert_eq!(content("# nothing"), "");
        assert_eq!(content("name C#bot"), "name C#bot");
    }

    #[test]
    fn quoted_text_is_one_short_line() {
        assert_eq!(quote("a\nb\u{1b}[0m"), "'a\\nb\\u{1b}[0m'");
        assert_eq!(quote(&"é".repeat(500)).chars().count(), 105);
    }
}
