//! Joins record files: the shards of one match, or a pool of different matches.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use sowstone_core::text::quote_path;

use super::record::{EngineFailure, GameRecord, Header};
use super::rounds::Rounds;
use super::{GameSet, Plan, RecordError, RecordReader, Schedule, Shard, Tally};

/// The most items that a warning lists.
const NAMED: usize = 12;

/// Record files that have been grouped by match, but whose games are not yet read.
pub struct Merge {
    matches: Vec<Files>,
    pub tally: Tally,
    pub findings: Findings,
}

/// What is amiss with the files.
#[derive(Default)]
pub struct Findings {
    /// Games that the schedule has and the files lack.
    pub gaps: Vec<String>,
    /// Files and games that are left out because they belong to another match.
    pub strangers: Vec<String>,
    /// Harmless findings: duplicate games and truncated lines.
    pub remarks: Vec<String>,
    pub absent: Vec<EngineFailure>,
}

struct Files {
    plan: Plan,
    sources: Vec<Source>,
}

/// A record to read. A file is reopened in its turn, to stay within the limit on open files.
enum Source {
    File(PathBuf),
    Pipe(RecordReader),
}

impl Merge {
    /// Groups the files by match. Without `pool`, only the first file's match is kept.
    pub fn open(paths: &[PathBuf], pool: bool) -> Result<Self, RecordError> {
        let (mut matches, mut findings) = (Vec::<Files>::new(), Findings::default());
        let (mut names, mut rounds) = (Vec::<String>::new(), None);
        for path in paths {
            let reader = RecordReader::open(path)?;
            let Some(Header { plan, absent, .. }) = reader.headers().first().cloned() else {
                findings.remarks.push(format!("{} holds no match", quote_path(path)));
                continue;
            };
            let known = matches.iter().position(|files| files.plan == plan);
            if let (None, Some(first)) = (known, matches.first())
                && (!pool || first.plan.game != plan.game)
            {
                findings.strangers.push(stranger(path, &first.plan, &plan));
                continue;
            }
            for engine in &plan.engines {
                if !names.iter().any(|name| name.to_lowercase() == engine.name.to_lowercase()) {
                    names.push(engine.name.clone());
                }
            }
            rounds = Rounds::new(&plan, &absent);
            let mut files =
                known.map_or(Files { plan, sources: Vec::new() }, |at| matches.remove(at));
            files.sources.push(if path.is_file() {
                Source::File(path.clone())
            } else {
                Source::Pipe(reader)
            });
            matches.push(files);
        }
        if matches.is_empty() {
            return Err(RecordError::new(
                paths.first().map_or(Path::new(""), PathBuf::as_path),
                "it holds no match",
            ));
        }
        let mut tally = Tally::new(names);
        tally.rounds = rounds.filter(|_| matches.len() == 1);
        Ok(Self { matches, tally, findings })
    }

    /// The plans of the matches: at least one, and all of the same game.
    pub fn plans(&self) -> impl Iterator<Item = &Plan> {
        self.matches.iter().map(|files| &files.plan)
    }

