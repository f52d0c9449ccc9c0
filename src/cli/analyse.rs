//! `sowstone analyse`: every move's score, for position lines or for whole games.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::{ArgGroup, Args};
use serde_json::json;

use super::positions::{Input, Problem};
use super::values::{self, USUAL_GAME, assignment};
use super::{Failure, progress};
use crate::base::text::Printable;
use crate::catalog::Catalog;
use crate::game::{Board, Side};
use crate::referee::process::Launcher;
use crate::referee::{Limit, RecordError};
use crate::ui::{self, Analysis, Analyst, Grade, Reviewed, Seat, Stories, Story};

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
    fn limit(&self) -> Limit {
        Limit { depth: self.depth, movetime: self.movetime, ..Limit::default() }
    }
}

pub(super) fn run(catalog: &Catalog, arguments: &AnalyseArgs) -> Result<(), Failure> {
    let rules = catalog.open(&arguments.game).map_err(Failure::usage)?.board();
    let (mut input, launcher) = (Input::open(arguments.file.as_deref())?, Launcher::new(None)?);
    if Stories::are_in(input.bytes.fill_buf()?) {
        return review_file(catalog, input, &launcher, arguments);
    }
    if arguments.id.is_some() {
        return Err(Failure::usage(
            "--id picks a game of a record or an .ogn file, and this is neither",
        ));
    }
    let mut lines = 0;
    with_seat(&*rules, &launcher, arguments, |seat| {
        input.each_position(&*rules, |Problem { text, line, board }| {
            lines += 1;
            if arguments.review {
                let story = Story { line, ..Story::untold(lines, &rules.spec()) };
                return review(seat, &*rules, &story, arguments);
            }
            seat.forget();
            let analysis = Analyst::new(&*board, &line).search(seat, arguments.limit());
            let analysis = analysis.map_err(Failure::Failed)?;
            print(match arguments.json {
                true => joined(json!({ "position": text }), &analysis),
                false => format!("{}{}", Printable(&text), scores(&analysis)),
            })
        })
    })
}

fn with_seat(
    rules: &dyn Board,
    launcher: &Launcher,
    arguments: &AnalyseArgs,
    work: impl FnOnce(&mut Seat) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let ticket = Analyst::ticket(rules, &arguments.options).map_err(Failure::Usage)?;
    if !arguments.options.is_empty() {
        ticket.try_out(launcher, rules).map_err(Failure::Usage)?;
    }
    work(&mut Seat::new(&ticket, launcher))
}

fn review_file(
    catalog: &Catalog,
    Input { path, bytes }: Input,
    launcher: &Launcher,
    arguments: &AnalyseArgs,
) -> Result<(), Failure> {
    let mut reviewed = 0;
    for story in Stories::read(&path, bytes)? {
        let story = story?;
        if arguments.id.is_none_or(|wanted| wanted == story.id) {
            let refuse =
                |cause: String| RecordError::new(&path, format!("game {}: {cause}", story.id));
            let rules =
                catalog.open(&story.spec).map_err(|error| refuse(error.to_string()))?.board();
            story.line.board(&*rules).map_err(|error| refuse(error.to_string()))?;
            with_seat(&*rules, launcher, arguments, |seat| {
                review(seat, &*rules, &story, arguments)
            })?;
            reviewed += 1;
        }
    }
    let missing =
        arguments.id.map_or("it has no games".into(), |id| format!("it has no game {id}"));
    if reviewed == 0 { Err(RecordError::new(&path, missing).into()) } else { Ok(()) }
}

fn review(
    seat: &mut Seat,
    rules: &dyn Board,
    story: &Story,
    arguments: &AnalyseArgs,
) -> Result<(), Failure> {
    let bar = progress::bar(None, "{spinner} {pos} moves reviewed");
    let mut plies = Vec::new();
    seat.forget();
    let outcome = ui::review(seat, rules, &story.line, arguments.limit(), &mut |reviewed| {
        plies.extend(reviewed);
        bar.set_position(plies.len() as u64);
        ControlFlow::Continue(())
    });
    bar.finish_and_clear();
    outcome.map_err(Failure::Failed)?;
    plies.reverse();
    match arguments.json {
        true => plies.iter().try_for_each(|ply| print(joined(json!({ "id": story.id }), ply))),
        false => print_review(story, ui::side_names(rules), &plies),
    }
}

fn print_review(story: &Story, sides: [&str; 2], plies: &[Reviewed]) -> Result<(), Failure> {
    let name = |side: Side| match story.players[side].as_str() {
        "" => sides[side].to_owned(),
        player => format!("{} ({})", Printable(player), sides[side]),
    };
    let [first, second] = Side::BOTH.map(name);
    print(format!("Game {} of {}: {first} against {second}", story.id, Printable(&story.spec)))?;
    plies.iter().try_for_each(|ply| print(describe(ply, sides[ply.side])))?;
    story.forfeit.iter().try_for_each(|detail| print(format!("Forfeit: {}", Printable(detail))))?;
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
