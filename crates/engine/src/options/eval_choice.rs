//! The evaluation that a user has named, before it is known to fit a game.

use std::path::Path;
use std::sync::Arc;

use sowstone_core::hash::checksum;
use sowstone_core::text::{quote, quote_path};
use sowstone_games::published_evaluations;
use sowstone_search::eval::TermDefinition;
use sowstone_search::eval::network::{BadNetwork, Family, Network};
use sowstone_search::eval::weights::{Endings, WeightedTerm, Weights};
use sowstone_system::encoding::decode;
use sowstone_system::files::{read_bytes, unreadable};

use crate::OptionError;

macro_rules! misfit {
($($message:tt)*) => { OptionError::Misfit(format!($($message)*)) };
}

const BUILT_IN: [(&str, EvalKind); 3] = [
    ("builtin", EvalKind::Builtin),
    ("terms", EvalKind::Terms),
    ("network", EvalKind::Network(None)),
];

#[derive(Clone, PartialEq, Debug)]
pub struct EvalChoice {
    /// A name or a path.
    pub name: String,
    pub kind: EvalKind,
    /// The citation, for a published evaluation.
    pub source: Option<&'static str>,
}

#[derive(Clone, PartialEq, Debug)]
pub enum EvalKind {
    /// The game's network for `best` at full strength, and its terms for all other agents.
    Builtin,
    Terms,
    Weights(Arc<Weights>),
    /// A network. `None` is the game's built-in one.
    Network(Option<Arc<Network>>),
}

impl Default for EvalChoice {
    fn default() -> Self {
        let [(name, kind), ..] = BUILT_IN;
        Self::named(name, kind)
    }
}

impl EvalChoice {
    /// A built-in or published evaluation, or a file. An error lists the evaluations for the game
    /// `spec`.
    pub fn open(text: &str, spec: Option<&str>) -> Result<Self, OptionError> {
        if let Some((name, kind)) = BUILT_IN.into_iter().find(|it| it.0.eq_ignore_ascii_case(text))
        {
            return Ok(Self::named(name, kind));
        }
        match published_evaluations()
            .into_iter()
            .find(|known| known.name.eq_ignore_ascii_case(text))
        {
            Some(known) => {
                Ok(Self { source: Some(known.source), ..Self::of(&known.name, known.weights) })
            }
            None if Path::new(text).is_file() => Ok(Self::named(text, read(Path::new(text))?)),
            None => {
                let advice = spec.map(|spec| format!(": {}", advice(spec))).unwrap_or_default();
                Err(OptionError::BadFile(format!(
                    "there is no evaluation or file {}{advice}",
                    quote(text)
                )))
            }
        }
    }

    pub fn named(name: &str, kind: EvalKind) -> Self {
        Self { name: name.into(), kind, source: None }
    }

    pub fn of(name: &str, weights: Weights) -> Self {
        Self::named(name, EvalKind::Weights(Arc::new(weights)))
    }

    pub fn weights(&self) -> Option<&Weights> {
        match &self.kind {
            EvalKind::Weights(weights) => Some(weights),
            _ => None,
        }
    }

    /// A fingerprint of the weights or the network, as text. It is empty for the built-in ones.
    pub fn contents(&self) -> String {
        match &self.kind {
            EvalKind::Weights(weights) => weights.print("", &[]),
            EvalKind::Network(Some(network)) => checksum(&network.to_bytes()).to_string(),
            _ => String::new(),
        }
    }

    /// Refuses a network, for callers that need terms with weights.
    pub fn with_terms(self) -> Result<Self, OptionError> {
        match self.kind {
            EvalKind::Network(_) => Err(misfit!(
                "{} is a network, which has no terms: sowstone-lab train makes those",
                quote(&self.name)
            )),
            _ => Ok(self),
        }
    }

    /// Refuses a network that is not of the `family` of the game `spec`.
    pub(crate) fn check_network(
        &self,
        spec: &str,
        family: Option<&Family>,
    ) -> Result<(), OptionError> {
        match (&self.kind, family) {
            (EvalKind::Network(_), None) => Err(misfit!("{spec} has no network")),
            (EvalKind::Network(Some(network)), Some(family)) if !network.is_of(family) => {
                let (name, found) = (quote(&self.name), quote(&network.family));
                Err(misfit!(
                    "the network {name} is of the family {found}, and {spec} takes '{}'",
                    family.name
                ))
            }
            _ => Ok(()),
        }
    }

    /// Refuses an evaluation of another game than `spec`, whose terms are `words`.
    pub fn check(&self, spec: &str, words: &[TermDefinition]) -> Result<(), OptionError> {
        let (name, known) = (quote(&self.name), names_for(spec));
        if self.source.is_some() && !known.contains(&self.name) {
            return Err(misfit!("the evaluation {name} is for another game: {}", advice(spec)));
        }
        let scores_endings =
            self.weights().into_iter().filter(|weights| weights.endings == Endings::Terms);
        let is_builtin = |term: &&WeightedTerm| {
            words.iter().any(|word| word.name == term.name && word.is_builtin())
        };
        if let Some(term) = scores_endings.flat_map(|weights| &weights.terms).find(is_builtin) {
            let term = quote(&term.name);
            return Err(misfit!(
                "in {name}: {term} has no amount once the game is over: write finished-games = \"result\""
            ));
        }
        let mut terms = self.weights().into_iter().flat_map(|weights| &weights.terms);
        let Some(term) = terms.find(|term| words.iter().all(|word| word.name != term.name)) else {
            return Ok(());
        };
        let distance = |word: &&TermDefinition| strsim::damerau_levenshtein(&word.name, &term.name);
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
        Err(misfit!("in {name}: {spec} has no term {}: {advice}", quote(&term.name)))
    }
}

/// Reads an evaluation file: a network if it begins with the magic word, and otherwise weights.
fn read(path: &Path) -> Result<EvalKind, OptionError> {
    let bytes = read_bytes(path)?;
    match Network::parse(&bytes) {
        Ok(network) => Ok(EvalKind::Network(Some(Arc::new(network)))),
        Err(BadNetwork::Foreign) => {
            Weights::parse(&decode(&bytes).map_err(|cause| unreadable(path, cause))?)
                .map(|weights| EvalKind::Weights(Arc::new(weights)))
                .map_err(|cause| OptionError::BadFile(format!("in {}: {cause}", quote_path(path))))
        }
        Err(cause) => Err(unreadable(path, cause).into()),
    }
}

fn names_for(spec: &str) -> Vec<String> {
    let fitting = published_evaluations()
        .into_iter()
        .filter(|known| known.games.iter().any(|game| spec.starts_with(game)));
    BUILT_IN
        .into_iter()
        .map(|(name, _)| name.into())
        .chain(fitting.map(|known| known.name))
        .collect()
}

fn advice(spec: &str) -> String {
    format!("{spec} takes {} or the path of a weights or network file", names_for(spec).join(", "))
}
