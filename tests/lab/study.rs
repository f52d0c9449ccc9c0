//! `sowstone-lab study`.

use std::fs;
use std::path::Path;

use super::{common, lab, succeed};

const STUDIES: [&str; 5] = ["konane-search", "konane-agents", "bohnenspiel", "awari", "connect"];

fn table(out: &Path, study: &str) -> String {
    fs::read_to_string(out.join(format!("{study}.csv"))).unwrap()
}

#[test]
fn all_studies_run_and_repeat_on_any_number_of_threads() {
    let [one, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    succeed("study all --quick", one.path());
    succeed("study all --quick --threads 3", other.path());
    let page = fs::read_to_string(one.path().join("index.html")).unwrap();
    let files = fs::read_dir(one.path())
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let charts =
        Vec::from_iter(files.filter(|name| name.ends_with(".svg") && !name.contains(".toml")));
    for chart in &charts {
        let svg = fs::read_to_string(one.path().join(chart)).unwrap();
        assert!(page.contains(&svg) && !svg.contains("NaN"), "{chart}");
    }
    assert!(
        page.contains("too few games to confirm") && page.contains("34: too few games to tell")
    );
    for study in STUDIES {
        assert_eq!(table(one.path(), study), table(other.path(), study));
        assert!(charts.iter().any(|chart| chart.starts_with(study)), "{study}");
    }
    assert!(
        table(one.path(), "konane-agents")
            .lines()
            .any(|row| row.starts_with("konane-agents,figure-8,as printed,1,score,")
                && row.ends_with(",8,34,34"))
    );
}

#[test]
fn flags_change_the_study_and_its_records_give_its_figures() {
    let out = tempfile::tempdir().unwrap();
    succeed(
        "study konane-agents --quick --size 6x6 --sizes 4x6,5x5 --depths 2 --depth 1 --games 10 --records",
        out.path(),
    );
    let table = table(out.path(), "konane-agents");
    assert!(table.contains("strategy\",konane:5x5,score") && !table.contains("8x8"));
    // The published figures are for another board.
    let first = Vec::from_iter(table.lines().nth(1).unwrap().split(','));
    assert_eq!((first[3], &first[8..]), ("minimax against random", &["10", "", ""][..]));
    let mut referee = common::command(env!("CARGO_BIN_EXE_sowstone-referee"));
    let report = common::run(
        referee.args(["report", "--json"]).arg(out.path().join("records/konane-agents-001.jsonl")),
        b"",
    );
    let summary: serde_json::Value = serde_json::from_str(&report.stdout).unwrap();
    assert_eq!((10 * summary["players"][0]["wins"].as_u64().unwrap()).to_string(), first[5]);
}

#[test]
fn a_bot_that_searches_as_we_do_gets_our_counters() {
    let out = tempfile::tempdir().unwrap();
    let bot = format!("--engine name=<b> cmd={} agent=alphabeta", env!("CARGO_BIN_EXE_sowstone"));
    succeed(&format!("study konane-search --quick {bot}"), out.path());
    let table = table(out.path(), "konane-search");
    let rows = |series: &str| {
        Vec::from_iter(
            table
                .lines()
                .filter_map(|row| row.strip_prefix(&format!("konane-search,counters,{series},"))),
        )
    };
    assert!(rows("your <b>") == rows("alphabeta") && rows("alphabeta").len() >= 10, "{table}");
    assert!(
        !fs::read_to_string(out.path().join("konane-search.html")).unwrap().contains("your <b>")
    );
}

#[test]
fn what_no_study_can_use_is_refused_before_any_game() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    for (flags, cause) in [
        ("awari --size 8x8", "no size or variant of awari"),
        ("connect --sizes 7x6,99x9", "each side is 1 to 15"),
        ("connect --engine cmd=bot", "--engine is only for konane-search"),
        ("konane-search --depths 3-1", "as in 1-5"),
        ("chess", "konane-search, konane-agents"),
    ] {
        let run = lab(&format!("study {flags}"), &out);
        assert!(
            run.code == Some(2) && run.stderr.contains(cause) && !out.exists(),
            "{}",
            run.stderr
        );
    }
    let run = lab("study konane-search --quick --engine cmd=no-such-bot", &out);
    assert!(
        run.code == Some(1) && run.stderr.contains("could not run 'no-such-bot'"),
        "{}",
        run.stderr
    );
}
