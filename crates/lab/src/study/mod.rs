//! The papers' experiments, one file for each study. A mismatch with a paper is reported as a
//! finding: no player is adjusted to match a published figure.

mod awari;
mod bohnenspiel;
mod connect;
mod design;
mod konane_agents;
mod konane_search;
mod measures;
mod round_robin;
mod workbench;

use std::fs;
use std::path::Path;
use std::time::Instant;

use sowstone_core::text::quote_path;
use sowstone_engine::Catalog;
use sowstone_referee::process::Launcher;
use sowstone_referee::report::{Experiment, PAGE_START, Study, study_page};

pub use design::Design;

use self::design::Flag;
use self::workbench::Workbench;
use super::{LabError, make_way, save};

type Experimenter = fn(&Workbench) -> Result<Experiment, LabError>;

#[derive(Clone, Copy)]
pub struct StudyDefinition {
    pub name: &'static str,
    source: &'static str,
    /// The spec of the paper's game. `kin` has the prefixes of the other specs that it accepts.
    game: &'static str,
    kin: &'static [&'static str],
    flags: &'static [Flag],
    experiments: &'static [Experimenter],
}

pub const STUDIES: [StudyDefinition; 5] =
    [konane_search::STUDY, konane_agents::STUDY, bohnenspiel::STUDY, awari::STUDY, connect::STUDY];

/// Where and how studies are run.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub catalog: &'a Catalog,
    pub design: &'a Design,
    pub launcher: Option<&'a Launcher>,
    pub out: &'a Path,
    /// Receives progress messages.
    pub tell: &'a dyn Fn(String),
}

impl Site<'_> {
    /// Runs the studies, and writes each one's files as it ends. Returns a summary for the user.
    pub fn run(self, syllabi: &[StudyDefinition], command: &str) -> Result<String, LabError> {
        fs::create_dir_all(self.out)
            .map_err(|error| format!("cannot make {}: {error}", quote_path(self.out)))?;
        let page = self
            .out
            .join(format!("{}.html", if let [only] = syllabi { only.name } else { "index" }));
        make_way(&page, PAGE_START, "study")?;
        let (mut studies, mut summary) = (Vec::new(), String::new());
        for syllabus in syllabi {
            let (bench, started) = (Workbench::new(self, syllabus)?, Instant::now());
            let experiments =
                syllabus.experiments.iter().map(|run| run(&bench)).collect::<Result<_, _>>()?;
            let study = Study { name: syllabus.name, source: syllabus.source, experiments };
            self.write(&study)?;
            studies.push(study);
            save(&page, study_page(&studies, command))?;
            let (seconds, tuning) = (started.elapsed().as_secs(), bench.time_in_tuning().as_secs());
            summary += &format!("{}: {seconds} s, of which {tuning} s tuning\n", syllabus.name);
        }
        Ok(summary + &format!("The page is {}.", quote_path(&page)))
    }

    fn write(&self, study: &Study) -> Result<(), LabError> {
        for (suffix, timings) in [("", false), ("-timings", true)] {
            let csv = study.csv(timings).map_err(|error| error.to_string())?;
            if csv.iter().filter(|&&byte| byte == b'\n').count() > 1 {
                save(&self.out.join(format!("{}{suffix}.csv", study.name)), csv)?;
            }
        }
        for experiment in &study.experiments {
            for (measure, chart) in experiment.charts() {
                save(
                    &self
                        .out
                        .join(format!("{}-{}-{}.svg", study.name, experiment.key, measure.key)),
                    chart.svg().into_string(),
                )?;
            }
        }
        Ok(())
    }
}
