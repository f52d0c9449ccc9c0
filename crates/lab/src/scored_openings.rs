//! Grows an opening book by drop-out expansion (Lincke, "Strategies for the Automatic Construction
//! of Opening Books").
//!
//! Leaf scores are backed up by negamax. The book then expands its cheapest leaves, where a line
//! costs its length plus the cp that its moves give up. One side keeps to the best moves, and the
//! other may deviate.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::path::Path;

use rayon::prelude::*;
use sowstone_core::game::Side;
use sowstone_core::{Info, Limit, Score, Verdict};
use sowstone_engine::book::{Book, NEAR_EQUAL, Page};
use sowstone_engine::{Board, Engine, Entry, Request};

use super::{LabError, save};

/// How many moves are scored in each position (MultiPV).
const CHOICES: usize = 4;
/// Positions added per batch. It is fixed, so the book does not depend on the number of threads.
const BATCH: usize = 8;
/// The cost of a ply in cp, which trades the depth of a line against the errors in it.
const PLY_COST: i32 = 25;
/// The score of a move that is proven to win.
const WON: i32 = 9_999;

pub struct Growing<'a> {
    pub game: &'a Entry,
    pub positions: usize,
    /// The node limit of each position's search.
    pub nodes: u64,
    pub hash_megabytes: usize,
}

/// Where a book move leads. A page is the book's entry for one position.
#[derive(Clone, Copy)]
struct Exit {
    page: Option<usize>,
    /// Whether the same side moves again.
    again: bool,
    is_over: bool,
}

impl Growing<'_> {
    /// Grows the book at `path`, or a new one, and returns its number of positions. `report` gets
    /// that number after each batch.
    pub fn run(&self, path: &Path, report: &dyn Fn(usize)) -> Result<usize, LabError> {
        let rules = &self.game.board();
        let is_begun = path.metadata().is_ok_and(|file| file.len() > 0);
        let mut book = if is_begun { Book::read(path, rules)? } else { Book::new(rules) };
        loop {
            report(book.pages.len());
            let mut lines = frontier(&book, rules);
            lines.truncate(self.positions.saturating_sub(book.pages.len()));
            if lines.is_empty() {
                return Ok(book.pages.len());
            }
            let pages = lines.into_par_iter().map(|(line, board)| {
                let moves = self.score(&board)?;
                Ok((board, Page { line, moves }))
            });
            for (board, page) in pages.collect::<Result<Vec<_>, LabError>>()? {
                book.add(&board, page);
            }
            pass_back(&mut book, rules);
            save(path, book.to_string())?;
        }
    }

    /// Scores the best few moves of an unfinished position. Symmetric moves are searched only once.
    fn score(&self, board: &Board) -> Result<Vec<(String, i32)>, LabError> {
        let mut seen = HashSet::new();
        let mut choices = board.legal_moves();
        choices.retain(|text| {
            let mut after = board.clone();
            after.push(text).is_ok() && seen.insert(after.canonical_key())
        });
        let mut engine = Engine::default();
        engine.set_option("MultiPV", &CHOICES.to_string())?;
        engine.set_option("Hash", &self.hash_megabytes.to_string())?;
        let request = Request::new(Limit::nodes(self.nodes)).moves(&choices.join(" "));
        let mut moves = Vec::new();
        let on_info = |info: &Info| {
            let Some(first) = info.pv.first().cloned().filter(|_| !info.lower_bound) else {
                return;
            };
            if info.multipv == Some(1) {
                moves.clear();
            }
            moves.push(match (info.proven, info.score) {
                (Some(Verdict::Win), _) => (first, WON),
                (Some(Verdict::Loss), _) => (first, -WON),
                (None, Some(Score::Cp(cp))) => (first, cp),
                _ => (first, 0),
            });
        };
        engine.search_with(board, &request, on_info)?;
        Ok(moves)
    }
}

fn exits(book: &Book, rules: &Board) -> Vec<Vec<Exit>> {
    let of_page = |page: &Page| {
        let mover = page.board(rules, None).map(|board| board.turn());
        let exit = |(text, _): &(String, i32)| {
            let after = page.board(rules, Some(text)).filter(|board| board.result().is_none());
            Exit {
                page: after.as_ref().and_then(|board| book.find(board)),
                again: after.as_ref().map(|board| board.turn()) == mover,
                is_over: after.is_none(),
            }
        };
        page.moves.iter().map(exit).collect()
    };
    book.pages.iter().map(of_page).collect()
}

/// Backs up scores by negamax: a move that stays in the book gets the value of its successor.
fn pass_back(book: &mut Book, rules: &Board) {
    fn visit(book: &mut Book, exits: &[Vec<Exit>], visited: &mut [bool], at: usize) -> i32 {
        if !std::mem::replace(&mut visited[at], true) {
            for (choice, exit) in exits[at].iter().enumerate() {
                if let Some(next) = exit.page {
                    let cp = visit(book, exits, visited, next);
                    book.pages[at].moves[choice].1 = if exit.again { cp } else { -cp };
                }
            }
        }
        book.pages[at].best()
    }
    let (exits, mut visited) = (exits(book, rules), vec![false; book.pages.len()]);
    for at in 0..book.pages.len() {
        visit(book, &exits, &mut visited, at);
    }
    for page in &mut book.pages {
        page.moves.sort_by(|one, other| other.1.cmp(&one.1).then_with(|| one.0.cmp(&other.0)));
    }
}

/// The next batch of positions to add, cheapest first, with the lines to them.
fn frontier(book: &Book, rules: &Board) -> Vec<(Vec<String>, Board)> {
    let Some(start) = book.find(rules) else { return vec![(Vec::new(), rules.at_start())] };
    let exits = exits(book, rules);
    // Dijkstra's algorithm. An item is (cost, page, the move that leaves the book or `None` for the
    // page itself, whether the side to move keeps to the best moves).
    let mut queue =
        BinaryHeap::from(Side::BOTH.map(|side| Reverse((0, start, None, side == Side::First))));
    let (mut visited, mut taken, mut found) = (HashSet::new(), HashSet::new(), Vec::new());
    while let Some(Reverse((cost, at, choice, follows))) = queue.pop() {
        let page: &Page = &book.pages[at];
        if let Some(choice) = choice {
            let (text, _): &(String, i32) = &page.moves[choice];
            let board = page.board(rules, Some(text)).filter(|it| taken.insert(it.canonical_key()));
            found.extend(
                board.map(|board| ([&page.line[..], std::slice::from_ref(text)].concat(), board)),
            );
            if found.len() == BATCH {
                break;
            }
        } else if visited.insert((at, follows)) {
            for (choice, (&(_, cp), exit)) in page.moves.iter().zip(&exits[at]).enumerate() {
                let error = page.best() - cp;
                if exit.is_over || cp.abs() == WON || (follows && error > NEAR_EQUAL) {
                    continue;
                }
                let cost = cost + PLY_COST + error;
                queue.push(Reverse(match exit.page {
                    Some(next) => (cost, next, None, follows == exit.again),
                    None => (cost, at, Some(choice), follows),
                }));
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use sowstone_engine::Catalog;

    #[test]
    fn scores_are_passed_back_to_whoever_moves() {
        let rules = &Catalog::default().open("kalah").unwrap();
        let text = "sowstone book 1 kalah:6x4\n= A:50 C:0 F:-9\nA = a:30 b:10\nC = F:7\n";
        let mut book = Book::parse(text, rules).unwrap();
        pass_back(&mut book, rules);
        // After C the same side moves again.
        assert_eq!(book.to_string().lines().nth(1), Some("= C:7 F:-9 A:-30"));
    }
}
