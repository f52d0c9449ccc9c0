//! The engines that `--engine`, `--engines` and `--each` describe, in the order they were given.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use sowstone_core::text::{quote, quote_path};

use crate::cli::Failure;
use sowstone_referee::Entrant;
use sowstone_referee::submission::{Download, Student, Submission};

pub(super) fn entrants(matches: &ArgMatches) -> Result<Vec<Entrant>, Failure> {
    let each: Vec<_> = matches.get_many::<String>("each").into_iter().flatten().collect();
    let mut listed = Vec::new();
    for (position, words) in occurrences(matches, "engine") {
        listed.push((position, entrant(&each, &words)?));
    }
    for (position, words) in occurrences(matches, "engines") {
        // The shell expands an unquoted pattern into several folders.
        let patterns = 1 + words.iter().skip(1).take_while(|word| Path::new(word).exists()).count();
        let (patterns, keys) = words.split_at(patterns.min(words.len()));
        let common = entrant(&each, keys)?;
        let is_zip = |it: &&String| it.to_lowercase().ends_with(".zip") && !Path::new(it).is_dir();
        let (zips, patterns): (Vec<_>, Vec<_>) = patterns.iter().copied().partition(is_zip);
        for zip in zips {
            let common = within_submission(common.clone())?;
            for Student { name, .. } in download(Path::new(zip))?.students {
                let (bot, student) = (Some(zip.into()), Some(name.clone()));
                let submission = Submission { bot, student, ..common.submission.clone() };
                listed.push((position, Entrant { name, submission, ..common.clone() }));
            }
        }
        for folder in if patterns.is_empty() { Vec::new() } else { folders(&patterns)? } {
            let name =
                folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned();
            let mut entrant = common.clone();
            if !entrant.is_program() {
                entrant.submission.bot = Some(".".into());
            }
            let dir = common.dir.as_ref().map_or(folder.clone(), |inner| folder.join(inner));
            listed.push((position, Entrant { name, dir: Some(dir), ..entrant }));
        }
    }
    listed.sort_by_key(|&(position, _)| position);
    Ok(listed.into_iter().map(|(_, entrant)| entrant).collect())
}

/// Opens a download, and warns of what is left out.
pub(super) fn download(path: &Path) -> Result<Download, Failure> {
    let download = Download::open(path).map_err(Failure::usage)?;
    download.warnings.iter().for_each(|warning| super::warn(warning));
    match download.students.is_empty() {
        true => Err(Failure::Usage(format!("{} holds no submission", quote_path(path)))),
        false => Ok(download),
    }
}

/// The keys for each student of a download, where `bot=` names a file of each.
pub(super) fn within_submission(mut keys: Entrant) -> Result<Entrant, Failure> {
    let named = keys.submission.bot.take().map(|path| path.to_string_lossy().into_owned());
    keys.submission.main = keys.submission.main.or(named.filter(|name| name != "."));
    match keys.dir {
        Some(_) => {
            Err(Failure::usage("a download's bots run where they are built, so they take no dir="))
        }
        None => Ok(keys),
    }
}

/// Merges `--each` with an engine's own settings. Its own limit replaces the other as a whole.
fn entrant(each: &[&String], own: &[&String]) -> Result<Entrant, Failure> {
    let parse = |words: &[&String]| Entrant::parse(words.iter().copied()).map_err(Failure::usage);
    Ok(Entrant { limit: parse(own)?.limit.or(parse(each)?.limit), ..parse(&[each, own].concat())? })
}

/// The words of each use of a flag, with its position on the command line.
pub(super) fn occurrences<'a>(
    matches: &'a ArgMatches,
    flag: &str,
) -> Vec<(usize, Vec<&'a String>)> {
    let mut positions = matches.indices_of(flag).into_iter().flatten();
    let uses = matches.get_occurrences::<String>(flag).into_iter().flatten();
    uses.map(|words| {
        let (words, at): (Vec<_>, Vec<_>) = words.zip(&mut positions).unzip();
        (
            at.first().copied().unwrap_or(0),
            words.into_iter().filter(|word| !word.is_empty()).collect(),
        )
    })
    .collect()
}

/// The folders that match, in alphabetical order, except hidden ones, `__pycache__` and `__MACOSX`.
fn folders(patterns: &[&String]) -> Result<Vec<PathBuf>, Failure> {
    let mut found = Vec::new();
    for pattern in patterns {
        if Path::new(pattern).exists() {
            found.push(PathBuf::from(pattern));
            continue;
        }
        let paths = glob::glob(pattern)
            .map_err(|error| Failure::Usage(format!("bad pattern {}: {error}", quote(pattern))))?;
        found.extend(paths.collect::<Result<Vec<_>, _>>().map_err(Failure::failed)?);
    }
    let is_litter =
        |name: &str| name.starts_with('.') || ["__pycache__", "__MACOSX"].contains(&name);
    found.retain(|path| {
        path.is_dir() && !path.file_name().is_some_and(|name| is_litter(&name.to_string_lossy()))
    });
    if found.is_empty() {
        let pattern = quote(patterns.first().map_or("", |pattern| pattern));
        return Err(Failure::Usage(format!(
            "--engines found no folder for {pattern}: write a pattern such as 'class/*'"
        )));
    }
    Ok(found)
}
