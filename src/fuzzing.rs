//! Each parser, with what is then done with its result. No bytes may make any of these panic.
//! The crate in `fuzz` drives them, and so do the tests below.

use std::io::{self, Cursor};
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, thread};

use sowstone_board::{SavedGames, understand};
use sowstone_core::Limit;
use sowstone_core::game::{Game, PositionLine, Size};
use sowstone_core::hash::checksum;
use sowstone_core::random::{Random, Seed};
use sowstone_engine::Board;
use sowstone_engine::book::Book;
use sowstone_engine::proof::Proof;
use sowstone_games::connect::rules::Connect;
use sowstone_games::solved_book::SolvedBook;
use sowstone_games::sowing::tablebase::positions_with;
use sowstone_protocol::{Command, Dialect, Flavor, Reply, Stats, without_score};
use sowstone_referee::bots::Protocol;
use sowstone_referee::merge::Merge;
use sowstone_referee::openings::{OpeningSource, Openings};
use sowstone_referee::report::{self, CsvWriter, Rows, Summary};
use sowstone_referee::submission::Download;
use sowstone_system::encoding::as_utf8;

use crate::{Catalog, Engine, Entry, Question, Solver, SolverOptions};

/// The name of a parser, and the function that exercises it.
pub type Target = (&'static str, fn(&[u8]));

/// Every parser that reads what a user or another program wrote.
pub const TARGETS: [Target; 14] = [
    ("command", command),
    ("reply", reply),
    ("spec", spec),
    ("position", position),
    ("record", record),
    ("openings", openings),
    ("weights", weights),
    ("network", network),
    ("book", book),
    ("table", table),
    ("proof", proof),
    ("ogn", ogn),
    ("download", download),
    ("dialogue", dialogue),
];

const GAMES: [&str; 7] =
    ["konane:4x4", "connect4", "oware", "awari", "bohnenspiel", "bohnenspiel-mcgill", "kalah"];

fn games() -> impl Iterator<Item = Entry> {
    GAMES.into_iter().flat_map(|spec| Catalog::default().entry(spec))
}

/// Writes a file in a folder of this thread's own.
fn saved(name: &str, bytes: &[u8]) -> PathBuf {
    let owner = format!("sowstone-fuzz-{}-{:?}", std::process::id(), thread::current().id());
    let folder = std::env::temp_dir().join(owner);
    fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join(name), bytes)).expect(name);
    folder.join(name)
}

/// Looks at a position in every way that the engine and the boards do, with these options set.
fn examine(board: &Board, options: &[(&str, &str)]) {
    let mut engine = Engine::default();
    if options
        .iter()
        .chain(&[("Hash", "1")])
        .any(|(name, value)| engine.set_option(name, value).is_err())
    {
        return;
    }
    engine.set_game(board).expect("1 MB");
    engine.take_misfits();
    assert_eq!(board.at_fen(&board.fen()).map(|same| same.fen()), Ok(board.fen()));
    assert!(board.legal_moves().iter().all(|legal| board.effects(legal).is_ok()));
    drop((board.to_string(), board.scene(), engine.evaluate(board)));
    match engine.search(board, Limit::depth(3).and(Limit::nodes(100))) {
        Ok(found) => assert!(board.clone().push_all(&found.pv.join(" ")).is_ok()),
        Err(error) => assert!(board.result().is_some(), "{error}"),
    }
}

fn command(bytes: &[u8]) {
    let Ok(command) = Command::parse(&String::from_utf8_lossy(bytes)) else { return };
    drop([Flavor::Uci, Flavor::Ugi].map(|flavor| command.line(flavor)));
    let Command::Position(line) = command else { return };
    for (spec, dialect) in [
        ("oware", Dialect::Auale),
        ("connect4", Dialect::Cfour),
        ("connect5:15x15", Dialect::Letters),
    ] {
        let rules = Catalog::default().open(spec).expect(spec);
        if let Ok(mut board) = rules.at(&dialect.read_start(line.start.clone()).into()) {
            drop((dialect.push_all(&mut board, &line.moves), dialect.write_fen(&board.fen())));
        }
    }
}

