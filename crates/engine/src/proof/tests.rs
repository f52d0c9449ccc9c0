//! Proofs against the plain solver, however they are grown.

use std::time::Duration;

use sowstone_core::Shard;
use sowstone_core::random::{Random, Seed};

use super::{LeafResult, Proof, ProofError, Worker};
use crate::{Board, ExactValue, Question, Solver, SolverOptions};

fn solver(tables: &std::path::Path) -> Solver {
    let options =
        SolverOptions { hash_megabytes: 4, book: false, tables: Some(tables.into()), threads: 1 };
    Solver::new(options).unwrap()
}

fn board(spec: &str, line: &str) -> Board {
    Board::new(spec).unwrap().at(&line.parse().unwrap()).unwrap()
}

/// Grows a proof by rounds of jobs, some of which are lost or given up, and rereads it after each.
fn by_jobs(root: &Board, weak: bool, tables: &std::path::Path) -> Proof {
    let (mut proof, mut random) = (Proof::new(root, weak).unwrap(), Random::new(Seed(5)));
    let (mut worker, mut remote) = (Worker::new(solver(tables), None, &|_| {}), solver(tables));
    while !proof.is_finished() {
        let mut results = Vec::new();
        for job in worker.jobs(&mut proof, 6).unwrap() {
            let board = root.at(&job.line).unwrap();
            let question = job.goal.into_iter().fold(Question::new(), Question::goal);
            let value = match random.below(16) {
                0 => continue,
                1 => ExactValue::Unknown,
                _ => remote.solve_with(&board, &question, |_| {}).unwrap().value,
            };
            results.push(LeafResult {
                source: String::new(),
                board,
                value,
                nodes: 1,
                time: Duration::ZERO,
            });
        }
        proof.take_in(&results).unwrap();
        proof.prune().unwrap();
        proof = Proof::parse(&proof.to_string(), root).unwrap();
    }
    proof
}

#[test]
fn a_proof_has_the_value_that_the_solver_finds_and_verifies() {
    let tables = tempfile::tempdir().unwrap();
    for (spec, line, weak) in [
        ("konane:5x4", "startpos", false),
        ("konane:4x4+swap", "startpos", false),
        ("connect4:5x4", "startpos", true),
        ("connect3:4x4", "2", false),
        ("kalah:3x3", "startpos", false),
        ("kalah:4x2+swap", "startpos", false),
        ("kalah:4x3+empty-capture", "A", true),
        ("oware", "fen 0-0-1-0-2-1-1-1-0-0-0-0-22-20-S", true),
    ] {
        let root = board(spec, line);
        let question = if weak { Question::new().weak() } else { Question::new() };
        let value = solver(tables.path()).solve_with(&root, &question, |_| {}).unwrap().value;
        let proof = by_jobs(&root, weak, tables.path());
        assert_eq!(proof.value(), value, "{spec}");
        let mut worker = Worker::new(solver(tables.path()), None, &|_| {});
        let shards = "1/3".parse::<Shard>().unwrap().siblings();
        let solved = shards.map(|it| worker.verify(&proof, it, None, &|_| {}).unwrap().solved);
        assert_eq!(solved.sum::<usize>(), proof.solved_leaves(), "{spec}");
    }
}

#[test]
fn no_leaf_can_be_changed_or_dropped_unnoticed() {
    let (tables, root) = (tempfile::tempdir().unwrap(), board("konane:5x6", "startpos"));
    let text = by_jobs(&root, true, tables.path()).to_string();
    let leaves = Vec::from_iter(text.lines().filter(|line| line.contains("; nodes")));
    assert!(leaves.len() > 3);
    for leaf in leaves {
        let flipped = if leaf.contains("win") {
            leaf.replace("win", "loss")
        } else {
            leaf.replace("loss", "win")
        };
        for changed in [flipped.as_str(), ""] {
            assert!(Proof::parse(&text.replace(leaf, changed), &root).is_err(), "{changed}");
        }
    }
}

#[test]
fn a_false_leaf_that_fits_the_tree_is_refuted() {
    let (tables, root) = (tempfile::tempdir().unwrap(), board("kalah:3x3", "startpos"));
    let truth = solver(tables.path()).solve(&root).unwrap().value;
    let ExactValue::Score(score) = truth else { panic!() };
    for (claim, is_true) in [(score, true), (score + 2, false), (score - 2, false)] {
        let text = format!(
            "sowstone proof 1 kalah:3x3 exact nodes 0 seconds 0\nstartpos; {claim}; nodes 9"
        );
        let proof = Proof::parse(&text, &root).unwrap();
        let verified = Worker::new(solver(tables.path()), None, &|_| {}).verify(
            &proof,
            Shard::WHOLE,
            None,
            &|_| {},
        );
        assert_eq!(!matches!(verified, Err(ProofError::Refuted { .. })), is_true);
    }
}

#[test]
fn positions_are_one_node_only_if_they_have_one_future() {
    let identity = |spec, line| board(spec, line).state().identity();
    assert_eq!(identity("connect4", "1 2 3"), identity("connect4", "5 6 7"));
    assert_ne!(identity("connect4", "1 2 3"), identity("connect4", "2 1 3"));
    let [after_moves, set_up] =
        ["fen 1-0-0-0-0-0-1-0-0-0-0-0-23-23-S moves A a", "fen 0-1-0-0-0-0-0-1-0-0-0-0-23-23-S"];
    assert_eq!(board("oware", after_moves).fen(), board("oware", set_up).fen());
    assert_ne!(identity("oware", after_moves), identity("oware", set_up));
}
