//! A verdict is the bot's own fault, and a record says what happened.

use std::fs;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use super::{Arena, DUEL, bot, common, signal, wait_until};

/// A game that the first player wins with its second move.
const TINY: &str = "match --game connect2:2x2 --openings none --games 2";

/// A UGI bot that lists `options`, logs its commands to `heard`, and runs `think` before each move.
fn ugi_bot(options: &str, think: &str) -> String {
    format!(
        r#"echo $$ >>"$PIDS"
        while read -r command rest; do
          echo "$command $rest" >>heard
          case $command in
            ugi) printf '{options}ugiok\n' ;;
            isready) echo readyok ;;
            position) position=$rest ;;
            go) {think}
              moves=$(printf 'position %s\nquery moves\n' "$position" | "$SOWSTONE" --game connect2:2x2)
              echo "bestmove ${{moves##* }}" ;;
            quit) exit ;;
          esac
        done"#
    )
}

fn reasons(arena: &Arena) -> Vec<Value> {
    arena.games(&["r"]).iter().map(|game| game["reason"].clone()).collect()
}

#[test]
fn a_line_bots_clock_starts_with_the_first_byte_that_it_reads() {
    let arena = Arena::new();
    let script =
        r#"read -r -d $'\t' fen; read -r -d $'\t' moves; sleep 2; read -r ms; echo ${moves%% *}"#;
    let sly = arena.script("sly", script);
    arena.run(&format!(
        "{TINY} --movetime 10 --out r {sly} proto=line restart=move --engine depth=1"
    ));
    assert_eq!(reasons(&arena), ["time", "time"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_line_bot_that_moves_without_reading_is_timed_from_the_sending() {
    let arena = Arena::new();
    let blind = arena.script("blind", "sleep 0.5; echo 1; sleep 9");
    arena.run(&format!(
        "{TINY} --movetime 10 --out r {blind} proto=line --engine depth=1 agent=minimax"
    ));
    assert_eq!(reasons(&arena)[0], "time");
}

#[cfg(target_os = "linux")]
#[test]
fn an_engine_that_is_not_to_move_does_not_run_unless_it_may_ponder() {
    // One child stays in the engine's process group, one leaves it, and one is a daemon.
    let children = r#"spin='echo $$ >>children; while :; do sleep 0.01; done'
        touch children; all=$(($(wc -l <children) + 3))
        sh -c "$spin" & setsid sh -c "$spin" & (setsid sh -c "$spin" &)
        until [ $(wc -l <children) = $all ]; do sleep 0.01; done
        "#;
    // A shell that is stopped in the middle of a `vfork` shows as D.
    let look = "sleep 0.2; for pid in $(tail -n 3 children); do cut -d' ' -f3 /proc/$pid/stat >>states; done";
    for (ponder, is_stopped) in [("", true), ("ponder=true", false)] {
        let arena = Arena::new();
        let busy = arena.script("busy", &format!("{children}{}", ugi_bot("", "")));
        let honest = arena.script("honest", &ugi_bot("", look));
        arena.run(&format!("{TINY} --movetime 20000 --out r {busy} {ponder} {honest}"));
        let states = arena.read("states");
        assert_eq!(states.lines().count(), 9);
        assert_eq!(states.lines().all(|state| ["T", "D"].contains(&state)), is_stopped, "{states}");
        arena.write("pids", arena.read("children"));
        arena.wait_for_bots_to_end();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_child_that_leaves_the_process_group_as_its_engine_quits_is_killed() {
    let child = r#"(until [ -e quits.$$ ]; do sleep 0.01; done
        exec setsid sh -c "touch left.$$; exec sleep 100") &>/dev/null &
        echo $! >>"$PIDS"
        trap 'touch quits.$$; until [ -e left.$$ ]; do sleep 0.01; done' EXIT
        "#;
    let arena = Arena::new();
    let leaver = arena.script("leaver", &format!("{child}{}", ugi_bot("", "")));
    arena.run(&format!("{TINY} --depth 1 --out r {leaver} --engine"));
    arena.wait_for_bots_to_end();
}

#[cfg(target_os = "linux")]
#[test]
fn each_sides_cpu_time_is_recorded_with_that_of_its_children() {
    let arena = Arena::new();
    // The child uses 30 clock ticks of 10 ms, however fast the machine is.
    let burn = r#"bash -c 'until read -ra stat </proc/$$/stat; ((stat[13] + stat[14] >= 30)); do :; done'"#;
    let hot = arena.script("hot", &ugi_bot("", burn));
    arena.run(&format!("{TINY} --depth 1 --out r {hot} --engine agent=random"));
    let games = arena.timed_games(&["r"]);
    let time = |game: usize, side: usize| games[game]["cpu_ms"][side].as_u64().unwrap();
    assert!(time(0, 0) >= 600 && time(1, 1) >= 300 && time(0, 1) < 300, "{}", arena.read("r"));
}

#[test]
fn pondering_without_a_core_to_spare_gets_a_warning() {
    let run = Arena::new().run(&format!(
        "{TINY} --movetime 5000 --concurrency 1024 --engine name=a ponder=true --engine"
    ));
    assert!(run.stderr.contains("'a' may ponder"), "{}", run.stderr);
}

/// Starts a match, and waits until the bot `slow` is thinking. It goes on once the file `go` exists.
fn start_with_a_thinking_bot(arena: &Arena, flags: &str) -> (Child, String) {
    let slow =
        arena.script("slow", &ugi_bot("", "touch thinking; until [ -e go ]; do sleep 0.01; done"));
    let referee = arena.start(&format!("{TINY} {flags} --out r {slow} --engine depth=1"));
    wait_until(|| arena.path("thinking").exists());
    (referee, format!("-{}", arena.read("pids").lines().last().unwrap()))
}

#[test]
fn a_job_that_is_ended_engines_first_records_no_forfeit() {
    for name in ["TERM", "KILL"] {
        let arena = Arena::new();
        let (mut referee, group) = start_with_a_thinking_bot(&arena, "--movetime 60000");
        let script = format!("kill -{name} {group}; sleep 0.01; kill -{name} {}", referee.id());
        common::run(std::process::Command::new("sh").args(["-c", &script]), b"");
        referee.wait().unwrap();
        arena.write("go", "");
        arena.run("match --resume --out r");
        assert_eq!(reasons(&arena), ["rules", "rules"], "{name}");
    }
}

#[test]
fn a_game_that_was_lost_while_the_job_was_suspended_is_played_again() {
    let arena = Arena::new();
    let (mut referee, group) = start_with_a_thinking_bot(&arena, "--movetime 2000");
    let job = format!("{} {group}", referee.id());
    assert!(signal("STOP", &job));
    std::thread::sleep(std::time::Duration::from_secs(3));
    assert!(signal("CONT", &job));
    std::thread::sleep(std::time::Duration::from_millis(100));
    arena.write("go", "");
    assert!(referee.wait().unwrap().success());
    assert_eq!(reasons(&arena), ["rules", "rules"]);
}

#[test]
fn endgame_tables_are_ready_before_the_first_clock_and_built_only_for_a_timed_search() {
    let arena = Arena::new();
    let tables = || fs::read_dir(arena.path("sowstone")).map_or(0, Iterator::count);
    let play = |limit: &str| {
        let flags = "--game kalah --games 2 --engine restart=game option.Hash=1";
        let watcher =
            "while read -r fen; do ls sowstone/*-16.table >>seen; sleep 0.2; echo none; done";
        let watcher = arena.script("watcher", watcher);
        let mut command =
            arena.command(&format!("match {flags} {limit} {watcher} proto=line depth=1"));
        assert!(
            command
                .env("XDG_CACHE_HOME", arena.path(""))
                .stdout(Stdio::null())
                .status()
                .unwrap()
                .success()
        );
    };
    play("depth=4");
    assert_eq!(tables(), 0);
    play("movetime=10");
    assert_eq!(tables(), 17);
    assert!(arena.lines_in("seen") >= 2);
}

#[test]
fn options_go_in_the_users_order_and_the_variant_last() {
    let listed = ["Game", "UCI_Variant", "VariantPath", "Alpha"]
        .map(|name| format!("option name {name} type string default x\\n"));
    for is_in_file in [false, true] {
        let arena = Arena::new();
        let picky = arena.script("picky", &ugi_bot(&listed.concat(), ""));
        arena.write("c.toml", "[[engine]]\ncmd = 'bash'\nargs = ['picky.sh']\noption.UCI_Variant = 'v'\noption.VariantPath = 'p'\noption.Alpha = 'a'\n");
        let keys = format!("{picky} option.UCI_Variant=v option.VariantPath=p option.Alpha=a");
        let engine = if is_in_file { "--config c.toml" } else { &keys };
        arena.run(&format!("{TINY} --depth 1 --out r {engine} --engine"));
        // A resumed match reads its options from the record.
        arena.write("r", format!("{}\n", arena.read("r").lines().next().unwrap()));
        arena.run("match --resume --out r");
        let heard = arena.read("heard");
        let names = heard
            .lines()
            .filter_map(|line| line.strip_prefix("setoption name ")?.split(' ').next());
        assert_eq!(
            Vec::from_iter(names),
            ["VariantPath", "Alpha", "UCI_Variant", "Game"].repeat(4)
        );
    }
}

#[test]
fn only_a_finished_depth_and_its_exact_score_are_recorded() {
    let arena = Arena::new();
    let think = "echo info depth 5 pv 1 2 score cp 7 nodes 50; echo info depth 6 currmove 1 currmovenumber 1
                 echo info depth 6 score cp -90 upperbound pv 1 nodes 70; echo info depth 7";
    let talker = arena.script("talker", &ugi_bot("", think));
    arena.run(&format!("{TINY} --depth 1 --out r {talker} --engine"));
    let stats = &arena.games(&["r"])[0]["stats"][0];
    assert_eq!(*stats, json!({ "ms": null, "depth": 5, "cp": 7, "nodes": 70 }));
}

#[test]
fn a_result_that_contradicts_the_moves_gets_a_warning() {
    let arena = Arena::new();
    arena.run(&format!("{DUEL} --games 2 --out sound"));
    let (sound, game) = (arena.read("sound"), arena.timed_games(&["sound"]).remove(0));
    assert!(!arena.run("report sound").stderr.contains("is recorded as"));
    let other = if game["result"] == "p1win" { "p2win" } else { "p1win" };
    for (field, value, cause) in [
        ("result", json!(other), "its moves end in"),
        ("reason", json!("time"), "its moves end in"),
        ("moves", json!(game["moves"].as_array().unwrap()[..6]), "its moves do not end the game"),
        ("stores", json!([0, 48]), "its moves give the stores"),
    ] {
        let mut forged = game.clone();
        forged[field] = value;
        forged["stats"] = json!([]);
        arena.write("r", format!("{}\n{forged}\n", sound.lines().next().unwrap()));
        for command in ["report r", "replay r", "match --resume --out r"] {
            let warning = arena.run(command).stderr;
            assert!(
                warning.contains("game 1 is recorded as") && warning.contains(cause),
                "{command}: {warning}"
            );
        }
    }
}

#[test]
fn a_crash_in_the_middle_of_a_game_is_not_said_to_be_before_the_first_move() {
    let arena = Arena::new();
    arena.run(&format!(
        "match --game connect4 --games 2 --depth 1 --out r {} --engine",
        bot("one-shot-line")
    ));
    let detail = &arena.games(&["r"])[0]["detail"];
    assert!(detail.as_str().unwrap().ends_with("on its turn, without a move"), "{detail}");
}

#[test]
fn time_controls_are_written_as_in_fastchess() {
    for (control, first_go) in [
        ("40/1+0.01", "go p1time 1000 p2time 1000 p1inc 10 p2inc 10 movestogo 40"),
        ("0:01+0.01", "go p1time 1000 p2time 1000 p1inc 10 p2inc 10"),
        ("1:30", "go p1time 90000 p2time 90000 p1inc 0 p2inc 0"),
        ("0+0.05", "go p1time 50 p2time 50 p1inc 50 p2inc 50"),
    ] {
        let arena = Arena::new();
        let listener = arena.script("listener", &ugi_bot("", ""));
        arena.run(&format!("{TINY} --tc {control} --out r {listener} --engine"));
        assert_eq!(arena.read("heard").lines().find(|line| line.starts_with("go")), Some(first_go));
        arena.run("report r");
    }
    for bad in ["0/1", "0+0", "1:", "40/"] {
        Arena::new().refuses(
            &format!("{TINY} --tc {bad} --engine --engine"),
            2,
            "bad time control",
        );
    }
}

#[test]
fn a_bot_may_write_a_jump_with_a_dash() {
    let arena = Arena::new();
    let script = r#"while IFS=$'\t' read -r fen moves ms; do echo "${moves%% *}" | sed -E 's/([0-9])([a-z])/\1-\2/' | tr a-z A-Z; done"#;
    let dashing = arena.script("dashing", script);
    arena.run(&format!(
        "match --game konane:4x4 --games 2 --depth 1 --out r {dashing} proto=line --engine"
    ));
    assert_eq!(reasons(&arena), ["rules", "rules"]);
    assert!(!arena.games(&["r"])[0]["moves"].to_string().contains('-'));
}
