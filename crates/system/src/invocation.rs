//! How this program was started, and how to start it again. Under an interpreter such as Python, the
//! system knows only the interpreter's executable and arguments, so the binding tells the right ones.

use std::ffi::OsString;
use std::io;
use std::process::Command;
use std::sync::OnceLock;

static OWN_COMMAND: OnceLock<Vec<OsString>> = OnceLock::new();
static ARGUMENTS: OnceLock<Vec<OsString>> = OnceLock::new();

/// Names the program, and its first arguments, that stand for this executable.
pub fn set_own_command(words: Vec<OsString>) {
    OWN_COMMAND.get_or_init(|| words);
}

/// Replaces the process's arguments, the first of which is the program's name.
pub fn set_arguments(words: Vec<OsString>) {
    ARGUMENTS.get_or_init(|| words);
}

pub fn arguments() -> &'static [OsString] {
    ARGUMENTS.get_or_init(|| std::env::args_os().collect())
}

/// A command that starts this same program. A sibling binary might be stale or missing.
#[derive(Clone)]
pub struct OwnCommand(Vec<OsString>);

impl OwnCommand {
    pub fn find() -> io::Result<Self> {
        match OWN_COMMAND.get().filter(|words| !words.is_empty()) {
            Some(words) => Ok(Self(words.clone())),
            None => Ok(Self(vec![std::env::current_exe()?.into()])),
        }
    }

    pub fn with(&self, argument: &str) -> Command {
        let mut command = Command::new(&self.0[0]);
        command.args(&self.0[1..]).arg(argument);
        command
    }
}
