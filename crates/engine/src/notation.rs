//! Moves and lists of moves as people and other programs write them. Every [`Board`] reads these.

use sowstone_core::game::{IllegalMove, Scene, split_square};
use sowstone_core::text::number;

use crate::Board;

/// A column from 0 and a rank from 1.
type Square = (u32, u32);

/// The game's own spelling of a move that is written in another usual way, if it is so written.
pub(crate) fn respell(board: &Board, text: &str) -> Option<Result<String, IllegalMove>> {
    let attempt = |text: &str| board.state().duplicate().play(text);
    let lower = text.trim().to_ascii_lowercase();
    match (board.scene()?, lower.as_bytes()) {
        (Scene::Squares { .. }, _) => match &squares(&lower)?[..] {
            [] => None,
            [only] => Some(attempt(&name(only))),
            path => Some(jump(path, attempt)),
        },
        (Scene::Columns { .. }, &[letter @ b'a'..=b'z']) => {
            Some(attempt(&(letter - b'a' + 1).to_string()))
        }
        _ => None,
    }
}

/// The single moves of a list, without its move numbers, brackets and quotes.
pub(crate) fn split<'a>(board: &Board, list: &'a str, is_from_start: bool) -> Vec<&'a str> {
    // A game without a picture may use any of those characters in its moves.
    let Some(scene) = board.scene() else { return board.state().split_moves(list) };
    let (mut moves, mut numbering) = (Vec::new(), is_from_start.then_some(0));
    let mut rest = list.trim();
    if let Some(inner) =
        in_parentheses(rest).filter(|it| it.len() + 2 == rest.len() && !is_jump(&scene, it))
    {
        rest = inner;
    }
    let is_gap = |it: char| it.is_whitespace() || ",;[]'\"".contains(it);
    while let Some(start) = rest.find(|it| !is_gap(it)) {
        rest = &rest[start..];
        if let Some(jump) = in_parentheses(rest).filter(|it| is_jump(&scene, it)) {
            moves.push(jump);
            rest = &rest[jump.len() + 2..];
            continue;
        }
        let end = rest.char_indices().skip(1).find(|&(_, it)| is_gap(it) || it == '(');
        let word;
        (word, rest) = rest.split_at(end.map_or(rest.len(), |(end, _)| end));
        let word = without_remark(without_number(word, &mut numbering));
        match is_run_of_letters(&scene, word) {
            true => moves.extend(word.split_inclusive(|_| true)),
            false => moves.extend(board.state().split_moves(word)),
        }
    }
    moves
}

/// What is between the parentheses that `text` begins with.
fn in_parentheses(text: &str) -> Option<&str> {
    Some(text.strip_prefix('(')?.split_once(')')?.0)
}

/// Whether `text` could be one move on squares, as Bryn Mawr's `(24 44 64)` is. The two opening
/// removals are neighbours, which the squares of a jump never are.
fn is_jump(scene: &Scene, text: &str) -> bool {
    let has_hops = |path: Vec<Square>| {
        let is_hop =
            |hop: &[Square]| hop[0].0.abs_diff(hop[1].0) + hop[0].1.abs_diff(hop[1].1) != 1;
        path.windows(2).all(is_hop)
    };
    matches!(scene, Scene::Squares { .. })
        && squares(&text.to_ascii_lowercase()).is_some_and(has_hops)
}

fn is_run_of_letters(scene: &Scene, word: &str) -> bool {
    let Scene::Columns { size, .. } = scene else { return false };
    word.bytes().all(|it| (b'a'..b'a' + size.width as u8).contains(&it.to_ascii_lowercase()))
}

/// Strips a capture count and a grade from a move: `B+2!` becomes `B`.
fn without_remark(word: &str) -> &str {
    let ungraded = word.trim_end_matches(['!', '?']);
    let bare = match ungraded.split_once('+') {
        Some((pit, count))
            if number::<u8>(count).is_some() && pit.chars().all(char::is_alphabetic) =>
        {
            pit
        }
        _ => ungraded,
    };
    if bare.is_empty() { word } else { bare }
}

/// Strips a move number, as in `2.`, `2)` or `2.d5`, if it follows on from the `last`. Any other
/// number stays, so that the word is refused and no move is lost in it.
fn without_number<'a>(word: &'a str, last: &mut Option<u32>) -> &'a str {
    let Some((digits, rest)) = word.split_once(['.', ')']) else { return word };
    // Black's half of a move repeats the number, as in `2...`.
    let step = u32::from(!rest.starts_with('.'));
    match number::<u32>(digits) {
        Some(found) if last.is_none_or(|last| found.checked_sub(last) == Some(step)) => {
            *last = Some(found);
            rest.trim_start_matches('.')
        }
        _ => word,
    }
}

/// The squares of `d2d6`, `d2-d4-d6`, `d2 x d6`, `d2 to d6` or Bryn Mawr's `(24 44 64)`, which has
/// the row and then the column.
fn squares(text: &str) -> Option<Vec<Square>> {
    let text = text.replace("to", " ");
    let words = text.split(|gap: char| !gap.is_ascii_alphanumeric() || gap == 'x');
    let mut found = Vec::new();
    for mut word in words.filter(|word| !word.is_empty()) {
        if let &[row @ b'0'..=b'9', column @ b'1'..=b'9'] = word.as_bytes() {
            found.push(((column - b'1').into(), (row - b'0').into()));
            continue;
        }
        while !word.is_empty() {
            let (column, rank, rest) = split_square(word)?;
            found.push((column, rank));
            word = rest;
        }
    }
    Some(found)
}

fn name(&(column, rank): &Square) -> String {
    format!("{}{rank}", char::from(b'a' + column as u8))
}

/// The Konane move along `path`. Each square after the first must be a legal landing square,
/// further along one straight line.
fn jump(
    path: &[Square],
    attempt: impl Fn(&str) -> Result<String, IllegalMove>,
) -> Result<String, IllegalMove> {
    let heading = |hop: &[Square]| (hop[1].0.cmp(&hop[0].0), hop[1].1.cmp(&hop[0].1));
    if path.windows(2).any(|hop| heading(hop) != heading(path)) {
        return Err(IllegalMove::NotStraight);
    }
    let to = |landing| attempt(&(name(&path[0]) + &name(landing)));
    path[1..].iter().try_fold(String::new(), |_, landing| to(landing))
}
