//! The files of one submission, in memory.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use sowstone_core::hash;
use sowstone_core::text::{quote, quote_path};

use super::store::{Budget, Member, Store, SubmissionError, is_litter, walk};

/// How many zips may lie within each other.
const DEEPEST_ZIP: u32 = 3;

#[derive(Default)]
pub(crate) struct Files {
    /// By their paths, with `/` between the parts.
    pub(super) contents: BTreeMap<String, Vec<u8>>,
    /// Those that came from the course and not from the student.
    pub(super) provided: BTreeSet<String>,
    /// The file that `bot=` or `main=` has named.
    pub(super) main: Option<String>,
    /// What has been left out or decided, for the student to read.
    pub remarks: Vec<String>,
    budget: Budget,
}

pub(super) fn folder_of(path: &str) -> &str {
    path.rfind('/').map_or("", |at| &path[..=at])
}

pub(super) fn name_of(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// A file's name without its ending.
pub(super) fn stem_of(path: &str) -> &str {
    name_of(path).rsplit_once('.').map_or(name_of(path), |(stem, _)| stem)
}

pub(super) fn ending_of(path: &str) -> String {
    name_of(path).rsplit_once('.').map_or("", |(_, ending)| ending).to_lowercase()
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

impl Files {
    /// A folder with all that is in it, or a file with those beside it that it needs.
    pub(super) fn of_bot(path: &Path) -> Result<Self, SubmissionError> {
        let mut files = Self::default();
        if path.is_dir() {
            files.add_all(&mut Store::open(path)?, "", 0)?;
        } else {
            files.add_with_neighbours(path)?;
        }
        Ok(files.without_top_folder())
    }

    /// Adds a file, and each file beside it whose name comes up in the files so far. The rest of the
    /// folder may be anything, such as other students' work.
    fn add_with_neighbours(&mut self, path: &Path) -> Result<(), SubmissionError> {
        let refuse = |cause: io::Error| SubmissionError::Unreadable {
            name: quote_path(path),
            cause: cause.to_string(),
        };
        let path = path.canonicalize().map_err(refuse)?;
        let (folder, main) = (path.parent().unwrap_or(&path), path.file_name().unwrap_or_default());
        let main = main.to_string_lossy().into_owned();
        let entries = fs::read_dir(folder).map_err(refuse)?.flatten();
        let mut others =
            Vec::from_iter(entries.map(|it| it.file_name().to_string_lossy().into_owned()));
        others.retain(|name| *name != main && !is_litter(name) && ending_of(name) != "zip");
        let (mut store, mut wanted) =
            (Store::Folder(folder.into()), vec![Member::named(main.clone())]);
        while let Some(member) = wanted.pop() {
            self.add(&mut store, &member, "", member.name.clone(), 0)?;
            let text = self.text(&member.name).into_owned();
            let is_named = |name: &mut String| match super::entry_point::Language::of(name) {
                _ if folder.join(&name).is_dir() => {
                    let package = if ending_of(&main) == "java" { "." } else { "from " };
                    ["import ", package, "\"", "'", "./"].iter().any(|before| {
                        ['.', '/', ' ']
                            .iter()
                            .any(|after| text.contains(&format!("{before}{name}{after}")))
                    })
                }
                Some(_) => {
                    words(&text).any(|word| word == stem_of(name))
                        && stem_of(name) != stem_of(&main)
                }
                None => name.contains('.') && text.contains(&**name),
            };
            for name in others.extract_if(.., is_named) {
                match folder.join(&name).is_dir() {
                    true => walk(&folder.join(&name), &format!("{name}/"), &mut wanted)
                        .map_err(refuse)?,
                    false => wanted.push(Member::named(name)),
                }
            }
        }
        self.main = self.contents.contains_key(&main).then_some(main);
        Ok(())
    }

    fn add_all(
        &mut self,
        store: &mut Store,
        prefix: &str,
        depth: u32,
    ) -> Result<(), SubmissionError> {
        let members = store.members()?;
        members
            .iter()
            .try_for_each(|it| self.add(store, it, "", format!("{prefix}{}", it.name), depth))
    }

    /// Adds a member of a store under the name `path`. A zip is unpacked in its place.
    pub(super) fn add(
        &mut self,
        store: &mut Store,
        member: &Member,
        within: &str,
        path: String,
        depth: u32,
    ) -> Result<(), SubmissionError> {
        if path.split('/').any(|part| ["", ".", ".."].contains(&part)) {
            return Err(SubmissionError::Escapes(member.name.clone()));
        }
        match store.read(member, within, &mut self.budget)? {
            None => self.remarks.push(format!("{} is a link, and is left out", quote(&path))),
            Some(bytes) if ending_of(&path) == "zip" && depth < DEEPEST_ZIP => {
                self.add_all(&mut Store::of_bytes(&path, bytes)?, folder_of(&path), depth + 1)?
            }
            Some(bytes) => {
                if self.contents.insert(path.clone(), bytes).is_some() {
                    self.remarks
                        .push(format!("{} is there twice, and the last one counts", quote(&path)));
                }
            }
        }
        Ok(())
    }

    /// The same without the folders that hold all of it.
    pub(super) fn without_top_folder(mut self) -> Self {
        while let Some((top, _)) = self.contents.keys().next().and_then(|it| it.split_once('/'))
            && let top = format!("{top}/")
            && self.contents.keys().all(|path| path.starts_with(&top))
        {
            let shorten = |(path, bytes): (String, _)| (path[top.len()..].to_owned(), bytes);
            self.contents = self.contents.into_iter().map(shorten).collect();
        }
        self
    }

    /// Adds the course's file, or what is in its folder, where the student has no such file.
    pub(super) fn provide(&mut self, path: &Path) -> Result<(), SubmissionError> {
        let mut given = Self::default();
        match path.is_dir() {
            true => given.add_all(&mut Store::open(path)?, "", 0)?,
            false => given.add_with_neighbours(path)?,
        }
        for (name, bytes) in given.contents {
            if !self.contents.contains_key(&name) {
                self.provided.insert(name.clone());
                self.contents.insert(name, bytes);
            }
        }
        Ok(())
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.contents.keys().map(String::as_str)
    }

    pub(super) fn text(&self, path: &str) -> Cow<'_, str> {
        String::from_utf8_lossy(self.contents.get(path).map_or(&[], Vec::as_slice))
    }

    pub(super) fn is_script(&self, path: &str) -> bool {
        self.contents.get(path).is_some_and(|bytes| bytes.starts_with(b"#!"))
    }

    /// A hash of the names and the contents.
    pub(crate) fn fingerprint(&self) -> u64 {
        let add = |sum, (path, bytes): (&String, &Vec<u8>)| {
            hash::combine(hash::text(sum, path), hash::checksum(bytes))
        };
        self.contents.iter().fold(0, add)
    }

    /// Writes the files into `folder`. A zip may have lost their modes, so scripts and `program` are
    /// made executable.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub(super) fn write_to(&self, folder: &Path, program: &str) -> io::Result<()> {
        for (path, bytes) in &self.contents {
            fs::create_dir_all(folder.join(folder_of(path)))?;
            match self.is_script(path) || ending_of(path) == "sh" || name_of(path) == "run" {
                // No shell reads the line endings of Windows.
                true if str::from_utf8(bytes).is_ok() => {
                    fs::write(folder.join(path), self.text(path).replace("\r\n", "\n"))?
                }
                _ => fs::write(folder.join(path), bytes)?,
            }
            #[cfg(unix)]
            if self.is_script(path) || path == program {
                use std::os::unix::fs::PermissionsExt;
                fs::set_permissions(folder.join(path), fs::Permissions::from_mode(0o755))?;
            }
        }
        Ok(())
    }
}
