//! A class's submissions in one zip or folder: from Canvas, from Moodle, or one item for each student.

use std::collections::{BTreeMap, HashSet};
use std::io::{Cursor, Write};
use std::path::Path;

use sowstone_core::text::{number, quote};

use super::entry_point::{Language, is_usual_entry};
use super::files::{Files, ending_of, stem_of};
use super::store::{Member, Store, SubmissionError};

/// A student's name is also that of a file.
const LONGEST_NAME_BYTES: usize = 200;

pub struct Download {
    store: Store,
    /// In the order of their names, which differ by more than letter case.
    pub students: Vec<Student>,
    /// The files that belong to nobody.
    pub warnings: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Student {
    pub name: String,
    /// The number that the course site has for the student.
    pub id: String,
    pub is_late: bool,
    /// The folder of the download that is the student's own, if there is one.
    folder: String,
    /// By their paths in the submission, each with its place among the versions of that file.
    files: BTreeMap<String, (u64, Member)>,
}

/// What a file's name in a download says.
struct Label<'a> {
    student: &'a str,
    id: &'a str,
    is_late: bool,
    version: u64,
    path: String,
}

impl<'a> Label<'a> {
    fn new(student: &'a str, id: &'a str, path: &str) -> Self {
        Self { student, id, is_late: false, version: 0, path: path.into() }
    }

    fn of(name: &'a str) -> Self {
        Self::moodle(name).or(Self::canvas(name)).unwrap_or_else(|| Self::plain(name))
    }

    /// What tells students apart, in an order that keeps namesakes together.
    fn owner(&self) -> (String, &'a str, &'a str) {
        (self.student.to_lowercase(), self.student, self.id)
    }

    /// `First Last_ID_assignsubmission_file/PATH`, or without folders `…_file_NAME`.
    fn moodle(name: &'a str) -> Option<Self> {
        let (owner, rest) =
            name.split_once("_assignsubmission_").filter(|(owner, _)| !owner.contains('/'))?;
        let (student, id) = owner.rsplit_once('_')?;
        let (_, path) = rest.split_once('/').or(rest.split_once('_'))?;
        Some(Self::new(student, id, path))
    }

    /// `NAME_USERID_FILEID_bot.py`, with `_LATE` after a late name, and `bot-1.py` for a second try.
    fn canvas(name: &'a str) -> Option<Self> {
        name.match_indices('_').find_map(|(at, _)| {
            let [id, file, path] = Vec::from_iter(name[at + 1..].splitn(3, '_'))[..] else {
                return None;
            };
            let (student, version) = (&name[..at], number::<u64>(id).and(number(file))?);
            let on_time = student.strip_suffix("_LATE").or(student.strip_suffix("_late"));
            let stem = stem_of(path);
            let path = match stem.rsplit_once('-') {
                Some((first, count)) if number::<u8>(count).is_some() && !path.contains('/') => {
                    format!("{first}{}", &path[stem.len()..])
                }
                _ => path.into(),
            };
            let label = Self::new(on_time.unwrap_or(student), id, &path);
            (!student.contains('/')).then_some(Self {
                is_late: on_time.is_some(),
                version,
                ..label
            })
        })
    }

    /// A folder or a file that is named after the student.
    fn plain(name: &'a str) -> Self {
        match name.split_once('/') {
            Some((student, path)) => Self::new(student, "", path),
            None => Self::new(stem_of(name), "", name),
        }
    }
}

/// How many bytes at the start of every name are folders that hold the whole class.
fn wrapping(members: &[Member]) -> usize {
    let mut lengths = vec![0];
    while let Some(&length) = lengths.last()
        && let Some((top, _)) = members.first().and_then(|it| it.name[length..].split_once('/'))
        && let top = format!("{top}/")
        && members.iter().all(|it| it.name[length..].starts_with(&top))
        && Label::moodle(&top).or(Label::canvas(&top)).is_none()
        && top != "src/"
    {
        lengths.push(length + top.len());
    }
    // In a class of one, the innermost folder is that student's own.
    let length = lengths.pop().unwrap_or_default();
    let names = || members.iter().map(|it| &it.name[length..]);
    let is_plain = names().all(|name| Label::moodle(name).or(Label::canvas(name)).is_none());
    let is_one =
        members.len() == 1 || names().any(|name| name.starts_with("src/") || is_usual_entry(name));
    lengths.pop().filter(|_| is_plain && is_one).unwrap_or(length)
}

fn file_safe(name: &str) -> String {
    let is_refused = |it: char| it.is_control() || (cfg!(windows) && "<>:\"|?*".contains(it));
    let mut name = name.trim().replace(is_refused, "_");
    while name.len() > LONGEST_NAME_BYTES {
        name.pop();
    }
    if name.is_empty() { "_".into() } else { name }
}

impl Download {
    pub fn open(path: &Path) -> Result<Self, SubmissionError> {
        Self::of(Store::open(path)?)
    }

    pub fn of_bytes(bytes: Vec<u8>) -> Result<Self, SubmissionError> {
        Self::of(Store::of_bytes("the download", bytes)?)
    }

