//! A proof as text. docs/proofs.md describes the format.

use std::fmt::{self, Write};
use std::time::Duration;

use sowstone_core::game::PositionLine;
use sowstone_core::text::{content, number, quote, words_after};
use sowstone_search::solve::{Bounds, Forecast};

use super::{NodeId, Proof, ProofError};
use crate::{Board, ExactValue};

pub(super) const FORMAT: &str = "1";
const HEADING: &str = "sowstone proof";
const FORM: &str = "write a position, its value, and split, nodes N or open, with ; between them";

/// The numbered lines that say something.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(content)).filter(|(_, line)| !line.is_empty())
}

/// The words of the first line, after those that every proof begins with.
fn heading(text: &str) -> Option<Vec<&str>> {
    words_after(HEADING, lines(text).next()?.1)
}

/// A line's position, its value, and the words after that.
fn fields<'a>(line: &'a str, rules: &Board) -> Result<(Board, &'a str, Vec<&'a str>), String> {
    let [role, value, position] = Vec::from_iter(line.rsplitn(3, ';'))[..] else {
        return Err(FORM.into());
    };
    let position = position.parse::<PositionLine>().map_err(|error| error.to_string())?;
    let board = rules.at(&position).map_err(|error| error.to_string())?;
    Ok((board, value, role.split_whitespace().collect()))
}

impl Proof {
    /// The game that a proof file is for. `None` if the text is no proof.
    pub fn spec_in(text: &str) -> Option<&str> {
        heading(text).map(|words| words.get(1).copied().unwrap_or_default())
    }

    /// Reads a proof, and checks that each value that no solver has given follows from the moves.
    pub fn parse(text: &str, rules: &Board) -> Result<Self, ProofError> {
        let words = heading(text).ok_or(ProofError::Foreign)?;
        if let Some(format) = words.first().filter(|&&format| format != FORMAT) {
            return Err(ProofError::Format(quote(format)));
        }
        let [_, spec, aim @ ("weak" | "exact"), "nodes", nodes, "seconds", seconds] = words[..]
        else {
            return Err(ProofError::Foreign);
        };
        if spec != rules.spec() {
            return Err(ProofError::OtherGame { found: quote(spec), wanted: rules.spec() });
        }
        let refuse = |line, cause| ProofError::Line { line, cause };
        let (first, root) = lines(text).nth(1).ok_or(refuse(2, "the root is missing".into()))?;
        let (root, ..) = fields(root, rules).map_err(|cause| refuse(first, cause))?;
        let mut proof = Self::new(&root, aim == "weak")?;
        proof.spent_nodes = number(nodes).ok_or(ProofError::Foreign)?;
        let seconds = seconds.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
        proof.spent_time = seconds.ok_or(ProofError::Foreign)?;
        let mut claims = Vec::new();
        for (line, text) in lines(text).skip(1) {
            claims.push((line, proof.read_line(text, rules).map_err(|cause| refuse(line, cause))?));
        }
        proof.back_up()?;
        // The last is the deepest, and so the nearest to the fault.
        for (line, (id, claimed)) in claims.into_iter().rev() {
            let node = &proof.nodes[id];
            if node.known.and(claimed) != node.known {
                let (claimed, known) =
                    (proof.describe(node, claimed), proof.describe(node, node.known));
                return Err(refuse(line, format!("it has {claimed}, but its moves give {known}")));
            }
        }
        Ok(proof)
    }

    /// Takes in a line, and returns its node and the bounds that it claims.
    fn read_line(&mut self, line: &str, rules: &Board) -> Result<(NodeId, Bounds), String> {
        let (board, value, role) = fields(line, rules)?;
        let mut bounds = self.span;
        for word in value.split_whitespace() {
            let value = ExactValue::parse(word).ok_or(format!("{} is no value", quote(word)))?;
            bounds = bounds.and(self.bounds_of(&board, value));
        }
        let id = self.node_for(board);
        let log = |word: &str| word.parse().ok().filter(|it: &f32| it.abs() < 500.0).ok_or(FORM);
        match role[..] {
            ["split"] => self.split(id),
            ["nodes", cost] => self.record(id, bounds, number(cost).ok_or(FORM)?),
            ["open"] => {}
            ["open", goal, reach, miss] => {
                let forecast = Forecast { reach: log(reach)?, miss: log(miss)? };
                self.nodes[id].forecasts.push((goal.parse().map_err(|_| FORM)?, forecast));
            }
            _ => return Err(FORM.into()),
        }
        Ok((id, bounds))
    }

    /// Adds all that `other`, a proof of the same question, has found.
    pub fn merge(&mut self, other: &Self) -> Result<(), ProofError> {
        if self.find(other.root()) != Some(super::ROOT) || self.span != other.span {
            return Err(ProofError::Line { line: 1, cause: "it has become another proof".into() });
        }
        for node in &other.nodes {
            let id = self.node_for(node.board.clone());
            self.record(id, node.solved, node.cost);
            if !node.moves.is_empty() {
                self.split(id);
            }
        }
        self.spent_nodes = self.spent_nodes.max(other.spent_nodes);
        self.spent_time = self.spent_time.max(other.spent_time);
        self.back_up()
    }

    /// The lines of a node and of those below it that have not been written.
    fn write_from(&self, id: NodeId, is_written: &mut [bool], out: &mut impl Write) -> fmt::Result {
        let node = &self.nodes[id];
        if std::mem::replace(&mut is_written[id], true) {
            return Ok(());
        }
        let (line, is_solved) = (node.board.line(), self.is_solved_leaf(node));
        if !node.moves.is_empty() {
            writeln!(out, "{line}; {}; split", self.describe(node, node.known))?;
        } else if id == super::ROOT && !is_solved {
            writeln!(out, "{line}; {}; open", self.describe(node, node.known))?;
        }
        if is_solved {
            writeln!(out, "{line}; {}; nodes {}", self.describe(node, node.solved), node.cost)?;
        }
        for (goal, Forecast { reach, miss }) in &node.forecasts {
            if node.moves.is_empty() && node.known.answer(*goal).is_none() {
                writeln!(out, "{line}; unknown; open {goal} {reach:.2} {miss:.2}")?;
            }
        }
        node.moves.iter().try_for_each(|edge| self.write_from(edge.to, is_written, out))
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (spec, aim) = (self.root().spec(), if self.is_weak() { "weak" } else { "exact" });
        let (nodes, seconds) = (self.spent_nodes, self.spent_time.as_secs_f64());
        writeln!(out, "{HEADING} {FORMAT} {spec} {aim} nodes {nodes} seconds {seconds:.1}")?;
        self.write_from(super::ROOT, &mut vec![false; self.nodes.len()], out)
    }
}
