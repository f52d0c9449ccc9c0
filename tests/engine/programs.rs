//! What all three programs do.

use super::common;

#[test]
fn each_has_a_version_and_completions_that_show_only_what_is_for_users() {
    for (program, flag) in [
        (env!("CARGO_BIN_EXE_sowstone"), "all-moves"),
        (env!("CARGO_BIN_EXE_sowstone-referee"), "skip-broken"),
        (env!("CARGO_BIN_EXE_sowstone-lab"), "judge-games"),
    ] {
        let output = |words: &[&str]| common::run(common::command(program).args(words), b"").stdout;
        assert!(output(&["--version"]).ends_with(concat!(" ", env!("CARGO_PKG_VERSION"), "\n")));
        for shell in ["bash", "ZSH", "fish", "powershell"] {
            let script = output(&["completions", shell]);
            assert!(script.contains(flag) && !script.contains("reaper"), "{program} {shell}");
        }
    }
}
