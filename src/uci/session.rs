//! What each command does to the engine's game, position and options.

use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::input::Event;
use super::job::{Conclusion, Job};
use super::refusal::{Refusal, Subject};
use super::{Output, display, job, options};
use crate::game::{Outcome, PositionLine, Side};
use crate::{
    Board, Catalog, Counters, Engine, Error, Limit, OptionError, Options, Request, StopHandle,
};
use sowstone_core::MOST_PLIES;
use sowstone_core::text::quote;
use sowstone_protocol::{Command, Dialect, Flavor, Go, NO_MOVE, Query, Reply, Stats};

pub(crate) struct Session {
    catalog: Catalog,
    output: Output,
    /// The game as the user named it.
    game_name: String,
    /// The default dialect, used for every game that it fits.
    usual_dialect: Dialect,
    board: Board,
    /// The error of a refused game or position. While it is set, `board` is not what the user
    /// meant.
    doubt: Option<Refusal>,
    /// A search holds the lock for as long as it runs.
    engine: Arc<Mutex<Engine>>,
    /// A copy of the engine's options, for the commands that are answered during a search.
    options: Options,
    /// Errors for options that do not fit the game. They are reported only at the next command
    /// other than `setoption`, since a further `setoption` may yet fix them.
    misfits: Vec<OptionError>,
    last_search: Counters,
    whole_game: Counters,
    debug: bool,
    has_refused: bool,
}

impl Session {
    pub(crate) fn new(
        catalog: Catalog,
        game_name: &str,
        usual_dialect: Dialect,
        mut output: Output,
    ) -> Result<Self, Refusal> {
        let (spec, dialect) = options::read_game(game_name);
        let board = catalog.open(spec).map_err(|error| Subject::Game.refuse(error))?;
        let spec = board.spec();
        if let Some(games) = usual_dialect.misfit(&spec) {
            return Err(Subject::Game.refuse(format!("the dialect is for {games}, not {spec}")));
        }
        output.dialect = dialect.unwrap_or(usual_dialect);
        let mut engine = Engine::default();
        engine.set_game(&board).map_err(|error| Subject::Game.refuse(error))?;
        Ok(Self {
            options: engine.options().clone(),
            engine: Arc::new(Mutex::new(engine)),
            misfits: Vec::new(),
            game_name: game_name.trim().to_ascii_lowercase(),
            doubt: None,
            last_search: Counters::default(),
            whole_game: Counters::default(),
            debug: false,
            has_refused: false,
            catalog,
            output,
            board,
            usual_dialect,
        })
    }

    pub(super) fn output(&self) -> &Output {
        &self.output
    }

    /// For the end of input: reports pending option errors, and tells whether any line was refused.
    pub(super) fn has_refused(&mut self) -> bool {
        self.refuse_misfits();
        self.has_refused
    }

    /// Takes the pending errors for options that do not fit the game, so that each is reported
    /// once.
    pub(crate) fn take_misfits(&mut self) -> Vec<OptionError> {
        std::mem::take(&mut self.misfits)
    }

    fn refuse_misfits(&mut self) {
        for misfit in self.take_misfits() {
            self.refuse(Subject::Other.refuse(misfit));
        }
    }

    /// Carries out a command, and returns the job if it started one.
    pub(super) fn obey(
        &mut self,
        command: Command,
        searching: bool,
        wake: &SyncSender<Event>,
    ) -> Option<Job> {
        if !matches!(command, Command::SetOption { .. }) {
            self.refuse_misfits();
        }
        let outcome = match command {
            Command::Go(go) => return self.go(go, wake),
            Command::Perft(depth) => {
                return self.perft(depth, wake).map_err(|error| self.refuse(error)).ok();
            }
            Command::SetOption { name, value } => self.set_option(&name, &value),
            Command::Position(line) => self.set_position(line),
            Command::Moves(list) => self.extend_position(&list),
            Command::Info => self.board().map(|board| self.describe(board)),
            Command::Diagram => self.board().map(|board| self.output.text(&display::board(board))),
            Command::Eval => self.board().and_then(|board| self.evaluate(board)),
            Command::IsReady => self.get_ready(searching),
            infallible => {
                self.attend_to(&infallible);
                Ok(())
            }
        };
        outcome.unwrap_or_else(|refusal| self.refuse(refusal));
        None
    }

