//! A game in play, whose moves and positions are text.

use std::fmt;

use sowstone_core::game::{
    DynBoard, Effect, Game, GameState, IllegalMove, LineError, Outcome, PositionError,
    PositionLine, Scene, Side, Start, Stores, SwapState,
};
use sowstone_core::random::Random;

use crate::{Catalog, Entry, Error, notation};

/// A position of any game, with the moves that led to it. It prints as a diagram.
///
/// ```
/// # use sowstone_engine as sowstone;
/// use sowstone::Board;
///
/// let mut board = Board::new("connect4")?;
/// board.push("4")?;
/// board.push_all("453")?;
/// assert_eq!(board.fen(), "7/7/7/7/3o3/2oxx2 x");
/// assert_eq!(board.pop().as_deref(), Some("3"));
/// assert_eq!(board.line().to_string(), "startpos moves 4 4 5");
/// assert!(board.push("8").is_err());
/// # Ok::<(), sowstone::Error>(())
/// ```
pub struct Board {
    entry: Entry,
    state: Box<dyn DynBoard>,
    start: Start,
    moves: Vec<String>,
}

impl Board {
    /// A built-in game at its start. A spec is a name with an optional size, such as `konane:10x8`,
    /// `connect4`, `oware` or `kalah:7x7+swap`. [`Catalog::open`] does the same for added games.
    pub fn new(spec: &str) -> Result<Self, Error> {
        Catalog::default().open(spec)
    }

    pub(crate) fn of(entry: Entry, state: Box<dyn DynBoard>, start: Start) -> Self {
        Self { entry, state, start, moves: Vec::new() }
    }

    /// The same game at its start.
    #[must_use]
    pub fn at_start(&self) -> Self {
        self.entry.board()
    }

    /// The same game at `fen`, with no history.
    pub fn at_fen(&self, fen: &str) -> Result<Self, PositionError> {
        let state = self.state.at_fen(fen)?;
        let start = Start::Fen(state.fen());
        Ok(Self::of(self.entry.clone(), state, start))
    }

    /// The same game at the end of a position line.
    ///
    /// ```
    /// # use sowstone_engine as sowstone;
    /// let oware = sowstone::Board::new("oware")?;
    /// let board = oware.at(&"startpos moves B f".parse()?)?;
    /// assert_eq!(board.moves(), ["B", "f"]);
    /// # Ok::<(), sowstone::Error>(())
    /// ```
    pub fn at(&self, line: &PositionLine) -> Result<Self, LineError> {
        let mut board = match &line.start {
            Start::Initial => self.at_start(),
            Start::Fen(fen) => {
                self.at_fen(fen).map_err(|cause| LineError::Position { fen: fen.clone(), cause })?
            }
        };
        board.push_all(&line.moves)?;
        Ok(board)
    }

    /// Plays a move, and returns it as the game spells it. An illegal one changes nothing. A jump may
    /// also be written as `d3-d5`, and a column as a letter.
    pub fn push(&mut self, text: &str) -> Result<String, IllegalMove> {
        let played = match self.state.play(text) {
            Err(cause @ IllegalMove::Notation { .. }) => {
                let standard = notation::respell(self, text).unwrap_or(Err(cause))?;
                self.state.play(&standard)?
            }
            played => played?,
        };
        self.moves.push(played.clone());
        Ok(played)
    }

    /// Plays a [list of moves](Self::split_moves). After an error, those before the illegal one
    /// stay played.
    pub fn push_all(&mut self, list: &str) -> Result<(), LineError> {
        self.push_each(&self.split_moves(list), |_, text| Ok(text.into()))
    }

    /// Plays moves in a notation of your own. `read` gets the board before each, and gives the move
    /// as [`push`](Self::push) takes it.
    pub fn push_each(
        &mut self,
        moves: &[&str],
        read: impl Fn(&Self, &str) -> Result<String, IllegalMove>,
    ) -> Result<(), LineError> {
        for (place, &text) in (1..).zip(moves) {
            let played = read(self, text).and_then(|standard| self.push(&standard));
            played.map_err(|cause| self.refusal(text, place, cause))?;
        }
        Ok(())
    }

    /// Takes back the last move and returns it, unless the board is where its line began.
    pub fn pop(&mut self) -> Option<String> {
        self.state.take_back();
        self.moves.pop()
    }

    /// The moves that have been played, as the game spells them.
    pub fn moves(&self) -> &[String] {
        &self.moves
    }

    /// The whole game so far: where it began, and its moves.
    pub fn line(&self) -> PositionLine {
        PositionLine { start: self.start.clone(), moves: self.moves.join(" ") }
    }

    /// The legal moves, always in the same order. There are none once the game is over.
    pub fn legal_moves(&self) -> Vec<String> {
        self.state.legal_moves()
    }

    /// The position as one line of text, without its history.
    pub fn fen(&self) -> String {
        self.state.fen()
    }

