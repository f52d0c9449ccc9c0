//! `best`: it asks the solver first, and lets the tuned search choose among the moves that are
//! left.

use std::io;

use sowstone_core::game::{Game, Outcome};
use sowstone_core::random::Seed;
use sowstone_core::{Limit, Score, Verdict};
use sowstone_games::GameComponents;
use sowstone_search::eval::Evaluator;
use sowstone_search::solve::{Bounds, Effort, GameSolver, MoveBounds, NoSolver, Resources};
use sowstone_search::tuned::TunedSearch;
use sowstone_search::{
    BestLine, LineCallback, ScoredLine, SearchHints, Task, TimeManager, Upkeep, movetime,
};

use super::Agent;
use super::ranking::rank;
use crate::Options;

/// The solver gets `Hash` divided by this. It needs little, as it stores only large subtrees there.
const SOLVER_SHARE: usize = 4;
const RUNG_BYTES: usize = 1 << 20;
/// Once the solver has decided the move, a search to this depth supplies the PV to report.
const SHOW_DEPTH: u64 = 12;

pub(super) struct Best<G: Game, E> {
    searcher: TunedSearch,
    solver: Box<dyn GameSolver<G>>,
    evaluation: E,
    node_limit: Option<u64>,
}

/// With a `node_limit` of its own it is a rung of the ladder, which only searches.
pub(super) fn create<G: SearchHints>(
    game: &G,
    evaluation: impl Evaluator<G>,
    components: &GameComponents<G>,
    node_limit: Option<u64>,
    settings: &Options,
    upkeep: &Upkeep,
) -> io::Result<Box<dyn Agent<G>>> {
    let (bytes, threads) = (settings.hash_bytes(), settings.threads);
    let tables = settings.tables.clone();
    let resources = Resources {
        bytes: bytes / SOLVER_SHARE,
        threads,
        book: true,
        tables,
        plays: true,
        plain: false,
        upkeep: upkeep.clone(),
    };
    let solver = match node_limit.is_some() || settings.lab.searches_only {
        true => Box::new(NoSolver),
        false => (components.new_solver)(game, &resources)?,
    };
    let taken = if solver.needs_memory_in_play() { resources.bytes } else { 0 };
    // A rung may share the player with another, and has a strength that must not depend on options.
    let (bytes, threads) = node_limit.map_or((bytes - taken, threads), |_| (RUNG_BYTES, 1));
    let mut searcher = TunedSearch::new::<G>(bytes, threads, upkeep)?;
    searcher.parameters = settings.lab.parameters.unwrap_or(components.search);
    Ok(Box::new(Best { searcher, solver, evaluation, node_limit }))
}

impl<G: SearchHints, E: Evaluator<G>> Agent<G> for Best<G, E> {
    fn choose(&mut self, task: &Task<G>, listener: LineCallback<G::Move>) -> BestLine<G::Move> {
        let time = TimeManager::new(task);
        let tablebase = self.solver.tablebase(time.is_deterministic());
        let (options, solver_nodes) = consult(&mut *self.solver, task, &time);
        let known = |legal| options.bounds_of(legal);
        let choices = options.shortlist(task.lines);
        let is_settled = task.lines == 1
            && (choices.len() < task.choices.len() && choices.len() == 1
                || options.best().lower > 0)
            && verdict(options.best()).is_some();
        let hurries = is_settled && !time.is_deterministic() && task.signals.elapsed().is_some();
        let mut limits =
            if hurries { task.limits.and(Limit::depth(SHOW_DEPTH)) } else { *task.limits };
        limits.nodes = limits.nodes.map(|nodes| nodes.saturating_sub(solver_nodes));
        limits =
            self.node_limit.map_or(limits, |it| limits.and(Limit::nodes(it * task.lines as u64)));
        limits.movetime = movetime(task);
        // The search alone might leave out a move that the solver has put ahead of the others.
        let is_mixed =
            choices.iter().any(|&it| options.standing(it) != options.standing(choices[0]));
        let lines = if is_mixed { choices.len() } else { task.lines };
        let rest = Task { choices: &choices, limits: &limits, lines, ..*task };
        let (solver, mut leader) = (&*self.solver, None);
        let mut amend = |found: &[ScoredLine<G::Move>], nodes| {
            let mut found = found.to_vec();
            // A list is replaced only whole, so that it stays in order.
            found.retain(|line| line.complete || task.lines == 1 || leader.is_none());
            for line in &mut found {
                let bounds = known(line.moves[0]);
                line.verdict = verdict(bounds).or(line.verdict);
                line.score = proven_score(solver, task, bounds, line.score).unwrap_or(line.score);
            }
            rank(&mut found, |legal| options.standing(legal));
            found.truncate(task.lines);
            if let Some(first) = found.first().filter(|first| first.complete) {
                leader = Some(first.moves.clone());
            }
            listener(&found, solver_nodes + nodes);
        };
        let mut decision =
            self.searcher.search(&rest, &self.evaluation, tablebase.as_deref(), &mut amend);
        let best = options.shortlist(1);
        match leader.filter(|_| task.lines > 1) {
            Some(line) => decision.line = line,
            None if best.contains(&decision.line[0]) => {}
            None => decision.line = best[..1].to_vec(),
        }
        decision.counters.nodes += solver_nodes;
        decision
    }

