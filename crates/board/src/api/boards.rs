//! Handlers for the requests that need only the rules, and no search.

use std::io::Cursor;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use sowstone_core::game::{Outcome, PositionLine, Scene, Side, Start};
use sowstone_core::text::content;
use sowstone_engine::Board;
use sowstone_system::encoding::as_utf8;

use super::{Api, FILE_BYTES, Refusal, players};
use crate::wording::{ending, side_names};
use crate::{SavedGame, SavedGames};
use sowstone_protocol::without_score;

/// The fields of a McGill `fen` up to the skips that are left.
const SEEN_FIELDS: usize = 17;

/// The game spec and position line that most requests carry.
#[derive(Deserialize)]
pub(super) struct GameAndLine {
    game: String,
    /// A position line, which may run over several lines of text.
    #[serde(default)]
    line: String,
}

impl GameAndLine {
    pub(super) fn check(&self, api: &Api) -> Result<Board, Refusal> {
        let (rules, line) = self.parse(api)?;
        // A last number is a solver's score only if it cannot be a move.
        let unscored = |_| rules.at(&without_score(line.clone(), &rules, false));
        rules.at(&line).or_else(unscored).map_err(Refusal::bad)
    }

    /// The game as far as it is legal, and what is wrong after that.
    fn legal_part(&self, api: &Api) -> Result<(Board, Option<String>), Refusal> {
        let (rules, line) = self.parse(api)?;
        let mut board = rules.at(&line.start.into()).map_err(Refusal::bad)?;
        let error = board
            .push_all(&line.moves)
            .err()
            .map(|error| format!("The game is shown as far as it is legal: {error}"));
        Ok((board, error))
    }

    fn parse(&self, api: &Api) -> Result<(Board, PositionLine), Refusal> {
        let rules = api.catalog.open(&self.game).map_err(Refusal::bad)?;
        let text = Vec::from_iter(self.line.lines().map(content)).join(" ");
        let line = match text.trim() {
            "" => PositionLine::default(),
            text => text.parse().map_err(Refusal::bad)?,
        };
        Ok((rules, line))
    }
}

pub(super) fn games(api: &Api) -> Value {
    let (games, first) = (api.catalog.names(), &api.first_game);
    let rules_of =
        |&game: &&str| Some((game.into(), json!(api.catalog.entry(game).ok()?.optional_rules())));
    let rules = serde_json::Map::from_iter(games.iter().filter_map(rules_of));
    json!({ "games": games, "rules": rules, "first": first, "file_bytes": FILE_BYTES })
}

#[derive(Deserialize)]
pub(super) struct PositionQuestion {
    #[serde(flatten)]
    subject: GameAndLine,
    /// The ply of the position to show. The default is the end of the line.
    at: Option<usize>,
    /// Whether an illegal move only ends the game, and is named in the answer's `error`.
    #[serde(default)]
    partial: bool,
}

/// A game's moves, and all that the page shows of one of its positions.
pub(super) fn position(api: &Api, asked: PositionQuestion) -> Result<Value, Refusal> {
    let (last, error) = match asked.partial {
        true => asked.subject.legal_part(api)?,
        false => (asked.subject.check(api)?, None),
    };
    let (start, moves) = (last.line().start, last.moves());
    let mut board = last.at(&start.clone().into()).map_err(Refusal::bad)?;
    let at = asked.at.unwrap_or(usize::MAX).min(moves.len());
    let (mut shown, mut plies, mut effects) = (board.clone(), Vec::new(), Vec::new());
    for (ply, text) in (1..).zip(moves) {
        plies.push(
            json!({ "move": text, "side": board.turn(), "by": side_names(&board)[board.turn()] }),
        );
        if ply == at {
            effects = board.effects(text).map_err(Refusal::bad)?;
        }
        board.push(text).map_err(Refusal::bad)?;
        if ply == at {
            shown = board.clone();
        }
    }
    let with_effects = |text: String| json!({ "effects": shown.effects(&text).ok(), "move": text });
    let [first, second] = side_names(&shown);
    Ok(json!({
        "game": shown.spec(),
        "sides": { "first": first, "second": second },
        "swapped": shown.has_swapped(),
        "network": shown.entry().family().map(|family| family.name),
        "players": players::menu(api, &last),
        "error": error,
        "start": start.to_string(),
        "plies": plies,
        "result": last.result().map(Outcome::word),
        "at": at,
        "effects": effects,
        "fen": shown.fen(),
        "scene": shown.scene(),
        "diagram": shown.to_string(),
        "mover": shown.turn(),
        "legal": Vec::from_iter(shown.legal_moves().into_iter().map(with_effects)),
        "ending": ending(&shown),
    }))
}