    /// The game's full spec, such as `connect4:7x6`.
    pub fn spec(&self) -> String {
        self.state.spec()
    }

    /// Whose turn it is. In some games a side can move twice in a row.
    pub fn turn(&self) -> Side {
        self.state.side_to_move()
    }

    /// Whether the players have changed sides under the pie rule. Turns, results and stores go by the
    /// player, and the stones of a diagram or a scene by their colour.
    pub fn has_swapped(&self) -> bool {
        self.state.swap_state() == Some(SwapState::Made)
    }

    /// The colour that `player` has: [`Side::First`] is the one that began the game.
    pub fn colour_of(&self, player: Side) -> Side {
        if self.has_swapped() { !player } else { player }
    }

    /// How the game has ended, if it has.
    pub fn result(&self) -> Option<Outcome> {
        self.state.outcome()
    }

    /// Whether the game has ended because this position came up before.
    pub fn has_repeated(&self) -> bool {
        self.state.has_repeated()
    }

    /// In a game that is won on points: the points so far, or the final count once it is over.
    pub fn stores(&self) -> Option<Stores> {
        self.state.stores()
    }

    /// A hash that the position shares with its mirror images.
    pub fn canonical_key(&self) -> u64 {
        self.state.canonical_key()
    }

    /// The position as a picture, if the game has one. Once the game is over, the stores in it have
    /// the final count.
    pub fn scene(&self) -> Option<Scene> {
        self.state.scene()
    }

    /// What a move would do to the [`scene`](Self::scene), step by step.
    pub fn effects(&self, text: &str) -> Result<Vec<Effect>, IllegalMove> {
        self.state.effects(text)
    }

    /// Counts the move sequences of exactly `depth` plies. It polls `give_up`, and returns `None`
    /// once that returns true.
    pub fn perft(&self, depth: u32, give_up: impl Fn() -> bool) -> Option<u64> {
        self.state.perft(depth, &give_up)
    }

    /// The single moves in `list`, where they may be spaced, comma-separated or, if each is one
    /// character, run together. Move numbers, brackets and quotes are passed over. No move is checked.
    pub fn split_moves<'a>(&self, list: &'a str) -> Vec<&'a str> {
        notation::split(self, list, self.start == Start::Initial && self.moves.is_empty())
    }

    /// Whether every character of `word` is a move of its own, as in `4453`.
    pub fn is_run_of_moves(&self, word: &str) -> bool {
        self.state.is_run_of_moves(word)
    }

    /// Whether the game goes on under the pie rule, and its second player has not moved yet.
    pub(crate) fn is_swap_open(&self) -> bool {
        self.state.swap_state() == Some(SwapState::Open) && self.result().is_none()
    }

    /// Each legal move, with the board after it.
    pub(crate) fn children(&self) -> impl Iterator<Item = (String, Self)> {
        self.legal_moves().into_iter().filter_map(|text| {
            let mut child = self.clone();
            Some((child.push(&text).ok()?, child))
        })
    }

    /// The typed state. `G` has to be the type of this board's own [`entry`](Self::entry).
    pub(crate) fn typed<G: Game>(&self) -> &GameState<G> {
        self.state.state().expect("an entry's agents and solvers get only that entry's boards")
    }
}

/// For the other crates of the workspace.
#[doc(hidden)]
impl Board {
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    pub fn state(&self) -> &dyn DynBoard {
        &*self.state
    }

    pub fn may_swap(&self) -> bool {
        self.is_swap_open() && self.turn() == Side::Second
    }

    /// The same game at `fen`, which is written as if there were no pie rule. Under that rule the
    /// players have `swapped`, or else the swap is open if it can be.
    pub fn at_base_fen(&self, fen: &str, swapped: bool) -> Result<Self, PositionError> {
        let with = |state: SwapState| self.at_fen(&state.append_to(fen));
        match self.state.swap_state() {
            None => self.at_fen(fen),
            Some(_) if swapped => with(SwapState::Made),
            Some(_) => with(SwapState::Open).or_else(|_| with(SwapState::Passed)),
        }
    }

    /// The error for a move that is illegal here and stands at `place` in some list, from 1.
    pub fn refusal(&self, text: &str, place: usize, cause: IllegalMove) -> LineError {
        LineError::Move { text: text.to_owned(), place, cause, legal: self.legal_moves() }
    }

    /// Plays `plies` random moves, or fewer if the game ends.
    pub fn play_randomly(&mut self, plies: u32, random: &mut Random) {
        self.moves.extend(self.state.play_randomly(plies, random));
    }
}

impl Clone for Board {
    fn clone(&self) -> Self {
        let (entry, state) = (self.entry.clone(), self.state.duplicate());
        Self { entry, state, start: self.start.clone(), moves: self.moves.clone() }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.state.diagram())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Board").field(&self.spec()).field(&self.line().to_string()).finish()
    }
}
