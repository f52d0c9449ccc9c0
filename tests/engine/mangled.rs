//! Whatever bytes come in, the engine neither panics nor stops answering.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{GAMES, common, sowstone};

const COMMANDS: [&str; 22] = [
    "uci",
    "uginewgame",
    "setoption name Game value connect5:9x6",
    "setoption name Game value konane:4x4",
    "setoption name Game value bohnenspiel-mcgill",
    "setoption name Agent value alphabeta",
    "setoption name MultiPV value 3",
    "setoption name Move Overhead value 30",
    "position startpos",
    "position startpos moves d5 e5 d3d5",
    "position startpos moves 4453",
    "position fen xoxo/ox1x/x1xo/oxox x moves a4a2",
    "position fen 7/7/7/7/3o3/3xx2 o",
    "position fen 1-0-9-0-0-1-0-0-7-0-0-1-13-16-N moves c",
    "position fen 6-6-6-6-6-6-6-6-6-6-6-6-0-0-S-2-2-0-400 moves skip",
    "moves FfB",
    "go depth 3 nodes 500 searchmoves A 4 d5",
    "go ponder wtime 99 btime -1 winc 9223372036854775807 movestogo 0",
    "go p1time 99999999999999999999 movetime 18446744073709551615",
    "query moves",
    "d",
    "eval",
];

/// A real command with a few bytes changed, added or dropped, or with its tail from another.
fn mangled_line() -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), select(&b" -/,x019AFaf#\t"[..])];
    let edits = prop::collection::vec((0..4, any::<Index>(), byte, select(&COMMANDS[..])), 0..3);
    (select(&COMMANDS[..]), edits).prop_map(|(command, edits)| {
        let mut line = command.as_bytes().to_vec();
        for (kind, place, byte, other) in edits {
            let at = place.index(line.len() + 1);
            match kind {
                0 => line.insert(at, byte),
                1 if at < line.len() => line[at] = byte,
                2 if at < line.len() => drop(line.remove(at)),
                _ => drop(line.splice(at.., other.bytes().skip(place.index(other.len())))),
            }
        }
        line
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_engine_still_answers(
        game in select(&GAMES[..]),
        lines in prop::collection::vec(prop_oneof![5 => mangled_line(), 1 => any::<Vec<u8>>()], 100),
    ) {
        let input = [lines.join(&b'\n'), b"\nstop\nisready\n".to_vec()].concat();
        let run = common::run(sowstone().args(["--game", game, "--option", "Hash=1"]), &input);
        prop_assert_eq!(run.stderr, "");
        prop_assert!(run.stdout.ends_with("readyok\n") && matches!(run.code, Some(0 | 1)));
        prop_assert!(run.stdout.lines().all(|line| !line.trim().is_empty() && !line.contains(char::is_control)));
    }
}
