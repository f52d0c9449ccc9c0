//! `proto=line`: a line with the position and its moves goes in, and a move comes out.

use sowstone_engine::Board;
use sowstone_protocol::Dialect;

use super::{Dialogue, Interface, Prompt, Said, UGI, whole_line};

pub(super) const INTERFACE: Interface = Interface {
    answer: "one of the moves that it was sent, alone on a line",
    dialogue: |entrant| Some(Box::new(Line(entrant.dialect()))),
    ..UGI
};

struct Line(Dialect);

impl Dialogue for Line {
    fn prompt(&mut self, Prompt { board, time, .. }: &Prompt) -> String {
        let (fen, moves) = (self.0.write_fen(&board.fen()), self.0.legal_moves(board).join(" "));
        format!("{fen}\t{moves}\t{}\n", time.as_millis())
    }

    fn read(&mut self, line: &str, _: &Board) -> Said {
        whole_line(line)
    }
}
