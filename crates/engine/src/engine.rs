//! The engine: its options, its memory of a game, and its search.

use std::fmt;
use std::sync::Arc;

use sowstone_core::random::{Random, Seed};
use sowstone_core::{Counters, Info, Limit, Score, Verdict};
use sowstone_search::eval::TermScore;
use sowstone_search::{Signals, Trace, Upkeep};
use web_time::Instant;

use crate::agent::AgentKind;
use crate::book::Book;
use crate::catalog::{Searcher, TextTask, work_so_far};
use crate::{Board, Entry, Error, OptionError, Options, Request};

/// Chooses moves in any game, on the calling thread and as many more as its option `Threads` asks
/// for.
///
/// It allocates its hash tables at its first search, and keeps their contents from one search to
/// the next, until [`new_game`](Self::new_game) or a board of another game.
///
/// ```
/// # use sowstone_engine as sowstone;
/// use sowstone::{Board, Engine, Limit, Request, StopHandle};
///
/// let (board, mut engine) = (Board::new("oware")?, Engine::default());
/// engine.set_option("Hash", "16")?;
/// let found = engine.search(&board, Limit::depth(6))?;
/// assert!(board.legal_moves().contains(&found.best));
///
/// // A clone of the handle can stop the search from any thread.
/// let handle = StopHandle::new();
/// let request = Request::new(Limit::depth(250)).stop(&handle);
/// let found = engine.search_with(&board, &request, |info| {
///     if info.depth == Some(8) {
///         handle.stop();
///     }
/// })?;
/// assert_eq!(found.depth, Some(8));
/// # Ok::<(), sowstone::Error>(())
/// ```
#[derive(Default)]
pub struct Engine {
    /// The options as they were set, which need not fit the present game.
    wanted: Options,
    /// The seed of the present game, unless the option `Seed` overrules it.
    seed: Option<Seed>,
    loaded: Option<LoadedGame>,
}

/// What an engine holds for one game.
struct LoadedGame {
    entry: Entry,
    /// The options with the defaults in place of the `misfits`.
    options: Options,
    misfits: Vec<OptionError>,
    searcher: Box<dyn Searcher>,
    book: Option<(Arc<Book>, Random)>,
    upkeep: Upkeep,
}

/// The result of a search.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct SearchResult {
    /// The move to play.
    pub best: String,
    /// The move's score for the side to move. An agent that does not search gives none.
    pub score: Option<Score>,
    /// The move's proven result, if it has one.
    pub proven: Option<Verdict>,
    /// The principal variation: that move, and the play expected after it.
    pub pv: Vec<String>,
    /// The last depth that was finished. It is 0 for a move from the opening book.
    pub depth: Option<u64>,
    /// The search's node counts.
    pub counters: Counters,
}

impl Engine {
    /// An engine with these options. The default is `best` at full strength.
    pub fn new(options: Options) -> Self {
        Self { wanted: options, ..Self::default() }
    }

    /// The options in force. Once there is a game, a default stands in for each that does not fit
    /// it.
    pub fn options(&self) -> &Options {
        self.loaded.as_ref().map_or(&self.wanted, |game| &game.options)
    }

