use sowstone_core::game::{Board, parse_position_line};

use super::Catalog;

pub(crate) fn board(spec: &str, line: &str) -> Box<dyn Board> {
    let rules = Catalog::default().open(spec).unwrap().board();
    parse_position_line(line).unwrap().board(&*rules).unwrap()
}
