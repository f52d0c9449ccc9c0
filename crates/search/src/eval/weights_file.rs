//! Weights as commented TOML.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::{Deserialize, Serialize};
use sowstone_core::text::{Printable, quote};
use thiserror::Error;
use toml::{Spanned, Value};

use super::TermDefinition;
use super::weights::{Endings, Phased, Range, View, Weight, WeightedTerm, Weights};

const FORMAT: i64 = 1;
/// The largest magnitude of a number in the file. Sums of such numbers cannot overflow, and a
/// larger one would be beyond the range of scores.
const LARGEST: f64 = 1e6;
const WEIGHT_FORMS: &str = "a weight is a number, or { start = 1, end = 2, curve = \"linear\" } \
                            with the curve linear, sqrt or quadratic";

#[derive(Deserialize)]
struct Version {
    format: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(default)]
    scored_for: View,
    #[serde(default)]
    finished_games: Endings,
    scale: Option<f64>,
    weights: BTreeMap<Spanned<String>, Value>,
    #[serde(default)]
    tune: BTreeMap<Spanned<String>, Range>,
}

/// What is wrong with a weights file. The message names the line, if it is one line's fault.
#[derive(Clone, PartialEq, Eq, Debug, Error)]
#[error("{0}")]
pub struct BadWeights(String);

impl Weights {
    pub fn parse(text: &str) -> Result<Self, BadWeights> {
        Self::read(text).map_err(BadWeights)
    }

    fn read(text: &str) -> Result<Self, String> {
        let text = text.to_ascii_lowercase();
        let at = |offset: usize, cause: &str| {
            let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            format!("line {line}: {}", Printable(cause))
        };
        let toml_error = |error: toml::de::Error| {
            at(error.span().map_or(0, |span| span.start), error.message().trim())
        };
        match toml::from_str::<Version>(&text).map_err(toml_error)?.format {
            Some(Value::Integer(FORMAT)) => {}
            Some(_) => return Err(format!("this Sowstone reads only format = {FORMAT}")),
            None => return Err(format!("a weights file begins with format = {FORMAT}")),
        }
        let mut file: File = toml::from_str(&text).map_err(toml_error)?;
        let mut listed = Vec::from_iter(file.weights);
        listed.sort_by_key(|(name, _)| name.span().start);
        let mut terms = Vec::new();
        for (name, value) in listed {
            let range = file.tune.remove_entry(&name);
            if let Some((name, _)) = range.as_ref().filter(|(_, range)| !is_sound(range)) {
                return Err(at(name.span().start, "from has to be below to, and a step above 0"));
            }
            let weight = weight(value).map_err(|cause| at(name.span().start, cause))?;
            let range = range.map(|(_, range)| range);
            terms.push(WeightedTerm { name: name.into_inner(), weight, range });
        }
        if let Some(name) = file.tune.keys().next() {
            let cause = format!("{} is to be tuned, but is not in [weights]", quote(name.as_ref()));
            return Err(at(name.span().start, &cause));
        }
        let scale = file.scale.unwrap_or(1.0);
        if !(scale > 0.0 && scale <= LARGEST) {
            return Err("scale has to be above 0, and a million at most".into());
        }
        Ok(Self { view: file.scored_for, endings: file.finished_games, scale, terms })
    }

