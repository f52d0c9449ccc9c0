//! Oware Game Notation, the files of Aualé: tags in brackets, then numbered moves, as in PGN.

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_till, take_until, take_while1};
use nom::character::complete::{
    anychar, char, digit1, multispace0, multispace1, none_of, one_of, space0,
};
use nom::combinator::{eof, opt, peek, recognize, value, verify};
use nom::multi::fold_many0;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};
use sowstone_core::game::Start;
use sowstone_core::text::{number, quote};

use super::SavedGame;

pub(super) const GAME: &str = "oware";
const MOST_GAMES: usize = 100_000;

#[derive(Clone)]
enum Token<'a> {
    Tag(&'a str, String),
    Word(&'a str),
    Result,
    Comment,
    /// A variation opens (+1) or closes (-1).
    Depth(i32),
}

/// The games of a file, which are of the game `spec` unless they name their variant. Their moves
/// have not been checked.
pub(super) fn read(text: &str, spec: &str) -> Result<Vec<SavedGame>, String> {
    let (mut saved_games, mut rest, mut depth) = (Vec::<SavedGame>::new(), text.trim_start(), 0);
    // A tag after the moves, anything after the result, or a second move 1 begins the next game.
    let mut last_number = None;
    let (mut has_moves, mut has_ended, mut result_tag) = (false, true, String::new());
    while !rest.is_empty() {
        let before = &text[..text.len() - rest.len()];
        let refuse = |cause: &str| format!("line {}: {cause}", before.matches('\n').count() + 1);
        let found;
        let parsed =
            alt((value(Token::Result, |input| result(input, &result_tag)), token)).parse(rest);
        (rest, found) = parsed.map_err(|_| {
            let line = quote(rest.lines().next().unwrap_or_default());
            refuse(&format!("{line} is no whole [Tag \"value\"], {{comment}} or move"))
        })?;
        rest = rest.trim_start();
        let is_tag = matches!(found, Token::Tag(..));
        if let Token::Tag(name, value) = &found
            && name.eq_ignore_ascii_case("result")
        {
            result_tag = value.trim().into();
        }
        match found {
            Token::Depth(change) if depth + change < 0 => return Err(refuse("a ) closes nothing")),
            Token::Depth(change) => depth += change,
            Token::Comment => {}
            Token::Result if has_ended => {}
            _ if depth > 0 => {}
            _ if saved_games.len() > MOST_GAMES => {
                return Err(format!("it has more than {MOST_GAMES} games; split it"));
            }
            _ => {
                let numbered = move_number(&found);
                let restarts = has_moves && (is_tag || numbered == Some((1, 1)));
                if is_tag || numbered == Some((1, 1)) {
                    last_number = None;
                }
                if let Some((number, step)) = numbered
                    && let Some(last) = last_number.replace(number)
                    && (has_ended || number.checked_sub(last) != Some(step))
                {
                    let before =
                        if has_ended { "the result".into() } else { format!("move {last}") };
                    return Err(refuse(&format!("move {number} comes after {before}")));
                }
                let mut saved = (saved_games.pop_if(|_| !(has_ended || restarts)))
                    .unwrap_or_else(|| SavedGame::empty(saved_games.len() as u64 + 1, spec));
                (has_moves, has_ended) =
                    (!is_tag, add(&mut saved, found).map_err(|it| refuse(&it))?);
                saved_games.push(saved);
            }
        }
    }
    if depth > 0 {
        Err("a side line opens with ( and never closes".into())
    } else {
        Ok(saved_games)
    }
}

/// Returns whether the token ends the game.
fn add(saved: &mut SavedGame, token: Token) -> Result<bool, String> {
    match token {
        Token::Tag(name, value) => match name.to_ascii_lowercase().as_str() {
            "south" if value != "?" => saved.players[0] = value,
            "north" if value != "?" => saved.players[1] = value,
            "result" if !["*", "?", ""].contains(&value.trim()) => saved.result = Some(value),
            "fen" => saved.line.start = Start::Fen(value),
            "variant"
                if !["oware abapa", "oware", "abapa"].contains(&value.to_lowercase().trim()) =>
            {
                return Err(format!("the variant is {}, not Oware Abapa", quote(&value)));
            }
            "variant" => saved.spec = GAME.into(),
            _ => {}
        },
        Token::Word(word) => match bare_move(word) {
            "" => {}
            pits => saved.line.push(pits),
        },
        Token::Result => return Ok(true),
        Token::Comment | Token::Depth(_) => {}
    }
    Ok(false)
}

/// A word's move number, and how far that should be from the last: `2...` repeats it.
fn move_number(token: &Token) -> Option<(u32, u32)> {
    let Token::Word(word) = token else { return None };
    let (digits, rest) = word.split_once('.')?;
    Some((number(digits)?, u32::from(!rest.starts_with('.'))))
}

/// Strips the move number, the capture count and the annotation: `9.A+2!` becomes `A`.
fn bare_move(word: &str) -> &str {
    let is_digit = |it: char| it.is_ascii_digit();
    let numberless = word.trim_start_matches(is_digit).strip_prefix('.');
    let word = numberless.map_or(word, |rest| rest.trim_start_matches('.'));
    let is_remark = |text: &str| text.chars().all(|it| is_digit(it) || "+!?$".contains(it));
    word.find(['+', '!', '?', '$'])
        .filter(|&at| is_remark(&word[at..]))
        .map_or(word, |at| &word[..at])
}

/// A game's result: in one of the usual forms, or in any that repeats the `Result` tag's `value`.
fn result<'a>(input: &'a str, value: &str) -> IResult<&'a str, &'a str> {
    let count =
        || alt((recognize((digit1, opt((one_of("/."), digit1)), opt(char('½')))), tag("½")));
    let score = recognize((count(), space0, one_of("-–:"), space0, count()));
    let side = alt((tag_no_case("south"), tag_no_case("north")));
    let winner = recognize((side, space0, alt((tag_no_case("wins"), tag_no_case("won")))));
    let game_end = peek((multispace0, alt((eof, tag("["), tag("{")))));
    let repeated = terminated(verify(tag(value), |it: &str| !it.is_empty()), game_end);
    let usual = alt((score, winner, tag_no_case("draw"), tag("*")));
    let word_end = peek(alt((eof, multispace1, recognize(one_of("[{()")))));
    alt((repeated, terminated(usual, word_end))).parse(input)
}

