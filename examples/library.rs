//! Sowstone as a library: play, search, solve and review a game of Connect Four.
//! docs/library.md walks through it.

use std::thread;
use std::time::Duration;

use sowstone::{Board, Engine, Error, Limit, Question, Request, Solver, StopHandle};

fn main() -> Result<(), Error> {
    let mut board = Board::new("connect4")?;
    board.push("4")?;
    let found = Engine::default().search(&board, Limit::depth(12))?;
    println!("{} {}", found.best, Solver::default().solve(&board)?);

    // The value of each move.
    board.push_all("453")?;
    let question = Question::new().all_moves();
    println!("{}", Solver::default().solve_with(&board, &question, |_| {})?);

    // A search that reports each depth, until another thread stops it.
    let (mut engine, handle) = (Engine::default(), StopHandle::new());
    let request = Request::new(Limit::depth(250)).stop(&handle);
    thread::spawn(move || {
        thread::sleep(Duration::from_millis(200));
        handle.stop();
    });
    engine.search_with(&board, &request, |info| {
        if let (Some(depth), Some(score)) = (info.depth, info.score) {
            println!("depth {depth}: {score:?} {}", info.pv.join(" "));
        }
    })?;

    // Two levels finish the game, and the full engine reviews it.
    let mut players = [Engine::default(), Engine::default()];
    players[0].set_option("Level", "6")?;
    players[1].set_option("Level", "2")?;
    while board.result().is_none() {
        let found = players[board.turn()].search(&board, Limit::nodes(100_000))?;
        board.push(&found.best)?;
    }
    println!("{board}");
    for reviewed in engine.review(&board, Limit::depth(10))? {
        if let (Some(grade), Some(better)) = (reviewed.grade, reviewed.better) {
            println!("move {}, {}: {grade:?}, {better} was better", reviewed.ply, reviewed.played);
        }
    }
    Ok(())
}
