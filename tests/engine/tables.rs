//! `sowstone tables`, and the engine's use of them.

use std::fs;
use std::path::Path;

use super::{Live, Run, common, sowstone};

/// South wins by 4, which no search of one ply can see.
const ENDGAME: &str = "fen 1-0-1-0-1-0-0-1-0-0-0-0-24-20-S";

fn tables(words: &str, folder: &Path) -> Run {
    common::run(sowstone().arg("tables").args(words.split(' ')).arg("--dir").arg(folder), b"")
}

fn play(game: &str, folder: &Path, go: &str) -> Run {
    let script = format!(
        "setoption name TablePath value {}\nisready\nposition {ENDGAME}\n{go}\n",
        folder.display()
    );
    common::run(sowstone().args(["--game", game]), script.as_bytes())
}

#[test]
fn a_build_goes_on_where_it_stopped_and_does_not_depend_on_threads() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    assert!(tables("build --game awari --seeds 5", first.path()).stdout.contains("6 made now"));
    assert!(tables("build --game awari --seeds 9", first.path()).stdout.contains("4 made now"));
    let mut alone = sowstone();
    alone.args(["tables", "build", "--game", "awari", "--seeds", "9", "--dir"]).arg(second.path());
    common::run(alone.env("RAYON_NUM_THREADS", "1"), b"");
    let read = |folder: &Path| fs::read(folder.join("awari-09.table")).unwrap();
    assert!(read(first.path()) == read(second.path()));
    assert!(
        tables("verify --game awari", first.path()).stdout.contains("to 9 seeds: 293930 positions")
    );
    assert_eq!(tables("info --game awari", first.path()).stdout.lines().count(), 12);
    assert_eq!(tables("verify --game awari --seeds 10", first.path()).code, Some(1));
    assert_eq!(tables("verify --game oware", first.path()).code, Some(1));
    assert_eq!(tables("build --game konane", first.path()).code, Some(2));
}

#[test]
fn tables_of_each_format_open() {
    for folder in ["tests/data/tables-format-1", "tests/data/tables-format-2"] {
        let run = tables("verify --game awari --seeds 3", Path::new(folder));
        assert!(run.stdout.ends_with("all are sound\n"), "{}", run.stderr);
    }
}

#[test]
fn a_damaged_table_is_refused_by_name_and_the_engine_plays_on() {
    let folder = tempfile::tempdir().unwrap();
    tables("build --game awari --seeds 5", folder.path());
    let (path, proven) = (folder.path().join("awari-04.table"), "info string proven");
    let sound = fs::read(&path).unwrap();
    assert!(play("awari", folder.path(), "go depth 1").last(proven).starts_with("win"));
    let mut altered = sound.clone();
    altered[sound.len() - 50] ^= 1;
    let another = fs::read(folder.path().join("awari-03.table")).unwrap();
    for damaged in [&sound[..sound.len() - 1], &[], &altered, &another] {
        fs::write(&path, damaged).unwrap();
        for action in ["verify", "info"] {
            let run = tables(&format!("{action} --game awari"), folder.path());
            assert!(run.code == Some(1) && run.stderr.contains("awari-04.table' is refused"));
        }
        let run = play("awari", folder.path(), "go depth 1\nquery moves");
        assert!(run.last("info string warning:").contains("awari-04.table' is refused"));
        assert!(run.moved_legally() && run.all(proven).is_empty());
    }
    assert!(tables("build --game awari --seeds 5", folder.path()).stdout.contains("1 made now"));
    assert!(fs::read(&path).unwrap() == sound);
}

#[test]
fn in_play_an_oware_table_proves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let score = |run: &Run| run.last("info depth").split(" nodes").next().map(str::to_owned);
    let unaided = play("oware", folder.path(), "go depth 1");
    tables("build --game oware --seeds 5", folder.path());
    let run = play("oware", folder.path(), "go depth 1");
    assert!(run.all("info string proven").is_empty());
    assert_ne!(score(&run), score(&unaided), "the table guides the search");
}

#[test]
fn a_fresh_install_makes_its_own_tables_but_not_for_a_repeatable_search() {
    let cache = tempfile::tempdir().unwrap();
    let mut engine =
        Live::of(sowstone().args(["--game", "awari"]).env("XDG_CACHE_HOME", cache.path()));
    let mut proves = |go: &str| {
        let heard = engine.ask(&format!("ucinewgame\nposition {ENDGAME}\n{go}"), "bestmove");
        heard.iter().any(|line| line.contains("proven win"))
    };
    assert!((0..10_000).any(|_| proves("go depth 1 movetime 1000")));
    assert!(!proves("go depth 1"));
}

#[test]
#[ignore = "builds 30 million positions"]
fn the_awari_example_of_romein_and_bal_has_its_published_values() {
    let line = "fen 1-1-1-1-1-2-4-2-3-0-0-0-16-16-S";
    let run = super::solving::solve("--game awari --all-moves --threads 2", line);
    assert_eq!(run.stdout, format!("{line} 0 A:-1 B:-1 C:-2 D:-2 E:-2 F:0\n"));
}

#[test]
fn a_time_limit_is_not_spent_on_tables_that_are_then_thrown_away() {
    let (cache, line) = (tempfile::tempdir().unwrap(), "fen 2-1-1-2-1-1-1-2-1-1-2-1-16-16-S");
    let mut solve = sowstone();
    solve
        .args(["solve", "--game", "kalah", "--time-limit", "2"])
        .env("XDG_CACHE_HOME", cache.path());
    let run = common::run(&mut solve, format!("{line}\n").repeat(3).as_bytes());
    assert!(run.stdout.ends_with(&format!("{line} 2\n")), "{}", run.stdout);
    let mut files = fs::read_dir(cache.path().join("sowstone")).unwrap().flatten();
    assert!(files.all(|file| file.path().extension().unwrap() == "table"));
}

#[test]
fn quit_leaves_no_half_written_table() {
    for round in 0..40 {
        let cache = tempfile::tempdir().unwrap();
        let mut engine =
            Live::of(sowstone().args(["--game", "kalah"]).env("XDG_CACHE_HOME", cache.path()));
        engine.ask(&format!("go movetime {}", 1 + round), "bestmove");
        engine.ask("quit", "");
        engine.child.wait().unwrap();
        let mut files = fs::read_dir(cache.path().join("sowstone")).into_iter().flatten().flatten();
        assert!(files.all(|file| file.path().extension().unwrap() == "table"));
    }
}

#[test]
fn each_kind_of_kalah_has_tables_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    for (game, file) in [
        ("kalah:8x8", "kalah-8-pits"),
        ("kalah+empty-capture", "kalah+empty-capture"),
        ("kalah:1x2+empty-capture", "kalah-1-pits+empty-capture"),
        ("kalah:6x9+swap", "kalah"),
    ] {
        assert!(
            tables(&format!("build --game {game} --seeds 6"), folder.path())
                .stdout
                .contains("7 made now")
        );
        assert!(
            tables(&format!("verify --game {game}"), folder.path())
                .stdout
                .ends_with("all are sound\n")
        );
        assert!(folder.path().join(format!("{file}-06.table")).exists(), "{file}");
    }
    let [standard, empty] =
        ["kalah", "kalah+empty-capture"].map(|it| folder.path().join(format!("{it}-03.table")));
    fs::copy(standard, empty).unwrap();
    assert!(
        tables("verify --game kalah+empty-capture", folder.path()).stderr.contains("is refused")
    );
}
