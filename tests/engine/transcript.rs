//! Replays the transcripts in protocol.md.

use super::Live;

/// `*` stands for any one word.
fn matches(pattern: &str, line: &str) -> bool {
    let (wanted, found): (Vec<_>, Vec<_>) =
        (pattern.split(' ').collect(), line.split(' ').collect());
    wanted.len() == found.len()
        && wanted.iter().zip(found).all(|(&wanted, found)| wanted == "*" || wanted == found)
}

#[test]
fn the_transcripts_in_the_protocol_document_are_true() {
    let blocks: Vec<_> = include_str!("../../protocol.md").split("```transcript").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let mut engine = Live::new("konane");
        for line in block.lines().skip(1).take_while(|&line| line != "```") {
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
