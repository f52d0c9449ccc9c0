//! `sowstone analyse`: every move's score, for position lines or for whole games.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::{ArgGroup, Args};
use serde_json::json;
use sowstone_core::game::{Board, Side};
use sowstone_core::text::Printable;

use super::positions::{Input, InputPosition};
use super::values::{USUAL_GAME, assignment};
use super::{Failure, progress, values};
use crate::catalog::Catalog;
use crate::referee::process::Launcher;
use crate::referee::{PlayerLimit, RecordError};
use crate::ui::{self, Analysis, Analyst, EngineHandle, Grade, Reviewed, SavedGame, SavedGames};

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
    /// The game of position lines
    #[arg(long, value_name = "SPEC", default_value = USUAL_GAME)]
    game: String,
    /// Search each position to this depth
    #[arg(long, value_name = "N", group = "limit", value_parser = values::plies())]
    depth: Option<u64>,
    /// Search each position for this long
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
    fn limit(&self) -> PlayerLimit {
        PlayerLimit { depth: self.depth, movetime: self.movetime, ..PlayerLimit::default() }
    }
}

pub(super) fn run(catalog: &Catalog, arguments: &AnalyseArgs) -> Result<(), Failure> {
    let rules = catalog.open(&arguments.game).map_err(Failure::usage)?.board();
    let (mut input, launcher) = (Input::open(arguments.file.as_deref())?, Launcher::new(None)?);
    if SavedGames::are_in(input.bytes.fill_buf()?) {
        return review_file(catalog, input, &launcher, arguments);
    }
    if arguments.id.is_some() {
        return Err(Failure::usage(
            "--id picks a game of a record or an .ogn file, and this is neither",
        ));
    }
    let mut lines = 0;
    with_engine(&*rules, &launcher, arguments, |engine| {
        input.each_position(&*rules, |InputPosition { text, line, board }| {
            lines += 1;
            if arguments.review {
                let saved = SavedGame { line, ..SavedGame::empty(lines, &rules.spec()) };
                return review(engine, &*rules, &saved, arguments);
            }
            engine.forget();
            let analysis = Analyst::new(&*board, &line).search(engine, arguments.limit());
            let analysis = analysis.map_err(Failure::Failed)?;
            print(match arguments.json {
                true => joined(json!({ "position": text }), &analysis),
                false => format!("{}{}", Printable(&text), scores(&analysis)),
            })
        })
    })
}

fn with_engine(
    rules: &dyn Board,
    launcher: &Launcher,
    arguments: &AnalyseArgs,
    work: impl FnOnce(&mut EngineHandle) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let config = Analyst::config(rules, &arguments.options).map_err(Failure::Usage)?;
    if !arguments.options.is_empty() {
        config.try_out(launcher, rules).map_err(Failure::Usage)?;
    }
    work(&mut EngineHandle::new(&config, launcher))
}

fn review_file(
    catalog: &Catalog,
    Input { path, bytes }: Input,
    launcher: &Launcher,
    arguments: &AnalyseArgs,
) -> Result<(), Failure> {
    let mut reviewed = 0;
    for saved in SavedGames::read(&path, bytes)? {
        let saved = saved?;
        if arguments.id.is_none_or(|wanted| wanted == saved.id) {
            let refuse =
                |cause: String| RecordError::new(&path, format!("game {}: {cause}", saved.id));
            let rules =
                catalog.open(&saved.spec).map_err(|error| refuse(error.to_string()))?.board();
            saved.line.board(&*rules).map_err(|error| refuse(error.to_string()))?;
            with_engine(&*rules, launcher, arguments, |engine| {
                review(engine, &*rules, &saved, arguments)
            })?;
            reviewed += 1;
        }
    }
    let missing =
        arguments.id.map_or("it has no games".into(), |id| format!("it has no game {id}"));
    if reviewed == 0 { Err(RecordError::new(&path, missing).into()) } else { Ok(()) }
}

fn review(
    engine: &mut EngineHandle,
    rules: &dyn Board,
    saved: &SavedGame,
    arguments: &AnalyseArgs,
) -> Result<(), Failure> {
    let bar = progress::bar(None, "{spinner} {pos} moves reviewed");
    let mut plies = Vec::new();
    engine.forget();
    let outcome = ui::review(engine, rules, &saved.line, arguments.limit(), &mut |reviewed| {
        plies.extend(reviewed);
        bar.set_position(plies.len() as u64);
        ControlFlow::Continue(())
    });
    bar.finish_and_clear();
    outcome.map_err(Failure::Failed)?;
    plies.reverse();
    match arguments.json {
        true => plies.iter().try_for_each(|ply| print(joined(json!({ "id": saved.id }), ply))),
        false => print_review(saved, ui::side_names(rules), &plies),
    }
}

fn print_review(saved: &SavedGame, sides: [&str; 2], plies: &[Reviewed]) -> Result<(), Failure> {
    let name = |side: Side| match saved.players[side].as_str() {
        "" => sides[side].to_owned(),
        player => format!("{} ({})", Printable(player), sides[side]),
    };
    let [first, second] = Side::BOTH.map(name);
    print(format!("Game {} of {}: {first} against {second}", saved.id, Printable(&saved.spec)))?;
    plies.iter().try_for_each(|ply| print(describe(ply, sides[ply.side])))?;
    saved.forfeit.iter().try_for_each(|detail| print(format!("Forfeit: {}", Printable(detail))))?;
    Side::BOTH.into_iter().try_for_each(|side| {
        let count =
            |grade| plies.iter().filter(|it| (it.side, it.grade) == (side, Some(grade))).count();
        let (mistakes, blunders) = (count(Grade::Mistake), count(Grade::Blunder));
        print(format!("{}: mistakes {mistakes}, blunders {blunders}", name(side)))
    })
}

fn describe(
    Reviewed { ply, played, grade, better, analysis, .. }: &Reviewed,
    side: &str,
) -> String {
    let (mark, word) = match grade {
        None => ("", ""),
        Some(Grade::Mistake) => ("?", "mistake"),
        Some(Grade::Blunder) => ("??", "blunder"),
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
