//! `proto=boardfile`: a Konane program that is given a file with the board, and its colour.

use std::path::Path;
use std::{fs, io};

use sowstone_engine::Board;
use tempfile::NamedTempFile;

use super::{COURSE, Dialogue, Interface, Prompt, Said, rows};

pub(super) const INTERFACE: Interface = Interface {
    games: "konane:8x8",
    fits: |spec| spec.trim_end_matches("+any-opening") == "konane:8x8",
    follows_moves: true,
    moves_at_launch: true,
    is_unbuffered: true,
    answer: "a line such as D5 or D3-D5",
    dialogue: |_| Some(Box::new(BoardFile { file: None, has_moved: false })),
    ..COURSE
};

struct BoardFile {
    file: Option<NamedTempFile>,
    has_moved: bool,
}

fn write(file: &NamedTempFile, board: &Board) -> io::Result<()> {
    fs::write(file, rows(board, ['O', 'B', 'W']).join("\n") + "\n")
}

impl Dialogue for BoardFile {
    fn launch_file(&mut self, board: &Board) -> io::Result<Option<(&Path, Vec<String>)>> {
        let file = self.file.insert(NamedTempFile::with_suffix(".txt")?);
        write(file, board)?;
        Ok(Some((file.path(), vec![["B", "W"][board.turn()].into()])))
    }

    fn prompt(&mut self, Prompt { board, .. }: &Prompt) -> String {
        let is_later = std::mem::replace(&mut self.has_moved, true);
        let Some(reply) = board.moves().last().filter(|_| is_later) else { return String::new() };
        // The course's driver keeps the file up to date, so a bot may read it again.
        if let Some(Err(error)) = self.file.as_ref().map(|file| write(file, board)) {
            log::warn!("cannot update a bot's board file: {error}");
        }
        match reply.to_uppercase().split_at_checked(2) {
            Some((from, to)) if !to.is_empty() => format!("{from}-{to}\n"),
            _ => reply.to_uppercase() + "\n",
        }
    }

    fn read(&mut self, line: &str, _: &Board) -> Said {
        let is_square = |it: &&str| matches!(it.as_bytes(), [b'a'..=b'z', b'0'..=b'9']);
        let line = line.to_lowercase();
        let mut squares = Vec::from_iter(line.split('-').map(str::trim));
        // Some bots write a removal as a move that stays on its square.
        squares.dedup();
        match squares.iter().all(is_square) {
            true => Said::Move(squares.join("-")),
            false => Said::Noise,
        }
    }
}
