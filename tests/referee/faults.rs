//! Whatever an engine does, it harms only its own game.

use std::fs;

use super::{Arena, bot, signal, wait_until};

/// Each kind of bot, the keys that it needs, and why its games end.
const BOTS: [(&str, &str, &str); 24] = [
    ("garbage", "", "illegal-move"),
    ("empty", "", "illegal-move"),
    ("resigner", "", "illegal-move"),
    ("invalid-utf8", "", "illegal-move"),
    ("chatty-line", "", "illegal-move"),
    ("endless", "movetime=50", "time"),
    ("stdout-flood", "movetime=50", "time"),
    ("late", "movetime=50", "time"),
    ("deaf", "tc=0.05", "time"),
    ("frozen", "movetime=50", "time"),
    ("hung-parent", "movetime=50", "time"),
    ("silent", "", "stall"),
    ("crash", "", "crash"),
    ("segfault", "", "crash"),
    ("orphaner", "", "crash"),
    ("mute", "", "crash"),
    ("one-shot-line", "", "crash"),
    ("twice", "", "rules"),
    ("stderr-flood", "", "rules"),
    ("no-quit", "restart=game", "rules"),
    ("parent", "", "rules"),
    ("crlf", "", "rules"),
    ("sound-line", "", "rules"),
    ("filter-line", "restart=move", "rules"),
];

fn peak_kilobytes(pid: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?
        .trim_end_matches("kB")
        .trim()
        .parse()
        .ok()
}

#[test]
fn a_field_of_broken_bots_gets_the_right_reason_for_every_game() {
    let arena = Arena::new();
    let bots: String =
        BOTS.iter().map(|(kind, keys, _)| format!("{} {keys} ", bot(kind))).collect();
    let flags = "--game connect4 --format gauntlet --games 2 --depth 2 --seed 1 --timeout 4 --concurrency 3";
    let mut referee = arena.start(&format!("match {flags} --out r --engine name=sound {bots}"));
    let mut peak = 0;
    wait_until(|| {
        peak = peak.max(peak_kilobytes(referee.id()).unwrap_or(0));
        referee.try_wait().unwrap().is_some()
    });
    println!("the referee's peak memory: {peak} kB");
    assert!(referee.wait().unwrap().success() && peak < 100_000);
    arena.wait_for_bots_to_end();

    let games = arena.games(&["r"]);
    assert_eq!(games.len(), 2 * BOTS.len());
    for (pair, (kind, _, reason)) in games.chunks(2).zip(BOTS) {
        for (game, winner) in pair.iter().zip(["p1win", "p2win"]) {
            assert_eq!(game["reason"], reason, "{game}");
            assert!(
                reason == "rules"
                    || (game["result"] == winner
                        && game["detail"].as_str().unwrap().starts_with(kind)),
                "{game}"
            );
        }
    }
    let crash = games.iter().find(|game| game["p1"] == "crash").unwrap();
    assert!(crash["detail"].as_str().unwrap().contains("exit status: 3"));
    assert!(crash["stderr"].as_str().unwrap().ends_with("99\n100\n=HYPERLINK(\"x\")"));
}

#[test]
fn no_engine_outlives_the_referee() {
    for name in ["INT", "TERM", "KILL"] {
        let arena = Arena::new();
        let mut referee =
            arena.start(&format!("match --depth 1 --out r --engine {}", bot("hung-parent")));
        // One process for the roll call, one for the game, and that one's child.
        wait_until(|| arena.lines_in("pids") == 3);
        assert!(signal(name, referee.id()) && !referee.wait().unwrap().success());
        arena.wait_for_bots_to_end();
        assert!(arena.games(&["r"]).is_empty(), "a game that is cut short is not scored");
    }
}

#[test]
fn a_bot_that_cannot_start_is_named_before_play() {
    let arena = Arena::new();
    let broken = format!(
        "--engine name=typo cmd=./bott.sh {} {} --engine name=picky option.Colour=red --engine name=odd agent=oracle",
        bot("broken-line"),
        bot("no-handshake")
    );
    let flags = format!(
        "match --game kalah --depth 1 --games 2 --timeout 2 --out r --engine --engine {broken}"
    );
    let refused = arena.try_run(&flags);
    for cause in [
        "typo could not run './bott.sh'",
        "SyntaxError",
        "did not say ugiok",
        "no option 'Colour'",
        "oracle",
        "--skip-broken",
    ] {
        assert!(refused.stderr.contains(cause), "{cause}: {}", refused.stderr);
    }
    assert!(refused.code == Some(1) && refused.stdout.is_empty() && !arena.path("r").exists());

    let summary = arena.summary(&format!("{flags} --skip-broken"));
    assert_eq!(
        (summary["games"].as_u64(), summary["absent"].as_array().unwrap().len()),
        (Some(2), 5)
    );
    assert_eq!(arena.summary("report r"), summary);
    assert!(arena.run("report r --player broken-line").stdout.contains("stderr| SyntaxError"));
}

