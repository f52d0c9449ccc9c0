//! Finding the file with which a bot begins.

use std::cmp::Reverse;

use sowstone_core::text::quote;

use super::files::{Files, ending_of, name_of, stem_of, words};
use crate::bots::Protocol;

/// The names that a bot's file or program is likely to have, the likeliest first.
const LIKELY: [&str; 8] =
    ["bot", "main", "submission", "agent", "player", "client", "engine", "minimax"];
const UNLIKELY: [&str; 8] =
    ["test", "demo", "debug", "human", "server", "example", "backup", "setup"];
const LISTED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Language {
    Python,
    Java,
    C,
    Cpp,
    JavaScript,
}

impl Language {
    pub(super) fn of(path: &str) -> Option<Self> {
        Some(match &*ending_of(path) {
            "py" => Self::Python,
            "java" => Self::Java,
            "c" => Self::C,
            "cpp" | "cc" | "cxx" => Self::Cpp,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            _ => return None,
        })
    }
}

/// Whether a source in C, C++ or Java defines `main`.
pub(super) fn has_main(text: &str) -> bool {
    let is_definition = |(at, _): (usize, &str)| {
        let line = text[..at].rsplit('\n').next().unwrap_or_default().trim();
        let is_typed =
            ["int", "void", "signed", "int32_t", "auto"].iter().any(|it| line.ends_with(it));
        let is_comment = line.starts_with('*') || line.contains("//");
        (is_typed || line.is_empty())
            && !is_comment
            && text[at + "main".len()..].trim_start().starts_with('(')
    };
    text.match_indices("main").any(is_definition)
}

pub(super) fn is_test(path: &str) -> bool {
    let stem = stem_of(path);
    path.split('/').any(|part| ["test", "tests"].contains(&part))
        || stem.starts_with("test_")
        || stem.ends_with("Test")
}

/// Whether this is what a bot's first file is usually called, and so no student's name.
pub(super) fn is_usual_entry(path: &str) -> bool {
    let stem = stem_of(path).to_lowercase();
    !path.contains('/')
        && (LIKELY.contains(&&*stem) || ["run", "makefile", "cargo"].contains(&&*stem))
}

/// How likely a path is to be the bot's, by its name alone.
pub(super) fn likelihood(path: &str) -> impl Ord + use<> {
    let stem = stem_of(path).to_lowercase();
    let place = |fits: &dyn Fn(&str) -> bool| {
        Reverse(LIKELY.iter().position(|it| fits(it)).unwrap_or(LIKELY.len()))
    };
    (
        !is_test(path) && !UNLIKELY.iter().any(|it| stem.contains(it)),
        place(&|it| stem == it),
        place(&|it| stem.contains(it)),
        Reverse(path.matches('/').count()),
    )
}

/// The path that `rank` puts first. The error says that there are several.
pub(super) fn best<'a, R: Ord>(
    paths: &[&'a str],
    rank: impl Fn(&str) -> R,
) -> Result<Option<&'a str>, String> {
    let ranks = Vec::from_iter(paths.iter().map(|path| rank(path)));
    let leaders = paths.iter().zip(&ranks).filter(|&(_, rank)| Some(rank) == ranks.iter().max());
    match Vec::from_iter(leaders.map(|(&path, _)| path).take(LISTED))[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        ref several => Err(format!(
            "could be any of {}: call the bot's own file 'bot', or name it with main=",
            listed(several.iter().copied())
        )),
    }
}

pub(super) fn listed<'a>(paths: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(paths.take(LISTED).map(quote)).join(", ")
}

/// The file that the user has named with `main=`, which may be in any folder.
pub(super) fn named<'a>(files: &'a Files, main: &str) -> Result<&'a str, String> {
    let paths = files.paths().filter(|&path| path == main || path.ends_with(&format!("/{main}")));
    let missing = || format!("has no file {}, but only {}", quote(main), listed(files.paths()));
    paths.min_by_key(|path| path.len()).ok_or_else(missing)
}

/// The source file with which the bot begins, if there is one.
pub(super) fn source(files: &Files, proto: Protocol) -> Result<Option<&str>, String> {
    let needs_python = [Protocol::Swarthmore, Protocol::Kaggle].contains(&proto);
    let can_begin = |path: &&str| match Language::of(path) {
        Some(Language::Python) => name_of(path) != "__init__.py",
        _ if needs_python || path.contains("node_modules/") => false,
        Some(Language::JavaScript) => true,
        Some(_) => true,
        None => false,
    };
    // The course's own file may be the entry point, but not of a submission that has no such code.
    let has_own = |language| {
        files.paths().any(|it| Language::of(it) == language && !files.provided.contains(it))
    };
    let paths =
        Vec::from_iter(files.paths().filter(can_begin).filter(|it| has_own(Language::of(it))));
    let is_import = |line: &&str| {
        line.contains("import ") || line.contains("require(") || line.contains("#include")
    };
    let imports = Vec::from_iter(
        paths.iter().filter(|it| !is_test(it) && Language::of(it) != Some(Language::Java)).map(
            |&path| (path, Vec::from_iter(files.text(path).lines().filter(is_import)).join("\n")),
        ),
    );
    best(&paths, |path| {
        let text = files.text(path);
        let is_script = matches!(Language::of(path), Some(Language::Python | Language::JavaScript));
        let is_imported = is_script
            && imports
                .iter()
                .any(|(other, lines)| *other != path && words(lines).any(|it| it == stem_of(path)));
        let has = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
        let fits = match proto {
            Protocol::Swarthmore => [has(&["class MinimaxPlayer"]), has(&["def getMove"])],
            Protocol::Mcgill => [name_of(path) == "Client.java", false],
            Protocol::Kaggle => [has(&["inarow", "configuration", "config"]), false],
            _ => [
                !is_script
                    || has(&["stdin", "input(", "readline", "__main__", "run_bot", "connect("]),
                false,
            ],
        };
        let is_own = !files.provided.contains(path);
        // A player class is often imported by a script that tries it out.
        let is_top =
            !is_imported || (proto == Protocol::Swarthmore && name_of(path) != "konane.py");
        // Without any `main`, it is the compiler that can say what is wrong.
        (is_script || has_main(&text), fits, is_top, is_own, likelihood(path))
    })
}
