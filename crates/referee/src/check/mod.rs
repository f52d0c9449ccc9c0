//! Tests one engine's protocol, rules and search, and tells its author what to fix.

mod examinee;
mod exchange;
mod hints;
mod kinds;
mod manners;
mod positions;
mod result;
mod rules;
mod search;
mod wins;

use std::io;
use std::sync::OnceLock;

use sowstone_engine::Board;

use self::examinee::Examinee;
use self::exchange::Exchange;
use self::positions::Samples;
pub use self::result::{CheckResult, Problem, Topic};
use self::search::SearchCases;
use self::wins::OnlyWin;
use super::bots::Protocol;
use super::entrant::Restart;
use super::game_loop::GameInProgress;
use super::openings::{OpeningSource, Openings};
use super::player::{Fault, Player};
use super::process::{Launcher, Transcript};
use super::record::Reason;
use super::{EnginePlayer, Entrant, Plan, PlayerLimit, SetupError};

const LEGAL_MOVE: &str = "a legal move, in time";

/// The positions of the tests. They are found once, however many engines are tested.
pub struct CheckSuite {
    rules: Board,
    samples: OnceLock<Samples>,
    wins: OnceLock<Vec<OnlyWin>>,
    search: Option<SearchCases>,
}

impl CheckSuite {
    /// With an evaluation, the engine's search is tested too.
    pub fn new(rules: &Board, evaluation: Option<&str>) -> Result<Self, SetupError> {
        let search = evaluation.map(|name| SearchCases::new(rules, name)).transpose();
        let search = search.map_err(|cause| format!("--search: {cause}"))?;
        Ok(Self {
            rules: rules.at_start(),
            samples: OnceLock::new(),
            wins: OnceLock::new(),
            search,
        })
    }

    /// Refuses an engine on which these tests cannot be run.
    pub fn admit(&self, entrant: &Entrant) -> Result<(), SetupError> {
        let takes_depth = entrant.proto.flavor().is_some() || entrant.proto == Protocol::Swarthmore;
        match self.search.is_some() && !takes_depth {
            true => Err(format!(
                "--search has to give the bot a depth, which proto={} cannot",
                entrant.proto
            )
            .into()),
            false => Ok(()),
        }
    }

    /// Tests `entrant` under the margin and the timeout of `plan`, and reports each test as it ends.
    pub fn run(
        &self,
        plan: &Plan,
        entrant: &Entrant,
        report: &mut dyn FnMut(CheckResult) -> io::Result<()>,
    ) -> io::Result<()> {
        let exchange = Exchange::default();
        let launcher = Launcher::new(Some(Transcript::new(exchange.clone())))?;
        let entrant = &Entrant { name: "engine".into(), ..entrant.clone() };
        let limit = entrant.limit.or(entrant.default_limit());
        let mut checker = Checker {
            suite: self,
            plan,
            entrant,
            limit,
            launcher: &launcher,
            exchange,
            report,
            has_hung: false,
            has_wrong_rules: false,
        };
        if checker.build()? && checker.start()? {
            checker.moves()?;
            checker.rules()?;
            checker.timing()?;
            checker.manners()?;
            checker.search()?;
        }
        launcher.breakdown().map_or(Ok(()), Err)
    }

    fn samples(&self) -> &Samples {
        self.samples.get_or_init(|| Samples::new(&self.rules))
    }
}

/// What a test can find, short of a pass.
enum Finding {
    /// The engine has done what would lose it a game.
    Fault(Fault),
    Problem(Problem),
    /// This is worth saying, but a right engine may do it.
    Note(Problem),
    /// A note on work that the engine does not show, which costs this share of its topic's points.
    Unshown(Problem, f64),
    /// The test does not apply, and is not reported.
    Inapplicable,
}

impl From<Fault> for Finding {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

struct Checker<'a> {
    suite: &'a CheckSuite,
    plan: &'a Plan,
    entrant: &'a Entrant,
    limit: PlayerLimit,
    launcher: &'a Launcher,
    exchange: Exchange,
    report: &'a mut dyn FnMut(CheckResult) -> io::Result<()>,
    /// Whether it has failed to give a move at all. Tests that would only wait for it again are then
    /// left out.
    has_hung: bool,
    has_wrong_rules: bool,
}

