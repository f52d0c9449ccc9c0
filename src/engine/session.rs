//! What each command does to the engine's game, position and options.

use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, PoisonError};

use sowstone_core::game::{Board, Outcome, PositionLine, Side};
use sowstone_core::text::Printable;
use sowstone_core::{Counters, MOST_PLIES};

use super::input::Event;
use super::job::{Conclusion, Job, SharedSearcher};
use super::refusal::{Refusal, Subject};
use super::{Output, display, options};
use crate::agent::Options;
use crate::catalog::{Answer, Catalog, Entry, Searcher};
use crate::protocol::{Command, Dialect, Flavor, Go, NO_MOVE, Query, Reply, Stats};
use sowstone_search::Upkeep;

pub(crate) struct Session {
    catalog: Catalog,
    output: Output,
    /// The game as the user named it.
    game_name: String,
    game: Entry,
    /// The dialect for those games that it fits.
    usual_dialect: Dialect,
    line: PositionLine,
    board: Box<dyn Board>,
    /// A refused game or position. While it stands, `board` is not what the user meant.
    doubt: Option<Refusal>,
    /// The options as they were set, and as they are used in this game.
    wishes: Options,
    settings: Options,
    /// Why the two differ, until that has been said. Another `setoption` may yet put it right.
    misfits: Vec<String>,
    searcher: SharedSearcher,
    upkeep: Upkeep,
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
        let game = catalog.open(spec).map_err(|error| Subject::Game.refuse(error))?;
        let spec = game.board().spec();
        if let Some(games) = usual_dialect.misfit(&spec) {
            return Err(Subject::Game.refuse(format!("the dialect is for {games}, not {spec}")));
        }
        output.dialect = dialect.unwrap_or(usual_dialect);
        let settings = Options::default();
        let (searcher, upkeep) = new_searcher(&game, &settings, Subject::Game)?;
        Ok(Self {
            searcher,
            upkeep,
            wishes: settings.clone(),
            misfits: Vec::new(),
            game_name: game_name.trim().to_ascii_lowercase(),
            line: PositionLine::default(),
            board: game.board(),
            doubt: None,
            last_search: Counters::default(),
            whole_game: Counters::default(),
            debug: false,
            has_refused: false,
            catalog,
            output,
            game,
            usual_dialect,
            settings,
        })
    }

    pub(super) fn output(&self) -> &Output {
        &self.output
    }

    /// Ends the input, and tells whether any of it was refused.
    pub(super) fn has_refused(&mut self) -> bool {
        self.refuse_misfits();
        self.has_refused
    }

    /// The options that are not for the game, each only once.
    pub(crate) fn take_misfits(&mut self) -> Vec<String> {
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
            Command::Eval => self.board().map(|board| {
                self.output
                    .text(&display::evaluation(board, self.game.itemise(board, &self.settings)))
            }),
            infallible => {
                self.attend_to(&infallible, searching);
                Ok(())
            }
        };
        outcome.unwrap_or_else(|refusal| self.refuse(refusal));
        None
    }

    fn attend_to(&mut self, command: &Command, searching: bool) {
        match *command {
            Command::Handshake(flavor) => self.shake_hands(flavor),
            Command::IsReady => {
                if !searching {
                    self.upkeep.run_deferred();
                    self.pass_on_complaints();
                }
                self.output.reply(&Reply::ReadyOk);
            }
            Command::NewGame => self.new_game(),
            Command::Query(query) => self.output.reply(&Reply::Response(self.answer(query))),
            Command::Debug(on) => self.debug = on,
            Command::Help => self.output.text(display::HELP),
            // What is left steers a search, and there is none to steer.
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
            Conclusion::Search(Ok(Answer { line, counters })) => {
                self.last_search = counters;
                self.whole_game += counters;
                self.pass_on_complaints();
                self.output.note(format!("stats {}", Stats::from(counters)));
                self.announce(line);
            }
        }
    }

    pub(crate) fn set_option(&mut self, name: &str, value: &str) -> Result<(), Refusal> {
        if options::sets_game(name) {
            let (spec, dialect) = options::read_game(value);
            let game = self.catalog.open(spec).map_err(|error| Subject::Game.refuse(error))?;
            let (settings, misfits) = game.fit(&self.wishes);
            (self.searcher, self.upkeep) = new_searcher(&game, &settings, Subject::Game)?;
            (self.settings, self.misfits) = (settings, misfits);
            (self.game, self.game_name, self.doubt) =
                (game, value.trim().to_ascii_lowercase(), None);
            self.new_game();
            let usual =
                Some(self.usual_dialect).filter(|it| it.misfit(&self.board.spec()).is_none());
            self.output.dialect = dialect.or(usual).unwrap_or_default();
            return Ok(());
        }
        let wishes = self.wishes.clone().with(name, value, &self.board.spec());
        let wishes = wishes.map_err(|error| Subject::Other.refuse(error))?;
        let (settings, misfits) = self.game.fit(&wishes);
        if !self.settings.makes_same_agent(&settings) {
            (self.searcher, self.upkeep) = new_searcher(&self.game, &settings, Subject::Other)?;
        } else if name.eq_ignore_ascii_case("seed") {
            self.with_searcher(|searcher| searcher.new_game(settings.seed()));
        }
        (self.wishes, self.settings, self.misfits) = (wishes, settings, misfits);
        Ok(())
    }

    fn shake_hands(&mut self, flavor: Flavor) {
        self.output.flavor = Some(flavor);
        let id = |field: &str, text: &str| Reply::Id { field: field.into(), text: text.into() };
        self.output.reply(&id("name", concat!("Sowstone ", env!("CARGO_PKG_VERSION"))));
        self.output.reply(&id("author", "the Sowstone authors"));
        for option in
            options::of_game(&self.game_name, self.catalog.names()).chain(self.settings.options())
        {
            self.output.reply(&Reply::Option(option));
        }
        self.output.reply(&Reply::HandshakeOk(flavor));
    }

    fn new_game(&mut self) {
        (self.line, self.board) = (PositionLine::default(), self.game.board());
        (self.last_search, self.whole_game) = Default::default();
        self.with_searcher(|searcher| searcher.new_game(self.settings.seed()));
    }

    fn set_position(&mut self, line: PositionLine) -> Result<(), Refusal> {
        self.known_game()?;
        let start = self.output.dialect.read_start(line.start);
        self.board = start.board(&*self.board).map_err(|error| Subject::Position.refuse(error))?;
        (self.line, self.doubt) = (PositionLine { start, moves: String::new() }, None);
        self.extend_position(&line.moves)
    }

    fn extend_position(&mut self, list: &str) -> Result<(), Refusal> {
        self.board()?;
        let played = self.output.dialect.play_all(&mut *self.board, list);
        let played = played.map_err(|error| Subject::Position.refuse(error))?;
        played.iter().for_each(|played| self.line.push(played));
        Ok(())
    }

    fn known_game(&self) -> Result<(), Refusal> {
        self.doubt.clone().filter(|doubt| doubt.subject == Subject::Game).map_or(Ok(()), Err)
    }

    fn board(&self) -> Result<&dyn Board, Refusal> {
        self.doubt.clone().map_or(Ok(&*self.board), Err)
    }

    fn with_searcher(&self, act: impl FnOnce(&mut dyn Searcher)) {
        act(self.searcher.lock().unwrap_or_else(PoisonError::into_inner).as_mut());
    }

    fn pass_on_complaints(&self) {
        let warn = |complaint| self.output.note(format!("warning: {complaint}"));
        self.upkeep.take_warnings().into_iter().for_each(warn);
    }

    fn go(&mut self, go: Go, wake: &SyncSender<Event>) -> Option<Job> {
        let job = self.board().and_then(|board| {
            let (searcher, settings) = (self.searcher.clone(), self.settings.clone());
            go.limits.depth.map_or(Ok(()), check_depth)?;
            if go.trace && !settings.agent.is_textbook() {
                return Err(Subject::Other
                    .refuse("trace is for the agents minimax and alphabeta: set Agent"));
            }
            if self.debug {
                self.output.note(format!(
                    "debug: {} searches {}",
                    settings.agent.name(),
                    board.fen()
                ));
            }
            Job::search(searcher, board.duplicate(), go, settings, self.output.clone(), wake)
                .map_err(no_thread)
        });
        job.map_err(|refusal| self.decline_to_move(refusal)).ok()
    }

    fn perft(&self, depth: u64, wake: &SyncSender<Event>) -> Result<Job, Refusal> {
        check_depth(depth)?;
        Job::perft(self.board()?.duplicate(), depth as u32, self.output.clone(), wake)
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

    /// Arenas hang without an answer, so a position in doubt passes for a game that is over.
    fn answer(&self, query: Query) -> String {
        let (board, dialect) = (self.board().ok(), self.output.dialect);
        match query {
            Query::FirstToMove => {
                board.is_some_and(|board| board.side_to_move() == Side::First).to_string()
            }
            Query::GameOver => board.is_none_or(|board| board.outcome().is_some()).to_string(),
            Query::Result => board.and_then(Board::outcome).map_or("none", Outcome::word).into(),
            Query::Moves => {
                board.map(|board| dialect.legal_moves(board)).unwrap_or_default().join(" ")
            }
            Query::Fen => board.map_or("none".into(), |board| dialect.write_fen(&board.fen())),
        }
    }

    fn describe(&self, board: &dyn Board) {
        let work =
            |counters: Counters| format!("nodes {} {}", counters.nodes, Stats::from(counters));
        for line in [
            format!("game {}", board.spec()),
            format!("agent {}", self.settings.agent.name()),
            format!("eval {}", Printable(&self.settings.eval.name)),
            format!("position {}", self.line),
            format!("fen {}", board.fen()),
            format!("last search {}", work(self.last_search)),
            format!("this game {}", work(self.whole_game)),
        ] {
            self.output.note(line);
        }
    }
}

fn new_searcher(
    game: &Entry,
    settings: &Options,
    subject: Subject,
) -> Result<(SharedSearcher, Upkeep), Refusal> {
    let upkeep = Upkeep::default();
    let megabytes = settings.hash_megabytes;
    let refuse =
        |error| subject.refuse(format!("no Hash of {megabytes} MB: {error}; ask for less"));
    Ok((Arc::new(Mutex::new(game.searcher(settings, &upkeep).map_err(refuse)?)), upkeep))
}

fn no_thread(error: std::io::Error) -> Refusal {
    Subject::Other.refuse(format!("the search could not be started: {error}"))
}

fn check_depth(plies: u64) -> Result<(), Refusal> {
    match plies > MOST_PLIES.into() {
        true => Err(Subject::Other.refuse(format!("a search goes to depth {MOST_PLIES} at most"))),
        false => Ok(()),
    }
}
