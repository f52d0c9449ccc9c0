//! Opening books: positions with their best few moves, as deep searches have scored them.
//!
//! A file is the line `sowstone book 1 SPEC`, and then for each position the moves that lead to it,
//! `=`, and its moves as `MOVE:CP`, the best first.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;

use sowstone_core::game::PositionLine;
use sowstone_core::random::Random;
use sowstone_core::text::{content, quote, quote_path};
use sowstone_system::files::read_text;

use crate::proof::Proof;
use crate::{Board, OptionError};

const HEADING: [&str; 2] = ["sowstone", "book"];
const FORMAT: &str = "1";

/// Book moves within this many cp of the best are played as often as the best.
pub const NEAR_EQUAL: i32 = 30;

/// One book position with its scored moves. They are legal, and there is one at least.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Page {
    pub line: Vec<String>,
    pub moves: Vec<(String, i32)>,
}

impl Page {
    pub fn best(&self) -> i32 {
        self.moves.iter().map(|&(_, cp)| cp).max().unwrap_or_default()
    }

    /// The position of a page whose line begins at `root`, after one more move if one is given.
    pub fn board(&self, root: &Board, next: Option<&str>) -> Option<Board> {
        let mut board = root.clone();
        let mut moves = self.line.iter().map(String::as_str).chain(next);
        moves.all(|text| board.push(text).is_ok()).then_some(board)
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Book {
    spec: String,
    /// Where the pages' lines begin. Only a book that is made from a proof has another start.
    start: PositionLine,
    pub pages: Vec<Page>,
    /// Maps a [`Board::canonical_key`] to its index in `pages`.
    index: HashMap<u64, usize>,
}

impl Book {
    pub fn new(rules: &Board) -> Self {
        Self::beginning_at(&rules.at_start())
    }

    pub(crate) fn beginning_at(root: &Board) -> Self {
        Self { spec: root.spec(), start: root.line(), pages: Vec::new(), index: HashMap::new() }
    }

    /// Reads a book file, or makes a book of a finished proof.
    pub(crate) fn open(path: &Path, rules: &Board) -> Result<Self, OptionError> {
        Self::read_with(path, |text| match Proof::spec_in(text) {
            Some(_) => {
                Proof::parse(text, rules).and_then(|it| it.book()).map_err(|it| it.to_string())
            }
            None => Self::parse(text, rules),
        })
    }

    pub(crate) fn is_for(&self, spec: &str) -> bool {
        self.spec == spec
    }

    pub(crate) fn built_in(texts: &[&str], rules: &Board) -> Option<Self> {
        texts.iter().find_map(|text| Self::parse(text, rules).ok())
    }

    /// Reads a book file. An error names the file.
    pub fn read(path: &Path, rules: &Board) -> Result<Self, OptionError> {
        Self::read_with(path, |text| Self::parse(text, rules))
    }

    fn read_with(
        path: &Path,
        parse: impl Fn(&str) -> Result<Self, String>,
    ) -> Result<Self, OptionError> {
        let refuse = |cause| OptionError::BadFile(format!("in {}: {cause}", quote_path(path)));
        parse(&read_text(path)?).map_err(refuse)
    }

    pub fn parse(text: &str, rules: &Board) -> Result<Self, String> {
        let mut lines = (1..).zip(text.lines().map(content)).filter(|(_, line)| !line.is_empty());
        let heading = lines.next().unwrap_or_default().1.to_lowercase();
        let mut book = Self::new(rules);
        match Vec::from_iter(heading.split_whitespace())[..] {
            [first, second, format, spec] if [first, second] == HEADING => {
                if format != FORMAT {
                    let format = quote(format);
                    return Err(format!("it has format {format}, and this version reads {FORMAT}"));
                }
                if spec != book.spec {
                    return Err(format!("it is a book of {}, not of {}", quote(spec), book.spec));
                }
            }
            _ => return Err(format!("it is no book of {}", book.spec)),
        }
        for (number, line) in lines {
            book.parse_page(line, rules).map_err(|cause| format!("line {number}: {cause}"))?;
        }
        Ok(book)
    }

    fn parse_page(&mut self, text: &str, rules: &Board) -> Result<(), String> {
        const FORM: &str = "write the moves to the position, =, and then MOVE:CP for each choice";
        let (line, choices) = text.split_once('=').ok_or(FORM)?;
        let mut board = rules.at_start();
        board.push_all(line).map_err(|error| error.to_string())?;
        let choice = |word: &str| {
            let (text, cp) = word.split_once(':').ok_or(FORM)?;
            let played = board.clone().push(text);
            let played = played.map_err(|cause| format!("{} is illegal: {cause}", quote(text)))?;
            Ok((played, cp.parse::<i16>().map_err(|_| FORM)?.into()))
        };
        let moves = choices.split_whitespace().map(choice).collect::<Result<Vec<_>, String>>()?;
        if moves.is_empty() {
            return Err(FORM.into());
        }
        if self.find(&board).is_some() {
            return Err("an earlier line has this position, or its mirror image".into());
        }
        self.add(&board, Page { line: board.moves().to_vec(), moves });
        Ok(())
    }

    /// The index of the page for this position, or for a mirror image of it.
    pub fn find(&self, board: &Board) -> Option<usize> {
        self.index.get(&board.canonical_key()).copied()
    }

    pub fn add(&mut self, board: &Board, page: Page) {
        self.index.insert(board.canonical_key(), self.pages.len());
        self.pages.push(page);
    }

    /// A random one of the `choices` that score within [`NEAR_EQUAL`] of the best, and its score.
    pub(crate) fn pick(
        &self,
        board: &Board,
        choices: Vec<String>,
        random: &mut Random,
    ) -> Option<(String, i32)> {
        // The page may be of a mirror image, so moves are matched by the positions after them.
        let (page, root) = (&self.pages[self.find(board)?], board.at(&self.start).ok()?);
        let good = page.moves.iter().filter(|&&(_, cp)| cp + NEAR_EQUAL >= page.best());
        let good =
            good.map(|(text, cp)| Some((page.board(&root, Some(text))?.canonical_key(), *cp)));
        let good = good.collect::<Option<Vec<_>>>()?;
        let scored = |text: String| {
            let mut next = board.clone();
            next.push(&text).ok()?;
            good.iter().find(|&&(key, _)| key == next.canonical_key()).map(|&(_, cp)| (text, cp))
        };
        random.pick(&Vec::from_iter(choices.into_iter().filter_map(scored))).cloned()
    }
}

impl fmt::Display for Book {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{} {FORMAT} {}", HEADING.join(" "), self.spec)?;
        for Page { line, moves } in &self.pages {
            line.iter().try_for_each(|text| write!(out, "{text} "))?;
            out.write_str("=")?;
            moves.iter().try_for_each(|(text, cp)| write!(out, " {text}:{cp}"))?;
            writeln!(out)?;
        }
        Ok(())
    }
}
