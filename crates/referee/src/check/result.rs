//! What one test of `check` has found.

use std::fmt;

use serde::{Deserialize, Serialize};
use sowstone_core::text::Printable;

/// What a test is about. A grade gives points for each topic.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Start,
    Protocol,
    Rules,
    Search,
    /// A feature that only some matches need.
    Optional,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CheckResult {
    pub test: String,
    pub topic: Topic,
    /// False if the problem is only a note.
    pub required: bool,
    /// For a note, the share of its topic's points that a grade withholds.
    pub cost: f64,
    pub problem: Option<Problem>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Problem {
    pub expected: String,
    pub found: String,
    pub hint: Option<String>,
    /// Lines to be shown as they are: boards, a trace, or the lines exchanged.
    pub evidence: Vec<String>,
}

impl Problem {
    pub(super) fn new(expected: impl Into<String>, found: impl Into<String>) -> Self {
        Self { expected: expected.into(), found: found.into(), hint: None, evidence: Vec::new() }
    }

    pub(super) fn hinting(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Adds a heading, and `text` indented below it.
    pub(super) fn showing(mut self, heading: impl Into<String>, text: &str) -> Self {
        self.evidence.push(heading.into());
        self.evidence.extend(text.lines().map(|line| format!("  {line}")));
        self
    }
}

impl CheckResult {
    pub fn is_failure(&self) -> bool {
        self.required && self.problem.is_some()
    }
}

impl fmt::Display for CheckResult {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let test = Printable(&self.test);
        let Some(problem) = &self.problem else { return writeln!(out, "ok    {test}") };
        writeln!(out, "{}  {test}", if self.required { "FAIL" } else { "note" })?;
        writeln!(out, "      expected: {}", Printable(&problem.expected))?;
        writeln!(out, "      found:    {}", Printable(&problem.found))?;
        problem
            .hint
            .iter()
            .try_for_each(|hint| writeln!(out, "      hint:     {}", Printable(hint)))?;
        problem
            .evidence
            .iter()
            .try_for_each(|line| writeln!(out, "      {}", Printable(&line.replace('\t', "    "))))
    }
}
