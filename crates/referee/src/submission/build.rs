//! Building a submission in a folder of its own, away from the student's files.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use sowstone_core::text::quote;
use tempfile::TempDir;
use thiserror::Error;

use super::entry_point::{best, likelihood};
use super::files::{Files, ending_of};
use super::recipe::{Recipe, Run};
use super::store::walk;
use super::{Submission, SubmissionError, java};
use crate::Entrant;
use crate::bots::Protocol;
use crate::process::{Invocation, LaunchError, Launcher};

const DEFAULT_SECONDS: u32 = 60;
/// A compiler needs more address space than most bots are given.
const LEAST_MEGABYTES: u32 = 4096;
/// The class that the students of McGill's course write.
const MCGILL_PLAYER: &str = "student_player.StudentPlayer";

/// Why a submission gives no program. Each message is a phrase to follow the bot's name.
#[derive(Clone, Debug, Error)]
pub(crate) enum BuildError {
    #[error("cannot be used: {0}")]
    Unreadable(#[from] SubmissionError),
    #[error("{0}")]
    NoProgram(String),
    #[error("could not be built: {cause}")]
    Failed { cause: String, output: String },
    /// This one is not the student's fault.
    #[error("cannot be built or run here: {0}")]
    Machine(String),
}

impl From<BuildError> for LaunchError {
    fn from(error: BuildError) -> Self {
        let output = match &error {
            BuildError::Failed { output, .. } if !output.is_empty() => Some(output.clone()),
            _ => None,
        };
        Self { deed: error.to_string(), output }
    }
}

/// A program that is ready to run. Its folder is removed when this is dropped.
pub(crate) struct Built {
    _folder: TempDir,
    /// The engine, with a command in place of its submission.
    pub entrant: Entrant,
    /// What was run, and what else was decided.
    pub remarks: Vec<String>,
}

type Outcome = Result<Arc<Built>, BuildError>;

/// The builds of one launcher, by the engine's keys. Each is made once, when it is first needed.
#[derive(Default)]
pub(crate) struct Builds(Mutex<HashMap<String, Arc<OnceLock<Outcome>>>>);

impl Builds {
    /// `None` for an engine that needs no build.
    pub(crate) fn get(
        &self,
        entrant: &Entrant,
        launcher: &Launcher,
    ) -> Result<Option<Arc<Built>>, BuildError> {
        if entrant.submission.bot.is_none() {
            return Ok(None);
        }
        let slot = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(format!("{entrant:?}"))
            .or_default()
            .clone();
        let build = || {
            let built =
                Built::new(entrant, entrant.submission.files(entrant.dir.as_deref())?, launcher)?;
            built
                .remarks
                .iter()
                .for_each(|remark| log::info!("{}: {remark}", quote(&entrant.name)));
            Ok(Arc::new(built))
        };
        slot.get_or_init(build).clone().map(Some)
    }
}

impl Built {
    pub(crate) fn new(
        entrant: &Entrant,
        mut files: Files,
        launcher: &Launcher,
    ) -> Result<Self, BuildError> {
        let Submission { main, build, .. } = &entrant.submission;
        files.main = main.clone().or(files.main);
        java::tidy(&mut files);
        let recipe = match Recipe::find(&files, entrant.proto) {
            // The user's own commands need no entry point.
            Err(_) if entrant.cmd.is_some() || build.is_some() => Recipe::default(),
            found => found.map_err(BuildError::NoProgram)?,
        };
        let folder = TempDir::with_prefix("sowstone-bot-")
            .map_err(|it| BuildError::Machine(it.to_string()))?;
        let program = if matches!(recipe.run, Run::Command(_)) { &recipe.main } else { "" };
        files.write_to(folder.path(), program).map_err(|cause| match cause.kind() {
            std::io::ErrorKind::StorageFull => BuildError::Machine(cause.to_string()),
            _ => SubmissionError::Unreadable { name: "its files".into(), cause: cause.to_string() }
                .into(),
        })?;
        let words = build
            .as_ref()
            .map_or(recipe.build.clone(), |line| vec!["sh".into(), "-c".into(), line.clone()]);
        run_build(entrant, &words, folder.path(), &recipe.folder, launcher)?;

        let dir = folder.path().join(&recipe.folder);
        let words = match &entrant.cmd {
            Some(cmd) => vec![cmd.clone()],
            None => command(entrant, &recipe, &files, &dir).map_err(BuildError::NoProgram)?,
        };
        let (cmd, args) =
            (words.first().cloned(), words.iter().skip(1).chain(&entrant.args).cloned().collect());
        let entrant = Entrant {
            cmd,
            args,
            dir: Some(dir),
            submission: Submission::default(),
            ..entrant.clone()
        };
        require(&Invocation {
            program: entrant.cmd.as_deref().filter(|_| words.len() > 1),
            ..Invocation::default()
        })?;
        let shown =
            Vec::from_iter(entrant.cmd.iter().chain(&entrant.args).map(String::as_str)).join(" ");
        files.remarks.push(format!("it is run as: {shown}"));
        Ok(Self { _folder: folder, entrant, remarks: files.remarks })
    }
}

fn require(invocation: &Invocation) -> Result<(), BuildError> {
    match invocation.program.filter(|_| !invocation.is_installed()) {
        Some(program) => Err(BuildError::Machine(format!("{program} is not installed"))),
        None => Ok(()),
    }
}

/// Runs `words` in the folder `within` of `root`.
fn run_build(
    entrant: &Entrant,
    words: &[String],
    root: &Path,
    within: &str,
    launcher: &Launcher,
) -> Result<(), BuildError> {
    let Some((program, args)) = words.split_first() else { return Ok(()) };
    let dir = root.join(within);
    let mut invocation = Invocation {
        program: Some(program),
        args: args.iter().map(OsString::from).collect(),
        dir: Some(&dir),
        env: entrant.env.clone().into_iter().collect(),
        contain: entrant.contain.map(|megabytes| megabytes.max(LEAST_MEGABYTES)),
        openings: vec![
            "--bind".into(),
            root.into(),
            "/bot".into(),
            "--chdir".into(),
            format!("/bot/{within}").into(),
        ],
        is_unbuffered: false,
    };
    require(&invocation)?;
    if program == "cargo" && entrant.contain.is_some() {
        // Rust is usually in the home folder, which a container does not see.
        let rust = Command::new("rustc").args(["--print", "sysroot"]).output();
        let rust = rust
            .map(|it| String::from_utf8_lossy(&it.stdout).trim().to_owned())
            .unwrap_or_default();
        invocation.openings.extend(["--ro-bind", &rust, "/tmp/rust"].map(OsString::from));
        invocation.env.extend(
            [("PATH", "/tmp/rust/bin:/usr/bin:/bin"), ("CARGO_HOME", "/tmp/cargo")]
                .map(|(a, b)| (a.into(), b.into())),
        );
    }
    let seconds = entrant.submission.buildtime.unwrap_or(DEFAULT_SECONDS);
    let process =
        launcher.spawn(&entrant.name, &invocation).map_err(|it| BuildError::Machine(it.deed))?;
    let (status, output) = process.run_to_end(Instant::now() + Duration::from_secs(seconds.into()));
    let program = if args.get(1).is_some_and(|it| it == "py_compile") {
        "Python's check of the syntax"
    } else {
        program
    };
    let cause = match status {
        Some(status) if status.success() => return Ok(()),
        Some(status) => format!("{program} failed ({status})"),
        None => format!("{program} did not end within {seconds} s"),
    };
    Err(BuildError::Failed { cause, output })
}

/// The words that run what has been built in `dir`.
fn command(
    entrant: &Entrant,
    recipe: &Recipe,
    files: &Files,
    dir: &Path,
) -> Result<Vec<String>, String> {
    match &recipe.run {
        Run::Command(words) => Ok(words.clone()),
        Run::JavaClass => {
            let (classes, class) = java::main_class(dir, files, &recipe.main)?;
            let is_course_client = entrant.proto == Protocol::Mcgill && class == "boardgame.Client";
            let mut words =
                vec!["java".into(), "-cp".into(), java::class_path(files, classes), class];
            if is_course_client && entrant.args.is_empty() {
                words.extend([MCGILL_PLAYER, "127.0.0.1", "{port}"].map(String::from));
            }
            Ok(words)
        }
        Run::Product => {
            let mut members = Vec::new();
            let _ = walk(dir, "", &mut members);
            let is_product = |path: &&str| {
                is_executable(&dir.join(path)) && !["so", "dylib"].contains(&&*ending_of(path))
            };
            let products =
                Vec::from_iter(members.iter().map(|it| it.name.as_str()).filter(is_product));
            let is_given = |path: &str| files.is_script(&format!("{}{path}", recipe.folder));
            let program =
                best(&products, |path| (!is_given(path), likelihood(path), Reverse(path.len())))?;
            Ok(vec![format!("./{}", program.ok_or("has been built, but that made no program")?)])
        }
    }
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return path
        .metadata()
        .is_ok_and(|it| std::os::unix::fs::PermissionsExt::mode(&it.permissions()) & 0o100 != 0);
    #[cfg(not(unix))]
    return path.extension().is_some_and(|it| it == "exe" || it == "out");
}
