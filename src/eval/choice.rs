//! The evaluation that a user has named, before it is known to fit a game.

use std::path::Path;
use std::sync::Arc;

use super::weights::{Endings, WeightedTerm, Weights};
use super::{Word, published};
use crate::base::text::quote;

const BUILTIN: &str = "builtin";

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct EvalChoice {
    /// A name or a path.
    pub(crate) name: String,
    /// The built-in evaluation has none.
    pub(crate) weights: Option<Arc<Weights>>,
    /// Where a published one is from.
    pub(crate) source: Option<&'static str>,
}

impl Default for EvalChoice {
    fn default() -> Self {
        Self { name: BUILTIN.into(), weights: None, source: None }
    }
}

impl EvalChoice {
    /// `builtin`, a published evaluation or a weights file. The error advises for the game `spec`.
    pub(crate) fn open(text: &str, spec: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case(BUILTIN) {
            return Ok(Self::default());
        }
        match published::all().into_iter().find(|known| known.name.eq_ignore_ascii_case(text)) {
            Some(known) => {
                Ok(Self { source: Some(known.source), ..Self::of(&known.name, known.weights) })
            }
            None if Path::new(text).exists() => Ok(Self::of(text, Weights::read(Path::new(text))?)),
            None => {
                Err(format!("there is no evaluation or file {}: {}", quote(text), advice(spec)))
            }
        }
    }

    pub(crate) fn of(name: &str, weights: Weights) -> Self {
        Self { name: name.into(), weights: Some(Arc::new(weights)), source: None }
    }

    /// Refuses an evaluation of another game than `spec`, whose terms are `words`.
    pub(crate) fn check(&self, spec: &str, words: &[Word]) -> Result<(), String> {
        let (name, known) = (quote(&self.name), names_for(spec));
        if self.source.is_some() && !known.contains(&self.name) {
            return Err(format!("the evaluation {name} is for another game: {}", advice(spec)));
        }
        let scores_endings =
            self.weights.iter().filter(|weights| weights.endings == Endings::Terms);
        let is_builtin = |term: &&WeightedTerm| {
            words.iter().any(|word| word.name == term.name && word.is_builtin())
        };
        if let Some(term) = scores_endings.flat_map(|weights| &weights.terms).find(is_builtin) {
            let term = quote(&term.name);
            return Err(format!(
                "in {name}: {term} has no amount once the game is over: write finished-games = \"result\""
            ));
        }
        let mut terms = self.weights.iter().flat_map(|weights| &weights.terms);
        let Some(term) = terms.find(|term| words.iter().all(|word| word.name != term.name)) else {
            return Ok(());
        };
        let distance = |word: &&Word| strsim::damerau_levenshtein(&word.name, &term.name);
        let advice = match words.iter().min_by_key(distance) {
            Some(word) if 3 * distance(&word) <= word.name.len() => {
                format!("did you mean '{}'?", word.name)
            }
            Some(_) => format!(
                "its terms are {}",
                Vec::from_iter(words.iter().map(|word| &*word.name)).join(", ")
            ),
            None => "it has none".into(),
        };
        Err(format!("in {name}: {spec} has no term {}: {advice}", quote(&term.name)))
    }
}

fn names_for(spec: &str) -> Vec<String> {
    let fitting = published::all()
        .into_iter()
        .filter(|known| known.games.iter().any(|game| spec.starts_with(game)));
    std::iter::once(BUILTIN.into()).chain(fitting.map(|known| known.name)).collect()
}

fn advice(spec: &str) -> String {
    format!("{spec} takes {} or the path of a weights file", names_for(spec).join(", "))
}
