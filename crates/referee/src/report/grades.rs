//! A class's grades, as CSV and as a table, and the page for one student.

use std::io;

use maud::{Markup, html};
use sowstone_core::text::{Printable, counted};
use sowstone_engine::Board;

use super::html::{document, forfeit, stderr};
use super::table::Align::{Left, Right};
use super::table::TextTable;
use super::{csv, picture, wording};
use crate::check::{CheckResult, Topic};
use crate::grade::{Assessment, Graded, Mistake, Rubric, Status};

/// How the file of grades begins. Without the byte order mark, Excel garbles accents.
pub const GRADES_START: &str = "\u{feff}student,status,score,out_of,";
const FORFEITS_SHOWN: usize = 3;

/// The score, which is blank if the machine could not grade the bot.
fn score(assessment: &Assessment, rubric: &Rubric) -> String {
    let is_graded = assessment.status != Status::NotGraded;
    if is_graded { rubric.total(assessment).earned.to_string() } else { String::new() }
}

fn highest_rung<'a>(assessment: &Assessment, rubric: &'a Rubric) -> Option<&'a str> {
    Some(&rubric.rungs.get(assessment.highest_rung()?)?.entrant.name)
}

/// A few words for the teacher on a check that has not simply passed.
fn summary(check: &CheckResult) -> Option<String> {
    let problem = check.problem.as_ref().filter(|_| check.topic != Topic::Optional)?;
    let last_words = problem.evidence.iter().rev().find_map(|line| line.strip_prefix("  ! "));
    Some(match last_words.filter(|_| check.topic == Topic::Start) {
        Some(words) => format!("{}: {words}", check.test),
        None if check.required => check.test.clone(),
        None => format!("not tested: {}", check.test),
    })
}

pub fn grades_csv(graded: &[Graded], rubric: &Rubric) -> io::Result<Vec<u8>> {
    let mut out = ::csv::Writer::from_writer(Vec::from("\u{feff}"));
    let items = rubric.items(&Assessment::default()).into_iter().map(|item| item.name);
    let last = ["highest_rung", "forfeits", "late", "id", "problems"];
    out.write_record(
        ["student", "status", "score", "out_of"].into_iter().chain(items).chain(last),
    )?;
    for Graded { student, assessment, .. } in graded {
        let failed = assessment.checks.iter().filter_map(summary);
        let problems =
            Vec::from_iter(assessment.failure.iter().map(|(deed, _)| deed.clone()).chain(failed));
        let mut cells =
            vec![student.name.clone(), assessment.status.to_string(), score(assessment, rubric)];
        cells.push(rubric.total(assessment).possible.to_string());
        cells.extend(rubric.items(assessment).iter().map(|item| item.earned.to_string()));
        cells.extend([
            highest_rung(assessment, rubric).unwrap_or_default().into(),
            assessment.bouts.iter().flat_map(|bout| bout.forfeits()).count().to_string(),
            if student.is_late { "yes" } else { "no" }.into(),
            student.id.clone(),
            problems.join(" / "),
        ]);
        out.write_record(cells.iter().map(|cell| csv::text(cell)))?;
    }
    out.into_inner().map_err(|error| error.into_error())
}

pub fn grades_table(graded: &[Graded], rubric: &Rubric) -> String {
    let row = |Graded { student, assessment, .. }: &Graded| {
        let beaten = highest_rung(assessment, rubric).unwrap_or("-");
        vec![
            student.name.clone(),
            assessment.status.to_string(),
            score(assessment, rubric),
            beaten.into(),
        ]
    };
    let columns =
        vec![("student", Left), ("status", Left), ("score", Right), ("highest rung beaten", Left)];
    TextTable { columns, rows: graded.iter().map(row).collect() }.text()
}