    /// The text of a file. `heading` becomes a comment, and `words` explain the terms.
    pub fn print(&self, heading: &str, words: &[TermDefinition]) -> String {
        let mut text: String =
            heading.lines().map(|line| format!("# {}\n", Printable(line))).collect();
        let (view, endings) = (keyword(self.view), keyword(self.endings));
        let _ = write!(
            text,
            "format = {FORMAT}

# For whom a position is scored: \"root\" (the side that searches), \"mover\" (the side to move
# there, and the other gets the negative) or \"mover-not-negated\".
scored-for = {view}
# How a finished game is scored: by its \"result\", or by the \"terms\" like any other position.
finished-games = {endings}
# The cp in one unit of the weighted sum.
scale = {}

# A weight may change as the game goes on: {{ start = 1, end = 2, curve = \"linear\" }}.
# The other curves are \"sqrt\" and \"quadratic\".
[weights]
",
            self.scale
        );
        for WeightedTerm { name, weight, .. } in &self.terms {
            for word in words.iter().filter(|word| word.name == *name && !word.meaning.is_empty()) {
                let _ = writeln!(text, "# {}", word.meaning);
            }
            let _ = match *weight {
                Weight::Fixed(weight) => writeln!(text, "{name} = {weight}"),
                Weight::Phased(Phased { start, end, curve }) => {
                    let curve = keyword(curve);
                    writeln!(text, "{name} = {{ start = {start}, end = {end}, curve = {curve} }}")
                }
            };
        }
        let mut heading =
            "\n# The weights that `sowstone-lab tune` varies, and where it looks.\n[tune]\n";
        for term in &self.terms {
            if let Some(Range { from, to, step }) = term.range {
                let step = step.map(|step| format!(", step = {step}")).unwrap_or_default();
                text.push_str(std::mem::take(&mut heading));
                let _ = writeln!(text, "{} = {{ from = {from}, to = {to}{step} }}", term.name);
            }
        }
        text
    }
}

fn weight(value: Value) -> Result<Weight, &'static str> {
    let weight = match value {
        Value::Integer(weight) => Weight::Fixed(weight as f64),
        Value::Float(weight) => Weight::Fixed(weight),
        _ => Weight::Phased(value.try_into().map_err(|_| WEIGHT_FORMS)?),
    };
    let fits = weight.numbers().iter().all(|number| number.abs() <= LARGEST);
    if fits { Ok(weight) } else { Err("a weight is within a million of 0") }
}

fn is_sound(&Range { from, to, step }: &Range) -> bool {
    let ordered = -LARGEST <= from && from < to && to <= LARGEST;
    ordered && step.is_none_or(|step| step > 0.0 && step.is_finite())
}

/// The serialised name of an enum variant, in quotes.
fn keyword(choice: impl Serialize) -> String {
    serde_json::to_string(&choice).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::eval::weights::Curve;

    #[test]
    fn the_sample_of_format_1_is_read_whole() {
        let weights =
            Weights::parse(include_str!("../../../../tests/data/weights-format-1.toml")).unwrap();
        let phased = Weight::Phased(Phased { start: 0.25, end: 1.0, curve: Curve::Sqrt });
        let term = |name: &str, weight, range| WeightedTerm { name: name.into(), weight, range };
        let terms = vec![
            term(
                "store-lead",
                Weight::Fixed(2.0),
                Some(Range { from: 0.0, to: 4.0, step: Some(1.0) }),
            ),
            term("seeds-lead", phased, Some(Range { from: -1.5, to: 1.5, step: None })),
            term("other-filled-pits", Weight::Fixed(-0.6), None),
        ];
        assert_eq!(
            weights,
            Weights { view: View::Root, endings: Endings::Terms, scale: 100.0, terms }
        );
        assert_eq!(Weights::parse(&weights.print("", &[])), Ok(weights));
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        for (text, cause) in [
            ("[weights]\na = 1", "begins with format = 1"),
            ("format = 2\nnew = 1", "reads only format = 1"),
            ("format = 1\nscore = 1", "line 2: unknown field `score`"),
            ("format = 1\n[weights]\na = 1\nb = \"2\"", "line 4: a weight is a number"),
            ("format = 1\n[weights]\na = nan", "line 3: a weight is within"),
            ("format = 1\n[weights]\na = 1\nA = 2", "line 4: duplicate key"),
            ("format = 1\n[weights]\na = 1\n[tune]\nb = {from=0,to=1}", "line 5: 'b' is to be"),
            ("format = 1\n[weights]\na = 1\n[tune]\na = {from=1,to=0}", "line 5: from has to"),
            ("format = 1\nscale = 0\n[weights]", "scale has to"),
        ] {
            let error = Weights::parse(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
