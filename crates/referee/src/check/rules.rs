//! Compares an engine's own rules with ours, through `query`.

use std::collections::BTreeSet;

use sowstone_core::game::{Outcome, Side};
use sowstone_core::text::{counted, quote};
use sowstone_engine::Board;
use sowstone_protocol::{Dialect, Query};

use super::kinds::kinds;
use super::positions::{Samples, on_the_way, random_games};
use super::{Examinee, Finding, Problem};
use crate::player::{Fault, Player};

/// The moves that an engine may have to replay in the search for a shorter game that differs.
const SHORTENING: usize = 60_000;

/// Returns `Inapplicable` for an engine that answers no query.
pub(super) fn compare(
    examinee: &mut Examinee,
    rules: &Board,
    samples: &Samples,
) -> Result<(), Finding> {
    if examinee.player.running(None)?.wants_moves() {
        let problem = Problem::new("rules of its own", "it takes its legal moves from the referee");
        return Err(Finding::Unshown(problem.hinting(
            "once it has the rules, answer query moves and query fen instead of listing OfferMoves",
        ), 1.0));
    }
    // A difference in one of these is often the cause of those in the later ones.
    let all = [Query::Fen, Query::FirstToMove, Query::Moves, Query::Result, Query::GameOver];
    let queries =
        Vec::from_iter(all.into_iter().filter(|&query| is_answered(examinee, rules, query)));
    if !queries.contains(&Query::Moves) && !queries.contains(&Query::Fen) {
        return Err(Finding::Inapplicable);
    }
    let mut comparison = Comparison { examinee, queries };
    for board in &samples.many {
        if let Some(problem) = comparison.difference(board)? {
            return Err(Finding::Problem(comparison.shortest(board.clone(), problem)?));
        }
    }
    Ok(())
}

/// Whether the engine knows a query. One that does not may say anything, or even exit.
fn is_answered(examinee: &mut Examinee, start: &Board, query: Query) -> bool {
    let responses = examinee.player.running(None).and_then(|link| link.query(start, &[query]));
    let Ok([response]) = responses.as_deref() else {
        responses.is_err().then(|| examinee.player.forfeit());
        return false;
    };
    let dialect = examinee.entrant.dialect();
    match query {
        Query::Fen => dialect == Dialect::Standard && response.contains(['/', '-']),
        Query::Moves => response
            .split_whitespace()
            .any(|word| word.len() <= 2 || start.clone().push(word).is_ok()),
        Query::Result => response == "none",
        _ => response.parse::<bool>().is_ok(),
    }
}

struct Comparison<'a, 'b> {
    examinee: &'a mut Examinee<'b>,
    queries: Vec<Query>,
}

impl Comparison<'_, '_> {
    fn difference(&mut self, board: &Board) -> Result<Option<Problem>, Fault> {
        // Programs differ in what they make of a finished board, and a repetition is not on the board.
        let applies = |query: &Query| match board.result() {
            Some(_) => !board.has_repeated() && [Query::Result, Query::GameOver].contains(query),
            None => true,
        };
        let queries = Vec::from_iter(self.queries.iter().copied().filter(applies));
        if queries.is_empty() {
            return Ok(None);
        }
        self.examinee.exchange.take();
        let responses = self.examinee.player.running(None)?.query(board, &queries)?;
        if responses.len() < queries.len() {
            let found = format!(
                "it gave {} to {} queries",
                counted(responses.len() as u64, "response"),
                queries.len()
            );
            return Ok(Some(
                Problem::new("a response to each query", found)
                    .showing("the board:", &board.to_string()),
            ));
        }
        let dialect = self.examinee.entrant.dialect();
        Ok(queries.iter().zip(&responses).find_map(|(query, response)| match query {
            Query::Fen => other_board(board, response),
            Query::Moves => other_moves(board, response, dialect, queries.contains(&Query::Fen)),
            Query::FirstToMove => {
                other_word(board, "p1turn", &(board.turn() == Side::First).to_string(), response)
            }
            Query::GameOver => {
                other_word(board, "gameover", &board.result().is_some().to_string(), response)
            }
            Query::Result => {
                other_word(board, "result", board.result().map_or("none", Outcome::word), response)
            }
        }))
    }

    /// Looks for a difference earlier in the same game, and then in shorter random games.
    fn shortest(&mut self, mut board: Board, mut problem: Problem) -> Result<Problem, Fault> {
        let (mut game, mut replayed) = (board.clone(), 0);
        for seed in 1.. {
            let plies = board.moves().len();
            for shorter in on_the_way(&game).into_iter().take(plies) {
                replayed += 20 + shorter.moves().len();
                if let Some(found) = self.difference(&shorter)? {
                    (board, problem) = (shorter, found);
                    break;
                }
            }
            if replayed > SHORTENING || plies == 0 {
                break;
            }
            game = random_games(&board, plies - 1, seed).next().unwrap_or(game);
        }
        problem
            .evidence
            .insert(0, format!("the shortest game found that differs: {}", board.line()));
        Ok(problem)
    }
}

