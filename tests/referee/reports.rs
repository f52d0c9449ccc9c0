//! `report` and `replay`.

use serde_json::json;

use super::{Arena, DUEL, bot};

#[test]
fn merging_counts_duplicates_once_and_names_gaps_and_strangers() {
    let arena = Arena::new();
    for (flags, name) in
        [("--shard 1/3", "one"), ("--shard 3/3", "three"), ("--shard 2/3 --seed 6", "stranger")]
    {
        arena.run(&format!("{DUEL} --games 12 {flags} --out {name}"));
    }
    let run = arena.run("report one three one");
    for warning in [
        "4 games were there twice",
        "only 8 of 12 games are here; missing: 3, 4, 9, 10",
        "no file for shard 2/3",
    ] {
        assert!(run.stderr.contains(warning) && run.stdout.contains("8 games"), "{}", run.stderr);
    }
    arena.refuses(
        "report one stranger three",
        1,
        "'stranger' is left out: it is of another match, which differs in seed",
    );

    arena.write("joined", arena.read("one") + &arena.read("three"));
    assert_eq!(
        arena.summary("report joined --sprt 0:5"),
        arena.summary("report one three --sprt 0:5")
    );
    arena.write("forged", arena.read("one").replace("\"id\":7", "\"id\":99"));
    arena.refuses("report forged", 1, "not of its match, which are left out: 99");
}

#[test]
fn in_a_pool_the_last_file_wins_each_pairing() {
    let arena = Arena::new();
    arena.run(&format!("{DUEL} --games 2 {} name=c --out class", bot("crash")));
    arena.run("match --game kalah --depth 3 --games 4 --engine name=c agent=minimax --engine name=a --engine name=d --format gauntlet --out late");
    let summary = arena.summary("report --pool class late");
    let games = |pairing: &serde_json::Value| {
        ["wins", "draws", "losses"]
            .map(|count| pairing[count].as_u64().unwrap())
            .iter()
            .sum::<u64>()
    };
    let pairings: Vec<_> = summary["pairings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|pairing| json!([pairing["player"], pairing["opponent"], games(pairing)]))
        .collect();
    assert_eq!(
        json!(pairings),
        json!([["a", "b", 2], ["a", "c", 4], ["b", "c", 2], ["c", "d", 4]])
    );
    assert_eq!(summary["players"][2]["forfeits"], json!({"crash": 2}));
    assert_eq!(
        arena.summary("report --pool late class")["players"][0]["forfeits"],
        json!({"crash": 4})
    );
}

#[test]
fn an_author_sees_all_their_own_forfeits_and_nobody_elses() {
    let arena = Arena::new();
    arena.run(&format!("{DUEL} --games 6 {} {} --out r", bot("garbage"), bot("crash")));
    let (own, forfeits) = (
        arena.run("report r --player Garbage").stdout,
        &arena.summary("report r")["players"][2]["forfeits"],
    );
    assert!(forfeits["illegal-move"].as_u64() > Some(12));
    assert_eq!(own.matches("garbage played '<script>").count(), forfeits["illegal-move"]);
    assert!(
        !own.contains("HYPERLINK")
            && arena.run("report r --player crash").stdout.contains("stderr| =HYPERLINK")
    );
    assert_eq!(arena.run("report r --player garbage --csv game").stdout.lines().count(), 1 + 18);
    arena.refuses("report r --player nobody", 2, "a, b, garbage, crash");
}

#[test]
fn names_and_stderr_stay_text_in_every_output() {
    let arena = Arena::new();
    let names = ["<script>", "=1+1", "Zoë \"Z\", Jr", "a\u{1b}[2Jb"];
    let engines = format!(
        "{} name=<script> {} name==1+1 --engine name=Zoë~\"Z\",~Jr --engine name={}",
        bot("garbage"),
        bot("crash"),
        names[3]
    );
    let played =
        arena.run(&format!("match --game oware --depth 1 --games 2 --out r --log log {engines}"));
    let summary = arena.summary("report r --html page");
    assert_eq!(
        summary["players"]
            .as_array()
            .unwrap()
            .iter()
            .map(|player| &player["name"])
            .collect::<Vec<_>>(),
        names
    );

    arena.run("report r --html own --player <script>");
    for page in [arena.read("page"), arena.read("own")] {
        assert!(
            page.contains("&lt;script&gt;")
                && page.contains("Zoë &quot;Z&quot;, Jr")
                && !page.contains("<script")
        );
    }
    for text in [played.stdout, arena.read("log"), arena.run("replay r --id 12").stdout] {
        assert!(text.contains("a\\u{1b}[2Jb") && !text.contains('\u{1b}'));
    }
    for rows in ["game", "move"] {
        let text = arena.run(&format!("report r --csv {rows}")).stdout;
        let records: Vec<_> =
            csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap).collect();
        assert_eq!(records.len() + 1, text.lines().count());
        let cells = || records.iter().flatten();
        assert!(cells().any(|cell| cell == "'=1+1") && cells().any(|cell| cell == names[2]));
        assert!(
            cells()
                .all(|cell| !cell.starts_with(['=', '+', '-', '@']) || cell.parse::<i32>().is_ok())
        );
    }
}