    fn attend_to(&mut self, command: &Command) {
        match *command {
            Command::Handshake(flavor) => self.shake_hands(flavor),
            Command::NewGame => self.new_game(),
            Command::Query(query) => self.output.reply(&Reply::Response(self.answer(query))),
            Command::Debug(on) => self.debug = on,
            Command::Help => self.output.text(display::HELP),
            // The remaining commands control a search, and none is running.
            _ => {}
        }
    }

    pub(super) fn refuse(&mut self, refusal: Refusal) {
        self.has_refused = true;
        self.output.note(format!("error: {}", refusal.message));
        if refusal.subject == Subject::Game
            || (refusal.subject == Subject::Position && self.known_game().is_ok())
        {
            self.doubt = Some(refusal);
        }
    }

    /// Waits for a job and prints how it ended.
    pub(super) fn conclude(&mut self, job: Job) {
        match job.join() {
            Conclusion::Perft(Ok(total)) => self.output.text(&format!("nodes {total}")),
            Conclusion::Perft(Err(message)) => self.refuse(Subject::Other.refuse(message)),
            Conclusion::Search(Err(message)) => {
                self.decline_to_move(Subject::Other.refuse(message))
            }
            Conclusion::Search(Ok((line, counters))) => {
                self.last_search = counters;
                self.whole_game += counters;
                self.pass_on_warnings();
                self.output.note(format!("stats {}", Stats::from(counters)));
                self.announce(line);
            }
        }
    }

    pub(crate) fn set_option(&mut self, name: &str, value: &str) -> Result<(), Refusal> {
        if options::sets_game(name) {
            self.set_game(value).map_err(|error| Subject::Game.refuse(error))?;
        } else {
            let outcome = self.engine().set_option(name, value);
            outcome.map_err(|error| Subject::Other.refuse(options::with_game_listed(error)))?;
        }
        let mut engine = self.engine();
        let (options, misfits) = (engine.options().clone(), engine.take_misfits());
        drop(engine);
        (self.options, self.misfits) = (options, misfits);
        Ok(())
    }

    fn set_game(&mut self, name: &str) -> Result<(), Error> {
        let (spec, dialect) = options::read_game(name);
        let board = self.catalog.open(spec)?;
        self.engine().set_game(&board)?;
        let usual = Some(self.usual_dialect).filter(|it| it.misfit(&board.spec()).is_none());
        self.output.dialect = dialect.or(usual).unwrap_or_default();
        (self.board, self.game_name, self.doubt) = (board, name.trim().to_ascii_lowercase(), None);
        self.new_game();
        Ok(())
    }

    fn get_ready(&self, searching: bool) -> Result<(), Refusal> {
        let mut outcome = Ok(());
        if !searching {
            outcome = self.engine().warm_up(&self.board);
            self.pass_on_warnings();
        }
        self.output.reply(&Reply::ReadyOk);
        outcome.map_err(|error| Subject::Other.refuse(error))
    }

    fn evaluate(&self, board: &Board) -> Result<(), Refusal> {
        // The session's own engine may be searching. A new one allocates no tables until it
        // searches.
        let terms = Engine::new(self.options.clone()).evaluate(board);
        let terms = terms.map_err(|error| Subject::Other.refuse(error))?;
        self.output.text(&display::evaluation(board, terms));
        Ok(())
    }

    fn shake_hands(&mut self, flavor: Flavor) {
        self.output.flavor = Some(flavor);
        let id = |field: &str, text: &str| Reply::Id { field: field.into(), text: text.into() };
        self.output.reply(&id("name", concat!("Sowstone ", env!("CARGO_PKG_VERSION"))));
        self.output.reply(&id("author", "the Sowstone authors"));
        for option in
            options::of_game(&self.game_name, self.catalog.names()).chain(self.options.list())
        {
            self.output.reply(&Reply::Option(option));
        }
        self.output.reply(&Reply::HandshakeOk(flavor));
    }

    fn new_game(&mut self) {
        self.board = self.board.at_start();
        (self.last_search, self.whole_game) = Default::default();
        self.engine().new_game();
    }

    fn set_position(&mut self, line: PositionLine) -> Result<(), Refusal> {
        self.known_game()?;
        let start = self.output.dialect.read_start(line.start);
        self.board =
            self.board.at(&start.into()).map_err(|error| Subject::Position.refuse(error))?;
        self.doubt = None;
        self.extend_position(&line.moves)
    }

