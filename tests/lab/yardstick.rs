//! `sowstone-lab yardstick`.

use std::fs;
use std::path::Path;

use super::{common, run_in};

/// The mistakes of each player.
fn mistakes(folder: &Path, flags: &str) -> Vec<u32> {
    let run = run_in(folder, &format!("yardstick {flags}"));
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    let count = |line: &str| line.split(" away ").nth(1)?.split(' ').next()?.parse().ok();
    run.stdout.lines().map(|line| count(line).unwrap()).collect()
}

#[test]
fn a_deep_search_throws_nothing_away_and_a_random_player_most() {
    for game in ["konane:5x5 --stage 2-8", "connect4:5x4 --stage 4-9", "kalah:4x3 --stage 6-10"] {
        let folder = tempfile::tempdir().unwrap();
        let players = "--engine depth=60 eval=terms --engine nodes=20 --engine agent=random";
        let drawn = format!("--game {game} --positions 60 {players}");
        let found = mistakes(folder.path(), &format!("{drawn} --threads 2 --file two"));
        assert!(found[0] == 0 && found[1] > 0 && found[2] > 25, "{game}: {found:?}");
        assert_eq!(mistakes(folder.path(), &format!("--file two {players}")), found);
        mistakes(folder.path(), &format!("{drawn} --threads 1 --file one"));
        let [one, two] = ["one", "two"].map(|name| fs::read(folder.path().join(name)).unwrap());
        assert!(one == two);
        let again = run_in(folder.path(), &format!("yardstick {drawn} --file one"));
        assert!(again.code == Some(2) && again.stderr.contains("is there already"));
    }
}

#[test]
fn the_solved_openings_are_off_except_in_another_program() {
    let folder = tempfile::tempdir().unwrap();
    let sowstone = env!("CARGO_BIN_EXE_sowstone");
    let lines =
        String::from_iter((1..=7).flat_map(|one| (1..=7).map(move |two| format!("{one}{two}\n"))));
    let mut solve = common::command(sowstone);
    let solved = common::run(
        solve.args("solve --game connect4 --weak --all-moves".split(' ')),
        lines.as_bytes(),
    );
    fs::write(
        folder.path().join("set"),
        format!("sowstone yardstick 1 connect4\n{}", solved.stdout),
    )
    .unwrap();
    fs::copy(sowstone, folder.path().join("engine")).unwrap();
    let engines = "--engine eval=terms --engine cmd=./engine eval=terms";
    let found = mistakes(folder.path(), &format!("--file set --nodes 10 {engines}"));
    assert!(found[0] > 0 && found[1] == 0, "{found:?}");
}

#[test]
fn a_line_that_does_not_fit_the_rules_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (line, cause) in [
        ("startpos win 1:win", "line 2: the move 2 has no result"),
        ("startpos 1 1:1 2:1", "line 2: '1' is not win, draw or loss"),
        ("startpos draw 1:win 2:win", "line 2: its moves give a win, not a draw"),
        ("startpos win 1:win 2:win 3:win", "line 2: it has more results than moves"),
        ("", "has no position"),
    ] {
        fs::write(folder.path().join("set"), format!("sowstone yardstick 1 connect2:2x2\n{line}"))
            .unwrap();
        let run = run_in(folder.path(), "yardstick --file set");
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{}", run.stderr);
    }
    let run = run_in(folder.path(), "yardstick --game connect2:2x2 --stage 0-9");
    assert!(run.code == Some(1) && run.stderr.contains("give only"), "{}", run.stderr);
}

/// Each limit is a little above what the network throws away of 300 results, and below what the terms do.
#[test]
fn the_built_in_networks_keep_their_results() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/yardsticks");
    for (file, most) in [
        ("konane-8x8", 26),
        ("konane-7x7", 43),
        ("connect4-8x6", 9),
        ("awari", 26),
        ("bohnenspiel", 12),
        ("bohnenspiel-mcgill", 4),
        ("kalah", 43),
        ("kalah-7x4", 20),
    ] {
        let flags = format!("--file {file}.txt --nodes 100 --engine --engine eval=terms");
        let found = mistakes(&folder, &flags);
        assert!(found[0] <= most && found[1] > most, "{file}: {found:?}");
    }
}
