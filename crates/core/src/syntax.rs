//! The nom parsers that commands and replies are built from. Each skips leading white space.

use nom::bytes::complete::{take_till1, take_while};
use nom::combinator::{cut, eof, map_opt, not, recognize, rest, verify};
use nom::error::{ContextError, ErrorKind, ParseError, context};
use nom::multi::many0_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};
use thiserror::Error;

use crate::text::quote;

pub type Parsed<'a, T> = IResult<&'a str, T, Mismatch<'a>>;

/// Where parsing stopped, and the innermost description of what should have been there.
#[derive(Debug)]
pub struct Mismatch<'a> {
    at: &'a str,
    expected: Option<&'static str>,
}

impl<'a> ParseError<&'a str> for Mismatch<'a> {
    fn from_error_kind(at: &'a str, _: ErrorKind) -> Self {
        Self { at, expected: None }
    }

    fn append(_: &'a str, _: ErrorKind, inner: Self) -> Self {
        inner
    }
}

impl<'a> ContextError<&'a str> for Mismatch<'a> {
    fn add_context(at: &'a str, expected: &'static str, inner: Self) -> Self {
        if inner.expected.is_some() { inner } else { Self { at, expected: Some(expected) } }
    }
}

/// Text that is not in the form that was expected. It names the first word that does not fit.
#[derive(Clone, PartialEq, Eq, Debug, Error)]
#[error("expected {expected}, found {found}")]
pub struct SyntaxError {
    expected: &'static str,
    found: String,
}

/// Runs `parser` over the whole of `line`.
pub fn parse_line<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = Mismatch<'a>>,
    line: &'a str,
) -> Result<T, SyntaxError> {
    const END: &str = "the end of the line";
    let (at, expected) = match (parser, require(END, end)).parse(line) {
        Ok((_, (parsed, _))) => return Ok(parsed),
        Err(nom::Err::Error(miss) | nom::Err::Failure(miss)) => (miss.at, miss.expected),
        Err(nom::Err::Incomplete(_)) => ("", None),
    };
    let found = at.split_whitespace().next().map_or(END.into(), quote);
    Err(SyntaxError { expected: expected.unwrap_or("another word"), found })
}

/// Fails without backtracking (nom's `cut`), naming what was `expected`, if `parser` does not
/// match.
pub fn require<'a, T>(
    expected: &'static str,
    parser: impl Parser<&'a str, Output = T, Error = Mismatch<'a>>,
) -> impl Parser<&'a str, Output = T, Error = Mismatch<'a>> {
    cut(context(expected, parser))
}

pub fn end(input: &str) -> Parsed<'_, &str> {
    preceded(take_while(char::is_whitespace), eof).parse(input)
}

pub fn word(input: &str) -> Parsed<'_, &str> {
    preceded(take_while(char::is_whitespace), take_till1(char::is_whitespace)).parse(input)
}

pub fn keyword<'a>(
    name: &'static str,
) -> impl Parser<&'a str, Output = &'a str, Error = Mismatch<'a>> {
    verify(word, move |found: &str| found.eq_ignore_ascii_case(name))
}

/// An integer with any number of digits. It saturates at the limits of `i64`.
pub fn integer(input: &str) -> Parsed<'_, i64> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    let read = |digits: &str| match digits.parse::<i64>() {
        Ok(number) => Some(number),
        Err(error) if *error.kind() == PosOverflow => Some(i64::MAX),
        Err(error) if *error.kind() == NegOverflow => Some(i64::MIN),
        Err(_) => None,
    };
    map_opt(word, read).parse(input)
}

pub fn count(input: &str) -> Parsed<'_, u64> {
    map_opt(integer, |number| number.try_into().ok()).parse(input)
}

/// The words before `stop` or the end of the line, joined by single spaces.
pub fn words_until<'a, T>(
    stop: impl Parser<&'a str, Output = T, Error = Mismatch<'a>>,
) -> impl Parser<&'a str, Output = String, Error = Mismatch<'a>> {
    recognize(many0_count(preceded(not(stop), word)))
        .map(|words: &str| words.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The rest of the line as it was typed.
pub fn remainder(input: &str) -> Parsed<'_, String> {
    rest.map(|text: &str| text.trim().to_owned()).parse(input)
}