    fn new_game(&mut self, _: Seed) {
        self.searcher.forget();
        self.solver.forget();
    }
}

/// Runs the solver within its share of the limits. Returns each root move's bounds, and the nodes
/// used.
fn consult<'a, G: SearchHints>(
    solver: &mut dyn GameSolver<G>,
    task: &Task<'a, G>,
    time: &TimeManager,
) -> (MoveBounds<'a, G>, u64) {
    let state = task.state;
    let mut options = MoveBounds::new(state, task.choices);
    let won = Some(Outcome::Win(state.side_to_move()));
    let mut trial = state.clone();
    let wins = |&legal: &G::Move| trial.after(legal, |next| next.outcome() == won);
    if task.lines == 1 && task.choices.iter().any(wins) {
        return (options, 0);
    }
    let stored = solver.look_up(state).filter(|(legal, _)| task.choices.contains(legal));
    if let Some((legal, bounds)) = stored {
        options.favour(legal, bounds);
        if task.lines == 1 {
            return (options, 0);
        }
    }
    let share = time.solver_share();
    let in_reach =
        share.expected_nodes().is_some_and(|nodes| solver.is_in_reach(state.position(), nodes));
    if !in_reach && stored.is_none() {
        return (options, 0);
    }
    // If the position is too hard to solve, allow lookups but no search.
    let must_stop = |nodes| !in_reach || share.is_spent(nodes);
    let effort = Effort::new(&must_stop);
    let windows = &[Bounds::SIGN, Bounds::ANY][..=usize::from(solver.is_graded())];
    if stored.is_none() && task.choices.len() == state.moves().len() {
        windows.iter().for_each(|&window| options.solve_best(solver, window, &effort));
    }
    let one_will_do = task.lines == 1 && task.choices.len() == state.moves().len();
    if !one_will_do {
        windows.iter().for_each(|&window| options.solve_all(solver, window, &effort));
    } else if options.best().exact() == Some(0) {
        // Find all drawing moves, so that the search can pick the one that is hardest to answer.
        options.solve_all(solver, Bounds::SIGN, &effort);
    }
    (options, effort.nodes())
}

fn verdict(bounds: Bounds) -> Option<Verdict> {
    bounds.clamped_to(Bounds::SIGN).exact().map(Verdict::of_sign)
}

/// The score to report for a solved move: a mate distance or a draw. `None` keeps the search's.
fn proven_score<G: Game>(
    solver: &dyn GameSolver<G>,
    task: &Task<G>,
    bounds: Bounds,
    searched: Score,
) -> Option<Score> {
    // In a list, a bound on the distance ranks a move better than an estimate does.
    let bound = match searched {
        Score::Cp(_) if task.lines > 1 && bounds.lower > 0 => Some(bounds.lower),
        Score::Cp(_) if task.lines > 1 && bounds.upper < 0 => Some(bounds.upper),
        _ => None,
    };
    let score = bounds.exact().or(bound)?;
    let plies = solver.plies_to_end(task.state.position(), score);
    plies
        .map(|plies| Score::Mate(score.signum() * plies as i32))
        .or((score == 0).then_some(Score::Cp(0)))
}
