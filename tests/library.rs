//! The public API, as another crate uses it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use sowstone::game::{IllegalMove, LineError, Outcome, Side, Size};
use sowstone::games::{Connect, Konane};
use sowstone::{
    Board, Catalog, Engine, Error, ExactValue, Limit, OptionError, Options, Question, Request,
    Score, Solver, SolverOptions, StopHandle, TermScore, Verdict,
};

fn board(spec: &str, moves: &str) -> Board {
    let mut board = Board::new(spec).unwrap();
    board.push_all(moves).unwrap();
    board
}

#[test]
fn every_move_can_be_taken_back_in_every_game() {
    for spec in Catalog::default().names() {
        let (mut board, mut earlier) = (board(spec, ""), Vec::new());
        while let Some(legal) = board.legal_moves().pop() {
            earlier.push((legal.clone(), board.fen(), board.legal_moves()));
            board.push(&legal).unwrap();
        }
        assert_eq!(board.push("1"), Err(IllegalMove::GameOver));
        assert_eq!(board.at(&board.line()).unwrap().result(), board.result());
        while let Some(played) = board.pop() {
            assert_eq!(Some((played, board.fen(), board.legal_moves())), earlier.pop());
        }
        assert!(earlier.is_empty() && board.fen() == board.at_start().fen());
    }
}

#[test]
fn taking_back_a_repetition_reopens_the_game() {
    let line = "fen 1-0-0-0-0-0-1-0-0-0-0-0-35-35-S moves AaBbCcDdEeFf";
    let mut board = board("bohnenspiel", "").at(&line.parse().unwrap()).unwrap();
    assert_eq!((board.has_repeated(), board.result()), (true, Some(Outcome::Draw)));
    assert_eq!((board.pop().as_deref(), board.result()), (Some("f"), None));
    board.push("f").unwrap();
    assert!(board.has_repeated());
}

#[test]
fn errors_say_what_went_wrong_by_their_type() {
    assert!(matches!(Board::new("chess"), Err(Error::UnknownGame { .. })));
    let refused = board("connect4", "").push_all("44444441");
    assert!(matches!(
        refused,
        Err(LineError::Move { place: 7, cause: IllegalMove::ColumnFull, .. })
    ));

    let (start, mut engine) = (board("connect4", ""), Engine::default());
    assert!(matches!(
        engine.set_option("Lvl", "1"),
        Err(Error::Option(OptionError::Unknown { .. }))
    ));
    assert!(matches!(
        engine.set_option("Hash", "0"),
        Err(Error::Option(OptionError::BadValue { .. }))
    ));
    assert!(matches!(engine.search(&start, Limit::depth(251)), Err(Error::TooDeep)));
    assert!(matches!(
        engine.search(&board("connect4", "1212121"), Limit::depth(1)),
        Err(Error::GameOver)
    ));
    let shallow = Request::new(Limit::depth(1));
    let illegal = engine.search_with(&start, &shallow.clone().moves("8"), |_| {});
    assert!(matches!(illegal, Err(Error::SearchMoves(_))));
    assert!(matches!(
        engine.search_with(&start, &shallow.trace(|_| {}), |_| {}),
        Err(Error::NoTrace)
    ));
    engine.set_option("Agent", "alphabeta").unwrap();
    assert!(matches!(engine.analyse(&start, Limit::depth(2)), Err(Error::NoAnalysis)));

    let mut options = SolverOptions::default();
    options.threads = 0;
    assert!(matches!(Solver::new(options), Err(OptionError::BadValue { .. })));
    assert!(Konane::<u64>::new(Size { width: 9, height: 8 }).is_err());
    assert!(Connect::<u64>::new(Size { width: 9, height: 7 }, 4).is_err());
}

#[test]
fn an_option_of_another_game_is_refused_until_that_is_acknowledged() {
    let (oware, mut engine) = (board("oware", ""), Engine::default());
    engine.set_option("Eval", "hendrick").unwrap();
    for _ in 0..2 {
        let refused = engine.search(&oware, Limit::depth(1));
        assert!(matches!(refused, Err(Error::Option(OptionError::Misfit(_)))));
    }
    assert_eq!(engine.take_misfits().len(), 1);
    assert!(engine.search(&oware, Limit::depth(1)).is_ok());
    let terms = engine.evaluate(&board("konane:6x6", "c4 d4")).unwrap().unwrap();
    assert_eq!((terms[0].name.as_str(), TermScore::total(&terms)), ("moves-in-play", 21));
}

