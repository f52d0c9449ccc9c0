//! Whole games in files: read from a referee's record or an `.ogn` file, and written as a record.

use std::io::BufRead;
use std::path::Path;

use sowstone_core::game::{LineError, Outcome, PositionLine, Side};
use sowstone_core::random::Seed;
use sowstone_core::text::content;
use sowstone_engine::Board;
use sowstone_system::encoding::decode;
use sowstone_system::files::read_all;

use super::ogn;
use sowstone_referee::openings::OpeningSource;
use sowstone_referee::record::{GameId, GameRecord, Header, Reason};
use sowstone_referee::{Entrant, Plan, RecordError, RecordReader};

/// One game, as stored in a file.
pub struct SavedGame {
    /// Its number in the file.
    pub id: u64,
    pub spec: String,
    /// A name is empty if the file gives none.
    pub players: [String; 2],
    pub line: PositionLine,
    /// The details of the forfeit, if the game ended in one.
    pub forfeit: Option<String>,
    /// The result as the file gives it, such as `1-0` or `25-23`.
    pub result: Option<String>,
    /// The game as the referee recorded it, if it did.
    pub recorded: Option<GameRecord>,
}

impl SavedGame {
    pub fn empty(id: u64, spec: &str) -> Self {
        let (players, line) = Default::default();
        Self { id, spec: spec.into(), players, line, forfeit: None, result: None, recorded: None }
    }

    /// This game as the text of a referee's record, or `None` if it is unfinished.
    pub fn record(&self, rules: &Board) -> Result<Option<String>, LineError> {
        let board = rules.at(&self.line)?;
        let Some(result) = board.result() else { return Ok(None) };
        let [mut p1, mut p2] = self.players.clone();
        if p1.to_lowercase() == p2.to_lowercase() || p1.is_empty() || p2.is_empty() {
            let sides = super::side_names(rules);
            let with_side =
                |name: &str, side: Side| format!("{name} {}", sides[side]).trim().into();
            (p1, p2) = (with_side(&p1, Side::First), with_side(&p2, Side::Second));
        }
        let start = self.line.start.to_string();
        let plan = Plan {
            game: rules.spec(),
            engines: [&p1, &p2]
                .map(|name| Entrant { name: name.clone(), ..Entrant::default() })
                .into(),
            games: Some(2),
            seed: Seed(0),
            openings: OpeningSource::Lines(vec![start.clone()]),
            ..Plan::default()
        };
        let game = GameRecord {
            id: GameId(1),
            pair: 1,
            game: rules.spec(),
            p1,
            p2,
            start,
            moves: board.moves().to_vec(),
            opening_plies: 0,
            stats: Vec::new(),
            cpu_ms: [None; 2],
            result,
            reason: Reason::Rules,
            detail: None,
            stores: board.stores().map(|stores| stores.0),
            stderr: None,
        };
        let header = Header { single_game: true, ..Header::new(plan, None) };
        let lines = [serde_json::to_string(&header), serde_json::to_string(&game)];
        Ok(lines.into_iter().map(|line| Some(line.ok()? + "\n")).collect())
    }
}

impl From<GameRecord> for SavedGame {
    fn from(game: GameRecord) -> Self {
        let line = PositionLine { start: game.start(), moves: game.moves.join(" ") };
        Self {
            id: game.id.0,
            spec: game.game.clone(),
            players: [game.p1.clone(), game.p2.clone()],
            line,
            forfeit: game.detail.clone(),
            result: Some(match game.result {
                Outcome::Win(side) => ["1-0", "0-1"][side].into(),
                Outcome::Draw => "½-½".into(),
            }),
            recorded: Some(game),
        }
    }
}

/// The games of one file.
pub enum SavedGames {
    Record(Box<RecordReader>),
    Ogn(std::vec::IntoIter<SavedGame>),
}

impl SavedGames {
    /// Whether a file that begins with `head` holds games, and not position lines. `named` is the
    /// game that the user has named, if any.
    pub fn are_in(head: &[u8], named: Option<&Board>) -> bool {
        Format::of(head, named).is_some()
    }

    /// Detects the format and starts reading. `path` only names the input in errors. Numbered moves
    /// are Oware's, unless the user has `named` a game and the file names none.
    pub fn read(
        path: &Path,
        mut input: Box<dyn BufRead>,
        named: Option<&Board>,
    ) -> Result<Self, RecordError> {
        let refuse = |cause: &dyn ToString| RecordError::new(path, cause.to_string());
        match Format::of(input.fill_buf().map_err(|error| refuse(&error))?, named) {
            None => Err(refuse(&"it is neither a referee's record nor an Oware .ogn file")),
            Some(Format::Record) => Ok(Self::Record(Box::new(RecordReader::new(path, input)?))),
            Some(Format::Ogn) => {
                let bytes = read_all(input).map_err(|error| refuse(&error))?;
                let text = decode(&bytes).map_err(|cause| refuse(&cause))?;
                let spec =
                    named.filter(|rules| has_pits(rules)).map_or(ogn::GAME.into(), Board::spec);
                Ok(Self::Ogn(ogn::read(&text, &spec).map_err(|cause| refuse(&cause))?.into_iter()))
            }
        }
    }
}

impl Iterator for SavedGames {
    type Item = Result<SavedGame, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Record(reader) => {
                reader.next_game().map(|game| game.map(SavedGame::from)).transpose()
            }
            Self::Ogn(saved_games) => saved_games.next().map(Ok),
        }
    }
}

enum Format {
    Record,
    Ogn,
}

impl Format {
    fn of(head: &[u8], named: Option<&Board>) -> Option<Self> {
        let text = String::from_utf8_lossy(head);
        let first = text.split(['\n', '\r']).map(content).find(|line| !line.is_empty())?;
        if let Some(rest) = first.strip_prefix('{') {
            // A JSON object begins with a key, and anything else is a comment.
            let is_json =
                rest.trim_start().starts_with('"') && (rest.contains(':') || !rest.contains('}'));
            return Some(if is_json { Self::Record } else { Self::Ogn });
        }
        // A tag has a name and then a value, unlike a list such as `[3, 3, 6, 2]` or `["B", "d"]`.
        let is_tag = first.strip_prefix('[').is_some_and(|rest| {
            let name = rest.trim_start().split([' ', '\t', '"']).next().unwrap_or_default();
            name.chars().all(char::is_alphanumeric)
                && !name.is_empty()
                && (rest.contains('"') || (name.len() > 2 && name.chars().all(char::is_alphabetic)))
        });
        (is_tag || (first.starts_with("1.") && named.is_none_or(has_pits))).then_some(Self::Ogn)
    }
}

fn has_pits(rules: &Board) -> bool {
    rules.scene().is_some_and(|scene| scene.seeds().is_some())
}
