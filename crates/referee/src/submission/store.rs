//! A zip or a folder as a list of names, whose files are read within a budget. Nothing is unpacked
//! to the disk here, and a name that could lead out of its folder is never passed on.

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use sowstone_core::text::{quote, quote_path};
use thiserror::Error;
use zip::ZipArchive;

/// The limits of one submission, with all its zips unpacked.
const MOST_MEGABYTES: u64 = 100;
const MOST_FILES: usize = 5000;
/// The limit on the names in a download.
const MOST_NAMES: usize = 200_000;
const DEEPEST: usize = 32;
/// What systems and tools leave among a student's files.
const LITTER: [&str; 8] = [
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    "__pycache__",
    ".git",
    ".venv",
    ".ipynb_checkpoints",
];

/// Why a download, or one submission, cannot be read.
#[derive(Clone, PartialEq, Eq, Debug, Error)]
pub enum SubmissionError {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: String },
    #[error("{} would be unpacked outside its folder", quote(.0))]
    Escapes(String),
    #[error("it is larger than {MOST_MEGABYTES} MB when unpacked")]
    TooLarge,
    #[error("it has more than {0} files")]
    TooMany(usize),
    #[error("the download has no student {}", quote(.0))]
    NoStudent(String),
}

fn unreadable(name: String, cause: impl ToString) -> SubmissionError {
    SubmissionError::Unreadable { name, cause: cause.to_string() }
}

/// What one submission may still take.
pub(super) struct Budget {
    bytes: u64,
    files: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { bytes: MOST_MEGABYTES << 20, files: MOST_FILES }
    }
}

pub(super) trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

pub(super) enum Store {
    Zip(ZipArchive<Box<dyn Seekable>>),
    Folder(PathBuf),
}

/// One file of a store.
#[derive(Clone)]
pub(super) struct Member {
    /// Its path, with `/` between the parts.
    pub name: String,
    index: usize,
}

pub(super) fn is_litter(part: &str) -> bool {
    LITTER.contains(&part) || part.starts_with("._")
}

impl Store {
    pub(super) fn open(path: &Path) -> Result<Self, SubmissionError> {
        if path.is_dir() {
            return Ok(Self::Folder(path.into()));
        }
        let file = File::open(path).map_err(|cause| unreadable(quote_path(path), cause))?;
        Self::zip(Box::new(BufReader::new(file)), quote_path(path))
    }

    pub(super) fn of_bytes(name: &str, bytes: Vec<u8>) -> Result<Self, SubmissionError> {
        Self::zip(Box::new(Cursor::new(bytes)), quote(name))
    }

    fn zip(input: Box<dyn Seekable>, name: String) -> Result<Self, SubmissionError> {
        let archive = ZipArchive::new(input);
        archive
            .map(Self::Zip)
            .map_err(|cause| unreadable(name, format!("it is not a whole zip ({cause})")))
    }

    /// Its files, without litter.
    pub(super) fn members(&self) -> Result<Vec<Member>, SubmissionError> {
        let mut members = Vec::new();
        match self {
            Self::Zip(archive) => {
                for (index, name) in archive.file_names().enumerate().take(MOST_NAMES + 1) {
                    let name = name.map_err(|cause| unreadable("a name".into(), cause))?;
                    // Some tools of Windows write its own separator.
                    let name = name.replace('\\', "/");
                    if !name.ends_with('/') && !name.split('/').any(is_litter) {
                        let parts = Vec::from_iter(name.split('/').filter(|&part| part != "."));
                        members.push(Member { name: parts.join("/"), index });
                    }
                }
            }
            Self::Folder(root) => {
                walk(root, "", &mut members).map_err(|cause| unreadable(quote_path(root), cause))?
            }
        }
        members.sort_by(|one, other| one.name.cmp(&other.name));
        if members.len() > MOST_NAMES {
            Err(SubmissionError::TooMany(MOST_NAMES))
        } else {
            Ok(members)
        }
    }

    /// The folders that it lists, each with a `/` at its end. Of a folder, only the topmost.
    pub(super) fn folders(&self) -> Vec<String> {
        let mut names = match self {
            Self::Zip(archive) => {
                Vec::from_iter(archive.file_names().flatten().map(|it| it.replace('\\', "/")))
            }
            Self::Folder(root) => {
                let entries = fs::read_dir(root).into_iter().flatten().flatten();
                entries
                    .filter(|it| it.path().is_dir())
                    .map(|it| format!("{}/", it.file_name().display()))
                    .collect()
            }
        };
        names.retain(|name| {
            name.ends_with('/') && !name.starts_with(['/', '.']) && !name.split('/').any(is_litter)
        });
        names
    }

    /// A file's bytes, or `None` for a link that may lead to someone else's file. A link in a folder
    /// is followed if it stays within the folder `within` of the store.
    pub(super) fn read(
        &mut self,
        member: &Member,
        within: &str,
        budget: &mut Budget,
    ) -> Result<Option<Vec<u8>>, SubmissionError> {
        let is_unsafe = |part: &str| {
            ["", ".."].contains(&part)
                || part.contains('\0')
                || (cfg!(windows) && part.contains(':'))
        };
        if member.name.split('/').any(is_unsafe) {
            return Err(SubmissionError::Escapes(member.name.clone()));
        }
        budget.files = budget.files.checked_sub(1).ok_or(SubmissionError::TooMany(MOST_FILES))?;
        let mut bytes = Vec::new();
        // The size that a zip states may be a lie, so the bytes are counted as they come.
        let mut take = |input: &mut dyn Read| {
            input.take(budget.bytes + 1).read_to_end(&mut bytes).map(|_| true)
        };
        let read = match self {
            Self::Zip(archive) => match archive.by_index(member.index) {
                Ok(file) if file.is_symlink() => Ok(false),
                Ok(file) if file.size() > budget.bytes => return Err(SubmissionError::TooLarge),
                Ok(mut file) => take(&mut file),
                Err(cause) => Err(cause.into()),
            },
            Self::Folder(root) => {
                match [&member.name, within].map(|it| root.join(it).canonicalize()) {
                    [Ok(file), Ok(folder)] if file.starts_with(&folder) && file.is_file() => {
                        File::open(file).and_then(|mut file| take(&mut file))
                    }
                    _ => Ok(false),
                }
            }
        };
        let is_read = read.map_err(|cause| unreadable(quote(&member.name), cause))?;
        budget.bytes =
            budget.bytes.checked_sub(bytes.len() as u64).ok_or(SubmissionError::TooLarge)?;
        Ok(is_read.then_some(bytes))
    }
}

impl Member {
    /// A file of a folder.
    pub(super) fn named(name: String) -> Self {
        Self { name, index: 0 }
    }
}

pub(super) fn walk(folder: &Path, prefix: &str, members: &mut Vec<Member>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // These files mark Cargo's output and Python's environments, whatever their names.
        let is_generated =
            ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|it| entry.path().join(it).exists());
        if is_litter(&name) || is_generated || members.len() > MOST_NAMES {
            continue;
        }
        match entry.file_type()?.is_dir() && prefix.matches('/').count() < DEEPEST {
            true => walk(&entry.path(), &format!("{prefix}{name}/"), members)?,
            false => members.push(Member::named(format!("{prefix}{name}"))),
        }
    }
    Ok(())
}
