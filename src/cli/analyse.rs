//! `sowstone analyse`: every move's score, for position lines or for whole games.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args};
use serde_json::json;
use sowstone_board::{SavedGame, SavedGames, decision, side_names};
use sowstone_core::game::Side;
use sowstone_core::text::Printable;
use sowstone_engine::Board;
use sowstone_referee::RecordError;

use super::positions::{Goals, Input, InputPosition};
use super::values::assignment;
use super::{Failure, progress, tell, values};
use crate::{Analysis, Catalog, Engine, Grade, Limit, Request, ReviewedMove};

const EXAMPLES: &str = "\
Examples:
  echo 4453 | sowstone analyse --game connect4 --movetime 200
  sowstone analyse games.jsonl --id 7 --depth 10

A score is for the player of the move: +35 is an estimate in cp; win, loss and draw are proven, and
win/7 is a win in seven plies at most.";

/// Score every move of each position in a file, or review whole games and mark the mistakes
#[derive(Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("limit").required(true).multiple(true))]
pub(super) struct AnalyseArgs {
    /// Position lines, a referee's record or an Oware .ogn file; the default, or -, is the standard input
    file: Option<PathBuf>,
    /// The game, unless the file names it [default: konane, and oware for numbered moves]
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
    /// Search each position to this depth
    #[arg(long, value_name = "N", group = "limit", value_parser = values::plies())]
    depth: Option<u64>,
    /// Search each position for this long. A review pools this time over its moves
    #[arg(long, value_name = "MS", group = "limit")]
    movetime: Option<u32>,
    /// Review only the game with this number
    #[arg(long, value_name = "N")]
    id: Option<u64>,
    /// Review each position line as a game, move by move
    #[arg(long)]
    review: bool,
    /// Set an option of the engine, such as Threads or Hash
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = assignment)]
    options: Vec<(String, String)>,
    /// Print a JSON object for each position or move
    #[arg(long)]
    json: bool,
}

impl AnalyseArgs {
    fn limit(&self) -> Limit {
        let movetime =
            self.movetime.map(|millis| Limit::movetime(Duration::from_millis(millis.into())));
        self.depth.map(Limit::depth).unwrap_or_default().and(movetime.unwrap_or_default())
    }

    /// An engine that is ready for the game of `rules`.
    fn engine(&self, rules: &Board) -> Result<Engine, Failure> {
        let mut engine = Engine::default();
        engine.set_game(rules).map_err(Failure::failed)?;
        for (name, value) in &self.options {
            engine.set_option(name, value).map_err(Failure::usage)?;
        }
        engine.take_misfits().into_iter().try_for_each(|misfit| Err(Failure::usage(misfit)))?;
        engine.warm_up(rules).map_err(Failure::failed)?;
        Ok(engine)
    }
}

pub(super) fn run(catalog: &Catalog, arguments: &AnalyseArgs) -> Result<(), Failure> {
    let spec = arguments.game.as_deref().unwrap_or(catalog.default_game());
    let rules = catalog.open(spec).map_err(Failure::usage)?;
    let named = arguments.game.is_some().then_some(&rules);
    let mut input = Input::open(arguments.file.as_deref())?;
    if SavedGames::are_in(input.bytes.fill_buf()?, named) {
        return review_file(catalog, input, named, arguments);
    }
    if arguments.id.is_some() {
        return Err(Failure::usage(
            "--id picks a game of a record or an .ogn file, and this is neither",
        ));
    }
    let (mut engine, mut lines) = (arguments.engine(&rules)?, 0);
    input.each_position(&rules, Goals::Refused, |InputPosition { text, board, .. }| {
        lines += 1;
        if arguments.review {
            let saved = SavedGame::empty(lines, &rules.spec());
            return review(&mut engine, &board, &saved, arguments).map(|()| None);
        }
        engine.new_game();
        let analysis = engine.analyse(&board, arguments.limit()).map_err(Failure::failed)?;
        print(match arguments.json {
            true => joined(json!({ "position": text, "fen": board.fen() }), &analysis),
            false => format!("{}{}", Printable(&text), scores(&analysis)),
        })?;
        Ok(None)
    })
}