#[test]
fn starting_up_and_a_little_lateness_are_forgiven() {
    let arena = Arena::new();
    let bots = ["slow-start", "slow-ready", "slow-line"].map(bot).join(" ");
    arena.run(&format!("match --game connect3:3x3 --format gauntlet --openings none --games 2 --movetime 600 --concurrency 2 --out r --engine depth=1 {bots}"));
    arena.run(&format!("match --game connect2:2x2 --openings none --games 2 --movetime 299 --margin 2000 --out s --engine depth=1 {}", bot("a-little-late")));
    assert!(
        arena.games(&["r", "s"]).iter().all(|game| game["reason"] == "rules"),
        "{}",
        arena.read("r")
    );
}

#[test]
fn the_referees_own_delay_is_on_nobodys_clock() {
    let arena = Arena::new();
    let flags = "--game connect2:2x2 --openings none --games 2 --movetime 1500 --log log --out r";
    let mut referee = arena.start(&format!("match {flags} {} --engine depth=1", bot("late")));
    wait_until(|| {
        fs::read_to_string(arena.path("log")).is_ok_and(|log| log.contains("< go movetime"))
    });
    std::thread::sleep(std::time::Duration::from_millis(100));
    signal("STOP", referee.id());
    std::thread::sleep(std::time::Duration::from_millis(2500));
    signal("CONT", referee.id());
    assert!(referee.wait().unwrap().success());
    assert!(arena.games(&["r"]).iter().all(|game| game["reason"] == "rules"));
}

#[test]
fn paths_may_have_spaces_and_be_relative_to_dir() {
    let arena = Arena::new();
    arena.install_bot("my bots/the bot.sh");
    let engines = "--engine cmd=./the~bot.sh dir=my~bots --engine cmd=my~bots/the~bot.sh --engine cmd=the~bot.sh dir=my~bots";
    let summary = arena.summary(&format!(
        "match --game kalah --games 2 --depth 1 {engines} --each proto=line arg=sound-line"
    ));
    assert_eq!(
        (&summary["games"], &summary["players"][2]["name"]),
        (&6.into(), &"the bot-3".into())
    );
}

#[test]
fn restart_says_how_long_a_process_lives() {
    // The roll call takes one process. In each of the four games the bot makes one or two moves.
    for (restart, processes) in [("never", 2), ("game", 5), ("move", 7)] {
        let arena = Arena::new();
        arena.run(&format!("match --game connect2:2x2 --openings none --games 4 --depth 3 --engine {} restart={restart}", bot("sound")));
        assert_eq!(arena.lines_in("pids"), processes, "{restart}");
    }
}

#[test]
fn a_missing_program_is_not_replaced_by_one_in_the_referees_folder() {
    let arena = Arena::new();
    arena.install_bot("class/empty/notes");
    arena.refuses("match --engine --engines class/* cmd=./bot.sh", 1, "no such program");
}

#[test]
fn a_shortage_of_the_referees_own_is_nobodys_loss() {
    let arena = Arena::new();
    let script =
        "ulimit -n 40; exec \"$0\" match --depth 4 --concurrency 16 --out r --engine --engine";
    let mut command = std::process::Command::new("sh");
    command
        .args(["-c", script, env!("CARGO_BIN_EXE_sowstone-referee")])
        .current_dir(arena.path(""));
    let run = super::common::run(&mut command, b"");
    assert!(run.code == Some(1) && run.stderr.contains("lower --concurrency"), "{}", run.stderr);
    assert!(!fs::read_to_string(arena.path("r")).unwrap_or_default().contains("crash"));
}

#[test]
fn a_flood_does_not_fill_the_log() {
    let arena = Arena::new();
    arena.run(&format!(
        "match --games 2 --movetime 50 --log log --engine depth=1 {}",
        bot("stdout-flood")
    ));
    let log = arena.read("log");
    assert!(log.len() < 1_000_000 && log.contains("more lines are not logged"));
}