    /// Counts each game once and passes it to `visit`. If several matches have the same pairing,
    /// only the last match's games of that pairing count.
    pub fn read<E: From<RecordError>>(
        &mut self,
        mut visit: impl FnMut(&GameRecord, &mut Tally) -> Result<(), E>,
    ) -> Result<(), E> {
        for files in self.matches.iter_mut().rev() {
            let superseded: HashSet<_> = self.tally.pairings().collect();
            let (schedule, mut played) = (Schedule::new(&files.plan), GameSet::default());
            let (mut headers, mut count, mut duplicates) = (Vec::new(), 0, 0);
            self.tally.begin_match();
            for source in files.sources.drain(..) {
                let mut reader = match source {
                    Source::File(path) => RecordReader::open(&path)?,
                    Source::Pipe(reader) => reader,
                };
                let mut misfits = Vec::new();
                while let Some(game) = reader.next_game()? {
                    if !schedule.has(&files.plan, &game) {
                        misfits.push(game.id);
                    } else if !played.insert(game.id) {
                        duplicates += 1;
                    } else {
                        count += 1;
                        if self.tally.places(&game).is_some_and(|[one, other]| {
                            !superseded.contains(&[one.min(other), one.max(other)])
                        }) {
                            self.tally.add(&game);
                            visit(&game, &mut self.tally)?;
                        }
                    }
                }
                let path = quote_path(reader.path());
                if !misfits.is_empty() {
                    self.findings.strangers.push(format!(
                        "{path} has games that are not of its match, which are left out: {}",
                        list(misfits)
                    ));
                }
                self.findings.remarks.extend(
                    reader
                        .is_torn()
                        .then(|| format!("{path} ends in a torn line, which is left out")),
                );
                headers.extend_from_slice(reader.headers());
            }
            self.findings.remarks.extend((duplicates > 0).then(|| match duplicates {
                1 => "1 game was there twice and is counted once".into(),
                _ => format!("{duplicates} games were there twice and are counted once"),
            }));
            self.findings.account_for(&headers, &schedule, &played, count);
        }
        if let Some(progress) =
            self.tally.rounds.as_ref().map(Rounds::progress).filter(|it| !it.due.is_empty())
        {
            self.findings.gaps.push(format!("round {} is not finished", progress.rounds.len()));
        }
        let has_played = |absence: &mut EngineFailure| {
            self.tally
                .place_of(&absence.name)
                .is_some_and(|place| self.tally.results(place).games() > 0)
        };
        for absence in self.findings.absent.extract_if(.., has_played) {
            self.findings.gaps.push(format!(
                "in one match {}; its games from another are counted",
                absence.detail
            ));
        }
        Ok(())
    }
}

impl Findings {
    /// Notes the absent engines and the gaps of one match, of which `count` games were found.
    fn account_for(
        &mut self,
        headers: &[Header],
        schedule: &Schedule,
        played: &GameSet,
        count: u64,
    ) {
        let Some(Header { plan, .. }) = headers.first() else { return };
        // An engine counts as absent only if it failed to start in every shard.
        let everywhere = |absence: &&EngineFailure| {
            headers
                .iter()
                .all(|header| header.absent.iter().any(|other| other.name == absence.name))
        };
        let absences: Vec<_> = headers[0].absent.iter().filter(everywhere).collect();
        let absent: Vec<_> =
            absences.iter().filter_map(|absence| plan.engine_named(&absence.name)).collect();
        for absence in absences {
            if self.absent.iter().all(|known| known.name != absence.name) {
                self.absent.push(absence.clone());
            }
        }
        // An SPRT may stop at any game, so no game counts as missing. Nor does a saved game lack one.
        let due = schedule.games_of(Shard::WHOLE, &absent);
        if plan.sprt.is_some()
            || plan.pairing.has_rounds()
            || due == 0
            || headers.iter().all(|header| header.single_game)
        {
            return;
        }
        let mut missing = schedule
            .pairs_of(Shard::WHOLE, &absent)
            .flatten()
            .map(|game| game.id)
            .filter(|&id| !played.contains(id))
            .peekable();
        if missing.peek().is_some() {
            self.gaps.push(format!(
                "only {count} of {due} games {} here; missing: {}",
                if count == 1 { "is" } else { "are" },
                list(missing)
            ));
            let present: BTreeSet<_> = headers.iter().filter_map(|header| header.shard).collect();
            let lost: Vec<_> = present
                .first()
                .into_iter()
                .flat_map(|shard| shard.siblings())
                .filter(|shard| !present.contains(shard))
                .collect();
            self.gaps.extend(
                (!lost.is_empty()).then(|| format!("there is no file for shard {}", list(lost))),
            );
        }
    }
}

fn stranger(path: &Path, wanted: &Plan, found: &Plan) -> String {
    let advice = if wanted.game == found.game { "; --pool joins different matches" } else { "" };
    let differences = wanted.differences(found).join(", ");
    format!(
        "{} is left out: it is of another match, which differs in {differences}{advice}",
        quote_path(path)
    )
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut named: Vec<_> =
        items.into_iter().take(NAMED + 1).map(|item| item.to_string()).collect();
    if let Some(beyond) = named.get_mut(NAMED) {
        *beyond = "...".into();
    }
    named.join(", ")
}