/// The last move, its kinds, and the board before it.
fn last_move(board: &Board) -> Option<(String, String, Board)> {
    let mut before = board.clone();
    let text = before.pop()?;
    let kinds = kinds(&before, &text).join(", and ");
    let described =
        if kinds.is_empty() { text.clone() } else { format!("{text}, which is {kinds}") };
    Some((text, described, before))
}

fn other_board(board: &Board, fen: &str) -> Option<Problem> {
    let theirs = board.at_fen(fen);
    if theirs.as_ref().is_ok_and(|theirs| theirs.fen() == board.fen()) {
        return None;
    }
    let mut problem = Problem::new(
        format!("the position {}", board.fen()),
        format!("its position is {}", quote(fen)),
    );
    problem = match last_move(board) {
        Some((text, described, before)) => {
            let is_turn = theirs
                .as_ref()
                .is_ok_and(|it| it.scene() == board.scene() && it.turn() != board.turn());
            let fault = if is_turn {
                "it has the wrong side to move after"
            } else {
                "it plays this move wrongly:"
            };
            problem
                .hinting(format!("{fault} {described}"))
                .showing(format!("the board before {text}:"), &before.to_string())
        }
        None => problem.hinting("its start position is wrong"),
    };
    problem = problem.showing("our board:", &board.to_string());
    Some(match theirs {
        Ok(theirs) => problem.showing("its board:", &theirs.to_string()),
        Err(cause) => problem.showing(format!("its board cannot be ({cause}):"), &raw_diagram(fen)),
    })
}

/// A `fen` of rows that our rules refuse, one row to a line.
fn raw_diagram(fen: &str) -> String {
    let Some((rows, _)) = fen.split_once(' ') else { return fen.chars().take(200).collect() };
    let cells = |run: &[u8]| match String::from_utf8_lossy(run).parse::<u8>() {
        Ok(empty) => ". ".repeat(usize::from(empty).min(20)),
        Err(_) => format!("{} ", String::from_utf8_lossy(run)),
    };
    let row = |row: &str| {
        String::from_iter(
            row.as_bytes()
                .chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit())
                .take(20)
                .map(cells),
        )
    };
    Vec::from_iter(rows.split('/').take(20).map(row)).join("\n")
}

/// `shows_board` says that the engine has shown its own board, which was right.
fn other_moves(board: &Board, list: &str, dialect: Dialect, shows_board: bool) -> Option<Problem> {
    let (mut listed, mut extra) = (BTreeSet::new(), Vec::new());
    for word in list.split([' ', '\t', ',']).filter(|word| !word.is_empty()) {
        match board.clone().push(&dialect.read_move(board, word.into())) {
            Ok(text) => drop(listed.insert(text)),
            Err(cause) => extra.push((quote(word), cause)),
        }
    }
    let legal = board.legal_moves();
    let missing = Vec::from_iter(legal.iter().filter(|&text| !listed.contains(text)).cloned());
    let (mut found, mut hints) = (Vec::new(), Vec::new());
    if let Some(first) = missing.first() {
        found.push(format!("it lacks {}", missing.join(" ")));
        // A kind explains the gap if every missing move is of it, and no listed one.
        let is_of = |text: &String, kind| kinds(board, text).contains(&kind);
        let explains = |&kind: &_| {
            missing.iter().all(|it| is_of(it, kind)) && !listed.iter().any(|it| is_of(it, kind))
        };
        let shared =
            Vec::from_iter(kinds(board, first).into_iter().filter(explains)).join(", and ");
        hints.extend((!shared.is_empty()).then(|| format!("what is missing is {shared}")));
    }
    if let Some((word, cause)) = extra.first() {
        found.push(format!(
            "it has extra {}",
            Vec::from_iter(extra.iter().take(20).map(|(word, _)| &**word)).join(" ")
        ));
        hints.push(format!("{word} is illegal because {cause}"));
    }
    if found.is_empty() {
        return None;
    }
    hints.extend(last_move(board).filter(|_| !shows_board).map(|(_, described, _)| {
        format!("if its own board is wrong, the last move was {described}")
    }));
    let problem =
        Problem::new(format!("the legal moves {}", legal.join(" ")), found.join(", and "));
    let problem = Problem { hint: (!hints.is_empty()).then(|| hints.join("; ")), ..problem };
    Some(problem.showing(
        if shows_board { "our board, and its own is the same:" } else { "our board:" },
        &board.to_string(),
    ))
}

fn other_word(board: &Board, query: &str, ours: &str, theirs: &str) -> Option<Problem> {
    (ours != theirs).then(|| {
        let problem = Problem::new(
            format!("the response {ours} to query {query}"),
            format!("it said {}", quote(theirs)),
        );
        let what = match board.result() {
            _ if query == "p1turn" => "it has the wrong side to move",
            Some(_) if ["none", "false"].contains(&theirs) => {
                "it does not see that the game is over"
            }
            Some(_) => "it has the wrong winner",
            None => "it ends the game too early",
        };
        let after = last_move(board).map(|(_, described, _)| format!(" after {described}"));
        problem
            .hinting(format!("{what}{}", after.unwrap_or_default()))
            .showing("the board:", &board.to_string())
    })
}
