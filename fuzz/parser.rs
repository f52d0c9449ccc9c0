//! Fuzzes the parser that the variable `PARSER` names. One binary serves all, since each takes
//! minutes to build.

#![no_main]

use std::sync::LazyLock;

use sowstone::fuzzing::TARGETS;

static EXERCISE: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let wanted = std::env::var("PARSER").unwrap_or_default();
    TARGETS.into_iter().find(|&(name, _)| name == wanted).expect("PARSER names a folder in tests/data/fuzz").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| EXERCISE(bytes));
