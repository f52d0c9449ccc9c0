//! Solving many positions at once, with a solver on each thread.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use sowstone_core::game::PositionLine;
use sowstone_system::capacity;
use sowstone_system::threads::{self, HelperJob};

use crate::{Board, Error, OptionError, Question, Solution, Solver, SolverOptions};

impl Solver {
    /// Answers `question` for each of `lines` in the game of `rules`, and returns the answers in
    /// order. `on_solved` hears how many there are so far, from any thread.
    ///
    /// Each of this solver's threads takes whole positions, and has a transposition table of its own
    /// for the call. That is quicker than sharing the work of one position. If the question's handle
    /// is stopped, the answers end before the first line that was not begun.
    ///
    /// ```
    /// # use sowstone_engine as sowstone;
    /// use sowstone::{Board, Question, Solver};
    ///
    /// let (rules, lines) = (Board::new("connect4")?, ["4453".parse()?, "445566".parse()?]);
    /// let solutions = Solver::default().solve_many(&rules, &lines, &Question::new(), |_| {})?;
    /// assert_eq!(format!("{} {}", solutions[0], solutions[1]), "-2 18");
    /// # Ok::<(), sowstone::Error>(())
    /// ```
    pub fn solve_many(
        &mut self,
        rules: &Board,
        lines: &[PositionLine],
        question: &Question,
        on_solved: impl Fn(usize) + Sync,
    ) -> Result<Vec<Solution>, Error> {
        let count = self.options.threads.min(lines.len()).max(1);
        capacity::afford((count * self.options.hash_megabytes) as u64)
            .map_err(OptionError::from)?;
        let options =
            SolverOptions { threads: self.options.threads / count, ..self.options.clone() };
        let mut solvers = Vec::from_iter(
            (0..count).map(|_| Self { options: options.clone(), ..Self::default() }),
        );
        let answers = Vec::from_iter(lines.iter().map(|_| OnceLock::new()));
        let (next, solved) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = |solver: &mut Self| {
            while !question.stop.is_stopped() {
                let place = next.fetch_add(1, Relaxed);
                let Some(line) = lines.get(place) else { break };
                let board = rules.at(line).map_err(Error::from);
                let answer = board.and_then(|board| solver.solve_with(&board, question, |_| {}));
                if answers[place].get_or_init(|| answer).is_err() {
                    next.store(lines.len(), Relaxed);
                }
                on_solved(solved.fetch_add(1, Relaxed) + 1);
            }
        };
        threads::run_all(solvers.iter_mut().map(|it| Box::new(|| work(it)) as HelperJob).collect());
        let mut warnings = Vec::from_iter(solvers.iter_mut().flat_map(Self::take_warnings));
        warnings.dedup();
        warnings.into_iter().for_each(|warning| self.upkeep.warn(warning));
        answers.into_iter().map_while(OnceLock::into_inner).collect()
    }
}
