//! `sowstone analyse`

use serde_json::{Value, json};

use super::{Run, common, pipe, sowstone};

const RECORD: &str = include_str!("../data/record-format-1.jsonl");
const OGN: &str = include_str!("../data/sample.ogn");

pub fn analyse(flags: &str, input: impl AsRef<[u8]>) -> Run {
    common::run(sowstone().arg("analyse").args(flags.split(' ')), input.as_ref())
}

pub fn objects(run: &Run) -> Vec<Value> {
    run.stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

#[test]
fn every_legal_move_is_scored_the_same_each_time() {
    let run = analyse("--game konane --depth 3", "d5 e5\nd5 d5\n\nd5 e5 # again\n");
    let scored = run.all("d5 e5");
    let mut moves =
        Vec::from_iter(scored[0].split(' ').map(|word| word.split_once(':').unwrap().0));
    let legal = pipe("konane", "moves d5 e5\nquery moves\n");
    let mut legal = Vec::from_iter(legal.last("response").split(' '));
    moves.sort();
    legal.sort();
    assert_eq!((moves, scored[0]), (legal, scored[1]));
    assert!(run.code == Some(1) && run.stderr.contains("line 2: illegal move"), "{}", run.stderr);
}

#[test]
fn proven_scores_are_the_solver_s() {
    let line = "2252576253462244111563365343671351441";
    let solved = common::run(
        sowstone().args(["solve", "--game=connect4", "--weak", "--all-moves"]),
        line.as_bytes(),
    );
    let scores = objects(&analyse("--game connect4 --depth 10 --json", line))[0]["scores"].clone();
    assert_eq!(scores.as_array().unwrap().len(), solved.stdout.matches(':').count());
    for score in scores.as_array().unwrap() {
        let claim =
            format!(" {}:{}", score["move"].as_str().unwrap(), score["proven"].as_str().unwrap());
        assert!(solved.stdout.contains(&claim), "{claim} in {}", solved.stdout);
    }
}

#[test]
fn a_review_marks_the_move_that_throws_the_game_away() {
    let run = analyse("--game connect4:9x7 --depth 4 --review", "5 1 5 1 4 1 9 1");
    assert!(run.last("  7 Red").starts_with("9??"), "{}", run.stdout);
    assert!(run.last("  7 Red").ends_with("# blunder: 1 was better"), "{}", run.stdout);
    assert!(run.last("  8 Yellow").contains(" 1:win/1 ") && !run.last("  8 Yellow").contains('#'));
}

#[test]
fn a_review_with_time_marks_exactly_the_moves_that_change_the_result() {
    // Both reviews end as soon as all is proven, long before their time.
    let review = |moves| analyse("--game connect4 --movetime 60000 --review", moves);
    let run = review("34444422542323355566226676");
    assert!(run.last("  7 Red").ends_with("# blunder: 6 was better"), "{}", run.stdout);
    assert!(run.last("Move ").contains("decided the game"), "{}", run.stdout);
    assert!(!review("43676244433633426774535661221").last("  6 Yellow").contains('#'));
    let perfect = analyse("--game konane:4x4 --movetime 60000 --review", "b3 c3");
    assert!(perfect.stdout.contains("The game was lost for Black from the start."));
}

#[test]
fn a_record_is_reviewed_in_its_own_game_ply_by_ply() {
    let game: Value = serde_json::from_str(RECORD.lines().nth(2).unwrap()).unwrap();
    let plies = objects(&analyse("--depth 3 --id 2 --json", RECORD));
    assert_eq!(Value::from_iter(plies.iter().map(|ply| ply["played"].clone())), game["moves"]);
    assert!(
        plies.iter().all(|ply| ply["id"] == 2 && ply["better"].is_null() == ply["grade"].is_null())
    );
    let all = analyse("--depth 1", RECORD);
    assert_eq!((all.all("Game ").len(), all.all("Forfeit: buggy").len()), (6, 4));
    assert!(analyse("--depth 1 --id 5", RECORD).stderr.contains("it has no game 5"));
}

#[test]
fn an_ogn_file_keeps_its_history_however_it_was_saved() {
    let clean = analyse("--depth 4 --json", OGN);
    let last = objects(&clean).pop().unwrap();
    assert_eq!((&last["ply"], &last["scores"][0]["proven"]), (&json!(12), &json!("draw")));
    let windows = format!("\u{feff}{}", OGN.replace('\n', "\r\n"));
    let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for saved in [windows.into_bytes(), wide] {
        assert_eq!(analyse("--depth 4 --json", saved).stdout, clean.stdout);
    }
    let broken = analyse("--depth 1", OGN.replace("3. B", "3. C"));
    assert!(broken.stderr.contains("game 1: illegal move 'C' (move 5"), "{}", broken.stderr);
}

#[test]
fn an_engine_that_cannot_score_every_move_is_refused() {
    let run = analyse("--depth 2 --option Agent=random", "startpos");
    assert!(run.code == Some(1) && run.stderr.contains("only best"), "{}", run.stderr);
    assert_eq!(analyse("--json", "startpos").code, Some(2));
}

#[test]
fn json_has_the_fen_of_each_position() {
    let fens =
        |flags| Vec::from_iter(objects(&analyse(flags, "44")).iter().map(|it| it["fen"].clone()));
    assert_eq!(fens("--game connect4 --depth 1 --json"), ["7/7/7/7/3o3/3x3 x"]);
    assert_eq!(
        fens("--game connect4 --depth 1 --json --review"),
        ["7/7/7/7/7/7 x", "7/7/7/7/7/3x3 o"]
    );
}

#[test]
fn a_result_that_contradicts_the_moves_gets_a_warning() {
    assert_eq!(analyse("--depth 1", RECORD).stderr, "");
    let forged = RECORD.replace("\"p1win\"", "\"draw\"");
    assert!(analyse("--depth 1", forged).stderr.contains("is recorded as draw"));
}
