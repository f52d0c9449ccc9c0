//! How a submission is built and run, as its files suggest.

use super::entry_point::{self, Language, has_main, is_test, listed};
use super::files::{Files, ending_of, folder_of, name_of};
use super::java;
use crate::bots::Protocol;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

#[derive(Default)]
pub(super) struct Recipe {
    /// The file that decides the rest.
    pub main: String,
    /// The folder in which it is built and run: empty, or ending in `/`.
    pub folder: String,
    pub build: Vec<String>,
    pub run: Run,
}

#[derive(Default)]
pub(super) enum Run {
    Command(Vec<String>),
    /// The program that the build makes.
    #[default]
    Product,
    /// The class of `main` that has a method `main`.
    JavaClass,
}

fn strings<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(String::from).collect()
}

/// A path as an argument that no program takes for a flag.
fn argument(path: &str) -> String {
    format!("{}{path}", if path.starts_with(['-', '@']) { "./" } else { "" })
}

impl Recipe {
    /// The error is a phrase to follow the bot's name.
    pub(super) fn find(files: &Files, proto: Protocol) -> Result<Self, String> {
        let main = match files.main.as_deref() {
            Some(main) => entry_point::named(files, main)?,
            None => Self::main_file(files, proto)?,
        };
        let (folder, name) = (folder_of(main), name_of(main));
        let here = |build, run| Ok(Self { main: main.into(), folder: folder.into(), build, run });
        let script = |interpreter, check: &[&str]| {
            // A script that names a data file from the top of the submission is run from there.
            let is_data = |path: &&str| Language::of(path).is_none() && path.contains('.');
            let is_beside = |path: &str| files.contents.contains_key(&format!("{folder}{path}"));
            let (text, mut data) = (files.text(main), files.paths().filter(is_data));
            let folder = if data.any(|it| {
                text.contains(it) && !text.contains(&format!("../{it}")) && !is_beside(it)
            }) {
                ""
            } else {
                folder
            };
            let file = argument(&main[folder.len()..]);
            let build =
                strings([interpreter].into_iter().chain(check.iter().copied()).chain([&*file]));
            Ok(Self {
                main: main.into(),
                folder: folder.into(),
                build,
                run: Run::Command(strings([interpreter, &file])),
            })
        };
        let make = strings(["make", "-B"]);
        match (Language::of(main), &*name.to_lowercase()) {
            (Some(Language::Python), _) => script(PYTHON, &["-m", "py_compile"]),
            (Some(Language::JavaScript), _) => script("node", &["--check"]),
            (Some(Language::Java), _) => {
                let classes = java::CLASS_FOLDERS[0];
                let mut build = strings([
                    "javac",
                    "-encoding",
                    "UTF-8",
                    "-nowarn",
                    "-proc:none",
                    "-d",
                    classes,
                    "-cp",
                ]);
                build.push(java::class_path(files, classes));
                build.extend(java::sources(files, main).into_iter().map(argument));
                Ok(Self { main: main.into(), folder: String::new(), build, run: Run::JavaClass })
            }
            (Some(_), _) => here(compile(files, main), Run::Product),
            (_, "cargo.toml") => here(
                strings([
                    "cargo",
                    "install",
                    "--quiet",
                    "--path",
                    ".",
                    "--target-dir",
                    "target",
                    "--root",
                    "installed",
                ]),
                Run::Product,
            ),
            (_, "makefile" | "gnumakefile") => here(make, Run::Product),
            _ if ending_of(main) == "jar" => {
                here(Vec::new(), Run::Command(strings(["java", "-jar", &argument(name)])))
            }
            (_, lower) => {
                let has_makefile = ["Makefile", "makefile"]
                    .iter()
                    .any(|it| files.contents.contains_key(&format!("{folder}{it}")));
                let is_for_shell = ["run", "run.sh"].contains(&lower)
                    && !files.is_script(main)
                    && !files.text(main).contains('\0');
                let run =
                    is_for_shell.then_some("sh".into()).into_iter().chain([format!("./{name}")]);
                here(if has_makefile { make } else { Vec::new() }, Run::Command(run.collect()))
            }
        }
    }

    fn main_file(files: &Files, proto: Protocol) -> Result<&str, String> {
        let topmost = |names: &[&str]| {
            let paths = files
                .paths()
                .filter(|path| names.contains(&&*name_of(path).to_lowercase()) && !is_test(path));
            paths
                .filter(|path| !path.contains("node_modules/"))
                .min_by_key(|path| path.matches('/').count())
        };
        let has_c =
            files.paths().any(|it| matches!(Language::of(it), Some(Language::C | Language::Cpp)));
        let own_way = topmost(&["run", "run.sh"])
            .or(topmost(&["cargo.toml"]))
            .or(topmost(&["makefile", "gnumakefile"]).filter(|_| has_c))
            .filter(|_| ![Protocol::Swarthmore, Protocol::Kaggle].contains(&proto));
        let found = match own_way {
            Some(path) => Some(path),
            None => entry_point::source(files, proto)?,
        };
        let jars = Vec::from_iter(files.paths().filter(|path| ending_of(path) == "jar"));
        let found = match found.or(topmost(&["makefile"])) {
            Some(path) => Some(path),
            None => entry_point::best(&jars, entry_point::likelihood)?,
        };
        found.ok_or_else(|| match files.contents.len() {
            0 => "has no files".into(),
            _ => format!(
                "has no program, but only {}. A bot is in Python, Java, C, C++ or JavaScript with its main, \
                 or has a Cargo.toml, a Makefile or a script named run. Of archives, only zip is unpacked",
                listed(files.paths())
            ),
        })
    }
}

/// Compiles `main` with the other sources of its folder that have no `main` and are not included.
fn compile(files: &Files, main: &str) -> Vec<String> {
    let is_c = |path: &str| matches!(Language::of(path), Some(Language::C | Language::Cpp));
    let all = Vec::from_iter(
        files.paths().filter(|path| is_c(path) && path.starts_with(folder_of(main))),
    );
    let is_included = |path: &str| {
        all.iter()
            .any(|other| files.text(other).contains(&format!("#include \"{}\"", name_of(path))))
    };
    let is_part = |path: &&str| {
        *path == main || !(has_main(&files.text(path)) || is_test(path) || is_included(path))
    };
    let parts = Vec::from_iter(all.iter().copied().filter(is_part));
    let mut words = match parts.iter().any(|path| Language::of(path) == Some(Language::Cpp)) {
        true => strings(["c++", "-std=gnu++20"]),
        false => strings(["cc"]),
    };
    words.extend(strings(["-O2", "-pthread", "-I.", "-Iinclude", "-I../include", "-o", "bot.out"]));
    words.extend(parts.iter().map(|path| argument(&path[folder_of(main).len()..])));
    words.push("-lm".into());
    words
}