/// It shows nothing of any other student, nor of the opponents' stderr.
pub fn feedback_page(
    Graded { student, assessment, .. }: &Graded,
    rubric: &Rubric,
    rules: &Board,
) -> String {
    let items = rubric.items(assessment).into_iter().chain([rubric.total(assessment)]);
    let points = TextTable {
        columns: vec![("", Left), ("points", Right), ("out of", Right)],
        rows: items
            .map(|it| vec![it.name.into(), it.earned.to_string(), it.possible.to_string()])
            .collect(),
    };
    let forfeits = Vec::from_iter(assessment.bouts.iter().flat_map(|bout| bout.forfeits()));
    let body = html! {
        @if assessment.status != Status::NotGraded { (points.html()) }
        @if let Some((deed, output)) = &assessment.failure {
            h2 { "The build" }
            p.warning { "Your submission " (Printable(deed)) "." }
            (stderr(Some(output.as_str()).filter(|output| !output.is_empty())))
        }
        @for remark in &assessment.remarks { p.faint { "Note: " (Printable(remark)) } }
        @if !assessment.checks.is_empty() { (checks(&assessment.checks)) }
        @if !assessment.bouts.is_empty() { (ladder(assessment, rubric)) }
        @if !forfeits.is_empty() {
            h2 { "Forfeits" }
            p { "Your bot lost " (counted(forfeits.len() as u64, "game")) " by a fault. These are the first." }
            @for game in forfeits.iter().take(FORFEITS_SHOWN) { (forfeit(game)) }
        }
        @if !assessment.mistakes.is_empty() {
            h2 { "Your worst moves" }
            p { "A chance is the share of the points that our engine expects you to score." }
            @for it in &assessment.mistakes { (mistake(it, rules).unwrap_or_default()) }
        }
    };
    document(&format!("{}: {}", student.name, rules.spec()), body)
}

fn checks(checks: &[CheckResult]) -> Markup {
    let passed = Vec::from_iter(checks.iter().filter(|it| it.problem.is_none()));
    html! {
        h2 { "Checks" }
        @for (check, problem) in checks.iter().filter_map(|it| Some((it, it.problem.as_ref()?))) {
            details open[check.required] {
                summary { b { (if check.required { "Failed: " } else { "Note: " }) } (Printable(&check.test)) }
                p { "Expected: " (Printable(&problem.expected)) }
                p { "Found: " (Printable(&problem.found)) }
                @if let Some(hint) = &problem.hint { p.warning { "Hint: " (Printable(hint)) } }
                (stderr(Some(problem.evidence.join("\n")).filter(|it| !it.is_empty()).as_deref()))
            }
        }
        @if !passed.is_empty() {
            details {
                summary { b { "Passed: " } (counted(passed.len() as u64, "check")) }
                ul { @for check in passed { li { (Printable(&check.test)) } } }
            }
        }
    }
}

fn ladder(assessment: &Assessment, rubric: &Rubric) -> Markup {
    let rows = rubric.rungs.iter().zip(&assessment.bouts).map(|(rung, bout)| {
        let results = bout.results();
        let counts = [results.wins, results.draws, results.losses].map(|count| count.to_string());
        [rung.entrant.name.clone()]
            .into_iter()
            .chain(counts)
            .chain([wording::percent(results.score())])
            .collect()
    });
    let columns = vec![
        ("against", Left),
        ("won", Right),
        ("drawn", Right),
        ("lost", Right),
        ("score", Right),
    ];
    html! {
        h2 { "The ladder" }
        ((TextTable { columns, rows: rows.collect() }).html())
        p {
            @match highest_rung(assessment, rubric) {
                Some(name) => { "The highest rung that your bot has beaten is " b { (Printable(name)) } "." }
                None => "Your bot has beaten no rung. That takes more than half of the points.",
            }
            @if assessment.bouts.len() < rubric.rungs.len() { " The climb ends at a rung from which it takes no point." }
        }
    }
}

fn mistake(
    Mistake { opponent, line, played, better, chances }: &Mistake,
    rules: &Board,
) -> Option<Markup> {
    let before = rules.at(&line.parse().ok()?).ok()?;
    let figure = |text: Option<&String>, caption: String| {
        let mut board = before.clone();
        text.map(|text| board.push(text));
        html! { figure { (picture(&board).unwrap_or_else(|| stderr(Some(&board.to_string())))) figcaption { (caption) } } }
    };
    let [best, own] = chances.map(|chance| format!("{:.0}%", 100.0 * chance));
    Some(html! {
        h3 { "Move " (before.moves().len() + 1) " against " (Printable(opponent)) }
        p.faint { "position " (line) }
        div.boards {
            (figure(None, "Your turn".into()))
            (figure(Some(played), format!("You played {played}: chance {own}")))
            (figure(Some(better), format!("Better is {better}: chance {best}")))
        }
    })
}
