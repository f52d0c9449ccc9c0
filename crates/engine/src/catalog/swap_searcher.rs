//! Any agent under the pie rule. The base game's search does all the work: a swap is worth the
//! negation of the best move, and an opening is worth the negation of the best answer to it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use sowstone_core::game::{Outcome, SWAP, Side};
use sowstone_core::random::{Random, Seed};
use sowstone_core::{Counters, Info, Limit, Score, Verdict};
use sowstone_search::Signals;
use web_time::Instant;

use super::{Searcher, TextTask, work_so_far};
use crate::Options;
use crate::agent::AgentKind;
use crate::agent::ranking::score_key;

/// While the clock is not running, the openings are searched in rounds that double from this time.
const FIRST_ROUND: Duration = Duration::from_millis(100);

type Found = (Vec<String>, Counters);
type Listener<'a> = &'a mut dyn FnMut(&Info);

pub(super) struct SwapSearcher {
    base: Box<dyn Searcher>,
    /// The agent `random` chooses the swap as often as any other move.
    random: Option<Random>,
}

/// The line that begins with `text` and goes on as `line` does, for the player of `text`.
fn preceded(text: &str, line: &Info, is_same_player: bool) -> Info {
    let (mut line, sign) = (line.clone(), if is_same_player { 1 } else { -1 });
    line.pv.insert(0, text.into());
    line.score = line.score.map(|score| match score {
        Score::Cp(cp) => Score::Cp(sign * cp),
        Score::Mate(plies) => Score::Mate(sign * (plies + plies.signum())),
    });
    line.proven = line.proven.map(|verdict| match verdict {
        Verdict::Win if !is_same_player => Verdict::Loss,
        Verdict::Loss if !is_same_player => Verdict::Win,
        same => same,
    });
    line
}

/// Reports the best of `lines` that the task allows, and returns the very best.
fn report(mut lines: Vec<Info>, task: &TextTask, on_info: Listener) -> Option<Info> {
    lines.retain(|line| task.allows(&line.pv[0]));
    lines.sort_by_key(|line| Reverse(line.score.map(|score| score_key(score, line.proven))));
    lines.truncate(task.lines);
    for (rank, line) in (1..).zip(&mut lines) {
        line.multipv = (task.lines > 1).then_some(rank);
        on_info(line);
    }
    lines.into_iter().next()
}

impl TextTask<'_> {
    fn allows(&self, text: &str) -> bool {
        self.choices.is_none_or(|choices| choices.iter().any(|it| it == text))
    }
}

impl SwapSearcher {
    pub(super) fn new(base: Box<dyn Searcher>, settings: &Options) -> Self {
        let random =
            (settings.agent == AgentKind::Random).then(|| Random::new(settings.seed().derive(0)));
        Self { base, random }
    }

    fn answer_opening(&mut self, task: &TextTask, on_info: Listener) -> Found {
        let moves = task.board.legal_moves().len() - 1;
        let count = task.choices.map_or(moves + 1, <[String]>::len);
        if self.random.as_mut().is_some_and(|random| random.below(count) == 0) {
            return (vec![SWAP.into()], Counters::default());
        }
        // The swap is worth what the best of all moves is, whichever of them are allowed.
        let lines = if count <= moves { moves } else { task.lines.min(moves) };
        let (mut list, mut best) = (Vec::<Info>::new(), None);
        let mut finish = |list: &mut Vec<Info>, on_info: Listener| {
            let swap = list.first().map(|best| preceded(SWAP, best, false));
            // What bounds a move from below bounds the swap from above, which is no news.
            let is_news = |swap: &Info| {
                !swap.lower_bound
                    || swap.score.map(|it| score_key(it, swap.proven)) < Some(((0, 0), 0))
            };
            if let Some(swap) = swap.filter(is_news) {
                best = report([&list[..], &[swap]].concat(), task, on_info);
            }
            list.clear();
        };
        let (pv, counters) =
            self.base.search(&TextTask { choices: None, lines, ..*task }, &mut |info| {
                if info.score.is_none() {
                    return on_info(info);
                }
                if info.multipv == Some(1) {
                    finish(&mut list, on_info);
                }
                list.push(info.clone());
                if list.len() == lines {
                    finish(&mut list, on_info);
                }
            });
        finish(&mut list, on_info);
        match best {
            Some(best) if best.pv[0] == SWAP || !task.allows(&pv[0]) => (best.pv, counters),
            _ if task.allows(&pv[0]) => (pv, counters),
            _ => (vec![SWAP.into()], counters),
        }
    }

