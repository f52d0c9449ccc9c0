//! Input past what docs/limits.md allows is refused, and text is read however it was saved.

use super::{common, pipe, sowstone};

#[test]
fn the_engine_refuses_what_is_past_a_limit_and_goes_on() {
    for (line, cause) in [
        ("setoption name Hash value 1048576", "no Hash of 1048576 MB"),
        ("setoption name Hash value 1048577", "from 1 to 1048576"),
        ("setoption name Threads value 257", "from 1 to 256"),
        ("setoption name MultiPV value 501", "from 1 to 500"),
        ("go perft 99999999999999999999", "depth 250 at most"),
        ("setoption name Game value konane:19x18", "each side is 1 to 18"),
        ("setoption name Game value connect4:4294967295x4294967295", "each side is 1 to 15"),
    ] {
        let run = pipe("konane", &format!("{line}\nisready\n"));
        assert!(run.last("info string error").contains(cause), "{}", run.stdout);
        assert_eq!((run.all("readyok").len(), run.code), (1, Some(1)));
    }
    assert_eq!(pipe("connect2:2x1", "go depth 250\n").code, Some(0));
}

#[test]
fn flags_past_a_limit_are_bad_usage() {
    for (flags, cause) in [
        ("--option Agent=mcts --option Hash=1048576", "no Hash of"),
        ("solve --game oware --hash 1048576", "no --hash of"),
        ("solve --threads 257", "1..=256"),
        ("solve --time-limit 1e99", "up to a year"),
        ("analyse --depth 251", "1..=250"),
        ("play --engine depth=251", "250 at most"),
        ("tables build --game oware --seeds 31", "end at 30"),
        ("tables build --game kalah --seeds 35", "0..=34"),
    ] {
        let run = common::run(sowstone().args(flags.split(' ')), b"");
        // Where the machine's memory is not known, the request for it fails instead.
        let is_excused = cfg!(not(unix)) && flags.contains("1048576");
        assert!(
            is_excused || (run.code == Some(2) && run.stderr.contains(cause)),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn a_huge_file_is_not_read_whole() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((64 << 20) + 1).unwrap();
    for option in ["Eval", "BookFile"] {
        let run =
            pipe("konane", &format!("setoption name {option} value {}\n", file.path().display()));
        assert!(run.last("info string error").contains("larger than 64 MiB"), "{}", run.stdout);
    }
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let clean = "position startpos moves d5 e5\nquery moves\nquery fen\n";
    let wide =
        |text: &str, unit: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(unit));
    let windows = format!("\u{feff}{}", clean.replace('\n', " \r\n\r\n"));
    for saved in [
        clean.replace('\n', "\r").into_bytes(),
        clean.to_uppercase().replace('\n', "\t# why\n").into_bytes(),
        wide(&windows, u16::to_le_bytes),
        wide(&windows, u16::to_be_bytes),
        windows.into_bytes(),
    ] {
        assert_eq!(common::run(&mut sowstone(), &saved).stdout, pipe("konane", clean).stdout);
    }
    let unmarked = common::run(&mut sowstone(), &wide(clean, u16::to_le_bytes));
    assert!(unmarked.last("info string error").contains("not text in UTF-8"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_cache_that_cannot_be_written_is_named_once_and_changes_no_answer() {
    let (file, line) =
        (tempfile::NamedTempFile::new().unwrap(), b"fen 1-0-0-0-1-0-0-0-1-0-0-0-22-23-S");
    let solve = |cache: &std::path::Path| {
        common::run(
            sowstone().args(["solve", "--game", "awari"]).env("XDG_CACHE_HOME", cache),
            line,
        )
    };
    let (blocked, free) = (solve(file.path()), solve(tempfile::tempdir().unwrap().path()));
    assert_eq!((&blocked.stdout, blocked.code, &*free.stderr), (&free.stdout, Some(0), ""));
    assert_eq!(blocked.stderr.matches("the cache cannot be written").count(), 1);
}