    fn extend_position(&mut self, list: &str) -> Result<(), Refusal> {
        self.board()?;
        let played = self.output.dialect.push_all(&mut self.board, list);
        played.map_err(|error| Subject::Position.refuse(error))
    }

    fn known_game(&self) -> Result<(), Refusal> {
        self.doubt.clone().filter(|doubt| doubt.subject == Subject::Game).map_or(Ok(()), Err)
    }

    fn board(&self) -> Result<&Board, Refusal> {
        self.doubt.clone().map_or(Ok(&self.board), Err)
    }

    fn engine(&self) -> MutexGuard<'_, Engine> {
        self.engine.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn option(&self, name: &str) -> String {
        self.options.get(name).unwrap_or_default()
    }

    fn pass_on_warnings(&self) {
        let warn = |complaint| self.output.note(format!("warning: {complaint}"));
        self.engine().take_warnings().into_iter().for_each(warn);
    }

    fn go(&mut self, mut go: Go, wake: &SyncSender<Event>) -> Option<Job> {
        if !go.skipped.is_empty() {
            self.output.note(format!(
                "warning: go has no {}, which is skipped",
                quote(&go.skipped.join(" "))
            ));
        }
        if go.limits.depth > Some(MOST_PLIES.into()) {
            self.output.note(format!("warning: the depth is cut to {MOST_PLIES}, the greatest"));
            go.limits.depth = Some(MOST_PLIES.into());
        }
        let job = self.board().and_then(|board| {
            let stop = StopHandle::new();
            let request = job::request(&go, board, &self.output, &stop);
            request.check(&self.options).map_err(|error| Subject::Other.refuse(error))?;
            if self.debug {
                self.output.note(format!(
                    "debug: {} searches {}",
                    self.option("Agent"),
                    board.fen()
                ));
            }
            let (engine, output) = (self.engine.clone(), self.output.clone());
            Job::search(engine, board.clone(), (request, stop), go.mode, output, wake)
                .map_err(no_thread)
        });
        job.map_err(|refusal| self.decline_to_move(refusal)).ok()
    }

    fn perft(&self, depth: u64, wake: &SyncSender<Event>) -> Result<Job, Refusal> {
        // Perft has the same depth limit as a search.
        Request::new(Limit::depth(depth))
            .check(&self.options)
            .map_err(|error| Subject::Other.refuse(error))?;
        Job::perft(self.board()?.clone(), depth as u32, self.output.clone(), wake)
            .map_err(no_thread)
    }

    /// Whoever sent `go` is waiting for a `bestmove`, so there has to be one.
    fn decline_to_move(&mut self, refusal: Refusal) {
        self.refuse(refusal);
        self.announce(Vec::new());
    }

    fn announce(&self, line: Vec<String>) {
        let mut line = line.into_iter();
        let chosen = line.next().unwrap_or_else(|| NO_MOVE.into());
        let ponder = line.next().filter(|_| self.output.flavor == Some(Flavor::Uci));
        self.output.reply(&Reply::BestMove { chosen, ponder });
    }

    /// Answers a UGI `query`. Match runners hang without an answer, so after a refused game or
    /// position the game is reported as over.
    fn answer(&self, query: Query) -> String {
        let (board, dialect) = (self.board().ok(), self.output.dialect);
        match query {
            Query::FirstToMove => {
                board.is_some_and(|board| board.turn() == Side::First).to_string()
            }
            Query::GameOver => board.is_none_or(|board| board.result().is_some()).to_string(),
            Query::Result => board.and_then(Board::result).map_or("none", Outcome::word).into(),
            Query::Moves => {
                board.map(|board| dialect.legal_moves(board)).unwrap_or_default().join(" ")
            }
            Query::Fen => board.map_or("none".into(), |board| dialect.write_fen(&board.fen())),
        }
    }

    fn describe(&self, board: &Board) {
        let work =
            |counters: Counters| format!("nodes {} {}", counters.nodes, Stats::from(counters));
        for line in [
            format!("game {}", board.spec()),
            format!("agent {}", self.option("Agent")),
            format!("eval {}", self.option("Eval")),
            format!("position {}", board.line()),
            format!("fen {}", board.fen()),
            format!("last search {}", work(self.last_search)),
            format!("this game {}", work(self.whole_game)),
        ] {
            self.output.note(line);
        }
    }
}

fn no_thread(error: std::io::Error) -> Refusal {
    Subject::Other.refuse(format!("the search could not be started: {error}"))
}
