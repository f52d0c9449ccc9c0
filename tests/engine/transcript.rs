//! Replays the transcripts in the docs. The words after `transcript` are the engine's flags.

use super::{Live, sowstone};

/// `*` stands for any one word.
fn matches(pattern: &str, line: &str) -> bool {
    let (wanted, found): (Vec<_>, Vec<_>) =
        (pattern.split(' ').collect(), line.split(' ').collect());
    wanted.len() == found.len()
        && wanted.iter().zip(found).all(|(&wanted, found)| wanted == "*" || wanted == found)
}

fn replay(document: &str) {
    let blocks: Vec<_> = document.split("```transcript").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let mut lines = block.lines();
        let mut engine = Live::of(sowstone().args(lines.next().unwrap().split_whitespace()));
        for line in lines.take_while(|&line| line != "```") {
            match line.split_at(2) {
                ("> ", command) => drop(engine.ask(command, "")),
                (_, expected) => {
                    let heard = engine.hear();
                    assert!(matches(expected, &heard), "expected: {expected}\n   heard: {heard}");
                }
            }
        }
        assert_eq!(engine.ask("isready", "readyok"), ["readyok"]);
    }
}

#[test]
fn the_transcripts_in_the_protocol_document_are_true() {
    replay(include_str!("../../protocol.md"));
}

#[test]
fn the_exchanges_with_each_gui_are_true() {
    replay(include_str!("../../docs/guis.md"));
}