fn reply(bytes: &[u8]) {
    for flavor in [Flavor::Uci, Flavor::Ugi] {
        let Some(reply) = Reply::parse(&String::from_utf8_lossy(bytes), flavor) else { continue };
        drop([Flavor::Uci, Flavor::Ugi].map(|flavor| reply.line(flavor)));
        if let Reply::Note(note) = reply {
            drop(Stats::parse(&note).map(|stats| stats.to_string()));
        }
    }
}

fn spec(bytes: &[u8]) {
    let Ok(game) = Catalog::default().entry(&String::from_utf8_lossy(bytes)) else { return };
    let mut board = game.board();
    board.play_randomly(bytes.len() as u32 % 9, &mut Random::new(Seed(checksum(bytes))));
    examine(&board, &[]);
}

fn position(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let Ok(line) = text.parse::<PositionLine>() else { return };
    for game in games() {
        drop((understand(&game.board(), &text), game.board().push_all(&text)));
        if let Ok(board) = game.board().at(&without_score(line.clone(), &game.board(), true)) {
            examine(&board, &[]);
        }
    }
}

fn record(bytes: &[u8]) {
    ogn(bytes);
    let Ok(mut merge) = Merge::open(&[saved("record", bytes)], false) else { return };
    let Some(plan) = merge.plans().next().cloned() else { return };
    let Ok(rules) = Catalog::default().entry(&plan.game).map(|game| game.board()) else { return };
    let read = merge.read::<sowstone_referee::RecordError>(|game, tally| {
        drop((tally.add_effort(game, &rules), report::replay(game, &rules)));
        for rows in [Rows::Game, Rows::Move] {
            drop(CsvWriter::new(rows, io::sink()).and_then(|mut csv| csv.add(game, &rules)));
        }
        Ok(())
    });
    for focus in [None, Some(0)].into_iter().filter(|_| read.is_ok()) {
        let summary =
            Summary::new(&plan.game, &merge.tally, &merge.findings.absent, plan.sprt, focus);
        drop((report::text(&summary), report::page(&summary), serde_json::to_string(&summary)));
    }
}

fn openings(bytes: &[u8]) {
    let path = saved("openings", bytes);
    for rules in games().map(|game| game.board()) {
        if let Ok(source) = OpeningSource::parse(&path.to_string_lossy(), &rules) {
            let first = Openings::new(&source, &rules, Seed(1)).get(0).expect("an opening");
            assert!(rules.at(&first).is_ok_and(|board| board.result().is_none()));
        }
    }
}

fn weights(bytes: &[u8]) {
    let path = saved("weights", bytes).to_string_lossy().into_owned();
    for game in games().filter(|game| game.evaluation(&path).is_ok()) {
        let mut board = game.board();
        board.play_randomly(6, &mut Random::new(Seed(checksum(bytes))));
        for agent in ["best", "alphabeta"] {
            examine(&board, &[("Eval", &path), ("Agent", agent)]);
        }
    }
}

/// The last eight bytes are made the right checksum, or nothing would get past it.
fn network(bytes: &[u8]) {
    let contents = &bytes[..bytes.len().saturating_sub(8)];
    weights(&[contents, &checksum(contents).to_le_bytes()].concat());
}

fn book(bytes: &[u8]) {
    let path = saved("book", bytes).to_string_lossy().into_owned();
    for game in games().filter(|game| Book::read(path.as_ref(), &game.board()).is_ok()) {
        examine(&game.board(), &[("BookFile", &path), ("OwnBook", "true")]);
    }
    let game = Connect::<u64>::new(Size { width: 4, height: 4 }, 4).unwrap();
    if let Some((best, _)) =
        SolvedBook::read(&game, bytes).ok().and_then(|it| it.look_up(&game, &game.start()))
    {
        assert!(game.moves(&game.start()).any(|legal| legal == best));
    }
}

