//! The form of a published evaluation: weights with a name and a source.

use super::weights::{Endings, Range, View, Weight, WeightedTerm, Weights};

pub struct Published {
    pub name: String,
    /// The prefixes of the specs of the games that it is for.
    pub games: &'static [&'static str],
    pub source: &'static str,
    pub weights: Weights,
}

pub fn fixed(name: &str, weight: f64) -> WeightedTerm {
    WeightedTerm { name: name.into(), weight: Weight::Fixed(weight), range: None }
}

pub fn tunable(name: &str, weight: f64, from: f64, to: f64, step: Option<f64>) -> WeightedTerm {
    WeightedTerm { range: Some(Range { from, to, step }), ..fixed(name, weight) }
}

pub fn for_root(scale: f64, terms: Vec<WeightedTerm>) -> Weights {
    Weights { view: View::Root, endings: Endings::Result, scale, terms }
}
