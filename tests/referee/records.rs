//! Records survive whatever happens to the referee.

use std::process::Command;

use super::{Arena, DUEL, bot, common, signal, wait_until};

#[test]
fn the_games_are_the_same_however_the_match_is_run() {
    let (arena, flags) = (Arena::new(), format!("{DUEL} --engine agent=alphabeta --games 100"));
    let summary = arena.summary(&format!("{flags} --out straight"));
    let games = arena.games(&["straight"]);
    assert_eq!(games.len(), 300);

    assert_eq!(arena.summary(&format!("{flags} --concurrency 2 --out parallel")), summary);
    assert_eq!(arena.games(&["parallel"]), games);

    let shards = ["1", "2", "3", "4"];
    for shard in shards {
        arena.run(&format!("{flags} --shard {shard}/4 --out {shard}"));
    }
    assert_eq!(
        (arena.summary("report 3 1 4 2"), arena.games(&shards)),
        (summary.clone(), games.clone())
    );

    for kill in 0..20 {
        let (before, mut referee) =
            (arena.lines_in("killed"), arena.start(&format!("{flags} --resume --out killed")));
        // Every fourth kill comes during start-up, and the others somewhere in a game.
        wait_until(|| kill % 4 == 0 || arena.lines_in("killed") > before || before > 300);
        std::thread::sleep(std::time::Duration::from_micros(kill * 7919 % 9000));
        signal(if kill % 5 == 1 { "INT" } else { "KILL" }, referee.id());
        referee.wait().unwrap();
    }
    assert!(arena.lines_in("killed") > 10);
    assert_eq!(arena.summary(&format!("{flags} --resume --out killed")), summary);
    assert_eq!(arena.games(&["killed"]), games);
}

#[test]
fn a_record_torn_anywhere_is_resumed() {
    let arena = Arena::new();
    arena.run(&format!("{DUEL} --games 4 --out whole"));
    let whole = arena.read("whole");
    let header = whole.find('\n').unwrap();
    for length in
        [0, 3, 40, header, header + 1, header + 30, whole.len() - 200, whole.len() - 1, whole.len()]
    {
        arena.write("torn", &whole[..length]);
        arena.run(&format!("{DUEL} --games 4 --out torn --resume"));
        assert_eq!(arena.games(&["torn"]), arena.games(&["whole"]), "{length}");
        assert!(arena.read("torn").starts_with(&whole[..whole[..length].rfind('\n').unwrap_or(0)]));
    }
}

#[test]
fn a_full_disk_ends_the_match_and_loses_nothing() {
    let (arena, flags) = (Arena::new(), format!("{DUEL} --games 40 --concurrency 2"));
    let script = format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {flags} --out r");
    let run = common::run(
        Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_sowstone-referee")])
            .current_dir(arena.path("")),
        b"",
    );
    assert!(
        run.code == Some(1) && run.stderr.contains("--resume") && run.stdout.is_empty(),
        "{}",
        run.stderr
    );
    assert!((2..40).contains(&arena.lines_in("r")));
    assert_eq!(arena.summary("match --out r --resume"), arena.summary(&flags));
}

#[test]
fn nothing_is_overwritten() {
    let arena = Arena::new();
    arena.run(&format!("{DUEL} --games 2 --out r"));
    arena.write("r", arena.read("r") + "{\"type\":\"ga");
    arena.write("essay", "Dear reader");
    arena.write("mac", arena.read("r").replace('\n', "\r"));
    let before = [arena.read("r"), arena.read("essay"), arena.read("mac")];
    arena.refuses(&format!("{DUEL} --games 2 --out mac --resume"), 1, "CR alone");
    arena.refuses(&format!("{DUEL} --games 2 --out r"), 1, "add --resume");
    arena.refuses(&format!("{DUEL} --games 4 --out r --resume"), 1, "differs in games");
    arena.refuses("match --seed 6 --depth 4 --out r --resume", 1, "differs in engines, seed");
    arena.refuses("match --shard 1/2 --out r --resume", 1, "differs in shard");
    arena.refuses(&format!("{DUEL} --out essay --resume"), 1, "not a line of a record");
    arena.refuses("report r --html r", 1, "not a report");
    assert_eq!([arena.read("r"), arena.read("essay"), arena.read("mac")], before);
}

#[test]
fn a_second_writer_is_refused() {
    let (arena, flags) = (
        Arena::new(),
        format!("match --depth 1 --seed 1 --resume --out r --engine {}", bot("silent")),
    );
    let mut first = arena.start(&flags);
    wait_until(|| arena.lines_in("r") == 1);
    arena.refuses(&flags, 1, "another referee is writing");
    first.kill().unwrap();
    first.wait().unwrap();
}

#[test]
fn a_damaged_or_newer_record_is_refused_by_line() {
    let arena = Arena::new();
    arena.run(&format!("{DUEL} --games 4 --out r"));
    let whole = arena.read("r");
    arena.write("r", whole.replacen("\"id\":2", "\"id\":", 1));
    arena.refuses("report r", 1, "line 3");
    arena.refuses("match --resume --out r", 1, "line 3");
    arena.write("r", whole.replacen("\"format\":1", "\"format\":2", 1));
    arena.refuses("report r", 1, "format 2");
}

#[test]
fn the_sample_of_format_1_opens_whole_with_or_without_unknown_fields() {
    let (arena, sample) = (Arena::new(), include_str!("../data/record-format-1.jsonl"));
    arena.write("r", sample);
    let summary = arena.summary("report r");
    assert_eq!(
        (&summary["games"], &summary["players"][2]["forfeits"]["crash"]),
        (&6.into(), &4.into())
    );
    assert_eq!(summary["absent"][0]["name"], "typo");
    assert!(arena.run("replay r --id 2").stdout.contains(" wins"));

    let later = sample
        .replace("\"pair\":", "\"mood\":[1],\"pair\":")
        .replace("\"seed\":", "\"venue\":{},\"seed\":")
        .replace(":\"crash\",\"detail", ":\"rude\",\"detail");
    arena.write(
        "r",
        format!("\u{feff}{}\r\n# a note\r\n{{\"type\":\"remark\"}}", later.replace('\n', "\r\n")),
    );
    assert_eq!(
        arena.summary("report r").to_string(),
        summary.to_string().replace("{\"crash\":4}", "{}")
    );
}
