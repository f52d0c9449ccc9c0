//! The options `OwnBook` and `BookFile`.

use std::collections::BTreeSet;
use std::fs;

use super::{Run, pipe};

const SAMPLE: &str = "tests/data/book-format-1.book";

fn with_book(game: &str, file: &str, script: &str) -> Run {
    let options =
        format!("setoption name OwnBook value true\nsetoption name BookFile value {file}");
    pipe(game, &format!("{options}\nsetoption name Seed value 1\n{script}\n"))
}

/// Every move that it plays from the sample book in many tries.
fn moves(line: &str, go: &str) -> String {
    let run = with_book("konane", SAMPLE, &format!("position {line}\n{}", go.repeat(60)));
    assert!(run.all("info depth").iter().all(|info| info.starts_with("0 ")), "{}", run.stdout);
    Vec::from_iter(BTreeSet::from_iter(run.all("bestmove"))).join(" ")
}

#[test]
fn it_plays_each_near_equal_move_and_its_images_but_no_worse_one() {
    assert_eq!(moves("startpos", "go depth 1\n"), "d5 e4");
    assert_eq!(moves("d5", "go depth 1\n"), "c5 d4 d6 e5");
    assert_eq!(moves("d5 e5", "go depth 1\n"), "b5d5 d3d5");
    assert_eq!(moves("e4 d4", "go depth 1\n"), "e6e4 g4e4");
    assert_eq!(moves("d5 e5", "go depth 1 searchmoves d3d5 d7d5\n"), "d3d5");
}

#[test]
fn it_searches_out_of_the_book_in_analysis_and_unless_asked() {
    let searches = |run: Run| run.all("info depth").iter().all(|info| !info.starts_with("0 "));
    for script in [
        "position a8\ngo depth 2",
        "go depth 2 searchmoves a8",
        "setoption name MultiPV value 2\ngo depth 2",
        "go infinite",
        "setoption name Level value 9\ngo depth 2",
        "setoption name OwnBook value false\ngo depth 2",
    ] {
        assert!(searches(with_book("konane", SAMPLE, script)), "{script}");
    }
    assert!(searches(pipe("oware", "go depth 2\n")));
    assert!(searches(with_book("konane:6x6", "", "go depth 2")));
}

#[test]
fn the_built_in_books_give_varied_games() {
    for game in ["konane", "oware", "bohnenspiel"] {
        let mut engine = super::Live::new(game);
        engine.ask("setoption name OwnBook value true", "");
        let lines = BTreeSet::from_iter((0..20).map(|seed| {
            engine.ask(&format!("setoption name Seed value {seed}\nucinewgame"), "");
            [(); 4].map(|()| {
                let heard = engine.ask("go depth 1", "bestmove");
                assert!(heard[0].starts_with("info depth 0 "), "{game}: {heard:?}");
                let played = heard.last().unwrap().replace("bestmove", "moves");
                engine.ask(&played, "");
                played
            })
        }));
        assert!(lines.len() > 1, "{game}");
    }
}

#[test]
fn a_bad_book_is_refused_with_its_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (text, cause) in [
        ("", "it is no book of oware"),
        ("sowstone book 2 oware", "it has format '2'"),
        ("sowstone book 1 awari", "it is a book of 'awari', not of oware"),
        ("sowstone book 1 oware\n\n= a:0", "line 3: 'a' is illegal"),
        ("sowstone book 1 oware\nA A = a:0", "line 2: illegal move 'A'"),
        ("sowstone book 1 oware\n= A:99999999999", "line 2: write"),
        ("sowstone book 1 oware\nA =", "line 2: write"),
        ("sowstone book 1 oware\n= A:0\n= B:0", "line 3: an earlier line"),
    ] {
        fs::write(&file, text).unwrap();
        let run = with_book("oware", file.path().to_str().unwrap(), "go depth 1\nquery moves");
        assert!(run.last("info string error:").contains(cause), "{}", run.stdout);
        assert!(run.moved_legally());
    }
}

#[test]
fn a_book_file_is_read_once() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "sowstone book 1 oware\n= A:0\n").unwrap();
    let mut engine = super::Live::new("oware");
    let book = format!("setoption name BookFile value {}", file.path().display());
    engine.ask(&format!("setoption name OwnBook value true\n{book}\nisready"), "readyok");
    drop(file);
    let heard = engine
        .ask("setoption name MultiPV value 1\nsetoption name Hash value 2\ngo depth 8", "bestmove");
    assert!(
        heard.last().unwrap() == "bestmove A" && !heard.concat().contains("error"),
        "{heard:?}"
    );
}
