//! The file of `sowstone prove`. It is only ever replaced whole, so a kill leaves it sound.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sowstone_core::game::PositionLine;
use sowstone_core::text::quote_path;
use sowstone_engine::proof::{Proof, ProofError};
use sowstone_system::files;

use super::ProveArgs;
use crate::cli::Failure;
use crate::{Board, Catalog};

/// Saving takes at most this share of the time.
const SAVING_SHARE: u32 = 50;

pub(super) struct ProofFile {
    path: PathBuf,
    /// What the file held when it was last read or written.
    text: String,
    due: Instant,
}

impl ProofFile {
    /// Reads the proof and checks that it is the one that the flags describe, or begins that one.
    pub(super) fn open(catalog: &Catalog, arguments: &ProveArgs) -> Result<(Self, Proof), Failure> {
        let mut file =
            Self { path: arguments.proof.clone(), text: String::new(), due: Instant::now() };
        file.text = file.read()?;
        let (name, is_new) = (quote_path(&file.path), file.text.is_empty());
        let stored = Proof::spec_in(&file.text);
        if !is_new && stored.is_none() {
            return Err(file.refuse(ProofError::Foreign));
        }
        if is_new && (arguments.verify.is_some() || !arguments.results.is_empty()) {
            return Err(Failure::Failed(format!("there is no proof in {name}")));
        }
        let missing = || Failure::Usage(format!("there is no proof in {name}: --game begins one"));
        let spec = arguments.game.as_deref().or(stored).ok_or_else(missing)?;
        let rules = catalog.open(spec).map_err(Failure::usage)?;
        let root = arguments.position.as_deref().map(|text| position(&rules, text)).transpose()?;
        if is_new {
            let proof =
                Proof::new(&root.unwrap_or(rules), arguments.weak).map_err(Failure::failed)?;
            return Ok((file, proof));
        }
        let proof = Proof::parse(&file.text, &rules).map_err(|error| file.refuse(error))?;
        let line = proof.root().line();
        if root.is_some_and(|root| root.line() != line) {
            return Err(Failure::Usage(format!("--position: {name} is a proof for {line}")));
        }
        if arguments.weak && !proof.is_weak() {
            return Err(Failure::Usage(format!("--weak: {name} is a proof of the exact value")));
        }
        Ok((file, proof))
    }

    /// The file's text, which is empty if there is no file.
    fn read(&self) -> Result<String, Failure> {
        match std::fs::metadata(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
            _ => files::read_text(&self.path).map_err(Failure::failed),
        }
    }

    pub(super) fn refuse(&self, cause: ProofError) -> Failure {
        Failure::Failed(format!("in {}: {cause}", quote_path(&self.path)))
    }

    pub(super) fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// Writes the proof, with whatever another process has added to the file meanwhile.
    pub(super) fn save(&mut self, proof: &mut Proof) -> Result<(), Failure> {
        let (started, found) = (Instant::now(), self.read()?);
        if found != self.text && !found.is_empty() {
            let merged = Proof::parse(&found, proof.root()).and_then(|other| proof.merge(&other));
            merged.map_err(|error| self.refuse(error))?;
        }
        proof.prune().map_err(|error| self.refuse(error))?;
        self.text = proof.to_string();
        if self.text != found {
            let written = files::write(&self.path, self.text.as_bytes());
            written.map_err(|error| Failure::failed(files::unwritable(&self.path, error)))?;
        }
        self.due = Instant::now() + (SAVING_SHARE * started.elapsed()).min(Duration::from_secs(10));
        Ok(())
    }
}

fn position(rules: &Board, text: &str) -> Result<Board, Failure> {
    let refuse =
        |cause: &dyn ToString| Failure::Usage(format!("--position: {}", cause.to_string()));
    rules.at(&text.parse::<PositionLine>().map_err(|it| refuse(&it))?).map_err(|it| refuse(&it))
}
