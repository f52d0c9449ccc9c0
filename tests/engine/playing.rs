//! `sowstone play`, in a pipe.

use super::{GAMES, Live, Run, common, sowstone};

fn play(flags: &[&str], typed: &str) -> Run {
    common::run(sowstone().arg("play").args(flags), typed.as_bytes())
}

#[test]
fn each_game_is_played_to_its_end_and_its_counters() {
    for (game, side) in GAMES.into_iter().zip(["first", "second"].into_iter().cycle()) {
        let flags =
            ["play", "--game", game, "--side", side, "--engine", "agent=alphabeta", "depth=2"];
        let mut terminal = Live::of(sowstone().args(flags));
        let counters = loop {
            let line = terminal.hear();
            if let Some((_, legal)) =
                line.strip_prefix("Your move").and_then(|it| it.split_once(": "))
            {
                terminal.ask(legal.split(' ').next().unwrap(), "");
            } else if let Some(counters) = line.strip_prefix("alphabeta's searches: ") {
                break counters.to_owned();
            }
        };
        let numbers =
            Vec::from_iter(counters.split(' ').filter_map(|word| word.parse::<f64>().ok()));
        assert!(numbers.len() == 3 && numbers[0] > numbers[1] && numbers[2] > 1.0, "{counters}");
        assert!(terminal.child.wait().unwrap().success());
    }
}

#[test]
fn moves_are_read_as_people_type_them_and_can_be_taken_back() {
    let opening = "d5 e5 d3d5 g5e5 b3d3 c5c3 f7f5 d6f6 h7f7";
    let typed = "\u{feff}undo\r\n\r\n(24 44 46)\nb2b4\nhint\n(24 44 64) # Bryn Mawr\nundo\nline\n";
    let run = play(&["--position", opening, "--side", "second", "--depth", "2"], typed);
    for said in [
        "You have no move to take back.",
        "'(24 44 46)' is illegal: a jump goes in a straight line",
        "'b2b4' is illegal: each hop must",
        "Hint: play ",
        "You play d2d6.",
        "Level 3 plays ",
    ] {
        assert!(run.stdout.contains(said), "{said}\n{}", run.stdout);
    }
    assert_eq!((run.last("startpos moves"), run.code), (opening, Some(0)));
}

#[cfg(unix)]
#[test]
fn an_outside_engine_plays_and_its_faults_are_told() {
    let against = |script: &str| {
        let bot = format!("arg=while read -r fen side first rest; do {script}; done");
        play(
            &[
                "--game",
                "connect4",
                "--engine",
                "name=mine",
                "cmd=sh",
                "arg=-c",
                &bot,
                "proto=line",
            ],
            "4\n4\n4\n4\n",
        )
    };
    let fair = against("echo $first");
    assert_eq!((fair.all("mine plays"), fair.code), (vec!["1."; 3], Some(0)));
    assert!(fair.stdout.contains("Red wins."), "{}", fair.stdout);
    let foul = against("printf 'oops\\033[2J\\n' >&2; echo 8");
    assert_eq!(foul.code, Some(1));
    for said in ["mine played '8'", "off the board", "stderr| oops\\u{1b}[2J", "startpos moves 4"] {
        assert!(foul.stderr.contains(said), "{said}\n{}", foul.stderr);
    }
}

#[test]
fn bad_flags_are_refused_before_the_game() {
    for (flags, code, cause) in [
        (&["--position", "d5 d5"][..], 2, "--position: illegal move 'd5' (move 2"),
        (&["--engine", "cmd=./no-such-bot"], 1, "there is no such program"),
        (&["--engine", "tc=1+1"], 2, "no clocks"),
        (&["--option", "Agent=rules"], 1, "for another game"),
    ] {
        let run = play(flags, "");
        assert!(run.code == Some(code) && run.stderr.contains(cause), "{}", run.stderr);
        assert_eq!(run.stdout, "");
    }
}