    /// Searches the answers to each opening, in equal shares of the limits.
    fn open(&mut self, task: &TextTask, on_info: Listener) -> Found {
        let (started, planned) = (Instant::now(), self.base.planned_time(task));
        let (mut round, mut counters, mut best) = (FIRST_ROUND, Counters::default(), None);
        loop {
            let is_endless = task.signals.elapsed().is_none();
            let time = planned.map(|planned| {
                task.signals.elapsed().map_or(round, |spent| planned.saturating_sub(spent))
            });
            let Some(mut lines) = self.score_openings(task, time, &mut counters) else {
                // This agent gives no scores.
                return self.base.search(task, on_info);
            };
            let is_stopped = task.signals.stop.is_stopped();
            let is_final = is_stopped
                || !is_endless
                || time.is_none()
                || lines.iter().all(|it| it.proven.is_some());
            if !is_stopped || best.is_none() {
                let work = work_so_far(counters.nodes, started.elapsed());
                let depth =
                    lines.iter().filter(|it| it.proven.is_none()).filter_map(|it| it.depth).min();
                let depth = depth.or(lines.iter().filter_map(|it| it.depth).max()).map(|it| it + 1);
                let depth = depth.min(task.limit.depth.map(|it| it.max(1)).or(depth));
                for line in &mut lines {
                    (line.nodes, line.nps, line.time) = (work.nodes, work.nps, work.time);
                    (line.depth, line.seldepth, line.lower_bound) =
                        (depth, line.seldepth.map(|it| it + 1), false);
                }
                best = report(lines, task, on_info);
            }
            if is_final {
                return (best.map(|it| it.pv).unwrap_or_default(), counters);
            }
            round = round.saturating_mul(2);
        }
    }

    fn score_openings(
        &mut self,
        task: &TextTask,
        time: Option<Duration>,
        counters: &mut Counters,
    ) -> Option<Vec<Info>> {
        let children = Vec::from_iter(task.board.children().filter(|(text, _)| task.allows(text)));
        let (started, mut lines, mut by_key) =
            (Instant::now(), Vec::new(), HashMap::<u64, Info>::new());
        let distinct =
            HashSet::<u64>::from_iter(children.iter().map(|(_, it)| it.canonical_key())).len();
        for (text, child) in &children {
            let is_same_player = child.turn() == task.board.turn();
            if let Some(image) = by_key.get(&child.canonical_key()) {
                // A mirror image has the same score, but not the same line.
                let mut line = image.clone();
                line.pv = vec![text.clone()];
                lines.push(line);
                continue;
            }
            let line = match child.result() {
                Some(outcome) => ending(text, outcome, task.board.turn()),
                None => {
                    let mut limit = Limit::default();
                    limit.depth = task.limit.depth.map(|depth| depth.max(2) - 1);
                    limit.nodes = task.limit.nodes.map(|nodes| nodes.div_ceil(distinct as u64));
                    limit.movetime = time.map(|time| {
                        time.saturating_sub(started.elapsed()) / (distinct - by_key.len()) as u32
                    });
                    let signals =
                        &Signals { stop: task.signals.stop.clone(), started: Some(Instant::now()) };
                    let part = TextTask {
                        board: child,
                        choices: None,
                        limit: &limit,
                        signals,
                        overhead: Duration::ZERO,
                        lines: 1,
                        trace: task.trace,
                    };
                    let mut answer = None;
                    *counters += self
                        .search(&part, &mut |info| {
                            answer = info.score.map(|_| info.clone()).or(answer.take())
                        })
                        .1;
                    preceded(text, &answer?, is_same_player)
                }
            };
            by_key.insert(child.canonical_key(), line.clone());
            lines.push(line);
        }
        Some(lines)
    }
}

/// The line of a move that ends the game at once.
fn ending(text: &str, outcome: Outcome, player: Side) -> Info {
    let sign = match outcome {
        Outcome::Win(winner) if winner == player => 1,
        Outcome::Win(_) => -1,
        Outcome::Draw => 0,
    };
    let mut line = Info::default();
    (line.depth, line.seldepth, line.pv) = (Some(0), Some(0), vec![text.into()]);
    line.score = Some(if sign == 0 { Score::Cp(0) } else { Score::Mate(sign) });
    line.proven = Some(Verdict::of_sign(sign));
    line
}

impl Searcher for SwapSearcher {
    fn search(&mut self, task: &TextTask, on_info: Listener) -> Found {
        let board = task.board;
        if board.may_swap() && task.allows(SWAP) {
            return self.answer_opening(task, on_info);
        }
        if board.is_swap_open() && board.turn() == Side::First {
            return self.open(task, on_info);
        }
        // The clocks are the players', and the base game knows only colours.
        let mut limit = *task.limit;
        if board.has_swapped() {
            limit.time.reverse();
            limit.increment.reverse();
        }
        self.base.search(&TextTask { limit: &limit, ..*task }, on_info)
    }

    fn planned_time(&self, task: &TextTask) -> Option<Duration> {
        self.base.planned_time(task)
    }

    fn new_game(&mut self, seed: Seed) {
        self.base.new_game(seed);
        self.random.iter_mut().for_each(|random| *random = Random::new(seed.derive(0)));
    }
}
