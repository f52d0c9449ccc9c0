//! The command that starts a bot or its build, with its adapter and its container around it.

use std::ffi::OsString;
use std::path::{self, Component, Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::bots::Protocol;
use crate::{Entrant, SetupError};

const CONTAIN: &str = include_str!("contain.sh");
/// In an argument or a variable, this stands for the port on which the referee listens.
const PORT: &str = "{port}";

/// A program to run.
#[derive(Default)]
pub(crate) struct Invocation<'a> {
    /// Without one, it is Sowstone.
    pub program: Option<&'a str>,
    pub args: Vec<OsString>,
    pub dir: Option<&'a Path>,
    pub env: Vec<(String, String)>,
    /// The cap on its memory in megabytes, if it is contained.
    pub contain: Option<u32>,
    /// Further flags for bubblewrap, which open its container where that is needed.
    pub openings: Vec<OsString>,
    pub is_unbuffered: bool,
}

impl<'a> Invocation<'a> {
    /// The port to listen on for a bot that connects. It is 0, for any, if the bot can be told.
    pub(super) fn port(entrant: &Entrant) -> Option<u16> {
        let is_told = entrant.args.iter().chain(entrant.env.values()).any(|it| it.contains(PORT));
        let usual = entrant.proto.interface().port?;
        Some(entrant.port.unwrap_or(if is_told { 0 } else { usual }))
    }

    pub(super) fn of_bot(
        entrant: &'a Entrant,
        file: Option<(&Path, Vec<String>)>,
        port: Option<u16>,
    ) -> Self {
        let interface = entrant.proto.interface();
        let told =
            |text: &String| port.map_or(text.clone(), |port| text.replace(PORT, &port.to_string()));
        // Python buffers its output to a pipe unless it is told not to.
        let mut env = vec![("PYTHONUNBUFFERED".into(), "1".into())];
        if let Some(port) = port.filter(|_| entrant.proto == Protocol::Kgp) {
            // Without these, the course's library connects to the course's own server.
            env.extend([
                ("KGP_HOST".into(), "127.0.0.1".into()),
                ("KGP_PORT".into(), port.to_string()),
            ]);
        }
        env.extend(entrant.env.iter().map(|(name, value)| (name.clone(), told(value))));

        let is_script = |ending: &str| {
            entrant.args.first().is_some_and(|it| it.to_lowercase().ends_with(ending))
        };
        let adapter = interface.adapter.filter(|[ending, ..]| is_script(ending));
        let mut args = Vec::from_iter(adapter.iter().flat_map(|it| &it[1..]).map(OsString::from));
        args.extend(entrant.args.iter().map(|arg| told(arg).into()));
        let mut openings = Vec::from_iter(port.map(|_| "--share-net".into()));
        if let Some((file, more)) = file {
            // The container has a `/tmp` of its own, and nowhere else to put a file.
            let inside = Path::new(if entrant.contain.is_some() { "/tmp/board.txt" } else { "" });
            openings.extend(["--ro-bind".into(), file.into(), inside.into()]);
            args.push(if entrant.contain.is_some() { inside } else { file }.into());
            args.extend(more.into_iter().map(OsString::from));
        }
        Self {
            program: entrant.cmd.as_deref(),
            args,
            dir: entrant.dir.as_deref(),
            env,
            contain: entrant.contain,
            openings,
            is_unbuffered: interface.is_unbuffered,
        }
    }

    pub(super) fn command(&self, sowstone: impl FnOnce() -> Command) -> Command {
        let Some(program) = self.program else {
            let mut command = sowstone();
            command.args(&self.args).envs(self.env.clone());
            return command;
        };
        let mut words = Vec::<OsString>::new();
        if let Some(megabytes) = self.contain {
            words.extend(["sh", "-c", CONTAIN, "contain", &megabytes.to_string()].map(Into::into));
            for (name, value) in &self.env {
                words.extend(["--setenv", name, value].map(Into::into));
            }
            words.extend(self.openings.iter().cloned().chain(["--".into()]));
        }
        if self.is_unbuffered && is_on_path("stdbuf") {
            words.extend(["stdbuf", "-o0"].map(Into::into));
        }
        words.push(match self.contain {
            // Inside, its folder has another name.
            Some(_) if is_on_path(program) => program.into(),
            Some(_) => Path::new(".").join(program).into(),
            None => locate(program, self.dir).into(),
        });
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).args(&self.args);
        if self.contain.is_none() {
            command.envs(self.env.clone());
        }
        command
    }

    /// Whether this machine has the program, where this invocation would look for it.
    pub(crate) fn is_installed(&self) -> bool {
        let is_bare = |program: &&str| Path::new(program).components().count() == 1;
        self.program.filter(is_bare).is_none_or(is_on_path)
    }
}

/// Refuses containers on a machine that cannot make them, where every bot would seem to be broken.
pub(crate) fn check_container() -> Result<(), SetupError> {
    static TRIAL: LazyLock<Result<(), SetupError>> = LazyLock::new(|| {
        let trial =
            Invocation { program: Some("true"), contain: Some(64), ..Invocation::default() };
        match trial.command(|| Command::new("")).output() {
            Ok(output) if output.status.success() => Ok(()),
            Ok(output) => Err(String::from_utf8_lossy(&output.stderr).trim().into()),
            Err(error) => Err(error.to_string().into()),
        }
    });
    TRIAL.clone()
}

fn is_on_path(cmd: &str) -> bool {
    let name = format!("{cmd}{}", std::env::consts::EXE_SUFFIX);
    let has = |folder: PathBuf| folder.join(cmd).is_file() || folder.join(&name).is_file();
    Path::new(cmd).components().count() == 1
        && std::env::var_os("PATH").is_some_and(|all| std::env::split_paths(&all).any(has))
}

/// Resolves `cmd`. A bare name is looked up on the `PATH` first, and any name then in the engine's
/// folder. Only a path with folders in it falls back to the referee's working directory; otherwise
/// a student's missing `./run` would resolve to the teacher's.
fn locate(cmd: &str, dir: Option<&Path>) -> PathBuf {
    let (cmd, in_dir) = (Path::new(cmd), dir.unwrap_or(Path::new(".")).join(cmd));
    // On Windows a command may omit `.exe`.
    let with_suffix = in_dir.with_extension(std::env::consts::EXE_EXTENSION);
    let in_dir =
        if in_dir.extension().is_none() && with_suffix.is_file() { with_suffix } else { in_dir };
    let is_bare = cmd.components().count() == 1;
    if is_bare && (is_on_path(&cmd.to_string_lossy()) || !in_dir.is_file()) {
        return cmd.into();
    }
    let has_folders = cmd.components().filter(|&part| part != Component::CurDir).count() > 1;
    let found = if has_folders && !in_dir.is_file() { cmd.into() } else { in_dir };
    path::absolute(&found).unwrap_or(found)
}
