//! The `sowstone-referee` binary. The misbehaving bots are shell scripts, so most of it needs Unix.
#![cfg(unix)]

mod checking;
#[path = "../common/mod.rs"]
mod common;
mod fairness;
mod faults;
mod matches;
mod records;
mod reports;
mod rounds;

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use common::Run;
use serde_json::Value;
use tempfile::TempDir;

/// A seeded, depth-limited match, whose games never change.
const DUEL: &str = "match --game kalah --seed 5 --depth 3 --engine name=a option.Hash=1 --engine name=b agent=random";

/// An empty folder to run the referee in, with `bot.sh` in it.
struct Arena(TempDir);

impl Arena {
    fn new() -> Self {
        let arena = Self(TempDir::new().unwrap());
        arena.install_bot("bot.sh");
        arena
    }

    /// A link, since a file that a test has just written may still be open in another test's child.
    fn install_bot(&self, name: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/referee/bot.sh"),
            self.path(name),
        )
        .unwrap();
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// `arguments` are split at spaces, and `~` stands for a space within one.
    fn command(&self, arguments: &str) -> Command {
        let mut command = common::command(env!("CARGO_BIN_EXE_sowstone-referee"));
        command
            .args(arguments.split_whitespace().map(|word| word.replace('~', " ")))
            .current_dir(self.0.path());
        command.env("SOWSTONE", env!("CARGO_BIN_EXE_sowstone")).env("PIDS", self.path("pids"));
        command
    }

    fn try_run(&self, arguments: &str) -> Run {
        common::run(&mut self.command(arguments), b"")
    }

    fn run(&self, arguments: &str) -> Run {
        let run = self.try_run(arguments);
        assert_eq!(run.code, Some(0), "{arguments}\n{}{}", run.stdout, run.stderr);
        run
    }

    fn start(&self, arguments: &str) -> Child {
        self.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    fn summary(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json")).stdout).unwrap()
    }

    /// Expects a refusal with this exit code that says `cause`.
    fn refuses(&self, arguments: &str, code: i32, cause: &str) {
        let run = self.try_run(arguments);
        assert!(
            run.code == Some(code) && run.stderr.contains(cause),
            "{arguments}: {:?} {}",
            run.code,
            run.stderr
        );
    }

    /// The games of some records in order.
    fn timed_games(&self, names: &[&str]) -> Vec<Value> {
        let text: String = names.iter().map(|name| self.read(name)).collect();
        let mut games: Vec<Value> =
            text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        games.retain(|line| line["type"] == "game");
        games.sort_by_key(|game| game["id"].as_u64());
        games
    }

    /// The same without their times.
    fn games(&self, names: &[&str]) -> Vec<Value> {
        let mut games = self.timed_games(names);
        games.iter_mut().for_each(|game| drop(game.as_object_mut().unwrap().remove("cpu_ms")));
        for stats in games.iter_mut().flat_map(|game| game["stats"].as_array_mut().unwrap()) {
            assert!(stats["ms"].take().is_number());
        }
        games
    }

    /// The keys of a bot that is the shell script `script`.
    fn script(&self, name: &str, script: &str) -> String {
        self.write(&format!("{name}.sh"), script);
        format!("--engine name={name} cmd=bash arg={name}.sh")
    }

    fn lines_in(&self, name: &str) -> usize {
        fs::read(self.path(name)).unwrap_or_default().iter().filter(|&&byte| byte == b'\n').count()
    }

    fn wait_for_bots_to_end(&self) {
        let is_alive = |pid: &str| {
            let is_zombie = fs::read_to_string(format!("/proc/{pid}/stat"))
                .is_ok_and(|stat| stat.contains(") Z "));
            signal("0", pid) && !is_zombie
        };
        assert!(self.lines_in("pids") > 0);
        wait_until(|| !self.read("pids").lines().any(is_alive));
    }
}

fn signal(name: &str, pid: impl std::fmt::Display) -> bool {
    Command::new("sh")
        .args(["-c", &format!("kill -{name} {pid} 2>/dev/null")])
        .status()
        .unwrap()
        .success()
}

/// The limit is only there so that a hang fails the test.
fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn bot(kind: &str) -> String {
    let proto = if kind.ends_with("-line") { "line" } else { "ugi" };
    format!("--engine name={kind} cmd=./bot.sh arg={kind} proto={proto}")
}