#[test]
fn one_engine_serves_any_game_as_a_new_one_would() {
    let mut engine = Engine::default();
    for spec in ["konane", "konane:6x6", "connect4:9x7", "kalah", "konane"] {
        let (board, limit) = (board(spec, ""), Limit::depth(6));
        let fresh = Engine::default().search(&board, limit).unwrap();
        assert_eq!(engine.search(&board, limit).unwrap(), fresh);
        engine.new_game();
        assert_eq!(engine.search(&board, limit).unwrap(), fresh);
    }
}

#[test]
fn a_result_has_what_the_last_report_said() {
    let (board, mut last) = (board("connect4:9x7", "4455"), None);
    let request = Request::new(Limit::depth(5));
    let found = Engine::default().search_with(&board, &request, |info| last = Some(info.clone()));
    let (found, last) = (found.unwrap(), last.unwrap());
    assert_eq!((found.score, found.proven), (Some(Score::Mate(3)), Some(Verdict::Win)));
    assert_eq!((&found.pv, found.depth), (&last.pv, last.depth));
    assert_eq!((&found.best, Some(found.counters.nodes)), (&last.pv[0], last.nodes));
}

#[test]
fn a_trace_shows_every_node() {
    let (mut options, nodes) = (Options::default(), Arc::new(AtomicU64::new(0)));
    options.set("Agent", "minimax").unwrap();
    let counted = nodes.clone();
    let request = Request::new(Limit::depth(2)).moves("1 2").trace(move |_| {
        counted.fetch_add(1, Ordering::Relaxed);
    });
    Engine::new(options).search_with(&board("connect4", ""), &request, |_| {}).unwrap();
    assert_eq!(nodes.load(Ordering::Relaxed), 2 + 2 * 7);
}

#[test]
fn another_thread_stops_a_search_an_analysis_a_review_and_a_solver() {
    let game = board("konane:10x10", "e6 f6");
    /// Runs `work`, which would never end by itself, and stops it once it has reported.
    fn stopped<T>(work: impl FnOnce(&StopHandle, &mpsc::Sender<()>) -> T) -> T {
        let (handle, (reported, reports)) = (StopHandle::new(), mpsc::channel());
        let remote = handle.clone();
        thread::spawn(move || reports.recv().map(|()| remote.stop()));
        work(&handle, &reported)
    }
    let endless = |handle: &StopHandle| Request::new(Limit::depth(250)).stop(handle);
    let mut engine = Engine::default();

    let found = stopped(|it, news| engine.search_with(&game, &endless(it), |_| _ = news.send(())));
    assert!(game.legal_moves().contains(&found.unwrap().best));
    let found = stopped(|it, news| engine.analyse_with(&game, &endless(it), |_| _ = news.send(())));
    assert_eq!(found.unwrap().scores.len(), game.legal_moves().len());
    let found = stopped(|it, news| {
        news.send(()).unwrap();
        engine.review_with(&game, &endless(it), |_| {})
    });
    assert_eq!(found.unwrap(), []);
    let found = stopped(|it, news| {
        Solver::default().solve_with(&game, &Question::new().stop(it), |_| _ = news.send(()))
    });
    assert_eq!(found.unwrap().value, ExactValue::Unknown);
}

#[test]
fn one_solver_serves_any_game_and_prints_as_the_command_does() {
    let mut solver = Solver::default();
    let mut print = |board, question: Question| {
        solver.solve_with(&board, &question, |_| {}).unwrap().to_string()
    };
    assert_eq!(print(board("connect4", "4"), Question::new()), "-1");
    assert_eq!(
        print(board("connect3:3x3", ""), Question::new().weak().all_moves()),
        "draw 1:draw 2:draw 3:draw"
    );
    assert_eq!(print(board("konane", ""), Question::new().time_limit(Duration::ZERO)), "unknown");
}

#[test]
fn a_review_comes_in_the_order_of_the_game() {
    let (game, mut heard) = (board("kalah", "C F"), Vec::new());
    let request = Request::new(Limit::depth(2));
    let review = Engine::default().review_with(&game, &request, |it| heard.push(it.ply)).unwrap();
    let plies = Vec::from_iter(review.iter().map(|it| (it.ply, it.side, it.played.as_str())));
    assert_eq!((plies, heard), (vec![(1, Side::First, "C"), (2, Side::First, "F")], vec![2, 1]));
}

#[test]
fn the_three_types_can_move_between_threads() {
    fn sent<T: Send + 'static>(value: T) -> T {
        thread::spawn(|| value).join().unwrap()
    }
    let (board, mut engine, mut solver) =
        sent((board("konane:4x4", ""), Engine::default(), Solver::default()));
    assert!(engine.search(&board, Limit::depth(1)).is_ok() && solver.solve(&board).is_ok());
}