    /// Sets an option as the protocol's `setoption` does. After an error nothing has changed.
    ///
    /// A value that is only wrong for the present game is kept, since the next board may be of
    /// another: see [`take_misfits`](Self::take_misfits).
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let spec = self.loaded.as_ref().map(|game| game.entry.board().spec());
        let mut wanted = self.wanted.clone();
        // The book that has been read is handed on, so that only a new `BookFile` is read.
        wanted.book = self.options().book.clone();
        let mut wanted = wanted.with(name, value, spec.as_deref())?;
        if let Some(game) = &mut self.loaded {
            let (options, misfits) = game.entry.fit(&wanted);
            wanted.book.clone_from(&options.book);
            if !game.options.makes_same_agent(&options) {
                *game = LoadedGame::new(&game.entry, &wanted, self.seed)?;
            } else if name.eq_ignore_ascii_case("Seed") {
                game.restart(options.seed.or(self.seed));
            }
            (game.options, game.misfits) = (options, misfits);
        }
        self.wanted = wanted;
        Ok(())
    }

    /// The values that the option `Agent` can have in the game of `board`.
    pub fn agents(board: &Board) -> Vec<&'static str> {
        board.entry().agents().into_iter().map(AgentKind::name).collect()
    }

    /// Starts afresh in the game of `board`, and allocates its hash tables now.
    pub fn set_game(&mut self, board: &Board) -> Result<(), Error> {
        self.loaded = Some(LoadedGame::new(board.entry(), &self.wanted, self.seed)?);
        Ok(())
    }

    /// Does the slow initialisation for the game of `board`, so that no clock has to wait for it.
    pub fn warm_up(&mut self, board: &Board) -> Result<(), Error> {
        self.load(board).map(|game| game.upkeep.run_deferred())
    }

    /// Clears all search state, so that the next search runs as in a new engine.
    pub fn new_game(&mut self) {
        self.restart(None);
    }

    /// Like [`new_game`](Self::new_game), and every random choice follows from `seed` unless the
    /// option `Seed` is set.
    pub fn new_game_seeded(&mut self, seed: u64) {
        self.restart(Some(Seed(seed)));
    }

    /// The options that do not fit the present game, such as another game's evaluation. A search
    /// fails with the first of these errors until this call has taken them. After that it uses the
    /// defaults for those options.
    pub fn take_misfits(&mut self) -> Vec<OptionError> {
        self.loaded.as_mut().map(|game| std::mem::take(&mut game.misfits)).unwrap_or_default()
    }

    /// The warnings about tablebases since the last call. The engine plays on without those tables.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.loaded.as_ref().map(|game| game.upkeep.take_warnings()).unwrap_or_default()
    }

    /// The static evaluation of `board` for the side to move, term by term. There is none for a
    /// finished game that is scored by its result.
    pub fn evaluate(&self, board: &Board) -> Result<Option<Vec<TermScore>>, Error> {
        let entry = board.entry();
        let (options, misfits) = match self.loaded.as_ref().filter(|it| it.entry.is_same(entry)) {
            Some(game) => (game.options.clone(), game.misfits.clone()),
            None => entry.fit(&self.wanted),
        };
        refuse_misfits(&misfits)?;
        Ok(entry.term_scores(board, &options))
    }

    /// Searches until `limit`, and chooses a move.
    pub fn search(&mut self, board: &Board, limit: Limit) -> Result<SearchResult, Error> {
        self.search_with(board, &Request::new(limit), |_| {})
    }

    /// Like [`search`](Self::search), for any [`Request`]. `on_info` gets each PV at each depth.
    pub fn search_with(
        &mut self,
        board: &Board,
        request: &Request,
        mut on_info: impl FnMut(&Info),
    ) -> Result<SearchResult, Error> {
        self.search_lines(board, request, self.wanted.lines, &mut on_info)
    }

    /// Like [`search_with`](Self::search_with), with `lines` in place of the option `MultiPV`.
    pub(crate) fn search_lines(
        &mut self,
        board: &Board,
        request: &Request,
        lines: usize,
        on_info: &mut dyn FnMut(&Info),
    ) -> Result<SearchResult, Error> {
        let started = (!request.ponders).then(Instant::now);
        let game = self.load(board)?;
        refuse_misfits(&game.misfits)?;
        request.check(&game.options)?;
        let choices = request.choices(board)?;
        if board.result().is_some() {
            return Err(Error::GameOver);
        }
        let task = TextTask {
            board,
            choices: choices.as_deref(),
            limit: &request.limit,
            signals: &Signals { stop: request.stop.clone(), started },
            overhead: game.options.overhead,
            lines,
            trace: request.trace.as_deref().map(|trace| trace as Trace),
        };
        let (mut leader, mut totals) = (Info::default(), Info::default());
        let (pv, counters) = game.search(&task, &mut |info| {
            totals.absorb(info);
            if info.score.is_some() && info.multipv.is_none_or(|rank| rank == 1) {
                leader.clone_from(info);
            }
            on_info(info);
        });
        let best = pv.first().ok_or(Error::GameOver)?.clone();
        let leader = Some(leader).filter(|it| it.pv.first() == Some(&best)).unwrap_or_default();
        let (score, proven, depth) = (leader.score, leader.proven, totals.depth);
        Ok(SearchResult { best, score, proven, pv, depth, counters })
    }

    fn load(&mut self, board: &Board) -> Result<&mut LoadedGame, Error> {
        let game = match self.loaded.take_if(|game| game.entry.is_same(board.entry())) {
            Some(game) => game,
            None => LoadedGame::new(board.entry(), &self.wanted, self.seed)?,
        };
        Ok(self.loaded.insert(game))
    }

    fn restart(&mut self, seed: Option<Seed>) {
        self.seed = seed;
        if let Some(game) = &mut self.loaded {
            game.restart(self.wanted.seed.or(seed));
        }
    }
}

fn refuse_misfits(misfits: &[OptionError]) -> Result<(), OptionError> {
    misfits.first().cloned().map_or(Ok(()), Err)
}

impl LoadedGame {
    fn new(entry: &Entry, wanted: &Options, seed: Option<Seed>) -> Result<Self, Error> {
        let ((options, misfits), upkeep) = (entry.fit(wanted), Upkeep::default());
        let seeded = Options { seed: options.seed.or(seed), ..options.clone() };
        let refuse = |cause| Error::Allocation { megabytes: options.hash_megabytes, cause };
        let searcher = entry.searcher(&seeded, &upkeep).map_err(refuse)?;
        let book = entry.book(&options).map(|book| (book, Random::new(seeded.seed())));
        Ok(Self { entry: entry.clone(), options, misfits, searcher, book, upkeep })
    }

    fn restart(&mut self, seed: Option<Seed>) {
        let seed = seed.unwrap_or_else(Seed::fresh);
        self.searcher.new_game(seed);
        self.book.iter_mut().for_each(|(_, random)| *random = Random::new(seed));
    }

    /// Plays from the opening book for as long as it can, except in analysis.
    fn search(
        &mut self,
        task: &TextTask,
        on_info: &mut dyn FnMut(&Info),
    ) -> (Vec<String>, Counters) {
        let (started, is_analysis) =
            (Instant::now(), task.lines > 1 || task.signals.elapsed().is_none());
        let picked = self.book.as_mut().filter(|_| !is_analysis).and_then(|(book, random)| {
            let choices = task.choices.map_or_else(|| task.board.legal_moves(), Vec::from);
            book.pick(task.board, choices, random)
        });
        let Some((text, cp)) = picked else { return self.searcher.search(task, on_info) };
        let mut info = work_so_far(0, started.elapsed());
        (info.depth, info.seldepth, info.score) = (Some(0), Some(0), Some(Score::Cp(cp)));
        info.pv = vec![text];
        on_info(&info);
        (info.pv, Counters::default())
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let game = self.loaded.as_ref().map(|game| &game.entry);
        out.debug_struct("Engine").field("game", &game).finish_non_exhaustive()
    }
}