    /// A zip of these names and contents, to try this reader on. A name that zip refuses is left out.
    pub fn zip_of<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files {
            let _ = zip
                .start_file(name, zip::write::SimpleFileOptions::default())
                .map(|()| zip.write_all(bytes));
        }
        zip.finish().map(Cursor::into_inner).unwrap_or_default()
    }

    fn of(store: Store) -> Result<Self, SubmissionError> {
        let (mut members, mut warnings) = (store.members()?, Vec::new());
        let is_rootless = |it: &mut Member| {
            it.name.starts_with('/') || it.name.starts_with("../") || it.name.is_empty()
        };
        for member in members.extract_if(.., is_rootless) {
            warnings.push(format!("{}, so it is left out", SubmissionError::Escapes(member.name)));
        }
        let folders = store.folders();
        let (skipped, mut by_owner) = (wrapping(&members), BTreeMap::<_, Student>::new());
        for member in &members {
            let name = &member.name[skipped..];
            let label = Label::of(name);
            let student = by_owner.entry(label.owner()).or_default();
            (student.name, student.id) = (file_safe(label.student), label.id.into());
            student.is_late |= label.is_late;
            student.folder =
                member.name[..name.find('/').map_or(member.name.len(), |at| skipped + at)].into();
            if student.files.get(&label.path).is_none_or(|&(version, _)| version < label.version) {
                student.files.insert(label.path, (label.version, member.clone()));
            }
        }
        // A student whose folder is empty is still in the class.
        let top = members.first().map_or("", |it| &it.name[..skipped]);
        for name in folders.iter().filter_map(|it| it.strip_prefix(top)).filter(|it| !it.is_empty())
        {
            let label = Label::of(name);
            let student = by_owner.entry(label.owner()).or_default();
            (student.name, student.id) = (file_safe(label.student), label.id.into());
        }
        let mut students = Vec::from_iter(by_owner.into_values());
        for stray in students.extract_if(.., |student| student.is_stray()) {
            warnings.push(format!(
                "{} is nobody's submission, so it is left out",
                quote(&stray.folder)
            ));
        }
        distinguish(&mut students);
        Ok(Self { store, students, warnings })
    }

    pub(crate) fn files_of(&mut self, name: &str) -> Result<Files, SubmissionError> {
        let student = self.students.iter().find(|student| student.name == name);
        let (student, mut files) =
            (student.ok_or(SubmissionError::NoStudent(name.into()))?, Files::default());
        for (path, (_, member)) in &student.files {
            let within = if member.name.starts_with(&format!("{}/", student.folder)) {
                &student.folder
            } else {
                ""
            };
            files.add(&mut self.store, member, within, path.clone(), 0)?;
        }
        Ok(files.without_top_folder())
    }

    /// The paths in a student's submission, as they would be unpacked.
    pub fn paths_of(&mut self, name: &str) -> Result<Vec<String>, SubmissionError> {
        Ok(self.files_of(name)?.contents.into_keys().collect())
    }
}

impl Student {
    /// Whether it is only loose files that cannot be a bot, such as the course site's `index.html`.
    fn is_stray(&self) -> bool {
        let is_document = |path: &String| {
            ["html", "csv", "txt", "md", "toml", "json", "xlsx"].contains(&&*ending_of(path))
        };
        let is_loose = self.files.values().any(|(_, member)| member.name == self.folder);
        self.id.is_empty()
            && is_loose
            && self
                .files
                .keys()
                .all(|it| Language::of(it).is_none() && (is_document(it) || it.starts_with('.')))
    }
}

/// Adds the id to the name of each student who has a namesake, or else a number.
fn distinguish(students: &mut [Student]) {
    let names = Vec::from_iter(students.iter().map(|student| student.name.to_lowercase()));
    let mut taken = HashSet::new();
    for (at, student) in students.iter_mut().enumerate() {
        let has_namesake =
            [at.wrapping_sub(1), at + 1].iter().any(|&other| names.get(other) == Some(&names[at]));
        if has_namesake && !student.id.is_empty() {
            student.name = file_safe(&format!("{} ({})", student.name, student.id));
        }
        let numbered = (2..).map(|count| format!("{} ({count})", student.name));
        let free = [student.name.clone()]
            .into_iter()
            .chain(numbered)
            .find(|it| taken.insert(it.to_lowercase()));
        student.name = free.unwrap_or_default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_around_everything_is_the_class_unless_it_is_one_students() {
        for (names, students) in [
            ("class/one.py class/two.py", "one two"),
            ("a/class/one/bot.py a/class/two/bot.py", "one two"),
            ("class/one/solution.py", "one"),
            ("class/one/a.py class/three/ class/two/a.py", "one three two"),
            ("one/bot.py one/util.py", "one"),
            ("one/src/A.java one/src/B.java", "one"),
            ("submissions/one_1_2_bot.py", "one"),
            ("one_1_assignsubmission_file/a.py one_1_assignsubmission_file/b.py", "one"),
        ] {
            let zip = Download::zip_of(names.split(' ').map(|name| (name, &[][..])));
            let found = Download::of_bytes(zip).unwrap().students.into_iter().map(|it| it.name);
            assert_eq!(Vec::from_iter(found).join(" "), students, "{names}");
        }
    }
}