#[test]
fn moves_are_credited_to_whoever_made_them_even_with_extra_turns() {
    let arena = Arena::new();
    arena.run(&format!("{DUEL} --games 4 --out r"));
    let text = arena.run("report r --csv move").stdout;
    let rows: Vec<Vec<_>> = text.lines().skip(1).map(|row| row.split(',').collect()).collect();
    assert!(rows.windows(2).any(|pair| pair[0][0] == pair[1][0] && pair[0][2] == pair[1][2]));
    for row in rows {
        assert_eq!(row[3] == "p1", row[4] < "a", "{row:?}");
        assert_eq!(
            row[2] == "a" && row[5] == "false",
            !row[8].is_empty(),
            "only a reports its nodes: {row:?}"
        );
    }
}

#[test]
fn replay_shows_every_move_and_refuses_an_illegal_one() {
    let arena = Arena::new();
    arena.run(&format!("{DUEL} --games 2 --out r"));
    let moves = arena.games(&["r"])[1]["moves"].as_array().unwrap().len();
    assert_eq!(arena.run("replay r --id 2").stdout.matches(" plays ").count(), moves);
    arena.refuses("replay r --id 3", 1, "between 1 and 2");
    arena.write("r", arena.read("r").replace("\"moves\":[", "\"moves\":[\"a\","));
    arena.refuses("replay r", 1, "illegal move 'a' (move 1");
}

#[test]
fn a_row_says_why_a_bot_could_not_start() {
    let arena = Arena::new();
    let run =
        arena.run(&format!("{DUEL} --games 2 --skip-broken --engine name=typo cmd=./bott.sh"));
    let row = run.stdout.lines().find(|line| line.contains(" typo ")).unwrap();
    assert!(row.contains("could not start: could not run './bott.sh'"), "{}", run.stdout);
}

#[test]
fn one_game_is_no_games() {
    let arena = Arena::new();
    arena.run(&format!("{DUEL} --games 2 --out r"));
    arena.write("one", Vec::from_iter(arena.read("r").lines().take(2)).join("\n") + "\n");
    let run = arena.run("report one one");
    assert!(run.stdout.starts_with("kalah:6x4, 1 game\n") && run.stderr.contains("1 game was"));
}

#[test]
fn a_page_that_cannot_be_written_leaves_the_old_one() {
    let arena = Arena::new();
    arena.run(&format!("{DUEL} --games 2 --out r"));
    arena.run("report r --html page");
    let page = arena.read("page");
    // A limit on the size of files stands in for a full disk.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" report r --html page";
    let mut command = std::process::Command::new("sh");
    command
        .args(["-c", script, env!("CARGO_BIN_EXE_sowstone-referee")])
        .current_dir(arena.path(""));
    let run = super::common::run(&mut command, b"");
    assert!(run.code == Some(1) && run.stderr.contains("cannot write 'page'"), "{}", run.stderr);
    assert!(arena.read("page") == page);
    assert_eq!(std::fs::read_dir(arena.path("")).unwrap().count(), 3);
}
