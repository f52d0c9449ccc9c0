//! Grows a book of solved openings.
//!
//! It holds every position of the first few plies. After those it holds the positions that a player
//! who follows the book can reach, with either colour and against any replies. Scores are exact and
//! ties are broken in a fixed order, so the book depends only on its [`BookShape`].

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use sowstone_core::game::{GameState, Side};
use sowstone_games::solved_book::{BookEntry, BookGame, SolvedBook};
use sowstone_search::solve::{Bounds, Effort, GameSolver, MoveBounds, NewSolver, Resources};
use sowstone_system::files;
use sowstone_system::threads::{self, HelperJob};

const SAVE_EVERY: Duration = Duration::from_secs(20);
/// The most positions that a thread takes at once. Neighbours in the list share most of their
/// subtrees, so they gain from sharing a transposition table.
const NEIGHBOURS: usize = 16;
/// Wins within this many plies are solved at once, so the book does not follow them further.
const SHORT_WIN: u32 = 17;

#[derive(Clone, Copy)]
pub struct BookShape {
    /// The book holds every position up to this ply.
    pub all_plies: u32,
    /// Up to this ply it holds the positions that a player who follows it can reach.
    pub own_plies: u32,
}

/// A progress callback: the ply, the positions solved so far at that ply, and the number to solve.
pub type BookProgress<'a> = &'a (dyn Fn(u32, usize, usize) + Sync);

pub struct Grower<'a, G: BookGame> {
    game: G,
    path: &'a Path,
    solvers: Vec<Box<dyn GameSolver<G>>>,
    /// The serialised book of all that is solved so far.
    file: Vec<u8>,
}

impl<'a, G: BookGame> Grower<'a, G> {
    /// Resumes the book at `path`, if there is one. Each thread gets a hash table of `bytes`.
    pub fn open(
        (new_solver, game): (NewSolver<G>, G),
        path: &'a Path,
        threads: usize,
        bytes: usize,
    ) -> io::Result<Self> {
        let file = match std::fs::File::open(path).and_then(files::read_all) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                SolvedBook::write(&game, Vec::new())
            }
            read => read?,
        };
        let resources = Resources { bytes, threads: 1, ..Resources::default() };
        let solvers =
            (0..threads).map(|_| new_solver(&game, &resources)).collect::<io::Result<_>>()?;
        let grower = Self { game, path, solvers, file };
        grower.book()?;
        grower.save()?;
        Ok(grower)
    }

    fn book(&self) -> io::Result<SolvedBook<'_>> {
        SolvedBook::read(&self.game, &self.file).map_err(io::Error::other)
    }

    fn save(&self) -> io::Result<()> {
        files::replace(self.path, &[&self.file])
    }

    /// Adds what `shape` needs, and returns how many positions the book then has.
    pub fn grow(mut self, shape: BookShape, progress: BookProgress) -> io::Result<usize> {
        let game = self.game.clone();
        let (mut all, mut own) = (vec![game.start()], Side::BOTH.map(|_| vec![game.start()]));
        for ply in 0..=shape.all_plies.max(shape.own_plies) {
            if ply > shape.all_plies {
                all.clear();
            }
            let is_turn_of = |side, position: &G::Position| game.side_to_move(position) == side;
            let turns = |side: Side| own[side].iter().filter(move |it| is_turn_of(side, it));
            let wanted = all.iter().chain(Side::BOTH.into_iter().flat_map(turns)).copied();
            let wanted = distinct(&game, wanted);
            self.solve_missing(&wanted, &|done, count| progress(ply, done, count))?;
            let (book, solver) = (self.book()?, &self.solvers[0]);
            let follow = |position: &G::Position| {
                let (best, score) = book.look_up(&game, position)?;
                let plies = solver.plies_to_end(position, score).filter(|_| score > 0);
                plies.is_none_or(|plies| plies > SHORT_WIN).then(|| game.play(position, best))
            };
            for side in Side::BOTH {
                let (moving, waiting): (Vec<_>, Vec<_>) =
                    own[side].iter().copied().partition(|it| is_turn_of(side, it));
                own[side] = distinct(
                    &game,
                    moving.iter().filter_map(follow).chain(successors(&game, &waiting)),
                );
            }
            all = successors(&game, &all);
        }
        Ok(self.book()?.entries().count())
    }

    fn solve_missing(
        &mut self,
        wanted: &[G::Position],
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> io::Result<()> {
        let (game, path, book) = (self.game.clone(), self.path, self.book()?);
        let missing: Vec<_> =
            wanted.iter().filter(|it| book.look_up(&game, it).is_none()).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let entries: Vec<_> = book.entries().collect();
        let (known, solved) = (entries.len(), Mutex::new((entries, Instant::now())));
        let batches = Mutex::new(missing.chunks((missing.len() / 64).clamp(1, NEIGHBOURS)));
        let next_batch = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = |solver: &mut dyn GameSolver<G>| {
            for &position in std::iter::from_fn(next_batch).flatten() {
                let entry = solve(&game, solver, position);
                let (entries, saved) = &mut *solved.lock().unwrap_or_else(PoisonError::into_inner);
                entries.extend(entry);
                progress(entries.len() - known, missing.len());
                if saved.elapsed() > SAVE_EVERY {
                    files::replace(path, &[&SolvedBook::write(&game, entries.clone())])?;
                    *saved = Instant::now();
                }
            }
            io::Result::Ok(())
        };
        let mut outcomes = Vec::from_iter(self.solvers.iter().map(|_| Ok(())));
        let mut jobs = Vec::<HelperJob>::new();
        for (solver, outcome) in self.solvers.iter_mut().zip(&mut outcomes) {
            jobs.push(Box::new(|| *outcome = work(&mut **solver)));
        }
        if !threads::run_all(jobs) {
            return Err(io::Error::other("a thread failed"));
        }
        outcomes.into_iter().collect::<io::Result<()>>()?;
        self.file =
            SolvedBook::write(&game, solved.into_inner().unwrap_or_else(PoisonError::into_inner).0);
        self.save()
    }
}

fn solve<G: BookGame>(
    game: &G,
    solver: &mut dyn GameSolver<G>,
    position: &G::Position,
) -> Option<BookEntry> {
    let (state, effort) = (GameState::new(game.clone(), *position), Effort::unlimited());
    let score = solver.solve(&state, Bounds::ANY, &effort).exact()?;
    let mut moves = state.moves();
    moves.sort_by_key(|&legal| game.book_order(legal));
    let mut options = MoveBounds::new(&state, &moves);
    let reaches =
        |&at: &usize| options.solve(at, solver, Bounds::around(score), &effort).lower >= score;
    let best = moves[(0..moves.len()).find(reaches)?];
    Some(BookEntry::new(game, position, best, score - solver.banked(position)))
}

fn successors<G: BookGame>(game: &G, positions: &[G::Position]) -> Vec<G::Position> {
    let after = |position| game.moves(position).map(move |legal| game.play(position, legal));
    distinct(game, positions.iter().flat_map(after))
}

/// Removes duplicates, mirror images, finished games and trivial positions.
fn distinct<G: BookGame>(
    game: &G,
    positions: impl Iterator<Item = G::Position>,
) -> Vec<G::Position> {
    let mut seen = HashSet::new();
    let is_open = |it: &_| game.outcome(it).is_none() && !game.is_trivial(it);
    positions
        .filter(is_open)
        .filter(|it| seen.insert((game.book_key(it).0, game.side_to_move(it))))
        .collect()
}