/// The bytes are the values of tables whose files are otherwise sound, and then a whole file.
fn table(bytes: &[u8]) {
    let mut values = bytes.iter().copied().chain([0]).cycle();
    for name in ["awari", "kalah"] {
        for seeds in 0..=3 {
            let values = Vec::from_iter(values.by_ref().take(positions_with(seeds)));
            let header = format!("sowstone endgames 1 {name} {seeds}\n");
            let file = [header.as_bytes(), &values, &checksum(&values).to_le_bytes()].concat();
            saved(&format!("{name}-{seeds:02}.table"), &file);
        }
        let folder = saved(&format!("{name}-04.table"), bytes).with_file_name("");
        let game = Catalog::default().entry(name).expect(name);
        let board = game.board().at_fen("1-0-0-0-1-0-0-0-1-0-0-0-22-23-S").expect("a fen");
        examine(&board, &[("TablePath", &folder.to_string_lossy())]);
        let mut options = SolverOptions::default();
        (options.hash_megabytes, options.tables) = (1, Some(folder));
        let question = Question::new().all_moves().time_limit(Duration::from_millis(5));
        Solver::new(options).expect("1 MB").solve_with(&board, &question, |_| {}).expect("1 MB");
    }
}

fn proof(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let Some(Ok(rules)) = Proof::spec_in(&text).map(|spec| Catalog::default().open(spec)) else {
        return;
    };
    let Ok(mut proof) = Proof::parse(&text, &rules) else { return };
    let value = proof.value();
    proof.prune().expect("it was sound");
    assert_eq!(Proof::parse(&proof.to_string(), &rules).expect("it was written").value(), value);
    let path = saved("proof", bytes).to_string_lossy().into_owned();
    if proof.is_finished() {
        examine(proof.root(), &[("BookFile", &path), ("OwnBook", "true")]);
    }
}

fn ogn(bytes: &[u8]) {
    let Ok(input) = as_utf8(Cursor::new(bytes.to_vec())) else { return };
    let saved_games = SavedGames::read("file".as_ref(), input, None).into_iter().flatten();
    for saved in saved_games.map_while(Result::ok) {
        drop(Catalog::default().entry(&saved.spec).map(|game| game.board().at(&saved.line)));
    }
}

/// The bytes are a zip, or else lines that become the names in one.
fn download(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let zip = if bytes.starts_with(b"PK") {
        bytes.to_vec()
    } else {
        Download::zip_of(text.lines().map(|name| (name, name.as_bytes())))
    };
    let Ok(mut download) = Download::of_bytes(zip) else { return };
    for student in download.students.clone() {
        assert!(!student.name.is_empty() && !student.name.contains(['/', '\0']));
        for path in download.paths_of(&student.name).unwrap_or_default() {
            assert!(
                PathBuf::from(&path)
                    .components()
                    .all(|it| matches!(it, std::path::Component::Normal(_))),
                "{path}"
            );
        }
    }
}

/// What each course's protocol makes of a bot's output.
fn dialogue(bytes: &[u8]) {
    for spec in [
        "konane",
        "connect4",
        "connect4:9x7+swap",
        "oware",
        "kalah:7x7+swap",
        "kalah:8x8",
        "bohnenspiel-mcgill",
    ] {
        let board = Catalog::default().open(spec).expect(spec);
        for protocol in Protocol::DIALOGUES {
            protocol
                .moves_in(&String::from_utf8_lossy(bytes), &board)
                .iter()
                .for_each(|text| drop(board.clone().push(text)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `tests/data/fuzz/NAME` has the inputs that the fuzzer begins with, and each that it has found to fail.
    #[test]
    fn each_parser_survives_its_seeds_and_a_few_mutants_of_them() {
        let mut random = Random::new(Seed(1));
        for (name, exercise) in TARGETS {
            let folder = format!("{}/tests/data/fuzz/{name}", env!("CARGO_MANIFEST_DIR"));
            for seed in fs::read_dir(folder).unwrap() {
                let seed = fs::read(seed.unwrap().path()).unwrap();
                exercise(&seed);
                for _ in 0..10 {
                    let mut mutant = seed.clone();
                    mutant[random.below(seed.len())] = seed[random.below(seed.len())];
                    exercise(&mutant);
                    exercise(&seed[..random.below(seed.len())]);
                }
            }
        }
        fs::remove_dir_all(saved("last", b"").with_file_name("")).unwrap();
    }
}
