//! Grading a class: each submission is built, checked, and played against a ladder of opponents.
//!
//! What is found of a student is kept with a fingerprint of all that it depends on, so a run that is
//! repeated examines only what has changed. The points are worked out from it afresh each time.

mod assessment;
mod examiner;
mod mistakes;
mod rubric;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{io, thread};

use sowstone_core::hash;
use sowstone_core::text::quote_path;
use sowstone_engine::Board;
use sowstone_system::files::{self, unwritable};

pub use self::assessment::{Assessment, Bout, Mistake, Status};
use self::examiner::Examiner;
pub use self::rubric::{Item, Rubric, Rung};
use crate::process::{interrupted, watch_for_interrupts};
use crate::report::{GRADES_START, PAGE_START, feedback_page, grades_csv};
use crate::submission::{Download, Student};
use crate::{Entrant, MatchError, Plan, SetupError};

pub struct Grading<'a> {
    pub rules: &'a Board,
    /// The games for each rung, the seed, the margin and the timeout.
    pub plan: Plan,
    /// The keys of every student's bot.
    pub keys: Entrant,
    /// The evaluation under which searches are checked, if they are.
    pub search: Option<String>,
    pub rubric: Rubric,
    pub out: &'a Path,
    pub concurrency: usize,
}

pub struct Graded {
    pub student: Student,
    pub assessment: Assessment,
    /// Whether it is from an earlier run.
    pub is_unchanged: bool,
}

impl Grading<'_> {
    /// Writes each student's page as soon as it is ready and tells `on_graded`, and then the grades.
    pub fn run(
        &self,
        download: Download,
        on_graded: &(dyn Fn(&Graded) + Sync),
    ) -> Result<Vec<Graded>, MatchError> {
        let (examiner, grades) = (Examiner::new(self)?, self.out.join("grades.csv"));
        let _lock = self.claim_folder(&grades)?;
        watch_for_interrupts();
        let (waiting, graded) =
            (Mutex::new((download.students.clone().into_iter(), download)), Mutex::new(Vec::new()));
        let next = || {
            let (students, download) = &mut *waiting.lock().unwrap_or_else(PoisonError::into_inner);
            students.next().map(|student| (download.files_of(&student.name), student))
        };
        let work = || {
            while let Some((files, student)) = next() {
                let files = files.and_then(|files| self.keys.submission.provided_for(files));
                let fingerprint = examiner.fingerprint(&files);
                let kept = self.kept(&student, fingerprint);
                let is_unchanged = kept.is_some();
                let assessment = kept.map_or_else(|| examiner.assess(files, fingerprint), Ok)?;
                // A bot that a signal has ended is not at fault.
                if interrupted() {
                    return Err(MatchError::Interrupted);
                }
                let done = Graded { student, assessment, is_unchanged };
                self.write(&done)?;
                on_graded(&done);
                graded.lock().unwrap_or_else(PoisonError::into_inner).push(done);
            }
            Ok::<_, MatchError>(())
        };
        let outcome = thread::scope(|scope| {
            let workers = Vec::from_iter(
                (0..self.concurrency).map(|_| thread::Builder::new().spawn_scoped(scope, work)),
            );
            workers.into_iter().try_for_each(|it| {
                it?.join().unwrap_or_else(|_| Err(io::Error::other("a grading failed").into()))
            })
        });
        outcome.map_err(|error| {
            if interrupted() {
                io::Error::other("interrupted; the same command goes on from here").into()
            } else {
                error
            }
        })?;

        let mut graded = graded.into_inner().unwrap_or_else(PoisonError::into_inner);
        graded.sort_by_key(|it| it.student.name.to_lowercase());
        files::write(&grades, &grades_csv(&graded, &self.rubric)?)
            .map_err(|error| unwritable(&grades, error))?;
        self.remove_old_pages(&graded);
        Ok(graded)
    }

    /// Makes the folders, and keeps a second run out of them.
    fn claim_folder(&self, grades: &Path) -> Result<File, MatchError> {
        if files::is_foreign(grades, GRADES_START) {
            return Err(unwritable(
                grades,
                "it exists and was not written by grade; name another folder",
            )
            .into());
        }
        let lock = self.out.join("work").join("lock");
        let create = || {
            ["work", "feedback"].iter().try_for_each(|it| fs::create_dir_all(self.out.join(it)))?;
            File::create(&lock)
        };
        let lock = create().map_err(|error| unwritable(self.out, error))?;
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(SetupError::from(format!(
                "another referee is grading into {}",
                quote_path(self.out)
            ))
            .into()),
            _ => Ok(lock),
        }
    }

    fn file_of(&self, student: &Student, folder: &str, ending: &str) -> PathBuf {
        self.out.join(folder).join(format!("{}.{ending}", student.name))
    }

    fn kept(&self, student: &Student, fingerprint: u64) -> Option<Assessment> {
        let kept: Assessment =
            serde_json::from_slice(&fs::read(self.file_of(student, "work", "json")).ok()?).ok()?;
        (kept.format == assessment::FORMAT
            && kept.fingerprint == fingerprint
            && kept.status != Status::NotGraded)
            .then_some(kept)
    }

    fn write(&self, graded: &Graded) -> Result<(), MatchError> {
        let save = |path: PathBuf, bytes: &[u8]| {
            files::write(&path, bytes).map_err(|error| unwritable(&path, error))
        };
        if !graded.is_unchanged {
            let json = serde_json::to_vec(&graded.assessment).map_err(io::Error::other)?;
            save(self.file_of(&graded.student, "work", "json"), &json)?;
        }
        let (path, page) = (
            self.file_of(&graded.student, "feedback", "html"),
            feedback_page(graded, &self.rubric, self.rules),
        );
        if fs::read(&path).is_ok_and(|old| old == page.as_bytes()) {
            Ok(())
        } else {
            Ok(save(path, page.as_bytes())?)
        }
    }

    /// Removes our own pages for students who are no longer in the download, and any half-written one.
    fn remove_old_pages(&self, graded: &[Graded]) {
        let current =
            Vec::from_iter(graded.iter().map(|it| self.file_of(&it.student, "feedback", "html")));
        for path in fs::read_dir(self.out.join("feedback"))
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.path())
        {
            if !current.contains(&path) && !files::is_foreign(&path, PAGE_START) {
                let _ = fs::remove_file(path);
            }
        }
    }
}

/// Adds to a fingerprint the contents of the file that `name` may stand for.
fn with_contents(fingerprint: u64, name: impl AsRef<Path>) -> u64 {
    hash::combine(
        fingerprint,
        hash::checksum(&files::read_bytes(name.as_ref()).unwrap_or_default()),
    )
}