fn token(input: &str) -> IResult<&str, Token<'_>> {
    let letter = alt((preceded(char('\\'), anychar), none_of("\"\n")));
    let text = fold_many0(letter, String::new, |mut text, letter| {
        text.push(letter);
        text
    });
    let name = delimited(
        multispace0,
        take_while1(|it: char| it.is_alphanumeric() || it == '_'),
        multispace0,
    );
    let tag_pair = (name, delimited(char('"'), text, (char('"'), multispace0)));
    alt((
        delimited(char('['), tag_pair, char(']')).map(|(name, text)| Token::Tag(name, text)),
        value(Token::Comment, (char('{'), take_until("}"), char('}'))),
        value(Token::Comment, (char('#'), take_till(|it| it == '\n' || it == '\r'))),
        value(Token::Depth(1), char('(')),
        value(Token::Depth(-1), char(')')),
        take_while1(|it: char| !it.is_whitespace() && !"[]{}()".contains(it)).map(Token::Word),
    ))
    .parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_moves_and_games_are_told_apart() {
        let text = "[South \"A \\\"B\\\" [c]\"]\n[North \"?\"]\n\n1. F f {a bad (idea} 2.B+2! (2. C (2. D) d) $1 e 22-26\n\
                    [FEN \"4-4\"]\n1... a # a bad move\n[Event \"third\"]";
        let saved_games = read(text, GAME).unwrap();
        let lines = Vec::from_iter(saved_games.iter().map(|saved| saved.line.to_string()));
        assert_eq!(lines, ["startpos moves F f B e", "fen 4-4 moves a", "startpos"]);
        assert_eq!(saved_games[0].players, ["A \"B\" [c]", ""]);
    }

    #[test]
    fn what_is_broken_is_named() {
        for (text, cause) in [
            ("[South \"A\"]\n\n[North B]", "line 3: '[North B]' is no whole"),
            ("1. F {never closed", "'{never closed' is no whole"),
            ("1. F (f", "never closes"),
            ("1. F )", "closes nothing"),
            ("1. B d 3. E a", "move 3 comes after move 1"),
            ("1. B d 2. E a 5-1 3. A", "move 3 comes after the result"),
            ("[Variant \"Kalah\"]", "the variant is 'Kalah'"),
        ] {
            assert!(read(text, GAME).is_err_and(|error| error.contains(cause)), "{text}");
        }
    }
}
