//! Bots as students hand them in: reading their files, finding their entry points, and building them.

mod build;
mod download;
mod entry_point;
mod files;
mod java;
mod recipe;
mod store;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sowstone_core::text::quote_path;

pub(crate) use self::build::{BuildError, Builds, Built};
pub use self::download::{Download, Student};
pub(crate) use self::files::Files;
pub use self::store::SubmissionError;
use crate::Entrant;
use crate::process::check_container;

/// Where a bot's source is, and how it is built.
#[derive(Clone, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Submission {
    /// A file, a folder, or with `student` a download.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    /// The name of the file with the entry point.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub main: Option<String>,
    /// The course's own files and folders, which are added where the student has not handed them in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub provide: Vec<PathBuf>,
    /// A shell command in place of the usual build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
    /// In seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub buildtime: Option<u32>,
}

impl Submission {
    /// The name of its file or folder.
    pub(crate) fn name(&self) -> Option<String> {
        let path = std::path::absolute(self.bot.as_ref()?).ok()?;
        let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
        Some(name?.to_string_lossy().into())
    }

    /// What is wrong with the keys that the user gave, as a phrase to follow the engine's name.
    pub(crate) fn flaw(&self, entrant: &Entrant) -> Option<String> {
        if self.bot.is_none() && *self != Self::default() {
            return Some("has main=, provide=, build= or buildtime=, which need a bot=".into());
        }
        let missing = self.provide.iter().find(|path| !path.exists());
        let container =
            entrant.contain.filter(|_| entrant.is_program()).and_then(|_| check_container().err());
        missing
            .map(|path| {
                format!("is to be provided with {}, which does not exist", quote_path(path))
            })
            .or(container.map(|cause| format!("cannot be contained: {cause}")))
    }

    /// Reads the bot's files, with those that the course provides. `dir` is where `bot` is looked for.
    pub(crate) fn files(&self, dir: Option<&Path>) -> Result<Files, SubmissionError> {
        let path = dir.unwrap_or(Path::new("")).join(self.bot.as_deref().unwrap_or(Path::new(".")));
        let files = match &self.student {
            Some(name) => Download::open(&path)?.files_of(name)?,
            None => Files::of_bot(&path)?,
        };
        self.provided_for(files)
    }

    pub(crate) fn provided_for(&self, mut files: Files) -> Result<Files, SubmissionError> {
        self.provide.iter().try_for_each(|path| files.provide(path))?;
        Ok(files)
    }
}