#[derive(Deserialize)]
pub(super) struct MoveQuestion {
    #[serde(flatten)]
    subject: GameAndLine,
    #[serde(rename = "move")]
    attempt: String,
}

/// Checks a move. Returns it in standard notation, or why it is illegal.
pub(super) fn try_move(api: &Api, asked: MoveQuestion) -> Result<Value, Refusal> {
    Ok(match asked.subject.check(api)?.push(&asked.attempt) {
        Ok(legal) => json!({ "move": legal }),
        Err(cause) => json!({ "illegal": cause.to_string() }),
    })
}

#[derive(Deserialize)]
pub(super) struct SetUpQuestion {
    #[serde(flatten)]
    subject: GameAndLine,
    scene: Scene,
    mover: Side,
}

/// The position in the editor as a line, or why it cannot be played.
pub(super) fn set_up(api: &Api, asked: SetUpQuestion) -> Result<Value, Refusal> {
    let rules = asked.subject.check(api)?;
    let (fen, before) = (asked.scene.fen(asked.mover), rules.fen());
    // A scene lacks the last fields of a McGill `fen`, so they stay as they were if they still fit.
    let unseen = Vec::from_iter(before.split('-').skip(SEEN_FIELDS).take(2));
    let kept = Vec::from_iter(fen.split('-').take(SEEN_FIELDS).chain(unseen)).join("-");
    let has_skips = matches!(asked.scene, Scene::Pits { skips: Some(_), .. });
    let board = rules.at_base_fen(if has_skips { &kept } else { &fen }, false);
    Ok(match board.or_else(|_| rules.at_base_fen(&fen, false)) {
        Ok(board) => json!({ "line": Start::Fen(board.fen()).to_string() }),
        Err(cause) => json!({ "illegal": cause.to_string() }),
    })
}

/// Lists the games in an uploaded file. A game's moves are not checked until it is shown.
pub(super) fn open(body: &[u8]) -> Result<Value, Refusal> {
    let bytes = as_utf8(Cursor::new(body.to_vec())).map_err(Refusal::bad)?;
    let describe = |SavedGame {
                        id, spec, players: [first, second], line, forfeit, result, ..
                    }| {
        let (line, players) = (line.to_string(), json!({ "first": first, "second": second }));
        json!({ "id": id, "game": spec, "players": players, "line": line, "forfeit": forfeit, "result": result })
    };
    let saved_games = SavedGames::read(Path::new(""), bytes, None);
    let games: Result<Vec<_>, _> =
        saved_games.and_then(|all| all.map(|it| it.map(describe)).collect());
    match games.map_err(|error| Refusal::bad(error.cause()))? {
        games if games.is_empty() => Err(Refusal::bad("it has no games")),
        games => Ok(games.into()),
    }
}

#[derive(Deserialize)]
pub(super) struct RecordQuestion {
    #[serde(flatten)]
    subject: GameAndLine,
    #[serde(default)]
    names: [String; 2],
}

pub(super) fn record(api: &Api, asked: RecordQuestion) -> Result<String, Refusal> {
    let board = asked.subject.check(api)?;
    let saved = SavedGame {
        line: board.line(),
        players: asked.names,
        ..SavedGame::empty(1, &board.spec())
    };
    let record = saved.record(&board).map_err(Refusal::bad)?;
    record
        .ok_or_else(|| Refusal::bad("a record holds only finished games; the link keeps this one"))
}
