//! What Java needs: files named after their classes, and the class that has `main`.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::Path;

use sowstone_core::text::quote;
use sowstone_system::encoding::as_utf8;

use super::entry_point::{Language, best, is_test, likelihood};
use super::files::{Files, ending_of, folder_of, name_of, stem_of, words};
use super::store::walk;

/// Where the referee's own build puts the classes, and then where other builds do.
pub(super) const CLASS_FOLDERS: [&str; 6] =
    [".classes", "bin", "out", "build", "target/classes", "."];

/// Makes each file UTF-8, and renames it after its public class, since course sites and students
/// rename files.
pub(super) fn tidy(files: &mut Files) {
    let sources = files.paths().filter(|path| Language::of(path) == Some(Language::Java));
    for path in Vec::from_iter(sources.map(String::from)) {
        recode(files, &path);
        let Some(class) = public_class(&files.text(&path)) else { continue };
        let proper = format!("{}{class}.java", folder_of(&path));
        if !files.contents.contains_key(&proper)
            && let Some(bytes) = files.contents.remove(&path)
        {
            files.remarks.push(format!("{} is compiled as {}", quote(&path), quote(&proper)));
            files
                .main
                .iter_mut()
                .filter(|main| **main == path)
                .for_each(|main| main.clone_from(&proper));
            files.contents.insert(proper, bytes);
        }
    }
}

/// `javac` refuses a byte order mark, and a stray byte even in a comment.
fn recode(files: &mut Files, path: &str) {
    let (Some(bytes), mut decoded) = (files.contents.get_mut(path), Vec::new()) else { return };
    if as_utf8(&bytes[..]).and_then(|mut it| it.read_to_end(&mut decoded)).is_ok() {
        *bytes = String::from_utf8_lossy(&decoded).into_owned().into();
        if *bytes != decoded {
            files
                .remarks
                .push(format!("{} is not UTF-8, so its accented letters are lost", quote(path)));
        }
    }
}

fn public_class(text: &str) -> Option<String> {
    // A line that is not indented is at the top level.
    text.lines().filter(|line| line.starts_with("public ")).find_map(|line| {
        let mut words = words(line).skip_while(|it| ["public", "final", "abstract"].contains(it));
        words.next().filter(|it| ["class", "interface", "enum", "record"].contains(it))?;
        words.next().map(String::from)
    })
}

/// The files to compile. Of several copies of a class, the one nearest to `main` counts.
pub(super) fn sources<'a>(files: &'a Files, main: &str) -> Vec<&'a str> {
    let is_wanted = |path: &&str| {
        let is_unit_test = is_test(path) && files.text(path).contains("org.junit");
        Language::of(path) == Some(Language::Java) && !is_unit_test
    };
    let mut paths = Vec::from_iter(files.paths().filter(is_wanted));
    paths.sort_by_key(|&path| {
        (!files.provided.contains(path), folder_of(path) == folder_of(main), path == main)
    });
    let class = |path: &'a str| {
        let text = files.text(path);
        let package =
            text.lines().find(|line| line.starts_with("package ")).map(|it| it.trim().to_owned());
        ((package, public_class(&text).unwrap_or(stem_of(path).into())), path)
    };
    BTreeMap::from_iter(paths.into_iter().map(class)).into_values().collect()
}

pub(super) fn class_path(files: &Files, classes: &str) -> String {
    let jars = files.paths().filter(|path| ending_of(path) == "jar");
    Vec::from_iter([classes].into_iter().chain(jars)).join(if cfg!(windows) { ";" } else { ":" })
}

/// The folder of classes and the name of the class that has `main` in the file `source`.
pub(super) fn main_class(
    root: &Path,
    files: &Files,
    source: &str,
) -> Result<(&'static str, String), String> {
    for folder in CLASS_FOLDERS {
        let mut members = Vec::new();
        let _ = walk(&root.join(folder), "", &mut members);
        // A class file has its source's name and its methods' signatures as plain text.
        let signs = [name_of(source), "\u{4}main", "([Ljava/lang/String;)V"];
        let has_main = |path: &&str| {
            let bytes = fs::read(root.join(folder).join(path)).unwrap_or_default();
            signs.iter().all(|sign| String::from_utf8_lossy(&bytes).contains(sign))
        };
        let classes =
            members.iter().map(|it| it.name.as_str()).filter(|it| ending_of(it) == "class");
        let rank = |path: &str| {
            (stem_of(path) == stem_of(source), !files.contents.contains_key(path), likelihood(path))
        };
        if let Some(path) = best(&Vec::from_iter(classes.filter(has_main)), rank)? {
            return Ok((folder, path.trim_end_matches(".class").replace('/', ".")));
        }
    }
    Err(format!("has no class with a method main in {}", quote(source)))
}
