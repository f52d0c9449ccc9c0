//! The answers that are meant for a person: `help`, `d` and `eval`.

use std::fmt::Write;

use sowstone_core::game::{Outcome, Side, Stores};
use sowstone_core::text::decimals;
use sowstone_engine::Board;

use sowstone_search::eval::TermScore;

pub(super) const HELP: &str = "\
uci, ugi                              name the engine and list its options
isready                               answer readyok
setoption name N value V              set an option, such as Game, Agent or Hash
ucinewgame, uginewgame                forget the last game
position startpos|fen F [moves ...]   set the position
moves ...                             play on from the position
go [depth N] [nodes N] [movetime MS]  search until a limit is hit; with none, for one second
   [wtime|btime|winc|binc MS]         clocks; p1time, p2time, p1inc and p2inc mean the same
   [movestogo N] [searchmoves ...]    moves to the next time control; moves to choose among
go depth N trace                      show each node of minimax or alphabeta
go infinite, go ponder ...            search until stop or ponderhit
go perft N                            count the move sequences of N plies
stop, ponderhit, quit                 end the search; start its clock; leave
debug on|off                          say what each go is about to search
query p1turn|gameover|result          ask whose turn it is, and how the game ended
query moves|fen                       ask for the legal moves, or the position
info                                  show the game, the agent, the position and the counters
d, eval, help                         show the board, its evaluation, or this text";

pub(super) fn board(board: &Board) -> String {
    format!("{}\nfen {}\n{}", board, board.fen(), status(board))
}

pub(super) fn evaluation(board: &Board, items: Option<Vec<TermScore>>) -> String {
    let Some(items) = items else { return status(board) };
    let mut table = format!("{:<24}{:>7}{:>8}{:>8}\n", "term", "amount", "weight", "cp");
    for TermScore { name, amount, weight, cp, .. } in &items {
        let [amount, weight, cp] = [amount, weight, cp].map(|&number| decimals(number, 3));
        let _ = writeln!(table, "{name:<24}{amount:>7} {weight:>7} {cp:>7}");
    }
    let total = TermScore::total(&items);
    table + &format!("{:<39}{total:>8}", "total for the side to move")
}

fn status(board: &Board) -> String {
    let player = |side: Side| ["the first player", "the second player"][side];
    let result = match board.result() {
        None => return format!("{} is to move", player(board.turn())),
        Some(Outcome::Win(side)) => format!("{} has won", player(side)),
        Some(Outcome::Draw) => "the game is drawn".into(),
    };
    match board.stores() {
        Some(Stores([first, second])) => format!("{result}, {first}-{second}"),
        None => result,
    }
}