fn review_file(
    catalog: &Catalog,
    Input { path, bytes }: Input,
    named: Option<&Board>,
    arguments: &AnalyseArgs,
) -> Result<(), Failure> {
    let mut reviewed = 0;
    for saved in SavedGames::read(&path, bytes, named)? {
        let saved = saved?;
        if arguments.id.is_none_or(|wanted| wanted == saved.id) {
            let game = catalog.open(&saved.spec).and_then(|rules| Ok(rules.at(&saved.line)?));
            let game = game
                .map_err(|cause| RecordError::new(&path, format!("game {}: {cause}", saved.id)))?;
            if let Some(warning) = saved.recorded.as_ref().and_then(|it| it.contradiction(&game)) {
                tell(format_args!("warning: {}", Printable(&warning)));
            }
            review(&mut arguments.engine(&game)?, &game, &saved, arguments)?;
            reviewed += 1;
        }
    }
    let missing =
        arguments.id.map_or("it has no games".into(), |id| format!("it has no game {id}"));
    if reviewed == 0 { Err(RecordError::new(&path, missing).into()) } else { Ok(()) }
}

/// Reviews `game` and prints the result. `saved` supplies its number and its players' names.
fn review(
    engine: &mut Engine,
    game: &Board,
    saved: &SavedGame,
    arguments: &AnalyseArgs,
) -> Result<(), Failure> {
    let bar = progress::bar(None, "{spinner} reviewing, {elapsed}");
    engine.new_game();
    let plies = engine.review_with(game, &Request::new(arguments.limit()), |_| bar.tick());
    bar.finish_and_clear();
    let plies = plies.map_err(Failure::failed)?;
    match arguments.json {
        true => plies.iter().try_for_each(|ply| print(joined(json!({ "id": saved.id }), ply))),
        false => print_review(saved, game, &plies),
    }
}

fn print_review(saved: &SavedGame, game: &Board, plies: &[ReviewedMove]) -> Result<(), Failure> {
    let sides = side_names(game);
    // Under the pie rule, a player has another colour before the swap than after it.
    let colour = |ply: &ReviewedMove| {
        game.at_fen(&ply.fen).map_or(sides, |then| side_names(&then))[ply.side]
    };
    let name = |side: Side| match saved.players[side].as_str() {
        "" => sides[side].to_owned(),
        player => format!("{} ({})", Printable(player), sides[side]),
    };
    let [first, second] = Side::BOTH.map(name);
    print(format!("Game {} of {}: {first} against {second}", saved.id, Printable(&saved.spec)))?;
    plies.iter().try_for_each(|ply| print(describe(ply, colour(ply))))?;
    decision(game, plies).into_iter().try_for_each(print)?;
    saved.forfeit.iter().try_for_each(|detail| print(format!("Forfeit: {}", Printable(detail))))?;
    Side::BOTH.into_iter().try_for_each(|side| {
        let count =
            |grade| plies.iter().filter(|it| (it.side, it.grade) == (side, Some(grade))).count();
        let (mistakes, blunders) = (count(Grade::Mistake), count(Grade::Blunder));
        print(format!("{}: mistakes {mistakes}, blunders {blunders}", name(side)))
    })
}

fn describe(
    ReviewedMove { ply, played, grade, better, analysis, .. }: &ReviewedMove,
    side: &str,
) -> String {
    let (mark, word) = match grade {
        None => ("", ""),
        Some(Grade::Blunder) => ("??", "blunder"),
        Some(_) => ("?", "mistake"),
    };
    let remark = better.as_ref().map(|better| format!("  # {word}: {better} was better"));
    let played = format!("{played}{mark}");
    format!("{ply:>3} {side:<6} {played:<7}{}{}", scores(analysis), remark.unwrap_or_default())
}

fn scores(analysis: &Analysis) -> String {
    analysis.scores.iter().map(|score| format!(" {score}")).collect()
}

/// One JSON object with the fields of both.
fn joined(first: impl serde::Serialize, rest: impl serde::Serialize) -> String {
    #[derive(serde::Serialize)]
    struct Both<A, B> {
        #[serde(flatten)]
        first: A,
        #[serde(flatten)]
        rest: B,
    }
    serde_json::to_string(&Both { first, rest }).unwrap_or_default()
}

fn print(line: String) -> Result<(), Failure> {
    Ok(writeln!(io::stdout(), "{line}")?)
}