impl Checker<'_> {
    fn speaks_protocol(&self) -> bool {
        self.entrant.proto.flavor().is_some()
    }

    fn takes_positions(&self) -> bool {
        !self.entrant.needs_whole_game(&self.plan.game)
    }

    fn build(&mut self) -> io::Result<bool> {
        let Some(built) = self.launcher.build(self.entrant).transpose() else { return Ok(true) };
        let (test, problem) = match built {
            Ok(remarks) => (format!("build; {}", remarks.join("; ")), None),
            Err(error) => {
                let evidence =
                    Vec::from_iter(error.output.iter().flat_map(|it| it.lines()).map(String::from));
                (
                    "build".into(),
                    Some(Problem {
                        evidence,
                        ..Problem::new("a program", format!("it {}", error.deed))
                    }),
                )
            }
        };
        let passed = problem.is_none();
        (self.report)(CheckResult {
            test,
            topic: Topic::Start,
            required: true,
            cost: 0.0,
            problem,
        })?;
        Ok(passed)
    }

    fn start(&mut self) -> io::Result<bool> {
        let (test, expected) = match self.speaks_protocol() {
            true => ("handshake", "ugiok after ugi (uciok after uci), and readyok after isready"),
            false => ("start", "the program runs and reads its input"),
        };
        let rules = &self.suite.rules;
        self.test(Topic::Start, test, expected, |it| Ok(it.player.start(rules)?))
    }

    fn opening(&self, round: u64) -> Board {
        let rules = &self.suite.rules;
        let line = Openings::new(&OpeningSource::Auto, rules, self.plan.seed).for_round(round);
        rules.at(&line).unwrap_or_else(|_| rules.clone())
    }

    fn moves(&mut self) -> io::Result<()> {
        let (suite, limit) = (self.suite, self.limit);
        if self.entrant.proto.interface().follows_moves {
            self.test(Topic::Rules, "legal moves in games", LEGAL_MOVE, |it| {
                Ok(it.play_games(&suite.rules, limit)?)
            })?;
        }
        if !self.takes_positions() {
            return Ok(());
        }
        let mut boards = positions::on_the_way(&self.opening(0));
        boards.extend((1..5).map(|round| self.opening(round)));
        self.test_moves(Topic::Rules, "legal moves in openings", &boards, limit)?;
        // A bot that is given each board has no last move to get wrong.
        let replays = self.speaks_protocol() || self.entrant.proto == Protocol::Mcgill;
        let rare = suite.samples().rare.iter();
        for (kind, boards) in rare.filter(|(kind, _)| replays || !kind.starts_with("the last move"))
        {
            self.test_moves(Topic::Rules, &format!("legal moves when {kind}"), boards, limit)?;
        }
        if self.speaks_protocol() {
            let board = suite.rules.at_fen(&self.opening(0).fen()).map_err(io::Error::other)?;
            self.test_moves(
                Topic::Optional,
                "position fen, which opening files may need",
                &[board],
                limit,
            )?;
        }
        Ok(())
    }

    /// Compares the engine's rules with ours if it answers queries, and else watches what it plays.
    fn rules(&mut self) -> io::Result<()> {
        let (suite, limit, mut is_settled) =
            (self.suite, self.limit, self.entrant.proto == Protocol::Line);
        if self.speaks_protocol() {
            self.test(Topic::Rules, "its rules, by query", "the answers of our rules", |it| {
                let compared = rules::compare(it, &suite.rules, suite.samples());
                is_settled = !matches!(compared, Err(Finding::Inapplicable));
                compared
            })?;
        }
        if !is_settled && self.takes_positions() && !self.has_hung {
            self.test(Topic::Rules, "the only winning move, of every kind", LEGAL_MOVE, |it| {
                wins::compare(it, suite.wins.get_or_init(|| wins::find(&suite.rules)), limit)
            })?;
        }
        Ok(())
    }

    /// Tests a few time controls. An engine with a limit of its own has been timed under that.
    fn timing(&mut self) -> io::Result<()> {
        if self.entrant.limit != PlayerLimit::NONE || !self.entrant.proto.interface().tells_time {
            return Ok(());
        }
        let clock = |control: &str| PlayerLimit { tc: control.parse().ok(), ..PlayerLimit::NONE };
        for limit in [PlayerLimit::movetime(20), clock("5+0.05"), clock("0.1+1")] {
            self.test_moves(
                Topic::Protocol,
                &format!("timing at {limit}"),
                &[self.opening(1)],
                limit,
            )?;
        }
        Ok(())
    }

    fn manners(&mut self) -> io::Result<()> {
        let (start, limit) = (&self.suite.rules, self.limit);
        if self.entrant.restart != Restart::Move && !self.has_hung {
            self.test(
                Topic::Protocol,
                "one answer for each question",
                "silence after the move",
                |it| {
                    let game = GameInProgress::new(start.clone(), [limit; 2], it.plan.timeout());
                    game.with_first_moves([it.entrant.first_move(); 2])
                        .take_turn(|turn| it.player.choose_observed(turn, None))?;
                    Ok(manners::expect_silence(&mut it.player, start)?)
                },
            )?;
        }
        if self.speaks_protocol() {
            let expected = "bestmove within 2 s of stop, and then readyok";
            self.test(Topic::Protocol, "stop", expected, |it| {
                Ok(manners::stop(&mut it.player, start)?)
            })?;
            let expected = "the process exits within 2 s of quit";
            self.test(Topic::Protocol, "quit", expected, |it| Ok(manners::quit(&mut it.player)?))?;
        }
        Ok(())
    }

    fn search(&mut self) -> io::Result<()> {
        let Some(cases) = &self.suite.search else { return Ok(()) };
        let (mut answers, has_wrong_rules) = (Vec::new(), self.has_wrong_rules);
        let is_right = self.test(
            Topic::Search,
            "its search: moves and scores",
            "a legal move for each go depth",
            |it| match cases.compare_values(it, &mut answers) {
                Err(Finding::Problem(problem)) if has_wrong_rules => Err(Finding::Problem(
                    problem.hinting("mend the rules first, since the search depends on them"),
                )),
                compared => compared,
            },
        )?;
        // A class of Swarthmore's has no way to give counters.
        if is_right && self.speaks_protocol() {
            self.test(Topic::Search, "its search: pruning and counters", "", |_| {
                cases.compare_counters(&answers)
            })?;
        }
        Ok(())
    }

    fn test_moves(
        &mut self,
        topic: Topic,
        test: &str,
        boards: &[Board],
        limit: PlayerLimit,
    ) -> io::Result<()> {
        if self.has_hung && topic != Topic::Protocol {
            return Ok(());
        }
        let ask_all = |it: &mut Examinee| {
            Ok(boards.iter().try_for_each(|board| it.ask(board, limit).map(drop))?)
        };
        self.test(topic, test, LEGAL_MOVE, ask_all).map(drop)
    }

    /// Runs one test on a fresh process, and tells whether it has not failed.
    fn test(
        &mut self,
        topic: Topic,
        test: &str,
        expected: &str,
        steps: impl FnOnce(&mut Examinee) -> Result<(), Finding>,
    ) -> io::Result<bool> {
        let Self { plan, entrant, .. } = *self;
        let player = EnginePlayer::new(plan, entrant, self.launcher);
        let mut examinee =
            Examinee { player, plan, entrant, exchange: self.exchange.clone(), asked: None };
        self.exchange.take();
        let finding = steps(&mut examinee).err();
        let required = topic != Topic::Optional
            && !matches!(finding, Some(Finding::Note(_) | Finding::Unshown(..)));
        let cost = if let Some(Finding::Unshown(_, cost)) = finding { cost } else { 0.0 };
        let problem = match finding {
            None => None,
            Some(Finding::Inapplicable) => return Ok(true),
            Some(
                Finding::Problem(problem) | Finding::Note(problem) | Finding::Unshown(problem, _),
            ) => Some(problem),
            Some(Finding::Fault(fault)) => {
                self.has_hung |= required
                    && matches!(fault.reason, Reason::Time | Reason::Stall)
                    && fault.deed.starts_with("gave no");
                Some(hints::explain(&mut examinee, &self.suite.rules, &fault, expected))
            }
        };
        examinee.player.forfeit();
        let passed = problem.is_none() || !required;
        self.has_wrong_rules |= topic == Topic::Rules && !passed;
        (self.report)(CheckResult { test: test.into(), topic, required, cost, problem })?;
        Ok(passed)
    }
}
